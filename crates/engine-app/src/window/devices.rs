//! Turns the window's events into the game's input, in logical pixels.

use std::mem;
use std::sync::Arc;
use std::time::Duration;

use engine_core::{InputEvent, Key, MouseButton, PlayerId, Vec2, uvec2, vec2};
use winit::dpi::{PhysicalPosition, PhysicalSize};
use winit::event::{
    DeviceEvent, ElementState, KeyEvent, MouseScrollDelta, Touch, TouchPhase, WindowEvent,
};
use winit::keyboard::{NativeKeyCode, PhysicalKey};

use super::keys;
use super::typing::Typing;
use crate::input::NOTCH;
use crate::live::{Link, Viewport};

/// `KeyEvent.KEYCODE_BACK`, for which winit has no physical key.
const ANDROID_BACK: u32 = 4;

const MODIFIERS: [Key; 8] = {
    use Key::*;
    [ShiftLeft, ShiftRight, ControlLeft, ControlRight, AltLeft, AltRight, SuperLeft, SuperRight]
};

/// Where a key's event came from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    Finger,
    Repeat,
    /// Made up by winit, for each key that is down as the focus comes or goes.
    Focus,
}

pub(super) struct Devices {
    link: Arc<Link>,
    /// Keys that went down in another window. On X11 their first repeat looks like a press.
    foreign: Vec<Key>,
    /// Those that the game holds to be down, but for modifiers. macOS drops their releases while an
    /// input method composes.
    down: Vec<Key>,
    /// While a button is down, the mouse is followed outside the window too.
    dragging: Vec<MouseButton>,
    /// X11 reports some wheels as buttons, and winit then scrolls on the release too.
    wheel_released: bool,
    typing: Typing,
}

impl Devices {
    pub(super) fn new(link: Arc<Link>) -> Self {
        let (foreign, down, dragging, typing) = Default::default();
        Self { link, foreign, down, dragging, wheel_released: false, typing }
    }

    /// `time` is counted from the start of the game.
    pub(super) fn window_event(&mut self, event: &WindowEvent, time: Duration) {
        let input = match *event {
            WindowEvent::Resized(size) => return self.resize(size),
            WindowEvent::ScaleFactorChanged { scale_factor, .. } => {
                return self.rescale(scale_factor);
            }
            WindowEvent::Occluded(occluded) => return self.link.set_occluded(occluded),
            WindowEvent::Focused(false) => {
                self.forget_held();
                Some(InputEvent::FocusLost)
            }
            WindowEvent::KeyboardInput { ref event, is_synthetic, .. } => {
                let KeyEvent { physical_key, state, repeat, .. } = *event;
                let origin = if repeat { Origin::Repeat } else { Origin::Finger };
                let origin = if is_synthetic { Origin::Focus } else { origin };
                return self.key(physical_key, state, origin, event.text.as_deref(), time);
            }
            WindowEvent::ModifiersChanged(modifiers) => {
                self.typing.modifiers = modifiers.state();
                None
            }
            WindowEvent::Ime(ref event) => {
                let input = self.typing.input_method(event);
                while self.typing.is_composing()
                    && let Some(key) = self.down.pop()
                {
                    self.send(Some(InputEvent::KeyUp(key)), time);
                }
                input
            }
            // winit may give NaN, and its degrees go anticlockwise.
            WindowEvent::PinchGesture { delta, .. } => pinch(1.0 + delta as f32, 0.0),
            WindowEvent::RotationGesture { delta, .. } => pinch(1.0, -delta.to_radians()),
            WindowEvent::CursorMoved { position, .. } => self.cursor(position),
            WindowEvent::MouseInput { state, button, .. } => {
                keys::mouse_button(button).map(|button| self.button(button, state))
            }
            WindowEvent::MouseWheel { delta, .. } => self.wheel(delta),
            WindowEvent::Touch(touch) => Some(self.touch(touch)),
            _ => None,
        };
        self.send(input, time);
    }

    /// A raw event comes just before the window's own.
    pub(super) fn device_event(&mut self, event: &DeviceEvent) {
        if let DeviceEvent::Button { button: 4..=7, state } = *event {
            self.wheel_released = cfg!(target_os = "linux") && !state.is_pressed();
        }
    }

    /// For when no release will come of what is down.
    pub(super) fn forget_held(&mut self) {
        self.foreign.clear();
        self.down.clear();
        self.dragging.clear();
        self.typing.lose_focus();
    }

    pub(super) fn is_typing(&self) -> bool {
        self.typing.is_on
    }

