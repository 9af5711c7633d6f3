//! A resource that is stored whenever it changes.
//!
//! What was stored reaches the game as an answer, so that a replay holds it. Changes are looked for
//! by the [`Storage`](crate::Storage), between ticks, which sees them wherever they were made.

use std::any::Any;
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use engine_core::{Component, Ctx, Game, GameLoop, Phase, Plugin, World};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::claims::claim;
use super::messages::{Request, Task};
use crate::Document;
use crate::store::{decode, encode, key};

/// Keeps a resource from run to run, as a [`Document`]: settings, say, or a best score.
///
/// The resource starts as what [`Game::resource`] was given, or else as its default. What was
/// stored, if anything, replaces it in the first tick: after the start systems, and before the
/// systems that are added after this plugin. It is written whenever it differs from what is stored,
/// or with nothing stored from its default. Loading a [`Slot`](crate::Slot) does not take it back.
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
    /// `name` is both the document's key and the type's [name](Game::register), so do not
    /// register the type as well.
    pub const fn new(name: &'static str) -> Self {
        Self { name, holds: PhantomData }
    }
}

impl<T: Component + Default + PartialEq + Serialize + DeserializeOwned> Plugin for Keep<T> {
    fn build(&self, game: Game) -> Game {
        let name = self.name;
        if let Err(error) = key::stem(name) {
            return game.refuse(format_args!("cannot keep a resource: {error}"));
        }
        let receive = move |world: &mut World, ctx: &mut Ctx| {
            if let Some(Ok(found)) = Document::<T>::new(name).arrived(ctx) {
                ctx.outbox.send(Received(name, Box::new(found.value.clone().unwrap_or_default())));
                found.value.into_iter().for_each(|value| world.insert_resource(value));
            }
        };
        let mut kept = game.attached::<Kept>().cloned().unwrap_or_default();
        kept.0.push(Arc::new(Self::new(name)));
        let game =
            claim(game, name, "Keep").attach(kept).register::<T>(name).default_resource::<T>();
        game.system_named(Phase::Input, "engine.keep", receive)
    }
}

impl<T> fmt::Debug for Keep<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Keep").field(&self.name).finish()
    }
}

/// A [`Keep`] of any type. Each `stored` is a value of that type.
trait Shelf: Send + Sync {
    fn key(&self) -> &'static str;
    fn read(&self) -> Task;
    /// The write that is due, after which `stored` is what the world has.
    fn write(&self, world: &World, stored: &mut dyn Any, even_if_same: bool) -> Option<Task>;
    fn put_back(&self, world: &mut World, stored: &dyn Any);
}

impl<T: Component + PartialEq + Serialize + DeserializeOwned> Shelf for Keep<T> {
    fn key(&self) -> &'static str {
        self.name
    }

    fn read(&self) -> Task {
        Task::Read(|key, bytes| decode::<T>(key, bytes).map(drop))
    }

    fn write(&self, world: &World, stored: &mut dyn Any, even_if_same: bool) -> Option<Task> {
        let (value, stored) = (world.get_resource::<T>()?, stored.downcast_mut::<T>()?);
        if value == stored && !even_if_same {
            return None;
        }
        // One that holds a NaN does not equal itself.
        let bytes = encode(self.name, value);
        let is_same = !even_if_same && bytes.is_ok() && bytes == encode(self.name, stored);
        stored.clone_from(value);
        (!is_same).then_some(Task::Write(bytes))
    }

    fn put_back(&self, world: &mut World, stored: &dyn Any) {
        stored.downcast_ref::<T>().cloned().into_iter().for_each(|it| world.insert_resource(it));
    }
}

/// All of a game's.
#[derive(Clone, Default)]
struct Kept(Vec<Arc<dyn Shelf>>);

/// Tells the host that the resource of this key has been given what was stored.
struct Received(&'static str, Box<dyn Any + Send>);

struct Watched {
    shelf: Arc<dyn Shelf>,
    /// `None` until the game has it, and for good if it cannot be read: to write would then lose it.
    stored: Option<Box<dyn Any + Send>>,
    has_failed: bool,
}

/// How far a [`Storage`](crate::Storage) has got with each kept resource.
#[derive(Default)]
pub(super) struct Watch(Vec<Watched>);

impl Watch {
    /// The reads and writes that are due. At the last chance, a write that failed is tried again.
    pub(super) fn requests(
        &mut self,
        game_loop: &mut GameLoop,
        is_last_chance: bool,
    ) -> Vec<Request> {
        for Received(key, value) in game_loop.drain_outbox() {
            if let Some(watched) = self.find(key) {
                watched.stored = Some(value);
            }
        }
        let simulation = game_loop.simulation();
        let shelves = simulation.attached::<Kept>().map_or(&[][..], |kept| &kept.0);
        let request = |shelf: &dyn Shelf, task| Request { key: shelf.key().into(), task };
        // A game that has been swapped in has shelves of its own, and only their defaults.
        if !self
            .0
            .iter()
            .map(|it| Arc::as_ptr(&it.shelf).addr())
            .eq(shelves.iter().map(|it| Arc::as_ptr(it).addr()))
        {
            let watch = |shelf: &Arc<_>| Watched {
                shelf: Arc::clone(shelf),
                stored: None,
                has_failed: false,
            };
            self.0 = shelves.iter().map(watch).collect();
            return shelves.iter().map(|shelf| request(&**shelf, shelf.read())).collect();
        }
        let due = self.0.iter_mut().filter_map(|Watched { shelf, stored, has_failed }| {
            let again = is_last_chance && *has_failed;
            let task = shelf.write(simulation.world(), stored.as_deref_mut()?, again)?;
            *has_failed = false;
            Some(request(&**shelf, task))
        });
        due.collect()
    }

    pub(super) fn note_failure(&mut self, key: &str) {
        self.find(key).into_iter().for_each(|watched| watched.has_failed = true);
    }

    /// Replaces the copies that a save has brought.
    pub(super) fn put_back(&self, world: &mut World) {
        for Watched { shelf, stored, .. } in &self.0 {
            stored.as_deref().into_iter().for_each(|stored| shelf.put_back(world, stored));
        }
    }

    fn find(&mut self, key: &str) -> Option<&mut Watched> {
        self.0.iter_mut().find(|watched| watched.shelf.key() == key)
    }
}
