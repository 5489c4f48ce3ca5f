//! What a reader sees of the Markdown, by parsing it again.

use proptest::prelude::*;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TextMergeStream};

use super::*;

fn title(title: &str) -> String {
    line_start(&Prose::title(title))
}

/// Each block as a list's item.
fn note(note: &str) -> String {
    let item = |block| match block {
        Block::Point(prose) => format!("- {}\n", line_start(&prose)),
        Block::Code { info, code } => code_block(&info, &code).join("\n") + "\n",
    };
    blocks(note).into_iter().map(item).collect()
}

/// The text that a forge shows. It panics at markup that commit text must not make.
fn shown(markdown: &str) -> String {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_MATH;
    let (mut shown, mut is_quiet, mut lists) = (String::new(), false, 0);
    for event in TextMergeStream::new(Parser::new_ext(markdown, options)) {
        match event {
            Event::Text(words) => {
                let mentions = words.match_indices('@').any(|(at, _)| {
                    !words[..at].ends_with(|c: char| c.is_ascii_alphanumeric())
                        && words[at + 1..].starts_with(char::is_alphanumeric)
                });
                assert!(is_quiet || !mentions, "a mention in {markdown}");
                shown += &words;
            }
            Event::Code(code) => shown += &code,
            Event::Start(Tag::Link { link_type, .. }) => {
                assert_eq!(link_type, pulldown_cmark::LinkType::Autolink, "{markdown}");
                is_quiet = true;
            }
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                shown += &info;
                is_quiet = true;
            }
            Event::Start(Tag::List(None)) if lists == 0 => lists += 1,
            Event::End(pulldown_cmark::TagEnd::List(_)) => lists -= 1,
            Event::Start(Tag::Item | Tag::Emphasis | Tag::Strong) => {}
            Event::End(_) => is_quiet = false,
            other => panic!("{other:?} in {markdown}"),
        }
    }
    shown
}

#[test]
fn an_address_needs_no_backslash() {
    assert_eq!(
        title("Fetch (https://example.org/~me/a_b?x=1&y=2), not www.example.org/*_a."),
        "Fetch (<https://example.org/~me/a_b?x=1&y=2>), not `www.example.org/*_a`."
    );
    assert_eq!(title("Refuse file:///a_b"), "Refuse `file:///a_b`");
}

#[test]
fn nobody_is_mentioned() {
    assert_eq!(
        title("Drop @Override and @types/node. Ask ada@example.org of kite@2 or `@bo`"),
        "Drop `@Override` and `@types/node`. Ask ada@example.org of kite@2 or `@bo`"
    );
    assert_eq!(
        note(r"Thank &#64;ada and \@bo"),
        "- Thank `@ada` and `@bo`\n"
    );
}

#[test]
fn a_note_keeps_what_only_looks_like_markup() {
    for (typed, written) in [
        ("Call `handlers[name](req)`", "Call `handlers[name](req)`"),
        ("Call handlers[name](req)", r"Call handlers\[name\](req)"),
        ("Read __init__.py, 2*3*4", r"Read \_\_init\_\_.py, 2\*3\*4"),
        ("[scanner]: fixed", r"\[scanner\]: fixed"),
        (
            "Borrow Vec<Part> & max_size",
            "Borrow Vec&lt;Part&gt; & max_size",
        ),
        (
            "**Note:** it is\n*much* faster",
            "**Note:** it is *much* faster",
        ),
        ("Ring &#7;", "Ring ␇"),
    ] {
        assert_eq!(note(typed), format!("- {written}\n"));
    }
}

#[test]
fn a_note_keeps_its_signs_numbers_and_backslashes() {
    for typed in [
        ">= 3.9 is needed",
        ">2 reels, or >>= 1",
        r"C:\kite\.cache and \\host\share match \d+\.\d+",
        "404. is returned",
        "Call reel[i](<T>) or [](x)",
    ] {
        assert_eq!(shown(&note(typed)), typed);
    }
    assert_eq!(note("1. one\n\n2. two"), "- 1\\. one\n- 2\\. two\n");
}

#[test]
fn a_note_keeps_its_emphasis() {
    assert_eq!(
        note("**Gone**! (**soon**) is **`--tail`**, the _old_ way"),
        "- **Gone**! (**soon**) is **`--tail`**, the *old* way\n"
    );
}

#[test]
fn a_link_shows_its_address() {
    assert_eq!(
        note("[https://good.example](https://evil.example)"),
        "- <https://good.example> (<https://evil.example>)\n"
    );
    assert_eq!(
        note("[knots](https://example.org/Knot_(rope))"),
        "- knots (<https://example.org/Knot_(rope)>)\n"
    );
}

#[test]
fn items_paragraphs_and_code_are_blocks() {
    assert_eq!(
        note("Set it:\n\n```toml\nrate = \"@2\"\n```\n* one\n  more\n* two"),
        "- Set it:\n```toml\nrate = \"@2\"\n```\n- one more\n- two\n"
    );
}

const TYPED: &str =
    r"([-abé#*_`<>\[\]()!\\&~|:=+@$./ ]|1\. |<b>|\]\(|\]: |\*\*| \*a\* |https://x|www\.){1,20}";

proptest! {
    #![proptest_config(crate::testing::seeded(2048))]

    #[test]
    fn a_title_is_shown_as_it_was_typed(typed in TYPED) {
        let visible = |text: &str| text.replace([' ', '`'], "");
        let shown = shown(&format!("- {} (end)", title(&typed)));
        prop_assert_eq!(visible(&shown), visible(&typed) + "(end)");
    }

    #[test]
    fn a_note_keeps_its_words(lines in proptest::collection::vec(TYPED, 1..4), blank in any::<bool>()) {
        let typed = lines.join(if blank { "\n\n" } else { "\n" });
        // Any other sign can be markup, which a forge doesn't show either.
        let kept = |text: &str| text.replace(|c: char| !c.is_alphanumeric() && !"./:@$".contains(c), "");
        prop_assert_eq!(kept(&shown(&note(&typed))), kept(&typed));
    }
}
