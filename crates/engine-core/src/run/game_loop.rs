//! The fixed-rate loop. It is handed elapsed time and never reads a clock.

use std::any::Any;
use std::sync::{Arc, Weak};
use std::time::Duration;
use std::{fmt, mem};

use super::pace::Pace;
use super::presenter::Presenter;
use super::probe::Probe;
use super::route::Router;
use crate::assets::Loader;
use crate::schedule::PresentSystem;
use crate::{
    Advance, AssetId, AssetSource, Bot, Cue, Fault, Frame, Game, GameError, Input, Intercept, Key,
    Lap, Leave, LoopHandle, LoopState, Network, Present, Screen, ScreenViews, Simulation, Store,
    Tape, TickInput, World,
};

type Listener = Box<dyn FnMut(&Simulation, Advance) + Send>;

/// Keeps a listener given to [`GameLoop::on_after_step`] alive. Drop it to unsubscribe.
#[derive(Debug)]
#[must_use = "the listener is removed when this is dropped"]
pub struct Subscription {
    _alive: Arc<()>,
}

/// A [`Simulation`] with a pace, an input queue, assets and presentation: all of a host but its
/// clock, window and threads.
///
/// ```
/// # use engine_core::*;
/// # use std::time::Duration;
/// let mut game_loop = GameLoop::new(Game::new("Idle").tick_rate(50))?;
/// game_loop.start();
///
/// let advance = game_loop.advance(Duration::from_millis(50));
/// assert_eq!((advance.ticks, advance.alpha), (2, 0.5));
///
/// let mut frame = Frame::default();
/// game_loop.present(&mut frame);
/// assert_eq!(frame.tick, 2);
/// # Ok::<(), GameError>(())
/// ```
pub struct GameLoop {
    simulation: Simulation,
    handle: LoopHandle,
    pace: Pace,
    loader: Loader,
    presenter: Presenter,
    router: Router,
    listeners: Vec<(Weak<()>, Listener)>,
    bot: Option<Bot>,
    network: Option<Box<dyn Network>>,
    /// Keeps the memory of other machines' players while the queue fills in this one's.
    remote: Vec<Input>,
    /// Of the last tick.
    input: TickInput,
    /// Whether that came from a recording.
    is_recorded: bool,
    /// The host's size as of the last live tick, which a restore or a load does not change. Until
    /// the host gives one, the simulation's own stands.
    screen: Option<Screen>,
}

impl GameLoop {
    /// Checks the game's settings and runs its start systems. The loop begins stopped.
    pub fn new(mut game: Game) -> Result<Self, GameError> {
        let mut network = game.connection.get_mut().take();
        let mut simulation = Simulation::new(drawn(game))?;
        network.iter_mut().try_for_each(|it| it.start(&mut simulation))?;
        let mut game_loop = Self {
            handle: LoopHandle::new(),
            pace: Pace::new(simulation.time().tick_rate()),
            loader: Loader::default(),
            presenter: Presenter::new(&simulation.state),
            router: Router::default(),
            listeners: Vec::new(),
            bot: None,
            network,
            remote: Vec::new(),
            input: TickInput::default(),
            is_recorded: false,
            screen: None,
            simulation,
        };
        game_loop.handle.use_bindings_of(&game_loop.simulation);
        game_loop.route();
        Ok(game_loop)
    }

    /// A handle for input, messages and control, which other threads can hold.
    pub fn handle(&self) -> LoopHandle {
        self.handle.clone()
    }

    /// See [`LoopHandle::start`].
    pub fn start(&mut self) {
        self.handle.start();
    }

    /// See [`LoopHandle::stop`].
    pub fn stop(&mut self) {
        self.handle.stop();
    }

    /// See [`LoopHandle::pause`].
    pub fn pause(&mut self) {
        self.handle.pause();
    }

    /// See [`LoopHandle::resume`].
    pub fn resume(&mut self) {
        self.handle.resume();
    }

    /// Whether it ticks.
    pub fn state(&self) -> LoopState {
        self.handle.status().state
    }

    /// Runs exactly one tick now, and pauses the loop if it was running.
    pub fn step(&mut self) {
        self.handle.step();
        self.advance(Duration::ZERO);
    }

    /// Replaces the world and the systems together, between two ticks: the old game's plugins are
    /// torn down, and then the new game starts from tick 0. The screen's size, held buttons, loaded
    /// assets and the loop's state carry over. A game that is refused changes nothing.
    pub fn swap(&mut self, game: Game) -> Result<(), GameError> {
        self.handle.swap(game)?;
        self.swap_if_asked(&mut ());
        Ok(())
    }

