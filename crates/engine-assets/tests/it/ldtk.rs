//! LDtk projects, from a small one and changes to it.

use engine_assets::{Assets, Error, ErrorKind, Loaded};
use engine_core::*;
use serde_json::{Value as Json, json};

use crate::{assert_says, encode_png};

const CAVE: &str = include_str!("../ldtk/cave.ldtk");
const ROCKS: AssetId = AssetId::of("maps/art/rocks.png");

fn assets(project: impl ToString) -> Assets {
    Assets::in_folder("unused")
        .with_bytes("maps/cave.ldtk", project.to_string().into_bytes())
        .with_bytes("maps/art/rocks.png", encode_png(40, 20, &[0; 40 * 20 * 4], None))
}

fn load(project: impl ToString) -> Result<Loaded<Tilemap>, Error> {
    assets(project).load("maps/cave.ldtk").wait()
}

/// The project with the values at some JSON pointers set.
fn cave(changes: &[(&str, Json)]) -> Json {
    let mut project: Json = serde_json::from_str(CAVE).unwrap();
    for (pointer, value) in changes {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        project.pointer_mut(parent).unwrap()[key] = value.clone();
    }
    project
}

fn layer<'a>(map: &'a Tilemap, name: &str) -> &'a MapLayer {
    map.levels()[0].layer(name).unwrap()
}

/// Where the picture of the tile in a cell lands, in the level.
fn drawn(map: &Tilemap, name: &str, cell: IVec2) -> Rect {
    let layer = layer(map, name);
    let tile = layer.tile(cell);
    let Rect { min, max } = map.def(tile).unwrap().quad_in_cell(tile, layer.cell_size).bounds();
    Rect { min: layer.corner_of(cell) + min, max: layer.corner_of(cell) + max }
}

#[test]
fn level_has_its_place_its_colour_and_its_layers_back_to_front() {
    let map = load(CAVE).unwrap();
    assert_eq!(map.warnings(), [""; 0]);
    assert_eq!(map.images(), ["maps/art/rocks.png"]);
    let level = map.level("level-1").unwrap();
    assert_eq!((level.name.as_str(), level.bounds.size()), ("Cave", vec2(32.0, 16.0)));
    assert_eq!((level.world_position, level.world_depth), (vec2(64.0, -32.0), 1));
    assert_eq!(level.neighbors, ["level-2"]);
    assert_eq!(level.background, Some(Color::rgb(0x40, 0x50, 0x60)));
    assert_eq!(level.properties.get("dark"), Some(&true.into()));
    let names: Vec<_> = level.layers.iter().map(|layer| layer.name.as_str()).collect();
    assert_eq!(names, ["Ground", "Decor", "Actors"]);
    let decor = layer(&map, "Decor");
    assert_eq!((decor.offset, decor.opacity, decor.visible), (vec2(3.0, -2.0), 0.75, false));
}

#[test]
fn tileset_has_its_padding_spacing_tags_and_data() {
    let map = load(CAVE).unwrap();
    let tile = map.def(map.tile("Rocks", 6).unwrap()).unwrap();
    assert_eq!((tile.image, tile.region), (ROCKS, Region::new(21, 11, 8, 8)));
    assert_eq!(tile.tags, ["Solid", "Ice"]);
    assert_eq!(tile.properties.get("data"), Some(&"slippery".into()));
    assert_eq!(map.tile("Rocks", 8), None);
}

#[test]
fn tiles_are_flipped_stacked_translucent_and_off_the_grid() {
    let map = load(CAVE).unwrap();
    let rock = |number| map.tile("Rocks", number).unwrap();
    let stamps = |name| -> Vec<_> {
        let stamps = layer(&map, name).stamps(IVec2::ZERO).iter();
        stamps.map(|it| (it.cell.as_vec2() * 8.0 + it.shift, it.tile, it.opacity)).collect()
    };
    assert_eq!(layer(&map, "Decor").tile(ivec2(1, 0)), rock(6).flip_x(true));
    assert_eq!(stamps("Decor"), [(vec2(8.0, 0.0), rock(0).flip_y(true), 1.0)]);
    assert_eq!(layer(&map, "Ground").tile(ivec2(0, 1)), rock(1).flip_x(true).flip_y(true));
    assert_eq!(stamps("Ground"), [(vec2(8.0, 8.0), rock(1), 0.5), (vec2(19.0, 6.0), rock(7), 1.0)]);
}

