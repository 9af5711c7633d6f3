//! Each behaviour by what it leads to, and their sum.

use engine_ai::*;
use engine_core::*;

use crate::grid::drawn;
use crate::steering::{game, stage};

const NIMBLE: Steering = Steering::new(100.0, 1000.0);

fn place(test: &Harness, entity: Entity) -> Vec2 {
    test.world().get::<Position>(entity).unwrap().0
}

fn velocity(test: &Harness, entity: Entity) -> Vec2 {
    test.world().get::<Velocity>(entity).unwrap().0
}

/// Where it is after each tick.
fn trail(test: &mut Harness, entity: Entity, ticks: u32) -> Vec<Vec2> {
    (0..ticks).map(|_| place(test.run(1), entity)).collect()
}

#[test]
fn wishes_are_summed_by_weight_and_kept_within_the_top_speed() {
    let (east, south) = (vec2(500.0, 0.0), vec2(0.0, 500.0));
    let first_velocity =
        |(mut test, agent): (Harness, Entity)| velocity(test.run(1), agent).round();
    assert_eq!(
        first_velocity(stage(game(), (NIMBLE, Seek::new(east).weight(0.3), Urge(vec2(0.0, 0.4))))),
        vec2(30.0, 40.0)
    );
    let both = (NIMBLE, Seek::new(east).weight(3.0), Flee::new(south, 900.0).weight(4.0));
    assert_eq!(first_velocity(stage(game(), both)), vec2(60.0, -80.0));
    assert_eq!(
        first_velocity(stage(game(), (NIMBLE.toward(east), Urge(vec2(-0.75, 0.0))))),
        vec2(25.0, 0.0)
    );
    assert_eq!(first_velocity(stage(game(), (NIMBLE, Seek::new(Goal::None)))), Vec2::ZERO);
}

#[test]
fn no_mix_of_behaviours_passes_the_limits_of_force_and_turn_rate() {
    let steering = Steering::new(200.0, 3.0).acceleration(300.0);
    let wild = (
        steering,
        Wander::new(9.0).weight(50.0),
        Flee::new(Vec2::ZERO, 60.0).weight(90.0),
        Seek::new(Vec2::ZERO).weight(40.0),
    );
    let (mut test, agent) = stage(game(), wild);
    let mut sample = || {
        (
            velocity(test.run(1), agent),
            Vec2::from_angle(test.world().get::<Rotation>(agent).unwrap().0),
        )
    };
    let samples = Vec::from_iter((0..600).map(|_| sample()));
    let most = |read: fn(&[(Vec2, Vec2)]) -> f32| samples.windows(2).map(read).fold(0.0, f32::max);
    assert!((most(|it| it[0].0.distance(it[1].0)) - 5.0).abs() < 1e-3);
    assert!((most(|it| it[0].1.angle_to(it[1].1).abs()) - 0.05).abs() < 1e-3);
    assert!(most(|it| it[0].0.length()) <= 200.001);
}

#[test]
fn an_arrival_stops_on_the_spot_however_clumsy_the_agent() {
    for steering in
        [NIMBLE, Steering::new(300.0, 1.5), Steering::new(300.0, 6.0).acceleration(200.0)]
    {
        for (goal, slowing) in
            [(vec2(400.0, 0.0), 0.0), (vec2(400.0, 0.0), 80.0), (vec2(-20.0, 30.0), 40.0)]
        {
            let (mut test, agent) =
                stage(game(), (steering, Rotation(0.0), Arrive::new(goal, slowing)));
            let trail = trail(&mut test, agent, 900);
            assert!(trail.iter().all(|at| at.x < 400.1), "it overshot: {steering:?} {slowing}");
            assert!(
                trail[899].distance(goal) < 0.1 && velocity(&test, agent) == Vec2::ZERO,
                "{steering:?} {}",
                trail[899]
            );
        }
    }
}

#[test]
fn one_that_flees_calms_down_at_its_range_even_from_on_top_of_the_threat() {
    let (mut test, agent) = stage(game(), (NIMBLE, Flee::new(Vec2::ZERO, 150.0)));
    assert!((149.0..=150.0).contains(&place(test.run(400), agent).length()));
}

