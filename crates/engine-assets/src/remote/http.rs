//! One attempt at a URL: the request, its redirects and the body.

use std::io::{self, Read};
use std::sync::Arc;
use std::time::{Duration, Instant};

use base64::Engine;
use engine_core::AssetTable;
use percent_encoding::percent_decode_str;
use ureq::Agent;
use ureq::tls::{Certificate, PemItem, RootCerts, TlsConfig, parse_pem};
use url::Url;

use super::cache::{self, Record};
use super::failure::Outlook;
use super::proxy::{self, Exempt};
use super::{Failure, Remote, address};
use crate::ErrorKind;

const MAX_REDIRECTS: usize = 10;

type Response = ureq::http::Response<ureq::Body>;

pub(super) struct Client {
    direct: Agent,
    /// Through the proxy that the environment names, if it names one.
    http: Agent,
    https: Agent,
    exempt: Exempt,
}

pub(super) struct Request<'a> {
    pub(super) url: &'a Url,
    /// The origin of the file that refers to it, if one does.
    pub(super) home: Option<&'a str>,
    /// Of the copy that we have.
    pub(super) cached: Option<&'a Record>,
    pub(super) limit: u64,
    pub(super) deadline: Instant,
}

impl Request<'_> {
    /// Whether a redirect may lead there.
    pub(super) fn may_reach(&self, to: &Url) -> bool {
        self.home.is_none_or(|home| to.origin() == self.url.origin() || address::origin(to) == home)
    }
}

pub(super) struct Answer {
    /// None if the cached copy is still right.
    pub(super) body: Option<Vec<u8>>,
    pub(super) record: Record,
    pub(super) may_store: bool,
}

impl Client {
    pub(super) fn new(settings: &Remote) -> Result<Self, Failure> {
        #[allow(deprecated, reason = "for lacking post-quantum key exchange, as the manual says")]
        let ring = || Arc::new(rustls::crypto::ring::default_provider());
        let provider = rustls::crypto::CryptoProvider::get_default().cloned().unwrap_or_else(ring);
        let tls = TlsConfig::builder()
            .unversioned_rustls_crypto_provider(provider)
            .root_certs(roots(&settings.roots)?)
            .build();
        let timeout = Some(settings.timeout);
        let agent = |proxy| {
            Agent::config_builder()
                .proxy(proxy)
                .tls_config(tls.clone())
                .user_agent(concat!("engine-assets/", env!("CARGO_PKG_VERSION")))
                .http_status_as_error(false)
                .max_redirects(0)
                .timeout_resolve(timeout)
                .timeout_connect(timeout)
                .timeout_per_read(timeout)
                .timeout_per_write(timeout)
                .build()
                .new_agent()
        };
        let [http, https] = ["http", "https"].map(|scheme| agent(proxy::of(scheme)));
        Ok(Self { direct: agent(None), http, https, exempt: Exempt::from_env() })
    }

    pub(super) fn get(&self, request: &Request) -> Result<Answer, Failure> {
        let mut url = request.url.clone();
        for _ in 0..=MAX_REDIRECTS {
            // A validator means nothing at another address than the one that gave it.
            let cached =
                request.cached.filter(|record| record.url == AssetTable::label_of(url.as_str()));
            let cached = cached.filter(|it| !it.etag.is_empty() || !it.modified.is_empty());
            let response = self.send(&url, cached, request.deadline)?;
            match (response.status().as_u16(), cached) {
                (301 | 302 | 303 | 307 | 308, _) => url = follow(request, &url, &response)?,
                (304, Some(cached)) => return Ok(answer(&response, cached.clone())),
                (200 | 203, _) => {
                    let record =
                        Record { url: AssetTable::label_of(url.as_str()), ..Record::default() };
                    let answer = answer(&response, record);
                    return Ok(Answer { body: Some(body(response, request)?), ..answer });
                }
                _ => return Err(refusal(&response)),
            }
        }
        Err(Failure::new(
            ErrorKind::Network,
            format!(
                "the server redirects more than {MAX_REDIRECTS} times, probably in a loop. Give \
                 the file's own address."
            ),
        ))
    }

    fn send(&self, url: &Url, cached: Option<&Record>, end: Instant) -> Result<Response, Failure> {
        let is_exempt = url.host_str().is_some_and(|host| self.exempt.covers(host));
        let agent = match url.scheme() {
            _ if is_exempt || address::is_loopback(url) => &self.direct,
            "http" => &self.http,
            _ => &self.https,
        };
        let mut request = agent.get(address::on_the_wire(url));
        if !url.username().is_empty() || url.password().is_some() {
            let pair = format!("{}:{}", url.username(), url.password().unwrap_or_default());
            let pair: Vec<_> = percent_decode_str(&pair).collect();
            let pair = base64::engine::general_purpose::STANDARD.encode(pair);
            request = request.header("Authorization", format!("Basic {pair}"));
        }
        match cached {
            Some(it) if !it.etag.is_empty() => request = request.header("If-None-Match", &it.etag),
            Some(it) => request = request.header("If-Modified-Since", &it.modified),
            None => {}
        }
        let left = end.saturating_duration_since(Instant::now()).max(Duration::from_millis(1));
        Ok(request.config().timeout_global(Some(left)).build().call()?)
    }
}

