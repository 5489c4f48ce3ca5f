//! The terminal as a file, which is not stdout while `--pick` prints to a pipe.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::process::{Command, ExitStatus};

#[cfg(windows)]
use windows_sys::Win32::System::Console;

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

/// While this lives, the terminal reads what is written to it as UTF-8. A Windows console reads it
/// in its code page, which it shares with the shell, so that is put back afterwards.
pub struct Utf8 {
    #[cfg(windows)]
    earlier_code_page: u32,
}

impl Utf8 {
    #[cfg(not(windows))]
    pub fn switch_on() -> Self {
        Self {}
    }

    #[cfg(windows)]
    pub fn switch_on() -> Self {
        const UTF_8: u32 = 65001;
        // SAFETY: It takes no argument, and returns a number.
        let earlier_code_page = unsafe { Console::GetConsoleOutputCP() };
        set_code_page(UTF_8);
        Self { earlier_code_page }
    }
}

#[cfg(windows)]
impl Drop for Utf8 {
    fn drop(&mut self) {
        set_code_page(self.earlier_code_page);
    }
}

#[cfg(windows)]
fn set_code_page(page: u32) {
    // SAFETY: It takes a number, and refuses one that is no code page.
    if unsafe { Console::SetConsoleOutputCP(page) } == 0 {
        log::warn!("cannot set the code page: {}", io::Error::last_os_error());
    }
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
    // This also discards what was typed and not read.
    tcsetattr(tty, OptionalActions::Flush, &modes)?;
    status
}

#[cfg(not(unix))]
pub fn run(tty: &File, command: &mut Command) -> io::Result<ExitStatus> {
    command
        .stdout(tty.try_clone()?)
        .stderr(tty.try_clone()?)
        .status()
}
