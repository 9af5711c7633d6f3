//! The plain data that passes between a game and its window.

use std::fmt;

/// Asks the window to fill its display, or to stop. Headless runs ignore it.
///
/// ```
/// # use engine_core::*;
/// fn toggle(_: &mut World, ctx: &mut Ctx) {
///     if ctx.input.pressed(Key::F11) {
///         ctx.outbox.send(engine_app::Fullscreen::Toggle);
///     }
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fullscreen {
    /// Fill the display, at the resolution that it has.
    On,
    /// Be an ordinary window.
    Off,
    /// Change to the other.
    Toggle,
}

/// How fast the window is drawn. It displays as `60 fps`.
///
/// Present systems find it in their store. It is not there in an offscreen run, nor in a window's
/// first half second, since nothing has been measured.
///
/// ```
/// # use engine_core::*;
/// fn show_rate(_: &World, present: &mut Present) {
///     if let Some(rate) = present.store.get::<engine_app::FrameRate>() {
///         let text = Text::new(rate.to_string());
///         present.draw_on_screen(text, vec2(40.0, 20.0));
///     }
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FrameRate {
    /// Frames a second, over the last half second or so.
    pub per_second: f32,
    /// All the frames drawn so far.
    pub frames: u64,
}

impl fmt::Display for FrameRate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let decimals = usize::from(self.per_second < 9.95);
        write!(f, "{:.decimals$} fps", self.per_second)
    }
}
