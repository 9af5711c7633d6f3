//! What a system is handed besides the world.

use std::any::type_name;

use super::Code;
use crate::world::Changed;
use crate::{
    AssetTable, Bindings, Commands, Component, Counters, Entity, Events, Faults, Identity, Input,
    Message, Outbox, PlayerId, Rng, Scenes, Screen, Systems, Time,
};

/// The context of a tick. Its fields borrow separately from each other and from the world.
///
/// ```
/// # use engine_core::*;
/// fn sow(world: &mut World, ctx: &mut Ctx) {
///     for at in ctx.input.taps() {
///         let seed = Sprite::new(ctx.assets.id("seed.png"));
///         world.spawn((Position(at), Velocity(ctx.rng.direction() * 40.0), seed));
///     }
///     if ctx.input.pressed(Key::Escape) {
///         ctx.stop();
///     }
/// }
/// ```
#[non_exhaustive]
pub struct Ctx<'a> {
    /// The first player's input.
    pub input: &'a Input,
    /// Every player's input, in the order of their ids.
    pub players: &'a [Input],
    /// What was dispatched from outside since the last tick.
    pub messages: &'a [Message],
    /// The size of the screen.
    pub screen: Screen,
    /// The clocks.
    pub time: &'a mut Time,
    /// The game's random numbers.
    pub rng: &'a mut Rng,
    /// News between systems.
    pub events: Events<'a>,
    /// Changes to make when this system returns.
    pub commands: &'a mut Commands,
    /// Turns names into assets.
    pub assets: &'a mut AssetTable,
    /// Switches systems off and on.
    pub systems: &'a mut Systems,
    /// Pushes, pops and replaces scenes.
    pub scenes: &'a mut Scenes,
    /// Requests to the host.
    pub outbox: &'a mut Outbox,
    /// Problems to report without stopping the game.
    pub faults: &'a mut Faults,
    /// `None` in a tick that is being re-run.
    pub(crate) counters: Option<&'a mut Counters>,
    pub(crate) stop: &'a mut bool,
    pub(crate) visit: Option<crate::SceneVisit>,
    pub(crate) code: &'a Code,
}

impl<'a> Ctx<'a> {
    /// One player's input, if anything has ever come from that player.
    pub fn player(&self, id: PlayerId) -> Option<&'a Input> {
        self.players.iter().find(|input| input.player() == id)
    }

    /// What the world's first camera shows, to go between the screen and the world.
    ///
    /// ```
    /// # use engine_core::*;
    /// fn rain(world: &mut World, ctx: &mut Ctx) {
    ///     let top = ctx.view(world).to_world(vec2(ctx.screen.center().x, 0.0));
    ///     world.spawn((Position(top),));
    /// }
    /// ```
    pub fn view(&self, world: &crate::World) -> crate::ScreenView {
        crate::ScreenView::of(world, self.screen.size())
    }

    /// The entities that gained a `T` since this system's last turn, by a spawn or an insert, in
    /// order. Replacing one does not count. They may have lost it again, or been despawned.
    ///
    /// ```
    /// # use engine_core::*;
    /// #[derive(Clone)]
    /// struct Burning;
    ///
    /// fn show_flames(world: &mut World, ctx: &mut Ctx) {
    ///     for entity in ctx.removed::<Burning>() {
    ///         world.remove::<Shape>(entity);
    ///     }
    ///     for entity in ctx.added::<Burning>() {
    ///         if world.has::<Burning>(entity) {
    ///             world.insert(entity, Shape::circle(12.0).fill(Color::hex(0xff6020)));
    ///         }
    ///     }
    /// }
    ///
    /// let game = Game::new("Fire").track::<Burning>().system(Phase::Late, show_flames);
    /// ```
    ///
    /// # Panics
    /// Unless the game [tracks](crate::Game::track) `T`.
    #[track_caller]
    pub fn added<T: Component>(&self) -> impl ExactSizeIterator<Item = Entity> + use<'a, T> {
        self.changes::<T, true>().iter().map(|change| change.0)
    }

    /// Like [`Ctx::added`], for those that lost a `T`, by its removal or by being despawned.
    #[track_caller]
    pub fn removed<T: Component>(&self) -> impl ExactSizeIterator<Item = Entity> + use<'a, T> {
        self.changes::<T, false>().iter().map(|change| change.0)
    }

    #[track_caller]
    fn changes<T: Component, const ADDED: bool>(&self) -> &'a [Changed<T, ADDED>] {
        assert!(
            self.code.registry.tracks::<T>(),
            "nobody notes where `{}` is added or removed. Ask for that with `Game::track`.",
            type_name::<T>()
        );
        self.events.read()
    }

    /// What tells the game from others, and how this run of it began.
    pub fn identity(&self) -> &'a Identity {
        &self.code.identity
    }

    /// The actions, axes and sticks that the game has declared.
    pub fn bindings(&self) -> &'a Bindings {
        &self.code.bindings
    }

    /// What was given to [`Game::attach`](crate::Game::attach).
    pub fn attached<T: 'static>(&self) -> Option<&'a T> {
        self.code.attached()
    }

    /// Stops the loop when this tick is done, which closes a game's window.
    pub fn stop(&mut self) {
        *self.stop = true;
    }
}

impl std::fmt::Debug for Ctx<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Ctx").field("time", &self.time).finish_non_exhaustive()
    }
}
