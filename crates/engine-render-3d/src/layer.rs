//! The 3D layer of a frame: all that can be seen, a tick ago and now. It shares its meshes and
//! pixels with the assets, so a renderer that skips frames, or is new, misses no upload.

use std::ops::Range;
use std::sync::Arc;

use engine_core::{
    Bounds3, Environment, Frame, Image, Mesh, ModelAsset, Offset3, Posture, Texture,
};
use engine_core::{Vec2, Vec3, View3, impl_reserve};

use crate::paint::{MAPS, Paint, Style};

/// Whether a frame has a 3D picture: a camera that is on, or a model and no camera at all. A host
/// draws that first, and then has the 2D renderer draw over it.
pub fn has_scene(frame: &Frame) -> bool {
    frame.layer::<Layer>().is_some_and(|layer| !layer.views.is_empty())
}

#[derive(Default)]
pub(crate) struct Layer {
    /// From back to front.
    pub(crate) views: Vec<[View3; 2]>,
    /// The logical size that the frame's shake is in.
    pub(crate) screen: Vec2,
    pub(crate) environment: Environment,
    pub(crate) objects: Vec<Object>,
    pub(crate) paints: Vec<Paint>,
    pub(crate) postures: Vec<[Posture; 2]>,
    pub(crate) looks: Vec<Look>,
    pub(crate) parts: Vec<Part>,
    pub(crate) batches: Vec<Batch>,
    pub(crate) suns: Vec<Sun>,
    pub(crate) lamps: Vec<Lamp>,
}

impl_reserve!(Layer { objects, paints, postures, lamps; views, screen, environment, looks, parts, batches, suns });

impl Layer {
    /// Empties its lists, and keeps their memory.
    pub(crate) fn clear(&mut self) {
        self.views.clear();
        self.objects.clear();
        self.paints.clear();
        self.postures.clear();
        self.looks.clear();
        self.parts.clear();
        self.batches.clear();
        self.suns.clear();
        self.lamps.clear();
    }
}

/// An entity with a model, or a drawing.
pub(crate) struct Object {
    /// A primitive's size is in the scale.
    pub(crate) poses: [Offset3; 2],
    /// A place in [`Layer::paints`]. For a part that has its own, only the colour counts, as a tint.
    pub(crate) paint: u32,
    /// A place in [`Layer::looks`].
    pub(crate) look: u32,
    /// A place in [`Layer::postures`].
    pub(crate) posture: Option<u32>,
    pub(crate) layers: u32,
    pub(crate) casts_shadow: bool,
}

/// What objects of one form and one style share.
pub(crate) struct Look {
    /// Places in [`Layer::parts`]: one for each of the model's, or else one.
    pub(crate) parts: Range<usize>,
    pub(crate) model: Option<Arc<ModelAsset>>,
    /// At rest.
    pub(crate) bounds: Bounds3,
    /// From the origin to the furthest corner of those.
    pub(crate) reach: f32,
}

pub(crate) struct Part {
    /// A place in [`Layer::batches`].
    pub(crate) batch: u32,
    pub(crate) blends: bool,
    /// That of the file's material, unless the object's replaces it.
    pub(crate) paint: Option<Paint>,
}

/// All that has to be equal for parts to be drawn in one call.
pub(crate) struct Batch {
    pub(crate) mesh: Arc<Mesh>,
    pub(crate) style: Style,
    pub(crate) skinned: bool,
    /// Of each map that the style has.
    pub(crate) pixels: [Option<Pixels>; MAPS],
}

#[derive(Clone)]
pub(crate) enum Pixels {
    Image(Arc<Image>),
    Texture(Arc<Texture>),
}

pub(crate) struct Sun {
    /// The way to it, a tick ago and now.
    pub(crate) toward: [Vec3; 2],
    pub(crate) light: Vec3,
    pub(crate) shadows: bool,
}

pub(crate) struct Lamp {
    pub(crate) positions: [Vec3; 2],
    pub(crate) light: Vec3,
    pub(crate) range: f32,
}
