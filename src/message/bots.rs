//! Tells programs from people by the names that they commit under.

/// These only update dependencies.
#[rustfmt::skip]
const DEPENDENCY_BOTS: &[&str] = &[
    "dependabot", "renovate", "greenkeeper", "depfu", "pyup", "snyk", "scala-steward", "scala steward",
    "pre-commit-ci",
];
/// Widespread programs whose names don't say what they are.
#[rustfmt::skip]
const OTHER_BOTS: &[&str] = &[
    "github-actions", "github actions", "github action", "copilot", "mergify", "bors", "weblate",
    "hosted weblate", "renovatebot", "meeseeksmachine",
];

/// `email` is empty for a login. "Talbot" and `ada@bot.example` are people.
pub fn is_bot(name: &str, email: &str) -> bool {
    let (name, email) = (name.to_lowercase(), email.to_lowercase());
    let mut words = name.split([' ', '-', '_', '[', ']', '(', ')']);
    let is_one_of = |names: &[&str]| names.contains(&&*name);
    words.any(|word| matches!(word, "bot" | "robot" | "dependabot" | "buildmaster"))
        || is_one_of(DEPENDENCY_BOTS)
        || is_one_of(OTHER_BOTS)
        || email.contains("[bot]@")
        // Coding assistants sign so. People's private addresses have that word only after the `@`.
        || email.starts_with("noreply@")
}

/// For a name that is known to be a bot's.
pub fn is_dependency_bot(name: &str) -> bool {
    let name = name.to_lowercase();
    DEPENDENCY_BOTS.iter().any(|known| name.contains(known))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bot_has_the_word_in_its_name_or_is_well_known() {
        for name in [
            "helper[bot]",
            "Kite Bot",
            "kite-pick-robot",
            "Renovate",
            "github-actions",
        ] {
            assert!(is_bot(name, ""), "{name}");
        }
        for name in ["Ada Talbot", "Bo Botha", "robotics-fan", "Ada Bors"] {
            assert!(!is_bot(name, "7+ada@users.noreply.bot.example"), "{name}");
        }
        assert!(is_bot("Helper", "noreply@example.org"));
    }
}
