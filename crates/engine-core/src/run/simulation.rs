//! A game that advances one tick at a time.

use std::sync::Arc;
use std::{fmt, mem};

use super::state::{Snapshot, State};
use super::turns::{Turns, Watch};
use crate::input::Held;
use crate::prefab::Library;
use crate::schedule::{Code, Inbox, Unsent};
use crate::{
    AssetTable, Bindings, Commands, Counters, EventLog, Fault, Faults, Game, GameError, Identity,
    InputQueue, Outbox, PrefabPack, Rng, Scenes, Screen, ScreenViews, Systems, TickInput, Time,
    World,
};

/// A running game with no clock: it ticks when told to. This is all that a test or a server needs.
///
/// ```
/// # use engine_core::*;
/// fn scatter(world: &mut World, ctx: &mut Ctx) {
///     world.spawn((Position(ctx.rng.direction()),));
/// }
///
/// let mut simulation = Simulation::new(Game::new("Rewind").system(Phase::Update, scatter))?;
/// simulation.run(10);
/// let snapshot = simulation.snapshot();
/// simulation.run(50);
/// let hash = simulation.state_hash();
///
/// simulation.restore(&snapshot);
/// simulation.run(50);
/// assert_eq!(simulation.state_hash(), hash);
/// # Ok::<(), GameError>(())
/// ```
pub struct Simulation {
    pub(crate) code: Code,
    pub(crate) state: State,
    pub(crate) desk: Desk,
    /// Lends its memory to [`Simulation::tick_from`].
    input: TickInput,
}

/// What systems write to that is not state.
#[derive(Default)]
pub(crate) struct Desk {
    /// The tick's own copy of its players' inputs.
    pub(super) players: Vec<crate::Input>,
    pub(super) commands: Commands,
    pub(super) unsent: Unsent,
    pub(super) outbox: Outbox,
    pub(super) faults: Faults,
    pub(super) counters: Counters,
    pub(crate) stop: bool,
    /// Whether any tick has run here. The tick's number does not tell, since a load sets it.
    has_ticked: bool,
    /// As of a loop's last tick, or of the record that has been loaded since.
    pub(crate) held: Held,
    pub(crate) is_newly_loaded: bool,
    pub(super) is_newly_restored: bool,
    pub(crate) edits: u64,
}

impl Simulation {
    /// Checks the game's settings and runs its start systems.
    pub fn new(mut game: Game) -> Result<Self, GameError> {
        game.prepare()?;
        let screen = Screen(game.initial_screen_size());
        Ok(Self::start(game, screen))
    }

    /// `game` has been prepared.
    pub(super) fn start(game: Game, screen: Screen) -> Self {
        let mut simulation = Self::unstarted(game, screen);
        simulation.run_starts(&mut |_, _| {});
        simulation
    }

    pub(super) fn unstarted(game: Game, screen: Screen) -> Self {
        let Game { mut code, mut world, .. } = game;
        world.headless = code.headless.unwrap_or(true);
        world.name_changes();
        code.registry.clone_from(&world.registry);
        code.first_resources.add_from(&world.resources, |id| world.registry.by_type(id).is_some());
        let systems = Systems {
            names: code.systems.iter().map(|(_, system)| system.name).collect(),
            enabled: vec![true; code.systems.len()],
        };
        let mut scenes = Scenes { known: code.scene_names().collect(), ..Scenes::default() };
        code.first_scene.into_iter().for_each(|name| scenes.push(name));
        let (time, rng) = (Time::new(code.identity.tick_rate), Rng::new(code.identity.seed));
        let room = world.room();
        // The log holds what was sent a tick ago too.
        let (events, mut assets) =
            (EventLog::with_room(2 * room), AssetTable::new(code.assets.clone()));
        world.registry.prefabs.ask_for_assets(&mut assets);
        // Already, or what start systems spawn for it would stay for good.
        code.first_scene.into_iter().for_each(|name| assets.hold_packs(name));
        let inboxes = code.scenes.iter().map(|_| Inbox::default()).collect();
        let state = State { world, time, rng, screen, events, systems, scenes, inboxes, assets };
        let mut desk = Desk {
            commands: Commands::with_room(room),
            unsent: Unsent::with_room(room),
            outbox: Outbox::with_room(room),
            ..Desk::default()
        };
        // For the room that a copy takes, so that neither a first press nor a restore allocates.
        desk.held.copy_from(&Held::default());
        Self { code, state, desk, input: TickInput::default() }
    }

