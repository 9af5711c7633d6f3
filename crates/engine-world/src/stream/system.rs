//! One tick of streaming: what is wanted, what leaves, and what enters.

use std::f32::consts::PI;

use engine_core::{Ctx, Entity, World, math};

use super::chunks::{Need, Parked, Retry, Slot, State};
use super::marks::place_of;
use super::{ChunkFailed, ChunkLoaded, ChunkUnloaded, Chunks, Observer, Streaming, residents};
use crate::Chunk;
use crate::chunk::Cut;

#[derive(Default)]
struct Scratch {
    /// Those that are wanted and have no slot, the most wanted first. One may be there twice.
    missing: Vec<(Need, Chunk)>,
    /// Those whose turn it is at something.
    turns: Vec<(Need, Chunk)>,
}

struct Tick<'a, 'c> {
    settings: &'a Streaming,
    world: &'a mut World,
    ctx: &'a mut Ctx<'c>,
    /// How many more may leave.
    departures: u32,
}

pub(super) fn stream(settings: &Streaming, world: &mut World, ctx: &mut Ctx) {
    residents::adopt(world, None);
    residents::rehome(world);
    let Scratch { missing, turns } = &mut *world.lend_scratch();
    let mut tick = Tick { settings, world, ctx, departures: settings.budget };
    tick.take_answers();
    tick.survey(missing);

    for &(_, chunk) in tick.list(turns, |it| it.need == Need::Far) {
        tick.dismiss(chunk);
    }
    let is_all_admitted = tick.admit(missing);
    let (budget, now) = (settings.budget as usize, tick.ctx.time.tick());
    let is_due = |it: &Slot| matches!(it.state, State::Asked) && it.retry.due <= now;
    for &(_, chunk) in tick.list(turns, is_due).iter().take(budget) {
        tick.fetch(chunk);
    }
    for &(_, chunk) in
        tick.list(turns, |it| matches!(it.state, State::Ready(_))).iter().take(budget)
    {
        tick.enter(chunk);
    }
    tick.write();
    let chunks = world.resource_mut::<Chunks>();
    chunks.is_settled = is_all_admitted && chunks.slots.0.values().all(Slot::is_loaded);
}

fn fail(ctx: &mut Ctx, chunk: Chunk, what: &str, reason: &str) {
    ctx.faults.report(format_args!(
        "chunk {chunk} could not be {what}, and will be tried again: {reason}"
    ));
    ctx.events.send(ChunkFailed(chunk));
}

impl Tick<'_, '_> {
    fn chunks(&mut self) -> &mut Chunks {
        self.world.resource_mut()
    }

