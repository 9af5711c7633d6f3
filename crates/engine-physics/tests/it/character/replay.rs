//! Running the inputs again from any saved point gives the same future, to the bit.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::blocks::{Room, between};
use super::*;

const TICKS: usize = 6000;
/// A point is saved this often, and each is followed for `AHEAD` ticks.
const EVERY: usize = 13;
const AHEAD: usize = 150;

#[derive(Clone, Copy)]
struct Pad {
    run: Vec2,
    jump: bool,
    drop: bool,
}

fn pads() -> Vec<Pad> {
    let (mut rng, mut pad) = (Rng::new(11), Pad { run: Vec2::X, jump: false, drop: false });
    let next = |_| {
        pad.run = if rng.chance(0.03) { rng.direction() } else { pad.run };
        (pad.jump, pad.drop) = (pad.jump != rng.chance(0.06), rng.chance(0.02));
        pad
    };
    (0..TICKS).map(next).collect()
}

/// The velocity of a platform that turns round every 90 ticks.
fn to_and_fro(tick: usize) -> f32 {
    if (tick / 90).is_multiple_of(2) { 1.0 } else { -1.0 }
}

/// `step` says if it is on something that moves, on something one-way, at a wall, and in the air.
fn check<S: Serialize + DeserializeOwned>(
    mut state: S,
    step: impl Fn(&mut S, usize, Pad) -> [bool; 4],
) {
    // The text of a float gives back its bits, and tells the two zeroes apart.
    let text = |state: &S| serde_json::to_string(state).unwrap();
    let (pads, mut history, mut seen) = (pads(), vec![text(&state)], [0; 4]);
    for (tick, &pad) in pads.iter().enumerate() {
        let flags = step(&mut state, tick, pad);
        seen = std::array::from_fn(|n| seen[n] + u32::from(flags[n]));
        history.push(text(&state));
    }
    assert!(seen.iter().all(|&ticks| ticks > 50), "the run was too quiet: {seen:?}");
    for start in (0..TICKS).step_by(EVERY) {
        let mut state = serde_json::from_str(&history[start]).unwrap();
        let end = if start % 100 == 0 { TICKS } else { TICKS.min(start + AHEAD) };
        (start..end).for_each(|tick| _ = step(&mut state, tick, pads[tick]));
        assert_eq!(text(&state), history[end], "from tick {start}");
    }
}

/// `ground` says whether that moves, and whether it is one-way.
fn flags(ground: Option<(bool, bool)>, is_at_wall: bool) -> [bool; 4] {
    let (is_riding, is_one_way) = ground.unwrap_or_default();
    [is_riding, is_one_way, is_at_wall, ground.is_none()]
}

fn level() -> Terrain {
    let rows = ["20#", "#18.#", "#18.#", "#18.#", "#..----12.#", "#18.#", r"#10./##\4.#", "20#"];
    Terrain::tiles(TileGrid::from_rows(Vec2::splat(16.0), rows).unwrap())
}

/// Where each platform starts, its velocity, and its outline.
const LIFTS: [(Vec2, Vec2, Collider); 2] = [
    (vec2(60.0, 108.0), vec2(47.0, 0.0), Collider::rect(vec2(60.0, 7.0))),
    (vec2(270.0, 115.0), vec2(-11.0, -41.0), Collider::rect(vec2(50.0, 6.0)).one_way()),
];
const START: Vec2 = vec2(150.0, 40.0);

#[derive(Serialize, Deserialize)]
struct Saved {
    hero: Character,
    motor: Platformer,
    at: Vec2,
    velocity: Vec2,
    lifts: [Vec2; 2],
}

fn steer(hero: &mut Character, motor: &mut Platformer, pad: Pad) {
    motor.run(pad.run.x);
    motor.jump(pad.jump);
    if pad.drop {
        hero.drop_through();
    }
}

#[test]
fn in_two_dimensions_with_no_world() {
    let level = level();
    for outline in [BOX, CIRCLE] {
        let (hero, motor) = Default::default();
        let start =
            Saved { hero, motor, at: START, velocity: Vec2::ZERO, lifts: LIFTS.map(|it| it.0) };
        check(start, |Saved { hero, motor, at, velocity, lifts }, tick, pad| {
            let pace = |n: usize| LIFTS[n].1 * to_and_fro(tick);
            let outlines = LIFTS.map(|it| it.2);
            let [a, b] =
                [0, 1].map(|n| Barrier::collider(lifts[n], &outlines[n]).velocity(pace(n)));
            let barriers = [Barrier::terrain(Vec2::ZERO, &level), a, b];
            steer(hero, motor, pad);
            motor.drive(hero, velocity, DT).unwrap();
            hero.step_among(at, velocity, &outline, &barriers, DT).unwrap();
            *lifts = [0, 1].map(|n| lifts[n] + pace(n) * DT);
            flags(
                hero.ground().map(|it| (it.velocity != Vec2::ZERO, it.one_way)),
                hero.wall().is_some(),
            )
        });
    }
}

