//! The tree of nodes, and the meshes and skins on it.

use std::collections::BTreeMap;

use engine_core::{Affine3, Mat4, ModelAsset, ModelPart, Name, Offset3, Quat, Vec3, Vec4};
use gltf::json::{Index, Node, Skin};

use super::mesh::Meshes;
use super::{Source, label};
use crate::Error;

/// Where the file's nodes are in the model, which has parents first.
pub(super) struct Tree {
    places: Vec<usize>,
    /// Those of the default scene, in the model's order.
    shown: Vec<usize>,
}

impl Tree {
    pub(super) fn place(
        &self,
        source: &Source,
        at: &str,
        node: Index<Node>,
    ) -> Result<usize, Error> {
        source.get(at, node).map(|_| self.places[node.value()])
    }
}

impl Source<'_> {
    fn node_label(&self, index: usize) -> String {
        label("node", index, &self.root.nodes[index].name)
    }
}

pub(super) fn add_nodes(source: &Source, model: &mut ModelAsset) -> Result<Tree, Error> {
    let (nodes, parents) = (&source.root.nodes, parents(source)?);
    let mut is_shown = vec![source.root.scenes.is_empty(); nodes.len()];
    if let Some(index) = source.root.scene.or(source.root.scenes.first().map(|_| Index::new(0))) {
        let scene = source.get("the default scene", index)?;
        for &root in &scene.nodes {
            source.get(&label("scene", index.value(), &scene.name), root)?;
            is_shown[root.value()] = true;
        }
    }

    let mut tree = Tree { places: vec![usize::MAX; nodes.len()], shown: Vec::new() };
    let mut waiting = Vec::from_iter((0..nodes.len()).rev().filter(|&it| parents[it].is_none()));
    while let Some(index) = waiting.pop() {
        let (node, parent) = (&nodes[index], parents[index]);
        let name = Name::new(node.name.as_deref().unwrap_or_default());
        let added = model.add_node(name, parent.map(|it| tree.places[it]), rest(node));
        tree.places[index] = added.map_err(|why| source.damaged(&source.node_label(index), why))?;
        is_shown[index] |= parent.is_some_and(|parent| is_shown[parent]);
        tree.shown.extend(is_shown[index].then_some(index));
        waiting.extend(node.children.iter().flatten().rev().map(|child| child.value()));
    }
    match tree.places.iter().position(|&place| place == usize::MAX) {
        Some(stray) => Err(cycle(source, &parents, stray)),
        None => Ok(tree),
    }
}

fn parents(source: &Source) -> Result<Vec<Option<usize>>, Error> {
    let mut parents = vec![None; source.root.nodes.len()];
    for (index, node) in source.root.nodes.iter().enumerate() {
        for &child in node.children.iter().flatten() {
            let at = source.node_label(index);
            source.get(&at, child)?;
            let Some(first) = parents[child.value()].replace(index) else { continue };
            // A second parent that lies below the child closes a cycle, which says more.
            let mut above =
                std::iter::successors(Some(index), |&it| parents[it]).take(parents.len());
            if above.any(|it| it == child.value()) {
                return Err(cycle(source, &parents, index));
            }
            let why = format_args!("it is a child of {} and of {at}.", source.node_label(first));
            return Err(source.damaged(&source.node_label(child.value()), why));
        }
    }
    Ok(parents)
}

/// `stray` has no root above it, so the way up from there ends in a ring.
fn cycle(source: &Source, parents: &[Option<usize>], stray: usize) -> Error {
    let above = |from: usize| std::iter::successors(Some(from), |&it| parents[it]);
    let start = above(stray).nth(parents.len()).unwrap_or(stray);
    let ring = Vec::from_iter(above(start).skip(1).take_while(|&it| it != start));
    let steps = ring.iter().rev().take(8).map(|&it| source.node_label(it) + " → ");
    let (at, more) = (source.node_label(start), if ring.len() > 8 { "… → " } else { "" });
    let why = format_args!("it is in a cycle: {at} → {}{more}{at}.", String::from_iter(steps));
    source.damaged(&at, why)
}

fn rest(node: &Node) -> Offset3 {
    if let Some(matrix) = &node.matrix {
        return Affine3::from_mat4(Mat4::from_cols_array(matrix)).into();
    }
    let turn = node.rotation.map_or(Vec4::W, |turn| Vec4::from(turn.0).normalize_or(Vec4::W));
    let at = Offset3::at(node.translation.map_or(Vec3::ZERO, Vec3::from));
    at.rotation(Quat::from_vec4(turn)).scale(node.scale.map_or(Vec3::ONE, Vec3::from))
}

pub(super) fn add_parts(source: &Source, tree: &Tree, model: &mut ModelAsset) -> Result<(), Error> {
    let (mut reader, mut meshes, mut skins) = (Meshes::default(), BTreeMap::new(), BTreeMap::new());
    for &index in &tree.shown {
        let (node, at) = (&source.root.nodes[index], source.node_label(index));
        let Some(mesh) = node.mesh else { continue };
        if let std::collections::btree_map::Entry::Vacant(entry) = meshes.entry(mesh.value()) {
            entry.insert(reader.read(source, &at, mesh, model)?);
        }
        for (mesh, material) in &meshes[&mesh.value()] {
            let mut part = ModelPart::new(tree.places[index], mesh.clone(), *material);
            if let Some(skin) = node.skin.filter(|_| !mesh.joints().is_empty()) {
                part.skin = Some(match skins.get(&skin.value()) {
                    Some(&known) => known,
                    None => add_skin(source, tree, &at, skin, model)?,
                });
                skins.extend(part.skin.map(|place| (skin.value(), place)));
            }
            // Each part of a skin is posed by itself, in every frame.
            source.spend(&at, mesh.joint_bounds().len() as u64 * 64)?;
            let at = match node.skin.filter(|_| part.skin.is_some()) {
                Some(skin) => format!("{at}, whose mesh is on skin {}", skin.value()),
                None => at.clone(),
            };
            model.add_part(part).map_err(|why| source.damaged(&at, why))?;
        }
    }
    if model.parts().is_empty() {
        source.warn("its scene has no triangles, so it shows nothing.");
    }
    Ok(())
}

fn add_skin(
    source: &Source,
    tree: &Tree,
    at: &str,
    index: Index<Skin>,
    model: &mut ModelAsset,
) -> Result<usize, Error> {
    let skin = source.get(at, index)?;
    let (at, count) = (&label("skin", index.value(), &skin.name), skin.joints.len());
    let binds = match skin.inverse_bind_matrices {
        Some(accessor) => source.numbers(at, accessor, &[16], false)?.0.as_chunks().0.to_vec(),
        None => vec![Mat4::IDENTITY.to_cols_array(); count],
    };
    if binds.len() < count {
        let why = format_args!("it has {} bind matrices for {count} joints.", binds.len());
        return Err(source.damaged(at, why));
    }
    let joints = skin.joints.iter().zip(&binds).map(|(&node, bind)| {
        Ok((tree.place(source, at, node)?, Affine3::from_mat4(Mat4::from_cols_array(bind))))
    });
    let joints = joints.collect::<Result<Vec<_>, Error>>()?;
    model.add_skin(joints).map_err(|why| source.damaged(at, why))
}
