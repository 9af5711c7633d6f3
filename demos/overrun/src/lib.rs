//! Overrun: last sixty seconds in an arena. `docs/overrun.md` has the rules.

mod arena;
mod bot;
mod chasers;
mod floor;
mod hud;
mod layers;
mod look;
mod mods;
mod records;
mod run;
mod shards;
mod ship;
mod sound;
#[cfg(test)]
mod tests;
mod weapon;

use engine_ai::Ai;
use engine_anim::Anim;
use engine_app::{App, CountingAllocator};
use engine_core::*;
use engine_physics::Physics;

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

/// Some three times the entities of a busy moment. Stating it has the engine allocate up front.
const CAPACITY: usize = 1024;

engine_app::entry_point!(main);

/// Plays the game.
pub fn main() -> Result<(), engine_app::Error> {
    App::new(game()).run()
}

fn game() -> Game {
    let bindings = Bindings::new()
        .stick("steer", [Stick::WASD, Stick::ARROWS, Stick::LEFT, Stick::DPAD])
        .action("dash", (Key::Space, Key::ShiftLeft, PadButton::South, MouseButton::Right))
        .action("pause", (Key::Escape, Key::P, Key::Back, PadButton::Start));
    let game = Game::new("Overrun").screen_size(1280, 720).tick_rate(run::TICK_RATE);
    let game = sound::add(state(game.capacity(CAPACITY))).bindings(bindings).bot(bot::play);
    game.on_start(ship::build)
        .on_start(arena::follow_screen)
        .on_start(records::read)
        .system(Phase::Input, records::keep)
        .system(Phase::Input, run::obey)
        .system(Phase::Input, arena::follow_screen)
        .system(Phase::Update, ship::steer)
        .system(Phase::Update, weapon::fire)
        .system(Phase::Update, chasers::send_packs)
        .system(Phase::Update, chasers::open_gates)
        .system(Phase::Update, chasers::hunt)
        .system(Phase::Update, shards::drift)
        .plugin(Ai::minimal())
        .plugin(Physics::default().gravity(Vec2::ZERO))
        .system(Phase::Late, weapon::strike)
        .system(Phase::Late, shards::gather)
        .system(Phase::Late, ship::collide)
        .system(Phase::Late, chasers::die)
        .system(Phase::Late, run::keep_time)
        .system(Phase::Late, sound::conduct)
        .background(look::SPACE)
        .resource(look::effects())
        .present(records::apply_comfort)
        .present(look::grade)
        .present(floor::draw)
        .plugin(Anim::default().max_particles(6000))
        .plugin(hud::plugin())
}

/// With names, all of it is hashed, saved and shown by the inspector.
fn state(game: Game) -> Game {
    game.register::<run::Run>("overrun.run")
        .register::<run::Passing>("overrun.passing")
        .register::<arena::Arena>("overrun.arena")
        .register::<arena::Fixture>("overrun.fixture")
        .register::<ship::Ship>("overrun.ship")
        .register::<weapon::Weapon>("overrun.weapon")
        .register::<weapon::Shot>("overrun.shot")
        .register::<chasers::Chaser>("overrun.chaser")
        .register::<chasers::Gate>("overrun.gate")
        .register::<chasers::Waves>("overrun.waves")
        .register::<shards::Shard>("overrun.shard")
        .register::<floor::Ripple>("overrun.ripple")
        .register::<records::Records>("overrun.records")
        .register::<records::Settings>("overrun.settings")
        .resource(run::Run::default())
        .resource(arena::Arena::default())
        .resource(chasers::Waves::default())
        .resource(records::Records::default())
        .resource(records::Settings::default())
}
