//! The terrain of maps.

mod changes;
mod joints;
mod shapes;

use engine_core::*;
use engine_physics::*;

use crate::Lab;

const CELL: Vec2 = Vec2::splat(16.0);

fn boxed(shape: ObjectShape, [x, y, width, height]: [f32; 4]) -> MapObject {
    let mut object = MapObject::new("", shape);
    object.place(vec2(x, y), Vec2::ZERO, vec2(width, height), 0.0);
    object
}

fn rect(place: [f32; 4]) -> MapObject {
    boxed(ObjectShape::Rect, place)
}

fn polygon(points: &[[f32; 2]]) -> MapObject {
    MapObject::new("", ObjectShape::Polygon(points.iter().map(|&it| it.into()).collect()))
}

/// A tile of 16 px with these shapes.
fn tile(tilemap: &mut Tilemap, shapes: impl IntoIterator<Item = MapObject>) -> MapTile {
    let mut def = TileDef::new(AssetId::of("tiles"), Region::new(0, 0, 16, 16));
    def.shapes.extend(shapes);
    tilemap.add_tile(def)
}

fn block(tilemap: &mut Tilemap) -> MapTile {
    tile(tilemap, [rect([0.0, 0.0, 16.0, 16.0])])
}

/// A layer with these tiles along row 0, from column 0.
fn row(name: &'static str, tiles: impl IntoIterator<Item = MapTile>) -> MapLayer {
    let mut layer = MapLayer::new(name, CELL);
    (0..).zip(tiles).for_each(|(x, tile)| layer.set_tile(ivec2(x, 0), tile));
    layer
}

fn level(mut tilemap: Tilemap, layers: impl IntoIterator<Item = MapLayer>) -> Tilemap {
    let mut level = MapLevel::new("one", CELL);
    level.layers.extend(layers);
    tilemap.add_level(level);
    tilemap
}

fn game(tilemap: Tilemap, mark: fn(Map) -> Map) -> Game {
    let game = Game::new("Maps").plugin(Physics::default()).plugin(Maps::default());
    game.asset("level", tilemap).on_start(move |world, ctx| {
        world.spawn((Position(Vec2::ZERO), mark(Map::new(ctx.assets.id("level")))));
    })
}

impl Lab {
    fn on(tilemap: Tilemap) -> Self {
        Self::marked(tilemap, |map| map)
    }

    fn marked(tilemap: Tilemap, mark: fn(Map) -> Map) -> Self {
        let mut lab = Self::of(game(tilemap, mark));
        lab.run(1);
        assert_eq!(lab.faults(), [""; 0]);
        lab
    }

    fn map(&mut self) -> &mut Map {
        self.0.world_mut().query::<&mut Map>().into_iter().next().unwrap()
    }

    fn ray(&self, from: Vec2, direction: Vec2) -> Option<Hit> {
        Space::of(self.0.world()).ray(from, direction).first().unwrap()
    }

    /// Where a ray from far above meets the ground, to a hundredth of a pixel.
    fn top(&self, x: f32) -> Option<f32> {
        self.ray(vec2(x, -500.0), Vec2::Y).map(|hit| (hit.point.y * 100.0).round() / 100.0)
    }

    fn is_solid(&self, point: Vec2) -> bool {
        Space::of(self.0.world()).point(point).first().unwrap().is_some()
    }

    fn terrains(&self) -> Vec<&Terrain> {
        self.0.world().read::<&Terrain>().into_iter().collect()
    }
}
