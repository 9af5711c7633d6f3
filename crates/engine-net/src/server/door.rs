//! Who is let in, and who goes.

use std::time::Duration;

use engine_core::{Input, PlayerId};

use super::Server;
use super::inputs::Inputs;
use super::line::Stage;
use crate::plugin::News;
use crate::wire::{Hello, Parcel, Secret};
use crate::{Peer, Reason, secrets};

/// The most characters in a player's name.
const MAX_NAME: usize = 32;

/// A client that asks to join, for [`Server::admit`]. Its program agrees with the server's.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Applicant<'a> {
    /// What it would like its player to be called.
    pub name: &'a str,
    /// What it was given by [`Client::token`](crate::Client::token), or nothing.
    pub token: &'a str,
}

pub(super) type Admit = Box<dyn FnMut(Applicant) -> Result<String, String> + Send>;

/// A player's place, which outlasts a connection.
pub(super) struct Seat {
    pub(super) name: String,
    secret: Secret,
    claim: Option<Secret>,
    /// Or since when there has been none.
    pub(super) peer: Result<Peer, Duration>,
    pub(super) inputs: Inputs,
    pub(super) input: Input,
    /// As the simulation last heard it.
    pub(super) lag: u32,
}

impl Server {
    pub(super) fn greet(&mut self, peer: Peer, hello: &Hello) {
        match self.find_seat(hello, self.lines.get(&peer).and_then(|line| line.claim)) {
            Ok(player) => self.seat(peer, player),
            Err(reason) => {
                // It can quote what the client sent.
                let brief = String::from_iter(reason.to_string().chars().take(400));
                tracing::info!("a client was refused: {brief:?}");
                self.counts.refusals += 1;
                self.dismiss(peer, reason);
            }
        }
    }

    fn find_seat(&mut self, hello: &Hello, claim: Option<Secret>) -> Result<PlayerId, Reason> {
        if let Some(difference) = self.manifest.difference(&hello.manifest) {
            return Err(Reason::Mismatch(difference));
        }
        // It takes as long whatever matches.
        let is_same = |a: Secret, b: Secret| (0..4).fold(0, |all, at| all | a[at] ^ b[at]) == 0;
        let is_theirs = |seat: &Seat| match hello.secret {
            Some(secret) => is_same(secret, seat.secret),
            None => claim.zip(seat.claim).is_some_and(|(new, old)| is_same(new, old)),
        };
        if let Some((&player, _)) = self.seats.iter().find(|it| is_theirs(it.1)) {
            tracing::info!("player {} is back.", player.0);
            self.news.push(News::Connected(true).of(player));
            return Ok(player);
        } else if hello.secret.is_some() {
            return Err(Reason::Lapsed);
        } else if self.is_draining {
            return Err(Reason::Closed);
        } else if self.seats.len() >= self.limits.players.into() {
            return Err(Reason::Full);
        }
        check_name(&hello.name)?;
        let secret = secrets::for_player().map_err(Reason::Refused)?;
        let name = (self.admit)(Applicant { name: &hello.name, token: &hello.token });
        let name = name.map_err(Reason::Refused)?;
        check_name(&name)?;
        // Ids are not soon used again, since a player's things may outlast them.
        let mut ids = (self.last_player.0..u16::MAX).chain(0..u16::MAX).map(|it| PlayerId(it + 1));
        let player = ids.find(|it| !self.seats.contains_key(it)).ok_or(Reason::Full)?;
        tracing::info!("player {} has joined, as {name:?}.", player.0);
        self.news.push(News::Joined(&name).of(player));
        let (inputs, input, peer) = (Inputs::new(), Input::default(), Err(self.now));
        self.seats.insert(player, Seat { name, secret, claim, peer, inputs, input, lag: 0 });
        (self.last_player, self.counts.joins) = (player, self.counts.joins + 1);
        Ok(player)
    }

    fn seat(&mut self, peer: Peer, player: PlayerId) {
        let Some((seat, line)) = self.seats.get_mut(&player).zip(self.lines.get_mut(&peer)) else {
            return;
        };
        line.stage = Stage::Seated(player);
        line.say(&Parcel::Welcome { player, tick: self.tick, secret: seat.secret });
        let older = std::mem::replace(&mut seat.peer, Ok(peer)).ok();
        if let Some(line) = older.and_then(|it| self.lines.get_mut(&it)) {
            line.part(Reason::Replaced, self.now);
        }
    }

    /// Ends a connection with a reason, and its player's part in the match.
    pub(super) fn dismiss(&mut self, peer: Peer, reason: Reason) {
        let Some(line) = self.lines.get_mut(&peer) else { return };
        match line.stage {
            Stage::Parting(_) => {}
            Stage::Greeting(_) => line.part(reason, self.now),
            Stage::Seated(player) => self.remove(player, reason),
        }
    }

    pub(super) fn remove(&mut self, player: PlayerId, reason: Reason) {
        let Some(seat) = self.seats.remove(&player) else { return };
        tracing::info!("player {} ({:?}) has left: {reason:?}", player.0, seat.name);
        self.counts.broken += u64::from(matches!(reason, Reason::Broken(_)));
        self.news.push(News::Left.of(player));
        self.mail.forget(player);
        if let Some(line) = seat.peer.ok().and_then(|it| self.lines.get_mut(&it)) {
            line.part(reason, self.now);
        }
    }

    /// Forgets a connection. Its player's place is kept for a while.
    pub(super) fn hang_up(&mut self, peer: Peer) {
        self.transport.close(peer);
        if let Some(Stage::Seated(player)) = self.lines.remove(&peer).map(|line| line.stage) {
            self.seats.entry(player).and_modify(|seat| seat.peer = Err(self.now));
            self.news.push(News::Connected(false).of(player));
        }
    }

    pub(super) fn time_out(&mut self) {
        let (now, limits) = (self.now, self.limits);
        let over = self.lines.iter().filter(|(_, line)| match line.stage {
            Stage::Greeting(end) => now > end,
            Stage::Seated(_) => now - line.heard > limits.timeout,
            Stage::Parting(end) => now > end || line.channel.backlog() == 0,
        });
        Vec::from_iter(over.map(|it| *it.0)).into_iter().for_each(|peer| self.hang_up(peer));
        let away =
            self.seats.iter().filter(|it| it.1.peer.is_err_and(|then| now - then >= limits.grace));
        for player in Vec::from_iter(away.map(|it| *it.0)) {
            self.remove(player, Reason::Unreachable("the player did not come back".into()));
        }
    }
}

fn check_name(name: &str) -> Result<(), Reason> {
    // The second kind turns the text around it, or breaks its line.
    let is_control = |it: char| {
        it.is_control() || matches!(it, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
    };
    if name.trim().is_empty() || name.chars().count() > MAX_NAME || name.contains(is_control) {
        let rule = format!("a name has 1 to {MAX_NAME} characters, and no control character.");
        return Err(Reason::Refused(rule));
    }
    Ok(())
}
