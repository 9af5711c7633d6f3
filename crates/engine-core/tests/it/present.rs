use std::time::Duration;

use engine_core::*;

use crate::support::*;

/// The layer of the smallest possible renderer: each entity's x, a tick ago and now.
#[derive(Default)]
struct Spans(Vec<(f32, f32)>);

fn pack(world: &World, present: &mut Present) {
    let before = present.previous.of::<Position>();
    let spans = world.read::<(Entity, &Position)>().into_iter();
    present.frame.layer_mut::<Spans>().0 =
        spans.map(|(entity, now)| (before.get(entity).unwrap_or(now).x, now.x)).collect();
}

fn frame_after(game: Game, milliseconds: u64) -> Frame {
    let (mut game_loop, mut frame) = (running(game), Frame::default());
    game_loop.add_renderer(pack);
    game_loop.advance(ms(milliseconds));
    game_loop.present(&mut frame);
    frame
}

fn drawn_at(frame: &Frame) -> Vec<f32> {
    let alpha = frame.alpha_after(Duration::ZERO);
    frame.layer::<Spans>().unwrap().0.iter().map(|(from, to)| from + (to - from) * alpha).collect()
}

fn walking() -> Game {
    game()
        .on_start(|world, _| _ = world.spawn((Position::default(), Camera::default())))
        .system(Phase::Update, |world, _| {
            world.query::<&mut Position>().for_each(|at| at.x += 10.0)
        })
}

const SIZE: Vec2 = vec2(800.0, 600.0);

#[test]
fn a_body_and_its_camera_are_blended_between_the_last_two_ticks_of_a_frame() {
    let frame = frame_after(walking(), 25);
    assert_eq!(drawn_at(&frame), [15.0]);
    assert_eq!(frame.view(0.5, SIZE).center.x, 15.0);
    assert_eq!((frame.alpha_after(ms(3)), frame.alpha_after(ms(500))), (0.8, 1.0));
}

#[test]
fn a_teleported_body_and_the_new_tenant_of_a_slot_are_drawn_where_they_are() {
    let game = || {
        let start = |world: &mut World, _: &mut Ctx| _ = world.spawn((Position::default(),));
        walking().on_start(start).system(Phase::Late, |world, ctx| {
            if let (1, &[jumper, old]) =
                (ctx.time.tick(), &Vec::from_iter(world.read::<Entity>())[..])
            {
                world.teleport(jumper, vec2(1000.0, 0.0));
                world.despawn(old);
                assert_eq!(world.spawn((Position(vec2(500.0, 0.0)),)).index(), old.index());
            }
        })
    };
    let frame = frame_after(game(), 15);
    assert_eq!((drawn_at(&frame), frame.view(0.5, SIZE).center.x), (vec![1000.0, 500.0], 1000.0));
    assert_eq!(drawn_at(&frame_after(game(), 25)), [1005.0, 505.0]);
}

#[test]
fn a_restore_is_not_blended_with_what_it_replaced() {
    let (mut game_loop, mut frame) = (running(walking()), Frame::default());
    game_loop.add_renderer(pack);
    let start = game_loop.simulation().snapshot();
    game_loop.advance(ms(55));
    game_loop.simulation_mut().restore(&start);
    game_loop.present(&mut frame);
    assert_eq!(drawn_at(&frame), [0.0]);
}

#[test]
fn a_camera_turns_the_short_way_and_fits_its_area_to_any_screen() {
    let camera = (Position::default(), Rotation(3.0), Camera::fit(vec2(100.0, 100.0)));
    let game = game().on_start(move |world, _| _ = world.spawn(camera));
    let turn = |world: &mut World, _: &mut Ctx| {
        world.query::<&mut Rotation>().for_each(|turn| turn.0 = -3.0)
    };
    let view = frame_after(game.system(Phase::Update, turn), 10).view(0.5, SIZE);
    assert!((view.rotation.abs() - std::f32::consts::PI).abs() < 1e-5, "{view:?}");
    assert_eq!(view.zoom, 6.0);
    assert!(view.to_screen(view.to_world(vec2(7.0, 9.0))).abs_diff_eq(vec2(7.0, 9.0), 1e-3));
    assert!(view.bounds().size().abs_diff_eq(SIZE / 6.0, 1e-2));
}

#[test]
fn present_systems_see_each_event_once_and_the_time_since_the_last_frame() {
    type Seen = Vec<(Vec<u64>, Duration)>;
    let sends = |_: &mut World, ctx: &mut Ctx| ctx.events.send(ctx.time.tick());
    let game = game().on_start(sends).system(Phase::Update, sends).present(|_, present| {
        let seen = (present.events.read::<u64>().to_vec(), present.elapsed);
        present.store.get_or_default::<Seen>().push(seen);
    });
    let mut game_loop = running(game);
    for advances in [&[30][..], &[4], &[3, 13], &[250; 12]] {
        advances.iter().for_each(|&length| _ = game_loop.advance(ms(length)));
        game_loop.present(&mut Frame::default());
    }
    // Of a long stretch with no frame, only the last second's are kept.
    let events = [vec![0, 1, 2, 3], vec![], vec![4, 5], Vec::from_iter(206..=305)];
    let expected = Vec::from_iter(events.into_iter().zip([30, 4, 16, 3000].map(ms)));
    assert_eq!(game_loop.store().get::<Seen>(), Some(&expected));
}

#[test]
fn presenting_does_not_change_the_simulation() {
    let game =
        || walking().present(|_, present| _ = (present.rng.bits(), present.assets.id("a.png")));
    let (mut drawn, mut headless) = (running(game()), simulate(game()));
    drawn.add_renderer(pack);
    for _ in 0..20 {
        drawn.advance(ms(5));
        drawn.present(&mut Frame::default());
    }
    headless.run(10);
    assert_eq!(drawn.simulation().state_hash(), headless.state_hash());
}

#[test]
fn a_reused_frame_holds_only_the_new_drawings_and_none_that_is_invalid() {
    let mut game_loop = running(game().background(Color::WHITE).present(|_, present| {
        present.draw(Shape::circle(-1.0), Vec2::ZERO);
        present.draw(Shape::circle(1.0), Vec2::NAN);
        present.draw_on_screen(Text::new("fine"), present.screen.center());
    }));
    let mut frame = Frame::default();
    game_loop.present(&mut frame);
    game_loop.handle().set_screen_size(vec2(20.0, 10.0));
    game_loop.present(&mut frame);
    assert_eq!(Vec::from_iter(frame.canvas.iter().map(|drawing| drawing.at)), [vec2(10.0, 5.0)]);
    assert_eq!(frame.background, Color::WHITE);
    let [radius, position] = &game_loop.take_faults()[..] else { panic!("two faults") };
    says(radius, &["radius is -1"]);
    says(position, &["NaN"]);
}

#[test]
fn idle_time_reaches_present_systems_and_runs_no_tick() {
    let mut game_loop = running(game().present(|_, present| present.store.insert(present.elapsed)));
    game_loop.idle(ms(200));
    assert_eq!(game_loop.advance(ms(10)).ticks, 1);
    game_loop.present(&mut Frame::default());
    assert_eq!(game_loop.store().get(), Some(&ms(210)));
}
