//! Plays a game's HUD in a test, with no window and no GPU.

use std::fmt;

use engine_core::{
    Button, Frame, Game, GameLoop, InputEvent, MouseButton, Name, Rect, Service, Vec2, World,
};

use crate::running::{LAID_OUT, Running};

/// Runs a game frame by frame, and uses its HUDs as a player would.
///
/// A node is found by its [name](crate::Node::name), or else its text, or else the message that it
/// sends. Positions are in logical pixels. With no renderer, a character is half its size wide.
/// A [`Fault`](engine_core::Fault) fails the test, unless [`HudHarness::allow_faults`] expects some.
///
/// ```
/// # use engine_core::*;
/// # use engine_hud::*;
/// fn menu(_: &World, ui: &mut Ui) {
///     ui.dialog().with(|ui| {
///         ui.button("Play").height(50.0);
///         ui.button("Quit").height(50.0);
///     });
/// }
///
/// let mut test = HudHarness::new(Game::new("Menu").plugin(Hud::new(Viewport::pixels(), menu)));
/// assert_eq!(test.rect("Quit").min.y - test.rect("Play").max.y, 8.0);
/// test.press(Key::Down);
/// assert!(test.is_focused("Quit"));
/// ```
pub struct HudHarness {
    game_loop: GameLoop,
    frame: Frame,
    service: Option<Box<dyn Service>>,
    allows_faults: bool,
}

impl HudHarness {
    /// Starts the game, and runs its first frame.
    ///
    /// # Panics
    /// If its settings are wrong.
    #[track_caller]
    pub fn new(game: Game) -> Self {
        Self::start(game, None)
    }

    /// Likewise, with something that answers the game's requests, such as `engine-save`'s `Storage`.
    #[track_caller]
    pub fn serving(game: Game, service: impl Service + 'static) -> Self {
        Self::start(game, Some(Box::new(service)))
    }

    #[track_caller]
    fn start(game: Game, service: Option<Box<dyn Service>>) -> Self {
        let mut harness = match GameLoop::new(game) {
            Ok(game_loop) => {
                Self { game_loop, frame: Frame::default(), service, allows_faults: false }
            }
            Err(error) => panic!("{error}"),
        };
        harness.game_loop.start();
        harness.serve();
        harness.step();
        harness
    }

    fn serve(&mut self) {
        self.service.iter_mut().for_each(|service| service.serve(&mut self.game_loop));
    }

    fn step(&mut self) {
        self.game_loop.advance(self.game_loop.until_next_tick());
        self.serve();
        self.game_loop.present(&mut self.frame);
    }

    /// Leaves faults for the test to take from the [loop](HudHarness::game_loop).
    pub fn allow_faults(&mut self) -> &mut Self {
        self.allows_faults = true;
        self
    }

    #[track_caller]
    fn refuse_faults(&mut self) {
        if !self.allows_faults
            && let Some(fault) = self.game_loop.take_faults().first()
        {
            let hint = "If the test expects this, call `HudHarness::allow_faults`.";
            panic!("fault at tick {}: {fault}\n{hint}", fault.tick());
        }
    }

    /// Runs so many ticks, each with its frame.
    #[track_caller]
    pub fn run(&mut self, ticks: u64) -> &mut Self {
        (0..ticks).for_each(|_| self.step());
        self.refuse_faults();
        self
    }

    /// Runs until the condition holds, which it may already, and returns the ticks that it took.
    ///
    /// # Panics
    /// If it does not hold within `most` ticks.
    #[track_caller]
    pub fn run_until(&mut self, most: u64, mut condition: impl FnMut(&World) -> bool) -> u64 {
        let mut ticks = 0;
        while !condition(self.world()) {
            assert!(ticks < most, "the condition did not hold within {most} ticks.");
            self.run(1);
            ticks += 1;
        }
        ticks
    }

    /// Ends the game as closing its window does, so that an autosave is written.
    ///
    /// # Panics
    /// If the service fails to finish.
    #[track_caller]
    pub fn quit(mut self) {
        self.refuse_faults();
        if let Some(Err(error)) = self.service.take().map(|it| it.finish(&mut self.game_loop)) {
            panic!("{error}");
        }
    }

    /// Changes the screen's size, and runs a frame.
    #[track_caller]
    pub fn resize(&mut self, size: Vec2) -> &mut Self {
        self.game_loop.handle().set_screen_size(size);
        self.run(1)
    }

