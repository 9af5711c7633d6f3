//! The plugin, and the system that takes one step.

use engine_core::{Ctx, Entity, Game, Offset, Phase, Plugin, Vec2, World, vec2};
use serde::{Deserialize, Serialize};

use crate::bodies::Bodies;
use crate::broad::BroadPhase;
use crate::contacts::Touch;
use crate::limits::{self, OutOfRange};
use crate::narrow::NarrowPhase;
use crate::solver::Solver;
use crate::{Body, Collider, Contacts};

/// The plugin that moves every [`Body`], once a tick in `Phase::Physics`.
///
/// ```
/// # use engine_core::*;
/// # use engine_physics::*;
/// let seen_from_above = Game::new("Billiards").plugin(Physics::default().gravity(Vec2::ZERO));
/// ```
#[derive(Clone, Debug, Default)]
#[must_use = "add it to a game with `Game::plugin`"]
pub struct Physics {
    gravity: Gravity,
}

impl Physics {
    /// The name of its system, by which `Systems` can switch it off.
    pub const SYSTEM: &str = "engine.physics";

    /// Sets the [`Gravity`] that the game starts with.
    pub fn gravity(self, gravity: Vec2) -> Self {
        Self { gravity: Gravity(gravity) }
    }
}

impl Plugin for Physics {
    fn build(&self, game: Game) -> Game {
        if let Err(error) = self.gravity.check() {
            return game.refuse(format_args!("`Physics` was refused: {error}"));
        }
        game.register::<Body>("engine.body")
            .register::<Collider>("engine.collider")
            .register::<crate::Terrain>("engine.terrain")
            .simulation_only::<crate::Terrain>()
            .validate(|terrain: &crate::Terrain| terrain.check().map_err(|error| error.to_string()))
            .register::<Contacts>("engine.contacts")
            .register::<Gravity>("engine.gravity")
            .simulation_only::<Body>()
            .simulation_only::<Collider>()
            .simulation_only::<Contacts>()
            .simulation_only::<Gravity>()
            .validate(|body: &Body| body.check().map_err(|error| error.to_string()))
            .validate(|collider: &Collider| collider.check().map_err(|error| error.to_string()))
            .resource(self.gravity)
            .resource(Contacts::default())
            .system_named(Phase::Physics, Self::SYSTEM, step)
    }
}

/// A resource: the acceleration of every dynamic body, in pixels a second squared. The default is
/// (0, 600), and a system may change it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gravity(pub Vec2);

impl Gravity {
    fn check(self) -> Result<(), OutOfRange> {
        limits::ACCELERATION.check_pair(["the gravity's x", "the gravity's y"], self.0)
    }
}

impl Default for Gravity {
    fn default() -> Self {
        Self(vec2(0.0, 600.0))
    }
}

/// Buffers only: each step overwrites all that it reads of them.
#[derive(Default)]
struct Scratch {
    bodies: Bodies,
    broad: BroadPhase,
    narrow: NarrowPhase,
    solver: Solver,
    parked: Vec<Touch>,
}

fn step(world: &mut World, ctx: &mut Ctx) {
    if world.get_resource::<Contacts>().is_none() {
        world.insert_resource(Contacts::default());
    }
    let dt = ctx.time.dt();
    if dt == 0.0 {
        return world.resource_mut::<Contacts>().freeze();
    }
    let mut gravity = world.get_resource().copied().unwrap_or(Gravity(Vec2::ZERO));
    if let Err(error) = gravity.check() {
        ctx.faults.report(format_args!("physics is running without `Gravity`: {error}"));
        gravity.0 = Vec2::ZERO;
    }
    world.with_scratch(|world, Scratch { bodies, broad, narrow, solver, parked }| {
        parked.clear();
        if ctx.scenes.stack().len() > 1 {
            park_covered(world, parked);
        }
        bodies.load(world, gravity.0, dt, ctx.faults);
        broad.search(&bodies.dynamic_proxies, &bodies.fixed_proxies, bodies.solids.len());
        if broad.overflowed() {
            ctx.faults.report(
                "physics is skipping some contacts: hundreds of bodies are within reach of each \
                 other. Spawn them further apart, or slow them down.",
            );
        }
        narrow.search(&bodies.solids, broad.pairs());
        solver.solve(bodies, &narrow.manifolds, world.resource_mut(), gravity.0, dt);
        world.resource_mut::<Contacts>().put_back(parked);
        bodies.store(world);
    });
    // Its offset has placed it, and would now put it back after every step.
    for (child, body) in world.read::<(Entity, &Body)>().with::<Offset>() {
        if body.is_dynamic() {
            ctx.commands.remove::<Offset>(child);
        }
    }
}

/// The bodies of a covered scene are to go on as if there had been no pause, so their contacts wait.
fn park_covered(world: &World, parked: &mut Vec<Touch>) {
    let running = world.read::<Entity>();
    let is_covered = |entity| running.get(entity).is_none() && world.is_enabled(entity);
    let touches = world.resource::<Contacts>().touches().iter().filter(|touch| is_covered(touch.a));
    parked.extend(touches.map(|&touch| Touch { impulse: 0.0, ..touch }));
}
