//! Arena's rules: a top-down shooter. The server, the window and the bots all run this one game.

mod bot;
mod fighter;
pub mod level;
mod score;
#[cfg(test)]
mod tests;
mod weapons;
mod zone;

use engine_core::*;
use engine_net::{Delivery, Net, Sent};
use engine_physics::{Character, Collider, Physics, TopDown};
use engine_world::{Zone, ZoneState};

pub use crate::fighter::{Health, RADIUS};
pub use crate::score::Score;
pub use crate::weapons::{Bullet, Effect, Guns};

const ZONE: &str = "arena.zone";

/// The whole game, for whatever draws nothing.
pub fn game() -> Game {
    rules().plugin(net())
}

/// All but [`net`], so that a client can add its looks in between.
pub fn rules() -> Game {
    let bindings = Bindings::new()
        .stick("move", [Stick::WASD, Stick::ARROWS, Stick::LEFT])
        .stick("aim", [Stick::RIGHT])
        .action("fire", (MouseButton::Left, PadButton::South))
        .action("rail", (MouseButton::Right, Key::Space, PadButton::East));
    Game::new("Arena")
        .tick_rate(30)
        .screen_size(1280, 720)
        .bindings(bindings)
        .content("walls", &level::walls().collect::<Vec<_>>())
        .register::<Health>("arena.health")
        .register::<Guns>("arena.guns")
        .register::<Bullet>("arena.bullet")
        .register::<Score>("arena.score")
        .register::<weapons::Hit>("arena.hit")
        .register::<Effect>("arena.own_effect")
        .register::<Zone>("arena.zone")
        .register::<ZoneState>("arena.zone_state")
        .on_start(level::build)
        .system_named(Phase::Update, ZONE, zone::close_in)
        .system(Phase::Update, fighter::welcome)
        .system(Phase::Update, score::follow_players)
        .plugin(Physics::default().gravity(Vec2::ZERO))
        .system(Phase::Late, weapons::strike)
        .system(Phase::Late, fighter::suffer)
        .bot(bot::play)
}

/// What is sent, and what is predicted.
pub fn net() -> Net {
    fn own<T>() -> Sent<T> {
        Sent::exact().owner_only().predicted()
    }
    Net::new()
        .replicate::<Position>(Sent::rounded(1.0 / 8.0).blended().predicted())
        .replicate::<Rotation>(Sent::rounded(1.0 / 64.0).blended().predicted())
        .replicate::<Health>(Sent::exact())
        .replicate::<Score>(Sent::exact())
        .replicate::<Bullet>(Sent::exact().predicted())
        .replicate::<Guns>(own())
        .replicate::<Velocity>(own())
        .replicate::<Character>(own())
        .replicate::<TopDown>(own())
        .replicate::<Collider>(Sent::exact().owner_only())
        // The plan stays on the server. Players are told only of the next ring.
        .replicate_resource::<ZoneState>(Sent::rounded(1.0 / 8.0))
        .predict(fighter::step)
        .predict_spawns(weapons::fly)
        .interest(400.0, 2)
        .to_clients::<Effect>("arena.effect", Delivery::Unreliable)
}
