//! What a title says by itself: its PR number, and whether it undoes or copies another change.

mod backport;
mod common;
mod conventional;
mod merge;
mod number;
mod revert;
mod wording;

use std::borrow::Cow;

pub use backport::announces_backport;
pub(super) use backport::unmarked;
pub use backport::without_backport_marks;
pub use common::{is_generic, is_upgrade, restores};
pub(super) use conventional::is_conventional;
pub use conventional::{conventional_type, marks_a_break};
pub use merge::{announces_merge, announces_sync, merged_branches};
pub(super) use number::bare_closing_verb;
pub use number::split_number;
pub use revert::Layers;
pub(super) use revert::Wrapping;
pub use revert::mentions_revert;
pub use wording::{Wording, split_tags};

use crate::{limits, text};

/// Rejoins a title that GitHub cut with `…`, and moves what exceeds the limit into the body.
pub(super) fn complete<'a>(title: &str, body: &'a str) -> (String, Cow<'a, str>) {
    let continued = title
        .strip_suffix('…')
        .zip(body.trim_start().strip_prefix('…'));
    let (title, body) = match continued {
        Some((head, tail)) => {
            let (tail, body) = tail.split_once('\n').unwrap_or((tail, ""));
            (Cow::Owned(format!("{head}{}", tail.trim_end())), body)
        }
        None => (Cow::Borrowed(title), body),
    };
    let kept = text::prefix(&title, limits::TITLE_BYTES);
    if kept.len() == title.len() {
        return (text::clean_line(kept), Cow::Borrowed(body));
    }
    (
        text::clean_line(kept) + "…",
        Cow::Owned(format!("…{}\n\n{body}", &title[kept.len()..])),
    )
}
