//! Triangles, and what their corners carry.

mod builder;
mod primitives;

use std::fmt;

pub use builder::MeshBuilder;

use crate::{Bounds3, Vec2, Vec3, Vec4};

/// Triangles that have been checked. Each runs anticlockwise, seen from its front.
///
/// Give one to [`Game::asset`](crate::Game::asset) or to [`Meshes`](crate::Meshes), and show it
/// with a [`Model`](crate::Model).
///
/// ```
/// # use engine_core::*;
/// let sail = Mesh::builder([Vec3::ZERO, Vec3::X, Vec3::Y]).build()?;
/// assert_eq!(sail.normals(), [Vec3::Z; 3]);
/// let game = Game::new("Regatta").asset("sail", sail).on_start(|world, ctx| {
///     world.spawn((Position3(Vec3::ZERO), Model::new(ctx.assets.id("sail"))));
/// });
/// # Ok::<(), ModelError>(())
/// ```
#[derive(Clone, Default, PartialEq)]
pub struct Mesh {
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    tangents: Vec<Vec4>,
    uvs: Vec<Vec2>,
    colors: Vec<Vec4>,
    joints: Vec<[u16; 4]>,
    weights: Vec<Vec4>,
    indices: Vec<u32>,
    bounds: Bounds3,
    joint_bounds: Vec<Option<Bounds3>>,
}

impl Mesh {
    /// The most vertices that a mesh can have.
    pub const MAX_VERTICES: usize = 1 << 22;
    /// The most indices: three for each triangle.
    pub const MAX_INDICES: usize = 3 << 23;

    /// Begins a mesh with the positions of its vertices.
    pub fn builder(positions: impl IntoIterator<Item = Vec3>) -> MeshBuilder {
        MeshBuilder::new(positions.into_iter().collect())
    }

    /// One for each vertex, in metres.
    pub fn positions(&self) -> &[Vec3] {
        &self.positions
    }

    /// One for each vertex, of length 1.
    pub fn normals(&self) -> &[Vec3] {
        &self.normals
    }

    /// One for each vertex, or none. See [`MeshBuilder::tangents`].
    pub fn tangents(&self) -> &[Vec4] {
        &self.tangents
    }

    /// One for each vertex, or none. (0, 0) is the top left of a map.
    pub fn uvs(&self) -> &[Vec2] {
        &self.uvs
    }

    /// One for each vertex, or none: linear light, and alpha.
    pub fn colors(&self) -> &[Vec4] {
        &self.colors
    }

    /// The joints that move each vertex, or none.
    pub fn joints(&self) -> &[[u16; 4]] {
        &self.joints
    }

    /// How much each of those joints counts. They add up to 1.
    pub fn weights(&self) -> &[Vec4] {
        &self.weights
    }

    /// The vertices of each triangle in turn.
    pub fn indices(&self) -> &[u32] {
        &self.indices
    }

    /// Around all of its vertices.
    pub fn bounds(&self) -> Bounds3 {
        self.bounds
    }

    /// For each joint up to the last that counts, the box around the vertices that it moves.
    #[doc(hidden)]
    pub fn joint_bounds(&self) -> &[Option<Bounds3>] {
        &self.joint_bounds
    }
}

impl fmt::Debug for Mesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Mesh({} vertices, {} triangles)", self.positions.len(), self.indices.len() / 3)
    }
}
