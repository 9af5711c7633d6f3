//! What a map's layers add to their tiles: depth, colour, parallax, images and objects.

use std::f32::consts::FRAC_PI_2;

use engine_core::*;

use crate::map_stage::*;
use crate::stage::*;

#[test]
#[ignore = "needs a GPU"]
fn layers_are_sorted_among_sprites_and_lie_behind_those_of_their_own_z() {
    // With the sprites spawned in order of z and against it, which are sorted differently.
    for depths in [[-1.5, -1.0, -0.5, 0.0], [0.0, -0.5, -1.0, -1.5]] {
        let mut draft = Draft::default();
        let (red, blue) = (draft.plain(1, RED), draft.plain(1, BLUE));
        let front = layer(1, 4, |cell| if cell.y == 0 { blue } else { MapTile::EMPTY });
        let mut back = layer(1, 4, |_| red);
        back.properties.set("z", -1.0);
        let (mut stage, map) = draft.stage([4, 2], [back, front]);
        let post = stage.square(1, WHITE).size(vec2(1.0, 2.0));
        for z in depths {
            stage.put(z * 2.0 + 3.5, 1.0, (post.z(z),));
        }
        let rows = [[BLUE, BLUE, BLUE, WHITE], [RED, WHITE, WHITE, WHITE]];
        stage.draw().expect(0, |x, y| rows[y as usize][x as usize]);

        stage.world().get_mut::<Map>(map).unwrap().z = 50.0;
        stage.put(0.5, 1.0, (post.z(-9.0), OnScreen));
        stage.draw().expect(0, |x, y| if x == 0 { WHITE } else { [BLUE, RED][y as usize] });
    }
}

#[test]
#[ignore = "needs a GPU"]
fn a_layer_has_its_offset_opacity_tint_and_visibility() {
    let mut draft = Draft::default();
    let (solid, glass) = (draft.plain(1, [200, 100, 50, 255]), draft.plain(1, [100, 0, 0, 102]));
    let mut layers = [solid, solid, glass, glass, solid].map(|tile| layer(1, 1, |_| tile));
    (0..5).for_each(|index| layers[index].offset.x = index as f32 - 0.3);
    layers[0].opacity = 0.5;
    (layers[1].tint, layers[1].opacity) = (Color::rgba(255, 102, 0, 204), 0.5);
    layers[3].tint = Color::rgb(255, 51, 0);
    layers[4].visible = false;
    // In Tiled a tinted texel is (40 + 153, 153, 153) × 0.4 first.
    let row = [[100, 50, 25], [80, 16, 0], [40, 0, 0], [77, 12, 0], [0; 3]];
    let (mut stage, _) = draft.stage([5, 1], layers);
    stage.draw().expect(1, |x, _| {
        let [r, g, b] = row[x as usize];
        [r, g, b, 255]
    });
}

#[test]
#[ignore = "needs a GPU"]
fn parallax_is_by_the_camera_that_is_drawn_at_any_alpha() {
    let mut draft = Draft::default();
    let dot = draft.plain(2, WHITE);
    let mut far = layer(2, 1, |_| dot);
    far.parallax = vec2(0.25, 1.0);
    let mut object = MapObject::new("", ObjectShape::Rect);
    (object.tile, object.position, object.size) = (dot, vec2(1.0, 3.0), vec2(2.0, 2.0));
    far.objects.push(object);
    let mut level = level([far]);
    level.parallax_origin = vec2(8.0, 0.0);
    let (mut stage, map, _) = draft.stage_level([400, 8], level);
    stage.world().insert(map, Position(vec2(1000.0, 0.0)));
    let camera = stage.put(1008.0, 4.0, (Camera::default(),));
    stage.tick(move_to(camera, vec2(1408.0, 4.0)));
    // At rest it is 8 left of the middle, and it moves a quarter of the camera's 400.
    for (alpha, left) in [(0.0, 192), (0.25, 167), (0.5, 142), (0.9, 102), (1.0, 92)] {
        assert_eq!(stage.draw_at(alpha).bounds(), Some([left, 0, left + 2, 4]), "alpha {alpha}");
    }
    stage.world().get_mut::<Map>(map).unwrap().parallax = false;
    stage.tick(move_to(camera, vec2(1008.0, 4.0)));
    assert_eq!(stage.draw_at(0.75).bounds(), Some([92, 0, 94, 4]));
}

