//! What one client has been sent and has acknowledged, entity by entity, and what it is sent next.

use std::mem;

use engine_core::PlayerId;

use super::interest::{Candidate, Viewpoint};
use super::scene::{Brief, FRAMES, Scene};
use crate::channel::{Cargo, ROOM};
use crate::wire::BitWriter;
use crate::wire::row::{Ages, Form, MAX_SPAN};

/// After so many sendings with no answer, the client may have dropped the baseline for room.
const MAX_UNANSWERED: u8 = 60;
/// The most bits before a record's code: its flag, its slot and its ages.
const RECORD_HEAD: usize = 2 + 39 + 1 + 39 + 7;
const GONE: u32 = u32::MAX;
const GONE_WEIGHT: f32 = 4.0;
/// What is new to a client has waited so long already, and its own things count so many times.
const AHEAD: f32 = 4.0;
const OWN: f32 = 8.0;

#[derive(Clone, Copy, Default)]
struct Track {
    /// The newest tick whose row the client has acknowledged, or 0.
    acked: u64,
    /// A bit for each tick in which it was sent, from this one back.
    sent: u64,
    slot: u32,
    /// What it has waited for.
    priority: f32,
    /// A bit for each of the 8 ticks before `acked` that was acknowledged too.
    older: u8,
    unanswered: u8,
    is_owners: bool,
    /// Whether the client may have it.
    is_known: bool,
    /// It is out of view, and the client has yet to acknowledge that.
    is_leaving: bool,
}

impl Track {
    #[inline]
    fn ages(&self, tick: u64) -> Ages {
        let base = u32::try_from(tick - self.acked).unwrap_or(0);
        if self.acked == 0 || self.unanswered >= MAX_UNANSWERED {
            return Ages::default();
        }
        let span =
            if self.older == u8::MAX { Ages::ANY_SPAN } else { 8 - self.older.leading_zeros() };
        Ages { base, span: if u64::from(base) + u64::from(MAX_SPAN) < FRAMES { span } else { 0 } }
    }
}

/// The tick from which a client that has it needs no more, and what it weighs until then.
#[inline]
fn urgency(brief: &Brief, is_owners: bool) -> (u64, f32) {
    match is_owners {
        // Even when it stands still, for the client may think that it moved.
        true if brief.is_avatar => (u64::MAX, f32::INFINITY),
        true => (brief.settles[1], brief.weight * OWN),
        false => (brief.settles[0], brief.weight),
    }
}

#[derive(Clone, Copy)]
struct Due {
    priority: f32,
    track: u32,
    code: u32,
}

#[derive(Default)]
pub(super) struct Sight {
    pub(super) viewpoint: Viewpoint,
    /// In the order of their slots.
    tracks: Vec<Track>,
    /// The tick that they were last brought up to.
    tick: u64,
    landed: Vec<Cargo>,
    /// What a record has lately taken.
    usual_bits: u32,
}

/// One client's records of this tick. All clients use the same memory in turn.
#[derive(Default)]
pub(super) struct Plan {
    spare: Vec<Track>,
    due: Vec<Due>,
    written: usize,
}

impl Plan {
    pub(super) fn is_finished(&self) -> bool {
        self.written >= self.due.len()
    }

    pub(super) fn clear(&mut self) {
        self.due.clear();
        self.written = 0;
    }
}

impl Sight {
    /// It is acted on at the next review, when the tracks are in the cache anyway.
    pub(super) fn acknowledge(&mut self, cargo: Cargo) {
        self.landed.push(cargo);
    }

