//! The host's side: it collects the requests after each tick, and sends the answers to a later one.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;
use std::{fmt, mem, thread};

use engine_core::{Ctx, GameLoop, InputError, Load, Message, Service, Simulation};

use super::bindings::Keeper;
use super::clerk::{Done, Offer};
use super::keep::Watch;
use super::messages::{Answer, Job, Refusal, Request, Taken, Task, Topic, answer};
use super::recall::Recall;
use super::salvage::{self, Loading};
use super::worker::{self, Worker};
use crate::{Autosave, DocumentStore, Error, ErrorKind, Found, Save};

/// Does what a game asks of its [`Slot`](crate::Slot)s, [`Document`](crate::Document)s and
/// [`ScoreTable`](crate::ScoreTable)s, and keeps its [`Autosave`].
///
/// `engine-app` has one. A server, a test or another host makes its own. A replay runs without:
/// the answers are among its inputs.
///
/// ```
/// # use engine_core::*;
/// # use engine_save::*;
/// let store = DocumentStore::in_memory();
/// for ticks_so_far in [1, 2, 3] {
///     let game = Game::new("Patient").plugin(Autosave::new(Slot::new("game")));
///     let (mut game_loop, mut storage) = (GameLoop::new(game)?, Storage::new(store.clone()));
///     storage.start(&mut game_loop);
///
///     game_loop.step();
///     storage.serve(&mut game_loop);
///     assert_eq!(game_loop.simulation().time().tick(), ticks_so_far);
///
///     storage.finish(&mut game_loop)?;
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// After a panic, drop it instead of calling [`Storage::finish`]. That waits for the writes that it
/// has collected, and saves nothing new.
pub struct Storage {
    store: DocumentStore,
    worker: Box<dyn Worker>,
    /// Whether the state came from elsewhere, and so may hold stale copies of documents.
    has_taken_over: bool,
    /// The slot of the game's [`Autosave`], once the state has come from it.
    autosave: Option<String>,
    /// The tick at which that was last saved, or any slot loaded.
    saved_at: u64,
    loads_waiting: usize,
    bindings: Keeper,
    kept: Watch,
    /// Answers that the input queue has had no room for.
    unsent: VecDeque<Message>,
    /// The last failure that was logged, so that a full disk does not fill the log as well.
    logged: Option<Error>,
    /// What saves have been said to leave out.
    left_out: BTreeSet<String>,
    recall: Recall,
}

impl Storage {
    /// The most requests that can wait. More are answered with [`ErrorKind::Busy`].
    pub const MAX_WAITING: usize = 1024;

    /// Does the work inside [`Storage::serve`], so that each answer comes in the next tick on
    /// every run. This is for headless runs and tests.
    pub fn new(store: DocumentStore) -> Self {
        Self::with(store, false)
    }

    /// Does the work on a thread, so that ticks do not wait for the disk. This is for live play.
    /// A browser's store needs no thread, and is served in the background by either constructor.
    pub fn in_background(store: DocumentStore) -> Self {
        Self::with(store, true)
    }

    fn with(store: DocumentStore, wants_thread: bool) -> Self {
        let fallback = store.fallback().cloned().map(|why| {
            Answer { key: String::new(), topic: Topic::Fallback, result: Err(why) }.into_message()
        });
        Self {
            worker: worker::for_store(&store, wants_thread),
            store,
            has_taken_over: false,
            autosave: None,
            saved_at: 0,
            loads_waiting: 0,
            bindings: Keeper::default(),
            kept: Watch::default(),
            unsent: VecDeque::from_iter(fallback),
            logged: None,
            left_out: BTreeSet::new(),
            recall: Recall::default(),
        }
    }

