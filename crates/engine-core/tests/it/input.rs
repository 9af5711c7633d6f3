use engine_core::InputEvent::*;
use engine_core::PointerAction::*;
use engine_core::*;

use crate::support::*;

/// A loop that writes down the input of each tick.
pub(crate) struct Rig(pub(crate) GameLoop);

impl Rig {
    fn new() -> Self {
        Self::of(game())
    }

    pub(crate) fn of(game: Game) -> Self {
        Self(running(game.system(Phase::Input, |world, ctx| note(world, ctx.players.to_vec()))))
    }

    pub(crate) fn send(&self, events: &[InputEvent]) {
        events.iter().cloned().for_each(|event| self.0.handle().input(event));
    }

    /// The first player's input in each tick of a frame.
    fn frame(&mut self, milliseconds: u64) -> Vec<Input> {
        let ticks = self.0.advance(ms(milliseconds)).ticks as usize;
        let all = notes::<Vec<Input>>(self.0.simulation());
        all[all.len() - ticks..].iter().map(|players| players[0].clone()).collect()
    }

    pub(crate) fn tick(&mut self, events: &[InputEvent]) -> Input {
        self.send(events);
        self.frame(10).remove(0)
    }
}

fn actions(input: &Input) -> Vec<PointerAction> {
    input.pointer_events().iter().map(|event| event.action).collect()
}

const HERE: Vec2 = vec2(100.0, 100.0);

#[test]
fn an_edge_is_seen_by_exactly_one_tick_and_moves_add_up() {
    let mut rig = Rig::new();
    rig.tick(&[MouseMove(HERE)]);
    rig.send(&[
        KeyDown(Key::Space),
        KeyUp(Key::Space),
        MouseMove(vec2(110.0, 100.0)),
        Wheel(Vec2::Y),
    ]);
    assert!(rig.frame(1).is_empty());
    rig.send(&[MouseMove(vec2(118.0, 100.0)), Wheel(Vec2::Y)]);
    assert!(rig.frame(1).is_empty());
    let ticks = rig.frame(30).into_iter().map(|input| {
        let edges = [input.pressed(Key::Space), input.released(Key::Space), input.held(Key::Space)];
        (edges, input.mouse_delta().x, input.wheel().y, input.mouse().x)
    });
    let quiet = ([false; 3], 0.0, 0.0, 118.0);
    assert_eq!(Vec::from_iter(ticks), [([true, true, false], 18.0, 2.0, 118.0), quiet, quiet]);
}

#[test]
fn key_repeat_is_no_press_and_buttons_do_not_share_bits() {
    let mut rig = Rig::new();
    assert!(rig.tick(&[KeyDown(Key::A), KeyDown(Key::NumpadEnter)]).pressed(Key::NumpadEnter));
    let input = rig.tick(&[KeyDown(Key::A), KeyUp(Key::B)]);
    assert!(input.held(Key::A) && !input.held(MouseButton::Left));
    assert!(!input.any_pressed() && !input.released(Key::B));
}

#[test]
fn losing_focus_releases_everything_once_and_taps_nothing() {
    let mut rig = Rig::new();
    let buttons: [Button; 3] = [Key::D.into(), Key::AltLeft.into(), MouseButton::Left.into()];
    rig.tick(&[KeyDown(Key::D), KeyDown(Key::AltLeft), MouseDown(MouseButton::Left)]);
    let lost = rig.tick(&[FocusLost]);
    assert!(buttons.iter().all(|&button| lost.released(button) && !lost.held(button)));
    assert_eq!((actions(&lost), lost.pointers()), (vec![Cancel], &[][..]));

    let later = rig.tick(&[KeyUp(Key::AltLeft), MouseUp(MouseButton::Left)]);
    assert!(buttons.iter().all(|&button| !later.released(button) && !later.pressed(button)));
    assert_eq!(actions(&later), []);
}

