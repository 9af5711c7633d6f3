//! Packs that other programs wrote, and packs that were damaged at random.

use std::collections::BTreeMap;

use engine_assets::parse_prefabs;
use engine_core::*;
use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use ron::ser::PrettyConfig;
use serde::{Deserialize, Serialize};

use crate::packs::{JSON, RON, game};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Inner {
    flag: bool,
    letter: char,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Metres(f32);

/// Every shape that serde has.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Thing {
    Unit,
    Text(String),
    Numbers(i64, u64, f64),
    Fields { inner: Inner, length: Metres, maybe: Option<u8> },
    List(Vec<Thing>),
    Map(BTreeMap<String, Thing>),
    Numbered(BTreeMap<i16, bool>),
}

#[derive(Serialize)]
struct File {
    prefabs: BTreeMap<&'static str, Sections>,
}

#[derive(Serialize)]
struct Sections {
    components: BTreeMap<&'static str, Thing>,
}

fn thing() -> impl Strategy<Value = Thing> {
    let fields = (any::<(bool, char, Option<u8>)>(), -1e30_f32..1e30);
    let leaf = prop_oneof![
        Just(Thing::Unit),
        vec(any::<char>(), 0..8).prop_map(|letters| Thing::Text(letters.into_iter().collect())),
        (any::<(i64, u64)>(), -1e300..1e300).prop_map(|((a, b), c)| Thing::Numbers(a, b, c)),
        fields.prop_map(|((flag, letter, maybe), length)| {
            Thing::Fields { inner: Inner { flag, letter }, length: Metres(length), maybe }
        }),
        btree_map(any::<i16>(), any::<bool>(), 0..3).prop_map(Thing::Numbered),
    ];
    leaf.prop_recursive(3, 16, 4, |thing| {
        let key = any::<char>().prop_map(String::from);
        prop_oneof![
            vec(thing.clone(), 0..4).prop_map(Thing::List),
            btree_map(key, thing, 0..4).prop_map(Thing::Map)
        ]
    })
}

const SPLINTERS: [&str; 20] = [
    "", "(", ")", "{", "}", "[", "]", ",", ":", "\"", "\\", "//", "/*", "None", "-1e99", "é",
    "1..2", "r#", "\"tank\"", "Some(",
];

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(7),
        cases: 512,
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn what_serde_writes_in_either_syntax_spawns_as_it_was(thing in thing()) {
        let components = [("test.thing", thing.clone())].into();
        let file = File { prefabs: [("it", Sections { components })].into() };
        let named = PrettyConfig::new().struct_names(true);
        let texts = [
            serde_json::to_string(&file).unwrap(),
            ron::to_string(&file).unwrap(),
            ron::ser::to_string_pretty(&file, named).unwrap(),
        ];
        for text in texts {
            let game = game(parse_prefabs("it", &text).unwrap()).register::<Thing>("test.thing");
            let mut simulation = Simulation::new(game).unwrap_or_else(|why| panic!("{text}\n{why}"));
            let entity = simulation.world_mut().spawn_prefab("it", ());
            prop_assert_eq!(simulation.world().get(entity), Some(&thing), "{}", text);
        }
    }

    #[test]
    fn a_damaged_file_is_refused_at_one_of_its_lines_or_else_spawns(
        text in select(&[RON, JSON][..]),
        edits in vec((any::<Index>(), 0..6_usize, select(&SPLINTERS[..])), 1..3),
    ) {
        let mut bytes = text.as_bytes().to_vec();
        for (at, length, splinter) in edits {
            let at = at.index(bytes.len());
            bytes.splice(at..bytes.len().min(at + length), splinter.bytes());
        }
        let lines = 1..=text.lines().count() as u32;
        match parse_prefabs("it", &bytes).map(|pack| Simulation::new(game(pack))) {
            Err(error) => prop_assert!(error.to_string().contains("line "), "{}", error),
            Ok(Err(GameError::Prefabs(error))) => {
                prop_assert!(error.mistakes().iter().all(|it| lines.contains(&it.line())));
            }
            Ok(started) => {
                let mut world = started.unwrap().world().clone();
                for name in world.clone().prefabs() {
                    prop_assert!(world.try_spawn_prefab(name, ()).is_ok());
                }
            }
        }
    }
}
