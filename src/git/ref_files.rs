//! Lists refs from their files: one file for each under `refs/`, and the rest in `packed-refs`.
//!
//! libgit2 parses, copies and sorts all packed refs for each listing, which with a few thousand
//! tags takes longer than the rest of a warm start.

use std::path::Path;

use anyhow::{Context, Result, bail};
use rustc_hash::FxHashSet;

use super::convert::lossy_line;
use super::optional;
use crate::model::ObjectId;

/// The refs under each of `folders`, which end in a slash. Symbolic refs are left out.
pub fn list(common_dir: &Path, folders: &[&str]) -> Result<Vec<(String, ObjectId)>> {
    // git packs a ref before it deletes the file, so reading in this order loses none.
    let mut loose = Vec::new();
    for folder in folders {
        read_loose(&common_dir.join(folder), folder, &mut loose);
    }
    let path = common_dir.join("packed-refs");
    let packed = match std::fs::read(&path) {
        Err(error) if optional::is_absence(&error) => Vec::new(),
        read => read.with_context(|| format!("cannot read {}", path.display()))?,
    };

    let mut refs = Vec::new();
    for (name, target) in &loose {
        refs.extend(target.map(|target| (lossy_line(name.as_bytes()), target)));
    }
    let overridden: FxHashSet<_> = loose.iter().map(|(name, _)| name.as_bytes()).collect();
    for folder in folders {
        // A ref's name holds no space, so this can only match right after an id.
        for space in memchr::memmem::find_iter(&packed, &format!(" {folder}")) {
            let Some((name, target)) = packed_ref_around(&packed, space) else {
                bail!(
                    "{} is damaged; see whether `git for-each-ref` can read it",
                    path.display()
                );
            };
            if !overridden.contains(name) {
                refs.push((lossy_line(name), target));
            }
        }
    }
    Ok(refs)
}

/// A line is `ID NAME`. After an annotated tag, a line `^ID` may give what the tag leads to.
fn packed_ref_around(packed: &[u8], space: usize) -> Option<(&[u8], ObjectId)> {
    let (before, after) = (&packed[..space], &packed[space + 1..]);
    let (name, following) = split_line(after)?;
    let hex = match following.strip_prefix(b"^") {
        Some(peeled) => split_line(peeled)?.0,
        None => &before[memchr::memrchr(b'\n', before).map_or(0, |end| end + 1)..],
    };
    Some((name, ObjectId::from_hex(hex)?))
}

fn split_line(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let end = memchr::memchr(b'\n', text)?;
    Some((text[..end].trim_ascii_end(), &text[end + 1..]))
}

/// A symbolic or broken ref has no target, but still hides a packed ref of the same name.
fn read_loose(folder: &Path, prefix: &str, found: &mut Vec<(String, Option<ObjectId>)>) {
    let mut entries = optional::folder(folder);
    entries.sort_by_cached_key(|entry| entry.file_name());
    for entry in entries {
        let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
        if !git2::Reference::is_valid_name(&name) {
            log::debug!("skipping {name:?}, which is not a ref's name");
        } else if is_folder(&entry) {
            read_loose(&entry.path(), &format!("{name}/"), found);
        } else {
            match std::fs::read(entry.path()) {
                Ok(content) => {
                    let target = loose_target(&name, &content);
                    found.push((name, target));
                }
                Err(error) => log::warn!("skipping the file of {name}: {error}"),
            }
        }
    }
}

fn is_folder(entry: &std::fs::DirEntry) -> bool {
    // The entry's own type costs no system call, but does not see through a link.
    match entry.file_type() {
        Ok(kind) if !kind.is_symlink() => kind.is_dir(),
        _ => entry.path().is_dir(),
    }
}

fn loose_target(name: &str, content: &[u8]) -> Option<ObjectId> {
    let first_word = content.split(u8::is_ascii_whitespace).next()?;
    let target = ObjectId::from_hex(first_word);
    if target.is_none() && !content.starts_with(b"ref:") {
        log::warn!("skipping the broken ref {name}");
    }
    target
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::git::fixture::Fixture;

    #[test]
    fn loose_and_packed_refs_are_listed_as_git_lists_them() {
        let fixture = Fixture::new();
        fixture.commit("First");
        fixture.git(&["tag", "-am", "Annotated", "v1"]);
        for name in [
            "heads/moved",
            "heads/broken",
            "tags/kit/v2",
            "notes/refs/tags/x",
        ] {
            fixture.git(&["update-ref", &format!("refs/{name}"), "HEAD"]);
        }
        fixture.git(&["pack-refs", "--all"]);
        let second = fixture.commit("Second");
        fixture.git(&["branch", "-f", "moved"]);
        fixture.git(&["branch", "deep/er/süß"]);
        fixture.git(&["symbolic-ref", "refs/heads/alias", "refs/heads/main"]);
        fixture.write(".git/refs/heads/broken", "nonsense\n");
        fixture.write(".git/refs/heads/main.lock", format!("{second}\n"));

        let folders = ["refs/heads/", "refs/tags/"];
        let mut ours = list(&fixture.path().join(".git"), &folders).unwrap();
        ours.sort();
        let listing = fixture.git(&[
            "for-each-ref",
            "--format=%(refname)",
            folders[0],
            folders[1],
        ]);
        let names = listing.lines().filter(|name| !name.ends_with("alias"));
        let theirs: Vec<_> = names
            .map(|name| (name.to_owned(), fixture.id(&format!("{name}^{{}}"))))
            .collect();
        assert_eq!(ours.len(), 5);
        assert_eq!(ours, theirs);
    }

    #[test]
    fn a_cut_file_of_packed_refs_is_an_error() {
        let fixture = Fixture::new();
        let id = fixture.commit("First");
        fixture.write(".git/packed-refs", format!("{id} refs/tags/v1.2"));
        let error = list(&fixture.path().join(".git"), &["refs/tags/"]).unwrap_err();
        assert!(error.to_string().contains("packed-refs is damaged"));
    }
}
