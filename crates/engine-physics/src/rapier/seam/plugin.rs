//! The plugin, and the system that takes one step.

use std::mem;

use engine_core::{Component, Ctx, Entity, Game, Phase, Plugin, World};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::cache::{Cache, Sets};
use super::contacts::Touch;
use super::public::{
    AngularVelocity, Joint, RigidBody, RigidCollider, RigidContactBegan, RigidContactEnded,
    RigidContacts,
};
use super::rapier::prelude::{
    CCDSolver, IntegrationParameters, MultibodyJointSet, PhysicsPipeline, SoftBodySet,
};
use super::{Vector, dimension, limits, motion, sense, sync, vector_in};
use crate::limits::{Limit, OutOfRange};

/// The plugin that moves every [`RigidBody`], once a tick in `Phase::Physics`.
///
#[doc = example!()]
/// let game = Game::new("Chains").plugin(Rapier::default().gravity(down * 20.0).substeps(8));
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use = "add it to a game with `Game::plugin`"]
pub struct Rapier {
    gravity: RigidGravity,
    pub(super) length_unit: f32,
    substeps: u32,
    pub(super) sleeping: bool,
}

impl Default for Rapier {
    fn default() -> Self {
        let (gravity, length_unit) = (RigidGravity::default(), dimension::LENGTH_UNIT);
        Self { gravity, length_unit, substeps: 4, sleeping: true }
    }
}

impl Rapier {
    /// The name of its system, by which `Systems` can switch it off.
    pub const SYSTEM: &str = named!();

    /// Sets the [`RigidGravity`] that the game starts with.
    pub fn gravity(self, gravity: Vector) -> Self {
        Self { gravity: RigidGravity(gravity), ..self }
    }

    /// Sets the size of an ordinary body, which is otherwise 50 pixels in 2D and 1 metre in 3D.
    /// Tolerances are fractions of it, and no body covers more than 400 of it in a second.
    pub fn length_unit(self, length_unit: f32) -> Self {
        Self { length_unit, ..self }
    }

    /// Sets into how many parts a step is cut, from 1 to 64. The default is 4. More make joints and
    /// stacks stiffer, and take longer.
    pub fn substeps(self, substeps: u32) -> Self {
        Self { substeps, ..self }
    }

    /// Sets whether bodies at rest may sleep, as they otherwise do.
    pub fn sleeping(self, sleeping: bool) -> Self {
        Self { sleeping, ..self }
    }

    fn check(&self) -> Result<(), OutOfRange> {
        self.gravity.check()?;
        Limit(1e-3, 1e4).check("the length unit", self.length_unit)?;
        Limit(1.0, 64.0).check("the number of substeps", self.substeps as f32)
    }
}

impl Plugin for Rapier {
    fn build(&self, game: Game) -> Game {
        fn declare<T: Component + Serialize + DeserializeOwned>(
            game: Game,
            name: &'static str,
        ) -> Game {
            game.register::<T>(name).simulation_only::<T>()
        }
        if let Err(error) = self.check() {
            return game.refuse(format_args!("`Rapier` was refused: {error}"));
        }
        let mut game = declare::<RigidBody>(game, named!("body"));
        game = declare::<RigidCollider>(game, named!("collider"));
        game = declare::<AngularVelocity>(game, named!("angular_velocity"));
        game = declare::<Joint>(game, named!("joint"));
        game = declare::<RigidGravity>(game, named!("gravity"));
        game = declare::<RigidContacts>(game, named!("contacts"));
        game = declare::<RigidContactBegan>(game, named!("contact_began"));
        game = declare::<RigidContactEnded>(game, named!("contact_ended"));
        game = declare::<Cache>(game, named!("cache"));
        let plugin = *self;
        game.validate(|body: &RigidBody| body.check().map_err(|flaw| flaw.to_string()))
            .validate(|it: &RigidCollider| it.checked().map(drop).map_err(|flaw| flaw.to_string()))
            .validate(|spin: &AngularVelocity| spin.check().map_err(|flaw| flaw.to_string()))
            .validate(|joint: &Joint| joint.check().map_err(|flaw| flaw.to_string()))
            .resource(self.gravity)
            .resource(RigidContacts::default())
            .resource(Cache::default())
            .system_named(Phase::Physics, Self::SYSTEM, move |world, ctx| plugin.tick(world, ctx))
    }
}

/// A resource: the acceleration of every dynamic [`RigidBody`]. The default is 600 pixels, or in 3D
/// 9.81 metres, a second squared, downwards. A system may change it, which wakes every body.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct RigidGravity(pub Vector);

impl RigidGravity {
    fn check(self) -> Result<(), OutOfRange> {
        limits::vector(limits::ACCELERATION, "the gravity", self.0)
    }
}

