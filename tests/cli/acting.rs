//! `--pick`, the editor and the user's commands, in a real pseudo-terminal.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;

use crate::support::pty::Terminal;
use crate::support::{Repo, Run};

const TITLE: &str = "Tie knots; $(touch ran) `touch ran` 'twice'";

fn sample() -> Repo {
    let repo = Repo::new();
    repo.write("knot.c", "int slack;\n")
        .commit("--output=ran (#11)");
    repo.write("knot.c", "int slack;\nint bowline;\n")
        .commit(&format!("{TITLE} (#12)"));
    repo
}

/// Runs a script in which `$M` is the program.
fn in_shell(repo: &Repo, script: &str) -> Terminal {
    let mut shell = repo.program("sh");
    shell
        .args(["-c", script])
        .env("M", env!("CARGO_BIN_EXE_mergelog"));
    let terminal = Terminal::start(&shell, 120, 30);
    terminal.wait_for("no revert found");
    terminal
}

fn with_command(repo: &Repo, rest: &str) -> Terminal {
    repo.configure(format!("[[commands]]\nkey = 'X'\nname = 'try it'\n{rest}"));
    let mut terminal = in_shell(
        repo,
        r#"trap : INT; was=$(stty -g); "$M"; [ "$was" = "$(stty -g)" ] && echo same modes"#,
    );
    terminal.send("\t");
    terminal
}

