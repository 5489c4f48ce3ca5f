//! The words for a plan of picks.

use ratatui::style::Style;

use super::line_table::some_of;
use super::theme::Theme;
use super::words;
use crate::history::{EntryId, History};
use crate::query::{Conflict, Fit, Hit, Pick, Plan, Role};
use crate::text;

pub fn step(pick: Pick) -> &'static str {
    match (pick.role, pick.fit) {
        (Role::Wanted, Fit::Clean) => "wanted, clean",
        (Role::Wanted, _) => "wanted, conflict",
        (Role::Prerequisite, _) => "prerequisite, clean",
        (Role::FollowUp, Fit::Clean) => "follow-up, clean",
        (Role::FollowUp, Fit::Conflict) => "follow-up, conflict",
        (Role::FollowUp, Fit::Waits) => "follow-up, waits",
    }
}

pub fn style(pick: Pick, theme: &Theme) -> Style {
    match pick.fit {
        Fit::Clean => theme.good,
        Fit::Conflict => theme.bad,
        Fit::Waits => theme.warning,
    }
}

fn names(history: &History, entries: &[EntryId]) -> String {
    let names = Vec::from_iter(entries.iter().map(|&id| words::name(history.entry(id))));
    some_of(names.iter().map(String::as_str))
}

/// What is left out, and what a script that picks each step's commit would get wrong.
pub fn caveats(history: &History, steps: &[Hit], plan: &Plan) -> Vec<String> {
    let mut caveats = Vec::new();
    if plan.reverted > 0 {
        caveats.push(format!(
            "Left out {}.",
            text::counted(plan.reverted, "reverted hit")
        ));
    }
    if plan.empty > 0 {
        caveats.push(format!(
            "Left out {} that would change nothing.",
            text::counted(plan.empty, "pick")
        ));
    }
    if plan.incidental > 0 {
        let hits = text::counted(plan.incidental, "hit");
        caveats.push(format!(
            "Left out {hits} with only a mention of the number."
        ));
    }
    if !plan.needless.is_empty() {
        caveats.push(format!(
            "The branch is not affected by what {} fixed: it lacks the stated cause.",
            names(history, &plan.needless)
        ));
    }
    for entry in steps.iter().map(|step| history.entry(step.entry)) {
        let [first, last] = [entry.first_commit(), entry.commit()].map(|it| it.id());
        if first != last {
            let (name, first, last) = (words::name(entry), first.short(), last.short());
            caveats.push(format!("{name} is several commits; pick {first}^..{last}."));
        }
    }
    caveats
}

pub fn conflict(history: &History, conflict: &Conflict) -> String {
    let names = |entries: &[EntryId]| names(history, entries);
    if !conflict.awaited.is_empty() {
        let (name, awaited) = (names(&[conflict.entry]), names(&conflict.awaited));
        return format!("{name} follows up {awaited}, and can only be tried after that.");
    }
    let files = match some_of(conflict.paths.iter().map(String::as_str)) {
        files if files.is_empty() => "a moved folder".to_owned(),
        files => files,
    };
    let mut told = format!("{} conflicts in {files}.", names(&[conflict.entry]));
    for (side, entries) in [
        ("Before it", &conflict.in_source),
        ("On the branch", &conflict.on_branch),
    ] {
        if !entries.is_empty() {
            told += &format!(" {side}, {} changed those lines.", names(entries));
        }
    }
    told
}
