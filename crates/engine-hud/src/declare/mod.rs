//! Declaring a frame's nodes: [`Ui`] adds them, and [`Node`] says more of each.

mod behaviour;
mod placing;
mod styling;

use std::fmt::{Display, Write};
use std::hash::Hash;
use std::panic::Location;
use std::time::Duration;

use engine_core::{Entity, Name, Position, Present, Rect, Vec2, World};

use crate::layout::MAX_LENGTH;
use crate::route::Router;
use crate::storage::States;
use crate::tree::{Extra, Item, Kept, Tree};
use crate::{Anchor, Area, HudView, Theme, Viewport};

/// Adds nodes to a HUD, or to one node of it. Later nodes lie over earlier ones.
///
/// The top level is a deck that covers the screen's safe area.
///
/// ```
/// # use engine_core::*;
/// # use engine_hud::*;
/// fn vitals(ui: &mut Ui, health: f32, stamina: f32) {
///     ui.column().margin(16.0).width(240.0).with(|ui| {
///         ui.bar(health, Color::hex(0xff5470));
///         ui.bar(stamina, Color::hex(0x5ce1a6)).height(6.0);
///     });
/// }
/// ```
pub struct Ui<'a, 'p> {
    /// What any present system has: the time, assets, events, counters and a store.
    pub present: &'a mut Present<'p>,
    /// The HUD's theme.
    pub theme: &'a Theme,
    pub(crate) tree: &'a mut Tree,
    pub(crate) last: &'a Tree,
    pub(crate) router: &'a Router,
    pub(crate) states: &'a mut States,
    /// The node that is added to.
    pub(crate) index: usize,
}

impl<'p> Ui<'_, 'p> {
    /// A node whose children lie over one another, each at its own anchor.
    #[track_caller]
    pub fn deck(&mut self) -> Node<'_, 'p> {
        let Self { present, theme, tree, last, router, states, index } = self;
        Node { ui: Ui { present, theme, tree, last, router, states, index: *index } }.child()
    }

    /// A node whose children go from left to right, their middles in line.
    #[track_caller]
    pub fn row(&mut self) -> Node<'_, 'p> {
        self.deck().row().align(Anchor::Left)
    }

    /// A node whose children go from top to bottom.
    #[track_caller]
    pub fn column(&mut self) -> Node<'_, 'p> {
        self.deck().column()
    }

    /// How the HUD lies on the screen in this frame.
    pub fn view(&self) -> HudView {
        self.tree.view
    }

    /// Where an entity is drawn by the first camera, for [`Node::at`]. It is blended between ticks
    /// as the entity is, so the two move as one. `offset` is in the world's pixels. An entity that
    /// is gone, or has no `Position`, gives `None`.
    pub fn point_on(&self, world: &World, entity: Entity, offset: Vec2) -> Option<Vec2> {
        let now = world.get::<Position>(entity)?.0;
        let before = self.present.previous.world().get::<Position>(entity).map_or(now, |it| it.0);
        let at = before.lerp(now, self.present.frame.alpha_after(Duration::ZERO)) + offset;
        Some(self.view().to_hud(self.present.view().to_screen(at)))
    }

    /// Uses another viewport for all of this frame, as a setting for the HUD's size would.
    pub fn set_viewport(&mut self, viewport: Viewport) {
        match viewport.check() {
            Ok(()) => {
                let Present { screen, monitor, .. } = &self.present;
                self.tree.view = viewport.on(screen.size(), monitor.safe_area);
            }
            Err(reason) => self.present.faults.report(reason),
        }
    }
}

/// A node that has just been added. Each call says more of it, and [`Node::with`] ends the chain
/// with its children.
///
/// Lengths are in HUD units, up to a million. A number out of range is a fault that names the line,
/// and the nearest one in range is used.
///
/// ```
/// # use engine_core::*;
/// # use engine_hud::*;
/// fn shop(ui: &mut Ui, wares: &[(u32, &str)]) {
///     ui.panel().anchor(Anchor::Right).width(Size::Percent(30.0)).stretch().with(|ui| {
///         for &(id, name) in wares {
///             ui.button(name).key(id).sends_with("buy", id);
///         }
///     });
/// }
/// ```
pub struct Node<'a, 'p> {
    pub(crate) ui: Ui<'a, 'p>,
}

