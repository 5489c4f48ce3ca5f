//! Writes a new bare repository, for the demo. This is the only code that writes with git2.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use git2::build::TreeUpdateBuilder;
use git2::{FileMode, Repository, RepositoryInitOptions, Signature};

use super::convert::{from_oid, to_oid};
use super::libgit2::{self, Owner};
use crate::model::{ObjectId, Person};

pub struct ScratchRepo {
    git: Repository,
}

impl ScratchRepo {
    pub fn create(folder: &Path, remote: &str) -> Result<Self> {
        let mut options = RepositoryInitOptions::new();
        options
            .bare(true)
            .external_template(false)
            .initial_head("main")
            .origin_url(remote);
        Ok(Self {
            git: libgit2::opening(Owner::Check, || Repository::init_opts(folder, &options))?,
        })
    }

    pub fn commit(
        &self,
        parents: &[ObjectId],
        files: &BTreeMap<String, String>,
        by: &Person,
        seconds: i64,
        message: &str,
    ) -> Result<ObjectId> {
        let mut tree = TreeUpdateBuilder::new();
        for (path, content) in files {
            tree.upsert(
                path.as_str(),
                self.git.blob(content.as_bytes())?,
                FileMode::Blob,
            );
        }
        let empty = self.git.find_tree(self.git.treebuilder(None)?.write()?)?;
        let tree = self
            .git
            .find_tree(tree.create_updated(&self.git, &empty)?)?;
        let find = |&id| anyhow::Ok(self.git.find_commit(to_oid(id).context("bad commit id")?)?);
        let parents = parents.iter().map(find).collect::<Result<Vec<_>>>()?;
        let by = Signature::new(&by.name, &by.email, &git2::Time::new(seconds, 0))?;
        Ok(from_oid(self.git.commit(
            None,
            &by,
            &by,
            message,
            &tree,
            &parents.iter().collect::<Vec<_>>(),
        )?))
    }

    pub fn point(&self, name: &str, commit: ObjectId) -> Result<()> {
        self.git
            .reference(name, to_oid(commit).context("bad commit id")?, true, "")?;
        Ok(())
    }
}
