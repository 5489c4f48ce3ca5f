//! The rows of the references pane: what an entry cites, what became of it, and what cites it.

use std::sync::Arc;

use ratatui::style::Style;
use rustc_hash::FxHashSet;

use super::line::Line;
use super::line_table::{self, TableRow};
use super::theme::Theme;
use super::{addresses, words};
use crate::detail::{Quotes, Trial};
use crate::git::{Objects, Repo};
use crate::history::{self, EntryId, EntryRef, History, Link, LinkKind, Reference, Target};
use crate::message::Bearing;
use crate::model::{RefKind, Source};
use crate::story::{self, Cover, Evidence, Family, Turn};
use crate::text;

/// A longer name, such as another repository's, doesn't widen the column and push every title away.
const WIDEST_NAME: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Relation {
    Cites(RefKind),
    CitedBy(RefKind),
    PartlyReverts,
    PartlyRevertedBy,
    RelandedBy,
    /// Another copy of what the shown entry is a copy of.
    AlsoBackported,
    /// A backport of one of its reverts.
    RevertBackported,
    /// The shown entry names this one as its cause, or as what it follows up.
    After(Bearing),
    /// This one names the shown entry so.
    Before(Bearing),
    MergedIn,
    TestedWith,
    ChangedBy,
    /// A row of the table of release lines.
    OnLine,
}

impl Relation {
    fn style(self, theme: &Theme) -> Style {
        match self {
            Self::Cites(RefKind::Fixes)
            | Self::CitedBy(RefKind::Fixes | RefKind::Backports)
            | Self::AlsoBackported => theme.good,
            Self::Cites(RefKind::Reverts)
            | Self::CitedBy(RefKind::Reverts)
            | Self::RevertBackported => theme.bad,
            Self::Cites(RefKind::MayFix)
            | Self::PartlyReverts
            | Self::PartlyRevertedBy
            | Self::After(Bearing::Cause)
            | Self::Before(Bearing::Cause)
            | Self::RelandedBy => theme.warning,
            Self::Cites(RefKind::Backports | RefKind::Includes) => theme.accent,
            _ => theme.quiet,
        }
    }

    fn words(self) -> &'static str {
        match self {
            Self::Cites(RefKind::Fixes) => "fixes",
            Self::Cites(RefKind::MayFix) => "may fix",
            Self::Cites(RefKind::Reverts) => "reverts",
            Self::Cites(RefKind::Backports) => "backports",
            Self::Cites(RefKind::Includes) => "includes",
            Self::Cites(RefKind::Mentions) => "mentions",
            Self::CitedBy(RefKind::Fixes) => "fixed by",
            Self::CitedBy(RefKind::MayFix) => "maybe fixed by",
            Self::CitedBy(RefKind::Reverts) => "reverted by",
            Self::CitedBy(RefKind::Backports) => "backported",
            Self::CitedBy(RefKind::Includes) => "included in",
            Self::CitedBy(RefKind::Mentions) => "mentioned by",
            Self::PartlyReverts => "partly reverts",
            Self::PartlyRevertedBy => "partly reverted",
            Self::RelandedBy => "re-landed by",
            Self::AlsoBackported => "also backported",
            Self::RevertBackported => "revert backported",
            Self::After(Bearing::Cause) => "caused by",
            Self::After(_) => "follows up",
            Self::Before(Bearing::Cause) => "fixed later by",
            Self::Before(_) => "followed up by",
            Self::MergedIn => "merged in",
            Self::TestedWith => "tested with",
            Self::ChangedBy => "changed by",
            Self::OnLine => "",
        }
    }
}

/// Where following a reference leads.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Destination {
    Entry(EntryId),
    Query(String),
}

#[derive(Clone, Debug)]
pub struct Related {
    relation: Relation,
    name: String,
    /// The target's title, or else the words that cite it.
    text: String,
    release: Option<String>,
    evidence: Evidence,
    pub url: Option<String>,
    pub destination: Destination,
    table_row: Option<TableRow>,
}

impl Related {
    fn to_entry(relation: Relation, entry: EntryRef<'_>) -> Self {
        Self {
            relation,
            name: words::name(entry),
            text: words::row_title(entry).to_owned(),
            release: None,
            evidence: Evidence::Message,
            url: addresses::entry_page(entry),
            destination: Destination::Entry(entry.id()),
            table_row: None,
        }
    }

    /// An entry that changed or removed the shown one's lines.
    pub fn changer(entry: EntryRef<'_>) -> Self {
        Self::to_entry(Relation::ChangedBy, entry)
    }

