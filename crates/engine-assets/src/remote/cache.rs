//! The copies on disk.
//!
//! A URL's copy is two files: `KEY.record`, and the body as it was served, in `KEY.DIGEST`. The key
//! is a hash of the URL and the digest one of the body. Each is written under a name of its own and
//! then renamed, the body first, so a record never names a body that is unfinished. No lock is
//! needed: the worst that another process or a crash can cause is a miss.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{SystemTime, UNIX_EPOCH};

use etcetera::base_strategy::{BaseStrategy, choose_native_strategy};
use url::Url;

const FORMAT: &str = "engine-assets cache 1";
const HASH_DIGITS: usize = 32;
const MAX_RECORD_BYTES: u64 = 256 << 10;

/// Files are counted in whole blocks, so that the bound limits their number too.
const BLOCK: u64 = 4096;

pub(super) struct Cache {
    folder: PathBuf,
    max_bytes: u64,
}

/// What is known of a body. The texts come from headers, so none has a line break.
#[derive(Clone, Default)]
pub(super) struct Record {
    /// Where it was served from, without credentials or query.
    pub(super) url: String,
    /// The two validators, as the server wrote them, or empty.
    pub(super) etag: String,
    pub(super) modified: String,
    /// When the server last vouched for it, and for how many seconds.
    pub(super) checked: u64,
    pub(super) lifetime: u64,
}

pub(super) struct Entry {
    pub(super) record: Record,
    pub(super) bytes: Vec<u8>,
    pub(super) path: PathBuf,
}

impl Record {
    /// After the clock has been put back, it is not.
    pub(super) fn is_fresh(&self) -> bool {
        now().checked_sub(self.checked).is_some_and(|age| age < self.lifetime)
    }

    fn encode(&self, digest: &str) -> String {
        let Self { url, etag, modified, checked, lifetime } = self;
        let text =
            format!("{FORMAT}\n{digest}\n{url}\n{etag}\n{modified}\n{checked}\n{lifetime}\n");
        format!("{}\n{text}", hash(text.as_bytes()))
    }

    /// With the body's digest.
    fn decode(file: &[u8]) -> Option<(Self, String)> {
        let (sum, text) = str::from_utf8(file).ok()?.split_once('\n')?;
        let lines: Vec<_> = text.lines().collect();
        let [FORMAT, digest, url, etag, modified, checked, lifetime] = lines[..] else {
            return None;
        };
        let record = Self {
            url: url.into(),
            etag: etag.into(),
            modified: modified.into(),
            checked: checked.parse().ok()?,
            lifetime: lifetime.parse().ok()?,
        };
        (sum == hash(text.as_bytes()) && is_hash(digest)).then(|| (record, digest.into()))
    }
}

impl Cache {
    /// None if no folder is given and the user has no home.
    pub(super) fn new(folder: Option<PathBuf>, max_bytes: u64) -> Option<Self> {
        let platform = || {
            let program = std::env::current_exe().unwrap_or_default();
            let shared = choose_native_strategy().ok()?.cache_dir().join("engine-assets");
            Some(shared.join(program.file_stem().unwrap_or("game".as_ref())))
        };
        Some(Self { folder: folder.or_else(platform)?, max_bytes })
    }

    pub(super) fn folder(&self) -> &Path {
        &self.folder
    }

    /// The copy of a URL, if it is whole and no longer than `limit`.
    pub(super) fn read(&self, url: &Url, limit: u64) -> Option<Entry> {
        let key = key(url);
        // Another process may replace the body between our two reads.
        let entry = self.read_once(&key, limit).or_else(|| self.read_once(&key, limit))?;
        let record = File::options().write(true).open(self.path(&key, "record"));
        _ = record.and_then(|file| file.set_modified(SystemTime::now()));
        Some(entry)
    }

    fn read_once(&self, key: &str, limit: u64) -> Option<Entry> {
        let (record, digest) = self.record(key)?;
        let path = self.path(key, &digest);
        let bytes = read_file(&path, limit).filter(|bytes| hash(bytes) == digest)?;
        Some(Entry { record, bytes, path })
    }

    fn record(&self, key: &str) -> Option<(Record, String)> {
        Record::decode(&read_file(&self.path(key, "record"), MAX_RECORD_BYTES)?)
    }

    /// Keeps a body, and gives its path. One that is larger than the whole cache is not kept.
    pub(super) fn write(
        &self,
        url: &Url,
        record: &Record,
        bytes: &[u8],
    ) -> io::Result<Option<PathBuf>> {
        let (key, digest) = (key(url), hash(bytes));
        let record = record.encode(&digest);
        let needed = on_disk(bytes.len() as u64) + on_disk(record.len() as u64);
        let Some(left) = self.max_bytes.checked_sub(needed) else {
            return self.remove(url).map(|()| None);
        };
        make_private_folder(&self.folder)?;
        self.trim(left, &key)?;
        let replaced = self.record(&key).map(|(_, old)| old).filter(|old| *old != digest);
        self.put(&key, &digest, bytes)?;
        self.put(&key, "record", record.as_bytes())?;
        if let Some(old) = replaced {
            _ = fs::remove_file(self.path(&key, &old));
        }
        // Others may have filled the room meanwhile.
        self.trim(self.max_bytes, "")?;
        Ok(Some(self.path(&key, &digest)))
    }

