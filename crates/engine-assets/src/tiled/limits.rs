//! How much one map may hold, with all the files that it refers to.

use super::node::Node;
use crate::{Error, ErrorKind};

/// Of XML elements. JSON has the same limit.
pub(super) const MAX_DEPTH: usize = 64;
/// The elements and attributes of one file, not counting those of cells.
pub(super) const MAX_XML_PARTS: usize = 1 << 22;
/// Of classes and lists in a property.
pub(super) const MAX_PROPERTY_DEPTH: usize = 16;
/// Of one tile's animation, which is gone through for each cell that is drawn.
pub(super) const MAX_FRAMES: usize = 1 << 10;
/// So many bytes of text count as a value, since a save spells out each copy.
pub(super) const BYTES_A_VALUE: usize = 64;
/// How far a cell may be from the origin, and so the longest side of a map.
pub(super) const MAX_REACH: i32 = 1 << 20;

/// What a small file could ask for a great deal of.
#[derive(Clone, Copy)]
pub(super) enum Stock {
    Cells,
    Layers,
    Tiles,
    Objects,
    Values,
}

const LIMITS: [(u64, &str); 5] = [
    (1 << 27, "cells in all its layers"),
    (1 << 12, "layers and groups"),
    (1 << 19, "tiles in all its tilesets"),
    (1 << 19, "objects and collision shapes"),
    (1 << 22, "property values and points, counting those that are inherited"),
];

/// How much of each [`Stock`] is taken.
#[derive(Default)]
pub(super) struct Budget([u64; LIMITS.len()]);

impl Budget {
    /// To be called before the memory is taken.
    pub(super) fn spend(&mut self, stock: Stock, amount: u64, on: Node) -> Result<(), Error> {
        let (spent, (limit, what)) = (&mut self.0[stock as usize], LIMITS[stock as usize]);
        *spent = spent.saturating_add(amount);
        if *spent <= limit {
            return Ok(());
        }
        Err(on.fail(
            ErrorKind::TooLarge,
            format_args!("this gives the map {spent} {what}, and the limit is {limit}. Split it."),
        ))
    }
}
