//! Ten thousand agents chase the pointer, by one flow field.
//!
//! Drag to draw walls, and drag with the right button or with Shift to rub them out. C clears them
//! all. On a touch screen, tap where they should go.

mod look;
#[cfg(test)]
mod tests;

use engine_ai::{Ai, CostGrid, Flock, FlowField, FollowFlow, Steering};
use engine_core::*;
use serde::{Deserialize, Serialize};

const SIZE: Vec2 = vec2(1280.0, 720.0);
const CELL: f32 = 10.0;
/// The cells that the field may search in a tick, which is a quarter of them.
const BUDGET: u32 = 2400;

#[derive(Clone, Serialize, Deserialize)]
struct Lure(Vec2);

/// Where the wall that is being drawn has got to.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Pen(Option<Vec2>);

fn main() -> Result<(), engine_app::Error> {
    engine_app::App::new(game(10_000)).run()
}

fn game(agents: u32) -> Game {
    Game::new("Horde")
        .screen_size(SIZE.x as u32, SIZE.y as u32)
        .background(look::NIGHT)
        .register::<Lure>("horde.lure")
        .register::<Pen>("horde.pen")
        .resource(Lure(vec2(1120.0, 360.0)))
        .resource(Pen::default())
        .resource(FlowField::default())
        .on_start(move |world, ctx| muster(world, ctx, agents))
        .system(Phase::Input, point)
        .system(Phase::Update, lead)
        .plugin(Ai::default())
        .system(Phase::Physics, walk)
        .present(look::draw)
        .bot(tease)
}

fn muster(world: &mut World, ctx: &mut Ctx, agents: u32) {
    let cells = (SIZE / CELL).as_uvec2();
    let mut grid = CostGrid::new(cells.x, cells.y, CELL).expect("it is not empty");
    for [x, y, to_x, to_y] in [
        [440.0, 0.0, 440.0, 170.0],
        [440.0, 260.0, 440.0, 460.0],
        [440.0, 550.0, 440.0, 720.0],
        [700.0, 130.0, 600.0, 360.0],
        [600.0, 360.0, 700.0, 590.0],
    ] {
        stroke(&mut grid, vec2(x, y), vec2(to_x, to_y), CostGrid::WALL);
    }
    world.insert_resource(grid);
    world.spawn((Position(SIZE / 2.0), Camera::fit(SIZE)));
    for _ in 0..agents {
        let at = Position(vec2(ctx.rng.range(5.0..420.0), ctx.rng.range(5.0..715.0)));
        let steering = Steering::new(ctx.rng.range(90.0..150.0), 9.0).acceleration(700.0);
        let elbows = Flock::apart(9.0).weights(2.2, 0.0, 0.0);
        world.spawn((at, steering, FollowFlow::default(), elbows));
    }
}

fn stroke(grid: &mut CostGrid, from: Vec2, to: Vec2, cost: u8) {
    let steps = (from.distance(to) / 4.0).clamp(1.0, 1000.0) as u32;
    let width = Vec2::splat(if cost == CostGrid::WALL { CELL } else { 3.0 * CELL });
    for step in 0..=steps {
        grid.fill(Rect::centered(from.lerp(to, step as f32 / steps as f32), width), cost);
    }
}

fn point(world: &mut World, ctx: &mut Ctx) {
    let input = ctx.input;
    let is_rubbing = input.held(MouseButton::Right) || input.held(Key::ShiftLeft);
    let mut pen = input.drags().first().map(|drag| drag.at);
    if input.held(MouseButton::Right) {
        pen = Some(input.mouse());
    }
    let last = std::mem::replace(&mut world.resource_mut::<Pen>().0, pen);
    let last = last.or(input.drags().first().map(|drag| drag.from));
    let grid = world.resource_mut::<CostGrid>();
    if input.pressed(Key::C) {
        grid.fill(grid.bounds(), 1);
    }
    if let Some(to) = pen {
        stroke(grid, last.unwrap_or(to), to, if is_rubbing { 1 } else { CostGrid::WALL });
    } else if let Some(at) = input.taps().last().or(input.mouse_moved().then(|| input.mouse())) {
        world.insert_resource(Lure(at));
    }
}

fn lead(world: &mut World, ctx: &mut Ctx) {
    world.with_resource(|world, field: &mut FlowField| {
        let grid = world.resource::<CostGrid>();
        let Some(goal) = grid.nearest_open(world.resource::<Lure>().0) else { return };
        if let Err(error) = field.update(grid, [goal], BUDGET) {
            ctx.faults.report(error);
        }
    });
}

fn walk(world: &mut World, ctx: &mut Ctx) {
    let (agents, rest) = world.query::<(&mut Position, &Velocity)>().with_rest();
    let (grid, dt) = (rest.resource::<CostGrid>(), ctx.time.dt());
    // One that a wall was drawn over steps out of it.
    agents.for_each(|(at, speed)| {
        at.0 = grid.slide(grid.nearest_open(at.0).unwrap_or(at.0), speed.0 * dt)
    });
}

/// Draws an arc of wall, and then circles behind it.
fn tease(_: &World, bot: &mut Bot) {
    let seconds = bot.time.real_seconds();
    let (radius, angle) =
        if seconds < 1.1 { (170.0, 1.9 + 2.5 * seconds.min(1.0)) } else { (60.0, seconds) };
    bot.point_at(vec2(1060.0, 360.0) + Vec2::from_angle(angle) * radius);
    bot.hold_if(MouseButton::Left, seconds < 1.0);
}
