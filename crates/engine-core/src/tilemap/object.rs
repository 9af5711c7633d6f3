//! What is placed freely on a map: Tiled's objects and LDtk's entities.

use serde::{Deserialize, Serialize};

use crate::{Color, MapTile, Name, Value, Vec2};

/// The one key of the map that stands for a reference to an object.
const REFERENCE: &str = "$object";

/// The id that a property refers to, if it is a reference.
pub(super) fn referred(value: &Value) -> Option<&Name> {
    match value.as_map()? {
        [(key, Value::Text(id))] if key == REFERENCE => Some(id),
        _ => None,
    }
}

/// An object of a layer, or a collision shape of a tile. It is also a component: an entity that a
/// map spawned has a copy of its object, whose position is in world space.
///
/// ```
/// # use engine_core::*;
/// // A door that stands on (40, 96), and leads to the object "7".
/// let mut door = MapObject::new("door", ObjectShape::Rect);
/// door.place(vec2(40.0, 96.0), vec2(0.5, 1.0), vec2(16.0, 32.0), 0.0);
/// door.properties.set("to", MapObject::reference("7"));
/// assert_eq!(door.position, vec2(40.0, 80.0));
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct MapObject {
    /// What references know it by: Tiled's id as text, or LDtk's `iid`.
    pub id: Name,
    /// Its name, which may be empty or shared.
    pub name: Name,
    /// Its class or its tile's, or an empty name.
    pub class: Name,
    /// Further classes: an LDtk entity's tags.
    pub tags: Vec<Name>,
    /// The name of its layer, in an entity's copy.
    pub layer: Name,
    /// Its outline.
    pub shape: ObjectShape,
    /// The middle of its box, or what its points are measured from. In a layer it is in pixels from
    /// the layer's offset, as drawn, whatever the projection.
    pub position: Vec2,
    /// The width and height of its box.
    pub size: Vec2,
    /// Radians, clockwise about the position.
    pub rotation: f32,
    /// The tile that is stretched over its box, if any.
    pub tile: MapTile,
    /// Whether it is drawn. In an entity's copy, whether the entity is drawn as the tile.
    pub visible: bool,
    /// From 0 to 1.
    pub opacity: f32,
    /// A map of its properties over those of its template and its tile, or `None`.
    pub properties: Value,
}

/// The outline of a [`MapObject`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ObjectShape {
    /// Its position alone.
    #[default]
    Point,
    /// Its box.
    Rect,
    /// The ellipse in its box.
    Ellipse,
    /// Its box, with the shorter sides made half circles.
    Capsule,
    /// A closed line through these points, which are from its position and before its rotation.
    Polygon(Vec<Vec2>),
    /// Likewise, an open line.
    Polyline(Vec<Vec2>),
    /// Words in its box.
    #[non_exhaustive]
    Text {
        /// The words.
        content: Name,
        /// The font's size in pixels.
        size: f32,
        /// Their colour.
        color: Color,
        /// Where in the box they lie: (0, 0) is the top left, and (1, 1) the bottom right.
        align: Vec2,
    },
}

impl ObjectShape {
    /// A [`Text`](Self::Text).
    pub fn text(content: impl Into<Name>, size: f32, color: Color, align: Vec2) -> Self {
        Self::Text { content: content.into(), size, color, align }
    }
}

impl Default for MapObject {
    fn default() -> Self {
        Self::new("", ObjectShape::Point)
    }
}

impl MapObject {
    /// An object at (0, 0), with no size.
    pub fn new(class: impl Into<Name>, shape: ObjectShape) -> Self {
        Self {
            id: Name::default(),
            name: Name::default(),
            class: class.into(),
            tags: Vec::new(),
            layer: Name::default(),
            shape,
            position: Vec2::ZERO,
            size: Vec2::ZERO,
            rotation: 0.0,
            tile: MapTile::EMPTY,
            visible: true,
            opacity: 1.0,
            properties: Value::None,
        }
    }

    /// Sets its box as editors give it: `pivot` is the point of the box that lies on `at`, from
    /// (0, 0) at the top left to (1, 1), and the box is turned about that.
    pub fn place(&mut self, at: Vec2, pivot: Vec2, size: Vec2, rotation: f32) {
        self.position = at + Vec2::from_angle(rotation).rotate((0.5 - pivot) * size);
        (self.size, self.rotation) = (size, rotation);
    }

    /// The value of a property that refers to the object with this id: `{"$object": id}`. In an
    /// entity's copy it has become a [`Value::Entity`], if that object is in the same level.
    /// [`Tilemap::resolve`](crate::Tilemap::resolve) finds one in another.
    pub fn reference(id: impl Into<Name>) -> Value {
        Value::Map(vec![(REFERENCE.into(), Value::Text(id.into()))])
    }

    /// The points of a polygon or a polyline, turned and moved by its rotation and position.
    pub fn points(&self) -> impl Iterator<Item = Vec2> {
        let points = match &self.shape {
            ObjectShape::Polygon(points) | ObjectShape::Polyline(points) => &points[..],
            _ => &[],
        };
        let (position, turn) = (self.position, Vec2::from_angle(self.rotation));
        points.iter().map(move |&point| position + turn.rotate(point))
    }

    pub(super) fn check(&self) -> Result<(), String> {
        let pairs = [self.position, self.size, Vec2::new(self.rotation, self.opacity)];
        match pairs.into_iter().chain(self.points()).find(|pair| !pair.is_finite()) {
            Some(pair) => {
                Err(format!("its place, size and points must be finite, but have {pair}."))
            }
            None => Ok(()),
        }
    }
}
