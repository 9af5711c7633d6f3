//! Space cut into equal squares or cubes.

use std::fmt;

use engine_core::{IVec2, IVec3, Rect, Vec2, Vec3, vec2};
use serde::{Deserialize, Serialize};

use crate::ChunkError;

/// Chunks further out are all the last one, which leaves room to add to a coordinate.
const FURTHEST: f64 = 1e9;

/// One chunk. That from the origin towards +x, +y and +z is (0, 0, 0), and the one before it is -1.
/// An axis that its [`ChunkGrid`] does not cut is 0.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(from = "[i32; 3]", into = "[i32; 3]")]
#[expect(missing_docs)]
pub struct Chunk {
    pub x: i32,
    pub y: i32,
    pub z: i32,
}

impl Chunk {
    /// One of a flat world.
    pub const fn flat(x: i32, y: i32) -> Self {
        Self { x, y, z: 0 }
    }

    /// One of any world.
    pub const fn new(x: i32, y: i32, z: i32) -> Self {
        Self { x, y, z }
    }

    /// The chunk of a tile, where each has so many tiles a side, and the tile's place in it.
    ///
    /// ```
    /// # use engine_core::*;
    /// # use engine_world::*;
    /// assert_eq!(Chunk::of_tile(ivec2(-1, 16), 16)?, (Chunk::flat(-1, 1), ivec2(15, 0)));
    /// # Ok::<(), ChunkError>(())
    /// ```
    pub fn of_tile(tile: IVec2, side: u16) -> Result<(Self, IVec2), ChunkError> {
        Self::of_voxel(tile.extend(0), side).map(|(chunk, place)| (chunk, place.truncate()))
    }

    /// Likewise in three dimensions.
    pub fn of_voxel(voxel: IVec3, side: u16) -> Result<(Self, IVec3), ChunkError> {
        if side == 0 {
            return Err(ChunkError::Size(0.0));
        }
        let side = IVec3::splat(side.into());
        Ok((voxel.div_euclid(side).to_array().into(), voxel.rem_euclid(side)))
    }

    /// The one that is so many chunks away.
    #[must_use]
    pub fn offset(self, by: IVec3) -> Self {
        IVec3::from_array(self.into()).saturating_add(by).to_array().into()
    }
}

impl From<[i32; 3]> for Chunk {
    fn from([x, y, z]: [i32; 3]) -> Self {
        Self { x, y, z }
    }
}

impl From<Chunk> for [i32; 3] {
    fn from(Chunk { x, y, z }: Chunk) -> Self {
        [x, y, z]
    }
}

/// As `3,-4,0`, which will do as a key.
impl fmt::Display for Chunk {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{},{}", self.x, self.y, self.z)
    }
}

/// A `Vec3`, or a `Vec2` with a z of 0.
pub trait Point: sealed::Solid {}

impl Point for Vec2 {}
impl Point for Vec3 {}

mod sealed {
    use engine_core::{Vec2, Vec3};

    pub trait Solid: Copy {
        fn solid(self) -> Vec3;
        fn of(solid: Vec3) -> Self;
    }

    impl Solid for Vec2 {
        fn solid(self) -> Vec3 {
            self.extend(0.0)
        }

        fn of(solid: Vec3) -> Self {
            solid.truncate()
        }
    }

    impl Solid for Vec3 {
        fn solid(self) -> Vec3 {
            self
        }

