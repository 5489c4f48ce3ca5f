//! The stage that settles whose everything is: what this repository and its people are called,
//! and which entries are another repository's.

mod foreign;
mod home;
mod stage;
mod survey;
mod trend;

pub use home::Home;
pub use stage::Identity;
pub use survey::Survey;
