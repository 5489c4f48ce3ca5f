//! Random histories of picks, reverts, re-lands, forward merges and tags. Each change is one file,
//! so the generator knows what every commit holds.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write as _;

use crate::git::fixture::{Dice, Fixture};

/// A change is known by the number of the PR that first made it.
pub type Held = BTreeSet<u32>;

/// What last happened to a change on a line.
#[derive(Clone, Copy, PartialEq)]
struct Last {
    /// The PR that did it, and the one that the change last came by.
    number: u32,
    carrier: u32,
}

#[derive(Clone, Default)]
pub struct Line {
    pub name: String,
    minor: usize,
    patches: usize,
    tip: usize,
    pub held: Held,
    last: BTreeMap<u32, Last>,
    /// What it had when it was cut from the next newer line, or last merged into it.
    base: (Held, BTreeMap<u32, Last>),
}

pub struct Generated {
    dice: Dice,
    script: String,
    marks: usize,
    /// Oldest first. The last is `main`.
    pub lines: Vec<Line>,
    pub tags: Vec<(String, Held)>,
    pub changes: Vec<u32>,
    /// Each pick of a whole change and nothing else, with that change.
    pub copies: Vec<(u32, u32)>,
    /// The subjects, for a test that fails.
    pub log: String,
}

impl Generated {
    pub fn new(seed: u64, steps: usize) -> Self {
        let main = Line {
            name: "main".to_owned(),
            ..Line::default()
        };
        let mut it = Self {
            dice: Dice(seed << 32),
            script: String::new(),
            marks: 0,
            lines: vec![main],
            tags: Vec::new(),
            changes: Vec::new(),
            copies: Vec::new(),
            log: String::new(),
        };
        it.commit(0, None, "Start");
        it.cut();
        for _ in 0..steps {
            let line = it.dice.below(it.lines.len());
            match it.dice.below(12) {
                0 | 1 => it.make(it.lines.len() - 1),
                2 => it.make(line),
                3..=5 => it.pick(line),
                6 | 7 => it.turn(line),
                8 => it.merge_forward(line),
                9 if it.lines.len() < 4 => it.cut(),
                _ => it.release(line),
            }
        }
        it
    }

    pub fn repository(&self) -> Fixture {
        let fixture = Fixture::new();
        fixture.git_reading(&["fast-import", "--quiet"], self.script.as_bytes());
        fixture.git(&["remote", "add", "origin", "https://github.com/acme/kite"]);
        fixture
    }

    /// The number that the next commit gets, as a mark and as a PR.
    fn next(&self) -> u32 {
        self.marks as u32 + 1
    }

    /// Commits what a line now holds.
    fn commit(&mut self, at: usize, merged: Option<usize>, message: &str) {
        self.marks += 1;
        let (line, mark) = (&mut self.lines[at], self.marks);
        let stamp = format!(
            "A <a@example.invalid> {} +0000",
            1_700_000_000 + 3600 * mark
        );
        let mut text = format!(
            "commit refs/heads/{}\nmark :{mark}\ncommitter {stamp}\n",
            line.name
        );
        let _ = writeln!(text, "data {}\n{message}", message.len());
        let parents = [
            ("from", Some(line.tip).filter(|&it| it > 0)),
            ("merge", merged),
        ];
        for (word, parent) in parents {
            text.extend(parent.map(|parent| format!("{word} :{parent}\n")));
        }
        text += "deleteall\n";
        for change in &line.held {
            let step = |nth| format!("wind_reel_number_{change}(step, {nth});\n");
            let content = String::from_iter((0..6).map(step));
            let _ = writeln!(
                text,
                "M 644 inline reel{change}.c\ndata {}\n{content}",
                content.len()
            );
        }
        let _ = writeln!(self.log, "{}: {:?} {:?}", line.name, message, line.held);
        self.script += &text;
        line.tip = mark;
    }

    /// Adds or removes a change, as the next commit does.
    fn flip(&mut self, at: usize, change: u32) {
        let (number, line) = (self.next(), &mut self.lines[at]);
        let carrier = match line.held.insert(change) {
            true => number,
            false => line.last[&change].carrier,
        };
        if carrier != number {
            line.held.remove(&change);
        }
        line.last.insert(change, Last { number, carrier });
    }

    fn make(&mut self, at: usize) {
        let number = self.next();
        self.flip(at, number);
        self.changes.push(number);
        self.commit(at, None, &format!("Wind reel {number} evenly (#{number})"));
    }

