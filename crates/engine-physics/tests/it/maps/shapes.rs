//! What is solid, and where.

use super::*;

/// By the even-odd rule, unless the point is too near an edge to say.
fn is_inside(points: &[Vec2], point: Vec2) -> Option<bool> {
    let edges = points.iter().zip(points.iter().cycle().skip(1));
    edges.into_iter().try_fold(false, |inside, (&a, &b)| {
        let along = ((point - a).dot(b - a) / (b - a).length_squared()).clamp(0.0, 1.0);
        let crosses = (a.y > point.y) != (b.y > point.y)
            && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x);
        (point.distance(a.lerp(b, along)) > 0.05).then_some(inside ^ crosses)
    })
}

#[test]
fn boxes_and_slopes_a_pixel_off_are_the_tiles_of_one_grid() {
    let mut tiles = Tilemap::new();
    let slope = tile(&mut tiles, [polygon(&[[0.3, 15.2], [16.6, 16.0], [15.0, -0.9]])]);
    let mut plank = rect([0.0, 0.4, 15.7, 6.0]);
    plank.properties.set("one_way", true);
    let cases = [
        (tile(&mut tiles, [rect([0.18, 1.0, 15.1, 15.6])]), Tile::Solid),
        (tile(&mut tiles, [rect([-1.0, 7.0, 17.0, 9.0])]), Tile::Slope { left: 0.5, right: 0.5 }),
        (
            tile(&mut tiles, [rect([0.0, 0.0, 16.0, 4.2])]),
            Tile::Ceiling { left: 0.25, right: 0.25 },
        ),
        (slope, Tile::Slope { left: 0.0, right: 1.0 }),
        (slope.flip_x(true), Tile::Slope { left: 1.0, right: 0.0 }),
        (slope.flip_y(true), Tile::Ceiling { left: 0.0, right: 1.0 }),
        (slope.flip_diagonal(true).flip_x(true), Tile::Slope { left: 1.0, right: 0.0 }),
        (
            tile(
                &mut tiles,
                [polygon(&[[0., 8.], [8., 4.], [16., 0.], [16., 16.], [0., 16.], [0., 8.]])],
            ),
            Tile::Slope { left: 0.5, right: 1.0 },
        ),
        (tile(&mut tiles, [plank]), Tile::OneWay),
        (tile(&mut tiles, []), Tile::Empty),
    ];
    let lab = Lab::on(level(tiles, [row("ground", cases.map(|case| case.0))]));
    let [terrain] = lab.terrains().try_into().unwrap();
    for (x, (_, expected)) in (0..).zip(cases) {
        assert_eq!(terrain.grid().unwrap().get(ivec2(x, 0)), expected, "column {x}");
    }
}

#[test]
fn a_concave_shape_is_solid_just_where_it_is_drawn_under_every_flip() {
    let hook = [[0., 0.], [12., 3.], [5., 5.], [4., 12.], [16., 11.], [16., 16.], [0., 16.]];
    let mut tiles = Tilemap::new();
    let plain = tile(&mut tiles, [polygon(&hook)]);
    let flips = |n: i32| [1, 2, 4].map(|bit| n & bit != 0);
    let flipped = |[x, y, diagonal]: [bool; 3]| plain.flip_x(x).flip_y(y).flip_diagonal(diagonal);
    let mut layer = row("ground", (0..8).map(flips).map(flipped));
    layer.offset = vec2(5.0, -40.0);
    let (lab, mut rng) = (Lab::on(level(tiles, [layer])), Rng::new(1));
    for n in 0..8 {
        let [flip_x, flip_y, diagonal] = flips(n);
        let corners = hook.map(|[x, y]| {
            let [x, y] = if diagonal { [y, x] } else { [x, y] };
            vec2(if flip_x { 16.0 - x } else { x }, if flip_y { 16.0 - y } else { y })
        });
        for _ in 0..300 {
            let point = vec2(rng.range(0.1..15.9), rng.range(0.1..15.9));
            let Some(expected) = is_inside(&corners, point) else { continue };
            assert_eq!(
                lab.is_solid(point + vec2(5.0 + 16.0 * n as f32, -40.0)),
                expected,
                "{n} {point}"
            );
        }
    }
}

