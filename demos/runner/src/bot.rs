//! A player who looks ahead with rays, and jumps at the last moment.

use engine_core::*;
use engine_physics::{Character, Space};

use crate::fox::Fox;
use crate::road::Thing;
use crate::{Run, Stage};

pub(crate) fn play(world: &World, bot: &mut Bot) {
    let is_running = world.resource::<Run>().stage == Stage::Running;
    let fox = world.read::<(&Fox, &Character, &Position, &Velocity)>().first();
    let Some((fox, body, &Position(at), velocity)) = fox.filter(|_| is_running) else {
        return bot.hold_if(Key::Space, bot.time.tick() % 60 == 30);
    };
    let space = Space::of(world);
    let ground = |from: Vec2, way: Vec2| space.ray(from, way).mask(1).first().ok().flatten();
    let is_near = |x: f32, y: f32, reach: f32| {
        world.read::<(&Thing, &Position)>().into_iter().any(|(thing, place)| {
            let is_harmful = matches!(thing, Thing::Thorns | Thing::Wasp);
            is_harmful && (place.x - x).abs() < reach && (place.y - y).abs() < 20.0
        })
    };
    let jumps = if body.is_grounded() {
        ground(at + vec2(4.0, 0.0), Vec2::Y).is_none()
            || ground(at, Vec2::X).is_some_and(|wall| wall.distance < 40.0)
            || is_near(at.x + 20.0, at.y, 12.0)
    } else {
        // A straight line stands in for what is left of the arc.
        let landing = ground(at, vec2(150.0, velocity.y + 90.0));
        let is_safe = landing
            .is_some_and(|it| it.normal.y < 0.0 && !is_near(it.point.x + 6.0, it.point.y, 24.0));
        fox.can_flip && velocity.y > 200.0 && !is_safe
    };
    // It lets go on the way down, to be able to press again.
    bot.hold_if(Key::Space, jumps || velocity.y < 0.0);
}
