//! The primitives of a mesh, as lists of triangles.

use std::sync::Arc;

use engine_core::{Material3, Mesh, ModelAsset, Vec2, Vec3, Vec4};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index};

use super::material::{Mapping, Materials};
use super::{Source, label};
use crate::Error;

pub(super) fn read(
    source: &Source,
    at: &str,
    index: Index<json::Mesh>,
    materials: &mut Materials,
    model: &mut ModelAsset,
) -> Result<Vec<(Arc<Mesh>, Material3)>, Error> {
    let (mesh, mut parts) = (source.get(at, index)?, Vec::new());
    let whole = label("mesh", index.value(), &mesh.name);
    for (place, primitive) in mesh.primitives.iter().enumerate() {
        let at = format!("{whole}, primitive {place}");
        if primitive.targets.as_ref().is_some_and(|targets| !targets.is_empty()) {
            source.warn(format_args!("{whole} has morph targets, which are ignored."));
        }
        let (material, mapping) = materials.get(source, &at, primitive.material, model)?;
        let mesh = triangles(source, &at, primitive, mapping)?;
        parts.extend(mesh.filter(|it| !it.indices().is_empty()).map(|it| (Arc::new(it), material)));
    }
    Ok(parts)
}

fn triangles(
    source: &Source,
    at: &str,
    primitive: &Primitive,
    mapping: Mapping,
) -> Result<Option<Mesh>, Error> {
    let attribute = |semantic| primitive.attributes.get(&Valid(semantic)).copied();
    let of = |name: &str| format!("{at}, {name}");
    let mode = match primitive.mode {
        Valid(mode @ (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)) => mode,
        Valid(_) => {
            source.warn(format_args!("{at} is points or lines, which are not drawn."));
            return Ok(None);
        }
        _ => return Err(source.damaged(at, "its `mode` is none that glTF has.")),
    };
    let Some(positions) = attribute(Semantic::Positions) else {
        source.warn(format_args!("{at} has no positions, so it is not drawn."));
        return Ok(None);
    };
    let positions = source.vectors::<3, Vec3>(&of("POSITION"), positions)?;
    let indices = match primitive.indices {
        Some(indices) => source.integers(&of("indices"), indices, 1)?,
        None => (0..positions.len() as u32).collect(),
    };
    let corners = indices.len() as u64 * if mode == Mode::Triangles { 1 } else { 3 };
    // Without normals, each corner becomes a vertex.
    source.spend(at, corners * if attribute(Semantic::Normals).is_some() { 1 } else { 8 })?;
    let mut mesh = Mesh::builder(positions).indices(listed(mode, indices));

    if let Some(normals) = attribute(Semantic::Normals) {
        mesh = mesh.normals(source.vectors::<3, Vec3>(&of("NORMAL"), normals)?);
    }
    if let Some(tangents) = attribute(Semantic::Tangents) {
        mesh = mesh.tangents(source.vectors::<4, Vec4>(&of("TANGENT"), tangents)?);
    }
    if let Some(uvs) = attribute(Semantic::TexCoords(mapping.set)) {
        let uvs = source.vectors::<2, Vec2>(&of("TEXCOORD"), uvs)?;
        // Unwrapping leaves NaN on faces with no area, where no map is seen.
        let uvs =
            uvs.into_iter().map(|uv| if uv.is_finite() { mapping.apply(uv) } else { Vec2::ZERO });
        mesh = mesh.uvs(uvs);
    }
    if let Some(colors) = attribute(Semantic::Colors(0)) {
        let (numbers, width) = source.numbers(&of("COLOR_0"), colors, &[3, 4], true)?;
        let color = |it: &[f32]| Vec3::from_slice(it).extend(it.get(3).copied().unwrap_or(1.0));
        mesh = mesh.linear_colors(numbers.chunks(width).map(color));
    }
    if let Some((joints, weights)) =
        attribute(Semantic::Joints(0)).zip(attribute(Semantic::Weights(0)))
    {
        let joints = source.integers(&of("JOINTS_0"), joints, 4)?;
        let joints = joints.as_chunks().0.iter();
        let joints = joints.map(|four| four.map(|it| u16::try_from(it).unwrap_or(u16::MAX)));
        let weights = source.vectors::<4, Vec4>(&of("WEIGHTS_0"), weights)?;
        // What is left of 1 by three rounded weights can be a shade below zero.
        let weights =
            weights.into_iter().map(|it| Vec4::select(it.cmplt(Vec4::ZERO), Vec4::ZERO, it));
        mesh = mesh.skin(joints, weights);
    }
    if attribute(Semantic::Joints(1)).is_some() {
        source.warn(format_args!("{at} has over four joints a vertex, and the rest are ignored."));
    }
    mesh.build().map(Some).map_err(|why| source.damaged(at, why))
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
