//! Maps of tiles: the plain data that an editor's file becomes, and the component that shows it.

mod cells;
mod changes;
mod data;
mod layer;
mod map;
mod object;
mod tile;
mod view;

pub use data::{MapLevel, Tilemap};
pub use layer::{MapImage, MapLayer, Projection, Stamp, ValueDef};
pub use map::Map;
pub use object::{MapObject, ObjectShape};
pub use tile::{MapTile, TileDef, TileQuad};
pub use view::{LayerView, MapView};

use crate::World;

/// Names the component, and has it checked as it enters.
pub(crate) fn declare(world: &mut World) {
    world.register::<Map>("engine.map");
    world.simulation_only::<Map>();
    world.validate(Map::check);
}
