//! What falls asleep, what does not, and what a sleeper keeps.

use engine_core::{Entity, Game, Phase, Scene, Vec2, Velocity, vec2};
use engine_physics::{Body, Collider, Contacts, Physics};

use crate::lab::{BALL, BOX, chain, listen, tiles};
use crate::{Lab, assert_close, assert_near, scenes};

#[test]
fn a_stack_falls_asleep_as_one_and_then_keeps_every_bit() {
    let mut lab = Lab::new();
    lab.floor();
    let stack = lab.stack(Vec2::ZERO, 10);
    for _ in 0..180 {
        lab.run(1);
        assert!(stack.iter().all(|&block| lab.asleep(block) == lab.asleep(stack[0])));
    }
    let places = Vec::from_iter(stack.iter().map(|&block| lab.at(block)));
    lab.run(300);
    for (block, at) in stack.into_iter().zip(places) {
        assert_eq!((lab.asleep(block), lab.at(block), lab.velocity(block)), (true, at, Vec2::ZERO));
    }
}

#[test]
fn a_pile_and_a_mixture_fall_asleep_and_keep_their_contacts() {
    for mut scene in [scenes::Scene::pile(300), scenes::Scene::mixed(200)] {
        scene.sleeping = true;
        let mut lab = Lab(scene.simulation());
        let bodies = Vec::from_iter(lab.world().read::<Entity>().with::<Velocity>());
        lab.lull(&bodies);
        let pairs = |lab: &Lab| {
            let contacts = lab.0.world().resource::<Contacts>().iter();
            Vec::from_iter(contacts.map(|(entity, it)| (entity, it.other, it.normal, it.point)))
        };
        let before = pairs(&lab);
        lab.run(60);
        assert_eq!(pairs(&lab), before);
        let held_up = |&body: &Entity| lab.contacts(body).iter().any(|it| it.normal.y < 0.0);
        assert!(bodies.iter().all(held_up));
    }
}

#[test]
fn a_body_falls_asleep_on_tiles_in_a_hollow_on_a_still_lift_and_in_space() {
    let mut lab = Lab::new();
    lab.terrain(vec2(-32.0, 20.0), tiles(16.0, 4, 1, |_, _| true));
    let hollow = [vec2(-50.0, 0.0), vec2(0.0, 50.0), vec2(50.0, 0.0)];
    lab.terrain(vec2(200.0, 0.0), chain(&hollow));
    lab.kinematic(vec2(400.0, 30.0), Vec2::ZERO, BOX);
    let bodies = [0.0, 210.0, 400.0].map(|x| lab.dynamic(vec2(x, 0.0), Vec2::ZERO, BALL));
    let afloat = lab.body(vec2(600.0, 0.0), Vec2::ZERO, Body::dynamic().gravity_scale(0.0), BOX);
    lab.run(180);
    assert!(bodies.iter().all(|&body| lab.asleep(body) && !lab.contacts(body).is_empty()));
    assert!(lab.asleep(afloat));
    assert_close(lab.at(bodies[1]), vec2(200.0, 50.0 - 8.0 * 2.0_f32.sqrt()), 0.05);
}

#[test]
fn nothing_falls_asleep_in_mid_air_however_slowly_it_falls() {
    let mut lab = Lab::new();
    let (faint, dynamic) = (Body::dynamic().gravity_scale(0.001), Body::dynamic());
    let thrown = lab.body(Vec2::ZERO, vec2(0.0, -1.5), faint, BALL);
    let sinking = lab.body(vec2(100.0, 0.0), Vec2::ZERO, dynamic.damping(400.0), BALL);
    // These two touch, and neither holds the other up.
    let pair = [200.0, 216.0].map(|x| lab.body(vec2(x, 0.0), Vec2::ZERO, faint, BOX));
    // Nor does a wall.
    lab.fixed(vec2(316.0, 0.0), Collider::rect(vec2(16.0, 400.0)));
    let leaning = lab.body(vec2(300.0, 0.0), Vec2::ZERO, faint, BOX);
    for tick in 0..300 {
        lab.run(1);
        let asleep = [thrown, sinking, pair[0], pair[1], leaning].map(|body| lab.asleep(body));
        assert_eq!(asleep, [false; 5], "in tick {tick}");
    }
    assert_near(lab.at(thrown).y, 0.0, 0.01);
}

