//! Where a line that seems new was moved from, perhaps with an edit on the way. `git blame -C`
//! finds only lines that were moved unchanged, and not the place that they left.

use rustc_hash::FxHashSet;
use strsim::sorensen_dice;

use crate::git::FileText;
use crate::model::{Change, Diff, DiffLine, DiffLineKind};

/// To tell whether a removed line became an added one, this many neighbours on each side are compared
/// too.
const NEIGHBOURS: isize = 3;
/// A line that is at least this long, and this similar to a removed one, matches whatever its
/// neighbours are.
const TELLING_LENGTH: usize = 20;
const TELLING_LIKENESS: f64 = 0.85;
/// Any other line needs the first similarity itself, and its neighbours need the second.
const LEAST_LIKENESS: f64 = 0.5;
const LEAST_LIKENESS_AROUND: f64 = 0.7;
/// A neighbour such as `}` is like another by chance.
const SHORTEST_NEIGHBOUR: usize = 4;

/// The old path and number of the likest line that a change removed. `changed` is a file after it.
pub fn source_of<'a>(
    changed: &FileText,
    number: u32,
    diff: &'a Diff,
    abandoned: &dyn Fn() -> bool,
) -> Option<(&'a str, u32)> {
    let wanted = changed.line(number)?.trim();
    let kept: FxHashSet<_> = changed.lines.iter().map(|line| line.trim()).collect();
    let mut best = None;
    for file in diff.files.iter().take_while(|_| !abandoned()) {
        let path = match &file.change {
            Change::Renamed { from } => from,
            _ => &file.path,
        };
        let old = Vec::from_iter(file.lines().iter().filter(|it| it.numbers[0].is_some()));
        for (at, line) in old.iter().enumerate() {
            // A line that arrived unchanged elsewhere in the file did not become this one.
            let text = line.text.trim();
            if line.kind != DiffLineKind::Removed || (text != wanted && kept.contains(text)) {
                continue;
            }
            let likeness = sorensen_dice(wanted, text);
            if likeness < LEAST_LIKENESS {
                continue;
            }
            let around = likeness_around(changed, number, &old, at);
            let is_telling = wanted.len() >= TELLING_LENGTH && likeness >= TELLING_LIKENESS;
            if (is_telling || around >= LEAST_LIKENESS_AROUND)
                && best.is_none_or(|(score, _)| likeness + around > score)
            {
                best = Some((likeness + around, (&**path, line.numbers[0]?)));
            }
        }
    }
    best.map(|(_, place)| place)
}

/// How similar the neighbours of two lines are. The better of the two sides counts, since a line at the
/// edge of a moved block keeps its neighbours on only one.
fn likeness_around(changed: &FileText, number: u32, old: &[&DiffLine], at: usize) -> f64 {
    let of_neighbours = |offset: isize| {
        let ours = changed
            .line(number.checked_add_signed(offset as i32)?)?
            .trim();
        let theirs = old.get(at.checked_add_signed(offset)?)?.text.trim();
        (ours.len() >= SHORTEST_NEIGHBOUR).then(|| sorensen_dice(ours, theirs))
    };
    let of_side = |direction: isize| {
        let all = Vec::from_iter((1..=NEIGHBOURS).filter_map(|it| of_neighbours(it * direction)));
        all.iter().sum::<f64>() / all.len().max(1) as f64
    };
    of_side(-1).max(of_side(1))
}
