//! The lights that shine in one view.

use engine_core::{Light, Vec3};

use super::Scene;
use super::sight::Sight;
use crate::layer::{Layer, Sun};

pub(super) fn toward(Sun { toward: [from, to], .. }: &Sun, alpha: f32) -> Vec3 {
    from.lerp(*to, alpha).normalize_or(*to)
}

/// `near` is working memory.
pub(super) fn light(
    scene: &mut Scene,
    layer: &Layer,
    sight: &Sight,
    alpha: f32,
    near: &mut Vec<(f32, usize)>,
) {
    for (slot, sun) in scene.suns.iter_mut().zip(&layer.suns) {
        *slot = [toward(sun, alpha).extend(0.0).into(), sun.light.extend(0.0).into()];
    }
    let at = |place: usize| {
        let [from, to] = layer.lamps[place].positions;
        from.lerp(to, alpha) - sight.view.position
    };
    near.clear();
    for (place, lamp) in layer.lamps.iter().enumerate() {
        if sight.touches(at(place), Vec3::splat(lamp.range)) {
            near.push((at(place).length() - lamp.range, place));
        }
    }
    near.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    near.truncate(Light::MAX_POINTS);
    for (slot, &(_, place)) in scene.lamps.iter_mut().zip(&*near) {
        let lamp = &layer.lamps[place];
        *slot = [at(place).extend(lamp.range.powi(-2)).into(), lamp.light.extend(0.0).into()];
    }
    (scene.counts[0], scene.counts[1]) = (layer.suns.len() as u32, near.len() as u32);
}