    /// The most wanted first.
    fn list<'l>(
        &mut self,
        list: &'l mut Vec<(Need, Chunk)>,
        test: impl Fn(&Slot) -> bool,
    ) -> &'l [(Need, Chunk)] {
        list.clear();
        list.extend(
            self.chunks().slots.0.iter().filter(|it| test(it.1)).map(|it| (it.1.need, *it.0)),
        );
        list.sort_unstable();
        list
    }

    fn take_answers(&mut self) {
        let Some(store) = self.settings.store.as_ref().filter(|_| !self.ctx.messages.is_empty())
        else {
            return;
        };
        let Chunks { slots, parked, .. } = self.world.resource_mut();
        // What is parked is newer than anything that the store has.
        let is_asked = |(chunk, slot): &(&Chunk, &mut Slot)| {
            matches!(slot.state, State::Asked) && !parked.0.contains_key(chunk)
        };
        for (&chunk, slot) in slots.0.iter_mut().filter(is_asked) {
            match store.arrived(self.ctx, chunk) {
                Some(Ok(contents)) => slot.state = State::Ready(contents),
                Some(Err(reason)) => fail(self.ctx, chunk, "read", &reason),
                None => {}
            }
        }
        parked.0.retain(|&chunk, it| {
            let answer = (it.write.tries > 0).then(|| store.written(self.ctx, chunk)).flatten();
            answer.is_none_or(|it| {
                it.inspect_err(|why| fail(self.ctx, chunk, "written", why)).is_err()
            })
        });
    }

    /// Works out each slot's need, and what is missing.
    fn survey(&mut self, missing: &mut Vec<(Need, Chunk)>) {
        missing.clear();
        self.world.with_resource(|world, Chunks { grid, slots, .. }: &mut Chunks| {
            slots.0.values_mut().for_each(|slot| slot.need = Need::Far);
            // This much holds more chunks than the cap, so no radius needs looking at beyond it.
            let cap = self.settings.max_chunks as f32;
            let enough = if grid.cut == Cut::Cubes {
                math::cbrt(0.75 * cap / PI)
            } else {
                (cap / PI).sqrt()
            };
            // Those of a scene that is covered count, or a pause menu would empty the world.
            for (entity, observer) in world.read::<(Entity, &Observer)>().including_disabled() {
                let Some(at) =
                    place_of(world.view(), entity, *grid).filter(|_| world.is_enabled(entity))
                else {
                    continue;
                };
                let load = observer.load.min(enough * grid.size());
                let unload = observer.unload.min((enough + 2.0) * grid.size());
                let around = observer
                    .check()
                    .and_then(|()| grid.within(at, unload).map_err(|it| it.to_string()));
                let report = |reason| {
                    self.ctx.faults.report(format_args!("{entity} loads no chunk: {reason}"))
                };
                for (chunk, distance) in around.map_err(report).into_iter().flatten() {
                    let need = if distance <= load { Need::Near } else { Need::Lingering }(
                        distance.to_bits(),
                    );
                    match slots.0.get_mut(&chunk) {
                        Some(slot) => slot.need = slot.need.min(need),
                        None => missing.extend((distance <= load).then_some((need, chunk))),
                    }
                }
            }
        });
        missing.sort_unstable();
    }

    /// Frees a slot, if the budget and the chunk allow.
    fn dismiss(&mut self, chunk: Chunk) -> bool {
        let Slot { ref state, mut retry, .. } = self.world.resource::<Chunks>().slots.0[&chunk];
        if let State::Loaded { has_past } = *state {
            if self.departures == 0 || retry.due > self.ctx.time.tick() {
                return false;
            }
            self.departures -= 1;
            match residents::leave((self.world, self.ctx), chunk, has_past) {
                Ok(contents) => {
                    let hold = f64::from(self.settings.hold) * f64::from(self.ctx.time.tick_rate());
                    let write = Retry { due: self.ctx.time.tick() + hold.ceil() as u64, tries: 0 };
                    self.chunks()
                        .parked
                        .0
                        .extend(contents.map(|contents| (chunk, Parked { contents, write })));
                    self.ctx.events.send(ChunkUnloaded(chunk));
                }
                Err(reason) => {
                    fail(self.ctx, chunk, "unloaded", &reason);
                    retry.tried(self.ctx.time);
                    self.chunks().slots.0.entry(chunk).and_modify(|slot| slot.retry = retry);
                    return false;
                }
            }
        }
        self.chunks().slots.0.remove(&chunk).is_some()
    }

    /// Gives slots to what is missing. Says whether all have one that the cap has room for.
    fn admit(&mut self, missing: &[(Need, Chunk)]) -> bool {
        let (mut left, now, cap) =
            (self.settings.budget, self.ctx.time.tick(), self.settings.max_chunks);
        for &(need, chunk) in missing {
            let Chunks { grid, slots, .. } = self.chunks();
            if slots.0.contains_key(&chunk) {
                continue;
            }
            let mut displaced = None;
            if slots.0.len() >= cap as usize {
                let can_go =
                    slots.0.iter().filter(|(_, it)| !it.is_loaded() || it.retry.due <= now);
                // By a margin, or two that are about as far would take turns for ever.
                let (Need::Near(bits) | Need::Lingering(bits)) = need else { continue };
                let bar = Need::Near((f32::from_bits(bits) + 0.5 * grid.size()).to_bits());
                displaced = can_go.map(|it| (it.1.need, *it.0)).max().filter(|it| it.0 > bar);
                if displaced.is_none() {
                    return true;
                }
            }
            if left == 0 || displaced.is_some_and(|it| !self.dismiss(it.1)) {
                return false;
            }
            self.chunks()
                .slots
                .0
                .insert(chunk, Slot { state: State::Asked, retry: Retry::default(), need });
            left -= 1;
        }
        true
    }

    fn fetch(&mut self, chunk: Chunk) {
        let Chunks { slots, parked, .. } = self.world.resource_mut();
        let Some(slot) = slots.0.get_mut(&chunk) else { return };
        slot.retry.tried(self.ctx.time);
        match (parked.0.get(&chunk), &self.settings.store) {
            (None, Some(store)) => store.read(self.ctx, chunk),
            (parked, _) => slot.state = State::Ready(parked.map(|it| it.contents.clone())),
        }
    }

    fn enter(&mut self, chunk: Chunk) {
        let Some(slot) = self.chunks().slots.0.get_mut(&chunk) else { return };
        let State::Ready(stored) = std::mem::replace(&mut slot.state, State::Asked) else { return };
        match residents::enter(self.settings, (self.world, self.ctx), chunk, stored.as_ref()) {
            Ok(has_past) => {
                let Chunks { slots, parked, .. } = self.chunks();
                let loaded = (State::Loaded { has_past }, Retry::default());
                slots.0.entry(chunk).and_modify(|slot| (slot.state, slot.retry) = loaded);
                parked.0.remove(&chunk);
                self.ctx.events.send(ChunkLoaded(chunk));
            }
            Err(reason) => fail(self.ctx, chunk, "loaded", &reason),
        }
    }

    fn write(&mut self) {
        let Some(store) = &self.settings.store else { return };
        let (parked, now) = (&mut self.world.resource_mut::<Chunks>().parked, self.ctx.time.tick());
        let due = parked.0.iter_mut().filter(|it| it.1.write.due <= now);
        for (&chunk, Parked { contents, write }) in due.take(self.settings.budget as usize) {
            store.write(self.ctx, chunk, contents);
            write.tried(self.ctx.time);
        }
    }
}
