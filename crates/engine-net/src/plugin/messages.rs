//! Typed messages, both ways.

use std::any::{TypeId, type_name};
use std::sync::Arc;

use engine_core::{Component, Ctx, Entity, Events, Game, Message, Name, PlayerId, Value, World};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Net, Role};
use crate::channel::{MAX_RELIABLE, MAX_UNRELIABLE};
use crate::client::Ids;
use crate::wire::{Parcel, Reader, Rounding, Sources, Targets, Verbatim, Writer, shape_of};
use crate::{NetError, Session, Status};

/// What is promised of a kind of message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub enum Delivery {
    /// Each arrives once, in the order of all that are reliable, unless the connection ends first.
    /// It may take 256 KiB.
    Reliable,
    /// Each arrives once or never, in any order. It may take 900 bytes.
    Unreliable,
}

/// Whom a message is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum To {
    /// From a client.
    Server,
    /// Every connected player.
    Everyone,
    /// One of them.
    Player(PlayerId),
    /// Those who are being sent this entity.
    Watchers(Entity),
}

/// An event: a message has come. A client holds it until it shows the tick that it came with.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Received<T> {
    /// The player who sent it, or `None` if the server did.
    pub from: Option<PlayerId>,
    /// From a player it may hold any finite number, and the id of any entity.
    pub message: T,
}

/// A request for the outbox, which the server or the client sends on.
pub(crate) struct Outgoing {
    pub(crate) to: To,
    pub(crate) delivery: Delivery,
    pub(crate) parcel: Arc<[u8]>,
}

