//! Assets named by a URL: their download, and the copies that are kept on disk.
//!
//! Telling a URL from a path and hiding its secrets need no feature, since a build that cannot
//! download still has to say so.

#[cfg(all(feature = "remote", not(target_family = "wasm")))]
mod download;

#[cfg(all(feature = "remote", not(target_family = "wasm")))]
pub use download::Remote;
#[cfg(all(feature = "remote", not(target_family = "wasm")))]
pub(crate) use download::{Failure, Fetched, Fetcher};

pub(crate) fn is_url(name: &str) -> bool {
    name.contains("://")
}

/// A name as it may be shown: a URL loses its credentials, its query and its fragment. This works
/// on the text, because a URL that does not parse holds secrets too.
pub(crate) fn redact(name: &str) -> String {
    let Some((scheme, rest)) = name.split_once("://") else { return name.to_owned() };
    let rest = rest.trim_start_matches(['/', '\\']);
    let shown = rest.split(['?', '#']).next().unwrap_or_default();
    let (authority, path) = shown.split_at(shown.find(['/', '\\']).unwrap_or(shown.len()));
    let host = authority.rsplit('@').next().unwrap_or_default();
    let port = host.rsplit_once(':').filter(|_| !host.ends_with(']'));
    if port.is_some_and(|(_, port)| port.parse::<u16>().is_err()) {
        // Most likely a password with a `/`, `?` or `#` in it, whose end cannot be told.
        return format!("{scheme}://…");
    }
    format!("{scheme}://{host}{path}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_is_shown_without_credentials_query_or_fragment_even_if_it_is_malformed() {
        for (name, shown) in [
            ("art/what?.png", "art/what?.png"),
            ("https://me:pw@a.test:8/hero@2x.png?key=1#k", "https://a.test:8/hero@2x.png"),
            ("https://me:p@w@a.test?key=a@b", "https://a.test"),
            ("https:///me:pw@a.test/a", "https://a.test/a"),
            ("http://token@[::1]/a", "http://[::1]/a"),
            ("https://me:p/w@a.test/a", "https://…"),
            ("https://me:p?w@a.test/a", "https://…"),
        ] {
            assert_eq!(redact(name), shown);
        }
    }
}
