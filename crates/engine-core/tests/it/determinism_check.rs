//! Games with real faults, and what the check says of each.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use engine_core::*;
use serde::{Deserialize, Serialize};

use crate::support::*;

#[derive(Clone, Default, Serialize, Deserialize)]
struct Heat {
    cells: [u32; 2],
}

#[derive(Clone, Serialize, Deserialize)]
struct Rang(u32);

fn wander(world: &mut World, ctx: &mut Ctx) {
    let push = ctx.input.axis(Key::Left, Key::Right);
    world.query::<&mut Position>().for_each(|at| at.0 += ctx.rng.direction() + push);
    ctx.events.send(Rang(1));
    ctx.count("ticks", 1);
    ctx.outbox.send(ctx.time.tick());
}

/// A sound game, with a system before those that a test adds and one after.
fn sound() -> Game {
    game()
        .register::<Heat>("test.heat")
        .register::<Rang>("test.rang")
        .resource(Heat::default())
        .on_start(|world, _| {
            (0..3).for_each(|_| _ = world.spawn((Position::default(), Heat::default())))
        })
        .system(Phase::Input, wander)
        .system_named(Phase::Late, "after", wander)
}

/// A number that is new at each call, as from a static.
fn calls() -> impl Fn() -> u32 + Send + Sync {
    let calls = AtomicU32::new(0);
    move || calls.fetch_add(1, Ordering::Relaxed)
}

fn verdict(game: Game) -> DeterminismError {
    Harness::new(game).check_determinism(100).unwrap_err()
}

#[track_caller]
fn blames(error: &DeterminismError, tick: u64, system: &str, name: Option<&str>) {
    let blamed = error.system().and_then(|system| system.rsplit("::").next());
    assert_eq!((error.tick(), blamed, error.name()), (tick, Some(system), name), "{error}");
}

#[test]
fn a_checked_run_is_a_plain_run_with_each_request_and_count_made_once() {
    let (mut plain, mut checked) = (Harness::new(sound()), Harness::new(sound()));
    plain.hold(Key::Right).run(40);
    checked.hold(Key::Right).check_determinism(20).unwrap();
    checked.check_saves(20).unwrap();
    assert_eq!(checked.simulation().state_hash(), plain.simulation().state_hash());
    assert_eq!(checked.simulation().counters().get("ticks"), Some(80));
    assert_eq!(Vec::from_iter(checked.simulation_mut().drain_outbox::<u64>()), [40, 40]);
}

#[test]
fn a_static_counter_is_traced_to_its_tick_system_component_entity_and_field() {
    fn warm(world: &mut World, ctx: &mut Ctx) {
        static CALLS: AtomicU32 = AtomicU32::new(5);
        if ctx.time.tick() >= 17 {
            let last = world.query::<&mut Heat>().into_iter().last().unwrap();
            last.cells[1] = CALLS.fetch_add(1, Ordering::Relaxed);
        }
    }
    let error = verdict(sound().system(Phase::Update, warm));
    blames(&error, 17, "warm", Some("test.heat"));
    let detail = "component \"test.heat\" (on entity 2v1, `cells[1]` was 5, and then 6)";
    says(format!("{error:?}"), &["in tick 17", "::warm`", detail, "static"]);
}

#[test]
fn each_kind_of_state_is_named_when_it_differs() {
    type Leak = fn(&mut World, &mut Ctx, u32);
    let leaks: [(Leak, Option<&str>, &str); 7] = [
        (|world, _, n| world.resource_mut::<Heat>().cells[0] = n, Some("test.heat"), "resource"),
        (|_, ctx, n| ctx.events.send(Rang(n)), Some("test.rang"), "the event"),
        (|_, ctx, n| (0..n).for_each(|_| _ = ctx.rng.bits()), None, "the random numbers"),
        (|_, ctx, n| ctx.time.set_scale(n as f32), None, "the clocks"),
        (|_, ctx, n| (0..n).for_each(|_| ctx.commands.spawn(())), None, "the set of entities"),
        (|_, ctx, n| ctx.systems.set_enabled("after", n == 0), None, "switches"),
        (
            |world, _, n| {
                let first = world.read::<Entity>().first().unwrap();
                (0..n).for_each(|_| _ = world.remove::<Heat>(first));
            },
            Some("test.heat"),
            "on entity 0v1, it was there, and then missing",
        ),
    ];
    for (leak, name, words) in leaks {
        let next = calls();
        let game =
            sound().system_named(Phase::Update, "leak", move |world, ctx| leak(world, ctx, next()));
        let error = verdict(game);
        blames(&error, 1, "leak", name);
        says(error, &[words]);
    }
}

#[test]
fn a_difference_that_a_later_system_wipes_out_is_still_found() {
    let next = calls();
    let game = sound()
        .system(Phase::Update, move |world, _| world.resource_mut::<Heat>().cells[0] = next())
        .system(Phase::Update, |world, _| world.insert_resource(Heat::default()));
    says(verdict(game), &["{{closure}}` (number 2 to run)"]);
}

