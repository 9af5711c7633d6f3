//! The document store: keys, backups, and what becomes of a file that is refused.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use engine_core::{Game, Simulation};
use engine_save::{DocumentStore, ErrorKind, Found, Save, Score, ScoreTable};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde::{Deserialize, Serialize};
use tempfile::{TempDir, tempdir};

pub(crate) fn on_disk() -> (TempDir, DocumentStore) {
    let folder = tempdir().unwrap();
    let store = DocumentStore::in_folder(folder.path());
    (folder, store)
}

/// The names in a folder, but for the lock's.
pub(crate) fn names(folder: impl AsRef<Path>) -> Vec<String> {
    let name = |entry: std::io::Result<fs::DirEntry>| entry.unwrap().file_name().into_string();
    let names: BTreeSet<_> = fs::read_dir(folder).unwrap().flat_map(name).collect();
    names.into_iter().filter(|name| name != ".lock").collect()
}

pub(crate) fn refusals<T>(found: &Found<T>) -> Vec<(&str, ErrorKind)> {
    found.set_aside.iter().map(|it| (it.file.as_str(), it.reason.kind())).collect()
}

/// A file as docs/formats.md lays it out.
fn envelope(format: u32, version: u32, contents: &[u8]) -> Vec<u8> {
    let words = [format, 24 + contents.len() as u32, version].map(u32::to_le_bytes);
    let file = [b"\x89DOCU\0\r\n", words.as_flattened(), contents].concat();
    [&file[..], &crc32fast::hash(&file).to_le_bytes()].concat()
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Settings {
    name: String,
    volume: f32,
    keys: Vec<u8>,
    partner: Option<bool>,
}

#[test]
fn the_fixtures_of_format_1_open() {
    let (folder, store) = on_disk();
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    for key in ["document-1", "scores-1"] {
        let name = format!("{key}.data");
        fs::copy(fixtures.join(&name), folder.path().join(name)).unwrap();
    }
    let settings =
        Settings { name: "Zoë".into(), volume: 0.25, keys: vec![4, 200], partner: None };
    assert_eq!(store.read("document-1").unwrap().value, Some(settings));
    let scores = store.scores(ScoreTable::new("scores-1")).unwrap().value.scores;
    assert_eq!(scores, [Score::new("Blue", 450), Score::new("Red", -3)]);
    let older = store.version(2).read::<Settings>("document-1").unwrap();
    assert_eq!(refusals(&older), [("document-1.refused-1", ErrorKind::NewerGame)]);
}

#[test]
fn a_file_is_laid_out_as_the_docs_say() {
    let (folder, store) = on_disk();
    store.version(7).write("k", &true).unwrap();
    assert_eq!(fs::read(folder.path().join("k.data")).unwrap(), envelope(1, 7, &[0x10]));
}

#[test]
fn only_a_write_makes_the_folder() {
    let root = tempdir().unwrap();
    let store = DocumentStore::in_folder(root.path().join("a/b"));
    assert_eq!(store.read::<u8>("k").unwrap(), Found::default());
    assert_eq!((store.delete("k"), store.keys()), (Ok(()), Ok(Vec::new())));
    assert!(names(&root).is_empty());
    store.write("k", &1).unwrap();
    assert_eq!(names(root.path().join("a/b")), ["k.data"]);
}

#[test]
fn a_games_folder_is_one_step_inside_the_platforms() {
    let folder = |name| DocumentStore::for_game(name).folder().unwrap().to_owned();
    let miner = folder("Star Miner");
    assert!(miner.is_absolute() && miner.ends_with("star-miner"), "{miner:?}");
    assert_eq!(folder("../É"), miner.with_file_name("%2e%2e%2f%c3%89"));
    let nameless = DocumentStore::for_game("").keys().unwrap_err();
    assert!(nameless.to_string().contains("without a name"), "{nameless}");
}

#[test]
fn awkward_keys_stay_apart_and_inside_the_folder() {
    let root = tempdir().unwrap();
    let store = DocumentStore::in_folder(root.path().join("in"));
    let (absolute, longest) = (root.path().join("x"), "É".repeat(32));
    let mut keys = vec!["..", "../x", "..\\x", "c:x", "a/b", "save", "Save", "save.", "save "];
    keys.extend(["%53ave", "save.data", ".lock", "nul", "com1", "é", "e\u{301}", "\0", &longest]);
    keys.extend(absolute.to_str().filter(|path| path.len() <= 64));
    keys.sort_unstable();
    keys.iter().for_each(|key| store.write(key, key).unwrap());

    keys.iter().for_each(|key| assert_eq!(store.read::<String>(key).unwrap().value.unwrap(), *key));
    assert_eq!(store.keys().unwrap(), keys);
    assert_eq!(names(&root), ["in"]);
    let names = names(root.path().join("in"));
    for name in ["%53ave", "%2553ave", "%6eul", "%63om1", "%2e%2e%2fx"] {
        assert!(names.contains(&format!("{name}.data")), "{name} is not among {names:?}");
    }
}

#[test]
fn what_is_past_a_limit_is_refused_and_the_old_document_stays() {
    let store = DocumentStore::in_memory();
    for key in [String::new(), "k".repeat(65), format!("k{}", "é".repeat(32))] {
        assert_eq!(store.write(&key, &1).unwrap_err().kind(), ErrorKind::Key);
    }
    store.write("k", &"old").unwrap();
    let huge = "x".repeat(DocumentStore::MAX_DOCUMENT_BYTES);
    assert_eq!(store.write("k", &huge).unwrap_err().kind(), ErrorKind::TooLarge);
    let grown = store.update("k", |text: &mut String| text.push_str(&huge));
    assert_eq!(grown.unwrap_err().kind(), ErrorKind::TooLarge);
    assert_eq!(store.read::<String>("k").unwrap().value.unwrap(), "old");
}

#[test]
fn a_file_over_the_limit_is_set_aside_unread() {
    let (folder, store) = on_disk();
    let file = fs::File::create(folder.path().join("k.data")).unwrap();
    file.set_len(Save::MAX_BYTES as u64 + 1).unwrap();
    let memory = allocation_counter::measure(|| {
        let found = store.read::<u8>("k").unwrap();
        assert_eq!(refusals(&found), [("k.refused-1", ErrorKind::TooLarge)]);
    });
    assert!(memory.bytes_max < 1 << 20, "{memory:?}");
}

#[test]
fn each_refused_file_is_kept_through_later_writes_refusals_and_deletions() {
    let (folder, store) = on_disk();
    let bad = [
        (b"words".to_vec(), ErrorKind::Unsupported),
        (Vec::new(), ErrorKind::Truncated),
        (envelope(2, 0, b"from a later engine"), ErrorKind::NewerFormat),
        (envelope(1, 0, &[0x10]), ErrorKind::Mismatch),
    ];
    for (number, (bytes, kind)) in (1..).zip(&bad) {
        store.write("k", &number).unwrap();
        store.write("k", &0).unwrap();
        fs::write(folder.path().join("k.data"), bytes).unwrap();
        let found = store.read::<u8>("k").unwrap();
        assert_eq!((found.value, found.from_backup), (Some(number), true));
        assert_eq!(refusals(&found), [(&*format!("k.refused-{number}"), *kind)]);
    }
    store.delete("k").unwrap();
    let kept = names(&folder).into_iter().map(|name| fs::read(folder.path().join(name)).unwrap());
    assert!(kept.eq(bad.map(|(bytes, _)| bytes)));
}

#[test]
fn a_write_with_no_read_before_it_replaces_nothing_that_is_too_new() {
    let (folder, store) = on_disk();
    let (newer, older) = (store.clone().version(3), store.clone().version(2));
    (30..32).for_each(|number| newer.write("k", &number).unwrap());
    (20..23).for_each(|number| older.write("k", &number).unwrap());
    assert_eq!(newer.read("k").unwrap().value, Some(22));

    for (file, number) in [("k.refused-1", 31), ("k.refused-2", 30)] {
        fs::rename(folder.path().join(file), folder.path().join("k.data")).unwrap();
        assert_eq!(newer.read("k").unwrap().value, Some(number));
    }
}

#[test]
fn a_damaged_file_does_not_become_the_backup() {
    let (folder, store) = on_disk();
    (1..=2).for_each(|number| store.write("k", &number).unwrap());
    fs::write(folder.path().join("k.data"), "damaged").unwrap();
    store.write("k", &3).unwrap();
    assert_eq!(names(&folder), ["k.backup", "k.data", "k.refused-1"]);
    fs::remove_file(folder.path().join("k.data")).unwrap();
    assert_eq!(store.read("k").unwrap().value, Some(1));
}

#[test]
fn a_save_from_a_later_version_is_set_aside_and_the_backup_loaded() {
    let store = DocumentStore::in_memory();
    let game = |version| Simulation::new(Game::new("Old").version(version)).unwrap();
    for (version, ticks) in [(2, 5), (3, 9)] {
        let mut simulation = game(version);
        simulation.run(ticks);
        store.save("slot", &Save::of(&simulation).unwrap()).unwrap();
    }
    let mut simulation = game(2);
    let found = store.load("slot", &mut simulation).unwrap();
    assert_eq!((found.value, found.from_backup, simulation.time().tick()), (true, true, 5));
    assert_eq!(refusals(&found), [("slot.refused-1", ErrorKind::NewerGame)]);
}

#[test]
fn a_file_that_cannot_be_read_is_an_error_and_stays_where_it_is() {
    let (folder, store) = on_disk();
    fs::create_dir(folder.path().join("k.data")).unwrap();
    for error in [store.read::<u8>("k").unwrap_err(), store.write("k", &1).unwrap_err()] {
        let message = error.to_string();
        assert_eq!(error.kind(), ErrorKind::Io);
        assert!(message.contains(folder.path().to_str().unwrap()), "{message}");
        assert!(message.contains("k.data is not a plain file"), "{message}");
    }
    assert_eq!(names(&folder), ["k.data"]);
}

#[test]
fn updates_from_many_threads_all_count() {
    let (_folder, disk) = on_disk();
    for store in [DocumentStore::in_memory(), disk] {
        let add = || (0..10).for_each(|_| drop(store.update("k", |n: &mut u32| *n += 1).unwrap()));
        std::thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(add))));
        assert_eq!(store.read("k").unwrap().value, Some(40));
    }
}

