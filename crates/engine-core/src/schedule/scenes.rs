//! Scenes: parts of a game that come and go on a stack, with their systems and entities.

use std::any::type_name_of_val;
use std::collections::VecDeque;
use std::fmt;
use std::sync::Arc;

use super::{PresentSystem, System};
use crate::value::{quoted, suggest};
use crate::world::OpenScene;
use crate::{Ctx, Phase, Present, World};

/// A title screen, a level or a pause menu. Its systems run only while it is on the stack, and the
/// entities that they and its hooks spawn are despawned when it leaves.
///
/// ```
/// # use engine_core::*;
/// fn build_level(world: &mut World, _: &mut Ctx) {
///     world.spawn((Position(vec2(40.0, 40.0)), Shape::circle(8.0)));
/// }
///
/// fn pause(_: &mut World, ctx: &mut Ctx) {
///     if ctx.input.pressed(Key::P) {
///         ctx.scenes.push("paused");
///     }
/// }
///
/// fn resume(_: &mut World, ctx: &mut Ctx) {
///     if ctx.input.pressed(Key::P) {
///         ctx.scenes.pop();
///     }
/// }
///
/// let play = Scene::new("play").on_enter(build_level).system(Phase::Input, pause);
/// let game = Game::new("Scenes")
///     .scene(play.draws_when_covered(true))
///     .scene(Scene::new("paused").system(Phase::Input, resume));
/// assert_eq!(Simulation::new(game)?.scenes().current(), Some("play"));
/// # Ok::<(), GameError>(())
/// ```
#[must_use = "add it to a game with `Game::scene`"]
pub struct Scene {
    pub(super) code: SceneCode,
    pub(super) systems: Vec<(Phase, System)>,
    pub(super) presents: Vec<PresentSystem>,
}

/// What is left of a scene once its systems have joined the game's.
pub(crate) struct SceneCode {
    pub(crate) when_covered: OpenScene,
    pub(crate) enters: Vec<System>,
    pub(crate) exits: Vec<System>,
}

impl Scene {
    /// An empty scene, which neither updates nor draws while it is covered. Saves hold its name.
    pub fn new(name: &'static str) -> Self {
        let when_covered = OpenScene::new(name, false);
        let code = SceneCode { when_covered, enters: Vec::new(), exits: Vec::new() };
        Self { code, systems: Vec::new(), presents: Vec::new() }
    }

    /// Sets whether its entities and present systems go on drawing under another scene.
    pub fn draws_when_covered(mut self, draws: bool) -> Self {
        self.code.when_covered.draws = draws;
        self
    }

    /// Sets whether its systems go on running under another scene. If not, its entities stand
    /// still too: every system's queries pass over them, as if they were disabled.
    pub fn updates_when_covered(mut self, updates: bool) -> Self {
        self.code.when_covered.updates = updates;
        self
    }

