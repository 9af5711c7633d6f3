//! Maps for a test to arrange.

use std::sync::mpsc::{self, Receiver, Sender};

use engine_core::*;

use crate::stage::*;

pub(crate) const LEVEL: AssetId = AssetId::of("level");

/// A tilemap that is being made, and the images of its tiles.
#[derive(Default)]
pub(crate) struct Draft {
    pub(crate) tilemap: Tilemap,
    images: Vec<(AssetId, Image)>,
}

/// Gives the map once it has been asked for, and again whenever it is sent another.
struct Source(bool, Receiver<Tilemap>);

impl AssetSource for Source {
    fn request(&mut self, _: AssetId, _: &str) {
        self.0 = true;
    }

    fn next(&mut self, _: bool) -> Option<(AssetId, Result<Asset, String>)> {
        let tilemap = self.0.then(|| self.1.try_recv().ok())??;
        Some((LEVEL, Ok(Asset::new(tilemap))))
    }
}

impl Draft {
    pub(crate) fn image(&mut self, image: Image) -> AssetId {
        let id = AssetId::of(&format!("sheet {}", self.images.len()));
        self.images.push((id, image));
        id
    }

    /// A tile that has magenta all round it.
    pub(crate) fn tile(
        &mut self,
        width: u32,
        height: u32,
        texel: impl Fn(u32, u32) -> [u8; 4],
    ) -> MapTile {
        let image = self.image(paint(width + 2, height + 2, |x, y| {
            let inside = (1..=width).contains(&x) && (1..=height).contains(&y);
            if inside { texel(x - 1, y - 1) } else { MAGENTA }
        }));
        self.tilemap.add_tile(TileDef::new(image, Region::new(1, 1, width as u16, height as u16)))
    }

    pub(crate) fn plain(&mut self, side: u32, color: [u8; 4]) -> MapTile {
        self.tile(side, side, |_, _| color)
    }

    /// A stage with these layers at the origin, and the map's entity.
    pub(crate) fn stage(self, size: [u32; 2], layers: impl Into<Vec<MapLayer>>) -> (Stage, Entity) {
        let (stage, map, _) = self.stage_level(size, level(layers));
        (stage, map)
    }

    /// Also gives the way to reload it.
    pub(crate) fn stage_level(
        mut self,
        [width, height]: [u32; 2],
        level: MapLevel,
    ) -> (Stage, Entity, Sender<Tilemap>) {
        let game = Game::new("Map").tick_rate(50).filter(Filter::Nearest);
        let mut stage =
            Stage::of(game.on_start(|_, ctx| _ = ctx.assets.id("level")), width, height);
        let (sender, receiver) = mpsc::channel();
        self.tilemap.add_level(level);
        sender.send(self.tilemap).unwrap();
        stage.game_loop.set_asset_source(Source(false, receiver));
        for (id, image) in self.images {
            stage.show(move |present| present.images.insert(id, image));
        }
        let map = stage.put(0.0, 0.0, (Map::new(LEVEL),));
        (stage, map, sender)
    }
}

pub(crate) fn level(layers: impl Into<Vec<MapLayer>>) -> MapLevel {
    let mut level = MapLevel::new("", Vec2::ZERO);
    level.layers = layers.into();
    level
}

/// A layer of square cells, of which `count` each way from the origin are filled.
pub(crate) fn layer(side: u32, count: u32, tile: impl FnMut(IVec2) -> MapTile) -> MapLayer {
    let mut layer = MapLayer::new("ground", Vec2::splat(side as f32));
    layer.fill_tiles(IVec2::ZERO, UVec2::splat(count), tile);
    layer
}

pub(crate) fn move_to(entity: Entity, at: Vec2) -> impl FnOnce(&mut World) + Send {
    move |world| world.get_mut::<Position>(entity).unwrap().0 = at
}