    /// Replaces the record of a body that has not changed.
    pub(super) fn renew(&self, url: &Url, entry: &Entry) -> io::Result<()> {
        let digest = entry.path.extension().unwrap_or_default().to_string_lossy();
        self.put(&key(url), "record", entry.record.encode(&digest).as_bytes())
    }

    pub(super) fn remove(&self, url: &Url) -> io::Result<()> {
        self.copies()?.remove(&key(url)).map_or(Ok(()), |copy| copy.delete())
    }

    pub(super) fn clear(&self) -> io::Result<()> {
        self.copies()?.values().map(Files::delete).fold(Ok(()), Result::and)
    }

    fn path(&self, key: &str, part: &str) -> PathBuf {
        self.folder.join(format!("{key}.{part}"))
    }

    /// There is no `fsync`: what a power cut spoils fails its hash, and is downloaded again.
    fn put(&self, key: &str, part: &str, bytes: &[u8]) -> io::Result<()> {
        static DRAFTS: AtomicU64 = AtomicU64::new(0);
        let (draft, mut file) = loop {
            let serial = DRAFTS.fetch_add(1, Ordering::Relaxed);
            let draft = self.path(key, &format!("{}-{serial}.draft", std::process::id()));
            match File::create_new(&draft) {
                // Processes in two containers can have one id.
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                file => break (draft, file?),
            }
        };
        // The file system's own stamps are too coarse to tell which of two was used last.
        let written = file.write_all(bytes).and_then(|()| file.set_modified(SystemTime::now()));
        drop(file);
        let renamed = written.and_then(|()| fs::rename(&draft, self.path(key, part)));
        renamed.inspect_err(|_| _ = fs::remove_file(&draft))
    }

    /// Deletes the copies that were used longest ago, until all but `spared` fit in `room`.
    fn trim(&self, room: u64, spared: &str) -> io::Result<()> {
        let mut copies = self.copies()?;
        copies.remove(spared);
        let mut copies: Vec<_> = copies.into_values().collect();
        copies.sort_by_key(|copy| copy.used);
        let mut total: u64 = copies.iter().map(|copy| copy.bytes).sum();
        for copy in copies {
            if total > room && copy.delete().is_ok() {
                total -= copy.bytes;
            }
        }
        Ok(())
    }

    /// Our files by key, with what crashed writers left behind.
    fn copies(&self) -> io::Result<BTreeMap<String, Files>> {
        let mut copies = BTreeMap::<String, Files>::new();
        let files = match fs::read_dir(&self.folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(copies),
            files => files?,
        };
        for file in files.flatten() {
            let name = file.file_name();
            let Some((key, part)) = name.to_str().and_then(|it| it.split_once('.')) else {
                continue;
            };
            if is_hash(key)
                && (is_hash(part) || part == "record" || part.ends_with(".draft"))
                && let Ok(metadata) = file.metadata()
                && !metadata.is_dir()
            {
                let copy = copies.entry(key.into()).or_default();
                copy.paths.push(file.path());
                copy.bytes += on_disk(metadata.len());
                copy.used = copy.used.max(metadata.modified().ok());
            }
        }
        Ok(copies)
    }
}

/// All that the folder holds for one URL.
#[derive(Default)]
struct Files {
    paths: Vec<PathBuf>,
    bytes: u64,
    used: Option<SystemTime>,
}

impl Files {
    fn delete(&self) -> io::Result<()> {
        self.paths.iter().try_for_each(|path| match fs::remove_file(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            removed => removed,
        })
    }
}

/// In seconds since 1970.
pub(super) fn now() -> u64 {
    UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs())
}

/// Of the whole URL, so that what one password or token fetched is not shown to another.
fn key(url: &Url) -> String {
    hash(url.as_str().as_bytes())
}

/// The first half of SHA-256, which leaves room in a Windows path.
fn hash(bytes: &[u8]) -> String {
    let digest = ring::digest::digest(&ring::digest::SHA256, bytes);
    digest.as_ref()[..HASH_DIGITS / 2].iter().map(|byte| format!("{byte:02x}")).collect()
}

fn is_hash(text: &str) -> bool {
    text.len() == HASH_DIGITS && text.bytes().all(|digit| digit.is_ascii_hexdigit())
}

fn on_disk(bytes: u64) -> u64 {
    bytes.max(1).next_multiple_of(BLOCK)
}

fn read_file(path: &Path, limit: u64) -> Option<Vec<u8>> {
    let metadata = fs::metadata(path).ok().filter(|it| it.is_file() && it.len() <= limit)?;
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    File::open(path).ok()?.take(limit).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}

/// Some of the files may have needed a password.
fn make_private_folder(folder: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}
