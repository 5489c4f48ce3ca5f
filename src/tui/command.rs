//! One of the user's own commands, and the arguments that it gets for an entry.

use anyhow::{Result, bail, ensure};

use super::shells;
use crate::config::CommandChoice;
use crate::output::Template;
use crate::output::json::Record;

/// Programs take an argument that starts with one of these for an option. vim and less run what follows a `+`.
const OPTION_MARKS: [char; 2] = ['-', '+'];
/// Nobody's words can get into these fields, so a shell's script may hold them.
const WORDLESS_FIELDS: [&str; 2] = ["commit", "number"];

struct Argument {
    template: Template,
    /// Whether a value could make an option of it.
    is_guarded: bool,
}

pub struct UserCommand {
    pub name: String,
    pub confirm: bool,
    arguments: Vec<Argument>,
}

impl UserCommand {
    pub fn new(choice: &CommandChoice) -> Result<Self> {
        let mut arguments = Vec::new();
        for (at, typed) in choice.run.iter().enumerate() {
            let (template, before) = (Template::new(typed)?, &choice.run[..at]);
            let fields: Vec<_> = template.fields().collect();
            ensure!(
                at > 0 || fields.is_empty(),
                "the program '{typed}' can't come from a field; name it first, and the field after it"
            );
            let start = template.text_before_fields();
            if let Some(field) = fields.iter().find(|it| !WORDLESS_FIELDS.contains(it)) {
                ensure!(
                    !shells::is_script(before, start),
                    r#"the shell would run what {{{field}}} says; pass it after the script: ["sh", "-c", 'echo "$1"', "sh", "{{{field}}}"]"#
                );
            }
            let is_open = !fields.is_empty() && start.trim_matches(OPTION_MARKS).is_empty();
            let is_past_options =
                before.iter().any(|it| it == "--") || shells::is_for_a_script(before);
            arguments.push(Argument {
                is_guarded: is_open && !is_past_options,
                template,
            });
        }
        Ok(Self {
            name: choice.name.clone(),
            confirm: choice.confirm,
            arguments,
        })
    }

    /// The program comes first.
    pub fn arguments(&self, record: &Record<'_>) -> Result<Vec<String>> {
        let fill = |argument: &Argument| {
            let filled = argument.template.fill(record)?;
            if argument.is_guarded && filled.starts_with(OPTION_MARKS) {
                bail!("a value would be read as an option; put \"--\" before it in run: {filled}");
            }
            Ok(filled)
        };
        self.arguments.iter().map(fill).collect()
    }
}

#[cfg(test)]
mod tests {
    use crate::config::Settings;
    use crate::tui::keys::Keymap;

    fn complaint(command: &str) -> Option<String> {
        let settings =
            Settings::parse(&format!("[keys]\nzoom = 'Z'\n[[commands]]\n{command}"), "f");
        let keymap = settings.and_then(|settings| Keymap::new(&settings));
        keymap.err().map(|error| format!("{error:#}"))
    }

    #[test]
    fn mistakes_name_their_line_and_a_remedy() {
        for (command, wanted) in [
            ("key = 'X'", "nothing to run"),
            ("run = ['git']", "has no key"),
            ("key = 'X'\nrun = 'git show'", "'run' is a list"),
            (
                "key = 'X'\nrun = ['git']\nconfrim = true",
                "did you mean 'confirm'?",
            ),
            (
                "key = 'X'\nrun = ['git', '{comit}']",
                "did you mean 'commit'?",
            ),
            ("key = 'X'\nrun = ['{title}']", "can't come from a field"),
            ("key = 'Z'\nrun = ['git']", "bound to both 'zoom' and 'git'"),
            (
                "key = 'X'\nrun = ['env', '/bin/bash', '-ec', 'echo {title}']",
                "the shell would run",
            ),
            (
                "key = 'X'\nrun = ['fish', '-cecho {title}']",
                "the shell would run",
            ),
        ] {
            let complaint = complaint(command).unwrap();
            assert!(
                complaint.starts_with("f, line 3: ") && complaint.contains(wanted),
                "{complaint}"
            );
        }
    }

    #[test]
    fn a_shell_takes_a_hash_in_its_script_and_words_after_it() {
        assert_eq!(
            complaint("Key = 'X'\nrun = ['sh', '-c', 'echo {commit} \"$1\"', 'sh', '{title}']"),
            None
        );
    }
}
