//! What each tile, value and object of a layer collides as.

use std::collections::BTreeMap;
use std::rc::Rc;

use engine_core::{IVec2, LayerView, MapLayer, MapObject, MapTile, ObjectShape, Projection};
use engine_core::{Solidity, TileDef, TileQuad, Value, Vec2};

use super::figure::{Figure, MAX_CORNERS};
use super::fit::{as_tile, snap};
use crate::Tile;
use crate::surface::Surface;
use crate::terrain::Shard;

/// One shape of a tile or an object.
pub(super) struct Part {
    /// Its place in [`Ledger::surfaces`].
    pub(super) surface: usize,
    /// What a grid can hold in its place.
    pub(super) tile: Option<Tile>,
    /// From the first corner of the cell, or for an object from the level's origin.
    pub(super) shards: Vec<Shard>,
}

/// What the layers of one build have in common.
#[derive(Default)]
pub(super) struct Ledger {
    pub(super) surfaces: Vec<Surface>,
    pub(super) problems: Vec<String>,
    spent: usize,
}

/// The most shards that one build makes.
const MAX_SHARDS: usize = 1_000_000;
/// So many steps of cutting up a polygon count as a shard.
const STEPS_A_SHARD: usize = 64;
/// A build has at most this many different surfaces, since each takes terrains of its own.
const MAX_SURFACES: usize = 64;

impl Ledger {
    /// Whether there is room for so many more shards. To be asked before they are copied.
    pub(super) fn spend(&mut self, shards: usize) -> bool {
        let had_room = !self.is_spent();
        self.spent = self.spent.saturating_add(shards);
        if had_room && self.is_spent() {
            self.problems.push(format!(
                "only a part of it collides: its shapes come to over {MAX_SHARDS} convex pieces. \
                 Use boxes and slopes that span their cells, or smaller levels."
            ));
        }
        !self.is_spent()
    }

    pub(super) fn is_spent(&self) -> bool {
        self.spent > MAX_SHARDS
    }

    pub(super) fn note(&mut self, problem: String) {
        if self.problems.len() < engine_core::Faults::MAX_ALIKE {
            self.problems.push(problem);
        }
    }

    /// The surface that properties describe. The first that has a key counts.
    fn surface(&mut self, properties: &[&Value], whose: &dyn Fn() -> String) -> usize {
        let get =
            |key| properties.iter().find_map(|it| it.get(key).filter(|it| **it != Value::None));
        let number = |key| get(key).map_or(0.0, |it| it.as_float().unwrap_or(f64::NAN) as f32);
        let bits = |key, usual| get(key).and_then(Value::as_int).map_or(usual, |bits| bits as u32);
        let mut surface = Surface {
            friction: number("friction"),
            restitution: number("restitution"),
            layer: bits("collision_layer", Surface::PLAIN.layer),
            mask: bits("collision_mask", Surface::PLAIN.mask),
            sensor: get("sensor") == Some(&Value::Bool(true)),
            one_way: false,
        };
        if let Err(error) = surface.check() {
            self.note(format!("{} has no friction or restitution: {error}", whose()));
            (surface.friction, surface.restitution) = (0.0, 0.0);
        }
        if let Some(known) = self.surfaces.iter().position(|it| *it == surface) {
            return known;
        } else if self.surfaces.len() == MAX_SURFACES {
            self.note(format!(
                "{} has another's surface: a level has at most {MAX_SURFACES} different ones. Round \
                 the frictions.",
                whose()
            ));
            return 0;
        }
        self.surfaces.push(surface);
        self.surfaces.len() - 1
    }
}

/// A layer, and the parts of the tiles and values that have been met in it.
pub(super) struct Kinds<'a> {
    pub(super) layer: LayerView<'a>,
    /// Its grid, with no offset.
    pub(super) frame: MapLayer,
    mark: Option<Solidity>,
    /// By the tile, or by the value.
    known: BTreeMap<(MapTile, u32), Rc<[Part]>>,
}

impl<'a> Kinds<'a> {
    /// `None` for a layer that collides with nothing: one so marked, or a backdrop that scrolls.
    pub(super) fn of(layer: LayerView<'a>) -> Option<Self> {
        let mark = layer.solidity();
        let mut frame = MapLayer::new("", layer.data.cell_size);
        frame.projection = layer.data.projection;
        let collides = mark.map_or(layer.data.parallax == Vec2::ONE, |it| it != Solidity::Passable);
        collides.then_some(Self { layer, frame, mark, known: BTreeMap::new() })
    }

    /// The tiles of an IntGrid layer are decoration, which spills over its values.
    pub(super) fn mark_of_tiles(&self) -> Option<Solidity> {
        self.mark.filter(|_| self.layer.data.legend.is_empty())
    }

