//! What the log is told of stored saves that need a person's attention.

use std::panic::{self, AssertUnwindSafe};
use std::thread;

use engine_core::Simulation;

use crate::{DocumentStore, Save};

/// Each costs a load at every start.
const MAX_TRIED: usize = 16;

/// Names the slot's files that were set aside and would load now, as after an update of the game.
pub(super) fn point_out_loadable(store: &DocumentStore, key: &str, simulation: &Simulation) {
    let store = store.clone().version(simulation.identity().version);
    let files = store.set_aside(key).unwrap_or_default();
    for file in &files[files.len().saturating_sub(MAX_TRIED)..] {
        let save = store.peek(key, file).and_then(|bytes| Save::from_bytes(&bytes).ok());
        let Some(save) = save else { continue };
        // A migration that panics on a file which nobody asked for must not keep the game from
        // starting. It has only a copy to spoil.
        let trial = panic::catch_unwind(AssertUnwindSafe(|| save.would_load(simulation)));
        let (path, tick) = (store.path_of(file), save.record().tick().unwrap_or_default());
        match trial {
            Ok(false) => {}
            Ok(true) => tracing::warn!(
                "{} was set aside at tick {tick}, and would load now. To go on from it, start the \
                 game with --restore {file}, or call `DocumentStore::restore`. Delete it to be \
                 told no more.",
                path.display()
            ),
            Err(_) => tracing::warn!(
                "that panic came from trying {}, which stays set aside.",
                path.display()
            ),
        }
    }
}

/// Names a save if the game's code panics while this lives.
pub(super) struct Loading<'a>(pub(super) &'a str);

impl Drop for Loading<'_> {
    fn drop(&mut self) {
        if thread::panicking() {
            tracing::error!("the game panicked while it loaded {}, which is as it was.", self.0);
        }
    }
}
