//! Bending a move to fit the surfaces that a character is against.

use engine_core::Vec3;

use super::solids::level;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Kind {
    /// Lifts a move without slowing it, so that nothing slides down a walkable slope.
    Floor,
    /// Faces up, but is not to be climbed.
    Steep,
    #[default]
    Plain,
}

/// A move may not close on this: `(motion - shift) · normal >= 0`.
#[derive(Clone, Copy, Default)]
pub(super) struct Plane {
    pub(super) normal: Vec3,
    /// How far the surface goes in a whole step.
    pub(super) shift: Vec3,
    pub(super) kind: Kind,
    pub(super) one_way: bool,
}

impl Plane {
    fn closing(&self, motion: Vec3) -> f32 {
        (self.shift - motion).dot(self.normal)
    }

    fn deflect(&self, motion: Vec3) -> Vec3 {
        let closing = self.closing(motion).max(0.0);
        match self.kind {
            Kind::Floor => motion + Vec3::Y * (closing / self.normal.y),
            Kind::Plain => motion + self.normal * closing,
            Kind::Steep => {
                // It is a wall to the horizontal part of the move, and a slide to the rest.
                let out = level(self.normal);
                let level = (self.shift - motion).dot(out).min(closing).max(0.0);
                motion + out * (level / out.length_squared()) + self.normal * (closing - level)
            }
        }
    }

    /// The nearest move that runs along both: `motion + a n₁ + b n₂`, solved for `a` and `b`.
    fn crease(&self, other: &Self, motion: Vec3) -> Option<Vec3> {
        let cosine = self.normal.dot(other.normal);
        let determinant = 1.0 - cosine * cosine;
        let (own, others) = (self.closing(motion), other.closing(motion));
        let push = self.normal * (own - cosine * others) + other.normal * (others - cosine * own);
        // Jaws within a few degrees of parallel crush what they would otherwise shoot out.
        (determinant > 1e-2).then(|| motion + push / determinant)
    }
}

/// The last few surfaces that were hit in one place, the newest first.
#[derive(Default)]
pub(super) struct Planes {
    planes: [Plane; 4],
    count: usize,
}

impl Planes {
    pub(super) fn all(&self) -> &[Plane] {
        &self.planes[..self.count]
    }

    pub(super) fn add(&mut self, plane: Plane) {
        self.planes.rotate_right(1);
        self.planes[0] = plane;
        self.count = (self.count + 1).min(self.planes.len());
    }

    /// The level direction out of a wedge, if a floor and this ceiling form one and move as one.
    pub(super) fn way_out_under(&self, ceiling: Vec3) -> Option<Vec3> {
        let roof = self.all().iter().find(|plane| plane.normal == ceiling)?;
        let floor =
            self.all().iter().find(|it| it.kind == Kind::Floor && it.shift == roof.shift)?;
        let opening = level(ceiling - floor.normal * (ceiling.y / floor.normal.y));
        (opening.length() > 1e-3).then(|| opening.normalize())
    }

    /// The move like `wanted` that closes on none by more than `slack`. There is none if they crush.
    pub(super) fn steer(&self, wanted: Vec3, slack: f32) -> Option<Vec3> {
        let planes = self.all();
        let fits = |motion: &Vec3| {
            let rounding = |plane: &Plane| 1e-6 * (motion.abs() + plane.shift.abs()).max_element();
            planes.iter().all(|plane| plane.closing(*motion) <= slack + rounding(plane))
        };
        let along_one = planes.iter().map(|plane| plane.deflect(wanted));
        let along_two = planes.iter().enumerate().flat_map(|(index, plane)| {
            planes[..index].iter().filter_map(move |other| plane.crease(other, wanted))
        });
        let along_all = planes.iter().fold(wanted, |motion, plane| plane.deflect(motion));
        let at_rest = planes.iter().map(|plane| plane.shift);
        along_one.chain(along_two).chain([along_all]).chain(at_rest).find(fits)
    }
}
