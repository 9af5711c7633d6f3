//! What a server sends.

use std::sync::Arc;

use engine_core::World;

use super::clock::Lead;
use super::mirror::Mirror;
use super::{Client, Session, Stage, Status};
use crate::channel::{Channel, MAX_RELIABLE};
use crate::error::Malformed;
use crate::wire::{BitReader, Hello, PROTOCOL, Parcel, widen};
use crate::{Delivery, Peer, Reason, TransportEvent};

/// The most events in one advance.
const MAX_EVENTS: usize = 4096;

impl Client {
    pub(super) fn receive(&mut self, world: &mut World) {
        for _ in 0..MAX_EVENTS {
            match (self.transport.receive(), self.peer()) {
                (Some(TransportEvent::Opened(peer, _)), _) => self.open(peer),
                (Some(TransportEvent::Packet(peer, packet)), Some(ours)) if peer == ours => {
                    if let Err(Malformed(flaw)) = self.read(&packet, world) {
                        self.end(Reason::Broken(format!("the server is at fault, for {flaw}")));
                    }
                }
                (Some(TransportEvent::Closed(peer, cause)), ours) => {
                    if ours == Some(peer) || self.stage == Stage::Dialling {
                        self.lose(&cause);
                    }
                }
                (Some(_), _) => {}
                (None, _) => break,
            }
        }
    }

    fn open(&mut self, peer: Peer) {
        if self.stage != Stage::Dialling {
            return self.transport.close(peer);
        }
        let (name, token) = (self.name.clone(), self.token.clone());
        let hello = Hello { manifest: self.manifest.clone(), name, token, secret: self.secret };
        (self.stage, self.channel, self.heard) =
            (Stage::Greeting(peer), Channel::default(), self.now);
        let claim = self.claim.filter(|_| self.secret.is_none()).map(Parcel::Claim);
        for parcel in claim.into_iter().chain([Parcel::Hello(hello.into())]) {
            self.channel.queue(&Arc::from(parcel.to_bytes()), Delivery::Reliable);
        }
    }

    fn read(&mut self, packet: &[u8], world: &mut World) -> Result<(), Malformed> {
        if let [theirs] = packet {
            let what =
                format!("the server speaks protocol {theirs}, and this game speaks {PROTOCOL}");
            self.end(Reason::Mismatch(what));
            return Ok(());
        }
        let mut bits = BitReader::new(packet);
        let Some(arrival) = self.channel.open(&mut bits)? else { return Ok(()) };
        let mirror = world.resource_mut::<Mirror>();
        if bits.flag()? {
            Malformed::unless(matches!(self.stage, Stage::Playing(_)), "a state came too soon")?;
            let tick = widen(bits.get(16)? as u16, mirror.newest);
            if bits.flag()? {
                let number = widen(bits.get(16)? as u16, self.channel.traffic.packets_sent);
                self.lead.report(number, f64::from(bits.signed()? as i32) / 16.0);
            }
            if !mirror.timelines.read(&mut bits, tick)? {
                // It was overtaken by too many. To the server it is lost.
                return Ok(());
            }
            mirror.newest = mirror.newest.max(tick);
        }
        let mut parcels = Vec::new();
        self.channel.accept(arrival, self.now, MAX_RELIABLE, &mut |_| {}, &mut parcels)?;
        self.heard = self.now;
        parcels.iter().try_for_each(|parcel| self.take_parcel(parcel, world))
    }

    fn take_parcel(&mut self, bytes: &[u8], world: &mut World) -> Result<(), Malformed> {
        match (Parcel::from_bytes(bytes)?, self.stage) {
            (_, Stage::Over) => {}
            (Parcel::Welcome { player, tick, secret }, Stage::Greeting(peer)) => {
                Malformed::unless(tick < 1 << 48, "its tick is out of range")?;
                (self.stage, self.status, self.lost) =
                    (Stage::Playing(peer), Status::Playing, None);
                self.secret = Some(secret);
                self.lead = Lead::new(tick, self.ticks_in(self.channel.traffic.round_trip));
                world.resource_mut::<Session>().player = Some(player);
                Mirror::start_again(world, tick);
            }
            (Parcel::Goodbye(reason), _) => {
                self.acknowledge();
                self.end(reason);
            }
            (Parcel::Message(number, words), Stage::Playing(_)) => {
                let is_known =
                    self.net.messages.get(number as usize).is_some_and(|it| !it.is_for_server);
                Malformed::unless(is_known, "a message is unknown")?;
                let mirror = world.resource_mut::<Mirror>();
                mirror.inbox.push_back((mirror.newest, number as usize, words));
            }
            _ => return Err(Malformed("it spoke out of turn")),
        }
        Ok(())
    }
}
