//! What a game is told about who touched whom.

use engine_core::{Game, Phase, Vec2, vec2};
use engine_physics::{Collider, Contacts, Physics};

use crate::scenes::Scene;
use crate::{Lab, assert_close, assert_near};

const BOX: Collider = Collider::rect(Vec2::splat(10.0));

#[test]
fn a_bounce_is_reported_to_both_sides_in_exactly_its_tick() {
    let mut lab = Lab::weightless();
    let floor = lab.floor();
    let ball = lab.dynamic(vec2(0.0, -30.0), vec2(0.0, 600.0), BOX.restitution(1.0));
    // 25 px at 10 px a tick.
    for tick in 1..10 {
        lab.run(1);
        assert_eq!(lab.contacts(ball).len(), usize::from(tick == 3), "in tick {tick}");
        for (mine, its) in lab.contacts(ball).into_iter().zip(lab.contacts(floor)) {
            assert_eq!((mine.other, mine.normal), (floor, Vec2::NEG_Y));
            assert_eq!((its.other, its.normal, its.impulse), (ball, Vec2::Y, mine.impulse));
            assert_near(mine.impulse, 100.0 * 1200.0, 1.0);
        }
    }
}

#[test]
fn a_resting_contact_carries_the_weight_above_it() {
    let mut lab = Lab::new();
    let top = lab.dynamic(vec2(0.0, -15.0), Vec2::ZERO, BOX);
    let bottom = lab.dynamic(vec2(0.0, -5.0), Vec2::ZERO, BOX);
    let floor = lab.floor();
    lab.run(120);
    let contacts = lab.0.world().resource::<Contacts>();
    // Mass 100, times 600 px/s², for 1/60 s.
    assert_near(contacts.between(top, bottom).unwrap().impulse, 1000.0, 1.0);
    assert_near(contacts.between(floor, bottom).unwrap().impulse, 2000.0, 2.0);
    assert_close(contacts.between(bottom, top).unwrap().normal, Vec2::Y, 0.0);
    assert_eq!(contacts.between(top, floor), None);
    assert_eq!(contacts.iter().count(), 2);
}

#[test]
fn bodies_that_are_near_but_apart_or_both_fixed_have_no_contact() {
    let mut lab = Lab::weightless();
    lab.fixed(Vec2::ZERO, BOX);
    lab.fixed(Vec2::ZERO, BOX);
    lab.dynamic(vec2(10.1, 0.0), vec2(0.0, 30.0), BOX);
    lab.run(1);
    assert_eq!(lab.0.world().resource::<Contacts>().iter().count(), 0);
}

#[test]
fn a_slots_next_tenant_inherits_neither_contacts_nor_load() {
    let mut lab = Lab::new();
    lab.floor();
    let heavy = lab.dynamic(vec2(0.0, -100.0), Vec2::ZERO, Collider::circle(100.0));
    lab.run(60);
    lab.0.world_mut().despawn(heavy);
    let light = lab.dynamic(vec2(0.0, -1.0), Vec2::ZERO, Collider::circle(1.0));
    assert_eq!((light.index(), lab.contacts(light)), (heavy.index(), vec![]));
    lab.run(1);
    assert_eq!(lab.contacts(heavy), []);
    assert_close(lab.at(light), vec2(0.0, -1.0), 0.01);
}

#[test]
fn a_freeze_keeps_the_contacts_and_repeats_no_impulse() {
    let game = Game::new("Freeze").plugin(Physics::default());
    let mut lab = Lab::of(game.system(Phase::Late, |_, ctx| ctx.time.set_scale(0.0)));
    lab.floor();
    let block = lab.dynamic(vec2(0.0, -5.0), Vec2::ZERO, BOX);
    lab.run(1);
    assert!(lab.contacts(block)[0].impulse > 0.0);
    lab.run(1);
    assert_eq!(lab.contacts(block)[0].impulse, 0.0);
}

#[test]
fn each_entitys_list_is_its_share_of_the_whole() {
    let mut lab = Lab(Scene::mixed(300).simulation());
    lab.run(200);
    let (world, mut listed) = (lab.0.world(), 0);
    let contacts = world.resource::<Contacts>();
    for entity in world.read::<engine_core::Entity>() {
        for contact in contacts.of(entity) {
            assert_eq!(contacts.between(entity, contact.other), Some(contact));
            listed += 1;
        }
    }
    assert!(listed > 600);
    assert_eq!(listed, 2 * contacts.iter().count());
}

#[test]
fn what_is_disabled_neither_moves_nor_blocks() {
    let mut lab = Lab::weightless();
    let level = lab.0.world_mut().spawn(());
    let wall = lab.fixed(vec2(20.0, 0.0), Collider::rect(vec2(4.0, 100.0)));
    let parked = lab.dynamic(vec2(0.0, 500.0), vec2(60.0, 0.0), Collider::circle(2.0));
    let ball = lab.dynamic(Vec2::ZERO, vec2(60.0, 0.0), Collider::circle(2.0));
    let world = lab.0.world_mut();
    world.disable(level);
    [wall, parked].iter().for_each(|&part| world.set_parent(part, level).unwrap());
    lab.run(60);
    assert_near(lab.at(ball).x, 60.0, 0.01);
    assert_eq!(lab.at(parked).x, 0.0);

    lab.0.world_mut().enable(level);
    lab.0.world_mut().insert(ball, engine_core::Velocity(vec2(-60.0, 0.0)));
    lab.run(60);
    assert_near(lab.at(ball).x, 24.0, 0.3);
    assert_near(lab.at(parked).x, 60.0, 0.01);
}

#[test]
fn a_pile_whose_scene_was_covered_goes_on_as_if_it_had_not_been() {
    use engine_core::{Phase, Scene};
    let stack = |pause: u64| {
        let play = Scene::new("play").system(Phase::Late, move |_, ctx| {
            if ctx.time.tick() == 40 && pause > 0 {
                ctx.scenes.push("menu");
            }
        });
        let menu = Scene::new("menu").system(Phase::Late, move |_, ctx| {
            if ctx.time.tick() == 40 + pause {
                ctx.scenes.pop();
            }
        });
        let game = engine_core::Game::new("Lab").plugin(engine_physics::Physics::default());
        let mut lab = Lab::of(game.scene(play).scene(menu));
        let (floor, block) = (lab.floor(), Collider::rect(Vec2::splat(16.0)));
        let at = |level: u8| vec2(0.0, -8.0 - 16.0 * f32::from(level));
        let boxes: Vec<_> =
            (0..20).map(|level| lab.dynamic(at(level), Vec2::ZERO, block)).collect();
        for &entity in boxes.iter().chain([&floor]) {
            lab.0.world_mut().move_to_scene(entity, "play");
        }
        lab.run(40 + pause);
        assert_eq!(lab.contacts(boxes[0]).len(), 2);
        lab.run(10);
        boxes.iter().map(|&entity| (lab.at(entity), lab.velocity(entity))).collect::<Vec<_>>()
    };
    assert_eq!(stack(7), stack(0));
}

#[test]
fn a_dynamic_child_starts_at_its_offset_and_then_moves_by_itself() {
    use engine_core::{Offset, Position, Velocity};
    let mut lab = Lab::weightless();
    let room = lab.0.world_mut().spawn((Position(vec2(100.0, 0.0)),));
    let ball = (Offset::at(Vec2::X), Velocity(vec2(60.0, 0.0)), engine_physics::Body::dynamic());
    let ball = lab.0.world_mut().spawn_child(room, ball);
    lab.run(60);
    assert_near(lab.at(ball).x, 161.0, 0.01);
}
