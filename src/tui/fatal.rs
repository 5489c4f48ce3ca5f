//! What is left to do when a signal ends the process on the spot: give the terminal back, and say why.
//!
//! No destructor runs after a fault or an abort, so a handler does it. A handler may interrupt any
//! code, so it takes no lock, allocates nothing, and makes only system calls that POSIX allows there.

use std::ffi::c_int;
use std::fs::File;
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, RawFd};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU8, Ordering::SeqCst};

use rustix::termios::{OptionalActions, Termios, tcgetattr, tcsetattr};

#[rustfmt::skip]
const FAULTS: [(c_int, &str); 7] = [
    (libc::SIGBUS, "SIGBUS: a cache file or one of git's packs was cut or became unreadable while in use; run it again"),
    (libc::SIGSEGV, "SIGSEGV: a stack overflow or a bad memory access; please report this bug"),
    (libc::SIGABRT, "SIGABRT: memory ran out, or an internal check failed; please report it if memory was free"),
    (libc::SIGILL, "SIGILL: an illegal instruction; build mergelog on this machine, or report this bug"),
    (libc::SIGFPE, "SIGFPE: an arithmetic fault; please report this bug"),
    (libc::SIGTRAP, "SIGTRAP: a breakpoint or a failed check; please report this bug"),
    (libc::SIGSYS, "SIGSYS: a system call was refused; check the rules of the sandbox"),
];

/// Releases the mouse, ends bracketed paste and colours, leaves the alternate screen and shows the cursor.
const LEAVE_SCREEN: &str =
    "\x1b[?1006l\x1b[?1015l\x1b[?1003l\x1b[?1002l\x1b[?1000l\x1b[?2004l\x1b[0m\x1b[?1049l\x1b[?25h";

/// How much of the terminal there is to give back.
pub enum Taken {
    Nothing,
    /// It is in raw mode.
    Keyboard,
    /// It is in raw mode, and shows the alternate screen.
    Screen,
}

struct Terminal {
    tty: File,
    usual_modes: Termios,
    /// Frames are drawn through this descriptor, which is never closed.
    frames: RawFd,
    nowhere: File,
}

static TERMINAL: OnceLock<Terminal> = OnceLock::new();
static TAKEN: AtomicU8 = AtomicU8::new(Taken::Nothing as u8);
static IS_ENDING: AtomicBool = AtomicBool::new(false);

/// Must come before the terminal's modes are changed.
pub fn remember_terminal(tty: &File, frames: &File) -> io::Result<()> {
    let terminal = Terminal {
        tty: tty.try_clone()?,
        usual_modes: tcgetattr(tty)?,
        frames: frames.as_raw_fd(),
        nowhere: File::options().write(true).open("/dev/null")?,
    };
    TERMINAL.get_or_init(|| terminal);
    Ok(())
}

pub fn note_taken(taken: Taken) {
    TAKEN.store(taken as u8, SeqCst);
}

/// This replaces std's handler for a stack overflow, whose message would vanish with the screen.
pub fn handle_faults() -> io::Result<()> {
    for (signal, _) in FAULTS {
        // SAFETY: All zeroes are a valid `sigaction`, and `on_fault` is fit to be a handler.
        let failed = unsafe {
            let mut action: libc::sigaction = MaybeUninit::zeroed().assume_init();
            action.sa_sigaction = on_fault as extern "C" fn(c_int) as libc::sighandler_t;
            // After an overflow, only the spare stack that std gives each thread has room.
            action.sa_flags = libc::SA_ONSTACK;
            libc::sigfillset(&mut action.sa_mask);
            libc::sigaction(signal, &action, std::ptr::null_mut()) != 0
        };
        if failed {
            return Err(io::Error::last_os_error());
        }
    }
    Ok(())
}

/// The other signals that would end the process. They can wait for the screen to close as usual.
pub fn other_deadly_signals() -> impl Iterator<Item = c_int> {
    use libc::{SIGALRM, SIGPROF, SIGUSR1, SIGUSR2, SIGVTALRM, SIGXCPU};

    let signals = [SIGALRM, SIGPROF, SIGUSR1, SIGUSR2, SIGVTALRM, SIGXCPU].into_iter();
    #[cfg(target_os = "linux")]
    let signals = signals
        .chain([libc::SIGIO, libc::SIGPWR, libc::SIGSTKFLT])
        .chain(libc::SIGRTMIN()..=libc::SIGRTMAX());
    // One that the parent ignores, or that a profiler handles, ends nothing.
    signals.filter(|&signal| {
        // SAFETY: All zeroes are a valid `sigaction`, and without a new action the call only reads.
        unsafe {
            let mut action: libc::sigaction = MaybeUninit::zeroed().assume_init();
            libc::sigaction(signal, std::ptr::null(), &mut action) == 0
                && action.sa_sigaction == libc::SIG_DFL
        }
    })
}

/// Errors are passed over here, since there is nobody left to tell.
extern "C" fn on_fault(signal: c_int) {
    // Several threads may meet the same cut file. The first ends the process, and the others wait.
    while IS_ENDING.swap(true, SeqCst) {
        // SAFETY: It takes no argument.
        unsafe { libc::pause() };
    }
    if let Some(terminal) = TERMINAL.get() {
        // SAFETY: Both are open. Another thread may still draw a frame, which must not be seen.
        unsafe { libc::dup2(terminal.nowhere.as_raw_fd(), terminal.frames) };
        let taken = TAKEN.load(SeqCst);
        if taken == Taken::Screen as u8 {
            _ = rustix::io::write(&terminal.tty, LEAVE_SCREEN.as_bytes());
        }
        if taken != Taken::Nothing as u8 {
            _ = tcsetattr(&terminal.tty, OptionalActions::Flush, &terminal.usual_modes);
        }
    }
    let cause = FAULTS.iter().find(|fault| fault.0 == signal);
    for words in ["mergelog: ended by ", cause.map_or("", |it| it.1), "\n"] {
        // SAFETY: The pointer and the length are those of a string.
        unsafe { libc::write(libc::STDERR_FILENO, words.as_ptr().cast(), words.len()) };
    }
    // SAFETY: Both take only numbers. The signal comes again when this returns, so the parent sees
    // the true cause, and a core is dumped where one is wanted.
    unsafe {
        libc::signal(signal, libc::SIG_DFL);
        libc::raise(signal);
    }
}
