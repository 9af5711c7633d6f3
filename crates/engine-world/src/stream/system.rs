//! One tick of streaming: what is wanted, what leaves, and what enters.

use std::f32::consts::PI;

use engine_core::{Ctx, Entity, World, math};

use super::chunks::{Need, Parked, Retry, Slot, State};
use super::exchange::fail;
use super::marks::place_of;
use super::{ChunkLoaded, ChunkUnloaded, Chunks, Observer, Streaming, residents, roaming};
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
    missing: &'a [(Need, Chunk)],
    /// How many more may leave.
    departures: u32,
}

pub(super) fn stream(settings: &Streaming, world: &mut World, ctx: &mut Ctx) {
    residents::adopt(world, None);
    roaming::follow(world, settings.margin);
    let Scratch { missing, turns } = &mut *world.lend_scratch();
    let (store, budget, now) =
        (settings.store.as_deref(), settings.budget as usize, ctx.time.tick());
    if let Some(store) = store {
        world.resource_mut::<Chunks>().take_answers(store, ctx);
    }
    // A broken observer may be standing anywhere, so nothing leaves meanwhile.
    let is_sound =
        world.with_resource(|world, chunks| survey(settings, world, chunks, missing, ctx));
    let departures = if is_sound { settings.budget } else { 0 };
    let mut tick = Tick { settings, world, ctx, missing, departures };

    for &(_, chunk) in tick.list(turns, |it| it.need == Need::Far) {
        tick.dismiss(chunk);
    }
    let is_all_admitted = tick.admit();
    let is_due = |it: &Slot| matches!(it.state, State::Asked) && it.retry.due <= now;
    for &(_, chunk) in tick.list(turns, is_due).iter().take(budget) {
        tick.world.resource_mut::<Chunks>().fetch(chunk, store, tick.ctx);
    }
    let ready = tick.list(turns, |it| matches!(it.state, State::Ready(_)));
    ready.iter().take(budget).for_each(|it| tick.enter(it.1));
    if tick.departures < departures || !ready.is_empty() {
        roaming::follow(world, settings.margin);
    }
    let chunks = world.resource_mut::<Chunks>();
    store.into_iter().for_each(|store| chunks.write(store, budget, ctx));
    chunks.is_settled = is_sound && is_all_admitted && chunks.slots.0.values().all(Slot::is_loaded);
}

/// Works out each slot's need, and what is missing. Says whether every observer is sound.
fn survey(
    settings: &Streaming,
    world: &World,
    Chunks { grid, slots, .. }: &mut Chunks,
    missing: &mut Vec<(Need, Chunk)>,
    ctx: &mut Ctx,
) -> bool {
    missing.clear();
    slots.0.values_mut().for_each(|slot| slot.need = Need::Far);
    // This much holds more chunks than the cap, so no radius needs looking at beyond it.
    let (cap, mut is_sound) = (settings.max_chunks as f32, true);
    let enough =
        if grid.cut == Cut::Cubes { math::cbrt(0.75 * cap / PI) } else { (cap / PI).sqrt() };
    // Those of a scene that is covered count, or a pause menu would empty the world.
    let observers = world.read::<(Entity, &Observer)>().including_disabled().into_iter();
    for (entity, observer) in observers.filter(|it| world.is_enabled(it.0)) {
        let Some(at) = place_of(world.view(), entity, *grid) else { continue };
        let load = observer.load.min(enough * grid.size());
        let unload = observer.unload.min((enough + 2.0) * grid.size()).max(load);
        let around =
            observer.check().and_then(|()| grid.within(at, unload).map_err(|it| it.to_string()));
        if let Err(reason) = &around {
            ctx.faults.report(format_args!("{entity} loads no chunk: {reason}"));
            is_sound = false;
        }
        for (chunk, distance) in around.into_iter().flatten() {
            let (is_near, bits) = (distance <= load, distance.to_bits());
            let need = if is_near { Need::Near(bits) } else { Need::Lingering(bits) };
            match slots.0.get_mut(&chunk) {
                Some(slot) => slot.need = slot.need.min(need),
                None => missing.extend(is_near.then_some((need, chunk))),
            }
        }
    }
    missing.sort_unstable();
    is_sound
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

    /// Frees a slot, if the budget and the chunk allow.
    fn dismiss(&mut self, chunk: Chunk) -> bool {
        let Slot { ref state, mut retry, .. } = self.world.resource::<Chunks>().slots.0[&chunk];
        if let State::Loaded { has_past, is_doubtful } = *state {
            if self.departures == 0 || retry.due > self.ctx.time.tick() {
                return false;
            }
            self.departures -= 1;
            match residents::leave((self.world, self.ctx), chunk, has_past, self.missing) {
                Ok(contents) => {
                    let hold = f64::from(self.settings.hold) * f64::from(self.ctx.time.tick_rate());
                    let write = Retry { due: self.ctx.time.tick() + hold.ceil() as u64, tries: 0 };
                    self.chunks().parked.0.extend(
                        contents.map(|contents| (chunk, Parked { contents, write, is_doubtful })),
                    );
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
    fn admit(&mut self) -> bool {
        let (mut left, now, cap) =
            (self.settings.budget, self.ctx.time.tick(), self.settings.max_chunks);
        for &(need, chunk) in self.missing {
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

    fn enter(&mut self, chunk: Chunk) {
        let Some(slot) = self.chunks().slots.0.get_mut(&chunk) else { return };
        let State::Ready(stored) = std::mem::replace(&mut slot.state, State::Asked) else { return };
        match residents::enter(self.settings, (self.world, self.ctx), chunk, stored.as_ref()) {
            Ok(has_past) => {
                let Chunks { slots, parked, .. } = self.chunks();
                let is_doubtful =
                    parked.0.remove(&chunk).is_some_and(|it| it.is_doubtful || it.write.tries > 0);
                let loaded = (State::Loaded { has_past, is_doubtful }, Retry::default());
                slots.0.entry(chunk).and_modify(|slot| (slot.state, slot.retry) = loaded);
                self.ctx.events.send(ChunkLoaded(chunk));
            }
            Err(reason) => fail(self.ctx, chunk, "loaded", &reason),
        }
    }
}
