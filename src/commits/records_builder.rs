//! Turns parsed messages into the columns of `Records`.

use std::hash::{Hash, Hasher};
use std::num::NonZeroU32;

use super::ids::prefix_of_hex;
use super::index::By;
use super::people::{PeopleSeen, PersonRef};
use super::record::{Byline, Committer, Flag, Flags, Keys, Record, StoredReference};
use super::records::Records;
use crate::message::title::{self, Layers};
use crate::message::{Form, Place, Pull, Reference, Role};
use crate::model::{Commit, RefKind};
use crate::storage::Maybe;
use crate::text;

/// Records that are still being added to, and so can't be looked up yet.
#[derive(Clone, Default)]
pub struct RecordsBuilder {
    built: Records,
    people: PeopleSeen,
}

impl RecordsBuilder {
    pub fn so_far(&self) -> &Records {
        &self.built
    }

    pub fn add(&mut self, commit: &Commit, pull: &Pull) {
        self.add_references(pull);
        let [title_end, branch_end] = self.add_search_text(pull);
        let built = &mut self.built;
        let row = built.len();
        built.headings.push_lines(&[
            &pull.title,
            &pull.repo,
            &pull.url,
            &pull.topic_summary().unwrap_or_default(),
            &pull.category,
        ]);

        let head = &built.search.get(row)[..branch_end.into()];
        let announces_backport = str::from_utf8(head).is_ok_and(title::announces_backport);
        let syncs = title::announces_sync(&pull.title) || pull.body.contains("git-subtree-");
        let is_by_name = |cited: &Reference| {
            cited.place == Place::Branch || (!cited.name.is_empty() && cited.form != Form::Commit)
        };
        let layers = Layers::of(&pull.title);
        let flags = Flags::of(&[
            (Flag::ByGitHub, commit.by_github),
            (Flag::HasNote, pull.release_note.text().is_some()),
            (Flag::NamesRepo, !pull.repo.is_empty()),
            (Flag::CitesByName, pull.refs.iter().any(is_by_name)),
            (Flag::AnnouncesBackport, announces_backport),
            (
                Flag::CitesReverted,
                pull.refs
                    .iter()
                    .any(|it| it.claim.kind() == RefKind::Reverts),
            ),
            (Flag::Syncs, syncs),
            (Flag::FixesAdvisory, pull.fixes_advisory()),
            (Flag::Breaks, pull.warns_of_break()),
            (Flag::CutsBatch, pull.batch_cut),
            (Flag::Undoes, layers.undone().is_some()),
            (Flag::UndoesPartly, layers.is_partial),
            (Flag::CopiesPartly, pull.is_partial_backport()),
            (Flag::MentionsRevert, title::mentions_revert(&pull.title)),
            (
                Flag::MergesForward,
                commit.parents.len() > 1 && pull.merges_release_branch(),
            ),
        ]);
        let mut place = |name, email| {
            self.people
                .place(PersonRef { name, email }, &mut built.people)
        };
        let git_author = place(&commit.author.name, &commit.author.email);
        let login = Maybe::new((!pull.author.is_empty()).then(|| place(&pull.author, "")));
        built.bylines.to_mut().push(Byline { git_author, login });
        if let Some(committer) = &commit.committer
            && commit.parents.len() == 1
            && pull.format.role() != Role::Commit
        {
            let (row, person) = (row as u32, place(&committer.name, &committer.email));
            built.committers.to_mut().push(Committer { row, person });
        }
        let title_key = layers.key();
        let mut twin = rustc_hash::FxHasher::default();
        (&commit.author.email, commit.authored.seconds, title_key).hash(&mut twin);
        let rare = Flag::RARE.into_iter().filter(|&flag| flags.has(flag));
        built
            .indexes
            .add(By::RareFlag, row, rare.map(|flag| flag as u32));
        if title_end > 0 {
            built.indexes.add(By::TitleKey, row, [title_key as u32]);
            built.indexes.add(By::TwinKey, row, [twin.finish() as u32]);
        }
        let is_plain = pull.format.role() == Role::Commit && pull.refs.is_empty();
        built.are_plain.to_mut().push(is_plain);
        built.keys.to_mut().push(Keys {
            title: title_key,
            undoes: layers.undone().map_or(0, Layers::key),
            twin: twin.finish(),
        });
        built.records.to_mut().push(Record {
            seconds: commit.committed.seconds,
            number: pull.number.and_then(NonZeroU32::new),
            title_end,
            branch_end,
            offset_minutes: commit.committed.offset_minutes,
            format: pull.format,
            closing_words: pull.closing_words(),
            flags,
            padding: Default::default(),
        });
    }

    fn add_references(&mut self, pull: &Pull) {
        let built = &mut self.built;
        let stored = pull.refs.iter().map(|reference| StoredReference {
            number: reference.number,
            claim: reference.claim,
            form: reference.form,
            place: reference.place,
            bearing: reference.bearing,
        });
        built.references.push_with(|all| all.extend(stored));
        for reference in &pull.refs {
            let lines = [&*reference.name, &reference.url];
            built.reference_names.push_lines(&lines);
        }
        let hashes = pull.refs.iter().filter(|it| it.form == Form::Commit);
        let (row, indexes) = (built.len(), &mut built.indexes);
        indexes.add(
            By::CitedHash,
            row,
            hashes.filter_map(|it| prefix_of_hex(&it.name)),
        );
        indexes.add(By::CitedNumber, row, pull.cited_numbers());
        indexes.add(By::BatchNumber, row, pull.batch.iter().copied());
        built.batches.push(&pull.batch);
    }

    /// Returns where the title and the branch end in the text.
    fn add_search_text(&mut self, pull: &Pull) -> [u16; 2] {
        let built = &mut self.built;
        let ends = built.search.push_with(|search| {
            let start = search.len();
            let mut add_line = |line: &str| {
                text::fold_into(line, search);
                let end = u16::try_from(search.len() - start).unwrap_or(u16::MAX);
                search.push(b'\n');
                end
            };
            let ends = [add_line(&pull.title), add_line(&pull.branch)];
            add_line(&pull.searchable_body());
            ends
        });
        let row = built.len();
        built.indexes.add(
            By::LoneNumber,
            row,
            text::lone_numbers(built.search.get(row)),
        );
        ends
    }

    pub fn append(&mut self, other: &Records) {
        let built = &mut self.built;
        let rows_before = built.len();
        let people: Vec<_> = (0..other.people_count())
            .map(|at| self.people.place(other.person(at), &mut built.people))
            .collect();
        let bylines = other.bylines.all().iter().map(|byline| Byline {
            git_author: people[byline.git_author as usize],
            login: Maybe::new(byline.login.get().map(|login| people[login as usize])),
        });
        built.bylines.to_mut().extend(bylines);
        built.records.to_mut().extend(other.records.all());
        built.keys.to_mut().extend(other.keys.all());
        let committers = other.committers.all().iter().map(|found| Committer {
            row: rows_before as u32 + found.row,
            person: people[found.person as usize],
        });
        built.committers.to_mut().extend(committers);
        built
            .are_plain
            .to_mut()
            .extend_from_slice(other.are_plain.all());
        built.headings.append(&other.headings);
        built.references.append(&other.references);
        built.reference_names.append(&other.reference_names);
        built.batches.append(&other.batches);
        built.search.append(&other.search);
        built.indexes.append(&other.indexes, rows_before);
    }

    pub fn finish(mut self) -> Records {
        self.built.indexes.sort();
        self.built
    }
}
