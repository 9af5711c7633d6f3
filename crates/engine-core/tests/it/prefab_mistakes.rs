//! What a game that has bad packs is told.

use allocation_counter::measure;
use engine_core::*;

use crate::prefabs::{Aim, HEALTHY, Health, game_with, map};
use crate::support::*;

fn pack_of(prefabs: impl IntoIterator<Item = (impl Into<Name>, Prefab)>) -> PrefabPack {
    let add = |pack: PrefabPack, (name, prefab)| pack.prefab(name, prefab);
    prefabs.into_iter().fold(PrefabPack::new("test"), add)
}

#[track_caller]
fn mistakes(pack: PrefabPack) -> Vec<PrefabMistake> {
    match game_with(pack).headless(false).check() {
        Err(GameError::Prefabs(error)) => error.mistakes().to_vec(),
        other => panic!("{other:?}"),
    }
}

#[track_caller]
fn only_mistake(pack: PrefabPack) -> PrefabMistake {
    let [mistake] = mistakes(pack).try_into().unwrap();
    mistake
}

#[test]
fn a_mistake_in_code_names_its_source_line_prefab_and_field() {
    let (gun, line) = (Prefab::new().with(HEALTHY).set("test.health", "mots", 3), line!());
    let mistake = only_mistake(pack_of([("tank", Prefab::new().child("gun", gun))]));
    let expected = format!(
        "{}:{line}: prefab \"tank/gun\", test.health.mots: there is no field \"mots\". \
         Did you mean \"most\"?",
        file!()
    );
    assert_eq!(mistake.to_string(), expected);
}

#[test]
fn each_kind_of_mistake_is_one_message_with_its_fix() {
    let (new, derived) = (Prefab::new, || Prefab::extending("base"));
    let entity = World::new().spawn(());
    for (prefab, parts) in [
        (new().with(7_u8), &["u8", "Game::register"][..]),
        (new().with(Shape::circle(-1.0)), &["engine.shape", "radius is -1"]),
        (new().with(Aim { at: entity }), &["test.aim.at", "Give its path"]),
        (new().with(Sprite::new(AssetId::of("a.png"))), &["PrefabPack::asset"]),
        (new().present(Position::default()), &["engine.position", "\"components\""]),
        (new().set("engine.presented", "origin", "x"), &["engine adds this"]),
        (new().set("Position", "x", 1), &["Did you mean \"engine.position\"?"]),
        (new().set("test.health", "now", 1), &["\"most\" is missing"]),
        (new().set("engine.position", "x", 1), &["\"y\" is missing"]),
        (new().set("engine.position", "X", 1).set("engine.position", "y", 1), &["mean \"x\"?"]),
        (new().set("test.aim", "at", ".."), &["test.aim.at", "leads out"]),
        (new().set("engine.sprite", "image", "art\new.png"), &["image", "Write `/`"]),
        (derived().child("b", new().set("test.aim", "at", "gun")), &["bad/b", "is a sibling"]),
        (derived().remove::<Velocity>(), &["inherits no component \"engine.velocity\""]),
        (derived().remove_child("gnu"), &["Did you mean \"gun\"?"]),
        (new().child("a", new()).child("a", new()), &["two children"]),
        (new().child("a/b", new()), &["cannot be a name"]),
        (
            Prefab::extending("bsae").set("test.health", "now", 1).remove_child("gun"),
            &["\"base\"?"],
        ),
    ] {
        let base = new().with(HEALTHY).child("gun", new());
        says(only_mistake(pack_of([("base", base), ("bad", prefab)])), parts);
    }
}

#[test]
fn a_name_in_two_packs_is_refused_with_both_places() {
    let (first, line) = (PrefabPack::new("one").prefab("ball", Prefab::new()), line!());
    let game = game().prefabs(first).prefabs(PrefabPack::new("two").prefab("ball", Prefab::new()));
    says(Simulation::new(game).unwrap_err(), &[&format!(":{line}."), &format!(":{}:", line + 1)]);
}

