//! What the controller needs of geometry. It works in three dimensions with y up, and sees the
//! plane as the slice at z = 0, so one set of rules moves both kinds of character.

use engine_core::{Vec2, Vec3, vec2, vec3};

/// A vector as a game has it.
pub(super) trait Vector: Copy + Default {
    fn lift(self) -> Vec3;
    /// Also makes each zero positive, since processors disagree on the one that `max` returns.
    fn lower(vector: Vec3) -> Self;
    /// As they are, for an error to quote.
    fn coordinates(self) -> [f32; 3];
}

impl Vector for Vec2 {
    fn lift(self) -> Vec3 {
        vec3(self.x, -self.y, 0.0)
    }

    fn lower(vector: Vec3) -> Self {
        vec2(vector.x, -vector.y) + Self::ZERO
    }

    fn coordinates(self) -> [f32; 3] {
        [self.x, self.y, 0.0]
    }
}

impl Vector for Vec3 {
    fn lift(self) -> Vec3 {
        self
    }

    fn lower(vector: Vec3) -> Self {
        vector + Self::ZERO
    }

    fn coordinates(self) -> [f32; 3] {
        self.to_array()
    }
}

/// The horizontal part.
pub(super) fn level(vector: Vec3) -> Vec3 {
    vec3(vector.x, 0.0, vector.z)
}

/// A character's outline around its centre: a box or a circle.
#[derive(Clone, Copy, Default)]
pub(super) struct Hull {
    pub(super) half: Vec3,
    pub(super) radius: f32,
}

impl Hull {
    pub(super) fn cube(half: f32) -> Self {
        Self { half: Vec3::splat(half), radius: 0.0 }
    }

    pub(super) fn shrunk(self, by: f32) -> Self {
        Self { half: (self.half - by).max(Vec3::ZERO), radius: (self.radius - by).max(0.0) }
    }

    /// How far it extends in a unit direction.
    pub(super) fn reach(self, direction: Vec3) -> f32 {
        self.half.dot(direction.abs()) + self.radius
    }

    /// How much further it extends than a smaller one.
    pub(super) fn margin(self, inner: Self, direction: Vec3) -> f32 {
        Self { half: self.half - inner.half, radius: self.radius - inner.radius }.reach(direction)
    }
}

/// A convex piece. Its normals are unit vectors that point out of it.
pub(super) trait Piece: Copy {
    /// The distance to a hull, negative in an overlap, and the normal along which it is measured.
    fn separation(&self, hull: Hull, centre: Vec3) -> (f32, Vec3);
    /// When a hull meets it, in multiples of `motion`, and the normal there. An overlap gives time 0.
    fn cast(&self, hull: Hull, centre: Vec3, motion: Vec3, max_time: f32) -> Option<(f32, Vec3)>;
    /// The furthest that it extends along an axis.
    fn support(&self, axis: Vec3) -> f32;
    /// Its upper side, with no thickness, and that side's normal.
    fn top(&self) -> Option<(Self, Vec3)>;
}

/// A piece where it is at the start of the step.
pub(super) struct Solid<S: Solids + ?Sized> {
    pub(super) piece: S::Piece,
    pub(super) velocity: Vec3,
    pub(super) one_way: bool,
    /// A dynamic body. It cannot be dropped through, and the solver undoes an overlap with it.
    pub(super) loose: bool,
    pub(super) id: S::Id,
}

/// All that can stop one character.
pub(super) trait Solids {
    type Piece: Piece;
    type Id: Copy + PartialEq;

    /// An overlap or a gap that is too small to see.
    const SKIN: f32;
    /// The directions in which to look for a way out of a solid, the best first.
    const AXES: &[Vec3];

    /// Visits at least those that are between two corners at some time in the step, in a fixed order.
    fn near(&self, min: Vec3, max: Vec3, visit: &mut dyn FnMut(Solid<Self>));
}
