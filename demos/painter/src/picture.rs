//! The pixels and their history. It is plain data, and knows nothing of saving.

use std::mem;

use engine_core::IVec2;
use serde::{Deserialize, Serialize};

pub(crate) const SIDE: i32 = 32;
/// A cell that holds no colour of the palette.
pub(crate) const BLANK: u8 = u8::MAX;
const MAX_UNDO: usize = 200;

/// The cells that a stroke changed, each with the colour that it does not have now.
type Stroke = Vec<(usize, u8)>;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Picture {
    pub(crate) cells: Vec<u8>,
    pub(crate) done: Vec<Stroke>,
    pub(crate) undone: Vec<Stroke>,
    stroke: Stroke,
}

impl Default for Picture {
    fn default() -> Self {
        let cells = vec![BLANK; (SIDE * SIDE) as usize];
        Self { cells, done: Vec::new(), undone: Vec::new(), stroke: Vec::new() }
    }
}

impl Picture {
    pub(crate) fn has(cell: IVec2) -> bool {
        cell.min_element() >= 0 && cell.max_element() < SIDE
    }

    fn index(cell: IVec2) -> Option<usize> {
        Self::has(cell).then(|| (cell.y * SIDE + cell.x) as usize)
    }

    fn get(&self, cell: IVec2) -> Option<u8> {
        Self::index(cell).map(|index| self.cells[index])
    }

    fn set(&mut self, cell: IVec2, color: u8) {
        if let Some(index) = Self::index(cell).filter(|&index| self.cells[index] != color) {
            self.stroke.push((index, mem::replace(&mut self.cells[index], color)));
        }
    }

    /// Paints each cell on the way, so that a quick hand leaves no gaps.
    pub(crate) fn line(&mut self, from: IVec2, to: IVec2, color: u8) {
        let steps = (to - from).abs().max_element().max(1);
        for step in 0..=steps {
            let along = (to - from).as_vec2() * step as f32 / steps as f32;
            self.set(from + along.round().as_ivec2(), color);
        }
    }

    pub(crate) fn fill(&mut self, start: IVec2, color: u8) {
        let Some(old) = self.get(start).filter(|&old| old != color) else { return };
        let mut open = vec![start];
        while let Some(cell) = open.pop() {
            if self.get(cell) == Some(old) {
                self.set(cell, color);
                open.extend([IVec2::X, IVec2::Y, -IVec2::X, -IVec2::Y].map(|side| cell + side));
            }
        }
    }

    /// Makes what has been painted one step of the history. Returns whether anything had been.
    pub(crate) fn end_stroke(&mut self) -> bool {
        if self.stroke.is_empty() {
            return false;
        }
        self.done.push(mem::take(&mut self.stroke));
        self.done.drain(..self.done.len().saturating_sub(MAX_UNDO));
        self.undone.clear();
        true
    }

    pub(crate) fn undo(&mut self) -> bool {
        flip(&mut self.cells, &mut self.done, &mut self.undone)
    }

    pub(crate) fn redo(&mut self) -> bool {
        flip(&mut self.cells, &mut self.undone, &mut self.done)
    }
}

/// Swaps the last stroke's colours with the picture's, which turns it into its own opposite.
fn flip(cells: &mut [u8], from: &mut Vec<Stroke>, to: &mut Vec<Stroke>) -> bool {
    let Some(mut stroke) = from.pop() else { return false };
    stroke.iter_mut().for_each(|(index, color)| mem::swap(&mut cells[*index], color));
    to.push(stroke);
    true
}
