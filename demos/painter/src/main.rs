//! A pixel painter that comes back as you left it, undo history and all.
//!
//! Paint with the mouse, a finger, or the arrow keys and Space. Escape leaves.

mod bot;
mod picture;
mod screen;
#[cfg(test)]
mod tests;

use engine_core::*;
use engine_save::{Autosave, Slot};
use picture::{BLANK, Picture, SIDE};
use screen::{BUTTONS, PALETTE};
use serde::{Deserialize, Serialize};

const SLOT: Slot = Slot::new("painting");

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
enum Tool {
    #[default]
    Brush,
    Erase,
    Fill,
}

#[derive(Clone, Copy, PartialEq)]
enum Action {
    Take(Tool),
    Dip(u8),
    Undo,
    Redo,
}

/// All of the state. It has a name, so it is saved.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Easel {
    picture: Picture,
    tool: Tool,
    color: u8,
    cursor: IVec2,
    /// The finger or mouse that is painting.
    pen: Option<PointerId>,
    /// Whether the picture has changed since a save was last asked for.
    changed: bool,
    notice: String,
}

fn main() -> Result<(), engine_app::Error> {
    engine_app::App::new(game()).run()
}

fn game() -> Game {
    Game::new("Painter")
        .background(screen::BACKGROUND)
        .register::<Easel>("painter.easel")
        .resource(Easel { color: 4, cursor: IVec2::splat(SIDE / 2), ..Easel::default() })
        .plugin(Autosave::new(SLOT))
        .on_start(screen::add_camera)
        .system(Phase::Input, point)
        .system(Phase::Input, press_keys)
        .system(Phase::Late, keep)
        .present(screen::draw)
        .bot(bot::paint_a_sunset)
}

/// `Autosave` loads at the start and saves at exit. This adds a save after each stroke, which
/// even a power cut leaves, and tells the painter how it went.
fn keep(world: &mut World, ctx: &mut Ctx) {
    let easel = world.resource_mut::<Easel>();
    if let Some(loaded) = SLOT.loaded(ctx) {
        easel.notice = String::from(match loaded {
            Err(_) => "Could not open your painting",
            Ok(found) if found.from_backup => "Restored from the backup",
            Ok(found) if found.value => "Welcome back",
            Ok(found) if found.set_aside.is_empty() => "",
            Ok(_) => "Your painting could not be used, and was set aside",
        });
    }
    if let Some(saved) = SLOT.saved(ctx) {
        easel.notice = saved.map_or("Could not save", |_| "Saved").into();
    }
    if ctx.input.pointers().is_empty() && !ctx.input.held(Key::Space) {
        easel.pen = None;
        easel.changed |= easel.picture.end_stroke();
    }
    if std::mem::take(&mut easel.changed) {
        SLOT.save(ctx);
        easel.notice = "Saving".into();
    }
}

fn point(world: &mut World, ctx: &mut Ctx) {
    let easel = world.resource_mut::<Easel>();
    for event in ctx.input.pointer_events() {
        let (cell, is_pen) = (screen::cell_at(event.at), easel.pen == Some(event.id));
        match event.action {
            PointerAction::Start if Picture::has(cell) => {
                (easel.pen, easel.cursor) = (Some(event.id), cell);
                easel.touch();
            }
            PointerAction::Start => screen::actions_at(event.at).for_each(|it| easel.act(it)),
            PointerAction::Move if is_pen => easel.drag(cell),
            PointerAction::End | PointerAction::Cancel if is_pen => easel.pen = None,
            _ => {}
        }
    }
    if ctx.input.mouse_moved() && easel.pen.is_none() {
        easel.cursor = screen::cell_at(ctx.input.mouse());
    }
}

fn press_keys(world: &mut World, ctx: &mut Ctx) {
    let (easel, input) = (world.resource_mut::<Easel>(), ctx.input);
    let step = |back, on| i32::from(input.pressed(on)) - i32::from(input.pressed(back));
    for (action, key, _) in BUTTONS {
        if input.pressed(key) {
            easel.act(action);
        }
    }
    let turn = step(Key::BracketLeft, Key::BracketRight);
    if turn != 0 {
        easel
            .act(Action::Dip((i32::from(easel.color) + turn).rem_euclid(PALETTE.len() as _) as u8));
    }
    if input.pressed(Key::Space) {
        easel.touch();
    }
    let arrows = ivec2(step(Key::Left, Key::Right), step(Key::Up, Key::Down));
    if arrows != IVec2::ZERO {
        let to = (easel.cursor + arrows).clamp(IVec2::ZERO, IVec2::splat(SIDE - 1));
        if input.held(Key::Space) { easel.drag(to) } else { easel.cursor = to }
    }
    if input.pressed(Key::Escape) {
        ctx.stop();
    }
}

impl Easel {
    fn act(&mut self, action: Action) {
        self.changed |= self.picture.end_stroke();
        match action {
            Action::Take(tool) => self.tool = tool,
            Action::Dip(color) if self.tool == Tool::Erase => {
                (self.color, self.tool) = (color, Tool::Brush);
            }
            Action::Dip(color) => self.color = color,
            Action::Undo => self.changed |= self.picture.undo(),
            Action::Redo => self.changed |= self.picture.redo(),
        }
    }

    /// Begins a stroke at the cursor.
    fn touch(&mut self) {
        self.changed |= self.picture.end_stroke();
        match self.tool {
            Tool::Fill => self.picture.fill(self.cursor, self.color),
            _ => self.drag(self.cursor),
        }
    }

    fn drag(&mut self, to: IVec2) {
        match self.tool {
            Tool::Brush => self.picture.line(self.cursor, to, self.color),
            Tool::Erase => self.picture.line(self.cursor, to, BLANK),
            Tool::Fill => {}
        }
        self.cursor = to;
    }
}
