//! A map's data, and looking things up in it. `map_objects` has what it spawns.

use std::collections::BTreeMap;

use engine_core::*;

const CELL: Vec2 = Vec2::splat(16.0);

pub(crate) fn of_layers(
    mut tilemap: Tilemap,
    layers: impl IntoIterator<Item = MapLayer>,
) -> Tilemap {
    let mut level = MapLevel::new("one", vec2(640.0, 480.0));
    level.layers.extend(layers);
    tilemap.add_level(level);
    tilemap
}

fn any_map() -> Map {
    Map::new(AssetId::of("level"))
}

#[test]
fn a_layer_holds_what_a_plain_map_does_however_many_tiles_a_chunk_has() {
    let mut rng = Rng::new(1);
    for kinds in [1, 2, 255, 256, 257, 5000] {
        let (mut layer, mut model) = (MapLayer::new("", CELL), BTreeMap::new());
        for _ in 0..6 {
            let first = ivec2(rng.range(-40..10), rng.range(-40..10));
            let size = uvec2(rng.range(0..50), rng.range(0..50));
            let mut asked = 0;
            layer.fill_values(first, size, |cell| {
                asked += 1;
                *model.entry(cell.to_array()).insert_entry(rng.range(0..=kinds)).get()
            });
            assert_eq!(asked, size.element_product());
            for _ in 0..1500 {
                let cell = ivec2(rng.range(-40..8), rng.range(-8..8));
                let value = rng.range(0..=kinds);
                layer.set_value(cell, value);
                model.insert(cell.to_array(), value);
            }
        }
        for cell in (-45..65).flat_map(|y| (-45..65).map(move |x| [x, y])) {
            assert_eq!(layer.value(cell.into()), model.get(&cell).copied().unwrap_or(0));
        }
    }
}

#[test]
fn a_full_layer_takes_little_over_a_byte_a_cell_and_a_plain_one_next_to_nothing() {
    let bytes = |kinds: i32| {
        let mut layer = MapLayer::new("", CELL);
        let tile = |cell: IVec2| MapTile::new(((cell.x + cell.y * 7) % kinds) as usize);
        let fill = || layer.fill_tiles(IVec2::ZERO, uvec2(512, 512), tile);
        allocation_counter::measure(fill).bytes_current
    };
    // A chunk is 1,024 bytes, four for each of its tiles, and its place in the index.
    assert!(bytes(32) < 256 * (1024 + 4 * 32 + 128));
    assert!(bytes(1) < 256 * 128);
}

#[test]
fn the_furthest_cells_are_like_any_other() {
    let mut layer = MapLayer::new("", CELL);
    layer.set_tile(IVec2::MIN, MapTile::new(1));
    layer.fill_tiles(IVec2::MAX - 2, uvec2(9, 9), |_| MapTile::new(2));
    assert_eq!([IVec2::MIN, IVec2::MAX - 1].map(|it| layer.tile(it)), [1, 2].map(MapTile::new));
    assert_eq!(layer.chunks().len(), 2);
}

#[test]
fn cells_and_points_convert_both_ways_in_either_projection() {
    let mut layer = MapLayer::new("floor", vec2(64.0, 32.0));
    layer.offset = vec2(320.0, 8.0);
    let mut diamonds = layer.clone();
    diamonds.projection = Projection::Isometric;
    let (tilemap, map) = (of_layers(Tilemap::new(), [layer, diamonds]), any_map());
    let layers: Vec<_> = map.view(&tilemap, vec2(1000.0, 0.0)).unwrap().layers().collect();
    assert_eq!(layers[0].center_of(ivec2(-1, 2)), vec2(1320.0 - 32.0, 8.0 + 80.0));
    // Three steps down to the right and one down to the left, from the first diamond's middle.
    assert_eq!(layers[1].center_of(ivec2(3, 1)), vec2(1320.0 + 64.0, 24.0 + 64.0));
    let mut rng = Rng::new(2);
    for _ in 0..1000 {
        let point = vec2(rng.range(-3000.0..3000.0), rng.range(-3000.0..3000.0));
        let away = |layer: &LayerView| {
            (point - layer.center_of(layer.cell_at(point))).abs() / vec2(32.0, 16.0)
        };
        assert!(
            away(&layers[0]).max_element() <= 1.0001 && away(&layers[1]).element_sum() <= 1.0001
        );
    }
}

