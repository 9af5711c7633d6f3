//! Where a mesh is checked, and given the normals and indices that it lacks.

use super::Mesh;
use crate::{Bounds3, Color, ModelAsset, ModelError, Vec2, Vec3, Vec4};

/// A mesh in the making. Each list that it is given has one entry for each position.
#[derive(Clone, Debug)]
#[must_use = "call `build` for the mesh"]
pub struct MeshBuilder {
    mesh: Mesh,
    has_indices: bool,
    is_smooth: bool,
}

impl MeshBuilder {
    pub(super) fn new(positions: Vec<Vec3>) -> Self {
        Self { mesh: Mesh { positions, ..Mesh::default() }, has_indices: false, is_smooth: false }
    }

    /// Three for each triangle. Without them, each three vertices in turn are one.
    pub fn indices(mut self, indices: impl IntoIterator<Item = u32>) -> Self {
        (self.mesh.indices, self.has_indices) = (indices.into_iter().collect(), true);
        self
    }

    /// Without them each triangle is flat, and gets vertices of its own.
    pub fn normals(mut self, normals: impl IntoIterator<Item = Vec3>) -> Self {
        self.mesh.normals = normals.into_iter().collect();
        self
    }

    /// Has each vertex that was given no normal take the mean of the triangles that share it.
    pub fn smooth(self) -> Self {
        Self { is_smooth: true, ..self }
    }

    /// The way that u grows, and in w a sign: the normal crossed with that, times w, points to the
    /// top of the map. Without them a normal map is laid out by the triangle's own coordinates.
    pub fn tangents(mut self, tangents: impl IntoIterator<Item = Vec4>) -> Self {
        self.mesh.tangents = tangents.into_iter().collect();
        self
    }

    /// The places in the material's maps, from (0, 0) at the top left to (1, 1).
    pub fn uvs(mut self, uvs: impl IntoIterator<Item = Vec2>) -> Self {
        self.mesh.uvs = uvs.into_iter().collect();
        self
    }

    /// They multiply the material's colour.
    pub fn colors(self, colors: impl IntoIterator<Item = Color>) -> Self {
        self.linear_colors(colors.into_iter().map(Color::to_linear))
    }

    /// The same in linear light, from 0 to 1.
    pub fn linear_colors(mut self, colors: impl IntoIterator<Item = Vec4>) -> Self {
        self.mesh.colors = colors.into_iter().collect();
        self
    }

    /// The joints of a skin that move each vertex, and how much each counts against the others.
    pub fn skin(
        mut self,
        joints: impl IntoIterator<Item = [u16; 4]>,
        weights: impl IntoIterator<Item = Vec4>,
    ) -> Self {
        self.mesh.joints = joints.into_iter().collect();
        self.mesh.weights = weights.into_iter().collect();
        self
    }

    /// The mesh, or what is wrong with it.
    pub fn build(self) -> Result<Mesh, ModelError> {
        let Self { mut mesh, has_indices, is_smooth } = self;
        if !has_indices {
            mesh.indices = (0..mesh.positions.len().min(Mesh::MAX_VERTICES) as u32).collect();
        }
        mesh.check()?;
        if mesh.normals.is_empty() && !is_smooth {
            mesh.separate_triangles()?;
        }
        mesh.mend_normals();
        mesh.balance_weights();
        mesh.bounds = Bounds3::around(mesh.positions.iter().copied()).unwrap_or_default();
        Ok(mesh)
    }
}

fn refuse(why: std::fmt::Arguments) -> Result<(), ModelError> {
    Err(ModelError::new(why))
}

fn check_vertex_count(count: usize) -> Result<(), ModelError> {
    let most = Mesh::MAX_VERTICES;
    if count <= most {
        return Ok(());
    }
    refuse(format_args!("it has {count} vertices, and the limit is {most}. Split it."))
}

