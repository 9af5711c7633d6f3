//! From winit's events to what a tick sees and a surface is asked for.

use std::sync::{Arc, mpsc};
use std::time::Duration;

use engine_core::*;
use winit::dpi::{PhysicalPosition, PhysicalSize};
use winit::event::ElementState::{self, Pressed, Released};
use winit::event::{DeviceId, Ime, MouseScrollDelta, Touch, TouchPhase, WindowEvent};
use winit::keyboard::{KeyCode, ModifiersState, NativeKeyCode, PhysicalKey};

use super::devices::{Devices, Origin};
use crate::live::rig::{Call, Rig, TICK, game};

const DEVICE: DeviceId = DeviceId::dummy();

struct Desk {
    rig: Rig,
    devices: Devices,
    seen: mpsc::Receiver<(Input, Vec2)>,
    /// Given to the events that follow.
    time: Duration,
}

impl Desk {
    fn new(game: Game) -> Self {
        let (sender, seen) = mpsc::channel();
        let game = game.system(Phase::Input, move |_, ctx| {
            sender.send((ctx.input.clone(), ctx.screen.size())).unwrap();
        });
        let rig = Rig::new(game, None);
        Self { devices: Devices::new(Arc::clone(&rig.link)), rig, seen, time: Duration::ZERO }
    }

    fn send(&mut self, event: WindowEvent) {
        self.devices.window_event(&event, self.time);
    }

    fn resize(&mut self, width: u32, height: u32) {
        self.send(WindowEvent::Resized(PhysicalSize::new(width, height)));
    }

    fn point(&mut self, x: f64, y: f64) {
        self.send(WindowEvent::CursorMoved { device_id: DEVICE, position: (x, y).into() });
    }

    fn left_button(&mut self, state: ElementState) {
        let button = winit::event::MouseButton::Left;
        self.send(WindowEvent::MouseInput { device_id: DEVICE, state, button });
    }

    fn touch(&mut self, id: u64, phase: TouchPhase, x: f64, y: f64) {
        let location = PhysicalPosition::new(x, y);
        self.send(WindowEvent::Touch(Touch {
            device_id: DEVICE,
            phase,
            location,
            force: None,
            id,
        }));
    }

    /// winit lets nobody else build a keyboard event.
    fn key(&mut self, code: KeyCode, state: ElementState, origin: Origin) {
        self.devices.key(code.into(), state, origin, None, self.time);
    }

    fn strike(&mut self, code: KeyCode, origin: Origin, text: &str) {
        self.devices.key(code.into(), Pressed, origin, Some(text), self.time);
    }

    fn typed(&mut self) -> String {
        self.tick().0.typed().collect()
    }

    /// The input and the screen's size, as the next tick sees them.
    fn tick(&mut self) -> (Input, Vec2) {
        self.rig.pass(TICK);
        self.seen.try_recv().unwrap()
    }
}

fn actions(input: &Input) -> Vec<(PointerId, PointerAction)> {
    input.pointer_events().iter().map(|event| (event.id, event.action)).collect()
}

#[test]
fn display_scale_sizes_the_surface_and_places_the_pointer_even_when_it_changes() {
    let (mut desk, logical) = (Desk::new(game()), vec2(800.0, 600.0));
    for (scale, surface) in [(1.5, uvec2(1200, 900)), (2.0, uvec2(1600, 1200))] {
        desk.devices.rescale(scale);
        assert_eq!(desk.tick().1, logical, "before the system has resized the window");
        desk.resize(surface.x, surface.y);
        desk.point(400.0 * scale, 300.0 * scale);
        let (input, screen) = desk.tick();
        assert_eq!((input.mouse(), screen), (vec2(400.0, 300.0), logical));
        let tick = desk.rig.link.handle.status().tick;
        assert_eq!(desk.rig.paint(), [Call::Configure(surface), Call::Show { tick, logical }]);
    }
}

#[test]
fn an_oversize_window_is_drawn_smaller_and_pointers_stay_right() {
    let (mut desk, logical) = (Desk::new(game()), vec2(4480.0, 2520.0));
    desk.resize(4480, 2520);
    let surface = Call::Configure(uvec2(4096, 2304));
    assert_eq!(desk.rig.paint(), [surface, Call::Show { tick: 0, logical }]);
    desk.point(4400.0, 1260.0);
    let (input, screen) = desk.tick();
    assert_eq!((input.mouse(), screen), (vec2(4400.0, 1260.0), logical));
}

#[test]
fn a_pointer_lands_on_what_is_displayed_though_the_camera_has_moved_on() {
    let game =
        game().on_start(|world, _| _ = world.spawn((Position(Vec2::ZERO), Camera::default())));
    let mut desk = Desk::new(game.system(Phase::Late, |world, _| {
        world.query::<&mut Position>().for_each(|camera| camera.x += 1000.0);
    }));
    desk.rig.paint();
    desk.tick();
    desk.point(410.0, 300.0);
    assert_eq!(desk.tick().0.mouse(), vec2(10.0, 0.0));
}

