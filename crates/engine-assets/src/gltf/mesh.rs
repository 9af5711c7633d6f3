//! The primitives of a mesh, as lists of triangles.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use engine_core::{Material3, Mesh, ModelAsset, Vec2, Vec4, vec2};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index};

use super::material::{Mapping, Materials};
use super::{Source, label};
use crate::{Error, ErrorKind};

/// Many primitives may each index a few vertices of one accessor. That is read once, and each takes
/// only what it uses.
#[derive(Default)]
pub(super) struct Meshes {
    materials: Materials,
    pools: BTreeMap<(usize, Semantic), Vec<Vec4>>,
}

impl Meshes {
    pub(super) fn read(
        &mut self,
        source: &Source,
        at: &str,
        index: Index<json::Mesh>,
        model: &mut ModelAsset,
    ) -> Result<Vec<(Arc<Mesh>, Material3)>, Error> {
        let (mesh, mut parts) = (source.get(at, index)?, Vec::new());
        let whole = label("mesh", index.value(), &mesh.name);
        for (place, primitive) in mesh.primitives.iter().enumerate() {
            let at = format!("{whole}, primitive {place}");
            if primitive.targets.as_ref().is_some_and(|targets| !targets.is_empty()) {
                source.warn(format_args!("{whole} has morph targets, which are ignored."));
            }
            let (material, mapping) = self.materials.get(source, &at, primitive.material, model)?;
            if let Some(triangles) = Triangles::of(source, &at, primitive)? {
                parts.push((
                    Arc::new(self.build(source, &at, primitive, triangles, mapping)?),
                    material,
                ));
            }
        }
        Ok(parts)
    }

    fn build(
        &mut self,
        source: &Source,
        at: &str,
        primitive: &Primitive,
        Triangles { indices, used, vertices }: Triangles,
        mapping: Option<Mapping>,
    ) -> Result<Mesh, Error> {
        let mut attribute = |semantic: Semantic, widths: &[usize]| {
            let Some(&accessor) = primitive.attributes.get(&Valid(semantic.clone())) else {
                return Ok::<_, Error>(Vec::new());
            };
            let at = &format!("{at}, {}", semantic.to_string());
            let is_color = matches!(semantic, Semantic::Colors(_));
            let pool = match self.pools.entry((accessor.value(), semantic)) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(entry) => {
                    let (numbers, width) = source.numbers(at, accessor, widths, is_color)?;
                    let padded = |it: &[f32]| {
                        Vec4::from(std::array::from_fn(|at| *it.get(at).unwrap_or(&1.0)))
                    };
                    entry.insert(numbers.chunks(width).map(padded).collect())
                }
            };
            if pool.len() != vertices {
                return Err(source.damaged(
                    at,
                    format_args!("it has {} elements for {vertices} positions.", pool.len()),
                ));
            }
            source.spend(at, used.len() as u64)?;
            Ok(Vec::from_iter(used.iter().map(|&vertex| pool[vertex as usize])))
        };
        let positions = attribute(Semantic::Positions, &[3])?;
        let set = mapping.map_or(0, |it| it.set);
        let (normals, uvs) =
            (attribute(Semantic::Normals, &[3])?, attribute(Semantic::TexCoords(set), &[2])?);
        if normals.is_empty() {
            // Each corner becomes a vertex.
            source.spend(at, indices.len() as u64 * 8)?;
            check_vertices(source, at, indices.len() as u64)?;
        }
        if mapping.is_some() && uvs.is_empty() {
            source
                .warn(format_args!("{at} has no TEXCOORD_{set}, which its material's maps need."));
        }
        // Unwrapping leaves NaN on faces with no area, where no map is seen.
        let uvs = uvs.iter().map(|it| if it.is_finite() { vec2(it.x, it.y) } else { Vec2::ZERO });
        let mut mesh = Mesh::builder(positions.into_iter().map(Vec4::truncate))
            .indices(indices)
            .normals(normals.into_iter().map(Vec4::truncate))
            .uvs(uvs.map(|uv| mapping.map_or(uv, |it| it.apply(uv))))
            .tangents(attribute(Semantic::Tangents, &[4])?)
            .linear_colors(attribute(Semantic::Colors(0), &[3, 4])?);
        let (joints, weights) =
            (attribute(Semantic::Joints(0), &[4])?, attribute(Semantic::Weights(0), &[4])?);
        if !joints.is_empty() && !weights.is_empty() {
            // What is left of 1 by three rounded weights can be a shade below zero.
            let weights =
                weights.into_iter().map(|it| Vec4::select(it.cmplt(Vec4::ZERO), Vec4::ZERO, it));
            mesh =
                mesh.skin(joints.iter().map(|four| four.to_array().map(|it| it as u16)), weights);
        }
        if primitive.attributes.contains_key(&Valid(Semantic::Joints(1))) {
            source.warn(format_args!(
                "{at} has over four joints a vertex, and the rest are ignored."
            ));
        }
        let mesh = mesh.build().map_err(|why| source.damaged(at, why))?;
        source.spend(at, mesh.joint_bounds().len() as u64 * 8)?;
        Ok(mesh)
    }
}

