//! A scratch repository with its own home, cache and clock.

#[cfg(unix)]
pub mod pty;

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::rc::Rc;

use serde_json::Value;

pub struct Run {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.stdin(Stdio::null()).output().unwrap();
        Self {
            code: output.status.code(),
            out: String::from_utf8_lossy(&output.stdout).into_owned(),
            err: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }

    #[track_caller]
    pub fn assert_refused(&self, cause: &str) {
        assert!(
            self.code == Some(2)
                && self.out.is_empty()
                && self.err.contains(cause)
                && self.err.lines().count() == 1,
            "{:?}: {}",
            self.code,
            self.err
        );
    }
}

#[derive(Clone)]
pub struct Repo {
    home: Rc<tempfile::TempDir>,
    pub dir: PathBuf,
    clock: Rc<Cell<i64>>,
}

impl Repo {
    pub fn init(options: &[&str]) -> Self {
        let home = Rc::new(tempfile::tempdir().unwrap());
        let repo = Self {
            dir: dunce::canonicalize(home.path()).unwrap().join("kite"),
            home,
            clock: Rc::new(Cell::new(1_700_000_000)),
        };
        fs::create_dir(&repo.dir).unwrap();
        repo.git(&[&["init", "-q", "-b", "main"], options].concat());
        repo
    }

    /// With one commit, and a remote on GitHub.
    pub fn new() -> Self {
        let repo = Self::init(&[]);
        repo.git(&[
            "remote",
            "add",
            "origin",
            "https://github.com/acme/kite.git",
        ]);
        repo.write("notes.txt", "start\n").commit("Start");
        repo
    }

    /// Another folder under the same home.
    pub fn at(&self, relative: &str) -> Self {
        Self {
            dir: self.dir.join(relative),
            ..self.clone()
        }
    }