#[test]
fn slow_motion_does_not_lull_a_moving_body() {
    let game = Game::new("Slow").plugin(Physics::default().gravity(Vec2::ZERO));
    let mut lab = Lab::of(game.on_start(|_, ctx| ctx.time.set_scale(1.0 / 64.0)));
    let ball = lab.dynamic(Vec2::ZERO, vec2(12.0, 0.0), BALL);
    lab.run(64 * 60);
    assert_near(lab.at(ball).x, 12.0, 0.01);
}

#[test]
fn a_rider_of_the_slowest_lift_stays_with_it() {
    for velocity in [vec2(0.5, 0.0), vec2(0.0, 0.5), vec2(0.0, -0.5)] {
        let mut lab = Lab::new();
        let lift = lab.kinematic(vec2(0.0, 8.0), velocity, BOX.friction(0.5));
        let top = lab.stack(Vec2::ZERO, 2)[1];
        lab.run(600);
        assert_close(lab.at(top) - lab.at(lift), vec2(0.0, -32.0), 0.1);
    }
}

#[test]
fn sleep_can_be_switched_off_for_a_game() {
    let mut lab = Lab::with(Physics::default().sleeping(false));
    lab.floor();
    let stack = lab.stack(Vec2::ZERO, 2);
    lab.run(300);
    assert!(!lab.asleep(stack[0]) && !lab.asleep(stack[1]));
}

#[test]
fn a_body_that_never_sleeps_keeps_its_stack_awake_and_no_other_on_the_floor() {
    let mut lab = Lab::new();
    lab.floor();
    let [restless, other] = [0.0, 100.0].map(|x| lab.stack(vec2(x, 0.0), 3));
    *lab.edit(restless[2]) = Body::dynamic().never_sleeps();
    lab.run(300);
    assert!(restless.iter().all(|&block| !lab.asleep(block)));
    assert!(other.iter().all(|&block| lab.asleep(block)));
}

#[test]
fn a_sleeper_is_left_alone_by_what_does_not_touch_it() {
    let mut lab = Lab::new();
    lab.floor();
    let stack = lab.stack(Vec2::ZERO, 3);
    lab.lull(&stack);
    let (from, by) = (vec2(-40.0, -20.0), vec2(120.0, 0.0));
    let scanner = lab.kinematic(from, by, BALL.sensor());
    lab.kinematic(from, by, BALL.mask(0));
    lab.body(from, by, Body::dynamic().gravity_scale(0.0), BALL.mask(2));
    lab.dynamic(vec2(30.0, -100.0), Vec2::ZERO, BALL.restitution(1.0));
    let mut sensed = false;
    for tick in 0..60 {
        lab.edit::<Body>(stack[0]).apply_force(Vec2::ZERO);
        lab.run(1);
        assert!(stack.iter().all(|&block| lab.asleep(block)), "in tick {tick}");
        sensed |= lab.touch(scanner, stack[1]).is_some();
    }
    assert!(sensed);
}

#[test]
fn a_woken_stack_carries_its_weight_at_once() {
    let mut lab = Lab::new();
    let floor = lab.floor();
    let stack = lab.stack(Vec2::ZERO, 15);
    lab.lull(&stack);
    let top = lab.at(stack[14]);
    lab.edit::<Body>(stack[7]).wake();
    for _ in 0..10 {
        lab.run(1);
        assert!(stack.iter().all(|&block| !lab.asleep(block)));
        // 15 masses of 256, times 600 px/s², for 1/60 s.
        assert_near(lab.touch(stack[0], floor).unwrap().impulse, 38_400.0, 400.0);
        assert_close(lab.at(stack[14]), top, 0.02);
    }
}