#[test]
fn int_grid_has_its_values_and_is_painted_only_without_a_tileset() {
    let map = load(CAVE).unwrap();
    let ground = layer(&map, "Ground");
    let values: Vec<_> = (0..8).map(|n| ground.value(ivec2(n % 4, n / 4))).collect();
    assert_eq!(values, [0, 0, 0, 5, 1, 1, 0, 0]);
    let legend = ground.legend.iter().map(|it| (it.value, &*it.name, &*it.group, it.color));
    let expected = [(1, "rock", "walls", Color::hex(0x804000)), (5, "", "", Color::hex(0xFF))];
    assert_eq!(legend.collect::<Vec<_>>(), expected);
    assert!(!ground.paints_values);

    let plain = cave(&[
        ("/levels/0/layerInstances/2/__tilesetDefUid", json!(null)),
        ("/levels/0/layerInstances/2/autoLayerTiles", json!([])),
    ]);
    assert!(layer(&load(plain).unwrap(), "Ground").paints_values);
}

#[test]
fn values_and_tiles_are_solid_by_their_names_groups_numbers_and_tags() {
    let tilemap = load(CAVE).unwrap();
    let solid_values = |name: &'static str| {
        let map = Map::new(AssetId::of("maps/cave.ldtk")).solid(name);
        let ground = map.view(&tilemap, Vec2::ZERO).unwrap().layer("Ground").unwrap();
        [1, 5].map(|value| ground.solidity_of_value(value) == Some(Solidity::Solid))
    };
    assert_eq!(
        ["rock", "walls", "5"].map(solid_values),
        [[true, false], [true, false], [false, true]]
    );

    let map = Map::new(AssetId::of("maps/cave.ldtk"));
    let solid = tilemap.tiles().iter().filter(|tile| map.solidity_of_tile(tile).is_some());
    assert_eq!(solid.map(|tile| tile.number).collect::<Vec<_>>(), [1, 6]);
}

#[test]
fn entity_is_an_object_about_its_pivot_with_its_tile() {
    let map = load(CAVE).unwrap();
    let [chest, switch] = &layer(&map, "Actors").objects[..] else { panic!() };
    assert_eq!((&*chest.class, &*chest.id, &*chest.tags[0]), ("Chest", "chest-1", "loot"));
    assert_eq!((chest.position, chest.size), (vec2(20.0, 13.0), vec2(12.0, 6.0)));
    let picture = map.def(chest.tile).unwrap();
    assert_eq!((picture.image, picture.region), (ROCKS, Region::new(1, 1, 18, 8)));
    assert_eq!((picture.keeps_aspect, chest.opacity), (true, 0.5));
    assert_eq!((&switch.shape, switch.position), (&ObjectShape::Ellipse, vec2(4.0, 4.0)));
}

#[test]
fn fields_of_every_type_are_properties() {
    #[derive(serde::Deserialize, Debug, PartialEq)]
    enum Item {
        Key,
    }
    #[derive(serde::Deserialize, Debug, PartialEq)]
    struct Chest {
        coins: u8,
        locked: bool,
        note: String,
        glow: Color,
        items: Vec<Option<Item>>,
        sound: String,
        path: Vec<Vec2>,
        icon: Sprite,
        owner: Option<String>,
    }
    let map = load(CAVE).unwrap();
    let properties = &layer(&map, "Actors").objects[0].properties;
    let expected = Chest {
        coins: 3,
        locked: false,
        note: "Keep\nout".into(),
        glow: Color::rgb(255, 128, 0),
        items: vec![Some(Item::Key), None],
        sound: "sounds/creak.ogg".into(),
        path: vec![vec2(1.0 + 3.5 * 8.0, 1.5 * 8.0)],
        icon: Sprite::new(ROCKS).frame(Region::new(11, 1, 8, 8)),
        owner: None,
    };
    assert_eq!(properties.to::<Chest>().unwrap(), expected);
    assert_eq!(properties.get("weight"), Some(&Value::Float(2.0)));
    assert_eq!(properties.get("opener"), Some(&MapObject::reference("switch-1")));
}

#[test]
fn tile_of_another_size_than_its_cell_lies_by_the_layers_pivot() {
    let corner = |pivot: f32, flips: u8| {
        let project = cave(&[
            ("/defs/layers/1/tilePivotX", json!(pivot)),
            ("/defs/layers/1/tilePivotY", json!(pivot)),
            ("/levels/0/layerInstances/1/__gridSize", json!(4)),
            ("/levels/0/layerInstances/1/gridTiles/0/f", json!(flips)),
        ]);
        let rect = drawn(&load(project).unwrap(), "Decor", ivec2(2, 0));
        assert_eq!(rect.size(), vec2(8.0, 8.0));
        rect.min - vec2(8.0 + 3.0, -2.0)
    };
    assert_eq!(corner(0.0, 0), vec2(0.0, 0.0));
    assert_eq!(corner(0.5, 0), vec2(-2.0, -2.0));
    assert_eq!(corner(1.0, 0), vec2(-4.0, -4.0));
    assert_eq!(corner(0.0, 1), vec2(-4.0, 0.0));
}

