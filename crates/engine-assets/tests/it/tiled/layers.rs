//! Cells in every coding, and what layers take from their groups and their map.

use engine_core::{Color, MapTile, Projection, Rect, Value, ivec2, vec2};

use super::*;

const GIDS: [u32; 6] = [1, 0, 0x8000_0002, 0x4000_0003, 0x2000_0004, 8];

/// `GIDS` as Python's `zlib` and `gzip` and the `zstd` program pack them.
pub(super) const PACKED: [(&str, &str); 4] = [
    ("", "AQAAAAAAAAACAACAAwAAQAQAACAIAAAA"),
    ("zlib", "eJxjZIAAJgaGBmYGBgcWBgYFDiAfAAoUAPM="),
    ("gzip", "H4sIAAAAAAACA2NkgAAmBoYGZgYGBxYGBgUOIB8AlXcdLBgAAAA="),
    ("zstd", "KLUv/QRYwQAAAQAAAAAAAAACAACAAwAAQAQAACAIAAAAkp+yWg=="),
];

#[track_caller]
fn assert_has_gids(map: &Tilemap, (x, y): (i32, i32)) {
    let tile = MapTile::new;
    let flipped = [tile(1).flip_x(true), tile(2).flip_y(true), tile(3).flip_diagonal(true)];
    let expected = [tile(0), MapTile::EMPTY, flipped[0], flipped[1], flipped[2], tile(7)];
    let found = [0, 1, 2, 3, 4, 5].map(|n| layers(map)[0].tile(ivec2(x + n % 3, y + n / 3)));
    assert_eq!(found, expected);
}

