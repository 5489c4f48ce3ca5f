//! Tells when tags with a name before their version are the project's own, and no package's.
//!
//! A project may switch between `v1.4.0` and `kite-1.5.0`, while `reel-1.5.0` may be a package beside
//! it. The main sign of a switch is that one series "counts on" from the other: its first version could
//! be the next after the other's last. Each function takes the releases of one named series and the
//! plain ones, oldest first.

use super::candidate::{Candidate, is_most};
use crate::model::DAY;

const YEAR: i64 = 365 * DAY;
/// A new series with this many releases, over a year in which the plain one had none, has replaced it.
const FEWEST_TO_OUTLAST: usize = 10;
/// A new package often starts at 1.0 or 0.1, so the next major version alone is no sign of a new name.
const FEWEST_TO_COUNT_ON: usize = 3;
/// A project that renames its tags may still make a few under the old name, for its older lines.
const NEW_PER_STRAGGLER: usize = 4;

/// Versions count on when the major or the minor number grows by no more than this.
const LARGEST_STEP: u64 = 1;

/// Tells whether a tag's commit has a package of the tag's name. It reads trees, so it is asked last.
pub type HasFolder<'a> = &'a dyn Fn(&Candidate<'_>) -> bool;

/// Whether a named series is what the project's own releases are called today.
pub fn takes_over(
    named: &[&Candidate<'_>],
    plain: &[&Candidate<'_>],
    has_own_name: bool,
    has_folder: HasFolder<'_>,
) -> bool {
    let (Some(first), Some(last), Some(last_plain)) = (named.first(), named.last(), plain.last())
    else {
        return plain.is_empty();
    };
    let stragglers = plain.iter().filter(|tag| tag.seconds >= first.seconds);
    let has_replaced =
        NEW_PER_STRAGGLER * stragglers.count() <= named.len() && last.seconds > last_plain.seconds;
    let has_outlasted = named.len() >= FEWEST_TO_OUTLAST
        && last.seconds - last_plain.seconds > YEAR
        && !first.version.is_date();
    // The first releases of a new package look like the project's next major version.
    let carries_on = || {
        counts_on(last_plain, first, named.len())
            && (is_next_minor(last_plain, first) || !has_folder(last))
    };
    has_replaced && (has_own_name || has_outlasted || carries_on())
}

/// Whether the plain versions count on from where a named series ended.
pub fn is_former_name(named: &[&Candidate<'_>], plain: &[&Candidate<'_>]) -> bool {
    let ends = named.last().zip(plain.first());
    ends.is_some_and(|(old, new)| old.seconds < new.seconds && counts_on(old, new, named.len()))
}

/// Whether the main versions count on from a series' highest, though its lines may still get fixes.
pub fn holds_older_lines(named: &[&Candidate<'_>], main: &[&Candidate<'_>]) -> bool {
    let highest = named.iter().max_by_key(|tag| &tag.version.numbers);
    let ends = highest.zip(main.first()).zip(named.first());
    ends.is_some_and(|((old, new), first)| {
        first.seconds < new.seconds && counts_on(old, new, named.len())
    })
}

/// Whether `new` could be the version after `old`. `named` is how many releases have the name.
fn counts_on(old: &Candidate<'_>, new: &Candidate<'_>, named: usize) -> bool {
    let is_next_major = step(old, new, 0) <= LARGEST_STEP && named >= FEWEST_TO_COUNT_ON;
    old.version.numbers < new.version.numbers && (is_next_minor(old, new) || is_next_major)
}

/// Before 1.0, many packages are at much the same version by chance.
fn is_next_minor(old: &Candidate<'_>, new: &Candidate<'_>) -> bool {
    step(old, new, 0) == 0
        && step(old, new, 1) <= LARGEST_STEP
        && old.version.numbers.first() > Some(&0)
}

/// How far two versions are apart in one of their numbers.
fn step(old: &Candidate<'_>, new: &Candidate<'_>, at: usize) -> u64 {
    let number = |tag: &Candidate<'_>| tag.version.numbers.get(at).copied().unwrap_or(0);
    number(old).abs_diff(number(new))
}

/// Whether most named versions lie between the plain ones before and after them. A project may put
/// its name on only some of its tags, but a chart of the same name has numbers of its own.
pub fn fits_between(named: &[&Candidate<'_>], plain: &[&Candidate<'_>]) -> bool {
    let fits = |tag: &&&Candidate<'_>| {
        let (before, after) = plain.split_at(plain.partition_point(|it| it.seconds < tag.seconds));
        let numbers = &tag.version.numbers;
        before.last().is_none_or(|it| it.version.numbers < *numbers)
            && after.first().is_none_or(|it| *numbers < it.version.numbers)
    };
    is_most(named.iter().filter(fits).count(), named.len())
}
