//! Take the gem, and bring it back to the door.
//!
//! WASD or the arrows walk. Shift runs, which can be heard. A click throws a stone.

mod guard;
mod level;
mod look;
#[cfg(test)]
mod tests;

use engine_ai::{Ai, CostGrid, Disturbance, FlowField, Noticeable};
use engine_core::*;
use serde::{Deserialize, Serialize};

const THROW: f32 = 260.0;

#[derive(Clone, Default, Serialize, Deserialize)]
struct Thief {
    has_gem: bool,
    escapes: u32,
    captures: u32,
}

fn main() -> Result<(), engine_app::Error> {
    engine_app::App::new(game()).run()
}

fn game() -> Game {
    let bindings = Bindings::new()
        .stick("move", [Stick::WASD, Stick::ARROWS, Stick::LEFT])
        .action("run", (Key::ShiftLeft, PadButton::South));
    Game::new("Stealth")
        .screen_size(1120, 680)
        .background(look::NIGHT)
        .bindings(bindings)
        .register::<Thief>("stealth.thief")
        .register::<guard::Guard>("stealth.guard")
        .on_start(begin)
        .system(Phase::Update, sneak)
        .system(Phase::Update, guard::decide)
        .plugin(Ai::default())
        .system(Phase::Physics, walk)
        .system(Phase::Late, judge)
        .present(look::draw)
        .bot(dash)
}

fn begin(world: &mut World, _: &mut Ctx) {
    world.insert_resource(level::grid());
    look::build(world);
    let thief = (Position(level::find(b'D')), Velocity::default(), look::thief());
    let thief = world.spawn(thief);
    world.insert_all(thief, (Thief::default(), Noticeable::default()));
    guard::post_all(world);
}

fn sneak(world: &mut World, ctx: &mut Ctx) {
    let (thieves, rest) =
        world.query::<(Entity, &Position, &mut Velocity)>().with::<Thief>().with_rest();
    for (thief, at, velocity) in thieves {
        velocity.0 = ctx.input.stick("move") * if ctx.input.held("run") { 190.0 } else { 95.0 };
        if velocity.length() > 100.0 && ctx.time.tick().is_multiple_of(15) {
            ctx.events.send(Disturbance::new(at.0, 150.0).by(thief));
        }
        for aim in ctx.input.taps() {
            let to = at.move_towards(aim, THROW);
            let wall = rest.resource::<CostGrid>().first_wall(at.0, to);
            ctx.events
                .send(Disturbance::new(wall.map_or(to, |it| it.move_towards(at.0, 8.0)), 200.0));
        }
    }
}

fn walk(world: &mut World, ctx: &mut Ctx) {
    let (walkers, rest) = world.query::<(&mut Position, &Velocity)>().with_rest();
    let grid = rest.resource::<CostGrid>();
    walkers.for_each(|(at, speed)| {
        at.0 = grid.slide(at.0, speed.0 * ctx.time.dt());
        // That moves a point, and a body is wider.
        for side in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|it| it * look::RADIUS) {
            at.0 = grid.first_wall(at.0, at.0 + side).map_or(at.0, |wall| wall - side);
        }
    });
}

fn judge(world: &mut World, _: &mut Ctx) {
    let Some((entity, &Position(at))) = world.read::<(Entity, &Position)>().with::<Thief>().first()
    else {
        return;
    };
    let is_near = |place: Vec2| place.distance(at) < 2.0 * look::RADIUS;
    let is_caught =
        world.read::<&Position>().with::<guard::Guard>().into_iter().any(|it| is_near(it.0));
    let Some(thief) = world.get_mut::<Thief>(entity) else { return };
    thief.has_gem |= is_near(level::find(b'*'));
    if is_caught || (thief.has_gem && is_near(level::find(b'D'))) {
        *if is_caught { &mut thief.captures } else { &mut thief.escapes } += 1;
        thief.has_gem = false;
        world.teleport(entity, level::find(b'D'));
        guard::post_all(world);
    }
}

/// Goes by the shortest way, with no care for guards.
fn dash(world: &World, bot: &mut Bot) {
    let Some((at, thief)) = world.read::<(&Position, &Thief)>().first() else { return };
    let field =
        FlowField::new(world.resource(), [level::find(if thief.has_gem { b'D' } else { b'*' })]);
    bot.steer("move", field.ok().and_then(|it| it.direction(at.0)).unwrap_or_default());
    bot.hold_if("run", bot.time.tick() % 240 > 150);
}
