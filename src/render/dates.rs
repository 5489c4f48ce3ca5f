//! Dates in the user's chosen style.

use crate::config::DateStyle;
use crate::model::Time;

#[derive(Clone, Copy, Debug)]
pub struct Dates {
    pub style: DateStyle,
    pub now: jiff::Timestamp,
}

impl Dates {
    pub fn width(self) -> usize {
        match self.style {
            DateStyle::Iso => 10,
            DateStyle::Full => 16,
            DateStyle::Relative => 9,
        }
    }

    pub fn show(self, time: Time) -> String {
        const UNITS: [(i64, &str); 6] = [
            (31_557_600, "y"),
            (2_629_800, "mo"),
            (604_800, "w"),
            (86_400, "d"),
            (3_600, "h"),
            (60, "min"),
        ];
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
