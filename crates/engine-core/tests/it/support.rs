use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use engine_core::*;

/// What systems write down for a test to read.
#[derive(Clone)]
pub(crate) struct Log<T>(pub(crate) Vec<T>);

pub(crate) fn note<T: Component>(world: &mut World, entry: T) {
    match world.get_resource_mut::<Log<T>>() {
        Some(log) => log.0.push(entry),
        None => world.insert_resource(Log(vec![entry])),
    }
}

pub(crate) fn notes<T: Component>(simulation: &Simulation) -> Vec<T> {
    simulation.world().get_resource::<Log<T>>().map_or(Vec::new(), |log| log.0.clone())
}

pub(crate) fn simulate(game: Game) -> Simulation {
    Simulation::new(game).unwrap()
}

/// A game whose ticks last 10 ms.
pub(crate) fn game() -> Game {
    Game::new("Test").tick_rate(100)
}

pub(crate) fn running(game: Game) -> GameLoop {
    let mut game_loop = GameLoop::new(game).unwrap();
    game_loop.start();
    game_loop
}

pub(crate) fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}

pub(crate) fn panic_of<R>(work: impl FnOnce() -> R) -> String {
    let payload = catch_unwind(AssertUnwindSafe(work)).err().expect("it should panic");
    let text = payload.downcast_ref::<&str>().map(|text| text.to_string());
    text.unwrap_or_else(|| *payload.downcast::<String>().unwrap())
}

#[track_caller]
pub(crate) fn says(message: impl ToString, parts: &[&str]) {
    let message = message.to_string();
    for part in parts {
        assert!(message.contains(part), "{message:?} does not say {part:?}");
    }
}