    /// Why nothing that the game stores will outlast this run, as when a browser refuses to keep
    /// anything. Only the first tick sees it. Requests still succeed, in memory.
    ///
    /// ```
    /// # use engine_core::*;
    /// # use engine_save::Storage;
    /// # #[derive(Clone)] struct Notice(&'static str);
    /// fn warn_player(world: &mut World, ctx: &mut Ctx) {
    ///     if Storage::fallback(ctx).is_some() {
    ///         world.insert_resource(Notice("Your progress will be lost when this page closes."));
    ///     }
    /// }
    /// ```
    pub fn fallback(ctx: &Ctx<'_>) -> Option<Error> {
        answer(ctx, Topic::Fallback, "", |_| Some(()))?.err()
    }

    /// Call it before the first tick. It loads the game's [`Autosave`], does what the start systems
    /// asked, and waits for both. Returns whether a save was loaded.
    ///
    /// In a browser it cannot wait for a write, nor for a read that follows one to the same key.
    pub fn start(&mut self, game_loop: &mut GameLoop) -> bool {
        self.serve(game_loop) | self.deliver(game_loop, true)
    }

    /// Call it instead of [`Storage::start`] if the state has come from elsewhere, such as a
    /// recording. It does the same but for loading the [`Autosave`]. That is saved as usual, and a
    /// document written, but what they replace is set aside unless this run has read it.
    pub fn take_over(&mut self, game_loop: &mut GameLoop) -> bool {
        self.has_taken_over = true;
        self.adopt_autosave(game_loop.simulation());
        self.start(game_loop)
    }

    /// Has it remember its answers for so many ticks, which is how far [`Storage::rewind`] can go.
    #[must_use]
    pub fn rewindable(mut self, ticks: u64) -> Self {
        self.recall.span = ticks;
        self
    }

    /// Waits until every request has been done. Call it before the game is taken back to an earlier
    /// tick, and serve it no more until it has come back or gone on from there. Returns whether a
    /// save was loaded.
    pub fn settle(&mut self, game_loop: &mut GameLoop) -> bool {
        self.start(game_loop)
    }

    /// Call it when a game that had reached the tick `from` goes on from an earlier one.
    ///
    /// What the dropped ticks have stored stays, and the game no longer knows of it. So the next
    /// write to each of those keys first sets aside what is there. A request that was made before
    /// the dropped ticks and answered in them is answered again.
    pub fn rewind(&mut self, from: u64, game_loop: &GameLoop) {
        let tick = game_loop.simulation().time().tick();
        self.saved_at = self.saved_at.min(tick);
        // Kept resources have gone back too, and are read again.
        self.kept = Watch::default();
        self.recall.rewind(from, tick, &mut self.unsent, &mut |key| self.worker.forget(key));
        self.send(game_loop);
    }

    fn adopt_autosave(&mut self, simulation: &Simulation) {
        self.autosave = simulation.attached::<Autosave>().map(|autosave| autosave.key.clone());
        self.saved_at = simulation.time().tick();
    }

    /// Call it after each [`GameLoop::advance`]. It collects the requests, and dispatches the
    /// answers that are ready. Returns whether a save was loaded, which a recording has to note.
    pub fn serve(&mut self, game_loop: &mut GameLoop) -> bool {
        self.collect(game_loop, false)
    }

    /// Call it when the game goes into the background, where it may be ended without notice. It
    /// collects the requests, saves the [`Autosave`] and waits for the disk, but gives up on one
    /// that takes more than three seconds. In a browser it hands every write over before it
    /// returns, since the page may run nothing more. Returns whether a save was loaded.
    pub fn suspend(&mut self, game_loop: &mut GameLoop) -> bool {
        let mut loaded = self.collect(game_loop, true);
        loop {
            // A load holds up what is behind it until it has been delivered.
            let has_waited = self.worker.flush();
            loaded |= self.deliver(game_loop, false);
            if !has_waited || self.worker.is_idle() {
                return loaded;
            }
        }
    }

