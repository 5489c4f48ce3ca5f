//! Every tag with its series and version, and the first ones that contain each commit.

use std::cmp::Reverse;
use std::sync::OnceLock;

use super::candidate::{Candidate, Role, SeriesId};
use super::routes::{self, Release};
use super::series;
use super::version::is_date;
use crate::config::Project;
use crate::history::graph::{Graph, Position};
use crate::model::{ObjectId, Tip, TipKind};
use crate::storage::{Column, FileReader, FileWriter, Lists, Maybe, Miss, Texts, numbering};

numbering! {
    /// Tags are numbered oldest first.
    TagId
}

/// Both are indexed by `Position`.
struct Firsts {
    tag: Column<Maybe<TagId>>,
    release: Column<Maybe<TagId>>,
}

/// What is worked out for a series when it is first asked about.
#[derive(Default)]
struct Lazy {
    firsts: OnceLock<Firsts>,
    routes: OnceLock<Lists<TagId>>,
}

pub struct Tags {
    names: Texts,
    commits: Column<Position>,
    versions: Lists<u64>,
    roles: Column<Role>,
    series: Column<SeriesId>,
    /// Every list shows these, so they are stored.
    main_firsts: Firsts,
    /// These three are indexed by `SeriesId`.
    series_names: Texts,
    series_folders: Texts,
    lazy: Vec<Lazy>,
    by_series: OnceLock<Lists<TagId>>,
    followers: Vec<SeriesId>,
    main_is_guessed: bool,
}

impl Tags {
    /// `has_package` tells whether a tree has a package with a name.
    pub fn derive(
        graph: &Graph,
        tips: &[Tip],
        project: &Project,
        has_package: impl Fn(ObjectId, &str) -> bool,
    ) -> Self {
        let tips = tips.iter().filter(|tip| tip.kind == TipKind::Tag);
        let candidates = tips.filter_map(|tip| {
            let commit = graph.find(&tip.target)?;
            let seconds = graph.first_row(commit)?.time().seconds;
            Some(Candidate::new(&tip.name, commit, seconds))
        });
        let mut tags: Vec<_> = candidates.collect();
        tags.sort_by_key(|tag| (tag.seconds, tag.commit, tag.tag));
        let has_folder =
            |tag: &Candidate<'_>| has_package(graph.tree(tag.commit), &tag.version.name);
        let catalogue = series::classify(&mut tags, project, &has_folder);
        // Of tags on one commit, a release comes first, and `v1.2.0` before a moving `v1`.
        tags.sort_by_cached_key(|tag| {
            let numbers = (tag.role == Role::Release).then(|| tag.version.numbers.clone());
            let precision = numbers.map(|numbers| (numbers.len(), Reverse(numbers)));
            (tag.seconds, tag.commit, Reverse(precision), tag.tag)
        });
        let mut versions = Lists::default();
        for tag in &tags {
            versions.push(&tag.version.numbers);
        }
        let main = tags.iter().enumerate();
        let main = main.filter(|(_, tag)| tag.series == SeriesId::main());
        let main = main.map(|(at, tag)| (TagId::at(at), tag.commit, tag.role));
        Self {
            names: tags.iter().map(|tag| tag.tag).collect(),
            commits: tags.iter().map(|tag| tag.commit).collect(),
            roles: tags.iter().map(|tag| tag.role).collect(),
            series: tags.iter().map(|tag| tag.series).collect(),
            main_firsts: Firsts::among(graph, main),
            series_names: catalogue.names.iter().collect(),
            series_folders: catalogue.folders.iter().collect(),
            lazy: catalogue.names.iter().map(|_| Lazy::default()).collect(),
            main_is_guessed: catalogue.main_is_guessed,
            by_series: OnceLock::new(),
            followers: catalogue.followers,
            versions,
        }
    }