#[test]
fn any_star_is_filled_exactly_and_stops_every_ray_on_its_outline() {
    let mut rng = Rng::new(2);
    for _ in 0..60 {
        let count: u8 = rng.range(4..40);
        let corner = |n| Vec2::from_angle(f32::from(n) * std::f32::consts::TAU / f32::from(count));
        let corners: Vec<_> =
            (0..count).map(|n| (corner(n) * rng.range(30.0..200.0)).round()).collect();
        let mut layer = MapLayer::new("Collision", CELL);
        layer.objects.push(MapObject::new("", ObjectShape::Polygon(corners.clone())));
        let lab = Lab::on(level(Tilemap::new(), [layer]));
        for _ in 0..100 {
            let point = vec2(rng.range(-200.0..200.0), rng.range(-200.0..200.0));
            assert!(
                is_inside(&corners, point).is_none_or(|it| it == lab.is_solid(point)),
                "{point} {corners:?}"
            );
            let from = rng.direction() * 300.0;
            let hit = lab.ray(from, -from).unwrap();
            assert_eq!(is_inside(&corners, hit.point), None, "{from} {corners:?}");
            let ball =
                Space::of(lab.0.world()).circle(from, 3.0).along(-from).first().unwrap().unwrap();
            assert!(ball.distance < hit.distance - 2.99, "{from} {corners:?}");
        }
    }
}

#[test]
fn ellipses_thin_shapes_and_several_shapes_keep_their_outlines() {
    let mut tiles = Tilemap::new();
    let all = [
        tile(&mut tiles, [boxed(ObjectShape::Ellipse, [0.0, 4.0, 16.0, 12.0])]),
        tile(&mut tiles, [rect([7.0, 3.0, 2.0, 13.0])]),
        tile(&mut tiles, [rect([0.0, 12.0, 16.0, 4.0]), rect([8.0, 4.0, 8.0, 8.0])]),
        tile(&mut tiles, [boxed(ObjectShape::Capsule, [0.0, 10.0, 16.0, 6.0])]),
    ];
    let lab = Lab::on(level(tiles, [row("ground", all)]));
    // Half way out, an ellipse has √¾ of its height.
    crate::assert_near(lab.top(12.0).unwrap(), 10.0 - 6.0 * 0.75_f32.sqrt(), 0.06);
    let tops = [8.0, 22.0, 24.0, 36.0, 44.0, 52.0].map(|x| lab.top(x));
    assert_eq!(tops, [Some(4.0), None, Some(3.0), Some(12.0), Some(4.0), Some(10.0)]);
}

#[test]
fn marks_on_tiles_come_before_those_on_layers_and_backdrops_do_not_collide() {
    let mut tiles = Tilemap::new();
    let all = [
        block(&mut tiles),
        tile(&mut tiles, []),
        tile(&mut tiles, []),
        block(&mut tiles),
        tile(&mut tiles, []),
    ];
    tiles.def_mut(all[2]).unwrap().properties.set("collides", true);
    tiles.def_mut(all[3]).unwrap().properties.set("solid", false);
    tiles.def_mut(all[4]).unwrap().class = "bridge".into();
    let rows = |change: fn(&mut MapLayer), mark: fn(Map) -> Map| {
        let mut layer = row("ground", all);
        change(&mut layer);
        let lab = Lab::marked(level(tiles.clone(), [layer]), mark);
        let symbol = |x| match lab.terrains().first().map(|it| it.grid().unwrap().get(ivec2(x, 0)))
        {
            Some(Tile::Solid) => '#',
            Some(Tile::OneWay) => '-',
            _ => '.',
        };
        String::from_iter((0..5).map(symbol))
    };
    assert_eq!(rows(|_| {}, |map| map), "#.#..");
    assert_eq!(rows(|layer| layer.visible = false, |map| map.one_way("bridge")), "#.#.-");
    assert_eq!(rows(|_| {}, |map| map.solid("ground")), "###.#");
    assert_eq!(rows(|layer| layer.class = "OneWay".into(), |map| map), "--#.-");
    assert_eq!(rows(|layer| _ = layer.properties.set("solid", false), |map| map), ".....");
    assert_eq!(rows(|layer| layer.parallax.x = 0.5, |map| map), ".....");
}

#[test]
fn the_game_says_which_values_are_solid_by_name_group_or_number() {
    let mut tiles = Tilemap::new();
    let mut layer = row("Collisions", [tile(&mut tiles, []); 6]);
    layer.legend = vec![
        ValueDef::new(1, "dirt"),
        ValueDef::new(2, "ladder"),
        ValueDef::new(3, "stone"),
        ValueDef::new(4, ""),
    ];
    layer.legend[2].group = "walls".into();
    layer.fill_values(IVec2::ZERO, uvec2(5, 1), |cell| cell.x as u32);
    let tilemap = level(tiles, [layer]);
    let solid = |mark| {
        let lab = Lab::marked(tilemap.clone(), mark);
        Vec::from_iter((0..6_u8).filter(|&x| lab.top(f32::from(x) * 16.0 + 8.0).is_some()))
    };
    assert_eq!(solid(|map| map), [0_u8; 0]);
    assert_eq!(solid(|map| map.solid("dirt").solid("walls").solid("4")), [1, 3, 4]);
    assert_eq!(solid(|map| map.solid("Collisions")), [1, 2, 3, 4]);
}

