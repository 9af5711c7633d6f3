//! One thumb, two orbits: hop between them, gather the stars and miss the rocks.
//!
//! A game is a list of plain functions, called systems, over a world of entities. Those of
//! [`rules`] are the simulation, which is the same in a window, a replay and a test. Those of
//! `look` only draw it.

mod look;
pub mod rules;

use engine_anim::Anim;
use engine_audio::Synth;
use engine_core::*;

/// The title. It also names the folder of the player's saves, so settle it before you release.
const NAME: &str = "Starter";

// Android starts a game here, and every other platform in `main.rs`.
engine_app::entry_point!(main);

/// Plays the game, in a window unless the flags say otherwise. `--help` lists them.
pub fn main() -> Result<(), engine_app::Error> {
    engine_app::App::new(game()).fresh_seed().run()
}

/// The whole game, for the host and for the tests.
pub fn game() -> Game {
    Game::new(NAME)
        .screen_size(720, 720)
        .background(look::SPACE)
        .bindings(Bindings::new().action("hop", (Key::Space, Key::Enter, PadButton::South)))
        .asset("hop", Synth::blip().volume(0.4))
        .asset("star", Synth::coin())
        .asset("crash", Synth::explosion())
        // Give each type of state a name. Then it is hashed, saved and checked in replays.
        .register::<rules::Round>("game.round")
        .register::<rules::Best>("game.best")
        .register::<rules::Ship>("game.ship")
        .register::<rules::Drifter>("game.drifter")
        .resource(rules::Round::default())
        .resource(rules::Best::default())
        .on_start(rules::begin)
        // Each tick runs the phases in turn, and a phase its systems in this order.
        .system(Phase::Input, rules::obey)
        .system(Phase::Update, rules::fly)
        .system(Phase::Update, rules::scatter)
        .system(Phase::Late, rules::collide)
        .system(Phase::Late, rules::keep_best)
        .plugin(Anim::default().max_particles(1000))
        // These run once for each frame that is drawn, and cannot change the game.
        .present(look::draw_sky)
        .present(look::draw_status)
        .bot(rules::play)
}
