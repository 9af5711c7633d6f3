//! Clips, tweens and a camera: marchers whose every end starts something else, while game time
//! changes pace.

use engine_anim::Ease::*;
use engine_anim::*;
use engine_core::*;
use serde::{Deserialize, Serialize};

use crate::digest::Digest;

const CLIPS: [&str; 5] = ["step", "wave", "bow", "spin", "7"];
const EASES: [Ease; 8] =
    [Linear, SineInOut, QuintIn, ExpoOut, CircInOut, BackOut, ElasticInOut, BounceOut];

#[derive(Clone, Default, Serialize, Deserialize)]
struct Tally {
    clips: u32,
    loops: u32,
    tweens: u32,
}

pub(crate) fn hash() -> u64 {
    let (mut simulation, mut digest) = (Simulation::new(game()).unwrap(), Digest::new());
    digest.play_to(&mut simulation, 3000);
    let Tally { clips, loops, tweens } = *simulation.world().resource();
    assert!(clips.min(loops).min(tweens) > 200, "the parade has gone quiet");
    digest.0
}

pub(crate) fn game() -> Game {
    let wave = Clip::new("wave", 4..8).durations_ms([130.0, 8.0, 45.0, 70.0]);
    let atlas = Atlas::grid("marcher.png", GridSheet::new(uvec2(16, 16), 16).columns(4))
        .with_clip(Clip::new("step", 0..4).duration_ms(40.0))
        .with_clip(wave.direction(ClipDirection::PingPong).repeat(4))
        .with_clip(Clip::new("bow", 8..13).fps(7.0).direction(ClipDirection::Reverse))
        .with_clip(Clip::new("spin", 13..16).direction(ClipDirection::PingPongReverse).repeat(3));
    Game::new("Parade")
        .seed(11)
        .plugin(Anim::default())
        .asset("marcher", atlas)
        .register::<Tally>("parade.tally")
        .resource(Tally::default())
        .on_start(line_up)
        .system(Phase::Update, change_clips)
        .system(Phase::Update, march)
}

fn line_up(world: &mut World, ctx: &mut Ctx) {
    let (atlas, mut last) = (ctx.assets.id("marcher"), None);
    for place in 0..20 {
        let mut animation = Animation::of(atlas).once();
        animation.real = place % 3 == 0;
        last = Some(world.spawn((Position::default(), animation, leg(Vec2::ZERO, ctx.rng))));
    }
    let square = Rect::centered(Vec2::ZERO, vec2(900.0, 700.0));
    let follow = Follow::new(last.unwrap()).dead_zone(vec2(30.0, 50.0)).smoothing(0.2);
    let zoom = Tween::new(0.8, 3.0, 4.0).ease(SineInOut).yoyo().looping();
    let camera = (Position::default(), Rotation(0.2), Camera::default());
    let camera = world.spawn(camera);
    world.insert_all(camera, (follow.within(square), Tweens::default().zoom(zoom)));
}

fn leg(from: Vec2, rng: &mut Rng) -> Tweens {
    let (to, seconds) = (rng.direction() * 400.0, rng.range(0.2..2.0));
    let [first, second] = [(); 2].map(|()| EASES[rng.range(0..EASES.len() as u32) as usize]);
    Tweens::default()
        .position(Tween::new(from, to, seconds).ease(first).delay(0.1))
        .rotation(Tween::new(0.0, 1.0, seconds / 3.0).ease(second).yoyo().real())
        .tint(Tween::new(Color::WHITE, Color::hex(0x3080ff), 0.3).ease(second).repeat(2))
}

fn change_clips(world: &mut World, ctx: &mut Ctx) {
    let finished = ctx.events.read::<ClipFinished>();
    for event in finished {
        let animation = world.get_mut::<Animation>(event.entity).unwrap();
        animation.play_once(CLIPS[ctx.rng.range(0..CLIPS.len() as u32) as usize]).restart();
        animation.speed = ctx.rng.range(0.3..4.0);
    }
    let tally = world.resource_mut::<Tally>();
    tally.clips += finished.len() as u32;
    tally.loops += ctx.events.read::<ClipLooped>().iter().map(|it| it.times).sum::<u32>();
}

fn march(world: &mut World, ctx: &mut Ctx) {
    for event in ctx.events.read::<TweenFinished>().iter().filter(|it| it.what == Tweened::Position)
    {
        if ctx.rng.chance(0.2) {
            world.teleport(event.entity, Vec2::ZERO);
        }
        let from = world.get::<Position>(event.entity).unwrap().0;
        world.insert(event.entity, leg(from, ctx.rng));
        world.resource_mut::<Tally>().tweens += 1;
    }
    ctx.time.set_scale([1.0, 0.37, 0.0, 2.5, 1.0][(ctx.time.tick() / 45 % 5) as usize]);
}
