//! Maps of tiles: the plain data that an editor's file becomes, and the component that shows it.

mod cells;
mod changes;
mod data;
mod digest;
mod layer;
mod lookup;
mod map;
mod object;
mod plugin;
mod solidity;
mod spawn;
mod tile;
mod view;

pub use data::{MapLevel, Tilemap};
pub use layer::{MapImage, MapLayer, Projection, Stamp, ValueDef};
pub use lookup::MapCell;
pub use map::Map;
pub use object::{MapObject, ObjectShape};
pub use plugin::{FitToObject, MapSpawned, Maps};
pub use solidity::Solidity;
pub use tile::{MapTile, TileDef, TileQuad};
pub use view::{LayerView, MapView};

use crate::World;

/// Names the component, and has it checked as it enters.
pub(crate) fn declare(world: &mut World) {
    world.register::<Map>("engine.map");
    world.simulation_only::<Map>();
    world.validate(Map::check);
}
