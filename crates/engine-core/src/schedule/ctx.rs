//! What a system is handed besides the world.

use crate::{
    AssetTable, Commands, Counters, Events, Faults, Input, Message, Outbox, PlayerId, Rng, Screen,
    Systems, Time,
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
    /// Requests to the host.
    pub outbox: &'a mut Outbox,
    /// Problems to report without stopping the game.
    pub faults: &'a mut Faults,
    /// `None` in a tick that is being re-run.
    pub(crate) counters: Option<&'a mut Counters>,
    pub(crate) stop: &'a mut bool,
}

impl<'a> Ctx<'a> {
    /// One player's input, if anything has ever come from that player.
    pub fn player(&self, id: PlayerId) -> Option<&'a Input> {
        self.players.iter().find(|input| input.player() == id)
    }

    /// Stops the loop when this tick is done, which closes a game's window.
    pub fn stop(&mut self) {
        *self.stop = true;
    }
}
