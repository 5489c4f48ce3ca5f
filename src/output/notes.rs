//! Release notes as Markdown, in which commit text stays text.

use std::io::{self, Write};

use crate::forge::is_web_address;
use crate::history::{self, EntryRef, Target};
use crate::message::after_bullet;
use crate::message::title::conventional_type;
use crate::model::RefKind;
use crate::notes::Item;
use crate::render::{addresses, words};

const ACTION_REQUIRED: &str = "Action required";
const OTHER: &str = "Other changes";
const GROUPS: &[(&str, &[&str])] = &[
    ("Features", &["feat", "feature"]),
    ("Fixes", &["fix", "bugfix"]),
    ("Performance", &["perf"]),
    ("Documentation", &["docs", "doc"]),
    ("Refactoring", &["refactor"]),
    (
        "Maintenance",
        &[
            "chore", "build", "ci", "test", "tests", "style", "internal", "minor", "deps",
        ],
    ),
];

/// The group that a conventional title asks for.
fn group_of(title: &str) -> Option<&'static str> {
    let (kind, breaking) = conventional_type(title)?;
    let (group, _) = GROUPS
        .iter()
        .find(|(_, kinds)| kinds.iter().any(|known| kind.eq_ignore_ascii_case(known)))?;
    Some(if breaking { ACTION_REQUIRED } else { group })
}

pub fn write(out: &mut dyn Write, range: &str, items: &[Item<'_>]) -> io::Result<()> {
    let asked =
        |item: &Item<'_>| group_of(item.entry.originals().next().unwrap_or(item.entry).title());
    let uses_types = 2 * items.iter().filter(|item| asked(item).is_some()).count() >= items.len();
    let group = |item: &Item<'_>| match asked(item) {
        _ if item.action_required => ACTION_REQUIRED,
        Some(group) if uses_types || group == ACTION_REQUIRED => group,
        _ => OTHER,
    };
    writeln!(out, "## {}", escape(range))?;
    for heading in [ACTION_REQUIRED]
        .into_iter()
        .chain(GROUPS.iter().map(|&(group, _)| group))
        .chain([OTHER])
    {
        let members: Vec<_> = items.iter().filter(|item| group(item) == heading).collect();
        match members.len() {
            0 => continue,
            count if count == items.len() && heading == OTHER => writeln!(out)?,
            _ => writeln!(out, "\n### {heading}\n")?,
        }
        members
            .into_iter()
            .try_for_each(|item| write_item(out, item))?;
    }
    Ok(())
}

fn credits(item: &Item<'_>) -> String {
    let entry = item.entry;
    let linked = |entry| link(&words::name(entry), addresses::entry_page(entry));
    let name_original = |original: EntryRef<'_>| match original.title() {
        title if item.note.is_none() && title != entry.title() => {
            format!(
                "{} {}",
                link(&words::name(original), addresses::entry_page(original)),
                escape(words::title(original))
            )
        }
        _ => link(&words::name(original), addresses::entry_page(original)),
    };
    let mut fixes = Vec::new();
    let mut seen = rustc_hash::FxHashSet::default();
    for from in [entry].into_iter().chain(entry.originals()) {
        for cited in history::references(from) {
            if cited.kind == RefKind::Fixes && !matches!(cited.target, Target::Commit(_)) {
                let name = words::target_name(from, &cited.target);
                let fixed = link(&name, addresses::reference_page(from, &cited));
                fixes.extend(seen.insert(fixed.clone()).then_some(fixed));
            }
        }
    }
    let mut credits = format!("{}, {}", linked(entry), escape(entry.author()));
    let originals = entry.originals().map(name_original).collect();
    for (words, list) in [("backport of", originals), ("fixes", fixes)] {
        if !list.is_empty() {
            credits += &format!("; {words} {}", list.join(", "));
        }
    }
    credits
}

fn write_item(out: &mut dyn Write, item: &Item<'_>) -> io::Result<()> {
    let title = || vec![words::title(item.entry).to_owned()];
    let (points, credits) = (
        item.note.as_deref().map_or_else(title, points),
        credits(item),
    );
    for (at, point) in points.iter().enumerate() {
        match at {
            0 => writeln!(out, "- {} ({credits})", escape_at_start(point))?,
            _ => writeln!(out, "  - {}", escape_at_start(point))?,
        }
    }
    Ok(())
}

