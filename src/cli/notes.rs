//! The `notes` command.

use std::io::Write;

use anyhow::{Result, bail};
use rustc_hash::FxHashSet;

use super::args::NotesOptions;
use super::outcome::{Outcome, tell};
use super::progress::with_progress;
use super::session::Session;
use crate::history::EntryRef;
use crate::load::{Plan, Selection, with_tag_names};
use crate::notes::{self, Bounds, Include};
use crate::output::{self, json::Record};
use crate::query::Query;
use crate::render;

pub fn run(session: &Session, options: &NotesOptions) -> Result<Outcome> {
    let (repo, search) = (&session.repo, &options.search);
    let range = &with_tag_names(repo, options.range.trim())?;
    let query = Query::parse(&search.typed()?, jiff::Timestamp::now())?;
    if session.options.rev.is_some() || session.options.all {
        session
            .warn("--rev and --all have no effect on notes; its tag or range says what it covers");
    }
    let within = session.within(search)?;
    let history = session.load(&plan(session, range)?)?;
    let (query, answer) = session.search(&history, query, within, None)?;
    if let Some(warning) = &answer.warning {
        session.warn(warning);
    }
    let wanted: FxHashSet<_> = answer.hits.iter().map(|hit| hit.entry).collect();
    // A search covers only the range, and the notes may add a change from before it.
    let is_wanted = |entry: EntryRef<'_>| query.terms.is_empty() || wanted.contains(&entry.id());
    let include = match options.commits {
        true => Include::CommitsToo,
        false => Include::Pulls,
    };
    let objects = repo.objects()?;
    let lists = query.pathspecs.iter().map(|typed| repo.pathspecs(typed));
    let paths = match query.pathspecs.is_empty() {
        true => None,
        false => Some((repo.contents()?, lists.collect::<Result<_>>()?)),
    };
    let bounds = Bounds::new(&history, paths);
    let notes = with_progress(&history, || {
        notes::select(&objects, &history, &bounds, is_wanted, include)
    });
    session.wrap_up_comparing();
    if history.scope().excluded.is_empty() && history.scope().release.is_some() {
        session.tell_once(&format!(
            "no release comes before {range}, so its notes cover all its history"
        ));
    }
    let (range, count) = (&history.scope().name, notes.items.len());
    let mut items = session.limited(notes.items);
    let left_out = render::notes::left_out(&notes.left_out, count - items.len(), range);
    if count == 0 {
        let why = left_out.as_deref().unwrap_or(match history.listed().len() {
            0 => "a range names the older revision first",
            _ => "nothing in it matches",
        });
        tell(&format!("nothing to note in {range}; {why}"));
        return Ok(Outcome::NoMatch);
    }
    session.warn_of_cut_batches(items.iter().map(|item| item.entry));
    for item in &items {
        session.warn_of_gaps_in(&item.description);
    }
    // Under a pager, a later line would land in the middle of its screen.
    if let Some(left_out) = left_out {
        session.tell_once(&left_out);
    }

    if session.options.wants_records() {
        if options.contributors {
            session.warn("--contributors adds to the Markdown, and not to --json or --format");
        }
        let mut out = session.stdout();
        for item in &mut items {
            item.description.notes = Some(output::notes::as_data(item));
            session.write_record(&mut *out, &Record::new(item.entry, &|| &item.description))?;
        }
    } else {
        let work = match items.len() < count {
            true => items.iter().map(|item| item.entry).collect(),
            false => notes.work,
        };
        let people = match options.contributors {
            true => notes::contributors(&objects, &repo.mailmap(), &history, &work),
            false => Vec::new(),
        };
        let mut out = session.stdout();
        output::notes::write(&mut *out, range, &items, bounds.fragments())?;
        output::notes::write_contributors(&mut *out, &people)?;
    }
    session.stdout().flush()?;
    Ok(Outcome::Found)
}

fn plan(session: &Session, range: &str) -> Result<Plan> {
    let selection = Selection {
        rev: Some(range.to_owned()),
        all: false,
        ..session.selection()
    };
    let mut plan = Plan::new(&session.repo, &selection)?;
    if !["..", "^!", "^-"].iter().any(|mark| range.contains(mark)) {
        let tag = range.strip_prefix("refs/tags/").unwrap_or(range);
        let is_name = !tag.contains(['~', '^']);
        if !is_name || session.repo.resolve(&format!("refs/tags/{tag}"))?.is_none() {
            bail!("'{range}' is no tag; name a release, or write A..B, such as v1.0.0..{range}");
        }
        plan.scope.release = Some(tag.to_owned());
    }
    Ok(plan)
}
