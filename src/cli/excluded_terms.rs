//! Lets `-is:bot` stand on the command line as a query term, where clap would see options.

use std::ffi::OsString;

use clap::{Arg, Command};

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

fn spellings(option: &Arg) -> impl Iterator<Item = String> + use<> {
    let long = option.get_long().map(|name| format!("--{name}"));
    long.into_iter()
        .chain(option.get_short().map(|letter| format!("-{letter}")))
}

/// `-Cc:/work` is the option `-C` with its value.
fn is_excluded_filter(word: &str) -> bool {
    let name = word.strip_prefix('-').and_then(|term| term.split_once(':'));
    name.is_some_and(|(name, _)| {
        name.starts_with(|c: char| c.is_ascii_alphabetic() && c != 'C')
            && name.chars().all(|c| c.is_ascii_alphabetic() || c == '-')
    })
}
