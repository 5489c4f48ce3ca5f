//! Which arguments of a command a shell would run as a script.

use std::path::Path;

/// These take their script after `-c`.
#[rustfmt::skip]
const UNIX_SHELLS: &[&str] = &[
    "sh", "bash", "dash", "zsh", "ksh", "mksh", "ash", "csh", "tcsh", "fish", "nu",
];
const LONG_SCRIPT_OPTIONS: [&str; 3] = ["--command", "--commands", "--init-command"];

pub fn is_script(before: &[String], argument: &str) -> bool {
    (0..before.len()).any(|at| {
        let program = Path::new(&before[at]).file_stem().unwrap_or_default();
        let words = &before[at + 1..];
        match &*program.to_string_lossy().to_lowercase() {
            // These join all the later arguments into one script.
            "pwsh" | "powershell" => !words.iter().any(|it| it.eq_ignore_ascii_case("-file")),
            "cmd" => words.iter().map(|it| &**it).chain([argument]).any(|it| {
                let word = it.to_lowercase();
                word.starts_with("/c") || word.starts_with("/k")
            }),
            name if UNIX_SHELLS.contains(&name) => {
                let attached = argument.split_once('=');
                is_script_next(words)
                    || attached.is_some_and(|(option, _)| LONG_SCRIPT_OPTIONS.contains(&option))
            }
            _ => false,
        }
    })
}

/// Whether a shell's arguments end in `-c` and further options.
fn is_script_next(words: &[String]) -> bool {
    let (mut awaits_script, mut is_value) = (false, false);
    for word in words {
        if std::mem::take(&mut is_value) {
            continue;
        }
        if word.starts_with("--") {
            awaits_script |= LONG_SCRIPT_OPTIONS.contains(&&**word);
            is_value = matches!(&**word, "--rcfile" | "--init-file");
        } else if word.starts_with(['-', '+']) {
            awaits_script |= word.contains('c');
            is_value = word.contains(['o', 'O']);
        } else {
            awaits_script = false;
        }
    }
    awaits_script
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ends_in_a_script(command: &str) -> bool {
        let mut words: Vec<_> = command.split(' ').map(str::to_owned).collect();
        let last = words.pop().unwrap();
        is_script(&words, &last)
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
            "pwsh -Command echo X",
            "PowerShell.exe X",
            "cmd /C echo X",
        ] {
            assert!(ends_in_a_script(command), "{command}");
        }
        for command in [
            "bash -c -o pipefail script bash X",
            "bash --norc X",
            "pwsh -File note.ps1 X",
            "go run ./cmd X",
            "git -c X",
        ] {
            assert!(!ends_in_a_script(command), "{command}");
        }
    }
}