fn roots(own: &[Vec<u8>]) -> Result<RootCerts, Failure> {
    let mozilla = webpki_root_certs::TLS_SERVER_ROOT_CERTS.iter();
    let mut roots: Vec<_> = mozilla.map(|root| Certificate::from_der(root)).collect();
    for pem in own {
        let before = roots.len();
        roots.extend(parse_pem(pem).map_while(Result::ok).filter_map(|item| match item {
            PemItem::Certificate(root) => Some(root),
            _ => None,
        }));
        if roots.len() == before {
            let why = "what `Remote::trust` was given holds no certificate. Give it PEM text.";
            return Err(Failure::new(ErrorKind::Network, why));
        }
    }
    Ok(roots.into())
}

fn header<'a>(response: &'a Response, name: &str) -> Option<&'a str> {
    Some(str::from_utf8(response.headers().get(name)?.as_bytes()).ok()?.trim())
}

fn follow(request: &Request, from: &Url, response: &Response) -> Result<Url, Failure> {
    let location = header(response, "location").ok_or_else(|| refusal(response))?;
    let to = address::redirect(from, location)?;
    if let Some(home) = request.home.filter(|_| !request.may_reach(&to)) {
        return Err(Failure::new(
            ErrorKind::BadReference,
            format!(
                "it redirects to {}, but the file that refers to it can refer only to {home}. Serve \
                 the two from one origin.",
                address::origin(&to)
            ),
        ));
    }
    Ok(address::with_credentials_of(request.url, to))
}

/// Brings a record up to date with a response's headers.
fn answer(response: &Response, mut record: Record) -> Answer {
    for (name, field) in [("etag", &mut record.etag), ("last-modified", &mut record.modified)] {
        if let Some(value) = header(response, name) {
            value.clone_into(field);
        }
    }
    let controls = response.headers().get_all("cache-control").iter();
    let controls = controls.filter_map(|it| it.to_str().ok()).flat_map(|it| it.split(','));
    let controls: Vec<_> = controls.map(|it| it.trim().to_ascii_lowercase()).collect();
    let says = |word| controls.iter().any(|it| it == word);
    let seconds = |text: &str| text.trim_matches('"').parse::<u64>().ok();
    if let Some(max_age) = controls.iter().find_map(|it| seconds(it.strip_prefix("max-age=")?)) {
        record.lifetime = max_age;
    }
    // Time that it has already spent in a cache on the way.
    let age = header(response, "age").and_then(seconds).unwrap_or(0);
    record.lifetime = if says("no-cache") { 0 } else { record.lifetime.saturating_sub(age) };
    record.checked = cache::now();
    Answer { body: None, record, may_store: !says("no-store") }
}

fn body(response: Response, request: &Request) -> Result<Vec<u8>, Failure> {
    let limit = request.limit;
    let encoding = header(&response, "content-encoding").unwrap_or_default();
    if !matches!(encoding, "" | "identity" | "gzip") {
        let why = "the server used a Content-Encoding that was not asked for. Have it use gzip or \
                   none.";
        return Err(Failure::new(ErrorKind::Unsupported, why));
    }
    if response.body().content_length().is_some_and(|length| length > limit) {
        return Err(Failure::too_large(limit));
    }
    let (mut reader, mut bytes) = (response.into_body().into_reader(), Vec::new());
    let mut piece = vec![0; 32 << 10];
    loop {
        let count = match reader.read(&mut piece) {
            Ok(0) => break,
            Ok(count) => count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Err(error) => return Err(Failure::in_body(error.into(), bytes.len())),
        };
        let length = bytes.len() + count;
        if length as u64 > limit {
            return Err(Failure::too_large(limit));
        } else if length > bytes.capacity() {
            // It doubles as a `Vec` would, but never past the limit.
            bytes.reserve_exact((2 * length as u64).min(limit) as usize - bytes.len());
        }
        bytes.extend_from_slice(&piece[..count]);
    }
    if crate::origin::is_stray_page(request.url.path(), &bytes) {
        let why = "the server sent an HTML page in place of the file. Give the file's direct \
                   address, or sign in to the network.";
        return Err(Failure::new(ErrorKind::Unsupported, why));
    }
    Ok(bytes)
}

fn refusal(response: &Response) -> Failure {
    let status = response.status();
    let (kind, fix) = match status.as_u16() {
        404 | 410 => (ErrorKind::NotFound, "Correct the URL, or upload the file."),
        401 | 403 => (ErrorKind::Unreadable, "Check the URL's credentials or signature."),
        408 | 429 | 500.. => (ErrorKind::Network, "Try again later."),
        _ => (ErrorKind::Network, "Check the URL."),
    };
    let failure = Failure::new(kind, format!("the server answered {status}. {fix}"));
    let pause = header(response, "retry-after").and_then(|it| it.parse().ok()).unwrap_or(0);
    match status.as_u16() {
        408 | 429 | 500 | 502.. => failure.with(Outlook::Passing(Duration::from_secs(pause))),
        _ => failure,
    }
}
