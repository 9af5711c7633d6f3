//! Loops that are run by the clock. Nothing asserts on how long it takes.

use std::thread;
use std::time::{Duration, Instant};

use engine_core::*;
use engine_net::*;

use crate::game::session;

pub(crate) fn started(game: Game) -> GameLoop {
    let mut game_loop = GameLoop::new(game).unwrap();
    game_loop.start();
    game_loop
}

#[track_caller]
pub(crate) fn play_until(
    loops: &mut [GameLoop],
    what: &str,
    mut holds: impl FnMut(&mut [GameLoop]) -> bool,
) {
    let (start, mut last) = (Instant::now(), Instant::now());
    while !holds(loops) {
        let sessions = || {
            Vec::from_iter(loops.iter().map(|it| it.simulation().world().get_resource::<Session>()))
        };
        assert!(
            start.elapsed() < Duration::from_secs(120),
            "it never came that {what}: {:?}",
            sessions()
        );
        thread::sleep(Duration::from_millis(2));
        let now = Instant::now();
        let elapsed = now - std::mem::replace(&mut last, now);
        loops.iter_mut().for_each(|it| _ = it.advance(elapsed));
    }
}

/// The last of the loops is a client that has just started. Gives what became of it.
#[track_caller]
pub(crate) fn outcome(loops: &mut [GameLoop]) -> Status {
    let status = |loops: &[GameLoop]| session(loops.last().unwrap()).status.clone();
    play_until(loops, "it joined or gave up", |loops| status(loops) != Status::Joining);
    status(loops)
}
