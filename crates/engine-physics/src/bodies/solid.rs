//! A collider or a terrain as a step sees it.

use engine_core::{Entity, Rect, Vec2, World};

use crate::Terrain;
use crate::broad::Proxy;
use crate::convex::Convex;
use crate::geometry::{RoundBox, lesser};
use crate::surface::Surface;

/// Even at rest a dynamic body looks this far around it for contacts, in pixels.
pub(crate) const MARGIN: f32 = 0.25;

/// The share of its slop that a body's reach leaves out.
const GIVE: f32 = 0.5;

/// One cache line, in rows of four that the narrow phase loads at once.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub(crate) struct Solid {
    /// As the step begins. A terrain's is the point from which it is measured.
    pub(crate) shape: RoundBox,
    /// Where it would go in this tick if nothing stopped it.
    pub(crate) travel: Vec2,
    /// How far it may stray from that path and still have a contact with all that it meets.
    pub(crate) reach: f32,
    /// Of its body. Zero unless that is dynamic.
    pub(crate) inverse_mass: f32,
    pub(crate) friction: f32,
    pub(crate) restitution: f32,
    /// The number of the motion that moves it.
    pub(crate) body: u32,
    pub(crate) layer: u32,
    pub(crate) mask: u32,
    /// The slot of its body's entity.
    pub(crate) owner: u32,
    pub(crate) terrain: bool,
    pub(crate) one_way: bool,
    pub(crate) sensor: bool,
}

impl Solid {
    /// One that stands still.
    #[inline]
    pub(crate) fn new(shape: RoundBox, surface: Surface, terrain: bool, owner: Entity) -> Self {
        let Surface { friction, restitution, layer, mask, sensor, one_way } = surface;
        let owner = owner.index();
        let surface = Self { friction, restitution, layer, mask, ..Self::default() };
        Self { shape, owner, terrain, one_way, sensor, ..surface }
    }

    /// Has a motion move it.
    #[inline]
    pub(crate) fn set_moving(&mut self, body: u32, travel: Vec2, inverse_mass: f32) {
        (self.body, self.travel) = (body, travel);
        if inverse_mass != 0.0 {
            self.inverse_mass = inverse_mass;
            self.reach = Self::reach_for(travel, self.slop());
            self.one_way = false;
        }
    }

    /// A deflected body goes about as far as it would have, and may sink in by some of its slop
    /// until the next step. It stops at half its width: a fast crowd with more reach would have a
    /// contact between any two of its members.
    #[inline(always)]
    pub(crate) fn reach_for(travel: Vec2, slop: f32) -> f32 {
        let distance = lesser(travel.length(), Self::fast_travel(slop));
        MARGIN + distance - lesser(distance, GIVE * slop)
    }

    /// The travel beyond which its reach does not grow.
    #[inline(always)]
    fn fast_travel(slop: f32) -> f32 {
        (2.0 + GIVE) * slop
    }

    /// Whether it sets out for somewhere beyond its reach.
    #[inline(always)]
    pub(crate) fn outruns(travel: Vec2, slop: f32) -> bool {
        travel.length_squared() > Self::fast_travel(slop) * Self::fast_travel(slop)
    }

    #[inline]
    pub(crate) fn is_dynamic(&self) -> bool {
        self.inverse_mass != 0.0
    }

    /// Whether the two stop each other.
    #[inline]
    pub(crate) fn meets(&self, other: &Self) -> bool {
        self.notices(other) & (other.mask & self.layer != 0)
    }

    #[inline]
    pub(crate) fn notices(&self, other: &Self) -> bool {
        (self.mask & other.layer != 0) & (self.owner != other.owner)
    }

    /// Across its narrower side.
    #[inline]
    fn half_width(&self) -> f32 {
        (self.shape.max - self.shape.min).min_element() * 0.5 + self.shape.radius
    }

    /// The depth of its core below its outline. Contacts are springs, so the outline can sink into
    /// a wall, but the core may not.
    #[inline]
    pub(crate) fn slop(&self) -> f32 {
        self.half_width() * 0.5
    }

    pub(crate) fn core(&self) -> RoundBox {
        let RoundBox { min, max, radius } = self.shape;
        let inset = if radius > 0.0 { 0.0 } else { self.slop() };
        RoundBox { min: min + inset, max: max - inset, radius: radius * 0.5 }
    }

    /// Its bounds along its path, and within its reach of where it starts. `bounds` are those that
    /// it starts with.
    #[inline]
    pub(crate) fn proxy(&self, number: u32, bounds: Rect) -> Proxy {
        let clan = if self.mask & self.layer == 0 { self.layer } else { 0 };
        let min = bounds.min + self.travel.min(Vec2::splat(-self.reach));
        let max = bounds.max + self.travel.max(Vec2::splat(self.reach));
        Proxy { min, max, solid: number, clan }
    }

    /// Visits its convex pieces, where they start the step. Those of a terrain are the ones that
    /// `shape` may meet on its way, or within `margin` of that.
    #[inline]
    pub(crate) fn pieces_near(
        &self,
        (world, entity): (&World, Entity),
        (shape, motion, margin): (&RoundBox, Vec2, f32),
        mut visit: impl FnMut(Convex),
    ) {
        if !self.terrain {
            return visit(self.convex());
        }
        let Some(terrain) = world.get::<Terrain>(entity) else { return };
        let bounds = shape.bounds();
        if motion.abs().min_element() <= bounds.size().max_element() {
            let min = bounds.min + motion.min(Vec2::splat(-margin));
            let max = bounds.max + motion.max(Vec2::splat(margin));
            terrain.pieces(self.shape.min, Rect { min, max }, &mut visit);
        } else {
            let grown =
                RoundBox { min: bounds.min - margin, max: bounds.max + margin, radius: 0.0 };
            terrain.pieces_along(self.shape.min, &grown, motion, 1.0, &mut |piece| {
                visit(piece);
                1.0
            });
        }
    }

    /// Of one that is not a terrain.
    pub(crate) fn convex(&self) -> Convex {
        let mut convex = Convex::from(self.shape);
        convex.one_way = self.one_way;
        convex
    }
}