#[test]
fn parallax_places_a_layer_where_the_editor_does() {
    for (shrinks, camera) in
        [(false, vec2(100.0, 40.0)), (true, vec2(100.0, 40.0)), (true, Vec2::ZERO)]
    {
        let project = cave(&[
            ("/defs/layers/1/parallaxFactorX", json!(0.25)),
            ("/defs/layers/1/parallaxFactorY", json!(0.5)),
            ("/defs/layers/1/parallaxScaling", json!(shrinks)),
        ]);
        let map = load(project).unwrap();
        let moved =
            (camera - map.levels()[0].parallax_origin) * (1.0 - layer(&map, "Decor").parallax);
        let rect = drawn(&map, "Decor", ivec2(1, 0));

        let (at, factor) = (vec2(8.0 + 3.0, -2.0), vec2(0.25, 0.5));
        let (corner, side) = match shrinks {
            true => (at * 0.75 + camera * factor, 6.0),
            false => (at + (camera - vec2(16.0, 8.0)) * factor, 8.0),
        };
        assert_eq!((rect.min + moved, rect.size()), (corner, Vec2::splat(side)));
    }
}

#[test]
fn background_image_is_the_hindmost_layer() {
    let path = ("/levels/0/bgRelPath", json!("art/rocks.png"));
    let placed = json!({"topLeftPx": [0, 4], "scale": [2, 0.5], "cropRect": [12, 2, 16, 16]});
    let map = load(cave(&[path.clone(), ("/levels/0/__bgPos", placed)])).unwrap();
    let layer = &map.levels()[0].layers[0];
    let image = layer.image.unwrap();
    assert_eq!((image.image, image.region), (ROCKS, Some(Region::new(12, 2, 16, 16))));
    assert_eq!((layer.offset, image.size), (vec2(0.0, 4.0), Some(vec2(32.0, 8.0))));

    let map = load(cave(&[path, ("/levels/0/bgPos", json!("Repeat"))])).unwrap();
    assert!(map.levels()[0].layers[0].image.is_some_and(|it| it.repeat_x && it.repeat_y));
    assert_says(&map.warnings()[0], &["repeats is not cut off"]);
}

#[test]
fn level_in_its_own_file_is_the_same_and_has_its_errors_there() {
    let level = cave(&[])["levels"][0].to_string();
    let project = cave(&[
        ("/levels/0/layerInstances", json!(null)),
        ("/levels/0/externalRelPath", json!("cave/Cave.ldtkl")),
    ]);
    let with = |level: &str| assets(&project).with_bytes("maps/cave/Cave.ldtkl", Vec::from(level));
    let map = with(&level).load::<Tilemap>("maps/cave.ldtk").wait().unwrap();
    assert_eq!(format!("{:?}", *map), format!("{:?}", *load(CAVE).unwrap()));

    let error = with(&level.replace("pxWid", "w")).load_any("maps/cave.ldtk").wait().unwrap_err();
    assert_says(&error, &["Cave.ldtkl", "has no \"pxWid\""]);
    let error = with(&level).load_any("maps/cave/Cave.ldtkl").wait().unwrap_err();
    assert_says(&error, &["one level of an LDtk project", ".ldtk file"]);
    assert_eq!(load(&project).unwrap_err().kind(), ErrorKind::NotFound);
}

#[test]
fn levels_of_several_worlds_are_told_apart_and_rows_are_laid_out() {
    let level = |name| cave(&[("/levels/0/identifier", json!(name))])["levels"][0].take();
    let worlds = json!([
        {"identifier": "Day", "worldLayout": "LinearHorizontal", "levels": [level("A"), level("B")]},
        {"identifier": "Night", "worldLayout": "LinearVertical", "levels": [level("C"), level("A")]},
    ]);
    let map = load(cave(&[("/levels", json!([])), ("/worlds", worlds)])).unwrap();
    let levels =
        map.levels().iter().map(|it| (&*it.name, &*it.world, it.world_position.to_array()));
    let expected = [
        ("Day/A", "Day", [0.0, 0.0]),
        ("B", "Day", [32.0, 0.0]),
        ("C", "Night", [0.0, 0.0]),
        ("Night/A", "Night", [0.0, 16.0]),
    ];
    assert_eq!(levels.collect::<Vec<_>>(), expected);
}

