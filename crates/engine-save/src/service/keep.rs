//! A resource that is stored whenever it changes.

use std::fmt;
use std::marker::PhantomData;

use engine_core::{Component, Ctx, Game, Phase, Plugin, World};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Topic;
use crate::Document;
use crate::store::key;

/// Keeps a resource from run to run, as a [`Document`]: settings, say, or a best score.
///
/// The resource starts as its default, and has what was stored from the first tick on. It is
/// written in each tick that changes it. Loading a [`Slot`](crate::Slot) does not take it back.
///
/// ```
/// # use engine_core::*;
/// # use engine_save::Keep;
/// #[derive(Clone, Default, PartialEq, serde::Serialize, serde::Deserialize)]
/// struct Best(u32);
///
/// let game = Game::new("Darts").plugin(Keep::<Best>::new("best"));
/// ```
#[must_use]
pub struct Keep<T> {
    name: &'static str,
    holds: PhantomData<fn() -> T>,
}

impl<T> Keep<T> {
    /// `name` is both the document's key and the type's [name](Game::register).
    pub const fn new(name: &'static str) -> Self {
        Self { name, holds: PhantomData }
    }
}

/// What the store is known to hold. It is scratch, since it decides only what is asked of the
/// store, and a rewind or a load must not take it back.
#[derive(Default)]
enum Stored<T> {
    #[default]
    Unasked,
    /// Also after a failure, since to write then would lose what could not be read.
    Unknown,
    Known(T),
}

impl<T: Component + Default + PartialEq + Serialize + DeserializeOwned> Plugin for Keep<T> {
    fn build(&self, game: Game) -> Game {
        if let Err(error) = key::stem(self.name) {
            return game.refuse(format_args!("cannot keep a resource: {error}"));
        }
        let document = Document::<T>::new(self.name);
        let read = move |world: &mut World, ctx: &mut Ctx| read(document, world, ctx);
        game.register::<T>(self.name)
            .resource(T::default())
            .on_start(read)
            .system_named(Phase::Input, "engine.keep.read", read)
            .system_named(Phase::Late, "engine.keep.write", move |world, ctx| {
                write(document, world, ctx)
            })
    }
}

fn read<T>(document: Document<T>, world: &mut World, ctx: &mut Ctx)
where
    T: Component + Default + Serialize + DeserializeOwned,
{
    world.with_scratch(|world, stored: &mut Stored<T>| {
        let has_loaded = ctx.messages.iter().any(|it| it.name == Topic::Loaded.name());
        if let Some(Ok(found)) = document.arrived(ctx) {
            let value = found.value.unwrap_or_default();
            world.insert_resource(value.clone());
            *stored = Stored::Known(value);
        } else if has_loaded || matches!(stored, Stored::Unasked) {
            document.read(ctx);
            *stored = Stored::Unknown;
        }
    });
}

fn write<T>(document: Document<T>, world: &mut World, ctx: &mut Ctx)
where
    T: Component + PartialEq + Serialize + DeserializeOwned,
{
    world.with_scratch(|world, stored: &mut Stored<T>| {
        if let (Stored::Known(stored), Some(value)) = (stored, world.get_resource::<T>())
            && stored != value
        {
            document.write(ctx, value);
            stored.clone_from(value);
        }
    });
}

impl<T> fmt::Debug for Keep<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Keep").field(&self.name).finish()
    }
}
