//! Bullets.

use engine_anim::*;
use engine_audio::*;
use engine_core::*;
use engine_physics::*;
use serde::{Deserialize, Serialize};

use crate::ship::Ship;

pub(crate) const GOLD: Color = Color::hex(0xffc94d);
pub(crate) const SPARKS: Particles =
    Particles::circles().life(0.2..0.6).speed(80.0..520.0).drag(4.0).streak(0.04).size(2.0..4.0);

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Bullet;

/// An event: a bullet has struck this.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Shot(pub(crate) Entity);

pub(crate) fn add(game: Game, play: Scene) -> (Game, Scene) {
    let game = game
        .plugin(Anim::default())
        .register::<Bullet>("crossfire.bullet")
        .register::<Shot>("crossfire.shot")
        .asset("laser", Synth::laser().volume(0.3));
    (game, play.system(Phase::Update, fire).system(Phase::Late, land))
}

fn fire(world: &mut World, ctx: &mut Ctx) {
    let is_firing = ctx.input.held("fire") || ctx.input.stick("aim") != Vec2::ZERO;
    for (ship, &at, heading) in world.query::<(&mut Ship, &Position, &Rotation)>() {
        ship.reload.tick(ctx.time);
        if is_firing && ship.reload.is_finished() {
            ship.reload.restart();
            let angle = heading.0 + ctx.rng.range(-0.05..0.05);
            ctx.commands.spawn((
                Bullet,
                at,
                Rotation(angle),
                Velocity(Vec2::from_angle(angle) * 900.0),
                Body::kinematic(),
                Collider::circle(4.0).sensor().layer(4).mask(1),
                Shape::ellipse(vec2(10.0, 2.5)).fill(GOLD),
            ));
            ctx.play(Play::new("laser").vary(1.0).at(at.0));
        }
    }
}

fn land(world: &mut World, ctx: &mut Ctx) {
    for hit in ctx.events.read::<ContactBegan>() {
        if world.has::<Bullet>(hit.entity) {
            world.despawn(hit.entity);
            ctx.burst(&SPARKS.count(5).color(GOLD).additive(), hit.point);
            ctx.events.send(Shot(hit.other));
        }
    }
}
