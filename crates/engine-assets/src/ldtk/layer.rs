//! One layer of a level: its IntGrid values, tiles or entities, and how it scrolls.

use std::collections::{BTreeMap, BTreeSet};

use engine_core::{IVec2, MapLayer, Name, ValueDef, Vec2, uvec2};

use super::fields::Grid;
use super::tilesets::Fit;
use super::{Project, both, color, entities, opacity, pair};
use crate::json::Node;
use crate::{Error, ErrorKind};

/// In the whole project: as many as four layers of 4096×4096 cells have.
const MAX_CHUNKS: usize = 65_536;
const MAX_VALUES: usize = 1024;

/// What is the same for a layer in every level.
#[derive(Clone, Default)]
pub(super) struct Def {
    /// How much of the camera's motion it follows: 0 for none.
    lag: Vec2,
    /// Whether it shrinks as far as it lags, as if it were further away.
    shrinks: bool,
    /// Where in its cell a tile of another size lies.
    tile_pivot: Vec2,
    legend: Vec<ValueDef>,
}

impl Def {
    pub(super) fn read(def: Node) -> Result<Self, Error> {
        let mut groups = BTreeMap::new();
        for group in def.list("intGridValuesGroups")? {
            groups.insert(group.need::<i64>("uid")?, group.or("identifier", Name::default())?);
        }
        let mut legend = Vec::new();
        for (place, entry) in (1..).zip(def.list("intGridValues")?) {
            if legend.len() == MAX_VALUES {
                let why = format!("the layer has over {MAX_VALUES} IntGrid values. Split it.");
                return Err(entry.fail(ErrorKind::TooLarge, why));
            }
            let name = entry.or("identifier", Name::default())?;
            let mut value = ValueDef::new(entry.or("value", place)?, name);
            value.group = groups.get(&entry.or("groupUid", 0)?).cloned().unwrap_or_default();
            value.color = entry.get("color").map_or(Ok(value.color), color)?;
            legend.push(value);
        }
        Ok(Self {
            lag: both(def, "parallaxFactorX", "parallaxFactorY")?,
            shrinks: def.or("parallaxScaling", true)?,
            tile_pivot: both(def, "tilePivotX", "tilePivotY")?,
            legend,
        })
    }
}

pub(super) fn read(project: &mut Project, node: Node, level_size: Vec2) -> Result<MapLayer, Error> {
    let name: Name = node.need("__identifier")?;
    let kind: &str = node.need("__type")?;
    let uid: i64 = node.need("layerDefUid")?;
    let Some(def) = project.layer_defs.get(&uid).cloned() else {
        return Err(node.error(format_args!(
            "layer {name:?} is of definition {uid}, which the project lacks. Save the project and \
             its levels together."
        )));
    };
    let side: Node = node.need("__gridSize")?;
    let cell = f32::from(side.to::<u16>()?);
    if cell == 0.0 {
        return Err(side.is_not("at least 1"));
    }
    // Each layer has a copy of its legend, and one of 64 values is as large as a chunk.
    spend(project, node, def.legend.len() / 64)?;

    let mut layer = MapLayer::new(name.clone(), Vec2::splat(cell));
    layer.offset = both(node, "__pxTotalOffsetX", "__pxTotalOffsetY")?;
    layer.visible = node.or("visible", true)?;
    layer.opacity = opacity(node, "__opacity")?;
    layer.parallax = 1.0 - def.lag;
    let scale = if def.shrinks { (1.0 - def.lag.x).clamp(0.01, 2.0) } else { 1.0 };
    match kind {
        "Entities" => {
            if def.lag != Vec2::ZERO {
                let what = format!("layer {name:?} has parallax, which its entities do not take.");
                node.warn(what);
            }
            let grid = Grid { origin: layer.offset, cell };
            for entity in node.list("entityInstances")? {
                layer.objects.push(entities::read(project, entity, grid)?);
            }
            return Ok(layer);
        }
        "IntGrid" => values(project, node, &mut layer)?,
        "Tiles" | "AutoLayer" => {}
        _ => {
            let what =
                format!("layer {name:?} is of the unknown type {kind:?}, and is left empty.");
            node.warn(what);
            return Ok(layer);
        }
    }
    layer.legend = def.legend;

    let tileset = node.opt("overrideTilesetUid")?.or(node.opt("__tilesetDefUid")?);
    layer.paints_values = kind == "IntGrid" && tileset.is_none();
    layer.cell_size *= scale;
    let fit = Fit { cell, pivot: def.tile_pivot, is_scaled: scale != 1.0 };
    tiles(project, node, tileset, fit, &mut layer)?;
    if def.shrinks {
        // The editor scales it about the level's corner, and moves it by all of the camera's place.
        layer.offset = layer.offset * scale + level_size * 0.5 * def.lag;
    }
    Ok(layer)
}

