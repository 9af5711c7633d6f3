//! What each client is sent after a tick.

use std::time::Duration;

use engine_core::{PlayerId, Simulation};

use super::line::{Line, Stage};
use super::scene::{Scene, slot_of};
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
                desk.watched.clear();
                desk.watched.extend(self.outgoing.iter().map(|it| line.watches(it.former_slot)));
                // Even while it is silent, so that it is told nothing of what it may no longer see.
                if let Some(sight) = &mut line.sight {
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
                if is_silent {
                    desk.plan.clear();
                }
                for (post, &has_watched) in self.outgoing.iter().zip(&desk.watched) {
                    if has_watched || post.is_for(player, line, scene) {
                        line.post(&post.message, is_silent);
                    }
                }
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

/// A message of this tick.
pub(super) struct Post {
    message: Outgoing,
    /// That of the entity whose watchers it is for, as of the last tick. They hear of its end too.
    former_slot: Option<u32>,
}

impl Post {
    /// The scene is still the last tick's.
    pub(super) fn new(message: Outgoing, scene: &Scene) -> Self {
        Self { former_slot: watched_slot(message.to, scene), message }
    }

    fn is_for(&self, player: PlayerId, line: &Line, scene: &Scene) -> bool {
        let to = self.message.to;
        to == To::Everyone || to == To::Player(player) || line.watches(watched_slot(to, scene))
    }
}

fn watched_slot(to: To, scene: &Scene) -> Option<u32> {
    let To::Watchers(entity) = to else { return None };
    let is_there =
        |&slot: &u32| (slot as usize) < scene.briefs.len() && scene.entity(slot) == entity;
    Some(slot_of(entity)).filter(|&slot| slot > 0).filter(is_there)
}

impl Line {
    fn watches(&self, slot: Option<u32>) -> bool {
        slot.zip(self.sight.as_ref()).is_some_and(|(slot, sight)| sight.watches(slot))
    }

    fn post(&mut self, Outgoing { delivery, parcel, .. }: &Outgoing, is_silent: bool) {
        // One that is not reliable would be stale by the time that it could go.
        if *delivery == Delivery::Reliable || (self.sight.is_some() && !is_silent) {
            self.channel.queue(parcel, *delivery);
        }
    }
}
