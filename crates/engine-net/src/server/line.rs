//! One connection, from the server's end.

use std::sync::Arc;
use std::time::Duration;

use engine_core::PlayerId;

use super::scene::Scene;
use super::sight::{Plan, Sight};
use super::{Limits, ServerCounts};
use crate::bucket::Bucket;
use crate::channel::{Channel, ROOM};
use crate::wire::{BitWriter, Parcel, Secret};
use crate::{Delivery, MAX_PACKET, Peer, Reason, Transport};

/// An acknowledgement covers 65 packets, and a lost one should not leave any out.
const MAX_PACKETS: usize = 24;
/// How long a goodbye is repeated.
const LINGER: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Stage {
    /// Until this time.
    Greeting(Duration),
    Seated(PlayerId),
    /// Until its goodbye is acknowledged, or this time.
    Parting(Duration),
}

pub(super) struct Line {
    pub(super) stage: Stage,
    pub(super) channel: Channel,
    pub(super) heard: Duration,
    pub(super) claim: Option<Secret>,
    /// There is one from the first input on, which shows that the client knows who it is.
    pub(super) sight: Option<Sight>,
    /// The newest packet with inputs since the last tick, and how early they were, in 16ths of a tick.
    pub(super) slack: Option<(u64, i32)>,
    /// What the client may send.
    pub(super) packets: Bucket,
    /// What it may be sent, and how much of that may be parcels.
    bytes: Bucket,
    parcel_bytes: Bucket,
}

/// Memory for writing packets.
#[derive(Default)]
pub(super) struct Desk {
    pub(super) plan: Plan,
    /// For each message, whether the client had its entity before this tick.
    pub(super) watched: Vec<bool>,
    bits: BitWriter,
    packet: Vec<u8>,
}

/// The one packet that turns away a client that no server has met.
#[cfg(all(feature = "hosting", not(target_family = "wasm")))]
pub(crate) fn refusal(reason: Reason) -> Vec<u8> {
    let (mut channel, mut bits, mut packet) =
        (Channel::default(), BitWriter::default(), Vec::new());
    channel.queue(&Arc::from(Parcel::Goodbye(reason).to_bytes()), Delivery::Unreliable);
    channel.begin(&mut bits, Duration::ZERO, &mut 1.0, 0);
    bits.flag(false);
    channel.end(&bits, Duration::ZERO, None, &mut packet);
    packet
}

impl Line {
    pub(super) fn new(stage: Stage, now: Duration, limits: &Limits, tick_rate: u32) -> Self {
        let rate = tick_rate as f32;
        let most = ((MAX_PACKETS - 2) * MAX_PACKET) as f32 * rate;
        let bandwidth = limits.bandwidth.map_or(most, |it| most.min(it as f32));
        Self {
            stage,
            channel: Channel::default(),
            heard: now,
            claim: None,
            sight: None,
            slack: None,
            packets: Bucket::full(4.0 * rate, 4.0 * rate),
            bytes: Bucket::full(bandwidth, (2.0 * bandwidth).min(most) / rate),
            parcel_bytes: Bucket::full(bandwidth / 2.0, bandwidth / rate),
        }
    }

    pub(super) fn say(&mut self, parcel: &Parcel) {
        self.channel.queue(&Arc::from(parcel.to_bytes()), Delivery::Reliable);
    }

    pub(super) fn part(&mut self, reason: Reason, now: Duration) {
        let goodbye = Arc::from(Parcel::Goodbye(reason).to_bytes());
        // One copy goes past whatever is waiting.
        self.channel.queue_alone(&goodbye);
        self.channel.queue(&goodbye, Delivery::Reliable);
        (self.stage, self.sight) = (Stage::Parting(now + LINGER), None);
    }

    /// Sends this tick's packets, of which there is at least one, with the records of the plan.
    pub(super) fn send(
        &mut self,
        (transport, peer): (&mut dyn Transport, Peer),
        (now, tick_length): (Duration, Duration),
        scene: &mut Scene,
        Desk { plan, bits, packet, .. }: &mut Desk,
        counts: &mut ServerCounts,
    ) {
        self.bytes.fill(tick_length);
        self.parcel_bytes.fill(tick_length);
        let mut has_chosen = false;
        for _ in 0..MAX_PACKETS {
            self.channel.begin(bits, now, &mut self.parcel_bytes.level, 0);
            let mut cargo = None;
            bits.flag(self.sight.is_some());
            if let Some(sight) = &mut self.sight {
                bits.put(scene.tick & 0xFFFF, 16);
                bits.flag(self.slack.is_some());
                if let Some((number, slack)) = self.slack.take() {
                    bits.put(number & 0xFFFF, 16);
                    bits.signed(slack as u32);
                }
                if !std::mem::replace(&mut has_chosen, true) {
                    let budget =
                        (self.bytes.level.max(0.0) as usize * 8).saturating_sub(bits.len());
                    // Not so little more than a packet that a second is mostly its head.
                    let budget =
                        if budget < ROOM * 9 / 8 { budget.min(ROOM - 400) } else { budget };
                    sight.choose(budget, scene, plan);
                }
                cargo = sight.write(scene, plan, bits);
            }
            self.channel.end(bits, now, cargo, packet);
            transport.send(peer, packet);
            self.bytes.level -= packet.len() as f32;
            counts.bytes_sent += packet.len() as u64;
            counts.packets_sent += 1;
            if plan.is_finished()
                && !(self.parcel_bytes.level > 0.0 && self.channel.has_parcels_due(now))
            {
                break;
            }
        }
    }
}
