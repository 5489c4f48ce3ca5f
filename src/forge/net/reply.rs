//! A server's answer, and what its headers say.

use std::time::Duration;

use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use ureq::http::HeaderMap;

pub struct Reply {
    pub status: u16,
    pub body: String,
    pub(super) headers: HeaderMap,
}

impl Reply {
    pub fn header(&self, name: &str) -> Option<&str> {
        Some(self.headers.get(name)?.to_str().ok()?.trim())
    }

    pub fn number(&self, header: &str) -> Option<u64> {
        self.header(header)?.parse().ok()
    }

    /// The forge's clock when it answered.
    pub fn clock(&self) -> Option<i64> {
        self.date("date")
    }

    /// Whether `Link` names a next page. `None` without that header.
    pub fn links_onward(&self) -> Option<bool> {
        Some(self.header("link")?.contains("rel=\"next\""))
    }

    /// How long the server wants to be left alone, if it says so. Meaningful only after a failure.
    pub fn asked_wait(&self) -> Option<Duration> {
        let seconds = self
            .number("retry-after")
            .or_else(|| Some(self.seconds_until(self.date("retry-after")?)))
            .or_else(|| self.seconds_to_reset("x-ratelimit"))
            .or_else(|| self.seconds_to_reset("ratelimit"))?;
        Some(Duration::from_secs(seconds))
    }

    fn seconds_to_reset(&self, family: &str) -> Option<u64> {
        if self.number(&format!("{family}-remaining"))? > 0 {
            return None;
        }
        let reset = self.header(&format!("{family}-reset"))?.parse().ok()?;
        Some(self.seconds_until(reset))
    }

    /// By the forge's clock where possible, since this machine's may be wrong.
    fn seconds_until(&self, moment: i64) -> u64 {
        let now = self.clock().unwrap_or_else(|| Timestamp::now().as_second());
        u64::try_from(moment.saturating_sub(now)).unwrap_or(0)
    }

    fn date(&self, header: &str) -> Option<i64> {
        let moment = DateTimeParser::new().parse_timestamp(self.header(header)?);
        Some(moment.ok()?.as_second())
    }
}
