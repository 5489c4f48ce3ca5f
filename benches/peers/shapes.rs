//! The rows for awkward histories, each against one a tenth of its size.

use std::fmt::Write as _;
use std::io::Write as _;
use std::process::Stdio;

use anyhow::{Context, Result, ensure};

use super::bench::{Bench, MERGELOG};
use super::histories;

const RUNS: usize = 3;
const MOST: f64 = 15.0;
const START: u64 = 1_000_000_000;

struct Shape {
    name: &'static str,
    /// The smaller size, in commits or in files.
    size: u64,
    write: fn(&mut Script, u64),
    arguments: &'static [&'static str],
}

#[rustfmt::skip]
const SHAPES: &[Shape] = &[
    Shape { name: "`--rev OLD_TAG` under many picks", size: 5_000, write: picks, arguments: &["list", "--json", "--rev", "v1.0.0"] },
    Shape { name: "All entries with many picks", size: 5_000, write: picks, arguments: &["list", "--json", "--all", "--rev", "v1.0.0"] },
    Shape { name: "One title, reverted by title", size: 5_000, write: one_title, arguments: &["list", "--json", "--all"] },
    Shape { name: "One title and author's date", size: 5_000, write: one_date, arguments: &["list", "--json", "--all"] },
    Shape { name: "A chain of reverts, `list --json`", size: 300, write: chain, arguments: &["list", "--json"] },
    Shape { name: "A chain of reverts, `show`", size: 300, write: chain, arguments: &["show", "1"] },
    Shape { name: "Many reverts of one entry", size: 300, write: one_target, arguments: &["list", "--json"] },
    Shape { name: "A PR whose commits were picked singly, `show`", size: 100, write: single_picks, arguments: &["show", "1"] },
    Shape { name: "Moved files, `--stat`", size: 10_000, write: moved, arguments: &["show", "2", "--stat"] },
    Shape { name: "Moved files that are all the same, `--stat`", size: 10_000, write: moved_twins, arguments: &["show", "2", "--stat"] },
    Shape { name: "Renamed and edited files, `--stat`", size: 1_000, write: renamed, arguments: &["show", "2", "--stat"] },
    Shape { name: "Moved files, `--later`", size: 2_000, write: moved, arguments: &["show", "1", "--later"] },
    Shape { name: "Lines that later entries end one by one, `--later`", size: 2_000, write: worn_away, arguments: &["show", "1", "--later"] },
];

pub fn compare(bench: &Bench) -> Result<()> {
    for shape in SHAPES {
        let [small, large] = ["small", "large"].map(|name| Bench {
            runs: RUNS,
            ..bench.at(&bench.scratch.join(format!("shape-{name}")))
        });
        generate(&small, shape, shape.size)?;
        generate(&large, shape, 10 * shape.size)?;
        let words = [&[MERGELOG, "--no-cache"], shape.arguments].concat();
        large.compare(
            &format!("{}, ten times the size / itself", shape.name),
            "ms",
            MOST,
            || large.time(&words),
            || small.time(&words),
        );
    }
    Ok(())
}

fn generate(bench: &Bench, shape: &Shape, size: u64) -> Result<()> {
    histories::init(bench, "sha1")?;
    let mut script = Script::default();
    script.commit("main", START, "Start");
    for name in ["tags/v1.0.0", "heads/release-1.1", "heads/release-1.2"] {
        writeln!(script.text, "reset refs/{name}\nfrom refs/heads/main\n")?;
    }
    (shape.write)(&mut script, size);
    let mut import = bench.command(&["git", "fast-import", "--quiet"]);
    let mut import = import.stdin(Stdio::piped()).spawn()?;
    (import.stdin.take().context("no pipe")?).write_all(script.text.as_bytes())?;
    ensure!(import.wait()?.success(), "git fast-import failed");
    Ok(())
}

/// A stream for `git fast-import`.
#[derive(Default)]
struct Script {
    text: String,
    count: u64,
}

impl Script {
    fn commit(&mut self, branch: &str, authored: u64, message: &str) {
        self.count += 1;
        let (person, committed) = ("A <a@example.invalid>", START + self.count);
        self.text += &format!(
            "commit refs/heads/{branch}\nauthor {person} {authored} +0000\n\
             committer {person} {committed} +0000\ndata {}\n{message}\n",
            message.len()
        );
    }

