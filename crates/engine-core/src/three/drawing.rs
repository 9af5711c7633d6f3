//! What present systems add to a 3D picture: models for one frame, and meshes that last.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::{AssetId, Material3, Mesh, Model, Offset3, Present, Quat, Vec3, WorldError};

/// A model that is no entity, for [`Present::draw3`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Drawing3 {
    /// What is drawn.
    pub model: Model,
    /// Where in the world.
    pub pose: Offset3,
    /// In place of the model's own.
    pub material: Option<Material3>,
}

impl Drawing3 {
    /// Neither turned nor stretched.
    pub const fn new(model: Model, at: Vec3) -> Self {
        Self { model, pose: Offset3::at(at), material: None }
    }

    /// Turns it.
    pub const fn rotation(self, rotation: Quat) -> Self {
        Self { pose: self.pose.rotation(rotation), ..self }
    }

    /// Stretches it.
    pub const fn scale(self, scale: Vec3) -> Self {
        Self { pose: self.pose.scale(scale), ..self }
    }

    /// Sets [`material`](Self#structfield.material).
    pub const fn material(self, material: Material3) -> Self {
        Self { material: Some(material), ..self }
    }
}

/// The meshes that present systems have made. A [`Model`] shows one by its id, before any asset of
/// that id. It is in their [store](Present::meshes), so a headless game makes none.
#[derive(Debug, Default)]
pub struct Meshes(BTreeMap<AssetId, Arc<Mesh>>);

impl Meshes {
    /// Adds or replaces a mesh. [`AssetId::of`] makes an id without loading a file.
    pub fn insert(&mut self, id: AssetId, mesh: impl Into<Arc<Mesh>>) {
        self.0.insert(id, mesh.into());
    }

    /// The mesh of an id.
    pub fn get(&self, id: AssetId) -> Option<&Arc<Mesh>> {
        self.0.get(&id)
    }

    /// Frees a mesh. Its models are no longer drawn.
    pub fn remove(&mut self, id: AssetId) {
        self.0.remove(&id);
    }
}

impl Present<'_> {
    /// Draws a model for this frame only. It is not interpolated. What is invalid is left out, and
    /// reported as a fault.
    ///
    /// ```
    /// # use engine_core::*;
    /// fn mark_home(_: &World, present: &mut Present) {
    ///     present.draw3(Drawing3::new(Model::sphere(0.2), Vec3::Y));
    /// }
    /// ```
    pub fn draw3(&mut self, drawing: Drawing3) {
        let material = drawing.material.as_ref().map_or(Ok(()), Material3::check);
        match drawing.model.check().and(drawing.pose.check()).and(material) {
            Ok(()) => self.frame.canvas3.push(drawing),
            Err(reason) => {
                self.faults.report(WorldError::Invalid { component: "Drawing3", reason })
            }
        }
    }

    /// The meshes that are made while the game runs, as for terrain that can be dug.
    pub fn meshes(&mut self) -> &mut Meshes {
        self.store.get_or_default()
    }
}