/// A note's list items and paragraphs, each on one line.
fn points(note: &str) -> Vec<String> {
    let mut points: Vec<String> = Vec::new();
    let mut continues = false;
    for line in note.lines().map(str::trim) {
        match (after_bullet(line), points.last_mut()) {
            _ if line.is_empty() => {}
            (None, Some(last))
                if continues && !(last.ends_with('.') && line.starts_with(char::is_uppercase)) =>
            {
                last.extend([" ", line])
            }
            (item, _) => points.push(item.unwrap_or(line).trim().to_owned()),
        }
        continues = !line.is_empty();
    }
    points
        .iter()
        .map(|point| with_links_spelled_out(point))
        .collect()
}

/// `[words](address)` as `words (address)`, which reads well and cannot pose as another link.
fn with_links_spelled_out(point: &str) -> String {
    let mut out = String::new();
    let mut rest = point;
    while let Some((before, address)) = rest.split_once("](") {
        let (text, words) = before.rsplit_once('[').unwrap_or((before, ""));
        out.extend([text, words, " ("]);
        rest = address;
    }
    out + rest
}

fn link(label: &str, url: Option<String>) -> String {
    url.filter(|url| is_web_address(url)).map_or_else(
        || escape(label),
        |url| format!("[{}]({url})", escape(label)),
    )
}

/// Also disarms what would start a heading, a list or a rule.
fn escape_at_start(words: &str) -> String {
    let escaped = escape(words.trim());
    let digits = escaped.bytes().take_while(u8::is_ascii_digit).count();
    let marks: &[char] = if digits == 0 {
        &['#', '-', '+', '=']
    } else {
        &['.', ')']
    };
    if escaped[digits..].starts_with(marks) {
        format!("{}\\{}", &escaped[..digits], &escaped[digits..])
    } else {
        escaped
    }
}

/// Simple code spans are kept, since Markdown does nothing inside them.
fn escape(words: &str) -> String {
    let parts: Vec<_> = words.split('`').collect();
    let inner = parts.get(1..parts.len() - 1).unwrap_or_default();
    // A forge would take the opening backtick as part of the address, and the span's content as markup.
    let ends_in_address = |part: &&str| {
        part.rsplit(' ')
            .next()
            .is_some_and(|word| word.contains("://") || word.contains("www."))
    };
    let keeps_spans = parts.len() % 2 == 1
        && inner.iter().all(|part| !part.is_empty())
        && !parts
            .iter()
            .step_by(2)
            .take(parts.len() / 2)
            .any(ends_in_address);
    let mut out = String::new();
    for (at, part) in parts.iter().enumerate() {
        out.push_str(match (at, keeps_spans) {
            (0, _) => "",
            (_, true) => "`",
            (_, false) => "\\`",
        });
        if keeps_spans && at % 2 == 1 {
            out.push_str(part);
            continue;
        }
        for c in part.chars() {
            match c {
                '<' => out.push_str("&lt;"),
                '>' => out.push_str("&gt;"),
                '&' => out.push_str("&amp;"),
                '\\' | '*' | '_' | '[' | ']' | '~' | '|' | '$' => out.extend(['\\', c]),
                '\t' => out.push(' '),
                _ => out.push(c),
            }
        }
    }
    out
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(512))]

        #[test]
        fn no_title_becomes_markup(title in r"([-a#*_`<>\[\]()!\\&~|:=+ ]|1\.|<b>|&lt;){1,16}") {
            let item = format!("- {} (x)", escape_at_start(&title));
            let mut shown = String::new();
            let mut lists = 0;
            for event in Parser::new_ext(&item, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS) {
                match event {
                    Event::Text(words) => shown.push_str(&words),
                    Event::Code(code) => shown.push_str(&format!("`{code}`")),
                    Event::Start(Tag::List(_)) => lists += 1,
                    Event::Start(Tag::Item) | Event::End(TagEnd::Item | TagEnd::List(_)) => {}
                    other => prop_assert!(false, "{item}: {other:?}"),
                }
            }
            prop_assert_eq!((lists, shown.replace(' ', "")), (1, title.replace(' ', "") + "(x)"));
        }
    }
}
