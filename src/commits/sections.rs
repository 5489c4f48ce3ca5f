//! The store as a list of byte sections, and back. The columns need no decoding.

use std::borrow::Cow;
use std::sync::Arc;

use super::chunk::Chunk;
use super::ids::Ids;
use super::{People, Store};
use crate::message::FormatId;
use crate::model::Person;
use crate::storage::column::Sections;

impl Store {
    pub fn sections(&self) -> Vec<Cow<'_, [u8]>> {
        let people: String = self
            .people
            .list
            .iter()
            .flat_map(|person| [&*person.name, "\t", &person.email, "\n"])
            .collect();
        let mut sections = vec![Cow::Owned(people.into_bytes())];
        let graph = [
            self.ids.bytes.bytes(),
            self.ids.slots.bytes(),
            self.trees.bytes(),
            self.nodes.bytes(),
            self.parents.bytes(),
        ];
        sections.extend(graph.map(Cow::Borrowed));
        for chunk in &self.chunks {
            let Chunk {
                records,
                text,
                refs,
                batches,
                search,
                search_ends,
                numbers,
            } = &**chunk;
            let columns = [
                records.bytes(),
                text.bytes(),
                refs.bytes(),
                batches.bytes(),
                search.bytes(),
                search_ends.bytes(),
                numbers.bytes(),
            ];
            sections.extend(columns.map(Cow::Borrowed));
        }
        sections
    }

    /// `None` unless every number in the sections points at something.
    pub fn from_sections(from: &mut Sections) -> Option<Self> {
        let person = |line: &str| {
            line.split_once('\t').map(|(name, email)| Person {
                name: name.to_owned(),
                email: email.to_owned(),
            })
        };
        let list = str::from_utf8(&from.0.next()?)
            .ok()?
            .split_terminator('\n')
            .map(person)
            .collect::<Option<Vec<_>>>()?
            .into();
        let mut store = Self {
            people: People {
                list,
                ..People::default()
            },
            ids: Ids {
                width: 0,
                bytes: from.column()?,
                slots: from.column()?,
            },
            trees: from.column()?,
            nodes: from.column()?,
            parents: from.column()?,
            chunks: Vec::new(),
        };
        store.ids.width = store.ids.bytes.len().checked_div(store.len())?;
        while from.0.len() > 0 {
            store.chunks.push(Arc::new(Chunk {
                records: from.column()?,
                text: from.column()?,
                refs: from.column()?,
                batches: from.column()?,
                search: from.column()?,
                search_ends: from.column()?,
                numbers: from.column()?,
            }));
        }
        store.is_sound().then_some(store)
    }

    fn is_sound(&self) -> bool {
        let (nodes, people) = (&*self.nodes, self.people.list.len());
        let chunk_is_sound = |(at, chunk): (usize, &Arc<Chunk>)| {
            chunk.records.len() == chunk.search_ends.len()
                && chunk.records.iter().zip(0_u32..).all(|(record, row)| {
                    let owns = |node: &super::Node| {
                        let place = u32::from(record.place_in_commit);
                        node.first_row.chunk as usize == at
                            && row.checked_sub(place) == Some(node.first_row.row)
                            && place < node.rows
                    };
                    record.git_author.index() < people
                        && record.login.index() < people
                        && bytemuck::checked::try_cast::<_, FormatId>(record.format).is_ok()
                        && nodes.get(record.node.index()).is_some_and(owns)
                })
        };
        let records: usize = self.chunks.iter().map(|chunk| chunk.records.len()).sum();
        matches!(self.ids.width, 20 | 32)
            && self.ids.bytes.len() == nodes.len() * self.ids.width
            && self.trees.len() == self.ids.bytes.len()
            && self.ids.slots.iter().all(|&slot| slot == u32::MAX || (slot as usize) < nodes.len())
            && self.parents.iter().all(|parent| parent.index() < nodes.len())
            && self.chunks.iter().enumerate().all(chunk_is_sound)
            // Each record sits in its node's range, so equal totals mean that no range has a gap.
            && nodes.iter().map(|node| node.rows as usize).sum::<usize>() == records
    }
}
