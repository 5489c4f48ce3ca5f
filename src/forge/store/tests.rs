use std::fs;

use super::status::Status;
use super::{Coverage, Gap, Lookup, Reader, StoreError, StoreFile, Writer};
use crate::forge::Site;
use crate::forge::records::{
    Account, ClosingLink, Ending, Issue, IssueState, List, Permission, Pull, Record,
};
use crate::model::ObjectId;

const VERSION_1: &[u8] = include_bytes!("../../../tests/data/store-1.sqlite");
const VERSION_2: &[u8] = include_bytes!("../../../tests/data/store-2.sqlite");

fn name_for(remote: &str) -> String {
    let file = StoreFile::of(&Site::from_remote(remote).unwrap(), "".as_ref());
    file.path().display().to_string()
}

fn scratch() -> (tempfile::TempDir, StoreFile) {
    let folder = tempfile::tempdir().unwrap();
    let site = Site::from_remote("https://github.com/acme/kite").unwrap();
    let file = StoreFile::of(&site, folder.path());
    (folder, file)
}

fn pull() -> Pull {
    Pull {
        number: 12,
        title: "Sew the sail".to_owned(),
        description: "It tore.\n\nFixes #7".to_owned(),
        author: Some(Account {
            login: "needle".to_owned(),
            is_bot: true,
        }),
        merged_by: Some("reed".to_owned()),
        labels: vec!["cloth".to_owned(), "größe".to_owned()],
        milestone: Some("Autumn".to_owned()),
        merge_commit: ObjectId::from_bytes(&[0xab; 20]),
        squash_commit: ObjectId::from_bytes(&[0xcd; 20]),
        base_branch: "main".to_owned(),
        head_branch: "sail".to_owned(),
        ending: Ending::Merged,
        ended_at: Some(1_700_000_000),
        updated_at: 1_700_000_100,
        closes: [None, Some("acme/string".to_owned())]
            .map(|repo| ClosingLink { repo, number: 7 })
            .to_vec(),
        subjects: Some(vec!["Cut".to_owned(), "Sew".to_owned()]),
    }
}

fn issue() -> Issue {
    Issue {
        number: 7,
        title: "The sail tears".to_owned(),
        state: IssueState::Closed,
        updated_at: 1_700_000_001,
    }
}

fn coverage() -> Coverage {
    let gap = Gap {
        cursor: Some("onward".to_owned()),
        since: Some(1_600_000_000),
        items: Some(40),
        needs: None,
    };
    let waiting = Gap {
        needs: Some(Permission::Contents),
        ..Gap::default()
    };
    Coverage {
        mark: Some(1_700_000_040),
        gaps: vec![waiting, gap],
    }
}

fn save(file: &StoreFile, pull: Pull) {
    let records = vec![Record::Pull(Box::new(pull))];
    Writer::open(file).unwrap().save(records).unwrap();
}

fn everything(file: &StoreFile) -> Result<(Vec<Pull>, Vec<Issue>), StoreError> {
    let (mut pulls, mut issues) = (Vec::new(), Vec::new());
    if let Some(reader) = Reader::open(file)? {
        reader.each_pull(|pull| pulls.push(pull))?;
        reader.each_issue(|issue| issues.push(issue))?;
    }
    Ok((pulls, issues))
}

#[test]
fn a_version_1_file_always_opens() {
    let (_folder, file) = scratch();
    fs::write(file.path(), VERSION_1).unwrap();
    assert_eq!(everything(&file).unwrap(), (vec![pull()], vec![issue()]));
    assert!(
        Reader::open(&file)
            .unwrap()
            .unwrap()
            .status()
            .last_sync()
            .is_some()
    );
    let writer = Writer::open(&file).unwrap();
    // It lacks the closed PRs, so the next sync must read the lists again.
    assert_eq!(writer.coverage(List::Pulls).unwrap(), Coverage::default());
}

#[test]
fn a_version_1_file_that_cannot_be_written_opens_too() {
    // Permissions don't bind root, but SQLite never writes to a file with a later number here.
    const WRITE_VERSION_AT: usize = 18;
    let (_folder, file) = scratch();
    let mut bytes = VERSION_1.to_vec();
    bytes[WRITE_VERSION_AT] = 3;
    fs::write(file.path(), &bytes).unwrap();
    assert_eq!(everything(&file).unwrap(), (vec![pull()], vec![issue()]));
    let found = Lookup::new(file.clone()).pull(pull().number);
    assert_eq!(found.unwrap(), Some(pull()));
    assert_eq!(fs::read(file.path()).unwrap(), bytes);
}

fn pulls_of_each_ending() -> Vec<Pull> {
    let endings = (12..).zip([Ending::Merged, Ending::FastForwarded, Ending::Closed]);
    let pulls = endings.map(|(number, ending)| Pull {
        number,
        ending,
        ..pull()
    });
    pulls.collect()
}

#[test]
fn a_version_2_file_always_opens() {
    let (_folder, file) = scratch();
    fs::write(file.path(), VERSION_2).unwrap();
    let stored = everything(&file).unwrap();
    assert_eq!(stored, (pulls_of_each_ending(), vec![issue()]));
    let writer = Writer::open(&file).unwrap();
    assert_eq!(writer.coverage(List::Pulls).unwrap(), coverage());
}

