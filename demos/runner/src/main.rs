//! Foxtrot, an endless run. Space or a tap jumps: hold it to go higher, and press again in the air
//! to flip. Gems and stomped wasps are worth 10. Escape leaves.
//!
//! `art.json` is an atlas in TexturePacker's format. The road is strung together from the levels
//! of `stretches.ldtk`, so a level that is added there joins the game.

mod bot;
mod fox;
mod road;
mod screen;
#[cfg(test)]
mod tests;

use engine_anim::{Anim, Follow};
use engine_core::*;
use engine_physics::Physics;
use engine_save::Document;
use serde::{Deserialize, Serialize};

const ART: &str = "art.json";
const VIEW: Rect = Rect { min: Vec2::ZERO, max: vec2(320.0, 180.0) };
const START: Vec2 = vec2(80.0, 138.0);
const BEST: Document<u32> = Document::new("best");

#[derive(Clone, Serialize, Deserialize)]
struct Run {
    stage: Stage,
    /// How far the fox has come, in pixels.
    distance: f32,
    bonus: u32,
    /// Of the runs before this one.
    best: u32,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Stage {
    Ready,
    Running,
    /// With a pause, so that a jump that came too late does not start the next run.
    Over(Timer),
}

impl Run {
    fn score(&self) -> u32 {
        (self.distance / 16.0) as u32 + self.bonus
    }
}

fn main() -> Result<(), engine_app::Error> {
    engine_app::App::new(game()).run()
}

fn game() -> Game {
    Game::new("Foxtrot")
        .screen_size(960, 540)
        .register::<Run>("runner.run")
        .register::<fox::Fox>("runner.fox")
        .register::<road::Road>("runner.road")
        .register::<road::Thing>("runner.thing")
        .register::<screen::Scenery>("runner.scenery")
        .prefabs(road::things())
        .plugin(Maps::default())
        .plugin(Physics::default())
        .on_start(|world, ctx| {
            BEST.read(ctx);
            line_up(world, ctx, Stage::Ready, 0);
        })
        .system(Phase::Input, referee)
        .system(Phase::Update, road::extend)
        .system(Phase::Update, fox::control)
        .system(Phase::Late, fox::animate)
        .system(Phase::Late, fox::collide)
        .system(Phase::Late, screen::scroll)
        .plugin(Anim::default())
        .present(screen::show_status)
        .bot(bot::play)
}

/// The one button.
fn pressed(input: &Input) -> bool {
    let is_touched = input.pointer_events().iter().any(|it| it.action == PointerAction::Start);
    input.pressed(Key::Space) || is_touched
}

fn line_up(world: &mut World, ctx: &mut Ctx, stage: Stage, best: u32) {
    world.clear();
    world.insert_resource(Run { stage, distance: 0.0, bonus: 0, best });
    world.insert_resource(road::Road::default());
    let fox = fox::spawn(world, ctx);
    let strip = Rect { max: vec2(1e9, VIEW.max.y), ..VIEW };
    let follow = Follow::new(fox).offset(VIEW.center() - START).within(strip);
    world.spawn((Position(VIEW.center()), Camera::pixel_perfect(VIEW.size()), follow));
    screen::spawn_scenery(world, ctx);
}

fn referee(world: &mut World, ctx: &mut Ctx) {
    let has_fox = !world.read::<&fox::Fox>().is_empty();
    let run = world.resource_mut::<Run>();
    if let Some(Ok(found)) = BEST.arrived(ctx) {
        run.best = run.best.max(found.value.unwrap_or(0));
    }
    let best = run.best.max(run.score());
    if ctx.input.pressed(Key::Escape) {
        BEST.write(ctx, &best);
        ctx.stop();
    }
    match &mut run.stage {
        Stage::Ready if pressed(ctx.input) => run.stage = Stage::Running,
        Stage::Ready => {}
        // Time speeds up, and not the fox, so a jump covers the same ground all the way.
        Stage::Running if has_fox => ctx.time.set_scale((1.0 + run.distance / 20_000.0).min(2.0)),
        Stage::Running => {
            run.stage = Stage::Over(Timer::once(0.5));
            ctx.time.set_scale(1.0);
            BEST.write(ctx, &best);
        }
        Stage::Over(pause) if !pause.is_finished() => _ = pause.tick(ctx.time),
        Stage::Over(_) if pressed(ctx.input) => line_up(world, ctx, Stage::Running, best),
        Stage::Over(_) => {}
    }
}
