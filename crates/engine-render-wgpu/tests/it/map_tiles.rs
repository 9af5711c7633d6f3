//! Where a map's tiles land, and in what order.

use std::sync::Arc;

use engine_core::*;
use wgpu::Backends;

use crate::gpu::Gpu;
use crate::map_stage::*;
use crate::stage::*;

/// Draws random tiles of these sizes and offsets in the cells around the origin, which are in
/// sixteen chunks, and compares that with painting them one by one as Tiled does.
#[track_caller]
fn check_order(shapes: &[(u32, u32, IVec2)], dress: impl Fn(&mut MapLayer)) {
    let (mut draft, mut rng) = (Draft::default(), Rng::new(5));
    let texel = |kind: usize, x: u32, y: u32| noise(x + 100 * kind as u32, y);
    let mut tiles = Vec::new();
    for (kind, &(width, height, offset)) in shapes.iter().enumerate() {
        tiles.push(draft.tile(width, height, |x, y| texel(kind, x, y)));
        draft.tilemap.def_mut(tiles[kind]).unwrap().offset = offset.as_vec2();
    }
    let mut layer = MapLayer::new("ground", vec2(4.0, 2.0));
    dress(&mut layer);
    let is_isometric = layer.projection == Projection::Isometric;
    let mut cells: Vec<_> = (-50..50).flat_map(|y| (-50..50).map(move |x| ivec2(x, y))).collect();
    cells.retain(|_| rng.unit() < 0.4);
    cells.sort_by_key(|&IVec2 { x, y }| match (is_isometric, layer.leftwards, layer.upwards) {
        (true, ..) => (x + y, x),
        (_, leftwards, upwards) => (if upwards { -y } else { y }, if leftwards { -x } else { x }),
    });

    let mut expected = vec![BLACK; 280 * 140];
    for cell in cells {
        let (kind, flips) = (rng.range(0..tiles.len()), rng.range(0..8usize));
        let [flip_x, flip_y, diagonal] = [1, 2, 4].map(|bit| flips & bit != 0);
        let (width, height, offset) = shapes[kind];
        // Only shapes that overlap both ways stay what they are when turned.
        let diagonal = diagonal && width > 4 && height > 2;
        layer.set_tile(cell, tiles[kind].flip_x(flip_x).flip_y(flip_y).flip_diagonal(diagonal));
        let (width, height) = if diagonal { (height, width) } else { (width, height) };
        let bottom_left = match is_isometric {
            true => ivec2((cell.x - cell.y) * 2 - 2, cell.x + cell.y + 2),
            false => ivec2(cell.x * 4, cell.y * 2 + 2),
        };
        for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
            let at = bottom_left + offset + ivec2(140 + x as i32, 70 + y as i32 - height as i32);
            let (x, y) =
                (if flip_x { width - 1 - x } else { x }, if flip_y { height - 1 - y } else { y });
            if (0..280).contains(&at.x) && (0..140).contains(&at.y) {
                expected[(at.y * 280 + at.x) as usize] =
                    if diagonal { texel(kind, y, x) } else { texel(kind, x, y) };
            }
        }
    }
    let (mut stage, _) = draft.stage([280, 140], [layer]);
    stage.put(0.0, 0.0, (Camera::default(),));
    stage.draw().expect(0, |x, y| expected[(y * 280 + x) as usize]);
}

const FITTING: (u32, u32, IVec2) = (4, 2, IVec2::ZERO);
const SHAPES: [&[(u32, u32, IVec2)]; 5] = [
    &[FITTING],
    &[FITTING, (4, 9, IVec2::ZERO)],
    &[FITTING, (11, 2, IVec2::ZERO)],
    &[FITTING, (7, 5, IVec2::ZERO), (6, 9, ivec2(-3, 4))],
    &[FITTING, (4, 2, ivec2(-90, 51))],
];

#[test]
#[ignore = "needs a GPU"]
fn flipped_oversize_and_offset_tiles_keep_each_order_across_chunks() {
    for shapes in SHAPES {
        for order in [(false, false), (true, false), (false, true), (true, true)] {
            check_order(shapes, |layer| (layer.leftwards, layer.upwards) = order);
        }
    }
}

#[test]
#[ignore = "needs a GPU"]
fn isometric_tiles_are_drawn_from_the_top_down_across_chunks() {
    for shapes in SHAPES {
        check_order(shapes, |layer| layer.projection = Projection::Isometric);
    }
}

#[test]
#[ignore = "needs a GPU"]
fn a_large_tile_shows_though_its_cell_is_chunks_out_of_view() {
    let mut draft = Draft::default();
    let mut ground = layer(2, 0, |_| MapTile::EMPTY);
    ground.set_tile(ivec2(-100, 100), draft.plain(204, GREEN));
    let (mut stage, _) = draft.stage([8, 8], [ground]);
    assert_eq!(stage.draw().bounds(), Some([0, 0, 4, 8]));
}

