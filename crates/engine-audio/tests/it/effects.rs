//! Effects: their volume, pitch, pan and place, and how they are stopped.

use std::f32::consts::{FRAC_PI_2, SQRT_2, TAU};

use engine_audio::*;
use engine_core::*;

use crate::measure::{near, says};
use crate::stage::{Stage, game, tone};

#[test]
fn an_effect_starts_in_its_tick_with_its_volume_pitch_and_length_at_any_rate() {
    for (rate, pitch) in [(48_000, 1.0), (44_100, 1.0), (44_100, 2.5), (96_000, 0.8)] {
        let mut stage = Stage::of(game(), rate);
        assert_eq!(stage.listen(0.1).peak(), 0.0);
        let heard = stage.play([Play::new("500").volume(3.0).pitch(pitch)]).listen(1.4);
        let (delay, (start, end)) = (Mixer::DELAY as f32 / rate as f32, heard.span());
        near(start, delay, 0.0001);
        near(end, delay + 1.0 / pitch, 0.0001);
        near(heard.between(0.1, 0.3).frequency(), 500.0 * pitch, 0.02);
        near(heard.between(0.1, 0.3).tone(500.0 * pitch), 0.3, 0.0005);
        assert_eq!(stage.mixer.voices(), 0);
    }
}

#[test]
fn a_varied_pitch_spreads_over_its_interval() {
    let mut stage = Stage::new();
    let mut next = || stage.play([Play::new("500").vary(12.0).limit(1)]).listen(0.04);
    let mut pitches: Vec<_> = (0..50).map(|_| next().between(0.01, 0.04).frequency()).collect();
    pitches.sort_by(f32::total_cmp);
    assert!((250.0..300.0).contains(&pitches[0]) && (850.0..1000.0).contains(&pitches[49]));
}

fn levels(stage: &mut Stage) -> Vec2 {
    stage.stereo(0.2).map(|side| side.between(0.14, 0.2).peak() / 0.1).into()
}

#[track_caller]
fn has_levels(stage: &mut Stage, loudness: f32, pan: f32) {
    let (found, expected) =
        (levels(stage), vec2((1.0 - pan).sqrt(), (1.0 + pan).sqrt()) * loudness);
    assert!(found.abs_diff_eq(expected, 0.005), "{found} is not {expected}");
}

#[test]
fn panning_keeps_the_power() {
    let panned = |pan| levels(Stage::new().play([Play::new("500").pan(pan)]));
    assert!(panned(-1.0).abs_diff_eq(vec2(SQRT_2, 0.0), 0.002));
    near(panned(0.6).length_squared(), 2.0, 0.005);
    near(panned(0.6).y / panned(0.6).x, 2.0, 0.005);
}

/// A corner of the screen is 500 pixels from its middle, so sounds carry for 1,500.
#[test]
fn a_place_is_heard_from_the_middle_of_the_screen() {
    for (offset, loudness, pan) in [
        (vec2(0.0, 0.0), 1.0, 0.0),
        (vec2(-200.0, 300.0), 1.0, -0.4),
        (vec2(1000.0, 0.0), 0.25, 0.8),
        (vec2(0.0, 1500.0), 0.0, 0.0),
    ] {
        let play = Play::new("500").at(vec2(400.0, 300.0) + offset);
        has_levels(Stage::new().play([play]), loudness, pan);
    }
    let short = Play::new("500").at(vec2(400.0, 400.0)).range(50.0, 150.0);
    has_levels(Stage::new().play([short]), 0.25, 0.0);
}

#[test]
fn the_camera_listens_with_its_zoom_and_turn_until_something_else_does() {
    let mut stage = Stage::new();
    stage.once(|world, ctx| {
        world.spawn((
            Position(vec2(5000.0, 0.0)),
            Camera::default().zoom(2.0),
            Rotation(FRAC_PI_2),
        ));
        ctx.play(Play::new("500").at(vec2(5000.0, 100.0)));
    });
    has_levels(&mut stage, 1.0, 0.4);
    stage.once(|world, ctx| {
        ctx.outbox.send(SoundListener::On(world.spawn((Position(vec2(5000.0, 600.0)),))));
    });
    has_levels(&mut stage, 0.25, -0.8);
    has_levels(
        stage.once(|_, ctx| ctx.outbox.send(SoundListener::At(vec2(5000.0, 100.0)))),
        1.0,
        0.0,
    );
}

#[test]
fn a_loop_moves_with_its_entity_and_ends_with_it_while_another_sound_plays_out() {
    let mut stage = Stage::new();
    let bee = stage.game_loop.simulation_mut().world_mut().spawn((Position(vec2(0.0, 300.0)),));
    has_levels(stage.play([Play::new("500").looping().on(bee)]), 1.0, -0.8);
    stage.once(move |world, _| world.get_mut::<Position>(bee).unwrap().x = 400.0).listen(1.0);
    assert_eq!(stage.play([Play::new("700").on(bee)]).tones(), [0.0, 0.1, 0.1, 0.0]);
    assert_eq!(stage.once(move |world, _| _ = world.despawn(bee)).tones(), [0.0, 0.0, 0.1, 0.0]);
}