impl<'p> Node<'_, 'p> {
    /// Declares its children.
    pub fn with(mut self, children: impl FnOnce(&mut Ui<'_, 'p>)) {
        children(&mut self.ui);
    }

    /// Tells it from the others of a list, so that focus and state follow it when the list changes.
    /// Call it first. Without a key, a node is known by its line of code and its turn in the loop.
    pub fn key(mut self, key: impl Hash) -> Self {
        let Item { parent, place, .. } = *self.item();
        let id = self.ui.tree.items[parent].id.at(place).keyed(key);
        self.edit(|item| (item.id, item.is_keyed) = (id, true))
    }

    /// Names it for [tests](crate::HudHarness) and debugging.
    pub fn name(self, name: impl Into<Name>) -> Self {
        self.edit(|item| item.name = name.into())
    }

    /// Its own value of a type, which starts as the default and lasts while the node is declared.
    /// Its handlers and painters reach the same one.
    pub fn state<T: Default + Send + 'static>(&mut self) -> &mut T {
        let id = self.item().id;
        self.ui.states.get(id)
    }

    /// Where it was in the last frame, in HUD units.
    pub fn last_rect(&self) -> Option<Rect> {
        self.kept().map(|kept| kept.rect)
    }

    pub(crate) fn item(&mut self) -> &mut Item {
        &mut self.ui.tree.items[self.ui.index]
    }

    pub(crate) fn edit(mut self, change: impl FnOnce(&mut Item)) -> Self {
        change(self.item());
        self
    }

    /// Where it is in the last frame's tree.
    pub(crate) fn last_index(&self) -> Option<usize> {
        self.ui.last.find(self.ui.tree.items[self.ui.index].id)
    }

    pub(crate) fn kept(&self) -> Option<&Kept> {
        Some(&self.ui.last.items[self.last_index()?].kept)
    }

    /// A node's extras are together, since its children come after all of them.
    pub(crate) fn extra(self, extra: Extra) -> Self {
        self.ui.tree.extras.push(extra);
        self.edit(|item| item.extras.end += 1)
    }

    pub(crate) fn text(self, text: impl Display) -> Self {
        let all = &mut self.ui.tree.text;
        let start = all.len();
        // This fails only if `text` does, and then the part written is kept.
        _ = write!(all, "{text}");
        let end = all.len();
        self.edit(|item| item.text = start..end)
    }

    /// Goes on with a child of it.
    #[track_caller]
    pub(crate) fn child(mut self) -> Self {
        self.ui.index = self.ui.tree.add(self.ui.index, Location::caller());
        self.item().layout.gap = self.ui.theme.gap;
        self
    }

    /// Takes it out of the layout, and leaves it no size.
    pub(crate) fn unseen(self) -> Self {
        self.within(Area::Screen).size(0.0, 0.0)
    }

    /// The number, or else the nearest from `least` to the greatest length.
    pub(crate) fn checked(&mut self, what: &str, number: f32, least: f32) -> f32 {
        if (least..=MAX_LENGTH).contains(&number) {
            return number;
        }
        let place = self.item().place;
        self.ui.present.faults.report(format_args!(
            "the HUD node at {place} has {number} for its {what}. Give a number from {least} to \
             {MAX_LENGTH}."
        ));
        if number.is_nan() { least.max(0.0) } else { number.clamp(least, MAX_LENGTH) }
    }
}

impl std::fmt::Debug for Ui<'_, '_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Ui").finish_non_exhaustive()
    }
}

impl std::fmt::Debug for Node<'_, '_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Node").finish_non_exhaustive()
    }
}
