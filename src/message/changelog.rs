//! The lines of a changelog that cite something, each with the version that it stands under.

use super::fragment::without_roles;
use super::markup::after_bullet;
use super::refs::advisory_in;
use super::title::split_tags;
use crate::{limits, text};

/// What a changelog is called, in lower case and without its extension.
#[rustfmt::skip]
const NAMES: &[&str] = &[
    "changelog", "changes", "history", "news", "releases", "release-notes", "release_notes", "releasenotes",
];
/// A version's heading without any markup is no longer than this.
const PLAIN_HEADING_BYTES: usize = 60;
/// These lead from a line's title to its credits and links.
const CREDIT_WORDS: &[&str] = &[
    "by", "in", "thanks", "to", "pr", "closes", "fixes", "see", "and",
];

pub struct Item<'a> {
    /// As its heading spells it. It is empty under "Unreleased", and above the first version.
    pub version: &'a str,
    /// Without its bullet, and as one line.
    pub text: String,
}

/// The last heading that opened a version's part of the changelog.
#[derive(Default)]
struct Section<'a> {
    version: &'a str,
    /// The words before the version.
    lead: &'a str,
    /// How many `#` it has.
    depth: usize,
}

impl<'a> Section<'a> {
    fn pass(&mut self, heading: &'a str) {
        let Some(version) = version_in(heading) else {
            if heading.to_ascii_lowercase().contains("unreleased") {
                *self = Self::default();
            }
            return;
        };
        let lead = heading.split(version).next().unwrap_or("");
        let lead = lead.trim_matches(|c: char| !c.is_alphabetic());
        let depth = heading.bytes().take_while(|&it| it == b'#').count();
        // "Changes since v1.1" and "Go 1.22" under "v1.2" only mention a version.
        let is_mention = (1..depth).contains(&self.depth)
            && !["", "version", "release", self.lead]
                .iter()
                .any(|it| lead.eq_ignore_ascii_case(it))
            && !version.starts_with(&format!("{}.", self.version.trim_end_matches(".x")));
        if !is_mention {
            *self = Self {
                version,
                lead,
                depth,
            };
        }
    }
}

/// For the name of a file or folder, such as `CHANGELOG-7.1.md`, `NEWS` or `changes.rst`.
pub fn is_usual_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let stem = [".md", ".rst", ".txt", ".adoc", ".rdoc"]
        .iter()
        .find_map(|it| name.strip_suffix(it));
    let is_version = |c: char| c.is_ascii_digit() || ".-_".contains(c);
    NAMES.contains(
        &stem
            .unwrap_or(&name)
            .trim_end_matches(".x")
            .trim_end_matches(is_version),
    )
}

/// The items with a line that `may_cite` accepts, from the top.
pub fn items<'a>(changelog: &'a str, may_cite: impl Fn(&str) -> bool) -> Vec<Item<'a>> {
    let (mut found, mut section, mut open) = (Vec::new(), Section::default(), Vec::new());
    // The first paragraph of the last bullet, which says what its further paragraphs are about.
    let mut bullet = Vec::new();
    let mut lines = changelog.trim_start_matches('\u{feff}').lines().peekable();
    while let Some(line) = lines.next() {
        let next = lines.peek().copied().unwrap_or("");
        if let Some(heading) = heading(line, next).filter(|_| open.is_empty()) {
            section.pass(heading);
            bullet.clear();
            continue;
        }
        let is_outdented = !line.is_empty() && !line.starts_with(char::is_whitespace);
        if open.is_empty() && (is_outdented || after_bullet(line.trim_start()).is_some()) {
            bullet.clear();
        }
        open.push(line.trim());
        let starts_anew = next.trim().is_empty()
            || next.starts_with('#')
            || after_bullet(next.trim_start()).is_some()
            || is_link_target(next);
        if starts_anew {
            if !is_link_target(open[0]) && open.iter().any(|line| may_cite(line)) {
                let lead = bullet.join(" ");
                let lead = text::prefix(&lead, limits::TITLE_BYTES / 2);
                let joined = without_roles(&format!("{lead} {}", open.join(" ")));
                let words = after_bullet(joined.trim()).unwrap_or(joined.trim());
                let text = text::clean_line(text::prefix(words, limits::TITLE_BYTES));
                let version = section.version;
                found.push(Item { version, text });
            }
            if after_bullet(open[0]).is_some() {
                bullet.clone_from(&open);
            }
            open.clear();
        }
        open.pop_if(|it| it.is_empty());
    }
    found
}

/// Markdown's `[#12]: address`, which only spells out a link that stands elsewhere.
fn is_link_target(line: &str) -> bool {
    line.starts_with('[') && line.contains("]: http")
}

fn heading<'a>(line: &'a str, next: &str) -> Option<&'a str> {
    let is_rule = |line: &str| line.len() > 2 && line.bytes().all(|it| b"=-~^*".contains(&it));
    let is_marked =
        line.trim_start_matches(['#', '=']).starts_with(' ') && line.starts_with(['#', '=']);
    let is_plain = || {
        let mut first_words = line.split(' ').take(2);
        line.len() <= PLAIN_HEADING_BYTES
            && line.starts_with(char::is_alphanumeric)
            && first_words.any(|word| version_in(word).is_some())
    };
    (is_marked || is_rule(line) || (is_rule(next.trim_end()) && !line.is_empty()) || is_plain())
        .then_some(line)
}

