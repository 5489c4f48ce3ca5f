//! From one commit message to the pull requests it describes. Never looks at git or at other commits.

mod boilerplate;
mod bots;
pub mod changelog;
mod dependency_bot;
mod fence;
mod footers;
mod formats;
pub mod fragment;
mod likeliest;
mod markup;
mod pattern;
mod pull;
mod refs;
mod release_branch;
mod release_note;
mod synced;
#[cfg(test)]
mod tests;
pub mod title;
mod topic;
mod trailers;

pub use bots::{is_bot, is_dependency_bot};
pub use fence::RELEASE_NOTE_TAG;
pub use formats::{FormatId, Role};
pub use likeliest::likeliest_platform;
pub use markup::{Markup, after_bullet};
pub use pattern::PullPattern;
pub use pull::Pull;
pub use refs::{
    Bearing, Cited, Claim, ClosingWords, Form, Place, Reference, advisory_in, advisory_named,
    advisory_page, cited_in_url, cited_spans, tracker_key,
};
pub use release_branch::versioned_name;
pub use release_note::Note;
pub use synced::{SyncedText, parse_synced};
pub use trailers::co_authors_in;

use crate::model::Commit;
use crate::{limits, text};
use formats::{Draft, Message};

/// At least one item; several where one commit merged a batch.
pub fn parse(commit: &Commit, patterns: &[PullPattern]) -> Vec<Pull> {
    let message = Message::new(commit, patterns);
    let (format, drafts) = formats::detect(&message);
    drafts
        .into_iter()
        .map(|draft| finish(format, draft))
        .collect()
}

fn clean(format: FormatId, description: &str) -> (String, Note) {
    let description = dependency_bot::without_bot_blocks(description);
    let stripped = match format.markup_of(&description) {
        Markup::Markdown => boilerplate::strip(&description),
        Markup::Plain => description.into_owned(),
    };
    let (body, note) = release_note::extract(stripped);
    (boilerplate::drop_empty_sections(body), note)
}

#[inline]
fn name(written: &str) -> String {
    if written.is_empty() {
        return String::new();
    }
    text::clean_line(text::prefix(written.trim(), limits::NAME_BYTES))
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
        batch_cut: draft.batch_cut,
        breaking: footers::breaking(&body),
        category: match draft.category {
            "" => footers::category(&body, &trailers),
            kind => name(kind).to_lowercase(),
        },
        body,
        trailers: trailers.into_iter().map(str::to_owned).collect(),
        release_note,
        ..Pull::default()
    };
    (pull.refs, pull.refs_cut) = refs::collect(&pull.texts());
    pull
}
