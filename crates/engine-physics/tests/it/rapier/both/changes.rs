//! What a game does to bodies between steps.

use engine_core::{Phase, Scene};

use super::contacts::listen;
use super::*;

/// A box asleep on a box on a floor.
fn stack(game: Game) -> (Lab, [Entity; 3]) {
    let mut lab = Lab::of(listen::<0>(game, Phase::Late));
    let floor = lab.floor();
    let [lower, upper] = [0.5, 1.5].map(|y| lab.dynamic(xy(0.0, y), block(1.0, 1.0)));
    lab.run(90);
    (lab, [floor, lower, upper])
}

#[test]
fn a_sleeper_falls_when_its_support_goes_in_any_way() {
    let changes: [fn(&mut World, Entity); 7] = [
        |world, it| _ = world.despawn(it),
        |world, it| _ = world.disable(it),
        |world, it| _ = world.remove::<RigidCollider>(it),
        |world, it| _ = world.insert(it, block(1.0, 1.0).mask(0)),
        |world, it| _ = world.insert(it, block(1.0, 1.0).sensor()),
        |world, it| _ = world.insert(it, block(1.0, 1.0).offset(xy(500.0, 0.0))),
        |world, it| world.get_mut::<Position>(it).unwrap().0 = xy(500.0, 0.5),
    ];
    for (number, change) in changes.into_iter().enumerate() {
        for support in [0, 1] {
            let (mut lab, parts) = stack(game());
            assert!(lab.body(parts[2]).is_asleep());
            change(lab.world(), parts[support]);
            lab.run(40);
            assert!(lab.at(parts[2]).y < 0.6, "change {number} to support {support}");
        }
    }
}

#[test]
fn a_sleeper_wakes_with_its_neighbour_when_woken_pushed_thrown_or_weighed_anew() {
    let changes: [fn(&mut Lab, Entity); 5] = [
        |lab, it| lab.body(it).wake(),
        |lab, it| lab.body(it).apply_force(xy(0.1, 0.0)),
        |lab, it| lab.throw(it, xy(0.1, 0.0)),
        |lab, it| *lab.body(it) = lab.body(it).mass(9.0),
        |lab, _| lab.world().insert_resource(RigidGravity(xy(0.0, -9.0))),
    ];
    for (number, change) in changes.into_iter().enumerate() {
        let (mut lab, [_, lower, upper]) = stack(game());
        change(&mut lab, upper);
        lab.run(2);
        assert!(!lab.body(lower).is_asleep(), "change {number}");
        lab.run(90);
        assert!(lab.body(lower).is_asleep(), "change {number}");
        assert_eq!(lab.tally(), (2, 0), "change {number}");
    }
}

#[test]
fn nothing_sleeps_if_the_plugin_or_a_neighbour_says_so() {
    let plugin = Rapier::default().gravity(xy(0.0, -10.0)).length_unit(1.0).sleeping(false);
    let (mut lab, [_, lower, _]) = stack(Game::new("Awake").plugin(plugin));
    assert!(!lab.body(lower).is_asleep());

    let (mut lab, [_, lower, upper]) = stack(game());
    *lab.body(upper) = RigidBody::dynamic().never_sleeps();
    lab.run(90);
    assert!(!lab.body(lower).is_asleep());
}

#[test]
fn a_body_changes_its_kind_and_without_one_its_collider_is_fixed() {
    let mut lab = Lab::new();
    let lid = lab.spawn(Vector::ZERO, RigidBody::fixed(), block(1.0, 1.0));
    let rider = lab.dynamic(xy(0.0, 1.0), block(1.0, 1.0));
    lab.run(90);
    *lab.body(lid) = RigidBody::dynamic();
    lab.run(30);
    assert_near(lab.at(lid).y, -1.25, 0.02);
    lab.world().remove::<RigidBody>(lid);
    lab.run(60);
    assert_near(lab.at(lid).y, -1.25, 0.02);
    assert_near(lab.at(rider).y, -0.25, 0.03);
}

