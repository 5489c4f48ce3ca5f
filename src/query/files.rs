//! The files of the viewed commit, for offering their names.

use std::collections::VecDeque;

use anyhow::{Context, Result};

use crate::git::Repo;
use crate::history::History;
use crate::text;

/// The paths below the current folder, the shallowest first. A folder's ends in a slash.
pub fn files_here(
    repo: &Repo,
    history: &History,
    abandoned: &dyn Fn() -> bool,
) -> Result<Vec<String>> {
    let head = repo.objects()?.commit(history.scope().head);
    let (head, contents) = (
        head.context("cannot read the viewed commit")?,
        repo.contents()?,
    );
    let mut reader = contents.reader();
    let here = reader.entry_at(head.tree, &repo.path_from_root(".")?)?;
    let mut folders = VecDeque::from_iter(here.map(|folder| (String::new(), folder.id)));
    let mut paths = Vec::new();
    while let Some((folder, tree)) = folders.pop_front().filter(|_| !abandoned()) {
        for (name, item) in reader.list_tree(tree)? {
            let slash = if item.is_folder() { "/" } else { "" };
            let path = format!("{folder}{}{slash}", text::clean_line(&name));
            folders.extend(item.is_folder().then(|| (path.clone(), item.id)));
            paths.push(path);
        }
    }
    Ok(paths)
}

/// The shallowest path below the current folder that ends in a name, in any letter case.
pub fn file_named(
    repo: &Repo,
    history: &History,
    name: &str,
    abandoned: &dyn Fn() -> bool,
) -> Option<String> {
    let files = files_here(repo, history, abandoned);
    let files = files
        .inspect_err(|error| log::debug!("looking for no file: {error:#}"))
        .ok()?;
    let ending = format!("/{}", name.trim_matches('/').to_lowercase());
    let is_it = |path: &String| {
        format!("/{}", path.trim_end_matches('/').to_lowercase()).ends_with(&ending)
    };
    files.into_iter().find(is_it)
}

/// The end of a complaint about a path that was not found, where some file has that name.
pub fn offer(
    repo: &Repo,
    history: &History,
    name: &str,
    abandoned: &dyn Fn() -> bool,
) -> Option<String> {
    let path = file_named(repo, history, name, abandoned)?;
    let is_other = path.trim_end_matches('/') != name.trim_end_matches('/');
    is_other.then(|| format!("did you mean '{path}'?"))
}
