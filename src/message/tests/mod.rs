//! Tests of `parse` as a whole. Every name and sentence in them is invented.

mod advisories;
mod backports;
mod causes;
mod footers;
mod forges;
mod formats;
mod fragments;
mod hostile;
mod references;
mod reverts;
mod scripts;
mod text;
mod thresholds;
mod titles;

use super::{Form, Note, Place, Pull, parse};
use crate::model::{Commit, ObjectId, Time};

/// Any date after homu began to write titles.
const RECENT: i64 = 1_700_000_000;

fn parse_at(message: &str, parents: usize, seconds: i64) -> Vec<Pull> {
    parse(
        &Commit {
            message: crate::text::normalize(message),
            parents: vec![ObjectId::default(); parents],
            committed: Time {
                seconds,
                offset_minutes: 0,
            },
            ..Commit::default()
        },
        &["Landed: change {number}".parse().unwrap()],
    )
}

fn merge(message: &str) -> Pull {
    parse_at(message, 2, RECENT).remove(0)
}

/// A commit with one parent.
fn direct(message: &str) -> Pull {
    parse_at(message, 1, RECENT).remove(0)
}

/// A GitHub PR with this description.
fn described(body: &str) -> Pull {
    merge(&format!(
        "Merge pull request #900 from quill/topic\n\nTune the kiln\n\n{body}"
    ))
}

/// The references in one line, such as `Fixes #1, Mentions mill/oven#2`.
fn cited(pull: &Pull) -> String {
    let spelled = pull.refs.iter().map(|cited| match cited.form {
        Form::Key | Form::Commit => format!("{:?} {}", cited.claim, cited.name),
        Form::Bang => format!("{:?} {}!{}", cited.claim, cited.name, cited.number),
        _ => format!("{:?} {}#{}", cited.claim, cited.name, cited.number),
    });
    spelled.collect::<Vec<_>>().join(", ")
}

/// Compares every row before it fails, so that one run shows all that differ.
#[track_caller]
fn check(rows: &[(&str, &str)], read: impl Fn(&str) -> String) {
    let results = rows
        .iter()
        .map(|&(input, wanted)| (input, wanted, read(input)));
    let wrong: Vec<_> = results
        .filter(|(_, wanted, got)| got != wanted)
        .map(|(input, wanted, got)| format!("{input:?}\n  wanted {wanted:?}\n  got    {got:?}"))
        .collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}
