//! Named actions, and changing their bindings.

use engine_core::InputEvent::*;
use engine_core::{PadAxis as Axis, *};

use crate::input::Rig;
use crate::support::*;

pub(crate) fn bound() -> Game {
    game().bindings(
        Bindings::new()
            .action("dash", (Key::Space, MouseButton::Right, PadButton::South))
            .action("fire", PadButton::RightTrigger)
            .axis("zoom", (Key::Minus, Button::WheelDown), (Key::Equal, Button::WheelUp))
            .stick("move", [Stick::WASD, Stick::ARROWS, Stick::LEFT]),
    )
}

/// `p` for pressed, `h` for held and `r` for released.
pub(crate) fn edges<'a>(input: &Input, what: impl Into<Pressable<'a>> + Copy) -> String {
    let marks = [(input.pressed(what), 'p'), (input.held(what), 'h'), (input.released(what), 'r')];
    marks.into_iter().filter_map(|(is, mark)| is.then_some(mark)).collect()
}

fn control(name: &'static str, x: f32, y: f32) -> InputEvent {
    Control { name: name.into(), value: vec2(x, y) }
}

const SPACE: InputEvent = KeyDown(Key::Space);

#[test]
fn an_actions_edges_are_those_of_its_only_key_whatever_happens() {
    let (mut rig, mut rng) = (Rig::of(bound()), Rng::new(6));
    for _ in 0..300 {
        let choices = [SPACE, KeyUp(Key::Space), KeyRepeat(Key::Space), FocusLost];
        let events = (0..rng.range(0..5)).map(|_| choices[rng.range(0..4usize)].clone());
        let input = rig.tick(&Vec::from_iter(events));
        assert_eq!(edges(&input, "dash"), edges(&input, Key::Space));
    }
}

#[test]
fn two_bindings_give_one_press_and_one_release() {
    let mut rig = Rig::of(bound());
    let steps = [
        (vec![SPACE], "ph"),
        (vec![PadDown(PadButton::South), KeyUp(Key::Space)], "h"),
        (vec![control("dash", 1.0, 0.0), PadUp(PadButton::South)], "h"),
        // With a gap, however short, it is two presses.
        (vec![control("dash", 0.5, 0.0), SPACE], "phr"),
        (vec![KeyUp(Key::Space)], "r"),
        (vec![], ""),
    ];
    for (events, expected) in steps {
        assert_eq!(edges(&rig.tick(&events), "dash"), expected, "{events:?}");
    }
}

#[test]
fn a_stick_is_never_longer_than_one_and_keeps_a_small_tilt() {
    let mut rig = Rig::of(bound());
    let mut stick = |events: &[InputEvent]| rig.tick(events).stick("move");
    let half = std::f32::consts::FRAC_1_SQRT_2;
    let diagonal = stick(&[KeyDown(Key::W), KeyDown(Key::Up), KeyDown(Key::D)]);
    assert!(diagonal.abs_diff_eq(vec2(half, -half), 1e-6), "{diagonal}");
    assert_eq!(stick(&[KeyDown(Key::Left)]), Vec2::NEG_Y);
    let tilt = [FocusLost, PadAxis(Axis::LeftX, -0.25), PadAxis(Axis::LeftY, 0.75)];
    assert_eq!(stick(&tilt), vec2(-0.25, 0.75));
    assert!(stick(&[FocusLost, control("move", 30.0, 40.0)]).abs_diff_eq(vec2(0.6, 0.8), 1e-6));
}

#[test]
fn a_trembling_trigger_presses_once_and_still_gives_its_depth() {
    let mut rig = Rig::of(bound());
    for (depth, expected) in
        [(0.59, ""), (0.6, "ph"), (0.4, "h"), (0.7, "h"), (0.39, "r"), (0.5, "")]
    {
        let input = rig.tick(&[PadAxis(Axis::RightTrigger, depth)]);
        assert_eq!((edges(&input, "fire"), input.value("fire")), (expected.into(), depth));
    }
    assert_eq!(rig.tick(&[PadAxis(Axis::RightTrigger, 9.0)]).pad_axis(Axis::RightTrigger), 1.0);
}

#[test]
fn the_wheel_works_an_axis_for_one_tick_at_each_whole_notch() {
    let mut rig = Rig::of(bound());
    let turns = [(0.5, 0.0), (0.5, 1.0), (0.0, 0.0), (0.75, 0.0), (-1.0, -1.0)];
    for (notches, expected) in turns {
        let input = rig.tick(&[Wheel(vec2(0.0, notches))]);
        assert_eq!(input.value("zoom"), expected);
        assert_eq!(edges(&input, "zoom"), if expected == 0.0 { "" } else { "pr" });
        assert!(!input.any_pressed());
    }
}

#[test]
fn losing_the_focus_or_the_pad_is_told_once_and_leaves_nothing_down() {
    let mut rig = Rig::of(bound());
    let pad = [PadConnected(true), PadDown(PadButton::South), PadAxis(Axis::LeftX, 1.0)];
    rig.send(&pad);
    assert!(rig.tick(&[KeyDown(Key::Equal), control("fire", 1.0, 0.0)]).has_pad());
    let all = |input: &Input| ["dash", "move", "zoom", "fire"].map(|name| edges(input, name));

    let unplugged = rig.tick(&[PadConnected(false)]);
    assert_eq!(all(&unplugged), ["r", "r", "h", "h"]);
    assert!(unplugged.lost_pad() && !unplugged.lost_focus() && !unplugged.has_pad());
    assert_eq!(unplugged.stick("move"), Vec2::ZERO);

    let away = rig.tick(&[FocusLost]);
    assert_eq!(all(&away), ["", "", "r", "r"]);
    assert!(away.lost_focus() && !away.lost_pad() && away.value("fire") == 0.0);
    assert!(!rig.tick(&[]).lost_focus());
}