#[test]
fn what_is_not_drawn_is_warned_of() {
    let cases = [
        (
            "/levels/0/layerInstances/1/__tilesetDefUid",
            json!(21),
            "\"Internal_Icons\" has no image",
        ),
        ("/levels/0/layerInstances/1/__type", json!("Voxels"), "unknown type \"Voxels\""),
        ("/defs/entities/0/tileRenderMode", json!("NineSlice"), "not drawn as \"NineSlice\""),
        ("/defs/layers/0/parallaxFactorX", json!(0.5), "its entities do not take"),
        ("/defs/tilesets/0/pxHei", json!(22), "was 40×22"),
        ("/levels/0/layerInstances/1/__tilesetDefUid", json!(null), "\"Decor\" has no tileset"),
        ("/jsonVersion", json!("2.0.0"), "LDtk 2.0.0"),
    ];
    for (pointer, value, words) in cases {
        let map = load(cave(&[(pointer, value)])).unwrap();
        assert_eq!(map.warnings().len(), 1, "{:?}", map.warnings());
        assert_says(&map.warnings()[0], &["cave.ldtk", "line 1", words]);
    }
}

#[test]
fn tile_that_its_tileset_has_lost_is_left_out_with_a_warning() {
    for corner in ["[41, 11]", "[null, null]"] {
        let map = load(CAVE.replacen("[31, 11]", corner, 1)).unwrap();
        assert_says(&map.warnings()[0], &["line 85", "not one of tileset \"Rocks\"", "left out"]);
        assert_eq!(layer(&map, "Ground").stamps(IVec2::ZERO).len(), 1);
    }
}

#[test]
fn level_file_cannot_be_repeated() {
    let level = cave(&[])["levels"][0].to_string();
    let levels = json!([{"externalRelPath": "a.ldtkl"}, {"externalRelPath": "./A.ldtkl"}]);
    let assets = assets(cave(&[("/levels", levels)])).with_bytes("maps/a.ldtkl", Vec::from(level));
    let error = assets.load_any("maps/cave.ldtk").wait().unwrap_err();
    assert_says(&error, &["an earlier level is in \"./A.ldtkl\" too"]);
}

#[test]
fn broken_project_is_named_with_its_place_and_cause() {
    let cases: [(_, _, &[&str]); 6] = [
        ("1,1,0,0", "1,1,0", &["line 78", "has 7 values for its 4×2 cells"]),
        ("1,1,0,0", "1,-1,0,0", &["line 80", "this item of \"intGridCsv\" is -1"]),
        ("[19, 6]", "[19]", &["line 85", "\"px\"", "a list of 2 numbers"]),
        ("\"layerDefUid\": 3", "\"layerDefUid\": 4", &["layer \"Ground\"", "the project lacks"]),
        ("\"uid\": 20", "\"uid\": 22", &["tileset 20"]),
        ("#405060", "blue", &["line 38", "a colour such as"]),
    ];
    for (from, to, parts) in cases {
        let error = load(CAVE.replacen(from, to, 1)).unwrap_err();
        assert_says(&error, parts);
        assert_eq!(error.kind(), ErrorKind::Damaged);
    }
}

#[test]
fn small_file_cannot_ask_for_much_memory() {
    let tileset = json!([
        {"identifier": "Dust", "uid": 20, "relPath": "a.png", "pxWid": 16384, "pxHei": 16384, "tileGridSize": 1}
    ]);
    let column = cave(&[
        ("/levels/0/layerInstances/2/__cWid", json!(1 << 20)),
        ("/levels/0/layerInstances/2/__cHei", json!(1 << 20)),
    ]);
    let error = load(cave(&[("/defs/tilesets", tileset)])).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::TooLarge);
    assert_says(&error, &["over 524288 tiles"]);
    assert_says(&load(column).unwrap_err(), &["has 8 values for its 1048576×1048576 cells"]);

    let scattered =
        (0..70_000).map(|n| format!(r#"{{"px":[{},{}],"t":0}},"#, n % 300 * 256, n / 300 * 256));
    let tiles = format!("\"gridTiles\": [{}", scattered.collect::<String>());
    let error = load(CAVE.replace("\"gridTiles\": [", &tiles)).unwrap_err();
    assert_says(&error, &["over 65536 blocks"]);
}

#[test]
fn any_value_in_any_place_gives_an_error_or_tiles_that_exist() {
    let (mut rng, mut loaded) = (Rng::new(7), 0);
    for _ in 0..1000 {
        let text = crate::scramble(CAVE, &mut rng);
        let map = match load(&text) {
            Ok(map) => map,
            Err(error) => {
                assert_says(&error, &["line "]);
                continue;
            }
        };
        loaded += 1;
        for layer in &map.levels()[0].layers {
            assert!(layer.offset.is_finite() && layer.cell_size.min_element() > 0.0, "{text}");
            for stamp in layer.chunks().into_iter().flat_map(|chunk| layer.stamps(chunk)) {
                assert!(map.def(stamp.tile).is_some() && stamp.shift.is_finite(), "{text}");
            }
        }
    }
    assert!(loaded > 100);
}
