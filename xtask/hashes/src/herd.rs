//! All of `engine-ai`: a herd on a flow field that is rebuilt in slices, and wolves that sense it.

use engine_ai::*;
use engine_core::*;

use crate::digest::Digest;

pub(crate) fn hash() -> u64 {
    let (mut simulation, mut digest) = (Simulation::new(game()).unwrap(), Digest::new());
    digest.play_to(&mut simulation, 3000);
    let tally = simulation.world().resource::<Tally>().0;
    assert!(tally.iter().all(|&count| count > 10), "too little has happened: {tally:?}");
    digest.0
}

/// Of sightings, losses, sounds heard and paths found.
#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
struct Tally([u32; 4]);

pub(crate) fn game() -> Game {
    Game::new("Herd")
        .register::<Tally>("herd.tally")
        .resource(Tally::default())
        .resource(FlowField::default())
        .on_start(graze)
        .system(Phase::Update, lead)
        .system(Phase::Update, hunt)
        .plugin(Ai::default())
        .system(Phase::Physics, walk)
}

fn somewhere(grid: &CostGrid, rng: &mut Rng) -> Vec2 {
    grid.nearest_open(rng.direction() * 300.0 * rng.unit()).unwrap()
}

fn graze(world: &mut World, ctx: &mut Ctx) {
    let rng = &mut *ctx.rng;
    let grid =
        CostGrid::from_fn(32, 32, 19.3, |_| if rng.chance(0.08) { 0 } else { rng.range(1..4) });
    let grid = grid.unwrap().at(Vec2::splat(-300.1)).unwrap();
    let mut spawn = |speed| {
        world
            .spawn((Position(somewhere(&grid, rng)), Steering::new(speed, 7.0).acceleration(500.0)))
    };
    let (sheep, wolves, others) =
        ([70.0; 40].map(&mut spawn), [90.0; 4].map(&mut spawn), [60.0; 3].map(spawn));
    for sheep in sheep {
        world.insert_all(sheep, (FollowFlow::default(), Flock::new(30.0), Noticeable::default()));
        world.insert(sheep, Evade::new(wolves[0], 60.0));
    }
    for wolf in wolves {
        world.insert_all(wolf, (Senses::new(90.0, 1.7).memory(1.5), Wander::new(1.0).weight(0.2)));
    }
    world.insert_all(others[0], (Pursue::new(sheep[0], 1.0), Avoid::new(4.0, 30.0)));
    world.insert_all(others[1], (Arrive::new(sheep[1], 25.0), Obstacle(12.0)));
    world.insert_all(others[2], (Seek::new(Vec2::ZERO), Flee::new(others[0], 80.0).weight(2.0)));
    world.insert_resource(grid);
}

fn lead(world: &mut World, ctx: &mut Ctx) {
    let mut grid = world.resource::<CostGrid>().clone();
    if ctx.rng.chance(0.05) {
        grid.set(grid.cell_at(somewhere(&grid, ctx.rng)), ctx.rng.range(0..6));
        ctx.events.send(Disturbance::new(somewhere(&grid, ctx.rng), 150.0));
    }
    let mut rng = ctx.rng.fork(ctx.time.tick() / 240);
    let goals = [(); 2].map(|()| somewhere(&grid, &mut rng));
    world.resource_mut::<FlowField>().update(&grid, goals, 60).unwrap();
    world.insert_resource(grid);
}

fn hunt(world: &mut World, ctx: &mut Ctx) {
    let (grid, mut finder) = (world.resource::<CostGrid>(), world.lend_scratch::<PathFinder>());
    let mut paths = 0;
    for (wolf, at, knows) in world.read::<(Entity, &Position, &Awareness)>() {
        let is_idle = world.get::<FollowPath>(wolf).is_none_or(FollowPath::is_finished);
        if is_idle || ctx.rng.chance(0.01) {
            let to = knows.memories().last().map_or_else(|| somewhere(grid, ctx.rng), |it| it.at);
            if let Ok(path) = finder.find(grid, at.0, to) {
                ctx.commands.insert(wolf, FollowPath::new(path.smoothed(grid, 5.0)));
                paths += 1;
            }
        }
    }
    let events = &ctx.events;
    let news = [
        events.read::<Spotted>().len(),
        events.read::<Lost>().len(),
        events.read::<Heard>().len(),
        paths,
    ];
    world.resource_mut::<Tally>().0.iter_mut().zip(news).for_each(|(sum, it)| *sum += it as u32);
}

fn walk(world: &mut World, ctx: &mut Ctx) {
    let (walkers, rest) = world.query::<(&mut Position, &Velocity)>().with_rest();
    let grid = rest.resource::<CostGrid>();
    walkers.for_each(|(at, speed)| {
        at.0 = grid.slide(grid.nearest_open(at.0).unwrap(), speed.0 * ctx.time.dt());
    });
}
