//! One attempt at a request, with the rules that keep a token safe.

use std::io::Read;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde_json::Value;
use ureq::Agent;
use ureq::http::{Request, response};
use ureq::tls::{RootCerts, TlsConfig};

use super::proxy::proxy_for;
use super::reply::Reply;
use super::retry::{Attempt, Fault};
use super::surrogates;
use super::token::Token;
use crate::forge::error::SyncError;
use crate::{limits, text};

/// A host that takes longer to accept a connection is not there.
const CONNECT_TIME: Duration = Duration::from_secs(15);
/// Enough of a server's complaint to act on.
const QUOTED_BYTES: usize = 300;
/// Every forge's tokens are at least this long. A shorter one could be part of an ordinary word.
const REAL_TOKEN_BYTES: usize = 20;
const HIDDEN: &str = "[token]";

/// A connection to one server. Requests name only a path, so none can lead to another.
pub struct Http {
    agent: Agent,
    origin: String,
    host: String,
    token: Option<Token>,
}

impl Http {
    /// `origin` is a scheme and a host, such as `https://code.example.org:8443`.
    pub fn new(
        origin: &str,
        token: Option<Token>,
        variable: &dyn Fn(&str) -> Option<String>,
    ) -> Result<Self, SyncError> {
        let (scheme, host) = origin.split_once("://").unwrap_or(("", origin));
        let name = host.split_once(':').map_or(host, |(name, _)| name);
        let is_https = scheme == "https";
        let proxy = match &token {
            // A proxy would carry the token off this machine unencrypted.
            Some(_) if !is_https && is_loopback(name) => None,
            Some(token) if !is_https => {
                let (host, token) = (host.to_owned(), token.source());
                return Err(SyncError::PlainHttp { host, token });
            }
            _ => proxy_for(is_https, name, variable)?,
        };
        // ring lacks post-quantum key exchange, but the provider that has it is a far larger C library.
        #[allow(deprecated)]
        let cryptography = rustls::crypto::ring::default_provider();
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(Arc::new(cryptography))
            .build();
        let config = Agent::config_builder()
            .user_agent(concat!("mergelog/", env!("CARGO_PKG_VERSION")))
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_connect(Some(CONNECT_TIME))
            .tls_config(tls)
            .proxy(proxy)
            .build();
        Ok(Self {
            agent: config.new_agent(),
            origin: origin.to_owned(),
            host: host.to_owned(),
            token,
        })
    }

    pub fn host(&self) -> &str {
        &self.host
    }

    pub fn has_token(&self) -> bool {
        self.token.is_some()
    }

    /// Gives a reply of any status, for `judge`. It follows no redirect.
    pub fn get(&self, path: &str, attempt: &Attempt) -> Result<Reply, Fault> {
        self.send(path, None, attempt)
    }

    /// Like `get`.
    pub fn post(&self, path: &str, json: &Value, attempt: &Attempt) -> Result<Reply, Fault> {
        self.send(path, Some(json.to_string()), attempt)
    }

    pub fn parse<T: DeserializeOwned>(&self, reply: &Reply) -> Result<T, Fault> {
        serde_json::from_str(&surrogates::mended(&reply.body))
            .map_err(|error| Fault::Passing(self.unusable(&error.to_string())))
    }

    pub fn unusable(&self, cause: &str) -> SyncError {
        let (host, cause) = (self.host.clone(), self.quote(cause));
        SyncError::Unusable { host, cause }
    }

    pub fn failing(&self, said: &str) -> SyncError {
        let (host, said) = (self.host.clone(), self.quote(said));
        SyncError::Failing { host, said }
    }

    pub fn refused(&self, said: &str) -> SyncError {
        SyncError::Refused {
            host: self.host.clone(),
            said: self.quote(said),
            token: self.token_source(),
        }
    }

    pub fn no_repository(&self, path: &str) -> SyncError {
        SyncError::NoRepository {
            host: self.host.clone(),
            path: path.to_owned(),
            token: self.token_source(),
        }
    }

    /// Text from the network, made fit for an error or the log: short, inert and without the token.
    pub fn quote(&self, said: &str) -> String {
        let said = match &self.token {
            Some(token) => said.replace(token.secret(), HIDDEN),
            None => said.to_owned(),
        };
        text::clean_line(text::prefix(said.trim(), QUOTED_BYTES).trim_end_matches('.'))
    }