#[test]
fn the_objects_of_a_collision_layer_collide_unless_a_prefab_stands_in_for_them() {
    let (mut tiles, mut layer) = (Tilemap::new(), MapLayer::new("collisions", CELL));
    let mut objects = [
        MapObject::new(
            "",
            ObjectShape::Polyline(vec![Vec2::ZERO, vec2(40.0, -20.0), vec2(60.0, -20.0)]),
        ),
        rect([100.0, 10.0, 30.0, 8.0]),
        rect([200.0, 0.0, 64.0, 32.0]),
        rect([300.0, 0.0, 20.0, 40.0]),
    ];
    objects[1].class = "one_way".into();
    objects[2].tile = tile(&mut tiles, [rect([0.0, 8.0, 4.0, 8.0])]).flip_x(true);
    objects[3].class = "crate".into();
    (layer.objects, layer.offset) = (objects.into(), vec2(0.0, 100.0));
    let fitted = Prefab::new().with(FitToObject).with(Collider::rect(Vec2::ONE).sensor());
    let mut lab = Lab::of(
        game(level(tiles, [layer]), |map| map)
            .prefabs(PrefabPack::new("all").prefab("crate", fitted)),
    );
    lab.run(1);
    let tops = [20.0, 50.0, 110.0, 240.0, 250.0, 310.0].map(|x| lab.top(x));
    assert_eq!(tops, [Some(90.0), Some(80.0), Some(110.0), None, Some(116.0), None]);
    assert!(
        lab.ray(vec2(110.0, 200.0), Vec2::NEG_Y).is_none()
            && lab.ray(vec2(20.0, 200.0), Vec2::NEG_Y).is_some()
    );
    let fitted = lab.0.world().read::<&Collider>().first().copied();
    assert_eq!((fitted, lab.faults()), (Some(Collider::rect(vec2(20.0, 40.0)).sensor()), vec![]));
}

#[test]
fn ice_and_spikes_get_terrains_of_their_own() {
    let mut tiles = Tilemap::new();
    let all = [(); 3].map(|()| block(&mut tiles));
    tiles.def_mut(all[1]).unwrap().properties.set("friction", 0.05);
    tiles.def_mut(all[2]).unwrap().properties.set("sensor", true);
    let mut layer = row("ground", all);
    layer.properties.set("friction", 0.8);
    let lab = Lab::on(level(tiles, [layer]));
    let under = |x| lab.0.world().get::<Terrain>(lab.ray(vec2(x, -9.0), Vec2::Y)?.entity);
    for (x, friction) in [(8.0, 0.8), (24.0, 0.05)] {
        assert_eq!(under(x), Some(&under(x).unwrap().clone().friction(friction)));
    }
    assert!(under(40.0).is_none() && lab.terrains().iter().any(|it| it.is_sensor()));
}

#[test]
fn an_infinite_map_collides_on_both_sides_of_its_origin_and_far_from_it() {
    let (mut tiles, mut layer) = (Tilemap::new(), MapLayer::new("ground", CELL));
    let (block, cells) =
        (block(&mut tiles), [ivec2(-1, -1), ivec2(0, 0), ivec2(-70_000, 9000), ivec2(5000, -5000)]);
    cells.iter().for_each(|&cell| layer.set_tile(cell, block));
    let lab = Lab::on(level(tiles, [layer]));
    for middle in cells.map(|cell| cell.as_vec2() * 16.0 + 8.0) {
        assert!(lab.is_solid(middle) && !lab.is_solid(middle + vec2(16.0, 0.0)), "{middle}");
    }
}

