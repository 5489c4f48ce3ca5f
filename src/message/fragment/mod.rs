//! News fragments: the small files in which a change brings its own line of the changelog.

mod contents;
mod name;
mod text;
mod yaml;

pub use contents::Fragment;
pub use name::{FOLDERS, is_scaffolding};
pub(super) use text::without_roles;

use super::markup::Markup;
use super::refs::{self, Claim, Form, Texts};
use name::Layout;

/// A fragment is a few sentences. A larger file in the same folder is a whole changelog.
pub const MAX_BYTES: usize = 16 << 10;

/// Whether a file may be a fragment, going by its path alone.
pub fn may_be_fragment(path: &str) -> bool {
    name::read(path).is_some()
}

/// `None` when the file is no fragment. Where its content can't be had, pass an empty one:
/// the result then has what the path tells.
pub fn read(path: &str, content: &str) -> Option<Fragment> {
    let (layout, mut fragment) = name::read(path)?;
    if content.len() > MAX_BYTES {
        log::debug!("{path} is too large for a news fragment");
        return None;
    }
    let content = crate::text::normalize(content);
    match layout {
        Layout::Towncrier => fragment.add_note(&text::without_roles(&content)),
        Layout::Changeset => text::changeset(&content, &mut fragment)?,
        Layout::Scriv => text::scriv(&content, path.ends_with(".rst"), &mut fragment),
        Layout::Fenced => text::fenced(&content, &mut fragment),
        Layout::Yaml => yaml::read(path, &content, &mut fragment)?,
    }
    add_fixed_issues(&mut fragment);
    (!fragment.note.is_empty() || !fragment.issues.is_empty()).then_some(fragment)
}

/// The issues of this repository that the note itself says it fixes.
fn add_fixed_issues(fragment: &mut Fragment) {
    let (references, _) = refs::collect(&Texts {
        platform: None,
        title: "",
        body: &fragment.note,
        markup: Markup::Markdown,
        trailers: &[],
        branch: "",
    });
    for cited in references {
        if cited.claim == Claim::Fixes && cited.form == Form::Hash && cited.name.is_empty() {
            fragment.add_issue(cited.number);
        }
    }
}