    pub fn home(&self, relative: &str) -> PathBuf {
        self.home.path().join(relative)
    }

    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        let inherited = std::env::vars_os().map(|(name, _)| name.to_string_lossy().into_owned());
        let unwanted = [
            "GIT_", "CLICOLOR", "COLOR", "NO_COLOR", "TMUX", "DISPLAY", "WAYLAND", "PAGER", "LESS",
            "BROWSER", "SSH_",
        ];
        inherited
            .filter(|name| unwanted.iter().any(|start| name.starts_with(start)))
            .for_each(|name| _ = command.env_remove(name));
        command
            .current_dir(&self.dir)
            .env("HOME", self.home.path())
            .env("GIT_CONFIG_NOSYSTEM", "1");
        command
            .env("XDG_CACHE_HOME", self.home("cache"))
            .env("XDG_DATA_HOME", self.home("data"))
            .env("XDG_CONFIG_HOME", self.home("config"));
        for role in ["AUTHOR", "COMMITTER"] {
            command
                .env(format!("GIT_{role}_NAME"), "Ada Quill")
                .env(format!("GIT_{role}_EMAIL"), "ada@example.invalid");
            command.env(
                format!("GIT_{role}_DATE"),
                format!("{} +0000", self.clock.get()),
            );
        }
        command
    }

    #[track_caller]
    pub fn git_with_input(&self, arguments: &[&str], input: &[u8]) -> String {
        self.clock.set(self.clock.get() + 3600);
        let mut git = self.program("git");
        git.args([
            "-c",
            "protocol.file.allow=always",
            "-c",
            "gc.auto=0",
            "-c",
            "maintenance.auto=false",
        ])
        .args(arguments);
        let mut git = git
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        git.stdin.take().unwrap().write_all(input).unwrap();
        let output = git.wait_with_output().unwrap();
        assert!(
            output.status.success(),
            "git {arguments:?}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8_lossy(&output.stdout).trim().to_owned()
    }

    #[track_caller]
    pub fn git(&self, arguments: &[&str]) -> String {
        self.git_with_input(arguments, b"")
    }

    pub fn wait_days(&self, days: i64) {
        self.clock.set(self.clock.get() + days * 86_400);
    }

    pub fn head(&self) -> String {
        self.git(&["rev-parse", "HEAD"])
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.dir.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self.git(&["add", "-A"]);
        self
    }

    /// The file of an object that is in no pack.
    pub fn loose_object(&self, revision: &str) -> PathBuf {
        let id = self.git(&["rev-parse", revision]);
        self.dir.join(".git/objects").join(&id[..2]).join(&id[2..])
    }

    /// Adds many commits to a branch at once. Each is its message, and perhaps orders to `git fast-import`.
    pub fn import(&self, branch: &str, commits: impl IntoIterator<Item = (String, String)>) {
        let mut script = String::new();
        let mut from = format!("from {}\n", self.git(&["rev-parse", branch]));
        for (message, orders) in commits {
            self.clock.set(self.clock.get() + 1);
            script += &format!(
                "commit refs/heads/{branch}\ncommitter Ada Quill <ada@example.invalid> {} +0000\n\
                 data {}\n{message}\n{}{orders}\n",
                self.clock.get(),
                message.len(),
                std::mem::take(&mut from),
            );
        }
        self.git_with_input(&["fast-import", "--quiet"], script.as_bytes());
    }

    pub fn configure(&self, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.home("config/mergelog")).unwrap();
        fs::write(self.home("config/mergelog/config.toml"), content).unwrap();
    }

    pub fn commit(&self, message: &str) -> String {
        self.git_with_input(
            &[
                "commit",
                "-q",
                "--allow-empty",
                "--cleanup=verbatim",
                "-F",
                "-",
            ],
            message.as_bytes(),
        );
        self.head()
    }

    /// Merges whatever `work` commits, and returns the merge.
    pub fn merge(&self, message: &str, work: impl FnOnce(&Self)) -> String {
        let (base, branch) = (self.head(), self.git(&["branch", "--show-current"]));
        self.git(&["checkout", "-q", "--detach"]);
        work(self);
        let merge = self.git_with_input(
            &["commit-tree", "HEAD^{tree}", "-p", &base, "-p", "HEAD"],
            message.as_bytes(),
        );
        self.git(
            &[
                "checkout",
                "-q",
                if branch.is_empty() { "--detach" } else { "-B" },
            ]
            .into_iter()
            .chain((!branch.is_empty()).then_some(&*branch))
            .chain([&*merge])
            .collect::<Vec<_>>(),
        );
        merge
    }

    /// A GitHub merge of one commit. `text` is the title and the description.
    pub fn pull(&self, number: u32, text: &str) -> String {
        self.pull_from(number, "topic", text)
    }

    pub fn pull_from(&self, number: u32, branch: &str, text: &str) -> String {
        self.merge(
            &format!("Merge pull request #{number} from quill/{branch}\n\n{text}"),
            |repo| _ = repo.commit(&format!("Step n{number}")),
        )
    }

    pub fn mergelog(&self, arguments: &[&str]) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_mergelog"));
        command.args(arguments);
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        Run::of(&mut self.mergelog(arguments))
    }

    #[track_caller]
    pub fn json(&self, arguments: &[&str]) -> Vec<Value> {
        let run = self.run(&[&["--json"], arguments].concat());
        assert!(
            matches!(run.code, Some(0 | 1)),
            "{arguments:?}: {}",
            run.err
        );
        run.out
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    #[track_caller]
    pub fn show(&self, subject: &str) -> Value {
        self.json(&["show", subject]).remove(0)
    }

    /// One field of every entry that the command prints.
    #[track_caller]
    pub fn column(&self, field: &str, arguments: &[&str]) -> Value {
        self.json(arguments)
            .iter()
            .map(|entry| entry[field].clone())
            .collect()
    }

    #[track_caller]
    pub fn numbers(&self, query: &str) -> Value {
        self.column("number", &["list", query])
    }
}

/// Every file under a folder, with its bytes.
pub fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let children = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .map(|entry| entry.unwrap().path());
    children
        .flat_map(|path| {
            if path.is_dir() {
                contents(&path)
            } else {
                BTreeMap::from([(path.clone(), fs::read(path).unwrap())])
            }
        })
        .collect()
}

pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(31_134);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        max_shrink_iters: 16,
        ..Default::default()
    }
}
