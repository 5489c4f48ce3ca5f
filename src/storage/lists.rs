//! Many short lists, or texts, end to end in one column.

use std::ops::Range;

use super::column::{Column, Item};
use super::file::{FileReader, FileWriter, Miss};

/// List `n` is `items[bounds[n]..bounds[n + 1]]`. On disk the bounds come first, under the same name.
#[derive(Clone)]
pub struct Lists<T> {
    bounds: Column<u32>,
    items: Column<T>,
}

pub type Texts = Lists<u8>;

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self {
            bounds: vec![0].into(),
            items: Column::default(),
        }
    }
}

impl<T: Item> Lists<T> {
    pub fn with_capacity(lists: usize, items: usize) -> Self {
        let mut bounds = Vec::with_capacity(lists + 1);
        bounds.push(0);
        Self {
            bounds: bounds.into(),
            items: Vec::with_capacity(items).into(),
        }
    }

    /// `count` lists, from items that each name theirs. Items keep their order within a list.
    pub fn grouped(count: usize, members: &[(u32, T)]) -> Self {
        let mut bounds = vec![0_u32; count + 1];
        for &(list, _) in members {
            bounds[list as usize + 1] += 1;
        }
        for list in 0..count {
            bounds[list + 1] += bounds[list];
        }
        let mut next = bounds.clone();
        let mut items: Vec<T> = members.iter().map(|&(_, item)| item).collect();
        for &(list, item) in members {
            let place = &mut next[list as usize];
            items[*place as usize] = item;
            *place += 1;
        }
        Self {
            bounds: bounds.into(),
            items: items.into(),
        }
    }

    pub fn len(&self) -> usize {
        self.bounds.len().saturating_sub(1)
    }

    /// Where a list lies among the items.
    #[inline(always)]
    pub fn range(&self, list: usize) -> Range<usize> {
        let bounds = self.bounds.slice(list..list + 2);
        bounds[0] as usize..bounds[1] as usize
    }

    #[inline(always)]
    pub fn get(&self, list: usize) -> &[T] {
        self.items.slice(self.range(list))
    }

    pub fn items(&self) -> &Column<T> {
        &self.items
    }

    /// Checks every block now, instead of when it is first read.
    pub fn check(&self) {
        self.bounds.all();
        self.items.all();
    }

    /// Where each list ends among the items.
    pub fn ends(&self) -> &[u32] {
        self.bounds.all().get(1..).unwrap_or_default()
    }

    /// Adds the list that `fill` appends to the items.
    #[inline]
    pub fn push_with<R>(&mut self, fill: impl FnOnce(&mut Vec<T>) -> R) -> R {
        let result = fill(self.items.to_mut());
        self.bounds.to_mut().push(self.items.len() as u32);
        result
    }

    #[inline]
    pub fn push(&mut self, list: &[T]) {
        self.push_with(|items| items.extend_from_slice(list));
    }

    pub fn append(&mut self, other: &Self) {
        let before = self.items.len() as u32;
        let ends = other.ends().iter().map(|end| before.saturating_add(*end));
        self.bounds.to_mut().extend(ends);
        self.items.to_mut().extend_from_slice(other.items.all());
    }

    pub fn requiring(self, holds: impl Fn(&T) -> bool + Send + Sync + 'static) -> Self {
        Self {
            items: self.items.requiring(holds),
            ..self
        }
    }

    pub fn write<'a>(&'a self, file: &mut FileWriter<'a>, name: &'static str) {
        file.column(name, &self.bounds);
        file.column(name, &self.items);
    }

    pub fn read(file: &mut FileReader, name: &'static str) -> Result<Self, Miss> {
        let (bounds, items): (Column<u32>, Column<T>) = (file.column(name)?, file.column(name)?);
        let length = items.len();
        let bounds = bounds.requiring(move |&bound| bound as usize <= length);
        Ok(Self { bounds, items })
    }
}

impl Texts {
    #[inline]
    pub fn text(&self, list: usize) -> &str {
        str::from_utf8(self.get(list)).unwrap_or_else(|_| self.items.refuse_value())
    }

    /// Adds one text that is made of several lines.
    pub fn push_lines(&mut self, lines: &[&str]) {
        self.push_with(|text| {
            for (nth, line) in lines.iter().enumerate() {
                text.extend((nth > 0).then_some(b'\n'));
                text.extend_from_slice(line.as_bytes());
            }
        });
    }
}

impl<S: AsRef<str>> FromIterator<S> for Texts {
    fn from_iter<I: IntoIterator<Item = S>>(texts: I) -> Self {
        let mut all = Self::default();
        for text in texts {
            all.push(text.as_ref().as_bytes());
        }
        all
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_are_grouped_in_order_and_appended() {
        let mut lists = Lists::grouped(3, &[(2, 7_u32), (0, 5), (2, 6)]);
        lists.append(&Lists::grouped(1, &[(0, 9)]));
        let all: Vec<_> = (0..lists.len()).map(|list| lists.get(list)).collect();
        assert_eq!(all, [&[5][..], &[], &[7, 6], &[9]]);
    }
}
