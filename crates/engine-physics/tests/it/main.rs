//! The physics plugin, through the API that a game uses.

mod allocation;
mod bad_input;
mod bad_settings;
mod brute_force;
mod character;
mod closed_box;
mod contacts;
mod debug;
mod determinism;
mod events;
mod first_hits;
mod forces;
mod ground;
mod kinematic;
mod lab;
mod maps;
mod momentum;
mod motion;
mod one_way;
mod parts;
mod prefabs;
mod quality;
mod queries;
mod rapier;
mod rollback;
mod scale;
mod scenes;
mod sensors;
mod sleep;
mod stored;
mod terrain;
mod tunnelling;
mod waking;

use engine_core::{Entity, Game, Position, Simulation, Vec2, Velocity, vec2};
use engine_physics::{Body, Collider, Contact, Contacts, Physics};

/// A simulation with short ways to fill it and look at it.
struct Lab(Simulation);

impl Lab {
    fn new() -> Self {
        Self::of(Game::new("Lab").plugin(Physics::default()))
    }

    fn weightless() -> Self {
        Self::of(Game::new("Lab").plugin(Physics::default().gravity(Vec2::ZERO)))
    }

    fn of(game: Game) -> Self {
        Self(Simulation::new(game).unwrap())
    }

    fn fixed(&mut self, at: Vec2, collider: Collider) -> Entity {
        self.0.world_mut().spawn((Position(at), Body::fixed(), collider))
    }

    fn dynamic(&mut self, at: Vec2, velocity: Vec2, collider: Collider) -> Entity {
        self.0.world_mut().spawn((Position(at), Velocity(velocity), Body::dynamic(), collider))
    }

    /// A wide, frictionless and elastic floor whose top is at y = 0.
    fn floor(&mut self) -> Entity {
        self.fixed(vec2(0.0, 50.0), Collider::rect(vec2(10_000.0, 100.0)).restitution(1.0))
    }

    fn run(&mut self, ticks: u64) {
        self.0.run(ticks);
    }

    fn at(&self, entity: Entity) -> Vec2 {
        self.0.world().get::<Position>(entity).unwrap().0
    }

    fn velocity(&self, entity: Entity) -> Vec2 {
        self.0.world().get::<Velocity>(entity).unwrap().0
    }

    fn contacts(&self, entity: Entity) -> Vec<Contact> {
        self.0.world().resource::<Contacts>().of(entity).collect()
    }

    fn faults(&mut self) -> Vec<String> {
        self.0.take_faults().iter().map(ToString::to_string).collect()
    }
}

#[track_caller]
fn assert_near(actual: f32, expected: f32, tolerance: f32) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not {expected} ± {tolerance}");
}

#[track_caller]
fn assert_close(actual: Vec2, expected: Vec2, tolerance: f32) {
    assert!(actual.distance(expected) <= tolerance, "{actual} is not {expected} ± {tolerance}");
}
