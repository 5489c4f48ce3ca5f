//! The binary in a real pseudo-terminal.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use portable_pty::PtySize;
use vt100::{Color, MouseProtocolMode};

use crate::support::pty::{Output, Terminal};
use crate::support::{Repo, contents};

fn sample() -> Repo {
    let repo = Repo::new();
    repo.pull(12, "Retry uploads\n\nA **bold** claim.\n\nFixes #7");
    repo.pull(13, "Widths 日本語 ⚡️ 👩‍👩‍👧 e\u{301} a\u{200b}b \x1b[2J");
    repo
}

fn opened(command: &Command) -> Terminal {
    let terminal = Terminal::start(command, 100, 24);
    terminal.wait_for("no revert found");
    terminal
}

fn is_restored(output: &Output) -> bool {
    let screen = output.parser.screen();
    !screen.alternate_screen()
        && !screen.hide_cursor()
        && !screen.bracketed_paste()
        && screen.mouse_protocol_mode() == MouseProtocolMode::None
}

fn sent(output: &Output, bytes: &str) -> bool {
    String::from_utf8_lossy(&output.bytes).contains(bytes)
}

#[track_caller]
fn assert_ends(mut terminal: Terminal, code: u32) {
    assert_eq!(terminal.child.wait().unwrap().exit_code(), code);
    terminal.wait_until("a restored terminal", is_restored);
}

#[test]
fn type_an_issue_read_its_fix_resize_and_quit() {
    let repo = sample();
    let before = contents(&repo.dir);
    let mut terminal = opened(&repo.mergelog(&[]));
    terminal.wait_until("straight borders", |output| {
        [2, 3, 4, 6].into_iter().all(|row| {
            output
                .parser
                .screen()
                .cell(row, 99)
                .is_some_and(|cell| cell.contents() == "│")
        })
    });
    terminal.send("\x1b[200~7\nq\x1b[201~");
    terminal.wait_for("> 7 q");
    terminal.send("\x17");
    terminal.wait_for("A bold claim.");
    for (cols, rows) in [(1, 1), (100, 24)] {
        terminal
            .master
            .resize(PtySize {
                cols,
                rows,
                ..PtySize::default()
            })
            .unwrap();
        terminal.send("\x1bOP");
    }
    repo.git(&["tag", "v1.0.0"]);
    terminal.send("\rR");
    terminal.wait_for("shipped in v1.0.0");
    repo.git(&["tag", "-d", "v1.0.0"]);
    terminal.send("q");
    assert_ends(terminal, 0);
    assert!(
        before
            .iter()
            .all(|(path, bytes)| fs::read(path).unwrap() == *bytes)
    );
}

/// The script stays to compare the terminal's modes, and tells the program's id and exit code.
fn opened_by_a_script(repo: &Repo) -> Terminal {
    let script = r#"ulimit -c 0; trap '' USR2; was=$(stty -g); sh -c 'echo $$ >../id; exec "$M"'
        code=$?; [ "$was" = "$(stty -g)" ] && echo "same modes, code $code.""#;
    let mut shell = repo.program("sh");
    shell.env("M", env!("CARGO_BIN_EXE_mergelog"));
    opened(shell.args(["-c", script]))
}

fn send_signal(repo: &Repo, signal: i32) {
    let kill = format!("kill -{signal} $(cat ../id)");
    let status = repo.program("sh").args(["-c", &kill]).status();
    assert!(status.unwrap().success());
}

#[track_caller]
fn assert_ended_by(terminal: &Terminal, signal: i32, cause: &str) {
    terminal.wait_for(&format!("same modes, code {}.", 128 + signal));
    terminal.wait_until("a restored terminal", is_restored);
    terminal.wait_for(&format!("mergelog: ended by {cause}"));
}