impl Mesh {
    fn check(&self) -> Result<(), ModelError> {
        let (vertices, indices, most) =
            (self.positions.len(), self.indices.len(), Self::MAX_INDICES);
        check_vertex_count(vertices)?;
        if indices > most {
            refuse(format_args!("it has {indices} indices, and the limit is {most}. Split it."))?;
        } else if !indices.is_multiple_of(3) {
            refuse(format_args!("it has {indices} corners. Give three for each triangle."))?;
        }
        let is_skinned = !(self.joints.is_empty() && self.weights.is_empty());
        let sane = |weights: &Vec4| weights.is_finite() && weights.min_element() >= 0.0;
        for (what, count, is_given, bad) in [
            ("positions", vertices, true, self.positions.iter().position(|it| !it.is_finite())),
            ("normals", self.normals.len(), false, None),
            ("tangents", self.tangents.len(), false, None),
            ("UVs", self.uvs.len(), false, self.uvs.iter().position(|it| !it.is_finite())),
            (
                "colours",
                self.colors.len(),
                false,
                self.colors.iter().position(|it| !it.is_finite()),
            ),
            ("joints", self.joints.len(), is_skinned, None),
            (
                "weights",
                self.weights.len(),
                is_skinned,
                self.weights.iter().position(|it| !sane(it)),
            ),
        ] {
            if count != vertices && (count > 0 || is_given) {
                refuse(format_args!(
                    "it has {count} {what} for {vertices} positions. Give one for each."
                ))?;
            } else if let Some(vertex) = bad {
                let wanted = if what == "weights" { "finite and not negative" } else { "finite" };
                refuse(format_args!(
                    "its {what} must be {wanted}, and vertex {vertex} breaks that."
                ))?;
            }
        }
        let pairs = self
            .joints
            .iter()
            .zip(&self.weights)
            .flat_map(|(it, weights)| it.iter().zip(weights.to_array()));
        let last =
            pairs.filter(|&(_, weight)| weight > 0.0).map(|(&joint, _)| usize::from(joint)).max();
        if let Some(joint @ ModelAsset::MAX_JOINTS..) = last {
            refuse(format_args!("joint {joint} is out of range: no skin has so many."))?;
        }
        match self.indices.iter().enumerate().find(|&(_, &index)| index as usize >= vertices) {
            Some((place, index)) => refuse(format_args!(
                "triangle {} has the index {index}, which is out of range: there are {vertices} \
                 vertices.",
                place / 3
            )),
            None => Ok(()),
        }
    }

    fn separate_triangles(&mut self) -> Result<(), ModelError> {
        fn spread<T: Copy>(values: &mut Vec<T>, indices: &[u32]) {
            if !values.is_empty() {
                *values = indices.iter().map(|&index| values[index as usize]).collect();
            }
        }
        let indices = &mut self.indices;
        check_vertex_count(indices.len())?;
        spread(&mut self.positions, indices);
        spread(&mut self.uvs, indices);
        spread(&mut self.colors, indices);
        spread(&mut self.joints, indices);
        spread(&mut self.weights, indices);
        // They belonged to other normals.
        self.tangents = Vec::new();
        indices.iter_mut().zip(0..).for_each(|(index, place)| *index = place);
        Ok(())
    }

    /// Exporters write normals of length zero, or NaN, on slivers. Those are made anew too.
    fn mend_normals(&mut self) {
        self.normals.resize(self.positions.len(), Vec3::ZERO);
        self.normals.iter_mut().for_each(|normal| *normal = normal.normalize_or_zero());
        self.tangents.iter_mut().filter(|it| !it.is_finite()).for_each(|it| *it = Vec4::ZERO);
        if !self.normals.contains(&Vec3::ZERO) {
            return;
        }
        let mut sums = vec![Vec3::ZERO; self.positions.len()];
        for triangle in self.indices.as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|index| self.positions[index as usize]);
            // Its length is twice the area, so large triangles count for more.
            let normal = (b - a).cross(c - a);
            triangle.iter().for_each(|&index| sums[index as usize] += normal);
        }
        for (normal, sum) in self.normals.iter_mut().zip(sums).filter(|it| *it.0 == Vec3::ZERO) {
            *normal = sum.normalize_or(Vec3::Y);
        }
    }

    /// A vertex with no weight at all follows joint 0.
    fn balance_weights(&mut self) {
        let vertices = self.joints.iter_mut().zip(&mut self.weights).zip(&self.positions);
        for ((joints, weights), &position) in vertices {
            let balanced = *weights / weights.element_sum();
            let is_held = balanced.element_sum() > 0.5 && balanced.is_finite();
            (*joints, *weights) = if is_held { (*joints, balanced) } else { ([0; 4], Vec4::X) };
            for (joint, weight) in joints.iter_mut().zip(weights.to_array()) {
                if weight == 0.0 {
                    *joint = 0;
                    continue;
                }
                let place = usize::from(*joint);
                self.joint_bounds.resize(self.joint_bounds.len().max(place + 1), None);
                let point = Bounds3 { min: position, max: position };
                let bounds = &mut self.joint_bounds[place];
                *bounds = Some(bounds.map_or(point, |it| it.union(point)));
            }
        }
    }
}
