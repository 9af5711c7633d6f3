//! The rest of the solver, on a shooting range: crates fall on terrain and go to sleep, and a turret
//! finds them by casts and wakes them with fast shots. There is a lift, and a beam that senses.

use engine_core::*;
use engine_physics::*;
use serde::{Deserialize, Serialize};

use crate::digest::Digest;

const TURRET: Vec2 = vec2(160.0, 20.0);
const CRATES: u32 = 1 << 1;
const SHOT_SPEED: f32 = 5000.0;

#[derive(Clone, Serialize, Deserialize)]
struct Life(Timer);

#[derive(Clone, Serialize, Deserialize)]
struct Crate {
    was_asleep: bool,
}

#[derive(Clone, Serialize, Deserialize)]
struct Shot;

/// How often each thing happened.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Tally {
    sleeps: u32,
    wakings: u32,
    shots_fired: u32,
    hits_on_crates: u32,
    sensed: u32,
    ends: u32,
    on_terrain: u32,
    on_the_lift: u32,
    on_a_child: u32,
}

pub(crate) fn hash() -> u64 {
    let (mut simulation, mut digest) = (Simulation::new(game()).unwrap(), Digest::new());
    digest.play_to(&mut simulation, 3000);
    // A scene in which nothing happens would hash alike everywhere too.
    let it = simulation.world().resource::<Tally>();
    let states = [it.sleeps, it.wakings, it.shots_fired, it.hits_on_crates, it.sensed, it.ends];
    let mut counts = states.into_iter().chain([it.on_terrain, it.on_the_lift, it.on_a_child]);
    assert!(counts.all(|count| count > 5), "the range has gone quiet: {it:?}");
    digest.0
}

pub(crate) fn game() -> Game {
    Game::new("Range")
        .seed(13)
        .plugin(Physics::default())
        .register::<Life>("range.life")
        .register::<Crate>("range.crate")
        .register::<Shot>("range.shot")
        .register::<Tally>("range.tally")
        .resource(Tally::default())
        .on_start(build)
        .system(Phase::Update, supply)
        .system(Phase::Update, shoot)
        .system(Phase::Late, count)
}

fn build(world: &mut World, _: &mut Ctx) {
    let tiles = TileGrid::from_rows(Vec2::splat(16.0), ["..---", "", "", r"\", "10#"]).unwrap();
    world.spawn((Position(vec2(0.0, 120.0)), Terrain::tiles(tiles).friction(0.8)));
    let dunes = Terrain::curve(160.0, 20.0, |x| 6.0 - 6.0 * math::cos(x * 0.08)).unwrap();
    world.spawn((Position(vec2(160.0, 184.0)), dunes.friction(0.8)));
    let fence = [(0.0, 0.0), (320.0, 0.0), (320.0, 200.0), (0.0, 200.0), (0.0, 0.0)];
    let fence = Terrain::chain(fence.map(Vec2::from)).unwrap().restitution(0.5);
    world.spawn((Position::default(), fence));
    world.spawn((Position(vec2(160.0, 70.0)), Collider::rect(vec2(320.0, 1.0)).sensor()));
    let lift = Collider::rect(vec2(60.0, 6.0)).friction(1.0);
    world.spawn((Position(vec2(260.0, 120.0)), Velocity::default(), Body::kinematic(), lift));
}

fn supply(world: &mut World, ctx: &mut Ctx) {
    let now = ctx.time.seconds();
    for (velocity, _) in
        world.query::<(&mut Velocity, &Body)>().into_iter().filter(|it| it.1.is_kinematic())
    {
        velocity.0 = vec2(12.0 * math::cos(now), 25.0 * math::cos(1.3 * now));
    }
    for (entity, Life(timer)) in world.query::<(Entity, &mut Life)>() {
        if timer.tick(ctx.time) {
            ctx.commands.despawn(entity);
        }
    }
    if !ctx.time.tick().is_multiple_of(45) {
        return;
    }
    let rng = &mut *ctx.rng;
    let size = vec2(rng.range(8.0..20.0), rng.range(8.0..20.0));
    let body = Body::dynamic().damping(rng.range(0.0..2.0)).gravity_scale(rng.range(0.6..1.4));
    let at = Position(vec2(rng.range(25.0..295.0), 45.0));
    let outline = Collider::rect(size).friction(0.8).layer(CRATES);
    let thing =
        world.spawn((at, body, outline, Crate { was_asleep: false }, Life(Timer::once(9.0))));
    if rng.chance(0.4) {
        let foot = Collider::circle(4.0).friction(0.8).layer(CRATES);
        world.spawn_child(thing, (Offset::at(size * 0.5), foot));
    }
}

/// Each kind of query decides something, so that a different answer gives a different state.
fn shoot(world: &mut World, ctx: &mut Ctx) {
    if ctx.time.tick() % 100 != 99 {
        return;
    }
    let space = Space::of(world);
    let spot = vec2(ctx.rng.range(0.0..320.0), 180.0);
    let Some(target) = space.nearest(spot).mask(CRATES).first().unwrap() else { return };
    for hit in space.circle(target.point, 25.0).mask(CRATES).all().unwrap() {
        world.get_mut::<Body>(hit.body).unwrap().apply_impulse(hit.normal * -2000.0);
    }
    let Some(sight) = space.ray(TURRET, target.point - TURRET).first().unwrap() else { return };
    let Some(path) = space.circle(TURRET, 2.0).to(sight.point).first().unwrap() else { return };
    let velocity = Velocity((path.point - TURRET).normalize_or(Vec2::Y) * SHOT_SPEED);
    let life = Life(Timer::once(0.2 + sight.distance * 1e-3));
    let outline = Collider::circle(2.0).restitution(0.5);
    world.spawn((Position(TURRET), velocity, Body::dynamic(), outline, Shot, life));
    world.resource_mut::<Tally>().shots_fired += 1;
}

fn count(world: &mut World, ctx: &mut Ctx) {
    world.with_resource(|world, tally: &mut Tally| {
        for (body, thing) in world.query::<(&Body, &mut Crate)>() {
            tally.sleeps += u32::from(body.is_asleep() && !thing.was_asleep);
            tally.wakings += u32::from(!body.is_asleep() && thing.was_asleep);
            thing.was_asleep = body.is_asleep();
        }
        for began in ctx.events.read::<ContactBegan>() {
            let either = |is: &dyn Fn(Entity) -> bool| {
                u32::from(!began.sensor && (is(began.entity) || is(began.other)))
            };
            tally.sensed += u32::from(began.sensor && world.has::<Shot>(began.other));
            tally.hits_on_crates +=
                either(&|it| world.has::<Shot>(it)) & either(&|it| world.has::<Crate>(it));
            tally.on_terrain += either(&|it| world.has::<Terrain>(it));
            tally.on_the_lift += either(&|it| world.get(it).is_some_and(Body::is_kinematic));
            tally.on_a_child += either(&|it| world.has::<Offset>(it));
        }
        tally.ends += ctx.events.read::<ContactEnded>().len() as u32;
    });
}
