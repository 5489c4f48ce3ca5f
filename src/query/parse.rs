//! Parses what was typed. Needs no repository, so a mistake is reported before anything loads.

use anyhow::{Result, bail};

use super::dates;
use super::place::Place;
use super::terms::{Filter, Number, PROPERTIES, Property, Query, Slow, Spelling, Term, Test};
use crate::message::{Form, cited_in_url};
use crate::model::Space;
use crate::{limits, text};

type ReadValue = fn(&str, jiff::Timestamp) -> Result<Filter>;

/// Each `name:value` term. `diff:` is apart, because it keeps its value's case and quotes.
#[rustfmt::skip]
const FILTERS: &[(&str, ReadValue)] = &[
    ("author",    |value, _| Ok(Filter::Author(login(value)))),
    ("merged-by", |value, _| Ok(Filter::MergedBy(login(value)))),
    ("label",     |value, _| Ok(Filter::Label(text::fold(value)))),
    ("milestone", |value, _| Ok(Filter::Milestone(text::fold(value)))),
    ("since",     |value, now| Ok(Filter::Since(dates::period("since", value, now)?.start))),
    ("until",     |value, now| Ok(Filter::Until(dates::period("until", value, now)?.end))),
    ("release",   |value, _| Ok(Filter::Slow(Slow::Release(value.to_owned())))),
    ("path",      |value, _| Ok(Filter::Path(vec![value.to_owned()]))),
    ("follow",    |value, _| Ok(Filter::Follow(value.to_owned()))),
    ("in",        |value, _| Ok(Filter::Slow(Slow::In(value.to_owned())))),
    ("missing",   |value, _| Ok(Filter::Slow(Slow::Missing(value.to_owned())))),
    ("affects",   |value, _| Ok(Filter::Slow(Slow::Affects(value.to_owned())))),
    ("applies",   |value, _| Ok(Filter::Slow(Slow::Applies(value.to_owned())))),
    ("is",        |value, _| property("is", value).map(with_property)),
    ("has",       |value, _| property("has", value).map(with_property)),
];

#[cfg(test)]
pub fn filter_names() -> impl Iterator<Item = &'static str> {
    FILTERS.iter().map(|&(name, _)| name)
}

fn login(typed: &str) -> String {
    text::fold(typed.trim_start_matches('@'))
}

fn with_property(property: Property) -> Filter {
    match property {
        Property::Class(group) => Filter::Slow(Slow::Class(group)),
        Property::Fate(fate) => Filter::Slow(Slow::Is(fate)),
        property => Filter::Is(property),
    }
}

impl Query {
    /// A term that asks nothing yet is passed over, since it may be half typed.
    pub fn parse(typed: &str, now: jiff::Timestamp) -> Result<Self> {
        if typed.chars().nth(limits::QUERY_CHARS).is_some() {
            bail!(
                "the query is longer than {} characters; shorten it",
                limits::QUERY_CHARS
            );
        }
        let (mut query, mut follows_bar) = (Self::default(), false);
        for typed in tokens(&straightened(typed)) {
            if typed == "|" && !query.terms.is_empty() {
                follows_bar = true;
                continue;
            }
            let (is_alternative, token) = (std::mem::take(&mut follows_bar), without_minus(typed));
            query.terms.extend(test(token, now)?.map(|test| Term {
                place: Place::of(token).filter(|_| matches!(test, Test::Word(_) | Test::Phrase(_))),
                test,
                excluded: token != typed,
                is_alternative,
                typed: typed.to_owned(),
            }));
        }
        let choices = query.groups().map(<[Term]>::len);
        if choices.fold(1, usize::saturating_mul) > limits::QUERY_ALTERNATIVES {
            bail!(
                "the query's bars allow more than {} combinations; use fewer",
                limits::QUERY_ALTERNATIVES
            );
        }
        Ok(query)
    }

    /// For the command line, where nothing is half typed. An empty value there comes from a variable
    /// that is not set, and passing over it would list more than was asked for.
    pub fn refuse_empty_values(typed: &str) -> Result<()> {
        let typed = straightened(typed);
        let is_blank = |token: &&str| {
            matches!(
                test(without_minus(token), jiff::Timestamp::UNIX_EPOCH),
                Ok(None)
            )
        };
        // A lone `#` or `-` among words is a part of a pasted title.
        let is_all_blank = tokens(&typed).all(|token| is_blank(&token));
        let mut blanks = tokens(&typed).filter(is_blank);
        match blanks.find(|token| is_all_blank || token.contains(':')) {
            Some(token) => {
                bail!("'{token}' has no value; write one right after it, or leave it out")
            }
            None => Ok(()),
        }
    }
}

