//! Push the crates onto the mosaic.
//!
//! WASD or the arrows run, and Space jumps. A drag looks around, the wheel zooms, and a click or a
//! tap on the ground walks there.

mod crates;
mod hero;
mod hud;
#[cfg(test)]
mod tests;
mod yard;

use engine_anim::Anim3;
use engine_core::*;
use engine_hud::{Hud, Viewport};
use engine_physics::rapier3d::Rapier;

fn main() -> Result<(), engine_app::Error> {
    engine_app::App::new(game()).run()
}

fn game() -> Game {
    let bindings = Bindings::new()
        .stick("move", [Stick::WASD, Stick::ARROWS, Stick::LEFT])
        .stick("look", [Stick::RIGHT])
        .action("jump", (Key::Space, PadButton::South));
    Game::new("Courtyard")
        .screen_size(1280, 720)
        .bindings(bindings)
        .register::<hero::Hero>("courtyard.hero")
        .register::<crates::Crate>("courtyard.crate")
        .register::<crates::Tally>("courtyard.tally")
        .asset(yard::MASONRY, yard::masonry())
        .resource(yard::AFTERNOON)
        .on_start(yard::build)
        .on_start(hero::spawn)
        .on_start(crates::deal)
        .system(Phase::Input, crates::reset)
        .system(Phase::Update, hero::walk)
        .plugin(Rapier::default())
        .system(Phase::Late, crates::count)
        .system(Phase::Late, hero::look)
        .plugin(Anim3::default())
        .present(hero::mark_goal)
        .plugin(Hud::new(Viewport::contain(vec2(1280.0, 720.0)), hud::show))
        .bot(crates::tidy)
}
