//! What passes between the state and the store.

use engine_core::Ctx;

use super::chunks::{Parked, Slot, State};
use super::{ChunkFailed, ChunkStore, Chunks};
use crate::Chunk;

pub(super) fn fail(ctx: &mut Ctx, chunk: Chunk, what: &str, reason: &str) {
    ctx.faults.report(format_args!(
        "chunk {chunk} could not be {what}, and will be tried again: {reason}"
    ));
    ctx.events.send(ChunkFailed(chunk));
}

impl Chunks {
    pub(super) fn take_answers(&mut self, store: &dyn ChunkStore, ctx: &mut Ctx) {
        if ctx.messages.is_empty() {
            return;
        }
        // What is parked is newer than anything that the store has.
        let is_asked = |(chunk, slot): &(&Chunk, &mut Slot)| {
            matches!(slot.state, State::Asked) && !self.parked.0.contains_key(chunk)
        };
        for (&chunk, slot) in self.slots.0.iter_mut().filter(is_asked) {
            match store.arrived(ctx, chunk) {
                Some(Ok(contents)) => slot.state = State::Ready(contents),
                Some(Err(reason)) => fail(ctx, chunk, "read", &reason),
                None => {}
            }
        }
        self.parked.0.retain(|&chunk, it| it.write.tries == 0 || !it.is_stored(chunk, store, ctx));
    }

    /// From where it is parked, or else from the store.
    pub(super) fn fetch(&mut self, chunk: Chunk, store: Option<&dyn ChunkStore>, ctx: &mut Ctx) {
        let Some(slot) = self.slots.0.get_mut(&chunk) else { return };
        slot.retry.tried(ctx.time);
        match (self.parked.0.get(&chunk), store) {
            (None, Some(store)) => store.read(ctx, chunk),
            (parked, _) => slot.state = State::Ready(parked.map(|it| it.contents.clone())),
        }
    }

    pub(super) fn write(&mut self, store: &dyn ChunkStore, budget: usize, ctx: &mut Ctx) {
        let now = ctx.time.tick();
        for (&chunk, parked) in
            self.parked.0.iter_mut().filter(|it| it.1.write.due <= now).take(budget)
        {
            store.write(ctx, chunk, &parked.contents);
            if parked.is_doubtful {
                store.read(ctx, chunk);
            }
            parked.write.tried(ctx.time);
        }
    }
}

impl Parked {
    /// By this tick's answers.
    fn is_stored(&self, chunk: Chunk, store: &dyn ChunkStore, ctx: &mut Ctx) -> bool {
        let answer = store.written(ctx, chunk);
        if let Some(Err(reason)) = &answer {
            fail(ctx, chunk, "written", reason);
        }
        match self.is_doubtful {
            true => {
                matches!(store.arrived(ctx, chunk), Some(Ok(Some(it))) if it.tick == self.contents.tick)
            }
            false => answer == Some(Ok(())),
        }
    }
}