    fn collect(&mut self, game_loop: &mut GameLoop, is_last_chance: bool) -> bool {
        let mut requests: Vec<Request> = game_loop.drain_outbox().collect();
        if let Err(error) = self.bindings.open(&self.store, game_loop) {
            self.log(&error);
        }
        requests.extend(self.bindings.request(game_loop));
        requests.extend(self.kept.requests(game_loop, is_last_chance));
        let opened = self.open_autosave(game_loop);
        let simulation = game_loop.simulation();
        if let Some(autosave) = simulation.attached::<Autosave>() {
            let time = simulation.time();
            let period = (autosave.seconds * time.tick_rate() as f32).round();
            let is_due = time.tick().abs_diff(self.saved_at) as f32 >= period.max(1.0);
            // Not the state that a load is about to replace.
            let is_loading = self.loads_waiting > 0
                || requests.iter().any(|request| matches!(request.task, Task::Load(_)));
            if (is_due || is_last_chance) && !is_loading {
                requests.push(Request { key: autosave.key.clone(), task: Task::Save(()) });
            }
        }
        let room = if is_last_chance { usize::MAX } else { Self::MAX_WAITING };
        self.queue(requests, game_loop, room.saturating_sub(self.unsent.len()));
        let loaded = opened | self.deliver(game_loop, false);
        self.recall.served(game_loop.simulation().time().tick(), || self.worker.is_idle());
        loaded
    }

    /// Call it when the game has ended well. It collects the last requests, saves the [`Autosave`]
    /// and waits for the disk. The error is that of a write which the game has not been told of.
    /// In a browser it hands the writes over as [`Storage::suspend`] does, and a failure is logged.
    pub fn finish(mut self, game_loop: &mut GameLoop) -> Result<(), Error> {
        if !thread::panicking() {
            let mut requests: Vec<Request> = game_loop.drain_outbox().collect();
            let autosave = game_loop.simulation().attached::<Autosave>();
            let key = self.autosave.clone().filter(|key| autosave.is_some_and(|it| it.key == *key));
            requests.extend(key.map(|key| Request { key, task: Task::Save(()) }));
            requests.extend(self.bindings.request(game_loop));
            requests.extend(self.kept.requests(game_loop, true));
            requests.retain(|request| request.task.writes());
            self.queue(requests, game_loop, usize::MAX);
        }
        self.worker.close();
        let mut outcome = Ok(());
        while let Some(done) = self.worker.next(false) {
            if let Done::Answer(Answer { result: Err(error), .. }, true) = done
                && let Err(earlier) = mem::replace(&mut outcome, Err(error))
            {
                self.log(&earlier);
            }
        }
        outcome
    }

    /// Loads the autosave of a game that is new, at the start or after a swap. It waits, so that
    /// the game's blank state cannot be saved over it.
    fn open_autosave(&mut self, game_loop: &mut GameLoop) -> bool {
        let wanted = game_loop.simulation().attached::<Autosave>().map(|autosave| &autosave.key);
        if wanted == self.autosave.as_ref() {
            return false;
        }
        self.adopt_autosave(game_loop.simulation());
        let Some(key) = self.autosave.clone() else { return false };
        let load = Request { key: key.clone(), task: Task::Load(Vec::new()) };
        self.queue(vec![load], game_loop, usize::MAX);
        let loaded = self.deliver(game_loop, true);
        salvage::point_out_loadable(&self.store, &key, game_loop.simulation());
        loaded
    }

    fn queue(&mut self, requests: Vec<Request>, game_loop: &GameLoop, room: usize) {
        if requests.is_empty() {
            return;
        }
        let simulation = game_loop.simulation();
        let (version, mut taken) = (simulation.identity().version, None);
        for request in requests {
            let topic = request.task.topic();
            let is_autosave = topic == Topic::Saved && self.autosave.as_ref() == Some(&request.key);
            if is_autosave {
                self.saved_at = simulation.time().tick();
            }
            let is_wary = is_autosave
                || (self.has_taken_over && topic == Topic::Written)
                || self.recall.is_stale(&request.key);
            let job = request
                .into_job(is_wary, || taken.get_or_insert_with(|| self.take(simulation)).clone());
            match self.worker.push(job, version, room) {
                Ok(()) => self.loads_waiting += usize::from(topic == Topic::Loaded),
                Err(Job { key, .. }) => {
                    let error = busy();
                    self.log(&error);
                    self.kept.note_failure(&key);
                    // Keeping these until there is room would be the same flood in another place.
                    let answer = Answer { key, topic, result: Err(error) };
                    _ = game_loop.handle().dispatch(answer.into_message());
                }
            }
        }
    }

