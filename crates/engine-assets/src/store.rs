//! The loads that someone holds, by name: each is done once, and freed with its last holder.

use std::any::Any;
use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};
use std::task::Waker;
use std::{mem, thread};

use engine_core::Asset;
use parking_lot::{Condvar, Mutex};
use tracing::Level;

use crate::error::Cause;
use crate::fetch::Haul;
use crate::file::Job;
use crate::formats::{self, Loaders};
use crate::origin::{MAX_BYTES, Origins, canonical, label, split_key};
use crate::workers::Workers;
use crate::{Error, ErrorKind, ImageInfo, Source};

/// More would gain little, and each may hold a whole image while it works.
const MAX_DECODERS: usize = 4;
/// As many as a browser opens to one server.
const MAX_DOWNLOADS: usize = 6;

pub(crate) struct Store {
    pub(crate) origins: Arc<Origins>,
    pub(crate) loaders: Arc<Loaders>,
    holds: Mutex<BTreeMap<String, Weak<Hold>>>,
    /// Apart, so that a slow server keeps no local file waiting.
    local: Workers,
    remote: Workers,
}

/// What a load gave.
pub(crate) struct Outcome {
    pub(crate) result: Result<Arc<Content>, Error>,
    #[cfg(feature = "reload")]
    pub(crate) inputs: Vec<crate::file::Input>,
}

impl Outcome {
    /// One that depends on no file.
    pub(crate) fn of(result: Result<Arc<Content>, Error>) -> Self {
        Self {
            result,
            #[cfg(feature = "reload")]
            inputs: Vec::new(),
        }
    }
}

pub(crate) struct Content {
    pub(crate) asset: Asset,
    pub(crate) source: Source,
    pub(crate) path: Option<PathBuf>,
    pub(crate) image: Option<ImageInfo>,
    pub(crate) warnings: Vec<String>,
    /// The images inside a model, until their own loads take them.
    #[cfg(feature = "gltf")]
    encoded: Mutex<BTreeMap<String, crate::gltf::Encoded>>,
    is_logged: AtomicBool,
}

impl Content {
    pub(crate) fn new(asset: Asset, source: Source) -> Self {
        let (path, image, warnings, is_logged) = Default::default();
        Self {
            asset,
            source,
            path,
            image,
            warnings,
            is_logged,
            #[cfg(feature = "gltf")]
            encoded: Mutex::default(),
        }
    }

    /// Logs the warnings, once there is a logger: a game may load before its host has started one.
    pub(crate) fn log(&self) {
        if tracing::event_enabled!(Level::WARN) && !self.is_logged.swap(true, Relaxed) {
            self.warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
        }
    }
}

/// Keeps a load. A worker has only the [`Load`], so the memory goes the moment that the last
/// holder does, whatever the threads are up to.
pub(crate) struct Hold {
    pub(crate) name: String,
    store: Arc<Store>,
    load: Arc<Load>,
}

#[derive(Default)]
struct Load {
    state: Mutex<State>,
    finished: Condvar,
    haul: Arc<Haul>,
}

#[derive(Default)]
struct State {
    /// Whether a thread has taken the work on.
    taken: bool,
    abandoned: bool,
    outcome: Option<Arc<Outcome>>,
    wakers: Vec<Waker>,
}

/// How a file becomes an asset.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reading {
    Any,
    #[cfg(feature = "prefabs")]
    Pack,
}

impl Store {
    pub(crate) fn new(origins: Arc<Origins>, loaders: Arc<Loaders>) -> Arc<Self> {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let local = Workers::new(cores.min(MAX_DECODERS), true);
        let remote = Workers::new(MAX_DOWNLOADS, false);
        Arc::new(Self { origins, loaders, holds: Mutex::default(), local, remote })
    }

    /// Joins the load of a name, or starts one if there is none or it failed. This touches no
    /// file, so the simulation's thread may call it.
    pub(crate) fn hold(self: &Arc<Self>, name: &str) -> Arc<Hold> {
        let name = match self.canonical(name) {
            Ok(name) => name,
            Err(error) => {
                return self.done(name, Outcome::of(Err(error)));
            }
        };
        let mut holds = self.holds.lock();
        let earlier = holds.get(&name).and_then(Weak::upgrade);
        if let Some(hold) = earlier.as_ref().filter(|hold| !hold.has_failed()) {
            return hold.clone();
        }
        let hold = Arc::new(Hold { name: name.clone(), store: self.clone(), load: Arc::default() });
        holds.insert(name.clone(), Arc::downgrade(&hold));
        // Before `earlier`, whose drop takes the lock.
        drop(holds);
        self.start(hold.load.clone(), name);
        hold
    }

