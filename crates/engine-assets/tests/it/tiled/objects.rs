//! Where objects lie, and what they take from templates and tiles.

use std::f32::consts::FRAC_PI_2;

use engine_core::{Color, MapObject, ObjectShape, Rect, Vec2, vec2};

use super::*;

fn group(objects: &str) -> String {
    format!("<objectgroup draworder='index'>{objects}</objectgroup>")
}

fn objects(map: &Tilemap) -> &[MapObject] {
    &layers(map)[0].objects
}

#[track_caller]
fn assert_near(found: Vec2, x: f32, y: f32) {
    assert!(found.abs_diff_eq(vec2(x, y), 1e-3), "{found} is not ({x}, {y})");
}

#[test]
fn every_shape_is_read_from_both_syntaxes() {
    let xml = group(
        "<object id='1' name='a' type='zone' x='10' y='20' width='8' height='4' rotation='90'/>
         <object id='2' class='zone' width='8' height='4' visible='0' opacity='0.5'><ellipse/></object>
         <object width='8' height='4'><capsule/></object>
         <object x='1' y='2'><point/></object> <object x='1' y='2'/>
         <object x='1' y='2'><polygon points='0,0 4,-1.5 2,6'/></object>
         <object x='1' y='2' rotation='90'><polyline points='0,0 4,0'/></object>
         <object width='8' height='4'><text pixelsize='9' color='#ff0000' halign='center' valign='bottom'>a &lt; b</text></object>",
    );
    let json = r##""layers": [{"type": "objectgroup", "draworder": "index", "objects": [
        {"id": 1, "name": "a", "type": "zone", "x": 10, "y": 20, "width": 8, "height": 4, "rotation": 90},
        {"id": 2, "class": "zone", "width": 8, "height": 4, "visible": false, "opacity": 0.5, "ellipse": true},
        {"width": 8, "height": 4, "ellipse": false, "capsule": true},
        {"x": 1, "y": 2, "point": true}, {"x": 1, "y": 2, "width": 0, "height": 0},
        {"x": 1, "y": 2, "polygon": [{"x": 0, "y": 0}, {"x": 4, "y": -1.5}, {"x": 2, "y": 6}]},
        {"x": 1, "y": 2, "rotation": 90, "polyline": [{"x": 0, "y": 0}, {"x": 4, "y": 0}]},
        {"width": 8, "height": 4, "text": {"text": "a < b", "pixelsize": 9, "color": "#ff0000",
            "halign": "center", "valign": "bottom"}}]}]"##;
    let [map, twin] = [tmx("", &xml), tmj(json)]
        .map(|it| load_with_warning(&it, &["text", "without their font"]));
    assert_eq!(objects(&map), objects(&twin));

    let [rect, ellipse, capsule, point, old_point, polygon, line, text] = objects(&map) else {
        panic!("{:?}", objects(&map))
    };
    // It turns about its top left corner.
    assert_near(rect.position, 8.0, 24.0);
    assert_eq!((rect.size, rect.rotation), (vec2(8.0, 4.0), FRAC_PI_2));
    assert_eq!([&*rect.id, &*rect.name, &*rect.class, &*ellipse.class], ["1", "a", "zone", "zone"]);
    assert_eq!(
        (&ellipse.shape, ellipse.visible, ellipse.opacity),
        (&ObjectShape::Ellipse, false, 0.5)
    );
    assert_eq!((&capsule.shape, capsule.position), (&ObjectShape::Capsule, vec2(4.0, 2.0)));
    assert_eq!(
        (&point.shape, point.position, old_point),
        (&ObjectShape::Point, vec2(1.0, 2.0), point)
    );
    assert_eq!(Vec::from_iter(polygon.points()), [vec2(1.0, 2.0), vec2(5.0, 0.5), vec2(3.0, 8.0)]);
    assert!(matches!(line.shape, ObjectShape::Polyline(_)));
    assert_near(line.points().last().unwrap(), 1.0, 6.0);
    let (content, color) = ("a < b", Color::hex(0xff0000));
    assert_eq!(text.shape, ObjectShape::text(content, 9.0, color, vec2(0.5, 1.0)));
}

#[test]
fn objects_are_sorted_by_y_unless_the_layer_says_otherwise() {
    let listed =
        "<object id='1' y='9'/><object id='2' y='3' width='1' height='90'/><object id='3' y='9'/>";
    let ids = |layer: String| -> String {
        objects(&load(&tmx("", &layer))).iter().map(|it| &*it.id).collect()
    };
    assert_eq!(ids(format!("<objectgroup>{listed}</objectgroup>")), "213");
    assert_eq!(ids(group(listed)), "123");
}

#[test]
fn a_tile_object_hangs_from_its_tilesets_alignment() {
    let middle = |orientation: &str, alignment: &str, size: &str| {
        let tileset = TILESET.replace("name=", &format!("objectalignment='{alignment}' name="));
        let content = tileset + &group(&format!("<object gid='1' {size}/>"));
        objects(&load(&tmx(&format!("orientation='{orientation}'"), &content)))[0].position
    };
    let size = "width='40' height='20'";
    assert_eq!(middle("orthogonal", "unspecified", size), vec2(20.0, -10.0));
    assert_eq!(middle("orthogonal", "unspecified", ""), vec2(8.0, -8.0));
    assert_eq!(middle("isometric", "unspecified", size), vec2(0.0, -10.0));
    for (row, y) in [("top", 10.0), ("", 0.0), ("bottom", -10.0)] {
        for (column, x) in [("left", 20.0), ("", 0.0), ("right", -20.0)] {
            let name = Some(format!("{row}{column}")).filter(|name| !name.is_empty());
            assert_eq!(middle("isometric", name.as_deref().unwrap_or("center"), size), vec2(x, y));
        }
    }
}

