//! Makes the cache's fingerprint and the table of emoji.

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

/// Covers everything that decides what the cache holds, so that no build can misread another's.
fn fingerprint() -> io::Result<u64> {
    let mut hasher = DefaultHasher::new();
    // The standard library decides how a string feeds a hasher, and the target how numbers are laid out.
    let compiler = env::var_os("RUSTC").unwrap_or_else(|| "rustc".into());
    let compiler = Command::new(compiler).arg("--version").output()?.stdout;
    (compiler, env::var_os("TARGET")).hash(&mut hasher);
    for path in SHAPES_THE_CACHE {
        println!("cargo:rerun-if-changed={path}");
        absorb(Path::new(path), &mut hasher)?;
    }
    Ok(hasher.finish())
}

/// A line for each shortcode, with its emoji. The crate's own tables hold so many pointers that
/// relocating them takes a tenth of a warm lookup, and plain text has none.
fn emoji_table() -> String {
    let lines_of = |emoji: &'static emojis::Emoji| {
        let codes = emoji.shortcodes();
        codes.map(move |code| format!("{code} {emoji}\n"))
    };
    emojis::iter().flat_map(lines_of).collect()
}

fn main() -> io::Result<()> {
    println!("cargo:rustc-env=MERGELOG_FINGERPRINT={}", fingerprint()?);
    let folder = env::var_os("OUT_DIR").expect("cargo sets it");
    fs::write(Path::new(&folder).join("emoji.txt"), emoji_table())
}
