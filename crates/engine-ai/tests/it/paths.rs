//! Flow fields and A*, against a plain Dijkstra.

use std::collections::{BTreeMap, BTreeSet};

use engine_ai::*;
use engine_core::{Rng, *};
use proptest::prelude::*;

use crate::grid::*;

/// Costs in tenths of a cell.
fn dijkstra(grid: &CostGrid, goals: &[Vec2]) -> BTreeMap<[i32; 2], u32> {
    let mut open = BTreeSet::from_iter(goals.iter().map(|&it| (0, grid.cell_at(it).to_array())));
    let mut done = BTreeMap::new();
    while let Some((total, [x, y])) = open.pop_first() {
        if *done.entry([x, y]).or_insert(total) < total {
            continue;
        }
        let cost = |x, y| u32::from(grid.cost(ivec2(x, y)));
        for (to_x, to_y) in (x - 1..=x + 1).flat_map(|a| (y - 1..=y + 1).map(move |b| (a, b))) {
            if !done.contains_key(&[to_x, to_y])
                && cost(to_x, to_y) * cost(to_x, y) * cost(x, to_y) > 0
            {
                let length = if to_x != x && to_y != y { 14 } else { 10 };
                open.insert((total + length * (cost(x, y) + cost(to_x, to_y)) / 2, [to_x, to_y]));
            }
        }
    }
    done
}

fn tenths(grid: &CostGrid, cost: f32) -> u32 {
    (cost / grid.cell_size() * 10.0).round() as u32
}

fn open_points(grid: &CostGrid, rng: &mut Rng, count: usize) -> Vec<Vec2> {
    (0..count).filter_map(|_| grid.nearest_open(point_in(grid, rng))).collect()
}

/// By small steps.
fn walked_cost(grid: &CostGrid, points: &[Vec2]) -> f32 {
    let leg = |ends: &[Vec2]| {
        let samples = (0..2000).map(|it| ends[0].lerp(ends[1], (it as f32 + 0.5) / 2000.0));
        samples.map(|at| f32::from(grid.cost(grid.cell_at(at)))).sum::<f32>() / 2000.0
            * ends[0].distance(ends[1])
    };
    points.windows(2).map(leg).sum()
}

proptest! {
    #[test]
    fn a_field_has_dijkstras_costs_however_it_is_sliced(grid in any_grid(), seed: u64, count in 1..5_usize, budget in 1..50_u32) {
        let goals = open_points(&grid, &mut Rng::new(seed), count);
        prop_assume!(!goals.is_empty());
        let (whole, truth) = (FlowField::new(&grid, goals.clone()).unwrap(), dijkstra(&grid, &goals));
        let mut sliced = FlowField::default();
        let calls = (1..).find(|_| sliced.update(&grid, goals.clone(), budget).unwrap()).unwrap();
        prop_assert!((truth.len() as u32 / budget..=(truth.len() as u32 + 8) / budget + 1).contains(&calls));
        for cell in cells(&grid) {
            let at = grid.center_of(cell) + 0.2 * grid.cell_size();
            prop_assert_eq!(whole.cost(at).map(|it| tenths(&grid, it)), truth.get(&cell.to_array()).copied());
            prop_assert_eq!((sliced.cost(at), sliced.direction(at)), (whole.cost(at), whole.direction(at)));
        }
    }

    #[test]
    fn following_a_field_reaches_a_goal_and_touches_no_wall(grid in any_grid(), seed: u64, stride in 0.03..0.4_f32) {
        let rng = &mut Rng::new(seed);
        let goals = open_points(&grid, rng, 2);
        prop_assume!(!goals.is_empty());
        let field = FlowField::new(&grid, goals.clone()).unwrap();
        for mut at in open_points(&grid, rng, 6).into_iter().filter(|&at| field.cost(at).is_some()) {
            for _ in 0..(600.0 / stride) as u32 {
                let next = at + field.direction(at).unwrap() * stride * grid.cell_size();
                prop_assert!(grid.is_clear(at, next), "from {at} to {next}");
                at = next;
            }
            prop_assert!(goals.iter().any(|goal| goal.distance(at) < 0.01 * grid.cell_size()), "it ends at {at}");
        }
    }

    #[test]
    fn a_path_has_dijkstras_cost_and_smoothing_keeps_it_clear_and_no_dearer(grids in [any_grid(), any_grid()], seed: u64) {
        let (rng, mut finder) = (&mut Rng::new(seed), PathFinder::default());
        for grid in grids.iter().cycle().take(4) {
            let [from, to] = open_points(grid, rng, 2)[..] else { continue };
            let (found, truth) = (finder.find(grid, from, to), dijkstra(grid, &[to]));
            let truth = truth.get(&grid.cell_at(from).to_array()).copied().ok_or(PathError::Unreachable);
            prop_assert_eq!(found.clone().map(|it| tenths(grid, it.cost())), truth);
            // What the finder did before makes no difference.
            prop_assert_eq!(&found, &PathFinder::default().find(grid, from, to));
            let Ok(path) = found else { continue };
            let smooth = path.clone().smoothed(grid, rng.unit() * 0.3 * grid.cell_size());
            for points in [path.points(), smooth.points()] {
                prop_assert_eq!((points[0], points[points.len() - 1]), (from, to));
                prop_assert!(points.windows(2).all(|it| !meets_wall(grid, it[0], it[1], -0.001)));
            }
            let (rough_cost, smooth_cost) = (walked_cost(grid, path.points()), walked_cost(grid, smooth.points()));
            prop_assert!(smooth_cost <= rough_cost * 1.03, "{smooth_cost} against {rough_cost}");
            // The points are the path that was costed, but for the ways to and from the cells' middles.
            let ends = [from, to].map(|it| walked_cost(grid, &[it, grid.center_of(grid.cell_at(it))]));
            prop_assert!(path.cost() == 0.0 || (rough_cost - ends[0] - ends[1] - path.cost()).abs() <= 0.04 * rough_cost);
        }
    }
}