#[test]
fn a_written_pose_is_a_jump_that_keeps_the_velocity_and_hits_nothing_on_the_way() {
    let mut lab = Lab::weightless();
    lab.wall(xy(5.0, 0.0), block(1.0, 50.0));
    let body = lab.spawn(Vector::ZERO, RigidBody::dynamic().ccd(), block(1.0, 1.0));
    lab.throw(body, xy(0.0, 6.0));
    lab.run(1);
    lab.world().insert_all(body, (Position(xy(10.0, 0.0)), Rotation(turn(1.0))));
    lab.run(10);
    assert_close(lab.at(body), xy(10.0, 1.0), 1e-3);
    assert_near(lab.angle(body), 1.0, 1e-5);
}

#[test]
fn a_disabled_body_waits_and_then_flies_on() {
    let mut lab = Lab::new();
    let stone = lab.dynamic(Vector::ZERO, ball(0.1));
    lab.run(30);
    lab.world().disable(stone);
    lab.run(30);
    lab.world().enable(stone);
    lab.run(30);
    assert_near(lab.at(stone).y, -5.0, 0.03);
}

#[test]
fn frozen_time_skips_the_step_and_piles_up_no_force() {
    let game = game().system(Phase::Update, |world, ctx| {
        ctx.time.set_scale(if (10..40).contains(&ctx.time.tick()) { 0.0 } else { 1.0 });
        world.query::<&mut RigidBody>().for_each(|body| body.apply_force(xy(6.0, 0.0)));
    });
    let mut lab = Lab::of(game);
    let stone = lab.spawn(Vector::ZERO, RigidBody::dynamic().mass(1.0), ball(0.1));
    lab.run(90);
    assert_close(lab.velocity(stone), xy(6.0, -10.0), 1e-3);
}

/// Where a tumbling pile is after 100 ticks of its own, with a menu over it for some more.
fn paused_pile(pause: u64, menu_has_bodies: bool) -> (Vec<Vector>, Lab) {
    let level = Scene::new("level").on_enter(|world, _| {
        world.spawn((Position(xy(0.0, -1.0)), block(40.0, 2.0)));
        world.spawn((Position(xy(9.0, 0.5)), RigidBody::dynamic(), block(1.0, 1.0)));
        for n in 0..4 {
            let at = xy(0.4 * n as f32, 0.5 + 1.1 * n as f32);
            world.spawn((Position(at), RigidBody::dynamic(), block(1.0, 1.0)));
        }
    });
    let menu = Scene::new("menu").on_enter(move |world, _| {
        if menu_has_bodies {
            world.spawn((Position(xy(0.0, 2.0)), RigidBody::dynamic(), ball(3.0)));
        }
    });
    let game = game().scene(level).scene(menu).start_in("level");
    let game = game.system(Phase::Update, move |_, ctx| match ctx.time.tick() {
        25 if pause > 0 => ctx.scenes.push("menu"),
        tick if pause > 0 && tick == 25 + pause => ctx.scenes.pop(),
        _ => {}
    });
    let mut lab = Lab::of(listen::<0>(game, Phase::Late));
    lab.run(25);
    let before = lab.tally();
    lab.run(pause);
    assert_eq!(lab.tally(), before);
    lab.run(75);
    (lab.world().read::<&Position>().iter().map(|at| at.0).collect(), lab)
}

#[test]
fn a_covered_scene_goes_on_to_the_bit_as_if_there_had_been_no_pause() {
    let ((plain, first), (paused, second)) = (paused_pile(0, false), paused_pile(30, false));
    assert_eq!((paused, second.tally()), (plain, first.tally()));
}

#[test]
fn bodies_of_a_scene_on_top_neither_touch_nor_move_the_covered_ones() {
    let (places, _) = paused_pile(30, true);
    assert_close(places[1], xy(9.0, 0.5), 0.01);
    assert_close(places[2], paused_pile(0, false).0[2], 0.05);
}