    fn swap_if_asked(&mut self, tape: &mut dyn Tape) -> bool {
        let Some(mut game) = self.handle.lock().next_game.take() else { return false };
        game.code.headless = game.code.headless.or(self.simulation.code.headless);
        tape.before_swap(&self.simulation);
        self.simulation.tear_down();
        self.network = game.connection.get_mut().take();
        let mut simulation = Simulation::start(game, self.newest_screen());
        if let Some(Err(error)) = self.network.as_mut().map(|it| it.start(&mut simulation)) {
            simulation.desk.faults.add(format!("the game is not connected: {error}"));
            self.network = None;
        }
        simulation.desk.faults.inherit(&mut self.simulation.desk.faults);
        self.pace.restart(simulation.time().tick_rate());
        self.presenter.start_again(&simulation.state);
        self.handle.use_bindings_of(&simulation);
        self.simulation = simulation;
        self.route();
        let mut mailbox = self.handle.lock();
        (mailbox.status.tick, mailbox.views) = (0, None);
        true
    }

    /// Lets time pass, and runs the ticks that fall due. Call it once a frame.
    ///
    /// A gap of up to 250 ms is caught up. A longer one runs one tick, and reports the rest as
    /// [`Advance::starved`].
    pub fn advance(&mut self, elapsed: Duration) -> Advance {
        self.advance_with(elapsed, &mut ())
    }

    /// Advances with a tape that records the ticks, or supplies their input.
    pub fn advance_with(&mut self, elapsed: Duration, tape: &mut dyn Tape) -> Advance {
        self.simulation.clear_outbox();
        self.swap_if_asked(tape);
        self.idle(elapsed);
        self.route();
        let (state, steps) = {
            let mut mailbox = self.handle.lock();
            // The host may have restored or loaded another state.
            mailbox.status.tick = self.simulation.time().tick();
            (mailbox.status.state, mem::take(&mut mailbox.steps))
        };
        let running = state == LoopState::Running;
        let (due, starved) = if running { self.pace.add(elapsed) } else { (0, Duration::ZERO) };
        if let Some(network) = &mut self.network {
            self.pace.set_speed(network.advance(&mut self.simulation, elapsed));
        }
        let (due, mut ticks) = (due.saturating_add(steps), 0);
        // A start system may have asked to stop before there was any tick.
        let mut stop = due > 0 && mem::take(&mut self.simulation.desk.stop);
        while ticks < due && !stop {
            let Simulation { state, desk, .. } = &mut self.simulation;
            if !self.loader.refill(state, ticks < steps, &mut desk.faults) {
                break;
            }
            match tape.cue() {
                Cue::Live => self.take_live(),
                Cue::Replay(input) => {
                    self.take_recorded(input);
                    self.warn_of_reloads();
                }
                Cue::Wait => break,
                Cue::Stop => {
                    stop = true;
                    break;
                }
            }
            ticks += 1;
            stop = self.tick(ticks == due, tape);
            let paused = ticks >= steps && self.state() != LoopState::Running;
            if self.swap_if_asked(tape) || paused {
                break;
            }
        }
        if stop {
            self.stop();
        }
        let advance = Advance { ticks, alpha: self.alpha(), starved };
        if running || ticks > 0 {
            self.listeners.retain_mut(|(alive, listener)| {
                alive.upgrade().map(|_| listener(&self.simulation, advance)).is_some()
            });
        }
        advance
    }

    /// Lets time pass for present systems alone. A host that slept through a pause hands the sleep
    /// to this, so that it is not caught up even if the loop has just been resumed.
    pub fn idle(&mut self, elapsed: Duration) {
        self.presenter.elapsed = self.presenter.elapsed.saturating_add(elapsed);
    }

    /// Runs what was given to [`Game::on_suspend`]. Serve the outbox next.
    pub fn run_suspend_hooks(&mut self) {
        self.simulation.run_suspend_hooks();
    }

    /// Runs one recorded tick at once, whatever the loop's state, and drops what it puts in the
    /// outbox. This fast-forwards a game, perhaps a changed one, so that live play can go on.
    ///
    /// It is as a [`Cue::Replay`], except that the assets that arrive are taken as they are now.
    /// `is_coming` says whether a later tick of the recording brings an asset. One that the game
    /// waits for and none brings is new to it, and arrives in this tick.
    pub fn rerun(
        &mut self,
        input: &TickInput,
        is_coming: &dyn Fn(AssetId) -> bool,
        tape: &mut dyn Tape,
    ) {
        self.take_recorded(input);
        self.loader.update(&mut self.input);
        let Simulation { state, desk, .. } = &mut self.simulation;
        self.loader.add_unrecorded(&mut self.input, is_coming, state, &mut desk.faults);
        self.handle.lock().queue.skip_tick(self.simulation.time().tick_rate());
        self.tick(false, tape);
        self.simulation.clear_outbox();
    }

