//! How the value of one component may be written in a pack.

use std::collections::BTreeMap;

use engine_assets::parse_prefabs;
use engine_core::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::assert_says;

/// Each of the values is laid over the one before.
fn read<T: Component + Serialize + DeserializeOwned>(values: &[&str]) -> Result<T, String> {
    let prefab = |(at, value): (usize, _)| {
        let base = at.checked_sub(1).map_or(String::new(), |base| format!("extends: \"{base}\","));
        format!("\"{at}\": ({base} components: {{\"it\": {value}}}),")
    };
    let prefabs: String = values.iter().enumerate().map(prefab).collect();
    let pack = parse_prefabs("values.ron", format!("(prefabs: {{{prefabs}}})")).unwrap();
    let game = Game::new("Values").register::<T>("it").prefabs(pack);
    let mut simulation = Simulation::new(game).map_err(|error| error.to_string())?;
    let entity = simulation.world_mut().spawn_prefab((values.len() - 1).to_string(), ());
    Ok(simulation.world_mut().remove(entity).unwrap())
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Loot<T>(BTreeMap<String, T>);

fn loot<T, const N: usize>(entries: [(&str, T); N]) -> Loot<T> {
    Loot(entries.map(|(key, value)| (key.to_owned(), value)).into())
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Speed<T> {
    v: T,
}

#[test]
fn a_name_around_a_map_is_its_type_and_never_a_key() {
    assert_eq!(read(&[r#"Loot({"Gem": 2})"#]), Ok(loot([("Gem", 2)])));
    assert_eq!(read(&[r#"Loot({"Loot": 2})"#]), Ok(loot([("Loot", 2)])));
    assert_eq!(
        read(&[r#"{"Gold": 1}"#, r#"Loot({"Gem": 2})"#]),
        Ok(loot([("Gem", 2), ("Gold", 1)]))
    );
    assert_eq!(read(&[r#"(v: [Loot({"Gem": 2})])"#]), Ok(Speed { v: vec![loot([("Gem", 2)])] }));
    // Taken as a key, the name would fit here.
    assert_eq!(read(&["Loot({})"]), Ok(loot::<Loot<u8>, 0>([])));
    assert_eq!(read(&[r#"{"Loot": {}}"#]), Ok(loot([("Loot", loot::<u8, 0>([]))])));
}

#[test]
fn every_value_of_a_large_map_may_have_its_name() {
    let entries: String =
        (0..100).map(|at| format!("\"{at}\": Speed(v: Vec2({at}, 0)),")).collect();
    let speeds = (0..100).map(|at| (at.to_string(), Speed { v: vec2(at as f32, 0.0) }));
    assert_eq!(read(&[&format!("Loot({{{entries}}})")]), Ok(Loot(speeds.collect())));
}

#[test]
fn a_number_that_is_not_finite_is_refused_in_any_component() {
    #[derive(Clone, Debug, Serialize, Deserialize)]
    struct Flat {
        #[serde(flatten)]
        speed: Speed<f32>,
    }
    for number in ["NaN", "inf", "-inf", "1e999", "\"NaN\"", "\"inf\""] {
        let value = format!("(v: {number})");
        assert_says(&read::<Speed<f32>>(&[&value]).unwrap_err(), &["it.v", "number belongs"]);
        assert_says(&read::<Speed<f64>>(&[&value]).unwrap_err(), &["it.v", "number belongs"]);
        assert_says(&read::<Flat>(&[&value]).unwrap_err(), &["number belongs"]);
    }
    assert_eq!(read(&["(v: \"NaN\")"]), Ok(Speed { v: "NaN".to_owned() }));

    let pack = parse_prefabs("far.json", r#"{prefabs: {a: {components: {own: [1e999]}}}}"#);
    let error = Game::new("Tool").prefabs(pack.unwrap().lenient()).check().unwrap_err();
    assert_says(&error, &["own[0]", "finite"]);
}

#[test]
fn an_axis_merges_into_a_vector_however_that_was_written() {
    for base in ["(v: [1, 2])", "(v: Vec2(1, 2))", "(v: (x: 1, y: 2))"] {
        for over in ["(v: {\"x\": 5})", "(v: Vec2(x: 5))"] {
            assert_eq!(read(&[base, over]), Ok(Speed { v: vec2(5.0, 2.0) }));
        }
    }
    assert_says(&read::<Speed<Vec2>>(&["(v: (x: 5))"]).unwrap_err(), &["it.v", "\"y\" is missing"]);
}
