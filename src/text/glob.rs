//! Patterns for names, matched by git's rules.

use gix_glob::wildmatch::Mode;

/// It stands for any folders, or for none. Where `*` matches a slash, git's matcher demands one,
/// so a pattern is kept both with it and without.
const ANY_FOLDERS: &str = "**/";
/// Each doubles the spellings of a pattern.
const MOST_ANY_FOLDERS: usize = 8;

/// `*` and `?` match a slash too.
#[derive(Clone, Debug, Hash)]
pub struct Glob {
    spellings: Vec<String>,
}

impl Glob {
    /// `None` when a `[` is never closed, since such a pattern would silently match nothing.
    pub fn new(pattern: &str) -> Option<Self> {
        let mut rest = pattern;
        while let Some((_, class)) = rest.split_once('[') {
            // The first member of a class may be `]` itself.
            let mut members = class.strip_prefix(['!', '^']).unwrap_or(class).chars();
            members.next();
            rest = members.as_str().split_once(']')?.1;
        }
        let mut parts = pattern.splitn(MOST_ANY_FOLDERS + 1, ANY_FOLDERS);
        let mut spellings = vec![parts.next()?.to_owned()];
        for part in parts {
            let both = |start: &String| ["", ANY_FOLDERS].map(|it| [start, it, part].concat());
            spellings = spellings.iter().flat_map(both).collect();
        }
        Some(Self { spellings })
    }

    /// A pattern in which only `*` has a meaning.
    pub fn with_only_stars(pattern: &str) -> Self {
        let escaped = |c| {
            matches!(c, '?' | '[' | '\\')
                .then_some('\\')
                .into_iter()
                .chain([c])
        };
        Self {
            spellings: vec![pattern.chars().flat_map(escaped).collect()],
        }
    }

    pub fn matches(&self, text: &str) -> bool {
        self.matches_in(Mode::empty(), text)
    }

    pub fn matches_in_any_case(&self, text: &str) -> bool {
        self.matches_in(Mode::IGNORE_CASE, text)
    }

    fn matches_in(&self, mode: Mode, text: &str) -> bool {
        let fits = |it: &String| gix_glob::wildmatch(it.as_str().into(), text.into(), mode);
        self.spellings.iter().any(fits)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_matches_a_whole_name() {
        for (pattern, name, wanted) in [
            ("v*", "v1/rc", true),
            ("v*", "V1", false),
            ("v?.[0-4]", "v1.4", true),
            ("v?.[!0-4]", "v1.4", false),
            ("v[][]", "v[", true),
            ("**/v*", "kite/reel/v1", true),
            ("**/v*", "v1", true),
            ("kite/**/v*", "kite/v1", true),
            ("kite/**", "kite/reel/v1", true),
        ] {
            assert_eq!(
                Glob::new(pattern).unwrap().matches(name),
                wanted,
                "{pattern} {name}"
            );
        }
    }

    #[test]
    fn a_class_must_be_closed() {
        for pattern in ["v[0-9", "v[]", "v[!]", "v[^]", "[ab]["] {
            assert!(Glob::new(pattern).is_none(), "{pattern}");
        }
    }

    #[test]
    fn other_signs_can_stand_for_themselves() {
        let glob = Glob::with_only_stars(r"[pr]?\*");
        assert!(glob.matches_in_any_case(r"[PR]?\ 12") && !glob.matches(r"p!\ 12"));
    }
}
