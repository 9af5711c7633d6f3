//! Timing, directions and the controls.

use engine_anim::*;
use engine_core::ClipDirection::*;
use engine_core::*;

use crate::stage::*;

fn timed(milliseconds: &[f32]) -> Clip {
    Clip::new("a", 0..milliseconds.len() as u32).durations_ms(milliseconds.iter().copied())
}

/// A frame a tick.
fn tag(direction: ClipDirection) -> Clip {
    Clip::new("a", 3..6).duration_ms(FLASH).direction(direction)
}

#[test]
fn frames_of_1000_50_and_50_ms_last_66_ticks() {
    let mut stage = Stage::playing([timed(&[1000.0, 50.0, 50.0]).repeat(1)]);
    assert_eq!(stage.spans(66), [(0, 60), (1, 3), (2, 3)]);
    assert_eq!(stage.run(50).log().finished, [(66, "a".into())]);
}

#[test]
fn ten_frames_of_40_ms_last_24_ticks() {
    let mut stage = Stage::playing([timed(&[40.0; 10]).repeat(1)]);
    // 2.4, 4.8, 7.2, 9.6, 12 and so on, rounded.
    let ticks: Vec<_> = stage.spans(24).iter().map(|span| span.1).collect();
    assert_eq!(ticks, [2, 3, 2, 3, 2, 2, 3, 2, 3, 2]);
    assert_eq!(stage.finishes(), [24]);
}

#[test]
fn a_looping_frame_of_8_ms_or_of_none_takes_a_tick_and_does_not_hang() {
    for milliseconds in [8.0, 0.0] {
        let mut stage = Stage::playing([timed(&[milliseconds])]);
        assert_eq!(stage.run(4).log().looped, [(2, 1), (3, 1), (4, 1)]);
    }
}

#[test]
fn any_clip_shows_every_frame_and_keeps_its_length_at_any_tick_rate() {
    let mut rng = Rng::new(5);
    for _ in 0..200 {
        let rate: u32 = [7, 30, 50, 60, 144][rng.range(0..5_usize)];
        let longest: u32 = [3, 20, 150][rng.range(0..3_usize)];
        let durations: Vec<u32> = (0..rng.range(1..12)).map(|_| rng.range(0..longest)).collect();
        let length = (durations.iter().sum::<u32>() * rate + 500) / 1000;
        let length = u64::from(length).max(durations.len() as u64);

        let clip = timed(&Vec::from_iter(durations.iter().map(|&it| it as f32)));
        let (game, animation) = (game().tick_rate(rate), Animation::of(ATLAS).once());
        let mut stage = Stage::with_atlas(game, sheet(12, [clip]), animation);
        let shown = stage.spans(length).into_iter().map(|span| usize::from(span.0));
        assert!(shown.eq(0..durations.len()), "{durations:?} at {rate}");
        assert_eq!(stage.finishes(), [length], "{durations:?} at {rate}");
    }
}

#[test]
fn each_direction_plays_a_tag_in_its_order() {
    for (direction, frames) in [
        (Forward, [3, 4, 5, 3, 4, 5, 3, 4, 5]),
        (Reverse, [5, 4, 3, 5, 4, 3, 5, 4, 3]),
        (PingPong, [3, 4, 5, 4, 3, 4, 5, 4, 3]),
        (PingPongReverse, [5, 4, 3, 4, 5, 4, 3, 4, 5]),
    ] {
        assert_eq!(Stage::playing([tag(direction)]).frames(9), frames, "{direction:?}");
    }
}

