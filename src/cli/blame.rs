//! `--blame`.

use std::cell::LazyCell;
use std::io::Write;
use std::sync::Arc;

use anyhow::{Result, ensure};
use ratatui::style::Style;

use super::args::Search;
use super::outcome::{Outcome, tell};
use super::progress::Spinner;
use super::session::Session;
use crate::detail::{self, Description};
use crate::git::{Fetch, FileText};
use crate::history::History;
use crate::load::Plan;
use crate::output::json::{Record, Run};
use crate::render::blame::{self, Columns, Label, Labels};
use crate::render::{Line, UNLIMITED, words};
use crate::{query, text};

/// Each line that git has blamed, by its number.
type Labelled = (u32, Arc<Label>);

/// The file that `--blame` names, and the line to start at.
pub fn wanted(session: &Session, search: &Search, plan: &Plan) -> Result<Option<(FileText, u32)>> {
    let (repo, Some(typed)) = (&session.repo, session.options.blame.as_deref()) else {
        return Ok(None);
    };
    ensure!(
        search.query.is_empty() && search.paths.is_empty(),
        "--blame takes no query and no other path; write --blame FILE or --blame FILE:LINE"
    );
    let revision = plan.scope.chosen.then_some(plan.scope.head);
    let first_of_range =
        || query::file_and_lines(typed).map(|(path, lines)| (path, *lines.start()));
    let place = query::file_and_line(typed.trim()).or_else(first_of_range);
    // A file's own name may end in a colon and digits.
    let (path, line) = place.filter(|_| !repo.has_file(typed, revision)).unzip();
    if repo.is_partial_clone() {
        session.tell_once(words::MAY_FETCH);
    }
    let version = repo.version_of(path.unwrap_or(typed), revision)?;
    let file = repo.file_text(version, Fetch::Allowed)?;
    line.map_or(Ok(()), |line| file.require_line(line))?;
    Ok(Some((file, line.unwrap_or(1))))
}

pub fn list(session: &Session, plan: &Plan, file: &FileText) -> Result<Outcome> {
    let blaming = detail::blame::start(&session.repo, file)?;
    let history = session.load(plan)?;
    let (mut labels, mut lines, spinner) = (Labels::default(), Vec::new(), Spinner::start());
    detail::blame::trace(
        &session.repo,
        &history,
        file,
        blaming,
        &|| false,
        &mut |found| {
            lines.extend(
                found
                    .iter()
                    .map(|line| (line.number, labels.of(&history, line))),
            );
            spinner.show(|| format!("Blaming: {}%", 100 * lines.len() / file.lines.len().max(1)));
        },
    )?;
    drop(spinner);
    if lines.is_empty() {
        tell(&format!("{} is empty", file.version.path));
        return Ok(Outcome::NoMatch);
    }
    lines.sort_unstable_by_key(|&(number, _)| number);
    let runs = lines.chunk_by(
        |(_, one), (_, next)| match session.options.wants_records() {
            true => one.entry == next.entry,
            false => one == next,
        },
    );
    let runs = session.limited(runs.collect());
    match session.options.wants_records() {
        true => print_records(session, &history, &runs)?,
        false => print_text(session, file, &runs)?,
    }
    Ok(Outcome::Found)
}

/// Every line has its label, for grep.
fn print_text(session: &Session, file: &FileText, runs: &[&[Labelled]]) -> Result<()> {
    session.stdout().print(|printer| {
        let (look, columns) = (printer.look, Columns::new(file, printer.look.width));
        let mut code = Vec::from_iter(file.lines.iter().map(|line| match look.width {
            UNLIMITED => Line::styled(line, Style::new()),
            _ => blame::plain(line),
        }));
        for run in runs {
            let gutter = run[0].1.row(columns.gutter, look.dates, look.theme);
            printer.lines(run.iter().map(|&(number, _)| {
                let code = std::mem::take(&mut code[number as usize - 1]);
                columns.row(gutter.clone(), Some(number as usize), code, look.theme)
            }))?;
        }
        Ok(())
    })?;
    Ok(())
}

fn print_records(session: &Session, history: &History, runs: &[&[Labelled]]) -> Result<()> {
    let entry_of = |run: &[Labelled]| history.find(run[0].1.entry?);
    let left_out = runs.iter().filter(|run| entry_of(run).is_none());
    let left_out: usize = left_out.map(|run| run.len()).sum();
    if left_out > 0 {
        let lines = text::counted(left_out, "uncommitted line");
        session.warn(&format!(
            "no object stands for {lines}; pass --rev HEAD for the committed file"
        ));
    }
    let (objects, mut out) = (session.repo.objects()?, session.stdout());
    for (run, entry) in runs.iter().filter_map(|run| Some((run, entry_of(run)?))) {
        let entry = history.entry(entry);
        let description = LazyCell::new(|| Description::read(&objects, entry));
        let describe = || &*description;
        let record = Record {
            run: Some(Run {
                start: run[0].0,
                count: run.len(),
            }),
            ..Record::new(entry, &describe)
        };
        session.write_record(&mut *out, &record)?;
    }
    Ok(out.flush()?)
}
