use proptest::prelude::*;

use super::*;
use crate::config::DateStyle;
use crate::message::Markup;

fn lines(body: &str, markup: Markup, width: usize, theme: &Theme) -> Vec<Line> {
    let dates = Dates {
        style: DateStyle::Iso,
        now: jiff::Timestamp::UNIX_EPOCH,
    };
    loose_body(
        body,
        markup,
        Look {
            theme,
            dates,
            width,
            code: Code::Highlighted,
            sync_key: None,
        },
    )
}

fn shown(body: &str, markup: Markup, width: usize) -> String {
    let lines = lines(body, markup, width, &Theme::new(None, Depth::Ansi16));
    lines
        .iter()
        .map(|line| line.text().trim_end().to_owned())
        .collect::<Vec<_>>()
        .join("\n")
}

#[test]
fn markdown_blocks() {
    let body = "# Title\n\nSome *words*\nand a [link](https://example.org).\n\n> quoted\n>\n> twice\n\n1. one\n   - inner\n2. two\n\n\
                - [x] done\n- [ ] open\n\n| a | b |\n|---|---|\n| long cell that has to wrap | 2 |\n\n> [!NOTE]\n> Mind :tada:\n\n```release-note\nIt is `fast`.\n```\n\n```go\nunclosed(";
    insta::assert_snapshot!(shown(body, Markup::Markdown, 26));
}

#[test]
fn html_is_rendered_and_angle_brackets_are_kept() {
    let body = "Vec<String> on <hostname>, Foo<S> &amp; <a path><br>next <a href=\"https://example.org/x\">here</a> <img alt=\"a graph\" src=\"g.png\">\n\n\
                <details><summary>Log &lt;1&gt;</summary>\nraw line\n</details>\n\n[1]: https://example.org/source";
    let wanted = "Vec<String> on <hostname>, Foo<S> & <a path>\nnext here (https://example.org/x) [image: a graph]\n\n▾ Log <1>\nraw line\n\n[1]: https://example.org/source";
    assert_eq!(shown(body, Markup::Markdown, 80), wanted);
}

#[test]
fn entities_cannot_spell_controls() {
    assert_eq!(
        shown(
            "a&#27;[31m&#x202e;b\n\n<div>&#27;]0;x&#7;</div>",
            Markup::Markdown,
            80
        )
        .replace("&#27;", "␛")
        .replace("&#7;", "␇"),
        "a␛[31m\u{fffd}b\n\n␛]0;x␇"
    );
}

#[test]
fn hard_wrapped_prose_reflows_and_short_lines_stay() {
    let body = "This paragraph was wrapped by an editor at about seventy-two columns, so\nit goes on here.\nFixes #1";
    for markup in [Markup::Markdown, Markup::Plain] {
        assert_eq!(shown(body, markup, 200), body.replacen('\n', " ", 1));
    }
}

#[test]
fn plain_text_keeps_its_indentation_and_lists() {
    let body = "Pull *fixes* from Ada:\n  - first item that is long enough to wrap\n\n* topic:\n  one subject\n    deeper\tcode";
    let wanted = "Pull *fixes* from Ada:\n  - first item that is long\n    enough to wrap\n\n* topic:\n  one subject\n    deeper  code";
    assert_eq!(shown(body, Markup::Plain, 28), wanted);
}

#[test]
fn code_is_coloured_under_an_alias_in_every_theme() {
    for (background, depth) in [
        (Some(Background::Dark), Depth::True),
        (Some(Background::Light), Depth::Ansi256),
        (None, Depth::Ansi16),
    ] {
        let line = lines(
            "```golang\nreturn \"text\"\n```",
            Markup::Markdown,
            80,
            &Theme::new(background, depth),
        )
        .remove(0);
        let colour = |word: &str| {
            line.spans
                .iter()
                .find(|span| span.text.contains(word))
                .unwrap()
                .style
                .fg
                .unwrap()
        };
        assert_ne!(colour("return"), colour("text"));
        assert_eq!(
            matches!(colour("return"), ratatui::style::Color::Rgb(..)),
            depth == Depth::True
        );
    }
    let plain = lines(
        "`a`\n```go\nreturn 1\n```",
        Markup::Markdown,
        80,
        &Theme::new(Some(Background::Dark), Depth::None),
    );
    assert!(
        plain
            .iter()
            .flat_map(|line| &line.spans)
            .all(|span| span.style.fg.is_none() && span.style.bg.is_none())
    );
}