    /// Sends a device's event, and runs a frame.
    #[track_caller]
    pub fn input(&mut self, event: InputEvent) -> &mut Self {
        self.game_loop.handle().input(event);
        self.run(1)
    }

    /// Clicks the middle of a node with the mouse, which hits whatever is on top there. The game
    /// has then had the message, and the HUD shows the outcome.
    ///
    /// # Panics
    /// If there is no such node, or it is disabled.
    #[track_caller]
    pub fn click(&mut self, name: &str) -> &mut Self {
        assert!(!self.is_disabled(name), "{name:?} is disabled, so a click would do nothing.");
        let at = self.rect(name).center();
        self.input(InputEvent::MouseMove(at));
        self.press(MouseButton::Left)
    }

    /// Presses and releases a key or a button, with a frame after each.
    ///
    /// # Panics
    /// If it is a way of the wheel.
    #[track_caller]
    pub fn press(&mut self, button: impl Into<Button>) -> &mut Self {
        use InputEvent::*;
        let events = match button.into() {
            Button::Key(key) => [KeyDown(key), KeyUp(key)],
            Button::Mouse(button) => [MouseDown(button), MouseUp(button)],
            Button::Pad(button) => [PadDown(button), PadUp(button)],
            other => panic!("{other} cannot be pressed. Give `input` an `InputEvent::Wheel`."),
        };
        events.into_iter().fold(self, Self::input)
    }

    /// Whether there is such a node.
    #[track_caller]
    pub fn shows(&mut self, name: &str) -> bool {
        self.refuse_faults();
        crate::locate(self.game_loop.store(), name).is_some()
    }

    /// Where a node is.
    ///
    /// # Panics
    /// If there is no such node.
    #[track_caller]
    pub fn rect(&mut self, name: &str) -> Rect {
        let (Running { tree, .. }, index) = self.find(name);
        tree.view.rect_to_screen(tree.items[index].kept.rect)
    }

    /// What a node says, or a text field holds.
    ///
    /// # Panics
    /// If there is no such node.
    #[track_caller]
    pub fn text(&mut self, name: &str) -> &str {
        let (hud, index) = self.find(name);
        #[cfg(feature = "text-field")]
        if let Some(draft) = crate::widgets::field::draft_of(&hud.tree, index, &hud.states) {
            return draft;
        }
        hud.tree.text_of(index)
    }

    /// Whether the node has the focus, or is in the one that has, as a card's label is.
    ///
    /// # Panics
    /// If there is no such node.
    #[track_caller]
    pub fn is_focused(&mut self, name: &str) -> bool {
        let (Running { tree, router, .. }, index) = self.find(name);
        tree.lineage(index).any(|at| Some(tree.items[at].id) == router.focus)
    }

    /// Whether the node is disabled, or is in one that is.
    ///
    /// # Panics
    /// If there is no such node.
    #[track_caller]
    pub fn is_disabled(&mut self, name: &str) -> bool {
        let (Running { tree, .. }, index) = self.find(name);
        tree.lineage(index).any(|at| tree.items[at].is_disabled)
    }

    /// How many nodes have been laid out so far: the counter `"hud.laid_out"`.
    pub fn laid_out(&self) -> i64 {
        self.game_loop.simulation().counters().get(LAID_OUT).unwrap_or(0)
    }

    /// The game's world.
    pub fn world(&self) -> &World {
        self.game_loop.simulation().world()
    }

    /// The world, to arrange what the test needs.
    pub fn world_mut(&mut self) -> &mut World {
        self.game_loop.simulation_mut().world_mut()
    }

    /// The last frame, whose `canvas` has what the HUD drew.
    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    /// The loop, for all else.
    pub fn game_loop(&mut self) -> &mut GameLoop {
        &mut self.game_loop
    }

    #[track_caller]
    fn find(&mut self, name: &str) -> (&Running, usize) {
        self.refuse_faults();
        let store = &*self.game_loop.store();
        if let Some(found) = Running::all(store).find_map(|hud| Some((hud, hud.tree.named(name)?)))
        {
            return found;
        }
        let trees = Running::all(store).map(|hud| &hud.tree);
        let names = trees.flat_map(|tree| (0..tree.items.len()).flat_map(|at| tree.names_of(at)));
        let hint = Name::new(name).suggest(names.filter(|name| !name.is_empty()));
        panic!("the HUD has no node with the name, text or message {name:?}. {hint}")
    }
}

impl fmt::Debug for HudHarness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("HudHarness").field(&self.game_loop).finish()
    }
}
