//! The one reference scanner: which parts of a message are prose, and what that prose cites.

mod bearing;
mod branch;
mod cited;
mod claim;
mod origin;
mod quote;
mod quoted;
mod reference;
mod rollback;
mod scan;
mod sentence;
mod target;
mod titled;
mod url;
mod words;

pub use cited::{Cited, Form, tracker_key};
pub use quote::quote;
pub use reference::{Bearing, Claim, Place, Reference, Texts};
pub use scan::{cited_spans, collect};
pub use url::cited_in_url;