#[test]
fn every_encoding_and_compression_gives_the_same_cells_whole_or_in_chunks() {
    let csv = GIDS.map(|gid| gid.to_string()).join(",\n");
    let elements = GIDS.map(|gid| format!("<tile gid='{gid}'/>")).concat().replace(" gid='0'", "");
    let mut xml = vec![("encoding='csv'".to_owned(), csv.clone()), (String::new(), elements)];
    let mut json = vec![(String::new(), format!("[{csv}]"))];
    for (name, data) in PACKED {
        let wrapped = format!("\n  {}\n  {}\n", &data[..9], &data[9..]);
        xml.push((format!("encoding='base64' compression='{name}'"), wrapped));
        let escaped = format!("\"{}\"", data.replace('/', "\\/"));
        json.push((format!(r#""encoding": "base64", "compression": "{name}","#), escaped));
    }
    for (coding, data) in xml {
        let layer = |data: &str| format!("{TILESET}<layer><data {coding}>{data}</data></layer>");
        assert_has_gids(&load(&tmx("", &layer(&data))), (0, 0));
        let chunk = format!("<chunk x='-33' y='31' width='3' height='2'>{data}</chunk>");
        assert_has_gids(&load(&tmx("infinite='1'", &layer(&chunk))), (-33, 31));
    }
    for (coding, data) in json {
        let layer = |data: String| {
            let layer = format!(r#"{{"type": "tilelayer", {coding} {data}}}"#);
            load(&tmj(&format!(r#""tilesets": [{JSON_TILESET}], "layers": [{layer}]"#)))
        };
        assert_has_gids(&layer(format!(r#""data": {data}"#)), (0, 0));
        let chunk = format!(r#"{{"x": -33, "y": 31, "width": 3, "height": 2, "data": {data}}}"#);
        assert_has_gids(&layer(format!(r#""chunks": [{chunk}]"#)), (-33, 31));
    }
}

#[test]
fn a_map_as_people_save_it_is_the_same_map() {
    // 2 with its top bit set is also -2147483646, and the fourth flag is for hexagons.
    let text = "<?xml version='1.0' encoding='UTF-16'?>\r\n\
        <!DOCTYPE map SYSTEM 'map.dtd'>\r\n<!-- A note. -->\r\n\
        <map tileheight='16.0' tilewidth=' 16' height='2.0' width='3e0' editor='another'>\r\n\
        <layer name='Été &amp; hiver'><data encoding='CSV'><![CDATA[1.0, 0,]]>\r\n\
        -2147483646, 1073741827,&#10;536870916, 268435464,\r\n</data></layer>\r\n\
        <tileset firstgid='1' source='..\\Jeux de tuiles\\été.TSX'/></map>\r\n";
    let utf16: Vec<u8> =
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let tileset = JSON_TILESET.replace("tiles.png", r"C:\\Users\\artist\\Desktop\\tiles.png");
    let assets = assets(&[("Jeux de tuiles/été.TSX", &format!("\u{feff}{tileset}"))]);
    let map = assets.with_bytes("maps/a.PNG", utf16).load::<Tilemap>("maps/a.PNG").wait().unwrap();
    assert_has_gids(&map, (0, 0));
    assert_eq!(layers(&map)[0].name, "Été & hiver");
    assert_eq!(map.images(), ["tiles.png"]);
}

#[test]
fn an_infinite_map_reaches_to_the_blocks_of_sixteen_that_have_tiles() {
    let chunk = |x, y, gid| format!("<chunk x='{x}' y='{y}' width='1' height='1'>{gid}</chunk>");
    let chunks = [chunk(-17, 3, 1), chunk(16, 47, 2), chunk(900, 900, 0)].concat();
    let unpainted = "<layer width='3' height='2'><data encoding='csv'/></layer>";
    let content =
        format!("{TILESET}<layer><data encoding='csv'>{chunks}</data></layer>{unpainted}");
    let map = load(&tmx("infinite='1'", &content));
    let expected = Rect { min: vec2(-32.0, 0.0) * 16.0, max: vec2(32.0, 48.0) * 16.0 };
    assert_eq!(map.levels()[0].bounds, expected);
    assert_eq!(layers(&map).len(), 2);
}

#[test]
fn a_layer_has_what_its_groups_add() {
    let map = load(&tmx(
        "class='cave' renderorder='left-up' backgroundcolor='#80102030' parallaxoriginx='7.5'",
        "<group name='far' class='deco' offsetx='3' opacity='0.5' parallaxx='0.5' tintcolor='#ff8033'>
           <properties><property name='a' value='far'/><property name='b' value='far'/></properties>
           <group name='hills' offsety='4' visible='0' parallaxy='3' tintcolor='#33ffff66'>
             <layer name='top' offsetx='10' opacity='0.5' parallaxx='0.5'>
               <properties><property name='b' value='own'/></properties>
             </layer>
           </group>
           <objectgroup name='beside' class='own'/>
         </group>
         <imagelayer name='after'/>",
    ));
    let [top, beside, after] = layers(&map) else { panic!("{:?}", layers(&map)) };
    assert_eq!(top.groups, ["far", "hills"]);
    assert_eq!((top.offset, top.parallax), (vec2(13.0, 4.0), vec2(0.25, 3.0)));
    // 0x33 × 0x66 / 255 is 20.4.
    assert_eq!((top.opacity, top.tint), (0.25, Color::rgba(255, 128, 20, 0x33)));
    assert_eq!(
        ["a", "b"].map(|key| top.properties.get(key).and_then(Value::as_str)),
        ["far", "own"].map(Some)
    );
    assert_eq!(
        [top.visible, beside.visible, top.leftwards, top.upwards],
        [false, true, true, true]
    );
    assert_eq!([&*top.class, &*beside.class, &*after.class], ["deco", "own", ""]);
    assert_eq!((after.offset, after.tint, after.image), (vec2(0.0, 0.0), Color::WHITE, None));

    let level = &map.levels()[0];
    assert_eq!((&*level.class, level.parallax_origin), ("cave", vec2(7.5, 0.0)));
    assert_eq!(level.background, Some(Color::rgba(0x10, 0x20, 0x30, 0x80)));
}

#[test]
fn an_image_layer_repeats_and_an_old_one_has_its_offset_as_x_and_y() {
    let xml = "<imagelayer x='5' y='-6' repeaty='1'><image source='tiles.png'/></imagelayer>";
    let json = r#""layers": [{"type": "imagelayer", "x": 0, "y": 0, "offsetx": 5, "offsety": -6,
        "repeaty": true, "image": "tiles.png"}]"#;
    for map in [load(&tmx("", xml)), load(&tmj(json))] {
        let (offset, image) = (layers(&map)[0].offset, layers(&map)[0].image.unwrap());
        assert_eq!((offset, image.repeat_x, image.repeat_y), (vec2(5.0, -6.0), false, true));
        assert_eq!(map.images(), ["tiles.png"]);
    }
}

#[test]
fn an_isometric_map_has_its_left_corner_on_the_origin() {
    let map = load(
        "<map orientation='isometric' width='5' height='3' tilewidth='64' tileheight='32'><layer/></map>",
    );
    assert_eq!(map.levels()[0].bounds, Rect { min: vec2(0.0, 0.0), max: vec2(256.0, 128.0) });
    assert_eq!(layers(&map)[0].projection, Projection::Isometric);
    assert_eq!(layers(&map)[0].center_of(ivec2(0, 2)), vec2(32.0, 48.0));
}

#[test]
fn what_is_not_drawn_is_named_and_the_map_still_loads() {
    for kind in ["staggered", "hexagonal", "oblique"] {
        let map = tmx(&format!("orientation='{kind}'"), "<layer/>");
        assert_eq!(layers(&load_with_warning(&map, &["line 1", kind, "not drawn"])).len(), 1);
    }
    let warns = |content: &str, parts: &[&str]| load_with_warning(&tmx("", content), parts);
    warns("<group name='glow' mode='add'/>", &["line 2", "blend mode \"add\"", "\"glow\""]);
    let untinted = warns("<layer tintcolor='123456'/>", &["line 2", "\"123456\" has no #"]);
    assert_eq!(layers(&untinted)[0].tint, Color::WHITE);
    warns("<voxels/>", &["line 2", "\"voxels\"", "kind of layer"]);
    warns("<objectgroup><object><star/></object></objectgroup>", &["\"star\"", "shape"]);
}

#[test]
fn a_cell_whose_tile_is_in_no_tileset_is_left_empty_with_a_warning() {
    let content =
        format!("{TILESET}<layer name='a'><data encoding='csv'>1,1,1,1,9,70</data></layer>");
    let map =
        load_with_warning(&tmx("", &content), &["cell (1, 1)", "\"a\"", "tile 9", "2 in all"]);
    assert_eq!(
        [0, 1].map(|x| layers(&map)[0].tile(ivec2(x, 1))),
        [MapTile::new(0), MapTile::EMPTY]
    );
}
