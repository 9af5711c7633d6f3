//! Drawing in HUD units.

use engine_core::{Color, Drawable, Drawing, Present, Rect, Shape, Sprite, Vec2};

use super::Look;
use crate::storage::States;
use crate::tree::Item;
use crate::{HudView, Theme, When};

/// What a node's [painter](crate::Node::paint) draws on. All is in HUD units, and is clipped and
/// faded with the node.
///
/// ```
/// # use engine_core::*;
/// # use engine_hud::*;
/// fn cooldown(ui: &mut Ui, left: f32) {
///     ui.deck().size(48.0, 48.0).paint(move |canvas| {
///         let pie = Shape::arc(24.0, 0.0, left * std::f32::consts::TAU).fill(canvas.accent());
///         canvas.draw(pie, canvas.rect().center());
///     });
/// }
/// ```
pub struct Canvas<'a, 'p> {
    /// To measure text with, or to reach the store, the time or the outbox.
    pub present: &'a mut Present<'p>,
    /// The HUD's theme.
    pub theme: &'a Theme,
    pub(crate) item: &'a Item,
    /// With its states applied.
    pub(crate) look: Look,
    pub(crate) view: HudView,
    pub(crate) clip: Option<Rect>,
    pub(crate) states: &'a mut States,
}

impl Canvas<'_, '_> {
    /// The node's rectangle.
    pub fn rect(&self) -> Rect {
        self.item.kept.rect
    }

    /// That, less its padding.
    pub fn inner(&self) -> Rect {
        self.item.inner()
    }

    /// The node's colour for text.
    pub fn color(&self) -> Color {
        self.look.color
    }

    /// The node's accent colour.
    pub fn accent(&self) -> Color {
        self.look.accent
    }

    /// How far the node has eased into a state, from 0 to 1.
    pub fn amount(&self, when: When) -> f32 {
        self.item.kept.moods[when as usize]
    }

    /// The node's own [`state`](crate::Node::state).
    pub fn state<T: Default + Send + 'static>(&mut self) -> &mut T {
        self.states.get(self.item.id)
    }

    /// Draws a sprite, shape or text.
    pub fn draw(&mut self, what: impl Into<Drawable>, at: Vec2) {
        self.add(Drawing::new(what, at));
    }

    /// Draws something turned or stretched.
    pub fn add(&mut self, mut drawing: Drawing) {
        let opacity = self.item.kept.opacity;
        let fade = |color: &mut Color| color.a = (f32::from(color.a) * opacity + 0.5) as u8;
        match &mut drawing.what {
            _ if opacity == 1.0 => {}
            Drawable::Sprite(sprite) => fade(&mut sprite.tint),
            Drawable::Text(text) => fade(&mut text.color),
            Drawable::Shape(shape) => {
                (shape.fill, shape.stroke) = shape.paint();
                shape.fill.iter_mut().for_each(fade);
                shape.stroke.iter_mut().for_each(|stroke| fade(&mut stroke.color));
            }
            _ => {}
        }
        drawing.at = self.view.to_screen(drawing.at);
        drawing.scale *= self.view.scale();
        drawing.clip = self.clip.map(|clip| self.view.rect_to_screen(clip));
        self.present.add(drawing.overlay());
    }

    /// Fills a rectangle with round corners. Its edges go to the nearest pixels of the display.
    pub fn fill(&mut self, rect: Rect, radius: f32, color: Color) {
        if color.a > 0 && rect.size().min_element() > 0.0 {
            let rect = self.snap(rect);
            self.draw(Shape::rounded_rect(rect.size(), radius).fill(color), rect.center());
        }
    }

    /// Draws a line just inside a rectangle, in a whole number of pixels.
    pub(crate) fn outline(&mut self, rect: Rect, radius: f32, width: f32, color: Color) {
        if color.a > 0 && width > 0.0 {
            let (rect, pixels) =
                (self.snap(rect), self.view.scale().x * self.present.monitor.scale);
            let width = (width * pixels).round().max(1.0) / pixels;
            let size = (rect.size() - width).max(Vec2::ZERO);
            let shape = Shape::rounded_rect(size, (radius - width / 2.0).max(0.0));
            self.draw(shape.stroke(width, color), rect.center());
        }
    }

    /// Stretches a sprite over a rectangle. Neighbours meet with no seam.
    pub(crate) fn picture(&mut self, sprite: Sprite, rect: Rect) {
        let rect = self.snap(rect);
        self.draw(sprite.size(rect.size()).anchor(Vec2::ZERO), rect.min);
    }

    fn snap(&self, rect: Rect) -> Rect {
        let (view, pixels) = (&self.view, self.present.monitor.scale);
        // The nudge has a point that lies on a half round alike, however it was summed.
        let snap = |at| view.to_hud((view.to_screen(at) * pixels + 0.01).round() / pixels);
        Rect { min: snap(rect.min), max: snap(rect.max) }
    }
}

impl std::fmt::Debug for Canvas<'_, '_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Canvas").finish_non_exhaustive()
    }
}
