//! The mouse and fingers: what they hit, and who holds them through a drag.

use engine_core::{InputEvent, MouseButton, PlayerId, PointerId, Rect, Vec2};

use super::{EventKind, Route};
use crate::HudSound;
use crate::tree::{Id, Item, Probe, Role, Tree};

/// A mouse and as many fingers as the game follows.
pub(super) const MAX_GRIPS: usize = 17;

/// A pointer that came down on the HUD. The game hears nothing of it until it lifts.
#[derive(Clone, Copy)]
pub(super) struct Grip {
    pointer: PointerId,
    pub(super) player: PlayerId,
    /// `None` once that node has lost it.
    pub(super) node: Option<Id>,
    /// In HUD units.
    from: Vec2,
    at: Vec2,
    /// Whether a node has captured it from a child, so that it clicks nothing.
    was_taken: bool,
}

impl Grip {
    /// A button lets go when the pointer leaves it, and a slider does not.
    pub(super) fn presses(&self, item: &Item) -> bool {
        self.node == Some(item.id) && (item.role != Role::Button || covers(item.visible(), self.at))
    }
}

/// Of two nodes that touch, a point on the line is in one.
fn covers(rect: Rect, point: Vec2) -> bool {
    (rect.min.cmple(point) & point.cmplt(rect.max)).all()
}

fn probe(pointer: PointerId) -> Probe {
    if pointer == PointerId::Mouse { Probe::Mouse } else { Probe::Finger }
}

impl Tree {
    /// The topmost solid node at a point, or else the modal one.
    pub(crate) fn hit(&self, point: Vec2, probe: Probe) -> Option<usize> {
        let is_hit =
            |item: &Item| item.is_solid && probe <= item.stops && covers(item.visible(), point);
        self.scope().rfind(|&index| is_hit(&self.items[index])).or(self.modal)
    }
}

