//! Presentation: once a frame, the world is read and a [`Frame`] is filled for the renderers.

mod cameras;
mod drawing;
mod frame;
mod images;
mod monitor;
mod monospace;
mod previous;
mod typeset;

use std::time::Duration;

pub use cameras::{CameraPose, CameraTrack};
pub use drawing::{DrawSpace, Drawable, Drawing, Instance};
pub use frame::Frame;
pub(crate) use images::fresh_version;
pub use images::{ImageEntry, Images};
pub use monitor::{Insets, Monitor};
pub use previous::Previous;
pub use typeset::Typesetter;
pub(crate) use typeset::Typesetting;

use crate::{
    AssetTable, Counters, EventLog, Faults, Outbox, Relay, Rng, Screen, Store, Time, Vec2,
    WorldError,
};

/// What a present system is handed besides the world. Nothing here can change the simulation.
///
/// ```
/// # use engine_core::*;
/// # #[derive(Clone)] struct Score(u32);
/// fn show_score(world: &World, present: &mut Present) {
///     let text = Text::new(format_args!("Score {}", world.resource::<Score>().0));
///     present.draw_on_screen(text.anchor(Vec2::ZERO), vec2(12.0, 12.0));
/// }
/// ```
#[non_exhaustive]
pub struct Present<'a> {
    /// The frame being filled.
    pub frame: &'a mut Frame,
    /// Where things were a tick ago, to blend from.
    pub previous: &'a Previous,
    /// State of the present systems' own, which lasts from frame to frame.
    pub store: &'a mut Store,
    /// The images that sprites can show. Insert one to draw pixels made in code.
    pub images: &'a mut Images,
    /// Turns names into assets, and has all that the simulation has. A scope that is held here
    /// lasts until it is released here, whatever scene is left.
    pub assets: &'a mut AssetTable,
    /// The events sent since the last frame, or in the last second if that was longer ago.
    pub events: &'a EventLog,
    /// Random numbers apart from the simulation's.
    pub rng: &'a mut Rng,
    /// Problems to report without stopping the game.
    pub faults: &'a mut Faults,
    /// The debug counters, which systems write to as well.
    pub counters: &'a mut Counters,
    /// The clocks, as of the last tick.
    pub time: Time,
    /// The size of the screen: the newest, even if no tick has seen it yet.
    pub screen: Screen,
    /// The scale and the safe area of the display.
    pub monitor: Monitor,
    /// Requests to the host, such as a menu's sounds.
    pub outbox: &'a mut Outbox,
    /// Passes on to the game what the player did in a menu.
    pub relay: &'a mut Relay,
    /// The time that has passed since the last frame.
    pub elapsed: Duration,
    /// Whether the state has jumped to another tick since the last frame, by a load or a rewind.
    /// Trails, particles and whatever else lingers from the old moment should go.
    pub jumped: bool,
    pub(crate) typesetting: &'a Typesetting,
    pub(crate) controls: &'a crate::input::Shown,
}

impl Present<'_> {
    /// What the first camera shows in this frame, to go between the screen and the world.
    ///
    /// ```
    /// # use engine_core::*;
    /// fn mark_home(_: &World, present: &mut Present) {
    ///     let home = present.view().to_screen(Vec2::ZERO);
    ///     present.draw_on_screen(Text::new("Home"), home.clamp(Vec2::ZERO, present.screen.size()));
    /// }
    /// ```
    pub fn view(&self) -> crate::ScreenView {
        let size = self.screen.size();
        let physical = (size * self.monitor.scale).round().as_uvec2();
        self.frame.view(self.frame.alpha, size).on_display(physical)
    }

    /// Draws a [`Sprite`](crate::Sprite), [`Shape`](crate::Shape) or [`Text`](crate::Text) in the
    /// world, for this frame only. It is not interpolated, and goes over entities of the same z.
    pub fn draw(&mut self, what: impl Into<Drawable>, at: Vec2) {
        self.add(Drawing::new(what, at));
    }

    /// Like [`Present::draw`], but over the world and from the screen's top left.
    pub fn draw_on_screen(&mut self, what: impl Into<Drawable>, at: Vec2) {
        self.add(Drawing::new(what, at).on_screen());
    }

    /// Draws something turned or stretched. What is invalid is left out, and reported as a fault.
    pub fn add(&mut self, drawing: Drawing) {
        match drawing.check() {
            Ok(()) => self.frame.canvas.push(drawing),
            Err(reason) => self.faults.report(WorldError::Invalid { component: "Drawing", reason }),
        }
    }

    /// Draws a look once for each instance, in their order and at its z: the fast way to draw
    /// thousands of particles. Those that are not finite are left out, and the renderer says so.
    ///
    /// ```
    /// # use engine_core::*;
    /// fn embers(world: &World, present: &mut Present) {
    ///     let look = Drawing::new(Shape::circle(2.0).additive().z(5.0), Vec2::ZERO);
    ///     let embers = world.read::<&Position>().into_iter().map(|at| Instance::new(at.0));
    ///     present.add_instances(look, embers.map(|it| it.tint(Color::hex(0xff8020))));
    /// }
    /// ```
    pub fn add_instances(&mut self, look: Drawing, instances: impl IntoIterator<Item = Instance>) {
        let first = self.frame.instances.len();
        self.frame.instances.extend(instances);
        let places = first..self.frame.instances.len();
        if !places.is_empty() {
            self.add(Drawing { instances: Some(places), ..look });
        }
    }
}

impl std::fmt::Debug for Present<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Present").field("time", &self.time).finish_non_exhaustive()
    }
}
