//! From clips and their times to the matrices of a model's nodes.

use serde::{Deserialize, Serialize};

use crate::plain::{Checked, length};
use crate::{Affine3, ModelAsset, Offset3, Quat, Vec3, Vec4};

/// One clip of a [`Posture`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ClipTime {
    /// As [`ModelAsset::find_clip`] gives it.
    pub clip: u32,
    /// From the clip's start.
    pub seconds: f32,
    /// How much it counts. With 0 it plays no part.
    pub weight: f32,
    /// How often it has come round, by which a loop is told from a jump back.
    pub round: u32,
}

impl ClipTime {
    /// In its first round.
    pub const fn new(clip: u32, seconds: f32, weight: f32) -> Self {
        Self { clip, seconds, weight, round: 0 }
    }
}

/// How the clips of an entity's [`Model`](crate::Model) hold it. `engine-anim` keeps this up to
/// date, or the game can, to scrub a clip or to mix several by a rule of its own.
///
/// What the weights lack of 1 is the model at rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Posture {
    /// In no order.
    pub clips: [ClipTime; Self::MAX_CLIPS],
}

impl Posture {
    /// How many clips are mixed at most.
    pub const MAX_CLIPS: usize = 4;

    /// Of the first [`MAX_CLIPS`](Self::MAX_CLIPS) of these.
    pub fn new(clips: impl IntoIterator<Item = ClipTime>) -> Self {
        let mut clips = clips.into_iter().fuse();
        Self { clips: std::array::from_fn(|_| clips.next().unwrap_or_default()) }
    }

    /// The posture that lies `amount` of the way from that of a tick ago to this one. A clip that
    /// has jumped back is not played through what lies between.
    #[must_use]
    pub fn blend_from(mut self, before: &Self, amount: f32, model: &ModelAsset) -> Self {
        let find = |among: &Self, clip| {
            among.clips.into_iter().find(|it| it.clip == clip && it.weight > 0.0)
        };
        let (now, back) = (self, 1.0 - amount);
        let mut gone =
            before.clips.into_iter().filter(|it| it.weight > 0.0 && find(&now, it.clip).is_none());
        for time in &mut self.clips {
            if time.weight <= 0.0 {
                *time = gone.next().map_or(*time, |it| ClipTime { weight: it.weight * back, ..it });
                continue;
            }
            let old = find(before, time.clip).unwrap_or(ClipTime { weight: 0.0, ..*time });
            time.weight += (old.weight - time.weight) * back;
            let whole = model.clip(time.clip).map_or(0.0, |clip| clip.seconds());
            let has_looped = time.round == old.round.wrapping_add(1);
            let passed = time.seconds - old.seconds + if has_looped { whole } else { 0.0 };
            if passed > 0.0 && (has_looped || time.round == old.round) {
                time.seconds -= passed * back;
                time.seconds += if time.seconds < 0.0 { whole } else { 0.0 };
            }
        }
        self
    }

    /// What is wrong with it. The world refuses such a one, but not a write through `&mut`.
    #[doc(hidden)]
    pub fn check(&self) -> Checked {
        let check = |it: &ClipTime| length("a time", it.seconds).and(length("a weight", it.weight));
        self.clips.iter().try_for_each(check)
    }
}

/// The memory in which a model is posed. Once it has grown to the model, that allocates nothing.
#[derive(Clone, Debug, Default)]
pub struct Skeleton {
    mixed: Vec<Offset3>,
    single: Vec<Offset3>,
    matrices: Vec<Affine3>,
}

impl Skeleton {
    /// The matrix of each node in the model's space, with the same bits on every platform.
    pub fn pose(&mut self, model: &ModelAsset, posture: &Posture) -> &[Affine3] {
        let Self { mixed, single, matrices } = self;
        let rest = || model.nodes.iter().map(|node| node.rest);
        let clips = posture.clips.iter().filter(|time| time.weight > 0.0);
        let clips = clips.filter_map(|time| Some((time, model.clip(time.clip)?)));
        mixed.clear();
        mixed.extend(rest());
        let lacking = 1.0 - clips.clone().map(|(time, _)| time.weight).sum::<f32>();
        let mut counted = if lacking > 1e-4 { lacking } else { 0.0 };
        for (time, clip) in clips {
            single.clear();
            single.extend(rest());
            clip.tracks().iter().for_each(|it| it.apply(time.seconds, &mut single[it.node()]));
            if counted == 0.0 {
                std::mem::swap(mixed, single);
            } else {
                let share = time.weight / (counted + time.weight);
                for (mixed, single) in mixed.iter_mut().zip(&*single) {
                    mixed.position = mixed.position.lerp(single.position, share);
                    mixed.rotation = mixed.rotation.lerp(single.rotation, share);
                    mixed.scale = mixed.scale.lerp(single.scale, share);
                }
            }
            counted += time.weight;
        }
        matrices.clear();
        for (node, &offset) in model.nodes.iter().zip(&*mixed) {
            matrices.push(placed(offset, node.parent.map(|parent| &matrices[parent])));
        }
        matrices
    }
}

pub(super) fn placed(offset: Offset3, parent: Option<&Affine3>) -> Affine3 {
    let own =
        Affine3::from_scale_rotation_translation(offset.scale, offset.rotation, offset.position);
    parent.map_or(own, |parent| *parent * own)
}

impl ModelAsset {
    /// Where the first node of a name is in the model's space: the [`Offset3`] for a child that is
    /// held in a hand. It allocates, which a [`Skeleton`] that is kept does not.
    pub fn node_pose(&self, name: &str, posture: &Posture) -> Option<Offset3> {
        let node = self.nodes.iter().position(|node| node.name == name)?;
        Some(Skeleton::default().pose(self, posture)[node].into())
    }
}

/// Any skew is lost.
impl From<Affine3> for Offset3 {
    fn from(Affine3 { matrix3, translation }: Affine3) -> Self {
        let columns = [matrix3.x_axis, matrix3.y_axis, matrix3.z_axis];
        let mut scale = Vec3::from(columns.map(Vec3::length));
        let mut axes = columns.map(Vec3::normalize_or_zero);
        // An axis that is flattened has no direction of its own, and takes the one that is left.
        for axis in 0..3 {
            axes[axis] = axes[axis].normalize_or(axes[(axis + 1) % 3].cross(axes[(axis + 2) % 3]));
        }
        if axes[0].cross(axes[1]).dot(axes[2]) < 0.0 {
            (axes[0], scale.x) = (-axes[0], -scale.x);
        }
        let axes = axes.map(Vec3::try_normalize);
        let rotation = match axes {
            [Some(x), Some(y), Some(z)] => {
                Vec4::from(Quat::from_rotation_axes(x, y, z)).normalize_or(Vec4::W)
            }
            _ => Vec4::W,
        };
        Self { position: translation, rotation: Quat::from_vec4(rotation), scale }
    }
}
