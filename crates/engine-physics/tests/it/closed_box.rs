//! Nothing leaves a box with walls of one pixel, whatever they are made of.

use engine_core::{Entity, Rng, Vec2, Velocity, vec2};
use engine_physics::{Body, Collider, Gravity, Terrain};

use crate::Lab;
use crate::lab::{any_scale, any_shape, chain, ensure, for_seeds, tiles};

/// From the middle of the room to the inner face of each wall.
const HALF: f32 = 48.0;

#[derive(Clone, Copy, Debug)]
enum Walls {
    Colliders,
    Segments,
    Chain,
    Tiles,
}

struct Room {
    lab: Lab,
    walls: Walls,
    restitution: f32,
    inmates: Vec<Entity>,
}

impl Room {
    fn any(rng: &mut Rng) -> Self {
        let mut lab = if rng.chance(0.5) { Lab::new() } else { Lab::weightless() };
        let kinds = [Walls::Colliders, Walls::Segments, Walls::Chain, Walls::Tiles];
        let walls = *rng.pick(&kinds).unwrap();
        let corners = [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0), (-1.0, -1.0)];
        let corners = corners.map(|corner| Vec2::from(corner) * HALF);
        match walls {
            Walls::Colliders => {
                for side in [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y] {
                    let size = side.abs() + side.perp().abs() * (2.0 * HALF + 2.0);
                    lab.fixed(side * (HALF + 0.5), Collider::rect(size).restitution(1.0));
                }
            }
            Walls::Segments => {
                for ends in corners.windows(2) {
                    lab.terrain(Vec2::ZERO, Terrain::segment(ends[0], ends[1]).restitution(1.0));
                }
            }
            Walls::Chain => _ = lab.terrain(Vec2::ZERO, chain(&corners).restitution(1.0)),
            Walls::Tiles => {
                let last = 2 * HALF as u32 + 1;
                let ring = tiles(1.0, last + 1, last + 1, |x, y| x % last == 0 || y % last == 0);
                lab.terrain(Vec2::splat(-HALF - 1.0), ring.restitution(1.0));
            }
        }
        Self { lab, walls, restitution: *rng.pick(&[0.0, 0.5, 1.0]).unwrap(), inmates: Vec::new() }
    }

    fn add(&mut self, at: Vec2, velocity: Vec2, mass: f32, shape: Collider) -> Entity {
        let shape = shape.restitution(self.restitution);
        self.inmates.push(self.lab.body(at, velocity, Body::dynamic().mass(mass), shape));
        self.inmates[self.inmates.len() - 1]
    }

    /// A body may be pressed into a wall, but its centre never gets beyond it.
    fn holds(&mut self, ticks: u32, speed: f32) -> Result<(), String> {
        let Self { lab, walls, restitution, inmates } = self;
        for tick in 1..=ticks {
            lab.run(1);
            for (n, &inmate) in inmates.iter().enumerate() {
                let at = lab.at(inmate);
                ensure!(
                    at.abs().cmplt(Vec2::splat(HALF + 1.0)).all(),
                    "{walls:?}, e {restitution}, {speed} px/s: in tick {tick} body {n} is at {at}"
                );
            }
        }
        let faults = lab.faults();
        ensure!(faults.is_empty(), "{walls:?}, e {restitution}, {speed} px/s: {faults:?}");
        Ok(())
    }
}

/// Often straight at a wall or into a corner, where the ties are.
fn any_way(rng: &mut Rng) -> Vec2 {
    let way = rng.direction();
    if rng.chance(0.3) { way.round().normalize() * 0.999 } else { way }
}

#[test]
fn one_body_stays_inside_at_any_speed_and_size() {
    for_seeds(400, |rng| {
        let (mut room, reach) = (Room::any(rng), any_scale(rng, 0.05, 47.0));
        let speed = if rng.chance(0.1) { 1e9 } else { any_scale(rng, 100.0, 1e9) };
        let at = rng.direction() * (HALF - reach) * rng.unit().round();
        let shape = any_shape(rng, reach).friction(rng.unit().round());
        room.add(at, any_way(rng) * speed, 1.0, shape);
        room.holds(12, speed)
    });
}

