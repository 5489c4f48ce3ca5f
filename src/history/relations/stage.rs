//! The result of the relations stage.

use super::backports::Backports;
use super::links::Links;
use super::reverts;
use crate::history::facts::Facts;
use crate::storage::{FileReader, FileWriter, Miss};

pub struct Relations {
    backports: Backports,
    reverts: Links,
}

impl Relations {
    pub fn derive(facts: &Facts) -> Self {
        Self {
            backports: Backports::new(facts),
            reverts: Links::new(reverts::find(facts)),
        }
    }

    pub fn write<'a>(&'a self, file: &mut FileWriter<'a>) {
        self.reverts.write(file, "reverts");
    }

    pub fn read(file: &mut FileReader, facts: &Facts) -> Result<Self, Miss> {
        Ok(Self {
            backports: Backports::new(facts),
            reverts: Links::read(file, "reverts", facts)?,
        })
    }

    pub fn backports(&self) -> &Backports {
        &self.backports
    }

    /// From each revert to what it took out, and from each re-land to what it put back.
    pub fn reverts(&self) -> &Links {
        &self.reverts
    }
}
