//! The narrow phase: a plane between each pair of bodies that touch, or may within the tick.

use engine_core::Vec2;

use crate::bodies::Solid;
use crate::limits::USUAL_CONTACTS;

/// Two dynamic bodies that both have this many contacts get no more with each other. Bodies that
/// are not heaped on one spot never do.
const CROWDED: u8 = 32;

/// Faces within this many pixels of each other count as one surface.
const FLUSH: f32 = 0.01;

/// A plane that two bodies must not cross during the tick.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Manifold {
    /// Always dynamic.
    pub(crate) a: u32,
    pub(crate) b: u32,
    /// From `a` towards `b`.
    pub(crate) normal: Vec2,
    /// Negative in an overlap.
    pub(crate) gap: f32,
    pub(crate) against_fixed: bool,
}

#[derive(Default)]
pub(crate) struct NarrowPhase {
    /// In the order of the pairs.
    pub(crate) manifolds: Vec<Manifold>,
    counts: Vec<u8>,
}

impl NarrowPhase {
    pub(crate) fn search(&mut self, solids: &[Solid], pairs: &[[u32; 2]]) {
        self.manifolds.clear();
        self.manifolds.reserve(solids.len() * USUAL_CONTACTS);
        self.counts.clear();
        self.counts.resize(solids.len(), 0);
        // The body whose manifolds are being added, the first of them, and how many are fixed.
        let (mut owner, mut first, mut fixed) = (u32::MAX, 0, 0);
        for &[a, b] in pairs {
            if (fixed > 1) & (a != owner) {
                self.drop_joints(first, solids);
            }
            (first, fixed) = if a == owner { (first, fixed) } else { (self.manifolds.len(), 0) };
            owner = a;

            let (one, other) = (&solids[a as usize], &solids[b as usize]);
            let motion = one.travel - other.travel;
            let plane = other.shape.seen_from(one.shape).plane_against(motion);
            let against_fixed = other.is_fixed();
            let reach = if against_fixed { one.reach } else { one.near_reach + other.near_reach };
            let counts = [self.counts[a as usize], self.counts[b as usize]];
            let crowded = counts[0].min(counts[1]) >= CROWDED && !against_fixed;
            if plane.gap < reach.max(motion.dot(plane.normal)) && !crowded {
                self.counts[a as usize] = counts[0].saturating_add(1);
                self.counts[b as usize] = counts[1].saturating_add(1);
                fixed += usize::from(against_fixed);
                let (normal, gap) = (plane.normal, plane.gap);
                self.manifolds.push(Manifold { a, b, normal, gap, against_fixed });
            }
        }
        if fixed > 1 {
            self.drop_joints(first, solids);
        }
    }

    /// Of one body's manifolds, from `first` on, drops those with a fixed shape that lies wholly
    /// behind the face of another. The face keeps the body from it, and its own plane would catch
    /// the body on the joint between two tiles.
    fn drop_joints(&mut self, first: usize, solids: &[Solid]) {
        let own = &self.manifolds[first..];
        // A face that is hidden itself will not be there to keep the body from anything.
        let all = Faces::among(own.iter(), solids);
        let faces = Faces::among(own.iter().filter(|manifold| !all.hide(manifold, solids)), solids);
        let mut kept = first;
        for place in first..self.manifolds.len() {
            if !faces.hide(&self.manifolds[place], solids) {
                self.manifolds[kept] = self.manifolds[place];
                kept += 1;
            }
        }
        self.manifolds.truncate(kept);
    }
}

/// The gap to the nearest fixed face on each of a body's [`Faces::SIDES`].
struct Faces([f32; 4]);

impl Faces {
    const SIDES: [Vec2; 4] = [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y];

    fn among<'a>(manifolds: impl Iterator<Item = &'a Manifold>, solids: &[Solid]) -> Self {
        let mut gaps = [f32::INFINITY; 4];
        let flat = |body: u32| solids[body as usize].shape.radius == 0.0;
        for manifold in manifolds.filter(|manifold| manifold.against_fixed && flat(manifold.b)) {
            if let Some(side) = Self::SIDES.iter().position(|&side| side == manifold.normal) {
                gaps[side] = gaps[side].min(manifold.gap);
            }
        }
        Self(gaps)
    }

    fn hide(&self, manifold: &Manifold, solids: &[Solid]) -> bool {
        let shape = solids[manifold.b as usize].shape.seen_from(solids[manifold.a as usize].shape);
        let hides = |(side, gap)| side != manifold.normal && shape.gap_along(side) + FLUSH >= gap;
        manifold.against_fixed && Self::SIDES.into_iter().zip(self.0).any(hides)
    }
}
