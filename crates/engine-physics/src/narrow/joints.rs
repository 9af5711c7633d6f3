//! Keeps a body from catching on the joint between two tiles.

use engine_core::Vec2;

use super::Manifold;
use crate::bodies::Solid;

/// Faces within this many pixels of each other count as one surface.
const FLUSH: f32 = 0.01;

/// A gap that marks a manifold for removal.
const DROPPED: f32 = f32::INFINITY;

/// Drops each manifold with a fixed shape that lies wholly behind the face of another, which keeps
/// the body from it.
pub(super) fn drop_hidden(manifolds: &mut Vec<Manifold>, solids: &[Solid]) {
    let (mut rest, mut dropped) = (&mut manifolds[..], false);
    while let Some(first) = rest.iter().position(Manifold::against_fixed) {
        let count = rest[first..].iter().take_while(|next| next.a == rest[first].a).count();
        let own;
        (own, rest) = rest[first..].split_at_mut(count);
        if !own.iter().any(|other| other.against_fixed() && other.normal != own[0].normal) {
            continue;
        }
        // A face that is hidden itself will not be there to keep the body from anything.
        let all = Faces::among(own.iter(), solids);
        let faces = Faces::among(own.iter().filter(|own| !all.hide(own, solids)), solids);
        for manifold in own.iter_mut().filter(|own| faces.hide(own, solids)) {
            (manifold.gap, dropped) = (DROPPED, true);
        }
    }
    if dropped {
        manifolds.retain(|manifold| manifold.gap != DROPPED);
    }
}

/// The gap to the nearest fixed face on each of a body's [`Faces::SIDES`].
struct Faces([f32; 4]);

impl Faces {
    const SIDES: [Vec2; 4] = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];

    fn among<'a>(manifolds: impl Iterator<Item = &'a Manifold>, solids: &[Solid]) -> Self {
        let mut gaps = [f32::INFINITY; 4];
        let flat = |body: u32| solids[body as usize].shape.radius == 0.0;
        for manifold in manifolds.filter(|manifold| manifold.against_fixed() && flat(manifold.b)) {
            if let Some(side) = Self::SIDES.iter().position(|&side| side == manifold.normal) {
                gaps[side] = gaps[side].min(manifold.gap);
            }
        }
        Self(gaps)
    }

    fn hide(&self, manifold: &Manifold, solids: &[Solid]) -> bool {
        if !manifold.against_fixed() {
            return false;
        }
        let (a, b) = (&solids[manifold.a as usize].shape, &solids[manifold.b as usize].shape);
        let (ahead, behind) = (b.min - a.max, a.min - b.max);
        let gaps = [ahead.x, ahead.y, behind.x, behind.y].map(|gap| gap - (a.radius + b.radius));
        (0..4)
            .any(|side| gaps[side] + FLUSH >= self.0[side] && Self::SIDES[side] != manifold.normal)
    }
}