#[test]
fn losing_focus_releases_everything_once_and_refocus_presses_nothing() {
    let buttons: [Button; 3] = [Key::D.into(), Key::AltLeft.into(), MouseButton::Left.into()];
    let states =
        |input: Input| buttons.map(|it| (input.pressed(it), input.held(it), input.released(it)));
    let mut desk = Desk::new(game());
    desk.key(KeyCode::KeyD, Pressed, Origin::Finger);
    desk.key(KeyCode::AltLeft, Pressed, Origin::Finger);
    desk.left_button(Pressed);
    assert_eq!(states(desk.tick().0), [(true, true, false); 3]);

    desk.send(WindowEvent::Focused(false));
    assert_eq!(states(desk.tick().0), [(false, false, true); 3]);
    assert_eq!(states(desk.tick().0), [(false, false, false); 3]);

    // They are all still down when the focus returns, and D repeats.
    desk.send(WindowEvent::Focused(true));
    desk.key(KeyCode::KeyD, Pressed, Origin::Focus);
    desk.key(KeyCode::AltLeft, Pressed, Origin::Focus);
    desk.key(KeyCode::KeyD, Pressed, Origin::Finger);
    desk.key(KeyCode::KeyD, Pressed, Origin::Repeat);
    assert_eq!(states(desk.tick().0), [(false, false, false); 3]);
    desk.key(KeyCode::KeyD, Released, Origin::Finger);
    desk.key(KeyCode::AltLeft, Released, Origin::Finger);
    desk.left_button(Released);
    assert_eq!(states(desk.tick().0), [(false, false, false); 3]);

    desk.key(KeyCode::KeyD, Pressed, Origin::Finger);
    assert!(desk.tick().0.pressed(Key::D));
}

#[test]
fn of_two_fingers_the_first_keeps_its_id_and_cancelling_it_is_no_tap() {
    let (first, second) = (PointerId::Touch(7), PointerId::Touch(3));
    let down = |input: &Input| Vec::from_iter(input.pointers().iter().map(|it| (it.id, it.at)));
    let mut desk = Desk::new(game());
    desk.devices.rescale(2.0);
    desk.touch(7, TouchPhase::Started, 200.0, 100.0);
    desk.touch(3, TouchPhase::Started, 600.0, 100.0);
    assert_eq!(down(&desk.tick().0), [(first, vec2(100.0, 50.0)), (second, vec2(300.0, 50.0))]);

    desk.touch(3, TouchPhase::Ended, 600.0, 100.0);
    let input = desk.tick().0;
    assert_eq!(down(&input), [(first, vec2(100.0, 50.0))]);
    assert_eq!(actions(&input), [(second, PointerAction::End), (second, PointerAction::Tap)]);

    desk.touch(7, TouchPhase::Cancelled, 200.0, 100.0);
    let input = desk.tick().0;
    assert_eq!((down(&input), actions(&input)), (vec![], vec![(first, PointerAction::Cancel)]));
}

#[test]
fn events_within_one_tick_keep_their_own_times() {
    let mut desk = Desk::new(game());
    let times = [3, 7, 12].map(Duration::from_millis);
    for (time, phase) in
        times.into_iter().zip([TouchPhase::Started, TouchPhase::Moved, TouchPhase::Ended])
    {
        desk.time = time;
        desk.touch(1, phase, if phase == TouchPhase::Started { 0.0 } else { 50.0 }, 0.0);
    }
    let input = desk.tick().0;
    assert_eq!(Vec::from_iter(input.pointer_events().iter().map(|event| event.time)), times);
    assert_eq!(input.pointer_events()[1].delta, vec2(50.0, 0.0));
}

#[test]
fn a_touchpad_scrolls_a_notch_for_every_40_logical_pixels() {
    let mut desk = Desk::new(game());
    desk.devices.rescale(2.0);
    let delta = MouseScrollDelta::PixelDelta((-40.0, 160.0).into());
    desk.send(WindowEvent::MouseWheel { device_id: DEVICE, delta, phase: TouchPhase::Moved });
    assert_eq!(desk.tick().0.wheel(), vec2(0.5, 2.0));
}

#[test]
fn keys_type_only_when_asked_to_and_not_as_shortcuts() {
    let mut desk = Desk::new(game());
    desk.strike(KeyCode::KeyA, Origin::Finger, "a");
    assert_eq!(desk.typed(), "");

    desk.devices.set_typing(true, desk.time);
    desk.strike(KeyCode::KeyA, Origin::Repeat, "a");
    desk.strike(KeyCode::IntlYen, Origin::Finger, "¥");
    desk.strike(KeyCode::Enter, Origin::Finger, "\r");
    let input = desk.tick().0;
    assert_eq!(String::from_iter(input.typed()), "a¥");
    assert!(input.repeated(Key::A) && !input.pressed(Key::A) && input.pressed(Key::Enter));

    let (control, alt) = (ModifiersState::CONTROL, ModifiersState::ALT);
    for (held, typed) in [(control, ""), (ModifiersState::SUPER, ""), (control | alt, "@")] {
        desk.send(WindowEvent::ModifiersChanged(held.into()));
        desk.strike(KeyCode::KeyQ, Origin::Finger, "@");
        assert_eq!(desk.typed(), typed);
    }
}