    fn start(self: &Arc<Self>, load: Arc<Load>, name: String) {
        let is_remote = self.origins.url_of(split_key(&name).0).is_some();
        let store = self.clone();
        let work = move || load.run(&store, &name);
        match &self.origins.downloads {
            Some(downloads) => downloads.later(work),
            None if is_remote => self.remote.start(work),
            None => self.local.start(work),
        }
    }

    pub(crate) fn canonical(&self, name: &str) -> Result<String, Error> {
        canonical(name, self.origins.confined).map_err(|cause| Error::new(name, None, cause))
    }

    /// A load that is over, and that nobody else will be given.
    pub(crate) fn done(self: &Arc<Self>, name: &str, outcome: Outcome) -> Arc<Hold> {
        let state = State { taken: true, outcome: Some(Arc::new(outcome)), ..State::default() };
        let load = Arc::new(Load { state: Mutex::new(state), ..Load::default() });
        Arc::new(Hold { name: name.to_owned(), store: self.clone(), load })
    }

    pub(crate) fn clear(&self) {
        self.holds.lock().clear();
        self.origins.downloads.iter().for_each(|downloads| downloads.clear());
    }

    /// Has later loads of a name share this outcome. Holders of the old one keep it.
    #[cfg(feature = "reload")]
    pub(crate) fn replace(self: &Arc<Self>, name: &str, outcome: Outcome) -> Arc<Hold> {
        let hold = self.done(name, outcome);
        self.holds.lock().insert(name.to_owned(), Arc::downgrade(&hold));
        hold
    }

    /// Does the work on this thread, and waits for its files. `name` is canonical.
    #[cfg(any(feature = "prefabs", feature = "reload"))]
    #[cfg_attr(not(feature = "prefabs"), allow(dead_code, reason = "not every platform reloads"))]
    pub(crate) fn read(&self, name: &str, reading: Reading) -> Outcome {
        let outcome = self.attempt(name, reading, &Arc::new(Haul::blocking()));
        outcome.expect("a load that waits for its files lacks none")
    }

    /// Decodes what a model's load has left for this name. It depends on the files that that read.
    #[cfg(feature = "gltf")]
    fn image_of_held_model(&self, name: &str) -> Option<Outcome> {
        let (file, _) = crate::origin::split_texture(name)?;
        let hold = self.holds.lock().get(file).cloned();
        let model = hold?.upgrade()?.load.state.lock().outcome.clone()?;
        let whole = model.result.as_ref().ok()?;
        let encoded = whole.encoded.lock().remove(name)?;
        let content = |texture| Content {
            path: whole.path.clone(),
            ..Content::new(Asset::new(texture), whole.source)
        };
        Some(Outcome {
            result: encoded
                .decode()
                .map(content)
                .map(Arc::new)
                .map_err(|cause| Error::new(file, None, cause)),
            #[cfg(feature = "reload")]
            inputs: model.inputs.clone(),
        })
    }

