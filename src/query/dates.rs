//! The values of `since:` and `until:`.

use std::ops::Range;

use anyhow::{Result, anyhow};
use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp};

use crate::model::Time;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// A calendar date, read on each committer's own clock, so that a filter agrees with the date shown.
    Local(i64),
    Moment(i64),
}

impl Bound {
    pub fn is_reached_at(self, time: Time) -> bool {
        match self {
            Self::Local(seconds) => {
                time.seconds
                    .saturating_add(i64::from(time.offset_minutes) * 60)
                    >= seconds
            }
            Self::Moment(seconds) => time.seconds >= seconds,
        }
    }
}

/// A year, month or day as its whole length; an age such as `3w` as one moment.
pub fn period(filter: &str, value: &str, now: Timestamp) -> Result<Range<Bound>> {
    let period = age(&value.to_ascii_lowercase(), now).or_else(|| calendar(value));
    period.ok_or_else(|| {
        anyhow!("bad date in '{filter}:{value}'; write 2016, 2016-08, 2016-08-25, or an age such as 3d, 3w, 3m or 3y")
    })
}

fn age(value: &str, now: Timestamp) -> Option<Range<Bound>> {
    let (count, unit) = value.split_at(value.find(|c: char| !c.is_ascii_digit())?);
    let count: i64 = count.parse().ok()?;
    let span = match unit {
        "h" => Span::new().try_hours(count),
        "d" => Span::new().try_days(count),
        "w" => Span::new().try_weeks(count),
        "m" => Span::new().try_months(count),
        "y" => Span::new().try_years(count),
        _ => return None,
    };
    let then = Bound::Moment(
        now.to_zoned_datetime(TimeZone::UTC)
            .checked_sub(span.ok()?)
            .ok()?
            .timestamp()
            .as_second(),
    );
    Some(then..then)
}

fn calendar(value: &str) -> Option<Range<Bound>> {
    let mut parts = value.split(['-', '/', '.']);
    let year = parts.next().filter(|year| year.len() == 4)?.parse().ok()?;
    let (start, length) = match parts
        .map(|part| part.parse().ok())
        .collect::<Option<Vec<i8>>>()?[..]
    {
        [] => (Date::new(year, 1, 1), Span::new().years(1)),
        [month] => (Date::new(year, month, 1), Span::new().months(1)),
        [month, day] => (Date::new(year, month, day), Span::new().days(1)),
        _ => return None,
    };
    let start = start.ok()?;
    let bound =
        |date: Date| Bound::Local(date.duration_since(Date::constant(1970, 1, 1)).as_secs());
    Some(bound(start)..bound(start.saturating_add(length)))
}
