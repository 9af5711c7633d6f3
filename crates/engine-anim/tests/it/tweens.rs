//! Tweens as values, and on entities.

use engine_anim::*;
use engine_core::*;

use crate::assert_near;
use crate::stage::*;

const FOUR_TICKS: f32 = 4.0 / 60.0;

/// A tween, and how often its `tick` has said that it finished.
#[derive(Clone)]
struct Dial(Tween<f32>, u32);

fn dial(tween: Tween<f32>) -> Stage {
    let game = game().system(Phase::Update, |world, ctx| {
        world.query::<&mut Dial>().for_each(|dial| dial.1 += u32::from(dial.0.tick(ctx.time)));
    });
    Stage::of(game, (Dial(tween, 0),))
}

fn values(stage: &mut Stage, ticks: u64) -> Vec<f32> {
    stage.watch(ticks, |stage| stage.get::<Dial>().0.value())
}

fn up() -> Tween<f32> {
    Tween::new(0.0, 4.0, FOUR_TICKS)
}

fn right() -> Tween<Vec2> {
    Tween::new(Vec2::ZERO, vec2(4.0, 0.0), FOUR_TICKS)
}

#[test]
fn a_tween_waits_repeats_comes_back_and_finishes_once_in_its_last_tick() {
    let cases: [(_, &[u8]); 6] = [
        (up(), &[1, 2, 3, 4]),
        (up().delay(2.0 / 60.0), &[0, 0, 1, 2, 3, 4]),
        (up().repeat(2).delay(1.0 / 60.0), &[0, 1, 2, 3, 4, 1, 2, 3, 4]),
        (up().yoyo(), &[1, 2, 3, 4, 3, 2, 1, 0]),
        (up().yoyo().repeat(2), &[1, 2, 3, 4, 3, 2, 1, 0, 1, 2, 3, 4, 3, 2, 1, 0]),
        (Tween::new(0.0, 4.0, 0.0), &[4]),
    ];
    for (tween, expected) in cases {
        let (mut stage, last) = (dial(tween), expected.len() - 1);
        let expected = Vec::from_iter(expected.iter().map(|&it| f32::from(it)));
        assert_eq!((tween.value(), tween.is_finished()), (0.0, false));
        assert_eq!(values(&mut stage, last as u64), expected[..last]);
        assert_eq!(stage.get::<Dial>().1, 0);
        assert_eq!((values(&mut stage, 1)[0], stage.get::<Dial>().1), (expected[last], 1));
        assert_eq!((values(&mut stage, 9)[8], stage.get::<Dial>().1), (expected[last], 1));

        stage.edit::<Dial>().0.restart();
        assert_eq!(values(&mut stage, last as u64 + 1), expected);
    }
}

#[test]
fn an_eased_yoyo_retraces_its_way_for_ever() {
    let mut stage = dial(up().ease(Ease::QuadIn).yoyo().looping());
    stage.run(8000);
    assert_eq!(values(&mut stage, 8), [0.25, 1.0, 2.25, 4.0, 2.25, 1.0, 0.25, 0.0]);
    assert_eq!(stage.get::<Dial>().1, 0);
}

#[test]
fn a_tween_counts_the_clock_that_it_was_given() {
    for (tween, scale, expected) in [
        (up(), 0.5, [1.0, 1.5, 2.0]),
        (up(), 0.0, [1.0, 1.0, 1.0]),
        (up(), 100.0, [1.0, 4.0, 4.0]),
        (up().real(), 0.0, [1.0, 2.0, 3.0]),
    ] {
        let mut stage = dial(tween);
        stage.set_scale(scale);
        assert_eq!(values(&mut stage, 3), expected);
    }
}

#[test]
fn it_ends_exactly_on_its_value() {
    // 1e8 + (0.1 − 1e8) is 0 in an `f32`.
    assert_eq!(values(&mut dial(Tween::new(1e8, 0.1, FOUR_TICKS)), 4)[3], 0.1);
}

