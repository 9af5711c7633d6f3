//! A model as a file holds it: a tree of nodes, the meshes on them, and the clips that move them.

mod clip;
mod posture;

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

pub use clip::{Interpolation, ModelClip, Property, Track};
pub use posture::{ClipTime, Posture, Skeleton};

use crate::{Affine3, AssetId, Bounds3, Material3, Mesh, Name, Offset3};

/// What is wrong with a [`Mesh`], a [`Track`] or a [`ModelAsset`] that is being made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ModelError(String);

impl ModelError {
    pub(super) fn new(why: impl fmt::Display) -> Self {
        Self(why.to_string())
    }
}

impl fmt::Display for ModelError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for ModelError {}

/// A place in a model that meshes, joints and other nodes hang from.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ModelNode {
    /// It may be empty, and need not be unique.
    pub name: Name,
    /// A node that comes before this one.
    pub parent: Option<usize>,
    /// From its parent, while no clip moves it.
    pub rest: Offset3,
}

/// One mesh of a model, with its material.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ModelPart {
    /// The node that carries it, unless it has a skin.
    pub node: usize,
    /// Parts that share a mesh are drawn together.
    pub mesh: Arc<Mesh>,
    /// What it is made of.
    pub material: Material3,
    /// The [skin](ModelAsset::skin) whose joints move its vertices.
    pub skin: Option<usize>,
}

impl ModelPart {
    /// With no skin.
    pub fn new(node: usize, mesh: impl Into<Arc<Mesh>>, material: Material3) -> Self {
        Self { node, mesh: mesh.into(), material, skin: None }
    }

    /// Sets [`skin`](Self#structfield.skin).
    #[must_use]
    pub fn skin(self, skin: usize) -> Self {
        Self { skin: Some(skin), ..self }
    }
}

/// What a glTF file loads as, and a [`Model`](crate::Model) shows. It holds the names of its images
/// and no pixels. Its nodes are no entities: a model of any size is one.
///
/// ```
/// # use engine_core::*;
/// let mut lamp = ModelAsset::default();
/// let post = lamp.add_node("post", None, Offset3::at(Vec3::Y))?;
/// lamp.add_part(ModelPart::new(post, Mesh::cylinder(0.1, 2.0)?, Material3::default()))?;
/// lamp.add_node("bulb", Some(post), Offset3::at(Vec3::Y))?;
/// assert_eq!(lamp.node_pose("bulb", &Posture::default()).unwrap().position.y, 2.0);
/// # Ok::<(), ModelError>(())
/// ```
#[derive(Clone, Default)]
pub struct ModelAsset {
    nodes: Vec<ModelNode>,
    /// Of each node, in the model's space.
    rest: Vec<Affine3>,
    parts: Vec<ModelPart>,
    skins: Vec<Vec<(usize, Affine3)>>,
    clips: Vec<ModelClip>,
    /// All of the clips as one, and what they move, until two of them move the same.
    together: Option<(ModelClip, BTreeSet<(usize, Property)>)>,
    images: Vec<Name>,
}

impl ModelAsset {
    /// The most nodes that a model can have.
    pub const MAX_NODES: usize = 1 << 16;
    /// The most parts.
    pub const MAX_PARTS: usize = 1 << 16;
    /// The most joints of one skin.
    pub const MAX_JOINTS: usize = 1024;

    /// Adds a node under one that it has, and returns its index.
    pub fn add_node(
        &mut self,
        name: impl Into<Name>,
        parent: Option<usize>,
        rest: Offset3,
    ) -> Result<usize, ModelError> {
        within("nodes", self.nodes.len() + 1, Self::MAX_NODES)?;
        parent.map_or(Ok(()), |parent| self.require(parent))?;
        rest.check().map_err(ModelError)?;
        let rest = rest.rotation(rest.rotation.normalize());
        self.rest.push(posture::placed(rest, parent.map(|it| &self.rest[it])));
        self.nodes.push(ModelNode { name: name.into(), parent, rest });
        Ok(self.nodes.len() - 1)
    }

    /// Adds a skin, and returns its index. Each joint is a node, and the matrix that takes a vertex
    /// from where its mesh has it into that node's space.
    pub fn add_skin(
        &mut self,
        joints: impl IntoIterator<Item = (usize, Affine3)>,
    ) -> Result<usize, ModelError> {
        let joints = Vec::from_iter(joints);
        within("joints", joints.len(), Self::MAX_JOINTS)?;
        joints.iter().try_for_each(|&(node, _)| self.require(node))?;
        if let Some(joint) = joints.iter().position(|(_, bind)| !bind.is_finite()) {
            return Err(ModelError(format!("the bind matrix of joint {joint} must be finite.")));
        }
        self.skins.push(joints);
        Ok(self.skins.len() - 1)
    }

    /// Adds a part, whose node and skin it has.
    pub fn add_part(&mut self, part: ModelPart) -> Result<(), ModelError> {
        within("parts", self.parts.len() + 1, Self::MAX_PARTS)?;
        self.require(part.node)?;
        part.material.check().map_err(ModelError)?;
        if let Some(skin) = part.skin {
            in_range("skin", skin, self.skins.len())?;
            let last = part.mesh.joint_bounds().len().checked_sub(1);
            let last = last.ok_or_else(|| ModelError::new("a skin needs a mesh with joints."))?;
            in_range("joint", last, self.skins[skin].len())?;
        }
        self.parts.push(part);
        Ok(())
    }