    fn land(&mut self, Cargo { tick, first, last }: Cargo) {
        let Some(bit) = 1_u64.checked_shl((self.tick - tick).min(64) as u32) else { return };
        let from = self.tracks.partition_point(|track| track.slot < first);
        for track in self.tracks[from..].iter_mut().take_while(|track| track.slot <= last) {
            if track.sent & bit == 0 {
                continue;
            } else if tick > track.acked {
                let older = u32::from(track.older) << 1 | u32::from(track.acked > 0);
                track.older = (older << (tick - track.acked - 1).min(8)) as u8;
                (track.acked, track.unanswered) = (tick, 0);
            } else if tick < track.acked {
                track.older |= (1_u32 << (track.acked - tick - 1).min(8)) as u8;
            }
        }
    }

    /// Whether this slot was in view at the last review.
    pub(super) fn watches(&self, slot: u32) -> bool {
        let found = self.tracks.binary_search_by_key(&slot, |track| track.slot);
        found.is_ok_and(|at| !self.tracks[at].is_leaving)
    }

    /// Follows what is in view, and lists what the client lacks. What has not changed since it was
    /// sent waits `resend` ticks for its acknowledgement.
    pub(super) fn review(
        &mut self,
        (player, resend): (PlayerId, u64),
        candidates: &[Candidate],
        (scene, may_see): (&Scene, impl Fn(u32) -> bool),
        plan: &mut Plan,
    ) {
        (0..self.landed.len()).for_each(|place| self.land(self.landed[place]));
        self.landed.clear();
        let tick = scene.tick;
        let passed = (tick - mem::replace(&mut self.tick, tick)).min(64) as u32;
        let Plan { spare: old, due, .. } = plan;
        let mut age = |track: &mut Track, place: usize, (settles, weight): (u64, f32)| {
            track.sent = track.sent.checked_shl(passed).unwrap_or(0);
            // The ticks since it changed in which a sending would still be on its way.
            let recent = tick.checked_sub(settles).map_or(0, |ago| (2 << ago.min(resend)) - 1);
            if track.acked < settles && track.sent & recent == 0 {
                track.priority += weight;
                due.push(Due { priority: track.priority, track: place as u32, code: GONE });
            }
        };

        // Up to the first that has come or gone, they stay where they are. In a crowd that is most.
        let mut same = 0;
        for (track, &candidate) in self.tracks.iter_mut().zip(candidates) {
            let (slot, brief) = (candidate >> 1, &scene.briefs[candidate as usize >> 1]);
            let is_owners = brief.owner == Some(player);
            let is_same = track.slot == slot && !track.is_leaving && track.is_owners == is_owners;
            if !(is_same && (is_owners || may_see(slot))) {
                break;
            }
            age(track, same, urgency(brief, is_owners));
            same += 1;
        }
        old.clear();
        old.extend(self.tracks.drain(same..));
        let mut keep = |track: Track, urgency: (u64, f32)| {
            let place = self.tracks.len();
            age(self.tracks.push_mut(track), place, urgency);
        };
        let leaving = |track: &Track| {
            let fresh =
                Track { slot: track.slot, is_known: true, is_leaving: true, ..Track::default() };
            let track =
                if track.is_leaving { *track } else { Track { is_known: track.is_known, ..fresh } };
            (track.is_known && track.acked == 0).then_some(track)
        };

        let mut old = &old[..];
        for &candidate in &candidates[same..] {
            let (slot, is_near) = (candidate >> 1, candidate & 1 == 1);
            while let [track, rest @ ..] = old
                && track.slot < slot
            {
                leaving(track).into_iter().for_each(|track| keep(track, (1, GONE_WEIGHT)));
                old = rest;
            }
            let (brief, track) =
                (&scene.briefs[slot as usize], old.first().filter(|it| it.slot == slot));
            let is_owners = brief.owner == Some(player);
            let is_in_view = is_near || track.is_some_and(|it| !it.is_leaving);
            if !(is_in_view && (is_owners || may_see(slot))) {
                continue;
            }
            old = &old[usize::from(track.is_some())..];
            let track = match track {
                Some(track) if !track.is_leaving && track.is_owners == is_owners => *track,
                _ => Track {
                    slot,
                    is_owners,
                    is_known: track.is_some_and(|it| it.is_known),
                    priority: AHEAD,
                    ..Track::default()
                },
            };
            keep(track, urgency(brief, is_owners));
        }
        old.iter().filter_map(leaving).for_each(|track| keep(track, (1, GONE_WEIGHT)));
    }

