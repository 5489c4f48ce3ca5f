//! The commands that read a repository.

use std::io::Write;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::{Result, anyhow};

use super::args::Search;
use super::blame;
use super::outcome::{Outcome, tell};
use super::progress::{with_progress, with_spinner};
use super::records::print_records;
use super::session::Session;
use super::stdout;
use crate::config::Project;
use crate::detail::{self, Description, Later};
use crate::git::Fetch;
use crate::history::History;
use crate::output::json::Record;
use crate::query::{Highlighter, Match, Miss, NearMisses, Query, Subject};
use crate::render::words::Sought;
use crate::render::{self, DiffParts, SyncOffer, addresses, words};
use crate::storage::catch_damage;
use crate::story::Family;
use crate::tui::{self, Ending, Keymap};

/// No pager holds stderr, so more would push the command off the screen.
const PRINTED_NEAR_MISSES: usize = 5;
const TIE_PACKAGE: &str = "If that package's folder has another name, run git config --add mergelog.package 'TAG-GLOB=FOLDER'.";

pub fn browse(session: &Session, search: Search, keymap: Keymap) -> Result<Outcome> {
    let within = session.within(&search)?;
    let plan = session.plan()?;
    let start = tui::Start {
        blame: blame::wanted(session, &search, &plan)?,
        plan,
        selection: session.selection(),
        cache: session.cache.clone(),
        depth: stdout::depth(session.options.color, true, &session.repo),
        query: search.typed()?,
        within,
        onto: session.options.onto.clone(),
        limit: session.options.limit,
        settings: session.settings.clone(),
        repo: session.repo.reopen()?,
        pick: session.options.pick,
        keymap,
    };
    let choice = match tui::run(start)? {
        Ending::Picked(choice) => choice,
        Ending::Signalled(signal) => return Ok(Outcome::Signalled(signal)),
        Ending::Quit if session.options.pick => return Ok(Outcome::NothingPicked),
        Ending::Quit => return Ok(Outcome::Found),
    };
    let print = |record: &Record<'_>| {
        let mut out = std::io::stdout();
        match session.options.wants_records() {
            true => session.write_record(&mut out, record)?,
            false => writeln!(out, "{}", record.entry.commit().id())?,
        }
        Ok(Outcome::Found)
    };
    catch_damage(|| choice.with_record(&session.repo, print)).unwrap_or_else(|damage| {
        anyhow::bail!("the cache is damaged ({damage}); run it again with --no-cache")
    })
}

pub fn list(session: &Session, search: &Search) -> Result<Outcome> {
    let query = Query::parse(&search.typed()?, jiff::Timestamp::now())?;
    let (within, plan) = (session.within(search)?, session.plan()?);
    if let Some((file, _)) = blame::wanted(session, search, &plan)? {
        return blame::list(session, &plan, &file);
    }
    let history = session.load(&plan)?;
    let (query, answer) = session.search(&history, query, within, session.options.limit)?;
    if let Some(warning) = &answer.warning {
        session.warn(warning);
    }
    if let Some(near) = &answer.near_misses {
        let outcome = offer(&history, near);
        answer
            .miss
            .inspect(|miss| tell(&render::miss(&history, miss)));
        return Ok(outcome);
    }
    let planned = answer.plan.as_ref();
    for caveat in planned
        .iter()
        .flat_map(|it| render::plan::caveats(&history, &answer.hits, it))
    {
        session.tell_once(&caveat);
    }
    let conflicts = planned.map_or(&[][..], |it| &it.conflicts);
    if answer.hits.is_empty() && planned.is_some() {
        tell("Nothing is left to pick.");
        return Ok(Outcome::NoMatch);
    }
    if answer.hits.is_empty() {
        return Ok(no_match(
            session,
            &history,
            Some(&query),
            answer.miss.as_ref(),
        ));
    }
    // The limit has already counted a plan's hits, and their other steps must stay.
    let hits = if planned.is_some() {
        answer.hits
    } else {
        session.limited(answer.hits)
    };
    session.warn_of_cut_batches(hits.iter().map(|hit| history.entry(hit.entry)));
    for entry in hits.iter().map(|hit| history.entry(hit.entry)) {
        let touch = query.touch_of(&history, entry);
        let writer = touch.and_then(|it| history.commit(&it.commit));
        let writer = writer.and_then(|it| words::written_by(entry, it, Sought::by(&query)));
        writer.inspect(|writer| session.tell_once(writer));
    }
    if session.options.wants_records() {
        // Later lines come steadily, which is progress enough. A template may need no files at all.
        let first = hits.iter().take(usize::from(session.options.json));
        session.read_ahead(&history, first.map(|hit| hit.entry));
        print_records(session, &history, &hits, None, conflicts)?;
        // A script's git stops at the first conflict, so its user needs to hear of that one.
        if let Some(first) = conflicts.first() {
            session.tell_once(&render::plan::conflict(&history, first));
        }
    } else {
        let highlighter = Highlighter::new(&query).forgiving(&answer.mistyped);
        session.stdout().print(|printer| {
            printer.list(&history, &hits, &highlighter)?;
            printer.conflicts(&history, conflicts)
        })?;
    }
    Ok(Outcome::Found)
}

/// What `show` adds to an entry.
pub struct Extras {
    pub diff: Option<DiffParts>,
    pub later: bool,
    pub why: bool,
}

