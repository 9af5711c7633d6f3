//! A game that notes all that reaches it, under a HUD that a test can change.

use std::ops::{Deref, DerefMut};

use engine_core::*;
use engine_hud::*;

pub(crate) const DESKTOP: Vec2 = vec2(1920.0, 1080.0);
pub(crate) const SMALL: Vec2 = vec2(800.0, 600.0);
pub(crate) const PHONE: Vec2 = vec2(390.0, 844.0);

#[derive(Clone, Default)]
struct Seen {
    messages: Vec<Message>,
    input: Input,
    pointer_events: usize,
}

fn note(world: &mut World, ctx: &mut Ctx) {
    let seen = world.resource_mut::<Seen>();
    seen.messages.extend_from_slice(ctx.messages);
    seen.input.clone_from(ctx.input);
    seen.pointer_events += ctx.input.pointer_events().len();
}

/// What the test has told the HUD's function.
#[derive(Default)]
struct Act(u32);

#[derive(Default)]
struct Heard(Vec<String>);

pub(crate) struct Stage(HudHarness);

pub(crate) fn game() -> Game {
    Game::new("Stage").screen_size(800, 600).resource(Seen::default()).system(Phase::Input, note)
}

/// 800 by 600 logical pixels. `declare` gets the number last given to [`Stage::act`].
pub(crate) fn stage(declare: fn(&mut Ui, u32)) -> Stage {
    stage_in(Viewport::pixels(), declare)
}

pub(crate) fn stage_in(viewport: Viewport, declare: fn(&mut Ui, u32)) -> Stage {
    Stage::of(game().plugin(Hud::new(viewport, move |_, ui| {
        let act = ui.present.store.get_or_default::<Act>().0;
        declare(ui, act);
    })))
}

/// A handler that notes each event's kind for [`Stage::heard`].
pub(crate) fn ear(who: &'static str) -> impl Fn(&mut Event) + Send {
    move |event| {
        let kind = format!("{:?}", event.kind);
        let kind = kind.split([' ', '(']).next().unwrap();
        event.store.get_or_default::<Heard>().0.push(format!("{who} {kind}"));
    }
}

pub(crate) fn rect(x: f32, y: f32, width: f32, height: f32) -> Rect {
    Rect { min: vec2(x, y), max: vec2(x + width, y + height) }
}

impl Stage {
    pub(crate) fn of(game: Game) -> Self {
        let mut harness = HudHarness::new(game);
        harness.allow_faults();
        Self(harness)
    }

    pub(crate) fn act(&mut self, act: u32) {
        self.game_loop().store().insert(Act(act));
        self.run(1);
    }

    /// Since it was last asked, as are `sent` and `heard`.
    pub(crate) fn messages(&mut self) -> Vec<Message> {
        let world = self.game_loop().simulation_mut().world_mut();
        std::mem::take(&mut world.resource_mut::<Seen>().messages)
    }

    pub(crate) fn sent(&mut self) -> Vec<String> {
        self.messages().iter().map(|message| message.name.to_string()).collect()
    }

    pub(crate) fn heard(&mut self) -> Vec<String> {
        std::mem::take(&mut self.game_loop().store().get_or_default::<Heard>().0)
    }

    /// What the game had in the last tick.
    pub(crate) fn seen(&self) -> &Input {
        &self.world().resource::<Seen>().input
    }

    pub(crate) fn pointer_events(&self) -> usize {
        self.world().resource::<Seen>().pointer_events
    }

    pub(crate) fn move_to(&mut self, x: f32, y: f32) {
        self.input(InputEvent::MouseMove(vec2(x, y)));
    }

    pub(crate) fn down_at(&mut self, x: f32, y: f32) {
        self.move_to(x, y);
        self.input(InputEvent::MouseDown(MouseButton::Left));
    }

    pub(crate) fn up(&mut self) {
        self.input(InputEvent::MouseUp(MouseButton::Left));
    }

    pub(crate) fn faults(&mut self) -> Vec<String> {
        self.game_loop().take_faults().iter().map(Fault::to_string).collect()
    }
}

impl Deref for Stage {
    type Target = HudHarness;

    fn deref(&self) -> &HudHarness {
        &self.0
    }
}

impl DerefMut for Stage {
    fn deref_mut(&mut self) -> &mut HudHarness {
        &mut self.0
    }
}
