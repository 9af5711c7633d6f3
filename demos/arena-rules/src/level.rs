//! The walls. Every machine builds them for itself, so none is sent.

use engine_core::*;
use engine_physics::Collider;
use engine_world::ZoneState;

use crate::zone;

/// The floor reaches this far from the origin.
pub const HALF: Vec2 = vec2(1100.0, 760.0);

/// The middles and sizes of those in one quarter. None is so thin that a bullet could skip it.
const QUARTER: [[f32; 4]; 7] = [
    [210.0, 150.0, 160.0, 44.0],
    [480.0, 90.0, 44.0, 100.0],
    [110.0, 440.0, 70.0, 70.0],
    [480.0, 400.0, 220.0, 44.0],
    [800.0, 250.0, 44.0, 220.0],
    [330.0, 630.0, 44.0, 110.0],
    [850.0, 590.0, 110.0, 110.0],
];
const RIM: [[f32; 4]; 2] = [
    [HALF.x + 30.0, HALF.y / 2.0, 60.0, HALF.y + 120.0],
    [HALF.x / 2.0, HALF.y + 30.0, HALF.x + 120.0, 60.0],
];

/// All of them.
pub fn walls() -> impl Iterator<Item = Rect> {
    let mirrors = [vec2(1.0, 1.0), vec2(-1.0, 1.0), vec2(1.0, -1.0), vec2(-1.0, -1.0)];
    QUARTER.into_iter().chain(RIM).flat_map(move |[x, y, width, height]| {
        let half = vec2(width, height) / 2.0;
        mirrors.map(|it| Rect { min: vec2(x, y) * it - half, max: vec2(x, y) * it + half })
    })
}

pub(crate) fn build(world: &mut World, _: &mut Ctx) {
    walls()
        .for_each(|wall| _ = world.spawn((Position(wall.center()), Collider::rect(wall.size()))));
}

/// Whether there is no wall within `margin` of a point.
pub(crate) fn is_clear(at: Vec2, margin: f32) -> bool {
    walls().all(|wall| at.clamp(wall.min, wall.max).distance_squared(at) > margin * margin)
}

/// One where the zone will stay for a while.
pub(crate) fn clear_place(world: &World, rng: &mut Rng) -> Vec2 {
    let safe = world.get_resource::<ZoneState>().map_or(zone::START, |it| it.next);
    let is_free = |at: &Vec2| at.abs().cmplt(HALF).all() && is_clear(*at, 30.0);
    std::iter::repeat_with(|| safe.random_point(rng)).take(32).find(is_free).unwrap_or(Vec2::ZERO)
}
