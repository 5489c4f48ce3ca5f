//! Lets `-is:bot` stand on the command line as a query term, where clap would see options.

use std::ffi::OsString;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Arg, Command};

use crate::text;

/// Puts a space before each such term. Clap then takes it as a value, and the query ignores the space.
pub fn shield(
    program: fn() -> Command,
    arguments: impl Iterator<Item = OsString>,
) -> Vec<OsString> {
    let arguments: Vec<_> = arguments.collect();
    if !arguments
        .iter()
        .filter_map(|it| it.to_str())
        .any(is_excluded_filter)
    {
        return arguments;
    }
    let program = &program();
    let commands = program.get_subcommands().chain([program]);
    let options = commands.flat_map(Command::get_arguments);
    let with_values: Vec<_> = options
        .filter(|option| option.get_action().takes_values())
        .flat_map(spellings)
        .collect();
    let (mut is_value, mut are_paths) = (false, false);
    let shielded = |argument: OsString| {
        let word = argument.to_str().unwrap_or("");
        let follows_option =
            std::mem::replace(&mut is_value, with_values.iter().any(|it| it == word));
        are_paths |= word == "--";
        match !follows_option && !are_paths && is_excluded_filter(word) {
            true => format!(" {word}").into(),
            false => argument,
        }
    };
    arguments.into_iter().map(shielded).collect()
}

/// For `-word`, clap would name `-w` and advise `--`, after which it is a path.
pub fn with_true_tip(mut error: clap::Error, arguments: &[OsString]) -> clap::Error {
    let Some(ContextValue::String(option)) = error.get(ContextKind::InvalidArg) else {
        return error;
    };
    let mut words = arguments.iter().filter_map(|it| it.to_str());
    if error.kind() == ErrorKind::UnknownArgument
        && !option.starts_with("--")
        && let Some(word) = words.find(|it| it.starts_with('-') && it.starts_with(option))
    {
        let word = text::clean_line(word);
        let tip = format!("to exclude a word, quote it with a space before it: ' {word}'");
        error.insert(
            ContextKind::Suggested,
            ContextValue::StyledStrs(vec![tip.into()]),
        );
        error.insert(ContextKind::InvalidArg, ContextValue::String(word));
    }
    error
}

fn spellings(option: &Arg) -> impl Iterator<Item = String> + use<> {
    let long = option.get_long().map(|name| format!("--{name}"));
    long.into_iter()
        .chain(option.get_short().map(|letter| format!("-{letter}")))
}

/// `-Cc:/work` and `-n:5` are options with their values.
fn is_excluded_filter(word: &str) -> bool {
    let name = word.strip_prefix('-').and_then(|term| term.split_once(':'));
    name.is_some_and(|(name, _)| {
        name.len() > 1
            && name.starts_with(|c: char| c.is_ascii_alphabetic() && c != 'C')
            && name.chars().all(|c| c.is_ascii_alphabetic() || c == '-')
    })
}