#[test]
fn signals_restore_the_terminal_and_are_named() {
    let repo = sample();
    for (signal, cause) in [
        (libc::SIGTERM, "SIGTERM"),
        (libc::SIGHUP, "SIGHUP"),
        (libc::SIGQUIT, "SIGQUIT"),
        (libc::SIGUSR1, "SIGUSR1"),
        (libc::SIGALRM, "SIGALRM"),
        (libc::SIGXCPU, "SIGXCPU"),
        (libc::SIGSEGV, "SIGSEGV: a stack overflow"),
        (libc::SIGABRT, "SIGABRT: memory ran out"),
        (libc::SIGILL, "SIGILL"),
        #[cfg(target_os = "linux")]
        (40, "signal 40"),
    ] {
        let terminal = opened_by_a_script(&repo);
        // The script ignores this one, so the program does too.
        send_signal(&repo, libc::SIGUSR2);
        send_signal(&repo, signal);
        assert_ended_by(&terminal, signal, cause);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_cache_file_that_is_cut_under_the_screen_restores_the_terminal() {
    let repo = sample();
    repo.run(&["list"]);
    let mut terminal = opened_by_a_script(&repo);
    for path in contents(&repo.home("cache")).keys() {
        fs::write(path, "").unwrap();
    }
    terminal.send("bold");
    assert_ended_by(&terminal, libc::SIGBUS, "SIGBUS: a cache file");
    assert_eq!(repo.numbers("bold"), serde_json::json!([12]));
}

#[test]
fn ctrl_z_gives_the_shell_its_terminal_and_fg_takes_it_back() {
    let repo = sample();
    let mut terminal = Terminal::start(
        repo.program("sh")
            .arg("-i")
            .env("PS1", "ready:")
            .env("M", env!("CARGO_BIN_EXE_mergelog")),
        100,
        24,
    );
    terminal.send("\"$M\" </dev/null\n");
    terminal.wait_for("no revert found");
    terminal.send("\x1a");
    terminal.wait_until("the shell", |output| {
        is_restored(output) && output.parser.screen().contents().contains("Stopped")
    });
    terminal.send("fg\n");
    terminal.wait_for("no revert found");
    terminal.send("7");
    terminal.wait_for("A bold claim.");
    terminal.send("\x03");
    terminal.wait_until("the shell", is_restored);
}

#[cfg(target_os = "linux")]
#[test]
fn a_terminal_that_closes_without_a_signal_ends_the_program() {
    use std::io::Read;

    let repo = sample();
    let pair = portable_pty::native_pty_system()
        .openpty(PtySize::default())
        .unwrap();
    // Not made the controlling terminal, so closing it sends nothing.
    let device = || {
        fs::File::options()
            .read(true)
            .write(true)
            .open(pair.master.tty_name().unwrap())
            .unwrap()
    };
    let mut child = repo
        .mergelog(&[])
        .env("TERM", "xterm")
        .stdin(device())
        .stdout(device())
        .stderr(device())
        .spawn()
        .unwrap();
    pair.master
        .try_clone_reader()
        .unwrap()
        .read_exact(&mut [0; 200])
        .unwrap();
    drop(pair);
    assert_eq!(child.wait().unwrap().code(), Some(129));
}

#[test]
fn the_theme_follows_the_terminals_answer_and_typing_is_not_lost() {
    let repo = sample();
    for (background, accent) in [
        ("ffff/ffff/ffff\x07", Color::Rgb(0x08, 0x60, 0xca)),
        ("00/00/00\x1b\\", Color::Rgb(0x61, 0xaf, 0xef)),
    ] {
        let mut terminal = opened(repo.mergelog(&[]).env("COLORTERM", "truecolor"));
        terminal.send(&format!("ret\x1b]11;rgb:{background}ry"));
        terminal.wait_for("> retry ");
        terminal.wait_until("the theme", |output| {
            sent(output, "\x1b]11;?")
                && output.parser.screen().cell(0, 1).unwrap().fgcolor() == accent
        });
    }
}

#[test]
fn no_color_and_no_mouse_are_obeyed() {
    let repo = sample();
    repo.configure("mouse = false");
    let terminal = opened(repo.mergelog(&[]).env("NO_COLOR", "1"));
    let output = terminal.output.0.lock().unwrap();
    assert!(
        !sent(&output, "38;")
            && output.parser.screen().mouse_protocol_mode() == MouseProtocolMode::None
    );
}

#[test]
fn copy_uses_osc_52_and_open_uses_the_browser() {
    let repo = sample();
    let (browser, visited) = (repo.home("browser"), repo.home("visited"));
    fs::write(
        &browser,
        format!("#!/bin/sh\necho \"$1\" > {}\n", visited.display()),
    )
    .unwrap();
    fs::set_permissions(&browser, fs::Permissions::from_mode(0o755)).unwrap();
    assert!(
        repo.program("mkfifo")
            .arg(&visited)
            .status()
            .unwrap()
            .success()
    );
    let mut terminal = opened(
        repo.mergelog(&["7"])
            .env("BROWSER", &browser)
            .env("SSH_CONNECTION", "1"),
    );
    terminal.send("\ry");
    terminal.wait_for("Copied through the terminal");
    terminal.wait_until("OSC 52", |output| {
        sent(
            output,
            "\x1b]52;c;aHR0cHM6Ly9naXRodWIuY29tL2FjbWUva2l0ZS9wdWxsLzEy",
        )
    });
    terminal.send("o");
    terminal.wait_for("Opening https://github.com/acme/kite/pull/12");
    assert_eq!(
        fs::read_to_string(visited).unwrap(),
        "https://github.com/acme/kite/pull/12\n"
    );
}

#[test]
fn moving_through_a_partial_clone_downloads_nothing() {
    let repo = Repo::new();
    for number in 1..=2 {
        repo.write("notes.txt", format!("text {number}\n"))
            .commit(&format!("Change (#{number})"));
    }
    repo.git(&["config", "uploadpack.allowFilter", "true"]);
    repo.git(&[
        "clone",
        "-q",
        "--bare",
        "--filter=blob:none",
        &format!("file://{}", repo.dir.display()),
        "../partial",
    ]);
    let partial = repo.at("../partial");
    let mut terminal = opened(partial.mergelog(&[]).env("GIT_ALLOW_PROTOCOL", "file"));
    terminal.send("\td");
    terminal.wait_for("git fetched");
    let before = contents(&partial.dir);
    terminal.send("j");
    terminal.wait_for("Ask for the diff");
    assert!(contents(&partial.dir) == before);
    terminal.send("d");
    terminal.wait_for("-start");
}

#[test]
fn commands_use_the_pager_and_a_dumb_terminal_gets_a_plain_list() {
    let repo = sample();
    repo.configure("theme = 'dark'");
    let paged = Terminal::start(
        repo.mergelog(&["list"])
            .env("PAGER", "sed 's/^/paged /'")
            .env("FORCE_HYPERLINK", "1"),
        100,
        24,
    );
    paged.wait_for("paged #12");
    paged.wait_until("a link and a colour", |output| {
        sent(output, "\x1b]8;;https://github.com/acme/kite/pull/12") && sent(output, "\x1b[38;5;")
    });
    let dumb = Terminal::start(repo.mergelog(&[]).env("TERM", "dumb"), 100, 24);
    dumb.wait_until("a plain list", |output| {
        sent(output, "Start") && !sent(output, "\x1b")
    });
}

#[test]
fn damage_that_is_met_while_browsing_rebuilds_the_cache() {
    let repo = sample();
    repo.run(&["list"]);
    // Only a search for words reads this text.
    for (path, mut bytes) in contents(&repo.home("cache")) {
        if let Some(at) = bytes.windows(4).position(|word| word == b"bold") {
            bytes[at] = b'c';
            fs::write(path, bytes).unwrap();
        }
    }
    let log = repo.home("log");
    let mut terminal = opened(repo.mergelog(&[]).env("MERGELOG_LOG", &log));
    terminal.send("bold");
    terminal.wait_for("A bold claim.");
    assert!(
        fs::read_to_string(log)
            .unwrap()
            .contains("it is damaged, so it is rebuilt")
    );
}

#[test]
fn a_commit_opens_with_its_git_note() {
    let repo = sample();
    repo.git(&["notes", "add", "-m", "Tested in a gale", "HEAD^2"]);
    let mut terminal = opened(&repo.mergelog(&[]));
    terminal.send("\rc");
    terminal.wait_for("Tested in a gale");
    terminal.send("\r");
    terminal.wait_for("files changed");
    terminal.wait_for("Tested in a gale");
}

#[test]
fn wide_characters_behind_the_help_leave_its_border_whole() {
    let repo = Repo::new();
    for (number, start) in (1..=20).zip(["", "a"].into_iter().cycle()) {
        repo.commit(&format!("{start}日本語の長い題名です (#{number})"));
    }
    let mut terminal = Terminal::start(&repo.mergelog(&[]), 139, 24);
    terminal.wait_for("no revert found");
    terminal.send("\x1bOP");
    terminal.wait_until("the popup's left border", |output| {
        let cell = |row| output.parser.screen().cell(row, 15);
        (2..22).all(|row| cell(row).is_some_and(|cell| cell.contents() == "│"))
    });
}

#[test]
fn a_topics_merge_shows_its_summary_and_branches_are_offered() {
    let repo = Repo::new();
    let message = "Merge branch 'aq/knots'\n\nKnots hold\nin rain.\n\n* aq/knots:\n  Tie knots";
    repo.merge(message, |repo| _ = repo.commit("Tie knots"));
    for branch in ["refs/remotes/origin/stable-1.9", "refs/heads/stable-1.10"] {
        repo.git(&["update-ref", branch, "HEAD"]);
    }
    assert!(
        repo.run(&["list"])
            .out
            .contains("aq/knots: Knots hold in rain.")
    );
    assert_eq!(repo.show("HEAD")["title"], "Merge branch 'aq/knots'");
    let mut terminal = opened(&repo.mergelog(&[]));
    terminal.wait_for("aq/knots: Knots hold in rain.");
    terminal.send("in:sta");
    terminal.wait_for("stable-1.10  stable-1.9");
}