#[test]
fn the_solid_cells_of_an_isometric_layer_are_diamonds() {
    let (mut tiles, mut layer, mut rng) =
        (Tilemap::new(), MapLayer::new("walls", vec2(32.0, 16.0)), Rng::new(3));
    // A cube, with its base traced a little off.
    let mut cube = TileDef::new(AssetId::of("tiles"), Region::new(0, 0, 32, 32));
    cube.shapes.push(polygon(&[[16.0, 16.4], [31.3, 24.0], [16.0, 32.0], [0.0, 23.5]]));
    let kinds = [MapTile::EMPTY, tiles.add_tile(cube), tile(&mut tiles, [])];
    (layer.projection, layer.offset) = (Projection::Isometric, vec2(100.0, 0.0));
    layer.fill_tiles(ivec2(-8, -8), uvec2(48, 16), |_| kinds[rng.range(0..3_u32) as usize]);
    let lab = Lab::marked(level(tiles, [layer.clone()]), |map| map.solid("walls"));
    for _ in 0..3000 {
        let cell = ivec2(rng.range(-9..41), rng.range(-9..9));
        let [x, y] = cell.to_array().map(|n| n as f32 + rng.range(0.01..0.99));
        let point = vec2(100.0 + (x - y) * 16.0, (x + y) * 8.0);
        assert_eq!(lab.is_solid(point), !layer.tile(cell).is_empty(), "{cell}");
    }
}

#[test]
fn shapes_that_cannot_be_filled_are_reported_and_do_no_harm() {
    let mut layer = MapLayer::new("solid", CELL);
    layer.objects = vec![
        polygon(&[[0.0, 0.0], [40.0, 40.0], [40.0, 0.0], [0.0, 40.0]]),
        polygon(&[[0.0, f32::NAN], [1.0, 1.0], [2.0, 0.0]]),
        polygon(&[]),
        rect([100.0, 0.0, 0.0, 0.0]),
        rect([200.0, 7.0, 30.0, 0.0]),
    ];
    layer.objects[4].properties.set("friction", -1);
    let mut lab = Lab::of(game(level(Tilemap::new(), [layer]), |map| map));
    lab.run(2);
    let faults = lab.faults();
    for (fault, words) in
        faults.iter().zip(["crosses itself", "does not collide", "friction is -1"])
    {
        assert!(
            fault.contains(words) && fault.contains("\"level\"") && fault.contains("\"solid\""),
            "{fault}"
        );
    }
    assert_eq!(
        (faults.len(), [10.0, 100.0, 210.0].map(|x| lab.top(x))),
        (3, [Some(10.0), None, Some(7.0)])
    );
}

#[test]
fn shapes_past_the_limit_are_reported_before_they_take_memory() {
    // 500 posts in each of 1,024 cells of 40 layers would be 20 million pieces, and 1.4 GB.
    let mut tiles = Tilemap::new();
    let posts = tile(&mut tiles, vec![rect([3.0, 3.0, 2.0, 9.0]); 500]);
    let mut layer = MapLayer::new("", CELL);
    layer.fill_tiles(IVec2::ZERO, uvec2(32, 32), |_| posts);
    let mut lab = Lab::of(game(level(tiles, vec![layer; 40]), |map| map));
    assert!(allocation_counter::measure(|| lab.run(1)).bytes_max < 250 << 20);
    let [fault] = lab.faults().try_into().unwrap();
    assert!(fault.contains("over 1000000 convex pieces"), "{fault}");
}

/// A level that has these objects, all solid, and its faults.
fn with_solids(objects: impl IntoIterator<Item = MapObject>) -> (Lab, Vec<String>) {
    let mut layer = MapLayer::new("solid", CELL);
    layer.objects.extend(objects);
    let mut lab = Lab::of(game(level(Tilemap::new(), [layer]), |map| map));
    lab.run(1);
    let faults = lab.faults();
    (lab, faults)
}

#[test]
fn a_polygon_is_filled_up_to_10000_corners_and_then_hollow() {
    for (corners, is_filled) in [(10_000, true), (10_001, false)] {
        let saw = (0..corners - 2).map(|n| [n as f32, (n % 2) as f32]);
        let points = Vec::from_iter(saw.chain([[(corners - 3) as f32, 50.0], [0.0, 50.0]]));
        let (lab, faults) = with_solids([polygon(&points)]);
        assert_eq!(lab.is_solid(vec2(500.5, 25.0)), is_filled);
        assert_eq!(faults.iter().any(|it| it.contains("is hollow")), !is_filled, "{faults:?}");
    }
}

#[test]
fn a_65th_surface_is_reported_and_still_collides() {
    let (lab, faults) = with_solids((0..65).map(|n| {
        let mut stone = rect([n as f32 * 20.0, 0.0, 10.0, 10.0]);
        stone.properties.set("friction", f64::from(n) / 100.0);
        stone
    }));
    assert!(faults.len() == 1 && faults[0].contains("at most 64 different"), "{faults:?}");
    assert_eq!((lab.terrains().len(), lab.top(64.0 * 20.0 + 5.0)), (64, Some(0.0)));
}