    pub(super) fn run_starts(&mut self, watch: Watch<'_>) {
        self.turns(&TickInput::default(), watch).start();
    }

    /// They run on a copy of the state.
    pub(super) fn run_suspend_hooks(&mut self) {
        if self.code.suspends.is_empty() || !self.desk.has_ticked {
            return;
        }
        let (mut copy, input, stop) = (self.state.clone(), TickInput::default(), self.desk.stop);
        self.desk.outbox.muted = false;
        Turns { state: &mut copy, ..self.turns(&input, &mut |_, _| {}) }.suspend();
        self.desk.stop = stop;
    }

    fn turns<'a>(&'a mut self, input: &'a TickInput, watch: Watch<'a>) -> Turns<'a> {
        input.lend_players(&self.code.bindings, &mut self.desk.players);
        Turns { code: &self.code, state: &mut self.state, desk: &mut self.desk, input, watch }
    }

    /// Runs one tick.
    pub fn tick(&mut self, input: &TickInput) {
        self.clear_outbox();
        self.tick_watched(input, false, &mut |_, _| {});
    }

    /// What start systems sent lasts through the first tick, since no host has looked before then.
    pub(super) fn clear_outbox(&mut self) {
        if self.desk.has_ticked {
            self.desk.outbox.clear();
        }
    }

    /// Runs a tick that has run before, as after a [`Simulation::restore`]. What its systems put
    /// in the [`Outbox`] is dropped, so no sound plays twice and nothing is written twice. Nor do
    /// they add to the [`Counters`].
    pub fn rerun(&mut self, input: &TickInput) {
        self.desk.held.follow(input);
        self.tick_watched(input, true, &mut |_, _| {});
    }

    /// Runs a tick, or with `again` re-runs it, and leaves what is in the outbox there.
    pub(crate) fn tick_watched(&mut self, input: &TickInput, again: bool, watch: Watch<'_>) {
        (self.desk.outbox.muted, self.desk.has_ticked) = (again, true);
        self.turns(input, watch).tick();
    }

    /// Runs one tick on what has been queued, with pointers placed by the world's camera.
    pub fn tick_from(&mut self, queue: &mut InputQueue) {
        queue.use_bindings_of(self);
        let size = queue.new_screen_size().unwrap_or(self.screen().size());
        let mut input = mem::take(&mut self.input);
        queue.take(ScreenViews::of(self.world(), size), self.time().tick_rate(), &mut input);
        self.tick(&input);
        self.input = input;
    }

    /// Runs so many ticks with no input, or fewer if a system calls [`Ctx::stop`](crate::Ctx::stop).
    pub fn run(&mut self, ticks: u64) {
        // A stop in an earlier run is over, but one from a start system is still to be heeded.
        self.desk.stop &= self.time().tick() == 0;
        for _ in 0..ticks {
            if self.wants_to_stop() {
                break;
            }
            self.tick(&TickInput::default());
        }
    }

    /// Whether a system called [`Ctx::stop`](crate::Ctx::stop) in the last tick.
    pub fn wants_to_stop(&self) -> bool {
        self.desk.stop
    }

    /// The game's name.
    pub fn name(&self) -> &str {
        &self.code.identity.name
    }

    /// What tells the game from others, and how this run of it began.
    pub fn identity(&self) -> &Identity {
        &self.code.identity
    }

    /// The actions, axes and sticks that the game has declared.
    pub fn bindings(&self) -> &Bindings {
        &self.code.bindings
    }

    /// What was given to [`Game::attach`].
    pub fn attached<T: 'static>(&self) -> Option<&T> {
        self.code.attached()
    }

    /// The world.
    pub fn world(&self) -> &World {
        &self.state.world
    }

    /// The world, for a test or a tool to change. Such a change is in no [`TickInput`].
    pub fn world_mut(&mut self) -> &mut World {
        self.desk.edits += 1;
        &mut self.state.world
    }

    /// The clocks.
    pub fn time(&self) -> &Time {
        &self.state.time
    }

    /// The size of the screen, as systems see it.
    pub fn screen(&self) -> Screen {
        self.state.screen
    }

    /// The assets that systems and prefabs have asked for, apart from those of presentation.
    pub fn assets(&self) -> &AssetTable {
        &self.state.assets
    }

    /// The scene stack.
    pub fn scenes(&self) -> &Scenes {
        &self.state.scenes
    }

    /// The switches of the systems.
    pub fn systems_mut(&mut self) -> &mut Systems {
        self.desk.edits += 1;
        &mut self.state.systems
    }

    /// [`World::state_hash`], together with the clocks, the random numbers, the screen's size, the
    /// system switches, the scene stack and the named events.
    pub fn state_hash(&self) -> u64 {
        self.state.hash()
    }

    /// Copies the whole state.
    pub fn snapshot(&self) -> Snapshot {
        let mut held = Held::default();
        held.copy_from(&self.desk.held);
        Snapshot(self.state.clone(), held)
    }

    /// Copies the whole state into an old snapshot's memory.
    pub fn snapshot_into(&self, snapshot: &mut Snapshot) {
        snapshot.0.copy_from(&self.state);
        snapshot.1.copy_from(&self.desk.held);
    }

    /// Gives an old snapshot the memory for the types of component and event that have come into
    /// use since, and leaves what it holds. With a [fixed capacity](Game::capacity), a ring of
    /// snapshots then stops allocating when the game does, and not a lap later.
    pub fn reserve_in(&self, snapshot: &mut Snapshot) {
        snapshot.0.world.reserve_like(&self.state.world, |_| true);
        snapshot.0.events.append(&self.state.events, u64::MAX);
    }

    /// The [`Snapshot::bytes`] of the state itself, which a new snapshot of it hardly exceeds.
    pub fn bytes(&self) -> usize {
        self.state.bytes()
    }

    /// How often the state has been changed other than by a tick: restored, loaded, lent out to be
    /// changed, or given reloaded prefabs. Inputs lead from an earlier snapshot to the present state
    /// only while this stays the same.
    pub fn edits(&self) -> u64 {
        self.desk.edits
    }

    /// Goes back, or forward, to a snapshot. In a loop, the next live tick sees the presses
    /// and releases that lead from what was held then to what is held now.
    ///
    /// # Panics
    /// If it was taken of a game with other systems.
    #[track_caller]
    pub fn restore(&mut self, snapshot: &Snapshot) {
        let (ours, theirs) = (&self.state.systems.names, &snapshot.0.systems.names);
        assert!(
            ours == theirs,
            "cannot restore a snapshot of a game whose systems are {theirs:?} into one whose \
             systems are {ours:?}. Restore it into the same game."
        );
        self.state.copy_from(&snapshot.0);
        self.desk.held.copy_from(&snapshot.1);
        (self.desk.stop, self.desk.is_newly_restored) = (false, true);
        self.desk.edits += 1;
    }

    /// The requests of type `T` that the last tick put in the [`Outbox`].
    pub fn drain_outbox<T: Send + 'static>(&mut self) -> impl Iterator<Item = T> {
        self.desk.outbox.tray().drain(..)
    }

    /// Where a host reports the problems that it has with the game's requests.
    pub fn faults(&mut self) -> &mut Faults {
        &mut self.desk.faults
    }

    /// The problems reported since this was last called.
    pub fn take_faults(&mut self) -> Vec<Fault> {
        self.desk.faults.take()
    }

    /// The debug counters.
    pub fn counters(&self) -> &Counters {
        &self.desk.counters
    }

    /// Puts a pack in the place of the game's own of that name, for the spawns that follow.
    pub(super) fn replace_prefabs(&mut self, pack: PrefabPack) {
        let Self { code, state, desk, .. } = self;
        let mut packs = code.packs.clone();
        packs.iter_mut().for_each(|old| old.update(&pack));
        match Library::check(&packs, &state.world, state.world.headless) {
            Ok(library) => {
                library.ask_for_assets(&mut state.assets);
                Arc::make_mut(&mut state.world.registry).prefabs = Arc::new(library);
                code.registry.clone_from(&state.world.registry);
                code.packs = packs;
                desk.edits += 1;
            }
            Err(error) => desk.faults.add(format!("the prefabs stay as they were. {error}")),
        }
    }

    pub(super) fn tear_down(&mut self) {
        while let Some(plugin) = self.code.plugins.pop() {
            plugin.teardown(&mut self.state.world);
        }
    }
}

impl Drop for Simulation {
    fn drop(&mut self) {
        self.tear_down();
    }
}

impl fmt::Debug for Simulation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Simulation");
        fields
            .field("name", &self.name())
            .field("tick", &self.time().tick())
            .finish_non_exhaustive()
    }
}
