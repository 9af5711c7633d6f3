//! A `Value` as JSON that people can read and edit, with every bit kept.
//!
//! What JSON has no notation for is an object with one marker for its key, such as
//! `{"$entity": "3v1"}`. A map's own key that looks like a marker gets one more `$`.

mod read;
mod write;

pub(crate) use read::read;
pub(crate) use write::write;

const MARK: char = '$';
const ENTITY: &str = "$entity";
const BYTES: &str = "$bytes";
const SINGLE: &str = "$f32";
const FLOAT: &str = "$f64";

/// Whether a key is a marker with any number of `$`, one at least.
fn looks_marked(key: &str) -> bool {
    let word = key.trim_start_matches(MARK);
    key.starts_with(MARK)
        && [ENTITY, BYTES, SINGLE, FLOAT].iter().any(|marker| marker[1..] == *word)
}

/// The bits that `"NaN"` stands for. Any other NaN is written as its bits.
const SINGLE_NAN: u32 = 0x7FC0_0000;
const FLOAT_NAN: u64 = 0x7FF8_0000_0000_0000;

// serde_json stops at 128 levels, and a marker takes one. Our limit has to come first.
const _: () = assert!(super::MAX_DEPTH + 2 < 128);
