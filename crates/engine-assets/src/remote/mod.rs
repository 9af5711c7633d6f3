//! Downloads. From a URL to bytes: when the cache answers, when the server does, and when to ask again.

mod address;
mod cache;
mod failure;
mod http;
mod proxy;
mod settings;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::{Duration, Instant};
use std::{io, thread};

use parking_lot::Mutex;
use url::Url;

use self::cache::{Cache, Entry, Record};
use self::failure::{Failure, Outlook};
use self::http::{Answer, Client, Request};
pub use self::settings::Remote;
use crate::ErrorKind;
use crate::error::Cause;

/// The pause before the first retry, which then doubles.
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const MAX_PAUSE: Duration = Duration::from_secs(10);

/// For this long after an origin timed out, cached copies are used without asking it. Otherwise a
/// game on a dead network would wait out one time-out for each of its files.
const SILENCE: Duration = Duration::from_secs(30);

/// Making one touches neither disk nor network.
pub(crate) struct Fetcher {
    settings: Remote,
    client: OnceLock<Result<Client, Failure>>,
    cache: OnceLock<Option<Cache>>,
    /// When each origin last timed out.
    silent: Mutex<BTreeMap<String, Instant>>,
    /// What downloaded files have referred to. An image is loaded by its name alone, long after
    /// the atlas that named it, and must not be redirected elsewhere then.
    referred: Mutex<BTreeMap<Url, Referral>>,
}

#[derive(Clone)]
struct Referral {
    /// With the credentials that its name leaves out.
    url: Url,
    /// The origin that served the file which refers to it.
    home: String,
}

pub(crate) struct Fetched {
    pub(crate) bytes: Vec<u8>,
    /// In the cache.
    pub(crate) path: Option<PathBuf>,
    /// After redirects: what its references are relative to.
    pub(crate) url: String,
    pub(crate) warning: Option<String>,
}

impl Fetcher {
    pub(crate) fn new(settings: Remote) -> Self {
        let (client, cache, silent, referred) = Default::default();
        Self { settings, client, cache, silent, referred }
    }

    /// The URL that `reference` names in the file from `base`, which is always of the same origin.
    /// It becomes a name, which a save may hold, so its credentials stay here.
    pub(crate) fn join(&self, base: &str, reference: &str) -> Result<String, Cause> {
        let url = address::refer(&address::parse(base)?, reference)?;
        let name = address::without_credentials(url.clone());
        self.referred.lock().insert(name.clone(), Referral { home: address::origin(&url), url });
        Ok(name.into())
    }

    /// Notes that the file from `base` refers to a URL of its mount. That may then redirect only
    /// to where the file itself came from, as it does if the whole mount is served from elsewhere.
    pub(crate) fn confine(&self, base: &str, url: &str) {
        if let (Ok(base), Ok(url)) = (address::parse(base), address::parse(url)) {
            let referral = Referral { url: url.clone(), home: address::origin(&base) };
            self.referred.lock().insert(url, referral);
        }
    }

    /// What to ask for and, if a file refers to it, the origin of that file.
    fn look_up(&self, url: &str) -> Result<(Url, Option<String>), Failure> {
        let url = address::parse(url)?;
        let referral = self.referred.lock().get(&url).cloned();
        Ok(referral.map_or((url, None), |it| (it.url, Some(it.home))))
    }

    /// The URL of an asset's canonical name in the folder at `base`.
    pub(crate) fn under(base: &str, name: &str) -> Result<String, Failure> {
        Ok(address::under(address::parse(base)?, name).into())
    }

    pub(crate) fn get(&self, url: &str, limit: u64) -> Result<Fetched, Failure> {
        let (url, home) = &self.look_up(url)?;
        let limit = limit.min(self.settings.max_bytes);
        let request = Request {
            url,
            home: home.as_deref(),
            cached: None,
            limit,
            deadline: Instant::now() + self.settings.deadline,
        };
        let cached = self.copies().and_then(|cache| cache.read(url, limit));
        let is_near =
            |it: &Entry| address::parse(&it.record.url).is_ok_and(|at| request.may_reach(&at));
        match cached.filter(is_near) {
            Some(entry) if self.settings.offline || entry.record.is_fresh() => {
                Ok(Fetched::copy(url, entry, None))
            }
            Some(entry) => self.revalidate(request, entry),
            None if self.was_absent(url) => self.look_again(&request),
            None if self.settings.offline => Err(Failure::new(
                ErrorKind::Network,
                "there is no cached copy, and `Remote::offline` is set. Load it once online.",
            )),
            None => self.persist(&request).map(|answer| self.keep(url, answer)),
        }
    }

    /// Drops the copy of a file that turned out not to parse, so that a retry asks the server.
    pub(crate) fn forget(&self, url: &str) {
        if let (Some(cache), Ok((url, _)), false) =
            (self.copies(), self.look_up(url), self.settings.offline)
        {
            _ = cache.remove(&url);
        }
    }

    /// Remembers that the server lacks a file which a reference might have meant, so that the
    /// reference leads to the same file when the server cannot be asked.
    pub(crate) fn note_absence(&self, url: &str) {
        if let (Some(cache), Ok((url, _))) = (self.copies(), self.look_up(url))
            && !self.was_absent(&url)
        {
            _ = cache.write(&absence(&url), &Record::default(), &[]);
        }
    }

    fn was_absent(&self, url: &Url) -> bool {
        self.copies().is_some_and(|cache| cache.read(&absence(url), 0).is_some())
    }

