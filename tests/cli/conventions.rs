//! Where git has a rule, mergelog follows it.

use serde_json::json;

use crate::support::{Repo, Run};

fn three_pulls() -> Repo {
    let repo = Repo::new();
    for (number, path) in [
        (1, "app/[id]/page.ts"),
        (2, "docs/guide.md"),
        (3, "app/i/main.c"),
    ] {
        let message = format!("Merge pull request #{number} from quill/topic\n\nAdd {path}");
        repo.merge(&message, |repo| {
            repo.write(path, "text\n").git(&["add", "-A"]);
            repo.commit("Work");
        });
    }
    repo
}

#[test]
fn pathspecs_take_magic_and_the_current_folder_is_no_pattern() {
    let repo = three_pulls();
    let numbers = |from: &str, paths: &[&str]| {
        repo.at(from)
            .column("number", &[&["list", "--"], paths].concat())
    };
    assert_eq!(numbers(".", &[":!docs"]), json!([3, 1, null]));
    assert_eq!(numbers(".", &["app", ":!*.[ch]"]), json!([1]));
    assert_eq!(numbers(".", &[":(glob)*/*.*"]), json!([2]));
    assert_eq!(numbers("app/[id]", &["*"]), json!([1]));
    assert_eq!(repo.numbers("path::!app"), json!([2, null]));
}

#[test]
fn an_absent_path_is_refused_alone_and_mentioned_among_others() {
    let repo = three_pulls();
    let run = repo.run(&["list", "--", "docs", "dcos"]);
    assert_eq!((run.code, run.out.lines().count()), (Some(0), 1));
    assert!(run.err.contains("no file or folder 'dcos'"), "{}", run.err);
    repo.run(&["list", "--", "dcos", "ap", ":!docs"])
        .assert_refused("no file or folder 'dcos' or 'ap'");
}

#[test]
fn a_commit_alone_and_what_a_merge_brought_are_ranges() {
    let repo = three_pulls();
    for range in ["HEAD~^!", "HEAD~^-", "HEAD~^-1"] {
        assert_eq!(repo.column("number", &["list", "--rev", range]), json!([2]));
        assert_eq!(repo.column("number", &["notes", range]), json!([2]));
    }
    repo.run(&["list", "--rev", "HEAD^-3"])
        .assert_refused("unknown revision 'HEAD^-3'");
}

#[test]
fn config_comes_from_wherever_git_takes_it() {
    let repo = three_pulls();
    repo.git(&["remote", "add", "fork", "https://github.com/finch/kite"]);
    let links_to_fork = |command: &mut std::process::Command| {
        let run = Run::of(command);
        assert_eq!(run.code, Some(0), "{}", run.err);
        run.out.contains("finch/kite/pull/3")
    };
    let show = || repo.mergelog(&["show", "3", "--json"]);
    assert!(!links_to_fork(&mut show()));
    assert!(links_to_fork(show().envs([
        ("GIT_CONFIG_COUNT", "1"),
        ("GIT_CONFIG_KEY_0", "Mergelog.Remote"),
        ("GIT_CONFIG_VALUE_0", "fork"),
    ])));
    Run::of(show().env("GIT_CONFIG_COUNT", "1")).assert_refused("cannot read git's config");

    let alias = format!("alias.ml=!'{}'", env!("CARGO_BIN_EXE_mergelog"));
    let through_git = [
        "-c",
        &alias,
        "-c",
        "mergelog.remote=fork",
        "ml",
        "show",
        "3",
        "--json",
    ];
    assert!(links_to_fork(repo.program("git").args(through_git)));

    std::fs::write(repo.home("forks"), "[mergelog]\nremote = fork\n").unwrap();
    for (owner, applies) in [("nobody", false), ("finch", true)] {
        let key = format!("includeIf.hasconfig:remote.*.url:https://github.com/{owner}/**.path");
        repo.git(&["config", "--global", &key, "forks"]);
        assert_eq!(links_to_fork(&mut show()), applies);
    }
}

