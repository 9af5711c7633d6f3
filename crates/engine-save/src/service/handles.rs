//! Saves and documents, as a system asks for them.

use std::fmt;
use std::marker::PhantomData;

use engine_core::{Ctx, Value};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Task, Topic, answer, ask};
use crate::store::{decode, encode};
use crate::{Error, Found};

/// A place for a save of the whole game.
///
/// Each request is answered in a later tick, and only that tick sees the answer.
///
/// ```
/// # use engine_core::*;
/// # use engine_save::Slot;
/// # #[derive(Clone)] struct Notice(String);
/// const QUICK: Slot = Slot::new("quick");
///
/// fn quick_save(world: &mut World, ctx: &mut Ctx) {
///     if ctx.input.pressed(Key::F5) {
///         QUICK.save(ctx);
///     }
///     if ctx.input.pressed(Key::F9) {
///         QUICK.load(ctx);
///     }
///     if let Some(Err(error)) = QUICK.saved(ctx) {
///         world.insert_resource(Notice(error.to_string()));
///     }
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Slot<'k> {
    pub(super) key: &'k str,
}

impl<'k> Slot<'k> {
    /// The slot under a key: any text of 1 to 64 bytes.
    pub const fn new(key: &'k str) -> Self {
        Self { key }
    }

    /// Asks for the game to be saved once this tick is over. A save that is still waiting for the
    /// disk gives way to this one, and the two get one answer.
    pub fn save(self, ctx: &mut Ctx<'_>) {
        ask(ctx, self.key, Task::Save(()));
    }

    /// The answer to [`Slot::save`] or an autosave: the tick whose state is now on the disk.
    pub fn saved(self, ctx: &Ctx<'_>) -> Option<Result<u64, Error>> {
        let answer = answer(ctx, Topic::Saved, self.key, |value| value.to().ok())?;
        Some(answer.map(|found| found.value))
    }

    /// Asks for the whole state to be replaced by the save, between two ticks. If no copy of it
    /// can be used, the game goes on as it is.
    pub fn load(self, ctx: &mut Ctx<'_>) {
        ask(ctx, self.key, Task::Load(Vec::new()));
    }

    /// The answer to [`Slot::load`] or the load at the start: whether a save was loaded. If one
    /// was, this is the first tick to run on it.
    pub fn loaded(self, ctx: &Ctx<'_>) -> Option<Result<Found<bool>, Error>> {
        answer(ctx, Topic::Loaded, self.key, Value::as_bool)
    }

    /// Asks for the save and its backup to be removed.
    pub fn delete(self, ctx: &mut Ctx<'_>) {
        ask(ctx, self.key, Task::Delete);
    }

    /// The answer to [`Slot::delete`].
    pub fn deleted(self, ctx: &Ctx<'_>) -> Option<Result<(), Error>> {
        outcome(ctx, Topic::Deleted, self.key)
    }
}

/// A place for one `T` that outlasts any save, such as the settings.
///
/// Each request is answered in a later tick, and only that tick sees the answer.
///
/// ```
/// # use engine_core::*;
/// # use engine_save::Document;
/// #[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
/// struct Settings {
///     muted: bool,
/// }
///
/// const SETTINGS: Document<Settings> = Document::new("settings");
///
/// fn settings(world: &mut World, ctx: &mut Ctx) {
///     let settings = world.resource_mut::<Settings>();
///     if let Some(Ok(found)) = SETTINGS.arrived(ctx) {
///         *settings = found.value.unwrap_or_default();
///     }
///     if ctx.input.pressed(Key::M) {
///         settings.muted = !settings.muted;
///         SETTINGS.write(ctx, settings);
///     }
/// }
///
/// let game = Game::new("Quiet")
///     .resource(Settings::default())
///     .on_start(|_, ctx| SETTINGS.read(ctx))
///     .system(Phase::Input, settings);
/// ```
#[must_use]
pub struct Document<'k, T> {
    key: &'k str,
    holds: PhantomData<fn() -> T>,
}

impl<'k, T: Serialize + DeserializeOwned> Document<'k, T> {
    /// The document under a key: any text of 1 to 64 bytes.
    pub const fn new(key: &'k str) -> Self {
        Self { key, holds: PhantomData }
    }

    /// Asks for the document to be replaced. A write that is still waiting for the disk gives way
    /// to this one, and the two get one answer.
    pub fn write(self, ctx: &mut Ctx<'_>, document: &T) {
        ask(ctx, self.key, Task::Write(encode(self.key, document)));
    }

    /// The answer to [`Document::write`].
    pub fn written(self, ctx: &Ctx<'_>) -> Option<Result<(), Error>> {
        outcome(ctx, Topic::Written, self.key)
    }

    /// Asks for the document.
    pub fn read(self, ctx: &mut Ctx<'_>) {
        ask(ctx, self.key, Task::Read(|key, bytes| decode::<T>(key, bytes).map(drop)));
    }

    /// The answer to [`Document::read`]: the document, or `None` if there is none.
    pub fn arrived(self, ctx: &Ctx<'_>) -> Option<Result<Found<Option<T>>, Error>> {
        let answer = answer(ctx, Topic::Read, self.key, |value| match value {
            Value::Bytes(bytes) => Some(decode(self.key, bytes).map(Some)),
            _ => Some(Ok(None)),
        });
        Some(answer?.and_then(|Found { value, from_backup, set_aside }| {
            Ok(Found { value: value?, from_backup, set_aside })
        }))
    }

    /// Asks for the document and its backup to be removed.
    pub fn delete(self, ctx: &mut Ctx<'_>) {
        ask(ctx, self.key, Task::Delete);
    }

    /// The answer to [`Document::delete`].
    pub fn deleted(self, ctx: &Ctx<'_>) -> Option<Result<(), Error>> {
        outcome(ctx, Topic::Deleted, self.key)
    }
}

impl<T> Clone for Document<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Document<'_, T> {}

impl<T> fmt::Debug for Document<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Document").field("key", &self.key).finish()
    }
}

fn outcome(ctx: &Ctx<'_>, topic: Topic, key: &str) -> Option<Result<(), Error>> {
    Some(answer(ctx, topic, key, |_| Some(()))?.map(drop))
}