#[test]
fn a_cycle_shows_its_chain() {
    let ring = [("a", "b"), ("b", "c"), ("c", "a"), ("outside", "a")];
    let mistake = only_mistake(pack_of(ring.map(|(name, base)| (name, Prefab::extending(base)))));
    says(mistake, &[r#"inherits from itself: "a" extends "b", "b" extends "c", "c" extends "a""#]);

    let hen = Prefab::new().child("nest", Prefab::new().child("inside", Prefab::extending("egg")));
    let mistake = only_mistake(pack_of([("egg", Prefab::extending("hen")), ("hen", hen)]));
    says(mistake, &[r#"contains itself: "egg" extends "hen", "hen/nest/inside" is a "egg""#]);

    let link = |at: usize| (at.to_string(), Prefab::extending(((at + 1) % 10_000).to_string()));
    says(only_mistake(pack_of((0..10_000).map(link))), &["9989 more", "\"9999\" extends \"0\""]);
}

/// Each prefab has `width` children of the one before it.
fn tower(floors: usize, width: usize) -> PrefabPack {
    pack_of((0..floors).map(|floor| {
        let below = |prefab: Prefab, at: usize| {
            prefab.child(at.to_string(), Prefab::extending((floor - 1).to_string()))
        };
        (floor.to_string(), (0..width * floor.min(1)).fold(Prefab::new(), below))
    }))
}

#[test]
fn a_prefab_that_would_be_huge_is_refused_without_being_expanded() {
    let pack = tower(60, 30);
    let memory = measure(|| {
        // 1 + 30 + 30² + 30³.
        says(only_mistake(pack), &["prefab \"3\"", "27931 entities", "limit is 10000"]);
    });
    assert!(memory.bytes_max < 4 << 20, "{}", memory.bytes_max);
}

#[test]
fn a_prefab_may_reach_the_limits_and_not_pass_them() {
    let crowd = |count: usize| {
        let add = |prefab: Prefab, at: usize| prefab.child(at.to_string(), Prefab::new());
        pack_of([("crowd", (1..count).fold(Prefab::new(), add))])
    };
    let mut simulation = simulate(game_with(crowd(PrefabPack::MAX_ENTITIES)));
    simulation.world_mut().spawn_prefab("crowd", ());
    assert_eq!(simulation.world().len(), 10_000);
    says(only_mistake(crowd(10_001)), &["10001 entities"]);

    assert_eq!(game_with(tower(PrefabPack::MAX_DEPTH + 1, 1)).check(), Ok(()));
    says(only_mistake(tower(5_000, 1)), &["prefab \"65\"", "more than 64 deep"]);
    says(only_mistake(tower(PrefabPack::MAX_PREFABS + 1, 0)), &["20001 prefabs"]);
}

#[test]
fn many_copies_of_something_large_are_refused_in_bounded_memory() {
    let copy = |pack: PrefabPack, at| pack.prefab(format!("copy {at}"), Prefab::extending("2"));
    let pack = (0..15_000).fold(tower(3, 99), copy);
    let memory = measure(|| says(only_mistake(pack), &["more than 4000000 values"]));
    assert!(memory.bytes_max < 128 << 20, "{}", memory.bytes_max);
}

#[test]
fn the_nearest_name_is_found_among_thousands() {
    let crowd = pack_of((0..5000).map(|at| (format!("goblin {at} archer"), Prefab::new())));
    let pack = crowd.prefab("chief", Prefab::extending("goblin 4321 arhcer."));
    says(only_mistake(pack), &["Did you mean \"goblin 4321 archer\"?"]);
}

#[test]
fn the_list_of_mistakes_has_an_end() {
    let orphans = (0..1000).map(|at| (format!("{at}"), Prefab::extending("nobody")));
    let error = game_with(pack_of(orphans)).check().unwrap_err();
    says(&error, &["at least 200 mistakes"]);
    assert_eq!(error.to_string().lines().count(), 1 + PrefabError::MAX_MISTAKES);
}

#[test]
fn the_engines_own_bookkeeping_can_be_neither_named_nor_suggested() {
    let game = game_with(pack_of([("a", Prefab::new())])).track::<Health>();
    let mut simulation = simulate(game);
    let mut refusal = |name| {
        let spawn = Spawn::of("a").fields(map([(name, ".".into())]));
        simulation.world_mut().try_spawn_prefab(spawn, ()).unwrap_err().to_string()
    };
    for name in ["added:test.health", "removed:test.health", "engine.presented"] {
        says(refusal(name), &["engine adds this"]);
    }
    says(refusal("added:test.healt"), &["Did you mean \"test.health\"?"]);

    let mut other = simulate(game_with(pack_of([("a", Prefab::new())])).register::<u8>("zzzzzz"));
    other.world_mut().spawn((7_u8,));
    let hint = simulation.load(&other.record().unwrap(), &Load::strict()).unwrap_err().to_string();
    assert!(hint.contains("Use one of") && !hint.contains("added:") && !hint.contains("presented"));
}

#[test]
fn thousands_of_misspelt_bases_are_refused_without_a_full_search_for_each() {
    let heir =
        |at| (format!("goblin {at} archer"), Prefab::extending(format!("goblin {at} arhcer")));
    let game = game_with(pack_of((0..19_000).map(heir)));
    let memory = measure(|| {
        let Err(GameError::Prefabs(error)) = game.check() else { panic!() };
        assert!(error.mistakes().iter().all(|it| it.reason().contains("Did you mean")));
    });
    // A full search lists the 19,000 names, at 16 bytes each.
    assert!(memory.bytes_total < 200 * 19_000 * 16, "{}", memory.bytes_total);
}
