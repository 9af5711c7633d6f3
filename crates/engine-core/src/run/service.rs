//! What stands in for a part of the host in a test.

use std::error::Error;

use crate::GameLoop;

/// Answers what a game puts in its [`Outbox`](crate::Outbox). `engine-save`'s `Storage` is one, and
/// `engine-hud`'s harness takes one.
pub trait Service {
    /// Is called before the first tick, and after each [`GameLoop::advance`].
    fn serve(&mut self, game_loop: &mut GameLoop);

    /// Is called when the game has ended well.
    fn finish(self: Box<Self>, _game_loop: &mut GameLoop) -> Result<(), Box<dyn Error>> {
        Ok(())
    }
}