    /// Runs the loader once. There is no outcome if a file that it needs has yet to come.
    fn attempt(&self, name: &str, reading: Reading, haul: &Arc<Haul>) -> Option<Outcome> {
        #[cfg(feature = "gltf")]
        if let Some(outcome) = self.image_of_held_model(name) {
            haul.end(outcome.result.as_deref().ok());
            return Some(outcome);
        }
        let job = Job::new(self.origins.clone(), self.loaders.clone(), haul.clone());
        let (file_name, key) = split_key(name);
        let work = || {
            let (file, (asset, image));
            match reading {
                #[cfg(feature = "gltf")]
                Reading::Any if let Some((_, inside)) = crate::origin::split_texture(name) => {
                    file = job.open(file_name, MAX_BYTES)?;
                    (asset, image) = (Asset::new(crate::gltf::load_texture(&file, inside)?), None);
                }
                Reading::Any => {
                    file = job.open(file_name, MAX_BYTES)?;
                    (asset, image) = formats::load(&file, key)?;
                }
                #[cfg(feature = "prefabs")]
                Reading::Pack => {
                    file = job.open(name, crate::prefabs::MAX_BYTES)?;
                    (asset, image) = (formats::pack(&file)?, None);
                }
            }
            Ok(Content { path: file.raw.path, image, ..Content::new(asset, file.raw.source) })
        };
        // A loader that trips over a bad file must not leave the game waiting for an answer.
        let result = panic::catch_unwind(AssertUnwindSafe(work))
            .unwrap_or_else(|panic| Err(Error::new(name, None, panicked(&*panic))));
        if haul.is_lacking() {
            return None;
        }
        haul.end(result.as_ref().ok());
        let (warnings, _inputs) = job.finish(result.as_ref().err());
        let result = result.map(|content| {
            tracing::debug!(name = label(name), path = ?content.path, "loaded");
            let content = Content { warnings, ..content };
            #[cfg(feature = "gltf")]
            std::mem::swap(&mut *content.encoded.lock(), &mut job.encoded.lock());
            content.log();
            Arc::new(content)
        });
        Some(Outcome {
            result,
            #[cfg(feature = "reload")]
            inputs: _inputs,
        })
    }
}

fn panicked(panic: &(dyn Any + Send)) -> Cause {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
    let why = format_args!("its loader panicked: {text}. Have the loader return an error instead.");
    Cause::said(ErrorKind::Damaged, why)
}

impl Load {
    /// Does the work, unless another thread has taken it on or nobody wants it any more.
    fn run(self: &Arc<Self>, store: &Arc<Store>, name: &str) {
        if mem::replace(&mut self.state.lock().taken, true) {
            return;
        }
        let Some(outcome) = store.attempt(name, Reading::Any, &self.haul) else {
            // Weak, so that the downloads end with the last holder.
            let (load, store, name) = (Arc::downgrade(self), store.clone(), name.to_owned());
            return self.haul.when_complete(move || {
                if let Some(load) = load.upgrade().filter(|load| !load.state.lock().abandoned) {
                    load.state.lock().taken = false;
                    store.start(load, name);
                }
            });
        };
        let mut state = self.state.lock();
        if state.abandoned {
            return;
        }
        state.outcome = Some(Arc::new(outcome));
        let wakers = mem::take(&mut state.wakers);
        drop(state);
        self.finished.notify_all();
        wakers.into_iter().for_each(Waker::wake);
    }
}

impl Hold {
    /// The outcome. If there is none yet, `waker` is woken when there is.
    pub(crate) fn poll(&self, waker: Option<&Waker>) -> Option<Arc<Outcome>> {
        let mut state = self.load.state.lock();
        if let (None, Some(waker)) = (&state.outcome, waker)
            && !state.wakers.iter().any(|known| known.will_wake(waker))
        {
            state.wakers.push(waker.clone());
        }
        state.outcome.clone()
    }

    /// A thread that would only wait its turn behind other loads does this one itself. In a
    /// browser that is all that can be done, so it fails if a file has yet to come.
    pub(crate) fn wait(&self) -> Result<Arc<Outcome>, Error> {
        self.load.run(&self.store, &self.name);
        let mut state = self.load.state.lock();
        loop {
            match &state.outcome {
                Some(outcome) => return Ok(outcome.clone()),
                None if self.store.origins.downloads.is_some() => {
                    let why = "it is still on its way, and a browser cannot wait. Poll or await \
                               the load, ask for it through `ctx.assets`, or embed the file.";
                    return Err(Error::new(&self.name, None, Cause::said(ErrorKind::Pending, why)));
                }
                None => self.load.finished.wait(&mut state),
            }
        }
    }

    pub(crate) fn has_failed(&self) -> bool {
        self.poll(None).is_some_and(|outcome| outcome.result.is_err())
    }

    /// A new attempt, if this one failed.
    pub(crate) fn retried(self: &Arc<Self>) -> Arc<Self> {
        if self.has_failed() { self.store.hold(&self.name) } else { self.clone() }
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        let ended = State { taken: true, abandoned: true, ..State::default() };
        let last = mem::replace(&mut *self.load.state.lock(), ended);
        // With no lock held: a game's own asset may hold others.
        drop(last);
        let mut holds = self.store.holds.lock();
        if holds.get(&self.name).is_some_and(|known| known.strong_count() == 0) {
            holds.remove(&self.name);
        }
    }
}