#[test]
#[ignore = "needs a GPU"]
fn a_map_that_moves_is_blended() {
    let mut draft = Draft::default();
    let dot = draft.plain(2, WHITE);
    let (mut stage, map) = draft.stage([16, 2], [layer(2, 1, |_| dot)]);
    stage.tick(move_to(map, vec2(40.0, 0.0)));
    assert_eq!(stage.draw_at(0.25).bounds(), Some([10, 0, 12, 2]));
}

#[test]
#[ignore = "needs a GPU"]
fn under_a_pixel_perfect_camera_a_map_and_a_sprite_on_it_step_together() {
    let mut draft = Draft::default();
    let tile = draft.tile(4, 4, noise);
    let (mut stage, _) = draft.stage([48, 12], [layer(4, 64, |_| tile)]);
    let sprite = stage.square(3, WHITE);
    stage.put(129.5, 1.5, (sprite,));
    let camera = stage.put(127.0, 2.0, (Camera::pixel_perfect(vec2(16.0, 4.0)),));
    stage.tick(move_to(camera, vec2(129.0, 2.0)));
    for step in 0..=10 {
        // The camera goes six physical pixels.
        let left = 119 * 3 + (step as f32 * 0.6).round() as u32;
        stage.draw_at(step as f32 / 10.0).expect(0, |x, y| match ((left + x) / 3, y / 3) {
            (128..131, 0..3) => WHITE,
            (x, y) => noise(x % 4, y),
        });
    }
}

#[test]
#[ignore = "needs a GPU"]
fn an_image_layer_repeats_both_ways_from_its_offset() {
    for (repeat_x, repeat_y) in [(false, false), (true, false), (false, true), (true, true)] {
        let mut draft = Draft::default();
        let mut image = MapImage::new(draft.image(paint(5, 3, noise)));
        (image.repeat_x, image.repeat_y) = (repeat_x, repeat_y);
        let mut sky = layer(8, 0, |_| MapTile::EMPTY);
        (sky.image, sky.offset) = (Some(image), vec2(170.0, 100.0));
        let (mut stage, _) = draft.stage([400, 220], [sky]);
        stage.draw().expect(0, |x, y| {
            let shows =
                (repeat_x || (170..175).contains(&x)) && (repeat_y || (100..103).contains(&y));
            if shows { noise(x % 5, (y + 2) % 3) } else { BLACK }
        });
    }
}

#[test]
#[ignore = "needs a GPU"]
fn a_background_an_image_values_and_tiles_are_drawn_in_that_order() {
    let mut draft = Draft::default();
    let mut image =
        MapImage::new(draft.image(paint(4, 1, |x, _| [MAGENTA, GREEN][x as usize % 2])));
    (image.region, image.size) = (Some(Region::new(1, 0, 1, 1)), Some(vec2(3.0, 1.0)));
    let tile = draft.plain(1, WHITE);
    let mut ground = layer(1, 1, |_| tile);
    ground.fill_values(IVec2::ZERO, uvec2(2, 1), |_| 7);
    ground.legend.push(ValueDef::new(7, "lava"));
    (ground.legend[0].color, ground.paints_values, ground.image) = (color(RED), true, Some(image));
    let mut level = level([ground]);
    (level.background, level.bounds.max) = (Some(color(BLUE)), vec2(4.0, 1.0));
    let (mut stage, ..) = draft.stage_level([5, 1], level);
    stage.draw().expect(0, |x, _| [WHITE, RED, GREEN, BLUE, BLACK][x as usize]);
    stage.world().query::<&mut Map>().for_each(|map| map.background = false);
    stage.draw().expect(0, |x, _| [WHITE, RED, GREEN, BLACK, BLACK][x as usize]);
}

