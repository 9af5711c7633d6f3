//! A scene in which bodies keep falling asleep and waking has one future, from wherever it is run.

use engine_core::{
    Ctx, Entity, Game, Harness, Load, Offset, Phase, Position, Simulation, Velocity, World, vec2,
};
use engine_physics::{Body, Collider, ContactBegan, ContactEnded, Physics, Terrain};

use crate::lab::{BALL, BOX, chain, clear_tile, tiles};

const TICKS: u64 = 480;

/// Stacks on tiles, on a lift and on a one-way ledge, a compound in a hollow, and sensors.
fn build(world: &mut World, _: &mut Ctx) {
    world.spawn((Position(vec2(-64.0, 0.0)), tiles(32.0, 12, 2, |_, _| true).friction(0.8)));
    let hollow = [vec2(0.0, -40.0), vec2(50.0, 0.0), vec2(100.0, -40.0)];
    world.spawn((Position(vec2(400.0, 0.0)), chain(&hollow).friction(0.3)));
    let shelf = Collider::rect(vec2(40.0, 8.0)).friction(0.8);
    world.spawn((Position(vec2(600.0, 4.0)), Velocity::default(), Body::kinematic(), shelf));
    world.spawn((Position(vec2(700.0, 4.0)), shelf.one_way()));
    for x in [16.0, 112.0, 208.0, 600.0, 700.0] {
        for level in 0..4 {
            let at = vec2(x + level as f32, -8.0 - 16.0 * level as f32);
            world.spawn((Position(at), Body::dynamic(), BOX.friction(0.8).restitution(0.2)));
        }
        world.spawn((Position(vec2(x, -70.0)), BALL.sensor()));
    }
    let cart = world.spawn((Position(vec2(440.0, -60.0)), Body::dynamic().damping(1.0), BALL));
    world.spawn_child(cart, (Offset::at(vec2(14.0, 0.0)), BALL.friction(0.5)));
    world.spawn_child(cart, (Offset::at(vec2(0.0, 12.0)), BALL.sensor()));
}

/// What it does depends on the events, so one that is lost or repeated shows in the hash.
fn disturb(world: &mut World, ctx: &mut Ctx) {
    let tick = ctx.time.tick();
    let heard = ctx.events.read::<ContactBegan>().len() + ctx.events.read::<ContactEnded>().len();
    (0..heard).for_each(|_| _ = ctx.rng.bits());
    if tick.is_multiple_of(50) {
        let sleepers = world.read::<(Entity, &Body)>().into_iter().filter(|it| it.1.is_asleep());
        let sleepers = Vec::from_iter(sleepers.map(|it| it.0));
        if let Some(&victim) = ctx.rng.pick(&sleepers) {
            let push = ctx.rng.direction() * 2e4;
            match tick / 50 % 3 {
                0 => _ = world.despawn(victim),
                1 => world.get_mut::<Body>(victim).unwrap().apply_impulse(push),
                _ => world.get_mut::<Position>(victim).unwrap().y -= 90.0,
            }
        }
    }
    for (velocity, body) in world.query::<(&mut Velocity, &Body)>() {
        if body.is_kinematic() {
            velocity.y = if tick % 200 > 170 { -40.0 } else { 0.0 };
        }
    }
    match tick {
        130 => clear_tile(world.query::<&mut Terrain>().into_iter().next().unwrap(), 5, 0),
        240 => {
            let bullet = (Position(vec2(-200.0, -60.0)), Velocity(vec2(9000.0, 0.0)));
            let bullet = world.spawn(bullet);
            world.insert_all(bullet, (Body::dynamic(), Collider::circle(1.0).restitution(0.5)));
        }
        300 => ctx.time.set_scale(0.0),
        310 => ctx.time.set_scale(1.0),
        _ => {}
    }
}

fn game() -> Game {
    let game = Game::new("Yard").plugin(Physics::default()).on_start(build);
    // After the step, so that what it changes waits in the state between two ticks.
    game.system(Phase::Late, disturb)
}

/// The hash after each tick of a run that is never interrupted.
fn straight_run() -> Vec<u64> {
    let mut simulation = Simulation::new(game()).unwrap();
    let (mut hashes, mut asleep, mut turns) = (vec![simulation.state_hash()], 0, [0, 0]);
    for _ in 0..TICKS {
        simulation.run(1);
        hashes.push(simulation.state_hash());
        let now =
            simulation.world().read::<&Body>().into_iter().filter(|it| it.is_asleep()).count();
        turns[usize::from(now > asleep)] += usize::from(now != asleep);
        asleep = now;
    }
    assert!(turns[0] >= 6 && turns[1] >= 6, "too few wake or fall asleep: {turns:?}");
    assert_eq!(simulation.take_faults(), []);
    hashes
}

#[test]
fn a_rollback_from_any_tick_forgets_a_different_future() {
    let (hashes, mut simulation) = (straight_run(), Simulation::new(game()).unwrap());
    for tick in (0..TICKS).step_by(3) {
        let snapshot = simulation.snapshot();
        let world = simulation.world_mut();
        let all = Vec::from_iter(world.read::<Entity>().with::<Collider>());
        world.despawn(all[tick as usize / 3 % all.len()]);
        world.spawn((Position(vec2(tick as f32, -30.0)), Body::dynamic(), Collider::circle(40.0)));
        simulation.run(tick % 4);
        simulation.restore(&snapshot);
        simulation.run(3);
        assert_eq!(simulation.state_hash(), hashes[tick as usize + 3], "from tick {tick}");
    }
}

#[test]
fn a_fresh_simulation_takes_over_from_a_snapshot_or_a_save_at_any_tick() {
    let (hashes, mut simulation) = (straight_run(), Simulation::new(game()).unwrap());
    for (turn, tick) in (0..TICKS).step_by(5).enumerate() {
        let mut fresh = Simulation::new(game()).unwrap();
        if turn % 2 == 0 {
            fresh.restore(&simulation.snapshot());
        } else {
            fresh.load(&simulation.record().unwrap(), &Load::strict()).unwrap();
        }
        simulation = fresh;
        simulation.run(5);
        assert_eq!(simulation.state_hash(), hashes[tick as usize + 5], "from tick {tick}");
    }
}

#[test]
fn the_checks_of_determinism_and_of_saves_pass() {
    let mut test = Harness::new(game());
    test.check_determinism(90).unwrap();
    test.check_saves(170).unwrap();
}