    /// Asks once for a file that was absent. With no answer, it still is.
    fn look_again(&self, request: &Request) -> Result<Fetched, Failure> {
        match self.ask_once(request) {
            Ok(answer) => {
                _ = self.copies().map(|cache| cache.remove(&absence(request.url)));
                Ok(self.keep(request.url, answer))
            }
            Err(failure) if failure.kind == ErrorKind::Network => Err(Failure::new(
                ErrorKind::NotFound,
                "the server cannot be asked now, and lacked the file when it last was. Correct the \
                 URL, or upload the file.",
            )),
            Err(failure) => Err(failure),
        }
    }

    pub(crate) fn clear_disk(&self) -> io::Result<()> {
        self.cache().map_or(Ok(()), Cache::clear)
    }

    fn cache(&self) -> Option<&Cache> {
        let Remote { cache_folder, cache_bytes, .. } = &self.settings;
        self.cache.get_or_init(|| Cache::new(cache_folder.clone(), *cache_bytes)).as_ref()
    }

    /// The cache, unless it is switched off.
    fn copies(&self) -> Option<&Cache> {
        (self.settings.cache_bytes > 0).then(|| self.cache()).flatten()
    }

    /// Asks once whether a copy is still right. With a copy to hand, retries are not worth the wait.
    fn revalidate(&self, request: Request, mut entry: Entry) -> Result<Fetched, Failure> {
        let url = request.url;
        match self.ask_once(&Request { cached: Some(&entry.record), ..request }) {
            Ok(Answer { body: None, record, .. }) => {
                entry.record = record;
                _ = self.copies().map(|cache| cache.renew(url, &entry));
                Ok(Fetched::copy(url, entry, None))
            }
            Ok(answer) => Ok(self.keep(url, answer)),
            Err(failure) => match failure.kind {
                // The server has withdrawn the file, or our right to it.
                ErrorKind::NotFound | ErrorKind::Unreadable => {
                    self.forget(url.as_str());
                    Err(failure)
                }
                ErrorKind::BadReference | ErrorKind::TooLarge => Err(failure),
                _ => {
                    let warning = format!("the cached copy is used, because {}", failure.why);
                    Ok(Fetched::copy(url, entry, Some(warning)))
                }
            },
        }
    }

    /// For a caller that can do without an answer.
    fn ask_once(&self, request: &Request) -> Result<Answer, Failure> {
        let timed_out = self.silent.lock().get(&address::origin(request.url)).copied();
        if self.settings.offline || timed_out.is_some_and(|then| then.elapsed() < SILENCE) {
            return Err(Failure::silent());
        }
        self.attempt(request)
    }

    fn persist(&self, request: &Request) -> Result<Answer, Failure> {
        let (mut retries, mut backoff) = (0, FIRST_PAUSE);
        loop {
            let mut failure = match self.attempt(request) {
                Ok(answer) => return Ok(answer),
                Err(failure) => failure,
            };
            let pause = match failure.outlook {
                Outlook::Lasting => return Err(failure),
                Outlook::Passing(asked) => asked.max(backoff),
                Outlook::Silent => backoff,
            };
            if retries == self.settings.retries
                || pause > MAX_PAUSE
                || Instant::now() + pause >= request.deadline
            {
                if retries > 0 {
                    failure.why = format!("after {} attempts, {}", retries + 1, failure.why);
                }
                return Err(failure);
            }
            thread::sleep(pause);
            (retries, backoff) = (retries + 1, (backoff * 2).min(MAX_PAUSE));
        }
    }

    fn attempt(&self, request: &Request) -> Result<Answer, Failure> {
        let client = self.client.get_or_init(|| Client::new(&self.settings));
        let answer = client.as_ref().map_err(Failure::clone)?.get(request);
        let (origin, mut silent) = (address::origin(request.url), self.silent.lock());
        match &answer {
            Err(Failure { outlook: Outlook::Silent, .. }) => silent.insert(origin, Instant::now()),
            _ => silent.remove(&origin),
        };
        answer
    }

    /// A cache that cannot be written costs a warning, not the file.
    fn keep(&self, url: &Url, Answer { body, record, may_store }: Answer) -> Fetched {
        let bytes = body.unwrap_or_default();
        let mut fetched = Fetched { bytes, path: None, url: base(url, &record), warning: None };
        match self.copies() {
            Some(cache) if may_store => match cache.write(url, &record, &fetched.bytes) {
                Ok(path) => fetched.path = path,
                Err(error) => {
                    fetched.warning = Some(format!(
                        "no copy could be kept in {}: {error}. It will not load offline.",
                        cache.folder().display()
                    ));
                }
            },
            _ => self.forget(url.as_str()),
        }
        fetched
    }
}

impl Fetched {
    fn copy(url: &Url, entry: Entry, warning: Option<String>) -> Self {
        Self { url: base(url, &entry.record), bytes: entry.bytes, path: Some(entry.path), warning }
    }
}

/// Where the body was served from, with the credentials that a record leaves out.
fn base(asked: &Url, record: &Record) -> String {
    let served = address::parse(&record.url).unwrap_or_else(|_| asked.clone());
    address::with_credentials_of(asked, served).into()
}

/// The cache's key for the note that a file is absent. No URL that is downloaded has a fragment.
fn absence(url: &Url) -> Url {
    let mut key = url.clone();
    key.set_fragment(Some("absent"));
    key
}
