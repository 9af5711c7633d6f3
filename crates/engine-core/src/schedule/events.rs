//! Typed events, which every system sees exactly once.
//!
//! Systems take numbered turns, on from one tick to the next, and an event is stamped with the turn
//! that sent it. A system sees the events stamped since its own previous turn, so there are no
//! cursors to keep, and the log alone is the state.

use std::any::{Any, TypeId, type_name};
use std::fmt;

use crate::hash::StateHasher;
use crate::type_map::{TypeMap, cast_mut};
use crate::world::{Changed, Named, Part, Registry, Unnamed};
use crate::{Component, Entity, Reserve};

/// The events of one type, oldest first.
struct Track<E> {
    events: Vec<E>,
    turns: Vec<u64>,
}

impl<E> Track<E> {
    fn reserve(&mut self, room: usize) {
        self.events.reserve(room);
        self.turns.reserve(room);
    }

    fn first_since(&self, turn: u64) -> usize {
        self.turns.partition_point(|&sent| sent < turn)
    }
}

trait AnyTrack: Any + Send + Sync {
    fn drop_before(&mut self, turn: u64);
    fn delay(&mut self, turns: u64);
    fn bytes(&self) -> usize;
    /// No copy is stamped earlier than `earliest`.
    fn copy_to(&self, log: &mut EventLog, since: u64, earliest: u64);
    fn move_to(&mut self, log: &mut EventLog);
    fn for_each(&self, visit: &mut dyn FnMut(u64, &dyn Any));
    /// The name of the type in Rust, if there are any events.
    fn type_in_use(&self) -> Option<&'static str>;
}

impl<E: Component> AnyTrack for Track<E> {
    fn drop_before(&mut self, turn: u64) {
        let count = self.first_since(turn);
        self.events.drain(..count);
        self.turns.drain(..count);
    }

    fn delay(&mut self, turns: u64) {
        self.turns.iter_mut().for_each(|turn| *turn += turns);
    }

    fn bytes(&self) -> usize {
        self.events.capacity() * size_of::<E>() + self.turns.capacity() * size_of::<u64>()
    }

    fn copy_to(&self, log: &mut EventLog, since: u64, earliest: u64) {
        let (first, target) = (self.first_since(since), log.track::<E>().1);
        // So that a snapshot which is taken at a quiet moment has room for a busy one.
        let room = self.events.capacity().min(self.turns.capacity());
        target.events.reserve_for(room);
        target.turns.reserve_for(room);
        target.events.extend_from_slice(&self.events[first..]);
        target.turns.extend(self.turns[first..].iter().map(|&turn| turn.max(earliest)));
    }

    fn move_to(&mut self, log: &mut EventLog) {
        let target = log.track::<E>().1;
        // The log holds what was sent a tick ago too.
        let room = self.events.capacity().min(self.turns.capacity());
        target.reserve((2 * room).saturating_sub(target.events.len()));
        target.events.append(&mut self.events);
        target.turns.append(&mut self.turns);
    }

    fn for_each(&self, visit: &mut dyn FnMut(u64, &dyn Any)) {
        self.turns.iter().zip(&self.events).for_each(|(&turn, event)| visit(turn, event));
    }

    fn type_in_use(&self) -> Option<&'static str> {
        (!self.events.is_empty()).then(type_name::<E>)
    }
}

/// The events that present systems have not seen yet. See [`Present`](crate::Present).
#[derive(Default)]
pub struct EventLog {
    tracks: TypeMap<Box<dyn AnyTrack>>,
    /// What a new track has room for.
    room: usize,
}

impl EventLog {
    pub(crate) fn with_room(room: usize) -> Self {
        Self { tracks: TypeMap::default(), room }
    }

    /// The events of type `E`, oldest first.
    pub fn read<E: Component>(&self) -> &[E] {
        self.since(0)
    }

    /// The entities that gained a `T`, in order, if the game [tracks](crate::Game::track) it.
    pub fn added<T: Component>(&self) -> impl Iterator<Item = Entity> {
        self.read::<Changed<T, true>>().iter().map(|change| change.0)
    }

    fn since<E: Component>(&self, turn: u64) -> &[E] {
        let track = self.tracks.get(TypeId::of::<E>()).map(|track| &**track as &dyn Any);
        let track = track.and_then(<dyn Any>::downcast_ref::<Track<E>>);
        track.map_or(&[], |track| &track.events[track.first_since(turn)..])
    }

    fn track<E: Component>(&mut self) -> (usize, &mut Track<E>) {
        let make = || {
            let (events, turns) = (Vec::with_capacity(self.room), Vec::with_capacity(self.room));
            Box::new(Track::<E> { events, turns }) as Box<dyn AnyTrack>
        };
        let index = self.tracks.index_or_insert(TypeId::of::<E>(), make);
        (index, cast_mut(&mut *self.tracks.values_mut()[index]))
    }

