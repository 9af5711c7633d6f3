//! The building.

use engine_ai::CostGrid;
use engine_core::*;

pub(crate) const CELL: f32 = 40.0;

/// `D` is the door, and `*` the gem. The letters are the guards' turning points.
const PLAN: [&str; 16] = [
    "############################",
    "#      #a       b#         #",
    "# D    #         # i     j #",
    "#      #  ##  #  #   ###   #",
    "#         ##  #      #*    #",
    "#      #         #   ###   #",
    "####  ##d       c# l     k #",
    "#      ####  #####         #",
    "# m              ######  ###",
    "#   ##   e               f #",
    "#   ##      #    #    #    #",
    "#                          #",
    "#      ###  ####  ###   ## #",
    "# n    #       #  #     ## #",
    "#         g           h    #",
    "############################",
];

/// Each guard's round.
pub(crate) const ROUNDS: [&str; 5] = ["abcd", "ef", "gh", "ijkl", "mn"];

pub(crate) fn grid() -> CostGrid {
    let cost = |cell: IVec2| u8::from(PLAN[cell.y as usize].as_bytes()[cell.x as usize] != b'#');
    CostGrid::from_fn(PLAN[0].len() as u32, PLAN.len() as u32, CELL, cost).expect("it is not empty")
}

pub(crate) fn find(mark: u8) -> Vec2 {
    let in_row =
        |(y, row): (usize, &&str)| Some(vec2(row.find(char::from(mark))? as f32, y as f32));
    (PLAN.iter().enumerate().find_map(in_row).expect("the plan has each mark") + 0.5) * CELL
}
