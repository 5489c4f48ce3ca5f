//! The subjects that projects' own merge scripts write, in which a number is the PR itself.

use super::draft::{Draft, Message, first_line};
use super::git;
use crate::message::refs::is_closing_word;
use crate::text::{self, strip_prefix_ci};

const VERBS: &[&str] = &["merge ", "merged ", "land ", "landed "];
const NOUNS: &[&str] = &["pull request", "merge request", "pull", "pr", "mr"];
/// Symfony's script opens its description so, and a picked copy keeps that.
const BANNER: &str = "This PR was ";
const DISCUSSION: &str = "\nDiscussion\n--";

/// `bug #12 Title (author)`, as the tools of Symfony and Gush write it.
pub fn kind_first<'a>(message: &Message<'a>) -> Option<Draft<'a>> {
    let (kind, rest) = text::split_at_byte(message.subject, b' ')?;
    let (number, rest) = text::leading_number(rest.strip_prefix('#')?)?;
    let rest = rest.strip_prefix(' ')?;
    let (title, author) = split_authors(rest).unwrap_or((rest, ""));
    let after_banner = message.rest.trim_start().strip_prefix(BANNER);
    // "Fix #12 at last (again)" closes an issue.
    let looks_scripted = message.commit.parents.len() > 1
        && !author.is_empty()
        && kind.bytes().all(|byte| byte.is_ascii_lowercase())
        && !is_closing_word(kind)
        && !matches!(kind, "issue" | "merge" | "merged" | "revert");
    if after_banner.is_none() && !looks_scripted {
        return None;
    }
    let text = after_banner.map_or(message.rest, |it| text::split_line(it).1);
    Some(Draft {
        author,
        category: kind,
        ..Draft::numbered(number, title, discussion(text, title))
    })
}

/// The title before a closing `(quill)` or `(quill, Bo Lark)`, and the first of those people.
fn split_authors(subject: &str) -> Option<(&str, &str)> {
    let (title, people) = subject.strip_suffix(')')?.rsplit_once(" (")?;
    Some((title, people.split(',').next()?))
}

/// The text between the headings "Discussion" and "Commits", without the title that it repeats.
fn discussion<'a>(text: &'a str, title: &str) -> &'a str {
    let under = |heading: &str| {
        let after = text.split_once(heading)?.1;
        Some(after.trim_start_matches('-').trim_start())
    };
    let text = under(DISCUSSION).unwrap_or(text);
    let text = text.rsplit_once("\nCommits\n--").map_or(text, |it| it.0);
    match first_line(text) {
        (line, after) if line == title => after,
        _ => text,
    }
}

/// `merge #12 into main`, `Merge PR #12: Title`, `Land #12, Title`, `Merge branch 'pr/12'`,
/// `PR #12: Title` and `Title (PR #12)`.
pub fn numbered<'a>(message: &Message<'a>) -> Option<Draft<'a>> {
    let (subject, is_merge) = (message.subject, message.commit.parents.len() > 1);
    if let Some((title, number)) = closing_number(subject) {
        let source = strip_prefix_ci(title, "merged branch ").filter(|_| is_merge);
        return Some(match source.and_then(|it| it.split_once('/')) {
            Some((author, branch)) => Draft {
                author,
                branch,
                ..titled_by_discussion(message, number)
            },
            None => Draft::numbered(number, title, message.rest),
        });
    }
    let object = VERBS.iter().find_map(|verb| strip_prefix_ci(subject, verb));
    let after_noun = after_noun(object.unwrap_or(subject));
    let Some((number, rest)) = after_sigil(after_noun.or(object)?) else {
        let number = number_of_branch(object.filter(|_| is_merge)?)?;
        return Some(merge_titled(message, number, "", None));
    };
    let title = rest.strip_prefix([':', ',']).or(rest.strip_prefix(" - "));
    let is_its_own = match object {
        // "Merge #12 and #13" is two PRs, and "Merge #12 into the guide" may be no merge at all.
        Some(_) => (is_merge && !rest.contains(['#', '!'])) || title.is_some(),
        None => rest.starts_with(": "),
    };
    let title = title.unwrap_or("").trim();
    (is_its_own && !title.starts_with(['#', '!']))
        .then(|| merge_titled(message, number, title, None))
}

/// The older form of Symfony's script has the title only as the first line of its "Discussion".
fn titled_by_discussion<'a>(message: &Message<'a>, number: u32) -> Draft<'a> {
    if !message.rest.contains(DISCUSSION) {
        return merge_titled(message, number, "", None);
    }
    let (title, body) = first_line(discussion(message.rest, ""));
    Draft::numbered(number, title, body)
}

