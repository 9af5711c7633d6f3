//! What passes between a system and the service: a request out, and a message back.

use std::sync::Arc;

use engine_core::{Ctx, Message, PlayerId, Value};
use serde::Serialize;

use crate::scores::Rules;
use crate::{Error, Found, Save, Score};

/// Whether some bytes are a document of the type that was asked for.
pub(super) type Check = fn(&str, &[u8]) -> Result<(), Error>;

/// What to do with a key. `S` is the state to save, which is taken once the tick is over.
pub(crate) enum Task<S = ()> {
    Save(S),
    /// Holds the copies that the game has turned down so far.
    Load(Vec<Refusal>),
    Write(Result<Vec<u8>, Error>),
    Read(Check),
    Delete,
    Submit(Rules, Score),
    Scores(Rules),
}

/// A stored save that did not fit the game.
pub(crate) struct Refusal {
    pub(super) bytes: Vec<u8>,
    pub(super) reason: Error,
}

pub(super) struct Request {
    pub(super) key: String,
    pub(super) task: Task,
}

/// A save, and the tick after which it was taken.
pub(crate) type Taken = Result<Arc<(Save, u64)>, Error>;

/// A request that has all it needs from the simulation.
pub(crate) struct Job {
    pub(crate) key: String,
    pub(crate) task: Task<Taken>,
    /// Whether to set aside what it replaces, unless this run last read or wrote that.
    pub(crate) is_wary: bool,
}

impl Request {
    pub(super) fn into_job(self, is_wary: bool, take: impl FnOnce() -> Taken) -> Job {
        let task = match self.task {
            Task::Save(()) => Task::Save(take()),
            Task::Load(refusals) => Task::Load(refusals),
            Task::Write(bytes) => Task::Write(bytes),
            Task::Read(check) => Task::Read(check),
            Task::Delete => Task::Delete,
            Task::Submit(rules, score) => Task::Submit(rules, score),
            Task::Scores(rules) => Task::Scores(rules),
        };
        Job { key: self.key, task, is_wary }
    }
}

impl<S> Task<S> {
    pub(crate) fn topic(&self) -> Topic {
        match self {
            Self::Save(_) => Topic::Saved,
            Self::Load(_) => Topic::Loaded,
            Self::Write(_) => Topic::Written,
            Self::Read(_) => Topic::Read,
            Self::Delete => Topic::Deleted,
            Self::Submit(..) | Self::Scores(_) => Topic::Scores,
        }
    }

    /// Whether it changes what is stored.
    pub(crate) fn writes(&self) -> bool {
        matches!(self, Self::Save(_) | Self::Write(_) | Self::Delete | Self::Submit(..))
    }

    /// Whether it is a load that has been turned down, and so has a file to set aside.
    pub(crate) fn sets_aside(&self) -> bool {
        matches!(self, Self::Load(refusals) if !refusals.is_empty())
    }
}

/// What a message answers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Topic {
    Saved,
    Loaded,
    Written,
    Read,
    Deleted,
    Scores,
    /// No request: the store is only in memory. Its key is empty.
    Fallback,
}

impl Topic {
    /// Replays hold these names, and those of the fields below.
    fn name(self) -> &'static str {
        match self {
            Self::Saved => "storage.saved",
            Self::Loaded => "storage.loaded",
            Self::Written => "storage.written",
            Self::Read => "storage.read",
            Self::Deleted => "storage.deleted",
            Self::Scores => "storage.scores",
            Self::Fallback => "storage.fallback",
        }
    }
}

pub(crate) fn ask(ctx: &mut Ctx<'_>, key: &str, task: Task) {
    ctx.outbox.send(Request { key: key.into(), task });
}

/// How a job ended.
pub(crate) struct Answer {
    pub(crate) key: String,
    pub(crate) topic: Topic,
    pub(crate) result: Result<Found<Value>, Error>,
}

impl Answer {
    pub(super) fn into_message(self) -> Message {
        let mut fields = vec![("key".into(), Value::from(self.key))];
        match self.result {
            Ok(found) => fields.extend([
                ("value".into(), found.value),
                ("from_backup".into(), found.from_backup.into()),
                ("set_aside".into(), plain(&found.set_aside)),
            ]),
            Err(error) => fields.push(("error".into(), plain(&error))),
        }
        Message::new(self.topic.name()).with(Value::Map(fields))
    }
}

/// For this crate's own types.
pub(super) fn plain(value: &impl Serialize) -> Value {
    Value::of(value).expect("texts, numbers and short lists of them are values")
}

/// This tick's last answer about a key. A message that only looks like one is passed over.
pub(crate) fn answer<T>(
    ctx: &Ctx<'_>,
    topic: Topic,
    key: &str,
    read: impl Fn(&Value) -> Option<T>,
) -> Option<Result<Found<T>, Error>> {
    let is_ours = |it: &&Message| it.name == topic.name() && it.player == PlayerId::default();
    ctx.messages.iter().rev().filter(is_ours).find_map(|Message { value, .. }| {
        value.get("key")?.as_str().filter(|&about| about == key)?;
        if let Some(error) = value.get("error") {
            return error.to().ok().map(Err);
        }
        Some(Ok(Found {
            value: read(value.get("value")?)?,
            from_backup: value.get("from_backup")?.as_bool()?,
            set_aside: value.get("set_aside")?.to().ok()?,
        }))
    })
}
