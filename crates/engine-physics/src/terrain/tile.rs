//! What a cell holds, and the convex piece that it makes among its neighbours.

use engine_core::{Vec2, vec2};
use serde::{Deserialize, Serialize};

use crate::convex::{Convex, Corner};
use crate::geometry::RoundBox;
use crate::limits::{self, OutOfRange};

/// What a cell of a [`TileGrid`](crate::TileGrid) holds.
///
/// ```
/// # use engine_physics::*;
/// let steep = Tile::Slope { left: 0.0, right: 1.0 };
/// let shallow = [Tile::Slope { left: 0.0, right: 0.5 }, Tile::Slope { left: 0.5, right: 1.0 }];
/// let half_block = Tile::Slope { left: 0.5, right: 0.5 };
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Tile {
    /// Nothing.
    #[default]
    Empty,
    /// The whole cell.
    Solid,
    /// A line along the top of the cell, solid only to what comes down on it.
    OneWay,
    /// Solid from the bottom of the cell up to a straight line.
    Slope {
        /// Its height at the left side, from 0 to 1 for the whole cell.
        left: f32,
        /// Its height at the right side.
        right: f32,
    },
    /// Solid from the top of the cell down to a straight line.
    Ceiling {
        /// How far down it reaches at the left side, from 0 to 1 for the whole cell.
        left: f32,
        /// How far down it reaches at the right side.
        right: f32,
    },
}

/// The solid part of a cell: for its left and its right side, the top and the bottom, in cells
/// from the middle. So a negation mirrors it exactly.
type Profile = [[f64; 2]; 2];

const TOP: f64 = -0.5;
const BOTTOM: f64 = 0.5;
/// Which way each corner is from the middle, clockwise from the top left.
const CORNERS: [(i32, i32); 4] = [(-1, -1), (1, -1), (1, 1), (-1, 1)];

impl Tile {
    pub(super) fn check(self) -> Result<(), OutOfRange> {
        let (Self::Slope { left, right } | Self::Ceiling { left, right }) = self else {
            return Ok(());
        };
        limits::SHARE.check_pair(["`left`", "`right`"], vec2(left, right))
    }

    /// A number of its own for each checked tile. A share's bits fit in 30.
    pub(super) fn key(self) -> u64 {
        let bits = |share: f32| u64::from(share.abs().to_bits());
        match self {
            Self::Empty => 0,
            Self::Solid => 1,
            Self::OneWay => 2,
            Self::Slope { left, right } => 1 << 60 | bits(left) << 30 | bits(right),
            Self::Ceiling { left, right } => 2 << 60 | bits(left) << 30 | bits(right),
        }
    }

    fn profile(self) -> Option<Profile> {
        match self {
            Self::Solid => Some([[TOP, BOTTOM]; 2]),
            Self::Slope { left, right } if left + right > 0.0 => {
                Some([left, right].map(|share| [BOTTOM - f64::from(share), BOTTOM]))
            }
            Self::Ceiling { left, right } if left + right > 0.0 => {
                Some([left, right].map(|share| [TOP, TOP + f64::from(share)]))
            }
            _ => None,
        }
    }
}

/// A cell among its neighbours.
pub(super) struct Site {
    /// By row and then column, with the cell itself in the middle.
    pub(super) tiles: [[Tile; 3]; 3],
    pub(super) column: u32,
    pub(super) row: u32,
    pub(super) position: Vec2,
    pub(super) tile_size: Vec2,
}

impl Site {
    pub(super) fn piece(&self) -> Option<Convex> {
        let is_shaped = |tile: &Tile| matches!(tile, Tile::Slope { .. } | Tile::Ceiling { .. });
        match self.tile(0, 0) {
            Tile::OneWay => Some(self.ledge()),
            Tile::Solid if !self.tiles.as_flattened().iter().any(is_shaped) => Some(self.block()),
            tile => tile.profile().map(|profile| self.shaped(profile)),
        }
    }

    fn tile(&self, x: i32, y: i32) -> Tile {
        self.tiles[(y + 1) as usize][(x + 1) as usize]
    }

    /// A point of the left (-1) or right (1) side. Neighbours get the same bits for one they share.
    fn point(&self, side: i32, y: f64) -> Vec2 {
        let cells = [f64::from(self.column + u32::from(side > 0)), f64::from(self.row) + (y - TOP)];
        let axis = |n: usize| {
            (f64::from(self.position[n]) + cells[n] * f64::from(self.tile_size[n])) as f32
        };
        vec2(axis(0), axis(1))
    }

