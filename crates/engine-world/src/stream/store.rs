//! Where chunks go when they leave the state.

use std::fmt::Display;

use engine_core::{Ctx, Message, PlayerId, Value};

use crate::{Chunk, StoredChunk};

/// Keeps chunks outside the simulation. `engine-app` has one for the game's data folder, and
/// [`HostStore`] is one for a database of your own.
///
/// Its methods run inside a tick, so they have to keep to its rules: ask through `ctx.outbox`, and
/// find the answer in `ctx.messages`. Then no tick waits, and a replay needs no store. Requests about
/// one chunk have to be done in order. One that gets no answer is repeated.
pub trait ChunkStore: Send + Sync + 'static {
    /// Asks for a chunk.
    fn read(&self, ctx: &mut Ctx, chunk: Chunk);

    /// This tick's answer to that, if there is one. It is `Ok(None)` for a chunk that was never written.
    fn arrived(&self, ctx: &Ctx, chunk: Chunk) -> Option<Result<Option<StoredChunk>, String>>;

    /// Asks for a chunk to be replaced.
    fn write(&self, ctx: &mut Ctx, chunk: Chunk, contents: &StoredChunk);

    /// This tick's answer to that, if there is one.
    fn written(&self, ctx: &Ctx, chunk: Chunk) -> Option<Result<(), String>>;
}

/// Sends each [`ChunkRequest`] to the outbox, for the game's own host to answer.
///
/// ```
/// # use std::collections::BTreeMap;
/// # use engine_core::*;
/// # use engine_world::*;
/// let mut game_loop = GameLoop::new(Game::new("Far").plugin(Streaming::flat(256.0).store(HostStore)))?;
/// let (handle, mut database) = (game_loop.handle(), BTreeMap::new());
/// game_loop.step();
/// for request in game_loop.simulation_mut().drain_outbox::<ChunkRequest>() {
///     // Any thread can do this, at any time.
///     let answer = match request.contents() {
///         Some(contents) => {
///             database.insert(request.chunk(), contents.clone());
///             request.done()
///         }
///         None => request.found(database.get(&request.chunk())),
///     };
///     handle.dispatch(answer)?;
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct HostStore;

/// What a [`HostStore`] asks. Dispatch the message that one of its methods makes.
#[derive(Clone, Debug)]
pub struct ChunkRequest {
    chunk: Chunk,
    contents: Option<StoredChunk>,
}

/// Replays hold these names, and those of the fields below.
const READ: &str = "chunks.read";
const WRITTEN: &str = "chunks.written";

impl ChunkRequest {
    /// Which it is about.
    pub fn chunk(&self) -> Chunk {
        self.chunk
    }

    /// What to write. With none, it asks for the chunk to be read.
    pub fn contents(&self) -> Option<&StoredChunk> {
        self.contents.as_ref()
    }

    /// Answers a read, with `None` if the chunk was never written.
    pub fn found(&self, contents: Option<&StoredChunk>) -> Message {
        Value::of(&contents)
            .map_or_else(|error| self.failed(error), |it| self.answer("contents", it))
    }

    /// Answers a write, once it is safe.
    pub fn done(&self) -> Message {
        self.answer("done", true.into())
    }

    /// Answers either.
    pub fn failed(&self, reason: impl Display) -> Message {
        self.answer("error", reason.to_string().into())
    }

    fn answer(&self, key: &'static str, value: Value) -> Message {
        let chunk = Value::List(<[i32; 3]>::from(self.chunk).map(Value::from).into());
        let name = if self.contents.is_some() { WRITTEN } else { READ };
        Message::new(name).with(Value::Map(vec![("chunk".into(), chunk), (key.into(), value)]))
    }
}

fn answer<'a>(ctx: &Ctx<'a>, name: &str, chunk: Chunk) -> Option<Result<&'a Value, String>> {
    let ours = ctx.messages.iter().filter(|it| it.name == name && it.player == PlayerId::default());
    let is_about = |value: &&Value| value.get("chunk").and_then(|it| it.to().ok()) == Some(chunk);
    let value = ours.map(|it| &it.value).rfind(is_about)?;
    Some(value.get("error").map_or(Ok(value), |why| Err(why.as_str().unwrap_or_default().into())))
}

impl ChunkStore for HostStore {
    fn read(&self, ctx: &mut Ctx, chunk: Chunk) {
        ctx.outbox.send(ChunkRequest { chunk, contents: None });
    }

    fn arrived(&self, ctx: &Ctx, chunk: Chunk) -> Option<Result<Option<StoredChunk>, String>> {
        Some(answer(ctx, READ, chunk)?.and_then(|value| {
            let contents = value.get("contents").ok_or("answer a read with `found`.")?;
            contents.to().map_err(|error| error.to_string())
        }))
    }

    fn write(&self, ctx: &mut Ctx, chunk: Chunk, contents: &StoredChunk) {
        ctx.outbox.send(ChunkRequest { chunk, contents: Some(contents.clone()) });
    }

    fn written(&self, ctx: &Ctx, chunk: Chunk) -> Option<Result<(), String>> {
        let is_done =
            |value: &Value| value.get("done").map(drop).ok_or("answer a write with `done`.".into());
        Some(answer(ctx, WRITTEN, chunk)?.and_then(is_done))
    }
}
