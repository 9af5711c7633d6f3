//! Agents that follow what was found, among walls and each other.

use engine_ai::*;
use engine_core::*;

fn stage(grid: &CostGrid) -> Harness {
    let walk = |world: &mut World, ctx: &mut Ctx| {
        let (agents, rest) = world.query::<(&mut Position, &Velocity)>().with_rest();
        agents.for_each(|(at, speed)| {
            at.0 = rest.resource::<CostGrid>().slide(at.0, speed.0 * ctx.time.dt())
        });
    };
    Harness::new(
        Game::new("Maze").resource(grid.clone()).plugin(Ai::default()).system(Phase::Physics, walk),
    )
}

#[test]
fn by_path_or_field_an_agent_comes_to_rest_on_its_goal_at_any_scale_and_while_avoiding() {
    let mut mazes = 0;
    for (seed, (cell, speed)) in
        (0..30).zip([(20.0, 150.0), (1.0, 7.5), (4.0, 100.0)].into_iter().cycle())
    {
        let mut rng = Rng::new(seed);
        let grid = CostGrid::from_fn(24, 24, cell, |_| u8::from(rng.chance(0.75))).unwrap();
        let [from, to] = [1.5, 21.5].map(|it| grid.nearest_open(Vec2::splat(it * cell)).unwrap());
        let Ok(path) = PathFinder::default().find(&grid, from, to) else { continue };
        let (mut test, steering) = (stage(&grid), Steering::new(speed, 8.0));
        let (world, avoid) = (test.world_mut(), Avoid::new(cell / 4.0, 2.0 * cell));
        world.insert_resource(FlowField::new(&grid, [to]).unwrap());
        world.spawn((
            Position(from),
            steering,
            avoid,
            FollowPath::new(path.smoothed(&grid, 0.3 * cell)),
        ));
        world.spawn((Position(from), steering, avoid, FollowFlow::default()));
        let rests =
            |(at, speed): (&Position, &Velocity)| at.distance(to) < 0.1 && speed.0 == Vec2::ZERO;
        test.run(1)
            .run_until(2000, |world| world.read::<(&Position, &Velocity)>().into_iter().all(rests));
        mazes += 1;
    }
    assert!(mazes > 20);
}

#[test]
fn a_crowd_on_one_path_does_not_lock_itself_round_a_corner() {
    let mut grid = CostGrid::new(40, 30, 20.0).unwrap();
    grid.fill(Rect::centered(vec2(400.0, 300.0), vec2(40.0, 400.0)), CostGrid::WALL);
    let (mut test, mut rng) = (stage(&grid), Rng::new(1));
    for _ in 0..50 {
        let from = vec2(100.0, 300.0) + rng.direction() * 60.0 * rng.unit();
        let path = PathFinder::default()
            .find(&grid, from, vec2(700.0, 300.0))
            .unwrap()
            .smoothed(&grid, 6.0);
        test.world_mut().spawn((
            Position(from),
            Steering::new(150.0, 8.0),
            FollowPath::new(path),
            Flock::apart(16.0),
        ));
    }
    test.run_until(1800, |world| world.read::<&Position>().into_iter().all(|at| at.x > 600.0));
}
