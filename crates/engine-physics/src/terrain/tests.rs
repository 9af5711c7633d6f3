//! The pieces of every kind of terrain, held against the same pieces with no neighbours.

use engine_core::{Rect, Rng, Vec2, ivec2, math, uvec2, vec2};

use super::{Terrain, Tile, TileGrid};
use crate::convex::tests::{any_shape, any_vector, point, round_box};
use crate::convex::{Convex, cast, separation};
use crate::geometry::RoundBox;

const EVERYWHERE: Rect = Rect { min: Vec2::NEG_INFINITY, max: Vec2::INFINITY };
const TILE: Vec2 = Vec2::splat(16.0);

fn pieces(terrain: &Terrain, position: Vec2, area: Rect) -> Vec<Convex> {
    let mut pieces = Vec::new();
    terrain.pieces(position, area, &mut |piece| pieces.push(piece));
    pieces
}

fn alone(mut piece: Convex) -> Convex {
    (piece.hidden, piece.onward) = (0, [Vec2::ZERO; 4]);
    piece
}

fn any_tile(rng: &mut Rng) -> Tile {
    let [left, right] = [(); 2].map(|()| rng.range(0..3) as f32 / 2.0);
    let (slope, ceiling) = (Tile::Slope { left, right }, Tile::Ceiling { left, right });
    *rng.pick(&[Tile::Solid, Tile::Solid, Tile::OneWay, slope, slope, ceiling]).unwrap()
}

/// About 160 px square, from the position.
fn any_terrain(rng: &mut Rng, is_neat: bool) -> Terrain {
    match rng.range(0..5) {
        0 => {
            let mut points = [(); 9].map(|()| any_vector(rng, 80.0, is_neat) + 80.0);
            points[8] = points[if rng.chance(0.5) { 0 } else { 8 }];
            Terrain::chain(points).unwrap()
        }
        1 => {
            let (size, pitch) = (rng.range(1.0..30.0), rng.range(3.0..30.0));
            Terrain::curve(160.0, 8.0, |x| size * math::sin(x / pitch) - 80.0).unwrap()
        }
        kind => {
            let mut grid = TileGrid::new(TILE, uvec2(10, 10)).unwrap();
            for _ in 0..rng.range(10..90) {
                let tile = if kind == 2 { Tile::Solid } else { any_tile(rng) };
                grid.set(ivec2(rng.range(0..10), rng.range(0..10)), tile).unwrap();
            }
            Terrain::tiles(grid)
        }
    }
}

fn first_hit(terrain: &Terrain, position: Vec2, shape: &RoundBox, motion: Vec2) -> (f32, Vec2) {
    let mut first = (f32::INFINITY, Vec2::ZERO);
    terrain.pieces_along(position, shape, motion, f32::INFINITY, &mut |piece| {
        if let Some(impact) = cast(shape, motion, first.0, &piece) {
            first = (impact.time, impact.normal);
        }
        first.0
    });
    first
}

#[test]
fn knowing_their_neighbours_lets_nothing_through_the_pieces() {
    let rng = &mut Rng::new(1);
    let mut hits = 0;
    for n in 0..600 {
        let is_neat = n % 2 == 0;
        let (terrain, position) = (any_terrain(rng, is_neat), any_vector(rng, 300.0, is_neat));
        let all = pieces(&terrain, position, EVERYWHERE);
        for _ in 0..100 {
            let centre = position + any_vector(rng, 120.0, is_neat) + 80.0;
            let (shape, motion) = (any_shape(rng, centre, is_neat), any_vector(rng, 10.0, is_neat));
            if all.iter().any(|&piece| separation(&shape, &alone(piece)).gap < 0.01) {
                continue;
            }
            // Where a ray only grazes a joint, to pass and to hit are both right.
            let earliest = |nudge: Vec2| {
                let shape = RoundBox { min: shape.min + nudge, max: shape.max + nudge, ..shape };
                let impacts = all
                    .iter()
                    .filter_map(|&piece| cast(&shape, motion, f32::INFINITY, &alone(piece)));
                impacts.map(|impact| impact.time).fold(f32::INFINITY, f32::min)
            };
            let aside = motion.perp().normalize_or_zero() * 0.002;
            let times = [Vec2::ZERO, aside, -aside].map(earliest);
            let (found, _) = first_hit(&terrain, position, &shape, motion);
            let slack = 0.01 / motion.length().max(1e-3);
            let is_right =
                times.iter().any(|&time| found <= time + slack) && found >= times[0] - slack;
            assert!(
                is_right,
                "{found} {times:?} {n} {shape:?} {motion} {position} {:?}",
                terrain.grid().map(serde_json::to_string)
            );
            hits += u32::from(found.is_finite());
        }
    }
    assert!(hits > 8_000, "{hits}");
}

