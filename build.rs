//! Fingerprints the code that fills the cache, so that no build can misread another's file.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{fs, io};

const SHAPES_THE_CACHE: &[&str] = &[
    "src/config/project.rs",
    "src/git/commit.rs",
    "src/history",
    "src/limits.rs",
    "src/message",
    "src/model.rs",
    "src/storage",
    "src/commits",
    "src/text",
];

fn absorb(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_file() {
        fs::read(path)?.hash(hasher);
        return Ok(());
    }
    let mut children = fs::read_dir(path)?
        .map(|child| Ok(child?.path()))
        .collect::<io::Result<Vec<_>>>()?;
    children.sort();
    children.iter().try_for_each(|child| absorb(child, hasher))
}

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    (env!("CARGO_PKG_VERSION"), std::env::var("TARGET").ok()).hash(&mut hasher);
    for path in SHAPES_THE_CACHE {
        println!("cargo:rerun-if-changed={path}");
        absorb(Path::new(path), &mut hasher)?;
    }
    println!(
        "cargo:rustc-env=MERGELOG_CACHE_VERSION={:016x}",
        hasher.finish()
    );
    Ok(())
}
