//! A world of any size, for the benchmark and for the tests of growth.

use engine_core::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
struct Unit {
    hit_points: u32,
    stamina: f32,
    leader: Option<Entity>,
}

/// Squads of ten, each a leader with nine children that refer to it.
pub(crate) fn crowd(count: u32) -> Simulation {
    let mut simulation =
        Simulation::new(Game::new("Crowd").register::<Unit>("crowd.unit")).unwrap();
    let (world, mut rng) = (simulation.world_mut(), Rng::new(1));
    let mut unit = |leader| {
        let unit = Unit { hit_points: rng.range(1..=100), stamina: rng.range(0.0..1.0), leader };
        (Position(rng.direction() * 900.0), Velocity(rng.direction()), unit)
    };
    for _ in 0..count / 10 {
        let leader = world.spawn(unit(None));
        for _ in 1..10 {
            world.spawn_child(leader, unit(Some(leader)));
        }
    }
    simulation
}