    fn of_line(row: TableRow) -> Self {
        Self {
            relation: Relation::OnLine,
            name: String::new(),
            text: String::new(),
            release: None,
            evidence: Evidence::Message,
            url: row.url.clone(),
            destination: (row.entry)
                .map_or_else(|| Destination::Query(row.query.clone()), Destination::Entry),
            table_row: Some(row),
        }
    }

    /// Adds to the row of a line that is missing the entry whether a pick would apply there. Returns
    /// whether the row changed.
    pub fn try_pick(
        &mut self,
        repo: &Repo,
        history: &History,
        entry: EntryRef<'_>,
        abandoned: &dyn Fn() -> bool,
    ) -> bool {
        let mut note = || {
            let row = self.table_row.as_mut()?;
            let tip = history.commit(&row.untried?)?;
            row.note(&Trial::once(repo, entry, tip, abandoned)?);
            Some(())
        };
        note().is_some()
    }

    pub fn is_release_line(&self) -> bool {
        self.table_row.is_some()
    }

    fn of_event(shown: EntryRef<'_>, turn: &Turn) -> Self {
        let (by, kind) = (
            shown.other(turn.piece.entry),
            turn.link.map(|link| link.kind),
        );
        let is_sibling = || {
            let mut seen = FxHashSet::default();
            let sources = std::iter::successors(Some(by), |it| it.originals().first().copied());
            let mut sources = sources.take_while(|it| seen.insert(it.id()));
            !shown.originals().is_empty() && !sources.any(|it| it.originals().contains(&shown))
        };
        let relation = match (kind == Some(LinkKind::Copy), turn.carries) {
            (true, true) if is_sibling() => Relation::AlsoBackported,
            (true, true) => Relation::CitedBy(RefKind::Backports),
            (true, false) => Relation::RevertBackported,
            (false, true) => Relation::RelandedBy,
            (false, false) if turn.cover == Cover::All => Relation::CitedBy(RefKind::Reverts),
            (false, false) => Relation::PartlyRevertedBy,
        };
        let release = by.own_release().map_or("unreleased", |tag| tag.name());
        Self {
            release: Some(release.to_owned()),
            evidence: turn.link.map_or(turn.evidence, |link| link.reason.into()),
            ..Self::to_entry(relation, by)
        }
    }

    /// `links` are those to what `from` reverts or is a backport of.
    fn outgoing(
        from: EntryRef<'_>,
        reference: &Reference<'_>,
        links: &[Link],
        quotes: &mut Quotes<'_>,
    ) -> Self {
        let cites = Relation::Cites(reference.kind);
        if let Some(target) = reference.entry {
            let is_its_link = |link: &&Link| {
                let kind = if link.kind == LinkKind::Copy {
                    RefKind::Backports
                } else {
                    RefKind::Reverts
                };
                link.to.entry == target.id() && kind == reference.kind
            };
            let link = links.iter().find(is_its_link);
            let is_partial =
                link.is_some_and(|link| link.kind == LinkKind::Revert && !link.is_whole());
            return Self {
                evidence: link.map_or(Evidence::Message, |link| link.reason.into()),
                ..Self::to_entry(
                    if is_partial {
                        Relation::PartlyReverts
                    } else {
                        cites
                    },
                    target,
                )
            };
        }
        let origin = match reference.source {
            Source::Branch => "branch ",
            Source::Commit => "commit ",
            Source::Fragment => "file ",
            Source::Message | Source::Forge | Source::Inferred => "",
        };
        let title = from.title_of(reference);
        let quote = reference
            .citation
            .filter(|_| title.is_none())
            .and_then(|citation| quotes.of(from, citation));
        let path = reference.fragment.as_deref().filter(|_| title.is_none());
        let quote = quote.or(path.map(text::clean_line));
        let quote = quote.map(|quote| quote.replace("**", "").replace('\t', " "));
        let name = words::target_name(from, &reference.target);
        Self {
            relation: cites,
            text: quote
                .map(|quote| format!("{origin}“{quote}”"))
                .or(title.map(str::to_owned))
                .unwrap_or_default(),
            release: None,
            evidence: Evidence::Message,
            url: addresses::reference_page(from, reference),
            destination: Destination::Query(name.clone()),
            table_row: None,
            name,
        }
    }

