//! Reads the config file's `[[commands]]`.

use anyhow::{Context, Result, bail};
use toml::Spanned;
use toml::de::DeValue;

use super::choose::choose;
use super::settings::CommandChoice;
use crate::text;

#[derive(Clone, Copy)]
enum Part {
    Key,
    Name,
    Run,
    Confirm,
}

const PARTS: &[(&str, Part)] = &[
    ("key", Part::Key),
    ("name", Part::Name),
    ("run", Part::Run),
    ("confirm", Part::Confirm),
];
const RUN_EXAMPLE: &str = r#"run = ["git", "show", "{commit}"]"#;

/// `place` names the file and the line of an offset.
pub fn read(
    list: &Spanned<DeValue<'_>>,
    place: &dyn Fn(usize) -> String,
) -> Result<Vec<CommandChoice>> {
    let Some(tables) = list.get_ref().as_array() else {
        bail!(
            "{}: start each command with [[commands]], in double brackets",
            place(list.span().start)
        );
    };
    let command = |table: &Spanned<DeValue<'_>>| {
        let place = place(table.span().start);
        command(table.get_ref(), place.clone()).context(place)
    };
    tables.iter().map(command).collect()
}

fn command(table: &DeValue<'_>, place: String) -> Result<CommandChoice> {
    let (mut key, mut name, mut run, mut confirm) = (None, None, Vec::new(), false);
    for (part, value) in table
        .as_table()
        .context("start each command with [[commands]]")?
    {
        let (part, value) = (part.get_ref(), value.get_ref());
        let word = || {
            value
                .as_str()
                .with_context(|| format!("'{part}' needs text in quotes"))
        };
        match choose("part of a command", part, PARTS)? {
            Part::Key => key = Some(word()?.to_owned()),
            Part::Name => name = Some(word()?.trim()),
            Part::Confirm => {
                confirm = value
                    .as_bool()
                    .context("'confirm' is true or false, without quotes")?
            }
            Part::Run => {
                let word = |word: &Spanned<DeValue<'_>>| word.get_ref().as_str().map(str::to_owned);
                let words = value
                    .as_array()
                    .and_then(|words| words.iter().map(word).collect());
                run = words.with_context(|| format!("'run' is a list with one argument in each item, since no shell reads it: {RUN_EXAMPLE}"))?;
            }
        }
    }
    let program = run
        .first()
        .with_context(|| format!("the command has nothing to run; add {RUN_EXAMPLE}"))?;
    Ok(CommandChoice {
        key: key.context("the command has no key; add one such as key = \"X\"")?,
        name: text::clean_line(name.unwrap_or(program)),
        run,
        confirm,
        place,
    })
}
