//! A game in a test: scripted input in, a world to assert on out.

mod check;
mod detail;
mod error;
mod trace;

use std::fmt;

use check::Checker;
pub use error::DeterminismError;

use crate::assets::Loader;
use crate::{
    AssetSource, Bot, Fault, Game, InputQueue, Message, Pressable, Screen, ScreenViews, Simulation,
    TickInput, Vec2, World,
};

/// Runs a game headless for a test, with the input that the test scripts.
///
/// A [`Fault`] panics, and so fails the test, unless [`Harness::run_to_fault`] expects it. Every
/// way of running ends early when a system calls [`Ctx::stop`](crate::Ctx::stop).
///
/// ```
/// # use engine_core::*;
/// # fn sow(world: &mut World, ctx: &mut Ctx) {
/// #     if ctx.input.held(Key::Space) {
/// #         world.spawn((Position(ctx.rng.direction()),));
/// #     }
/// # }
/// let mut test = Harness::new(Game::new("Sow").system(Phase::Update, sow));
/// test.hold(Key::Space).run(30);
/// test.release(Key::Space).run(30);
/// assert_eq!(test.world().len(), 30);
/// test.hold(Key::Space).check_determinism(30).unwrap();
/// ```
pub struct Harness {
    simulation: Simulation,
    /// The test's hands, and the bot's.
    hands: Bot,
    bot_plays: bool,
    queue: InputQueue,
    loader: Loader,
    input: TickInput,
    checker: Checker,
}

impl Harness {
    /// Starts the game.
    ///
    /// # Panics
    /// If its settings are wrong.
    #[track_caller]
    pub fn new(mut game: Game) -> Self {
        if let Err(error) = game.prepare() {
            panic!("{error}");
        }
        let screen = Screen(game.initial_screen_size());
        let mut simulation = Simulation::unstarted(game, screen);
        let checker = Checker::start(&mut simulation);
        let hands = Bot::new(&simulation);
        let (mut queue, mut loader, input): (InputQueue, Loader, _) = Default::default();
        queue.use_bindings_of(&simulation);
        loader.wait = true;
        Self { simulation, hands, bot_plays: false, queue, loader, input, checker }
    }

    /// Sets where assets come from. Each arrives at the tick after it was asked for.
    pub fn assets(&mut self, source: impl AssetSource + 'static) -> &mut Self {
        self.loader.set_source(Box::new(source));
        self
    }

    /// Lets the game's [bot](Game::bot) act before each tick.
    ///
    /// # Panics
    /// If it has none.
    #[track_caller]
    pub fn enable_bot(&mut self) -> &mut Self {
        let name = self.simulation.name();
        let has_bot = self.simulation.code.bot.is_some();
        assert!(has_bot, "the game {name:?} has no bot. Give it one with `Game::bot`.");
        self.bot_plays = true;
        self
    }

