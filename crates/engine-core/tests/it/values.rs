use std::collections::BTreeMap;
use std::fmt::Debug;

use engine_core::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::support::*;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Weapon {
    Fists,
    Knife(u8),
    Pair(i8, char),
    Bow { arrows: u16, range: Option<f32> },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Chain(Option<Box<Chain>>);

#[track_caller]
fn round_trip<T: Serialize + DeserializeOwned + PartialEq + Debug>(thing: T) {
    let value = Value::of(&thing).unwrap();
    assert_eq!(value.to_exactly::<T>().unwrap(), thing);
    assert_eq!(Value::of(&value).unwrap().to::<Value>().unwrap(), value);
}

fn map(entries: &[(&'static str, Value)]) -> Value {
    Value::Map(entries.iter().map(|(key, value)| ((*key).into(), value.clone())).collect())
}

#[test]
fn every_shape_that_serde_has_comes_back_as_it_was() {
    let bow = Weapon::Bow { arrows: 3, range: Some(0.1) };
    round_trip([Weapon::Fists, Weapon::Knife(2), Weapon::Pair(-1, 'é'), bow.clone()]);
    round_trip((i64::MIN, u64::MAX, i128::MIN, u128::MAX, f64::MIN_POSITIVE, (), true));
    round_trip([None, Some(None), Some(Some(None)), Some(Some(Some(())))]);
    round_trip(Some(BTreeMap::from([("$some".to_string(), 1)])));
    round_trip(BTreeMap::from([((1, 2), bow), ((3, 4), Weapon::Fists)]));
    round_trip((BTreeMap::<u8, u8>::new(), Vec::<u8>::new(), Some(Vec::<u8>::new())));
    round_trip((World::new().spawn(()), AssetId::of("a.png"), Timer::every(0.5), Rng::new(1)));
    round_trip(Chain(Some(Box::new(Chain(Some(Box::new(Chain(None))))))));
}

#[test]
fn reading_forgives_only_what_loses_no_meaning() {
    assert_eq!(Value::Float(16.0).to::<u8>(), Ok(16));
    assert_eq!(Value::Int(16).to::<f32>(), Ok(16.0));
    assert_eq!(Value::from("-inf").to::<f32>(), Ok(f32::NEG_INFINITY));
    assert_eq!(Value::from("art\\a.png").to(), Ok(AssetId::of("art/a.png")));
    assert_eq!(map(&[("y", 2.into()), ("x", 1.into())]).to(), Ok(vec2(1.0, 2.0)));

    says(Value::Float(16.5).to::<u8>().unwrap_err(), &["16.5", "whole number"]);
    says(Value::Int(256).to::<u8>().unwrap_err(), &["256", "0 to 255"]);
    says(Value::Float(1e300).to::<f32>().unwrap_err(), &["1e300", "3.4e38"]);
    says(Value::from(vec![1.into(); 3]).to::<Vec2>().unwrap_err(), &["list of 3", "one of 2"]);
    says(Value::Int(1 << 32).to::<Entity>().unwrap_err(), &["entity"]);
}

#[test]
fn an_error_gives_the_path_and_the_nearest_name() {
    let bow = |key| map(&[("Bow", map(&[("arrows", 1.into()), (key, "far".into())]))]);
    let read = |second| Value::List(vec!["Fists".into(), second]).to_exactly::<Vec<Weapon>>();
    let said = |second| read(second).unwrap_err().to_string();
    assert_eq!(
        said(bow("range")),
        "[1].Bow.range: found the text \"far\", where a number belongs."
    );
    assert_eq!(
        said(bow("rnage")),
        "[1].Bow.rnage: there is no field \"rnage\". Did you mean \"range\"?"
    );
    says(said("fist".into()), &["Did you mean \"Fists\"?"]);
    says(said("Trebuchet".into()), &["Use one of \"Fists\", \"Knife\", \"Pair\", \"Bow\"."]);
    assert_eq!(bow("rnage").to(), Ok(Weapon::Bow { arrows: 1, range: None }));

    let shouted = said(format!("\n{}", "A".repeat(10_000)).into());
    assert!(shouted.len() < 300 && !shouted.contains('\n'), "{shouted}");
}

#[test]
fn endless_nesting_is_an_error_either_way() {
    let long = (0..100).fold(Chain(None), |chain, _| Chain(Some(Box::new(chain))));
    says(Value::of(&long).unwrap_err(), &["nested over 64 deep"]);
    // Each `Some` hands the same number on to the next.
    says(Value::Int(1).to::<Chain>().unwrap_err(), &["nested"]);
}
