//! How it looks.

use engine_ai::{CostGrid, FlowField};
use engine_core::*;

use crate::{CELL, Lure, SIZE};

pub(crate) const NIGHT: Color = Color::hex(0x07090f);
const FAR: Color = Color::hex(0x3a7bff);
const NEAR: Color = Color::hex(0xffb040);
const CUT_OFF: Color = Color::hex(0x555c70);

pub(crate) fn draw(world: &World, present: &mut Present) {
    let (grid, field) = (world.resource::<CostGrid>(), world.resource::<FlowField>());
    present.draw(Shape::rect(SIZE).fill(Color::hex(0x10141f)).z(-1.0), SIZE / 2.0);

    let dt = present.time.dt();
    let agents = world.read::<(&Position, &Rotation, &Velocity)>().into_iter();
    let agents = agents.map(|(at, heading, speed)| {
        let color =
            field.cost(at.0).map_or(CUT_OFF, |cost| NEAR.lerp(FAR, (cost / 900.0).min(1.0)));
        Instance::new(at.0).motion(speed.0 * dt).rotation(heading.0).tint(color)
    });
    present.add_instances(Drawing::new(Shape::ellipse(vec2(2.8, 1.4)), Vec2::ZERO), agents);

    let size = grid.size().as_ivec2();
    let cells = (0..size.y).flat_map(|y| (0..size.x).map(move |x| ivec2(x, y)));
    let walls = cells.filter(|&cell| grid.cost(cell) == CostGrid::WALL);
    let brick = Shape::rect(Vec2::splat(CELL)).fill(Color::hex(0xc8d0e8)).z(1.0);
    present.add_instances(
        Drawing::new(brick, Vec2::ZERO),
        walls.map(|it| Instance::new(grid.center_of(it))),
    );

    present.draw(Shape::circle(9.0).stroke(3.0, Color::WHITE).z(2.0), world.resource::<Lure>().0);
    let help = "They chase the pointer. Drag draws walls, right drag rubs out, C clears.";
    present.draw(
        Shape::rounded_rect(vec2(560.0, 28.0), 6.0).fill(NIGHT.opacity(0.8)).z(3.0),
        vec2(980.0, 696.0),
    );
    present.draw(Text::new(help).size(15.0).z(4.0), vec2(980.0, 696.0));
}
