//! From a layer to the instances and draw calls of one moment: blend, pose, cull and sort. This
//! needs no device.
//!
//! All positions are from the camera, so that a scene far from the origin does not tremble.

mod lighting;
mod scene;
mod shadow;
mod sight;
mod sorter;
#[cfg(test)]
mod tests;

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use engine_core::{Affine3, Bounds3, Frame, Mat3, ModelAsset, Offset3, Rect, Skeleton, UVec2};
use engine_core::{Vec3, Vec4, View3, vec3};

use crate::layer::{Layer, Object, Part};
use crate::paint::Paint;
pub(crate) use scene::Scene;
use shadow::Shadow;
use sight::Sight;
use sorter::{Seen, Sorter};

/// As many as fit in the largest buffer that every device allows, 256 MiB, and a little less.
pub(crate) const MAX_INSTANCES: usize = 2_500_000;
/// The matrices in a row of the texture of joints. `model.wgsl` has it too.
pub(crate) const JOINTS_PER_ROW: usize = 512;
/// As many as fit in the largest texture that every device allows.
const MAX_JOINTS: usize = JOINTS_PER_ROW * 2048;

/// A matrix, less its last row.
pub(crate) type Rows = [[f32; 4]; 3];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Instance {
    rows: Rows,
    paint: Paint,
    /// A place in [`Plan::joints`].
    first_joint: u32,
}

pub(crate) struct Call {
    /// A place in the layer's batches.
    pub(crate) batch: u32,
    /// Whether its triangles run the other way round.
    pub(crate) mirrored: bool,
    pub(crate) instances: Range<u32>,
}

/// What is drawn for one camera. The ranges are places in [`Plan::calls`].
pub(crate) struct Shot {
    pub(crate) scene: Scene,
    /// In the target's pixels, and within it.
    pub(crate) area: Rect,
    pub(crate) is_overlay: bool,
    /// With no sun, there is no such pass.
    pub(crate) shadows: Option<Range<usize>>,
    pub(crate) solid: Range<usize>,
    pub(crate) blended: Range<usize>,
}

#[derive(Default)]
pub(crate) struct Plan {
    pub(crate) shots: Vec<Shot>,
    pub(crate) calls: Vec<Call>,
    /// Whole rows of them.
    pub(crate) joints: Vec<Rows>,
    sorter: Sorter,
    skeleton: Skeleton,
    lamps: Vec<(f32, usize)>,
}

/// One camera's walk over the objects.
struct Walk<'a> {
    sight: &'a Sight,
    shadow: Option<&'a mut Shadow>,
    sorter: &'a mut Sorter,
    joints: &'a mut Vec<Rows>,
}

impl Plan {
    pub(crate) fn instance_count(&self) -> usize {
        self.sorter.len()
    }

    /// Stretches of instances, each with the place that the calls expect it at.
    pub(crate) fn runs(&self) -> impl Iterator<Item = (usize, &[Instance])> {
        self.sorter.runs()
    }

    /// `shadow_size` is that of the map that the device could make.
    pub(crate) fn fill(&mut self, frame: &Frame, alpha: f32, size: UVec2, shadow_size: u32) {
        self.shots.clear();
        self.calls.clear();
        self.joints.clear();
        self.sorter.clear();
        let Some(layer) = frame.layer::<Layer>() else { return };
        let shake = frame.shake[0].lerp(frame.shake[1], alpha) / layer.screen;
        for [before, now] in &layer.views {
            let mut view: View3 = now.blend_from(*before, alpha);
            view.screen = size.as_vec2();
            let Some(sight) = Sight::new(view, shake) else { continue };
            let distance = layer.environment.shadow_distance;
            let sun = layer.suns.iter().position(|sun| sun.shadows && distance > 0.0);
            let toward = |sun: usize| lighting::toward(&layer.suns[sun], alpha);
            let mut shadow =
                sun.map(|sun| Shadow::new(&view, sun, toward(sun), distance, shadow_size));

            let Self { sorter, joints, skeleton, .. } = self;
            sorter.start(layer.batches.len());
            let mut walk = Walk { sight: &sight, shadow: shadow.as_mut(), sorter, joints };
            for object in layer.objects.iter().filter(|it| it.layers & view.camera.mask != 0) {
                walk.object(layer, object, alpha, skeleton);
            }
            let [shadows, solid, blended] = self.sorter.finish(&mut self.calls);

            let mut scene = Scene::new(&sight, &layer.environment, frame.background);
            lighting::light(&mut scene, layer, &sight, alpha, &mut self.lamps);
            shadow.iter().for_each(|shadow| shadow.describe(&mut scene));
            let shadows = shadow.map(|_| shadows);
            self.shots.push(Shot {
                scene,
                area: sight.area,
                is_overlay: view.camera.overlay,
                shadows,
                solid,
                blended,
            });
        }
        self.joints.resize(self.joints.len().next_multiple_of(JOINTS_PER_ROW), Rows::default());
    }
}

