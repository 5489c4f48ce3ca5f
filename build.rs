//! Fingerprints everything that decides what the cache holds, so that no build can misread another's.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::process::Command;
use std::{env, fs, io};

/// The lock file counts because values from a dependency's hash function are stored on disk.
const SHAPES_THE_CACHE: &[&str] = &["src", "Cargo.lock"];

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
    // The standard library decides how a string feeds a hasher, and the target how numbers are laid out.
    let compiler = env::var_os("RUSTC").unwrap_or_else(|| "rustc".into());
    let compiler = Command::new(compiler).arg("--version").output()?.stdout;
    (compiler, env::var_os("TARGET")).hash(&mut hasher);
    for path in SHAPES_THE_CACHE {
        println!("cargo:rerun-if-changed={path}");
        absorb(Path::new(path), &mut hasher)?;
    }
    println!("cargo:rustc-env=MERGELOG_FINGERPRINT={}", hasher.finish());
    Ok(())
}