    fn pick(&mut self, at: usize) {
        let (from, number) = (self.dice.below(self.lines.len()), self.next());
        let is_new = |it: &&u32| self.changes.contains(it) && !self.lines[at].last.contains_key(it);
        let unseen: Vec<_> = self.lines[from]
            .held
            .iter()
            .filter(is_new)
            .copied()
            .collect();
        if unseen.is_empty() {
            return;
        }
        let change = self.dice.pick(&unseen);
        let carrier = self.lines[from].last[&change].carrier;
        let is_plain_copy = self.copies.contains(&(carrier, change));
        self.flip(at, change);
        let message = match self.dice.below(4) {
            0 => format!("Pick {number} (#{number})\n\nBackport of #{change}"),
            1 if is_plain_copy => format!("Pick {number} (#{number})\n\nBackport of #{carrier}"),
            // Without a word, a copy is looked for only on the lines older than its original's.
            _ if !self.is_first_made_above(change, at) => {
                format!("Bring it forward (#{number})\n\nBackport of #{change}")
            }
            2 => {
                self.flip(at, number);
                return self.commit(at, None, &format!("Bring over some work (#{number})"));
            }
            _ => format!("Safer rigging, take {number} (#{number})"),
        };
        self.copies.push((number, change));
        self.commit(at, None, &message);
    }

    fn is_first_made_above(&self, change: u32, at: usize) -> bool {
        let made = format!("main: \"Wind reel {change} ");
        at + 1 < self.lines.len() && self.log.lines().any(|it| it.starts_with(&made))
    }

    /// Reverts a change that the line holds, or lands one again that it has reverted.
    fn turn(&mut self, at: usize) {
        let known = self.lines[at]
            .last
            .keys()
            .filter(|it| self.changes.contains(it));
        let known: Vec<_> = known.copied().collect();
        if known.is_empty() {
            return;
        }
        let (change, number) = (self.dice.pick(&known), self.next());
        let (last, is_held) = (
            self.lines[at].last[&change],
            self.lines[at].held.contains(&change),
        );
        let is_alone = last.carrier == change || self.copies.contains(&(last.carrier, change));
        let message = match (is_held, self.dice.below(3)) {
            (true, 0) if is_alone => format!("Undo that (#{number})"),
            (true, 1) if is_alone => format!("Step back (#{number})\n\nReverts #{}", last.carrier),
            (true, _) => format!("Step back (#{number})\n\nReverts #{change}"),
            (false, 0) => format!("Reland #{change} (#{number})"),
            (false, 1) => format!("Step on (#{number})\n\nReverts #{}", last.number),
            (false, _) => format!("Once more, take {number} (#{number})"),
        };
        self.flip(at, change);
        self.commit(at, None, &message);
    }

    /// Merges as git does. A change that both lines have turned more than once since their last merge
    /// would be a conflict that only its author could settle, so such a merge is not made.
    fn merge_forward(&mut self, at: usize) {
        let Some([theirs, ours]) = self.lines.get_mut(at..at + 2) else {
            return;
        };
        let (base_held, base_last) = &theirs.base;
        let turned = |line: &Line, it: &u32| line.last.get(it) != base_last.get(it);
        let flipped = |line: &Line, it: &u32| line.held.contains(it) != base_held.contains(it);
        let incoming: Vec<_> = theirs
            .last
            .keys()
            .filter(|it| turned(theirs, it))
            .copied()
            .collect();
        let is_tangled = |it: &u32| turned(ours, it) && base_last.contains_key(it);
        let came_and_went = |it: &u32| turned(ours, it) && !flipped(ours, it);
        if incoming.is_empty()
            || incoming
                .iter()
                .any(|it| is_tangled(it) || came_and_went(it))
        {
            return;
        }
        let before = ours.held.clone();
        let mut merged = ours.clone();
        for change in incoming {
            if flipped(theirs, &change) || !turned(ours, &change) {
                merged.last.insert(change, theirs.last[&change]);
                match theirs.held.contains(&change) {
                    true => merged.held.insert(change),
                    false => merged.held.remove(&change),
                };
            }
        }
        // A merge that changes no file is taken for `-s ours`, and here that would be a false sign.
        if merged.held == before {
            return;
        }
        let (message, tip) = (
            format!("Merge branch '{}' into {}", theirs.name, ours.name),
            theirs.tip,
        );
        theirs.base = (theirs.held.clone(), theirs.last.clone());
        *ours = merged;
        self.commit(at + 1, Some(tip), &message);
    }

    /// Releases the next minor version from `main`, and starts its branch there.
    fn cut(&mut self) {
        let at = self.lines.len() - 1;
        self.release(at);
        let main = &mut self.lines[at];
        let line = Line {
            name: format!("release-1.{}", main.minor),
            base: (main.held.clone(), main.last.clone()),
            ..main.clone()
        };
        (main.minor, main.patches) = (main.minor + 1, 0);
        let _ = writeln!(
            self.script,
            "reset refs/heads/{}\nfrom :{}\n",
            line.name, line.tip
        );
        self.lines.insert(at, line);
    }

    fn release(&mut self, at: usize) {
        let line = &mut self.lines[at];
        let tag = format!("v1.{}.{}", line.minor, line.patches);
        line.patches += 1;
        self.commit(at, None, &format!("Release {tag}"));
        let _ = writeln!(self.script, "reset refs/tags/{tag}\nfrom :{}\n", self.marks);
        self.tags.push((tag, self.lines[at].held.clone()));
    }
}
