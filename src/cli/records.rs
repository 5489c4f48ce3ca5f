//! Prints entries as JSON or by a template. Each may take a whole story, so many are made side by side.

use std::cell::OnceCell;
use std::io::Write;

use anyhow::Result;
use rayon::prelude::*;

use super::session::Session;
use crate::detail::{Description, Later};
use crate::git::Repo;
use crate::history::History;
use crate::output::json::{self, Record};
use crate::query::{Conflict, Hit};

/// Neighbouring entries share much of what is read for them, so a thread takes a run of them. The
/// first runs are short, so that `| head` gets its lines at once.
const FIRST_RUN: usize = 8;
const LONGEST_RUN: usize = 256;
/// Runs differ in cost, so each thread gets several at a time and seldom waits for another.
const RUNS_PER_THREAD: usize = 4;

pub fn print_records(
    session: &Session,
    history: &History,
    mut hits: &[Hit],
    later: Option<&Later>,
    conflicts: &[Conflict],
) -> Result<()> {
    let template = session.options.format.as_ref();
    let write_run = |repo: &Repo, run: &[Hit]| {
        let (objects, mut text, mut descriptions) = (repo.objects()?, Vec::new(), Vec::new());
        for hit in run {
            let (entry, description) = (history.entry(hit.entry), OnceCell::new());
            let describe = || description.get_or_init(|| Description::read(&objects, entry));
            let record = Record {
                why: hit.why,
                later,
                pick: hit.pick.map(|it| {
                    json::Step::new(it, conflicts.iter().find(|it| it.entry == hit.entry))
                }),
                ..Record::new(entry, &describe)
            };
            match template {
                Some(template) => writeln!(text, "{}", template.fill(&record)?)?,
                None => json::write(&mut text, &record)?,
            }
            drop(record);
            descriptions.extend(description.into_inner());
        }
        anyhow::Ok((text, descriptions))
    };
    let mut out = session.stdout();
    let mut print = |runs: Vec<Result<(Vec<u8>, Vec<Description>)>>| {
        for run in runs {
            let (text, descriptions) = run?;
            (descriptions.iter()).for_each(|it| session.warn_of_gaps_in(it));
            out.write_all(&text)?;
        }
        anyhow::Ok(())
    };
    let first = hits
        .split_off(..FIRST_RUN.min(hits.len()))
        .unwrap_or_default();
    let mut written = vec![write_run(&session.repo, first)];
    let (mut repos, mut length) = (Vec::new(), FIRST_RUN);
    while !hits.is_empty() {
        let count =
            (RUNS_PER_THREAD * rayon::current_num_threads()).min(hits.len().div_ceil(length));
        while repos.len() < count {
            repos.push(session.repo.reopen()?);
        }
        let batch = hits
            .split_off(..(count * length).min(hits.len()))
            .unwrap_or_default();
        let runs = repos.par_iter_mut().zip(batch.par_chunks(length));
        // One batch is printed while the next is made, so that no thread waits for the reader.
        let ready = std::mem::take(&mut written);
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| written = runs.map(|(repo, run)| write_run(repo, run)).collect());
            print(ready)
        })?;
        length = (2 * length).min(LONGEST_RUN);
    }
    print(written)?;
    Ok(out.flush()?)
}
