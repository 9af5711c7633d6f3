//! The replicated world of one tick, shared by all clients: each entity's recent rows, and the
//! encodings of its newest.

use std::{hint, mem};

use engine_core::{Entity, PlayerId, Simulation, Teleported, Vec3, World};

use crate::plugin::{Launched, Net, Reach, Replicated, owner_of, place_of};
use crate::wire::row::{self, Ages, MAX_SPAN, Tag};
use crate::wire::{BitWriter, Verbatim};

/// The ticks whose rows are kept.
pub(super) const FRAMES: u64 = 64;
const AVATAR_WEIGHT: f32 = 8.0;
const NO_CODE: u32 = u32::MAX;

/// The little that each client's pass needs to know of a slot.
#[derive(Clone, Copy)]
pub(super) struct Brief {
    /// The tick after the last change: for others, and for the owner.
    pub(super) settles: [u64; 2],
    pub(super) weight: f32,
    /// The first of this tick's codes.
    codes: u32,
    pub(super) owner: Option<PlayerId>,
    pub(super) is_avatar: bool,
    /// Whether anyone may be sent it in this tick.
    pub(super) is_wanted: bool,
}

#[derive(Default)]
struct Slot {
    entity: Option<Entity>,
    jumps: u32,
    /// For others, and for the owner.
    courses: [Course; 2],
}

/// When a row has changed.
#[derive(Clone, Copy, Default)]
struct Course {
    /// The tick in which the newest began, and the last in which it was captured.
    since: u64,
    until: u64,
    /// The first and last ticks of the last one that lasted a while. By them a baseline is found
    /// that is older than any frame.
    rest: (u64, u64),
}

/// The rows of one tick, end to end. They are written and mostly read in that order.
#[derive(Default)]
struct Frame {
    words: Vec<u32>,
    /// The start and end of each slot's two rows. Those of one that was not captured are stale.
    places: Vec<[[u32; 2]; 2]>,
}

impl Frame {
    #[inline]
    fn row(&self, slot: usize, variant: usize) -> &[u32] {
        let [start, end] = self.places[slot][variant];
        &self.words[start as usize..end as usize]
    }
}

/// An entity that is replicated in this tick.
#[derive(Clone, Copy)]
pub(super) struct Member {
    pub(super) slot: u32,
    pub(super) reach: Reach,
    pub(super) place: Option<Vec3>,
}

/// A row, encoded against one baseline.
#[derive(Clone, Copy)]
pub(super) struct Code {
    asked: (Ages, bool),
    next: u32,
    /// What was used, which is less than was asked if a row is no longer kept.
    pub(super) ages: Ages,
    start: u32,
    pub(super) bits: u32,
}

#[derive(Default)]
pub(super) struct Scene {
    pub(super) tick: u64,
    /// By slot. That of the resources is 0, and an entity's is its index and 1.
    pub(super) briefs: Vec<Brief>,
    slots: Vec<Slot>,
    /// Each at its tick's remainder.
    frames: Vec<Frame>,
    pub(super) members: Vec<Member>,
    pub(super) codes: Vec<Code>,
    words: Vec<u64>,
    linear: Vec<bool>,
    row: Vec<u32>,
    bits: BitWriter,
}

impl Scene {
    pub(super) fn new(net: &Net) -> Self {
        let frames = (0..FRAMES).map(|_| Frame::default()).collect();
        Self { linear: net.linear_kinds(), frames, ..Self::default() }
    }

    /// Lists what is replicated, in the order of the slots.
    pub(super) fn gather(&mut self, world: &World, tick: u64, net: &Net) {
        self.tick = tick;
        self.members.clear();
        self.codes.clear();
        self.words.clear();
        if net.kinds.iter().any(|kind| kind.is_resource) {
            self.add(world, Entity::NOWHERE, Replicated::everywhere().priority(AVATAR_WEIGHT));
        }
        for (entity, &replicated) in world.read::<(Entity, &Replicated)>() {
            self.add(world, entity, replicated);
        }
        for entity in world.read::<Entity>().with::<Replicated>().with::<Teleported>() {
            let slot = &mut self.slots[slot_of(entity) as usize];
            slot.jumps = slot.jumps.wrapping_add(1);
        }
    }

    #[inline]
    fn add(&mut self, world: &World, entity: Entity, Replicated { reach, priority }: Replicated) {
        let (slot, (owner, is_avatar)) = (slot_of(entity), owner_of(world, entity));
        let priority = if priority.is_nan() { 1.0 } else { priority.clamp(0.01, 100.0) };
        let weight = priority * if is_avatar { AVATAR_WEIGHT } else { 1.0 };
        let brief =
            Brief { settles: [0; 2], weight, codes: NO_CODE, owner, is_avatar, is_wanted: false };
        if self.briefs.len() <= slot as usize {
            self.briefs.resize(slot as usize + 1, brief);
            self.slots.resize_with(slot as usize + 1, Slot::default);
        }
        self.briefs[slot as usize] = brief;
        self.slots[slot as usize].entity = Some(entity);
        self.members.push(Member { slot, reach, place: place_of(world.view(), entity) });
    }

    pub(super) fn entity(&self, slot: u32) -> Entity {
        self.slots[slot as usize].entity.unwrap_or(Entity::NOWHERE)
    }

