//! Dates in the user's chosen style.

use crate::config::DateStyle;
use crate::model::Time;

const MINUTE: i64 = 60;
const HOUR: i64 = 60 * MINUTE;
const DAY: i64 = 24 * HOUR;
/// With its share of a leap day.
const YEAR: i64 = 365 * DAY + DAY / 4;
const UNITS: [(i64, &str); 6] = [
    (YEAR, "y"),
    (YEAR / 12, "mo"),
    (7 * DAY, "w"),
    (DAY, "d"),
    (HOUR, "h"),
    (MINUTE, "min"),
];

#[derive(Clone, Copy, Debug)]
pub struct Dates {
    pub style: DateStyle,
    pub now: jiff::Timestamp,
}

impl Dates {
    pub fn width(self) -> usize {
        match self.style {
            DateStyle::Iso => "2024-12-31".len(),
            DateStyle::Full => "2024-12-31 23:59".len(),
            DateStyle::Relative => "59min ago".len(),
        }
    }

    pub fn show(self, time: Time) -> String {
        match self.style {
            DateStyle::Iso => time.zoned().date().to_string(),
            DateStyle::Full => time.zoned().strftime("%Y-%m-%d %H:%M").to_string(),
            DateStyle::Relative => {
                let age = self.now.as_second().saturating_sub(time.seconds);
                UNITS
                    .iter()
                    .find(|&&(length, _)| age >= length)
                    .map_or_else(
                        || "just now".to_owned(),
                        |(length, unit)| format!("{}{unit} ago", age / length),
                    )
            }
        }
    }
}
