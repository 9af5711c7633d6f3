//! Files with something changed. Each is refused, or loads as a game that can be played and saved.

use engine_core::Load;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;

use super::quest::{self, quest};
use super::*;

/// Returns whether the file loaded.
fn survives(file: &[u8]) -> bool {
    let Ok(save) = Save::from_bytes(file) else { return false };
    let mut simulation = quest::played(2);
    let before = simulation.state_hash();
    if save.load_into(&mut simulation, &Load::lenient()).is_err() {
        assert_eq!(simulation.state_hash(), before);
        return false;
    }
    simulation.run(4);
    // Play may take a huge number to infinity, and then saving says so.
    if let Ok(again) = Save::of(&simulation) {
        let mut copy = start(quest());
        load(&again.to_bytes().unwrap(), &mut copy).unwrap();
        assert_eq!(copy.state_hash(), simulation.state_hash());
    }
    true
}

/// The whole game, and the hero's subtree.
fn saves() -> [Save; 2] {
    let simulation = quest::played(quest::FIXTURE_TICK);
    let subtree = Save::of_subtree(&simulation, quest::hero(simulation.world()));
    [Save::of(&simulation).unwrap(), subtree.unwrap()]
}

/// Each replaces up to three items with up to three others.
fn splices<T: Strategy>(item: T) -> impl Strategy<Value = Vec<(Index, usize, Vec<T::Value>)>> {
    vec((any::<Index>(), 0..4_usize, vec(item, 0..4)), 1..4)
}

fn spliced<T>(mut items: Vec<T>, splices: Vec<(Index, usize, Vec<T>)>) -> Vec<T> {
    for (at, removed, added) in splices {
        let at = at.index(items.len());
        items.splice(at..items.len().min(at + removed), added);
    }
    items
}

proptest! {
    #![proptest_config(seeded(1024))]

    #[test]
    fn a_changed_binary_file_is_refused(splices in splices(any::<u8>())) {
        let file = spliced(files::FIXTURE.to_vec(), splices);
        prop_assert_eq!(Save::from_bytes(&file).is_ok(), file == files::FIXTURE);
    }

    #[test]
    fn a_changed_body_with_a_mended_checksum_does_no_harm(splices in splices(any::<u8>())) {
        survives(&sealed(1, &spliced(body(files::FIXTURE).to_vec(), splices)));
    }

    #[cfg(feature = "json")]
    #[test]
    fn changed_text_does_no_harm(splices in splices(prop_oneof![any::<u8>(), b' '..=b'9'])) {
        survives(&spliced(readable::fixture().into_bytes(), splices));
    }
}

#[test]
fn no_byte_with_a_mended_checksum_does_harm() {
    for save in saves() {
        let sound = body(&save.to_bytes().unwrap()).to_vec();
        let mut loaded = 0;
        // Most of the file is the letters of names, and one misspelling is like another.
        let places = (0..sound.len()).filter(|&at| !sound[at].is_ascii_lowercase());
        // Another kind, a neighbouring number, a distant one, and a longer varint.
        for (at, flip) in places.flat_map(|at| [1, 8, 0x70, 0x80].map(|flip| (at, flip))) {
            let mut body = sound.clone();
            body[at] ^= flip;
            loaded += usize::from(survives(&sealed(1, &body)));
        }
        assert!(loaded > sound.len() / 8, "only {loaded} got as far as being played");
    }
}

#[cfg(feature = "json")]
#[test]
fn no_value_in_the_place_of_another_does_harm() {
    use serde_json::{Value as Json, json};

    fn places(tree: &Json, here: String, all: &mut Vec<String>) {
        for (index, item) in tree.as_array().into_iter().flatten().enumerate() {
            places(item, format!("{here}/{index}"), all);
        }
        for (key, value) in tree.as_object().into_iter().flatten() {
            places(value, format!("{here}/{key}"), all);
        }
        all.push(here);
    }

    fn others(old: &Json) -> Json {
        match old {
            Json::Number(_) if old.is_f64() => json!([0.0, -3e38, 3e38, 1e-45, "NaN"]),
            Json::Number(_) => json!([0, 1, 2, -1, u32::MAX, 1_u64 << 48, i64::MAX, u64::MAX]),
            Json::String(_) => json!(["", "0v1", "1v1", "2v3", "4294967295v4294967295", "../up"]),
            Json::Bool(old) => json!([!old]),
            Json::Array(items) => {
                let backwards: Vec<_> = items.iter().rev().collect();
                let twice = [&items[..], items].concat();
                json!([[], items.get(1..), backwards, twice])
            }
            _ => json!([null, {}, 1]),
        }
    }

    for save in saves() {
        let sound: Json = serde_json::from_str(&save.to_json().unwrap()).unwrap();
        let (mut all, mut loaded) = (Vec::new(), 0);
        places(&sound, String::new(), &mut all);
        for place in &all {
            for other in others(sound.pointer(place).unwrap()).as_array().unwrap() {
                let mut tree = sound.clone();
                tree.pointer_mut(place).unwrap().clone_from(other);
                let played = std::panic::catch_unwind(|| survives(tree.to_string().as_bytes()));
                loaded += usize::from(played.unwrap_or_else(|_| panic!("with {other} at {place}")));
            }
        }
        assert!(loaded > all.len() / 2, "only {loaded} got as far as being played");
    }
}
