//! The geometry of three dimensions: a slice of axis-aligned boxes.

use engine_core::{Vec3, vec3};
use serde::{Deserialize, Serialize};

use super::solids::{Hull, Piece, Solid, Solids};
use super::state::check_each;
use crate::limits::{self, OutOfRange};

/// An axis-aligned box that stops a [`Character3`](crate::Character3), in metres, with y up.
///
/// ```
/// # use engine_core::*;
/// # use engine_physics::*;
/// let floor = Block::new(vec3(0.0, -0.5, 0.0), vec3(40.0, 1.0, 40.0));
/// let mut lift = Block::new(vec3(3.0, 0.0, 0.0), vec3(2.0, 0.2, 2.0)).one_way();
/// lift.velocity = vec3(0.0, 1.5, 0.0);
/// // After the characters have taken their steps:
/// lift.center += lift.velocity * (1.0 / 60.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[must_use]
pub struct Block {
    /// Its middle, at the start of the step.
    pub center: Vec3,
    /// Its full extent along each axis.
    pub size: Vec3,
    /// How it is about to move. It carries and pushes characters, and the game moves it afterwards.
    #[serde(default)]
    pub velocity: Vec3,
    /// Whether it is solid only to what comes down on its top.
    #[serde(default)]
    pub one_way: bool,
}

impl Block {
    /// A solid box that stands still.
    pub const fn new(center: Vec3, size: Vec3) -> Self {
        Self { center, size, velocity: Vec3::ZERO, one_way: false }
    }

    /// Sets [`velocity`](Self#structfield.velocity).
    pub const fn velocity(self, velocity: Vec3) -> Self {
        Self { velocity, ..self }
    }

    /// Sets [`one_way`](Self#structfield.one_way).
    pub const fn one_way(self) -> Self {
        Self { one_way: true, ..self }
    }

    pub(super) fn check(&self) -> Result<(), OutOfRange> {
        check_each(limits::COORDINATE, "a part of the centre", self.center)?;
        check_each(limits::LENGTH, "a part of the size", self.size)?;
        check_each(limits::SPEED, "a part of the velocity", self.velocity)
    }
}

pub(super) struct Blocks<'a> {
    pub(super) blocks: &'a [Block],
    pub(super) dt: f32,
}

impl Solids for Blocks<'_> {
    type Piece = Corners;
    type Id = usize;

    const SKIN: f32 = 1.0 / 1024.0;
    const AXES: &'static [Vec3] =
        &[Vec3::Y, Vec3::NEG_X, Vec3::X, Vec3::NEG_Z, Vec3::Z, Vec3::NEG_Y];

    fn near(&self, from: Vec3, to: Vec3, visit: &mut dyn FnMut(Solid<Self>)) {
        for (id, &Block { center, size, velocity, one_way }) in self.blocks.iter().enumerate() {
            let (min, max, shift) = (center - size * 0.5, center + size * 0.5, velocity * self.dt);
            if (min.min(min + shift).cmple(to) & max.max(max + shift).cmpge(from)).all() {
                visit(Solid { piece: Corners { min, max }, velocity, one_way, loose: false, id });
            }
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Corners {
    min: Vec3,
    max: Vec3,
}

impl Corners {
    /// The least and the greatest move of a hull that leave it touching.
    fn moves(&self, hull: Hull, centre: Vec3) -> (Vec3, Vec3) {
        (self.min - centre - hull.half, self.max - centre + hull.half)
    }
}

/// Up and down come first, and so win a tie: on an exact edge, a character lands.
const ORDER: [usize; 3] = [1, 0, 2];

fn unit(axis: usize, is_positive: bool) -> Vec3 {
    if is_positive { Vec3::AXES[axis] } else { -Vec3::AXES[axis] }
}

impl Piece for Corners {
    fn separation(&self, hull: Hull, centre: Vec3) -> (f32, Vec3) {
        let (min, max) = self.moves(hull, centre);
        let sides = ORDER.map(|n| (min[n].max(-max[n]), unit(n, -max[n] >= min[n])));
        sides.into_iter().fold(sides[0], |best, side| if side.0 > best.0 { side } else { best })
    }

    fn cast(&self, hull: Hull, centre: Vec3, motion: Vec3, max_time: f32) -> Option<(f32, Vec3)> {
        let (gap, normal) = self.separation(hull, centre);
        if gap < 0.0 {
            return Some((0.0, normal));
        }
        let (min, max) = self.moves(hull, centre);
        let (mut enter, mut leave, mut normal) = (f32::NEG_INFINITY, f32::INFINITY, normal);
        for n in ORDER {
            if motion[n] == 0.0 {
                if min[n] >= 0.0 || max[n] <= 0.0 {
                    return None;
                }
                continue;
            }
            let (a, b) = (min[n] / motion[n], max[n] / motion[n]);
            if a.min(b) > enter {
                (enter, normal) = (a.min(b), unit(n, motion[n] < 0.0));
            }
            leave = leave.min(a.max(b));
        }
        // From far enough away, the two sides of a thin wall are met at the same rounded time.
        (enter >= 0.0 && enter <= leave && enter <= max_time).then_some((enter, normal))
    }

    fn support(&self, axis: Vec3) -> f32 {
        self.min.dot(axis).max(self.max.dot(axis))
    }

    fn top(&self) -> Option<(Self, Vec3)> {
        Some((Self { min: vec3(self.min.x, self.max.y, self.min.z), ..*self }, Vec3::Y))
    }
}
