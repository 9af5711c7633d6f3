//! URLs: which can be loaded, and where one may lead.

use engine_core::AssetTable;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use url::{Host, Url};

use super::Failure;
use crate::ErrorKind;

/// Servers commonly stop here too.
const MAX_LENGTH: usize = 8192;

/// What a browser leaves in a URL, but a request line may not hold.
const UNSENDABLE: &AsciiSet = &CONTROLS.add(b'`').add(b'^').add(b'|').add(b'{').add(b'}');

pub(super) fn parse(text: &str) -> Result<Url, Failure> {
    let refuse = |why| Err(Failure::new(ErrorKind::BadName, why));
    if text.len() > MAX_LENGTH {
        return refuse(format!("the URL is longer than {MAX_LENGTH} bytes. Shorten it."));
    }
    match Url::parse(text) {
        Ok(mut url) if is_web(&url) => {
            url.set_fragment(None);
            Ok(url)
        }
        Ok(_) => {
            refuse("only https:// and http:// URLs can be loaded. Give one, or a path.".into())
        }
        Err(error) => refuse(format!("the URL is malformed: {error}. Correct it.")),
    }
}

fn is_web(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https")
}

/// What `reference` names in the file at `base`.
pub(super) fn refer(base: &Url, reference: &str) -> Result<Url, Failure> {
    // Editors write paths, in which these are part of a name.
    let is_path = !reference.contains("://");
    let escaped = if is_path { reference.replace('#', "%23") } else { reference.to_owned() };
    match base.join(&escaped) {
        Ok(url) if is_web(&url) && url.origin() == base.origin() => {
            parse(with_credentials_of(base, url).as_str())
        }
        _ => Err(Failure::new(
            ErrorKind::BadReference,
            format!(
                "a file from {} can refer only to that origin. Put what it needs beside it, and \
                 give a relative path.",
                origin(base)
            ),
        )),
    }
}

/// The file at `path` in the folder at `base`. Every character of the path is part of a name, and
/// the folder's query, which may be its signature, is kept.
pub(super) fn under(mut base: Url, path: &str) -> Url {
    if let Ok(mut steps) = base.path_segments_mut() {
        steps.pop_if_empty().extend(path.split('/'));
    }
    base
}

/// Where a `Location` header leads from `from`.
pub(super) fn redirect(from: &Url, location: &str) -> Result<Url, Failure> {
    let refuse = |why| Err(Failure::new(ErrorKind::Network, why));
    let Some(to) = from.join(location).ok().and_then(|to| parse(to.as_str()).ok()) else {
        return refuse("the server redirects to what is not a web address. Correct it.".into());
    };
    if from.scheme() == "https" && to.scheme() != "https" {
        return refuse(format!(
            "the server redirects from HTTPS to HTTP, at {}, which is refused. Have it redirect \
             to HTTPS.",
            AssetTable::label_of(to.as_str())
        ));
    }
    Ok(to)
}

/// Credentials go with a request only to the origin that they were given for.
pub(super) fn with_credentials_of(owner: &Url, mut url: Url) -> Url {
    let is_theirs = url.origin() == owner.origin();
    _ = url.set_username(if is_theirs { owner.username() } else { "" });
    _ = url.set_password(owner.password().filter(|_| is_theirs));
    url
}

pub(super) fn without_credentials(mut url: Url) -> Url {
    _ = url.set_username("");
    _ = url.set_password(None);
    url
}

/// The URL as it goes into a request, which is without its credentials.
pub(super) fn on_the_wire(url: &Url) -> String {
    let target = &url[url::Position::BeforePath..url::Position::AfterQuery];
    format!("{}{}", origin(url), utf8_percent_encode(target, UNSENDABLE))
}

pub(super) fn origin(url: &Url) -> String {
    url.origin().ascii_serialization()
}

pub(super) fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}
