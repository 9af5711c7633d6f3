//! Ground and walls that are never dynamic. Each kind is handed to the rest of the crate as convex
//! pieces that know their neighbours, so that nothing catches where two of them join.

mod curve;
mod error;
mod grid;
mod line;
mod mosaic;
mod rows;
mod sweep;
#[cfg(test)]
mod tests;
mod tile;
mod tree;
mod weld;

use engine_core::{Rect, Rng, Vec2, vec2};
use serde::{Deserialize, Serialize};

pub use self::error::TerrainError;
pub use self::grid::TileGrid;
pub(crate) use self::grid::{MAX_CELLS, MAX_SIDE};
use self::line::{Chain, Curve};
use self::mosaic::Mosaic;
pub(crate) use self::mosaic::{Shard, is_convex};
use self::sweep::Sweep;
pub use self::tile::Tile;
use crate::convex::{Convex, Corner};
use crate::geometry::RoundBox;
use crate::limits::{self, OutOfRange};
use crate::surface::{Surface, default_layer, default_mask, surface_builders};

/// A segment, a slope, a chain, a curve or a grid of tiles. An entity has this or a
/// [`Collider`](crate::Collider), not both.
///
/// Its points are measured from the entity's `Position`, and `Rotation` and `Scale` have no effect.
/// It is fixed, or moves with a kinematic [`Body`](crate::Body). A clone shares its geometry.
///
/// ```
/// # use engine_core::*;
/// # use engine_physics::*;
/// # let mut world = World::new();
/// let ramp = Terrain::slope(vec2(0.0, 0.0), vec2(120.0, -40.0)).friction(0.6);
/// world.spawn((Position(vec2(200.0, 400.0)), ramp));
///
/// let hills = Terrain::curve(2000.0, 50.0, |x| 30.0 * math::sin(x / 90.0))?;
/// world.spawn((Position(vec2(320.0, 400.0)), hills));
/// # Ok::<(), TerrainError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[must_use = "each method returns the terrain with that change"]
pub struct Terrain {
    outline: Outline,
    #[serde(default)]
    friction: f32,
    #[serde(default)]
    restitution: f32,
    #[serde(default = "default_layer")]
    layer: u32,
    #[serde(default = "default_mask")]
    mask: u32,
    #[serde(default)]
    sensor: bool,
    #[serde(default)]
    one_way: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Outline {
    Segment { from: Vec2, to: Vec2 },
    Slope { from: Vec2, to: Vec2 },
    Chain(Chain),
    Curve(Curve),
    Tiles(TileGrid),
    Mosaic(Mosaic),
}

impl Terrain {
    /// A line with no thickness, solid from both sides.
    pub const fn segment(from: Vec2, to: Vec2) -> Self {
        Self::new(Outline::Segment { from, to })
    }

    /// A ramp: the right triangle under this line, down to the level of its lower end.
    pub const fn slope(from: Vec2, to: Vec2) -> Self {
        Self::new(Outline::Slope { from, to })
    }

    /// Segments from each point to the next, with smooth joints. It is a loop if the last point is
    /// the first, and is hollow even then.
    ///
    /// It refuses fewer than two different points, more than 2,000,000, and any that is not finite.
    ///
    /// ```
    /// # use engine_core::*;
    /// # use engine_physics::*;
    /// let bowl = Terrain::chain([vec2(-80.0, -60.0), vec2(-30.0, 0.0), vec2(30.0, 0.0), vec2(80.0, -60.0)])?;
    /// # Ok::<(), TerrainError>(())
    /// ```
    pub fn chain(points: impl IntoIterator<Item = Vec2>) -> Result<Self, TerrainError> {
        Chain::new(points).map(Outline::Chain).map(Self::new)
    }

    /// Solid ground whose surface is `height(x)` above the position, for `x` from 0 to `width`, and
    /// whose flat bottom is `depth` below its lowest point.
    ///
    /// The function is called now, every eighth of a pixel and more closely round each sharp peak
    /// and dip, and is not kept. The surface is within 0.05 px of every height that it gave, and
    /// passes through the highest. For a peak narrower than that, use [`Terrain::curve_through`].
    ///
    /// It refuses a height that is not finite, and a width above 100,000.
    pub fn curve(
        width: f32,
        depth: f32,
        height: impl FnMut(f32) -> f32,
    ) -> Result<Self, TerrainError> {
        Self::curve_through(width, depth, &[], height)
    }

    /// A [curve](Self::curve) that has a point at each of these `x`, however narrow the peak there.
    ///
    /// ```
    /// # use engine_physics::*;
    /// let needle = |x| if x == 10.01 { 80.0 } else { 0.0 };
    /// let ground = Terrain::curve_through(100.0, 20.0, &[10.01], needle)?;
    /// assert_eq!(ground.bounds().min.y, -80.0);
    /// # Ok::<(), TerrainError>(())
    /// ```
    pub fn curve_through(
        width: f32,
        depth: f32,
        peaks: &[f32],
        mut height: impl FnMut(f32) -> f32,
    ) -> Result<Self, TerrainError> {
        Curve::new(curve::sample(width, peaks, &mut height)?, depth)
            .map(Outline::Curve)
            .map(Self::new)
    }

    /// A grid of tiles, with its top left corner on the position.
    pub const fn tiles(grid: TileGrid) -> Self {
        Self::new(Outline::Tiles(grid))
    }

    /// Shards that are joined to each other and to those `around`, unless there are none or one is
    /// out of range.
    pub(crate) fn mosaic(shards: &[Shard], around: Vec<Shard>) -> Option<Self> {
        let welded = shards.iter().all(Shard::is_in_range).then(|| weld::weld(shards, around));
        welded.filter(|it| !it.is_empty()).map(Mosaic::new).map(Outline::Mosaic).map(Self::new)
    }

