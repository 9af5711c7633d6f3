use engine_core::InputEvent::{FocusLost, TouchCancel, TouchEnd, TouchMove, TouchStart};
use engine_core::*;
use engine_hud::*;

use crate::stage::*;

#[derive(Clone, Default)]
struct Played {
    stick: Vec2,
    is_dashing: bool,
    dashes: u32,
}

fn play(world: &mut World, ctx: &mut Ctx) {
    let played = world.resource_mut::<Played>();
    (played.stick, played.is_dashing) = (ctx.input.stick("move"), ctx.input.held("dash"));
    played.dashes += u32::from(ctx.input.pressed("dash"));
}

fn controlled(declare: fn(&mut Ui)) -> Stage {
    let bindings = Bindings::new().stick("move", [Stick::WASD]).action("dash", Key::Space);
    let game = game().bindings(bindings).resource(Played::default()).system(Phase::Update, play);
    Stage::of(game.plugin(Hud::new(Viewport::pixels(), move |_, ui| declare(ui))))
}

/// It is at rest within 20 units, and full at 100. A store with a `bool` in it opens a menu.
fn one_thumb() -> Stage {
    controlled(|ui| {
        ui.stick(TouchStick::floating("move").reach(100.0).dead_zone(0.2).taps("dash"));
        ui.button("Pause").sends("pause");
        if ui.present.store.get::<bool>().is_some() {
            ui.modal();
        }
    })
}

fn played(stage: &Stage) -> &Played {
    stage.world().resource()
}

#[track_caller]
fn steers(stage: &mut Stage, event: InputEvent, x: f32, y: f32) {
    stage.input(event);
    let stick = played(stage).stick;
    assert!(stick.abs_diff_eq(vec2(x, y), 1e-5), "{stick}");
}

#[test]
fn a_floating_stick_starts_under_the_thumb_and_rises_from_its_dead_zone() {
    let stage = &mut one_thumb();
    steers(stage, TouchStart { id: 1, at: vec2(500.0, 300.0) }, 0.0, 0.0);
    steers(stage, TouchMove { id: 1, at: vec2(519.0, 300.0) }, 0.0, 0.0);
    steers(stage, TouchMove { id: 1, at: vec2(560.0, 300.0) }, 0.5, 0.0);
    steers(stage, TouchMove { id: 1, at: vec2(440.0, 380.0) }, -0.6, 0.8);
    steers(stage, TouchEnd { id: 1, at: vec2(500.0, 300.0) }, 0.0, 0.0);
    assert_eq!((played(stage).dashes, stage.pointer_events()), (0, 0));
}

#[test]
fn a_floating_stick_follows_a_thumb_beyond_its_reach() {
    let stage = &mut one_thumb();
    stage.down_at(200.0, 300.0);
    steers(stage, InputEvent::MouseMove(vec2(700.0, 300.0)), 1.0, 0.0);
    steers(stage, InputEvent::MouseMove(vec2(540.0, 300.0)), -0.5, 0.0);
    let circles = stage.frame().canvas.iter().take(2).map(|drawing| drawing.at);
    assert_eq!(circles.collect::<Vec<_>>(), [vec2(600.0, 300.0), vec2(540.0, 300.0)]);
}

#[test]
fn a_fixed_stick_counts_from_its_middle_and_leaves_the_rest_of_the_screen() {
    let stage = &mut controlled(|ui| {
        ui.stick(TouchStick::fixed("move").reach(100.0).dead_zone(0.0)).size(300.0, 300.0);
    });
    steers(stage, TouchStart { id: 1, at: vec2(150.0, 100.0) }, 0.0, -0.5);
    steers(stage, TouchMove { id: 1, at: vec2(750.0, 150.0) }, 1.0, 0.0);
    steers(stage, TouchMove { id: 1, at: vec2(200.0, 150.0) }, 0.5, 0.0);
    steers(stage, TouchStart { id: 2, at: vec2(600.0, 100.0) }, 0.5, 0.0);
    assert_eq!(stage.pointer_events(), 1);
}

#[test]
fn only_a_brief_still_touch_that_lifts_is_a_tap() {
    let (mut stage, at) = (one_thumb(), vec2(400.0, 300.0));
    let mut dashes_after = |frames, end| {
        stage.input(TouchStart { id: 1, at });
        stage.run(frames);
        stage.input(end);
        played(&stage).dashes
    };
    assert_eq!(dashes_after(20, TouchEnd { id: 1, at }), 0);
    assert_eq!(dashes_after(2, TouchEnd { id: 1, at: at + vec2(11.0, 0.0) }), 0);
    assert_eq!(dashes_after(2, TouchCancel { id: 1 }), 0);
    assert_eq!(dashes_after(10, TouchEnd { id: 1, at: at + vec2(9.0, 0.0) }), 1);
    stage.click("Pause");
    assert_eq!((played(&stage).dashes, stage.sent()), (1, vec!["pause".into()]));
}