fn after_noun(text: &str) -> Option<&str> {
    let after = |noun: &&str| strip_prefix_ci(text, noun)?.strip_prefix(' ');
    NOUNS.iter().find_map(after)
}

fn after_sigil(text: &str) -> Option<(u32, &str)> {
    let found = text::leading_number(text.strip_prefix(['#', '!'])?);
    found.filter(|(_, rest)| !rest.starts_with(char::is_alphanumeric))
}

fn closing_number(subject: &str) -> Option<(&str, u32)> {
    let (title, remark) = subject.strip_suffix(')')?.rsplit_once(" (")?;
    let (number, rest) = after_sigil(after_noun(remark)?)?;
    // A revert without quotes repeats the number of what it takes out.
    (rest.is_empty() && strip_prefix_ci(title, "revert").is_none()).then_some((title, number))
}

/// For `branch 'pr-12'`, `remote-tracking branch 'origin/pr/12'` and `'refs/pull/12/head'`.
fn number_of_branch(merged: &str) -> Option<u32> {
    let name = merged.split('\'').nth(1)?;
    let mut parts = name.trim_end_matches("/head").rsplit(['/', '-']);
    let number = text::whole_number(parts.next()?)?;
    let names_pull = matches!(parts.next()?, "pr" | "PR" | "pull" | "requests");
    // `revert-pr-12` and `backport-pr-12` are about that PR, and are not it.
    let word = name
        .rsplit('/')
        .find(|it| it.contains(char::is_alphabetic) && *it != "head")?;
    let stands_alone = word.split('-').count() <= 2 && !word.ends_with("-pr");
    (names_pull && stands_alone).then_some(number)
}

/// The PR of a merge whose subject has no title, unless `title` is one. It is taken from the
/// first line of the text, or else from a list of commits. Failing that, the second parent has it.
/// `own_line` is the line that gave the number, if one did.
pub fn merge_titled<'a>(
    message: &Message<'a>,
    number: u32,
    title: &str,
    own_line: Option<&str>,
) -> Draft<'a> {
    let shortlog = Shortlog::take_from(message.rest);
    let others =
        text::lines(&shortlog.rest).filter(|it| approvals(it).is_none() && Some(*it) != own_line);
    let others = others.collect::<Vec<_>>().join("\n");
    let (first_commit, text) = git::without_merge_log(&others);
    let (title, body) = match git::title_line(&text) {
        _ if !title.is_empty() => (title, &*text),
        Some(split) => split,
        None if first_commit.is_empty() => (shortlog.subject, &*text),
        None => (first_commit, &*text),
    };
    let is_lone_commit = title.is_empty() && message.commit.parents.len() < 2;
    let title = if is_lone_commit {
        message.subject
    } else {
        title
    };
    let reviewers = text::lines(message.rest).filter_map(approvals);
    Draft {
        number: Some(number),
        title: title.to_owned().into(),
        author: shortlog.author,
        reviewers: reviewers.flat_map(str::split_whitespace).collect(),
        body: body.to_owned().into(),
        ..Draft::default()
    }
}

/// The logins on a line `LGTMs: wren moss`.
fn approvals(line: &str) -> Option<&str> {
    strip_prefix_ci(line, "lgtms:").or_else(|| strip_prefix_ci(line, "lgtm:"))
}

/// What `git shortlog` writes: `Name (2):` above that person's indented subjects.
#[derive(Default)]
struct Shortlog<'a> {
    /// Whoever wrote the most commits, and the first that is listed of those.
    author: &'a str,
    subject: &'a str,
    /// The text around the log.
    rest: String,
}

impl<'a> Shortlog<'a> {
    fn take_from(text: &'a str) -> Self {
        let (mut found, mut most) = (Self::default(), 0);
        let mut lines = text::lines(text).peekable();
        while let Some(line) = lines.next() {
            let heading = line.strip_suffix("):").and_then(|it| it.rsplit_once(" ("));
            let heading =
                heading.and_then(|(name, count)| Some((name, text::whole_number(count)?)));
            let mut subjects = std::iter::from_fn(|| lines.next_if(|it| it.starts_with("  ")));
            match heading.and_then(|heading| Some((heading, subjects.next()?))) {
                Some(((author, count), subject)) => {
                    subjects.for_each(drop);
                    if count > most {
                        (found.author, found.subject, most) = (author, subject.trim(), count);
                    }
                }
                None => text::push_line(&mut found.rest, line),
            }
        }
        found
    }
}
