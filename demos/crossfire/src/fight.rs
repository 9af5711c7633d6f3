//! What hurts, and how that feels.

use engine_anim::*;
use engine_audio::*;
use engine_core::*;
use engine_physics::*;

use crate::enemies::{Enemy, PINK, Run};
use crate::gun::{SPARKS, Shot};
use crate::ship::{CYAN, Ship};

pub(crate) fn add(game: Game, play: Scene) -> (Game, Scene) {
    let game = game.asset("blast", Synth::explosion().volume(0.5)).asset("hurt", Synth::hurt());
    (game, play.system(Phase::Late, kill_enemies).system(Phase::Late, hurt_ship))
}

fn kill_enemies(world: &mut World, ctx: &mut Ctx) {
    for &Shot(target) in ctx.events.read() {
        if let Some((&Position(at), _)) = world.get_all::<(&Position, &Enemy)>(target) {
            world.despawn(target);
            world.resource_mut::<Run>().score += 10;
            explode(ctx, at, PINK, 1);
        }
    }
}

fn hurt_ship(world: &mut World, ctx: &mut Ctx) {
    let (ships, rest) = world.query::<(Entity, &mut Ship, &Position)>().with_rest();
    for (entity, ship, at) in ships {
        ship.shield.tick(ctx.time);
        let mut contacts = rest.resource::<Contacts>().of(entity);
        if ship.shield.is_finished() && contacts.any(|it| rest.has::<Enemy>(it.other)) {
            ship.shield.restart();
            ship.health -= 1;
            explode(ctx, at.0, CYAN, 5);
            ctx.flash(PINK.opacity(0.3), 0.3);
            ctx.play("hurt");
            if ship.health == 0 {
                ctx.commands.despawn(entity);
            }
        }
    }
}

fn explode(ctx: &mut Ctx, at: Vec2, color: Color, force: u8) {
    ctx.burst(&SPARKS.count(24 * u32::from(force)).color(color).additive().real(), at);
    ctx.shake(3.0 * f32::from(force), 0.25);
    ctx.hit_stop(0.02 * f32::from(force));
    ctx.play(Play::new("blast").vary(3.0).at(at));
}
