//! What saves cost, in bytes and allocations: linear in the world, and bounded for a bad file.

use allocation_counter::measure;
use engine_save::{ErrorKind, Save};

use super::crowd::crowd;
use super::*;

/// The file's size, and the allocations, bytes allocated and peak memory of saving and of loading.
fn costs(entities: u32) -> [u64; 7] {
    let (source, mut target, mut file) = (crowd(entities), crowd(0), Vec::new());
    let saving = measure(|| file = Save::of(&source).unwrap().to_bytes().unwrap());
    let loading = measure(|| load(&file, &mut target).unwrap());
    assert_eq!(target.state_hash(), source.state_hash());
    let [a, b] = [saving, loading].map(|it| [it.count_total, it.bytes_total, it.bytes_max]);
    [file.len() as u64, a[0], a[1], a[2], b[0], b[1], b[2]]
}

#[test]
fn ten_times_the_entities_cost_ten_times_the_bytes_and_allocations() {
    let (small, large) = (costs(10_000), costs(100_000));
    for (small_cost, large_cost) in small.into_iter().zip(large) {
        assert!((9 * small_cost..=11 * small_cost).contains(&large_cost), "{small:?} {large:?}");
    }
}

#[test]
fn a_name_is_in_the_file_once() {
    let file = Save::of(&crowd(1000)).unwrap().to_bytes().unwrap();
    for name in ["crowd.unit", "hit_points", "engine.position", "components"] {
        let count = file.windows(name.len()).filter(|window| *window == name.as_bytes()).count();
        assert_eq!(count, 1, "{name}");
    }
}

/// The error of reading a file, and the most memory that it took.
fn cost_of_refusing(file: &[u8]) -> (Error, usize) {
    let mut error = None;
    let peak = measure(|| error = Save::from_bytes(file).err()).bytes_max;
    (error.expect("it should be refused"), peak as usize)
}

fn varint(number: u64) -> Vec<u8> {
    postcard::to_allocvec(&number).unwrap()
}

fn list(length: u64) -> Vec<u8> {
    varint(length << 3 | 4)
}

#[test]
fn a_file_that_is_corrupt_or_past_a_limit_is_refused_in_a_kilobyte() {
    let sound = Save::of(&crowd(1000)).unwrap().to_bytes().unwrap();
    let mut flipped = sound.clone();
    flipped[sound.len() / 2] ^= 1;
    let mut oversized = vec![0; Save::MAX_BYTES + 1];
    oversized[..16].copy_from_slice(&sound[..16]);
    let values = Save::MAX_VALUES;
    let overfull = sealed(1, &[list(values as u64), vec![0; values]].concat());
    let huge = 1 << 40;
    for (file, kind, cause) in [
        (flipped, ErrorKind::Damaged, "checksum"),
        (sound[..sound.len() - 1].to_vec(), ErrorKind::Truncated, "cut off"),
        (oversized, ErrorKind::TooLarge, "256 MiB"),
        (overfull, ErrorKind::TooLarge, "16777216 values"),
        (sealed(1, &list(huge)), ErrorKind::Damaged, "more values than it has"),
        (sealed(1, &[vec![7 << 3], varint(huge)].concat()), ErrorKind::Damaged, "more values"),
        (sealed(1, &[vec![6 << 3], varint(huge)].concat()), ErrorKind::Damaged, "more bytes"),
        (sealed(1, &varint(huge << 3 | 7)), ErrorKind::Damaged, "more bytes than it has"),
    ] {
        let (error, peak) = cost_of_refusing(&file);
        says(&error, kind, &[cause]);
        assert!(peak < 1024, "{peak} bytes for: {error}");
    }
}

#[test]
fn endless_nesting_is_refused_at_the_limit() {
    let (error, peak) = cost_of_refusing(&sealed(1, &list(1).repeat(1_000_000)));
    says(&error, ErrorKind::TooLarge, &["80 levels"]);
    assert!(peak < 4096, "{peak}");
}

#[test]
fn no_file_takes_over_a_hundred_times_its_size_to_read() {
    const COUNT: usize = 50_000;
    let text = |length: usize| [vec![6 << 3], varint(length as u64), vec![b'x'; length]].concat();
    let many = |first: Vec<u8>, again: &[u8]| {
        [list(COUNT as u64 + 1), first, again.repeat(COUNT)].concat()
    };
    let one_key = [vec![7 << 3, 1], text(64), vec![0]].concat();
    let wide = [vec![7 << 3], varint(COUNT as u64), text(0), vec![3; COUNT - 1]].concat();
    for (what, body) in [
        ("lists that each claim it all", [list(COUNT as u64).repeat(70), vec![0; COUNT]].concat()),
        ("a short text repeated", many(text(64), &[3])),
        ("a long text repeated", many(text(COUNT), &[3])),
        ("empty texts", many(text(0), &text(0))),
        ("empty shapes", many(vec![0], &[7 << 3, 0])),
        ("maps in maps", many(one_key, &[5, 5, 5, 5, 5, 5, 5, 0])),
        ("keys with no values", wide),
    ] {
        let file = sealed(1, &body);
        let (error, peak) = cost_of_refusing(&file);
        assert_eq!(error.kind(), ErrorKind::Damaged, "{what}: {error}");
        assert!(peak <= 100 * file.len(), "{what}: {peak} bytes for {}", file.len());
    }
}

#[cfg(feature = "json")]
#[test]
fn readable_files_are_refused_in_bounded_memory_too() {
    let sound = Save::of(&crowd(1000)).unwrap().to_json().unwrap();
    let mut oversized = vec![b' '; Save::MAX_BYTES + 1];
    oversized[0] = b'{';
    for (file, kind) in [
        (sound[..sound.len() - 2].into(), ErrorKind::Truncated),
        (format!("{sound},").into(), ErrorKind::Damaged),
        (oversized, ErrorKind::TooLarge),
    ] {
        let (error, peak) = cost_of_refusing(&file);
        assert!(error.kind() == kind && peak < 1024, "{peak} bytes for: {error}");
    }
    for item in ["0", "[[[[[[0]]]]]]", r#"{"":{"":0}}"#, r#""""#] {
        let items = vec![item; (1 << 15) + 1].join(",");
        let file = format!(r#"{{"save_format": 1, "record": [{items}]}}"#);
        let (_, peak) = cost_of_refusing(file.as_bytes());
        assert!(peak <= 100 * file.len(), "{item}: {peak} bytes for {}", file.len());
    }
}
