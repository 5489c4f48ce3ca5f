//! The evidence for each release line, in plain words.

use ratatui::style::Style;

use super::entry::with_page;
use super::line::Line;
use super::line_table::some_of;
use super::look::Look;
use super::words;
use crate::commits::Tally;
use crate::history::{EntryRef, LinkKind, Reason};
use crate::story::{
    Causes, Cover, Family, Kept, LineRow, Revision, Route, Standing, State, Turn, Witnessed,
};
use crate::text;

/// A longer chain of copies and reverts is told by its newest links.
const MOST_LINKS_TOLD: usize = 4;

pub fn why(family: &Family<'_>, look: Look<'_>) -> Vec<Line> {
    // Lines with the same reasons share a paragraph.
    let mut paragraphs: Vec<(Vec<String>, &str, Vec<String>)> = Vec::new();
    let causes = family.causes();
    for row in family.lines() {
        let (state, mut reasons) = (state(&row), reasons(family, &row));
        reasons.extend(exposure(&causes, &row));
        let name = words::line_name(row.name).into_owned();
        match paragraphs
            .iter_mut()
            .find(|it| (it.1, &it.2) == (state, &reasons))
        {
            Some((names, ..)) => names.push(name),
            None => paragraphs.push((vec![name], state, reasons)),
        }
    }
    with_page(family.entry(), look, |page| {
        page.put(Line::styled("Why", look.theme.heading));
        if paragraphs.is_empty() {
            page.put(Line::styled(
                "No branch here is the default one or a release line's.",
                look.theme.quiet,
            ));
        }
        for (names, state, reasons) in paragraphs {
            let names = some_of(names.iter().map(String::as_str));
            page.put(
                Line::styled(names, Style::new().bold()).with(format!(": {state}"), Style::new()),
            );
            page.hang(Line::styled("  ", Style::new()));
            reasons
                .into_iter()
                .for_each(|it| page.put_prose(Line::styled(it, Style::new())));
            page.outdent();
        }
    })
}

fn state(row: &LineRow<'_>) -> &'static str {
    match row.standing.state {
        State::Has => "has it",
        State::PartlyReverted => "partly reverted",
        State::PartlyCopied => "has only a part",
        State::Reverted => "reverted",
        State::Missing if row.is_unaffected => "not affected",
        State::Missing => "missing",
    }
}

/// What the stated causes say of a line that is missing the fix.
fn exposure(causes: &Causes<'_>, row: &LineRow<'_>) -> Option<String> {
    let branch = row
        .branch()
        .filter(|_| row.standing.state == State::Missing)?;
    if row.is_unaffected {
        let names: Vec<_> = causes.entries().map(words::name).collect();
        let names = some_of(names.iter().map(String::as_str));
        return Some(format!(
            "Nor was {names} found there, which it names as its cause."
        ));
    }
    let cause = words::name(causes.found_in(&Revision::branch(branch))?);
    Some(format!(
        "The line has {cause}, which it names as its cause."
    ))
}

fn reasons(family: &Family<'_>, row: &LineRow<'_>) -> Vec<String> {
    let (shown, standing) = (family.entry(), &row.standing);
    let name = |turn: &Turn| words::name(shown.other(turn.piece.entry));
    let Some(carrier) = standing.carrier else {
        return absence(family, row);
    };
    let mut reasons = chain(shown, standing, carrier);
    let landed = name(carrier);
    match row.route {
        Some(Route::Inherited) => reasons.push(format!(
            "The line inherited {landed} from the default branch."
        )),
        Some(Route::ForwardMerge) => {
            reasons.push(format!("{landed} was merged forward from an older line."))
        }
        _ if carrier.link.is_none() => reasons.push(format!("{landed} landed on it.")),
        _ => {}
    }
    if standing.state == State::PartlyCopied {
        reasons.push("No copy of the rest was found.".to_owned());
    }
    for reason in standing
        .revert
        .into_iter()
        .flat_map(|it| chain(shown, standing, it))
    {
        reasons.extend((!reasons.contains(&reason)).then_some(reason));
    }
    if let Some(Kept::Whole(tally) | Kept::Part(tally)) = standing.kept_lines {
        reasons.push(format!(
            "But {} were still there once that had landed.",
            telling(tally)
        ));
        if !standing.has_outlasted() {
            reasons.push("The revert may be a partial one.".to_owned());
        }
    }
    reasons
}

fn absence(family: &Family<'_>, row: &LineRow<'_>) -> Vec<String> {
    if row.branch().is_some_and(|it| family.was_dropped_on(it)) {
        return vec!["It was merged forward by a merge that changed no file.".to_owned()];
    }
    if let Some(pick) = row.standing.first_carrier().filter(|it| it.link.is_some()) {
        let mut reasons = chain(family.entry(), &row.standing, pick);
        reasons.push("But that leaves none of it there, apart from tests and docs.".to_owned());
        return reasons;
    }
    let (by_links, by_files) = match family.witnessed() {
        Witnessed::Unreadable => (
            "Nothing there names it or has its title.",
            "Its files can't be read here, so no patch or line was compared.",
        ),
        Witnessed::TooFewLines => (
            "Nothing there names it, or has its patch or its title.",
            "It has too few telling lines to look for, so a reworked pick would go unseen.",
        ),
        Witnessed::Yes => (
            "Nothing there names it, or has its patch or its title.",
            "No change there brought its telling lines, from half a year before it to two years after. \
             A rewritten pick would go unseen.",
        ),
        Witnessed::Partly => (
            "Nothing there names it or has its title.",
            "Some files can't be read here, so a pick may have gone unseen.",
        ),
    };
    vec![format!("{by_links} {by_files}")]
}

/// The links from a turn back to the change, oldest first.
fn chain<'a>(shown: EntryRef<'_>, standing: &Standing<'a>, last: &'a Turn) -> Vec<String> {
    let turns = std::iter::successors(Some(last), |turn| standing.thread.before(turn));
    let mut told: Vec<_> = turns
        .take(MOST_LINKS_TOLD)
        .filter_map(|it| link(shown, it))
        .collect();
    told.reverse();
    told
}

