//! The tables, and the steps from each format version to the next.

use rusqlite::{Connection, TransactionBehavior};

/// Step N turns version N into version N + 1. A released step never changes: add another,
/// and add a file of the new version to `tests/data`.
const MIGRATIONS: &[&str] = &["
    -- One row. The revision is random, so that a store made anew never repeats an old one.
    CREATE TABLE status (revision INTEGER NOT NULL, synced_at INTEGER) STRICT;
    INSERT INTO status VALUES (random(), NULL);
    -- Each list, here and below, is a JSON array.
    CREATE TABLE coverage (list TEXT PRIMARY KEY, mark INTEGER, gaps TEXT NOT NULL) STRICT;
    CREATE TABLE issues (
        number INTEGER PRIMARY KEY,
        title TEXT NOT NULL,
        is_closed INTEGER NOT NULL,
        updated_at INTEGER NOT NULL
    ) STRICT;
    CREATE TABLE pulls (
        number INTEGER PRIMARY KEY,
        title TEXT NOT NULL,
        author TEXT,
        author_is_bot INTEGER NOT NULL,
        merged_by TEXT,
        labels TEXT NOT NULL,
        milestone TEXT,
        merge_commit TEXT,
        squash_commit TEXT,
        base_branch TEXT NOT NULL,
        head_branch TEXT NOT NULL,
        merged_at INTEGER,
        updated_at INTEGER NOT NULL,
        closes TEXT NOT NULL,
        subjects TEXT,
        description TEXT NOT NULL
    ) STRICT;
", "
    ALTER TABLE pulls RENAME COLUMN merged_at TO ended_at;
    -- 'merged', 'fast-forwarded' or 'closed'.
    ALTER TABLE pulls ADD COLUMN ending TEXT NOT NULL DEFAULT 'merged';
    -- Version 1 kept no closed PRs and no record of what it missed, so the next sync reads everything.
    DELETE FROM coverage;
"];

pub const VERSION: i64 = MIGRATIONS.len() as i64;

/// Zero is a file that has no tables yet.
pub fn version_of(connection: &Connection) -> rusqlite::Result<i64> {
    connection.query_row("PRAGMA user_version", [], |row| row.get(0))
}

/// Has a file of version 1 read like one of today's, for this connection alone.
pub fn read_as_current(connection: &Connection) -> rusqlite::Result<()> {
    connection.execute_batch(
        "PRAGMA temp_store = MEMORY;
         CREATE TEMP VIEW pulls AS SELECT *, merged_at AS ended_at, 'merged' AS ending FROM main.pulls",
    )
}

/// Takes all the missing steps or none.
pub fn migrate(connection: &mut Connection) -> rusqlite::Result<()> {
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    // Another process may have taken them while this one waited for the lock.
    let taken = version_of(&transaction)?;
    for (version, step) in (1..).zip(MIGRATIONS) {
        if version > taken {
            transaction.execute_batch(step)?;
            transaction.pragma_update(None, "user_version", version)?;
        }
    }
    transaction.commit()
}
