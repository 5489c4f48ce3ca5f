use proptest::prelude::*;

use super::rows::NARROWEST_NUMBERED;
use super::*;
use crate::config::DateStyle;
use crate::model::{Change, Content, Diff, DiffLine, DiffLineKind, FileChange};
use crate::render::{Background, Code, Dates, Depth, Line, Look, Theme};
use crate::text;

/// A hunk at line 8, from lines that start with their sign.
fn hunk(signed: &[impl AsRef<str>]) -> Vec<DiffLine> {
    let mut next = [8, 8];
    let line = |signed: &str| {
        let (kind, sides) = match &signed[..1] {
            "@" => (DiffLineKind::Hunk, [false, false]),
            "-" => (DiffLineKind::Removed, [true, false]),
            "+" => (DiffLineKind::Added, [false, true]),
            _ => (DiffLineKind::Context, [true, true]),
        };
        let numbers = [0, 1].map(|side| {
            next[side] += u32::from(sides[side]);
            sides[side].then(|| next[side] - 1)
        });
        DiffLine {
            kind,
            numbers,
            text: signed[1..].to_owned(),
        }
    };
    ["@@@"]
        .into_iter()
        .chain(signed.iter().map(AsRef::as_ref))
        .map(line)
        .collect()
}

/// The document, its first rows, and their coloured replacements.
fn laid_out(
    lines: Vec<DiffLine>,
    layout: DiffLayout,
    width: usize,
) -> (DiffDocument, Vec<Line>, Vec<(usize, Line)>) {
    let look = Look {
        theme: &Theme::new(Some(Background::Dark), Depth::True),
        dates: Dates {
            style: DateStyle::Iso,
            now: jiff::Timestamp::UNIX_EPOCH,
        },
        width,
        code: Code::Plain,
        sync_key: None,
    };
    let file = FileChange {
        stored_paths: Default::default(),
        modes: None,
        new_ending: None,
        path: "knot.c".to_owned(),
        change: Change::Modified,
        content: Content::Text {
            added: 0,
            removed: 0,
            lines,
        },
    };
    let (diff, mut page) = (
        Diff {
            files: vec![file],
            ..Diff::default()
        },
        Vec::new(),
    );
    let document = DiffDocument::new(diff, DiffParts::FilesAndPatch(layout), look, &mut page);
    let coloured = document.coloured(0..page.len(), look);
    (document, page, coloured)
}

const SAMPLE: &[&str] = &[
    " {",
    "-slack = 1;",
    "-gone()",
    "+// New",
    "+slack = 20;",
    " }",
];

fn shown(layout: DiffLayout, width: usize) -> Vec<String> {
    let (document, page, _) = laid_out(hunk(SAMPLE), layout, width);
    let rows = page[document.hunk_rows[0] + 1..].iter();
    rows.map(|row| row.text().trim_end().to_owned()).collect()
}

#[test]
fn a_line_faces_what_it_became() {
    assert_eq!(
        shown(DiffLayout::SideBySide, 41),
        [
            " 8  {               │  8  {",
            "                    │  9 +// New",
            " 9 -slack = 1;      │ 10 +slack = 20;",
            "10 -gone()          │",
            "11  }               │ 11  }",
        ]
    );
}

#[test]
fn numbers_give_way_in_a_narrow_pane() {
    assert_eq!(
        shown(DiffLayout::Unified, NARROWEST_NUMBERED)[4],
        "   10 +slack = 20;"
    );
    assert_eq!(
        shown(DiffLayout::SideBySide, NARROWEST_NUMBERED - 1)[4],
        "+slack = 20;"
    );
}

#[test]
fn only_the_changed_words_are_marked() {
    let marked = |old: &'static str, new: &'static str| {
        let [removed, added] = pairs::changed_words(old, new);
        [(old, removed), (new, added)]
            .map(|(line, ranges)| Vec::from_iter(ranges.into_iter().map(|it| &line[it])).join("|"))
    };
    assert_eq!(marked("tie(a, b);", "tie(a, c) + 1;"), ["b", "c| + 1"]);
    assert_eq!(
        marked("a big red kite", "a small blue kite"),
        ["big red", "small blue"]
    );
    assert_eq!(marked("日本語です", "日本人です"), ["語", "人"]);
}

