use engine_ai::*;
use engine_core::{Rng, *};
use proptest::prelude::*;

use crate::steering::game;

type Bird = (Vec2, f32, Flock);

/// The three rules, over every pair.
fn wish(own: usize, birds: &[Bird]) -> Vec2 {
    let (at, heading, flock) = birds[own];
    let others = birds.iter().enumerate().filter(|it| it.0 != own).map(|it| it.1);
    let near = Vec::from_iter(
        others.filter(|it| it.0.distance_squared(at) <= flock.radius * flock.radius),
    );
    let push = |other: &&Bird| {
        (at - other.0).normalize() * (1.0 - at.distance(other.0) / flock.spacing).max(0.0)
    };
    let mates = Vec::from_iter(near.iter().filter(|it| it.2.group == flock.group));
    let headings = mates.iter().map(|it| it.1).chain([heading]).map(Vec2::from_angle);
    let middle = mates.iter().map(|it| it.0 - at).sum::<Vec2>() / mates.len().max(1) as f32;
    (near.iter().map(push).sum::<Vec2>().clamp_length_max(1.0) * flock.separation
        + headings.sum::<Vec2>().normalize_or_zero() * flock.alignment
        + middle / flock.radius * flock.cohesion)
        .clamp_length_max(1.0)
}

fn hatch(birds: &[Bird]) -> Harness {
    let mut test = Harness::new(game());
    for &(at, heading, flock) in birds {
        test.world_mut().spawn((
            Position(at),
            Rotation(heading),
            flock,
            Steering::new(100.0, 1000.0),
        ));
    }
    test
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]
    #[test]
    fn a_birds_velocity_is_that_of_the_three_rules_by_brute_force(seed: u64, count in 1..64, spread in 20.0..900.0_f32) {
        let rng = &mut Rng::new(seed);
        let birds = Vec::from_iter((0..count).map(|_| {
            let flock = Flock::new(rng.range(10.0..120.0)).weights(rng.unit(), rng.unit(), rng.unit());
            (rng.direction() * spread * rng.unit(), rng.range(-3.0..3.0), flock.group(rng.range(0..2)))
        }));
        let mut test = hatch(&birds);
        for (own, velocity) in test.run(1).world().read::<&Velocity>().into_iter().enumerate() {
            prop_assert!(velocity.distance(wish(own, &birds) * 100.0) < 0.2, "bird {own}");
        }
    }
}

#[test]
fn a_thousand_on_one_spot_spread_out() {
    let mut test = hatch(&[(Vec2::ZERO, 0.0, Flock::apart(8.0)); 1000]);
    let places =
        Vec::from_iter(test.run(600).world().read::<&Position>().into_iter().map(|at| at.0));
    let crowded =
        places.iter().filter(|&at| places.iter().filter(|it| it.distance(*at) < 3.0).count() > 1);
    assert!(crowded.count() < 20);
    assert!(places.iter().sum::<Vec2>().length() < 20.0 * 1000.0, "the sample has a bias");
}

#[test]
fn an_enormous_radius_is_the_whole_flock() {
    let rng = &mut Rng::new(1);
    let flock = Flock::new(1e9).spacing(5.0);
    let mut test = hatch(&Vec::from_iter(
        (0..2000).map(|_| (rng.direction() * 1e5, rng.range(-1.0..1.0), flock)),
    ));
    let mean =
        test.run(10).world().read::<&Velocity>().into_iter().map(|it| it.0).sum::<Vec2>() / 2000.0;
    assert!(mean.length() > 99.0, "{mean}");
}
