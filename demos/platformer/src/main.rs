//! A fox's way home. Run with the arrow keys, jump with Space, drop through a plank with Down.
//! The lantern saves the game, and the next run goes on from it. R starts over and Escape leaves.
//!
//! While it runs, edit any file in `assets`: the tuning, the level, the prefabs or the art.

mod bot;
mod fox;
mod hud;
mod level;
#[cfg(test)]
mod tests;
mod things;

use engine_anim::Anim;
use engine_assets::Assets;
use engine_core::*;
use engine_physics::Physics;
use engine_save::Slot;

const VIEW: Vec2 = vec2(320.0, 180.0);
const CHECKPOINT: Slot = Slot::new("checkpoint");

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let assets = assets();
    Ok(engine_app::App::new(game(&assets)?).assets(assets).run()?)
}

fn assets() -> Assets {
    Assets::new().with_data::<fox::Tuning>("tuning.ron")
}

fn game(assets: &Assets) -> Result<Game, engine_assets::Error> {
    let loading = Scene::new("loading")
        .on_enter(start_loading)
        .system(Phase::Update, finish_loading)
        .present(hud::show_progress);
    let play = Scene::new("play")
        .on_enter(level::enter)
        .system(Phase::Input, level::resume_or_restart)
        .system(Phase::Input, fox::steer)
        .system(Phase::Update, level::furnish)
        .system(Phase::Update, level::keep_time)
        .system(Phase::Update, things::patrol)
        .system(Phase::Update, things::touch)
        .system(Phase::Update, fox::animate)
        .present(hud::show_status);
    Ok(Game::new("Homeward")
        .screen_size(960, 540)
        .background(Color::hex(0x2b1b36))
        .plugin(Maps::default().plain(["start", "jump"]))
        .plugin(Physics::default())
        .plugin(Anim::default())
        .prefabs(assets.load_prefabs("things.ron")?)
        .asset("font", Atlas::grid("art/font.png", GridSheet::new(uvec2(8, 10), 64).columns(16)))
        .register::<level::Journey>("platformer.journey")
        .register::<things::Thing>("platformer.thing")
        .register::<things::Patrol>("platformer.patrol")
        .scene(loading)
        .scene(play)
        .system(Phase::Input, leave)
        .bot(bot::go_home))
}

fn start_loading(world: &mut World, ctx: &mut Ctx) {
    world.spawn((Position::default(), Camera::pixel_perfect(VIEW)));
    let art = ["art/fox.json", "art/things.json", "art/platform.png", "font"];
    ctx.assets.hold("meadow", ["level.tmx", "tuning.ron"].into_iter().chain(art));
}

fn finish_loading(_: &mut World, ctx: &mut Ctx) {
    let progress = ctx.assets.progress("meadow");
    if progress.ready == progress.total {
        ctx.scenes.replace("play");
        // If there is a save, it takes the place of the fresh level.
        CHECKPOINT.load(ctx);
    }
}

fn leave(_: &mut World, ctx: &mut Ctx) {
    if ctx.input.pressed(Key::Escape) {
        ctx.stop();
    }
}