#[test]
fn a_second_finger_dashes_while_the_first_steers_and_takes_over_when_that_lifts() {
    let stage = &mut one_thumb();
    stage.input(TouchStart { id: 1, at: vec2(200.0, 300.0) });
    steers(stage, TouchMove { id: 1, at: vec2(300.0, 300.0) }, 1.0, 0.0);
    steers(stage, TouchStart { id: 2, at: vec2(600.0, 300.0) }, 1.0, 0.0);
    assert_eq!(played(stage).dashes, 1);
    steers(stage, TouchMove { id: 2, at: vec2(600.0, 200.0) }, 1.0, 0.0);
    steers(stage, TouchEnd { id: 1, at: vec2(300.0, 300.0) }, 0.0, 0.0);
    steers(stage, TouchMove { id: 2, at: vec2(600.0, 260.0) }, 0.0, 0.5);
    steers(stage, TouchEnd { id: 2, at: vec2(600.0, 260.0) }, 0.0, 0.0);
    assert_eq!(played(stage).dashes, 1);
}

#[test]
fn a_stick_comes_to_rest_under_a_menu_and_when_the_window_is_left() {
    let ends: [fn(&mut Stage); 2] =
        [|stage| stage.game_loop().store().insert(true), |stage| _ = stage.input(FocusLost)];
    for end in ends {
        let stage = &mut one_thumb();
        stage.input(TouchStart { id: 1, at: vec2(200.0, 300.0) });
        steers(stage, TouchMove { id: 1, at: vec2(300.0, 300.0) }, 1.0, 0.0);
        end(stage);
        stage.run(1);
        steers(stage, TouchMove { id: 1, at: vec2(320.0, 300.0) }, 0.0, 0.0);
    }
}

#[test]
fn a_button_holds_its_action_until_its_last_finger_lifts() {
    let mut stage = controlled(|ui| _ = ui.button("A").size(80.0, 80.0).holds("dash"));
    let (on, off) = (vec2(40.0, 40.0), vec2(400.0, 40.0));
    for (event, is_held) in [
        (TouchStart { id: 1, at: on }, true),
        (TouchStart { id: 2, at: on }, true),
        (TouchEnd { id: 1, at: on }, true),
        (TouchMove { id: 2, at: off }, true),
        (TouchCancel { id: 2 }, false),
    ] {
        stage.input(event);
        assert_eq!(played(&stage).is_dashing, is_held);
    }
    assert_eq!(played(&stage).dashes, 1);
}

#[test]
fn a_stick_with_a_bad_reach_is_a_fault_and_still_steers() {
    let stage = &mut controlled(|ui| _ = ui.stick(TouchStick::floating("move").reach(f32::NAN)));
    assert!(stage.faults()[0].contains("NaN for its reach"));
    stage.down_at(100.0, 100.0);
    steers(stage, InputEvent::MouseMove(vec2(100.0, 150.0)), 0.0, 1.0);
}

#[test]
fn steering_and_tapping_allocate_nothing_once_warm() {
    let mut stage = one_thumb();
    let mut round = || {
        stage.input(TouchStart { id: 1, at: vec2(200.0, 300.0) });
        stage.input(TouchMove { id: 1, at: vec2(350.0, 300.0) });
        stage.input(TouchStart { id: 2, at: vec2(600.0, 300.0) });
        [1, 2].into_iter().for_each(|id| _ = stage.input(TouchEnd { id, at: vec2(600.0, 300.0) }));
    };
    (0..4).for_each(|_| round());
    assert_eq!(allocation_counter::measure(round).count_total, 0);
}

#[test]
fn the_wheel_and_the_right_button_go_through_a_stick_and_the_left_one_can() {
    let mut stage = one_thumb();
    stage.down_at(400.0, 300.0);
    stage.input(InputEvent::MouseDown(MouseButton::Right));
    stage.input(InputEvent::Wheel(Vec2::Y));
    let seen = stage.seen();
    assert!(!seen.held(MouseButton::Left) && seen.held(MouseButton::Right));
    assert_eq!(seen.wheel(), Vec2::Y);

    let stage = &mut controlled(|ui| _ = ui.stick(TouchStick::floating("move").fingers_only()));
    stage.down_at(400.0, 300.0);
    assert!(stage.seen().held(MouseButton::Left));
    stage.input(TouchStart { id: 1, at: vec2(100.0, 100.0) });
    steers(stage, TouchMove { id: 1, at: vec2(100.0, 200.0) }, 0.0, 1.0);
}
