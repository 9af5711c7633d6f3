//! Cells, lines and sliding, and the grids that other tests use.

use engine_ai::*;
use engine_core::{Rng, *};
use proptest::prelude::*;

/// Up to 20 cells a side, anywhere, of any size of cell.
pub(crate) fn any_grid() -> impl Strategy<Value = CostGrid> {
    let costs = prop::sample::select(vec![(1, 1), (1, 4), (3, 9), (1, 255), (250, 255)]);
    (1..20_u32, 1..20_u32, 0.0..0.4_f32, costs, any::<u64>()).prop_map(
        |(width, height, walls, costs, seed)| {
            let mut rng = Rng::new(seed);
            let (size, origin) = (rng.range(0.5..40.0), rng.direction() * 300.0);
            let cost = |_| if rng.chance(walls) { 0 } else { rng.range(costs.0..=costs.1) };
            CostGrid::from_fn(width, height, size, cost).unwrap().at(origin).unwrap()
        },
    )
}

/// Cells of 10. A `#` is a wall, and a digit is its cost.
pub(crate) fn drawn(rows: &[&str]) -> CostGrid {
    let cost = |cell: IVec2| match rows[cell.y as usize].as_bytes()[cell.x as usize] {
        b'#' => 0,
        b'.' => 1,
        digit => digit - b'0',
    };
    CostGrid::from_fn(rows[0].len() as u32, rows.len() as u32, 10.0, cost).unwrap()
}

pub(crate) fn cells(grid: &CostGrid) -> impl Iterator<Item = IVec2> + use<> {
    let size = grid.size().as_ivec2();
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| ivec2(x, y)))
}

pub(crate) fn point_in(grid: &CostGrid, rng: &mut Rng) -> Vec2 {
    grid.bounds().min + (vec2(rng.unit(), rng.unit()) * 0.998 + 0.001) * grid.bounds().size()
}

/// Whether a line meets any wall's square, grown by so many cells.
pub(crate) fn meets_wall(grid: &CostGrid, from: Vec2, to: Vec2, grown: f32) -> bool {
    cells(grid).filter(|&cell| grid.cost(cell) == 0).any(|cell| {
        let half = grid.cell_size() * (0.5 + grown);
        let [a, b] = [-half, half].map(|it| (grid.center_of(cell) + it - from) / (to - from));
        a.min(b).max_element().max(0.0) <= a.max(b).min_element().min(1.0)
    })
}

proptest! {
    #[test]
    fn a_line_is_clear_unless_it_meets_a_walls_square(grid in any_grid(), seed: u64) {
        let rng = &mut Rng::new(seed);
        for _ in 0..30 {
            let (from, to) = (point_in(&grid, rng), point_in(&grid, rng));
            match grid.first_wall(from, to) {
                None => prop_assert!(grid.is_clear(from, to) && !meets_wall(&grid, from, to, -0.001)),
                Some(at) => {
                    prop_assert!(!grid.is_clear(from, to) && meets_wall(&grid, at, at + 1e-3 * grid.cell_size(), 0.002));
                    prop_assert!(at == from || !meets_wall(&grid, from, at, -0.001));
                }
            }
        }
    }

    #[test]
    fn the_nearest_open_cell_is_that_of_brute_force(grid in any_grid(), seed: u64) {
        let point = point_in(&grid, &mut Rng::new(seed));
        let open = cells(&grid).filter(|&cell| grid.cost(cell) > 0);
        let least = open.map(|cell| grid.center_of(cell).distance(point)).min_by(f32::total_cmp);
        let found = grid.nearest_open(point);
        prop_assert_eq!(found.is_some(), least.is_some());
        prop_assert!(found.zip(least).is_none_or(|(at, least)| grid.is_open(at) && at.distance(point) <= least + 1e-3));
    }
}

#[test]
fn nothing_slips_between_walls_that_touch_at_a_corner() {
    let grid = drawn(&[".#", "#."]);
    let (from, to) = (vec2(5.0, 5.0), vec2(15.0, 15.0));
    assert_eq!(grid.first_wall(from, to), Some(vec2(10.0, 10.0)));
    assert_eq!(grid.cell_at(grid.slide(from, to - from)), IVec2::ZERO);
}

#[test]
fn a_point_slides_along_a_wall_and_never_through_it() {
    let grid = drawn(&["..#..", "..#..", "..#.."]);
    let end = grid.slide(vec2(15.0, 5.0), vec2(30.0, 20.0));
    assert!(end.x < 20.0 && (end.y - 25.0).abs() < 1e-4, "{end}");
    for wild in [1e9, f32::MAX, f32::INFINITY, f32::NAN] {
        assert_eq!(grid.cell_at(grid.slide(vec2(15.0, 5.0), vec2(wild, 0.0))), ivec2(1, 0));
        assert!(!grid.is_clear(vec2(5.0, 5.0), vec2(5.0, wild)) && !grid.is_open(vec2(5.0, wild)));
    }
}

#[test]
fn filling_takes_the_cells_that_are_reached_into_and_leaves_clones_alone() {
    let mut grid = drawn(&["....", "....", "...."]);
    let before = grid.clone();
    grid.fill(Rect { min: vec2(10.0, -1e30), max: vec2(21.0, 20.0) }, 7);
    assert!(!grid.set(ivec2(-1, 0), 3) && grid.set(ivec2(3, 2), 0));
    assert_eq!(grid, drawn(&[".77.", ".77.", "...#"]));
    assert_eq!(before, drawn(&["....", "....", "...."]));
    assert_eq!(grid.cell_at(vec2(-0.01, -10.0)), ivec2(-1, -1));
}

#[test]
fn a_grid_that_cannot_be_is_refused_with_its_cause() {
    let words = |grid: Result<CostGrid, GridError>| grid.unwrap_err().to_string();
    assert!(words(CostGrid::new(0, 5, 1.0)).contains("cannot be 0×5"));
    assert!(words(CostGrid::new(u32::MAX, u32::MAX, 1.0)).contains("1 to 4096"));
    assert!(words(CostGrid::new(5, 5, 0.0)).contains("cannot be 0 wide"));
    assert!(words(CostGrid::new(5, 5, 1.0).unwrap().at(Vec2::NAN)).contains("finite"));
    let read = |rows| {
        serde_json::from_str::<CostGrid>(&format!(
            r#"{{"cell_size": 10, "origin": [0, 0], "rows": {rows}}}"#
        ))
    };
    assert_eq!(read("[[1, 0], [3, 1]]").unwrap(), drawn(&[".#", "3."]));
    assert!(read("[[1, 0], [3]]").unwrap_err().to_string().contains("row 1"));
    assert!(read("[]").unwrap_err().to_string().contains("0×0"));
    let bytes = postcard::to_allocvec(&drawn(&[".#", "3."])).unwrap();
    assert_eq!(postcard::from_bytes::<CostGrid>(&bytes).unwrap(), drawn(&[".#", "3."]));
}