#[test]
fn a_draft_releases_the_keys_that_are_down_but_for_modifiers() {
    let mut desk = Desk::new(game());
    desk.devices.set_typing(true, desk.time);
    for key in [KeyCode::KeyW, KeyCode::ShiftLeft] {
        desk.devices.key(PhysicalKey::Code(key), Pressed, Origin::Finger, None, desk.time);
    }
    assert!(desk.tick().0.held(Key::W));
    desk.send(WindowEvent::Ime(Ime::Preedit("に".into(), None)));
    let input = desk.tick().0;
    assert!(input.released(Key::W) && input.held(Key::ShiftLeft));
}

#[test]
fn an_input_method_shows_a_draft_keeps_its_keys_and_commits_once() {
    let draft = |text: &str, cursor| WindowEvent::Ime(Ime::Preedit(text.into(), cursor));
    let mut desk = Desk::new(game());
    desk.devices.set_typing(true, desk.time);
    // A cursor inside a character is no reason to lose the draft.
    desk.send(draft("にほ", Some((1, 1))));
    desk.strike(KeyCode::KeyN, Origin::Finger, "n");
    desk.strike(KeyCode::Enter, Origin::Finger, "\r");
    let input = desk.tick().0;
    assert_eq!((input.draft(), input.typed().count(), input.any_pressed()), ("にほ", 0, false));

    desk.send(draft("", None));
    desk.send(WindowEvent::Ime(Ime::Commit("日本".into())));
    let input = desk.tick().0;
    assert_eq!((input.draft(), String::from_iter(input.typed())), ("", "日本".into()));

    desk.send(draft("ご", None));
    desk.devices.set_typing(false, desk.time);
    desk.strike(KeyCode::KeyW, Origin::Finger, "w");
    let input = desk.tick().0;
    assert_eq!((input.draft(), input.typed().count(), input.held(Key::W)), ("", 0, true));
}

#[test]
fn a_touchpad_pinches_about_the_mouse() {
    let (mut desk, device_id, phase) = (Desk::new(game()), DEVICE, TouchPhase::Moved);
    desk.point(30.0, 40.0);
    for delta in [0.5, f64::NAN, 1.0] {
        desk.send(WindowEvent::PinchGesture { device_id, delta, phase });
    }
    desk.send(WindowEvent::RotationGesture { device_id, delta: -90.0, phase });
    let Pinch { scale, rotation, center, .. } = desk.tick().0.pinch().unwrap();
    assert_eq!((scale, rotation, center), (3.0, std::f32::consts::FRAC_PI_2, vec2(30.0, 40.0)));
}

#[test]
fn text_entry_ends_at_a_restore_or_a_swap_unless_it_is_asked_for_again() {
    const ON: TextEntry = TextEntry::on(Rect { min: Vec2::ZERO, max: Vec2::ONE });
    let asks_from = |first: u64| {
        Game::new("Name").system(Phase::Update, move |_, ctx| {
            (ctx.time.tick() >= first).then(|| ctx.outbox.send(ON));
        })
    };
    let mut entry = super::typing::Entry::default();
    let mut told = |game_loop: &mut GameLoop, then: &dyn Fn(&mut GameLoop)| {
        let mut told = Vec::new();
        game_loop.step();
        then(game_loop);
        entry.follow(game_loop, |request| told.push(request));
        told
    };
    let game_loop = &mut GameLoop::new(asks_from(2)).unwrap();
    let start = game_loop.simulation().snapshot();
    assert_eq!([(); 3].map(|()| told(game_loop, &|_| {})), [vec![], vec![ON], vec![]]);
    assert_eq!(told(game_loop, &|it| it.simulation_mut().restore(&start)), [TextEntry::Off]);
    assert_eq!([(); 2].map(|()| told(game_loop, &|_| {})), [vec![], vec![ON]]);

    game_loop.swap(asks_from(1)).unwrap();
    assert_eq!([(); 2].map(|()| told(game_loop, &|_| {})), [vec![TextEntry::Off, ON], vec![]]);
    game_loop.swap(asks_from(9)).unwrap();
    assert_eq!(told(game_loop, &|_| {}), [TextEntry::Off]);
}

#[test]
fn androids_back_button_and_the_return_of_ios_are_keys() {
    let mut desk = Desk::new(game());
    let mut press = |code, text| {
        let key = PhysicalKey::Unidentified(code);
        desk.devices.key(key, Pressed, Origin::Finger, text, Duration::ZERO);
        desk.devices.key(key, Released, Origin::Finger, None, Duration::ZERO);
        let input = desk.tick().0;
        [Key::Back, Key::Enter].map(|key| (input.pressed(key), input.held(key)))
    };
    let (struck, idle) = ((true, false), (false, false));
    assert_eq!(press(NativeKeyCode::Android(4), None), [struck, idle]);
    assert_eq!(press(NativeKeyCode::Unidentified, Some("\n")), [idle, struck]);
    assert_eq!(press(NativeKeyCode::Xkb(4), Some("a")), [idle, idle]);
}
