//! The proxies that the environment names. ureq's own reading has one
//! variable serve both schemes, and takes a domain in `NO_PROXY` for that host alone.

use ureq::Proxy;

/// In small letters or in capitals, unless it is empty.
fn variable(name: &str) -> Option<String> {
    let read = |name: &str| std::env::var(name).ok().filter(|value| !value.is_empty());
    read(name).or_else(|| read(&name.to_ascii_uppercase()))
}

/// That for URLs of this scheme.
pub(super) fn of(scheme: &str) -> Option<Proxy> {
    let address = variable(&format!("{scheme}_proxy")).or_else(|| variable("all_proxy"))?;
    // The address is not shown, since it may hold a password.
    let warn = |_: &ureq::Error| {
        tracing::warn!("the environment's proxy for {scheme}:// is no URL, and is not used.");
    };
    Proxy::new(&address).inspect_err(warn).ok()
}

/// The hosts that are reached without one.
pub(super) struct Exempt(String);

impl Exempt {
    pub(super) fn from_env() -> Self {
        Self(variable("no_proxy").unwrap_or_default().to_ascii_lowercase())
    }

    /// `host` is in small letters, as a parsed URL has it.
    pub(super) fn covers(&self, host: &str) -> bool {
        let host = host.trim_matches(['[', ']', '.']);
        self.0.split([',', ' ']).any(|entry| {
            let domain = entry.trim_matches(['*', '[', ']', '.']);
            let before = host.strip_suffix(domain).filter(|_| !domain.is_empty());
            entry == "*" || before.is_some_and(|it| it.is_empty() || it.ends_with('.'))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Exempt;

    #[test]
    fn a_domain_covers_itself_and_what_is_under_it() {
        let exempt = Exempt("intranet, corp.example,.lab.test,*.shop.test,,fd00::1".into());
        for host in ["intranet", "corp.example", "a.b.corp.example", "lab.test", "x.shop.test"] {
            assert!(exempt.covers(host), "{host}");
        }
        assert!(exempt.covers("[fd00::1]") && Exempt("*".into()).covers("any.test"));
        for host in ["megacorp.example", "corp.example.test", "test", "[fd00::11]"] {
            assert!(!exempt.covers(host) && !Exempt(String::new()).covers(host), "{host}");
        }
    }
}
