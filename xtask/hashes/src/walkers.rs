//! The character controller: in 2D as entities, over tiles, a curve and moving platforms, and in 3D
//! as a function, among blocks. Random pads steer both.

use engine_core::*;
use engine_physics::*;
use serde::{Deserialize, Serialize};

use crate::digest::Digest;

const TICKS: u64 = 3000;
/// Platforms turn round after this many ticks.
const STROKE: u64 = 100;

#[derive(Clone, Default, Serialize, Deserialize)]
struct Pad {
    run: Vec2,
    jump: bool,
}

impl Pad {
    fn fiddle(&mut self, rng: &mut Rng) {
        if rng.chance(0.025) {
            self.run = rng.direction() * 1.5;
        }
        self.jump ^= rng.chance(if self.jump { 0.08 } else { 0.02 });
    }
}

/// In how many steps each thing happened.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Tally {
    jumps: u32,
    rides: u32,
    drops: u32,
    walls: u32,
    ceilings: u32,
    crushes: u32,
    climbs: u32,
}

impl Tally {
    /// A scene in which nothing happens would hash alike everywhere too.
    fn check(&self) {
        let Self { jumps, rides, drops, walls, ceilings, crushes, climbs } = *self;
        let least = [jumps, rides, drops, walls, ceilings, crushes, climbs].into_iter().min();
        assert!(least > Some(5), "the walkers have gone quiet: {self:?}");
    }
}

pub(crate) fn hash(game: Game) -> u64 {
    let (mut simulation, mut digest) = (Simulation::new(game).unwrap(), Digest::new());
    digest.play_to(&mut simulation, TICKS);
    simulation.world().resource::<Tally>().check();
    digest.0
}

fn game(name: &str) -> Game {
    Game::new(name)
        .seed(21)
        .plugin(Physics::default())
        .register::<Pad>("walkers.pad")
        .register::<Tally>("walkers.tally")
        .resource(Tally::default())
}

fn is_turning(ctx: &Ctx) -> bool {
    ctx.time.tick() % STROKE == STROKE - 1
}

pub(crate) fn flat() -> Game {
    game("Walkers").on_start(build_level).system(Phase::Update, steer)
}

fn build_level(world: &mut World, ctx: &mut Ctx) {
    let rows =
        ["24#", "#22.#", "#22.#", "#22.#", "#..###17.#", "#8.----10.#", r"#11./#\8.#", "24#"];
    let tiles = TileGrid::from_rows(Vec2::splat(16.0), rows).unwrap();
    world.spawn((Position::default(), Terrain::tiles(tiles)));
    let hill = Terrain::curve(70.0, 8.0, |x| 9.0 - 9.0 * math::cos(x * 0.09)).unwrap();
    world.spawn((Position(vec2(250.0, 112.0)), hill));
    world.spawn((Position(vec2(120.0, 112.0)), Collider::rect(vec2(30.0, 7.0))));

    let lift = Collider::rect(vec2(44.0, 6.0)).one_way();
    let press = Collider::rect(vec2(50.0, 30.0));
    for (at, velocity, outline) in
        [(vec2(340.0, 116.0), vec2(-13.0, -37.0), lift), (vec2(40.0, 30.0), vec2(0.0, 38.0), press)]
    {
        world.spawn((Position(at), Velocity(velocity), Body::kinematic(), outline));
    }
    for n in 0..7 {
        let outline = [Collider::rect(vec2(10.0, 18.0)), Collider::circle(7.0)][n % 2];
        // Some start in the tiles.
        let at = Position(vec2(ctx.rng.range(30.0..350.0), ctx.rng.range(40.0..110.0)));
        let walker = world.spawn((at, outline, Character::default(), Pad::default()));
        match n {
            0..6 => world.insert(walker, Platformer::default()),
            _ => world.insert(walker, TopDown::default()),
        };
    }
}

