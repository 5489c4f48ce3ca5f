//! Release notes as Markdown.

use std::io::{self, Write};

use rustc_hash::FxHashSet;

use super::markdown::{self, Block, Prose};
use crate::detail::{Fragments, NoteLine};
use crate::history::{EntryRef, Reference, Target};
use crate::model::{RefKind, Source};
use crate::notes::{Contributor, Group, Item, Line, Words};
use crate::render::{addresses, notes::heading, words};
use crate::story;

pub fn write(
    out: &mut dyn Write,
    range: &str,
    items: &[Item<'_>],
    fragments: &Fragments<'_>,
) -> io::Result<()> {
    writeln!(out, "## {}", plain(range))?;
    let lines = items.iter();
    let lines = lines.flat_map(|item| item.lines.iter().map(|line| (item.entry, line)));
    let mut lines: Vec<_> = lines.collect();
    lines.sort_by_key(|(_, line)| line.group);
    let groups = lines.chunk_by(|(_, one), (_, other)| one.group == other.group);
    for (at, members) in groups.enumerate() {
        match members[0].1.group {
            // "Other" needs something before it.
            Group::Other if at == 0 => writeln!(out)?,
            group => writeln!(out, "\n### {}\n", heading(group))?,
        }
        for &(entry, line) in members {
            write_line(out, entry, line, fragments)?;
        }
    }
    Ok(())
}

/// An item's lines, for `--json` and `--format`.
pub fn as_data(item: &Item<'_>) -> Vec<NoteLine> {
    let lines = item.lines.iter().map(|line| NoteLine {
        text: line.words.text().to_owned(),
        group: heading(line.group),
        warnings: line.warnings.clone(),
    });
    lines.collect()
}

pub fn write_contributors(out: &mut dyn Write, people: &[Contributor]) -> io::Result<()> {
    if !people.is_empty() {
        writeln!(out, "\n### Contributors\n")?;
    }
    for person in people {
        let name = markdown::line_start(&Prose::plain(&person.name));
        let mark = if person.is_new {
            " (first contribution)"
        } else {
            ""
        };
        writeln!(out, "- {name}{mark}")?;
    }
    Ok(())
}

fn plain(words: &str) -> String {
    markdown::inline(&Prose::plain(words))
}

fn write_line(
    out: &mut dyn Write,
    entry: EntryRef<'_>,
    line: &Line<'_>,
    fragments: &Fragments<'_>,
) -> io::Result<()> {
    let mut blocks = match &line.words {
        Words::Title(title) if title.is_empty() => Vec::new(),
        Words::Title(title) => vec![Block::Point(Prose::title(title))],
        Words::Note(note) => markdown::blocks(note),
    };
    // A note that starts with code needs the title above it.
    if !matches!(blocks.first(), Some(Block::Point(_))) {
        blocks.insert(0, Block::Point(Prose::title(words::title(entry))));
    }
    blocks.extend(line.warnings.iter().flat_map(|text| markdown::blocks(text)));
    for (at, block) in blocks.into_iter().enumerate() {
        match block {
            Block::Point(prose) if at == 0 => {
                let (words, credits) = (
                    markdown::line_start(&prose),
                    credits(entry, line, fragments),
                );
                writeln!(out, "- {words} ({credits})")?;
            }
            Block::Point(prose) => writeln!(out, "  - {}", markdown::line_start(&prose))?,
            Block::Code { info, code } => {
                for code_line in markdown::code_block(&info, &code) {
                    writeln!(out, "  {code_line}")?;
                }
            }
        }
    }
    Ok(())
}

fn credits(entry: EntryRef<'_>, line: &Line<'_>, fragments: &Fragments<'_>) -> String {
    let linked = |entry| markdown::link(&words::name(entry), addresses::entry_page(entry));
    // A pick that kept its original's number is named once.
    let originals = line.originals.iter().copied();
    let originals = originals.filter(|&original| words::name(original) != words::name(entry));
    let link = line.commit.map_or_else(
        || linked(entry),
        |commit| {
            let page = addresses::commit_page(entry.home(), None, &commit.id().to_string());
            markdown::link(&commit.id().short(), page)
        },
    );
    let mut credits = format!("{link}, {}", plain(&line.authors.join(", ")));
    let originals = originals.map(linked).collect();
    let issues = issues(entry, line, fragments);
    let lists = [
        ("backport of", originals),
        ("fixes", issues.fixed),
        ("for", issues.in_news),
    ];
    for (words, list) in lists {
        if !list.is_empty() {
            credits += &format!("; {words} {}", list.join(", "));
        }
    }
    credits
}

/// Links to the issues of an entry and its originals.
struct Issues {
    fixed: Vec<String>,
    /// A news fragment is named for them, but they may be open still.
    in_news: Vec<String>,
}

/// The references of an entry, or of an original, that a line answers for.
fn cited_by<'a>(
    from: EntryRef<'a>,
    line: &Line<'_>,
    fragments: &Fragments<'_>,
) -> Vec<Reference<'a>> {
    let mut cited = match line.names_fixes {
        true => story::references_with(from, fragments.of(from)),
        false => Vec::new(),
    };
    if let Some(commit) = line.commit {
        let written_in = |citation| from.message_of(citation).commit;
        cited.retain(|it| {
            it.citation
                .is_none_or(|it| written_in(it) == from.commit().id())
        });
        let own = from
            .citations()
            .iter()
            .filter(|it| written_in(it) == commit.id());
        cited.extend(own.map(|citation| Reference::cited(from, citation)));
    }
    cited
}

fn issues(entry: EntryRef<'_>, line: &Line<'_>, fragments: &Fragments<'_>) -> Issues {
    let originals = &line.originals;
    // What a batch of picks fixes belongs to one of its lines, and that line's original says so.
    let is_batch = !originals.is_empty() && entry.originals().len() > originals.len();
    let own = (!is_batch).then_some(entry);
    let sources = || own.into_iter().chain(originals.iter().copied());
    let cited = |from| {
        cited_by(from, line, fragments)
            .into_iter()
            .map(move |it| (from, it))
    };
    let cited: Vec<_> = sources().flat_map(cited).collect();
    let mut named: FxHashSet<_> = sources().chain([entry]).map(words::name).collect();
    let mut links = |counts: fn(&Reference<'_>) -> bool| {
        let counted = cited.iter().filter(|(_, it)| counts(it));
        let link = |&(from, ref cited): &(EntryRef<'_>, Reference<'_>)| {
            let name = words::target_name(from, &cited.target);
            let is_new = named.insert(name.clone());
            is_new.then(|| markdown::link(&name, addresses::reference_page(from, cited)))
        };
        counted.filter_map(link).collect()
    };
    Issues {
        fixed: links(|it| it.kind == RefKind::Fixes && !matches!(it.target, Target::Commit(_))),
        in_news: links(|it| it.source == Source::Fragment),
    }
}