    /// Adds a clip, which lasts until the last key of its tracks.
    pub fn add_clip(
        &mut self,
        name: impl Into<Name>,
        tracks: impl IntoIterator<Item = Track>,
    ) -> Result<(), ModelError> {
        let mut clip = ModelClip::new(name.into());
        tracks.into_iter().for_each(|track| clip.add(track));
        clip.tracks().iter().try_for_each(|track| self.require(track.node()))?;
        if self.clips.is_empty() {
            self.together = Some((ModelClip::new("".into()), BTreeSet::new()));
        }
        let moves = || clip.tracks().iter().map(|track| (track.node(), track.property()));
        self.together.take_if(|(_, moved)| moves().any(|it| moved.contains(&it)));
        if let Some((all, moved)) = &mut self.together {
            moved.extend(moves());
            clip.tracks().iter().for_each(|track| all.add(track.clone()));
        }
        self.clips.push(clip);
        Ok(())
    }

    /// Has an image loaded with the model when the game is drawn, and returns its id for a map.
    pub fn add_image(&mut self, name: impl Into<Name>) -> AssetId {
        let name = name.into();
        let id = AssetId::of(&name);
        if !self.images.contains(&name) {
            self.images.push(name);
        }
        id
    }

    /// Each comes after its parent.
    pub fn nodes(&self) -> &[ModelNode] {
        &self.nodes
    }

    /// What is drawn.
    pub fn parts(&self) -> &[ModelPart] {
        &self.parts
    }

    /// The joints of a skin, as [`add_skin`](Self::add_skin) took them. There are none of a skin
    /// that it lacks.
    pub fn skin(&self, index: usize) -> &[(usize, Affine3)] {
        self.skins.get(index).map_or(&[], Vec::as_slice)
    }

    /// In the file's order.
    pub fn clips(&self) -> &[ModelClip] {
        &self.clips
    }

    /// The names of the images that its materials show.
    pub fn images(&self) -> &[Name] {
        &self.images
    }

    /// The index of a clip. The empty name is the default: all clips at once if no two move the same
    /// thing, as in a file with one for each object, and else the first.
    pub fn find_clip(&self, name: &str) -> Option<u32> {
        let default = if self.together.is_some() { self.clips.len() } else { 0 };
        let named = self.clips.iter().position(|clip| clip.name() == name);
        Some(named.or((name.is_empty() && !self.clips.is_empty()).then_some(default))? as u32)
    }

    /// The clip of an index that [`find_clip`](Self::find_clip) gave.
    pub fn clip(&self, index: u32) -> Option<&ModelClip> {
        let together = self.together.as_ref().filter(|_| index as usize == self.clips.len());
        self.clips.get(index as usize).or(together.map(|(all, _)| all))
    }

    /// Each node's matrix in the model's space, while no clip moves it.
    pub fn rest(&self) -> &[Affine3] {
        &self.rest
    }

    /// Around all of its parts, with its nodes at [rest](Self::rest) or as a [`Skeleton`] has them.
    ///
    /// # Panics
    /// If there are fewer matrices than it has nodes.
    pub fn bounds(&self, nodes: &[Affine3]) -> Option<Bounds3> {
        self.parts.iter().map(|part| self.part_bounds(part, nodes)).reduce(Bounds3::union)
    }

    /// Likewise, around one of them.
    pub fn part_bounds(&self, part: &ModelPart, nodes: &[Affine3]) -> Bounds3 {
        let joints = part.skin.map_or(&[][..], |skin| self.skin(skin));
        // A vertex is a mean of where its joints would each take it, so it is among their boxes.
        let boxes = joints.iter().zip(part.mesh.joint_bounds());
        let boxes =
            boxes.filter_map(|((node, bind), &it)| Some(it?.transformed(&(nodes[*node] * *bind))));
        boxes
            .reduce(Bounds3::union)
            .unwrap_or_else(|| part.mesh.bounds().transformed(&nodes[part.node]))
    }

    fn require(&self, node: usize) -> Result<(), ModelError> {
        in_range("node", node, self.nodes.len())
    }
}

fn in_range(what: &str, index: usize, count: usize) -> Result<(), ModelError> {
    let refusal = || ModelError(format!("{what} {index} is out of range: there are {count}."));
    (index < count).then_some(()).ok_or_else(refusal)
}

fn within(what: &str, count: usize, most: usize) -> Result<(), ModelError> {
    let refusal = || ModelError(format!("there are more than {most} {what}. Split the model."));
    (count <= most).then_some(()).ok_or_else(refusal)
}

impl fmt::Debug for ModelAsset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (nodes, parts, clips) = (self.nodes.len(), self.parts.len(), self.clips.len());
        write!(f, "ModelAsset({nodes} nodes, {parts} parts, {clips} clips)")
    }
}
