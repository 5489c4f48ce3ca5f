//! What the three clients share: tokens, proxies, requests and retries. No other code uses the network.

mod http;
mod proxy;
mod reply;
mod retry;
mod surrogates;
mod token;

pub use http::Http;
pub use reply::Reply;
pub use retry::{Attempt, Fault, Patience};
pub use token::find_token;

/// Gives a variable of the environment, if it is set and not blank.
pub type Variables<'a> = &'a dyn Fn(&str) -> Option<String>;

pub fn process_variable(name: &str) -> Option<String> {
    let value = std::env::var_os(name)?.to_string_lossy().trim().to_owned();
    (!value.is_empty()).then_some(value)
}