fn steer(world: &mut World, ctx: &mut Ctx) {
    if is_turning(ctx) {
        world.query::<&mut Velocity>().with::<Body>().for_each(|velocity| velocity.0 *= -1.0);
    }
    for (pad, motor) in world.query::<(&mut Pad, &mut TopDown)>() {
        pad.fiddle(ctx.rng);
        motor.run(pad.run);
    }
    world.with_resource(|world, tally: &mut Tally| {
        for (pad, motor, it) in world.query::<(&mut Pad, &mut Platformer, &mut Character)>() {
            pad.fiddle(ctx.rng);
            motor.run(pad.run.x);
            motor.jump(pad.jump);
            if it.ground().is_some_and(|ground| ground.one_way) && ctx.rng.chance(0.03) {
                it.drop_through();
                tally.drops += 1;
            }
            tally.jumps += u32::from(motor.jumped());
            tally.rides += u32::from(it.ground().is_some_and(|on| on.velocity != Vec2::ZERO));
            tally.climbs += u32::from(it.ground().is_some_and(|on| on.normal.x != 0.0));
            tally.walls += u32::from(it.wall().is_some());
            tally.ceilings += u32::from(it.ceiling().is_some());
            tally.crushes += u32::from(it.is_crushed());
        }
    });
}

#[derive(Clone, Serialize, Deserialize)]
struct Hall(Vec<Block>);

#[derive(Clone, Serialize, Deserialize)]
struct Pose {
    position: Vec3,
    velocity: Vec3,
}

pub(crate) fn solid() -> Game {
    let sides = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
    let walls = sides.map(|side| Block::new(side * 13.0 + Vec3::Y * 3.0, Vec3::splat(20.0)));
    let things = [
        Block::new(vec3(-2.0, 0.0, 0.0), vec3(2.0, 0.5, 6.0)),
        Block::new(vec3(2.0, -0.2, 2.0), vec3(2.5, 0.2, 2.5))
            .one_way()
            .velocity(vec3(-0.4, 1.1, 0.0)),
        Block::new(vec3(2.0, 3.0, -2.0), vec3(2.0, 1.0, 2.0)).velocity(vec3(0.0, -0.7, 0.0)),
    ];
    let enter = |world: &mut World, ctx: &mut Ctx| {
        for _ in 0..6 {
            let at = ctx.rng.direction() * 2.0;
            let pose = Pose { position: vec3(at.x, 0.8, at.y), velocity: Vec3::ZERO };
            world.spawn((pose, Character3::default(), Platformer::in_meters(), Pad::default()));
        }
    };
    game("Walkers in 3D")
        .register::<Hall>("walkers.hall")
        .register::<Pose>("walkers.pose")
        .resource(Hall(walls.chain(things).collect()))
        .on_start(enter)
        .system(Phase::Update, walk_the_hall)
}

fn walk_the_hall(world: &mut World, ctx: &mut Ctx) {
    let (dt, mut tally) = (ctx.time.dt(), world.resource::<Tally>().clone());
    world.with_resource(|world, Hall(blocks): &mut Hall| {
        type Walker<'a> = (&'a mut Pad, &'a mut Platformer, &'a mut Character3, &'a mut Pose);
        for (pad, motor, it, Pose { position, velocity }) in world.query::<Walker>() {
            pad.fiddle(ctx.rng);
            motor.run3(vec3(pad.run.x, 0.0, pad.run.y));
            motor.jump(pad.jump);
            if it.ground().is_some_and(|ground| ground.one_way) && ctx.rng.chance(0.03) {
                it.drop_through();
                tally.drops += 1;
            }
            let (height, was_grounded) = (position.y, it.is_grounded());
            motor.drive3(it, velocity, dt).unwrap();
            it.step(position, velocity, blocks, dt).unwrap();
            tally.jumps += u32::from(motor.jumped());
            tally.rides += u32::from(it.ground().is_some_and(|on| on.velocity != Vec3::ZERO));
            tally.climbs += u32::from(was_grounded && position.y > height + 0.2);
            tally.walls += u32::from(it.wall().is_some());
            tally.ceilings += u32::from(it.ceiling().is_some());
            tally.crushes += u32::from(it.is_crushed());
        }
        for block in blocks {
            block.center += block.velocity * dt;
            block.velocity *= if is_turning(ctx) { -1.0 } else { 1.0 };
        }
    });
    world.insert_resource(tally);
}
