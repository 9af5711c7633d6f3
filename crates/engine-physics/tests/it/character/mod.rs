//! The character controller and its motors.

mod blocks;
mod bodies;
mod entities;
mod fuzz;
mod motors;
mod overlaps;
mod platforms;
mod replay;
mod walking;

use engine_core::*;
use engine_physics::*;

use crate::{assert_close, assert_near};

const DT: f32 = 1.0 / 60.0;
/// Both are 12 pixels wide and high, so the feet are 6 below the position.
const BOX: Collider = Collider::rect(Vec2::splat(12.0));
const CIRCLE: Collider = Collider::circle(6.0);
const FEET: Vec2 = vec2(0.0, 6.0);

/// One character in a game with the plugin.
struct Stage {
    simulation: Simulation,
    hero: Entity,
}

impl Stage {
    /// It has no motor, and so no gravity.
    fn new(feet: Vec2, outline: Collider) -> Self {
        Self::at_rate(60, feet, outline)
    }

    fn at_rate(rate: u32, feet: Vec2, outline: Collider) -> Self {
        let game = Game::new("Stage").tick_rate(rate).plugin(Physics::default());
        let mut simulation = Simulation::new(game).unwrap();
        let parts = (Position(feet - FEET), Velocity::default(), outline, Character::default());
        let hero = simulation.world_mut().spawn(parts);
        Self { simulation, hero }
    }

    fn with(mut self, component: impl Component) -> Self {
        self.simulation.world_mut().insert(self.hero, component);
        self
    }

    fn world(&mut self) -> &mut World {
        self.simulation.world_mut()
    }

    fn solid(&mut self, min: Vec2, max: Vec2) -> Entity {
        self.world().spawn((Position(min.midpoint(max)), Collider::rect(max - min)))
    }

    /// Its top is at y = 100.
    fn floor(&mut self) -> Entity {
        self.solid(vec2(-5000.0, 100.0), vec2(5000.0, 120.0))
    }

    fn terrain(&mut self, at: Vec2, terrain: Terrain) -> Entity {
        self.world().spawn((Position(at), terrain))
    }

    fn tiles(&mut self, at: Vec2, rows: &[&str]) -> Entity {
        self.terrain(at, Terrain::tiles(TileGrid::from_rows(Vec2::splat(16.0), rows).unwrap()))
    }

    /// A kinematic body that moves this far in each tick.
    fn mover(&mut self, at: Vec2, shift: Vec2, collider: Collider) -> Entity {
        self.world().spawn((Position(at), Velocity(shift * 60.0), Body::kinematic(), collider))
    }

    fn get<T: Component + Copy>(&self) -> T {
        *self.simulation.world().get(self.hero).unwrap()
    }

    fn edit<T: Component>(&mut self) -> &mut T {
        self.simulation.world_mut().get_mut(self.hero).unwrap()
    }

    fn character(&self) -> Character {
        self.get()
    }

    fn motor(&mut self) -> &mut Platformer {
        self.edit()
    }

    fn feet(&self) -> Vec2 {
        self.get::<Position>().0 + FEET
    }

    fn velocity(&self) -> Vec2 {
        self.get::<Velocity>().0
    }

    fn run(&mut self, ticks: u64) {
        self.simulation.run(ticks);
        assert_eq!(self.simulation.take_faults(), []);
    }

    /// One tick in which it tries to move this far.
    fn go(&mut self, by: Vec2) {
        self.edit::<Velocity>().0 = by * 60.0;
        self.run(1);
    }

    /// The height of its feet at the top of a jump that is held for some ticks, and then let go.
    fn jump(&mut self, held_for: u32) -> f32 {
        let mut top = self.feet().y;
        for tick in 0..10_000 {
            self.motor().jump(tick < held_for);
            self.run(1);
            top = top.min(self.feet().y);
            if self.character().is_grounded() {
                self.motor().jump(false);
                return top;
            }
        }
        panic!("it never came down");
    }
}
