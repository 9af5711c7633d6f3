//! The hero: its controls, and which clip it shows.

use engine_anim::Animation;
use engine_core::*;
use engine_physics::{Character, Platformer};
use serde::Deserialize;

use crate::level::Journey;

/// What `assets/tuning.ron` holds.
#[derive(Clone, Copy, Deserialize)]
pub(crate) struct Tuning {
    speed: f32,
    acceleration: f32,
    jump_height: f32,
    jump_time: f32,
    pub(crate) stomp: f32,
    pub(crate) spring: f32,
}

pub(crate) fn steer(world: &mut World, ctx: &mut Ctx) {
    let Some(tuning) = ctx.assets.load::<Tuning>("tuning.ron") else { return };
    let playing = !world.resource::<Journey>().is_home;
    for (character, motor) in world.query::<(&mut Character, &mut Platformer)>() {
        *motor = motor.speed(tuning.speed).acceleration(tuning.acceleration);
        *motor = motor.jump_height(tuning.jump_height).jump_time(tuning.jump_time);
        motor.run(if playing { ctx.input.axis(Key::Left, Key::Right) } else { 0.0 });
        motor.jump(playing && (ctx.input.held(Key::Space) || ctx.input.pressed(Key::Space)));
        if ctx.input.pressed(Key::Down) {
            character.drop_through();
        }
    }
}

pub(crate) fn animate(world: &mut World, _: &mut Ctx) {
    let is_home = world.resource::<Journey>().is_home;
    let foxes = world.query::<(&Character, &Velocity, &mut Animation, &mut Sprite)>();
    for (character, velocity, animation, sprite) in foxes {
        animation.play(match character.is_grounded() {
            false if velocity.y < 0.0 => "jump",
            false => "fall",
            true if velocity.x != 0.0 => "run",
            true if is_home => "cheer",
            true => "idle",
        });
        if velocity.x != 0.0 {
            sprite.flip_x = velocity.x < 0.0;
        }
    }
}