#[test]
fn the_usual_types_have_values_between() {
    assert_eq!(i32::between(&i32::MIN, &i32::MAX, 0.75), (1 << 30) - 1);
    assert_eq!(Lerp::between(&(2.0, Vec3::ZERO), &(4.0, Vec3::ONE), 1.5), (5.0, Vec3::splat(1.5)));
    assert_eq!(Color::between(&Color::BLACK, &Color::WHITE, 1.1), Color::WHITE);
    let turn = Quat::between(&Quat::IDENTITY, &Quat::from_rotation_z(2.0), 0.25);
    assert!(turn.abs_diff_eq(Quat::from_rotation_z(0.5), 1e-5));
}

#[test]
fn several_run_at_once_and_each_sends_its_event_and_leaves_its_value() {
    let tweens = Tweens::default()
        .position(right())
        .scale(Tween::new(Vec2::ONE, vec2(3.0, 5.0), 2.0 * FOUR_TICKS))
        .rotation(up().delay(1.0 / 60.0))
        .tint(Tween::new(Color::BLACK, Color::rgb(200, 0, 0), FOUR_TICKS))
        .zoom(Tween::new(1.0, 2.0, FOUR_TICKS));
    let looks = (Sprite::new(ATLAS), Text::new("a"), Shape::circle(1.0), Camera::default());
    let mut stage = Stage::of(game(), (tweens, looks.0, looks.1, looks.2, looks.3));
    stage.run(2);
    let pose = Offset::at(vec2(2.0, 0.0)).scale(vec2(1.5, 2.0)).rotation(1.0);
    assert_eq!((stage.world().view().pose(stage.entity), stage.get::<Camera>().zoom), (pose, 1.5));
    let colors = (stage.get::<Sprite>().tint, stage.get::<Text>().color, stage.get::<Shape>().fill);
    let red = Color::rgb(100, 0, 0);
    assert_eq!(colors, (red, red, Some(red)));

    use Tweened as T;
    let events = [(4, T::Position), (4, T::Tint), (4, T::Zoom), (5, T::Rotation), (8, T::Scale)];
    assert_eq!(stage.run(20).log().tweened, events);
    assert!(stage.get::<Tweens>().is_finished());
    assert_eq!(stage.get::<Scale>().0, vec2(3.0, 5.0));
    stage.edit::<Position>().x = 9.0;
    assert_eq!((stage.run(1).get::<Position>().x, stage.faults()), (9.0, vec![]));
}

#[test]
fn a_tint_leaves_an_outline_hollow() {
    let tweens = Tweens::default().tint(Tween::new(Color::WHITE, Color::BLACK, 0.0));
    let mut stage = Stage::of(game(), (Shape::circle(4.0).stroke(1.0, Color::WHITE), tweens));
    assert_eq!(stage.run(1).get::<Shape>(), &Shape::circle(4.0).stroke(1.0, Color::BLACK));
}

#[test]
fn a_child_is_tweened_through_its_offset() {
    let mut stage = Stage::of(game(), (Position(vec2(100.0, 0.0)), Scale::uniform(2.0)));
    let tweens = Tweens::default().offset(right()).rotation(up());
    let (parent, tweens) =
        (stage.entity, tweens.scale(Tween::new(Vec2::ZERO, Vec2::ONE, FOUR_TICKS)));
    let child = stage.world_mut().spawn_child(parent, (tweens,));
    let pose = stage.run(1).world().view().pose(child);
    assert_eq!(pose, Offset::at(vec2(102.0, 0.0)).rotation(1.0).scale(Vec2::splat(0.5)));
}