fn version_in(heading: &str) -> Option<&str> {
    let words = heading.split(|c: char| !c.is_ascii_alphanumeric() && !".-".contains(c));
    words
        .map(|word| word.trim_end_matches(['.', '-']))
        .find(|word| {
            let digits = word.trim_start_matches(['v', 'V']);
            let after = digits.trim_start_matches(|c: char| c.is_ascii_digit());
            let is_dotted = after
                .strip_prefix('.')
                .is_some_and(|it| it.starts_with(|c: char| c.is_ascii_digit()));
            after.len() < digits.len() && is_dotted
        })
}

/// The words of a title, or of a changelog's line about it, without tags, references and credits.
pub fn gist(line: &str) -> Vec<String> {
    let line = line.replace("**", "").replace("](", "] (");
    let is_decoration = |token: &&str| {
        let bare = token.trim_matches(|c: char| !c.is_alphanumeric() && !"#@!".contains(c));
        let number = bare
            .rsplit(['#', '!'])
            .next()
            .filter(|it| it.len() < bare.len());
        let number = number.or(text::strip_prefix_ci(bare, "gh-"));
        bare.contains("://")
            || bare.starts_with('@')
            || number.and_then(text::whole_number).is_some()
            || advisory_in(bare).is_some()
            || text::is_commit_hash(bare)
    };
    let mut prose: Vec<&str> = Vec::new();
    for token in line.split_whitespace() {
        if !is_decoration(&token) {
            prose.push(token);
        } else if token.starts_with('(') && !prose.is_empty() && !token.starts_with("(http") {
            // From the first reference in parentheses on, a line has only credits and links.
            break;
        } else if prose.iter().nth_back(1) == Some(&"by") && token.starts_with("(http") {
            prose.pop();
        }
    }
    let prose = prose.join(" ");
    let words = split_tags(&prose).1.split(|c: char| !c.is_alphanumeric());
    let mut words: Vec<_> = words.filter(|it| !it.is_empty()).map(text::fold).collect();
    while words.pop_if(|it| CREDIT_WORDS.contains(&&**it)).is_some() {}
    words
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn citing(changelog: &str) -> Vec<String> {
        let found = items(changelog, |line| line.contains("#4")).into_iter();
        found
            .map(|it| format!("{}: {}", it.version, it.text))
            .collect()
    }

    #[test]
    fn an_item_stands_under_the_last_version_in_any_markup() {
        for heading in [
            "## [v1.2](https://example.org/compare/v1.1...v1.2) (2024-01-05)\n\n### Fixed\n",
            "\u{feff}Kite v1.2 (2024-01-05)\r\n=====\r\n\r\nFixes\r\n-----\r\n",
            "Version v1.2, January\n",
        ] {
            let changelog = format!(
                "{heading}- Wax\n- Wind once,\n  not twice (#4)\n\n[#4]: https://example.org/4"
            );
            assert_eq!(
                citing(&changelog),
                ["v1.2: Wind once, not twice (#4)"],
                "{heading}"
            );
        }
        assert_eq!(citing("# 1.2\n## Unreleased\n* Wind (#4)"), [": Wind (#4)"]);
    }

    #[test]
    fn a_subheading_that_mentions_a_version_opens_none() {
        for (headings, version) in [
            ("# v1.2.1\n## Changes since v1.2.0", "v1.2.1"),
            ("## 1.2\n### Built with Go 1.22", "1.2"),
            ("# 1.2.0\n### [1.1.9](https://example.org)", "1.1.9"),
            ("# Changes in 1.2.x\n## Kite 1.2.3", "1.2.3"),
            ("# Kite 1.2\n## Kite 1.1.9", "1.1.9"),
        ] {
            let found = citing(&format!("{headings}\n- Wind (#4)"));
            assert_eq!(found, [format!("{version}: Wind (#4)")]);
        }
    }

    #[test]
    fn a_further_paragraph_is_read_with_its_bullet_and_without_roles() {
        let changelog = "- Wind once.\n\n  See :cve:`2099-1234`,\n  :issue:`4`.\n\nAs :issue:`4`.";
        let found = items(changelog, |line| line.contains("`4`")).into_iter();
        assert_eq!(
            Vec::from_iter(found.map(|it| it.text)),
            ["Wind once. See CVE-2099-1234, #4.", "As #4."]
        );
    }

    #[test]
    fn a_line_and_its_title_have_one_gist() {
        for line in [
            "**[reel, sail]** Wind once ([#4](https://example.org/a/b/pull/4) by [@quill](https://example.org/q))",
            "**reel:** wind once (GH-4) ([1f0c9ab](https://example.org/c))",
            "Wind once by @quill in https://example.org/a/b/pull/4",
            "Wind once ([#4](https://example.org/a/b/pull/4) by [quill](https://example.org/quill))",
            "Wind once by [quill](https://example.org/quill) in #4",
            "#4: Wind once. (CVE-2099-1234)",
            "fix(reel): Wind once",
        ] {
            assert_eq!(gist(line), ["wind", "once"], "{line}");
        }
    }

    #[test]
    fn changelogs_have_usual_names() {
        assert!(
            [
                "CHANGELOG.md",
                "NEWS",
                "CHANGELOG-7.1.md",
                "changes-1.x.rst"
            ]
            .into_iter()
            .all(is_usual_name)
        );
        assert!(
            !["changelog.py", "newsletter.md"]
                .into_iter()
                .any(is_usual_name)
        );
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn any_text_gives_only_items_that_cite(changelog in "([-#=*é1.4 \\[\\]():]|#4|\r?\n){0,60}") {
            for item in items(&changelog, |line| line.contains("#4")) {
                prop_assert!(item.text.contains("#4"));
                gist(&item.text);
            }
        }
    }
}