#[test]
fn a_repeat_counts_passes_and_the_clip_finishes_once() {
    let cases: [(_, _, &[u16], _); 7] = [
        (Forward, 2, &[3, 4, 5, 3, 4, 5], 1),
        (Reverse, 1, &[5, 4, 3], 0),
        (PingPong, 1, &[3, 4, 5], 0),
        (PingPong, 2, &[3, 4, 5, 4, 3], 0),
        (PingPong, 3, &[3, 4, 5, 4, 3, 4, 5], 1),
        (PingPong, 4, &[3, 4, 5, 4, 3, 4, 5, 4, 3], 1),
        (PingPongReverse, 2, &[5, 4, 3, 4, 5], 0),
    ];
    for (direction, repeat, frames, loops) in cases {
        let mut stage = Stage::playing([tag(direction).repeat(repeat)]);
        assert_eq!(stage.frames(frames.len() as u64), frames);
        assert_eq!(stage.spans(20), [(frames[frames.len() - 1], 20)]);
        assert_eq!(stage.finishes(), [frames.len() as u64]);
        assert_eq!(stage.log().looped.len(), loops);
        assert!(stage.animation().is_finished() && !stage.animation().is_playing());
    }
}

#[test]
fn a_tag_of_one_frame_holds_and_a_ping_pong_of_two_alternates() {
    for direction in [Forward, Reverse, PingPong, PingPongReverse] {
        let clip = Clip::new("a", [4]).direction(direction);
        assert_eq!(Stage::playing([clip]).spans(40), [(4, 40)]);
    }
    let two = Clip::new("a", 0..2).duration_ms(FLASH).direction(PingPong);
    assert_eq!(Stage::playing([two]).frames(5), [0, 1, 0, 1, 0]);
}

#[test]
fn a_frame_keeps_its_own_duration_on_the_way_back() {
    let clip = timed(&[50.0, 100.0, 150.0, 200.0]).direction(PingPongReverse);
    let spans = [(3, 12), (2, 9), (1, 6), (0, 3), (1, 6), (2, 9), (3, 12)];
    assert_eq!(Stage::playing([clip]).spans(57), spans);
}

#[test]
fn the_game_can_overrule_whether_a_clip_loops() {
    let frames = |clip, animation| Stage::with_atlas(game(), sheet(6, [clip]), animation).frames(7);
    let animation = || Animation::new(ATLAS, "a");
    assert_eq!(frames(tag(Forward), animation().once()), [3, 4, 5, 5, 5, 5, 5]);
    assert_eq!(frames(tag(PingPong), animation().once()), [3, 4, 5, 4, 3, 3, 3]);
    assert_eq!(frames(tag(Forward).repeat(1), animation().looping()), [3, 4, 5, 3, 4, 5, 3]);

    let mut stage = Stage::playing([tag(Forward)]);
    stage.run(7).animation().play_once("a");
    assert_eq!((stage.frames(4), stage.finishes()), (vec![4, 5, 5, 5], vec![9]));
}

#[test]
fn playing_the_same_clip_every_tick_does_not_restart_it_even_when_it_is_done() {
    let game = game().system(Phase::Update, |world, _| {
        world.query::<&mut Animation>().for_each(|it| _ = it.play_once(String::from("a")));
    });
    let mut stage = Stage::with_atlas(game, sheet(6, [tag(Forward)]), Animation::new(ATLAS, "0"));
    assert_eq!(stage.frames(5), [3, 4, 5, 5, 5]);
    stage.animation().restart();
    assert_eq!((stage.frames(4), stage.finishes()), (vec![3, 4, 5, 5], vec![3, 8]));
}

#[test]
fn another_clip_starts_afresh_in_the_tick_after_the_first_has_finished() {
    let game = game().system(Phase::Update, |world, ctx| {
        for finished in ctx.events.read::<ClipFinished>() {
            world.get_mut::<Animation>(finished.entity).unwrap().play("b");
        }
    });
    let atlas = sheet(6, [Clip::new("a", 0..2), Clip::new("b", 4..6)]);
    let mut stage = Stage::with_atlas(game, atlas, Animation::new(ATLAS, "a").speed(2.0).once());
    assert_eq!(stage.spans(24), [(0, 3), (1, 3), (4, 6), (5, 6), (4, 6)]);
    let animation = stage.animation();
    assert_eq!((animation.clip(), animation.frame(), animation.atlas_frame()), ("b", 0, Some(4)));
}

#[test]
fn a_stopped_clip_holds_and_goes_on_from_the_middle_of_its_frame() {
    let mut stage = Stage::playing([timed(&[TENTH; 3])]);
    stage.run(8).animation().stop();
    assert!(!stage.animation().is_playing() && !stage.animation().is_finished());
    assert_eq!(stage.spans(30), [(1, 30)]);
    assert!(stage.animation().play("a").is_playing());
    assert_eq!(stage.spans(10), [(1, 4), (2, 6)]);
}

