//! The index's records as plain words.

use bytemuck::cast;

use super::links::Link;
use super::{Aim, Citation, Entry, EntryId, Kind};
use crate::commits::Packed;
use crate::message::Claim;
use crate::model::{Platform, RefKind, Source, Space, Status};

const NONE: u32 = u32::MAX;

// Each list is in declaration order, so that `value as u8` indexes it.
const KINDS: [Kind; 3] = [Kind::Pull, Kind::Merge, Kind::Direct];
const SPACES: [Space; 3] = [Space::Either, Space::Issue, Space::Pull];
const SOURCES: [Source; 4] = [
    Source::Message,
    Source::Commit,
    Source::Branch,
    Source::Inferred,
];
const STATUSES: [Status; 4] = [
    Status::Landed,
    Status::PartlyReverted,
    Status::Reverted,
    Status::ReLanded,
];

#[inline]
fn nth<T: Copy, const N: usize>(all: [T; N], code: u8) -> T {
    all[usize::from(code).min(N - 1)]
}

impl Packed for Option<EntryId> {
    type Words = u32;

    #[inline]
    fn pack(&self) -> u32 {
        self.map_or(NONE, cast)
    }

    #[inline]
    fn unpack(&word: &u32) -> Self {
        (word != NONE).then_some(cast(word))
    }
}

impl Packed for Status {
    type Words = u8;

    fn pack(&self) -> u8 {
        *self as u8
    }

    #[inline]
    fn unpack(&code: &u8) -> Self {
        nth(STATUSES, code)
    }
}

impl Packed for Entry {
    type Words = [u32; 17];

    #[inline]
    fn pack(&self) -> Self::Words {
        let flags =
            u8::from(self.foreign) | u8::from(self.on_branch) << 1 | u8::from(self.imports) << 2;
        let codes = cast([
            self.kind as u8,
            self.platform.map_or(u8::MAX, |platform| platform as u8),
            flags,
            0,
        ]);
        let [[early, late], [row, row2], [title, title2], [id, id2]]: [[u32; 2]; 4] = [
            cast(self.seconds),
            cast(self.row),
            cast(self.title_row),
            cast(self.number_row),
        ];
        let (node, author, number, outer) = (
            cast(self.node),
            cast(self.author),
            self.number.unwrap_or(0),
            self.nested_in.pack(),
        );
        let (all, own) = (&self.brought_in, &self.merged);
        [
            node, codes, number, author, outer, row, row2, title, title2, id, id2, early, late,
            all.start, all.end, own.start, own.end,
        ]
    }

    #[inline]
    fn unpack(words: &Self::Words) -> Self {
        let pair = |at: usize| [words[at], words[at + 1]];
        let [kind, platform, flags, _]: [u8; 4] = cast(words[1]);
        Self {
            node: cast(words[0]),
            kind: nth(KINDS, kind),
            platform: Platform::ALL.get(usize::from(platform)).copied(),
            foreign: flags & 1 != 0,
            on_branch: flags & 2 != 0,
            imports: flags & 4 != 0,
            number: Some(words[2]).filter(|&number| number > 0),
            author: cast(words[3]),
            nested_in: Packed::unpack(&words[4]),
            row: cast(pair(5)),
            title_row: cast(pair(7)),
            number_row: cast(pair(9)),
            seconds: cast(pair(11)),
            brought_in: words[13]..words[14],
            merged: words[15]..words[16],
        }
    }
}

impl Packed for Citation {
    /// The entry comes first, since citations are looked up by it.
    type Words = [u32; 6];

    fn pack(&self) -> Self::Words {
        let (aim, value, space) = match self.aim {
            Aim::Own { number, space } => (0, number, space),
            Aim::OtherRepo { number, space } => (1, number, space),
            Aim::Key => (2, 0, Space::Either),
            Aim::Commit(node) => (3, node.map_or(NONE, cast), Space::Either),
        };
        let [chunk, row] = cast::<_, [u32; 2]>(self.row);
        [
            cast(self.entry),
            value,
            cast([aim, space as u8, self.claim as u8, self.source as u8]),
            chunk,
            row,
            self.at.into(),
        ]
    }

    #[inline]
    fn unpack(&[entry, value, codes, chunk, row, at]: &Self::Words) -> Self {
        let [aim, space, claim, source]: [u8; 4] = cast(codes);
        let aim = match aim {
            0 => Aim::Own {
                number: value,
                space: nth(SPACES, space),
            },
            1 => Aim::OtherRepo {
                number: value,
                space: nth(SPACES, space),
            },
            2 => Aim::Key,
            _ => Aim::Commit((value != NONE).then_some(cast(value))),
        };
        Self {
            entry: cast(entry),
            aim,
            claim: nth(Claim::ALL, claim),
            source: nth(SOURCES, source),
            row: cast([chunk, row]),
            at: at as u16,
        }
    }
}

/// Only reverts and backports are saved.
impl Packed for Link {
    type Words = [u32; 3];

    fn pack(&self) -> Self::Words {
        [
            cast(self.from),
            cast(self.to),
            cast(
                [
                    self.kind == RefKind::Reverts,
                    self.inferred,
                    self.partial,
                    false,
                ]
                .map(u8::from),
            ),
        ]
    }

    fn unpack(&[from, to, flags]: &Self::Words) -> Self {
        let [reverts, inferred, partial, _] = cast::<_, [u8; 4]>(flags).map(|flag| flag != 0);
        Self {
            from: cast(from),
            to: cast(to),
            kind: if reverts {
                RefKind::Reverts
            } else {
                RefKind::Backports
            },
            inferred,
            partial,
        }
    }
}