fn hall() -> Room {
    let sides = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z, Vec3::NEG_Y];
    let walls = sides.map(|side| Block::new(side * 14.0, Vec3::splat(20.0)));
    let things = [
        between([-4.0, -4.0, -4.0], [-1.0, -3.75, 1.0]),
        between([0.0, -4.3, 0.0], [4.0, -4.1, 4.0]).one_way(),
        between([0.0, -3.6, -4.0], [2.5, -3.4, -1.0]),
    ];
    Room::new(Vec3::ZERO, things.into_iter().chain(walls))
}

fn step_hall(room: &mut Room, tick: usize, pad: Pad) -> [bool; 4] {
    room.blocks[1].velocity = vec3(0.0, 0.9, 0.0) * to_and_fro(tick);
    room.blocks[2].velocity = vec3(0.3, 0.0, 1.1) * to_and_fro(tick);
    room.motor.run3(vec3(pad.run.x, 0.0, pad.run.y));
    room.motor.jump(pad.jump);
    if pad.drop {
        room.hero.drop_through();
    }
    room.drive(1);
    flags(
        room.hero.ground().map(|it| (it.velocity != Vec3::ZERO, it.one_way)),
        room.hero.wall().is_some(),
    )
}

#[test]
fn in_three_dimensions() {
    check(hall(), step_hall);
}

/// Both of those as a game, with a box and a circle.
pub(super) fn game() -> Game {
    let pads = pads();
    let build = |world: &mut World, _: &mut Ctx| {
        world.spawn((Position::default(), level()));
        for (at, velocity, outline) in LIFTS {
            world.spawn((Position(at), Velocity(velocity), outline, Body::kinematic()));
        }
        for outline in [BOX, CIRCLE] {
            world.spawn((Position(START), outline, Character::default(), Platformer::default()));
        }
        world.spawn((Position(START), CIRCLE, Character::default(), TopDown::default()));
        world.spawn((Character3::default(),));
    };
    let play = move |world: &mut World, ctx: &mut Ctx| {
        let tick = ctx.time.tick() as usize % TICKS;
        for (hero, motor) in world.query::<(&mut Character, &mut Platformer)>() {
            steer(hero, motor, pads[tick]);
        }
        world.query::<&mut TopDown>().for_each(|motor| motor.run(pads[tick].run));
        for (velocity, lift) in world.query::<&mut Velocity>().with::<Body>().into_iter().zip(LIFTS)
        {
            velocity.0 = lift.1 * to_and_fro(tick);
        }
        step_hall(world.resource_mut(), tick, pads[tick]);
    };
    let game = Game::new("Replay").plugin(Physics::default()).register::<Room>("replay.room");
    game.resource(hall()).on_start(build).system(Phase::Update, play)
}

#[test]
fn from_snapshots_of_a_game() {
    let mut simulation = Simulation::new(game()).unwrap();
    let (mut snapshots, mut hashes, mut rides) = (Vec::new(), Vec::new(), 0);
    for _ in 0..300 {
        snapshots.push(simulation.snapshot());
        hashes.push(simulation.state_hash());
        simulation.run(EVERY as u64);
        let heroes = simulation.world().read::<&Character>().into_iter();
        rides += heroes
            .filter(|hero| {
                flags(hero.ground().map(|it| (it.velocity != Vec2::ZERO, it.one_way)), false)[0]
            })
            .count();
    }
    assert!(rides > 20, "{rides}");
    for (index, snapshot) in snapshots.iter().enumerate().rev() {
        simulation.restore(snapshot);
        for &hash in hashes[index..].iter().take(5) {
            assert_eq!(simulation.state_hash(), hash, "from snapshot {index}");
            simulation.run(EVERY as u64);
        }
    }
    assert_eq!(simulation.take_faults(), []);
}

#[test]
fn from_saves_of_a_game() {
    Harness::new(game()).check_saves(400).unwrap();
}
