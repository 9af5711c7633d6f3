//! What a game declares and its systems use, on a server, on a client and alone.

mod kind;
mod marks;
mod messages;
mod place;
mod players;
mod rewind;
mod sent;
mod step;

use std::fmt;
use std::sync::Arc;

use engine_core::{
    Component, Ctx, Entity, Game, GameError, Name, Phase, PlayerId, Plugin, Simulation, World,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) use self::kind::Kind;
pub(crate) use self::marks::Launched;
pub use self::marks::{Avatar, Owner, Replicated};
pub(crate) use self::marks::{Reach, owner_of};
pub use self::messages::{Delivery, Received, To};
pub(crate) use self::messages::{MessageKind, Outgoing};
pub(crate) use self::place::{place_of, put};
pub use self::players::{Joined, Kick, Left, Player, Players, Role};
pub(crate) use self::players::{News, SERVE};
pub use self::rewind::Rewound;
pub use self::sent::Sent;
pub use self::step::Step;
pub(crate) use self::step::{Existing, StepFn, Turn};
use crate::wire::{Intent, Manifest};

/// The plugin that makes a game networked. Add it last.
///
/// A game's start systems run everywhere, and its other systems only on the server. A client shows
/// the entities that are [`Replicated`], with the components that are named here, and runs its own
/// player's [step](Net::predict) ahead of the server. Until it is given to
/// [`Game::connect`], the game plays alone, with one player who joins in the first tick.
///
/// ```
/// # use engine_core::*;
/// # use engine_net::*;
/// fn welcome(world: &mut World, ctx: &mut Ctx) {
///     for &Joined(player) in ctx.events.read() {
///         world.spawn((Replicated::near(), Avatar(player), Position(Vec2::ZERO)));
///     }
/// }
///
/// fn walk(world: &mut World, step: &mut Step) {
///     if let Some(at) = world.get_mut::<Position>(step.entity) {
///         at.0 += step.input.stick("move") * 120.0 * step.dt;
///     }
/// }
///
/// let position = Sent::rounded(1.0 / 16.0).blended().predicted();
/// let game = Game::new("Stroll")
///     .bindings(Bindings::new().stick("move", [Stick::WASD]))
///     .system(Phase::Update, welcome)
///     .plugin(Net::new().replicate::<Position>(position).predict(walk));
///
/// let mut alone = Simulation::new(game)?;
/// alone.run(1);
/// assert_eq!(alone.world().read::<&Avatar>().count(), 1);
/// # Ok::<(), GameError>(())
/// ```
#[derive(Clone)]
#[must_use = "add it to a game with `Game::plugin`"]
pub struct Net {
    /// A row's part of kind 1 is the first of these.
    pub(crate) kinds: Vec<Kind>,
    pub(crate) messages: Vec<MessageKind>,
    pub(crate) avatar_step: Option<StepFn>,
    pub(crate) projectile_step: Option<StepFn>,
    /// The side of a cell, and how many of them a player sees to each side.
    pub(crate) interest: Option<(f32, i32)>,
    pub(crate) filter: Option<Filter>,
    pub(crate) everywhere: Vec<&'static str>,
    pub(crate) max_rewind: f32,
    pub(crate) max_extrapolation: f32,
    mistake: Option<String>,
}

type Filter = Arc<dyn Fn(&World, PlayerId, Entity) -> bool + Send + Sync>;

impl Net {
    /// The most ticks a second in a networked game.
    pub const MAX_TICK_RATE: u32 = 240;
    /// The most components and resources, and the most kinds of message.
    pub const MAX_KINDS: usize = 256;
    const SYSTEMS: [&str; 3] = ["engine.net.receive", "engine.net.step", "engine.net.late"];

    /// Nothing is replicated yet, and every player sees every [`Replicated`] entity.
    pub fn new() -> Self {
        Self {
            kinds: Vec::new(),
            messages: Vec::new(),
            avatar_step: None,
            projectile_step: None,
            interest: None,
            filter: None,
            everywhere: Vec::new(),
            max_rewind: 0.5,
            max_extrapolation: 0.2,
            mistake: None,
        }
    }

    fn unless(mut self, holds: bool, mistake: fmt::Arguments) -> Self {
        if !holds {
            self.mistake.get_or_insert_with(|| mistake.to_string());
        }
        self
    }

    /// Sends a component, which needs a [name](Game::register), with each entity that has it.
    pub fn replicate<T: Component + Serialize + DeserializeOwned>(self, how: Sent<T>) -> Self {
        self.add_kind(Kind::component(how))
    }