#[test]
fn a_table_keeps_the_best_and_the_earlier_of_equals() {
    let store = DocumentStore::in_memory();
    let (high, low) = (ScoreTable::new("high").keep(3), ScoreTable::new("low").keep(3));
    for (table, places, names) in [
        (high, [Some(0), Some(0), Some(2), None, Some(0)], ["e", "b", "a"]),
        (low.lowest_first(), [Some(0), Some(1), Some(1), Some(2), None], ["a", "c", "d"]),
    ] {
        let submit = |(name, points)| store.submit_score(table, Score::new(name, points)).unwrap();
        let entries = [("a", -5), ("b", 7), ("c", -5), ("d", -5), ("e", i64::MAX)];
        assert_eq!(entries.map(|entry| submit(entry).value.place), places);
        assert!(store.scores(table).unwrap().value.scores.iter().map(|it| &it.name).eq(names));
    }
    let long = store.submit_score(high, Score::new("n".repeat(257), 9));
    assert_eq!(long.unwrap_err().kind(), ErrorKind::TooLarge);
    assert_eq!(store.scores(high.lowest_first().keep(1)).unwrap().value.scores[0].name, "a");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 96,
        rng_seed: RngSeed::Fixed(11),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_folder_and_memory_both_behave_like_a_map(
        keys in prop::collection::vec(".{1,16}", 3),
        steps in prop::collection::vec((0..3usize, any::<Option<(i64, String)>>()), 1..8),
    ) {
        let (folder, disk) = on_disk();
        for store in [disk, DocumentStore::in_memory()] {
            let mut model = BTreeMap::new();
            for (key, document) in &steps {
                let key = &keys[*key];
                match document {
                    Some(it) => store.write(key, it).map(|()| model.insert(key, it.clone()))?,
                    None => store.delete(key).map(|()| model.remove(key))?,
                };
                prop_assert!(store.keys()?.iter().eq(model.keys().copied()));
                for key in &keys {
                    prop_assert_eq!(store.read(key)?.value, model.get(key).cloned());
                }
            }
        }
        let is_portable = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_' | b'%' | b'.');
        prop_assert!(names(&folder).concat().bytes().all(is_portable));
    }

    #[test]
    fn a_mutated_file_is_set_aside_as_it_is_and_the_backup_is_read(
        newer: Vec<i32>,
        place: prop::sample::Index,
        (mutation, byte) in (0..4, 1..=255u8),
    ) {
        let (folder, store) = on_disk();
        store.write("k", &[1])?;
        store.write("k", &newer)?;
        let mut file = fs::read(folder.path().join("k.data"))?;
        let place = place.index(file.len());
        match mutation {
            0 => file[place] ^= byte,
            1 => file.truncate(place),
            2 => file.insert(place, byte),
            _ => _ = file.remove(place),
        }
        fs::write(folder.path().join("k.data"), &file)?;

        let found = store.read("k")?;
        prop_assert_eq!((found.value, found.from_backup), (Some(vec![1]), true));
        prop_assert_eq!(fs::read(folder.path().join(&found.set_aside[0].file))?, file);
    }

    #[test]
    fn any_contents_under_a_good_checksum_are_read_or_set_aside(contents: Vec<u8>) {
        let (folder, store) = on_disk();
        fs::write(folder.path().join("k.data"), envelope(1, 0, &contents))?;
        let found = store.read::<engine_core::Value>("k")?;
        let expected = if found.value.is_some() { "k.data" } else { "k.refused-1" };
        prop_assert_eq!(names(&folder), [expected]);
    }
}