#[test]
#[ignore = "needs a GPU"]
fn an_object_stretches_flips_and_turns_its_tile() {
    type Texel = fn(u32, u32) -> (u32, u32);
    type Flip = fn(MapTile) -> MapTile;
    let cases: [(Flip, f32, [u32; 4], Texel); 4] = [
        (|tile| tile, 0.0, [14, 14, 22, 18], |x, y| (x / 2, y / 2)),
        (|tile| tile.flip_x(true), 0.0, [14, 14, 22, 18], |x, y| (3 - x / 2, y / 2)),
        (|tile| tile.flip_diagonal(true), 0.0, [16, 12, 20, 20], |x, y| (y / 2, x / 2)),
        (|tile| tile, FRAC_PI_2, [14, 14, 18, 22], |x, y| (y / 2, 1 - x / 2)),
    ];
    for (flip, rotation, [left, top, right, bottom], texel) in cases {
        let mut draft = Draft::default();
        let tile = draft.tile(4, 2, noise);
        draft.tilemap.def_mut(tile).unwrap().offset = vec2(1.0, 0.0);
        let mut object = MapObject::new("", ObjectShape::Rect);
        (object.tile, object.rotation) = (flip(tile), rotation);
        (object.position, object.size) = (vec2(6.0, 16.0), vec2(8.0, 4.0));
        let mut things = layer(8, 0, |_| MapTile::EMPTY);
        (things.objects, things.offset) = (vec![object], vec2(10.0, 0.0));
        draft.stage([32, 32], [things]).0.draw().expect(0, |x, y| {
            let inside = (left..right).contains(&x) && (top..bottom).contains(&y);
            inside.then(|| texel(x - left, y - top)).map_or(BLACK, |(x, y)| noise(x, y))
        });
    }
}

#[test]
#[ignore = "needs a GPU"]
fn an_entity_from_an_object_wears_its_tile_wherever_it_goes() {
    let mut draft = Draft::default();
    let mut coin = MapObject::new("coin", ObjectShape::Rect);
    (coin.tile, coin.size, coin.layer) = (draft.plain(2, WHITE), vec2(2.0, 2.0), "ground".into());
    // The entity's position has this in it.
    draft.tilemap.def_mut(coin.tile).unwrap().offset = Vec2::ONE;
    let mut things = layer(8, 0, |_| MapTile::EMPTY);
    things.tint = color(GREEN);
    let (mut stage, map) = draft.stage([32, 8], [things]);
    let coin =
        stage.world().spawn_child(map, (Position(vec2(4.0, 4.0)), Scale::uniform(2.0), coin));
    stage.world().remove::<Offset>(coin);
    stage.tick(move_to(coin, vec2(24.0, 4.0)));
    let picture = stage.draw_at(0.5);
    assert_eq!((picture.bounds(), picture.at(14, 4)), (Some([12, 2, 16, 6]), GREEN));
    stage.world().get_mut::<MapObject>(coin).unwrap().visible = false;
    assert_eq!(stage.draw().bounds(), None);
}