    /// Keeps those of the highest priority that about fill so many bits, and has them encoded.
    pub(super) fn choose(&mut self, budget: usize, scene: &mut Scene, plan: &mut Plan) {
        let (due, tick) = (&mut plan.due, scene.tick);
        // Priorities are positive, so their bits sort as they do.
        let by_priority =
            |due: &Due| u64::from(!due.priority.to_bits()) << 32 | u64::from(due.track);
        let likely = budget / self.usual_bits.max(6) as usize * 5 / 4 + 4;
        let may_fit = due.len() <= likely;
        if !may_fit {
            due.select_nth_unstable_by_key(likely, by_priority);
            due.truncate(likely);
        }
        let tracks = due.iter().map(|due| &self.tracks[due.track as usize]);
        scene.warm(tracks.filter(|it| !it.is_leaving).map(|it| (it.slot, it.ages(tick))));
        let mut cost = |due: &mut Due| {
            let track = &self.tracks[due.track as usize];
            if track.is_leaving {
                return 12;
            }
            due.code = scene.code(track.slot, (track.ages(tick), track.is_owners));
            scene.codes[due.code as usize].bits as usize + 4
        };
        let mut total = if may_fit { due.iter_mut().map(&mut cost).sum() } else { 0 };
        if total > budget || total == 0 {
            due.sort_unstable_by_key(by_priority);
            total = 0;
            let mut is_after_avatar = false;
            let is_past = |due: &mut Due| {
                // One more always goes with the avatar, which could else take the whole budget.
                let is_spent = total >= budget && !is_after_avatar;
                is_after_avatar = due.priority == f32::INFINITY;
                total += if is_spent { 0 } else { cost(due) };
                is_spent
            };
            let count = due.iter_mut().position(is_past).unwrap_or(due.len());
            due.truncate(count);
            due.sort_unstable_by_key(|due| due.track);
        }
        self.usual_bits = total.checked_div(due.len()).map_or(self.usual_bits, |it| it as u32);
    }

    /// Adds the next records, as many as fit in the packet.
    pub(super) fn write(
        &mut self,
        scene: &Scene,
        plan: &mut Plan,
        bits: &mut BitWriter,
    ) -> Option<Cargo> {
        let (start, mut next_slot, mut ages) = (plan.written, 0, Ages::default());
        for due in &plan.due[start..] {
            let (track, code) =
                (&mut self.tracks[due.track as usize], scene.codes.get(due.code as usize));
            if bits.len() + RECORD_HEAD + code.map_or(2, |it| it.bits as usize) > ROOM {
                break;
            }
            let (gap, new_ages) = (track.slot - next_slot, code.map_or(ages, |it| it.ages));
            if gap == 0 && new_ages == ages {
                bits.put(1, 1);
            } else {
                bits.put(0b10, 2);
                bits.number(gap);
                if bits.flag(new_ages != ages) {
                    bits.number(new_ages.base);
                    bits.number(new_ages.span);
                }
            }
            match code {
                Some(code) => bits.append(scene.words_of(code), code.bits),
                None => Form::Gone.write(bits),
            }
            (track.sent, track.priority, track.is_known) = (track.sent | 1, 0.0, true);
            track.unanswered = track.unanswered.saturating_add(1);
            (next_slot, ages, plan.written) = (track.slot + 1, new_ages, plan.written + 1);
        }
        bits.put(0, 2);
        let first = self.tracks[plan.due[start..plan.written].first()?.track as usize].slot;
        Some(Cargo { tick: scene.tick, first, last: next_slot - 1 })
    }
}