#[test]
fn it_can_be_sent_to_a_frame() {
    let mut stage = Stage::playing([timed(&[TENTH; 3])]);
    stage.run(2).animation().set_frame(1);
    assert_eq!(stage.spans(7), [(1, 6), (2, 1)]);
    stage.animation().set_frame(u32::MAX);
    assert_eq!(stage.spans(7), [(2, 6), (0, 1)]);
}

#[test]
fn speed_and_the_scale_of_game_time_multiply() {
    let mut stage = Stage::playing([timed(&[TENTH; 3])]);
    stage.set_scale(0.25);
    stage.animation().speed = 0.0;
    stage.run(1).animation().speed = 2.0;
    assert_eq!(stage.spans(48), [(0, 12), (1, 12), (2, 12), (0, 12)]);
}

#[test]
fn a_freeze_holds_the_frame_even_at_its_last_tick_unless_the_clock_is_real() {
    for (real, spans) in [(false, vec![(0, 12)]), (true, vec![(1, 6), (2, 6)])] {
        let mut stage = Stage::playing([timed(&[TENTH; 3])]);
        stage.run(5).set_scale(0.0);
        stage.run(1).animation().real = real;
        assert_eq!(stage.spans(12), spans);
    }
}

#[test]
fn a_high_speed_skips_frames_and_counts_the_loops_in_one_event() {
    let mut stage = Stage::playing([tag(Forward)]);
    stage.animation().speed = 10.0;
    // The 10th, 20th and 30th of the frames that speed 1 would show.
    assert_eq!(stage.frames(3), [3, 4, 5]);
    assert_eq!(stage.log().looped, [(1, 3), (2, 3), (3, 3)]);
}

#[test]
fn the_highest_speed_and_the_longest_frames_overflow_nothing() {
    for clip in [tag(PingPong), tag(PingPong).duration_ms(f32::MAX)] {
        let mut stage = Stage::playing([clip.clone()]);
        stage.set_scale(Time::MAX_SCALE);
        stage.animation().speed = f32::MAX;
        assert_eq!(stage.run(10).log().looped.len(), 10);

        let mut stage = Stage::playing([clip.repeat(1001)]);
        stage.animation().speed = f32::MAX;
        assert_eq!((stage.frames(2), stage.finishes()), (vec![5, 5], vec![1]));
    }
}

#[test]
fn a_bad_speed_is_refused_at_a_spawn_and_reported_if_written_later() {
    let mut stage = Stage::playing([tag(Forward)]);
    for speed in [-1.0, f32::NAN, f32::INFINITY] {
        let error = stage.world_mut().try_spawn((Animation::of(ATLAS).speed(speed),)).unwrap_err();
        assert!(error.to_string().contains(&format!("the speed is {speed}")), "{error}");
    }
    stage.run(2).animation().speed = f32::INFINITY;
    assert_eq!(stage.spans(5), [(4, 5)]);
    stage.assert_one_fault(&["stands still", "the speed is inf"]);
}

#[test]
fn the_sprite_keeps_all_but_its_picture() {
    let mut stage = Stage::playing([tag(Forward)]);
    let dress = |sprite: Sprite| sprite.tint(Color::BLACK).flip_x(true).z(3.0).size(Vec2::ONE);
    *stage.run(1).edit() = dress(Sprite::new(ATLAS));
    let shown = Sprite::new(AssetId::of("hero.png")).frame(Region::new(40, 0, 10, 10));
    assert_eq!(stage.run(1).get::<Sprite>(), &dress(shown));
}

#[test]
fn an_effect_is_despawned_after_its_last_frame_has_shown() {
    let effect = Animation::of(ATLAS).then_despawn();
    let mut stage = Stage::with_atlas(game(), sheet(6, [tag(Forward)]), effect);
    assert_eq!(stage.frames(3), [3, 4, 5]);
    assert!(stage.run(1).world().is_empty());
}
