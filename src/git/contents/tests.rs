use std::collections::BTreeMap;

use proptest::prelude::*;
use rayon::prelude::*;

use super::lines::LineChanges;
use super::lines::SNIFFED_BYTES;
use super::*;
use crate::git::fixture::{Dice, Fixture, Import};
use crate::limits;
use crate::model::ObjectId;

/// Few names and lines, so that files turn into folders and the same patch comes up again.
fn random_history() -> (Fixture, Vec<(ObjectId, ObjectId)>) {
    let paths = ["a", "a/b", "a.b", "a-/b/c", "ba"];
    let modes = ["644", "644", "644", "644", "644", "755", "120000", "160000"];
    let words = [
        "one\n",
        "  one\r\n",
        "two\n",
        "t wo\n",
        "\n",
        "three\n",
        "end",
    ];
    let (mut dice, mut import) = (Dice(1), Import::default());
    let mut texts: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for _ in 0..1500 {
        import.commit();
        for _ in 0..dice.pick(&[1, 1, 1, 2]) {
            let path = dice.pick(&paths);
            let lines = texts.entry(path).or_default();
            match dice.below(12) {
                0 => {
                    lines.clear();
                    import.delete(path);
                    continue;
                }
                1 => lines.reverse(),
                2 => *lines = vec!["\0binary"],
                3..=6 if !lines.is_empty() => drop(lines.remove(dice.below(lines.len()))),
                _ => lines.insert(dice.below(lines.len() + 1), dice.pick(&words)),
            }
            import.put(dice.pick(&modes), path, &lines.concat());
        }
    }
    import.finish()
}

/// Each changed file with its lines.
fn edits_between(
    reader: &mut ContentReader<'_>,
    old: ObjectId,
    new: ObjectId,
) -> Vec<(String, Vec<EditedLine>)> {
    let files = reader.changed_files(Some(old), new).unwrap();
    let edit = |file: &ChangedFile| {
        let lines = reader.edit(file).unwrap();
        (
            file.path.clone(),
            lines.iter().map(|it| it.plain()).collect(),
        )
    };
    files.iter().map(edit).collect()
}

/// The lines of a change to one file.
fn edit(old: &str, new: &str) -> Vec<EditedLine> {
    let mut import = Import::default();
    import.commit().put("644", "f", old);
    import.commit().put("644", "f", new);
    let (fixture, commits) = import.finish();
    let contents = fixture.open().contents().unwrap();
    let mut reader = contents.reader();
    let files = reader.changed_files(Some(commits[0].1), commits[1].1);
    reader.edit(&files.unwrap()[0]).unwrap()
}

#[test]
fn changed_files_are_those_that_git_lists() {
    let (fixture, commits) = random_history();
    fixture.git(&["repack", "-adfq"]);
    let contents = fixture.open().contents().unwrap();
    let describe = |reader: &mut ContentReader<'_>, nth: usize| {
        let old = nth.checked_sub(1).map(|before| commits[before].1);
        let files = reader.changed_files(old, commits[nth].1).unwrap();
        let id = |side: Option<TreeItem>| side.map_or(ObjectId::default(), |item| item.id);
        let rows = files
            .iter()
            .map(|file| format!("{} {} {}", id(file.old), id(file.new), file.path));
        rows.collect::<Vec<_>>()
    };
    let ours: Vec<_> = (0..commits.len())
        .into_par_iter()
        .map_init(|| contents.reader(), describe)
        .flatten()
        .collect();
    let log = fixture.git(&[
        "log",
        "--reverse",
        "--format=",
        "--raw",
        "--no-abbrev",
        "--no-renames",
    ]);
    let theirs: Vec<_> = log
        .lines()
        .map(|line| line.split_whitespace().collect::<Vec<_>>())
        .map(|fields| [fields[2], fields[3], fields[5]].join(" "))
        .collect();
    assert!(theirs.len() > 1500);
    assert_eq!(ours, theirs);
}

