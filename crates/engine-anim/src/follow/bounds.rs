//! The area that a camera's view stays within.

use engine_core::{AssetTable, CameraPose, Map, Position, Rect, Vec2, World};
use serde::{Deserialize, Serialize};

use super::between;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Bounds {
    Rect(Rect),
    Map,
}

impl Bounds {
    /// The area for a camera whose target is at `near`.
    pub(super) fn area(self, world: &World, assets: &AssetTable, near: Vec2) -> Option<Rect> {
        match self {
            Self::Rect(area) => Some(area),
            Self::Map => nearest_map(world, assets, near),
        }
    }

    pub(super) fn check(self) -> Result<(), String> {
        match self {
            Self::Rect(Rect { min, max }) if !((max - min).is_finite() && min.cmple(max).all()) => {
                Err(format!(
                    "the bounds go from {min} to {max}, and must go from a finite top left to a \
                     finite bottom right."
                ))
            }
            _ => Ok(()),
        }
    }
}

/// Of several that are as near, the first.
fn nearest_map(world: &World, assets: &AssetTable, near: Vec2) -> Option<Rect> {
    let maps = world.read::<(&Map, Option<&Position>)>().into_iter();
    let areas = maps.filter_map(|(map, at)| {
        Some(map.view(assets.get(map.asset)?, at.map_or(Vec2::ZERO, |at| at.0))?.bounds())
    });
    let distance = |area: &Rect| near.distance_squared(between(near, area.min, area.max));
    let areas = areas.filter(|area| area.size().is_finite());
    areas.min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

/// The position nearest to the pose's from which it shows nothing outside `area`.
pub(super) fn confine(pose: CameraPose, screen: Vec2, area: Option<Rect>) -> Vec2 {
    let Some(area) = area else { return pose.position };
    // Measured at the origin, where no rounding makes it depend on the position.
    let mut at_origin = pose;
    at_origin.position = Vec2::ZERO;
    let reach = at_origin.view(screen).bounds().size() * 0.5;
    let inside = between(pose.position, area.min + reach, area.max - reach);
    Vec2::select((reach * 2.0).cmpge(area.size()), area.center(), inside)
}