    fn ledge(&self) -> Convex {
        let corner = |side: i32| {
            let goes_on = matches!(self.tile(side, 0), Tile::OneWay | Tile::Solid);
            let onward = if goes_on { vec2(side as f32, 0.0) } else { Vec2::ZERO };
            Corner { at: self.point(side, TOP), onward, hidden: false }
        };
        let mut ledge = Convex::polygon(&[corner(-1), corner(1)]);
        ledge.one_way = true;
        ledge
    }

    /// A short cut for a solid tile with no slope round it.
    fn block(&self) -> Convex {
        let solid = |x, y| matches!(self.tile(x, y), Tile::Solid);
        let (min, max) = (self.point(-1, TOP), self.point(1, BOTTOM));
        let mut block = Convex::from(RoundBox { min, max, radius: 0.0 });
        for (n, (x, y)) in [(0, -1), (1, 0), (0, 1), (-1, 0)].into_iter().enumerate() {
            block.hidden |= u8::from(solid(x, y)) << n;
        }
        block.onward = CORNERS.map(|(x, y)| match (solid(0, y), solid(x, 0) || solid(x, y)) {
            (true, _) => vec2(0.0, y as f32),
            (false, true) => vec2(x as f32, 0.0),
            (false, false) => Vec2::ZERO,
        });
        block
    }

    fn shaped(&self, [left, right]: Profile) -> Convex {
        let [top_left, top_right, bottom_right, bottom_left] =
            CORNERS.map(|(x, y)| Mirror { site: self, x, y });
        let corner = |mirror: Mirror, [top, bottom]: [f64; 2], hidden| {
            // At a tip two corners are one, and the outline goes on from the sloping edge.
            let sloping = if matches!(self.tile(0, 0), Tile::Slope { .. }) { -1 } else { 1 };
            let onward = match top == bottom {
                true => [sloping, -sloping].iter().find_map(|&y| Mirror { y, ..mirror }.onward()),
                false => mirror.onward(),
            };
            let at = self.point(mirror.x, if mirror.y < 0 { top } else { bottom });
            Corner { at, onward: onward.unwrap_or_default(), hidden }
        };
        Convex::polygon(&[
            corner(top_left, left, top_left.hides_top()),
            corner(top_right, right, top_right.hides_left()),
            corner(bottom_right, right, bottom_right.hides_top()),
            corner(bottom_left, left, bottom_left.hides_left()),
        ])
    }
}

/// A site, flipped so that the corner towards (`x`, `y`) is its top left.
#[derive(Clone, Copy)]
struct Mirror<'a> {
    site: &'a Site,
    x: i32,
    y: i32,
}

impl Mirror<'_> {
    /// A neighbour's profile, measured from the middle of this cell.
    fn profile(self, x: i32, y: i32) -> Option<Profile> {
        let [left, right] = self.site.tile(-x * self.x, -y * self.y).profile()?;
        let sides = if self.x < 0 { [left, right] } else { [right, left] };
        let flip =
            |[top, bottom]: [f64; 2]| if self.y < 0 { [top, bottom] } else { [-bottom, -top] };
        Some(sides.map(|side| flip(side).map(|end| end + f64::from(y))))
    }

    fn hides_top(self) -> bool {
        let meet = |own: Profile, above: Profile| (0..2).all(|side| own[side][0] == above[side][1]);
        self.profile(0, 0).zip(self.profile(0, -1)).is_some_and(|(own, above)| meet(own, above))
    }

    fn hides_left(self) -> bool {
        let both = self.profile(0, 0).zip(self.profile(-1, 0));
        both.is_some_and(|([own, _], [_, beside])| beside[0] <= own[0] && beside[1] >= own[1])
    }

    /// The direction in which a neighbour carries the outline on from the top left corner.
    fn onward(self) -> Option<Vec2> {
        let own = self.profile(0, 0)?;
        let corner = own[0][0];
        let leftwards = |[left, right]: Profile| vec2(-1.0, (left[0] - right[0]) as f32);
        let reaches = |[_, right]: &Profile| right[0] <= corner && corner <= right[1];
        let beside = (-1..=1).filter_map(|y| self.profile(-1, y)).find(reaches);
        let above = self.profile(0, -1).filter(|[left, _]| left[1] == corner);
        let onward = match (beside.filter(|_| !self.hides_top()), above) {
            (Some(beside), _) if beside[1][0] == corner => leftwards(beside),
            // At the foot of a wall no direction is free, just as if the top went straight on.
            (Some(_), _) => leftwards(own),
            (None, Some(above)) if above[0][0] == corner => -leftwards(above),
            (None, Some(_)) => Vec2::NEG_Y,
            (None, None) => return None,
        };
        Some(
            (onward * self.site.tile_size * vec2(-self.x as f32, -self.y as f32))
                .normalize_or_zero(),
        )
    }
}
