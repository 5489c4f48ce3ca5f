//! Reads, blames and colours a file.

use anyhow::Result;

use super::latest::Latest;
use crate::detail::{before, blame};
use crate::git::{Counterpart, Fetch, FileText, Location, Repo};
use crate::history::History;
use crate::render::blame::{Labels, coloured};
use crate::render::{Code, Dates, Look, UNLIMITED, words};
use crate::text;
use crate::tui::events::{BlameJob, BlameNews, Event, Events, Notice, OpenedFile, WantedFile};

/// A thread for each kind of job, so that the text and its colours never wait for git's blame.
pub struct Blames([Latest<BlameJob>; 3]);

impl Blames {
    pub fn start(events: &Events, location: &Location, dates: Dates) -> Self {
        Self(std::array::from_fn(|_| {
            let location = location.clone();
            Latest::start(events, move |job, running| {
                let send = |event| running.events.send(event);
                serve(&location, job, dates, &|| running.is_abandoned(), &send);
            })
        }))
    }

    pub fn take(&self, job: BlameJob) {
        let [opening, tracing, colouring] = &self.0;
        match job {
            BlameJob::Open { .. } => opening.replace(job),
            BlameJob::Trace { .. } => tracing.replace(job),
            BlameJob::Colour { .. } => colouring.replace(job),
        }
    }
}

/// Each job opens the repository anew, and so finds what git has fetched or committed meanwhile.
pub fn serve(
    location: &Location,
    job: BlameJob,
    dates: Dates,
    abandoned: &dyn Fn() -> bool,
    send: &dyn Fn(Event),
) {
    let in_words = |error: anyhow::Error| text::clean_line(&format!("{error:#}"));
    let repo = || Repo::open(location.clone());
    let news = match job {
        BlameJob::Open { serial, wanted } => BlameNews::Opened {
            serial,
            file: repo()
                .and_then(|repo| open(&repo, wanted, abandoned, send))
                .map_err(in_words),
        },
        BlameJob::Trace {
            serial,
            history,
            file,
        } => {
            let traced =
                repo().and_then(|repo| trace(&repo, &history, &file, serial, abandoned, send));
            BlameNews::Ended {
                serial,
                problem: traced.err().map(in_words),
            }
        }
        BlameJob::Colour { file, lines, theme } => {
            let look = Look {
                theme: &theme,
                dates,
                width: UNLIMITED,
                code: Code::Highlighted,
                sync_key: None,
            };
            let lines = coloured(&file, lines, look);
            BlameNews::Coloured { file, lines }
        }
    };
    send(Event::Blame(news));
}

fn open(
    repo: &Repo,
    wanted: WantedFile,
    abandoned: &dyn Fn() -> bool,
    send: &dyn Fn(Event),
) -> Result<OpenedFile> {
    if repo.is_partial_clone() {
        send(Event::Notice(Notice::Done(words::MAY_FETCH.to_owned())));
    }
    let (file, place) = match wanted {
        WantedFile::AtLine(version, line) => (
            repo.file_text(version, Fetch::Allowed)?,
            Counterpart::Line(line),
        ),
        WantedFile::Before(history, line) => before(repo, &history, &line, abandoned)?,
    };
    let (Counterpart::Line(line) | Counterpart::Gap(line)) = place;
    Ok(OpenedFile {
        file,
        line,
        lacks_line: place == Counterpart::Gap(line),
    })
}

fn trace(
    repo: &Repo,
    history: &History,
    file: &FileText,
    serial: u64,
    abandoned: &dyn Fn() -> bool,
    send: &dyn Fn(Event),
) -> Result<()> {
    let (blaming, mut labels) = (blame::start(repo, file)?, Labels::default());
    blame::trace(repo, history, file, blaming, abandoned, &mut |lines| {
        let labelled = lines.into_iter().map(|line| {
            let label = labels.of(history, &line);
            (line, label)
        });
        let lines = labelled.collect();
        send(Event::Blame(BlameNews::Traced { serial, lines }));
    })
}
