//! Azure DevOps, for merges and squashes alike.

use super::draft::{Draft, Message};
use crate::text;

pub fn merge<'a>(message: &Message<'a>) -> Option<Draft<'a>> {
    let (number, title) = text::leading_number(message.subject.strip_prefix("Merged PR ")?)?;
    Some(Draft::numbered(
        number,
        title.strip_prefix(':')?,
        message.rest,
    ))
}
