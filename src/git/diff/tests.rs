use std::cell::Cell;

use super::*;
use crate::git::fixture::{Fixture, Import};

fn numbered_text(nth: usize) -> String {
    format!("// Rigging\ntie({nth});\npull({nth});\nease({nth});\n}}\n")
}

/// Every file gets another name and one more line.
fn renamed_and_edited(count: usize) -> (Fixture, [ObjectId; 2]) {
    let mut import = Import::default();
    for (folder, more) in [("old", ""), ("new", "rest();\n")] {
        import.commit().delete("old");
        for nth in 0..count {
            let path = format!("{folder}/{}/{nth}.{folder}", nth / 100);
            import.put("644", &path, &(numbered_text(nth) + more));
        }
    }
    let (fixture, commits) = import.finish();
    (fixture, [commits[0].1, commits[1].1])
}

#[test]
fn renames_and_their_counts_are_those_of_git() {
    let (mut import, [a, b, c]) = (Import::default(), [1, 2, 3].map(numbered_text));
    let files = [
        ("644", "a.c", &*a, "755", "lib/a.c", &*format!("{a}x\n")),
        ("644", "b.c", &b, "644", "bend.c", &b.replace("ease", "cut")),
        ("644", "c.c", &c, "644", "other.c", "nothing like it\n"),
        ("644", "one/twin", "twin\n", "644", "z/twin", "twin\n"),
        ("644", "two/pair", "twin\n", "644", "y/pair", "twin\n"),
        ("644", "logo", "\0logo\n1\n", "644", "icon", "\0logo\n2\n"),
        ("644", "mark", "\0mark", "644", "sign", "\0mark"),
        ("120000", "link", "a.c", "120000", "pointer", "a.c"),
        ("120000", "alias", "b.c", "644", "stub", "b.c"),
        ("160000", "reel", "", "160000", "vendor/reel", ""),
    ];
    import.commit();
    for (mode, path, text, ..) in files {
        import.put(mode, path, text);
    }
    import.commit();
    for (_, old_path, _, mode, path, text) in files {
        import.delete(old_path).put(mode, path, text);
    }
    let (fixture, commits) = import.finish();
    let diff = (fixture.open()).diff(Some(commits[0].1), commits[1].1, &[], &|| false);
    let numstat = |file: &FileChange| {
        let counts = match &file.content {
            Content::Text { added, removed, .. } => format!("{added}\t{removed}"),
            Content::Binary => "-\t-".to_owned(),
            other => format!("{other:?}"),
        };
        match &file.change {
            Change::Renamed { from } => format!("{counts}\t\0{from}\0{}\0", file.path),
            _ => format!("{counts}\t{}\0", file.path),
        }
    };
    assert_eq!(
        String::from_iter(diff.files.iter().map(numstat)),
        fixture.git(&["diff-tree", "-r", "-M", "--numstat", "-z", "main~", "main"])
    );
}

#[test]
fn renames_are_found_past_the_limit_of_git_and_ours_is_told() {
    let limit = limits::DIFF_EDITED_RENAMES;
    for (count, renamed) in [(1_001, 1_001), (limit + 1, 0)] {
        let (fixture, [old, new]) = renamed_and_edited(count);
        let (repo, budget) = (fixture.open(), Budget::of(0, 0));
        let diff = repo
            .try_diff(Some(old), new, &[], budget, &|| false)
            .unwrap();
        let is_paired = |file: &&FileChange| {
            let from = file.path.replace("new", "old");
            file.change == Change::Renamed { from }
        };
        assert_eq!(diff.files.iter().filter(is_paired).count(), renamed);
        assert_eq!(
            diff.notices.contains(&DiffNotice::MayMissRenames),
            count > limit
        );
    }
}

#[test]
fn an_abandoned_diff_looks_at_no_further_file() {
    let (fixture, [old, new]) = renamed_and_edited(50);
    for patience in [10, 60, 110] {
        let asked = Cell::new(0_usize);
        let abandoned = || asked.replace(asked.get() + 1) >= patience;
        let diff = fixture.open().diff(Some(old), new, &[], &abandoned);
        // It asks before it reads each of the 100 versions, and before it compares each pair.
        assert_eq!(diff.files.len(), patience.saturating_sub(100));
        assert!(asked.get() <= patience + 3);
    }
}

#[test]
fn a_diff_is_cut_only_past_its_lines_or_bytes() {
    let fixture = Fixture::new();
    fixture.write("knots", "reef\nbend\n");
    let (commit, repo) = (fixture.commit("Tie"), fixture.open());
    let tree = repo.objects().unwrap().commit(commit).unwrap().tree;
    let is_cut = |(lines, bytes)| {
        let diff = repo.try_diff(None, tree, &[], Budget::of(lines, bytes), &|| false);
        diff.unwrap().notices.contains(&DiffNotice::Cut)
    };
    assert_eq!([(2, 8), (1, 8), (2, 4)].map(is_cut), [false, true, true]);
}
