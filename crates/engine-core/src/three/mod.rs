//! The plain data of a 3D picture, on which loaders, animation and renderers agree.

mod bounds;
mod camera;
mod drawing;
mod light;
mod look;
mod material;
mod mesh;
mod model;
mod texture;

pub use bounds::{Bounds3, Ray3};
pub use camera::{Camera3, Lens, View3};
pub use drawing::{Drawing3, Meshes};
pub use light::{Environment, Fog, Light, LightKind, Sky, ToneMapping};
pub use look::{Form, Model};
pub use material::{AlphaMode, Material3};
pub use mesh::{Mesh, MeshBuilder};
pub use model::{
    ClipTime, Interpolation, ModelAsset, ModelClip, ModelError, ModelNode, ModelPart, Posture,
    Property, Skeleton, Track,
};
pub use texture::{Sampling, Texture, TextureMap, Wrap};

use crate::World;

/// Names these components, and has them checked as they enter.
pub(crate) fn declare(world: &mut World) {
    world.register::<Camera3>("engine.camera3");
    world.register::<Environment>("engine.environment");
    world.register::<Light>("engine.light");
    world.register::<Material3>("engine.material3");
    world.register::<Model>("engine.model");
    world.register::<Posture>("engine.posture");
    world.simulation_only::<Camera3>();
    world.validate(Camera3::check);
    world.validate(Light::check);
    world.validate(Material3::check);
    world.validate(Model::check);
    world.validate(Posture::check);
}