    fn take(&mut self, simulation: &Simulation) -> Taken {
        let save = Save::of(simulation)?;
        for sentence in save.left_out().iter().filter(|&it| self.left_out.insert(it.clone())) {
            tracing::warn!("{sentence}");
        }
        Ok(Arc::new((save, simulation.time().tick())))
    }

    /// Returns whether a save was loaded.
    fn deliver(&mut self, game_loop: &mut GameLoop, wait: bool) -> bool {
        let mut loaded = false;
        while let Some(done) = self.worker.next(wait) {
            let answer = match done {
                Done::Answer(answer, _) => answer,
                Done::Offer(offer) => match self.try_on(*offer, game_loop.simulation_mut()) {
                    Some(answer) => {
                        loaded = true;
                        self.recall.start_again();
                        answer
                    }
                    None => continue,
                },
            };
            self.loads_waiting -= usize::from(answer.topic == Topic::Loaded);
            if let Err(error) = &answer.result {
                self.log(error);
                self.kept.note_failure(&answer.key);
            }
            let tick = game_loop.simulation().time().tick();
            self.unsent.push_back(self.recall.tell(answer, tick));
        }
        self.send(game_loop);
        loaded
    }

    fn send(&mut self, game_loop: &GameLoop) {
        while let Some(message) = self.unsent.front() {
            match game_loop.handle().dispatch(message.clone()) {
                Err(InputError::Full(_)) => break,
                Err(refusal) => tracing::error!("{refusal}"),
                Ok(()) => {}
            }
            self.unsent.pop_front();
        }
    }

    /// Loads a save, or sends it back to be set aside.
    fn try_on(&mut self, offer: Offer, simulation: &mut Simulation) -> Option<Answer> {
        let Offer { key, found, mut refusals } = offer;
        let Found { value: (save, bytes), from_backup, set_aside } = found;
        let name = self.store.source(&key, from_backup).display().to_string();
        let _loading = Loading(&name);
        if let Err(reason) = save.load_and_log(simulation, &Load::strict(), &name) {
            refusals.push(Refusal { bytes, reason });
            let again = Job { key, task: Task::Load(refusals), is_wary: false };
            self.worker.release(Some((again, simulation.identity().version)));
            return None;
        }
        self.kept.put_back(simulation.world_mut());
        self.worker.accept(&key, &bytes);
        self.saved_at = simulation.time().tick();
        let result = Ok(Found { value: true.into(), from_backup, set_aside });
        Some(Answer { key, topic: Topic::Loaded, result })
    }

    fn log(&mut self, error: &Error) {
        if self.logged.as_ref() != Some(error) {
            tracing::error!("{error}");
            self.logged = Some(error.clone());
        }
    }
}

impl Service for Storage {
    fn serve(&mut self, game_loop: &mut GameLoop) {
        self.start(game_loop);
    }

    fn finish(self: Box<Self>, game_loop: &mut GameLoop) -> Result<(), Box<dyn std::error::Error>> {
        Ok(Self::finish(*self, game_loop)?)
    }
}

fn busy() -> Error {
    let why = format_args!(
        "a request was dropped: {} are waiting for the store already. Wait for some answers, or \
         keep more under one key.",
        Storage::MAX_WAITING
    );
    Error::new(ErrorKind::Busy, why)
}

impl fmt::Debug for Storage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Storage").field("autosave", &self.autosave).finish_non_exhaustive()
    }
}