#[test]
fn a_pursuer_cuts_off_what_a_seeker_trails() {
    let ticks_to_catch = |add: fn(&mut World, Entity, Entity) -> bool| {
        let (mut test, hunter) = stage(game(), (NIMBLE,));
        let prey = test.world_mut().spawn((Position(vec2(300.0, 0.0)), Velocity(vec2(0.0, 80.0))));
        add(test.world_mut(), hunter, prey);
        test.run_until(1000, |world| {
            world.get::<Position>(hunter).unwrap().distance(world.get::<Position>(prey).unwrap().0)
                < 1.5
        })
    };
    // A triangle of 300, 400 and 500 takes 5 seconds. The pursuit curve takes 300 · 100 / (100² - 80²).
    assert!(
        (297..=301)
            .contains(&ticks_to_catch(|world, it, prey| world.insert(it, Pursue::new(prey, 9.0))))
    );
    assert!(
        (490..=505).contains(&ticks_to_catch(|world, it, prey| world.insert(it, Seek::new(prey))))
    );
}

#[test]
fn one_that_evades_sidesteps_what_runs_down_one_that_flees() {
    let closest = |add: fn(&mut World, Entity, Entity) -> bool| {
        let (mut test, agent) = stage(game(), (NIMBLE,));
        let train =
            test.world_mut().spawn((Position(vec2(-400.0, 0.0)), Velocity(vec2(300.0, 0.0))));
        add(test.world_mut(), agent, train);
        (0..300)
            .map(|_| place(test.run(1), agent).distance(place(&test, train)))
            .fold(f32::MAX, f32::min)
    };
    assert!(closest(|world, it, train| world.insert(it, Flee::new(train, 250.0))) < 4.0);
    assert!(closest(|world, it, train| world.insert(it, Evade::new(train, 250.0))) > 60.0);
}

#[test]
fn wanderers_drift_as_far_at_any_tick_rate_and_leave_the_games_random_numbers_alone() {
    #[derive(Clone)]
    struct Drawn(u64);
    for rate in [20, 240] {
        let draw = |world: &mut World, ctx: &mut Ctx| world.insert_resource(Drawn(ctx.rng.bits()));
        let [mut test, mut empty] =
            [(); 2].map(|()| Harness::new(game().tick_rate(rate).system(Phase::Late, draw)));
        (0..500).for_each(|_| {
            _ = test.world_mut().spawn((Position::default(), NIMBLE, Wander::new(0.5)))
        });
        let headings = test.run(rate.into()).world().read::<&Rotation>().into_iter();
        let spread = (headings.map(|it| it.0 * it.0).sum::<f32>() / 500.0).sqrt();
        assert!((spread - 0.5).abs() < 0.05, "{spread}");
        assert_eq!(
            test.world().resource::<Drawn>().0,
            empty.run(rate.into()).world().resource::<Drawn>().0
        );
    }
}

#[test]
fn a_path_is_walked_point_by_point_to_a_stop_or_round_again() {
    let points = [
        vec2(100.0, 0.0),
        vec2(100.0, 0.0),
        vec2(100.0, 80.0),
        vec2(90.0, 10.0),
        vec2(-40.0, 10.0),
    ];
    for steering in [Steering::new(900.0, 20.0), Steering::new(120.0, 3.0).acceleration(300.0)] {
        let (mut test, agent) = stage(game(), (steering, FollowPath::new(points)));
        let mut trail = trail(&mut test, agent, 900).into_iter();
        assert!(
            points[1..].iter().all(|point| trail.any(|at| at.distance(*point) <= 9.0)),
            "{steering:?}"
        );
        assert!(test.world().get::<FollowPath>(agent).unwrap().is_finished());
        assert!(place(&test, agent).distance(points[4]) < 0.1);
    }
    let (mut test, agent) =
        stage(game(), (NIMBLE, FollowPath::new([vec2(0.0, 0.0), vec2(104.0, 0.0)]).looping()));
    assert_eq!(
        trail(&mut test, agent, 600)
            .windows(2)
            .filter(|it| it[0].x < 50.0 && it[1].x >= 50.0)
            .count(),
        5
    );
    for nowhere in [vec![], vec![Vec2::ZERO; 3]] {
        let (mut test, agent) = stage(game(), (NIMBLE, FollowPath::new(nowhere).looping()));
        assert_eq!(place(test.run(5), agent), Vec2::ZERO);
    }
}