#[test]
fn the_repositorys_config_wins_over_the_users_and_a_mailmap_may_be_in_the_home_folder() {
    let repo = three_pulls();
    for (file, scope) in [("Near", "--local"), ("Far", "--global")] {
        std::fs::write(repo.home(file), format!("{file} <ADA@example.invalid>\n")).unwrap();
        repo.git(&["config", scope, "mailmap.file", &format!("~/{file}")]);
    }
    repo.commit("Direct");
    assert_eq!(repo.column("author", &["list", "Direct"]), json!(["Near"]));
}

#[test]
fn colour_can_be_forced_into_a_pipe() {
    let repo = three_pulls();
    let is_coloured = |arguments: &[&str], variables: &[(&str, &str)]| {
        Run::of(repo.mergelog(arguments).envs(variables.iter().copied()))
            .out
            .contains('\x1b')
    };
    let forced = ("CLICOLOR_FORCE", "1");
    assert!(is_coloured(&["list"], &[forced]));
    assert!(!is_coloured(&["list"], &[("CLICOLOR_FORCE", "0")]));
    assert!(!is_coloured(&["list"], &[forced, ("NO_COLOR", "1")]));
    assert!(!is_coloured(&["list", "--color=never"], &[forced]));
    assert!(!is_coloured(&["list", "--json"], &[forced]));
}

#[cfg(unix)]
mod on_a_terminal {
    use super::*;
    use crate::support::pty::Terminal;

    /// What `list` shows, and whether its first row has a colour.
    fn list_on_screen(repo: &Repo) -> (String, bool) {
        let terminal = Terminal::start(&repo.mergelog(&["list", "Add"]), 100, 24);
        terminal.wait_for("page.ts");
        let row = std::cell::RefCell::default();
        terminal.wait_until("the screen", |output| {
            let screen = output.parser.screen();
            let mut cells = (0..40).filter_map(|column| screen.cell(0, column));
            let is_coloured = cells.any(|cell| cell.fgcolor() != vt100::Color::Default);
            row.replace((screen.contents(), is_coloured));
            true
        });
        row.into_inner()
    }

    #[test]
    fn the_pager_setting_is_a_command_or_any_of_gits_booleans() {
        let repo = three_pulls();
        repo.configure("theme = 'dark'");
        repo.git(&["config", "core.pager", "sed s/^/core/"]);
        for (value, start) in [
            ("yes", "core"),
            ("On", "core"),
            ("1", "core"),
            ("no", "#"),
            ("0", "#"),
            ("", "#"),
            ("sed s/^/own/", "own"),
        ] {
            repo.git(&["config", "pager.mergelog", value]);
            let (screen, _) = list_on_screen(&repo);
            assert!(screen.starts_with(start), "{value}: {screen}");
        }
    }

    #[test]
    fn color_ui_switches_colour_off() {
        let repo = three_pulls();
        repo.configure("theme = 'dark'");
        repo.git(&["config", "pager.mergelog", "false"]);
        for (value, wanted) in [
            ("auto", true),
            ("Never", false),
            ("off", false),
            ("true", true),
        ] {
            repo.git(&["config", "color.ui", value]);
            assert_eq!(list_on_screen(&repo).1, wanted, "{value}");
        }
    }

    #[test]
    fn the_first_browser_that_works_gets_the_address() {
        let repo = three_pulls();
        repo.configure("theme = 'dark'");
        let browsers = "no-such-browser:false:sh -c 'echo \"$0 $1\" >/dev/tty' %s opened";
        let mut terminal = Terminal::start(repo.mergelog(&[]).env("BROWSER", browsers), 100, 24);
        terminal.wait_for("main.c");
        terminal.send("\ro");
        terminal.wait_until("the browser's words", |output| {
            String::from_utf8_lossy(&output.bytes).contains("kite/pull/3 opened")
        });
    }
}

#[test]
fn what_looks_like_an_option_is_refused_with_a_tip_that_works() {
    let repo = three_pulls();
    assert_eq!(repo.run(&["list", "-n:5"]).code, Some(2));
    let run = repo.run(&["list", "add", "-guide"]);
    assert!(
        run.code == Some(2) && run.err.contains("' -guide'") && !run.err.contains("-- -g"),
        "{}",
        run.err
    );
    assert_eq!(
        repo.column("number", &["list", "is:pr", " -guide"]),
        json!([3, 1])
    );
}