    /// Puts a numbered file into the last commit. They are spread over small folders.
    fn file(&mut self, folder: &str, nth: u64, extension: &str, text: &str) {
        let path = format!("{folder}/{}/{}/{nth}.{extension}", nth / 1_000, nth / 30);
        self.text += &format!("M 644 inline {path}\ndata {}\n{text}\n", text.len());
    }
}

fn picks(script: &mut Script, size: u64) {
    for number in 1..=size / 2 {
        for branch in ["main", "release-1.1"] {
            let message = format!("Mend part {number} of the rigging (#{number})");
            script.commit(branch, START + number, &message);
        }
    }
}

fn one_title(script: &mut Script, size: u64) {
    for nth in 1..=size / 2 {
        script.commit("main", START + nth, "Update the rigging");
        script.commit("main", START + nth, "Revert \"Update the rigging\"");
    }
}

fn one_date(script: &mut Script, size: u64) {
    for _ in 0..size / 2 {
        script.commit("main", START, "Update the rigging");
        script.commit("release-1.2", START, "Update the rigging");
    }
}

fn one_target(script: &mut Script, size: u64) {
    script.commit("main", START, "Mend the rigging (#1)");
    for number in 2..=size {
        script.commit(
            "main",
            START + number,
            &format!("Undo it (#{number})\n\nReverts #1"),
        );
    }
}

fn chain(script: &mut Script, size: u64) {
    script.commit("main", START, "Mend the rigging (#1)");
    for number in 2..=size {
        let message = format!("Turn it round (#{number})\n\nReverts #{}", number - 1);
        script.commit("main", START + number, &message);
    }
}

fn single_picks(script: &mut Script, size: u64) {
    let file = |nth: u64| {
        let line = format!("mend_the_rigging(part, {nth});\n");
        format!(
            "M 644 inline {}/{nth}.c\ndata {}\n{line}\n",
            nth % 32,
            line.len()
        )
    };
    script.text += "reset refs/heads/topic\nfrom refs/heads/main\n\n";
    for branch in ["topic", "release-1.1"] {
        for nth in 1..=size {
            script.commit(
                branch,
                START + nth,
                &format!("Mend part {nth} of the rigging"),
            );
            script.text += &file(nth);
        }
    }
    script.commit(
        "main",
        START,
        "Merge pull request #1 from quill/topic\n\nMend the rigging",
    );
    script.text += "merge refs/heads/topic\n";
    script.text.extend((1..=size).map(file));
}

/// Like real code, it has lines of its own and lines that every file has.
fn code(nth: u64) -> String {
    let steps = (0..6).map(|step| format!("mend_the_rigging({nth}, {step});\n}}\n"));
    format!("// Rigging\n{}", String::from_iter(steps))
}

/// #1 adds the files, and #2 moves them.
fn move_files(script: &mut Script, size: u64, extension: &str, texts: [fn(u64) -> String; 2]) {
    script.commit("main", START, "Add the rigging (#1)");
    (0..size).for_each(|nth| script.file("old", nth, "c", &texts[0](nth)));
    script.commit("main", START, "Move the rigging (#2)");
    script.text += "D old\n";
    (0..size).for_each(|nth| script.file("new", nth, extension, &texts[1](nth)));
}

fn moved(script: &mut Script, size: u64) {
    move_files(script, size, "c", [code, code]);
}

fn moved_twins(script: &mut Script, size: u64) {
    move_files(script, size, "h", [|_| code(0); 2]);
}

fn renamed(script: &mut Script, size: u64) {
    move_files(script, size, "h", [code, |nth| code(nth) + "rest();\n"]);
}

fn worn_away(script: &mut Script, size: u64) {
    script.commit("main", START, "Add the rigging (#1)");
    (0..size).for_each(|nth| script.file("rig", nth, "c", &code(nth)));
    for nth in 0..size {
        script.commit("main", START, &format!("Rename part {nth} (#{})", nth + 2));
        script.file("rig", nth, "c", &code(nth).replace("Rigging", "Ropes"));
    }
}
