//! Objects: what they inherit from templates and tiles, and where they lie once projected.

use std::f32::consts::FRAC_PI_2;
use std::rc::Rc;

use engine_core::{Color, MapObject, MapTile, Name, ObjectShape, Vec2, vec2};

use super::limits::Stock;
use super::node::{AGAIN, Field, Node, Syntax, quoted};
use super::properties::text_weight;
use super::tileset::{NUMBER, Palette};
use super::{Kind, Reader, cells};
use crate::Error;

/// An object as the file has it. Its position is that of its pivot, and is not projected.
#[derive(Clone)]
pub(super) struct Draft {
    pub(super) object: MapObject,
    /// The pivot of its tile, if the tileset gives one.
    alignment: Option<Vec2>,
}

/// What objects are measured on: pixels, or an isometric grid with cells of this size.
#[derive(Clone, Copy)]
pub(super) struct Plane(pub(super) Option<Vec2>);

impl Plane {
    /// Along either isometric axis, a cell is as long as it is high on the screen.
    fn project(self, point: Vec2) -> Vec2 {
        let Some(cell) = self.0 else { return point };
        vec2((point.x - point.y) * cell.x / cell.y, point.x + point.y) * 0.5
    }
}

impl Reader {
    pub(super) fn template(&mut self, root: Node) -> Result<Rc<Draft>, Error> {
        let palette = self.palette(root.child("tileset")?.into_iter().collect())?;
        let object = root.child("object")?;
        let object = object.ok_or_else(|| root.error(format_args!("it has no object. {AGAIN}")))?;
        self.draft(object, &palette).map(Rc::new)
    }

    /// An object's own fields over those of its template.
    pub(super) fn draft(&mut self, node: Node, palette: &Palette) -> Result<Draft, Error> {
        self.budget.spend(Stock::Objects, 1, node)?;
        let template = match node.opt("template")? {
            Some(it) => self.follow(it, Kind::Template, |it| &mut it.templates, Self::template)?,
            None => self.blank.clone(),
        };
        let (base, mut alignment) = (&template.object, template.alignment);
        let shape = shape(node)?;
        if let ObjectShape::Polygon(points) | ObjectShape::Polyline(points) =
            shape.as_ref().unwrap_or(&base.shape)
        {
            self.budget.spend(Stock::Values, points.len() as u64, node)?;
        }
        let class = node.class()?.unwrap_or_else(|| base.class.clone());
        let mut object = MapObject::new(class, shape.unwrap_or_else(|| base.shape.clone()));
        object.id = node.opt::<u32>("id")?.map(|id| id.to_string().into()).unwrap_or_default();
        object.name = node.or("name", base.name.clone())?;
        object.position = node.pair(["x", "y"], Vec2::ZERO)?;
        let size = node.pair(["width", "height"], base.size)?;
        object.size = if size == Vec2::ZERO { base.size } else { size };
        object.rotation = node.opt("rotation")?.map_or(base.rotation, f32::to_radians);
        object.visible = node.or("visible", base.visible)?;
        object.opacity = node.or("opacity", base.opacity)?.clamp(0.0, 1.0);
        object.tile = base.tile;
        if let Some(field) = node.opt::<Field>("gid")? {
            let gid = cells::gid(field.text).map_err(|why| node.error(why))?;
            match palette.find(gid) {
                Some((tile, tileset)) => (object.tile, alignment) = (tile, tileset.alignment),
                None if gid & NUMBER == 0 => {}
                None => {
                    object.tile = MapTile::EMPTY;
                    node.warn(format_args!(
                        "no tileset has tile {}, so the object has no picture. Give it another.",
                        gid & NUMBER
                    ));
                }
            }
        }
        let own = self.properties(node)?;
        object.properties = self.inherit(node, &base.properties, own)?;
        Ok(Draft { object, alignment })
    }

    /// The object as it is drawn, with what it inherits from its tile.
    pub(super) fn object(
        &mut self,
        node: Node,
        Draft { mut object, alignment }: Draft,
        plane: Plane,
    ) -> Result<MapObject, Error> {
        let class = self.tilemap.def(object.tile).map_or("", |tile| &tile.class);
        let words = match &object.shape {
            ObjectShape::Text { content, .. } => content,
            _ => "",
        };
        let texts = [&object.name, &object.class, class, words].map(text_weight);
        self.budget.spend(Stock::Values, texts.iter().sum(), node)?;
        let (at, mut size, rotation) =
            (plane.project(object.position), object.size, object.rotation);
        if let Some(tile) = self.tilemap.def(object.tile) {
            if object.class.is_empty() {
                object.class = tile.class.clone();
            }
            // Before Tiled 0.12 a tile object had no size of its own.
            size = Vec2::select(size.cmpeq(Vec2::ZERO), tile.region.size(), size);
            let inherited = tile.properties.clone();
            object.properties = self.inherit(node, &inherited, object.properties)?;
            let usual = if plane.0.is_some() { vec2(0.5, 1.0) } else { Vec2::Y };
            object.shape = ObjectShape::Rect;
            object.place(at, alignment.unwrap_or(usual), size, rotation);
            return Ok(object);
        }
        match &mut object.shape {
            ObjectShape::Polygon(points) | ObjectShape::Polyline(points) => {
                points.iter_mut().for_each(|point| *point = plane.project(*point));
                object.place(at, Vec2::ZERO, Vec2::ZERO, rotation);
            }
            ObjectShape::Text { .. } => {
                node.warn(
                    "text objects are drawn only by the plugin `Maps`, and then without their \
                     font, style and wrapping.",
                );
                object.place(at, Vec2::ZERO, size, rotation);
            }
            // Before Tiled 1.1 a point was a rectangle of no size.
            shape if *shape == ObjectShape::Point || size == Vec2::ZERO => {
                *shape = ObjectShape::Point;
                object.place(at, Vec2::ZERO, Vec2::ZERO, rotation);
            }
            shape if plane.0.is_some() => {
                let points: Vec<_> =
                    outline(shape, size.abs()).map(|it| plane.project(it)).collect();
                self.budget.spend(Stock::Values, points.len() as u64, node)?;
                object.size = points.iter().fold(Vec2::ZERO, |most, it| most.max(*it)) * 2.0;
                object.position = at + Vec2::from_angle(rotation).rotate(plane.project(size * 0.5));
                *shape = ObjectShape::Polygon(points);
            }
            _ => {
                object.place(at, Vec2::ZERO, size, rotation);
                object.size = size.abs();
            }
        }
        Ok(object)
    }
}

