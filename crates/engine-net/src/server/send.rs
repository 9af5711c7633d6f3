//! What each client is sent after a tick.

use std::time::Duration;

use engine_core::{Entity, PlayerId, Simulation};

use super::line::{Line, Stage};
use super::scene::slot_of;
use super::{SILENCE, Server};
use crate::plugin::Outgoing;
use crate::{Delivery, To};

impl Server {
    /// Does once what all clients share.
    pub(super) fn survey(&mut self, simulation: &mut Simulation) {
        let Self { net, scene, interest, lines, .. } = self;
        scene.gather(simulation.world(), self.tick, net);
        let viewers = lines.values_mut().filter_map(|line| match line.stage {
            Stage::Seated(player) => Some((player, &mut line.sight.as_mut()?.viewpoint)),
            _ => None,
        });
        interest.find(scene, net.interest, viewers);
        let mut faults = Vec::new();
        scene.capture(simulation, net, &mut faults);
        faults.into_iter().for_each(|fault| simulation.faults().report(fault));
    }

    pub(super) fn send(&mut self, simulation: &Simulation) {
        let Self { net, scene, interest, desk, now, .. } = self;
        let tick_length = Duration::from_secs(1) / self.manifest.tick_rate;
        let is_heartbeat = self.tick.is_multiple_of(self.manifest.tick_rate.div_ceil(4).into());
        for (&peer, line) in &mut self.lines {
            desk.plan.clear();
            let is_silent = *now - line.heard > SILENCE;
            if let Stage::Seated(player) = line.stage {
                let round_trip = line.channel.traffic.round_trip.div_duration_f32(tick_length);
                if let Some(sight) = line.sight.as_mut().filter(|_| !is_silent) {
                    let client = (player, (round_trip as u64 / 2).clamp(1, 8));
                    let (candidates, plan) =
                        (interest.candidates(player, sight.viewpoint), &mut desk.plan);
                    if let Some(filter) = &net.filter {
                        let may_see = |slot| {
                            slot == 0 || filter(simulation.world(), player, scene.entity(slot))
                        };
                        sight.review(client, candidates, (scene, may_see), plan);
                    } else {
                        sight.review(client, candidates, (scene, |_| true), plan);
                    }
                }
                self.outgoing.iter().for_each(|message| post(message, player, line, is_silent));
            }
            let is_due = match line.stage {
                Stage::Greeting(_) => line.channel.traffic.packets_received > 0,
                _ => !is_silent || is_heartbeat,
            };
            if is_due {
                let transport = (&mut *self.transport, peer);
                line.send(transport, (*now, tick_length), scene, desk, &mut self.counts);
            }
        }
        self.counts.encodings += scene.codes.len() as u64;
    }
}

fn post(
    Outgoing { to, delivery, parcel }: &Outgoing,
    player: PlayerId,
    line: &mut Line,
    is_silent: bool,
) {
    let is_for_them = match *to {
        To::Watchers(Entity::NOWHERE) => false,
        To::Watchers(entity) => line.sight.as_ref().is_some_and(|it| it.watches(slot_of(entity))),
        to => to == To::Everyone || to == To::Player(player),
    };
    // One that is not reliable would be stale by the time that it could go.
    if is_for_them && (*delivery == Delivery::Reliable || (line.sight.is_some() && !is_silent)) {
        line.channel.queue(parcel, *delivery);
    }
}
