//! How tilesets are cut, and what their tiles carry.

use engine_core::{AssetId, MapTile, ObjectShape, Region, Value, ivec2, vec2};

use super::*;

#[test]
fn a_sheet_has_the_tiles_that_fit_after_its_margin_and_between_its_spacing() {
    // Columns start at 3, 15, 27, 39 and 51, and rows at 3 and 17. The next would not fit.
    let map = load(
        "<tileset name='set' class='rock' tilewidth='10' tileheight='12' margin='3' spacing='2'
            tilerendersize='grid' fillmode='preserve-aspect-fit'>
           <tileoffset x='1' y='-4'/><image source='tiles.png' trans='FF00ff'/></tileset>",
    );
    assert_eq!(map.tiles().len(), 10);
    let tile = map.def(map.tile("set", 9).unwrap()).unwrap();
    assert_eq!((tile.region, tile.offset), (Region::new(51, 17, 10, 12), vec2(1.0, -4.0)));
    assert!(tile.fills_cell && tile.keeps_aspect && tile.tags == ["rock"]);
    assert_eq!(map.images(), ["tiles.png#key=ff00ff"]);
    assert_eq!(tile.image, AssetId::of("tiles.png#key=ff00ff"));
}

#[test]
fn a_tileset_alone_is_a_level_of_its_tiles() {
    for map in [load(TILESET), load(JSON_TILESET)] {
        assert_eq!(map.levels()[0].bounds.size(), vec2(64.0, 32.0));
        assert_eq!(named(&map, layers(&map)[0].tile(ivec2(2, 1))), "set 6");
    }
}

#[test]
fn a_collection_has_gaps_in_its_ids_and_parts_of_images() {
    let xml = "<tileset name='props'><tile id='900' x='8' y='4' width='20' height='10'>
        <image source='tiles.png'/></tile><tile id='3'><image source='tiles.png'/></tile></tileset>";
    let json = r#"{"name": "props", "tilewidth": 64, "tiles": [{"id": 3, "image": "tiles.png"},
        {"id": 900, "image": "tiles.png", "x": 8, "y": 4, "width": 20, "height": 10}]}"#;
    let content = format!(
        "<tileset firstgid='9' source='props'/>{TILESET}
         <layer><data encoding='csv'>12,909,8,0,0,0</data></layer>"
    );
    for props in [xml, json] {
        let map = load_files(&[("it", &tmx("", &content)), ("props", props)]);
        let tiles = [0, 1, 2].map(|x| layers(&map)[0].tile(ivec2(x, 0)));
        assert_eq!(tiles.map(|tile| named(&map, tile)), ["props 3", "props 900", "set 7"]);
        let regions = [0, 1].map(|at| map.def(tiles[at]).unwrap().region);
        assert_eq!(regions, [Region::new(0, 0, 64, 32), Region::new(8, 4, 20, 10)]);
    }
}

#[test]
fn a_tile_has_its_class_properties_frames_and_shapes_from_every_version() {
    let xml = |class: &str| {
        format!(
            "<tileset tilewidth='16' tileheight='16'><image source='tiles.png'/>
             <properties><property name='wet' type='bool' value='true'/></properties>
             <tile id='5' {class}='lava'>
               <properties><property name='heat' type='float' value='9'/></properties>
               <objectgroup><object x='2' y='4' width='10' height='6'/></objectgroup>
               <animation><frame tileid='6' duration='80'/><frame tileid='5' duration='20'/></animation>
             </tile></tileset>"
        )
    };
    let sheet = r#""tilewidth": 16, "tileheight": 16, "image": "tiles.png""#;
    let tile = r#""type": "lava", "objectgroup": {"objects": [{"x": 2, "y": 4, "width": 10, "height": 6}]},
        "animation": [{"tileid": 6, "duration": 80}, {"tileid": 5, "duration": 20.0}]"#;
    let new = format!(
        r#"{{{sheet}, "properties": [{{"name": "wet", "type": "bool", "value": true}}], "tiles":
        [{{"id": 5, {tile}, "properties": [{{"name": "heat", "type": "float", "value": 9}}]}}]}}"#
    );
    let old = format!(
        r#"{{{sheet}, "properties": {{"wet": true}}, "tiles": {{"5": {{{tile}}}}},
        "tileproperties": {{"5": {{"heat": 9}}}}, "tilepropertytypes": {{"5": {{"heat": "float"}}}}}}"#
    );
    for text in [xml("type"), xml("class"), new, old] {
        let map = load(&text);
        let (tile, wet) = (&map.tiles()[5], ("wet".into(), true.into()));
        assert_eq!(tile.class, "lava");
        assert_eq!(tile.properties, Value::Map(vec![("heat".into(), 9.0.into()), wet.clone()]));
        assert_eq!(map.tiles()[0].properties, Value::Map(vec![wet]));
        assert_eq!(tile.animation, [(MapTile::new(6), 80), (MapTile::new(5), 20)]);
        let [shape] = &tile.shapes[..] else { panic!("{:?}", tile.shapes) };
        assert_eq!(shape.shape, ObjectShape::Rect);
        assert_eq!((shape.position, shape.size), (vec2(7.0, 7.0), vec2(10.0, 6.0)));
    }
}