    /// Adds a hook that runs when the scene joins the stack, but not when it is loaded from a save.
    pub fn on_enter<F>(mut self, hook: F) -> Self
    where
        F: Fn(&mut World, &mut Ctx<'_>) + Send + Sync + 'static,
    {
        self.code.enters.push(self.own(hook));
        self
    }

    /// Adds a hook that runs when the scene leaves the stack, before its entities go.
    pub fn on_exit<F>(mut self, hook: F) -> Self
    where
        F: Fn(&mut World, &mut Ctx<'_>) + Send + Sync + 'static,
    {
        self.code.exits.push(self.own(hook));
        self
    }

    /// Adds a system that runs every tick while the scene updates.
    pub fn system<F>(self, phase: Phase, system: F) -> Self
    where
        F: Fn(&mut World, &mut Ctx<'_>) + Send + Sync + 'static,
    {
        self.system_named(phase, type_name_of_val(&system), system)
    }

    /// Adds a system under a name of its own, by which [`Systems`](crate::Systems) can switch it.
    pub fn system_named<F>(mut self, phase: Phase, name: &'static str, system: F) -> Self
    where
        F: Fn(&mut World, &mut Ctx<'_>) + Send + Sync + 'static,
    {
        self.systems.push((phase, System { name, ..self.own(system) }));
        self
    }

    /// Adds a system that runs once a frame while the scene draws.
    pub fn present<F>(mut self, system: F) -> Self
    where
        F: Fn(&World, &mut Present<'_>) + Send + Sync + 'static,
    {
        let (name, function) = (self.name(), std::any::type_name::<F>());
        let gated = PresentSystem::of(move |world, present| {
            if world.open_scene(name).is_some_and(|scene| scene.draws) {
                system(world, present);
            }
        });
        self.presents.push(PresentSystem { name: function, ..gated });
        self
    }

    pub(super) fn name(&self) -> &'static str {
        self.code.when_covered.name
    }

    fn own(&self, run: impl Fn(&mut World, &mut Ctx<'_>) + Send + Sync + 'static) -> System {
        System { name: type_name_of_val(&run), scene: Some(self.name()), run: Box::new(run) }
    }
}

impl fmt::Debug for Scene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scene").field("name", &self.name()).finish_non_exhaustive()
    }
}

/// Takes the top scene off the stack, or puts one on, or both in that order.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub(crate) struct Transition {
    pub(crate) pop: bool,
    pub(crate) push: Option<&'static str>,
}

/// The stack of [`Scene`]s. Changes wait until the end of the tick, and are then made in order.
///
/// A scene can be on the stack once. Pushing it again, or popping an empty stack, is a
/// [`Fault`](crate::Fault) and changes nothing.
#[derive(Clone, Debug, Default)]
pub struct Scenes {
    pub(crate) known: Arc<[&'static str]>,
    pub(crate) stack: Vec<&'static str>,
    pub(crate) waiting: VecDeque<Transition>,
}

impl Scenes {
    /// The scene on top.
    pub fn current(&self) -> Option<&'static str> {
        self.stack.last().copied()
    }

    /// Every scene on the stack, from the bottom.
    pub fn stack(&self) -> &[&'static str] {
        &self.stack
    }

    /// Covers the current scene with another.
    ///
    /// # Panics
    /// If the game has no scene of that name.
    #[track_caller]
    pub fn push(&mut self, name: &str) {
        self.waiting.push_back(Transition { pop: false, push: Some(self.find(name)) });
    }

    /// Leaves the current scene, and uncovers the one below.
    pub fn pop(&mut self) {
        self.waiting.push_back(Transition { pop: true, push: None });
    }

    /// Leaves the current scene, if any, for another. Replacing it with itself starts it afresh.
    ///
    /// # Panics
    /// If the game has no scene of that name.
    #[track_caller]
    pub fn replace(&mut self, name: &str) {
        self.waiting.push_back(Transition { pop: true, push: Some(self.find(name)) });
    }

    /// Leaves every scene, from the top, and enters this one afresh.
    ///
    /// # Panics
    /// If the game has no scene of that name.
    #[track_caller]
    pub fn reset(&mut self, name: &str) {
        let name = self.find(name);
        let depth = self.waiting.iter().fold(self.stack.len(), |depth, it| {
            depth.saturating_sub(it.pop.into()) + usize::from(it.push.is_some())
        });
        (1..depth).for_each(|_| self.pop());
        self.replace(name);
    }

    #[track_caller]
    fn find(&self, name: &str) -> &'static str {
        match self.try_find(name) {
            Ok(name) => name,
            Err(reason) => panic!("{reason}"),
        }
    }

    pub(crate) fn try_find(&self, name: &str) -> Result<&'static str, String> {
        self.known.iter().copied().find(|&known| known == name).ok_or_else(|| {
            let hint = suggest(name, self.known.iter().copied());
            format!("the game has no scene {}. {hint}", quoted(name))
        })
    }

    /// Where one of the game's scenes is among the known ones.
    pub(crate) fn place_of(&self, name: &str) -> Option<usize> {
        self.known.iter().position(|&known| known == name)
    }

    pub(crate) fn copy_from(&mut self, source: &Self) {
        self.known.clone_from(&source.known);
        self.stack.clone_from(&source.stack);
        self.waiting.clone_from(&source.waiting);
    }
}
