//! Chooses a proxy from the environment, as curl and so git do.
//!
//! ureq's own choice ignores the scheme, and its `NO_PROXY` leaves out subdomains.

use ureq::Proxy;

use crate::forge::error::SyncError;

/// `host` is without its port.
pub fn proxy_for(
    is_https: bool,
    host: &str,
    variable: &dyn Fn(&str) -> Option<String>,
) -> Result<Option<Proxy>, SyncError> {
    let exceptions = variable("no_proxy").or_else(|| variable("NO_PROXY"));
    if exceptions.is_some_and(|list| list.split([',', ' ']).any(|entry| covers(entry, host))) {
        return Ok(None);
    }
    let names = if is_https {
        ["https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"]
    } else {
        ["http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"]
    };
    for name in names {
        if let Some(address) = variable(name) {
            log::debug!("using the proxy in {name}");
            // The address stays out of the error, because it may hold a password.
            let proxy = Proxy::new(&address).map_err(|_| SyncError::BadProxy(name))?;
            return Ok(Some(proxy));
        }
    }
    Ok(None)
}

fn covers(entry: &str, host: &str) -> bool {
    let domain = entry.trim_start_matches(['*', '.']).to_ascii_lowercase();
    let is_inside = !domain.is_empty() && host.ends_with(&format!(".{domain}"));
    entry == "*" || host == domain || is_inside
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(is_https: bool, exceptions: &str) -> Option<u16> {
        let variable = |name: &str| match name {
            "HTTPS_PROXY" => Some("http://127.0.0.1:1".to_owned()),
            "ALL_PROXY" => Some("socks5://127.0.0.1:2".to_owned()),
            "NO_PROXY" => Some(exceptions.to_owned()),
            _ => None,
        };
        let proxy = proxy_for(is_https, "code.example.org", &variable).unwrap();
        proxy.map(|proxy| proxy.port())
    }

    #[test]
    fn the_schemes_own_variable_comes_first() {
        assert_eq!((chosen(true, ""), chosen(false, "")), (Some(1), Some(2)));
    }

    #[test]
    fn an_exception_covers_its_subdomains() {
        for list in [
            "*",
            "a.test, Example.org",
            ".example.org",
            "code.example.org",
        ] {
            assert_eq!(chosen(true, list), None, "{list}");
        }
        assert_eq!(chosen(true, "ample.org,"), Some(1));
    }
}