    pub(crate) fn with_surface(self, surface: Surface) -> Self {
        let Surface { friction, restitution, layer, mask, sensor, one_way } = surface;
        Self { outline: self.outline, friction, restitution, layer, mask, sensor, one_way }
    }

    const fn new(outline: Outline) -> Self {
        let Surface { friction, restitution, layer, mask, sensor, one_way } = Surface::PLAIN;
        Self { outline, friction, restitution, layer, mask, sensor, one_way }
    }

    surface_builders!();

    /// Its tiles, if it is made of them.
    pub fn grid(&self) -> Option<&TileGrid> {
        if let Outline::Tiles(grid) = &self.outline { Some(grid) } else { None }
    }

    /// Its tiles, to change while the game runs.
    pub fn grid_mut(&mut self) -> Option<&mut TileGrid> {
        if let Outline::Tiles(grid) = &mut self.outline { Some(grid) } else { None }
    }

    /// The line to draw: the ends of a segment or a slope, or the points of a chain or of a curve's
    /// surface. Tiles and a map's shapes have none.
    pub fn points(&self) -> impl Iterator<Item = Vec2> {
        let (ends, points) = match &self.outline {
            &Outline::Segment { from, to } | &Outline::Slope { from, to } => {
                (Some([from, to]), &[][..])
            }
            Outline::Chain(Chain(line)) | Outline::Curve(Curve(line)) => (None, line.points()),
            Outline::Tiles(_) | Outline::Mosaic(_) => (None, &[][..]),
        };
        ends.into_iter().flatten().chain(points.iter().copied())
    }

    /// The smallest rectangle round all that collides, or round the whole grid, measured from the
    /// position.
    pub fn bounds(&self) -> Rect {
        match &self.outline {
            &Outline::Segment { from, to } | &Outline::Slope { from, to } => {
                Rect { min: from.min(to), max: from.max(to) }
            }
            Outline::Chain(Chain(line)) | Outline::Curve(Curve(line)) => line.bounds(),
            Outline::Mosaic(mosaic) => mosaic.bounds(),
            Outline::Tiles(grid) => {
                Rect { min: Vec2::ZERO, max: grid.size().as_vec2() * grid.tile_size() }
            }
        }
    }

    /// The other kinds were checked as they were made.
    pub(crate) fn check(&self) -> Result<(), OutOfRange> {
        if let Outline::Segment { from, to } | Outline::Slope { from, to } = self.outline {
            limits::OFFSET.check_pair(["the start's x", "the start's y"], from)?;
            limits::OFFSET.check_pair(["the end's x", "the end's y"], to)?;
            if let Outline::Slope { .. } = self.outline {
                let names = ["the slope's width", "the slope's height"];
                limits::LENGTH.check_pair(names, (to - from).abs())?;
            } else {
                limits::LENGTH.check("the segment's length", from.distance(to))?;
            }
        }
        self.surface().check()
    }

    /// A digest of its geometry, which follows from the content alone.
    pub(crate) fn print(&self) -> u64 {
        match &self.outline {
            Outline::Segment { .. } | Outline::Slope { .. } => digest(&self.outline),
            Outline::Chain(Chain(line)) | Outline::Curve(Curve(line)) => line.print(),
            Outline::Tiles(grid) => grid.print(),
            Outline::Mosaic(mosaic) => mosaic.print(),
        }
    }

    /// Visits the pieces whose bounds touch `area`, in a fixed order. Both are in the world.
    pub(crate) fn pieces(&self, position: Vec2, area: Rect, visit: &mut impl FnMut(Convex)) {
        self.walk(position, Sweep::new(area, Vec2::ZERO, 0.0), &mut |piece| {
            if piece.bounds().overlaps(area) {
                visit(piece);
            }
            0.0
        });
    }

    /// Visits the pieces that `shape` may meet by `max_time`, roughly the nearest first. `visit`
    /// returns the new `max_time`.
    pub(crate) fn pieces_along(
        &self,
        position: Vec2,
        shape: &RoundBox,
        motion: Vec2,
        max_time: f32,
        visit: &mut impl FnMut(Convex) -> f32,
    ) {
        let start = Rect { min: shape.min - shape.radius, max: shape.max + shape.radius };
        self.walk(position, Sweep::new(start, motion, max_time), visit);
    }

    fn walk(&self, position: Vec2, mut sweep: Sweep, visit: &mut dyn FnMut(Convex) -> f32) {
        if !sweep.place(position, self.bounds()) {
            return;
        }
        let visit = &mut |mut piece: Convex| {
            piece.one_way |= self.one_way;
            visit(piece)
        };
        match &self.outline {
            &Outline::Segment { from, to } => {
                _ = visit(Convex::segment(position + from, position + to))
            }
            &Outline::Slope { from, to } => {
                let (left, right) = if from.x < to.x { (from, to) } else { (to, from) };
                let foot =
                    vec2(if left.y < right.y { left.x } else { right.x }, left.y.max(right.y));
                let corner = |at| Corner { at: position + at, ..Corner::default() };
                visit(Convex::polygon(&[left, right, foot].map(corner)));
            }
            Outline::Chain(Chain(line)) | Outline::Curve(Curve(line)) => {
                line.walk(position, &mut sweep, visit);
            }
            Outline::Tiles(grid) => grid.walk(position, &mut sweep, visit),
            Outline::Mosaic(mosaic) => mosaic.walk(position, &mut sweep, visit),
        }
    }
}

/// 64 bits that depend on all of a value, and are the same on every platform.
pub(crate) fn digest(value: impl Serialize) -> u64 {
    Rng::new(0).fork(value).bits()
}
