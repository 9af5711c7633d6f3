//! Worlds that were stored by the first release, which every later one has to open whole.

use engine_core::{Game, Load, MapObject, Maps, Position, Record, Simulation, Value, vec2};
use engine_physics::{Body, Character, Contacts, Physics, Space};
use serde_json::Value as Json;

/// Whether all that `old` says is in `new` too, which may have gained fields.
fn holds(new: &Json, old: &Json) -> bool {
    match (new, old) {
        (Json::Object(new), Json::Object(old)) => {
            old.iter().all(|(key, old)| new.get(key).is_some_and(|new| holds(new, old)))
        }
        (Json::Array(new), Json::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| holds(new, old))
        }
        _ => new == old,
    }
}

/// Loads a record that was stored with postcard, and checks that saving it again would lose nothing.
fn open(game: Game, bytes: &[u8]) -> Simulation {
    let value: Value = postcard::from_bytes(bytes).unwrap();
    let record = Record::from_value(value.clone()).unwrap();
    let mut simulation = Simulation::new(game).unwrap();
    simulation.load(&record, &Load::strict()).unwrap();
    let again = simulation.record().unwrap().into_value();
    let [new, old] = [again, value].map(|value| serde_json::to_value(value).unwrap());
    assert!(holds(&new, &old), "{new}\n{old}");
    simulation
}

/// It has each kind of body, collider, terrain, motor, contact and event.
#[test]
fn a_stored_world_opens_whole_and_goes_on() {
    let game = Game::new("Stored").plugin(Physics::default());
    let mut simulation = open(game, include_bytes!("../fixtures/world-1.bin"));
    assert!(simulation.world().resource::<Contacts>().iter().any(|(_, contact)| contact.sensor));
    simulation.run(60);
    assert_eq!(simulation.take_faults(), []);
    let world = simulation.world();
    // A 16 px crate on a floor at y = 0.
    let (_, at) =
        world.read::<(&Body, &Position)>().into_iter().find(|it| it.0.is_asleep()).unwrap();
    assert_eq!(at.y.round(), -8.0);
    assert!(world.read::<&Character>().first().unwrap().is_grounded());
}

/// It has a changed map, each kind of object, and a grid, tile shapes and objects as terrain.
#[test]
fn a_stored_map_opens_whole_and_has_its_ground_without_its_file() {
    let game = Game::new("Maps").plugin(Physics::default()).plugin(Maps::default());
    let mut simulation = open(game, include_bytes!("../fixtures/map-1.bin"));
    simulation.run(2);
    assert_eq!(simulation.world().read::<&MapObject>().count(), 7);
    // A cleared cell, a block, a post and a wall.
    let space = Space::of(simulation.world());
    let is_solid = |x, y| space.point(vec2(x, y)).first().unwrap().is_some();
    assert!(
        !is_solid(8.0, 8.0) && is_solid(24.0, 8.0) && is_solid(34.0, 8.0) && is_solid(108.0, 28.0)
    );
}

#[cfg(all(feature = "rapier2d", feature = "rapier3d"))]
#[test]
fn a_stored_rapier_world_opens_whole_and_its_joints_hold() {
    use engine_core::Position3;
    use engine_physics::{rapier2d, rapier3d};

    let game = Game::new("Stored").plugin(rapier2d::Rapier::default());
    let game = game.plugin(rapier3d::Rapier::default());
    let mut simulation = open(game, include_bytes!("../fixtures/rapier-1.bin"));
    simulation.run(60);
    assert_eq!(simulation.take_faults(), []);
    // Each is a pendulum about the origin, 100 px or 2 m long.
    let world = simulation.world();
    let bob = world.read::<&Position>().with::<rapier2d::Joint>().first().unwrap();
    assert!((bob.length() - 100.0).abs() < 1.0 && bob.y > 10.0, "{bob:?}");
    let bob = world.read::<&Position3>().with::<rapier3d::Joint>().first().unwrap();
    assert!((bob.length() - 2.0).abs() < 0.02 && bob.y < -0.2, "{bob:?}");
}