#[test]
fn a_freeze_neither_lulls_nor_wakes_and_what_changed_in_it_counts_afterwards() {
    let game = Game::new("Freeze").plugin(Physics::default());
    let mut lab = Lab::of(game.system(Phase::Update, |_, ctx| {
        ctx.time.set_scale(if (121..300).contains(&ctx.time.tick()) { 0.0 } else { 1.0 });
    }));
    lab.floor();
    let shelf = lab.fixed(vec2(200.0, -200.0), BOX);
    let [calm, doomed] = [Vec2::ZERO, vec2(200.0, -208.0)].map(|foot| lab.stack(foot, 1)[0]);
    lab.run(118);
    let newcomer = lab.stack(vec2(100.0, 0.0), 1)[0];
    lab.run(20);
    lab.world().despawn(shelf);
    lab.run(150);
    assert!(lab.asleep(calm) && !lab.asleep(newcomer));
    assert_near(lab.at(doomed).y, -216.0, 0.01);
    lab.run(24);
    assert!(lab.asleep(calm) && lab.velocity(doomed).y > 100.0);
}

#[test]
fn the_sleepers_and_sensors_of_a_covered_scene_wait_for_it() {
    let play = Scene::new("play").system(Phase::Late, |_, ctx| {
        if ctx.time.tick() == 120 {
            ctx.scenes.push("menu");
        }
    });
    let menu = Scene::new("menu").system(Phase::Late, |_, ctx| {
        if ctx.time.tick() == 200 {
            ctx.scenes.pop();
        }
    });
    let game = listen(Game::new("Lab").plugin(Physics::default()), Phase::Late);
    let mut lab = Lab::of(game.scene(play).scene(menu));
    let (floor, stack) = (lab.floor(), lab.stack(Vec2::ZERO, 3));
    let zone = lab.fixed(vec2(0.0, -24.0), Collider::circle(4.0).sensor());
    let own = |lab: &mut Lab, entity| lab.world().move_to_scene(entity, "play");
    stack.iter().chain([&floor, &zone]).for_each(|&entity| _ = own(&mut lab, entity));
    assert_eq!(lab.news(118).len(), 4);
    let newcomer = lab.stack(vec2(100.0, 0.0), 1)[0];
    own(&mut lab, newcomer);
    assert_eq!(lab.news(2).len(), 1);
    for tick in 121..=205 {
        assert_eq!(lab.news(1), [], "in tick {tick}");
        assert!(stack.iter().all(|&it| lab.asleep(it)) && !lab.asleep(newcomer), "in tick {tick}");
        assert!(lab.touch(zone, stack[1]).is_some() && lab.touch(floor, stack[0]).is_some());
    }
    lab.world().despawn(floor);
    lab.run(6);
    assert_near(lab.velocity(stack[2]).y, 60.0, 2.0);
}

#[test]
fn a_sleeper_falls_when_the_scene_of_what_holds_it_is_covered() {
    for crates_in_scene in [0, 1] {
        let play = Scene::new("play").system(Phase::Late, |_, ctx| {
            if ctx.time.tick() == 120 {
                ctx.scenes.push("cave");
            }
        });
        let game = Game::new("Lab").plugin(Physics::default());
        let mut lab = Lab::of(game.scene(play).scene(Scene::new("cave")));
        let (floor, stack) = (lab.floor(), lab.stack(Vec2::ZERO, 2));
        for &entity in [floor].iter().chain(&stack[..crates_in_scene]) {
            lab.world().move_to_scene(entity, "play");
        }
        lab.run(120);
        assert!(lab.asleep(stack[1]));
        lab.run(6);
        assert_near(lab.velocity(stack[1]).y, 60.0, 2.0);
    }
}