#[test]
fn shapes_on_an_isometric_grid_lie_on_the_diamond_at_the_foot_of_the_tile() {
    let map = load(
        "<tileset tilewidth='32' tileheight='32'><grid orientation='isometric' width='32' height='16'/>
         <image source='tiles.png'/>
         <tile id='0'><objectgroup><object width='16' height='16'/></objectgroup></tile></tileset>",
    );
    let corners: Vec<_> = map.tiles()[0].shapes[0].points().collect();
    assert_eq!(corners, [vec2(16.0, 32.0), vec2(0.0, 24.0), vec2(16.0, 16.0), vec2(32.0, 24.0)]);
}

#[test]
fn the_real_size_of_an_image_counts_and_the_stated_one_serves_without_it() {
    let grown = TILESET.replace("width=\"64\"", "width=\"32\"");
    let map = load_with_warning(&grown, &["line 2", "\"tiles.png\" is 64×32", "was 32×32"]);
    assert_eq!(map.tiles().len(), 8);
    let map = load_with_warning(&grown.replace("tiles.png", "gone.png"), &["line 2", "gone.png"]);
    assert_eq!(map.tiles().len(), 4);
}

#[test]
fn what_a_tileset_loses_is_named() {
    let with = |more: &str| TILESET.replace("</tileset>", &format!("{more}</tileset>"));
    let frames = "<frame tileid='8' duration='1'/><frame tileid='7' duration='1'/>";
    let animated = with(&format!("<tile id='0'><animation>{frames}</animation></tile>"));
    assert_eq!(load_with_warning(&animated, &["no tile 8", "frame"]).tiles()[0].animation.len(), 1);
    load_with_warning(&with("<tile id='8' type='wall'/>"), &["tile 8", "no picture"]);
    let terrain = |inside| with(&format!("<wangsets><wangset>{inside}</wangset></wangsets>"));
    load(&terrain("<wangcolor/>"));
    load_with_warning(&terrain("<wangcolor><properties/></wangcolor>"), &["terrain", "properties"]);
}

#[test]
fn an_animation_stops_at_a_frame_of_no_duration() {
    let map = load(
        "<tileset tilewidth='16' tileheight='16'><image source='tiles.png'/><tile id='0'><animation>
         <frame tileid='1' duration='100'/><frame tileid='2' duration='0'/><frame tileid='3' duration='100'/>
         </animation></tile></tileset>",
    );
    let shown = [50, 150, 250, 5050].map(|time| map.def_at(MapTile::new(0), time).unwrap().number);
    assert_eq!(shown, [1, 2, 2, 2]);
}

#[test]
fn the_properties_of_an_old_group_of_shapes_go_to_its_tile() {
    let map = load(
        "<tileset tilewidth='16' tileheight='16'><image source='tiles.png'/><tile id='0'>
         <properties><property name='kind' value='own'/></properties><objectgroup><properties>
         <property name='kind' value='group'/><property name='one_way' type='bool' value='true'/>
         </properties></objectgroup></tile></tileset>",
    );
    let expected = vec![("kind".into(), "own".into()), ("one_way".into(), true.into())];
    assert_eq!(map.tiles()[0].properties, Value::Map(expected));
}