    fn resize(&self, size: PhysicalSize<u32>) {
        let physical = uvec2(size.width, size.height);
        self.link.set_viewport(Viewport { physical, ..self.link.viewport() });
    }

    /// Expects the resize that follows, so that no tick sees the old pixels at the new scale.
    pub(super) fn rescale(&self, scale: f64) {
        self.link.set_viewport(self.link.viewport().rescaled(scale));
    }

    /// Returns whether that changed anything.
    pub(super) fn set_typing(&mut self, is_on: bool, time: Duration) -> bool {
        let changes = self.typing.is_on != is_on;
        let end_of_draft = self.typing.switch(is_on);
        self.send(end_of_draft, time);
        changes
    }

    fn send(&self, input: Option<InputEvent>, time: Duration) {
        if let Some(input) = input {
            self.link.handle.input_at(PlayerId::default(), input, time);
        }
    }

    fn logical(&self, position: PhysicalPosition<f64>) -> Vec2 {
        self.link.viewport().to_logical(position.x, position.y)
    }

    pub(super) fn key(
        &mut self,
        key: PhysicalKey,
        state: ElementState,
        origin: Origin,
        text: Option<&str>,
        time: Duration,
    ) {
        // One that the engine has no name for can still type.
        let key = match key {
            PhysicalKey::Code(code) => keys::key(code),
            PhysicalKey::Unidentified(NativeKeyCode::Android(ANDROID_BACK)) => Some(Key::Back),
            // The keyboard of iOS types its Return as text, and the release has none to know it by.
            PhysicalKey::Unidentified(_) if text == Some("\n") => {
                self.send(Some(InputEvent::KeyDown(Key::Enter)), time);
                return self.send(Some(InputEvent::KeyUp(Key::Enter)), time);
            }
            PhysicalKey::Unidentified(_) => None,
        };
        if !state.is_pressed() {
            self.foreign.retain(|&other| Some(other) != key);
            self.down.retain(|&other| Some(other) != key);
            return self.send(key.map(InputEvent::KeyUp), time);
        }
        let is_foreign = key.is_some_and(|key| self.foreign.contains(&key));
        if origin == Origin::Focus {
            self.foreign.extend(key.filter(|_| !is_foreign));
        } else if !is_foreign && !self.typing.is_composing() {
            let press =
                if origin == Origin::Repeat { InputEvent::KeyRepeat } else { InputEvent::KeyDown };
            self.down
                .extend(key.filter(|key| !MODIFIERS.contains(key) && !self.down.contains(key)));
            self.send(key.map(press), time);
            self.send(text.and_then(|text| self.typing.key(key, text)), time);
        }
    }

    /// X11 says where the mouse is whenever the focus comes, even if it is over another window.
    fn cursor(&self, position: PhysicalPosition<f64>) -> Option<InputEvent> {
        let (at, size) = (self.logical(position), self.link.viewport().logical());
        let inside = at.cmpge(Vec2::ZERO).all() && at.cmplt(size).all();
        (inside || !self.dragging.is_empty()).then_some(InputEvent::MouseMove(at))
    }

    fn button(&mut self, button: MouseButton, state: ElementState) -> InputEvent {
        self.dragging.retain(|&other| other != button);
        if !state.is_pressed() {
            return InputEvent::MouseUp(button);
        }
        self.dragging.push(button);
        InputEvent::MouseDown(button)
    }

    fn wheel(&mut self, delta: MouseScrollDelta) -> Option<InputEvent> {
        let notches = match delta {
            MouseScrollDelta::LineDelta(x, y) => vec2(x, y),
            MouseScrollDelta::PixelDelta(pixels) => self.logical(pixels) / NOTCH,
        };
        // winit's +x is a scroll to the left.
        let notches = vec2(-notches.x, notches.y);
        (!mem::take(&mut self.wheel_released)).then_some(InputEvent::Wheel(notches))
    }

    fn touch(&self, Touch { id, phase, location, .. }: Touch) -> InputEvent {
        let at = self.logical(location);
        match phase {
            TouchPhase::Started => InputEvent::TouchStart { id, at },
            TouchPhase::Moved => InputEvent::TouchMove { id, at },
            TouchPhase::Ended => InputEvent::TouchEnd { id, at },
            TouchPhase::Cancelled => InputEvent::TouchCancel { id },
        }
    }
}

fn pinch(scale: f32, rotation: f32) -> Option<InputEvent> {
    (scale > 0.0 && rotation.is_finite()).then_some(InputEvent::Pinch { scale, rotation })
}