#[test]
fn smoothing_cuts_across_open_ground_but_not_through_mud_or_close_by_a_wall() {
    let smoothed = |rows: &[&str], clearance| {
        let grid = drawn(rows);
        let path = PathFinder::default().find(&grid, vec2(5.0, 5.0), vec2(65.0, 25.0)).unwrap();
        path.smoothed(&grid, clearance).points().len()
    };
    assert_eq!(smoothed(&[".......", ".......", "......."], 4.0), 2);
    assert!(smoothed(&[".......", "..999..", "......."], 0.0) > 2);
    let near_wall = ["...#...", ".......", "......."];
    assert!(smoothed(&near_wall, 0.0) == 2 && smoothed(&near_wall, 4.0) > 2);
}

#[test]
fn a_fields_direction_changes_smoothly_between_cells() {
    let field =
        FlowField::new(&CostGrid::new(20, 20, 10.0).unwrap(), [vec2(195.0, 105.0)]).unwrap();
    let angles = Vec::from_iter(
        (0..400).map(|it| field.direction(vec2(95.0, 85.0 + it as f32 / 10.0)).unwrap().to_angle()),
    );
    assert!(angles[0] >= 0.0 && angles[399] <= 0.0 && angles[0] - angles[399] > 0.7, "{angles:?}");
    assert!(angles.windows(2).all(|it| (it[0] - it[1]).abs() < 0.03), "{angles:?}");
}

#[test]
fn the_old_field_serves_until_the_new_is_whole_and_a_restless_goal_is_still_followed() {
    let (grid, middle) = (CostGrid::new(30, 30, 10.0).unwrap(), vec2(155.0, 155.0));
    let mut field = FlowField::new(&grid, [vec2(5.0, 155.0)]).unwrap();
    for tick in 0..10 {
        assert_eq!(field.direction(middle), Some(Vec2::NEG_X));
        assert_eq!(field.update(&grid, [vec2(295.0, 155.0 + 10.0 * tick as f32)], 100), Ok(false));
    }
    assert_eq!(field.direction(middle), Some(Vec2::X));
    // Within its cell a goal moves with no search.
    assert_eq!(field.update(&grid, [vec2(291.0, 155.0)], 0), Ok(true));
    assert_eq!(field.direction(vec2(299.0, 155.0)), Some(Vec2::NEG_X));
}

#[test]
fn a_goal_that_cannot_be_reached_is_named() {
    let (grid, home, mut finder) =
        (drawn(&["..#.", "..#."]), vec2(5.0, 5.0), PathFinder::default());
    let (wall, beyond, outside) = (vec2(22.0, 5.0), vec2(35.0, 5.0), vec2(-1.0, 5.0));
    for (to, error) in [(wall, PathError::InWall(wall)), (outside, PathError::Outside(outside))] {
        assert_eq!(
            [finder.find(&grid, home, to), finder.find(&grid, to, home)],
            [Err(error), Err(error)]
        );
        assert_eq!(FlowField::new(&grid, [home, to]).err(), Some(error));
    }
    assert!(matches!(finder.find(&grid, home, Vec2::NAN), Err(PathError::Outside(_))));
    assert_eq!(finder.find(&grid, home, beyond), Err(PathError::Unreachable));
    assert_eq!(finder.find_within(&grid, home, beyond, 2), Err(PathError::TooFar(2)));
    assert_eq!(finder.find(&grid, home, home).unwrap().points(), [home]);

    let mut field = FlowField::new(&grid, [home]).unwrap();
    assert_eq!(field.update(&grid, [], 10), Err(PathError::NoGoal));
    assert_eq!([beyond, outside, Vec2::NAN].map(|at| field.direction(at)), [None; 3]);
    assert_eq!((field.direction(wall), field.cost(wall)), (Some(Vec2::NEG_X), None));
    assert_eq!(FlowField::default().direction(home), None);
}
