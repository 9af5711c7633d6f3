//! All of `engine-world`: two observers who cross their own tracks, over noise, as a zone closes.

use engine_core::*;
use engine_world::*;

use crate::digest::Digest;

pub(crate) fn hash() -> u64 {
    let (mut simulation, mut digest) = (Simulation::new(game()).unwrap(), Digest::new());
    digest.play_to(&mut simulation, 3000);
    let world = simulation.world();
    assert!(world.resource::<Chunks>().parked() > 50 && world.read::<&Streamed>().count() > 5);
    assert_eq!(world.resource::<Zone>().now().stage, ZoneStage::Closed);
    digest.0
}

pub(crate) fn game() -> Game {
    Game::new("Trek")
        .register::<Zone>("trek.zone")
        .plugin(Streaming::flat(97.3).budget(2).max_chunks(14).generate(sow).decorate(mark))
        .on_start(set_out)
        .system(Phase::Update, roam)
}

fn set_out(world: &mut World, ctx: &mut Ctx) {
    for radius in [60.0, 130.0] {
        world.spawn((Position::default(), Observer::new(radius)));
    }
    let phases = [400.0, 150.0, 33.3].map(|it| ZonePhase::new(4.1, 7.7, it).damage(0.3));
    let start = Ring { center: vec2(-31.0, 17.0), radius: 700.0 };
    world.insert_resource(Zone::new(start, phases, ctx.rng).unwrap());
}

fn sow(world: &mut World, ctx: &mut Ctx, site: &mut Site) {
    let (noise, at) = (Noise::new(ctx.rng.fork("hills"), 310.0).octaves(3), site.random_point());
    let velocity = vec2(noise.at(at), noise.at3(at.extend(site.corner.x))) * 60.0;
    let beast = world.spawn((Position(at), Velocity(velocity), Rotation(0.0), Streamed));
    world.spawn_child(beast, (Offset::at(Vec2::X * noise.scatter(at.as_ivec2())),));
}

fn mark(world: &mut World, _: &mut Ctx, site: &mut Site) {
    world.spawn((Position(site.random_point()), Scenery));
}

fn roam(world: &mut World, ctx: &mut Ctx) {
    world.resource_mut::<Zone>().tick(ctx.time);
    let (zone, dt) = (world.resource::<Zone>().now(), ctx.time.dt());
    for (at, observer) in world.query::<(&mut Position, &Observer)>() {
        let angle = ctx.time.seconds() * observer.load / 200.0;
        at.0 = vec2(math::sin(angle), math::sin(1.6 * angle)) * 480.0;
    }
    for (at, speed, harm) in world.query::<(&mut Position, &Velocity, &mut Rotation)>() {
        (at.0, harm.0) = (at.0 + speed.0 * dt, harm.0 + zone.damage(at.0, dt));
    }
}
