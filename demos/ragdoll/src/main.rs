//! Ragdolls on Rapier's joints. Drag anything to throw it, press Space for another doll and R to
//! tidy up, leave with Escape.

mod bot;
mod doll;
mod room;
#[cfg(test)]
mod tests;

use engine_app::App;
use engine_core::*;
use engine_physics::rapier2d::*;
use serde::{Deserialize, Serialize};

const FIELD: Vec2 = vec2(1280.0, 720.0);
/// The layer of all that can be picked up.
const LOOSE: u32 = 1 << 1;
const MOST_DOLLS: usize = 30;
const GLOW: Color = Color::hex(0xffe08a);

/// A pointer that holds something. Its entity is a body that follows the pointer, with a spring.
#[derive(Clone, Serialize, Deserialize)]
struct Hand {
    pointer: PointerId,
    /// Where it holds the thing, in the thing's own frame.
    grip: Vec2,
}

fn main() -> Result<(), engine_app::Error> {
    App::new(game()).run()
}

fn game() -> Game {
    Game::new("Ragdoll")
        .screen_size(1280, 720)
        .background(Color::hex(0x0d1020))
        .plugin(Rapier::default().gravity(vec2(0.0, 1100.0)).length_unit(40.0).substeps(8))
        .register::<Hand>("ragdoll.hand")
        .register::<doll::Head>("ragdoll.head")
        .on_start(room::furnish)
        .system(Phase::Update, press_keys)
        .system(Phase::Update, grab)
        .system(Phase::Update, drag)
        .present(show_hands_and_help)
        .bot(bot::throw_dolls)
}

fn press_keys(world: &mut World, ctx: &mut Ctx) {
    if ctx.input.pressed(Key::Space) && world.read::<&doll::Head>().count() < MOST_DOLLS {
        let at = vec2(ctx.rng.range(150.0..1100.0), 130.0);
        doll::spawn(world, at, ctx.rng.range(-1.0..1.0), ctx.rng.range(0.0..360.0));
    }
    if ctx.input.pressed(Key::R) {
        room::furnish(world, ctx);
    }
    if ctx.input.pressed(Key::Escape) {
        ctx.stop();
    }
}

fn grab(world: &mut World, ctx: &mut Ctx) {
    for press in ctx.input.pointer_events().iter().filter(|it| it.action == PointerAction::Start) {
        let near = RigidSpace::of(world).point(press.at).within(16.0).mask(LOOSE).first();
        let Ok(Some(hit)) = near else { continue };
        let at = if hit.distance > 0.0 { hit.point } else { press.at };
        let pose = world.view().pose(hit.body);
        let grip = Vec2::from_angle(-pose.rotation).rotate(at - pose.position);

        let hand = Hand { pointer: press.id, grip };
        let hand = world.spawn((hand, Position(at), Velocity::default(), RigidBody::kinematic()));
        let spring = Joint::spring(hand, hit.body, 0.0, 900_000.0, 70_000.0);
        world.insert(hand, spring.anchors(Vec2::ZERO, grip));
    }
}

fn drag(world: &mut World, ctx: &mut Ctx) {
    for (entity, hand, at, velocity) in world.query::<(Entity, &Hand, &Position, &mut Velocity)>() {
        match ctx.input.pointers().iter().find(|pointer| pointer.id == hand.pointer) {
            Some(pointer) => {
                velocity.0 = (pointer.at.clamp(Vec2::ZERO, room::INSIDE) - at.0) / ctx.time.dt();
            }
            None => ctx.commands.despawn(entity),
        }
    }
}

fn show_hands_and_help(world: &World, present: &mut Present) {
    for (hand, at, spring) in world.read::<(&Hand, &Position, &Joint)>() {
        let held = Offset::at(hand.grip).placed_by(world.view().pose(spring.bodies()[1])).position;
        present.draw(Shape::line(Vec2::ZERO, held - at.0).stroke(2.0, GLOW).z(9.0), at.0);
        present.draw(Shape::circle(11.0).fill(GLOW.opacity(0.25)).stroke(2.0, GLOW).z(9.0), at.0);
    }
    let help = Text::new("Drag anything to throw it. Space drops a doll, R tidies up.").size(18.0);
    present.draw_on_screen(help.color(Color::hex(0x9aa5dd)).anchor(Vec2::ZERO), vec2(22.0, 18.0));
}