    fn token_source(&self) -> Option<&'static str> {
        self.token.as_ref().map(Token::source)
    }

    fn send(&self, path: &str, json: Option<String>, attempt: &Attempt) -> Result<Reply, Fault> {
        let mut request = Request::builder()
            .uri(format!("{}{path}", self.origin))
            .header("Accept", "application/json");
        // All three forges take this header, GitLab for personal access tokens too.
        if let Some(token) = &self.token {
            request = request.header("Authorization", format!("Bearer {}", token.secret()));
        }
        let (agent, time) = (self.agent.clone(), attempt.time_left());
        let answer = attempt.unless_stopped(move || match json {
            Some(json) => {
                let request = request.header("Content-Type", "application/json");
                exchange(&agent, request.method("POST").body(json)?, time)
            }
            None => exchange(&agent, request.body(())?, time),
        })?;
        let (head, body) = answer.map_err(|error| self.lost(error))?;
        let reply = Reply {
            status: head.status.as_u16(),
            headers: head.headers,
            body: self.text_of(&body)?,
        };
        log::debug!("{} from {}", reply.status, self.quote(path));
        Ok(reply)
    }

    fn text_of(&self, body: &[u8]) -> Result<String, Fault> {
        if body.len() > limits::REPLY_BYTES {
            let cause = format!("it is larger than {} MiB", limits::REPLY_BYTES >> 20);
            // The next attempt may ask for a smaller page.
            return Err(Fault::Passing(self.unusable(&cause)));
        }
        let body = String::from_utf8_lossy(body);
        // A description that quotes the token must not bring it into the store.
        Ok(match self.token.as_ref().map(Token::secret) {
            Some(secret) if secret.len() >= REAL_TOKEN_BYTES => body.replace(secret, HIDDEN),
            _ => body.into_owned(),
        })
    }

    fn lost(&self, error: ureq::Error) -> Fault {
        let (host, cause) = (self.host.clone(), self.quote(&error.to_string()));
        let is_tls = match &error {
            ureq::Error::Io(error) => error
                .get_ref()
                .is_some_and(|inner| inner.is::<rustls::Error>()),
            other => matches!(other, ureq::Error::Rustls(_) | ureq::Error::Tls(_)),
        };
        if is_tls {
            Fault::Final(SyncError::Tls { host, cause })
        } else {
            Fault::Passing(SyncError::Unreachable { host, cause })
        }
    }

    /// The path that a redirect names, unless it names another host.
    pub fn redirect_on_this_host<'a>(&self, reply: &'a Reply) -> Option<&'a str> {
        let location = reply.header("location")?;
        // A server behind a proxy may not know its own scheme.
        let after_host = |scheme| location.strip_prefix(scheme)?.strip_prefix(&self.host);
        let path = after_host("https://").or(after_host("http://"));
        let path = path.unwrap_or(location);
        let is_path = path.starts_with('/') && !path.starts_with("//");
        ((300..400).contains(&reply.status) && is_path).then_some(path)
    }

    /// Passes a success or a 404.
    pub fn judge(&self, reply: Reply) -> Result<Reply, Fault> {
        if matches!(reply.status, 200..300 | 404) {
            return Ok(reply);
        }
        let host = self.host.clone();
        let said = complaint(&reply);
        let wait = reply.asked_wait();
        Err(match reply.status {
            300..=399 => {
                let to = reply.header("location").unwrap_or("an unnamed place");
                let to = self.quote(to.split_once('?').map_or(to, |(address, _)| address));
                SyncError::Redirected { host, to }.into()
            }
            401 => {
                let token = self.token_source();
                SyncError::Unauthorized { host, token }.into()
            }
            429 => Fault::Limited(wait),
            403 if said.to_lowercase().contains("rate limit") => Fault::Limited(wait),
            403 | 500.. if wait.is_some() => Fault::Limited(wait),
            403 => self.refused(&said).into(),
            408 | 500.. => Fault::Passing(self.failing(&said)),
            _ => self.unusable(&said).into(),
        })
    }
}

/// Reads one byte past the limit. It counts them after decompression, which ureq's own limit does not.
fn exchange(
    agent: &Agent,
    request: Request<impl ureq::AsSendBody>,
    time: Duration,
) -> Result<(response::Parts, Vec<u8>), ureq::Error> {
    let request = agent.configure_request(request).timeout_global(Some(time));
    let (head, body) = agent.run(request.build())?.into_parts();
    let mut bytes = Vec::new();
    let mut limited = body.into_reader().take(limits::REPLY_BYTES as u64 + 1);
    limited.read_to_end(&mut bytes)?;
    Ok((head, bytes))
}

/// The status, with the reason that the forge gives in its JSON. A page of HTML explains nothing.
fn complaint(reply: &Reply) -> String {
    let json: Value = serde_json::from_str(&reply.body).unwrap_or_default();
    let reason = ["message", "error_description", "error"]
        .into_iter()
        .find_map(|field| json[field].as_str());
    match reason {
        Some(reason) => format!("status {}, {reason}", reply.status),
        None => format!("status {}", reply.status),
    }
}

fn is_loopback(name: &str) -> bool {
    name == "localhost" || name.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::forge::net::token::find_token;
    use crate::model::Platform;

    /// Makes no request.
    fn takes_a_token(origin: &str) -> bool {
        let variable = |name: &str| (name == "MERGELOG_TOKEN").then(|| "invented".to_owned());
        let token = find_token(Platform::Gitea, "", &variable).unwrap();
        Http::new(origin, token, &variable).is_ok()
    }

    #[test]
    fn plain_http_carries_a_token_only_to_this_machine() {
        for origin in [
            "https://a.invalid",
            "http://localhost:3000",
            "http://127.0.0.1",
        ] {
            assert!(takes_a_token(origin), "{origin}");
        }
        for origin in [
            "http://a.invalid",
            "http://127.0.0.1.invalid",
            "http://localhost.invalid",
        ] {
            assert!(!takes_a_token(origin), "{origin}");
        }
    }
}
