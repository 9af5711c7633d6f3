//! Saves of a whole simulation.

use engine_core::*;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use serde::{Deserialize, Serialize};

use super::quest::{self, Item, quest};
use super::*;

/// Changes a world as a game might. Refusals, such as that of a cycle, are part of the play.
fn meddle(world: &mut World, (action, a, b, bits): (u8, Index, Index, u32)) {
    let all: Vec<Entity> = world.read::<Entity>().including_disabled().into_iter().collect();
    let item = Item::Potion(f32::from_bits(bits), bits as u8);
    match (action, all.is_empty()) {
        (0, _) | (_, true) => _ = world.spawn((item, Position(vec2(bits as f32, -0.0)))),
        (1, _) => _ = world.spawn_child(*a.get(&all), (Item::Sword { owner: Some(*b.get(&all)) },)),
        (2, _) => _ = world.set_parent(*a.get(&all), *b.get(&all)),
        (3, _) => _ = world.disable(*a.get(&all)),
        _ => _ = world.despawn(*a.get(&all)),
    }
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn a_loaded_game_goes_on_to_the_same_hash_and_the_same_file(
        ticks in 0..30_u64,
        other_ticks in 0..30_u64,
        changes in vec((0..5_u8, any::<Index>(), any::<Index>(), any::<u32>()), 0..30),
    ) {
        let mut original = quest::played(ticks);
        changes.into_iter().for_each(|change| meddle(original.world_mut(), change));
        let files = forms(&Save::of(&original).unwrap());
        original.run(12);
        for file in &files {
            let mut copy = quest::played(other_ticks);
            load(file, &mut copy).unwrap();
            prop_assert_eq!(&forms(&Save::of(&copy).unwrap()), &files);
            copy.run(12);
            prop_assert_eq!(copy.state_hash(), original.state_hash());
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Pet;

#[test]
fn the_order_of_registration_does_not_reach_the_file() {
    let file = |game: Game| {
        let mut simulation = start(game);
        simulation.world_mut().spawn((Pet, Item::Key));
        forms(&Save::of(&simulation).unwrap())
    };
    let first = Game::new("Order").register::<Pet>("pet").register::<Item>("item");
    let second = Game::new("Order").register::<Item>("item").register::<Pet>("pet");
    assert_eq!(file(first), file(second));
}

#[test]
fn state_with_no_name_is_reported() {
    #[derive(Clone)]
    struct Weather;

    let mut simulation = quest::played(9);
    assert_eq!(Save::of(&simulation).unwrap().left_out(), [""; 0]);
    simulation.world_mut().spawn((Pet,));
    simulation.world_mut().insert_resource(Weather);
    let save = Save::of(&simulation).unwrap();
    let [pet, weather] = save.left_out() else { panic!("{:?}", save.left_out()) };
    assert!(pet.contains("Pet") && weather.contains("Weather"), "{pet} {weather}");
}

#[test]
fn an_unknown_type_is_refused_when_strict_and_reported_when_lenient() {
    let mut modded = start(quest().register::<Pet>("mod.pet"));
    let pet = modded.world_mut().spawn((Pet, Item::Key));
    let save = Save::of(&modded).unwrap();

    let mut plain = quest::played(3);
    says(&refusal(&save.to_bytes().unwrap(), &mut plain), ErrorKind::Mismatch, &["\"mod.pet\""]);
    let loaded = save.load_into(&mut plain, &Load::lenient()).unwrap();
    assert_eq!(loaded.notes().iter().map(Problem::name).collect::<Vec<_>>(), [Some("mod.pet")]);
    assert_eq!(plain.world().get(pet), Some(&Item::Key));
}

#[test]
fn a_message_shows_twenty_problems_and_the_error_has_them_all() {
    let mut old = start(Game::new("Bytes").register::<u32>("count"));
    (1000..1030_u32).for_each(|count| _ = old.world_mut().spawn((count,)));
    let file = Save::of(&old).unwrap().to_bytes().unwrap();
    let error = refusal(&file, &mut start(Game::new("Bytes").register::<u8>("count")));
    says(&error, ErrorKind::Mismatch, &["found 1000", "found 1019", "and 10 more"]);
    assert_eq!(error.problems().len(), 30);
}

#[test]
fn a_world_that_would_not_load_is_not_saved() {
    let mut simulation = quest::played(3);
    let hero = quest::hero(simulation.world());
    simulation.world_mut().get_mut::<Position>(hero).unwrap().0.x = f32::NAN;
    for outcome in [Save::of(&simulation), Save::of_subtree(&simulation, hero)] {
        says(&outcome.unwrap_err(), ErrorKind::Unsavable, &["engine.position", "1v1"]);
    }
}

#[test]
fn the_deepest_value_that_can_be_saved_can_be_loaded() {
    let game = || Game::new("Deep").register::<Value>("deep");
    let (mut simulation, mut value) = (start(game()), Value::from(0.5));
    let entity = simulation.world_mut().spawn((value.clone(),));
    let (levels, error) = (0..=Value::MAX_DEPTH)
        .find_map(|levels| {
            simulation.world_mut().insert(entity, value.clone());
            let save = match Save::of(&simulation) {
                Ok(save) => save,
                Err(error) => return Some((levels, error)),
            };
            for file in forms(&save) {
                let mut copy = start(game());
                load(&file, &mut copy).unwrap();
                assert_eq!(copy.world().get(entity), Some(&value));
            }
            value = Value::List(vec![value.clone()]);
            None
        })
        .unwrap();
    assert_eq!(levels, 61);
    says(&error, ErrorKind::Unsavable, &["nested"]);
}

#[test]
fn a_file_that_would_be_too_large_is_not_written() {
    let megabyte = Name::from("x".repeat(1 << 20));
    let game = Game::new("Large").register::<Vec<Name>>("large").resource(vec![megabyte; 256]);
    let save = Save::of(&start(game)).unwrap();
    says(&save.to_bytes().unwrap_err(), ErrorKind::TooLarge, &["256 MiB"]);
    #[cfg(feature = "json")]
    says(&save.to_json().unwrap_err(), ErrorKind::TooLarge, &["256 MiB"]);
}
