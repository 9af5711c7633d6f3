//! Fits a shape that was drawn by hand to its cell, and finds the grid's tile that it is, if any.

use engine_core::{MapLayer, Projection, Vec2};

use super::figure::Figure;
use crate::Tile;
use crate::terrain::Shard;

/// Moves corners that are about a pixel off onto the sides and the middle of the cell, and others
/// onto whole pixels. A figure so thin that this would spoil it stays as it is.
pub(super) fn snap(figure: Figure, frame: &MapLayer) -> Figure {
    let is_upright = frame.projection == Projection::Orthogonal;
    let pixels = if is_upright { frame.cell_size } else { Vec2::splat(frame.cell_size.y) };
    let to_half = |cells: f32, pixels: f32| {
        let halves = (cells * 2.0).round();
        let most = if halves % 2.0 == 0.0 { 1.0 / 8.0 } else { 1.0 / 16.0 };
        let is_near = (cells - halves * 0.5).abs() <= (1.0 / pixels).min(most) + 1e-4;
        if is_near { halves * 0.5 } else { cells }
    };
    let snapped = figure.map(|point| {
        let rounds = is_upright && pixels.min_element() >= 4.0;
        let cells = frame.to_grid(if rounds { point.round() } else { point });
        frame.from_grid(Vec2::new(to_half(cells.x, pixels.x), to_half(cells.y, pixels.y)))
    });
    if snapped.area().abs() >= figure.area().abs() * 0.5 { snapped } else { figure }
}

/// The tile that is just these shards, which are measured from the first corner of their cell.
pub(super) fn as_tile(shards: &[Shard], frame: &MapLayer) -> Option<Tile> {
    let [shard] = shards else { return None };
    // The highest and the lowest corner on each side.
    let mut sides = [(f32::MAX, f32::MIN); 2];
    for cells in shard.corners().iter().map(|&corner| frame.to_grid(corner)) {
        let side = [0.0, 1.0].iter().position(|&x| x == cells.x)?;
        if !(0.0..=1.0).contains(&cells.y) {
            return None;
        }
        sides[side] = (sides[side].0.min(cells.y), sides[side].1.max(cells.y));
    }
    let tile = match (sides, shard.corners().len()) {
        ([(0.0, 1.0), (0.0, 1.0)], _) => return Some(Tile::Solid),
        ([(0.0, 0.0), (0.0, 0.0)], _) if shard.is_one_way() => Tile::OneWay,
        (_, 2) => return None,
        ([(left, 1.0), (right, 1.0)], _) => Tile::Slope { left: 1.0 - left, right: 1.0 - right },
        ([(0.0, left), (0.0, right)], _) => Tile::Ceiling { left, right },
        _ => return None,
    };
    (frame.projection == Projection::Orthogonal).then_some(tile)
}
