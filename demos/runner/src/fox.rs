//! The fox: how it jumps, how it looks, and what becomes of it.

use engine_anim::{Animation, Ease, Tween, Tweens};
use engine_core::*;
use engine_physics::{Character, Collider, ContactBegan, Platformer};
use serde::{Deserialize, Serialize};

use crate::road::{Road, Thing};
use crate::{ART, Run, START, Stage, VIEW, pressed};

pub(crate) const LAYER: u32 = 1 << 1;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Fox {
    pub(crate) can_flip: bool,
}

pub(crate) fn spawn(world: &mut World, ctx: &mut Ctx) -> Entity {
    let outline = Collider::rect(vec2(12.0, 12.0)).layer(LAYER);
    let look = Animation::new(ctx.assets.id(ART), "idle");
    world.spawn((Fox { can_flip: true }, Position(START), outline, Character::default(), look))
}

pub(crate) fn control(world: &mut World, ctx: &mut Ctx) {
    let Some(fox) = world.read::<Entity>().with::<Fox>().first() else { return };
    if let Some(motor) = world.get_mut::<Platformer>(fox) {
        motor.run(1.0);
        let is_held = ctx.input.held(Key::Space) || !ctx.input.pointers().is_empty();
        motor.jump(is_held || pressed(ctx.input));
    } else if world.resource::<Run>().stage == Stage::Running && world.resource::<Road>().end > 0.0
    {
        // With a motor it has weight too, so it gets one only when there is a road.
        world.insert(fox, Platformer::default().speed(150.0).jump_height(44.0).jump_time(0.33));
    }
}

pub(crate) fn animate(world: &mut World, ctx: &mut Ctx) {
    let query = world
        .query::<(&mut Fox, &mut Platformer, &mut Animation, &Character, &Velocity, &Position)>();
    let Some((fox, motor, look, body, velocity, at)) = query.first() else { return };
    // A press that the motor made nothing of came in mid-air.
    let flips = pressed(ctx.input) && !motor.jumped() && !body.is_grounded() && fox.can_flip;
    let lands = body.is_grounded() && look.clip() == "fall";
    if flips || lands || motor.jumped() {
        let dust = Animation::new(look.atlas, "dust").speed(2.0).then_despawn();
        ctx.commands.spawn((Position(at.0 + vec2(0.0, 5.0)), dust));
    }
    fox.can_flip = body.is_grounded() || fox.can_flip && !flips;
    if flips {
        motor.force_jump();
        look.play_once("flip");
    } else if body.is_grounded() {
        look.play("run");
    } else if look.clip() != "flip" || look.is_finished() {
        look.play(if velocity.y < 0.0 { "rise" } else { "fall" });
    }
    look.speed = 2.0;
}

pub(crate) fn collide(world: &mut World, ctx: &mut Ctx) {
    let query = world.read::<(Entity, &Position, &Velocity, &Character)>().with::<Fox>();
    let Some((fox, &Position(at), &Velocity(velocity), body)) = query.first() else { return };
    let mut is_hurt = body.wall().is_some() || at.y > VIEW.max.y + 8.0;
    world.resource_mut::<Run>().distance = at.x - START.x;
    let art = ctx.assets.id(ART);
    let bounce = |world: &mut World, speed: f32| {
        world.insert_all(fox, (Velocity(vec2(velocity.x, -speed)), Fox { can_flip: true }));
    };
    for &ContactBegan { entity, .. } in ctx.events.read::<ContactBegan>() {
        let Some((&thing, &place)) = world.get(entity).zip(world.get::<Position>(entity)) else {
            continue;
        };
        match thing {
            Thing::Mushroom => {
                bounce(world, 400.0);
                let squash = Tween::new(vec2(1.5, 0.4), Vec2::ONE, 0.6).ease(Ease::ElasticOut);
                world.insert(entity, Tweens::default().scale(squash));
            }
            Thing::Wasp if velocity.y > 0.0 => {
                bounce(world, 270.0);
                collect(world, entity, place, art);
            }
            Thing::Gem => collect(world, entity, place, art),
            Thing::Wasp | Thing::Thorns => is_hurt = true,
        }
    }
    if is_hurt {
        world.despawn(fox);
        // This easing draws back before it goes, which here is a hop before the fall.
        let fall = Tween::new(Vec2::ZERO, vec2(-30.0, 300.0), 1.0).ease(Ease::BackIn);
        let tumble = Tweens::default().shift(fall).rotation(Tween::new(0.0, -8.0, 1.0));
        world.spawn((Position(at), Animation::new(art, "hurt"), tumble.then_despawn()));
    }
}

fn collect(world: &mut World, thing: Entity, place: Position, art: AssetId) {
    world.despawn(thing);
    world.resource_mut::<Run>().bonus += 10;
    world.spawn((place, Animation::new(art, "sparkle").speed(1.5).then_despawn()));
    let rise = Tween::new(Vec2::ZERO, vec2(30.0, -24.0), 0.5).ease(Ease::QuadOut);
    let fade = Tween::new(Color::WHITE, Color::CLEAR, 0.5).ease(Ease::QuartIn);
    let float = Tweens::default().shift(rise).tint(fade).then_despawn();
    world.spawn((place, Animation::new(art, "bonus"), float));
}