#[test]
fn clones_share_a_name_that_no_other_repository_has() {
    for remote in [
        "https://GitHub.com/Acme/Kite.git",
        "git@github.com:acme/kite",
    ] {
        assert_eq!(name_for(remote), "github.com+acme+kite.sqlite");
    }
    let with_port = name_for("http://localhost:3000/a+b/c");
    assert_eq!(with_port, "localhost%3A3000+a%2Bb+c.sqlite");
    let long = format!("https://example.org/{}", "a".repeat(300));
    assert!(name_for(&long).len() < 240);
    assert_ne!(name_for(&long), name_for(&format!("{long}b")));
}

#[test]
fn reading_makes_no_store() {
    let (folder, file) = scratch();
    assert!(Reader::open(&file).unwrap().is_none());
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn a_reader_keeps_its_view_and_neither_side_waits() {
    let (_folder, file) = scratch();
    save(&file, pull());
    let reader = Reader::open(&file).unwrap().unwrap();
    save(
        &file,
        Pull {
            number: 13,
            ..pull()
        },
    );
    let writing = rusqlite::Connection::open(file.path()).unwrap();
    writing
        .execute_batch("BEGIN EXCLUSIVE; DELETE FROM pulls")
        .unwrap();
    let later = Reader::open(&file).unwrap().unwrap();
    assert_eq!(
        (reader.counts().unwrap().0, later.counts().unwrap().0),
        (1, 2)
    );
    assert_ne!(reader.status().revision, later.status().revision);
}

#[test]
fn a_peek_agrees_with_the_store_at_every_moment() {
    let (_folder, file) = scratch();
    let agreed = || {
        let peeked = Reader::peek(&file).unwrap();
        assert_eq!(
            peeked,
            Reader::open(&file).unwrap().map(|reader| reader.status())
        );
        peeked
    };
    assert_eq!(agreed(), None);
    save(&file, pull());
    let first = agreed();
    assert_eq!(Status::from_note(&file).ok(), first);

    let mut writer = Writer::open(&file).unwrap();
    writer.save(vec![Record::Issue(issue())]).unwrap();
    let during = agreed();
    assert_ne!(during, first);
    drop(writer);
    assert_eq!(Status::from_note(&file).ok(), during);

    fs::write(file.path(), "Something else entirely").unwrap();
    assert!(matches!(
        Reader::peek(&file),
        Err(StoreError::Damaged { .. })
    ));
    fs::remove_file(file.path()).unwrap();
    assert_eq!(agreed(), None);
}

#[test]
fn a_slower_sync_does_not_bring_back_older_text() {
    let (_folder, file) = scratch();
    save(&file, pull());
    let (title, updated_at) = ("Older".to_owned(), pull().updated_at - 1);
    save(
        &file,
        Pull {
            title,
            updated_at,
            ..pull()
        },
    );
    assert_eq!(everything(&file).unwrap().0, [pull()]);
}

#[test]
fn a_newer_file_is_left_untouched() {
    let (_folder, file) = scratch();
    let mut newer = VERSION_1.to_vec();
    // The last byte of `user_version` in SQLite's header.
    newer[63] = 99;
    fs::write(file.path(), &newer).unwrap();
    let refusals = [
        Reader::open(&file).err(),
        Writer::open(&file).err(),
        file.forget().err(),
    ];
    for refusal in refusals {
        assert!(matches!(
            refusal,
            Some(StoreError::Newer { version: 99, .. })
        ));
    }
    assert_eq!(fs::read(file.path()).unwrap(), newer);
}

#[test]
fn a_damaged_file_is_named_and_can_be_forgotten() {
    let mut overwritten = VERSION_1.to_vec();
    overwritten[VERSION_1.len() - 4096..].fill(0xff);
    for bytes in [&[b'x'; 5_000], &VERSION_1[..5_000], &overwritten] {
        let (folder, file) = scratch();
        fs::write(file.path(), bytes).unwrap();
        assert!(matches!(everything(&file), Err(StoreError::Damaged { .. })));
        assert!(matches!(
            Writer::open(&file),
            Err(StoreError::Damaged { .. })
        ));
        assert!(file.forget().unwrap());
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }
}

#[cfg(unix)]
#[test]
fn a_sync_ends_when_its_store_is_forgotten() {
    let (_folder, file) = scratch();
    let mut writer = Writer::open(&file).unwrap();
    file.forget().unwrap();
    let outcome = writer.save(vec![Record::Issue(issue())]);
    assert!(matches!(outcome, Err(StoreError::Deleted { .. })));

    // Another sync's new store is not the one that it was writing to.
    save(&file, pull());
    let outcome = writer.save(vec![Record::Issue(issue())]);
    assert!(matches!(outcome, Err(StoreError::Deleted { .. })));
    drop(writer);
    let status = Reader::open(&file).unwrap().map(|reader| reader.status());
    assert_eq!(Reader::peek(&file).unwrap(), status);
    assert_eq!(everything(&file).unwrap(), (vec![pull()], vec![]));
}