    fn take_recorded(&mut self, input: &TickInput) {
        self.handle.lock().queue.forget_changes();
        self.input.copy_from(input);
        self.is_recorded = true;
        let Simulation { state, desk, .. } = &mut self.simulation;
        self.loader.refill(state, true, &mut desk.faults);
        self.loader.fetch(&mut self.input, state, &mut desk.faults);
    }

    fn warn_of_reloads(&mut self) {
        let Simulation { state, desk, .. } = &mut self.simulation;
        for &(id, _) in self.input.assets.iter().filter(|it| state.assets.has_content(it.0)) {
            desk.faults.report(format_args!(
                "asset {:?} changed while this was recorded, and the replay has only the file as \
                 it is now, so it may diverge. Record it again.",
                state.assets.label(id)
            ));
        }
    }

    fn take_live(&mut self) {
        let screen = self.newest_screen();
        let Simulation { code, state, desk, .. } = &mut self.simulation;
        let cameras = ScreenViews::of(&state.world, screen.size());
        let mut bot = self.bot.as_mut().zip(code.bot.as_ref());
        if let Some((bot, play)) = &mut bot {
            (bot.time, bot.screen, bot.views) = (state.time, screen, cameras);
            play(&state.world, bot);
        }

        let mut mailbox = self.handle.lock();
        // A bot aims by the world's camera, so that it plays the same whether drawn or not.
        let views = mailbox.views.filter(|_| bot.is_none()).unwrap_or(cameras);
        if mem::take(&mut self.is_recorded) {
            mailbox.queue.carry_on_from(&self.input);
        }
        let bot_refusal = bot.and_then(|(bot, _)| bot.deliver(&mut mailbox.queue));
        if desk.is_newly_restored {
            mailbox.queue.go_on_from(&desk.held);
        }
        if desk.is_newly_loaded || desk.is_newly_restored {
            mailbox.queue.let_go(&desk.held);
        }
        let players = &mut self.input.players;
        if self.network.is_some() && !players.is_empty() {
            self.remote.extend(players.drain(1..));
        }
        mailbox.queue.take(views, state.time.tick_rate(), &mut self.input);
        let is_back = self.input.players.iter().any(|input| input.pressed(Key::Back));
        if is_back && !mailbox.controls.is_bound(Key::Back.into()) {
            desk.outbox.muted = false;
            desk.outbox.send(Leave);
        }
        let refusals = [bot_refusal, mailbox.refusal.take()];
        drop(mailbox);
        self.screen = self.input.screen.map(Screen).or(self.screen);
        self.input.screen = self.screen.filter(|&ours| ours != state.screen).map(|it| it.size());
        refusals.into_iter().flatten().for_each(|refusal| desk.faults.report(refusal));

        self.loader.tell(&mut self.input);
        self.loader.packs.drain(..).for_each(|pack| self.simulation.replace_prefabs(pack));
        if let Some(network) = &mut self.network {
            self.input.players.truncate(1);
            self.input.players.append(&mut self.remote);
            network.before_tick(&mut self.simulation, &mut self.input);
        }
    }

    /// Returns whether the game asked to stop, and is to be heeded.
    fn tick(&mut self, is_last: bool, tape: &mut dyn Tape) -> bool {
        if is_last {
            self.presenter.remember_poses(&self.simulation.state);
        }
        tape.before_tick(&self.simulation, &self.input);
        self.simulation.desk.held.follow(&self.input);
        self.simulation.desk.is_newly_loaded = false;
        self.simulation.desk.is_newly_restored = false;
        let probe = &mut self.presenter.probe;
        probe.lap(Lap::TickBegan);
        self.simulation.tick_watched(&self.input, false, &mut |name, _| probe.lap(Lap::Ran(name)));
        probe.lap(Lap::TickEnded);
        let stop = mem::take(&mut self.simulation.desk.stop) && !self.is_recorded;
        if let Some(network) = self.network.as_mut().filter(|_| !self.is_recorded) {
            network.after_tick(&mut self.simulation);
        }
        self.handle.heed(&mut self.simulation.desk.outbox, !self.is_recorded);
        self.presenter.collect_events(&self.simulation);
        tape.after_tick(&mut self.simulation);
        self.handle.lock().status.tick = self.simulation.time().tick();
        stop
    }

    fn route(&mut self) {
        let screen = self.newest_screen();
        self.router.route(&self.handle, &mut self.simulation, &mut self.presenter.store, screen);
    }

    fn newest_screen(&self) -> Screen {
        let newest = self.handle.lock().queue.new_screen_size().map(Screen);
        newest.or(self.screen).unwrap_or(self.simulation.screen())
    }

    fn alpha(&self) -> f32 {
        if self.state() == LoopState::Running { self.pace.alpha() } else { 1.0 }
    }

    /// How long a host can sleep. Advancing a running loop by this runs exactly one tick.
    pub fn until_next_tick(&self) -> Duration {
        self.pace.until_next_tick()
    }

