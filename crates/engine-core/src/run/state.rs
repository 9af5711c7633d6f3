//! All that a tick can change, and copies of it.

use std::fmt;

use crate::hash::StateHasher;
use crate::{AssetTable, EventLog, Rng, Screen, Systems, Time, World};

pub(super) struct State {
    pub(super) world: World,
    pub(super) time: Time,
    pub(super) rng: Rng,
    pub(super) screen: Screen,
    pub(super) events: EventLog,
    pub(super) systems: Systems,
    pub(super) assets: AssetTable,
}

impl State {
    pub(super) fn copy_from(&mut self, source: &Self) {
        let Self { world, time, rng, screen, events, systems, assets } = source;
        self.world.clone_from(world);
        (self.time, self.rng, self.screen) = (*time, rng.clone(), *screen);
        self.events.clear();
        self.events.append(events, 0);
        self.systems.names.clone_from(&systems.names);
        self.systems.enabled.clone_from(&systems.enabled);
        self.assets.copy_from(assets);
    }

    /// Leaves out the assets: when a file arrives matters only if a system acts on it.
    pub(super) fn hash(&self) -> u64 {
        let Self { world, time, rng, screen, events, systems, assets: _ } = self;
        let mut hasher = StateHasher::default();
        hasher.add(&(world.state_hash(), time, rng, screen, &systems.enabled));
        events.hash(&world.registry, &mut hasher);
        hasher.finish()
    }

    /// The turn of the first system in a tick. Start systems all have turn 0.
    pub(super) fn first_turn(&self, tick: u64) -> u64 {
        tick.checked_sub(1).map_or(0, |before| 1 + before * self.systems.enabled.len() as u64)
    }
}

impl Clone for State {
    fn clone(&self) -> Self {
        let mut copy = Self {
            world: World::bare(),
            rng: self.rng.clone(),
            events: EventLog::default(),
            systems: Systems::default(),
            assets: AssetTable::default(),
            ..*self
        };
        copy.copy_from(self);
        copy
    }
}

/// The whole state of a [`Simulation`](crate::Simulation) between two ticks, in memory: entities
/// with their ids, components, resources, clocks, random numbers, events and system switches.
#[derive(Clone)]
pub struct Snapshot(pub(super) State);

impl Snapshot {
    /// The last tick that had run.
    pub fn tick(&self) -> u64 {
        self.0.time.tick()
    }

    /// The world as it was.
    pub fn world(&self) -> &World {
        &self.0.world
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot").field("tick", &self.tick()).finish_non_exhaustive()
    }
}
