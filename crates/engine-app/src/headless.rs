//! Ticks at full speed, with no clock.

use std::sync::Arc;
use std::time::Duration;

use engine_core::{GameLoop, LoopState};

use crate::bell::Bell;
use crate::{Error, console};

/// Runs so many ticks, or fewer if the game stops, and calls `after_tick` between them.
pub(crate) fn run(
    game_loop: &mut GameLoop,
    ticks: Option<u64>,
    after_tick: &mut dyn FnMut(&mut GameLoop) -> Result<(), Error>,
) -> Result<(), Error> {
    if ticks.is_none() {
        tracing::warn!("without --ticks, this runs until the game stops itself.");
    }
    let bell = Arc::new(Bell::default());
    let waker = Arc::clone(&bell);
    game_loop.handle().set_waker(move || waker.ring());

    let mut left = ticks.unwrap_or(u64::MAX);
    while left > 0 {
        let elapsed = match game_loop.state() {
            LoopState::Stopped => break,
            LoopState::Running => game_loop.until_next_tick(),
            _ => Duration::ZERO,
        };
        let ran = game_loop.advance(elapsed).ticks;
        left = left.saturating_sub(ran.into());
        console::show_faults(game_loop);
        if ran > 0 {
            after_tick(game_loop)?;
        } else if game_loop.state() == LoopState::Paused {
            bell.wait(None);
        }
    }
    Ok(())
}