impl Walk<'_> {
    #[inline(always)]
    fn object(&mut self, layer: &Layer, object: &Object, alpha: f32, skeleton: &mut Skeleton) {
        let matrix = blend(&object.poses, alpha, self.sight.view.position);
        let look = &layer.looks[object.look as usize];
        let (parts, paint) =
            (&layer.parts[look.parts.clone()], &layer.paints[object.paint as usize]);
        let Some(model) = &look.model else {
            // Most things are well within the view, and a ball says so sooner than a box.
            let (casts, [from, to]) = (object.casts_shadow && !parts[0].blends, &object.poses);
            let scale = from.scale.abs().max(to.scale.abs()).max_element();
            let (center, radius) = (matrix.translation, look.reach * scale);
            let seen = if self.sight.holds(center, radius) {
                let by_sun =
                    casts && self.shadow.as_mut().is_some_and(|it| it.admit_ball(center, radius));
                Some(if by_sun { Seen::ByBoth } else { Seen::ByCamera })
            } else {
                self.sees(look.bounds.transformed(&matrix), casts)
            };
            if let Some(seen) = seen {
                let instance = Instance { rows: rows(&matrix), paint: *paint, first_joint: 0 };
                let center = || matrix.transform_point3(look.bounds.center());
                self.add(&parts[0], instance, is_mirror(&matrix), seen, center);
            }
            return;
        };
        let nodes = match object.posture {
            Some(place) => {
                let [before, now] = &layer.postures[place as usize];
                skeleton.pose(model, &now.blend_from(before, alpha, model))
            }
            None if self.sees(look.bounds.transformed(&matrix), object.casts_shadow).is_none() => {
                return;
            }
            None => model.rest(),
        };
        self.model(model, nodes, parts, (paint, object.casts_shadow), &matrix);
    }

    fn model(
        &mut self,
        model: &ModelAsset,
        nodes: &[Affine3],
        parts: &[Part],
        (paint, casts_shadow): (&Paint, bool),
        whole: &Affine3,
    ) {
        // The parts of a character mostly share one skin.
        let mut last_skin = None;
        for (part, given) in parts.iter().zip(model.parts()) {
            let bounds = model.part_bounds(given, nodes).transformed(whole);
            let Some(seen) = self.sees(bounds, casts_shadow && !part.blends) else {
                continue;
            };
            let (matrix, first_joint, mirrored) = match given.skin {
                None => {
                    let matrix = *whole * nodes[given.node];
                    (matrix, 0, is_mirror(&matrix))
                }
                Some(skin) => {
                    let mut joints =
                        model.skin(skin).iter().map(|&(node, bind)| nodes[node] * bind);
                    if last_skin.is_none_or(|(last, _)| last != skin) {
                        if self.joints.len() + joints.len() > MAX_JOINTS {
                            continue;
                        }
                        last_skin = Some((skin, self.joints.len() as u32));
                        self.joints.extend(joints.clone().map(|joint| rows(&joint)));
                    }
                    let flips = joints.next().is_some_and(|root| is_mirror(&root));
                    (*whole, last_skin.map_or(0, |(_, first)| first), is_mirror(whole) != flips)
                }
            };
            let paint = part.paint.map_or(*paint, |own| own.tinted(paint.color));
            self.add(
                part,
                Instance { rows: rows(&matrix), paint, first_joint },
                mirrored,
                seen,
                || bounds.center(),
            );
        }
    }

    #[inline(always)]
    fn sees(&mut self, bounds: Bounds3, casts_shadow: bool) -> Option<Seen> {
        let (center, half) = (bounds.center(), bounds.size() * 0.5);
        let by_sun = casts_shadow && self.shadow.as_mut().is_some_and(|it| it.admit(center, half));
        match (self.sight.touches(center, half), by_sun) {
            (true, true) => Some(Seen::ByBoth),
            (true, false) => Some(Seen::ByCamera),
            (false, true) => Some(Seen::BySun),
            (false, false) => None,
        }
    }

    #[inline(always)]
    fn add(
        &mut self,
        part: &Part,
        instance: Instance,
        mirrored: bool,
        seen: Seen,
        center: impl Fn() -> Vec3,
    ) {
        if part.blends {
            self.sorter.add_blended(part.batch, mirrored, self.sight.order(center()), instance);
        } else {
            self.sorter.add(part.batch, mirrored, seen, instance);
        }
    }
}

/// The matrix of a pose between two ticks, from the `eye`.
#[inline(always)]
fn blend([from, to]: &[Offset3; 2], alpha: f32, eye: Vec3) -> Affine3 {
    // Counted back from the newer pose, which an alpha of 1 then gives exactly.
    let back = 1.0 - alpha;
    let mix = |from: Vec3, to: Vec3| to + (from - to) * back;
    let (old, new) = (Vec4::from(from.rotation), Vec4::from(to.rotation));
    let turn = new * alpha + old * back.copysign(old.dot(new));
    // A rotation's matrix is quadratic in its quaternion, so this takes the place of a square root.
    let (Vec4 { x, y, z, w }, twice) = (turn, 2.0 / turn.length_squared());
    let scale = mix(from.scale, to.scale);
    let matrix3 = Mat3::from_cols(
        (Vec3::X + vec3(-y * y - z * z, x * y + w * z, x * z - w * y) * twice) * scale.x,
        (Vec3::Y + vec3(x * y - w * z, -x * x - z * z, y * z + w * x) * twice) * scale.y,
        (Vec3::Z + vec3(x * z + w * y, y * z - w * x, -x * x - y * y) * twice) * scale.z,
    );
    Affine3 { matrix3, translation: mix(from.position, to.position) - eye }
}

#[inline(always)]
fn rows(Affine3 { matrix3, translation }: &Affine3) -> Rows {
    std::array::from_fn(|row| matrix3.row(row).extend(translation[row]).into())
}

#[inline(always)]
fn is_mirror(matrix: &Affine3) -> bool {
    matrix.matrix3.determinant() < 0.0
}