#[test]
fn patches_that_git_calls_equal_have_equal_lines() {
    let (fixture, commits) = random_history();
    let contents = fixture.open().contents().unwrap();
    let mut reader = contents.reader();
    let mut ours = BTreeMap::new();
    for pair in commits.windows(2) {
        let (old, (commit, new)) = (pair[0].1, pair[1]);
        ours.insert(commit.to_string(), edits_between(&mut reader, old, new));
    }
    let log = fixture.git(&["log", "-p", "-U0", "--no-renames", "--min-parents=1"]);
    let listing = fixture.git_reading(&["patch-id", "--stable"], log.as_bytes());
    let mut by_gits_id = BTreeMap::new();
    let mut repeats = 0;
    for (gits_id, commit) in listing.lines().map(|line| line.split_once(' ').unwrap()) {
        // git can print part of a patch with a binary file under the null commit.
        let Some(id) = ours.get(commit) else {
            continue;
        };
        if let Some(earlier) = by_gits_id.insert(gits_id, id) {
            // A file that replaces a submodule, or gives way to one, isn't compared by its lines.
            let patch = || fixture.git(&["show", "-U0", commit]);
            assert!(
                earlier == id || patch().contains("mode 160000"),
                "{}",
                patch()
            );
            repeats += 1;
        }
    }
    assert!(repeats > 100, "{repeats}");
    let distinct = std::collections::BTreeSet::from_iter(by_gits_id.values());
    // git also tells patches apart by their modes and by the order of their lines.
    assert!(
        distinct.len() * 4 > by_gits_id.len() * 3,
        "{}",
        distinct.len()
    );
}

#[test]
fn context_and_whitespace_do_not_count_but_words_do() {
    let fix = edit("a\nif x\nz\n", "a\nif x && y\n\nz\n");
    assert_eq!(edit("q\nq\n\tif x\r\n", "q\n\nq\n\tif x&&y\r\n"), fix);
    assert_ne!(edit("a\nif x\nz\n", "a\nif x || y\n\nz\n"), fix);
    assert_eq!(fix.len(), 2);
    let mut inverse: Vec<_> = fix.iter().map(|line| line.inverse()).collect();
    inverse.sort_unstable();
    assert_eq!(edit("if x && y\n", "if x\n"), inverse);
}

#[test]
fn a_line_is_telling_from_sixteen_characters_unless_the_file_had_it() {
    let telling = |old, new| edit(old, new).iter().filter(|it| it.is_telling()).count();
    assert_eq!(telling("", "  pull the knot away\n"), 0);
    assert_eq!(telling("", "  pull the knots away\n"), 1);
    assert_eq!(
        telling(
            "pull the knots away\n",
            "pull the knots away\n\tpull the knots away\n"
        ),
        0
    );
}

#[test]
fn moves_of_different_lines_differ() {
    let moved = |line: &str, rest: &str| edit(&format!("{line}{rest}"), &format!("{rest}{line}"));
    assert_eq!(moved("unlock\n", "a\nb\n"), moved("unlock\n", "c\nd\ne\n"));
    assert_ne!(moved("unlock\n", "a\nb\n"), moved("close\n", "a\nb\n"));
}

#[test]
fn a_zero_byte_makes_a_file_binary_only_near_its_start() {
    let lines_with_zero_at = |at: usize| edit("", &format!("b\n{}\0", "a".repeat(at - 2))).len();
    assert_eq!(lines_with_zero_at(SNIFFED_BYTES - 1), 1);
    assert_eq!(lines_with_zero_at(SNIFFED_BYTES), 2);
}

#[test]
fn a_change_to_a_binary_file_is_one_line_whose_inverse_is_the_revert() {
    let (change, revert) = (edit("\0one", "\0two"), edit("\0two", "\0one"));
    assert_eq!(revert, [change[0].inverse()]);
    assert_ne!(change, edit("\0one", "\0three"));
}