    pub(crate) fn drop_before(&mut self, turn: u64) {
        self.tracks.values_mut().iter_mut().for_each(|track| track.drop_before(turn));
    }

    pub(crate) fn bytes(&self) -> usize {
        self.tracks.table_bytes() + self.tracks.values().iter().map(|it| it.bytes()).sum::<usize>()
    }

    pub(crate) fn clear(&mut self) {
        self.drop_before(u64::MAX);
    }

    pub(crate) fn append(&mut self, source: &Self, since: u64) {
        self.append_as_of(source, since, 0);
    }

    /// Like [`EventLog::append`], as if none had been sent before `turn`.
    pub(crate) fn append_as_of(&mut self, source: &Self, since: u64, turn: u64) {
        source.tracks.values().iter().for_each(|track| track.copy_to(self, since, turn));
    }

    /// Stamps every event as sent so many turns later.
    pub(crate) fn delay(&mut self, turns: u64) {
        self.tracks.values_mut().iter_mut().for_each(|track| track.delay(turns));
    }

    /// `turn` is no earlier than that of any event of this type.
    pub(crate) fn push<E: Component>(&mut self, event: E, turn: u64) {
        let track = self.track::<E>().1;
        track.events.push(event);
        track.turns.push(turn);
    }

    /// Visits the events of one type, with their turns.
    pub(crate) fn each(&self, named: &Named, visit: &mut dyn FnMut(u64, &dyn Any)) {
        self.tracks.get(named.id).into_iter().for_each(|track| track.for_each(visit));
    }

    pub(crate) fn hash_parts(&self, registry: &Registry, visit: &mut dyn FnMut(Part, u64)) {
        for named in &registry.names {
            let mut hasher = None;
            self.each(named, &mut |turn, event| {
                let hasher: &mut StateHasher = hasher.get_or_insert_default();
                hasher.add(&turn);
                (named.hash)(event, hasher);
            });
            if let Some(hasher) = hasher {
                visit(Part::Event(named.name.clone()), hasher.finish());
            }
        }
    }

    pub(crate) fn unnamed(&self, registry: &Registry) -> impl Iterator<Item = Unnamed> {
        let tracks = self.tracks.iter().filter(|&(id, _)| registry.by_type(id).is_none());
        let names = tracks.filter_map(|(_, track)| track.type_in_use());
        names.map(|type_name| Unnamed { kind: "event", type_name })
    }
}

impl fmt::Debug for EventLog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("EventLog").finish_non_exhaustive()
    }
}

/// What the running system has sent. It is kept apart so that reading does not block sending.
#[derive(Default)]
pub(crate) struct Unsent {
    log: EventLog,
    used: Vec<usize>,
}

impl Unsent {
    pub(crate) fn with_room(room: usize) -> Self {
        Self { log: EventLog::with_room(room), used: Vec::with_capacity(room) }
    }

    fn track<E: Component>(&mut self) -> &mut Track<E> {
        let (index, track) = self.log.track::<E>();
        if track.events.is_empty() && !self.used.contains(&index) {
            self.used.push(index);
        }
        track
    }

    pub(crate) fn copy_to(&self, log: &mut EventLog) {
        log.append(&self.log, 0);
    }

    pub(crate) fn deliver(&mut self, log: &mut EventLog) {
        for index in self.used.drain(..) {
            self.log.tracks.values_mut()[index].move_to(log);
        }
    }
}

/// Sends and reads events, which are values of any [`Component`] type.
///
/// A system sees what was sent since its turn in the previous tick, by itself included. So every
/// system sees each event once, wherever it runs in the order, and none can take one from another.
///
/// ```
/// # use engine_core::*;
/// #[derive(Clone)]
/// struct Died(Entity);
/// #[derive(Clone)]
/// struct Scored(u32);
///
/// fn bury(world: &mut World, ctx: &mut Ctx) {
///     for &Died(entity) in ctx.events.read() {
///         world.despawn(entity);
///         ctx.events.send(Scored(10));
///     }
/// }
/// ```
pub struct Events<'a> {
    pub(crate) log: &'a EventLog,
    pub(crate) unsent: &'a mut Unsent,
    pub(crate) turn: u64,
    pub(crate) previous_turn: u64,
}

impl<'a> Events<'a> {
    /// The events of type `E` that this system has not had yet, oldest first.
    pub fn read<E: Component>(&self) -> &'a [E] {
        self.log.since(self.previous_turn)
    }

    /// Sends an event.
    pub fn send<E: Component>(&mut self, event: E) {
        let track = self.unsent.track();
        track.events.push(event);
        track.turns.push(self.turn);
    }

    /// Makes room to send this many events in a turn, so that a busier tick allocates nothing.
    /// In a world of fixed capacity a type has its [room](crate::World::room) from the first event,
    /// or from this call.
    pub fn reserve<E: Component>(&mut self, count: usize) {
        self.unsent.track::<E>().reserve(count);
    }
}

impl std::fmt::Debug for Events<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Events").finish_non_exhaustive()
    }
}
