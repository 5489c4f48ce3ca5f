//! Text with `{field}` in it, filled with an entry's JSON fields.

use anyhow::{Result, bail};
use serde_json::Value;

use super::json::{FIELDS, Field, Record};
use crate::config::choose;
use crate::text;

const ESCAPES: [(&str, &str); 4] = [(r"\t", "\t"), (r"\n", "\n"), (r"\0", "\0"), (r"\\", r"\")];
const BRACES: [(&str, &str); 2] = [("{{", "{"), ("}}", "}")];

#[derive(Clone, Debug)]
enum Part {
    Text(String),
    Field(&'static str, Field),
}

#[derive(Clone, Debug)]
pub struct Template {
    parts: Vec<Part>,
}

impl Template {
    pub fn new(typed: &str) -> Result<Self> {
        Self::parse(typed, &[])
    }

    /// For the command line, where a tab is hard to type.
    pub fn with_escapes(typed: &str) -> Result<Self> {
        Self::parse(typed, &ESCAPES)
    }

    fn parse(typed: &str, escapes: &[(&str, &str)]) -> Result<Self> {
        let (mut template, mut rest) = (Self { parts: Vec::new() }, typed);
        while let Some(next) = rest.chars().next() {
            let mut spellings = BRACES.iter().chain(escapes);
            if let Some((spelling, meaning)) = spellings.find(|it| rest.starts_with(it.0)) {
                template.push_text(meaning);
                rest = &rest[spelling.len()..];
            } else if let Some((name, after)) =
                rest.strip_prefix('{').and_then(|it| it.split_once('}'))
            {
                let fields = FIELDS.iter().map(|&(name, field)| (name, (name, field)));
                let (name, field) = choose("field", name, &Vec::from_iter(fields))?;
                template.parts.push(Part::Field(name, field));
                rest = after;
            } else if matches!(next, '{' | '}') {
                bail!("a '{next}' stands alone; write a field as {{title}}, or the brace twice");
            } else {
                let (character, after) = rest.split_at(next.len_utf8());
                template.push_text(character);
                rest = after;
            }
        }
        Ok(template)
    }

    fn push_text(&mut self, more: &str) {
        match self.parts.last_mut() {
            Some(Part::Text(text)) => text.push_str(more),
            _ => self.parts.push(Part::Text(more.to_owned())),
        }
    }

    pub fn fields(&self) -> impl Iterator<Item = &'static str> {
        self.parts.iter().filter_map(|part| match part {
            Part::Field(name, _) => Some(*name),
            Part::Text(_) => None,
        })
    }

    pub fn text_before_fields(&self) -> &str {
        match self.parts.first() {
            Some(Part::Text(text)) => text,
            _ => "",
        }
    }

    pub fn fill(&self, record: &Record<'_>) -> serde_json::Result<String> {
        let mut filled = String::new();
        for part in &self.parts {
            match part {
                Part::Text(text) => filled.push_str(text),
                Part::Field(_, field) => {
                    let mut json = Vec::new();
                    field(record, &mut json)?;
                    filled.push_str(&text::clean_line(&plain(&serde_json::from_slice(&json)?)));
                }
            }
        }
        Ok(filled)
    }
}

fn plain(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(","),
        _ => name_of(value).unwrap_or_else(|| value.to_string()),
    }
}

/// An object that stands for an entry or an issue goes by the name that `show` takes, a
/// line of the notes by its text, and a release line by its name and state.
fn name_of(object: &Value) -> Option<String> {
    let part = |key| object.get(key).filter(|it| !it.is_null()).map(plain);
    if let Some((line, state)) = part("line").zip(part("state")) {
        return Some(format!("{line}:{state}"));
    }
    let name = ["number", "key", "commit", "text"]
        .into_iter()
        .find_map(part)?;
    Some(match part("repo") {
        Some(repo) => format!("{repo}#{name}"),
        None => name,
    })
}