#[test]
fn no_numbers_in_a_map_or_its_camera_make_packing_panic_or_hang() {
    let odd = [f32::NAN, f32::INFINITY, f32::MAX, f32::MIN, 0.0, -1.0, 1e-30, 3e9];
    for (number, field) in odd.into_iter().flat_map(|it| (0..9).map(move |field| (it, field))) {
        let value = |wanted, usual| Vec2::splat(if field == wanted { number } else { usual });
        let mut draft = Draft::default();
        let tile = draft.plain(2, WHITE);
        let def = draft.tilemap.def_mut(tile).unwrap();
        (def.offset, def.animation) = (value(0, 0.0), vec![(MapTile::new(99), 0)]);
        let mut image = MapImage::new(def.image);
        (image.repeat_x, image.size) = (field == 1, Some(value(1, 4.0)));
        let mut ground = layer(2, 2, |cell| if cell.x == 0 { tile } else { MapTile::new(77) });
        (ground.image, ground.opacity) = (Some(image), value(2, 1.0).x);
        (ground.cell_size, ground.offset, ground.parallax) =
            (value(3, 2.0), value(4, 0.0), value(5, 1.0));
        ground.set_tile(IVec2::MAX, tile);
        ground.set_tile(IVec2::MIN, tile);
        let mut diamonds = ground.clone();
        diamonds.projection = Projection::Isometric;
        let (mut stage, map) = draft.stage([8, 8], [ground, diamonds]);
        let camera = stage.put(0.0, 0.0, (Camera::default(),));
        move_to(map, value(6, 0.0))(stage.world());
        move_to(camera, value(7, 0.0))(stage.world());
        stage.world().get_mut::<Camera>(camera).unwrap().zoom = value(8, 1.0).x;
        stage.pack();
        let is_reported = stage.faults().iter().any(|fault| fault.contains("its position is"));
        assert_eq!(is_reported, field == 6 && !number.is_finite(), "{number} in field {field}");
    }
}

#[test]
#[ignore = "needs a GPU"]
fn a_sprite_goes_behind_and_in_front_of_what_a_sorted_layer_has() {
    // A post in the cell from y = 4 to 6 and a tree that stands on y = 7, each 6 high.
    let mut draft = Draft::default();
    let (post, tree) = (draft.tile(2, 6, |_, _| RED), draft.plain(2, BLUE));
    let mut walls = layer(2, 3, |cell| if cell == ivec2(0, 2) { post } else { MapTile::EMPTY });
    let mut object = MapObject::new("", ObjectShape::Rect);
    (object.tile, object.position, object.size) = (tree, vec2(3.0, 4.0), vec2(2.0, 6.0));
    walls.objects.push(object);
    walls.properties.set("y_sort", true);
    let mut level = level([walls, MapLayer::new("above", Vec2::ONE)]);
    level.bounds.max = vec2(4.0, 8.0);
    let (mut stage, _, _) = draft.stage_level([4, 8], level);
    let hero = stage.square(1, WHITE).size(vec2(4.0, 1.0));
    let entity = stage.put(2.0, 3.5, (hero,));
    for (feet, row) in [(4.5, [RED, BLUE]), (5.5, [WHITE, BLUE]), (7.5, [WHITE, WHITE])] {
        stage.world().insert(entity, hero.z(feet / 8.0));
        let picture = stage.draw();
        assert_eq!([picture.at(1, 3), picture.at(2, 3)], row, "{feet}");
    }
}

#[test]
#[ignore = "needs a GPU"]
fn sorting_by_y_changes_nothing_in_a_layer_alone() {
    for projection in [Projection::Orthogonal, Projection::Isometric] {
        let [plain, sorted] = [false, true].map(|is_sorted| {
            let (mut draft, mut rng) = (Draft::default(), Rng::new(3));
            let tile = draft.tile(4, 7, noise);
            draft.tilemap.def_mut(tile).unwrap().offset = vec2(1.0, -2.0);
            let mut flip = || rng.range(0..2) == 0;
            let mut walls =
                layer(4, 40, |_| tile.flip_x(flip()).flip_y(flip()).flip_diagonal(flip()));
            (walls.projection, walls.offset) = (projection, vec2(3.0, -110.0));
            walls.properties.set("y_sort", is_sorted);
            let mut level = level([walls]);
            level.bounds = Rect::centered(Vec2::ZERO, Vec2::splat(256.0));
            draft.stage_level([48, 48], level).0.draw()
        });
        assert!(plain.bounds().is_some());
        sorted.expect(0, |x, y| plain.at(x, y));
    }
}
