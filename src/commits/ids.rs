//! Numbers commit ids densely, and finds them by whole or abbreviated hash.
//!
//! A slot is the id's leading bits, so ids with one prefix share a probe run. That gives
//! abbreviation look-ups for free, and unlike a `HashMap` the table can be mapped from disk.

use super::NodeId;
use crate::model::ObjectId;
use crate::storage::column::Column;

const EMPTY: u32 = u32::MAX;

#[derive(Clone, Default)]
pub struct Ids {
    /// 20 or 32 bytes an id; zero while there are none.
    pub(super) width: usize,
    pub(super) bytes: Column<u8>,
    pub(super) slots: Column<u32>,
}

impl Ids {
    pub fn len(&self) -> usize {
        self.bytes.len() / self.width.max(1)
    }

    fn raw(&self, node: usize) -> &[u8] {
        self.bytes
            .get(node * self.width..(node + 1) * self.width)
            .unwrap_or_default()
    }

    pub fn get(&self, node: NodeId) -> ObjectId {
        ObjectId::from_bytes(self.raw(node.index())).unwrap_or_default()
    }

    /// The slots from an id's home onward, once round the table.
    fn probe(&self, leading: u32) -> impl Iterator<Item = usize> + use<> {
        let size = self.slots.len();
        let home = ((u64::from(leading >> 4) * size as u64) >> 28) as usize;
        (home..size).chain(0..home)
    }

    fn run(&self, leading: u32) -> impl Iterator<Item = NodeId> {
        self.probe(leading)
            .map(|slot| self.slots[slot])
            .take_while(|&node| node != EMPTY)
            .map(NodeId)
    }

    pub fn find(&self, id: &ObjectId) -> Option<NodeId> {
        self.run(leading(id.as_bytes()))
            .find(|node| self.raw(node.index()) == id.as_bytes())
    }

    /// Every id that starts with seven or more hex digits.
    pub fn starting_with<'a>(&'a self, hex: &'a str) -> impl Iterator<Item = NodeId> + 'a {
        let top = hex
            .get(..7)
            .and_then(|digits| u32::from_str_radix(digits, 16).ok());
        top.into_iter()
            .flat_map(|top| self.run(top << 4))
            .filter(move |node| {
                let mut digits = self
                    .raw(node.index())
                    .iter()
                    .flat_map(|byte| [byte >> 4, byte & 15]);
                hex.chars().all(|c| {
                    c.to_digit(16)
                        .is_some_and(|digit| digits.next() == Some(digit as u8))
                })
            })
    }

    /// For an id that `find` does not know.
    pub fn push(&mut self, id: &ObjectId) -> NodeId {
        let node = self.len();
        self.width = id.as_bytes().len();
        self.bytes.to_mut().extend_from_slice(id.as_bytes());
        if 2 * node >= self.slots.len() {
            self.slots = Column::Owned(vec![EMPTY; (4 * node).max(64)]);
            (0..node).for_each(|earlier| self.place(earlier));
        }
        self.place(node);
        NodeId(node as u32)
    }

    fn place(&mut self, node: usize) {
        if let Some(slot) = self
            .probe(leading(self.raw(node)))
            .find(|&slot| self.slots[slot] == EMPTY)
        {
            self.slots.to_mut()[slot] = node as u32;
        }
    }
}

fn leading(id: &[u8]) -> u32 {
    id.first_chunk()
        .map_or(0, |&bytes| u32::from_be_bytes(bytes))
}