#[test]
fn paths_lead_to_loose_files_and_folders_and_absent_objects_are_named() {
    let fixture = Fixture::new();
    fixture.write("kit/src/main.c", "int main;\n");
    fixture.write("kit/notes", "Notes\n");
    fixture.commit("First");
    let (root, notes) = (fixture.id("HEAD^{tree}"), fixture.id("HEAD:kit/notes"));
    let hex = notes.to_string();
    std::fs::remove_file(
        fixture
            .path()
            .join(".git/objects")
            .join(&hex[..2])
            .join(&hex[2..]),
    )
    .unwrap();
    let contents = fixture.open().contents().unwrap();
    let mut reader = contents.reader();
    for path in ["", "kit", "kit/src/main.c", "kit/src/main.c"] {
        let found = reader.entry_at(root, path).unwrap().unwrap();
        assert_eq!(found.id, fixture.id(&format!("HEAD:{path}")));
    }
    for path in ["it", "kit/notes/x", "kit/src/c"] {
        assert_eq!(reader.entry_at(root, path), Ok(None));
    }
    let listed = reader.list_tree(fixture.id("HEAD:kit")).unwrap();
    let listed: Vec<_> = listed
        .iter()
        .map(|(name, item)| (&**name, item.kind))
        .collect();
    assert_eq!(
        listed,
        [("notes", ItemKind::File), ("src", ItemKind::Folder)]
    );
    assert_eq!(
        *reader.blob(fixture.id("HEAD:kit/src/main.c")).unwrap(),
        *b"int main;\n"
    );
    let files = reader.changed_files(None, root).unwrap();
    assert_eq!(reader.edit(&files[0]), Err(ContentError::Missing(notes)));
    assert_eq!(
        reader.changed_files(None, notes),
        Err(ContentError::Missing(notes))
    );
}

#[test]
fn a_blob_is_read_up_to_the_limit_and_then_compared_by_id() {
    let fixture = Fixture::new();
    fixture.write("fits", vec![0; limits::DIFF_FILE_BYTES]);
    fixture.write("over", vec![b'a'; limits::DIFF_FILE_BYTES + 1]);
    fixture.commit("Large files");
    let contents = fixture.open().contents().unwrap();
    let mut reader = contents.reader();
    assert_eq!(
        reader.blob(fixture.id("HEAD:fits")).unwrap().len(),
        limits::DIFF_FILE_BYTES
    );
    assert_eq!(
        reader.blob(fixture.id("HEAD:over")),
        Err(ContentError::TooLarge)
    );
    let files = reader
        .changed_files(None, fixture.id("HEAD^{tree}"))
        .unwrap();
    assert_eq!(reader.edit(&files[1]).unwrap().len(), 1);
}

#[test]
fn one_change_is_listed_only_up_to_its_limit() {
    let (fixture, commits) = Import::default()
        .commit()
        .put("644", "a", "one\n")
        .put("644", "b", "two\n")
        .finish();
    let contents = fixture.open().contents().unwrap();
    let mut reader = contents.reader();
    reader.change_bytes = 2 * (size_of::<ChangedFile>() + 1);
    assert_eq!(reader.changed_files(None, commits[0].1).unwrap().len(), 2);
    reader.change_bytes -= 1;
    assert_eq!(
        reader.changed_files(None, commits[0].1),
        Err(ContentError::TooLarge)
    );
}