#[test]
fn deep_nesting_is_flattened_with_a_notice() {
    let text = shown(
        &format!("{} core", ">".repeat(5_000)),
        Markup::Markdown,
        200,
    );
    assert!(
        text.starts_with(&format!("{}core", "┃ ".repeat(16))) && text.contains("deeper than 16"),
        "{text}"
    );
}

proptest! {
    #![proptest_config(crate::testing::seeded(200))]

    #[test]
    fn every_line_fits_and_no_word_is_lost(body in r"(word |日本 |\n|\n\n|\n- |\n> |\n# |\*|`|\n\n\|word\|word\|\n\|-\|-\|\n|<b>|<word> |\n    ){0,40}", width in 12..60_usize) {
        for markup in [Markup::Markdown, Markup::Plain] {
            let text = shown(&body, markup, width);
            prop_assert!(text.lines().all(|line| crate::text::width(line) <= width), "{text}");
            prop_assert!(text.matches('w').count() == body.matches('w').count(), "{text}");
        }
    }
}

#[test]
fn an_address_is_linked_up_to_its_limit() {
    let is_linked = |bytes: usize| {
        let body = format!("[docs]({:a<bytes$})", "https://example.org/");
        let theme = Theme::new(None, Depth::Ansi16);
        let lines = lines(&body, Markup::Markdown, UNLIMITED, &theme);
        lines[0].spans[0].link.is_some()
    };
    assert!(is_linked(2000));
    assert!(!is_linked(2001));
}

#[test]
fn listed_subjects_keep_their_lines_as_far_as_the_opener_is_looked_for() {
    let rows = |subjects: usize| {
        let subject = format!("  {}\n", ["word"; 14].join(" "));
        let body = format!("* topic:\n{}", subject.repeat(subjects));
        shown(&body, Markup::Plain, UNLIMITED).lines().count()
    };
    assert_eq!(rows(200), 201);
    assert!(rows(202) < 203);
}

#[test]
fn a_link_shows_its_address_unless_its_text_tells_it() {
    let show = |body: &str| shown(body, Markup::Markdown, UNLIMITED);
    let issue = "https://github.com/acme/kite/issues/12";
    for (label, address) in [
        ("example.org/docs", "https://example.org/docs/"),
        ("ada@example.org", "mailto:ada@example.org"),
        ("#12", issue),
        ("acme/kite#12", issue),
        ("1f0c9ab", "https://github.com/acme/kite/commit/1f0c9ab2"),
    ] {
        assert_eq!(show(&format!("[{label}]({address})")), label);
    }
    let padded = format!("https://good.example:{}@bad.example/", "a".repeat(300));
    for (label, address) in [
        (
            "https://good.example",
            "https://bad.example/?https://good.example",
        ),
        ("good.example", "https://notgood.example"),
        ("#12", "https://bad.example/acme/kite/issues/12"),
        ("#1", issue),
        ("good.example/#12", issue),
        ("docs", &padded),
        ("#12", &format!("{issue}/../../../../bad/x/raw/main/a.sh")),
        ("#12", "https://github.com/bad/x/raw/main/issues/12"),
        ("#12", "https://gitlab.com/bad/x/-/raw/main/issues/12"),
        ("Get the official release #12", issue),
    ] {
        let wanted = format!("{label} ({address})");
        assert_eq!(show(&format!("[{label}]({address})")), wanted);
    }
    assert_eq!(
        show("See <a href='https://bad.example'>good.example<a href='#'></a>"),
        "See good.example (https://bad.example)"
    );
    for decoy in ["data-href='good.example'", "title=' href=good.example'"] {
        let link = format!("See <a {decoy} HREF='https://bad.example'>good.example</a>");
        assert_eq!(show(&link), "See good.example (https://bad.example)");
    }
}

#[test]
fn a_name_between_underscores_keeps_them() {
    let body = "Drop __pycache__, kiln/__init__.py and __all the rest__";
    assert_eq!(
        shown(body, Markup::Markdown, 200),
        "Drop __pycache__, kiln/__init__.py and all the rest"
    );
}