pub fn show(session: &Session, typed: &str, extras: Extras) -> Result<Outcome> {
    let (repo, mut plan) = (&session.repo, session.plan()?);
    if !plan.scope.chosen && repo.remote_of(typed).is_some() {
        plan.project = Project::read(repo, Some(typed))?;
    }
    let announce_fetch = || session.tell_once(words::MAY_FETCH);
    let revision = plan.scope.chosen.then_some(plan.scope.head);
    let subject = Subject::resolve(repo, typed, revision, announce_fetch)?;
    plan.extra = subject.commit();
    let history = session.load(&plan)?;
    let hits = with_progress(&history, || subject.hits(&history))?;
    if hits.is_empty() {
        return Ok(no_match(session, &history, subject.query(), None));
    }
    let hits = session.limited(hits);
    // The entries of one commit share its lines and its diff.
    let later = hits.first().filter(|_| extras.later).map(|hit| {
        let entry = history.entry(hit.entry);
        let (done, all) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let report = |now_done, now_all| {
            all.store(now_all, Relaxed);
            done.store(now_done, Relaxed);
        };
        let message = || render::later_progress(done.load(Relaxed), all.load(Relaxed));
        with_spinner(message, || {
            Later::read(repo, &history, entry, &|| false, &report)
        })
        .map_err(|error| anyhow!(render::later_problem(entry, &error)))
    });
    let later = later.transpose()?;
    session.read_ahead(&history, hits.iter().map(|hit| hit.entry));
    let caveat = hits.first().and_then(|hit| {
        let entry = history.entry(hit.entry);
        match &subject {
            Subject::Commit(id) => words::released_ahead(entry, history.commit(id)?),
            Subject::Line(id) => {
                let commit = history.commit(id)?;
                let sentences = [
                    words::written_by(entry, commit, Sought::Line),
                    words::released_ahead(entry, commit),
                ];
                sentences
                    .into_iter()
                    .flatten()
                    .reduce(|first, next| format!("{first} {next}"))
            }
            Subject::Cited { query, .. } if hit.why == Some(Match::Changelog) => {
                render::changelog::source_of_link(&history, query, entry)
            }
            Subject::Cited { query, .. } => {
                let caveat = words::caveat(entry, hit.why?, typed)?;
                let quote = render::changelog::quote(&history, query);
                Some(Vec::from_iter([caveat].into_iter().chain(quote)).join(" "))
            }
        }
    });
    if session.options.wants_records() {
        caveat.inspect(|caveat| session.tell_once(caveat));
        print_records(session, &history, &hits, later.as_ref(), &[])?;
        return Ok(Outcome::Found);
    }
    let objects = repo.objects()?;
    let diff = hits.first().zip(extras.diff).map(|(hit, parts)| {
        let entry = history.entry(hit.entry);
        (
            detail::diff(repo, entry, Fetch::Allowed, announce_fetch),
            parts,
        )
    });
    session.stdout().print(|printer| {
        if let Some(caveat) = &caveat {
            printer.caveat(caveat)?;
        }
        for (at, hit) in hits.iter().enumerate() {
            if at > 0 {
                writeln!(printer.out)?;
            }
            let entry = history.entry(hit.entry);
            let family = Family::of(entry);
            let mut related = render::related(&objects, &history, entry, Some(&family));
            // A merge for each line takes many times as long as the rest of the story.
            for row in related.iter_mut().filter(|_| extras.why) {
                row.try_pick(repo, &history, entry, &|| false);
            }
            printer.show(&family, &Description::read(&objects, entry), &related)?;
            if extras.why {
                printer.why(&family, &detail::leads(repo, &history, &family, &|| false))?;
            }
        }
        if let Some(entry) = hits.first().map(|hit| history.entry(hit.entry)) {
            printer.git_notes(entry, &repo.notes().of(repo, entry.commit().id()))?;
        }

        if let Some((hit, later)) = hits.first().zip(later.as_ref()) {
            printer.later(&history, history.entry(hit.entry), later)?;
        }
        diff.map_or(Ok(()), |(diff, parts)| printer.diff(diff, parts))
    })?;
    Ok(Outcome::Found)
}

/// They go to stderr, so that no script takes them for hits.
fn offer(history: &History, near: &NearMisses) -> Outcome {
    tell(&format!("{}:", words::near_misses(near)));
    for hit in near.hits.iter().take(PRINTED_NEAR_MISSES) {
        let entry = history.entry(hit.entry);
        tell(&format!(
            "  {}  {}",
            words::name(entry),
            words::title(entry)
        ));
    }
    Outcome::NoMatch
}

fn no_match(
    session: &Session,
    history: &History,
    query: Option<&Query>,
    miss: Option<&Miss>,
) -> Outcome {
    // What was asked for may be among the PRs that were left out.
    session.warn_of_cut_batches(history.listed().map(|id| history.entry(id)));
    let mut sentences = vec!["No match.".to_owned()];
    let offer = SyncOffer {
        key: None,
        now: jiff::Timestamp::now(),
    };
    let why = miss.map(|miss| render::miss(history, miss));
    sentences.extend(why.or_else(|| offer.for_query(history, query?)));
    if let (Some(branch), Some(Miss::Removed { .. })) = (&session.options.onto, miss) {
        sentences.push(format!("A plan takes only what {branch} is missing."));
    }
    let lone_term = query.filter(|query| query.terms.len() == 1);
    let series = lone_term.and_then(|query| query.tagged_series(history));
    if series.is_some_and(|series| !series.is_main()) {
        sentences.push(TIE_PACKAGE.to_owned());
    }
    let page = query
        .filter(|_| miss.is_none())
        .and_then(|query| addresses::queried_page(history, query));
    sentences.extend(page.map(|url| format!("See {url}")));
    tell(&sentences.join(" "));
    Outcome::NoMatch
}
