//! What clients send, none of which is trusted.

use std::time::Duration;

use engine_core::Message;

use super::Server;
use super::line::{Line, Stage};
use super::sight::Sight;
use crate::channel::MAX_RELIABLE;
use crate::error::Malformed;
use crate::wire::{BitReader, PROTOCOL, Parcel};
use crate::{Peer, Reason, TransportEvent};

/// The most connections that are not a player's, beyond the places that are free.
const MAX_STRANGERS: usize = 64;
/// What one of those may send, and how long it has for that.
const MAX_HELLO: usize = 32 << 10;
const GREETING: Duration = Duration::from_secs(5);

impl Server {
    pub(super) fn receive(&mut self) {
        // Enough for a second's packets, and no flood holds up the tick.
        let most = 1024 + 2 * self.lines.len() * self.manifest.tick_rate as usize;
        for _ in 0..most {
            match self.transport.receive() {
                Some(TransportEvent::Opened(peer, _)) => self.open(peer),
                Some(TransportEvent::Closed(peer, _)) => self.hang_up(peer),
                Some(TransportEvent::Packet(peer, packet)) => {
                    if let Err(Malformed(flaw)) = self.read(peer, &packet) {
                        self.dismiss(peer, Reason::Broken(flaw.into()));
                    }
                }
                None => break,
            }
        }
    }

    fn open(&mut self, peer: Peer) {
        if self.lines.len() >= usize::from(self.limits.players) + MAX_STRANGERS {
            // The oldest makes way, or connections that say nothing would keep players out.
            let strangers = self.lines.iter().filter_map(|(&peer, line)| match line.stage {
                Stage::Greeting(end) | Stage::Parting(end) => Some((end, peer)),
                Stage::Seated(_) => None,
            });
            strangers.min().into_iter().for_each(|(_, oldest)| self.hang_up(oldest));
            self.counts.refusals += 1;
        }
        let stage = Stage::Greeting(self.now + GREETING);
        self.lines.insert(peer, Line::new(stage, self.now, &self.limits, self.manifest.tick_rate));
    }

    fn read(&mut self, peer: Peer, packet: &[u8]) -> Result<(), Malformed> {
        let Some(line) = self.lines.get_mut(&peer) else { return Ok(()) };
        self.counts.bytes_received += packet.len() as u64;
        if !line.packets.take(1.0) {
            self.counts.packets_dropped += 1;
            return Ok(());
        } else if matches!(line.stage, Stage::Greeting(_)) && packet.first() != Some(&PROTOCOL) {
            // Every release understands this answer.
            self.transport.send(peer, &[PROTOCOL]);
            return Ok(());
        }
        let mut bits = BitReader::new(packet);
        let Some(arrival) = line.channel.open(&mut bits)? else { return Ok(()) };
        let actions = self.manifest.lists[1].len();
        if let Stage::Seated(player) = line.stage
            && self.batch.read(&mut bits, self.tick, actions)?
            && let Some(seat) = self.seats.get_mut(&player)
        {
            line.sight.get_or_insert_with(Sight::default);
            let since =
                ((self.now - self.ticked).as_secs_f32() * self.manifest.tick_rate as f32).min(1.0);
            let slack = (self.batch.newest as i64 - self.tick as i64) as f32 - since;
            line.slack =
                arrival.is_newest.then_some((arrival.number, (slack * 16.0) as i32)).or(line.slack);
            self.counts.late_inputs +=
                seat.inputs.add(&mut self.batch, self.tick, arrival.is_newest);
        }
        let most = if matches!(line.stage, Stage::Seated(_)) { MAX_RELIABLE } else { MAX_HELLO };
        let (mut parcels, sight) = (Vec::new(), &mut line.sight);
        let landed = &mut |cargo| sight.iter_mut().for_each(|sight| sight.acknowledge(cargo));
        line.channel.accept(arrival, self.now, most, landed, &mut parcels)?;
        line.heard = self.now;
        parcels.iter().try_for_each(|parcel| self.take_parcel(peer, parcel))
    }

    fn take_parcel(&mut self, peer: Peer, bytes: &[u8]) -> Result<(), Malformed> {
        let is_heard = |line: &&mut Line| !matches!(line.stage, Stage::Parting(_));
        let Some(line) = self.lines.get_mut(&peer).filter(is_heard) else { return Ok(()) };
        match (Parcel::from_bytes(bytes)?, line.stage) {
            (Parcel::Claim(claim), Stage::Greeting(_)) => line.claim = Some(claim),
            (Parcel::Hello(hello), Stage::Greeting(_)) => self.greet(peer, &hello),
            (Parcel::Goodbye(_), _) => self.dismiss(peer, Reason::Left),
            (Parcel::Message(number, words), Stage::Seated(player)) => {
                let kind = self.net.messages.get(number as usize).filter(|it| it.is_for_server);
                let kind = kind.ok_or(Malformed("it sent a message that clients may not"))?;
                self.mail.add(player, (bytes.len(), words.len()), &self.limits, || {
                    let value = (kind.to_value)(&words);
                    let value = value.map_err(|_| Malformed("a message cannot be read"))?;
                    Ok(Message::new(kind.name).with(value))
                })?;
            }
            _ => return Err(Malformed("it spoke out of turn")),
        }
        Ok(())
    }
}
