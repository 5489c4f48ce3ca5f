//! The sites that host pull requests.

mod site;

pub use site::{Site, is_web_address};