#[test]
fn a_tile_stands_on_its_cells_bottom_left_and_flips_diagonally_first() {
    let mut def = TileDef::new(AssetId::of("tiles"), Region::new(0, 0, 16, 48));
    def.offset = vec2(2.0, 3.0);
    let tile = MapTile::new(0);
    let quad = |def: &TileDef, tile| {
        let TileQuad { corner, across, down } = def.quad_in_cell(tile, CELL);
        [corner, across, down].map(|it| it.to_array())
    };
    assert_eq!(quad(&def, tile), [[2.0, -29.0], [16.0, 0.0], [0.0, 48.0]]);
    assert_eq!(quad(&def, tile.flip_x(true)), [[18.0, -29.0], [-16.0, 0.0], [0.0, 48.0]]);
    // A quarter turn clockwise: its top left corner goes to the top right.
    let turned = tile.flip_diagonal(true).flip_x(true);
    assert_eq!(quad(&def, turned), [[50.0, 3.0], [0.0, 16.0], [-48.0, 0.0]]);
    (def.offset, def.fills_cell, def.keeps_aspect) = (Vec2::ZERO, true, true);
    def.region = Region::new(0, 0, 16, 32);
    assert_eq!(quad(&def, tile), [[4.0, 0.0], [8.0, 0.0], [0.0, 16.0]]);
}

#[test]
fn an_animated_tile_loops_through_its_frames() {
    let mut tilemap = Tilemap::new();
    let tiles = tilemap.add_sheet("water.png", uvec2(16, 16), uvec2(3, 1));
    tilemap.def_mut(tiles[0]).unwrap().animation =
        vec![(tiles[1], 100), (tiles[0], 0), (tiles[2], 50)];
    let shown = |at| tilemap.def_at(tiles[0], at).unwrap().number;
    assert_eq!([0, 99, 100, 149, 150].map(shown), [1, 1, 2, 2, 1]);
    assert_eq!(tilemap.tile("water.png", 2), Some(tiles[2]));
    assert!(tilemap.def_at(MapTile::new(3), 0).is_none());
}

#[test]
fn a_tile_laid_over_another_or_over_a_stamp_stays_in_front() {
    let (mut layer, tile) = (MapLayer::new("", CELL), MapTile::new);
    layer.stamp(vec2(0.0, 0.0), tile(0), 1.0);
    layer.stamp(vec2(4.0, 0.0), tile(1), 1.0);
    layer.stamp(vec2(16.0, 0.0), tile(2), 1.0);
    layer.stamp(vec2(32.0, 0.0), tile(3), 1.0);
    layer.stamp(vec2(48.0, 0.0), tile(4), 0.5);
    let in_grid = [0, 1, 2, 3].map(|x| layer.tile(ivec2(x, 0)).index());
    assert_eq!(in_grid, [Some(0), None, Some(3), None]);
    let stamps = layer.stamps(IVec2::ZERO).iter().map(|it| (it.cell.x, it.shift.x, it.tile));
    assert_eq!(Vec::from_iter(stamps), [(0, 4.0, tile(1)), (1, 0.0, tile(2)), (3, 0.0, tile(4))]);
}

fn pond() -> Tilemap {
    let mut tilemap = Tilemap::new();
    let tiles = tilemap.add_sheet("tiles.png", uvec2(16, 16), uvec2(2, 1));
    tilemap.def_mut(tiles[0]).unwrap().class = "water".into();
    tilemap.def_mut(tiles[0]).unwrap().properties.set("depth", 3);
    tilemap.def_mut(tiles[1]).unwrap().class = "lily".into();
    let (mut ground, mut zones) = (MapLayer::new("ground", CELL), MapLayer::new("zones", CELL));
    tiles.iter().for_each(|&tile| ground.stamp(vec2(16.0, 0.0), tile, 1.0));
    zones.legend.push(ValueDef::new(2, "quiet"));
    zones.set_value(ivec2(1, 0), 2);
    of_layers(tilemap, [ground, zones])
}

#[test]
fn a_point_tells_its_classes_properties_and_values_from_the_front() {
    let (tilemap, map) = (pond(), any_map());
    let view = map.view(&tilemap, vec2(100.0, 0.0)).unwrap();
    let classes = |x| Vec::from_iter(view.cells_at(vec2(x, 5.0)).map(|cell| cell.class().unwrap()));
    assert_eq!((classes(120.0), classes(115.0)), (vec!["quiet", "lily"], vec![]));
    let cell = view.layer("ground").unwrap().at(vec2(120.0, 5.0));
    assert!(cell.is("water") && cell.is("lily") && !cell.is("quiet") && !cell.is(""));
    assert_eq!(cell.property("depth"), Some(&Value::Int(3)));
    assert_eq!(view.cells_at(Vec2::NAN).count(), 0);
}