#[derive(Clone)]
pub(crate) struct MessageKind {
    pub(crate) name: &'static str,
    /// `None` for one that is forwarded.
    id: Option<TypeId>,
    pub(crate) is_for_server: bool,
    delivery: Delivery,
    shape: fn() -> Result<u64, NetError>,
    register: fn(Game, &'static str) -> Game,
    /// On the server, from the wire to a tick's input, and from there to an event.
    pub(crate) to_value: fn(&[u32]) -> Result<Value, NetError>,
    raise_value: fn(&mut Ctx, &Message),
    /// On a client, from the wire to an event.
    pub(crate) raise_words: fn(&mut Events, &[u32], &mut dyn Sources) -> Result<(), NetError>,
}

impl MessageKind {
    fn of<T>(name: &'static str, is_for_server: bool, delivery: Delivery) -> Self
    where
        T: Component + Serialize + DeserializeOwned,
    {
        Self {
            name,
            id: Some(TypeId::of::<T>()),
            is_for_server,
            delivery,
            shape: shape_of::<T>,
            register: Game::register::<Received<T>>,
            to_value: |words| {
                let message: T = Reader::read(words, Rounding::EXACT, &mut Verbatim(None))?;
                Value::of(&message).map_err(NetError::new)
            },
            raise_value: |ctx, Message { name, value, player, .. }| match value.to::<T>() {
                Ok(message) => ctx.events.send(Received { from: Some(*player), message }),
                Err(error) => {
                    ctx.faults.report(format_args!("the message {name:?} is wrong: {error}"))
                }
            },
            raise_words: |events, words, sources| {
                let message: T = Reader::read(words, Rounding::EXACT, sources)?;
                events.send(Received { from: None, message });
                Ok(())
            },
        }
    }

    pub(super) fn register(&self, game: Game) -> Game {
        if self.id.is_some() { (self.register)(game, self.name) } else { game }
    }

    pub(super) fn describe(&self) -> Result<(Name, u64), String> {
        let refusal = |error| format!("the message {:?} cannot be sent: {error}.", self.name);
        let hash = super::digest(((self.shape)().map_err(refusal)?, self.delivery));
        let way = if self.is_for_server { "server" } else { "clients" };
        Ok((Name::new(&format!("{} to the {way}", self.name)), hash))
    }

    fn unconnected(&self) -> NetError {
        NetError::new(format_args!(
            "the message {:?} was not sent: there is no connection.",
            self.name
        ))
    }

    fn pack(
        &self,
        (number, to): (usize, To),
        message: &impl Serialize,
        targets: &dyn Targets,
    ) -> Result<Outgoing, NetError> {
        let (name, delivery, mut words) = (self.name, self.delivery, Vec::new());
        let refusal =
            |why: &str| NetError::new(format_args!("the message {name:?} was not sent: {why}."));
        let written = message.serialize(&mut Writer::new(&mut words, Rounding::EXACT, targets));
        written.map_err(|error| refusal(&error.to_string()))?;
        let has_few_words = words.len() + 3 <= Parcel::MAX_WORDS;
        let parcel = Parcel::Message(number as u32, words).to_bytes();
        let (most, fix) = match delivery {
            Delivery::Unreliable => (MAX_UNRELIABLE, "Declare it `Delivery::Reliable`"),
            Delivery::Reliable => (MAX_RELIABLE, "Send it in parts"),
        };
        if parcel.len() > most {
            return Err(refusal(&format!(
                "it takes {} bytes, and may take {most}. {fix}",
                parcel.len()
            )));
        } else if !has_few_words {
            return Err(refusal(&format!("it has over {} numbers. {fix}", Parcel::MAX_WORDS - 3)));
        }
        Ok(Outgoing { to, delivery, parcel: parcel.into() })
    }
}

impl Net {
    /// Lets clients [send](Net::send) a `T`, which the server's systems read as a [`Received<T>`].
    pub fn to_server<T>(self, name: &'static str, delivery: Delivery) -> Self
    where
        T: Component + Serialize + DeserializeOwned,
    {
        self.add_message(MessageKind::of::<T>(name, true, delivery))
    }

    /// Lets the server [send](Net::send) a `T`, which a client's systems and present systems read as
    /// a [`Received<T>`]. A type that goes both ways has one name.
    pub fn to_clients<T>(self, name: &'static str, delivery: Delivery) -> Self
    where
        T: Component + Serialize + DeserializeOwned,
    {
        self.add_message(MessageKind::of::<T>(name, false, delivery))
    }

    /// Passes a client's [`Message`]s of this name, such as a HUD's, reliably to the server. Its
    /// systems find them in `ctx.messages`, with the player who sent them, as they do alone.
    pub fn forward(self, name: &'static str) -> Self {
        self.add_message(MessageKind {
            id: None,
            raise_value: |_, _| {},
            ..MessageKind::of::<Value>(name, true, Delivery::Reliable)
        })
    }

    fn add_message(mut self, new: MessageKind) -> Self {
        let name = new.name;
        let clashes =
            |old: &MessageKind| match (old.name == name, old.id.is_some() && old.id == new.id) {
                (true, true) => old.is_for_server == new.is_for_server,
                (is_same_name, is_same_type) => is_same_name || is_same_type,
            };
        let is_new = !self.messages.iter().any(clashes);
        self.messages.push(new);
        self.unless(is_new, format_args!("the message {name:?}, or its type, is declared twice."))
            .unless(
                !name.starts_with("engine."),
                format_args!("{name:?} is named as the engine's own."),
            )
    }

    /// Sends a message when this tick is done. Alone, it is received at once. One for the other role,
    /// such as from a step that both sides run, is dropped.
    ///
    /// ```
    /// # use engine_core::*;
    /// # use engine_net::*;
    /// #[derive(Clone, serde::Serialize, serde::Deserialize)]
    /// struct Chat(String);
    ///
    /// fn relay(world: &mut World, ctx: &mut Ctx) {
    ///     for said in ctx.events.read::<Received<Chat>>().iter().filter(|it| it.from.is_some()) {
    ///         if let Err(error) = Net::send(world, ctx, To::Everyone, &said.message) {
    ///             ctx.faults.report(error);
    ///         }
    ///     }
    /// }
    ///
    /// let net = Net::new()
    ///     .to_server::<Chat>("chat", Delivery::Reliable)
    ///     .to_clients::<Chat>("chat", Delivery::Reliable);
    /// ```
    ///
    /// # Errors
    /// If it is too large for its [`Delivery`], if it has not been declared for that direction, or on
    /// a client that is not [playing](Status::Playing).
    pub fn send<T>(world: &World, ctx: &mut Ctx, to: To, message: &T) -> Result<(), NetError>
    where
        T: Component + Serialize,
    {
        let is_for_server = to == To::Server;
        let mut kinds = Self::of(ctx).messages.iter().enumerate();
        let is_it = |it: &MessageKind| {
            (it.id, it.is_for_server) == (Some(TypeId::of::<T>()), is_for_server)
        };
        let Some((number, kind)) = kinds.find(|it| is_it(it.1)) else {
            let (name, method) =
                (type_name::<T>(), if is_for_server { "server" } else { "clients" });
            return Err(NetError::new(format_args!(
                "`{name}` cannot be sent to the {method}. Declare it with `Net::to_{method}`."
            )));
        };
        let outgoing = match world.get_resource::<Ids>() {
            Some(ids) => kind.pack((number, to), message, ids),
            None => kind.pack((number, to), message, &Verbatim(Some(ctx.assets))),
        }?;
        match (world.resource::<Role>(), to) {
            (Role::Alone, To::Player(PlayerId(1..))) => {}
            (Role::Alone, _) => {
                let from = is_for_server.then_some(PlayerId(0));
                ctx.events.send(Received { from, message: message.clone() });
            }
            (Role::Client, To::Server) if world.resource::<Session>().status != Status::Playing => {
                return Err(kind.unconnected());
            }
            (role, _) if (*role == Role::Client) == is_for_server => ctx.outbox.send(outgoing),
            _ => {}
        }
        Ok(())
    }

    /// A client's message as it goes to the server, if it is one that is forwarded.
    pub(crate) fn forwarded(
        &self,
        message: &Message,
        world: &World,
    ) -> Option<Result<Outgoing, NetError>> {
        let mut kinds = self.messages.iter().enumerate();
        let (number, kind) = kinds.find(|(_, it)| it.id.is_none() && message.name == it.name)?;
        Some(match world.resource::<Session>().status {
            Status::Playing => {
                kind.pack((number, To::Server), &message.value, world.resource::<Ids>())
            }
            _ => Err(kind.unconnected()),
        })
    }
}

pub(super) fn deliver(ctx: &mut Ctx, net: &Net) {
    for message in ctx.messages {
        let kind = net.messages.iter().find(|it| it.is_for_server && message.name == it.name);
        kind.into_iter().for_each(|kind| (kind.raise_value)(ctx, message));
    }
}
