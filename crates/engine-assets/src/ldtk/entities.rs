//! Entities, which become objects whose class is their identifier.

use engine_core::{MapObject, Name, ObjectShape, Vec2};

use super::fields::{self, Grid};
use super::{Project, opacity, pair, short_name, size};
use crate::Error;
use crate::json::Node;

/// How all the entities of one kind are drawn.
#[derive(Clone)]
pub(super) struct Def {
    is_round: bool,
    tile_mode: Name,
    tile_opacity: f32,
}

impl Def {
    pub(super) fn read(def: Node) -> Result<Self, Error> {
        Ok(Self {
            is_round: def.or("renderMode", "")? == "Ellipse",
            tile_mode: short_name(def, "tileRenderMode", "FitInside")?,
            tile_opacity: opacity(def, "tileOpacity")?,
        })
    }
}

pub(super) fn read(project: &mut Project, node: Node, grid: Grid) -> Result<MapObject, Error> {
    let class: Name = node.need("__identifier")?;
    let Some(def) = project.entity_defs.get(&node.need("defUid")?).cloned() else {
        return Err(node.error(format_args!(
            "the project does not define the entity {class:?}. Save it and its levels together."
        )));
    };
    let shape = if def.is_round { ObjectShape::Ellipse } else { ObjectShape::Rect };
    let mut object = MapObject::new(class.clone(), shape);
    object.id = node.or("iid", Name::default())?;
    object.tags = node.list("__tags")?.map(Node::to).collect::<Result<_, _>>()?;
    let pivot = node.get("__pivot").map_or(Ok(Vec2::ZERO), pair)?;
    object.place(pair(node.need("px")?)?, pivot, size(node, "width", "height")?, 0.0);
    object.properties = fields::read(project, node, grid)?;

    if let Some(rect) = node.get("__tile")
        && let Some(picture) = project.picture(rect)?
    {
        let mode = def.tile_mode.as_str();
        if !matches!(mode, "FitInside" | "Stretch") && picture.region.size() != object.size {
            let what =
                format!("entity {class:?} has its tile stretched, and not drawn as {mode:?}.");
            rect.warn(what);
        }
        object.tile = project.tile_of(rect, &picture, mode == "FitInside")?;
        object.opacity = def.tile_opacity;
    }
    Ok(object)
}
