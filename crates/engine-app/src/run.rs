//! A loop together with the files that go with it.

use std::time::Duration;

use engine_core::{Advance, GameLoop};

use crate::session::Session;
use crate::{Error, console};

pub(crate) struct Run {
    /// First, so that after a panic it writes the replay before any plugin is torn down.
    pub(crate) session: Session,
    pub(crate) game_loop: GameLoop,
}

impl Run {
    pub(crate) fn advance(&mut self, elapsed: Duration) -> Advance {
        self.session.advance(&mut self.game_loop, elapsed)
    }

    /// Ends a run that went well, and prints `tick=N hash=HEX` if asked to.
    pub(crate) fn finish(mut self, is_summed_up: bool) -> Result<(), Error> {
        let summary = is_summed_up.then(|| console::summary(self.game_loop.simulation()));
        self.session.finish(&mut self.game_loop)?;
        summary.into_iter().for_each(console::print);
        Ok(())
    }
}
