//! A PR as its forge tells it, read by the same rules as a commit's message.

use super::finish;
use super::formats::{Draft, FormatId};
use super::pull::Pull;
use super::refs::{Cited, Form, Reference};
use crate::model::Platform;

/// The parts of a synced PR that are parsed.
pub struct SyncedText<'a> {
    pub platform: Platform,
    pub number: u32,
    pub title: &'a str,
    pub description: &'a str,
    pub author: &'a str,
    pub branch: &'a str,
    /// The issues that the forge says it closes: a repository, empty for its own, and a number.
    pub closes: Vec<(&'a str, u32)>,
}

pub fn parse_synced(text: &SyncedText<'_>) -> Pull {
    let draft = Draft {
        author: text.author,
        branch: text.branch,
        ..Draft::numbered(text.number, text.title, text.description)
    };
    let mut pull = finish(FormatId::of_forge(text.platform), draft);
    pull.refs.extend(text.closes.iter().map(|&(repo, number)| {
        Reference::closing_link(Cited {
            name: repo,
            ..Cited::numbered(Form::Hash, number)
        })
    }));
    pull
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::message::{Claim, Markup};

    fn text(platform: Platform, description: &str) -> SyncedText<'_> {
        SyncedText {
            platform,
            number: 9,
            title: "Sew the sail",
            description,
            author: "quill",
            branch: "sail",
            closes: Vec::new(),
        }
    }

    #[test]
    fn a_description_loses_its_template_and_gives_its_note_and_references() {
        let description = "<!-- Fixes #1 -->\nFixes #2\n\n```release-note\nSails hold.\n```";
        for platform in [Platform::GitHub, Platform::GitLab, Platform::Gitea] {
            let pull = parse_synced(&text(platform, description));
            let cited: Vec<_> = pull.refs.iter().map(|it| (it.claim, it.number)).collect();
            assert_eq!(cited, [(Claim::Fixes, 2)]);
            assert_eq!(pull.release_note.text(), Some("Sails hold."));
            assert_eq!(pull.format.platform(), Some(platform));
            assert!(matches!(pull.markup(), Markup::Markdown));
        }
    }

    #[test]
    fn a_closing_link_is_a_fix_without_a_quote() {
        let pull = parse_synced(&SyncedText {
            closes: vec![("acme/reel", 4)],
            ..text(Platform::GitHub, "")
        });
        let [link] = &pull.refs[..] else {
            panic!("{:?}", pull.refs)
        };
        assert_eq!(
            (link.claim, &*link.name, link.number),
            (Claim::Fixes, "acme/reel", 4)
        );
        assert_eq!(pull.quote(link), "");
    }
}
