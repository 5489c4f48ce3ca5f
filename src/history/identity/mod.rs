//! The stage that settles whose everything is: what this repository is called, which entries are
//! another repository's, and who wrote each.

mod authors;
mod foreign;
mod home;
mod stage;
mod survey;
mod trend;

pub use home::Home;
pub use stage::Identity;
