//! The player's ship.

use engine_core::*;
use engine_physics::*;
use serde::{Deserialize, Serialize};

use crate::arena::{MIDDLE, neon};

pub(crate) const CYAN: Color = Color::hex(0x4de8ff);
pub(crate) const MAX_HEALTH: u8 = 5;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Ship {
    pub(crate) health: u8,
    pub(crate) reload: Timer,
    pub(crate) shield: Timer,
}

pub(crate) fn add(game: Game, play: Scene) -> (Game, Scene) {
    let bindings = Bindings::new()
        .stick("move", [Stick::WASD, Stick::LEFT])
        .stick("aim", [Stick::ARROWS, Stick::RIGHT])
        .action("fire", MouseButton::Left);
    let game = game.bindings(bindings).register::<Ship>("crossfire.ship");
    (game, play.on_enter(launch).system(Phase::Input, fly))
}

fn launch(world: &mut World, _: &mut Ctx) {
    world.spawn((
        Ship { health: MAX_HEALTH, reload: Timer::cooldown(0.11), shield: Timer::cooldown(1.0) },
        Position(MIDDLE),
        Rotation(0.0),
        Velocity(Vec2::ZERO),
        Body::dynamic(),
        Collider::circle(13.0).layer(2),
        neon(dart(14.0), CYAN),
    ));
}

fn fly(world: &mut World, ctx: &mut Ctx) {
    let (wish, aim) = (ctx.input.stick("move") * 300.0, ctx.input.stick("aim"));
    let ships = world.query::<(&Position, &mut Rotation, &mut Velocity)>().with::<Ship>();
    for (at, heading, velocity) in ships {
        velocity.0 = velocity.move_towards(wish, 2400.0 * ctx.time.dt());
        if aim != Vec2::ZERO {
            heading.0 = aim.to_angle();
        } else if ctx.input.mouse_moved() || ctx.input.held("fire") {
            heading.0 = (ctx.input.mouse() - at.0).to_angle();
        }
    }
}

pub(crate) fn dart(size: f32) -> Shape {
    let corners = [vec2(1.3, 0.0), vec2(-0.7, 0.9), vec2(-1.0, 0.0), vec2(-0.7, -0.9)];
    Shape::polygon(corners.map(|corner| corner * size))
}

pub(crate) fn place(world: &World) -> Option<Vec2> {
    world.read::<&Position>().with::<Ship>().first().map(|at| at.0)
}