#[test]
fn lines_are_partners_from_two_fifths_in_common() {
    let are_partners = |own: usize| {
        let [old, new] =
            ["-", "+"].map(|sign| format!("{sign}{} {}", "s".repeat(40), sign.repeat(own)));
        pairs::partners(&hunk(&[old, new]))[1].is_some()
    };
    assert!(are_partners(60) && !are_partners(61));
}

#[test]
fn a_large_block_is_compared_line_by_line() {
    let partner_of_first = |count: usize| {
        let side = |sign, from| (from..from + count).map(move |n| format!("{sign}knot{n}"));
        pairs::partners(&hunk(&Vec::from_iter(side('-', 1).chain(side('+', 0)))))[1]
    };
    assert_eq!(
        (partner_of_first(50), partner_of_first(51)),
        (Some(52), None)
    );
}

#[test]
fn a_row_leads_to_its_line_in_the_file_and_in_another_layout() {
    let (unified, page, _) = laid_out(hunk(SAMPLE), DiffLayout::Unified, 60);
    let row = |text: &str| unified.rows_with(&page, &|line| line.contains(text))[0];
    let numbers = [0, row("{"), row("gone"), row("20")]
        .map(|row| unified.spot_at(row, &|_| false).unwrap().number);
    assert_eq!(numbers, [9, 8, 9, 10]);
    assert_eq!(
        unified.rows_with(&page, &|line| line.contains("10")),
        [0; 0]
    );
    let (sides, page, _) = laid_out(hunk(SAMPLE), DiffLayout::SideBySide, 60);
    assert!(
        page[sides.same_place(&unified, row("20")).unwrap()]
            .text()
            .contains("20")
    );
}

proptest! {
    #![proptest_config(crate::testing::seeded(200))]

    #[test]
    fn rows_fit_lose_nothing_and_keep_their_text_when_coloured(
        signed in prop::collection::vec("[-+ ](w|ww|日本|\t| |;){0,24}", 1..12),
        layout in prop::sample::select(&[DiffLayout::Unified, DiffLayout::SideBySide]),
        width in 12..90_usize,
    ) {
        // Git lists a block's removed lines before its added ones.
        let mut signed = signed;
        signed.split_mut(|line| line.starts_with(' ')).for_each(|block| block.sort_by_key(|line| line.starts_with('+')));
        let (_, page, coloured) = laid_out(hunk(&signed), layout, width);
        prop_assert!(page.iter().all(|row| text::width(&row.text()) <= width));
        prop_assert!(coloured.iter().all(|(row, line)| line.text() == page[*row].text()));
        let is_split = layout == DiffLayout::SideBySide && width >= NARROWEST_NUMBERED;
        let count = |line: &String| line.matches('w').count() << usize::from(is_split && line.starts_with(' '));
        let shown: usize = page.iter().map(|row| row.text().matches('w').count()).sum();
        prop_assert_eq!(shown, signed.iter().map(count).sum::<usize>());
    }
}

#[test]
fn a_removed_line_is_meant_where_it_stands_alone_or_is_sought() {
    let removed = |layout, sought: &str| {
        let (document, page, _) = laid_out(hunk(SAMPLE), layout, 60);
        let row = document.rows_with(&page, &|line| line.contains("= 1"))[0];
        let spot = document.spot_at(row, &|line| line.contains(sought));
        spot.unwrap().removed
    };
    let old = Some("slack = 1;".to_owned());
    assert_eq!(removed(DiffLayout::Unified, "absent"), old);
    assert_eq!(removed(DiffLayout::SideBySide, "= 1"), old);
    assert_eq!(removed(DiffLayout::SideBySide, "slack"), None);
}