#[test]
fn a_shift_adds_to_other_motion_and_never_drifts() {
    let fall =
        |world: &mut World, _: &mut Ctx| world.query::<&mut Position>().for_each(|at| at.y += 1.0);
    let bob = Tween::new(Vec2::ZERO, vec2(7.3, 0.0), 0.5).ease(Ease::SineInOut).yoyo().looping();
    let start = Position(vec2(4093.25, 0.0));
    let mut stage =
        Stage::of(game().system(Phase::Update, fall), (start, Tweens::default().shift(bob)));
    assert_near(stage.run(30).get::<Position>().x, 4093.25 + 7.3, 1.0 / 256.0);
    assert_eq!(stage.run(5970).get::<Position>().0, vec2(4093.25, 6000.0));
}

#[test]
fn a_jump_back_to_the_start_is_not_drawn_as_a_slide() {
    for (tween, jumps) in [(right().looping(), vec![4, 8]), (right().yoyo().looping(), vec![])] {
        let mut stage = Stage::of(game(), (Tweens::default().position(tween),));
        let marks = stage.watch(10, |stage| stage.world().has::<Teleported>(stage.entity));
        assert_eq!(Vec::from_iter((0..10).filter(|&tick| marks[tick])), jumps);
    }
}

#[test]
fn an_overshoot_leaves_the_zoom_above_zero() {
    let tweens = Tweens::default().zoom(Tween::new(8.0, 0.25, 1.0).ease(Ease::ElasticOut));
    let mut stage = Stage::of(game(), (Camera::default(), tweens));
    let zooms = stage.watch(60, |stage| stage.get::<Camera>().zoom);
    assert!(zooms.iter().all(|&zoom| zoom > 0.0) && zooms.iter().any(|&zoom| zoom < 0.25));
}

#[test]
fn an_entity_can_go_once_its_last_value_has_shown() {
    let tweens = Tweens::default().position(right()).rotation(up().yoyo()).then_despawn();
    let mut stage = Stage::of(game(), (tweens,));
    let parent = stage.entity;
    // A child that ends in the same tick is already gone when its own turn comes.
    stage.world_mut().spawn_child(parent, (tweens,));
    assert_eq!(stage.run(8).get::<Rotation>().0, 0.0);
    assert_eq!((stage.run(1).world().len(), stage.faults()), (0, vec![]));
}

#[test]
fn a_tween_with_nothing_to_write_says_so_and_still_finishes() {
    let (none, far) = (Tweens::default(), Tween::new(f32::MIN, f32::MAX, FOUR_TICKS));
    for (tweens, words) in [
        (none.zoom(Tween::new(1.0, 2.0, FOUR_TICKS)), "no `Camera`"),
        (none.offset(right()), "no child"),
        (none.shift(right()), "no `Position`"),
        (none.rotation(far), "not finite"),
    ] {
        let mut stage = Stage::of(game(), (tweens,));
        assert_eq!(stage.run(4).log().tweened.len(), 1);
        stage.assert_one_fault(&[words]);
    }
}

#[test]
fn bad_tweens_are_refused_where_they_enter() {
    let mut stage = Stage::of(game(), (Position::default(),));
    let mut refusal =
        |tweens: Tweens| stage.world_mut().try_spawn((tweens,)).unwrap_err().to_string();
    assert!(refusal(Tweens::default().zoom(up())).contains("the zoom goes from 0 to 4"));
    assert!(
        refusal(Tweens::default().scale(Tween::new(Vec2::NAN, Vec2::ONE, 1.0))).contains("finite")
    );
    for (fields, words) in [
        (r#""seconds": -1"#, "not negative"),
        (r#""seconds": 1, "delay": -1"#, "not negative"),
        (r#""seconds": 1, "repeat": 0"#, "0 times"),
    ] {
        let read =
            serde_json::from_str::<Tween<f32>>(&format!(r#"{{"from": 0, "to": 1, {fields}}}"#));
        assert!(read.unwrap_err().to_string().contains(words));
    }
}

#[test]
#[should_panic = "a tween's time is NaN"]
fn a_time_that_is_no_number_is_a_mistake() {
    _ = Tween::new(0.0, 1.0, f32::NAN);
}
