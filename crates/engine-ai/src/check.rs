//! The bounds of the numbers in this crate's components.

/// Small enough that products of two stay finite.
const MOST: f32 = 1e9;

/// Each has to be from 0 to [`MOST`].
pub(crate) fn amounts<const N: usize>(all: [(&str, f32); N]) -> Result<(), String> {
    match all.into_iter().find(|(_, value)| !(0.0..=MOST).contains(value)) {
        Some((what, value)) => {
            Err(format!("the {what} is {value}, and must be from 0 to {MOST:e}."))
        }
        None => Ok(()),
    }
}
