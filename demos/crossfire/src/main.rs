//! Crossfire: a twin-stick shooter.

mod arena;
mod bot;
mod enemies;
mod fight;
mod gun;
mod screens;
mod ship;

use engine_core::*;

fn main() -> Result<(), engine_app::Error> {
    engine_app::App::new(game()).fresh_seed().run()
}

fn game() -> Game {
    let game = Game::new("Crossfire").screen_size(1280, 720).background(Color::hex(0x070914));
    let play = Scene::new("play").draws_when_covered(true);
    let game = arena::add(game);
    let (game, play) = ship::add(game, play);
    let (game, play) = gun::add(game, play);
    let (game, play) = enemies::add(game, play);
    let (game, play) = fight::add(game, play);
    let (game, play) = screens::add(game, play);
    let game = game.bot(bot::play);
    game.scene(play)
}
