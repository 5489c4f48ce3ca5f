//! The command line, from which help, completions and the manual page are made.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum, ValueHint};

use crate::output::Template;
use crate::query::Query;

const EXAMPLES: &str = "\
Examples:
  mergelog                           browse this checkout
  mergelog 31134                     browse, starting at the fix of issue 31134
  mergelog list retry uplaod         list by half-remembered words
  mergelog list is:reverted -- src   reverted changes that touched src
  mergelog list diff:retry_limit     changes that added or removed that text
  mergelog show src/main.rs:12       the PR that last changed a line
  mergelog --blame src/main.rs:12    the PR of each line; a comma steps back
  mergelog is:fix missing:stable     fixes that a branch lacks
  mergelog notes v1.3.0              release notes as Markdown
  mergelog --demo                    browse a built-in sample history

Query terms, all of which must match:
  31134  #31134  !6481  owner/repo#5  ABC-12  a link  a commit hash  a word  \"a phrase\"  -word
  author:NAME  since:2016-08  until:3w  release:v1.6.0  path:src
  diff:TEXT  follow:FILE  v1.0..v1.1  src/main.rs:12  src/main.rs:12-20  'a | b'
  is:pr  is:direct  is:fix  is:revert  is:reverted  is:unreleased  has:note  is:bot
  in:release-1.5  missing:release-1.5  is:backport  is:backported  is:security  is:breaking
  affects:v1.5.2  applies:release-1.5

Exit status: 0 found, 1 nothing matched, 2 error, 130 nothing picked.";

/// Find the pull request that fixed an issue, and see whether it was reverted, backported and released
#[derive(Parser)]
#[command(name = "mergelog", version, after_help = EXAMPLES, disable_help_subcommand = true, args_override_self = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub search: Search,
    #[command(flatten)]
    pub options: Options,
    /// Print the commented default config file
    #[arg(long)]
    pub default_config: bool,
}

#[derive(Args)]
pub struct Search {
    /// Issue or PR numbers, words and filters
    pub query: Vec<String>,
    /// Only entries that changed one of these files or folders
    #[arg(last = true, value_name = "PATH", value_hint = ValueHint::AnyPath)]
    pub paths: Vec<String>,
}

impl Search {
    /// The query as one text.
    pub fn typed(&self) -> anyhow::Result<String> {
        let typed = self.query.join(" ");
        Query::refuse_empty_values(&typed)?;
        Ok(typed)
    }
}

#[derive(Args)]
pub struct Options {
    /// Run as if started in DIR
    #[arg(short = 'C', global = true, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub directory: Option<PathBuf>,
    /// The history to read [default: HEAD]
    #[arg(long, global = true, value_name = "REV|A..B")]
    pub rev: Option<String>,
    /// List every branch and tag
    #[arg(long, global = true)]
    pub all: bool,
    /// Show at most N entries
    #[arg(short = 'n', global = true, value_name = "N")]
    pub limit: Option<usize>,
    /// Follow the one PATH across renames
    #[arg(long, global = true)]
    pub follow: bool,
    /// Show a file, with the PR that landed each line
    #[arg(long, global = true, value_name = "FILE[:LINE]", value_hint = ValueHint::FilePath)]
    #[arg(conflicts_with = "follow")]
    pub blame: Option<String>,
    /// Plan the cherry-picks that bring the hits to a branch
    #[arg(long, global = true, value_name = "BRANCH", conflicts_with = "blame")]
    #[arg(value_parser = clap::builder::NonEmptyStringValueParser::new())]
    pub onto: Option<String>,
    /// Print one JSON object a line
    #[arg(long, global = true)]
    pub json: bool,
    /// Print a line for each entry, with the JSON's fields: '{number}\t{title}'
    #[arg(long, global = true, value_name = "TEMPLATE", conflicts_with = "json")]
    #[arg(value_parser = Template::with_escapes, allow_hyphen_values = true)]
    pub format: Option<Template>,
    /// Browse, and print the hash or --format of the entry chosen with Enter
    #[arg(long, global = true)]
    pub pick: bool,
    /// When to use colour
    #[arg(
        long,
        global = true,
        value_name = "WHEN",
        default_value = "auto",
        ignore_case = true
    )]
    pub color: When,
    /// Neither read nor write the cache
    #[arg(long, global = true)]
    pub no_cache: bool,
    /// Print directly, not through the pager
    #[arg(long, global = true)]
    pub no_pager: bool,
    /// Use a built-in sample history
    #[arg(long, global = true)]
    pub demo: bool,
}

impl Options {
    /// Whether the output is for a program, not for a person.
    pub fn wants_records(&self) -> bool {
        self.json || self.format.is_some()
    }
}

#[derive(Args)]
pub struct NotesOptions {
    /// A release, from the one before it; or what B has and A lacks
    #[arg(value_name = "TAG|A..B")]
    pub range: String,
    #[command(flatten)]
    pub search: Search,
    /// Include every direct commit and release commit
    #[arg(long)]
    pub commits: bool,
    /// End with the people who contributed, and mark first contributions
    #[arg(long)]
    pub contributors: bool,
}

#[derive(Args)]
#[group(multiple = false)]
pub struct SyncOptions {
    /// Read only these PRs or issues
    #[arg(value_name = "NUMBER")]
    pub numbers: Vec<String>,
    /// Read everything again
    #[arg(long)]
    pub full: bool,
    /// Delete what was synced, without a request
    #[arg(long)]
    pub forget: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum When {
    Auto,
    Always,
    Never,
}

#[derive(Subcommand)]
pub enum Command {
    /// Print a line for each matching entry
    List(Search),
    /// Print one entry in full: description, references and releases
    Show {
        /// A PR or issue number, a commit, or a line of a file
        #[arg(value_name = "NUMBER|REV|FILE:LINE")]
        subject: String,
        /// Add the changed files
        #[arg(long)]
        stat: bool,
        /// Add the changed files and the diff
        #[arg(long, short)]
        patch: bool,
        /// Add what became of the lines that it added
        #[arg(long)]
        later: bool,
        /// Add the evidence for each release line
        #[arg(long)]
        why: bool,
    },
    /// Print release notes as Markdown
    Notes(NotesOptions),
    /// Read PR descriptions and issue titles from the forge
    Sync(SyncOptions),
    /// Print a completion script for a shell
    Completions {
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
    /// Print the manual page, as roff
    Man,
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn the_manual_shows_every_command_flag_and_filter() {
        let (usage, queries) = (
            include_str!("../../docs/usage.md"),
            include_str!("../../docs/queries.md"),
        );
        let program = Arguments::command();
        let mut flags = Vec::new();
        for command in program.get_subcommands().chain([&program]) {
            assert!(usage.contains(command.get_name()), "{}", command.get_name());
            flags.extend(command.get_arguments().filter_map(|flag| {
                flag.get_long()
                    .map(|long| format!("--{long}"))
                    .or(flag.get_short().map(|short| format!("-{short}")))
            }));
        }
        let documented = usage
            .lines()
            .filter_map(|line| line.strip_prefix("| `")?.split(['`', ' ']).next())
            .filter(|flag| flag.starts_with('-'));
        let mut documented: Vec<_> = documented.collect();
        documented.sort_unstable();
        flags.sort_unstable();
        assert_eq!(documented, flags);
        for (filter, _) in crate::query::PROPERTIES {
            assert!(
                EXAMPLES.contains(filter) && queries.contains(&format!("`{filter}`")),
                "{filter}"
            );
        }
    }
}
