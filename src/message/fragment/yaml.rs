//! The fragments that are written in YAML. Reno and Ansible list notes under each category, while
//! changie, chloggen and their kind have fields for one note.

use yaml_rust2::ScanError;
use yaml_rust2::parser::{Event, Parser};

use super::contents::Fragment;
use super::text::without_roles;
use crate::text::whole_number;

const NOTE_FIELDS: &[&str] = &["body", "note", "title", "releasenotes"];
const CATEGORY_FIELDS: &[&str] = &["kind", "type", "change_type"];
const ISSUE_FIELDS: &[&str] = &["issue", "issues"];

/// A string in the document, with the innermost key that it stands under, in lower case.
struct Value {
    key: String,
    text: String,
    is_in_list: bool,
}

pub fn read(path: &str, content: &str, fragment: &mut Fragment) -> Option<()> {
    let values = values(content)
        .inspect_err(|error| log::debug!("the news fragment {path} is not valid YAML: {error}"))
        .ok()?;
    let has_fields = values
        .iter()
        .any(|value| NOTE_FIELDS.contains(&&*value.key));
    for Value {
        key,
        text,
        is_in_list,
    } in values
    {
        if !has_fields {
            if is_in_list {
                fragment.add_category(&key);
                fragment.add_note(&without_roles(&text));
            }
        } else if NOTE_FIELDS.contains(&&*key) {
            fragment.add_note(&text);
        } else if CATEGORY_FIELDS.contains(&&*key) {
            fragment.add_category(&text);
        } else if ISSUE_FIELDS.contains(&&*key)
            && let Some(number) = whole_number(text.trim_start_matches('#'))
        {
            fragment.add_issue(number);
        }
    }
    Some(())
}

enum Collection {
    List,
    /// It holds the key whose value is being read.
    Map(Option<String>),
}

/// Reads events rather than a tree, so that an alias is never expanded.
fn values(content: &str) -> Result<Vec<Value>, ScanError> {
    let mut parser = Parser::new_from_str(content);
    let (mut open, mut values) = (Vec::new(), Vec::new());
    loop {
        let ends_value = match parser.next_token()?.0 {
            Event::StreamEnd => return Ok(values),
            Event::MappingStart(..) => {
                open.push(Collection::Map(None));
                false
            }
            Event::SequenceStart(..) => {
                open.push(Collection::List);
                false
            }
            Event::MappingEnd | Event::SequenceEnd => open.pop().is_some(),
            Event::Scalar(text, ..) => match &mut open[..] {
                [.., Collection::Map(key @ None)] => {
                    *key = Some(text.to_lowercase());
                    false
                }
                [.., Collection::Map(Some(key))] => {
                    values.push(Value {
                        key: key.clone(),
                        text,
                        is_in_list: false,
                    });
                    true
                }
                [.., Collection::Map(Some(key)), Collection::List] => {
                    values.push(Value {
                        key: key.clone(),
                        text,
                        is_in_list: true,
                    });
                    true
                }
                _ => true,
            },
            Event::Alias(_) => true,
            _ => false,
        };
        if ends_value && let Some(Collection::Map(key)) = open.last_mut() {
            *key = None;
        }
    }
}
