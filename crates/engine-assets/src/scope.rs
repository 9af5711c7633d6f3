//! A group of assets that is loaded, and freed, together.

use std::any::Any;
use std::collections::BTreeMap;
use std::fmt;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use engine_core::{Asset, Progress};
use parking_lot::Mutex;

use crate::origin::label;
use crate::store::{Content, Hold, Outcome, Store};
use crate::{Assets, Error, Loaded, Loading, Source};

/// Holds assets, and the images that they show, outside a game. Dropping it frees those that
/// nothing else holds. A game's systems use [`AssetTable::hold`](engine_core::AssetTable::hold).
///
/// Poll its [`progress`](Self::progress), [`wait`](Self::wait) for it, or await a reference to it.
///
/// ```
/// # use engine_assets::Assets;
/// # use engine_core::Image;
/// let menu = Assets::new().scope(["swatch.png", "absent.png"]);
/// while !menu.progress().is_finished() {
///     println!("{:.0}%", 100.0 * menu.progress().fraction());
/// #   std::thread::yield_now();
/// }
/// assert_eq!(menu.get::<Image>("swatch.png").unwrap().width(), 3);
/// assert_eq!(menu.errors()[0].name(), "absent.png");
/// ```
#[must_use = "its assets are freed when it is dropped"]
pub struct Scope {
    store: Arc<Store>,
    members: Mutex<BTreeMap<String, Member>>,
}

struct Member {
    hold: Arc<Hold>,
    /// Whether it has loaded and its images have joined the scope.
    is_complete: bool,
}

impl Assets {
    /// Starts loading a group of assets, and holds them.
    pub fn scope(&self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Scope {
        let mut scope = Scope { store: self.store.clone(), members: Mutex::default() };
        names.into_iter().for_each(|name| scope.add(name.as_ref()));
        scope
    }
}

impl Scope {
    /// Starts loading one more asset, unless the scope has it.
    pub fn add(&mut self, name: &str) {
        self.enter(&mut self.members.lock(), name);
    }

    /// Holds an asset that was made in code, such as a grid sheet, and loads its images.
    pub fn insert(&mut self, name: &str, value: impl Any + Send + Sync) {
        let content = Content::new(Asset::new(value), Source::Embedded);
        let name = self.key(name);
        let hold = self.store.done(&name, Outcome::of(Ok(Arc::new(content))));
        self.members.get_mut().insert(name, Member { hold, is_complete: false });
        self.survey(None);
    }

    /// One of the scope's assets, if it has loaded and is a `T`.
    pub fn get<T: Any + Send + Sync>(&self, name: &str) -> Option<Loaded<T>> {
        let hold = self.members.lock().get(&self.key(name))?.hold.clone();
        Loading::new(hold, Asset::share).poll()?.ok()
    }

    /// How far the assets have come. The total grows when an atlas or a map names its images.
    pub fn progress(&self) -> Progress {
        self.survey(None)
    }

    /// Blocks until each asset has loaded or failed, and gives the first of the errors. In a
    /// browser it can no more block than [`Loading::wait`] can.
    pub fn wait(&self) -> Result<(), Error> {
        while !self.progress().is_finished() {
            let holds: Vec<_> = self.members.lock().values().map(|it| it.hold.clone()).collect();
            holds.iter().try_for_each(|hold| hold.wait().map(drop))?;
        }
        self.verdict()
    }

    /// Of the assets that have failed, in the order of their names.
    pub fn errors(&self) -> Vec<Error> {
        let members = self.members.lock();
        members.values().filter_map(|it| it.hold.poll(None)?.result.clone().err()).collect()
    }

    /// Starts again on the assets that have failed.
    pub fn retry(&mut self) {
        self.members.get_mut().values_mut().for_each(|it| it.hold = it.hold.retried());
    }

    fn verdict(&self) -> Result<(), Error> {
        self.errors().into_iter().next().map_or(Ok(()), Err)
    }

    fn key(&self, name: &str) -> String {
        self.store.canonical(name).unwrap_or_else(|_| name.to_owned())
    }

    fn enter(&self, members: &mut BTreeMap<String, Member>, name: &str) {
        let member = || Member { hold: self.store.hold(name), is_complete: false };
        members.entry(self.key(name)).or_insert_with(member);
    }

    /// Counts the members, after taking in the images of those that have just loaded.
    fn survey(&self, waker: Option<&Waker>) -> Progress {
        let mut members = self.members.lock();
        loop {
            let (mut progress, mut images) = (Progress::new(0, 0, members.len()), Vec::new());
            for member in members.values_mut() {
                match member.hold.poll(waker).as_deref().map(|outcome| &outcome.result) {
                    None => {}
                    Some(Err(_)) => progress.failed += 1,
                    Some(Ok(content)) => {
                        progress.ready += 1;
                        if !std::mem::replace(&mut member.is_complete, true) {
                            images.extend_from_slice(content.asset.images());
                        }
                    }
                }
            }
            if images.is_empty() {
                return progress;
            }
            images.iter().for_each(|name| self.enter(&mut members, name));
        }
    }
}

/// Gives what [`Scope::wait`] does.
impl Future for &Scope {
    type Output = Result<(), Error>;

    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        let is_finished = self.survey(Some(context.waker())).is_finished();
        if is_finished { Poll::Ready(self.verdict()) } else { Poll::Pending }
    }
}

impl fmt::Debug for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.members.lock().keys().map(|name| label(name))).finish()
    }
}