fn straightened(typed: &str) -> String {
    typed
        .replace(['“', '”'], "\"")
        .replace(['\u{feff}', '\u{200b}'], "")
}

fn tokens(typed: &str) -> impl Iterator<Item = &str> {
    let mut rest = typed.trim_start();
    std::iter::from_fn(move || {
        let (token, after) = rest.split_at(token_bytes(rest));
        rest = after.trim_start();
        Some(token).filter(|token| !token.is_empty())
    })
}

/// `--flag` is something people search for, and keeps its signs.
fn without_minus(token: &str) -> &str {
    let word = token.strip_prefix('-');
    word.filter(|word| !word.is_empty() && !word.starts_with('-'))
        .unwrap_or(token)
}

/// The length of the first term, which ends at a space outside quotes.
fn token_bytes(typed: &str) -> usize {
    let has_escapes = text::strip_prefix_ci(typed.trim_start_matches('-'), "diff:\"").is_some();
    let (mut quoted, mut escaped) = (false, false);
    let end = typed.find(|c: char| {
        quoted ^= c == '"' && !escaped;
        escaped = has_escapes && c == '\\' && !escaped;
        c.is_whitespace() && !quoted
    });
    end.unwrap_or(typed.trim_end().len())
}

/// Code is full of quotes, so only those around the whole text are dropped. Between these, `\"` is
/// a quote and `\\` a backslash.
fn diff_text(typed: &str) -> String {
    let Some(quoted) = typed.strip_prefix('"') else {
        return typed.to_owned();
    };
    let (mut text, mut chars) = (String::new(), quoted.chars().peekable());
    while let Some(c) = chars.next() {
        match c {
            '\\' => text.push(
                chars
                    .next_if(|next| matches!(next, '"' | '\\'))
                    .unwrap_or(c),
            ),
            '"' if chars.peek().is_none() => {}
            _ => text.push(c),
        }
    }
    text
}

/// `None` for a term that asks nothing yet, such as a lone `#` or `author:`.
fn test(token: &str, now: jiff::Timestamp) -> Result<Option<Test>> {
    let phrase = |text: &str| {
        Some(text::fold(text.replace('"', "").trim())).filter(|phrase| !phrase.is_empty())
    };
    if token.starts_with('"') {
        return Ok(phrase(token).map(Test::Phrase));
    }
    if let Some(typed) = text::strip_prefix_ci(token, "diff:") {
        let text = Some(diff_text(typed)).filter(|text| !text.is_empty());
        if text.as_ref().is_some_and(|text| text.contains('\n')) {
            bail!("'diff:' searches one line at a time; give a text without a line break");
        }
        return Ok(text.map(|text| Test::Filter(Filter::Slow(Slow::Diff(text)))));
    }
    if let Some((name, value)) = token.split_once(':') {
        let (name, value) = (name.to_ascii_lowercase(), value.replace('"', ""));
        if let Some((_, read)) = FILTERS.iter().find(|(known, _)| *known == name) {
            let value = Some(value.trim()).filter(|&value| !matches!(value, "" | "@"));
            return value.map(|it| Ok(Test::Filter(read(it, now)?))).transpose();
        }
    }
    let bare = token
        .trim_start_matches(['(', '[', '<'])
        .trim_end_matches([')', ']', '>', ',', '.', ':', ';']);
    Ok(match cited_in_url(bare) {
        Some(cited) if cited.number == 0 => Some(Test::Word(cited.name.to_ascii_lowercase())),
        Some(cited) => {
            let space = if cited.form == Form::Pull {
                Space::Pull
            } else {
                Space::Either
            };
            Some(Test::Number(Number {
                number: cited.number,
                repo: cited.plain_name().into_owned(),
                spelling: Spelling::Exact(space),
            }))
        }
        None if matches!(token, "#" | "!" | "-") => None,
        None => number(bare)
            .map(Test::Number)
            .or_else(|| phrase(token).map(Test::Word)),
    })
}

fn number(token: &str) -> Option<Number> {
    let (prefix, digits) =
        token.split_at(token.trim_end_matches(|c: char| c.is_ascii_digit()).len());
    let number = text::whole_number(digits)?;
    let (repo, spelling) = match &*prefix.to_ascii_lowercase() {
        "" => ("", Spelling::Bare),
        "#" | "gh-" | "pr#" | "issue#" => ("", Spelling::Hash),
        "d" => ("", Spelling::Lettered(Space::Pull)),
        "t" => ("", Spelling::Lettered(Space::Issue)),
        _ => match prefix.strip_suffix('#') {
            Some(repo) => (repo, Spelling::Exact(Space::Either)),
            None => (prefix.strip_suffix('!')?, Spelling::Exact(Space::Pull)),
        },
    };
    Some(Number {
        number,
        repo: repo.to_owned(),
        spelling,
    })
}

