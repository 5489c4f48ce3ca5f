//! The terminal as a file, which is not stdout while `--pick` prints to a pipe.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::process::{Command, ExitStatus};

const DEVICE: &str = if cfg!(windows) { "CONOUT$" } else { "/dev/tty" };

pub fn open() -> io::Result<File> {
    if !io::stdout().is_terminal() {
        return File::options().read(true).write(true).open(DEVICE);
    }
    #[cfg(unix)]
    let handle = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned()?;
    #[cfg(windows)]
    let handle = std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned()?;
    Ok(handle.into())
}

/// Runs a program on the terminal, and undoes what it left changed in the terminal's driver.
#[cfg(unix)]
pub fn run(tty: &File, command: &mut Command) -> io::Result<ExitStatus> {
    use rustix::termios::{OptionalActions, tcgetattr, tcgetpgrp, tcsetattr, tcsetpgrp};

    if !io::stdin().is_terminal() {
        command.stdin(File::open(DEVICE)?);
    }
    let (modes, group) = (tcgetattr(tty)?, tcgetpgrp(tty));
    let status = command
        .stdout(tty.try_clone()?)
        .stderr(tty.try_clone()?)
        .status();
    // A shell that was killed leaves the terminal to its own group, and asking for it back would stop us.
    if let Ok(group) = group {
        // SAFETY: Ignoring a signal runs no code, and nothing else in the program handles this one.
        let earlier = unsafe { libc::signal(libc::SIGTTOU, libc::SIG_IGN) };
        let taken_back = tcsetpgrp(tty, group);
        // SAFETY: This puts back what was there.
        unsafe { libc::signal(libc::SIGTTOU, earlier) };
        taken_back?;
    }
    rustix::io::ioctl_fionbio(tty, false)?;
    tcsetattr(tty, OptionalActions::Now, &modes)?;
    status
}

#[cfg(not(unix))]
pub fn run(tty: &File, command: &mut Command) -> io::Result<ExitStatus> {
    command
        .stdout(tty.try_clone()?)
        .stderr(tty.try_clone()?)
        .status()
}