    pub fn write<'a>(&'a self, file: &mut FileWriter<'a>) {
        self.series_names.write(file, "series names");
        self.names.write(file, "tag names");
        self.series_folders.write(file, "series folders");
        file.value("guessed main series", self.main_is_guessed);
        file.values("followers", &self.followers);
        file.column("tag commits", &self.commits);
        self.versions.write(file, "tag versions");
        file.column("tag roles", &self.roles);
        file.column("tag series", &self.series);
        file.column("first tags", &self.main_firsts.tag);
        file.column("first releases", &self.main_firsts.release);
    }

    pub fn read(file: &mut FileReader, graph: &Graph) -> Result<Self, Miss> {
        let series_names = Texts::read(file, "series names")?;
        let names = Texts::read(file, "tag names")?;
        let (count, series_count, commits) = (names.len(), series_names.len(), graph.len());
        if series_count == 0 {
            return Err(Miss::Malformed("series names"));
        }
        let names_tag = move |tag: &Maybe<TagId>| tag.fits(count);
        Ok(Self {
            series_folders: Texts::read(file, "series folders")?,
            main_is_guessed: file.value("guessed main series")?,
            followers: file.values("followers")?,
            by_series: OnceLock::new(),
            commits: file
                .column("tag commits")?
                .requiring(move |commit: &Position| commit.index() < commits),
            versions: Lists::read(file, "tag versions")?,
            roles: file.column("tag roles")?,
            series: file
                .column("tag series")?
                .requiring(move |series: &SeriesId| series.index() < series_count),
            main_firsts: Firsts {
                tag: file.column("first tags")?.requiring(names_tag),
                release: file.column("first releases")?.requiring(names_tag),
            },
            lazy: (0..series_count).map(|_| Lazy::default()).collect(),
            series_names,
            names,
        })
    }

    pub fn get(&self, id: TagId) -> Tag<'_> {
        Tag { tags: self, id }
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Tag<'_>> + Clone {
        (0..self.names.len()).map(|at| self.get(TagId::at(at)))
    }

    pub fn series(&self, id: SeriesId) -> Series<'_> {
        Series { tags: self, id }
    }

    pub fn main(&self) -> Series<'_> {
        self.series(SeriesId::main())
    }

    pub fn packages(&self) -> impl ExactSizeIterator<Item = Series<'_>> + Clone {
        (1..self.lazy.len()).map(|at| self.series(SeriesId::at(at)))
    }

    pub fn main_is_guessed(&self) -> bool {
        self.main_is_guessed
    }
}

impl Firsts {
    fn among(graph: &Graph, tags: impl Iterator<Item = (TagId, Position, Role)> + Clone) -> Self {
        let first = |counts: fn(Role) -> bool| {
            let counted = tags.clone().filter(|&(.., role)| counts(role));
            let first = graph.first_to_reach(counted.map(|(id, commit, _)| (id, commit)));
            first.into()
        };
        Self {
            tag: first(|role| role != Role::Alias),
            release: first(|role| role == Role::Release),
        }
    }
}

/// A handle for asking about the project's own versions, or about one package's.
#[derive(Clone, Copy)]
pub struct Series<'a> {
    tags: &'a Tags,
    id: SeriesId,
}

impl PartialEq for Series<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl<'a> Series<'a> {
    pub fn id(self) -> SeriesId {
        self.id
    }

    pub fn is_main(self) -> bool {
        self.id == SeriesId::main()
    }