    /// The parts of a tile, or if that is empty of a value.
    pub(super) fn parts(&mut self, tile: MapTile, value: u32, ledger: &mut Ledger) -> Rc<[Part]> {
        if let Some(parts) = self.known.get(&(tile, value)) {
            return parts.clone();
        } else if ledger.is_spent() {
            return Rc::default();
        }
        let cell = Figure::unit().map(|corner| self.frame.from_grid(corner));
        let mut parts = match self.layer.view.tilemap.def(tile) {
            Some(def) => {
                let mut quad = def.quad_in_cell(tile, self.frame.cell_size);
                quad.corner += self.frame.corner_of(IVec2::ZERO);
                let whole = match self.frame.projection {
                    Projection::Orthogonal => Figure::unit().map(|corner| quad.point(corner)),
                    _ => cell,
                };
                self.parts_of_tile(def, (quad, whole), None, ledger)
            }
            None if value == 0 => Vec::new(),
            None => {
                let mark = self.layer.solidity_of_value(value).or(self.mark);
                let whose = || format!("the value {value}");
                Vec::from_iter(self.part(cell, mark, &[], &whose, ledger))
            }
        };
        parts.iter_mut().for_each(|part| part.tile = as_tile(&part.shards, &self.frame));
        // A heap of like boxes would else be gone through again for each cell.
        let mut seen = Vec::new();
        parts.retain(|part| {
            let Some(key) = part.tile.map(|tile| (part.surface, tile)) else { return true };
            let is_new = !seen.contains(&key);
            seen.extend((is_new && seen.len() < 4 * MAX_SURFACES).then_some(key));
            is_new
        });
        self.known.entry((tile, value)).or_insert(parts.into()).clone()
    }

    /// The parts of an object that no prefab stands in for.
    pub(super) fn parts_of_object(&self, object: &MapObject, ledger: &mut Ledger) -> Vec<Part> {
        let (view, offset) = (self.layer.view, self.layer.data.offset);
        if let Some(def) = view.tilemap.def(object.tile) {
            let mut quad = def.quad_of_object(object);
            quad.corner += offset;
            let whole = Figure::unit().map(|corner| quad.point(corner));
            return self.parts_of_tile(def, (quad, whole), Some(object), ledger);
        }
        let mark = view.map.solidity_of_object(object).or(self.mark);
        let whose = || format!("the object {:?} at {}", object.id, object.position);
        let figure = Figure::of(object).map(|figure| figure.map(|point| point + offset));
        Vec::from_iter(
            figure.and_then(|it| self.part(it, mark, &[&object.properties], &whose, ledger)),
        )
    }

    /// Its shapes, or if it has none and is marked, the `whole` figure.
    fn parts_of_tile(
        &self,
        def: &TileDef,
        (quad, whole): (TileQuad, Figure),
        object: Option<&MapObject>,
        ledger: &mut Ledger,
    ) -> Vec<Part> {
        let map = self.layer.view.map;
        let mark = object.and_then(|object| map.solidity_of_object(object));
        let mark = mark.or(map.solidity_of_tile(def)).or(self.mark_of_tiles());
        let own = object.map_or(&Value::None, |object| &object.properties);
        let whose = || format!("tile {} of {:?}", def.number, def.tileset);
        let shapes = def.shapes.iter().filter_map(|it| Some((it, Figure::of(it)?)));
        let has_outline = |(_, it): &(_, Figure)| it.points.iter().any(|&at| at != it.points[0]);
        let shapes: Vec<_> = shapes.filter(has_outline).collect();
        if shapes.is_empty() || mark == Some(Solidity::Passable) {
            return Vec::from_iter(self.part(whole, mark, &[own, &def.properties], &whose, ledger));
        }
        let size = def.region.size().max(Vec2::ONE);
        let part = |(shape, figure): (&MapObject, Figure)| {
            let figure = figure
                .map(|at| quad.corner + quad.across / size.x * at.x + quad.down / size.y * at.y);
            let is_round = matches!(shape.shape, ObjectShape::Ellipse | ObjectShape::Capsule);
            let figure =
                if is_round || object.is_some() { figure } else { snap(figure, &self.frame) };
            let mark = map.solidity_of_object(shape).or(mark).or(Some(Solidity::Solid));
            self.part(figure, mark, &[&shape.properties, own, &def.properties], &whose, ledger)
        };
        shapes.into_iter().filter_map(part).collect()
    }

    fn part(
        &self,
        figure: Figure,
        mark: Option<Solidity>,
        properties: &[&Value],
        whose: &dyn Fn() -> String,
        ledger: &mut Ledger,
    ) -> Option<Part> {
        let mark = mark.filter(|&mark| mark != Solidity::Passable && !ledger.is_spent())?;
        let whose = || format!("in the layer {:?}, {}", self.layer.data.name, whose());
        if !figure.points.iter().all(|point| point.abs().cmplt(Vec2::splat(1e9)).all()) {
            ledger.note(format!("{} does not collide: it reaches past 10⁹ px.", whose()));
            return None;
        }
        let figure = figure.tidy();
        let mut steps = 0;
        let shards = match mark {
            Solidity::OneWay => Some(figure.tops()),
            _ => figure.shards(&mut steps),
        };
        let shards = shards.unwrap_or_else(|| {
            ledger.note(format!(
                "{} is hollow: its polygon crosses itself or has over {MAX_CORNERS} corners. Draw \
                 it as several.",
                whose()
            ));
            figure.outline()
        });
        ledger.spend(shards.len() + steps / STEPS_A_SHARD).then_some(())?;
        let outer = [&self.layer.data.properties, &self.layer.view.level.properties];
        let surface = ledger.surface(&[properties, &outer].concat(), &whose);
        Some(Part { surface, tile: None, shards })
    }
}