#[test]
fn a_load_and_the_end_of_a_replay_release_actions_and_cancel_drags() {
    let down =
        [SPACE, TouchStart { id: 1, at: Vec2::ZERO }, TouchMove { id: 1, at: Vec2::X * 50.0 }];
    let check = |input: Input| {
        assert_eq!(edges(&input, "dash"), "r");
        let ends = input.drags().iter().map(|drag| (drag.id, drag.ended, drag.cancelled));
        assert_eq!(Vec::from_iter(ends), [(PointerId::Touch(1), true, true)]);
    };
    let (mut queue, mut recorded) = (InputQueue::default(), TickInput::default());
    queue.use_bindings_of(&simulate(bound()));
    down.into_iter().for_each(|event| queue.push(event).unwrap());
    queue.take(ScreenView::new(Vec2::ONE), 100, &mut recorded);

    let mut rig = Rig::of(bound());
    rig.0.rerun(&recorded, &|_| false, &mut ());
    let record = rig.0.simulation().record().unwrap();
    check(rig.tick(&[]));

    let mut loaded = Rig::of(bound());
    let record = Record::from_value(record.into_value()).unwrap();
    loaded.0.simulation_mut().load(&record, &Load::strict()).unwrap();
    check(loaded.tick(&[]));
    assert_eq!(edges(&loaded.tick(&[]), "dash"), "");
}

#[test]
fn a_bot_drives_by_name_and_a_steady_tick_allocates_nothing() {
    let game = bound().bot(|_, bot| {
        let tick = bot.time.tick();
        bot.hold_if("dash", tick % 4 < 2);
        bot.steer("move", Vec2::from_angle(tick as f32));
        bot.set_value("zoom", -0.25);
    });
    let game = game.resource((0u32, 0f32)).system(Phase::Update, |world, ctx| {
        let (dashes, zoom) = world.resource_mut::<(u32, f32)>();
        *dashes += u32::from(ctx.input.pressed("dash"));
        *zoom += ctx.input.value("zoom") * ctx.input.stick("move").length().round();
    });
    let (mut game_loop, mut frame) = (running(game), Frame::default());
    game_loop.enable_bot();
    let handle = game_loop.handle();
    let mut play = |step: u16| {
        handle.input(PadAxis(Axis::RightTrigger, f32::from(step % 3) / 2.0));
        handle.input(TouchStart { id: 1, at: Vec2::ZERO });
        handle.input(TouchEnd { id: 1, at: Vec2::X * 99.0 });
        game_loop.advance(ms(10));
        game_loop.present(&mut frame);
    };
    (0..4).for_each(&mut play);
    assert_eq!(allocation_counter::measure(|| (4..100).for_each(play)).count_total, 0);
    assert_eq!(*game_loop.simulation().world().resource::<(u32, f32)>(), (25, -25.0));
}

#[test]
fn a_queue_learns_its_bindings_from_the_first_tick_and_loses_no_press() {
    let mut simulation =
        simulate(bound().system(Phase::Input, |world, ctx| note(world, edges(ctx.input, "dash"))));
    let mut queue = InputQueue::default();
    for event in [SPACE, KeyUp(Key::Space)] {
        queue.push(event).unwrap();
        simulation.tick_from(&mut queue);
    }
    assert_eq!(notes::<String>(&simulation), ["ph", "r"]);
}

#[test]
fn an_unknown_name_or_the_wrong_kind_is_a_clear_mistake() {
    let read = |game: Game, read: fn(&Input)| {
        panic_of(|| simulate(game.system(Phase::Update, move |_, ctx| read(ctx.input))).run(1))
    };
    says(read(bound(), |it| _ = it.pressed("dsah")), &["\"dsah\"", "Did you mean \"dash\"?"]);
    says(read(game(), |it| _ = it.held("dash")), &["\"dash\"", "Game::bindings"]);
    says(read(bound(), |it| _ = it.value("move")), &["\"move\"", "Input::stick"]);
    says(read(bound(), |it| _ = it.stick("zoom")), &["\"zoom\"", "Input::value"]);
    let faults = Harness::new(bound()).steer("mvoe", Vec2::X).run_to_fault(1);
    says(&faults[0], &["Did you mean \"move\"?"]);
}

#[test]
fn bindings_that_cannot_work_refuse_the_game() {
    let refusal = |more| bound().bindings(more).check().unwrap_err();
    let new = Bindings::new;
    says(refusal(new().action("dash", ())), &["\"dash\"", "twice"]);
    says(refusal(new().action("move.up", ())), &["\"move.up\"", "twice"]);
    says(refusal(new().action("", ())), &["1 to 128 bytes"]);
    says(refusal(new().action("all", [Button::WheelUp; 9])), &["\"all\"", "8 at most"]);
    // A known collision of 32-bit FNV-1a.
    says(refusal(new().action("costarring", ()).action("liquid", ())), &["\"liquid\"", "Rename"]);
    says(
        refusal((0..253).fold(new(), |all, n| all.action(n.to_string(), ()))),
        &["\"252\"", "256"],
    );
}
