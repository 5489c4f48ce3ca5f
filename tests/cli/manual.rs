//! Runs each example of the manual, and follows each of its links.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use pulldown_cmark::{Event, Parser, Tag};

use crate::support::Repo;

/// In an example's output, this line stands for any number of lines.
const GAP: &str = "…";
/// The demo has no forge, so the tests of `sync` run this page's examples.
pub const SYNC_PAGE: &str = "docs/sync.md";

pub fn page(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn pages() -> Vec<PathBuf> {
    let docs = fs::read_dir(page("docs")).unwrap();
    let docs = docs.map(|file| file.unwrap().path());
    docs.chain([page("README.md")]).collect()
}

/// What a terminal would show: stdout and stderr, in the order in which they were written.
pub fn printed_by(mut command: Command) -> String {
    let (mut reader, writer) = std::io::pipe().unwrap();
    command.stderr(writer.try_clone().unwrap()).stdout(writer);
    let mut child = command.stdin(Stdio::null()).spawn().unwrap();
    // The command holds the pipe open too.
    drop(command);
    let mut printed = String::new();
    reader.read_to_string(&mut printed).unwrap();
    child.wait().unwrap();
    printed
}

/// Runs the commands of a page's `console` blocks in order, and returns how many there were.
pub fn check_examples(page: &Path, run: impl Fn(&[&str]) -> String) -> usize {
    let text = fs::read_to_string(page).unwrap();
    let blocks = text.split("```console").skip(1);
    let blocks = blocks.map(|rest| rest.split_once("\n```").unwrap().0);
    let examples: Vec<_> = blocks.flat_map(|it| it.split("\n$ ").skip(1)).collect();
    assert_eq!(examples.len(), text.matches("\n$ ").count(), "{page:?}");
    for example in &examples {
        let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
        let words = shell_words::split(command).unwrap();
        let words: Vec<_> = words.iter().map(String::as_str).collect();
        assert_eq!(words[0], "mergelog", "{page:?}");
        let printed = run(&words[1..]);
        let comparable = |line: &str| match words.contains(&"--blame") {
            true => without_age(line),
            false => line.to_owned(),
        };
        let lines = |text: &str| Vec::from_iter(text.lines().map(comparable));
        assert!(
            fits(&lines(shown), &lines(&printed)),
            "{page:?} shows\n$ {example}\n\nbut the command prints\n{printed}"
        );
    }
    examples.len()
}

fn fits(shown: &[String], printed: &[String]) -> bool {
    match shown.split_first() {
        None => printed.is_empty(),
        Some((line, rest)) if line == GAP => {
            (0..=printed.len()).any(|skipped| fits(rest, &printed[skipped..]))
        }
        Some((line, rest)) => printed.first() == Some(line) && fits(rest, &printed[1..]),
    }
}

/// A blame's gutter has ages such as `9mo`, which grow as time passes.
fn without_age(line: &str) -> String {
    let is_age = |word: &str| {
        let unit = word.trim_start_matches(|c: char| c.is_ascii_digit());
        unit != word && ["d", "w", "mo", "y"].contains(&unit)
    };
    let words = line.split_whitespace().filter(|word| !is_age(word));
    Vec::from_iter(words).join(" ")
}

#[test]
fn every_example_prints_what_the_manual_shows() {
    let repo = Repo::new();
    let run = |arguments: &[&str]| printed_by(repo.mergelog(arguments));
    let on_the_demo = pages().into_iter().filter(|it| *it != page(SYNC_PAGE));
    let examples: usize = on_the_demo.map(|it| check_examples(&it, run)).sum();
    assert!(examples > 0);
}

#[test]
fn only_a_gap_lets_lines_be_left_out() {
    let lines = |text: &str| Vec::from_iter(text.split(' ').map(str::to_owned));
    for (shown, is_right) in [
        ("a b c", true),
        ("… b …", true),
        ("a … c", true),
        ("a b", false),
        ("b c", false),
        ("a c", false),
        ("… c … a", false),
    ] {
        assert_eq!(fits(&lines(shown), &lines("a b c")), is_right, "{shown}");
    }
}

/// The anchors that forges give to a page's headings.
fn anchors(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap().to_lowercase();
    let headings = text.lines().filter_map(|line| line.strip_prefix("## "));
    let is_dropped = |c: char| !c.is_alphanumeric() && c != ' ' && c != '-';
    headings
        .map(|heading| heading.replace(is_dropped, "").replace(' ', "-"))
        .collect()
}

#[test]
fn every_link_leads_to_a_page_and_a_heading() {
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        for event in Parser::new(&text) {
            let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event
            else {
                continue;
            };
            if dest_url.starts_with("https://") {
                continue;
            }
            let (file, anchor) = dest_url.split_once('#').unwrap_or((&dest_url, ""));
            let target = match file {
                "" => page.clone(),
                file => page.parent().unwrap().join(file),
            };
            let has_anchor = || anchor.is_empty() || anchors(&target).contains(&anchor.to_owned());
            assert!(target.exists() && has_anchor(), "{page:?}: {dest_url}");
        }
    }
}