impl Default for RigidGravity {
    fn default() -> Self {
        Self(dimension::GRAVITY)
    }
}

impl Rapier {
    fn tick(&self, world: &mut World, ctx: &mut Ctx) {
        restore::<RigidContacts>(world);
        restore::<Cache>(world);
        let is_covering = ctx.scenes.stack().len() > 1;
        if ctx.time.dt() == 0.0 || is_covering && is_all_covered(world) {
            world.query::<&mut RigidBody>().for_each(RigidBody::end_tick);
            return world.resource_mut::<RigidContacts>().freeze();
        }
        let mut gravity = world.get_resource().copied().unwrap_or(RigidGravity(Vector::ZERO));
        if let Err(error) = gravity.check() {
            ctx.faults.report(format_args!("Rapier is running without `RigidGravity`: {error}"));
            gravity.0 = Vector::ZERO;
        }

        let mut touches = if is_covering { covered_touches(world) } else { Vec::new() };
        world.with_resource(|world, Cache { sets, damaged }| {
            if mem::take(damaged) {
                ctx.faults.report(
                    "the save's Rapier cache is damaged, so the game goes on from its components. \
                     It may not go on exactly as it would have.",
                );
            }
            sync::sync(world.view(), sets, self, ctx.time.dt(), ctx.faults);
            let bullets = sense::bullets(world.view(), sets);
            let slop = self.step(sets, gravity.0, ctx.time.dt());
            motion::store(world, sets, ctx.faults);
            sense::solids(sets, slop, &mut touches);
            sense::sensors(world.view(), sets, &bullets, &mut touches);
        });
        world.resource_mut::<RigidContacts>().replace(touches, &mut ctx.events);
        world.query::<&mut RigidBody>().for_each(RigidBody::end_tick);
        // An offset has placed a dynamic child, and would now put it back after every step.
        let children = world.read::<(Entity, &RigidBody)>().with::<dimension::Offset>().into_iter();
        for (child, _) in children.filter(|(_, body)| body.is_dynamic()) {
            ctx.commands.remove::<dimension::Offset>(child);
        }
    }

    /// Returns the widest gap that Rapier leaves between things that touch.
    fn step(&self, sets: &mut Sets, gravity: Vector, dt: f32) -> f32 {
        if mem::replace(&mut sets.gravity, gravity) != gravity {
            for link in sets.body_links.values().filter(|link| link.settings.is_dynamic()) {
                sets.bodies[link.handle].wake_up(true);
            }
        }
        let parameters = IntegrationParameters {
            dt,
            length_unit: self.length_unit,
            num_solver_iterations: self.substeps as usize,
            // A recycled contact keeps an old distance, so its events would come late.
            contact_recycling: false,
            ..IntegrationParameters::default()
        };
        // A pipeline remembers how it laid out the joints, and cannot be cloned or saved. A new one
        // for each step keeps that out of the result.
        PhysicsPipeline::new().step(
            vector_in(gravity),
            &parameters,
            &mut sets.islands,
            &mut sets.broad_phase,
            &mut sets.narrow_phase,
            &mut sets.bodies,
            &mut sets.colliders,
            &mut sets.joints,
            &mut MultibodyJointSet::new(),
            &mut SoftBodySet::new(),
            &mut CCDSolver::new(),
            &(),
            &(),
        );
        parameters.allowed_linear_error()
    }
}

/// Puts back a resource that the game has removed, or that a save lacked.
fn restore<R: Component + Default>(world: &mut World) {
    if world.get_resource::<R>().is_none() {
        world.insert_resource(R::default());
    }
}

fn is_covered(world: &World, entity: Entity) -> bool {
    world.read::<Entity>().get(entity).is_none() && world.is_enabled(entity)
}

/// Under a pause menu Rapier is left just as it is, and so goes on as if there had been no pause.
fn is_all_covered(world: &World) -> bool {
    let sets = &world.resource::<Cache>().sets;
    world.read::<&RigidBody>().is_empty()
        && world.read::<&RigidCollider>().is_empty()
        && sets.collider_links.keys().chain(sets.body_links.keys()).any(|&it| is_covered(world, it))
}

/// Covered bodies leave Rapier while others run, but their contacts have not ended.
fn covered_touches(world: &World) -> Vec<Touch> {
    let touches = world.resource::<RigidContacts>().touches().iter();
    let waiting = touches.filter(|touch| {
        let pair = [touch.entity, touch.other];
        pair.iter().all(|&it| world.is_enabled(it)) && pair.iter().any(|&it| is_covered(world, it))
    });
    waiting.map(|&touch| Touch { impulse: 0.0, ..touch }).collect()
}
