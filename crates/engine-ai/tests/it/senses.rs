use std::f32::consts::TAU;

use engine_ai::*;
use engine_core::{Rng, *};
use proptest::prelude::*;

use crate::grid::*;

/// Each event, with its tick.
#[derive(Clone, Default)]
struct Log(Vec<(u64, &'static str, Entity, Vec2)>);

fn game(ai: Ai) -> Game {
    Game::new("Watch").resource(Log::default()).plugin(ai).system(Phase::Late, |world, ctx| {
        let (Log(log), tick, events) = (world.resource_mut(), ctx.time.tick(), &mut ctx.events);
        log.extend(events.read().iter().map(|it: &Spotted| (tick, "spotted", it.by, it.at)));
        log.extend(events.read().iter().map(|it: &Lost| (tick, "lost", it.by, it.at)));
        log.extend(events.read().iter().map(|it: &Heard| (tick, "heard", it.by, it.at)));
        log.extend(events.read().iter().map(|it: &Forgotten| (tick, "forgotten", it.by, it.at)));
        world
            .remove_resource::<Vec<Disturbance>>()
            .into_iter()
            .flatten()
            .for_each(|it| events.send(it));
    })
}

fn news(test: &mut Harness) -> Vec<(u64, &'static str, Vec2)> {
    test.world_mut().resource_mut::<Log>().0.drain(..).map(|it| (it.0, it.1, it.3)).collect()
}

fn knows(test: &Harness, guard: Entity) -> &Awareness {
    test.world().get(guard).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(96))]
    #[test]
    fn what_is_seen_and_heard_is_what_brute_force_finds(grid in any_grid(), seed: u64) {
        let (rng, span) = (&mut Rng::new(seed), grid.bounds().size().length());
        let mut test = Harness::new(game(Ai::default()).resource(grid.clone()));
        let all = Vec::from_iter((0..40).map(|_| {
            let senses = Senses::new(rng.unit() * span, rng.range(0.1..7.0)).near(rng.unit() * 0.1 * span);
            let senses = senses.mask(rng.range(0..8)).every(rng.range(1..6)).capacity(rng.range(1..20));
            let senses = senses.hearing(rng.range(0.0..2.0)).through_walls(rng.unit());
            let parts = (Position(point_in(&grid, rng)), Rotation(rng.range(-9.0..9.0)), senses, Noticeable(rng.range(0..8)));
            (test.world_mut().spawn(parts), parts)
        }));
        let sound = Disturbance::new(point_in(&grid, rng), rng.unit() * span).by(all[0].0).layers(rng.range(1..8));
        test.world_mut().insert_resource(vec![sound]);
        test.run(5);
        for &(guard, (Position(eye), Rotation(heading), senses, _)) in &all {
            let is_seen = |&&(other, (Position(at), _, _, Noticeable(layers))): &&(Entity, (Position, Rotation, Senses, Noticeable))| {
                let turn = ((at - eye).to_angle() - heading + TAU / 2.0).rem_euclid(TAU) - TAU / 2.0;
                let is_in_cone = turn.abs() <= senses.field_of_view / 2.0 && at.distance(eye) <= senses.range;
                other != guard && layers & senses.mask != 0 && (is_in_cone || at.distance(eye) <= senses.near) && grid.is_clear(eye, at)
            };
            let mut truth = Vec::from_iter(all.iter().filter(is_seen).map(|it| (it.1.0.distance_squared(eye), it.0)));
            truth.sort_by(|a, b| a.0.total_cmp(&b.0));
            let seen = knows(&test, guard).memories().iter().filter(|it| it.is_seen).filter_map(|it| it.target);
            prop_assert_eq!(Vec::from_iter(seen), Vec::from_iter(truth.iter().map(|it| it.1).take(senses.capacity as usize)));

            let reach = sound.radius * senses.hearing * if grid.is_clear(eye, sound.at) { 1.0 } else { senses.through_walls };
            let hears = guard != all[0].0 && sound.layers & senses.mask != 0 && eye.distance(sound.at) <= reach;
            let heard = test.world().resource::<Log>().0.iter().filter(|it| (it.1, it.2) == ("heard", guard));
            prop_assert_eq!(heard.count(), usize::from(hears));
        }
    }
}

