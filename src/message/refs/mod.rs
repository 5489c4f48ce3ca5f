//! The one reference scanner: which parts of a message are prose, and what that prose cites.

mod advisory;
mod bearing;
mod branch;
mod cited;
mod claim;
mod closing;
mod origin;
mod quote;
mod quoted;
mod reference;
mod remedy;
mod rollback;
mod scan;
mod sentence;
mod target;
mod titled;
mod url;
mod words;

pub use advisory::{advisory_in, advisory_named, advisory_page};
pub use cited::{Cited, Form, tracker_key};
pub use closing::{ClosingWords, is_closing_word};
pub use quote::quote;
pub use reference::{Bearing, Claim, Place, Reference, Texts};
pub use scan::{cited_spans, collect};
pub use url::cited_in_url;
