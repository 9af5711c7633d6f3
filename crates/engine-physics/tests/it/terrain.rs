//! Making, changing and storing terrain. `ground` has how bodies move on it.

use engine_core::*;
use engine_physics::*;
use serde_json::json;

use crate::{Lab, assert_near};

const TILE: Vec2 = Vec2::splat(16.0);

/// How high the surface is at `x`, going by its points.
fn height_at(points: &[Vec2], x: f32) -> f32 {
    let next = points.partition_point(|point| point.x < x).max(1);
    let [a, b] = [points[next - 1], points[next]];
    -(a.y + (b.y - a.y) * (x - a.x) / (b.x - a.x))
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(made: Result<T, impl std::fmt::Display>, words: &str) {
    let error = made.map_err(|error| error.to_string()).unwrap_err();
    assert!(error.contains(words), "{error}");
}

#[test]
fn a_curve_follows_its_function_closely_with_few_points() {
    let height = |x: f32| 40.0 * math::sin(x / 70.0) + 5.0 * math::sin(x / 9.0);
    let points: Vec<_> = Terrain::curve(2000.0, 10.0, height).unwrap().points().collect();
    for x in (0..=20_000).map(|n| n as f32 / 10.0) {
        assert_near(height_at(&points, x), height(x), 0.051);
    }
    // A chord of length h sags by h²/8 times the curvature, which is at most 0.07: so h > 2.
    assert!(points.len() < 1000, "{}", points.len());

    let ramp = Terrain::curve(100.3, 10.0, |x| x / 2.0).unwrap();
    assert_eq!(ramp.points().collect::<Vec<_>>(), [Vec2::ZERO, vec2(100.3, -50.15)]);
    assert_eq!(ramp.bounds(), Rect { min: vec2(0.0, -50.15), max: vec2(100.3, 10.0) });
}

#[test]
fn the_bounds_of_a_curve_hold_a_peak_of_a_fifth_of_a_pixel_wherever_it_is() {
    let rng = &mut Rng::new(1);
    for _ in 0..200 {
        let at: f32 = rng.range(1.0..199.0);
        let spike = |x: f32| 100.0 * (1.0 - (x - at).abs() / 0.1).max(0.0);
        let terrain = Terrain::curve(200.0, 5.0, spike).unwrap();
        assert_near(terrain.bounds().min.y, -100.0, 0.05);

        let mut world = World::new();
        world.spawn((Position(Vec2::ZERO), terrain));
        let hit = Space::of(&world).ray(vec2(-50.0, -99.0), Vec2::X).first().unwrap().unwrap();
        assert_near(hit.point.x, at, 0.1);
    }
}

#[test]
fn a_peak_that_is_too_narrow_to_be_found_is_absent_unless_it_is_named() {
    let needle = |x| if x == 10.01 { 80.0 } else { 0.0 };
    for (peaks, top) in [(&[][..], 0.0), (&[10.01], -80.0)] {
        let terrain = Terrain::curve_through(20.0, 5.0, peaks, needle).unwrap();
        assert_eq!(terrain.bounds().min.y, top);
        let mut world = World::new();
        world.spawn((Position(Vec2::ZERO), terrain));
        let hit = Space::of(&world).ray(vec2(-5.0, -40.0), Vec2::X).first().unwrap();
        assert_eq!(hit.is_some(), top < 0.0);
    }
}

#[test]
fn bad_lines_are_refused_with_their_cause() {
    let hole = |x| if x == 12.5 { f32::NAN } else { 0.0 };
    assert_refused(Terrain::curve(100.0, 5.0, hole), "at x = 12.5 the height is NaN");
    assert_refused(Terrain::curve(1e9, 5.0, |_| 0.0), "the width is 1000000000.0");
    assert_refused(Terrain::curve(f32::NAN, 5.0, |_| 0.0), "the width is NaN");
    assert_refused(Terrain::curve(100.0, 0.0, |_| 0.0), "the depth is 0.0");
    assert_refused(Terrain::curve_through(100.0, 5.0, &[101.0], |_| 0.0), "a peak is at x = 101.0");
    assert_refused(Terrain::chain([Vec2::ONE; 3]), "two different points");
    assert_refused(Terrain::chain([Vec2::ONE, Vec2::INFINITY]), "point 1's x is inf");
    assert_refused(Terrain::chain(std::iter::repeat(Vec2::ONE)), "more than 2000000 points");

    let mut lab = Lab::new();
    let mut spawn = |terrain| lab.0.world_mut().try_spawn((Position(Vec2::ZERO), terrain));
    assert_refused(spawn(Terrain::segment(Vec2::ONE, Vec2::ONE)), "the segment's length is 0.0");
    assert_refused(spawn(Terrain::segment(Vec2::NAN, Vec2::ONE)), "the start's x is NaN");
    assert_refused(spawn(Terrain::slope(Vec2::ZERO, Vec2::X)), "the slope's height is 0.0");
    assert_refused(spawn(Terrain::slope(Vec2::ZERO, Vec2::ONE).friction(-1.0)), "the friction");
}

#[test]
fn bad_grids_are_refused_with_their_cause() {
    assert_refused(TileGrid::new(Vec2::ZERO, UVec2::ONE), "the tiles' width is 0.0");
    assert_refused(TileGrid::new(TILE, uvec2(4097, 4096)), "4097 by 4096");
    assert_refused(TileGrid::new(TILE, UVec2::MAX), "at most 16777216");
    assert_refused(TileGrid::from_rows(TILE, [""]), "0 by 1");
    assert_refused(TileGrid::from_rows(TILE, ["99999999999999#"]), "65536 a side");
    assert_refused(TileGrid::from_rows(TILE, std::iter::repeat("#")), "65536 a side");
    assert_refused(TileGrid::from_rows(TILE, ["###", "2.x"]), "row 1 has 'x' in column 2");
    assert_refused(TileGrid::from_rows(TILE, ["#3"]), "row 0 ends in a count");
    assert_refused(
        TileGrid::from_rows_with(TILE, ["#"], [('1', Tile::Solid)]),
        "digits are counts",
    );
    let tall = Tile::Slope { left: 0.0, right: 16.0 };
    assert_refused(TileGrid::from_rows_with(TILE, ["a"], [('a', tall)]), "'a', `right` is 16.0");

    let mut grid = TileGrid::new(TILE, uvec2(300, 1)).unwrap();
    let step = |n: i32| Tile::Slope { left: n as f32 / 300.0, right: 0.5 };
    (0..255).for_each(|x| grid.set(ivec2(x, 0), step(x)).unwrap());
    let before = grid.clone();
    assert_refused(grid.set(ivec2(255, 0), step(255)), "255 different tiles");
    assert_refused(grid.set(ivec2(0, -1), Tile::Solid), "outside the grid, which is 300 by 1");
    assert_refused(
        grid.set(IVec2::ZERO, Tile::Ceiling { left: f32::NAN, right: 0.0 }),
        "`left` is NaN",
    );
    assert_eq!(grid, before);
    // The last of its kind makes room for another.
    grid.set(ivec2(7, 0), step(255)).unwrap();
    assert_eq!(Value::of(&grid).unwrap().to::<TileGrid>().unwrap().get(ivec2(7, 0)), step(255));
}

#[test]
fn rows_of_text_give_their_tiles_and_all_outside_them_is_empty() {
    let grid = TileGrid::from_rows(vec2(16.0, 8.0), [r" -/\", "70#"]).unwrap();
    assert_eq!(grid.size(), uvec2(70, 2));
    let (up, down) = (Tile::Slope { left: 0.0, right: 1.0 }, Tile::Slope { left: 1.0, right: 0.0 });
    let top = [-1, 0, 1, 2, 3, 4].map(|x| grid.get(ivec2(x, 0)));
    assert_eq!(top, [Tile::Empty, Tile::Empty, Tile::OneWay, up, down, Tile::Empty]);
    assert_eq!([69, 70].map(|x| grid.get(ivec2(x, 1))), [Tile::Solid, Tile::Empty]);
    assert_eq!(grid.cell_at(vec2(-0.5, 8.0)), ivec2(-1, 1));
    for far in [Vec2::NAN, Vec2::splat(1e30), Vec2::NEG_INFINITY] {
        assert_eq!(grid.get(grid.cell_at(vec2(far.x, 12.0))), Tile::Empty);
    }
}

#[test]
fn a_huge_grid_is_shared_by_its_copies_and_saved_in_few_bytes() {
    let rows = (0..4096).map(|row| if row < 100 { "4096." } else { "4096#" });
    let mut grid = TileGrid::from_rows(TILE, rows).unwrap();
    let mut copy = None;
    assert_eq!(allocation_counter::measure(|| copy = Some(grid.clone())).count_total, 0);
    let dug = allocation_counter::measure(|| grid.set(ivec2(70, 200), Tile::Empty).unwrap());
    // A pointer to each of 4,096 chunks, and one chunk of 4,096 cells.
    assert!(dug.bytes_total < 4096 * 10, "{dug:?}");
    assert_eq!(copy.unwrap().get(ivec2(70, 200)), Tile::Solid);

    let text = serde_json::to_string(&grid).unwrap();
    assert!(text.len() < 4096 * 9 && text.contains("\"70#.4025#\""), "{}", text.len());
}

#[test]
fn a_tile_that_is_dug_away_drops_the_sleeper_on_it_and_a_rollback_puts_both_back() {
    let mut lab = Lab::new();
    let grid = TileGrid::from_rows(TILE, ["###", "###"]).unwrap();
    let ground = lab.0.world_mut().spawn((Position(Vec2::ZERO), Terrain::tiles(grid)));
    let ball = lab.dynamic(vec2(24.0, -4.0), Vec2::ZERO, Collider::circle(4.0));
    lab.run(120);
    assert!(lab.0.world().get::<Body>(ball).unwrap().is_asleep());
    let (snapshot, hash) = (lab.0.snapshot(), lab.0.state_hash());

    let grid = lab.0.world_mut().get_mut::<Terrain>(ground).unwrap().grid_mut().unwrap();
    grid.set(ivec2(1, 0), Tile::Empty).unwrap();
    assert_ne!(lab.0.state_hash(), hash);
    lab.run(60);
    assert_near(lab.at(ball).y, 12.0, 0.1);

    lab.0.restore(&snapshot);
    assert_eq!(lab.0.state_hash(), hash);
    lab.run(60);
    assert_near(lab.at(ball).y, -4.0, 0.1);
}

#[test]
fn every_kind_is_stored_in_its_documented_shape() {
    let (a, b) = (Vec2::ZERO, vec2(8.0, -4.0));
    let half = Tile::Slope { left: 0.5, right: 0.5 };
    let grid = TileGrid::from_rows_with(TILE, ["h", "####"], [('h', half)]).unwrap();
    let legend = json!({"a": {"Slope": {"left": 0.5, "right": 0.5}}});
    for (terrain, outline) in [
        (Terrain::segment(a, b), json!({"Segment": {"from": a, "to": b}})),
        (Terrain::slope(a, b), json!({"Slope": {"from": a, "to": b}})),
        (Terrain::chain([a, b]).unwrap(), json!({"Chain": {"points": [a, b]}})),
        (
            Terrain::curve(8.0, 2.0, |x| x / 2.0).unwrap(),
            json!({"Curve": {"points": [a, b], "depth": 2.0}}),
        ),
        (
            Terrain::tiles(grid),
            json!({"Tiles": {"tile_size": TILE, "rows": ["a3.", "4#"], "legend": legend}}),
        ),
    ] {
        assert_eq!(serde_json::to_value(&terrain).unwrap()["outline"], outline);
        let written: Value = serde_json::from_value(json!({"outline": outline})).unwrap();
        assert_eq!(written.to_exactly::<Terrain>().unwrap(), terrain);
    }
    let read = |outline| serde_json::from_value::<Terrain>(json!({"outline": outline}));
    assert_refused(
        read(json!({"Curve": {"points": [b, a], "depth": 2}})),
        "point 1 is not to the right",
    );
    assert_refused(read(json!({"Chain": {"points": []}})), "two different points");
    assert_refused(read(json!({"Tiles": {"tile_size": TILE, "rows": ["?"]}})), "row 0 has '?'");
}

#[test]
fn a_game_that_changes_its_tiles_survives_saves_and_rollbacks() {
    let build = |world: &mut World, _: &mut Ctx| {
        let grid = TileGrid::from_rows(TILE, ["8#"; 4]).unwrap();
        for terrain in [
            Terrain::tiles(grid),
            Terrain::curve(128.0, 8.0, |x| 9.0 * math::sin(x / 12.0) - 90.0).unwrap(),
            Terrain::chain([vec2(0.0, -60.0), vec2(0.0, 120.0), vec2(128.0, 120.0)]).unwrap(),
            Terrain::slope(vec2(0.0, -30.0), vec2(40.0, 0.0)),
        ] {
            world.spawn((Position(Vec2::ZERO), terrain));
        }
        for x in [10.0, 50.0, 90.0] {
            world.spawn((Position(vec2(x, -40.0)), Body::dynamic(), Collider::circle(4.0)));
        }
    };
    let erode = |world: &mut World, ctx: &mut Ctx| {
        for grid in world.query::<&mut Terrain>().into_iter().filter_map(Terrain::grid_mut) {
            let worn = Tile::Slope { left: ctx.rng.unit(), right: ctx.rng.unit() };
            let cell = ivec2(ctx.rng.range(0..8), ctx.rng.range(0..4));
            grid.set(cell, if ctx.rng.chance(0.5) { worn } else { Tile::Empty }).unwrap();
        }
    };
    let game = || {
        Game::new("Erosion").plugin(Physics::default()).on_start(build).system(Phase::Update, erode)
    };
    Harness::new(game()).check_saves(120).unwrap();
    Harness::new(game()).check_determinism(120).unwrap();
}
