//! Rays that start where the last one hit.

use engine_core::{Rng, Vec2, math};
use engine_physics::{Space, Terrain, TileGrid};

use super::*;

/// Each is closed, and within 200 pixels of `at`. It gives corners to aim at.
fn room(world: &mut World, kind: usize, at: Vec2) -> Vec<Vec2> {
    let ring = |count: usize, radius: fn(usize) -> f32| {
        Vec::from_iter((0..=count).map(|n| n % count).map(|n| {
            let angle = n as f32 * std::f32::consts::TAU / count as f32;
            vec2(math::cos(angle), math::sin(angle)) * radius(n)
        }))
    };
    let lattice = (0..49).map(|n| vec2((n % 7) as f32, (n / 7) as f32) * 32.0 - 96.0);
    let corners = match kind {
        0 => ring(12, |_| 190.0),
        1 => ring(10, |n| if n % 2 == 0 { 190.0 } else { 70.0 }),
        2 => ring(3, |_| 190.0),
        _ => lattice.collect(),
    };
    match kind {
        0 | 1 => _ = world.spawn((Position(at), Terrain::chain(corners.clone()).unwrap())),
        // Separate walls, which cross near their ends.
        2 => corners.windows(2).for_each(|ends| {
            let more = (ends[1] - ends[0]) * 0.02;
            world.spawn((Position(at), Terrain::segment(ends[0] - more, ends[1] + more)));
        }),
        3 => {
            let rows = ["8#", "#6.#", "#6.#", "#6.#", "#6.#", r"#\5.#", r"##\./\.#", "8#"];
            let tiles = TileGrid::from_rows(Vec2::splat(32.0), rows).unwrap();
            world.spawn((Position(at - 128.0), Terrain::tiles(tiles)));
        }
        _ => (0..64).filter(|n| n % 8 % 7 == 0 || n / 8 % 7 == 0).for_each(|n| {
            let at = at + vec2((n % 8) as f32, (n / 8) as f32) * 32.0 - 112.0;
            put(world, at.x, at.y, square(32.0));
        }),
    }
    put(world, at.x + 25.0, at.y - 20.0, Collider::circle(13.7));
    put(world, at.x - 30.1, at.y + 9.3, Collider::rect(vec2(13.3, 21.7)));
    corners
}

#[test]
fn a_ricochet_neither_hits_the_surface_that_it_leaves_nor_escapes_a_closed_room() {
    for (kind, far) in (0..5).flat_map(|kind| [0.0, 3000.0, -100_000.0].map(|far| (kind, far))) {
        let (mut world, mut rng, middle) = (World::new(), Rng::new(7), Vec2::splat(far));
        let corners = room(&mut world, kind, middle);
        let space = Space::of(&world);
        for shot in 0..400 {
            // Half are aimed at a joint, or very near one.
            let aim = *rng.pick(&corners).unwrap() + rng.direction() * 0.004 * (shot % 8) as f32;
            let mut way = if shot % 2 == 0 && aim != Vec2::ZERO { aim } else { rng.direction() };
            let (mut at, mut last, mut short) = (middle, Vec2::ZERO, 0);
            for bounce in 0..25 {
                let place = format!("room {kind} at {far}, shot {shot}.{bounce}: {at} along {way}");
                let hit = space.ray(at, way).first().unwrap();
                let hit = hit.unwrap_or_else(|| panic!("it escaped from {place}"));
                assert!(hit.point.distance(middle) < 200.0 && hit.normal.dot(way) < 0.0, "{place}");
                let is_short = hit.distance < 0.02;
                assert!(!is_short || hit.normal.dot(last).abs() < 0.999, "again in {place}");
                // The sharpest corner is of 29°, which turns a ray round in seven bounces.
                short = if is_short { short + 1 } else { 0 };
                assert!(short <= 7, "stuck in {place}");
                let exact = at + way.normalize() * hit.distance;
                assert!(hit.point.distance(exact) < 0.001 + far.abs() * 4e-6, "{place}: {hit:?}");
                (at, way, last) = (hit.point, way.reflect(hit.normal), hit.normal);
            }
        }
    }
}