#[test]
fn start_systems_and_scene_hooks_are_checked_too() {
    fn seed(world: &mut World, _: &mut Ctx) {
        static CALLS: AtomicU32 = AtomicU32::new(0);
        world.spawn((Rang(CALLS.fetch_add(1, Ordering::Relaxed)),));
    }
    let mut late = Harness::new(sound().on_start(seed));
    let error = late.run(10).check_determinism(0).unwrap_err();
    blames(&error, 0, "seed", Some("test.rang"));
    says(error, &["at the start"]);

    let title = Scene::new("title").system(Phase::Update, |_, ctx| ctx.scenes.replace("play"));
    let game = sound().scene(title).scene(Scene::new("play").on_enter(seed));
    blames(&verdict(game), 1, "seed", Some("test.rang"));
}

#[test]
fn interior_mutability_is_blamed_on_the_rollback_and_the_system_that_wrote() {
    #[derive(Clone, Default, Serialize, Deserialize)]
    struct Shared(Arc<AtomicU32>);

    fn bump(world: &mut World, ctx: &mut Ctx) {
        if ctx.time.tick() == 4 {
            world.resource::<Shared>().0.fetch_add(1, Ordering::Relaxed);
        }
    }
    let game = sound().register::<Shared>("test.shared").resource(Shared::default());
    let error = verdict(game.system(Phase::Update, bump));
    blames(&error, 4, "bump", Some("test.shared"));
    says(error, &["rollback did not restore the resource \"test.shared\"", "plain data"]);
}

#[test]
fn a_result_that_depends_on_scratch_is_found_however_long_that_takes_to_fill() {
    fn hoard(world: &mut World, _: &mut Ctx) {
        world.with_scratch(|world, seen: &mut Vec<u8>| {
            seen.push(0);
            world.resource_mut::<Heat>().cells[0] = u32::from(seen.len() >= 30);
        });
    }
    let error = verdict(sound().system(Phase::Update, hoard));
    blames(&error, 30, "hoard", Some("test.heat"));
    says(error, &["scratch"]);
}

#[test]
fn a_fault_behind_a_key_is_found_when_the_key_is_pressed() {
    let next = calls();
    let mut test = Harness::new(sound().system_named(Phase::Update, "fire", move |world, ctx| {
        if ctx.input.pressed(Key::Space) {
            world.spawn((Rang(next()),));
        }
    }));
    test.check_determinism(10).unwrap();
    let error = test.press(Key::Space).check_determinism(10).unwrap_err();
    blames(&error, 11, "fire", Some("test.rang"));
}

#[test]
fn state_with_no_name_is_listed_unless_it_is_excused() {
    #[derive(Clone)]
    struct Tag;
    #[derive(Clone)]
    struct Cache;
    #[derive(Clone)]
    struct Ping;

    let game = || {
        sound().system(Phase::Update, |world, ctx| {
            if ctx.time.tick() == 6 {
                world.spawn((Tag,));
                world.insert_resource(Cache);
                ctx.events.send(Ping);
            }
        })
    };
    let error = verdict(game());
    assert_eq!((error.tick(), error.system(), error.name()), (6, None, Some("Tag")));
    says(error, &["component `Tag`", "resource `Cache`", "event `Ping`", "Game::register"]);

    let mut test = Harness::new(game());
    let error = test.allow_unnamed::<Tag>().allow_unnamed::<Ping>().check_determinism(9);
    assert_eq!(error.unwrap_err().name(), Some("Cache"));
    test.allow_unnamed::<Cache>().check_saves(9).unwrap();
}

#[test]
fn a_skipped_field_survives_a_rollback_and_is_caught_by_a_save_when_it_first_matters() {
    #[derive(Clone, Default, Serialize, Deserialize)]
    struct Bell {
        #[serde(skip)]
        wait: u32,
    }

    fn ring(world: &mut World, ctx: &mut Ctx) {
        let bell = world.resource_mut::<Bell>();
        bell.wait = (bell.wait + 1) % 25;
        if bell.wait == 0 {
            ctx.events.send(Rang(2));
        }
    }
    let game = || {
        sound().register::<Bell>("test.bell").resource(Bell::default()).system(Phase::Update, ring)
    };
    Harness::new(game()).check_determinism(100).unwrap();
    let error = Harness::new(game()).check_saves(100).unwrap_err();
    blames(&error, 25, "ring", Some("test.rang"));
    says(error, &["after a save and a load", "#[serde(skip)]"]);
}

#[test]
fn a_value_that_a_load_changes_or_a_save_refuses_is_named() {
    #[derive(Clone, Serialize, Deserialize)]
    struct Lossy {
        #[serde(deserialize_with = "halve")]
        level: u32,
    }

    fn halve<'de, D: serde::Deserializer<'de>>(from: D) -> Result<u32, D::Error> {
        Ok(u32::deserialize(from)? / 2)
    }
    let game = sound().register::<Lossy>("test.lossy").resource(Lossy { level: 8 });
    let error = Harness::new(game).check_saves(5).unwrap_err();
    assert_eq!((error.system(), error.name()), (None, Some("test.lossy")));
    says(error, &["before tick 1", "`level` was 8, and then 4"]);

    let mut test = Harness::new(sound());
    test.run(2).world_mut().query::<&mut Position>().for_each(|at| at.0 = Vec2::NAN);
    let error = test.check_saves(5).unwrap_err();
    assert_eq!((error.tick(), error.name()), (2, Some("engine.position")));
    says(error, &["cannot be saved", "NaN"]);
}