        fn of(solid: Vec3) -> Self {
            solid
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Cut {
    Flat,
    Columns,
    Cubes,
}

/// How a world is cut into chunks. A point on a border belongs to the chunk that begins there.
///
/// ```
/// # use engine_core::*;
/// # use engine_world::*;
/// let grid = ChunkGrid::flat(256.0)?;
/// assert_eq!(grid.chunk_at(vec2(-0.5, 256.0)), Chunk::flat(-1, 1));
/// assert_eq!(grid.local(vec2(-0.5, 256.0)), vec2(255.5, 0.0));
/// # Ok::<(), ChunkError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "(Cut, f32)", into = "(Cut, f32)")]
pub struct ChunkGrid {
    pub(crate) cut: Cut,
    size: f32,
}

impl ChunkGrid {
    /// The most chunks in the box around a radius that [`ChunkGrid::within`] takes.
    pub const MAX_LISTED: u32 = 1 << 22;

    /// Squares in x and y, for a 2D game.
    pub fn flat(size: f32) -> Result<Self, ChunkError> {
        (Cut::Flat, size).try_into()
    }

    /// Squares in x and z of endless height, for a 3D game with a ground.
    pub fn columns(size: f32) -> Result<Self, ChunkError> {
        (Cut::Columns, size).try_into()
    }

    /// Cubes.
    pub fn cubes(size: f32) -> Result<Self, ChunkError> {
        (Cut::Cubes, size).try_into()
    }

    /// The side of a chunk.
    pub fn size(self) -> f32 {
        self.size
    }

    /// The chunk that a point is in. There are 10⁹ each way, and NaN counts as 0.
    #[inline]
    pub fn chunk_at(self, point: impl Point) -> Chunk {
        let point = point.solid();
        self.each_axis(0, |axis| self.number(point[axis].into())).into()
    }

    /// The corner of a chunk with the least coordinates, which is in it.
    pub fn corner_of(self, chunk: Chunk) -> Vec3 {
        let numbers: [i32; 3] = chunk.into();
        let edge = |axis: usize| {
            let exact = f64::from(numbers[axis]) * f64::from(self.size);
            if f64::from(exact as f32) < exact { (exact as f32).next_up() } else { exact as f32 }
        };
        self.each_axis(0.0, edge).into()
    }

    /// The middle of a chunk.
    pub fn center_of(self, chunk: Chunk) -> Vec3 {
        self.corner_of(chunk).midpoint(self.corner_of(chunk.offset(IVec3::ONE)))
    }

    /// What a chunk covers of x and y, or for columns of x and z.
    pub fn rect(self, chunk: Chunk) -> Rect {
        let flatten = |it: Vec3| vec2(it.x, if self.cut == Cut::Columns { it.z } else { it.y });
        let [min, max] = [chunk, chunk.offset(IVec3::ONE)].map(|it| flatten(self.corner_of(it)));
        Rect { min, max }
    }

    /// A point, from the corner of its chunk.
    pub fn local<P: Point>(self, point: P) -> P {
        P::of(point.solid() - self.corner_of(self.chunk_at(point)))
    }

    /// From a point to the nearest part of a chunk, which is 0 inside it.
    pub fn distance(self, point: impl Point, chunk: Chunk) -> f32 {
        let (point, numbers, size) = (point.solid(), <[i32; 3]>::from(chunk), f64::from(self.size));
        let gaps = self.each_axis(0.0, |axis| {
            let past = f64::from(point[axis]) - f64::from(numbers[axis]) * size;
            past - past.clamp(0.0, size)
        });
        gaps.iter().map(|gap| gap * gap).sum::<f64>().sqrt() as f32
    }

    /// Each chunk that comes within a radius of a point, and its [distance](Self::distance), in the
    /// order of the chunks.
    pub fn within<P: Point>(
        self,
        point: P,
        radius: f32,
    ) -> Result<impl Iterator<Item = (Chunk, f32)> + use<P>, ChunkError> {
        let point = point.solid();
        if !point.is_finite() {
            return Err(ChunkError::NotFinite);
        }
        // A little more, for a chunk whose far border is just reached.
        let reach = f64::from(radius) * 1.000001 + f64::from(self.size) * 1e-6;
        let [x, y, z] = self.each_axis([0; 2], |axis| {
            [-reach, reach].map(|it| self.number(f64::from(point[axis]) + it))
        });
        let count: f64 = [x, y, z].iter().map(|it| f64::from(it[1] - it[0] + 1)).product();
        if radius.is_nan() || radius < 0.0 || count > Self::MAX_LISTED.into() {
            return Err(ChunkError::Radius(radius));
        }
        let row = move |x, y| (z[0]..=z[1]).map(move |z| Chunk { x, y, z });
        let all = (x[0]..=x[1]).flat_map(move |x| (y[0]..=y[1]).flat_map(move |y| row(x, y)));
        Ok(all.map(move |it| (it, self.distance(point, it))).filter(move |it| it.1 <= radius))
    }

    #[inline]
    fn number(self, coordinate: f64) -> i32 {
        let chunks = (coordinate / f64::from(self.size)).clamp(-FURTHEST, FURTHEST);
        chunks as i32 - i32::from(chunks < f64::from(chunks as i32))
    }

    /// A value for each axis that is cut, and `uncut` for the other.
    #[inline]
    fn each_axis<T: Copy>(self, uncut: T, value: impl Fn(usize) -> T) -> [T; 3] {
        match self.cut {
            Cut::Flat => [value(0), value(1), uncut],
            Cut::Columns => [value(0), uncut, value(2)],
            Cut::Cubes => [value(0), value(1), value(2)],
        }
    }
}

impl TryFrom<(Cut, f32)> for ChunkGrid {
    type Error = ChunkError;

    fn try_from((cut, size): (Cut, f32)) -> Result<Self, ChunkError> {
        if (1e-3..=1e9).contains(&size) {
            Ok(Self { cut, size })
        } else {
            Err(ChunkError::Size(size))
        }
    }
}

impl From<ChunkGrid> for (Cut, f32) {
    fn from(grid: ChunkGrid) -> Self {
        (grid.cut, grid.size)
    }
}