#[test]
fn changes_lie_over_the_asset_and_their_revision_follows_from_them_alone() {
    let (tilemap, mut map, far) = (pond(), any_map(), ivec2(-100, 70));
    map.set_tile("ground", far, MapTile::new(0));
    map.set_tile("ground", far, MapTile::new(1));
    map.clear("ground", ivec2(1, 0));
    map.set_value("zones", ivec2(2, 0), 2);
    let view = map.view(&tilemap, Vec2::ZERO).unwrap();
    let [ground, zones] = ["ground", "zones"].map(|name| view.layer(name).unwrap());
    assert!(ground.cell(ivec2(1, 0)).is_empty() && ground.cell(far).is("lily"));
    assert_eq!(zones.chunk_values(IVec2::ZERO)[..4], [0, 2, 2, 0]);
    assert_eq!(ground.chunks(), [IVec2::ZERO, ivec2(-4, 2)]);
    assert_eq!(ground.chunk_tiles(ivec2(-4, 2))[6 * 32 + 28], MapTile::new(1));

    let mut other = any_map();
    other.set_value("zones", ivec2(2, 0), 2);
    other.clear("ground", ivec2(1, 0));
    assert_ne!(other.revision(), map.revision());
    other.set_tile("ground", far, MapTile::new(1));
    assert_eq!(other.revision(), map.revision());
    assert_eq!(Value::of(&other).unwrap().to::<Map>().unwrap(), map);
    map.revert();
    assert_eq!(map, any_map());
}

#[test]
fn layers_count_their_z_from_the_one_with_the_actors() {
    let mut layers = ["sky", "ground", "actors", "leaves", "fog"].map(|it| MapLayer::new(it, CELL));
    layers[2].objects.push(MapObject::new("hero", ObjectShape::Point));
    layers[4].properties.set("z", 7);
    let (tilemap, map) = (of_layers(Tilemap::new(), layers), any_map().z(0.5));
    let depths = map.view(&tilemap, Vec2::ZERO).unwrap().layers().map(|layer| layer.z());
    assert_eq!(Vec::from_iter(depths), [-199.5, -99.5, 0.5, 100.5, 7.5]);
}

/// The pond, and a level "two" like it that has a gate, on a layer that is moved by (10, 20).
fn two_ponds() -> Tilemap {
    let (mut tilemap, mut gate) = (pond(), MapObject::new("Gate", ObjectShape::Point));
    let mut two = tilemap.levels()[0].clone();
    (gate.id, gate.position) = ("g-7".into(), vec2(1.0, 2.0));
    (two.name, two.layers[1].offset) = ("two".into(), vec2(10.0, 20.0));
    two.layers[1].objects.push(gate);
    tilemap.add_level(two);
    tilemap
}

#[test]
fn each_level_and_asset_has_its_own_changes_and_keeps_them() {
    let (tilemap, mut map, lily) = (two_ponds(), any_map().level("one"), ivec2(1, 0));
    let is_dug = |map: &Map| {
        map.view(&tilemap, Vec2::ZERO).unwrap().layer("ground").unwrap().cell(lily).is_empty()
    };
    map.clear("ground", lily);
    map.level = Some("two".into());
    assert!(!is_dug(&map) && map.revision() == 0);
    map.clear("ground", lily);
    assert!(is_dug(&map));
    map.revert();
    map = Value::of(&map).unwrap().to().unwrap();
    assert!(!is_dug(&map));
    map.level = Some("one".into());
    assert!(is_dug(&map));
    map.asset = AssetId::of("another");
    assert!(!is_dug(&map));
}

#[test]
fn an_object_with_no_name_is_found_by_its_class_its_id_or_a_reference() {
    let (tilemap, map) = (two_ponds(), any_map().level("two"));
    let view = map.view(&tilemap, vec2(100.0, 0.0)).unwrap();
    let found = ["Gate", "g-7", "gate"].map(|key| view.object(key).map(|it| it.position.x));
    assert_eq!(found, [Some(111.0), Some(111.0), None]);
    let (level, gate) = tilemap.resolve(&MapObject::reference("g-7")).unwrap();
    assert_eq!((&*level.name, gate.position), ("two", vec2(11.0, 22.0)));
    assert!(tilemap.resolve(&MapObject::reference("g-8")).is_none());
}
