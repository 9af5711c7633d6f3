//! Answers a game loop: it holds what the game has asked for, until the game releases it.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::task::{Wake, Waker};

use engine_core::{Asset, AssetId, AssetSource};
use parking_lot::{Condvar, Mutex};

use crate::Assets;
use crate::store::Hold;

#[derive(Default)]
pub(crate) struct Requests {
    held: BTreeMap<AssetId, Request>,
    /// How many of those have yet to be answered.
    owed: usize,
    bell: Arc<Bell>,
}

struct Request {
    hold: Arc<Hold>,
    is_answered: bool,
}

/// The ids for which there may be an answer, in the order of finishing.
#[derive(Default)]
struct Bell {
    ids: Mutex<VecDeque<AssetId>>,
    rung: Condvar,
}

struct Ringer(AssetId, Arc<Bell>);

impl Wake for Ringer {
    fn wake(self: Arc<Self>) {
        self.1.ids.lock().push_back(self.0);
        self.1.rung.notify_one();
    }
}

impl Requests {
    fn remove(&mut self, id: AssetId) {
        self.owed -= usize::from(self.held.remove(&id).is_some_and(|it| !it.is_answered));
    }

    fn next_id(&self, wait: bool) -> Option<AssetId> {
        let mut ids = self.bell.ids.lock();
        self.bell.rung.wait_while(&mut ids, |ids| wait && self.owed > 0 && ids.is_empty());
        ids.pop_front()
    }
}

impl AssetSource for Assets {
    fn request(&mut self, id: AssetId, name: &str) {
        let (hold, requests) = (self.store.hold(name), &mut self.requests);
        requests.remove(id);
        let waker = Waker::from(Arc::new(Ringer(id, requests.bell.clone())));
        if hold.poll(Some(&waker)).is_some() {
            waker.wake();
        }
        requests.held.insert(id, Request { hold, is_answered: false });
        requests.owed += 1;
    }

    fn release(&mut self, id: AssetId, _name: &str) {
        self.requests.remove(id);
    }

    fn next(&mut self, wait: bool) -> Option<(AssetId, Result<Asset, String>)> {
        let requests = &mut self.requests;
        loop {
            let id = requests.next_id(wait)?;
            // The bell may be that of a request that has since been released or made again.
            if let Some(request) = requests.held.get_mut(&id).filter(|it| !it.is_answered)
                && let Some(outcome) = request.hold.poll(None)
            {
                request.is_answered = true;
                requests.owed -= 1;
                let asset = outcome.result.as_ref().map(|content| content.asset.clone());
                return Some((id, asset.map_err(ToString::to_string)));
            }
        }
    }
}
