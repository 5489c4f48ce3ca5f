//! bors-ng, which merges a batch of PRs in one commit.

use rustc_hash::FxHashSet;

use super::draft::{Draft, Message, logins};
use crate::{limits, text};

/// A title that ends in newlines pushes ` r=…` down by up to three lines. Below is the description.
const HEADER_LINES: usize = 4;

pub fn merge<'a>(message: &Message<'a>) -> Option<Vec<Draft<'a>>> {
    let list = message.subject.strip_prefix("Merge #")?;
    let numbers = list
        .split(" #")
        .map(text::whole_number)
        .collect::<Option<Vec<_>>>()?;
    // Only the subject's numbers open a section: a description may hold other `12: ` lines.
    // Those past the limit do too, or their text would join the last section that is kept.
    let mut without_section: FxHashSet<u32> = numbers.iter().copied().collect();
    let mut starts: Vec<(u32, usize)> = Vec::new();
    let mut offset = 0;
    for line in message.rest.split_inclusive('\n') {
        if let Some((number, _)) =
            text::leading_number(line).filter(|(_, rest)| rest.starts_with(": "))
            && without_section.remove(&number)
        {
            starts.push((number, offset));
        }
        offset += line.len();
    }
    let ends = starts
        .iter()
        .skip(1)
        .map(|&(_, start)| start)
        .chain([message.rest.len()]);
    let mut drafts: Vec<_> = starts
        .iter()
        .zip(ends)
        .take(limits::BATCH)
        .map(|(&(number, start), end)| section(number, &message.rest[start..end]))
        .collect();
    let untold = numbers
        .iter()
        .filter(|number| without_section.contains(number));
    for &number in untold.take(limits::BATCH - drafts.len()) {
        let body = if drafts.is_empty() { message.rest } else { "" };
        drafts.push(Draft::numbered(number, "", body));
    }
    if numbers.len() > 1 {
        drafts
            .iter_mut()
            .for_each(|draft| draft.set_batch(&numbers));
    }
    Some(drafts)
}

/// `n: title r=a,b a=author`, where the title may end in newlines, then the description.
fn section(number: u32, section: &str) -> Draft<'_> {
    let section = section.split_once(": ").map_or(section, |(_, rest)| rest);
    let mut offset = 0;
    for line in section.split_inclusive('\n').take(HEADER_LINES) {
        let credit = line
            .trim_end()
            .rsplit_once(" a=")
            .and_then(|(head, author)| Some((head.rsplit_once(" r=")?, author)));
        if let Some(((title, reviewers), author)) = credit {
            let draft = Draft::numbered(
                number,
                &section[..offset + title.len()],
                &section[offset + line.len()..],
            );
            return Draft {
                author,
                reviewers: logins(reviewers),
                ..draft
            };
        }
        offset += line.len();
    }
    Draft::titled_by_first_line(number, section)
}
