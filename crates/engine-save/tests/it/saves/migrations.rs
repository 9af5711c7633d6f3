//! Old saves in newer games.

use std::fs;
use std::path::Path;

use engine_core::*;
use engine_save::{ErrorKind, Migrations, Save};
use serde::{Deserialize, Serialize};

use super::*;

#[derive(Clone, Serialize, Deserialize)]
struct OldStats {
    hp: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Stats {
    health: u32,
    shield: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Gold(u32);

fn version_1() -> Game {
    Game::new("Quest").register::<OldStats>("stats").register::<Gold>("gold")
}

fn newer(version: u32) -> Game {
    Game::new("Quest").version(version).register::<Gold>("gold").register::<Stats>("stats")
}

fn to_2() -> Migrations {
    Migrations::to(2).rename_field("stats", "hp", "health").add_field("stats", "shield", 0)
}

fn file_of(simulation: &Simulation) -> Vec<u8> {
    Save::of(simulation).unwrap().to_bytes().unwrap()
}

/// Two entities, a resource and an event that each have `stats`, and a third entity without.
fn old_file() -> Vec<u8> {
    let send = |_: &mut World, ctx: &mut Ctx| ctx.events.send(OldStats { hp: 4 });
    let mut old = start(version_1().resource(OldStats { hp: 3 }).on_start(send));
    old.world_mut().spawn((OldStats { hp: 1 }, Gold(10)));
    old.world_mut().spawn((OldStats { hp: 2 },));
    old.world_mut().spawn((Gold(30),));
    file_of(&old)
}

/// Loads the old file and runs two ticks. Gives each `T`: components, the resource, then events.
fn migrated<T: Component>(game: Game) -> Vec<T> {
    #[derive(Clone)]
    struct Heard<T>(Vec<T>);
    let listen = |world: &mut World, ctx: &mut Ctx| {
        for event in ctx.events.read::<T>() {
            world.spawn((Heard(vec![event.clone()]),));
        }
    };
    let mut simulation = start(game.system(Phase::Update, listen));
    load(&old_file(), &mut simulation).unwrap();
    simulation.run(2);
    let world = simulation.world();
    let heard = world.read::<&Heard<T>>().into_iter().flat_map(|heard| &heard.0);
    world.read::<&T>().into_iter().chain(world.get_resource()).chain(heard).cloned().collect()
}

#[test]
fn an_old_save_is_migrated_and_a_newer_or_cut_off_one_changes_neither_world_nor_file() {
    let mut old = start(version_1());
    let hero = old.world_mut().spawn((OldStats { hp: 7 }, Gold(5)));
    let mut future = start(newer(3));
    future.world_mut().spawn((Stats { health: 1, shield: 1 },));
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("old-save");

    let files = forms(&Save::of(&old).unwrap()).into_iter().zip(forms(&Save::of(&future).unwrap()));
    for (file, from_3) in files {
        let mut current = start(newer(2).plugin(to_2()));
        load(&file, &mut current).unwrap();
        assert_eq!(current.world().get(hero), Some(&Stats { health: 7, shield: 0 }));
        assert_eq!(current.world().get(hero), Some(&Gold(5)));

        for (bad, kind, cause) in [
            (&from_3[..], ErrorKind::NewerGame, "version 3 of \"Quest\", and this is version 2"),
            (&file[..file.len() / 2], ErrorKind::Truncated, "cut off"),
        ] {
            fs::write(&path, bad).unwrap();
            says(&refusal(&fs::read(&path).unwrap(), &mut current), kind, &[cause]);
            assert_eq!(fs::read(&path).unwrap(), bad);
        }
    }
}

#[test]
fn steps_reach_components_resources_and_events() {
    let stats = migrated::<Stats>(newer(2).plugin(to_2()));
    assert_eq!(stats, [1, 2, 3, 4].map(|health| Stats { health, shield: 0 }));
}

#[test]
fn a_save_goes_through_the_versions_after_its_own_in_order() {
    let append = |digit: u32| move |gold: u32| gold * 10 + digit;
    let migrations = Migrations::to(2).convert("gold", append(2));
    let migrations = migrations.then_to(4).convert("gold", append(4)).convert("gold", append(9));
    let migrations = migrations.then_to(5).convert("gold", append(5));
    for (version, expected) in [(1, 12495), (2, 1495), (3, 1495), (4, 15), (5, 1), (6, 1)] {
        let file = file_of(&start(newer(version).resource(Gold(1))));
        let mut current = start(newer(6).plugin(migrations.clone()));
        load(&file, &mut current).unwrap();
        assert_eq!(current.world().resource::<Gold>(), &Gold(expected), "from {version}");
    }
}

#[test]
fn a_type_can_be_renamed_converted_or_removed() {
    let game = || Game::new("Quest").version(2).register::<Gold>("coins");
    let to_coins = Migrations::to(2).remove("gold").rename("stats", "coins");
    let to_coins = to_coins.convert("coins", |old: OldStats| Gold(old.hp * 2));
    assert_eq!(migrated::<Gold>(game().plugin(to_coins)), [2, 4, 6, 8].map(Gold));

    let no_stats = Migrations::to(2).remove("stats").rename("gold", "coins");
    assert_eq!(migrated::<Gold>(game().plugin(no_stats)), [10, 30].map(Gold));
}

#[test]
fn a_new_name_is_also_that_of_the_types_news_and_of_its_absence() {
    let mut old = start(version_1().track::<Gold>().resource(Gold(1)).scene(Scene::new("town")));
    old.world_mut().remove_resource::<Gold>();
    let purse = old.world_mut().spawn((Gold(5),));

    let tax = |world: &mut World, ctx: &mut Ctx| {
        ctx.added::<Gold>().for_each(|purse| world.get_mut::<Gold>(purse).unwrap().0 -= 1);
    };
    let game = Game::new("Quest").version(2).register::<Gold>("coins").track::<Gold>();
    let game = game.resource(Gold(1)).scene(Scene::new("city")).system(Phase::Update, tax);
    let renames = Migrations::to(2).rename("gold", "coins").rename_scene("town", "city");
    let mut current = start(game.plugin(renames));
    load(&file_of(&old), &mut current).unwrap();
    current.run(3);
    assert_eq!(current.world().get(purse), Some(&Gold(4)));
    assert_eq!(current.world().get_resource::<Gold>(), None);
    assert_eq!(current.scenes().current(), Some("city"));

    let without = Game::new("Quest").version(2).scene(Scene::new("town"));
    load(&file_of(&old), &mut start(without.plugin(Migrations::to(2).remove("gold")))).unwrap();
}

#[test]
fn a_new_name_is_also_that_in_a_prefabs_presentation() {
    let mark = |names: [&str; 2]| {
        let mut mark = Value::None;
        mark.set("origin", "chest");
        mark.set("components", Value::of(&names).unwrap());
        mark.set("left_out", false);
        mark
    };
    let presented =
        Migrations::to(2).add_component("engine.presented", mark(["gold", "glow"]), "gold");
    let game = Game::new("Quest").version(2).register::<Gold>("coins");
    let mut current = start(game.plugin(presented.remove("stats").rename("gold", "coins")));
    load(&old_file(), &mut current).unwrap();
    let record = current.record().unwrap();
    assert_eq!(record.entities[0].get("engine.presented"), Some(&mark(["coins", "glow"])));
}

#[test]
fn what_is_added_replaces_nothing() {
    let migrations = to_2()
        .add_component("gold", Gold(20), "stats")
        .add_resource("gold", Gold(40))
        .add_resource("gold", Gold(0))
        .add_event("gold", Gold(50));
    assert_eq!(migrated::<Gold>(newer(2).plugin(migrations)), [10, 20, 30, 40, 50].map(Gold));

    let migrations = to_2().add_field("stats", "health", 99).remove_field("stats", "shield");
    let stats = migrated::<Stats>(newer(2).plugin(migrations.add_field("stats", "shield", 5)));
    assert_eq!(stats, [1, 2, 3, 4].map(|health| Stats { health, shield: 5 }));
}

#[test]
fn a_step_can_change_the_whole_record() {
    let pool_the_gold = to_2().edit_record(|record| {
        let mut total = 0;
        for entity in &mut record.entities {
            for (_, gold) in entity.components.extract_if(.., |(name, _)| name == "gold") {
                total += gold.to::<u32>()?;
            }
        }
        record.resources.push(("gold".into(), total.into()));
        Ok(())
    });
    assert_eq!(migrated::<Gold>(newer(2).plugin(pool_the_gold)), [Gold(40)]);
}

#[test]
fn a_subtree_is_migrated_inside_a_system_and_gains_no_resource() {
    let mut old = start(version_1());
    let root = old.world_mut().spawn((OldStats { hp: 7 },));
    let save = Save::of_subtree(&old, root).unwrap();
    let graft = move |world: &mut World, ctx: &mut Ctx| {
        save.graft(world, ctx, &Load::strict()).unwrap();
    };
    let migrations = to_2().add_resource("gold", Gold(1)).add_event("gold", Gold(1));
    let current = start(newer(2).plugin(migrations).on_start(graft));
    assert_eq!(current.world().read::<&Stats>().first(), Some(&Stats { health: 7, shield: 0 }));
    assert_eq!(current.world().get_resource::<Gold>(), None);
}

#[test]
fn every_value_that_fails_is_listed_once_with_its_place() {
    let migrations = Migrations::to(2)
        .edit("stats", |stats| match stats.to::<OldStats>()?.hp {
            1 => Ok(()),
            hp => Err(format!("{hp} is too many.").into()),
        })
        .rename("stats", "gold")
        .then_to(3)
        .remove_field("gold", "hp")
        .rename_field("gold", "a", "b");
    let error = refusal(&old_file(), &mut start(newer(3).plugin(migrations)));
    says(&error, ErrorKind::Migration, &["from version 1 of the game to version 3"]);
    let no_fields = "it has no named fields. Use `convert` or `edit`.";
    let expected = [
        r#"to version 2: "stats" among the resources: 3 is too many."#,
        r#"to version 2: "stats" of entity 1v1: 2 is too many."#,
        r#"to version 2: "stats" among the events: 4 is too many."#,
        r#"to version 2: "stats" of entity 0v1: there is a "gold" already."#,
        &format!(r#"to version 3: "gold" of entity 0v1: {no_fields}"#),
        &format!(r#"to version 3: "gold" of entity 2v1: {no_fields}"#),
    ];
    assert_eq!(error.problems(), expected);
}

#[test]
fn a_field_is_not_renamed_over_another() {
    let migrations = Migrations::to(2).add_field("stats", "health", 0);
    let game = newer(2).plugin(migrations.rename_field("stats", "hp", "health"));
    says(&refusal(&old_file(), &mut start(game)), ErrorKind::Migration, &["both of the fields"]);
}

#[test]
fn no_step_runs_on_a_record_that_one_gave_up_on() {
    let give_up = |_: &mut Record| Err("the old map is gone.".into());
    let migrations = Migrations::to(2).edit_record(give_up).edit_record(give_up);
    let error = refusal(&old_file(), &mut start(newer(2).plugin(migrations)));
    assert_eq!(error.problems(), ["to version 2: the old map is gone."]);
}

#[test]
fn a_forgotten_migration_names_the_field_and_the_fix() {
    let error = refusal(&old_file(), &mut start(newer(2)));
    says(&error, ErrorKind::Mismatch, &["add a migration", "stats", "health", "0v1 and 1 more"]);
}

#[test]
fn a_game_with_impossible_migrations_does_not_start() {
    let endless = (0..Value::MAX_DEPTH + 1).fold(Value::None, |inner, _| Value::List(vec![inner]));
    for (game, cause) in [
        (version_1().plugin(to_2()), "Call `.version(2)`"),
        (newer(3).plugin(Migrations::to(3).then_to(2)), "oldest first"),
        (newer(2).plugin(to_2().add_resource("deep", endless)), "\"deep\" that cannot be saved"),
    ] {
        let error = Simulation::new(game).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
