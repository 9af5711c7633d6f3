//! A pool that comes from a save, and is not trusted until its parts agree.

use std::cmp::Reverse;

use serde::Deserialize;

use super::{History, Pool, Slot};

#[derive(Deserialize)]
#[serde(rename = "Pool")]
pub(super) struct Saved<T> {
    name: String,
    cap: u32,
    slots: Vec<Slot<T>>,
    history: History,
}

impl<T> Saved<T> {
    fn flaw(&self) -> Option<&'static str> {
        let History { prewarmed, peak, loans, .. } = self.history;
        let [held, prewarmed, peak] = [self.slots.len() as u64, prewarmed.into(), peak.into()];
        let mut lent = self.slots.iter().filter_map(|slot| slot.loan);
        let in_use = lent.clone().count() as u64;
        Some(if held > self.cap.into() {
            "it holds more objects than its cap"
        } else if loans > u64::MAX / 2 {
            "it counts more loans than a game can make"
        } else if lent.any(|loan| !(1..=loans).contains(&loan)) {
            "an object is out on a loan that it never made"
        } else if !(in_use..=held.min(loans)).contains(&peak) {
            "its peak does not fit its objects and loans"
        } else if held.checked_sub(prewarmed).is_none_or(|created| created > peak) {
            "its count of prewarmed objects does not fit those that it holds"
        } else {
            return None;
        })
    }
}

impl<T> TryFrom<Saved<T>> for Pool<T> {
    type Error = String;

    fn try_from(saved: Saved<T>) -> Result<Self, String> {
        let flaw = saved.flaw();
        let Saved { name, cap, slots, history } = saved;
        if let Some(flaw) = flaw {
            return Err(format!("the pool {name:?} is corrupt: {flaw}. Load an earlier save."));
        }
        let idle = slots.iter().zip(0..).filter(|(slot, _)| slot.loan.is_none());
        let idle = idle.map(|(_, index)| Reverse(index)).collect();
        Ok(Self { slots, history, idle, ..Self::new(&name, cap) })
    }
}
