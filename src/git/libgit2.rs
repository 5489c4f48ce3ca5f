//! libgit2's process-wide options. They are plain variables, which it reads when it opens or
//! creates a repository, so every such call goes through this file.

use std::sync::{Mutex, MutexGuard, Once, PoisonError};

/// Extensions that libgit2 refuses, although they do not change how objects are read.
const HARMLESS_EXTENSIONS: &[&str] = &[
    "partialclone",
    "refstorage",
    "relativeworktrees",
    "preciousobjects",
    "compatobjectformat",
    "submodulepathconfig",
];

/// Whether libgit2 should refuse a repository that belongs to another user.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Check,
    TrustedByGit,
}

/// Runs a call that opens or creates a repository.
pub fn opening(
    owner: Owner,
    open: impl FnOnce() -> Result<git2::Repository, git2::Error>,
) -> Result<git2::Repository, git2::Error> {
    static OPTIONS: Mutex<()> = Mutex::new(());
    let lock = OPTIONS.lock().unwrap_or_else(PoisonError::into_inner);
    configure_once(&lock);
    // SAFETY: only opening a repository reads this option, and the lock keeps others from that.
    unsafe { git2::opts::set_verify_owner_validation(owner == Owner::Check)? };
    open()
}

fn configure_once(_lock: &MutexGuard<'_, ()>) {
    static CONFIGURED: Once = Once::new();
    CONFIGURED.call_once(|| {
        // Each object is read once, and git itself does not re-hash what it reads.
        git2::opts::enable_caching(false);
        git2::opts::strict_hash_verification(false);
        // SAFETY: only opening a repository reads this option, and the caller holds the lock.
        if let Err(error) = unsafe { git2::opts::set_extensions(HARMLESS_EXTENSIONS) } {
            log::warn!("libgit2 will refuse partial clones and reftable: {error}");
        }
    });
}
