//! Who plays. The server tells the simulation by messages, so a replay of its ticks has it all.

use engine_core::{Ctx, Entity, Message, Name, PlayerId, Value, World};
use serde::{Deserialize, Serialize};

use super::Avatar;

/// A resource: what this run of the game is. Start systems always find `Alone`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Role {
    /// It is not connected, and has one player.
    Alone,
    /// It decides what happens.
    Server,
    /// It shows what a server decides.
    Client,
}

/// An event on the server, or alone: a player has come. One who comes back is not new.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Joined(pub PlayerId);

/// An event on the server: a player has gone for good.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Left(pub PlayerId);

/// A request for the server's outbox: send this player away, with these words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Kick(pub PlayerId, pub String);

/// One of the [`Players`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Player {
    /// From 1 on a server, and 0 alone.
    pub id: PlayerId,
    /// Of up to 32 characters, none of them a control character. Others may have the same.
    pub name: Name,
    /// While this is false their place is kept, and their input is at rest.
    pub is_connected: bool,
    /// How many ticks ago the world was as they see it, by their own account.
    pub lag: f32,
}

/// A resource on the server, or alone: those who have joined and not left, by rising id. Clients
/// are not sent it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Players {
    list: Vec<Player>,
    /// Those who left in the last tick.
    gone: Vec<PlayerId>,
}

impl Players {
    /// All of them.
    pub fn all(&self) -> &[Player] {
        &self.list
    }

    /// One of them.
    pub fn get(&self, id: PlayerId) -> Option<&Player> {
        Some(&self.list[self.place(id).ok()?])
    }

    fn place(&self, id: PlayerId) -> Result<usize, usize> {
        self.list.binary_search_by_key(&id, |it| it.id)
    }
}

/// The names of the messages, which replays hold.
pub(crate) const SERVE: &str = "engine.net.serve";
const JOIN: &str = "engine.net.join";
const LEAVE: &str = "engine.net.leave";
const CONNECTED: &str = "engine.net.connected";
const LAG: &str = "engine.net.lag";

pub(crate) enum News<'a> {
    Joined(&'a str),
    Left,
    Connected(bool),
    /// In sixteenths of a tick.
    Lag(u32),
}

impl News<'_> {
    pub(crate) fn of(self, player: PlayerId) -> Message {
        let (name, value) = match self {
            Self::Joined(name) => (JOIN, Value::Text(Name::new(name))),
            Self::Left => (LEAVE, Value::None),
            Self::Connected(is_connected) => (CONNECTED, Value::Bool(is_connected)),
            Self::Lag(lag) => (LAG, Value::Int(lag.into())),
        };
        Message::new(name).with(value).sent_by(player)
    }
}

pub(super) fn follow(world: &mut World, ctx: &mut Ctx) {
    while let Some(player) = world.resource_mut::<Players>().gone.pop() {
        let avatars = world.read::<(Entity, &Avatar)>().including_disabled().into_iter();
        avatars.filter(|it| it.1.0 == player).for_each(|it| ctx.commands.despawn(it.0));
    }
    if ctx.messages.iter().any(|message| message.name == SERVE) {
        world.insert_resource(Role::Server);
    }
    let is_alone = *world.resource::<Role>() == Role::Alone;
    let players = world.resource_mut::<Players>();
    let own = (is_alone && players.list.is_empty()).then(|| News::Joined("Player").of(PlayerId(0)));
    for Message { name, value, player: id, .. } in own.iter().chain(ctx.messages) {
        match (name.as_str(), players.place(*id)) {
            (JOIN, Err(place)) => {
                let name = Name::new(value.as_str().unwrap_or_default());
                players.list.insert(place, Player { id: *id, name, is_connected: true, lag: 0.0 });
                ctx.events.send(Joined(*id));
            }
            (LEAVE, Ok(place)) => {
                players.gone.push(players.list.remove(place).id);
                ctx.events.send(Left(*id));
            }
            (CONNECTED, Ok(place)) => {
                players.list[place].is_connected = value.as_bool() == Some(true)
            }
            (LAG, Ok(place)) => players.list[place].lag = value.as_int().unwrap_or(0) as f32 / 16.0,
            _ => {}
        }
    }
}