    /// Sends a resource, which needs a name, to every client.
    pub fn replicate_resource<T>(self, how: Sent<T>) -> Self
    where
        T: Component + Serialize + DeserializeOwned,
    {
        self.add_kind(Kind::resource(how))
    }

    fn add_kind(mut self, kind: Kind) -> Self {
        let is_new =
            self.kinds.iter().all(|old| (old.id, old.is_resource) != (kind.id, kind.is_resource));
        let (name, flaw) = (kind.type_name, kind.flaw());
        self.kinds.push(kind);
        self.unless(is_new, format_args!("`{name}` is replicated twice. Keep one."))
            .unless(flaw.is_none(), format_args!("`{name}` {}", flaw.unwrap_or_default()))
    }

    /// Sets the step of each [`Avatar`]. The server runs it once a tick, in `Phase::Update`. The
    /// avatar's own client runs it at once, and again from the server's state where that differs.
    ///
    /// It may read its input, its entity, and what stands still or follows from [`Step::tick`]. It
    /// may change only its entity's [predicted](Sent::predicted) components.
    pub fn predict(mut self, step: impl Fn(&mut World, &mut Step) + Send + Sync + 'static) -> Self {
        self.avatar_step = Some(Arc::new(step));
        self
    }

    /// Likewise sets the step of each entity that [`Step::spawn`] has made, from the tick after. It
    /// may despawn its entity.
    pub fn predict_spawns<F>(mut self, step: F) -> Self
    where
        F: Fn(&mut World, &mut Step) + Send + Sync + 'static,
    {
        self.projectile_step = Some(Arc::new(step));
        self
    }

    /// Sends a player only the entities near their avatar. Space is cut into squares or cubes of
    /// this side. An entity comes into view within `reach` cells of the avatar's on every axis, and
    /// leaves it beyond one more. So all within `side * reach` is seen.
    pub fn interest(mut self, side: f32, reach: u32) -> Self {
        self.interest = Some((side, reach.min(8) as i32));
        let is_sound = side.is_finite() && side >= 1e-3 && (1..=8).contains(&reach);
        self.unless(
            is_sound,
            format_args!(
                "interest cannot reach {reach} cells of {side}. Give 1 to 8 cells of 0.001 or more."
            ),
        )
    }

    /// Also keeps from a player each entity, but for their own, of which this says no. It is asked
    /// of every such pair in view, every tick.
    pub fn visible_if<F>(mut self, is_visible: F) -> Self
    where
        F: Fn(&World, PlayerId, Entity) -> bool + Send + Sync + 'static,
    {
        self.filter = Some(Arc::new(is_visible));
        self
    }

    /// Runs the [system of this name](engine_core::Systems) on clients too, as one that plays clips
    /// or moves a camera has to.
    pub fn everywhere(mut self, system: &'static str) -> Self {
        self.everywhere.push(system);
        self
    }

    /// Sets how far back [`Net::as_seen_by`] goes, from 0 to 2 seconds. The default is 0.5.
    pub fn max_rewind(mut self, seconds: f32) -> Self {
        self.max_rewind = seconds;
        let mistake = format_args!("a rewind cannot be {seconds} seconds. Give 0 to 2.");
        self.unless((0.0..=2.0).contains(&seconds), mistake)
    }

    /// Sets how long a client lets an entity move on without news, from 0 to 2 seconds. The default
    /// is 0.2.
    pub fn max_extrapolation(mut self, seconds: f32) -> Self {
        self.max_extrapolation = seconds;
        let mistake = format_args!("extrapolation cannot last {seconds} seconds. Give 0 to 2.");
        self.unless((0.0..=2.0).contains(&seconds), mistake)
    }

    /// The player at this device: none on a server, or on a client that has yet to be let in.
    pub fn me(world: &World) -> Option<PlayerId> {
        match *world.get_resource::<Role>()? {
            Role::Alone => Some(PlayerId::default()),
            Role::Server => None,
            Role::Client => world.resource::<crate::Session>().player,
        }
    }

    /// The avatar of [the player at this device](Net::me).
    pub fn my_avatar(world: &World) -> Option<Entity> {
        let me = Avatar(Self::me(world)?);
        world.read::<(Entity, &Avatar)>().into_iter().find(|it| *it.1 == me).map(|it| it.0)
    }