fn link(shown: EntryRef<'_>, turn: &Turn) -> Option<String> {
    let link = turn.link?;
    let (from, to) = (shown.other(link.from.entry), shown.other(link.to.entry));
    // A pick keeps its original's number, which then tells nothing.
    let name = |entry: EntryRef<'_>| match from.number() == to.number() {
        true => entry.commit().id().short(),
        false => words::name(entry),
    };
    let part = match (link.to.is_whole(), turn.cover) {
        (false, _) => "a commit of ",
        (true, Cover::Unknown) if !link.is_whole() => "a part of ",
        _ => "",
    };
    let (from, to) = (name(from), format!("{part}{}", name(to)));
    Some(match (link.kind, link.reason) {
        (_, Reason::Lines) => format!("{} are in the files as of {from}.", telling(turn.tally?)),
        (LinkKind::Reland, _) => format!("{from} says that it lands {to} again."),
        (LinkKind::Revert, Reason::Patch) => format!("{from} has the inverse patch of {to}."),
        (LinkKind::Revert, Reason::Title) => format!("{from} reverts the title of {to}."),
        (LinkKind::Revert, _) => format!("{from} says that it undoes {to}."),
        (LinkKind::Copy, Reason::Named) => format!("{from} says that it is a copy of {to}."),
        (LinkKind::Copy, Reason::SameNumber) => {
            format!("{from} kept the number and title of {to}.")
        }
        (LinkKind::Copy, Reason::Mentioned) => format!("{from} names {to} among what it brings."),
        (LinkKind::Copy, Reason::Patch) => format!("{from} has the same patch as {to}."),
        (LinkKind::Copy, Reason::Twin) => format!("{from} has the author, date and title of {to}."),
        (LinkKind::Copy, Reason::Title) => format!("{from} repeats the title of {to}."),
        (LinkKind::Copy, Reason::TitleAndLines) => {
            format!("{from} has the title of {to}, and many of its lines.")
        }
    })
}

fn telling(Tally { found, of }: Tally) -> String {
    let [found, of] = [found, of].map(|count| text::grouped(count as usize));
    format!("{found} of its {of} telling lines")
}
