//! Tests for each dimension, in metres, with a gravity of 10 towards -y.

mod bad_input;
mod changes;
mod contacts;
mod joints;
mod motion;
mod queries;
mod state;

use engine_core::{Component, Entity, Game, Simulation, World};

use super::seam::*;
use super::*;

/// A simulation with short ways to fill it and look at it.
pub(super) struct Lab(Simulation);

fn game() -> Game {
    Game::new("Lab").plugin(Rapier::default().gravity(xy(0.0, -10.0)).length_unit(1.0))
}

impl Lab {
    pub(super) fn new() -> Self {
        Self::of(game())
    }

    pub(super) fn weightless() -> Self {
        let mut lab = Self::new();
        lab.world().insert_resource(RigidGravity(Vector::ZERO));
        lab
    }

    pub(super) fn of(game: Game) -> Self {
        Self(Simulation::new(game).unwrap())
    }

    pub(super) fn world(&mut self) -> &mut World {
        self.0.world_mut()
    }

    pub(super) fn spawn(&mut self, at: Vector, body: RigidBody, collider: RigidCollider) -> Entity {
        self.world().spawn((Position(at), body, collider))
    }

    pub(super) fn dynamic(&mut self, at: Vector, collider: RigidCollider) -> Entity {
        self.spawn(at, RigidBody::dynamic(), collider)
    }

    pub(super) fn wall(&mut self, at: Vector, collider: RigidCollider) -> Entity {
        self.world().spawn((Position(at), collider))
    }

    /// A fixed body with no collider.
    pub(super) fn pin(&mut self, at: Vector) -> Entity {
        self.world().spawn((Position(at), RigidBody::fixed()))
    }

    /// A wide and elastic floor whose top is at y = 0.
    fn floor(&mut self) -> Entity {
        self.wall(xy(0.0, -1.0), block(200.0, 2.0).restitution(1.0))
    }

    pub(super) fn join(&mut self, joint: Joint) -> Entity {
        self.world().spawn((joint,))
    }

    fn throw(&mut self, entity: Entity, velocity: Vector) {
        self.world().insert(entity, Velocity(velocity));
    }

    pub(super) fn run(&mut self, ticks: u64) {
        self.0.run(ticks);
    }

    pub(super) fn body(&mut self, entity: Entity) -> &mut RigidBody {
        self.world().get_mut(entity).unwrap()
    }

    pub(super) fn at(&self, entity: Entity) -> Vector {
        self.0.world().get::<Position>(entity).unwrap().0
    }

    pub(super) fn velocity(&self, entity: Entity) -> Vector {
        self.0.world().get::<Velocity>(entity).unwrap().0
    }

    fn angle(&self, entity: Entity) -> f32 {
        angle_of(self.0.world().get::<Rotation>(entity).unwrap().0)
    }

    fn spin(&self, entity: Entity) -> f32 {
        z_of(self.0.world().get::<AngularVelocity>(entity).unwrap().0)
    }

    fn contacts(&self) -> &RigidContacts {
        self.0.world().resource()
    }

    pub(super) fn faults(&mut self) -> Vec<String> {
        self.0.take_faults().iter().map(ToString::to_string).collect()
    }
}

/// Why a component cannot enter a world.
#[track_caller]
pub(super) fn refusal(component: impl Component) -> String {
    Lab::new().world().try_spawn((component,)).unwrap_err().to_string()
}

#[track_caller]
pub(super) fn assert_near(actual: f32, expected: f32, tolerance: f32) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not {expected} ± {tolerance}");
}

#[track_caller]
pub(super) fn assert_close(actual: Vector, expected: Vector, tolerance: f32) {
    assert!(actual.distance(expected) <= tolerance, "{actual} is not {expected} ± {tolerance}");
}