#[test]
fn two_fingers_keep_their_ids_and_a_cancelled_one_does_not_tap() {
    let (mut rig, there) = (Rig::new(), vec2(300.0, 50.0));
    let both = rig.tick(&[TouchStart { id: 8, at: HERE }, TouchStart { id: 3, at: there }]);
    let down = |input: &Input| Vec::from_iter(input.pointers().iter().map(|p| (p.id, p.at)));
    assert_eq!(down(&both), [(PointerId::Touch(8), HERE), (PointerId::Touch(3), there)]);

    let one = rig.tick(&[TouchEnd { id: 3, at: there }]);
    assert_eq!(down(&one), [(PointerId::Touch(8), HERE)]);
    assert_eq!(Vec::from_iter(one.taps()), [there]);

    let none = rig.tick(&[TouchCancel { id: 8 }]);
    assert_eq!((down(&none), actions(&none)), (vec![], vec![Cancel]));
}

#[test]
fn a_drag_gives_deltas_and_times_and_is_no_tap_even_if_it_returns() {
    let mut rig = Rig::new();
    let away = HERE + vec2(30.0, -4.0);
    let events = [
        TouchStart { id: 1, at: HERE },
        TouchMove { id: 1, at: away },
        TouchEnd { id: 1, at: HERE },
    ];
    for (event, time) in events.into_iter().zip([2, 5, 9]) {
        rig.0.handle().input_at(PlayerId(0), event, ms(time));
    }
    let input = rig.tick(&[]);
    let seen = input.pointer_events().iter().map(|event| (event.action, event.delta.x, event.time));
    let expected =
        [(Start, 0.0, ms(2)), (Move, 30.0, ms(5)), (Move, -30.0, ms(9)), (End, 0.0, ms(9))];
    assert_eq!(Vec::from_iter(seen), expected);
}

#[test]
fn a_long_press_fires_once_after_half_a_second_and_then_is_no_tap() {
    let mut rig = Rig::new();
    rig.send(&[TouchStart { id: 1, at: HERE }, TouchMove { id: 1, at: HERE + 3.0 }]);
    let ticks = Vec::from_iter((0..4).flat_map(|_| rig.frame(250)));
    let fired = Vec::from_iter((0..100).filter(|&tick| ticks[tick].long_presses().count() > 0));
    assert_eq!(fired, [50]);
    assert_eq!(ticks[50].pointer_events()[0].time, ms(500));
    assert_eq!(actions(&rig.tick(&[TouchEnd { id: 1, at: HERE + 3.0 }])), [End]);
}

#[test]
fn a_press_held_through_a_pause_is_long_though_no_tick_ran() {
    let mut rig = Rig::new();
    rig.0.handle().input_at(PlayerId(0), MouseDown(MouseButton::Left), ms(0));
    rig.0.handle().input_at(PlayerId(0), MouseUp(MouseButton::Left), ms(900));
    assert_eq!(actions(&rig.tick(&[])), [Start, LongPress, End]);
}

#[test]
fn a_release_outside_the_window_counts() {
    let (mut rig, outside) = (Rig::new(), vec2(-40.0, 900.0));
    rig.tick(&[MouseMove(HERE), MouseDown(MouseButton::Left)]);
    let input = rig.tick(&[MouseMove(outside), MouseUp(MouseButton::Left)]);
    assert!(input.released(MouseButton::Left) && input.pointers().is_empty());
    assert_eq!((actions(&input), input.pointer_events()[1].at), (vec![Move, End], outside));
}

#[test]
fn players_have_their_own_input_in_the_order_of_their_ids() {
    let mut rig = Rig::new();
    rig.0.handle().input_at(PlayerId(7), KeyDown(Key::A), ms(0));
    rig.0.handle().input_at(PlayerId(2), KeyDown(Key::B), ms(0));
    rig.tick(&[]);
    let players = notes::<Vec<Input>>(rig.0.simulation()).remove(0);
    let held = players.iter().map(|input| (input.player().0, input.axis(Key::A, Key::B)));
    assert_eq!(Vec::from_iter(held), [(0, 0.0), (2, 1.0), (7, -1.0)]);
}

