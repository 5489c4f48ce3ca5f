//! Runs the git program, for the few things that libgit2 cannot do.

use std::ffi::OsStr;
use std::io::ErrorKind;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use super::convert::lossy_line;
use super::location::Location;

/// The first whose `rev-parse` takes `--end-of-options`. The README states it too.
const OLDEST: [u32; 2] = [2, 30];

/// Whether git may download what a partial clone lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fetch {
    Never,
    Allowed,
}

#[derive(Debug, thiserror::Error)]
pub enum ProgramError {
    #[error("this needs the git program, which is not on PATH; install git")]
    NotInstalled,
    #[error("this needs git {}.{} or later, and PATH has {}.{}; upgrade git", OLDEST[0], OLDEST[1], .0[0], .0[1])]
    TooOld([u32; 2]),
    #[error("cannot run git: {0}")]
    CannotStart(std::io::Error),
    /// Holds git's own words, which are in English.
    #[error("{0}")]
    Failed(String),
}

/// Callers use plumbing or porcelain formats only, and put `--` or `--end-of-options` before user input.
pub fn run(location: &Location, arguments: &[impl AsRef<OsStr>]) -> Result<Vec<u8>, ProgramError> {
    output_of(with_arguments(arguments), location, Fetch::Never)
}

pub fn run_with(
    location: &Location,
    fetch: Fetch,
    arguments: &[&str],
) -> Result<Vec<u8>, ProgramError> {
    output_of(with_arguments(arguments), location, fetch)
}

/// Like `run_with`, for a caller that reads the output while git works.
pub fn start(location: &Location, fetch: Fetch, arguments: &[&str]) -> Result<Child, ProgramError> {
    let mut git = with_arguments(arguments);
    set_surroundings(&mut git, location, fetch);
    spawn(git)
}

/// Like `start`, in a folder outside the repository, which the variables must name. It never fetches.
pub fn start_in(
    folder: &Path,
    variables: &[(&str, &OsStr)],
    arguments: &[&str],
    input: Stdio,
) -> Result<Child, ProgramError> {
    let mut git = with_arguments(arguments);
    set_surroundings(&mut git, &Location::Exactly(folder.into()), Fetch::Never);
    git.envs(variables.iter().copied()).stdin(input);
    spawn(git)
}

fn spawn(mut git: Command) -> Result<Child, ProgramError> {
    let piped = git.stdout(Stdio::piped()).stderr(Stdio::piped());
    piped.spawn().map_err(not_started)
}

fn with_arguments(arguments: &[impl AsRef<OsStr>]) -> Command {
    let mut git = Command::new("git");
    git.args(["--no-pager", "--no-optional-locks", "--literal-pathspecs"]);
    for setting in [
        "core.fsmonitor=false",
        "color.ui=false",
        "gc.auto=0",
        "maintenance.auto=false",
    ] {
        git.args(["-c", setting]);
    }
    git.args(arguments);
    git
}

/// The user's own settings, without those that `run` adds.
pub fn list_config(location: &Location) -> Result<Vec<u8>, ProgramError> {
    let mut git = Command::new("git");
    // GIT_CONFIG would make this one command read a single file, which no other command obeys.
    git.args(["--no-pager", "config", "--list", "-z"])
        .env_remove("GIT_CONFIG");
    output_of(git, location, Fetch::Never)
}

fn set_surroundings(git: &mut Command, location: &Location, fetch: Fetch) {
    // A password prompt would be drawn over the screen.
    git.env("GIT_TERMINAL_PROMPT", "0")
        .env("LC_ALL", "C")
        .stdin(Stdio::null());
    // git refuses these beside `--literal-pathspecs`.
    for name in [
        "GIT_GLOB_PATHSPECS",
        "GIT_NOGLOB_PATHSPECS",
        "GIT_ICASE_PATHSPECS",
    ] {
        git.env_remove(name);
    }
    if fetch == Fetch::Never {
        // git before 2.45 ignores the first; the second stops it all the same.
        git.env("GIT_NO_LAZY_FETCH", "1")
            .env("GIT_ALLOW_PROTOCOL", "");
    }
    if let Location::Exactly(path) = location {
        git.current_dir(path)
            .env("GIT_DIR", ".")
            .env_remove("GIT_WORK_TREE")
            .env_remove("GIT_COMMON_DIR");
    }
}

fn output_of(mut git: Command, location: &Location, fetch: Fetch) -> Result<Vec<u8>, ProgramError> {
    set_surroundings(&mut git, location, fetch);
    let output = git.output().map_err(not_started)?;
    if !output.status.success() {
        return Err(failure(&output.stderr));
    }
    Ok(output.stdout)
}

fn not_started(error: std::io::Error) -> ProgramError {
    match error.kind() {
        ErrorKind::NotFound => ProgramError::NotInstalled,
        _ => ProgramError::CannotStart(error),
    }
}

pub fn failure(stderr: &[u8]) -> ProgramError {
    let stderr = stderr.trim_ascii();
    // The version is asked for only when git has refused an option, so that no start pays for it.
    let says = |words: &str| memchr::memmem::find(stderr, words.as_bytes()).is_some();
    if (says("usage: ") || says("unrecognized argument"))
        && let Some(version) = installed_version().filter(|&version| version < OLDEST)
    {
        return ProgramError::TooOld(version);
    }
    let fatal = stderr
        .split(|&byte| byte == b'\n')
        .filter_map(|line| line.strip_prefix(b"fatal: "))
        .next_back();
    ProgramError::Failed(lossy_line(fatal.unwrap_or(stderr)))
}

/// From words such as `git version 2.39.5 (Apple Git-154)`.
fn installed_version() -> Option<[u32; 2]> {
    let output = Command::new("git").arg("version").output().ok()?.stdout;
    let written = str::from_utf8(&output).ok()?.split_whitespace().nth(2)?;
    let mut numbers = written.split('.').map(str::parse);
    Some([numbers.next()?.ok()?, numbers.next()?.ok()?])
}
