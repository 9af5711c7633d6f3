//! The cost of one tick of 100,000 animations, and of as many tweens.

use criterion::Criterion;
use engine_anim::*;
use engine_core::*;

const COUNT: usize = 100_000;
const ATLASES: [&str; 4] = ["knight", "archer", "slime", "bat"];
const CLIPS: [&str; 4] = ["idle", "run", "jump", "attack"];

fn game() -> Game {
    let mut atlas = Atlas::grid("crowd.png", GridSheet::new(uvec2(16, 16), 32));
    for (name, first) in CLIPS.into_iter().zip((0..).step_by(8)) {
        atlas = atlas.with_clip(Clip::new(name, first..first + 8).fps(12.0));
    }
    let game = Game::new("Crowd").plugin(Anim::default());
    ATLASES.into_iter().fold(game, |game, name| game.asset(name, atlas.clone()))
}

/// In no order, and each at its own speed, so that they do not change frames together.
fn spawn_animations(world: &mut World, ctx: &mut Ctx) {
    for _ in 0..COUNT {
        let atlas = ctx.assets.id(ATLASES[ctx.rng.range(0..4_usize)]);
        let animation = Animation::new(atlas, CLIPS[ctx.rng.range(0..4_usize)]);
        world.spawn((Position::default(), animation.speed(ctx.rng.range(0.5..1.5))));
    }
}

/// As a game does that chooses every clip in every tick.
fn play_again(world: &mut World, _: &mut Ctx) {
    world.query::<&mut Animation>().for_each(|animation| _ = animation.play("run"));
}

fn spawn_tweens(world: &mut World, ctx: &mut Ctx) {
    for _ in 0..COUNT {
        let bob = Tween::new(Vec2::ZERO, Vec2::Y, ctx.rng.range(0.5..1.5)).ease(Ease::SineInOut);
        world.spawn((Position::default(), Tweens::default().shift(bob.yoyo().looping())));
    }
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    for (name, game) in [
        ("animations_100k", game().on_start(spawn_animations)),
        ("played_100k", game().on_start(spawn_animations).system(Phase::Update, play_again)),
        ("tweens_100k", game().on_start(spawn_tweens)),
    ] {
        let mut simulation = Simulation::new(game).unwrap();
        simulation.run(120);
        criterion.bench_function(name, |bencher| bencher.iter(|| simulation.run(1)));
        assert_eq!(simulation.take_faults(), []);
    }
    criterion.final_summary();
}
