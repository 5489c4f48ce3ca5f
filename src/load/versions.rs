//! Lets a bare version such as `8.11.1` stand for its tag, wherever a revision is taken.

use anyhow::Result;

use crate::config::Project;
use crate::git::{Named, Repo};
use crate::history::{DatedTag, is_bare_version, main_tag_for};
use crate::model::TipKind;

/// A revision or range, with a tag's name for each version that git itself knows nothing by.
pub fn with_tag_names(repo: &Repo, typed: &str) -> Result<String> {
    let spell = |end: &str| {
        let (name, steps) = end.split_at(end.find(['~', '^']).unwrap_or(end.len()));
        let is_unknown = is_bare_version(name)
            && matches!(repo.named(name)?, Named::Unknown { .. } | Named::NoCommit);
        let tag = if is_unknown {
            tag_for(repo, name)?
        } else {
            None
        };
        Ok(format!("{}{steps}", tag.as_deref().unwrap_or(name)))
    };
    let ends: Result<Vec<_>> = typed.split("..").map(spell).collect();
    Ok(ends?.join(".."))
}

fn tag_for(repo: &Repo, version: &str) -> Result<Option<String>> {
    let (tips, objects) = (repo.tips()?, repo.objects()?);
    let tags = tips.iter().filter(|tip| tip.kind == TipKind::Tag);
    let dated = tags.filter_map(|tip| {
        let commit = objects.peel(tip.target).commit()?;
        Some(DatedTag {
            name: &tip.name,
            commit,
            seconds: objects.commit(commit)?.committed.seconds,
        })
    });
    let (tags, project) = (Vec::from_iter(dated), Project::read(repo, None)?);
    Ok(main_tag_for(version, &tags, &project).map(str::to_owned))
}