#[test]
fn pick_prints_the_choice_to_a_pipe_and_nothing_when_quit() {
    let repo = sample();
    for (options, keys, wanted) in [
        ("", "\r", format!("<{}> 0", repo.head())),
        ("--format '{number}'", "11\r", "<11> 0".to_owned()),
        ("--format '{number}'", "\tj\r", "<11> 0".to_owned()),
        ("", "\x03", "<> 130".to_owned()),
    ] {
        let script = format!(r#"got=$("$M" --pick {options} </dev/null); echo "<$got> $?""#);
        let mut terminal = in_shell(&repo, &script);
        terminal.send(keys);
        terminal.wait_for(&wanted);
    }
    Run::of(repo.mergelog(&["--pick"]).env("TERM", "dumb")).assert_refused("needs a terminal");
    repo.run(&["show", "12", "--pick"]).assert_refused("--pick");
}

#[test]
fn the_editor_opens_where_the_line_is_today() {
    let repo = sample();
    repo.write("knot.c", "// New\nint slack;\nint bowline;\n")
        .commit("Explain");
    let mut terminal = in_shell(&repo, r#"GIT_EDITOR='read word; echo "$word"' "$M" 12"#);
    terminal.send("\rd");
    terminal.wait_for("+int bowline");
    terminal.send("e");
    terminal.wait_until("the editor", |it| !it.parser.screen().alternate_screen());
    terminal.send("typed\n");
    terminal.wait_for("+int bowline");
    terminal.send("O");
    terminal.wait_for("typed +3 /");
    fs::remove_file(repo.dir.join("knot.c")).unwrap();
    terminal.send("q");
    terminal.wait_for("+int bowline");
    terminal.send("e");
    terminal.wait_for("knot.c is not in the work tree");
}

/// Opens the diff of #13, and returns the arguments that the editor gets for it.
fn edited(repo: &Repo) -> Vec<u8> {
    let script = r#"GIT_EDITOR='printf "%s " >"$HOME/got"' "$M" 13; echo over"#;
    let mut terminal = in_shell(repo, script);
    terminal.send("\rd");
    terminal.wait_for("+int hitch");
    terminal.send("e");
    terminal.wait_until("the editor's end", |output| {
        let enters = |bytes: &&[u8]| *bytes == b"\x1b[?1049h";
        output.bytes.windows(8).filter(enters).count() == 2
    });
    let got = fs::read(repo.home("got")).unwrap();
    let root = repo.dir.as_os_str().as_bytes();
    [&got[..3], got[3..].strip_prefix(root).unwrap()].concat()
}

#[test]
fn the_editor_gets_a_name_as_git_stores_it() {
    let names: &[[&[u8]; 2]] = &[
        [b"a\tb.c", b"a b.c"],
        // Other systems refuse such a name.
        #[cfg(target_os = "linux")]
        [b"caf\xe9.c", b"caf\xe8.c"],
    ];
    for &[name, lookalike] in names {
        let repo = sample();
        for (name, title) in [(lookalike, "Look alike"), (name, "Hitch (#13)")] {
            fs::write(repo.dir.join(OsStr::from_bytes(name)), "int hitch;\n").unwrap();
            repo.git(&["add", "-A"]);
            repo.commit(title);
        }
        assert_eq!(edited(&repo), [b"+1 /", name, b" "].concat());
    }
}

#[test]
fn the_editor_follows_a_file_through_its_later_names() {
    let repo = sample();
    let text = "int hitch;\nint bend;\nint splice;\n";
    repo.write("rig/a.c", text).commit("Hitch (#13)");
    repo.merge("Merge branch 'move'", |repo| {
        repo.git(&["mv", "rig/a.c", "b.c"]);
        repo.write("b.c", format!("// New\n{text}")).commit("Move");
    });
    // Another file has the first name for a while.
    repo.write("rig/a.c", "int other;\n").commit("Add");
    repo.git(&["mv", "rig/a.c", "rig/other.c"]);
    repo.git(&["mv", "b.c", "c\t.c"]);
    repo.commit("Move both");
    assert_eq!(edited(&repo), b"+2 /c\t.c ");
    repo.git(&["mv", "c\t.c", "staged.c"]);
    assert_eq!(edited(&repo), b"+2 /staged.c ");
}

#[test]
fn a_command_gets_whole_arguments_and_no_value_becomes_an_option() {
    let repo = sample();
    let mut terminal = with_command(
        &repo,
        r#"run = ["sh", "-c", 'printf "%s\n" "$@" >../got', "sh", "{commit}", "{title}"]"#,
    );
    terminal.send("X");
    terminal.wait_for("try it is done");
    let got = fs::read_to_string(repo.dir.join("../got")).unwrap();
    assert_eq!(got, format!("{}\n{TITLE}\n", repo.head()));

    let mut terminal = with_command(
        &repo,
        r#"run = ["sh", "-c", 'printf %s "$1" >../got', "sh", "{title}"]"#,
    );
    terminal.send("jX");
    terminal.wait_for("try it is done");
    let got = fs::read_to_string(repo.dir.join("../got")).unwrap();
    assert_eq!(got, "--output=ran");

    let mut terminal = with_command(&repo, r#"run = ["git", "log", "{title}"]"#);
    terminal.send("jX");
    terminal.wait_for("try it was not run: a value would be read as an option");
    assert!(!repo.dir.join("ran").exists());

    let mut terminal = with_command(
        &repo,
        r#"run = ["true", "--title={title}", "--", "{title}"]"#,
    );
    terminal.send("jX");
    terminal.wait_for("try it is done");
}

#[test]
fn a_command_waits_for_a_yes_and_the_list_shows_what_it_did() {
    let repo = sample();
    let mut terminal = with_command(
        &repo,
        "run = ['git', 'tag', 'v1.0.0', '{commit}']\nconfirm = true",
    );
    terminal.send("X");
    terminal.wait_for("Run try it on #12? (y/N)");
    terminal.send("\r");
    terminal.wait_for("try it was not run");
    assert_eq!(repo.git(&["tag"]), "");
    terminal.send("Xy");
    terminal.wait_for("shipped in v1.0.0");
}

#[test]
fn the_terminal_is_restored_whatever_the_command_does() {
    let repo = sample();
    for (script, keys, wanted) in [
        (
            r#"stty raw -echo; printf "\033[?1049h\033[?25l\033[?1003h"; kill -9 $$"#,
            "",
            "failed (signal: 9",
        ),
        ("echo waiting; read line", "\x03", "failed (signal: 2"),
        (
            r#"sh -ic "kill -9 \$\$"; exit 3"#,
            "",
            "failed (exit status: 3)",
        ),
    ] {
        let mut terminal = with_command(&repo, &format!("run = ['sh', '-c', '{script}']"));
        terminal.send("X");
        if !keys.is_empty() {
            terminal.wait_for("waiting");
            terminal.send(keys);
        }
        terminal.wait_for(wanted);
        terminal.send("q");
        terminal.wait_for("same modes");
        terminal.wait_until("the usual screen", |output| {
            let screen = output.parser.screen();
            !screen.alternate_screen() && !screen.hide_cursor()
        });
    }
    let mut terminal = with_command(&repo, "run = ['no-such-program']");
    terminal.send("X");
    terminal.wait_for("cannot start 'no-such-program'");
}

#[test]
fn keys_that_are_typed_while_a_command_runs_are_dropped() {
    let repo = sample();
    let script = "echo run >>../runs; echo waiting; until [ -e ../go ]; do sleep 0.02; done";
    let mut terminal = with_command(
        &repo,
        &format!("run = ['sh', '-c', '{script}']\nconfirm = true"),
    );
    terminal.send("Xy");
    terminal.wait_for("waiting");
    terminal.send("Xy\nXy.");
    terminal.wait_for("Xy.");
    fs::write(repo.dir.join("../go"), "").unwrap();
    terminal.wait_for("try it is done");
    terminal.send("q");
    terminal.wait_for("same modes");
    assert_eq!(
        fs::read_to_string(repo.dir.join("../runs")).unwrap(),
        "run\n"
    );
}