#[test]
#[ignore = "needs a GPU"]
fn a_map_shows_no_seams_at_any_zoom_or_place() {
    for (filter, far) in [(Filter::Linear, 0), (Filter::Nearest, 0), (Filter::Linear, 4064)] {
        let mut draft = Draft::default();
        let (green, mut ground) = (draft.plain(8, GREEN), layer(8, 0, |_| MapTile::EMPTY));
        ground.fill_tiles(IVec2::splat(far - 4), uvec2(8, 8), |cell| {
            green.flip_x(cell.x % 2 == 0).flip_diagonal(cell.y % 3 == 0)
        });
        let (mut stage, map) = draft.stage([40, 40], [ground]);
        stage.world().insert(map, Map::new(LEVEL).filter(filter));
        let camera = stage.put(0.0, 0.0, ());
        for (zoom, step) in
            [1.0, 1.5, 3.0, 4.0].into_iter().flat_map(|it| (0..64).map(move |n| (it, n)))
        {
            let at = Position(Vec2::splat(far as f32 * 8.0 + step as f32 / 64.0));
            stage.world().insert_all(camera, (at, Camera::default().zoom(zoom)));
            stage.draw().expect(0, |_, _| GREEN);
        }
    }
}

#[test]
#[ignore = "needs a GPU"]
fn a_tile_that_lies_across_two_pages_is_whole() {
    let mut draft = Draft::default();
    let sheet = draft.image(paint(8, 2100, noise));
    let tile = draft.tilemap.add_tile(TileDef::new(sheet, Region::new(0, 2040, 8, 8)));
    let ground = layer(8, 2, |cell| tile.flip_diagonal(cell.x == 1).flip_x(cell.y == 1));
    let (mut stage, _) = draft.stage([16, 16], [ground]);
    stage.draw().expect(0, |x, y| {
        let (across, down) = (if y < 8 { x % 8 } else { 7 - x % 8 }, y % 8);
        if x < 8 { noise(across, 2040 + down) } else { noise(down, 2040 + across) }
    });
}

#[test]
#[ignore = "needs a GPU"]
fn tiles_from_two_textures_of_the_atlas_mix_in_a_chunk() {
    let mut draft = Draft::default();
    let large = Arc::new(paint(1025, 1025, |x, _| noise(x, 0)));
    let id = |number: u16| AssetId::of(&number.to_string());
    let def = |number| TileDef::new(id(number), Region::new(number, 0, 1, 1));
    let tiles: Vec<_> = (0..18).map(|number| draft.tilemap.add_tile(def(number))).collect();
    let (mut stage, _) = draft.stage([18, 1], [layer(1, 18, |cell| tiles[cell.x as usize])]);
    stage.show(move |present| (0..18).for_each(|it| present.images.insert(id(it), large.clone())));
    stage.draw().expect(0, noise);
}

#[test]
#[ignore = "needs a GPU"]
fn stamps_lie_over_tiles_in_their_own_order_across_chunks() {
    let mut draft = Draft::default();
    let [red, green, blue] = [RED, GREEN, BLUE].map(|color| draft.plain(4, color));
    let mut ground = layer(4, 0, |_| MapTile::EMPTY);
    // The chunks meet at 0. The first goes into the grid, and the others change sides.
    for (x, tile) in [(-4.0, red), (-1.0, green), (-3.0, blue), (-1.0, red)] {
        ground.stamp(vec2(x, 0.0), tile, 1.0);
    }
    ground.stamp(vec2(2.0, 0.0), green, 0.2);
    let (mut stage, map) = draft.stage([10, 4], [ground]);
    stage.world().insert(map, Position(vec2(4.0, 0.0)));
    let faint = [0, 51, 0, 255];
    let row = [RED, BLUE, BLUE, RED, RED, RED, [204, 51, 0, 255], faint, faint, faint];
    stage.draw().expect(1, |x, _| row[x as usize]);
}

#[test]
#[ignore = "needs a GPU"]
fn animated_tiles_follow_game_time() {
    let mut draft = Draft::default();
    let [red, green, blue] = [RED, GREEN, BLUE].map(|color| draft.plain(1, color));
    draft.tilemap.def_mut(red).unwrap().animation = vec![(green, 40), (red, 0), (blue, 60)];
    draft.tilemap.def_mut(blue).unwrap().animation = vec![(blue, 60), (red, 60)];
    let (mut stage, _) =
        draft.stage([3, 1], [layer(1, 3, |cell| [red, green, blue][cell.x as usize])]);
    // A tick is 20 ms.
    for now in (0..300).step_by(20) {
        let first = if now % 100 < 40 { GREEN } else { BLUE };
        let row = [first, GREEN, if now % 120 < 60 { BLUE } else { RED }];
        stage.draw().expect(0, |x, _| row[x as usize]);
        stage.game_loop.step();
    }
}

