//! Birds at one density, whatever their number: about ten within each one's radius at the start.

use std::time::Duration;

use engine_ai::{Ai, Flock, Neighbors, Steering};
use engine_core::*;
use harness::wall_time;

const RADIUS: f32 = 40.0;
const AREA_EACH: f32 = 500.0;

/// The median whole tick, and at the end how well birds agree with their neighbours, from -1 to 1.
pub(crate) fn tick(birds: u32) -> (Duration, f64) {
    let side = (birds as f32 * AREA_EACH).sqrt();
    let hatch = move |world: &mut World, ctx: &mut Ctx| {
        for _ in 0..birds {
            let at = Position(vec2(ctx.rng.unit(), ctx.rng.unit()) * side);
            let steering = Steering::new(90.0, 4.0).acceleration(400.0);
            world.spawn((at, Rotation(ctx.rng.range(-3.1..3.1)), steering, Flock::new(RADIUS)));
        }
    };
    let fly = move |world: &mut World, ctx: &mut Ctx| {
        let wrap = |it: f32| it + side * (f32::from(it < 0.0) - f32::from(it >= side));
        let birds = world.query::<(&mut Position, &Velocity)>();
        birds.for_each(|(at, speed)| at.0 = (at.0 + speed.0 * ctx.time.dt()).map(wrap));
    };
    let game = Game::new("Birds").plugin(Ai::default()).on_start(hatch).system(Phase::Physics, fly);
    let mut simulation = Simulation::new(game).expect("the game is sound");
    simulation.run(60);
    let mut times = [(); 31].map(|()| wall_time(|| simulation.run(1)));
    times.sort_unstable();
    (times[15], order(simulation.world()))
}

fn order(world: &World) -> f64 {
    let birds = world.read::<(&Position, &Rotation)>().into_iter();
    let birds = Vec::from_iter(birds.map(|(at, heading)| (at.0, Vec2::from_angle(heading.0))));
    let mut neighbours = Neighbors::default();
    neighbours.rebuild(RADIUS, birds.iter().map(|it| it.0));
    let (mut sum, mut pairs) = (0.0, 0.0);
    for (own, &(at, way)) in birds.iter().enumerate() {
        for (other, _) in neighbours.within(at, RADIUS).filter(|it| it.0 != own) {
            (sum, pairs) = (sum + f64::from(way.dot(birds[other].1)), pairs + 1.0);
        }
    }
    sum / pairs
}
