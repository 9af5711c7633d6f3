//! Hit-stop: blows that overlap each other, pauses and slow motion, with all that a blow shows.

use engine_anim::*;
use engine_core::*;
use serde::{Deserialize, Serialize};

use crate::digest::Digest;

const SPARKS: Particles = Particles::circles().drag(3.0).streak(0.05).additive().real();

/// Strikes whenever its timer, which counts game time, fires.
#[derive(Clone, Serialize, Deserialize)]
struct Fighter(Timer);

#[derive(Clone, Default, Serialize, Deserialize)]
struct Tally {
    blows: u32,
    /// The ticks that a hit-stop alone has frozen.
    stopped: u32,
}

pub(crate) fn hash() -> u64 {
    let (mut simulation, mut digest) = (Simulation::new(game()).unwrap(), Digest::new());
    digest.play_to(&mut simulation, 3000);
    let Tally { blows, stopped } = *simulation.world().resource();
    assert!(blows > 100 && (300..2000).contains(&stopped), "{blows} blows stopped {stopped} ticks");
    digest.0
}

pub(crate) fn game() -> Game {
    Game::new("Brawl")
        .seed(23)
        .plugin(Anim::default())
        .register::<Fighter>("brawl.fighter")
        .register::<Tally>("brawl.tally")
        .resource(Tally::default())
        .on_start(enter)
        .system(Phase::Update, fight)
        .system(Phase::Update, referee)
}

fn enter(world: &mut World, ctx: &mut Ctx) {
    for _ in 0..8 {
        let sway = Tween::new(Vec2::ZERO, ctx.rng.direction() * 200.0, 0.7).ease(Ease::SineInOut);
        let sway = Tweens::default().position(sway.yoyo().looping());
        let fighter = Fighter(Timer::every(ctx.rng.range(0.4..1.5)));
        world.spawn((Position::default(), sway, fighter, Emitter::new(SPARKS, 30.0)));
    }
}

fn fight(world: &mut World, ctx: &mut Ctx) {
    let mut blows = 0;
    for (at, fighter, sweat) in world.query::<(&Position, &mut Fighter, &mut Emitter)>() {
        if fighter.0.tick(ctx.time) {
            let force = ctx.rng.unit();
            ctx.hit_stop(force * 0.15);
            ctx.burst(&SPARKS.direction(at.to_angle()).spread(force), at.0);
            ctx.shake(force * 9.0, 0.2);
            ctx.flash(Color::WHITE.opacity(force), 0.1);
            (sweat.on, blows) = (!sweat.on, blows + 1);
        }
    }
    world.resource_mut::<Tally>().blows += blows;
}

fn referee(world: &mut World, ctx: &mut Ctx) {
    let is_stopped = ctx.time.dt() == 0.0 && ctx.time.scale() > 0.0;
    world.resource_mut::<Tally>().stopped += u32::from(is_stopped);
    // So that the save at tick 1,000 falls within one.
    if ctx.time.tick() % 100 == 98 {
        ctx.hit_stop(0.1);
    }
    ctx.time.set_scale([1.0, 0.0, 0.31, 1.0, 2.0][(ctx.time.tick() / 23 % 5) as usize]);
}
