//! A scripted painter, with the same mouse as anyone.

use engine_core::*;

use crate::picture::SIDE;
use crate::{Action, Tool, screen};

enum Step {
    /// A drag through these cells.
    Line(&'static [(i32, i32)]),
    /// A zigzag along a row and the next, which blends two bands of the sky.
    Zigzag(i32),
    /// To and fro, from a peak down to the lake.
    Mountain(i32, i32),
    Fill(i32, i32),
}

use Step::{Fill, Line, Mountain, Zigzag};

/// Colours of the palette, and what to paint in each.
#[rustfmt::skip]
const SUNSET: &[(u8, &[Step])] = &[
    // The sky, from the top down, and the lake.
    (1, &[Fill(0, 0)]),
    (2, &[Line(&[(0, 5), (31, 5)]), Fill(0, 31), Zigzag(3)]),
    (3, &[Line(&[(0, 9), (31, 9)]), Fill(0, 31), Zigzag(7)]),
    (4, &[Line(&[(0, 13), (31, 13)]), Fill(0, 31), Zigzag(11)]),
    (5, &[Line(&[(0, 17), (31, 17)]), Fill(0, 31), Zigzag(15)]),
    (8, &[Line(&[(0, 21), (31, 21)]), Fill(0, 31)]),
    // The sun, the clouds and the stars.
    (6, &[Line(&[(17, 13), (20, 13), (22, 14), (15, 14), (14, 15), (23, 15), (23, 16), (14, 16),
        (13, 17), (24, 17), (24, 18), (13, 18), (13, 19), (24, 19), (24, 20), (13, 20)])]),
    (7, &[Line(&[(17, 15), (20, 15), (21, 16), (16, 16), (15, 17), (22, 17), (22, 18), (15, 18),
        (15, 19), (22, 19), (22, 20), (15, 20)]),
        Line(&[(4, 1)]), Line(&[(13, 2)]), Line(&[(21, 0)]), Line(&[(28, 2)])]),
    (5, &[Line(&[(24, 8), (26, 8), (29, 9), (21, 9)]), Line(&[(9, 6), (14, 6)])]),
    // The mountains.
    (1, &[Mountain(4, 10), Mountain(29, 15)]),
    (0, &[Mountain(0, 14), Mountain(7, 17), Mountain(31, 17)]),
    // The light on the water.
    (6, &[Line(&[(14, 22), (23, 22)]), Line(&[(16, 24), (22, 24)])]),
    (5, &[Line(&[(16, 26), (20, 26)]), Line(&[(18, 28), (20, 28)])]),
    (4, &[Line(&[(18, 30), (19, 30)])]),
    (9, &[Line(&[(1, 23), (4, 23)]), Line(&[(26, 23), (30, 23)]), Line(&[(24, 27), (27, 27)]),
        Line(&[(2, 30), (13, 30)]), Line(&[(28, 30), (30, 30)])]),
    // A boat.
    (7, &[Line(&[(8, 21), (8, 26), (4, 26), (7, 23), (7, 25), (6, 25)]),
        Line(&[(10, 24), (10, 26), (11, 26)])]),
    (14, &[Line(&[(9, 21), (9, 27)]), Line(&[(4, 28), (12, 28), (11, 29), (5, 29)])]),
];

/// One move a tick: where the mouse goes, and whether it is held there or clicked.
fn moves(color: u8, step: &Step) -> impl Iterator<Item = (Vec2, bool)> {
    let (tool, cells) = match *step {
        Line(cells) => (Tool::Brush, cells.to_vec()),
        Zigzag(y) => (Tool::Brush, (0..SIDE).map(|x| (x, y + x % 2)).collect()),
        Mountain(x, y) => {
            let row = |down: i32| [x - down, x + down].map(|x| (x.clamp(0, SIDE - 1), y + down));
            (Tool::Brush, (0..21 - y).flat_map(row).collect())
        }
        Fill(x, y) => (Tool::Fill, vec![(x, y)]),
    };
    let choose = [Action::Take(tool), Action::Dip(color)];
    let clicks = choose.map(|action| (screen::place_of(action).center(), false));
    let last = cells.len() - 1;
    let drag = cells.into_iter().enumerate();
    clicks.into_iter().chain(drag.map(move |(n, at)| (screen::middle_of(at.into()), n < last)))
}

pub(crate) fn paint_a_sunset(_: &World, bot: &mut Bot) {
    let steps = SUNSET.iter().flat_map(|(color, steps)| steps.iter().map(|step| (*color, step)));
    let mut script = steps.flat_map(|(color, step)| moves(color, step));
    match script.nth(bot.time.tick() as usize) {
        Some((at, true)) => {
            bot.point_at(at);
            bot.hold_if(MouseButton::Left, true);
        }
        Some((at, false)) => bot.click(at),
        None => bot.point_at(Vec2::ZERO),
    }
}