#[test]
fn an_elastic_body_keeps_its_speed_through_many_bounces_a_tick() {
    for_seeds(100, |rng| {
        let (mut room, speed) = (Room::any(rng), any_scale(rng, 1e3, 3e4));
        room.restitution = 1.0;
        let reach = any_scale(rng, 0.5, 10.0);
        let ball = room.add(Vec2::ZERO, any_way(rng) * speed, 1.0, any_shape(rng, reach));
        room.lab.world().insert(ball, Body::dynamic().gravity_scale(0.0));
        room.holds(30, speed)?;
        let now = room.lab.velocity(ball).length();
        ensure!((now / speed - 1.0).abs() < 0.002, "{:?}: {speed} px/s is now {now}", room.walls);
        Ok(())
    });
}

#[test]
fn a_crowd_stays_inside_at_any_speed_and_ratio_of_masses() {
    for_seeds(100, |rng| {
        let (mut room, speed) = (Room::any(rng), any_scale(rng, 100.0, 1e9));
        let spread = *rng.pick(&[1.0, 100.0, 1e6]).unwrap();
        for n in 0..rng.range(2..26) {
            let at = vec2((n % 5) as f32 - 2.0, (n / 5) as f32 - 2.0) * 19.0;
            let (reach, mass) = (any_scale(rng, 0.5, 9.0), any_scale(rng, 1.0, spread));
            let shape = any_shape(rng, reach).friction(rng.unit().round());
            room.add(at, any_way(rng) * speed * rng.unit(), mass, shape);
        }
        room.holds(10, speed)
    });
}

#[test]
fn a_body_that_is_struck_from_rest_within_the_tick_stays_inside() {
    for_seeds(300, |rng| {
        let (mut room, speed) = (Room::any(rng), any_scale(rng, 1e3, 1e9));
        let (way, reach) = (any_way(rng), any_scale(rng, 0.5, 4.0));
        let at = way * rng.range(0.0..HALF - reach);
        let target = room.add(at, Vec2::ZERO, 1.0, any_shape(rng, reach));
        room.lab.world().insert(target, Body::dynamic().mass(1.0).gravity_scale(0.0));
        if rng.chance(0.5) {
            room.lab.lull(&[target]);
        }
        room.add(way * -30.0, way * speed, any_scale(rng, 1.0, 1e6), any_shape(rng, 6.0));
        room.holds(10, speed)
    });
}

#[test]
fn a_body_that_is_crushed_against_a_wall_stays_inside() {
    for_seeds(150, |rng| {
        let (mut room, speed) = (Room::any(rng), any_scale(rng, 100.0, 1e9));
        let way = *rng.pick(&[Vec2::Y, Vec2::X, Vec2::NEG_Y, Vec2::ONE, Vec2::NEG_ONE]).unwrap();
        let reach = any_scale(rng, 0.25, 4.0);
        room.add(way * (HALF - reach), Vec2::ZERO, 1.0, any_shape(rng, reach));
        let ram = room.add(Vec2::ZERO, Vec2::ZERO, any_scale(rng, 1e2, 1e6), any_shape(rng, 30.0));
        // Again and again, so that it cannot spring back.
        (0..10).try_for_each(|_| {
            room.lab.edit::<Velocity>(ram).0 = way * speed;
            room.holds(3, speed)
        })
    });
}

#[test]
fn a_body_under_a_million_times_its_weight_stays_on_the_floor() {
    for_seeds(24, |rng| {
        let (mut room, reach) = (Room::any(rng), any_scale(rng, 0.5, 8.0));
        room.lab.world().insert_resource(Gravity::default());
        room.add(vec2(0.0, HALF - reach), Vec2::ZERO, 1.0, any_shape(rng, reach));
        room.add(Vec2::ZERO, Vec2::ZERO, 1e6, Collider::rect(vec2(90.0, 20.0)));
        room.holds(180, 0.0)
    });
}

#[test]
fn a_bouncy_body_behind_a_wall_does_not_help_a_bullet_through() {
    for (phase, speed) in (0..400_u16).flat_map(|n| [2000.0, 3000.0].map(|speed| (n, speed))) {
        let (mut lab, ball) =
            (Lab::weightless(), |radius| Collider::circle(radius).restitution(1.0));
        lab.fixed(vec2(200.0, 0.0), Collider::rect(vec2(1.0, 4000.0)));
        lab.dynamic(vec2(213.5, 0.0), Vec2::ZERO, ball(10.0));
        let bullet = lab.dynamic(vec2(f32::from(phase) / 8.0, 0.0), vec2(speed, 0.0), ball(2.0));
        lab.run(8);
        assert!(lab.at(bullet).x < 199.0, "phase {phase} at {speed} px/s");
    }
}