#[test]
fn a_shape_that_has_just_sunk_in_is_always_pushed_out_and_never_far() {
    let rng = &mut Rng::new(2);
    let mut hits = 0;
    for n in 0..2_000 {
        let terrain = any_terrain(rng, false);
        let all = pieces(&terrain, Vec2::ZERO, EVERYWHERE);
        for _ in 0..100 {
            let (centre, motion) = (any_vector(rng, 120.0, false) + 80.0, rng.direction());
            let size = rng.range(2.0..12.0);
            let (half, radius) =
                if rng.chance(0.5) { (Vec2::splat(size), 0.0) } else { (Vec2::ZERO, size) };
            let (time, normal) =
                first_hit(&terrain, Vec2::ZERO, &round_box(centre, half, radius), motion);
            if time == 0.0 || time == f32::INFINITY {
                continue;
            }
            let sunk = round_box(centre + motion * time - normal * 0.02, half, radius);
            let pushes =
                all.iter().map(|piece| separation(&sunk, piece)).filter(|push| !push.hidden);
            let deepest = pushes.min_by(|a, b| a.gap.total_cmp(&b.gap)).unwrap();
            assert!(
                (-0.3..0.0).contains(&deepest.gap),
                "{deepest:?} {n} {sunk:?} {:?}",
                terrain.grid().map(serde_json::to_string)
            );
            hits += 1;
        }
    }
    assert!(hits > 5_000, "{hits}");
}

#[test]
fn a_shape_that_is_deep_in_a_curve_always_has_a_way_out() {
    let rng = &mut Rng::new(5);
    for _ in 0..200 {
        let (size, pitch) = (rng.range(1.0..30.0), rng.range(3.0..30.0));
        let height = |x: f32| size * math::sin(x / pitch);
        let all = pieces(&Terrain::curve(160.0, 40.0, height).unwrap(), Vec2::ZERO, EVERYWHERE);
        for _ in 0..100 {
            let x = rng.range(20.0..140.0);
            let centre = vec2(x, rng.range(0.1..30.0) - height(x));
            let shape = any_shape(rng, centre, false);
            let mut pushes = all.iter().map(|piece| separation(&shape, piece));
            assert!(pushes.any(|push| !push.hidden && push.gap < 0.0), "{shape:?} {size} {pitch}");
        }
    }
}

/// Straight surfaces through the origin that are made of many pieces, and their directions.
fn straight_runs() -> Vec<(Terrain, Vec2, Vec2)> {
    let legend = [
        ('a', Tile::Slope { left: 0.0, right: 0.5 }),
        ('b', Tile::Slope { left: 0.5, right: 1.0 }),
        ('c', Tile::Ceiling { left: 0.0, right: 1.0 }),
    ];
    let tiles =
        |rows: &[&str]| Terrain::tiles(TileGrid::from_rows_with(TILE, rows, legend).unwrap());
    let chain = Terrain::chain((-9..9).map(|n| vec2(8.0, -6.0) * n as f32)).unwrap();
    let peaks: Vec<f32> = (0..16).map(|n| 8.0 * n as f32).collect();
    let curve = Terrain::curve_through(128.0, 4.0, &peaks, |x| 0.75 * x).unwrap();
    vec![
        (tiles(&["8#", "8#"]), vec2(-64.0, 0.0), Vec2::X),
        (tiles(&["8#"]), vec2(-64.0, -16.0), Vec2::NEG_X),
        (tiles(&["8-"]), vec2(-64.0, 0.0), Vec2::X),
        (tiles(&["#"; 8]), vec2(-16.0, -64.0), Vec2::Y),
        (
            tiles(&["5./", "4./#", "3./##", "../3#", "./4#", "/5#"]),
            Vec2::splat(-48.0),
            vec2(1.0, -1.0),
        ),
        (
            tiles(&["c5#", ".c4#", "..c3#", "3.c##", "4.c#", "5.c"]),
            Vec2::splat(-48.0),
            vec2(-1.0, -1.0),
        ),
        (tiles(&["6.ab", "4.ab##", "..ab4#", "ab6#"]), vec2(-64.0, -32.0), vec2(2.0, -1.0)),
        (chain.clone(), Vec2::ZERO, vec2(4.0, -3.0)),
        (chain, Vec2::ZERO, vec2(-4.0, 3.0)),
        (curve, vec2(-64.0, 48.0), vec2(4.0, -3.0)),
    ]
}

