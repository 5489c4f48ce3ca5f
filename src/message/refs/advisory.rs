//! The names of security advisories, which are cited like a tracker's keys.

use std::ops::Range;

use crate::text;

/// A CVE's sequence number has at least this many digits, as its year has.
const CVE_DIGITS: usize = 4;
/// A GHSA's name has three groups of this many letters or digits.
const GHSA_GROUP: usize = 4;

/// The first `CVE-2099-1234` or `GHSA-2c3f-4g5h-6j7m` in a text, in any letter case.
pub fn advisory_in(text: &str) -> Option<Range<usize>> {
    let bytes = text.as_bytes();
    memchr::memchr_iter(b'-', bytes).find_map(|dash| {
        let start_of = |name: &str| {
            let start = dash.checked_sub(name.len())?;
            let fits = bytes[start..dash].eq_ignore_ascii_case(name.as_bytes());
            (fits && !bytes[..start].last().is_some_and(u8::is_ascii_alphanumeric)).then_some(start)
        };
        let groups = || text[dash + 1..].split('-');
        let run = |group: &str, is_part: fn(&u8) -> bool| group.bytes().take_while(is_part).count();
        if let Some(start) = start_of("cve") {
            let mut groups = groups();
            let year = groups.next().filter(|it| it.len() == CVE_DIGITS)?;
            let digits = run(groups.next()?, u8::is_ascii_digit);
            let fits = text::whole_number(year).is_some() && digits >= CVE_DIGITS;
            return fits.then_some(start..dash + CVE_DIGITS + 2 + digits);
        }
        let start = start_of("ghsa")?;
        let end = dash + 3 * (GHSA_GROUP + 1);
        let name = text.get(dash + 1..end)?;
        let is_group =
            |it: &str| it.len() == GHSA_GROUP && run(it, u8::is_ascii_alphanumeric) == it.len();
        let ends = !bytes.get(end).is_some_and(u8::is_ascii_alphanumeric);
        (ends && name.split('-').all(is_group)).then_some(start..end)
    })
}

/// For a text that is an advisory's name and no more, that name as its database spells it.
pub fn advisory_named(text: &str) -> Option<String> {
    advisory_in(text).filter(|span| span.len() == text.len())?;
    let (database, id) = text.split_once('-')?;
    Some(format!("{}-{}", database.to_uppercase(), id.to_lowercase()))
}

pub fn advisory_page(name: &str) -> Option<String> {
    Some(match advisory_named(name)? {
        name if name.starts_with("CVE") => format!("https://www.cve.org/CVERecord?id={name}"),
        name => format!("https://github.com/advisories/{name}"),
    })
}