#[test]
fn a_stop_takes_what_matches_and_keeps_its_place_among_the_plays_of_a_tick() {
    let mut stage = Stage::new();
    let bee = stage.game_loop.simulation_mut().world_mut().spawn((Rotation(0.0),));
    let hum = |name| Play::new(name).looping();
    stage.play([hum("300").key("a"), hum("500").on(bee), hum("700").bus("ui"), hum("900")]);
    assert_eq!(stage.tones(), [0.1; 4]);
    assert_eq!(stage.play([Play::stop().key("a")]).tones(), [0.0, 0.1, 0.1, 0.1]);
    assert_eq!(stage.play([Play::stop().on(bee)]).tones(), [0.0, 0.0, 0.1, 0.1]);
    assert_eq!(stage.play([Play::stop().bus("ui")]).tones(), [0.0, 0.0, 0.0, 0.1]);
    assert_eq!(stage.play([hum("300"), Play::stop(), hum("500")]).tones(), [0.0, 0.1, 0.0, 0.0]);
}

#[test]
fn a_key_has_one_sound_at_a_time() {
    let mut stage = Stage::new();
    assert_eq!(stage.play([Play::new("300").key("line")]).tones(), [0.1, 0.0, 0.0, 0.0]);
    assert_eq!(stage.play([Play::new("500").key("line")]).tones(), [0.0, 0.1, 0.0, 0.0]);
}

#[test]
fn a_loop_that_is_asked_for_every_tick_is_one_voice_that_glides() {
    let mut stage = Stage::new();
    stage.always(|_, ctx| {
        let level = if ctx.time.tick() < 10 { 1.0 } else { 2.0 };
        ctx.play(Play::new("300").looping().volume(level).pitch(level));
    });
    let heard = stage.listen(1.6);
    assert_eq!(stage.mixer.voices(), 1);
    near(heard.between(1.3, 1.5).tone(600.0), 0.2, 0.001);
    assert!(heard.between(0.0, 0.5).steepest() <= 1.01 * 0.2 * TAU * 600.0 / 48_000.0);
}

#[test]
fn fades_take_their_time() {
    let mut stage = Stage::new();
    let rising = stage.play([Play::new("900").looping().fade(0.6)]).listen(0.8);
    near(rising.between(0.19, 0.21).tone(900.0), 0.05, 0.001);
    near(stage.play([Play::stop().fade(0.4)]).listen(0.6).span().1, 0.4, 0.005);
}

#[test]
fn a_synth_that_is_no_asset_plays_too() {
    assert_eq!(Stage::new().play([tone(700.0, 1.0).into()]).tones(), [0.0, 0.0, 0.1, 0.0]);
    let fault = Stage::new().play([Synth::sine(0.0).into()]).fault(0.1);
    says(fault, &["a synthesised sound cannot be played: its frequency is 0"]);
}

#[test]
fn a_bad_request_is_one_fault_however_it_is_sent() {
    let zap = || Play::new("500");
    for (play, words) in [
        (zap().volume(f32::NAN), "sound \"500\" was not played: its volume is NaN"),
        (zap().pitch(0.0), "its pitch is 0. Give one from 0.0625 to 16."),
        (zap().pan(2.0), "its pan is 2"),
        (zap().at(Vec2::INFINITY), "its position is [inf, inf]"),
        (zap().range(9.0, 9.0), "its range is 9 to 9"),
        (zap().limit(0), "its limit is 0"),
        (Play::stop().fade(-1.0), "its fade is -1"),
        (Play::new("count"), "sound \"count\" was not played: that asset is no sound"),
        (Play::new("flat"), "cannot be played: its duty is 0"),
        (Play::new(AssetId::of("unasked.wav")), "the game does not hold it"),
    ] {
        let stage =
            || Stage::of(game().asset("count", 3).asset("flat", Synth::blip().duty(0.0)), 8000);
        let same = play.clone();
        says(stage().always(move |_, ctx| ctx.play(play.clone())).fault(0.1), &[words]);
        says(stage().always(move |_, ctx| ctx.outbox.send(same.clone())).fault(0.1), &[words]);
    }
}

#[test]
fn a_position_that_is_written_badly_silences_only_its_sound() {
    let mut stage = Stage::new();
    let bee = stage.game_loop.simulation_mut().world_mut().spawn((Position(Vec2::ZERO),));
    stage.play([Play::new("300").on(bee), Play::new("500")]).listen(0.1);
    stage.once(move |world, _| world.get_mut::<Position>(bee).unwrap().x = f32::NAN);
    assert_eq!(stage.tones(), [0.0, 0.1, 0.0, 0.0]);
}
