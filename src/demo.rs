//! The sample history: a script in `assets/`, played into a real repository in a temporary folder.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::git::ScratchRepo;
use crate::model::{ObjectId, Person};

const SCRIPT: &str = include_str!("../assets/demo.toml");
const HOUR: i64 = 3600;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Script {
    remote: String,
    start: i64,
    people: HashMap<String, String>,
    change: Vec<Step>,
}

/// The script's opening comment explains the fields.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Step {
    by: String,
    title: String,
    pr: Option<u32>,
    from: Option<String>,
    on: Option<String>,
    forward: Option<String>,
    tag: Option<String>,
    undo: Option<u32>,
    pick: Option<u32>,
    #[serde(default)]
    body: String,
    #[serde(default)]
    commits: Vec<String>,
    #[serde(default)]
    edit: Vec<[String; 3]>,
    rename: Option<[String; 2]>,
}

#[derive(Clone, Default)]
struct Branch {
    tip: Option<ObjectId>,
    files: BTreeMap<String, String>,
}

pub struct Demo {
    folder: tempfile::TempDir,
}

impl Demo {
    pub fn create() -> Result<Self> {
        let folder = tempfile::Builder::new()
            .prefix("mergelog-demo-")
            .tempdir()
            .context("cannot make a folder for the demo; set TMPDIR to a writable one")?;
        let script: Script = toml::from_str(SCRIPT)?;
        let mut player = Player {
            repo: ScratchRepo::create(folder.path(), &script.remote)?,
            script: &script,
            branches: HashMap::new(),
            now: script.start,
        };
        script.change.iter().try_for_each(|step| {
            player
                .play(step)
                .with_context(|| format!("cannot write the demo's '{}'", step.title))
        })?;
        Ok(Self { folder })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

struct Player<'a> {
    repo: ScratchRepo,
    script: &'a Script,
    branches: HashMap<&'a str, Branch>,
    now: i64,
}

impl<'a> Player<'a> {
    fn play(&mut self, step: &'a Step) -> Result<()> {
        let name = step.on.as_deref().unwrap_or("main");
        // A release branch starts at the tag with its version.
        let start = format!("v{}.0", name.trim_start_matches("release-"));
        let base = self
            .branches
            .get(name)
            .or(self.branches.get(&*start))
            .cloned()
            .unwrap_or_default();
        let mut files = base.files.clone();
        self.edit(step, false, &mut files)?;
        self.now += 61 * HOUR;
        let person = Person {
            name: self
                .script
                .people
                .get(&step.by)
                .context("unknown author")?
                .clone(),
            email: format!("{}@example.invalid", step.by),
        };
        let text = format!("{}\n\n{}", step.title, step.body.trim());
        let forwarded = step
            .forward
            .as_ref()
            .and_then(|it| self.branches.get(&**it)?.tip);
        let parents = Vec::from_iter(base.tip.into_iter().chain(forwarded));
        let tip = match (step.pr, &step.from) {
            (Some(number), Some(topic)) => {
                let mut head = parents.clone();
                let messages = if step.commits.is_empty() {
                    std::slice::from_ref(&step.title)
                } else {
                    &step.commits
                };
                for message in messages {
                    head =
                        vec![
                            self.repo
                                .commit(&head, &files, &person, self.now - HOUR, message)?,
                        ];
                }
                let message = format!(
                    "Merge pull request #{number} from {}/{topic}\n\n{text}",
                    step.by
                );
                self.repo.commit(
                    &[parents, head].concat(),
                    &files,
                    &person,
                    self.now,
                    &message,
                )?
            }
            (Some(number), None) => self.repo.commit(
                &parents,
                &files,
                &person,
                self.now,
                &text.replacen('\n', &format!(" (#{number})\n"), 1),
            )?,
            (None, _) => self
                .repo
                .commit(&parents, &files, &person, self.now, &text)?,
        };
        let branch = Branch {
            tip: Some(tip),
            files,
        };
        self.repo.point(&format!("refs/heads/{name}"), tip)?;
        if let Some(tag) = &step.tag {
            self.repo.point(&format!("refs/tags/{tag}"), tip)?;
            self.branches.insert(tag, branch.clone());
        }
        self.branches.insert(name, branch);
        Ok(())
    }

    fn edit(
        &self,
        step: &Step,
        backwards: bool,
        files: &mut BTreeMap<String, String>,
    ) -> Result<()> {
        for (number, flips) in [(step.undo, true), (step.pick, false)] {
            if let Some(other) = self
                .script
                .change
                .iter()
                .find(|other| number.is_some() && other.pr == number)
            {
                self.edit(other, backwards != flips, files)?;
            }
        }
        for [path, old, new] in &step.edit {
            let (old, new) = if backwards { (new, old) } else { (old, new) };
            let content = files.entry(path.clone()).or_default();
            let at = if old.is_empty() {
                content.len()
            } else {
                content
                    .find(old)
                    .with_context(|| format!("{path} lacks '{old}'"))?
            };
            content.replace_range(at..at + old.len(), new);
        }
        if let Some([from, to]) = &step.rename {
            let content = files.remove(from).context("no file to rename")?;
            files.insert(to.clone(), content);
        }
        Ok(())
    }
}