#[test]
fn a_target_is_spotted_once_lost_once_and_remembered_where_it_was_until_that_fades() {
    let mut test = Harness::new(game(Ai::default()).resource(drawn(&[".....", "..#..", "....."])));
    let guard = test
        .world_mut()
        .spawn((Position(vec2(5.0, 15.0)), Senses::new(99.0, 3.0).every(1).memory(0.5)));
    let (open, hidden) = (vec2(25.0, 2.0), vec2(45.0, 15.0));
    let thief = test.world_mut().spawn((Position(open), Velocity(Vec2::X), Noticeable::default()));
    assert_eq!(news(test.run(10)), [(1, "spotted", open)]);
    test.world_mut().insert(thief, Position(hidden));
    assert_eq!(news(test.run(16)), [(11, "lost", open)]);
    let memory = *knows(&test, guard).of(thief).unwrap();
    assert!(
        !memory.is_seen
            && (memory.strength - 0.5).abs() < 1e-4
            && (memory.at, memory.velocity) == (open, Vec2::X)
    );
    assert!(matches!(news(test.run(30))[..], [(41..=42, "forgotten", _)]));

    test.world_mut().insert(thief, Position(open));
    test.run(1).world_mut().despawn(thief);
    assert_eq!(news(test.run(2)), [(57, "spotted", open), (58, "lost", open)]);
}

#[test]
fn a_sound_is_remembered_but_never_displaces_what_is_in_sight() {
    let mut test = Harness::new(game(Ai::default()));
    let guard =
        test.world_mut().spawn((Position::default(), Senses::new(99.0, 1.0).every(1).capacity(2)));
    let [seen, behind] = [50.0, -50.0]
        .map(|x| test.world_mut().spawn((Position(vec2(x, 0.0)), Noticeable::default())));
    let stone = Disturbance::new(vec2(0.0, 30.0), 40.0);
    test.world_mut().insert_resource(vec![stone.by(behind), stone.by(seen), stone]);
    let kept =
        Vec::from_iter(knows(test.run(2), guard).memories().iter().map(|it| (it.target, it.at)));
    assert_eq!(kept, [(Some(seen), vec2(50.0, 0.0)), (None, stone.at)]);

    test.world_mut().insert_resource(vec![Disturbance::new(Vec2::ZERO, f32::NAN)]);
    assert!(test.run_to_fault(2)[0].to_string().contains("radius of NaN"));
}

#[test]
fn lookers_take_even_turns_whether_they_come_together_or_one_by_one() {
    for together in [120, 1] {
        let mut test = Harness::new(game(Ai::default()));
        for number in 1..=120 {
            // Each with a child, so that they all have even slots.
            let guard =
                test.world_mut().spawn((Position::default(), Senses::new(1e9, TAU).every(6)));
            test.world_mut().spawn_child(guard, ());
            test.run(u64::from(number % together == 0));
        }
        // Half of them are replaced, which keeps their number the same.
        for guard in
            Vec::from_iter(test.world().read::<Entity>().with::<Senses>()).into_iter().step_by(2)
        {
            test.world_mut().despawn(guard);
            test.world_mut().spawn((Position::default(), Senses::new(1e9, TAU).every(6)));
            test.run(1);
        }
        test.run(6).world_mut().spawn((Position(Vec2::X), Noticeable::default()));
        assert_eq!([(); 7].map(|()| news(test.run(1)).len()), [20, 20, 20, 20, 20, 20, 0]);
    }
}

#[test]
fn a_games_own_walls_stop_sight() {
    let ai = Ai::default().walls(|world| {
        let wall = *world.resource::<f32>();
        move |from: Vec2, to: Vec2| (from.x < wall) == (to.x < wall)
    });
    let mut test = Harness::new(game(ai).resource(10.0_f32));
    let guard = test.world_mut().spawn((Position::default(), Senses::default()));
    let thief = test.world_mut().spawn((Position(vec2(20.0, 0.0)), Noticeable::default()));
    assert!(!knows(test.run(4), guard).sees(thief));
    test.world_mut().insert_resource(30.0_f32);
    assert!(knows(test.run(4), guard).sees(thief));
}