    /// `widths` are those of `related_widths`.
    pub fn line(&self, [relation_width, name_width]: [usize; 2], theme: &Theme) -> Line {
        if let Some(row) = &self.table_row {
            return row.line(theme);
        }
        let style = self.relation.style(theme);
        let mut line = Line::styled(text::pad(self.relation.words(), relation_width + 2), style);
        line.push_link(
            &*self.name,
            theme.number,
            self.url.as_deref().map(Arc::from),
        );
        line.pad_to(relation_width + 2 + name_width);
        line.push("  ", Style::new());
        if let Some(release) = &self.release {
            line.push(format!("{release}  "), theme.accent);
        }
        if self.evidence > Evidence::Message {
            line.push("(inferred)  ", theme.quiet.italic());
        }
        line.with(&*self.text, Style::new())
    }
}

/// Without its family, which may still be worked out, the rows are those that messages give.
pub fn related(
    objects: &Objects<'_>,
    history: &History,
    entry: EntryRef<'_>,
    family: Option<&Family<'_>>,
) -> Vec<Related> {
    let (mut references, links, mut backlinks) = match family {
        Some(_) => (story::references(entry), entry.acts_on(), entry.backlinks()),
        None => (
            history::cited_references(entry),
            Vec::new(),
            entry.cited_by(),
        ),
    };
    references.sort_by_key(|cited| {
        (
            cited.kind,
            matches!(cited.target, Target::Commit(_) | Target::OtherCommit { .. }),
            cited.source,
        )
    });
    let mut quotes = Quotes::new(objects);
    let rows = references
        .iter()
        .map(|cited| Related::outgoing(entry, cited, &links, &mut quotes));
    let mut rows: Vec<_> = rows.collect();
    // What became of it matters more than what it merely mentions.
    let mentions =
        rows.split_off(references.partition_point(|cited| cited.kind < RefKind::Mentions));
    let events = family.into_iter().flat_map(Family::events);
    rows.extend(events.map(|turn| Related::of_event(entry, turn)));
    add_causes(&mut rows, entry);
    rows.extend(mentions);
    backlinks.sort_by_key(|&(_, kind)| kind);
    let cited_by = |(from, kind)| Related::to_entry(Relation::CitedBy(kind), from);
    rows.extend(backlinks.into_iter().map(cited_by));
    rows.extend(
        entry
            .nested_in()
            .map(|outer| Related::to_entry(Relation::MergedIn, outer)),
    );
    let batch = entry
        .row()
        .batch()
        .iter()
        .filter_map(|&number| history.pull(number));
    let batch = batch.filter(|&other| other != entry);
    rows.extend(batch.map(|other| Related::to_entry(Relation::TestedWith, other)));
    let mut rows = once_each(rows);
    rows.extend(
        family
            .into_iter()
            .flat_map(line_table::rows)
            .map(Related::of_line),
    );
    rows
}

/// Adds the rows for causes and follow-ups. Each replaces a "fixes" or "may fix" row for the same entry,
/// which says less.
fn add_causes(rows: &mut Vec<Related>, entry: EntryRef<'_>) {
    let earlier = entry.predecessors().into_iter();
    let earlier = earlier.map(|(other, bearing)| (other, Relation::After(bearing)));
    let later = entry.successors().into_iter();
    let later = later.map(|(other, bearing)| (other, Relation::Before(bearing)));
    for (other, relation) in earlier.chain(later) {
        let row = Related::to_entry(relation, other);
        let is_vaguer = |it: &&mut Related| {
            it.destination == row.destination
                && matches!(
                    it.relation,
                    Relation::Cites(RefKind::Fixes | RefKind::MayFix)
                )
        };
        match rows.iter_mut().find(is_vaguer) {
            Some(vaguer) => *vaguer = row,
            None => rows.push(row),
        }
    }
}

/// A target keeps its first row that says more than a mention, or else its first.
fn once_each(mut rows: Vec<Related>) -> Vec<Related> {
    let is_mention = |row: &Related| {
        matches!(
            row.relation,
            Relation::Cites(RefKind::Mentions) | Relation::CitedBy(RefKind::Mentions)
        )
    };
    let telling = rows.iter().filter(|row| !is_mention(row));
    let told: FxHashSet<_> = telling.map(|row| row.destination.clone()).collect();
    let mut seen = FxHashSet::default();
    rows.retain(|row| {
        !(is_mention(row) && told.contains(&row.destination))
            && seen.insert(row.destination.clone())
    });
    rows
}

/// The widths of the relation and name columns.
pub fn related_widths(rows: &[Related]) -> [usize; 2] {
    let relations = rows.iter().map(|row| row.relation.words().len());
    let names = rows.iter().map(|row| text::width(&row.name));
    let names = names.filter(|&width| width <= WIDEST_NAME);
    [relations.max().unwrap_or(0), names.max().unwrap_or(0)]
}
