//! The geometry in an area, for the character controller.

use engine_core::{Entity, Rect, Vec2};

use super::Space;
use super::index::{Item, Motion};
use super::tree::Around;
use crate::convex::Convex;
use crate::geometry::RoundBox;
use crate::surface::Surface;

/// A collider, or a convex part of a terrain. The last three fields are of the body that it follows.
#[derive(Clone, Copy)]
pub(crate) struct Piece {
    pub(crate) entity: Entity,
    pub(crate) convex: Convex,
    pub(crate) surface: Surface,
    /// Zero unless it is kinematic, or if the space's view hid `Velocity`.
    pub(crate) velocity: Vec2,
    pub(crate) dynamic: bool,
    pub(crate) character: bool,
}

impl Space {
    /// Visits the pieces on a layer of `mask` whose bounds reach `area`, now or as their velocity
    /// moves them for `dt`, and some that nearly do. Sensors are among them.
    /// They come where they are now, in the order of their entities.
    pub(crate) fn pieces(&self, area: Rect, dt: f32, mask: u32, visit: &mut impl FnMut(Piece)) {
        if !(area.min.is_finite() && area.max.is_finite()) {
            return;
        }
        let survey = self.survey();
        let movers = survey.index.movers();
        let mut found = self.kept.numbers.take(survey.index.len() + movers.len());
        let gauge = Around::new(&RoundBox { min: area.min, max: area.max, radius: 0.0 });
        survey.index.search(&gauge, mask, 0.0, |number, _, _| {
            found.list.push(number);
        });
        let upstream = |item: &Item| {
            let back = item.motion.velocity * -dt;
            Rect { min: area.min + back.min(Vec2::ZERO), max: area.max + back.max(Vec2::ZERO) }
        };
        found.list.extend(movers.iter().filter(|&&number| {
            let item = survey.index.item(number);
            item.surface.layer & mask != 0 && item.extent().bounds.overlaps(upstream(item))
        }));
        found.list.sort_unstable_by_key(|&number| survey.index.item(number).entity);
        found.list.dedup();
        for item in found.list.iter().map(|&number| survey.index.item(number)) {
            let (entity, surface) = (item.entity, item.surface);
            let Motion { velocity, dynamic, character } = item.motion;
            let mut visit = |convex| {
                visit(Piece { entity, convex, surface, velocity, dynamic, character });
            };
            match item.terrain.map(|number| &survey.terrains[number as usize]) {
                Some((terrain, at)) => terrain.pieces(*at, upstream(item), &mut visit),
                None => visit(item.convex()),
            }
        }
    }
}