fn check_vertices(source: &Source, at: &str, count: u64) -> Result<(), Error> {
    let most = Mesh::MAX_VERTICES as u64;
    let why = format_args!("{at}: it has {count} vertices, and the limit is {most}. Split it.");
    if count <= most { Ok(()) } else { Err(source.file.error(ErrorKind::TooLarge, None, why)) }
}

struct Triangles {
    /// Places in `used`.
    indices: Vec<u32>,
    /// Places in the accessors, in order.
    used: Vec<u32>,
    /// Of the accessors.
    vertices: usize,
}

impl Triangles {
    /// There are none in a primitive that cannot be drawn.
    fn of(source: &Source, at: &str, primitive: &Primitive) -> Result<Option<Self>, Error> {
        let mode = match primitive.mode {
            Valid(mode @ (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)) => mode,
            Valid(_) => {
                source.warn(format_args!("{at} is points or lines, which are not drawn."));
                return Ok(None);
            }
            _ => return Err(source.damaged(at, "its `mode` is none that glTF has.")),
        };
        let Some(&positions) = primitive.attributes.get(&Valid(Semantic::Positions)) else {
            source.warn(format_args!("{at} has no positions, so it is not drawn."));
            return Ok(None);
        };
        let vertices = source.get(&format!("{at}, POSITION"), positions)?.count.0;
        check_vertices(source, at, vertices)?;
        let indices = match primitive.indices {
            Some(indices) => source.indices(&format!("{at}, indices"), indices)?,
            None => (0..vertices as u32).collect(),
        };
        source.spend(at, indices.len() as u64 * if mode == Mode::Triangles { 1 } else { 3 })?;
        let mut indices = listed(mode, indices);
        if let Some(place) = indices.iter().position(|&index| u64::from(index) >= vertices) {
            let (triangle, index) = (place / 3, indices[place]);
            let why = format_args!(
                "triangle {triangle} has the index {index}, which is out of range: there are {vertices} vertices."
            );
            return Err(source.damaged(at, why));
        }
        let mut used = indices.clone();
        used.sort_unstable();
        used.dedup();
        if used.len() as u64 != vertices {
            indices
                .iter_mut()
                .for_each(|index| *index = used.partition_point(|it| it < index) as u32);
        }
        Ok((!used.is_empty()).then_some(Self { indices, used, vertices: vertices as usize }))
    }
}

fn listed(mode: Mode, mut indices: Vec<u32>) -> Vec<u32> {
    let threes = indices.windows(3);
    match mode {
        Mode::TriangleStrip => threes
            .enumerate()
            .flat_map(|(place, it)| [it[0], it[1 + place % 2], it[2 - place % 2]])
            .collect(),
        Mode::TriangleFan => threes.flat_map(|it| [it[1], it[2], indices[0]]).collect(),
        _ => {
            indices.truncate(indices.len() / 3 * 3);
            indices
        }
    }
}
