//! Objects that are lent out and taken back, instead of made and dropped.

mod error;
mod saved;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

pub use error::PoolError;
use serde::{Deserialize, Serialize};

use crate::hash::StateHasher;

/// Lends out at most so many objects, and keeps those that come back for the next borrower.
///
/// It is plain data, so as a resource it is snapshotted, and once named it is hashed and saved.
///
/// ```
/// # use engine_core::*;
/// let mut paths = Pool::new("paths", 2);
/// paths.prewarm(1, Vec::<Vec2>::new);
///
/// let (first, path) = paths.acquire(Vec::new).unwrap();
/// path.push(Vec2::X);
/// assert!(paths.acquire(Vec::new).is_some());
/// assert!(paths.acquire(Vec::new).is_none());
///
/// paths.release(first)?.clear();
/// assert!(paths.release(first).is_err());
/// let PoolCounts { in_use, idle, created, refused, .. } = paths.counts();
/// assert_eq!((in_use, idle, created, refused), (1, 1, 1, 1));
/// # Ok::<(), PoolError>(())
/// ```
#[derive(Debug, Serialize, Deserialize)]
#[serde(try_from = "saved::Saved<T>")]
pub struct Pool<T> {
    name: Arc<str>,
    cap: u32,
    slots: Vec<Slot<T>>,
    history: History,
    /// The slots that are not lent, lowest first, so that the slots alone decide which is next.
    #[serde(skip)]
    idle: BinaryHeap<Reverse<u32>>,
    /// A hash of the name, which marks the leases.
    #[serde(skip)]
    mark: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Slot<T> {
    object: T,
    /// The number of the loan that it is out on.
    loan: Option<u64>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct History {
    prewarmed: u32,
    peak: u32,
    /// Also the number of the last loan.
    loans: u64,
    refused: u64,
}

/// The right to one object of a [`Pool`], until it is released. After that it is stale for good,
/// and so is every copy of it. It can be a component.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lease {
    pool: u64,
    slot: u32,
    loan: u64,
}

/// What a [`Pool`] holds, and what it has done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PoolCounts {
    /// The objects that are lent out.
    pub in_use: usize,
    /// The objects that are waiting to be.
    pub idle: usize,
    /// The most that were ever in use at once.
    pub peak: usize,
    /// The objects that [`Pool::prewarm`] made.
    pub prewarmed: usize,
    /// The objects that [`Pool::acquire`] had to make, since none was idle.
    pub created: usize,
    /// The times that it lent an idle one.
    pub reused: u64,
    /// The times that it lent nothing, since the cap was reached.
    pub refused: u64,
}

impl<T> Pool<T> {
    /// An empty pool that will never hold more than `cap` objects. Give each pool a name of its
    /// own: that is how it tells its leases from another's.
    pub fn new(name: &str, cap: u32) -> Self {
        let mut mark = StateHasher::default();
        mark.add(name);
        let (slots, history, idle) = Default::default();
        Self { name: name.into(), cap, slots, history, idle, mark: mark.finish() }
    }

    /// Makes idle objects until the pool holds `total`, or as many as its cap allows.
    pub fn prewarm(&mut self, total: u32, mut make: impl FnMut() -> T) {
        for _ in self.slots.len()..total.min(self.cap) as usize {
            self.add(make());
            self.history.prewarmed += 1;
        }
    }

    fn add(&mut self, object: T) {
        self.idle.push(Reverse(self.slots.len() as u32));
        self.slots.push(Slot { object, loan: None });
        // Room for all of them to come back, so that a release need not allocate.
        self.idle.reserve(self.slots.len() - self.idle.len());
    }

    /// Lends an idle object, as its last borrower left it, or else one from `make`. At the cap it
    /// gives `None`.
    #[must_use = "without the lease the object can never be released"]
    pub fn acquire(&mut self, make: impl FnOnce() -> T) -> Option<(Lease, &mut T)> {
        if self.idle.is_empty() && self.slots.len() < self.cap as usize {
            self.add(make());
        }
        let Some(Reverse(slot)) = self.idle.pop() else {
            self.history.refused = self.history.refused.saturating_add(1);
            return None;
        };
        self.history.loans += 1;
        self.history.peak = self.history.peak.max(self.in_use() as u32);
        let lease = Lease { pool: self.mark, slot, loan: self.history.loans };
        let Slot { object, loan } = &mut self.slots[slot as usize];
        *loan = Some(lease.loan);
        Some((lease, object))
    }

    /// Takes an object back, and gives a last look at it, to clear or disable it. A lease that is
    /// stale or another pool's is an error, and changes nothing.
    pub fn release(&mut self, lease: Lease) -> Result<&mut T, PoolError> {
        let Some(slot) = self.find(lease) else {
            let pool = self.name.to_string();
            let is_ours = lease.pool == self.mark;
            return Err(if is_ours { PoolError::Stale(pool) } else { PoolError::Foreign(pool) });
        };
        self.idle.push(Reverse(lease.slot));
        let Slot { object, loan } = &mut self.slots[slot];
        *loan = None;
        Ok(object)
    }

    fn find(&self, Lease { pool, slot, loan }: Lease) -> Option<usize> {
        let slot = slot as usize;
        (pool == self.mark && self.slots.get(slot)?.loan == Some(loan)).then_some(slot)
    }

    /// The object, while it is out on this lease.
    pub fn get(&self, lease: Lease) -> Option<&T> {
        self.find(lease).map(|slot| &self.slots[slot].object)
    }

    /// The object, to change.
    pub fn get_mut(&mut self, lease: Lease) -> Option<&mut T> {
        self.find(lease).map(|slot| &mut self.slots[slot].object)
    }

    /// The objects that are in use, with their leases.
    pub fn iter(&self) -> impl Iterator<Item = (Lease, &T)> {
        self.slots.iter().zip(0..).filter_map(|(Slot { object, loan }, slot)| {
            Some((Lease { pool: self.mark, slot, loan: (*loan)? }, object))
        })
    }

    fn in_use(&self) -> usize {
        self.slots.len() - self.idle.len()
    }

    /// The most objects that it will hold.
    pub fn capacity(&self) -> u32 {
        self.cap
    }

    /// What it holds, and what it has done.
    pub fn counts(&self) -> PoolCounts {
        let History { prewarmed, peak, loans, refused } = self.history;
        let created = self.slots.len() - prewarmed as usize;
        PoolCounts {
            in_use: self.in_use(),
            idle: self.idle.len(),
            peak: peak as usize,
            prewarmed: prewarmed as usize,
            created,
            reused: loans - created as u64,
            refused,
        }
    }
}

impl<T: Clone> Clone for Pool<T> {
    fn clone(&self) -> Self {
        let (slots, idle) = (self.slots.clone(), self.idle.clone());
        Self { name: self.name.clone(), slots, idle, ..*self }
    }

    /// Into memory that is already there, as a snapshot needs.
    fn clone_from(&mut self, source: &Self) {
        let Self { name, cap, slots, history, idle, mark } = source;
        self.slots.clone_from(slots);
        self.idle.clone_from(idle);
        (self.name, self.cap, self.history, self.mark) = (name.clone(), *cap, *history, *mark);
    }
}
