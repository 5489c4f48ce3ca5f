//! Which arguments of a command a shell would run as a script.

use std::path::Path;

/// These take their script after `-c`.
#[rustfmt::skip]
const UNIX_SHELLS: &[&str] = &[
    "sh", "bash", "dash", "zsh", "ksh", "mksh", "ash", "csh", "tcsh", "fish", "nu",
];
/// The last is nu's. fish also takes any start of a long option for it.
const LONG_SCRIPT_OPTIONS: [&str; 3] = ["--commands", "--init-command", "--execute"];

fn name_of(program: &str) -> String {
    let name = Path::new(program).file_stem().unwrap_or_default();
    name.to_string_lossy().to_lowercase()
}

/// `start` is the argument's text before its first field.
pub fn is_script(before: &[String], start: &str) -> bool {
    (0..before.len()).any(|at| {
        let words = &before[at + 1..];
        match &*name_of(&before[at]) {
            // These join all the later arguments into one script.
            "pwsh" | "powershell" => !words.iter().any(|it| it.eq_ignore_ascii_case("-file")),
            "cmd" => words.iter().map(|it| &**it).chain([start]).any(|it| {
                let word = it.to_lowercase();
                word.starts_with("/c") || word.starts_with("/k")
            }),
            shell if UNIX_SHELLS.contains(&shell) => {
                is_script_next(shell, words)
                    || (may_hold_script(shell, start) && end_of_options(words).is_none())
            }
            _ => false,
        }
    })
}

/// Whether the program is a shell that will hand the next argument to a script that it was given.
pub fn is_for_a_script(before: &[String]) -> bool {
    before.split_first().is_some_and(|(program, words)| {
        let (shell, options) = (
            name_of(program),
            &words[..end_of_options(words).unwrap_or(0)],
        );
        UNIX_SHELLS.contains(&&*shell) && options.iter().any(|it| takes_script(&shell, it))
    })
}

fn is_option(word: &str) -> bool {
    word.starts_with(['-', '+'])
}

/// The first word that can be neither an option nor an option's value. A shell reads no option after it.
fn end_of_options(words: &[String]) -> Option<usize> {
    (0..words.len()).find(|&at| {
        !words[at.saturating_sub(1)..=at]
            .iter()
            .any(|it| is_option(it))
    })
}

fn takes_script(shell: &str, word: &str) -> bool {
    if let Some(name) = word.strip_prefix("--") {
        return !name.is_empty() && LONG_SCRIPT_OPTIONS.iter().any(|it| it.starts_with(word));
    }
    let letters: &[char] = match shell {
        "fish" => &['c', 'C'],
        "nu" => &['c', 'e'],
        _ => &['c'],
    };
    is_option(word) && word.contains(letters)
}

/// Two shells take a script that is attached to its option. A field can spell the rest of that option too.
fn may_hold_script(shell: &str, start: &str) -> bool {
    matches!(shell, "fish" | "nu")
        && match start.split_once('=') {
            Some((option, _)) if option.starts_with("--") => takes_script(shell, option),
            _ => start.starts_with('-'),
        }
}

/// Whether a shell's arguments end in `-c` and further options.
fn is_script_next(shell: &str, words: &[String]) -> bool {
    let (mut awaits_script, mut may_be_value) = (false, false);
    for word in words {
        if is_option(word) {
            awaits_script |= takes_script(shell, word);
        } else if !may_be_value {
            awaits_script = false;
        }
        may_be_value = match word.strip_prefix("--") {
            Some(name) => matches!(name, "rcfile" | "init-file"),
            None => is_option(word) && word.contains(['o', 'O']),
        };
    }
    awaits_script
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(command: &str) -> Vec<String> {
        command.split(' ').map(str::to_owned).collect()
    }

    /// `X` stands for a field.
    fn ends_in_a_script(command: &str) -> bool {
        let (before, last) = command.rsplit_once(' ').unwrap();
        is_script(&words(before), last.strip_suffix('X').unwrap())
    }

    #[test]
    fn only_a_shell_that_is_past_its_options_hands_a_word_to_its_script() {
        for (before, wanted) in [
            ("sh -c script sh", true),
            ("/bin/bash -e -o pipefail -c script bash first", true),
            ("fish -c script first", true),
            ("fish -c script", false),
            ("sh note.sh -c a b", false),
            ("grep sh -c a b", false),
            ("git -c a b", false),
        ] {
            assert_eq!(is_for_a_script(&words(before)), wanted, "{before}");
        }
    }

    #[test]
    fn a_script_is_told_from_its_arguments() {
        for command in [
            "bash -c -o pipefail X",
            "bash -ceo pipefail +O extglob -- X",
            "bash --rcfile x -c X",
            "/bin/tcsh -c X",
            "fish --command X",
            "fish --command=X",
            "fish -C X",
            "fish -cX",
            "fish -lCechoX",
            "fish -iX",
            "fish -ca=X",
            "fish -c script -CX",
            "fish -dproc -c X",
            "fish --comm X",
            "fish --init=X",
            "fish --cX",
            "nu -e X",
            "pwsh -Command echo X",
            "PowerShell.exe X",
            "cmd /C echo X",
        ] {
            assert!(ends_in_a_script(command), "{command}");
        }
        for command in [
            "bash -c -o pipefail script bash X",
            "bash --norc X",
            "bash -C X",
            "fish note.fish -cX",
            "fish --profile=X",
            "sh -c script sh --command=X",
            "pwsh -File note.ps1 X",
            "go run ./cmd X",
            "git -c X",
        ] {
            assert!(!ends_in_a_script(command), "{command}");
        }
    }
}
