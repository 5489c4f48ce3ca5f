//! The segments as cache files, and the manifest that names the current stack of them.

use std::io;

use super::segment::Segment;
use super::stack::Commits;
use crate::storage::{FileWriter, Folder, LockedFolder, Miss, SegmentId};

const MANIFEST: &str = "manifest";
const EXTENSION: &str = "commits";
/// These change a commit's parents without changing its id, so every segment depends on them.
const REWRITES: &str = "a graft, a replace ref or the shallow boundary";

/// The stack that was saved last. `rewrites` is `Repo::rewrites_digest`.
pub fn open_latest(folder: &Folder, rewrites: u64) -> Result<Commits, Miss> {
    let mut manifest = folder.open(MANIFEST)?;
    manifest.expect(REWRITES, rewrites)?;
    let mut commits = Commits::default();
    for id in manifest.values("segments")? {
        match open_segment(folder, id, &commits) {
            Ok(segment) => commits.push(segment),
            Err(miss) if commits.len() == 0 => return Err(miss),
            // Older segments never refer to newer ones, so those below are still whole.
            Err(miss) => {
                log::warn!("cache miss: {}: {miss}", id.file_name(EXTENSION));
                break;
            }
        }
    }
    Ok(commits)
}

/// Exactly the stack that something else was derived from.
pub fn open_segments(folder: &Folder, ids: &[SegmentId]) -> Result<Commits, Miss> {
    let mut commits = Commits::default();
    for &id in ids {
        let segment = open_segment(folder, id, &commits).map_err(|miss| match miss {
            Miss::Absent => Miss::Outdated("the stack of segments"),
            other => other,
        })?;
        commits.push(segment);
    }
    Ok(commits)
}

fn open_segment(folder: &Folder, id: SegmentId, below: &Commits) -> Result<Segment, Miss> {
    let segment = Segment::read(&mut folder.open(&id.file_name(EXTENSION))?, below.counts())?;
    if segment.id != id {
        return Err(Miss::Malformed("segment"));
    }
    Ok(segment)
}

/// Writes the segments that the folder lacks, then the manifest, and removes all other segments.
pub fn save(commits: &Commits, folder: &LockedFolder<'_>, rewrites: u64) -> io::Result<()> {
    let mut names = Vec::new();
    for segment in commits.segments() {
        let name = segment.id.file_name(EXTENSION);
        if !folder.has(&name) {
            let mut file = FileWriter::default();
            segment.write(&mut file);
            folder.write(&name, &file)?;
            log::info!("cache: wrote {name}: {} commits", segment.nodes.len());
        }
        names.push(name);
    }
    let mut manifest = FileWriter::default();
    manifest.value(REWRITES, rewrites);
    manifest.values("segments", &commits.segment_ids());
    folder.write(MANIFEST, &manifest)?;
    folder.keep_only(EXTENSION, &names)
}