    /// What its tags have before their versions, in lower case. It is empty for plain versions.
    pub fn name(self) -> &'a str {
        self.tags.series_names.text(self.id.index())
    }

    /// Whether it is released with the main series, so that its own tags are only those in between.
    pub fn follows_main(self) -> bool {
        self.tags.followers.contains(&self.id)
    }

    /// The folder that the user has tied it to.
    pub fn configured_folder(self) -> Option<&'a str> {
        Some(self.tags.series_folders.text(self.id.index())).filter(|folder| !folder.is_empty())
    }

    /// Oldest first.
    pub fn tags(self) -> impl DoubleEndedIterator<Item = Tag<'a>> + Clone {
        let by_series = self.tags.by_series.get_or_init(|| {
            let members = self
                .tags
                .iter()
                .map(|tag| (tag.series().id.index() as u32, tag.id));
            Lists::grouped(self.tags.lazy.len(), &members.collect::<Vec<_>>())
        });
        by_series
            .get(self.id.index())
            .iter()
            .map(move |&id| self.tags.get(id))
    }

    /// Oldest first.
    pub fn releases(self) -> impl DoubleEndedIterator<Item = Tag<'a>> + Clone {
        self.tags().filter(|tag| tag.is_release())
    }

    fn lazy(self) -> &'a Lazy {
        &self.tags.lazy[self.id.index()]
    }

    fn firsts(self, graph: &Graph) -> &'a Firsts {
        if self.is_main() {
            return &self.tags.main_firsts;
        }
        let own = self.tags().map(|tag| (tag.id, tag.commit(), tag.role()));
        self.lazy().firsts.get_or_init(|| Firsts::among(graph, own))
    }

    /// The main series also counts the tags that are no versions.
    pub fn first_tag(self, graph: &Graph, commit: Position) -> Option<Tag<'a>> {
        let first = self.firsts(graph).tag.get(commit.index());
        Some(self.tags.get(first.get()?))
    }

    pub fn first_release(self, graph: &Graph, commit: Position) -> Option<Tag<'a>> {
        let first = self.firsts(graph).release.get(commit.index());
        Some(self.tags.get(first.get()?))
    }

    /// The first release that contains a commit, and the first on each line that it was merged
    /// forward into. They come oldest first.
    pub fn routes(self, graph: &Graph, commit: Position) -> Vec<Tag<'a>> {
        let Some(first) = self.first_release(graph, commit) else {
            return Vec::new();
        };
        let routes = self.lazy().routes.get_or_init(|| {
            let releases = self.releases().map(|tag| Release {
                id: tag.id,
                commit: tag.commit(),
                version: tag.version(),
            });
            routes::derive(graph, releases.collect())
        });
        let mut found = vec![first];
        for tag in routes
            .get(commit.index())
            .iter()
            .map(|&id| self.tags.get(id))
        {
            // The first by date need not be the lowest of its line.
            let is_like = |known: &Tag<'_>| {
                known.commit() == tag.commit()
                    || (known.line() == tag.line() && known.version() <= tag.version())
            };
            if !found.iter().any(is_like) {
                found.push(tag);
            }
        }
        found.sort_by_key(|tag| tag.id);
        found
    }
}

#[derive(Clone, Copy)]
pub struct Tag<'a> {
    tags: &'a Tags,
    id: TagId,
}

impl PartialEq for Tag<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl<'a> Tag<'a> {
    pub fn id(self) -> TagId {
        self.id
    }

    pub fn name(self) -> &'a str {
        self.tags.names.text(self.id.index())
    }

    /// Empty for a tag that is no version.
    pub fn version(self) -> &'a [u64] {
        self.tags.versions.get(self.id.index())
    }

    /// The major and minor version.
    pub fn line(self) -> &'a [u64] {
        routes::line_of(self.version())
    }

    /// An alias, and a tag that is no version, belong to the main series.
    pub fn series(self) -> Series<'a> {
        self.tags.series(*self.tags.series.get(self.id.index()))
    }

    fn role(self) -> Role {
        *self.tags.roles.get(self.id.index())
    }

    pub fn is_alias(self) -> bool {
        self.role() == Role::Alias
    }

    pub fn is_release(self) -> bool {
        self.role() == Role::Release
    }

    /// The tags of its series on its commit. One of them is the name that answers use.
    pub fn synonyms(self) -> impl Iterator<Item = Self> {
        let all = self.series().tags();
        all.filter(move |other| other.commit() == self.commit())
    }

    /// The release before it: the next lower version of its line, or else the first of the line before.
    /// Where that line's later releases are in its history, it is the last of those.
    pub fn previous_release(self, graph: &Graph) -> Option<Self> {
        let own = self.synonyms().find(|tag| tag.role() != Role::Alias);
        let own = own.filter(|_| self.role() == Role::Alias).unwrap_or(self);
        let others = own.series().releases();
        let others = others.filter(|tag| tag.commit() != own.commit());
        let is_contained = |tag: &Self| graph.contains(own.commit(), tag.commit());
        if own.version().is_empty() {
            return others.rev().find(is_contained);
        }
        let order = |tag: &Self| (tag.version(), tag.id);
        // Dates and other versions don't compare, so across a change of scheme only ancestry tells.
        let is_alike = |tag: &Self| is_date(tag.version()) == is_date(own.version());
        let lower = others
            .clone()
            .filter(|tag| is_alike(tag) && order(tag) < order(&own));
        let Some(highest) = lower.clone().max_by_key(order) else {
            return others.rev().find(|tag| !is_alike(tag) && is_contained(tag));
        };
        if highest.line() == own.line() {
            return Some(highest);
        }
        let line = lower.filter(|tag| tag.line() == highest.line());
        let contained = line.clone().filter(is_contained).max_by_key(order);
        contained.or_else(|| line.min_by_key(order))
    }

    pub fn commit(self) -> Position {
        *self.tags.commits.get(self.id.index())
    }
}
