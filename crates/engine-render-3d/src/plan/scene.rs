//! What the shaders know of one view. `scene.wgsl` has the same fields, and says what they mean.

use bytemuck::{Pod, Zeroable};
use engine_core::{Color, Environment, Light, ToneMapping, Vec3};

use super::sight::Sight;
use crate::paint::light;

type Four = [f32; 4];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Scene {
    projection: [f32; 16],
    pub(super) sun_projection: [f32; 16],
    forward: Four,
    sky_axes: [Four; 3],
    sky: [Four; 3],
    ambient: [Four; 2],
    fog_color: Four,
    fog: Four,
    pub(super) shadow: Four,
    pub(super) counts: [u32; 4],
    pub(super) suns: [[Four; 2]; Light::MAX_DIRECTIONAL],
    pub(super) lamps: [[Four; 2]; Light::MAX_POINTS],
}

impl Scene {
    /// With no lights but the ambient one.
    pub(super) fn new(sight: &Sight, environment: &Environment, background: Color) -> Self {
        let Environment { ambient_above, ambient_below, ambient_intensity, fog, .. } = *environment;
        let half = sight.view.half_size_at(1.0);
        // Parallel rays would all meet the sky in one colour.
        let slopes = if sight.is_perspective() { half } else { half / half.y * 0.5 };
        let ([scale, shift], turn) = (sight.framing, sight.view.rotation);
        let (right, up) =
            (turn * Vec3::X * slopes.x / scale.x, turn * Vec3::Y * slopes.y / scale.y);
        let sky = environment.sky.map_or([background; 3], |it| [it.zenith, it.horizon, it.nadir]);
        let (start, thickening) =
            fog.map_or((0.0, 0.0), |it| (it.start, (it.end - it.start).recip().min(1e9)));
        let tone_mapping = match environment.tone_mapping {
            ToneMapping::None => 0,
            ToneMapping::Filmic => 2,
            _ => 1,
        };
        let four = |it: Vec3| it.extend(0.0).into();
        Self {
            projection: sight.projection().to_cols_array(),
            forward: sight.forward.extend(f32::from(sight.is_perspective())).into(),
            sky_axes: [right, up, sight.forward - right * shift.x - up * shift.y].map(four),
            sky: sky.map(|it| four(light(it).map(f32::sqrt))),
            ambient: [ambient_above, ambient_below]
                .map(|it| four(light(it) * ambient_intensity.min(1e6))),
            fog_color: fog.map_or(Color::CLEAR, |it| it.color).to_linear().into(),
            fog: [start, thickening, environment.exposure.min(1e6), 0.0],
            shadow: [0.0, 0.0, 0.0, -1.0],
            counts: [0, 0, tone_mapping, 0],
            ..Self::zeroed()
        }
    }
}