#[test]
fn along_a_straight_run_of_pieces_every_push_is_square_to_it_and_no_cast_catches() {
    for (n, (terrain, position, along)) in straight_runs().into_iter().enumerate() {
        let (along, all) = (along.normalize(), pieces(&terrain, position, EVERYWHERE));
        let normal = -along.perp();
        for (half, radius) in [(Vec2::splat(5.0), 0.0), (Vec2::ZERO, 5.0), (vec2(2.0, 3.0), 2.0)] {
            let height = half.dot(normal.abs()) + radius;
            let at = |travel: f32, lift: f32| {
                round_box(along * travel + normal * (height + lift), half, radius)
            };
            for travel in (-300..300).map(|step| step as f32 / 10.0) {
                for lift in [-0.5, -0.01, 0.0, 0.005, 1.0] {
                    let pushes = all.iter().map(|piece| separation(&at(travel, lift), piece));
                    let near: Vec<_> =
                        pushes.filter(|push| !push.hidden && push.gap < 4.0).collect();
                    let is_right = near.iter().all(|push| {
                        push.normal.abs_diff_eq(normal, 1e-3) && (push.gap - lift).abs() < 1e-3
                    });
                    assert!(
                        is_right && !near.is_empty(),
                        "run {n} at {travel}, {lift}, radius {radius}: {near:?}"
                    );
                }
                for motion in [along, -along] {
                    let (time, _) = first_hit(&terrain, position, &at(travel, 0.0), motion);
                    assert!(time > 20.0, "run {n} at {travel}, radius {radius}: {time}");
                }
            }
        }
    }
}

#[test]
fn a_box_that_slides_just_under_the_level_of_a_floor_still_meets_the_slope_on_it() {
    let terrain = Terrain::tiles(TileGrid::from_rows(TILE, ["../", "###"]).unwrap());
    let sliding = round_box(vec2(8.0, 12.00005), Vec2::splat(4.0), 0.0);
    let (time, normal) = first_hit(&terrain, Vec2::ZERO, &sliding, Vec2::X);
    assert!(
        (time - 20.0).abs() < 1e-3 && normal.abs_diff_eq(-Vec2::ONE.normalize(), 1e-6),
        "{time} {normal}"
    );
}

#[test]
fn a_ray_that_starts_on_a_joint_inside_the_ground_hits_at_once() {
    let terrain = Terrain::tiles(TileGrid::from_rows(TILE, ["5#"; 5]).unwrap());
    for from in [vec2(32.0, 32.0), vec2(32.0, 40.0), vec2(32.0, 8.0)] {
        assert_eq!(first_hit(&terrain, Vec2::ZERO, &point(from), Vec2::Y).0, 0.0);
    }
}

#[test]
fn an_area_gets_just_the_pieces_that_touch_it_in_one_order() {
    let rng = &mut Rng::new(3);
    for n in 0..2_000 {
        let is_neat = n % 2 == 0;
        let (terrain, position) = (any_terrain(rng, is_neat), any_vector(rng, 1e5, is_neat));
        let min = position + any_vector(rng, 100.0, is_neat) + 60.0;
        let area = Rect { min, max: min + any_vector(rng, 50.0, is_neat).abs() };
        let mut expected = pieces(&terrain, position, EVERYWHERE);
        expected.retain(|piece| piece.bounds().overlaps(area));
        assert_eq!(pieces(&terrain, position, area), expected);
    }
}

#[test]
fn in_a_huge_terrain_a_cast_looks_only_at_what_is_on_its_path() {
    let rows = (0..4096).map(|row| if row == 2000 { "4000.96#" } else { "4096#" });
    let cave = Terrain::tiles(TileGrid::from_rows(TILE, rows).unwrap());
    let zigzag = Terrain::chain((0..100_000).map(|n| vec2(n as f32, (n % 2) as f32))).unwrap();
    for (terrain, from, motion, time) in [
        (&cave, vec2(8.0, 32_008.0), Vec2::X, 63_992.0),
        (&cave, vec2(-1e6, 8.0), Vec2::X, 1e6),
        (&zigzag, vec2(50_000.5, -10.0), Vec2::Y, 10.5),
        (&zigzag, vec2(100_009.0, 0.5), Vec2::NEG_X, 10.5),
    ] {
        let (mut visits, mut first) = (0, f32::INFINITY);
        terrain.pieces_along(Vec2::ZERO, &point(from), motion, first, &mut |piece| {
            visits += 1;
            first = cast(&point(from), motion, first, &piece).map_or(first, |impact| impact.time);
            first
        });
        assert!(first == time && visits <= 6, "{first} after {visits}");
    }
}

#[test]
fn a_grid_s_print_follows_its_tiles_and_not_its_history() {
    let rng = &mut Rng::new(4);
    let mut grid = TileGrid::new(TILE, uvec2(130, 3)).unwrap();
    for _ in 0..2_000 {
        let (cell, before) = (ivec2(rng.range(0..130), rng.range(0..3)), grid.clone());
        let tile = if rng.chance(0.2) { Tile::Empty } else { any_tile(rng) };
        grid.set(cell, tile).unwrap();
        assert_eq!(grid.print() == before.print(), before.get(cell) == tile);
        let loaded: TileGrid =
            serde_json::from_str(&serde_json::to_string(&grid).unwrap()).unwrap();
        assert_eq!((loaded.print(), loaded.get(cell), &loaded), (grid.print(), tile, &grid));
    }
}