    /// Holds a button or an action down, from the next tick on.
    pub fn hold<'a>(&mut self, what: impl Into<Pressable<'a>>) -> &mut Self {
        self.act(|hands| hands.hold_if(what, true))
    }

    /// Lets it go.
    pub fn release<'a>(&mut self, what: impl Into<Pressable<'a>>) -> &mut Self {
        self.act(|hands| hands.hold_if(what, false))
    }

    /// Presses and releases it before the next tick.
    pub fn press<'a>(&mut self, what: impl Into<Pressable<'a>>) -> &mut Self {
        self.act(|hands| hands.press(what))
    }

    /// Holds a stick in a direction, or an axis at `direction.x`.
    pub fn steer(&mut self, name: &str, direction: Vec2) -> &mut Self {
        self.act(|hands| hands.steer(name, direction))
    }

    /// Moves the mouse over a point of the world.
    pub fn point_at(&mut self, in_world: Vec2) -> &mut Self {
        self.act(|hands| hands.point_at(in_world))
    }

    /// Clicks on a point of the world.
    pub fn click(&mut self, in_world: Vec2) -> &mut Self {
        self.act(|hands| hands.click(in_world))
    }

    /// Sends a message to the next tick.
    pub fn dispatch(&mut self, message: Message) -> &mut Self {
        self.act(|hands| hands.dispatch(message))
    }

    /// Has a device report this before the next tick.
    pub fn input(&mut self, event: crate::InputEvent) -> &mut Self {
        self.act(|hands| hands.input(event))
    }

    /// The next tick's input, for other players or a new screen size.
    pub fn queue(&mut self) -> &mut InputQueue {
        &mut self.queue
    }

    fn act(&mut self, action: impl FnOnce(&mut Bot)) -> &mut Self {
        self.aim();
        action(&mut self.hands);
        self.deliver();
        self
    }

    fn aim(&mut self) {
        let Self { simulation, hands, queue, .. } = self;
        let screen = queue.new_screen_size().map_or(simulation.screen(), Screen);
        (hands.time, hands.screen) = (*simulation.time(), screen);
        hands.views = ScreenViews::of(simulation.world(), screen.size());
    }

    fn deliver(&mut self) {
        if let Some(refusal) = self.hands.deliver(&mut self.queue) {
            self.simulation.desk.faults.add(refusal.to_string());
        }
    }

    /// Runs so many ticks.
    #[track_caller]
    pub fn run(&mut self, ticks: u64) -> &mut Self {
        self.advance(ticks, |test| {
            test.simulation.tick(&test.input);
            false
        });
        self.refuse_faults();
        self
    }

    /// Runs until the condition holds, which it may already, and returns the ticks that it took.
    ///
    /// # Panics
    /// If it does not hold within `most` ticks.
    #[track_caller]
    pub fn run_until(&mut self, most: u64, mut condition: impl FnMut(&World) -> bool) -> u64 {
        let mut met = condition(self.world());
        let ticks = self.advance(if met { 0 } else { most }, |test| {
            test.simulation.tick(&test.input);
            met = condition(test.simulation.world());
            met
        });
        self.refuse_faults();
        assert!(met, "the condition did not hold within {ticks} ticks{}.", self.stop_note());
        ticks
    }

    /// Runs until there are faults, which there may be already, and returns them.
    ///
    /// # Panics
    /// If there is none within `most` ticks.
    #[track_caller]
    pub fn run_to_fault(&mut self, most: u64) -> Vec<Fault> {
        let ticks = self.advance(most, |test| {
            test.simulation.tick(&test.input);
            false
        });
        let faults = self.simulation.take_faults();
        assert!(!faults.is_empty(), "there was no fault in {ticks} ticks{}.", self.stop_note());
        faults
    }

    /// Gathers each tick's input and calls `tick`, until that says it is done, there is a fault or
    /// the game stops. Returns the ticks that ran.
    fn advance(&mut self, most: u64, mut tick: impl FnMut(&mut Self) -> bool) -> u64 {
        // A stop in an earlier run is over, but one from a start system is still to be heeded.
        self.simulation.desk.stop &= self.simulation.time().tick() == 0;
        let (mut ticks, mut done) = (0, false);
        loop {
            // After the last tick too, so that an asset that it asked for in vain is noticed.
            let Simulation { state, desk, .. } = &mut self.simulation;
            self.loader.refill(state, true, &mut desk.faults);
            if done || ticks == most || desk.stop || !desk.faults.fresh().is_empty() {
                return ticks;
            }
            self.gather_input();
            (ticks, done) = (ticks + 1, tick(self));
        }
    }

    fn gather_input(&mut self) {
        self.aim();
        if let Some(play) = self.simulation.code.bot.as_ref().filter(|_| self.bot_plays) {
            play(self.simulation.world(), &mut self.hands);
            self.deliver();
        }
        self.queue.take(self.hands.views, self.hands.time.tick_rate(), &mut self.input);
        self.loader.tell(&mut self.input);
    }

    fn stop_note(&self) -> &'static str {
        if self.simulation.wants_to_stop() { ", after which the game stopped" } else { "" }
    }

    #[track_caller]
    fn refuse_faults(&self) {
        let faults = self.simulation.desk.faults.fresh();
        let lines = faults.iter().map(|fault| format!("fault at tick {}: {fault}\n", fault.tick()));
        assert!(
            faults.is_empty(),
            "{}If the test expects this, run it with `Harness::run_to_fault`.",
            lines.collect::<String>()
        );
    }

    /// The world.
    #[track_caller]
    pub fn world(&self) -> &World {
        self.simulation().world()
    }

    /// The world, to arrange what the test needs.
    pub fn world_mut(&mut self) -> &mut World {
        self.simulation.world_mut()
    }

    /// The simulation, for its clocks, scenes, counters and hash.
    #[track_caller]
    pub fn simulation(&self) -> &Simulation {
        self.refuse_faults();
        &self.simulation
    }

    /// The simulation, to restore or load it, or to drain its outbox.
    pub fn simulation_mut(&mut self) -> &mut Simulation {
        &mut self.simulation
    }
}

impl fmt::Debug for Harness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Harness").field("simulation", &self.simulation).finish_non_exhaustive()
    }
}