impl Default for Draft {
    fn default() -> Self {
        Self { object: MapObject::new("", ObjectShape::Rect), alignment: None }
    }
}

/// A rectangle, an ellipse or a capsule about the origin: each is a box with rounded corners.
fn outline(shape: &ObjectShape, size: Vec2) -> impl Iterator<Item = Vec2> + use<> {
    let (radii, steps) = match shape {
        ObjectShape::Ellipse => (size * 0.5, 4),
        ObjectShape::Capsule => (Vec2::splat(size.min_element() * 0.5), 4),
        _ => (Vec2::ZERO, 0),
    };
    let corners = [vec2(1.0, 1.0), vec2(-1.0, 1.0), vec2(-1.0, -1.0), vec2(1.0, -1.0)];
    let mut points = Vec::new();
    for (quarter, corner) in corners.into_iter().enumerate() {
        let angle = |step| (quarter as f32 + step as f32 / 4.0) * FRAC_PI_2;
        let center = corner * (size * 0.5 - radii);
        points.extend((0..=steps).map(|step| center + Vec2::from_angle(angle(step)) * radii));
    }
    // One corner may end where the next starts.
    points.dedup_by(|a, b| a.abs_diff_eq(*b, 1e-3));
    if points.len() > 1 && points[0].abs_diff_eq(points[points.len() - 1], 1e-3) {
        points.pop();
    }
    points.into_iter()
}

/// The shape that the node names, if it does.
fn shape(node: Node) -> Result<Option<ObjectShape>, Error> {
    let flags = [
        ("point", ObjectShape::Point),
        ("ellipse", ObjectShape::Ellipse),
        ("capsule", ObjectShape::Capsule),
    ];
    for (name, shape) in flags {
        if node.has(name) && (node.is_xml() || node.need(name)?) {
            return Ok(Some(shape));
        }
    }
    if node.has("polygon") {
        return Ok(Some(ObjectShape::Polygon(points(node, "polygon")?)));
    }
    if node.has("polyline") {
        return Ok(Some(ObjectShape::Polyline(points(node, "polyline")?)));
    }
    if let Some(text) = node.child("text")? {
        return words(text).map(Some);
    }
    if let Syntax::Xml(element) = node.syntax
        && let Some(unknown) = element.children.iter().find(|child| child.name != "properties")
    {
        let name = quoted(unknown.name);
        node.xml(unknown).warn(format_args!("{name} is not a known shape, and is passed over."));
    }
    Ok(None)
}

fn points(object: Node, name: &str) -> Result<Vec<Vec2>, Error> {
    let Some(line) = object.wrapper(name)?.filter(|line| line.is_xml()) else {
        let points = object.children(name, name)?;
        return points.iter().map(|point| Ok(vec2(point.need("x")?, point.need("y")?))).collect();
    };
    let Some(all) = line.opt::<Field>("points")? else { return Ok(Vec::new()) };
    let point = |text: &str| {
        let number = |text| Field { text, ..all }.to::<f32>().ok();
        let point = text.split_once(',').and_then(|(x, y)| Some(vec2(number(x)?, number(y)?)));
        point.ok_or_else(|| {
            line.error(format_args!("{} is not a point, as x,y. {AGAIN}", quoted(text)))
        })
    };
    all.text.split_whitespace().map(point).collect()
}

fn words(text: Node) -> Result<ObjectShape, Error> {
    let across = [("left", 0.0), ("center", 0.5), ("right", 1.0), ("justify", 0.0)];
    let down = [("top", 0.0), ("center", 0.5), ("bottom", 1.0)];
    let content = match text.syntax {
        Syntax::Xml(element) => Name::new(&element.text),
        Syntax::Json(_) => text.or("text", Name::default())?,
    };
    let (size, color) = (text.or("pixelsize", 16.0)?, text.or("color", Color::BLACK)?);
    let align = vec2(text.choice("halign", &across)?, text.choice("valign", &down)?);
    Ok(ObjectShape::text(content, size, color, align))
}
