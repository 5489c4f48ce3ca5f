//! From one commit message to the pull requests it describes. Never looks at git or at other commits.

mod boilerplate;
mod fence;
mod formats;
mod refs;
mod release_note;
#[cfg(test)]
mod tests;
pub mod title;
mod trailers;

pub use formats::{FormatId, Markup, Role};
pub use refs::{
    Cited, Claim, Form, Place, Reference, after_bullet, cited_in_url, cited_spans, tracker_key,
};
pub use release_note::TAG as RELEASE_NOTE_TAG;

use crate::model::Commit;
use crate::{limits, text};
use formats::{Draft, Message};

/// One PR, or one ordinary commit, without its forge's decoration.
#[derive(Clone, Debug, Default)]
pub struct Pull {
    pub format: FormatId,
    pub number: Option<u32>,
    /// The repository that the message names for its own number, else empty. So are the next four.
    pub repo: String,
    pub url: String,
    pub title: String,
    pub author: String,
    pub branch: String,
    pub reviewers: Vec<String>,
    pub batch: Vec<u32>,
    pub body: String,
    pub trailers: Vec<String>,
    pub release_note: Note,
    pub refs: Vec<Reference>,
    /// The message cites more than `limits::REFERENCES` targets.
    pub refs_cut: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Note {
    #[default]
    Absent,
    /// The author wrote that no note is needed.
    Declined,
    Text {
        text: String,
        action_required: bool,
    },
}

impl Note {
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Text { text, .. } => Some(text),
            _ => None,
        }
    }
}

impl Pull {
    pub fn markup(&self) -> Markup {
        self.format.markup_of(&self.body)
    }

    /// The author's own words: no template headings, no note tag, and only the trailers that cite something.
    pub fn searchable_body(&self) -> String {
        let lines = self
            .body
            .lines()
            .map(|line| boilerplate::is_template_heading(line).unwrap_or(line));
        let trailers = self
            .trailers
            .iter()
            .map(String::as_str)
            .filter(|line| trailers::may_cite(line));
        let mut text = String::with_capacity(self.body.len() + 1);
        lines
            .filter(|line| !line.starts_with("```"))
            .chain(trailers)
            .for_each(|line| text.extend([line, "\n"]));
        text
    }
}

/// At least one item; several where one commit merged a batch.
pub fn parse(commit: &Commit) -> Vec<Pull> {
    let message = Message::new(commit);
    let (format, drafts) = formats::detect(&message);
    drafts
        .into_iter()
        .map(|draft| finish(format, draft))
        .collect()
}

fn clean(format: FormatId, description: &str) -> (String, Note) {
    let description = boilerplate::without_bot_blocks(description);
    let stripped = match format.markup_of(&description) {
        Markup::Markdown => boilerplate::strip(&description),
        Markup::Plain => description.into_owned(),
    };
    let (body, note) = release_note::extract(stripped);
    (boilerplate::drop_empty_sections(body), note)
}

fn finish(format: FormatId, draft: Draft<'_>) -> Pull {
    let (title, description) = title::complete(draft.title.trim(), &draft.body);
    let (description, trailers) = trailers::split(&description);
    // Most commits have no description.
    let (body, release_note) = if description.is_empty() {
        Default::default()
    } else {
        clean(format, description)
    };
    let name = |name: &str| match name.trim() {
        "" => String::new(),
        name => text::clean_line(text::prefix(name, limits::NAME_BYTES)),
    };
    let mut reviewers = Vec::new();
    for reviewer in draft
        .reviewers
        .into_iter()
        .chain(trailers::reviewers(&trailers))
        .map(name)
        .take(limits::BATCH)
    {
        if !reviewer.is_empty() && !reviewers.contains(&reviewer) {
            reviewers.push(reviewer);
        }
    }
    let mut pull = Pull {
        format,
        number: draft.number,
        repo: name(draft.repo),
        url: name(draft.url),
        title,
        author: name(draft.author),
        branch: name(draft.branch),
        reviewers,
        batch: draft.batch,
        body,
        trailers: trailers.into_iter().map(str::to_owned).collect(),
        release_note,
        ..Pull::default()
    };
    (pull.refs, pull.refs_cut) = refs::collect(&pull);
    pull
}