fn values(project: &mut Project, node: Node, layer: &mut MapLayer) -> Result<(), Error> {
    let Some(list) = node.get("intGridCsv") else {
        let why = "this IntGrid layer has no \"intGridCsv\". Save it with LDtk 1.0 or later.";
        return Err(node.fail(ErrorKind::Unsupported, why));
    };
    let size = uvec2(node.need("__cWid")?, node.need("__cHei")?);
    let count = list.items()?.count();
    if count as u64 != u64::from(size.x) * u64::from(size.y) {
        return Err(list.error(format_args!(
            "layer {:?} has {count} values for its {}×{} cells. Save the project again.",
            layer.name, size.x, size.y
        )));
    } else if count == 0 {
        return Ok(());
    }
    spend(project, node, size.map(|side| side.div_ceil(32)).element_product() as usize)?;
    let values = list.items()?.map(Node::to).collect::<Result<Vec<u32>, _>>()?;
    let place = |cell: IVec2| cell.y as usize * size.x as usize + cell.x as usize;
    layer.fill_values(IVec2::ZERO, size, |cell| values[place(cell)]);
    Ok(())
}

fn tiles(
    project: &mut Project,
    node: Node,
    tileset: Option<i64>,
    fit: Fit,
    layer: &mut MapLayer,
) -> Result<(), Error> {
    let tiles = node.list("gridTiles")?.chain(node.list("autoLayerTiles")?);
    let Some(first) = tiles.clone().next() else { return Ok(()) };
    let name = layer.name.clone();
    let Some(uid) = tileset else {
        first.warn(format_args!(
            "layer {name:?} has no tileset, so its tiles are left out. Choose one in LDtk."
        ));
        return Ok(());
    };
    let Some(side) = project.tileset_side(node, uid)? else { return Ok(()) };
    if fit.is_scaled && side != fit.cell {
        let what = format!(
            "layer {name:?} has parallax scaling, which leaves its tiles at their own size. Give \
             the layer its tileset's grid size."
        );
        node.warn(what);
    }

    let mut chunks = BTreeSet::new();
    for entry in tiles.clone() {
        let cells = pair(entry.need("px")?)? / fit.cell;
        for corner in [cells.floor(), cells.ceil()] {
            let chunk = corner.as_ivec2().div_euclid(IVec2::splat(MapLayer::CHUNK));
            spend(project, entry, chunks.insert((chunk.x, chunk.y)).into())?;
        }
    }
    for entry in tiles {
        let at = pair(entry.need("px")?)?;
        let at = if fit.is_scaled { at / fit.cell * layer.cell_size } else { at };
        if let Some(tile) = project.tilesets.tile(&mut project.map, uid, entry, fit)? {
            layer.stamp(at, tile, opacity(entry, "a")?);
        }
    }
    Ok(())
}

/// Counts chunks towards the limit, before they are made.
fn spend(project: &mut Project, at: Node, chunks: usize) -> Result<(), Error> {
    project.chunks += chunks;
    if project.chunks <= MAX_CHUNKS {
        return Ok(());
    }
    let why =
        format!("the layers cover over {MAX_CHUNKS} blocks of 32×32 cells. Split the project.");
    Err(at.fail(ErrorKind::TooLarge, why))
}
