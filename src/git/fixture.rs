//! Repositories made by the git program, which this folder's tests compare themselves with.

use std::io::{Seek, Write};
use std::path::Path;
use std::process::Command;

use super::location::Location;
use super::repo::Repo;
use crate::model::ObjectId;

pub struct Fixture(tempfile::TempDir);

impl Fixture {
    pub fn new() -> Self {
        let fixture = Self(tempfile::tempdir().unwrap());
        fixture.git(&["init", "-q", "-b", "main"]);
        fixture
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn open(&self) -> Repo {
        Repo::open(Location::Exactly(self.path().join(".git"))).unwrap()
    }

    pub fn git(&self, arguments: &[&str]) -> String {
        self.git_reading(arguments, b"")
    }

    pub fn git_reading(&self, arguments: &[&str], input: &[u8]) -> String {
        let mut stdin = tempfile::tempfile().unwrap();
        stdin.write_all(input).unwrap();
        stdin.rewind().unwrap();
        let output = Command::new("git")
            .current_dir(self.path())
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .env("GIT_CONFIG_GLOBAL", self.path().join("no-such-file"))
            .args([
                "-c",
                "user.name=Ada Quill",
                "-c",
                "user.email=ada@example.invalid",
            ])
            .args(arguments)
            .stdin(stdin)
            .output()
            .unwrap();
        let complaint = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "git {arguments:?}: {complaint}");
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }

    /// Commits whatever is in the work tree.
    pub fn commit(&self, message: &str) -> ObjectId {
        self.git(&["add", "-A"]);
        self.git(&["commit", "-q", "--allow-empty", "-m", message]);
        self.id("HEAD")
    }

    pub fn id(&self, revision: &str) -> ObjectId {
        ObjectId::from_hex(self.git(&["rev-parse", revision]).trim().as_bytes()).unwrap()
    }
}

/// The same choices on every run.
pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 += 1;
        (twox_hash::XxHash3_64::oneshot(&self.0.to_le_bytes()) % bound as u64) as usize
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}

/// Builds many commits on `main` with one run of `git fast-import`.
#[derive(Default)]
pub struct Import(String);

impl Import {
    pub fn commit(&mut self) -> &mut Self {
        self.0 += "commit refs/heads/main\ncommitter A <a@example.invalid> 1 +0000\ndata 0\n";
        self
    }

    pub fn put(&mut self, mode: &str, path: &str, text: &str) -> &mut Self {
        self.0 += &match mode {
            "160000" => format!("M {mode} {:040x} {path}\n", text.len() + 1),
            _ => format!("M {mode} inline {path}\ndata {}\n{text}\n", text.len()),
        };
        self
    }

    pub fn delete(&mut self, path: &str) -> &mut Self {
        self.0 += &format!("D {path}\n");
        self
    }

    /// The repository, and each commit with its tree, oldest first.
    pub fn finish(&self) -> (Fixture, Vec<(ObjectId, ObjectId)>) {
        let fixture = Fixture::new();
        fixture.git_reading(&["fast-import", "--quiet"], self.0.as_bytes());
        let id = |hex: &str| ObjectId::from_hex(hex.as_bytes()).unwrap();
        let log = fixture.git(&["log", "--reverse", "--format=%H %T"]);
        let pairs = log.lines().map(|line| line.split_once(' ').unwrap());
        let commits = pairs.map(|(commit, tree)| (id(commit), id(tree))).collect();
        (fixture, commits)
    }
}
