//! Loads a game's assets again when their files change, on a thread of its own.

mod events;
mod watched;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use engine_core::AssetId;
use parking_lot::Mutex;

use self::events::Events;
use self::watched::Watched;
use crate::file::Input;
use crate::store::{Outcome, Reading, Store};

/// A file must stay as it is for this long before it is read.
const QUIET: Duration = Duration::from_millis(100);
/// How often files are looked at without cause. The system tells of no change on a network drive,
/// behind a link, or past its limit of watches.
const PATROL: Duration = Duration::from_secs(1);

/// The game's end of the thread, which stops when this is dropped.
pub(crate) struct Watch {
    notes: Sender<Note>,
    reloads: Arc<Mutex<VecDeque<Reload>>>,
    /// Tells each request from an earlier one for the same id.
    serials: BTreeMap<(AssetId, Reading), u64>,
    next_serial: u64,
}

pub(crate) struct Reload {
    pub(crate) id: AssetId,
    pub(crate) reading: Reading,
    pub(crate) outcome: Outcome,
    serial: u64,
}

enum Note {
    Add(u64, Watched),
    Remove(u64),
    Event(notify::Event),
    Stop,
}

impl Watch {
    pub(crate) fn start() -> Option<Self> {
        let (notes, inbox) = mpsc::channel();
        let reloads = Arc::<Mutex<_>>::default();
        let (events, outbox) = (notes.clone(), reloads.clone());
        let work = move || patrol(&inbox, Events::new(events), &outbox);
        if let Err(error) = thread::Builder::new().name("assets reload".into()).spawn(work) {
            tracing::warn!("changed files will not reload: no thread could be started: {error}.");
            return None;
        }
        Some(Self { notes, reloads, serials: BTreeMap::new(), next_serial: 0 })
    }

    /// `inputs` are those of the load that the game has. If they are out of date, it reloads.
    pub(crate) fn add(
        &mut self,
        id: AssetId,
        name: &str,
        reading: Reading,
        store: &Arc<Store>,
        inputs: &[Input],
    ) {
        if !inputs.is_empty() {
            self.next_serial += 1;
            self.serials.insert((id, reading), self.next_serial);
            let watched = Watched::new(id, name, reading, store.clone(), inputs.to_vec());
            _ = self.notes.send(Note::Add(self.next_serial, watched));
        }
    }

    pub(crate) fn remove(&mut self, id: AssetId) {
        if let Some(serial) = self.serials.remove(&(id, Reading::Any)) {
            _ = self.notes.send(Note::Remove(serial));
        }
    }

    /// A reload of something that is still watched.
    pub(crate) fn next(&self) -> Option<Reload> {
        let mut reloads = std::iter::from_fn(|| self.reloads.lock().pop_front());
        reloads.find(|it| self.serials.get(&(it.id, it.reading)) == Some(&it.serial))
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        _ = self.notes.send(Note::Stop);
    }
}

fn patrol(inbox: &Receiver<Note>, mut events: Events, outbox: &Mutex<VecDeque<Reload>>) {
    let mut all = BTreeMap::<u64, Watched>::new();
    let mut due = Instant::now() + PATROL;
    loop {
        while let Some(left) = due.checked_duration_since(Instant::now())
            && let Ok(note) = inbox.recv_timeout(left)
        {
            match note {
                Note::Add(serial, watched) => {
                    watched.folders().for_each(|folder| events.listen(folder));
                    all.insert(serial, watched);
                }
                Note::Remove(serial) => _ = all.remove(&serial),
                Note::Event(event) => events.take_in(&event),
                Note::Stop => return,
            }
            due = due.min(Instant::now() + QUIET);
        }
        for (&serial, watched) in &mut all {
            if let Some(outcome) = watched.check(&events) {
                let (id, reading) = (watched.id, watched.reading);
                outbox.lock().push_back(Reload { id, reading, outcome, serial });
            }
        }
        events.start_over(&all.values().flat_map(Watched::folders).collect());
        due = Instant::now() + if all.values().any(Watched::is_changing) { QUIET } else { PATROL };
    }
}