    fn of<'a>(ctx: &Ctx<'a>) -> &'a Arc<Self> {
        ctx.attached().expect("the game has no `Net`. Add it with `Game::plugin`.")
    }

    /// The plugin of a game that is to be connected, and what the other side has to agree on.
    pub(crate) fn open(simulation: &Simulation) -> Result<(Arc<Self>, Manifest), GameError> {
        let refuse = |reason: String| Err(GameError::Refused(reason));
        let Some(net) = simulation.attached::<Arc<Self>>() else {
            return refuse("a connected game needs the plugin `Net`. Add it.".into());
        };
        let (identity, actions) = (simulation.identity(), simulation.bindings().names());
        if identity.tick_rate > Self::MAX_TICK_RATE || actions.len() > Intent::MAX_ACTIONS {
            return refuse(format!(
                "a connected game can have {} ticks a second and {} actions, axes and sticks. This \
                 one has {} and {}.",
                Self::MAX_TICK_RATE,
                Intent::MAX_ACTIONS,
                identity.tick_rate,
                actions.len()
            ));
        }
        let kinds = net.kinds.iter().map(|kind| kind.describe(simulation.world()));
        let messages = net.messages.iter().map(MessageKind::describe);
        let lists = [
            identity.content.clone(),
            actions.map(|name| (name.clone(), 0)).collect(),
            kinds.collect::<Result<_, _>>().map_err(GameError::Refused)?,
            messages.collect::<Result<_, _>>().map_err(GameError::Refused)?,
        ];
        let (game, version) = (identity.name.clone(), identity.version);
        let manifest =
            Manifest { game, version, tick_rate: identity.tick_rate, seed: identity.seed, lists };
        Ok((Arc::clone(net), manifest))
    }

    /// Switches off the systems that are the server's.
    pub(crate) fn become_client(&self, simulation: &mut Simulation) -> Result<(), GameError> {
        let systems = simulation.systems_mut();
        let all = systems.names().to_vec();
        if let Some(name) = self.everywhere.iter().find(|name| !systems.is_enabled(name)) {
            let hint = Name::from(*name).suggest(all);
            let reason = format!("there is no running system {name:?} to run everywhere. {hint}");
            return Err(GameError::Refused(reason));
        }
        all.iter().for_each(|name| systems.set_enabled(name, false));
        Self::SYSTEMS.iter().chain(&self.everywhere).for_each(|it| systems.set_enabled(it, true));
        simulation.world_mut().insert_resource(Role::Client);
        Ok(())
    }

    /// For each kind of part, whether it is expected to go on changing as it has.
    pub(crate) fn linear_kinds(&self) -> Vec<bool> {
        [false].into_iter().chain(self.kinds.iter().map(Kind::is_linear)).collect()
    }
}

impl Default for Net {
    fn default() -> Self {
        Self::new()
    }
}

impl Plugin for Net {
    fn build(&self, game: Game) -> Game {
        let most = Self::MAX_KINDS;
        let is_few = self.kinds.len().max(self.messages.len()) <= most;
        let too_many = format_args!("it has over {most} components, or messages. Merge some.");
        if let Some(mistake) = self.clone().unless(is_few, too_many).mistake {
            return game.refuse(format_args!("`Net` was refused: {mistake}"));
        }
        let game = game
            .register::<Replicated>("engine.net.replicated")
            .register::<Owner>("engine.net.owner")
            .register::<Avatar>("engine.net.avatar")
            .register::<Launched>("engine.net.launched")
            .register::<Rewound>("engine.net.rewound")
            .register::<Role>("engine.net.role")
            .register::<Players>("engine.net.players")
            .register::<Joined>("engine.net.joined")
            .register::<Left>("engine.net.left");
        let [first, step, late] = Self::SYSTEMS;
        (self.messages.iter().fold(game, |game, kind| kind.register(game)))
            .networked()
            .attach(Arc::new(self.clone()))
            .resource(Role::Alone)
            .resource(Players::default())
            .system_named(Phase::Input, first, receive)
            .system_named(Phase::Update, step, take_steps)
            .system_named(Phase::Late, late, rewind::forget_teleported)
    }
}

fn receive(world: &mut World, ctx: &mut Ctx) {
    let net = Net::of(ctx);
    if *world.resource::<Role>() == Role::Client {
        return crate::client::show(world, ctx, net);
    }
    players::follow(world, ctx);
    rewind::remember(world, net.max_rewind * ctx.time.tick_rate() as f32);
    messages::deliver(ctx, net);
}

fn take_steps(world: &mut World, ctx: &mut Ctx) {
    match world.resource::<Role>() {
        Role::Client => crate::client::predict(world, ctx, Net::of(ctx)),
        _ => step::take_all(world, ctx, Net::of(ctx)),
    }
}

impl fmt::Debug for Net {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kinds = Vec::from_iter(self.kinds.iter().map(|kind| kind.type_name));
        f.debug_struct("Net").field("replicated", &kinds).finish_non_exhaustive()
    }
}

/// A hash of a few settings, the same in every release.
fn digest(settings: impl Serialize) -> u64 {
    engine_core::Rng::new(0).fork(settings).bits()
}
