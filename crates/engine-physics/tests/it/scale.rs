//! Sizes and distances far apart from each other, and crowds.

use std::collections::BTreeSet;

use engine_core::{Position, Rng, Vec2, vec2};
use engine_physics::{Collider, Contacts};

use crate::{Lab, assert_close, assert_near};

#[test]
fn every_overlap_that_brute_force_finds_is_a_contact() {
    for seed in 0..40 {
        let (mut lab, mut rng) = (Lab::weightless(), Rng::new(seed));
        let extent = vec2(rng.range(100.0..3000.0), rng.range(100.0..3000.0));
        let origins = [Vec2::ZERO, vec2(-1e6, 3e5), vec2(4e6, 4e6)];
        let mut circles = Vec::new();
        for _ in 0..rng.range(2..600) {
            let at = *rng.pick(&origins).unwrap() + extent * vec2(rng.unit(), rng.unit());
            let scale = if rng.chance(0.02) { 100.0 } else { *rng.pick(&[0.2, 3.0, 4.0]).unwrap() };
            let (radius, fixed) = (scale * rng.range(1.0..4.0), rng.chance(0.3));
            let shape = Collider::circle(radius);
            let entity =
                if fixed { lab.fixed(at, shape) } else { lab.dynamic(at, Vec2::ZERO, shape) };
            circles.push((entity, at, radius, fixed));
        }
        lab.run(1);
        let contacts = lab.0.world().resource::<Contacts>();
        for (n, a) in circles.iter().enumerate() {
            for b in circles[..n].iter().filter(|b| !(a.3 && b.3)) {
                let gap = a.1.distance(b.1) - a.2 - b.2;
                let touched = contacts.between(a.0, b.0).is_some();
                // Two crowded bodies have enough contacts without each other.
                let excused = || contacts.of(a.0).count().min(contacts.of(b.0).count()) >= 28;
                assert!(touched || gap > -0.01 || excused(), "seed {seed}: {a:?} and {b:?}");
                // One that is pushed out of an overlap can meet another on its way.
                let moved = lab.at(a.0).distance(a.1) + lab.at(b.0).distance(b.1);
                assert!(!touched || gap < 0.51 + moved, "seed {seed}: {a:?} and {b:?}");
            }
        }
        let pairs =
            contacts.iter().map(|(a, contact)| (a.min(contact.other), a.max(contact.other)));
        assert_eq!(pairs.collect::<BTreeSet<_>>().len(), contacts.iter().count(), "seed {seed}");
    }
}

#[test]
fn tiny_bodies_rest_on_a_huge_wall() {
    let mut lab = Lab::new();
    lab.fixed(vec2(0.0, 5e8), Collider::rect(Vec2::splat(1e9)));
    let drop = |n| lab.dynamic(vec2(n as f32 * 3.0, -20.0), Vec2::ZERO, Collider::circle(0.5));
    let balls: Vec<_> = (-500..500).map(drop).collect();
    lab.run(60);
    balls.into_iter().for_each(|ball| assert_near(lab.at(ball).y, -0.5, 0.01));
}

#[test]
fn bodies_far_from_each_other_each_find_their_own_floor() {
    let mut lab = Lab::new();
    let places = [0.0, -1e5, 1e6, -1e9, 1e9, 1e12].map(|x| {
        lab.fixed(vec2(x, 8.0), Collider::rect(vec2(1e5, 16.0)));
        (x, lab.dynamic(vec2(x, -50.0), Vec2::ZERO, Collider::circle(4.0)))
    });
    lab.run(60);
    for (x, ball) in places {
        assert_close(lab.at(ball), vec2(x, -4.0), 0.01);
        assert_eq!(lab.contacts(ball).len(), 1);
    }
    assert_eq!(lab.faults(), [""; 0]);
}

#[test]
fn one_plank_carries_more_bodies_than_there_are_colours() {
    let mut lab = Lab::new();
    let floor = lab.floor();
    let plank = lab.dynamic(vec2(0.0, -5.0), Vec2::ZERO, Collider::rect(vec2(2000.0, 10.0)));
    let block = Collider::rect(Vec2::splat(5.0));
    let load = |n| lab.dynamic(vec2(n as f32 * 10.0, -20.0), Vec2::ZERO, block);
    let blocks: Vec<_> = (-100..100).map(load).collect();
    lab.run(120);
    blocks.into_iter().for_each(|block| assert_near(lab.at(block).y, -12.5, 0.02));
    let weight = lab.0.world().resource::<Contacts>().between(plank, floor).unwrap().impulse;
    assert_near(weight, (20_000.0 + 200.0 * 25.0) * 10.0, 50.0);
}

#[test]
fn ten_thousand_bodies_on_one_point_are_reported_and_get_bounded_work() {
    let mut lab = Lab::weightless();
    for _ in 0..10_000 {
        lab.dynamic(Vec2::ZERO, Vec2::ZERO, Collider::circle(4.0));
    }
    lab.run(3);
    assert!(lab.faults()[0].contains("Spawn them further apart"));
    assert!(lab.0.world().resource::<Contacts>().iter().count() < 32 * 10_000);
    assert!(lab.0.world().read::<&Position>().into_iter().all(|at| at.length() < 1000.0));
}