fn property(name: &str, value: &str) -> Result<Property> {
    let typed = format!("{name}:{}", value.to_lowercase());
    match PROPERTIES.iter().find(|(known, _)| *known == typed) {
        Some(&(_, property)) => Ok(property),
        None => {
            let known: Vec<_> = PROPERTIES
                .iter()
                .map(|&(known, _)| known)
                .filter(|known| known.starts_with(name))
                .collect();
            bail!("unknown filter '{typed}'; use {}", known.join(", "))
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn tests(typed: &str) -> Vec<Test> {
        Query::parse(typed, jiff::Timestamp::UNIX_EPOCH)
            .unwrap()
            .terms
            .into_iter()
            .map(|term| term.test)
            .collect()
    }

    #[test]
    fn the_manual_names_each_filter() {
        let manual = include_str!("../../docs/queries.md");
        for (name, _) in FILTERS {
            assert!(manual.contains(&format!("`{name}:")), "{name}");
        }
    }

    #[test]
    fn numbers_in_every_spelling() {
        for typed in [
            "12",
            " #12 ",
            "gh-12",
            "(#12),",
            "!12",
            "D12",
            "a/b#12",
            "https://example.org/a/b/pull/12/files#diff-3",
        ] {
            assert!(
                matches!(tests(typed)[..], [Test::Number(Number { number: 12, .. })]),
                "{typed}"
            );
        }
    }

    #[test]
    fn a_colon_alone_makes_no_filter() {
        assert_eq!(
            tests("fix: Map::List --force"),
            ["fix:", "map::list", "--force"].map(|word| Test::Word(word.into()))
        );
        assert_eq!(
            tests("Author:\"Ada Quill\" “Two  Words"),
            [
                Test::Filter(Filter::Author("ada quill".into())),
                Test::Phrase("two words".into())
            ]
        );
    }

    #[test]
    fn a_diff_text_is_kept_to_the_letter() {
        for (typed, wanted) in [
            ("Diff:Knot::É", "Knot::É"),
            (r#"diff:" two  words" x"#, " two  words"),
            (r#"diff:get("name") x"#, r#"get("name")"#),
            (r#"diff:"a = \"b c\"" x"#, r#"a = "b c""#),
            (r#"diff:"\"\n\\" x"#, r#""\n\"#),
            ("diff:\"still typ \r\n", "still typ"),
        ] {
            let query = Query::parse(typed, jiff::Timestamp::UNIX_EPOCH).unwrap();
            assert_eq!(Vec::from_iter(query.diff_texts()), [wanted]);
        }
        assert_eq!(tests("diff: diff:\"\" follow:"), []);
    }

    #[test]
    fn a_bar_joins_its_neighbours_only_when_it_stands_alone() {
        let sizes = |typed: &str| {
            let query = Query::parse(typed, jiff::Timestamp::UNIX_EPOCH);
            query
                .map(|it| Vec::from_iter(it.groups().map(<[Term]>::len)))
                .ok()
        };
        assert_eq!(sizes("a b | -c | is:pr d"), Some(vec![1, 3, 1]));
        assert_eq!(sizes("| a|b \"c | d\" e |"), Some(vec![1; 4]));
        assert_eq!(sizes("a | author: b"), Some(vec![1, 1]));
        assert!(sizes(&"a | b ".repeat(6)).is_some() && sizes(&"a | b ".repeat(7)).is_none());
    }

    #[test]
    fn mistakes_are_named() {
        let error = |typed: &str| {
            Query::parse(typed, jiff::Timestamp::UNIX_EPOCH)
                .unwrap_err()
                .to_string()
        };
        assert!(error("is:fixed").contains("'is:fixed'; use is:pr"));
        assert!(error("since:2016-13").contains("since:2016-13"));
        assert!(Query::parse(&"a".repeat(500), jiff::Timestamp::UNIX_EPOCH).is_ok());
        assert!(error(&"a".repeat(501)).contains("longer than 500"));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(512))]

        #[test]
        fn stray_spaces_change_nothing(typed in r"((is|since|until|path|diff):|[-#!/.:]|[0-9]{1,12}|\PC| ){0,12}") {
            let parse = |typed: &str| Query::parse(typed, jiff::Timestamp::UNIX_EPOCH).ok();
            prop_assert_eq!(parse(&typed), parse(&format!("\u{feff} {typed}\r\n")));
        }
    }
}