impl Route<'_> {
    pub(super) fn mouse_move(&mut self, to: Vec2) -> bool {
        self.router.mouse = Some(to);
        let before = self.router.hovered;
        let is_new = self.hover().filter(|&at| Some(self.tree.items[at].id) != before);
        if is_new.is_some_and(|at| self.tree.items[at].is_focusable()) {
            self.router.play(HudSound::Focus);
        }
        let is_hidden = self.drag(PointerId::Mouse, to) || self.hides_mouse();
        self.router.hidden_move = is_hidden.then_some(self.player);
        is_hidden
    }

    /// Merely passing over the HUD does not, so that aiming goes on.
    fn hides_mouse(&self) -> bool {
        self.holds_mouse() || (self.tree.modal.is_some() && !self.router.game_has_mouse)
    }

    fn holds_mouse(&self) -> bool {
        self.router.grips.iter().any(|grip| grip.pointer == PointerId::Mouse)
    }

    /// Nodes move under a still mouse, and the game must learn where a hidden one ended up.
    pub(super) fn sync_mouse(&mut self) {
        self.hover();
        if !self.hides_mouse()
            && let Some((player, at)) = self.router.hidden_move.take().zip(self.router.mouse)
        {
            self.relay.input(player, InputEvent::MouseMove(at));
        }
    }

    fn hover(&mut self) -> Option<usize> {
        let at = self.router.mouse.filter(|_| !self.router.game_has_mouse);
        let hit = at.and_then(|at| self.tree.hit(self.tree.view.to_hud(at), Probe::Mouse));
        let held = self.router.grips.iter().find(|grip| grip.pointer == PointerId::Mouse);
        let hit =
            hit.filter(|&at| held.is_none_or(|grip| grip.node == Some(self.tree.items[at].id)));
        self.router.hovered = hit.map(|at| self.tree.items[at].id);
        hit
    }

    pub(super) fn mouse_down(&mut self) -> bool {
        let is_taken = self.router.mouse.is_some_and(|at| self.come_down(PointerId::Mouse, at));
        self.router.game_has_mouse = !is_taken && self.tree.modal.is_none();
        is_taken
    }

    pub(super) fn mouse_up(&mut self) -> bool {
        self.router.game_has_mouse = false;
        let is_taken = self.lift(PointerId::Mouse, self.router.mouse);
        self.sync_mouse();
        is_taken
    }

    /// If the mouse is over the HUD, bubbles an event from there and says who stopped it.
    pub(super) fn under_mouse(&mut self, kind: EventKind<'_>) -> Option<Option<usize>> {
        let hit = self.tree.hit(self.tree.view.to_hud(self.router.mouse?), Probe::Wheel)?;
        Some(self.bubble(hit, kind))
    }

    pub(super) fn press_under_mouse(&mut self, button: MouseButton) -> bool {
        let Some(taker) = self.under_mouse(EventKind::Press(button.into())) else { return false };
        self.hold(button.into(), taker);
        true
    }

    pub(super) fn come_down(&mut self, pointer: PointerId, on_screen: Vec2) -> bool {
        // The same pointer twice means that its end was lost.
        self.lift(pointer, None);
        self.router.is_pointing = true;
        let at = self.tree.view.to_hud(on_screen);
        let hit = self.tree.hit(at, probe(pointer));
        self.focus_by_pointer(hit);
        let Some(hit) = hit else { return false };
        if self.router.grips.len() < MAX_GRIPS {
            let node = Some(self.tree.items[hit].id);
            self.router.grips.push(Grip {
                pointer,
                player: self.player,
                node,
                from: at,
                at,
                was_taken: false,
            });
            self.bubble(hit, EventKind::Down { pointer, at });
        }
        true
    }

    fn grip(&self, pointer: PointerId) -> Option<usize> {
        self.router.grips.iter().position(|it| (it.pointer, it.player) == (pointer, self.player))
    }

    fn holder(&self, grip: Grip) -> Option<usize> {
        self.tree.find(grip.node?)
    }

    pub(super) fn drag(&mut self, pointer: PointerId, on_screen: Vec2) -> bool {
        let Some(place) = self.grip(pointer) else { return false };
        let (grip, at) = (self.router.grips[place], self.tree.view.to_hud(on_screen));
        self.router.grips[place].at = at;
        if let Some(node) = self.holder(grip).filter(|_| at != grip.at) {
            self.bubble(
                node,
                EventKind::Drag { pointer, at, delta: at - grip.at, from: grip.from },
            );
        }
        true
    }

    /// With no position, it is cancelled.
    pub(super) fn lift(&mut self, pointer: PointerId, on_screen: Option<Vec2>) -> bool {
        on_screen.inspect(|&at| _ = self.drag(pointer, at));
        let Some(place) = self.grip(pointer) else { return false };
        let grip = self.router.grips.remove(place);
        let Some(node) = self.holder(grip) else { return true };
        if on_screen.is_none() {
            self.bubble(node, EventKind::Cancel { pointer });
            return true;
        }
        self.bubble(node, EventKind::Up { pointer, at: grip.at });
        let hit = self.tree.hit(grip.at, probe(pointer));
        let is_on_it = hit.is_some_and(|at| self.tree.subtree(node).contains(&at));
        if is_on_it && !grip.was_taken {
            self.bubble(node, EventKind::Click);
        }
        true
    }

    pub(super) fn capture(&mut self, pointer: PointerId, by: usize) {
        let Some(place) = self.grip(pointer) else { return };
        let Some(loser) = self.holder(self.router.grips[place]).filter(|&it| it != by) else {
            return;
        };
        let grip = &mut self.router.grips[place];
        (grip.node, grip.was_taken) = (Some(self.tree.items[by].id), true);
        self.bubble_below(loser, Some(by), EventKind::Cancel { pointer });
    }

    /// The pointers stay the HUD's until they lift, so the game sees no half of a gesture.
    pub(super) fn cancel_grips(&mut self, is_lost: impl Fn(&Grip) -> bool) {
        for place in 0..self.router.grips.len() {
            let grip = self.router.grips[place];
            if let Some(node) = self.holder(grip).filter(|_| is_lost(&grip)) {
                (self.router.grips[place].node, self.player) = (None, grip.player);
                self.bubble(node, EventKind::Cancel { pointer: grip.pointer });
            }
        }
    }

    /// For when no release will come.
    pub(super) fn drop_grips(&mut self) {
        let player = self.player;
        self.cancel_grips(|grip| grip.player == player);
        self.router.grips.retain(|grip| grip.player != player);
        self.router.game_has_mouse = false;
    }
}