fn zoomed_in(world: &mut World, _: &mut Ctx) {
    world.spawn((Position(vec2(1000.0, 0.0)), Camera::default().zoom(2.0)));
}

#[test]
fn pointers_reach_the_world_through_the_displayed_view_or_else_the_camera() {
    let mut rig = Rig::of(game().on_start(zoomed_in));
    let input = rig.tick(&[MouseMove(vec2(500.0, 300.0))]);
    assert_eq!((input.mouse(), input.mouse_on_screen()), (vec2(1050.0, 0.0), vec2(500.0, 300.0)));

    let mut shown = ScreenView::new(vec2(800.0, 600.0));
    (shown.center, shown.rotation) = (Vec2::ZERO, std::f32::consts::FRAC_PI_2);
    rig.0.handle().set_views(shown);
    assert!(rig.tick(&[]).mouse().abs_diff_eq(vec2(0.0, 100.0), 1e-3));
}

#[test]
fn a_bot_plays_through_the_same_queue_once_enabled_whatever_is_displayed() {
    let target = vec2(990.0, 20.0);
    let mut rig = Rig::of(game().on_start(zoomed_in).bot(move |_, bot| bot.click(target)));
    rig.0.handle().set_views(ScreenView::new(HERE));
    assert_eq!(rig.tick(&[]).taps().count(), 0);
    rig.0.enable_bot();
    assert_eq!(Vec::from_iter(rig.tick(&[]).taps()), [target]);
}

#[test]
fn a_flood_during_a_pause_is_bounded_and_loses_no_motion_or_ending() {
    let mut rig = Rig::new();
    rig.0.pause();
    rig.send(&[TouchStart { id: 0, at: Vec2::ZERO }]);
    let flood = allocation_counter::measure(|| {
        for step in 1..=100_000 {
            let (id, at) = (step, vec2(step as f32, 0.0));
            rig.send(&[TouchMove { id: 0, at }, MouseMove(at), KeyDown(Key::A), KeyUp(Key::A)]);
            rig.send(&[TouchStart { id, at }, TouchEnd { id, at }]);
        }
    });
    assert!(flood.bytes_max < 64 << 10, "{flood:?}");
    rig.0.resume();
    let input = rig.tick(&[TouchCancel { id: 0 }]);
    let count = |action| actions(&input).into_iter().filter(|&other| other == action).count();
    assert_eq!(count(Start), count(End) + count(Cancel));
    assert_eq!(input.pointer_events().iter().map(|event| event.delta.x).sum::<f32>(), 100_000.0);
}

#[test]
fn messages_during_a_pause_are_refused_once_the_queue_is_full() {
    let handle = running(game()).handle();
    let huge = || Message::new("huge").with("x".repeat(InputQueue::MAX_MESSAGE_BYTES / 2));
    handle.dispatch(huge()).unwrap();
    says(handle.dispatch(huge()).unwrap_err(), &["\"huge\"", "at most"]);
    let accepted = (0..10_000).filter(|_| handle.dispatch(Message::new("small")).is_ok());
    assert_eq!(accepted.count(), InputQueue::MAX_MESSAGES - 1);
}

#[test]
fn a_stop_drops_presses_and_taps_but_leaves_nothing_down() {
    let mut rig = Rig::new();
    rig.tick(&[KeyDown(Key::A), TouchStart { id: 1, at: HERE }]);
    rig.send(&[KeyUp(Key::A), KeyDown(Key::B), TouchEnd { id: 1, at: HERE }]);
    rig.0.stop();
    rig.0.start();
    let input = rig.tick(&[]);
    assert!(input.released(Key::A) && !input.any_pressed());
    assert_eq!(actions(&input), [End]);
}
