//! Steering: a ring of hunters, each after the next.

use engine_ai::{Ai, Steering};
use engine_core::*;

use crate::digest::Digest;

pub(crate) fn hash() -> u64 {
    let (mut simulation, mut digest) = (Simulation::new(game()).unwrap(), Digest::new());
    digest.play_to(&mut simulation, 3000);
    let moving = simulation.world().read::<&Velocity>().into_iter().filter(|it| it.length() > 1.0);
    assert!(moving.count() > 20, "the hunt has come to rest");
    digest.0
}

pub(crate) fn game() -> Game {
    Game::new("Hunt").plugin(Ai::minimal()).on_start(line_up).system(Phase::Physics, run)
}

fn line_up(world: &mut World, ctx: &mut Ctx) {
    let rng = &mut *ctx.rng;
    let hunters = [(); 24].map(|()| world.spawn((Position(rng.direction() * 300.0),)));
    for (index, &hunter) in hunters.iter().enumerate() {
        let mut steering = Steering::new(rng.range(60.0..300.0), rng.range(0.5..6.0));
        steering.acceleration = rng.chance(0.5).then_some(400.0);
        world.insert(hunter, steering.toward(hunters[(index + 1) % hunters.len()]));
    }
}

fn run(world: &mut World, ctx: &mut Ctx) {
    let dt = ctx.time.dt();
    world.query::<(&mut Position, &Velocity)>().for_each(|(at, speed)| at.0 += speed.0 * dt);
}