#[test]
fn each_agent_follows_its_own_field_round_the_walls() {
    let grid = drawn(&["..#....", "..#.##.", "....#..", "..###.."]).at(Vec2::splat(-5.0)).unwrap();
    let (far, near) = (vec2(51.0, 28.0), vec2(30.0, 0.0));
    let steering = Steering::new(40.0, 20.0);
    let (mut test, first) = stage(
        game().resource(FlowField::new(&grid, [far]).unwrap()),
        (steering, FollowFlow::default()),
    );
    let other = test.world_mut().spawn((FlowField::new(&grid, [near]).unwrap(),));
    let second = test.world_mut().spawn((Position::default(), steering, FollowFlow::of(other)));
    assert!(trail(&mut test, first, 400).into_iter().all(|at| grid.is_open(at)));
    assert!(place(&test, first).distance(far) < 0.1 && place(&test, second).distance(near) < 0.1);
}

#[test]
fn obstacles_and_walls_dead_ahead_are_gone_round() {
    let goal = vec2(500.0, 0.0);
    let agent = (
        Steering::new(100.0, 5.0).acceleration(600.0),
        Arrive::new(goal, 30.0),
        Avoid::new(8.0, 60.0),
    );
    let (mut test, entity) = stage(game(), agent);
    let rocks = [(vec2(150.0, 0.0), 40.0), (vec2(330.0, 30.0), 30.0), (vec2(330.0, -30.0), 30.0)];
    rocks
        .into_iter()
        .for_each(|(at, radius)| _ = test.world_mut().spawn((Position(at), Obstacle(radius))));
    let way = trail(&mut test, entity, 900);
    assert!(way.iter().all(|at| rocks.iter().all(|rock| at.distance(rock.0) > rock.1 + 6.0)));
    assert!(way[899].distance(goal) < 0.1, "{}", way[899]);

    let mut grid = CostGrid::new(80, 60, 10.0).unwrap().at(vec2(-100.0, -300.0)).unwrap();
    grid.fill(Rect::centered(vec2(250.0, 0.0), vec2(40.0, 160.0)), CostGrid::WALL);
    let (mut test, entity) = stage(game().resource(grid.clone()), agent);
    let way = trail(&mut test, entity, 900);
    assert!(
        way.iter().all(|&at| grid.is_open(at)) && way[899].distance(goal) < 0.1,
        "{}",
        way[899]
    );
}

#[test]
fn a_bad_behaviour_is_refused_as_it_enters_and_reported_if_it_is_written() {
    let (mut test, agent) = stage(game(), (NIMBLE, Seek::new(Vec2::X * 90.0), Flock::new(9.0)));
    let world = test.world_mut();
    for (refusal, words) in [
        (world.try_insert(agent, Flee::new(Vec2::ZERO, f32::INFINITY)), "the range is inf"),
        (world.try_insert(agent, Arrive::new(Vec2::NAN, 1.0)), "must be finite"),
        (world.try_insert(agent, FollowPath::new([Vec2::NAN])), "a point is"),
        (world.try_insert(agent, Wander::new(1.0).weight(-1.0)), "the weight is -1"),
        (world.try_insert(agent, Senses::default().every(0)), "every 0 ticks"),
    ] {
        assert!(refusal.unwrap_err().to_string().contains(words), "{words}");
    }
    world.get_mut::<Flock>(agent).unwrap().radius = f32::NAN;
    assert!(test.run_to_fault(1)[0].to_string().contains("the `Flock` of"));
    assert_eq!(velocity(&test, agent), vec2(100.0, 0.0));
}