    /// Sets the longest gap that [`GameLoop::advance`] catches up. Two ticks always are.
    pub fn set_max_gap(&mut self, gap: Duration) {
        self.pace.max_gap = gap;
    }

    /// Calls `listener` at the end of each [`GameLoop::advance`] of a running loop, whether that
    /// ran no tick or many, and after single steps.
    pub fn on_after_step(
        &mut self,
        listener: impl FnMut(&Simulation, Advance) + Send + 'static,
    ) -> Subscription {
        let alive = Arc::new(());
        self.listeners.push((Arc::downgrade(&alive), Box::new(listener)));
        Subscription { _alive: alive }
    }

    /// Lets the game's [`Bot`] play, if it has one.
    pub fn enable_bot(&mut self) {
        self.bot = Some(Bot::new(&self.simulation));
    }

    /// Sets where assets come from. Without a source they stay loading.
    pub fn set_asset_source(&mut self, source: impl AssetSource + 'static) {
        self.loader.set_source(Box::new(source));
    }

    /// Has the source that is set reload changed files. A run that is to be repeatable does not.
    pub fn watch_assets(&mut self) {
        self.loader.source.iter_mut().for_each(|source| source.watch());
    }

    /// Whether ticks and frames wait for the assets asked for before them. Headless runs do, so
    /// that each asset arrives at the same tick every time. Live play does not.
    pub fn wait_for_assets(&mut self, wait: bool) {
        self.loader.wait = wait;
    }

    /// Adds a renderer's present system. It runs after the game's own, and outlasts a swap.
    pub fn add_renderer(
        &mut self,
        pack: impl Fn(&World, &mut Present<'_>) + Send + Sync + 'static,
    ) {
        self.presenter.renderers.push(PresentSystem::of(pack));
    }

    /// Adds a host's [interceptor](Game::intercept). It goes before the game's, outlasts a swap,
    /// and sees events at each [`GameLoop::advance`], even of a paused loop.
    pub fn add_interceptor(
        &mut self,
        interceptor: impl Fn(&World, &mut Intercept<'_>) + Send + Sync + 'static,
    ) {
        self.router.interceptors.push(Box::new(interceptor));
        self.handle.lock().waiting.is_used = true;
    }

    /// Has present systems measure text with a renderer's fonts, which `find` picks out of their
    /// store. The renderer calls this as it is added. It outlasts a swap.
    pub fn set_typesetter(&mut self, find: fn(&mut Store) -> &mut dyn crate::Typesetter) {
        self.presenter.typesetting.find = Some(find);
    }

    /// Tells `probe` of each [`Lap`] of every tick and frame from now on. It outlasts a swap.
    pub fn set_probe(&mut self, probe: impl FnMut(Lap) + Send + 'static) {
        self.presenter.probe = Probe(Some(Box::new(probe)));
    }

    /// Runs the present systems to fill a frame.
    pub fn present(&mut self, frame: &mut Frame) {
        frame.alpha = self.alpha();
        let screen = self.newest_screen();
        let Self { presenter, simulation, loader, handle, router, .. } = self;
        presenter.fill(frame, simulation, loader, (screen, handle), &mut router.relay);
    }

    /// What was given to [`Game::connect`], if it is an `N`.
    pub fn network<N: Network>(&mut self) -> Option<&mut N> {
        (self.network.as_deref_mut()? as &mut dyn Any).downcast_mut()
    }

    /// The store of the present systems, where a host can leave things for them.
    pub fn store(&mut self) -> &mut Store {
        &mut self.presenter.store
    }

    /// The simulation.
    pub fn simulation(&self) -> &Simulation {
        &self.simulation
    }

    /// The simulation, to change or restore. Frames are not interpolated until the next tick.
    pub fn simulation_mut(&mut self) -> &mut Simulation {
        self.presenter.previous.forget();
        &mut self.simulation
    }

    /// The requests of type `T` that the last [`GameLoop::advance`] put in the outbox.
    pub fn drain_outbox<T: Send + 'static>(&mut self) -> impl Iterator<Item = T> {
        self.simulation.drain_outbox()
    }

    /// The assets of the simulation and of presentation, as present systems see them.
    pub fn assets(&self) -> &crate::AssetTable {
        &self.loader.table
    }

    /// See [`Simulation::faults`].
    pub fn faults(&mut self) -> &mut crate::Faults {
        self.simulation.faults()
    }

    /// The problems reported since this was last called.
    pub fn take_faults(&mut self) -> Vec<Fault> {
        self.simulation.take_faults()
    }
}

/// A loop presents its game, unless the game says that nothing will.
pub(super) fn drawn(mut game: Game) -> Game {
    game.code.headless.get_or_insert(false);
    game
}

impl fmt::Debug for GameLoop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GameLoop").field("simulation", &self.simulation).finish_non_exhaustive()
    }
}