#[test]
#[ignore = "needs a GPU"]
fn changed_tiles_and_their_undoing_show_though_frames_are_skipped() {
    for side in [2, 3] {
        let mut draft = Draft::default();
        let (red, blue) = (draft.plain(side, RED), draft.plain(side, BLUE));
        let mut ground = layer(2, 0, |_| MapTile::EMPTY);
        ground.fill_tiles(ivec2(-1, 0), uvec2(2, 1), |_| red);
        let (mut stage, map) = draft.stage([70, 1], [ground]);
        stage.world().insert(map, Position(vec2(2.0, -1.0)));
        let before = stage.draw();
        assert_eq!(before.bounds(), Some([0, 0, 2 + side, 1]));

        let changed = stage.world().get_mut::<Map>(map).unwrap();
        changed.set_tile("ground", ivec2(-1, 0), MapTile::EMPTY);
        changed.set_tile("ground", ivec2(32, 0), blue);
        stage.pack();
        stage.draw().expect(0, |x, _| match x {
            _ if (2..2 + side).contains(&x) => RED,
            _ if (66..66 + side).contains(&x) => BLUE,
            _ => BLACK,
        });
        stage.world().get_mut::<Map>(map).unwrap().revert();
        stage.draw().expect(0, |x, y| before.at(x, y));
    }
}

#[test]
#[ignore = "needs a GPU"]
fn a_reloaded_map_and_a_reloaded_tileset_are_drawn_anew() {
    let mut draft = Draft::default();
    let (red, blue) = (draft.plain(2, RED), draft.plain(2, BLUE));
    let (mut edited, sheet) = (draft.tilemap.clone(), draft.tilemap.def(blue).unwrap().image);
    let (mut stage, _, reload) = draft.stage_level([4, 4], level([layer(2, 2, |_| red)]));
    stage.draw().expect(0, |_, _| RED);
    edited.add_level(level([layer(2, 2, |_| blue)]));
    reload.send(edited).unwrap();
    stage.draw().expect(0, |_, _| BLUE);
    stage.show(move |present| present.images.insert(sheet, paint(9, 9, |_, _| GREEN)));
    stage.draw().expect(0, |_, _| GREEN);
}

#[test]
#[ignore = "needs a GPU"]
fn a_tileset_that_is_loading_is_not_drawn_and_one_that_failed_or_shrank_is_a_placeholder() {
    let (mut draft, sheet) = (Draft::default(), AssetId::of("late"));
    let tile = draft.tilemap.add_tile(TileDef::new(sheet, Region::new(4, 0, 4, 4)));
    let (mut stage, _) = draft.stage([4, 4], [layer(4, 1, |_| tile)]);
    let checks = |x: u32, y: u32| if x / 2 == y / 2 { MAGENTA } else { BLACK };
    assert_eq!(stage.draw().stats.tiles, 0);
    stage.show(move |present| present.images.insert_placeholder(sheet));
    stage.draw().expect(0, checks);
    stage.show(move |present| present.images.insert(sheet, paint(8, 4, |_, _| GREEN)));
    stage.draw().expect(0, |_, _| GREEN);
    stage.show(move |present| present.images.insert(sheet, paint(7, 4, |_, _| GREEN)));
    stage.draw().expect(0, checks);
    let faults = stage.faults();
    assert!(faults.len() == 1 && faults[0].contains("tile of 4×4 at (4, 0)"), "{faults:?}");
}

#[test]
#[ignore = "needs a GPU"]
fn a_new_device_draws_the_same_map_sprite_and_text() {
    let mut draft = Draft::default();
    let tile = draft.tile(4, 4, noise);
    let (mut stage, _) = draft.stage([160, 32], [layer(4, 40, |_| tile)]);
    let sprite = stage.square(4, RED);
    stage.put(2.0, 2.0, (sprite,));
    stage.put(40.0, 16.0, (Text::new("Hi"),));
    let mut gpu = Gpu::new(Backends::PRIMARY);
    stage.pack();
    let before = gpu.draw(&stage.frame, stage.shot);
    assert_eq!((before.at(0, 0), before.at(159, 31)), (RED, noise(3, 3)));
    assert!(before.pixels.contains(&WHITE));
    stage.pack();
    gpu.lose_and_draw(&stage.frame);
    Gpu::new(Backends::PRIMARY).draw(&stage.frame, stage.shot).expect(0, |x, y| before.at(x, y));
}
