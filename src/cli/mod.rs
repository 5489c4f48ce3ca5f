//! Arguments to a command, and its outcome to an exit code.

mod args;
mod blame;
mod commands;
mod excluded_terms;
mod log_file;
mod notes;
mod outcome;
mod pager;
mod progress;
mod records;
mod resumable;
mod session;
mod stdout;
mod sync;

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use clap::{CommandFactory, Parser};

use crate::config::{self, Settings};
use crate::demo::Demo;
use crate::git::{Location, Repo};
use crate::render::{DiffLayout, DiffParts};
use crate::tui::{self, Keymap};
use args::{Arguments, Command};
use outcome::{Outcome, is_closed_pipe, signal_name, tell};
use session::Session;

pub fn run() -> ExitCode {
    let arguments = excluded_terms::shield(Arguments::command, std::env::args_os());
    let parsed = Arguments::try_parse_from(&arguments)
        .unwrap_or_else(|error| excluded_terms::with_true_tip(error, &arguments).exit());
    match dispatch(parsed) {
        Ok(Outcome::Found) => ExitCode::SUCCESS,
        Ok(Outcome::NoMatch) => ExitCode::from(1),
        Ok(Outcome::NothingPicked) => ExitCode::from(130),
        Ok(Outcome::Signalled(signal)) => {
            tell(&format!("ended by {}", signal_name(signal)));
            ExitCode::from(128 + signal)
        }
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            tell(&format!("{error:#}"));
            ExitCode::from(2)
        }
    }
}

fn dispatch(arguments: Arguments) -> Result<Outcome> {
    // Past `ulimit -f`, a write would kill the process. With a handler, it fails as on a full disk.
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default())?;
    #[cfg(unix)]
    tui::handle_faults()?;
    log_file::start()?;
    let Arguments {
        command,
        search,
        options,
        default_config,
    } = arguments;
    if let Some(word) = search.query.first().filter(|_| command.is_some()) {
        bail!("'{word}' stands before the command; put the query after it");
    }
    if options.follow && !matches!(command, None | Some(Command::List(_))) {
        bail!("--follow is for browsing and for list; leave it out here");
    }
    if options.blame.is_some() && !matches!(command, None | Some(Command::List(_))) {
        bail!("--blame is for browsing and for list; leave it out here");
    }
    if options.onto.is_some() && !matches!(command, None | Some(Command::List(_))) {
        bail!("--onto is for browsing and for list; leave it out here");
    }
    let mut generated = Vec::new();
    match command {
        _ if default_config => write!(
            generated,
            "{}{}",
            config::DEFAULT_FILE,
            Keymap::default().as_commented_config()
        )?,
        Some(Command::Completions { shell }) => {
            clap_complete::generate(shell, &mut Arguments::command(), "mergelog", &mut generated)
        }
        Some(Command::Man) => manual(&mut generated)?,
        _ => {}
    }
    if !generated.is_empty() {
        io::stdout().write_all(&generated)?;
        return Ok(Outcome::Found);
    }

    let settings = Settings::load()?;
    let keymap = Keymap::new(&settings)?;
    if let Some(directory) = options
        .directory
        .as_ref()
        .filter(|directory| !directory.as_os_str().is_empty())
    {
        std::env::set_current_dir(directory).with_context(|| {
            format!(
                "cannot enter '{}' (-C needs a folder in a git repository)",
                directory.display()
            )
        })?;
    }
    let demo = options.demo.then(Demo::create).transpose()?;
    let repo = Repo::open(demo.as_ref().map_or(Location::CurrentFolder, |demo| {
        Location::Exactly(demo.path().to_owned())
    }))?;
    let session = Session::new(repo, options, settings);
    if session.options.pick {
        return match command {
            _ if !matches!(command, None | Some(Command::List(_))) => {
                bail!("--pick chooses from the list; leave out the command")
            }
            _ if !tui::can_run() => {
                bail!("--pick needs a terminal; in a script, use list -n 1 --format '{{commit}}'")
            }
            Some(Command::List(search)) => commands::browse(&session, search, keymap),
            _ => commands::browse(&session, search, keymap),
        };
    }
    let is_for_a_person = !session.options.wants_records() && io::stdout().is_terminal();
    if command.is_none() && is_for_a_person && tui::can_run() {
        return commands::browse(&session, search, keymap);
    }
    session.run(|session| match &command {
        Some(Command::List(search)) => commands::list(session, search),
        Some(Command::Show {
            subject,
            stat,
            patch,
            later,
            why,
        }) => {
            let parts = if *patch {
                DiffParts::FilesAndPatch(DiffLayout::Patch)
            } else {
                DiffParts::Files
            };
            let extras = commands::Extras {
                diff: (*stat || *patch).then_some(parts),
                later: *later,
                why: *why,
            };
            commands::show(session, subject, extras)
        }
        Some(Command::Notes(options)) => notes::run(session, options),
        Some(Command::Sync(sync)) => sync::run(session, sync).map(|()| Outcome::Found),
        None | Some(Command::Completions { .. } | Command::Man) => commands::list(session, &search),
    })
}

/// One page for everything, since there are no pages for the subcommands to point to.
fn manual(out: &mut Vec<u8>) -> io::Result<()> {
    let program = Arguments::command();
    let page = clap_mangen::Man::new(program.clone());
    page.render_title(out)?;
    page.render_name_section(out)?;
    page.render_synopsis_section(out)?;
    page.render_options_section(out)?;
    writeln!(out, ".SH COMMANDS")?;
    for command in program.get_subcommands() {
        writeln!(
            out,
            ".SS {}\n{}",
            command.get_name(),
            command
                .get_about()
                .map(ToString::to_string)
                .unwrap_or_default()
        )?;
        let mut options = Vec::new();
        clap_mangen::Man::new(command.clone().disable_help_flag(true))
            .render_options_section(&mut options)?;
        String::from_utf8_lossy(&options)
            .lines()
            .filter(|line| !line.starts_with(".SH"))
            .try_for_each(|line| writeln!(out, "{line}"))?;
    }
    writeln!(out, ".SH EXAMPLES\n.nf")?;
    let examples = program
        .get_after_help()
        .map(ToString::to_string)
        .unwrap_or_default();
    examples
        .lines()
        .skip(1)
        .try_for_each(|line| writeln!(out, "{}", line.replace('-', r"\-")))?;
    writeln!(out, ".fi")?;
    page.render_version_section(out)
}
