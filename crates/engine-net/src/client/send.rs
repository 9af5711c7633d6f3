//! What a client sends.

use std::sync::Arc;
use std::time::Duration;

use engine_core::{Simulation, TickInput};

use super::mirror::Mirror;
use super::predict::Predictor;
use super::{Client, Stage};
use crate::Reason;
use crate::bucket::Bucket;
use crate::channel::ROOM;
use crate::plugin::Outgoing;
use crate::server::MAX_INPUTS;
use crate::wire::{BitWriter, Intent, Parcel};

/// The bytes a second of parcels, which is well within what a server takes.
const BANDWIDTH: f32 = 24_000.0;
const MAX_BACKLOG: usize = 1 << 20;

pub(super) struct Sender {
    bits: BitWriter,
    body: BitWriter,
    words: Vec<u64>,
    packet: Vec<u8>,
    intent: Intent,
    allowance: Bucket,
}

impl Default for Sender {
    fn default() -> Self {
        let (bits, body, words, packet, intent) = Default::default();
        Self { bits, body, words, packet, intent, allowance: Bucket::full(BANDWIDTH, 2000.0) }
    }
}

impl Client {
    pub(super) fn take_input(&mut self, simulation: &mut Simulation, input: &TickInput) {
        self.lead.step(self.channel.traffic.loss);
        let lag = self.lead.tick as f64 - simulation.world().resource::<Mirror>().delay.shown;
        let (intent, idle) = (&mut self.sender.intent, Default::default());
        intent.set(input.local().unwrap_or(&idle), simulation.bindings(), lag as f32);
        simulation.world_mut().resource_mut::<Predictor>().begin(self.lead.tick).copy_from(intent);
    }

    pub(super) fn send(&mut self, simulation: &mut Simulation) {
        for Outgoing { delivery, parcel, .. } in simulation.drain_outbox() {
            self.channel.queue(&parcel, delivery);
        }
        if self.channel.backlog() > MAX_BACKLOG {
            self.say_goodbye();
            return self
                .end(Reason::Broken("the game sent messages faster than they could go".into()));
        }
        self.sender.allowance.fill(Duration::from_secs(1) / self.manifest.tick_rate);
        if let Stage::Playing(_) = self.stage {
            self.write_inputs(simulation.world().resource::<Predictor>());
            self.lead.note_packet(self.channel.traffic.packets_sent);
        }
        self.send_packet();
        if self.sender.allowance.level > 0.0 && self.channel.has_parcels_due(self.now) {
            self.send_packet();
        }
    }

    /// The newest, and as many before it as half a packet holds.
    fn write_inputs(&mut self, predictor: &Predictor) {
        let (body, none) = (&mut self.sender.body, Intent::default());
        let mut last = &none;
        for intent in predictor.intents.iter().rev().take(MAX_INPUTS as usize) {
            if body.len() > ROOM / 2 {
                break;
            }
            body.flag(true);
            if body.len() == 1 {
                body.put(self.lead.tick & 0xFFFF, 16);
            }
            intent.write(last, body);
            last = intent;
        }
    }

    fn send_packet(&mut self) {
        let peer = self.peer();
        let Sender { bits, body, words, packet, allowance, .. } = &mut self.sender;
        body.flag(false);
        if let Some(peer) = peer {
            self.channel.begin(bits, self.now, &mut allowance.level, body.len());
            words.clear();
            words.extend(body.words());
            bits.append(words, body.len() as u32);
            self.channel.end(bits, self.now, None, packet);
            self.transport.send(peer, packet);
        }
        body.clear();
    }

    /// Nothing waits for its acknowledgement, so it goes three times.
    pub(super) fn say_goodbye(&mut self) {
        let goodbye = Arc::from(Parcel::Goodbye(Reason::Left).to_bytes());
        for _ in 0..3 {
            self.sender.allowance.level = f32::MAX;
            self.channel.queue_alone(&goodbye);
            self.send_packet();
        }
    }

    /// So that a server which has said goodbye need not repeat it.
    pub(super) fn acknowledge(&mut self) {
        self.send_packet();
    }
}