    /// Turns each entity that is wanted into rows, once for all clients.
    pub(super) fn capture(&mut self, simulation: &Simulation, net: &Net, faults: &mut Vec<String>) {
        let (world, targets) = (simulation.world(), Verbatim(Some(simulation.assets())));
        let Self { tick, briefs, slots, frames, members, .. } = self;
        let places = [*tick, *tick + FRAMES - 1].map(|it| (it % FRAMES) as usize);
        let [frame, last] = frames.get_disjoint_mut(places).expect("there are two frames or more");
        frame.words.clear();
        frame.places.resize(slots.len(), Default::default());
        for member in members.iter() {
            let index = member.slot as usize;
            let (brief, slot) = (&mut briefs[index], &mut slots[index]);
            let Some(entity) = slot.entity.filter(|_| brief.is_wanted) else { continue };
            let (owner, is_avatar, jumps) = (brief.owner, brief.is_avatar, slot.jumps);
            for (variant, course) in
                slot.courses.iter_mut().enumerate().take(1 + usize::from(owner.is_some()))
            {
                let (is_owners, first, row) = (variant == 1, frame.words.len(), &mut frame.words);
                let launched = is_owners.then(|| world.get::<Launched>(entity).copied()).flatten();
                Tag { generation: entity.generation(), owner, is_avatar, jumps, launched }
                    .write(row);
                for (number, kind) in (1..).zip(&net.kinds) {
                    if kind.is_resource != (member.slot == 0) || (kind.is_owner_only && !is_owners)
                    {
                        continue;
                    }
                    let (start, name) = (row.len(), kind.type_name);
                    if let Err(error) =
                        kind.capture((world, entity), (number, is_owners), &targets, row)
                    {
                        faults.push(format!("a `{name}` is not being sent: {error}."));
                    } else if row.len() - first > row::MAX_WORDS {
                        row.truncate(start);
                        faults.push(format!(
                            "a `{name}` is not being sent: an entity, or all resources together, can \
                             have {} numbers. Split it among entities, or send it as a message.",
                            row::MAX_WORDS
                        ));
                    }
                }
                frame.places[index][variant] = [first as u32, row.len() as u32];
                let was_captured = course.until > 0 && course.until + 1 == *tick;
                if !(was_captured && last.row(index, variant) == &row[first..]) {
                    if course.until - course.since >= FRAMES / 4 {
                        course.rest = (course.since, course.until);
                    }
                    course.since = *tick;
                }
                (course.until, brief.settles[variant]) = (*tick, course.since + 1);
            }
        }
    }

    /// Reads a little of each row that these slots' codes will be made from. One client's entities are
    /// scattered over memory, and a loop as short as this waits for many of them at once.
    pub(super) fn warm(&self, asks: impl Iterator<Item = (u32, Ages)>) {
        let mut sum = 0;
        for (slot, ages) in asks.filter(|it| self.briefs[it.0 as usize].codes == NO_CODE) {
            sum ^= self.slots[slot as usize].courses[0].since as u32;
            for ago in [0, ages.base, ages.base.saturating_add(ages.span.min(MAX_SPAN))] {
                let frame = &self.frames[(self.tick.wrapping_sub(ago.into()) % FRAMES) as usize];
                let [start, end] = frame.places.get(slot as usize).map_or([0; 2], |it| it[0]);
                let word = |at: u32| frame.words.get(at as usize).copied().unwrap_or(0);
                sum ^= word(start) ^ word(end);
            }
        }
        hint::black_box(sum);
    }

    /// The number of a slot's code against a baseline. Only the first to ask has it made.
    #[inline]
    pub(super) fn code(&mut self, slot: u32, asked: (Ages, bool)) -> u32 {
        let mut number = self.briefs[slot as usize].codes;
        while let Some(code) = self.codes.get(number as usize) {
            if code.asked == asked {
                return number;
            }
            number = code.next;
        }
        self.encode(slot as usize, asked)
    }

    #[inline(never)]
    fn encode(&mut self, slot: usize, asked: (Ages, bool)) -> u32 {
        let (mut ages, variant, tick) = (asked.0, usize::from(asked.1), self.tick);
        let Course { since, rest, .. } = self.slots[slot].courses[variant];
        let row_of = |ago: u64| {
            let then = match tick - ago {
                then if then >= since => tick,
                then if (rest.0..=rest.1).contains(&then) => rest.1,
                then => then,
            };
            (tick - then < FRAMES).then(|| self.frames[(then % FRAMES) as usize].row(slot, variant))
        };
        if row::guess(ages, row_of, &self.linear, &mut self.row).is_none() {
            ages = Ages::default();
            self.row.clear();
        }
        self.bits.clear();
        row::write(
            row_of(0).unwrap_or_default(),
            since < tick,
            &self.row,
            &self.linear,
            &mut self.bits,
        );
        let (number, start, bits) = (self.codes.len(), self.words.len(), self.bits.len());
        let next = mem::replace(&mut self.briefs[slot].codes, number as u32);
        self.codes.push(Code { asked, next, ages, start: start as u32, bits: bits as u32 });
        self.words.extend(self.bits.words());
        number as u32
    }

    #[inline]
    pub(super) fn words_of(&self, code: &Code) -> &[u64] {
        &self.words[code.start as usize..][..code.bits.div_ceil(64) as usize]
    }
}

pub(super) fn slot_of(entity: Entity) -> u32 {
    entity.index().wrapping_add(1)
}
