//! From what the system reports of pads to what a tick sees.

use engine_core::*;

use super::Report::{Axis, Button, Plugged};
use super::{Pads, Report, Tell};
use crate::Gamepads;

struct Couch {
    pads: Pads,
    test: Harness,
}

impl Couch {
    /// With the pads 10 and 20 plugged in.
    fn new(settings: Gamepads) -> Self {
        let bindings =
            Bindings::new().stick("move", [Stick::LEFT]).action("fire", PadButton::RightTrigger);
        let game = Game::new("Couch").bindings(bindings);
        let game =
            game.system(Phase::Input, |world, ctx| world.insert_resource(ctx.players.to_vec()));
        let mut couch = Self { pads: Pads::default(), test: Harness::new(game) };
        couch.change(|pads, send| pads.configure(settings, send));
        couch.report(&[(10, Plugged(true)), (20, Plugged(true))]);
        couch
    }

    fn change(&mut self, change: impl FnOnce(&mut Pads, Tell<'_>)) -> Vec<Input> {
        let queue = self.test.queue();
        change(&mut self.pads, &mut |player, event| {
            queue.push_at(player, event, Default::default()).unwrap();
        });
        self.test.run(1).world().resource::<Vec<Input>>().clone()
    }

    fn report(&mut self, reports: &[(usize, Report)]) -> Vec<Input> {
        self.change(|pads, send| reports.iter().for_each(|&(id, it)| pads.handle(id, it, send)))
    }

    fn tilt(&mut self, x: f32, y: f32) -> Vec2 {
        let reports = [(10, Axis(PadAxis::LeftX, x)), (10, Axis(PadAxis::LeftY, y))];
        self.report(&reports)[0].stick("move")
    }
}

const A: PadButton = PadButton::South;

#[test]
fn a_dead_zone_is_round_keeps_the_direction_and_rescales_what_is_left() {
    let mut couch = Couch::new(Gamepads::new().stick_dead_zone(0.2));
    assert_eq!(couch.tilt(0.14, -0.14), Vec2::ZERO);
    // Neither axis is past 0.2 by itself.
    assert!(couch.tilt(0.15, 0.15).min_element() > 0.0);
    // A length of 0.5 is 0.3 into the 0.75 that is left.
    assert!(couch.tilt(0.3, -0.4).abs_diff_eq(vec2(0.6, -0.8) * 0.4, 1e-6));
    assert_eq!(couch.tilt(-0.96, 0.0), Vec2::NEG_X);
    assert!((couch.tilt(1.0, 1.0).length() - 1.0).abs() < 1e-6);
    assert_eq!(couch.tilt(f32::NAN, f32::INFINITY), Vec2::Y);
}

#[test]
fn a_dead_zone_out_of_range_is_kept_within_it() {
    assert_eq!(Couch::new(Gamepads::new().stick_dead_zone(7.0)).tilt(1.0, 0.0), Vec2::X);
    let tilt = Couch::new(Gamepads::new().stick_dead_zone(f32::NAN)).tilt(0.095, 0.0);
    assert!(tilt.abs_diff_eq(vec2(0.1, 0.0), 1e-6));
}

#[test]
fn a_trigger_has_a_dead_zone_of_its_own() {
    let mut couch = Couch::new(Gamepads::new().trigger_dead_zone(0.45));
    let mut pull = |to| couch.report(&[(20, Axis(PadAxis::RightTrigger, to))])[0].value("fire");
    assert_eq!(pull(0.45), 0.0);
    assert!((pull(0.7) - 0.5).abs() < 1e-6);
}

#[test]
fn two_pads_of_one_player_act_as_one_and_unplugging_one_leaves_the_other() {
    let mut couch = Couch::new(Gamepads::new());
    let both = [(10, Button(A, true)), (20, Button(A, true)), (20, Axis(PadAxis::LeftX, 1.0))];
    assert_eq!(couch.report(&both).len(), 1);
    assert_eq!(couch.tilt(0.0, 0.3), Vec2::X, "the farther tilt counts");

    let [one] = &couch.report(&[(20, Plugged(false))])[..] else { panic!() };
    assert!(one.held(A) && !one.released(A) && one.has_pad() && !one.lost_pad());
    assert!(one.stick("move").abs_diff_eq(vec2(0.0, 0.15 / 0.8), 1e-6));

    let [none] = &couch.report(&[(10, Plugged(false)), (10, Button(A, true))])[..] else {
        panic!()
    };
    assert!(none.released(A) && !none.held(A) && none.lost_pad() && !none.has_pad());
    assert_eq!(none.stick("move"), Vec2::ZERO);
}

#[test]
fn each_pad_can_have_a_player_and_gets_it_back_after_being_unplugged() {
    let mut couch = Couch::new(Gamepads::new().one_per_player());
    let held = |inputs: Vec<Input>| Vec::from_iter(inputs.iter().map(|input| input.held(A)));
    assert_eq!(held(couch.report(&[(20, Button(A, true))])), [false, true]);
    assert_eq!(held(couch.report(&[(10, Plugged(false)), (20, Plugged(false))])), [false, false]);
    assert_eq!(held(couch.report(&[(20, Plugged(true)), (20, Button(A, true))])), [false, true]);
    assert_eq!(held(couch.report(&[(30, Plugged(true)), (30, Button(A, true))])), [true, true]);
    assert_eq!(held(couch.report(&[(10, Plugged(true)), (10, Button(A, true))])), [true; 3]);

    let merged = couch.change(|pads, send| pads.configure(Gamepads::new(), send));
    assert!(merged[1].lost_pad() && merged[2].released(A));
    assert_eq!(held(merged), [true, false, false]);
}

#[test]
fn without_the_focus_pads_rest_and_its_return_presses_no_button() {
    let mut couch = Couch::new(Gamepads::new().one_per_player());
    couch.report(&[(20, Button(A, true)), (20, Axis(PadAxis::LeftX, 1.0))]);
    let away = couch.change(|pads, send| pads.set_focus(false, send)).remove(1);
    assert!(away.released(A) && away.has_pad() && away.stick("move") == Vec2::ZERO);
    let away = couch.report(&[(20, Button(A, true)), (20, Axis(PadAxis::LeftX, -1.0))]).remove(1);
    assert!(!away.pressed(A) && away.stick("move") == Vec2::ZERO);

    let back = couch.change(|pads, send| pads.set_focus(true, send)).remove(1);
    assert!(!back.held(A) && back.stick("move") == Vec2::NEG_X);
}

#[test]
fn play_allocates_nothing() {
    let mut pads = Couch::new(Gamepads::new()).pads;
    let mut sent = 0;
    let mut play = |step: u16| {
        pads.handle(10, Button(A, step.is_multiple_of(2)), &mut |_, _| sent += 1);
        pads.handle(20, Axis(PadAxis::RightY, 0.3 + f32::from(step) / 200.0), &mut |_, _| {
            sent += 1
        });
    };
    play(0);
    assert_eq!(allocation_counter::measure(|| (1..100).for_each(play)).count_total, 0);
    assert_eq!(sent, 200);
}
