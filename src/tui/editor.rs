//! The command that opens git's editor at a line.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use super::program;
use crate::git::Repo;
use crate::limits;
use crate::model::ObjectId;
use crate::render::Spot;

/// The editors that don't take `+LINE FILE`, with what they take.
const OTHER_SPELLINGS: &[(&[&str], &[&str])] = &[
    (
        &["code", "code-insiders", "codium", "cursor"],
        &["--goto", "FILE:LINE"],
    ),
    (&["subl", "zed", "hx", "helix"], &["FILE:LINE"]),
    (
        &["idea", "pycharm", "clion", "goland", "kate", "mate"],
        &["--line", "LINE", "FILE"],
    ),
    (&["notepad"], &["FILE"]),
];

pub fn command(repo: &Repo, spot: &Spot, commit: Option<ObjectId>) -> Result<Command> {
    let absent = || {
        format!(
            "{} is not in the work tree",
            String::from_utf8_lossy(&spot.path)
        )
    };
    let file = repo.file_today(&spot.path, commit);
    let file = file.with_context(|| format!("{}, and git cannot tell where it went", absent()))?;
    let file = file.with_context(absent)?;
    let editor = chosen(repo);
    let words = shell_words::split(&editor)
        .with_context(|| format!("cannot read the editor '{editor}'; check core.editor"))?;
    let name = words
        .first()
        .context("the editor is blank; set core.editor")?;
    // As in git, the shell reads the editor's command, and the file's name is only an argument.
    let mut command = program::named(if cfg!(unix) { "sh" } else { name });
    if cfg!(unix) {
        command.args(["-c", &format!("{editor} \"$@\""), &editor]);
    } else {
        command.args(&words[1..]);
    }
    let line = match read_small(&file) {
        Ok(contents) => line_today(&contents, spot),
        Err(error) => {
            log::warn!("cannot look for the line in {}: {error:#}", file.display());
            spot.number as usize
        }
    };
    command.args(arguments(name, &file, line));
    Ok(command)
}

/// In the order of git-var(1).
fn chosen(repo: &Repo) -> String {
    let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
    let editor = variable("GIT_EDITOR")
        .or_else(|| repo.config_value("core.editor"))
        .or_else(|| variable("VISUAL"))
        .or_else(|| variable("EDITOR"));
    editor.unwrap_or_else(|| "vi".to_owned())
}

fn arguments(program: &str, file: &Path, line: usize) -> Vec<OsString> {
    let name = Path::new(program).file_stem().unwrap_or_default();
    let known = OTHER_SPELLINGS
        .iter()
        .find(|(names, _)| names.iter().any(|it| name.eq_ignore_ascii_case(it)));
    let spelling = known.map_or(&["+LINE", "FILE"][..], |(_, spelling)| spelling);
    let fill = |word: &&str| {
        let word = word.replace("LINE", &line.to_string());
        match word.strip_prefix("FILE") {
            Some(rest) => OsString::from_iter([file.as_os_str(), rest.as_ref()]),
            None => word.into(),
        }
    };
    spelling.iter().map(fill).collect()
}

fn read_small(file: &Path) -> Result<String> {
    anyhow::ensure!(
        file.metadata()?.len() <= limits::DIFF_FILE_BYTES as u64,
        "it is too large"
    );
    Ok(String::from_utf8_lossy(&std::fs::read(file)?).into_owned())
}

/// Later changes may have moved the line, so the nearest one with its text is taken.
fn line_today(contents: &str, spot: &Spot) -> usize {
    let then = spot.number as usize;
    let places_of = |text: &str| -> Vec<usize> {
        let lines = (1..).zip(contents.lines());
        let same = lines.filter(|(_, line)| line.trim() == text.trim());
        same.map(|(number, _)| number).collect()
    };
    // A removed line with several twins, such as `}`, can't be told to have moved to any of them.
    let removed = spot.removed.as_deref().filter(|it| !it.trim().is_empty());
    if let Some(&[only]) = removed.map(places_of).as_deref() {
        return only;
    }
    let same = places_of(&spot.text).into_iter();
    let nearest = same.min_by_key(|number| then.abs_diff(*number));
    nearest.unwrap_or(then)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_editor_gets_the_line_in_its_own_spelling() {
        assert_eq!(
            arguments("/usr/bin/nvim", "/LINE".as_ref(), 7),
            ["+7", "/LINE"]
        );
        assert_eq!(arguments("Code.exe", "/a".as_ref(), 7), ["--goto", "/a:7"]);
    }

    #[test]
    fn a_line_is_followed_to_the_nearest_place_with_its_text() {
        let today = |text: &str| {
            line_today(
                "tie\na\nb\nc\n  tie\r\n",
                &Spot {
                    path: Vec::new(),
                    number: 4,
                    text: text.to_owned(),
                    removed: None,
                },
            )
        };
        assert_eq!([today("tie"), today("gone")], [5, 4]);
    }

    #[test]
    fn a_removed_line_is_followed_only_to_its_one_twin() {
        let today = |removed: &str| {
            let spot = Spot {
                path: Vec::new(),
                number: 2,
                text: "next".to_owned(),
                removed: Some(removed.to_owned()),
            };
            line_today("}\nnext\n}\n\n  moved\n", &spot)
        };
        assert_eq!(["moved", "}", "", "gone"].map(today), [5, 2, 2, 2]);
    }
}
