//! Where something is drawn, a tick ago and now.

use engine_core::{Drawing, Entity, Position, Previous, Query, Rotation, Scale, Vec2};

use crate::layer::Quad;

/// Each pair is a tick ago and now.
#[derive(Clone, Copy)]
pub(super) struct Pose {
    pub(super) position: [Vec2; 2],
    pub(super) rotation: [f32; 2],
    pub(super) scale: [Vec2; 2],
    /// To name in a report. A drawing has none.
    pub(super) entity: Option<Entity>,
}

impl Pose {
    pub(super) fn of_drawing(drawing: &Drawing) -> Self {
        let Drawing { at, rotation, scale, .. } = *drawing;
        Self { position: [at; 2], rotation: [rotation; 2], scale: [scale; 2], entity: None }
    }

    /// Finite only if all of the pose is. One test of a sum is cheaper than ten tests.
    #[inline(always)]
    pub(super) fn sum(&self) -> Vec2 {
        let Self { position, rotation, scale, .. } = *self;
        (position[0] + position[1]) + (scale[0] + scale[1]) + Vec2::from(rotation)
    }

    /// The same pose, with nothing to blend from.
    pub(super) fn still(self) -> Self {
        let Self { position, rotation, scale, entity } = self;
        Self {
            position: [position[1]; 2],
            rotation: [rotation[1]; 2],
            scale: [scale[1]; 2],
            entity,
        }
    }

    /// A quad in this pose with nothing on it, whose own space has `size` pixels a unit.
    #[inline(always)]
    pub(super) fn quad(&self, size: Vec2, anchor: Vec2) -> Quad {
        Quad {
            position: [self.position[0].into(), self.position[1].into()],
            size: [(self.scale[0] * size).into(), (self.scale[1] * size).into()],
            rotation: self.rotation,
            anchor: anchor.into(),
            texels: [0; 4],
            color: [0; 4],
            source: 0,
        }
    }
}

/// The query terms that place an entity.
pub(super) type Placement<'w> = (Entity, &'w Position, Option<&'w Rotation>, Option<&'w Scale>);

/// The columns of a tick ago.
pub(super) struct History<'w> {
    positions: Query<'w, &'w Position>,
    rotations: Query<'w, &'w Rotation>,
    scales: Query<'w, &'w Scale>,
}

impl<'w> History<'w> {
    pub(super) fn new(previous: &'w Previous) -> Self {
        Self { positions: previous.of(), rotations: previous.of(), scales: previous.of() }
    }

    /// A component that the entity lacked a tick ago, or lacks now, is not blended.
    #[inline(always)]
    pub(super) fn pose(&self, (entity, position, rotation, scale): Placement) -> Pose {
        Pose {
            position: [self.positions.get(entity).unwrap_or(position).0, position.0],
            rotation: match rotation {
                Some(now) => [self.rotations.get(entity).unwrap_or(now).0, now.0],
                None => [0.0; 2],
            },
            scale: match scale {
                Some(now) => [self.scales.get(entity).unwrap_or(now).0, now.0],
                None => [Vec2::ONE; 2],
            },
            entity: Some(entity),
        }
    }
}