proptest! {
    #![proptest_config(crate::testing::seeded(512))]

    #[test]
    fn shared_ends_of_any_length_are_dropped(before in 0..200_usize, after in 0..200_usize) {
        let text = |middle| ["top\n".repeat(before), middle, "bottom\n".repeat(after)].concat();
        let (old, new) = (text("a reel\n".into()), text("a real reel\n".into()));
        let middles = super::lines::without_shared_ends(old.as_bytes(), new.as_bytes());
        prop_assert_eq!(middles, (&b"a reel\n"[..], &b"a real reel\n"[..]));
    }

    #[test]
    fn counted_lines_are_what_a_diff_leaves_once_moves_cancel(old in "[ab \n]{0,20}", new in "[ab \n]{0,20}") {
        let mut diffed = LineChanges::diffed(old.as_bytes(), new.as_bytes()).unwrap();
        diffed.removed.retain(|line| {
            let twin = diffed.added.iter().position(|added| added == line);
            twin.map(|at| diffed.added.remove(at)).is_none()
        });
        let counted = LineChanges::counted(&super::lines::gains(old.as_bytes(), new.as_bytes()));
        prop_assert_eq!((counted.removed, counted.added), (diffed.removed, diffed.added));
    }

    #[test]
    fn lines_of_long_texts_are_counted_wherever_the_edits_are(
        kinds in 1..300_usize,
        edits in prop::collection::vec((0..300_usize, prop::option::of(0..400_usize)), 0..8),
    ) {
        let old = Vec::from_iter((0..300).map(|nth| format!("knot {}\n", nth % kinds)));
        let mut new = old.clone();
        for (at, knot) in edits {
            new[at] = knot.map(|it| format!("knot {it}\n")).unwrap_or_default();
        }
        let mut wanted = std::collections::BTreeMap::<&[u8], isize>::new();
        for (lines, step) in [(&old, -1), (&new, 1)] {
            lines.iter().for_each(|it| *wanted.entry(it.as_bytes()).or_default() += step);
        }
        wanted.retain(|line, gain| !line.is_empty() && *gain != 0);
        let (old, new) = (old.concat(), new.concat());
        let mut gains = super::lines::gains(old.as_bytes(), new.as_bytes());
        gains.sort_unstable();
        prop_assert_eq!(gains, Vec::from_iter(wanted));
    }

    #[test]
    fn a_line_is_found_only_where_it_stands_alone(text in "[ab \r\n]{0,20}", line in "a( ?[ab]){0,2}") {
        let wanted = text.split('\n').any(|it| it.trim_ascii() == line);
        prop_assert_eq!(super::lines::has_line(text.as_bytes(), line.as_bytes()), wanted);
        // Only the start of a long line is searched for.
        let [text, line] = [text, line].map(|it| it.replace('a', &"a".repeat(40)));
        prop_assert_eq!(super::lines::has_line(text.as_bytes(), line.as_bytes()), wanted);
    }
}

/// The pairs that mergelog and git take for renames in the newest commit, as `old new`.
fn renames(import: &Import) -> [Vec<String>; 2] {
    let (fixture, commits) = import.finish();
    let contents = fixture.open().contents().unwrap();
    let mut reader = contents.reader();
    let files = reader
        .changed_files(Some(commits[0].1), commits[1].1)
        .unwrap();
    let changes = reader.with_renames(files, &|| false).unwrap().into_iter();
    let moved = changes.filter(|(old, file)| *old != file.path);
    let listed = fixture.git(&[
        "show",
        "--format=",
        "--name-status",
        "-M",
        "--diff-filter=R",
    ]);
    let pair = |line: &str| Vec::from_iter(line.split('\t').skip(1)).join(" ");
    [
        moved
            .map(|(old, file)| format!("{old} {}", file.path))
            .collect(),
        listed.lines().map(pair).collect(),
    ]
}

#[test]
fn as_in_git_an_added_file_remembers_four_likely_sources() {
    let text = |extra: usize, last: &str| "a line\n".repeat(40) + &"more\n".repeat(extra) + last;
    for count in [4, 5] {
        let mut import = Import::default();
        import.commit();
        (0..count).for_each(|nth| _ = import.put("644", &format!("old{nth}"), &text(nth, "")));
        import.commit();
        for nth in 0..count {
            import.delete(&format!("old{nth}"));
            import.put("644", &format!("new{nth}"), &text(0, &nth.to_string()));
        }
        let [ours, gits] = renames(&import);
        assert_eq!((ours.len(), &ours), (4, &gits));
    }
}

#[test]
fn as_in_git_renames_are_looked_for_among_a_thousand_files() {
    for (count, found) in [(1_000, 1), (1_001, 0)] {
        let mut import = Import::default();
        import.commit().put("644", "old/0", &"a line\n".repeat(40));
        (1..count).for_each(|nth| _ = import.put("644", &format!("old/{nth}"), "x"));
        import
            .commit()
            .delete("old")
            .put("644", "new/a0", &"a line\n".repeat(41));
        (1..count).for_each(|nth| _ = import.put("644", &format!("new/a{nth}"), "a longer text"));
        let [ours, gits] = renames(&import);
        assert_eq!((ours.len(), &ours), (found, &gits));
    }
}
