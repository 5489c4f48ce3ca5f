//! The words for a plan of picks.

use super::line_table::some_of;
use super::words;
use crate::history::{EntryId, History};
use crate::query::{Conflict, Hit, Pick, Plan, Role};
use crate::text;

pub fn step(pick: Pick) -> &'static str {
    match (pick.role, pick.is_clean) {
        (Role::Wanted, true) => "wanted, clean",
        (Role::Wanted, false) => "wanted, conflict",
        (Role::Prerequisite, _) => "prerequisite, clean",
        (Role::FollowUp, true) => "follow-up, clean",
        (Role::FollowUp, false) => "follow-up, conflict",
    }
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
    let names = |entries: &[EntryId]| {
        let names: Vec<_> = entries
            .iter()
            .map(|&id| words::name(history.entry(id)))
            .collect();
        some_of(names.iter().map(String::as_str))
    };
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