#[test]
fn isometric_shapes_are_projected() {
    let content = group(
        "<object x='32' y='0' width='64' height='32'/>
         <object x='0' y='32'><polyline points='0,0 32,0'/></object>
         <object width='32' height='32'><ellipse/></object>",
    );
    let map = load(&format!(
        "<map orientation='isometric' width='4' height='4' tilewidth='64' tileheight='32'>{content}</map>"
    ));
    let (layer, [rect, line, circle]) = (&layers(&map)[0], objects(&map)) else { panic!() };
    let drawn = |object: &MapObject| Vec::from_iter(object.points().map(|it| it + layer.offset));
    let grid = |x, y| layer.from_grid(vec2(x, y));
    assert_eq!(drawn(rect), [grid(3.0, 1.0), grid(1.0, 1.0), grid(1.0, 0.0), grid(3.0, 0.0)]);
    assert_eq!((rect.position + layer.offset, rect.size), (grid(2.0, 0.5), vec2(96.0, 48.0)));
    assert_eq!(drawn(line), [grid(0.0, 1.0), grid(1.0, 1.0)]);
    assert_eq!(drawn(circle).len(), 16);
    for point in drawn(circle) {
        assert!((layer.to_grid(point).distance(vec2(0.5, 0.5)) - 0.5).abs() < 1e-5, "{point}");
    }
}

const CHEST: &str = r#"<template><tileset firstgid="1" source="../sets/loot.tsj"/>
    <object name="chest" gid="3" width="32" height="20" rotation="90"><properties>
      <property name="b" value="template"/><property name="c" value="template"/>
    </properties></object></template>"#;
const JSON_CHEST: &str = r#"{"type": "template", "tileset": {"firstgid": 1, "source": "../sets/loot.tsj"},
    "object": {"name": "chest", "type": "", "gid": 3, "width": 32, "height": 20, "rotation": 90,
      "properties": [{"name": "b", "value": "template"}, {"name": "c", "value": "template"}]}}"#;
const LOOT: &str = r#"{"name": "loot", "tilewidth": 16, "tileheight": 16, "image": "../tiles.png",
    "tiles": [{"id": 2, "type": "pickup", "properties": [
      {"name": "a", "value": "tile"}, {"name": "b", "value": "tile"}, {"name": "c", "value": "tile"}]}]}"#;

#[test]
fn an_object_overrides_its_template_which_overrides_its_tile() {
    let instances = group(
        "<object template='things/chest.tx' x='5' y='6'>
           <properties><property name='c' value='own'/></properties></object>
         <object template='things\\chest.tx' name='big' type='trap' gid='2147483650' width='8' height='8' rotation='0'/>",
    );
    let text =
        tmx("", &format!("{TILESET}<tileset firstgid='9' source='sets/loot.tsj'/>{instances}"));
    for chest in [CHEST, JSON_CHEST] {
        let map = load_files(&[("it", &text), ("things/chest.tx", chest), ("sets/loot.tsj", LOOT)]);
        let [plain, changed] = objects(&map) else { panic!() };
        assert_eq!(
            [&*plain.name, &*plain.class, &named(&map, plain.tile)],
            ["chest", "pickup", "loot 2"]
        );
        assert_near(plain.position, 15.0, 22.0);
        let found = ["a", "b", "c"].map(|key| plain.properties.get(key).unwrap().as_str().unwrap());
        assert_eq!(found, ["tile", "template", "own"]);

        assert_eq!(
            [&*changed.name, &*changed.class, &named(&map, changed.tile)],
            ["big", "trap", "set 1"]
        );
        assert_eq!(
            (changed.position, changed.tile.flips()),
            (vec2(4.0, -4.0), [true, false, false])
        );
        assert_eq!(changed.properties.get("a"), None);
        assert_eq!(map.tiles().len(), 16, "the map and the template share a tileset");
    }
}

#[test]
fn a_template_alone_is_a_level_round_its_object() {
    for chest in [CHEST, JSON_CHEST] {
        let upright = chest.replace("90", "0");
        let map = load_files(&[("things/chest.tx", &upright), ("sets/loot.tsj", LOOT)]);
        assert_eq!(map.levels()[0].bounds, Rect { min: vec2(0.0, -20.0), max: vec2(32.0, 0.0) });
        assert_eq!(objects(&map)[0].class, "pickup");
    }
}

#[test]
fn an_object_whose_tile_is_in_no_tileset_keeps_its_box() {
    let content = format!("{TILESET}{}", group("<object gid='9' width='4' height='4'/>"));
    let map = load_with_warning(&tmx("", &content), &["line 3", "tile 9"]);
    assert_eq!((objects(&map)[0].tile, objects(&map)[0].size), (MapTile::EMPTY, vec2(4.0, 4.0)));
}
