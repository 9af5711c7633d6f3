//! The lights of a frame.

use engine_core::{Entity, Faults, Light, LightKind, Position3, Previous, World};

use super::{UNSOUND, is_sound};
use crate::layer::{Lamp, Layer, Sun};
use crate::paint::light;

pub(super) fn pack(world: &World, previous: &Previous, layer: &mut Layer, faults: &mut Faults) {
    let before = previous.world();
    for (entity, given) in world.read::<(Entity, &Light)>() {
        let now = world.view().pose3(entity);
        let from = before.contains(entity).then(|| before.view().pose3(entity));
        let poses = [from.filter(is_sound).unwrap_or(now), now];
        let light = light(given.color) * given.intensity.min(1e9);
        let mut refuse =
            |why: &str| faults.report(format_args!("the light {entity:?} is off: {why}"));
        match (given.check(), given.kind) {
            (Err(why), _) => refuse(&why),
            _ if !is_sound(&now) => refuse(UNSOUND),
            (_, LightKind::Point { .. }) if !world.has::<Position3>(entity) => {
                refuse("a point light needs a `Position3`.");
            }
            (_, LightKind::Point { range, .. }) => {
                layer.lamps.push(Lamp { positions: poses.map(|pose| pose.position), light, range });
            }
            _ if layer.suns.len() == Light::MAX_DIRECTIONAL => {
                refuse("only four directional lights can shine at once.");
            }
            (_, LightKind::Directional { direction, .. }) => {
                let toward = poses.map(|pose| pose.rotation.normalize() * -direction.normalize());
                layer.suns.push(Sun { toward, light, shadows: given.casts_shadow });
            }
            _ => {}
        }
    }
}
