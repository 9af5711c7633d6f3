//! Layers, masks and sensors: who meets whom, and who is told.

use engine_core::{Position, Vec2, vec2};
use engine_physics::{Body, Collider};

use crate::lab::{BALL, BOX};
use crate::{Lab, assert_close, assert_near};

#[test]
fn solids_collide_only_if_each_mask_holds_the_other_layer() {
    let top = 1 << 31;
    let cases = [
        ([1, 2], [2, 0], false),
        ([2, 0], [1, 2], false),
        ([1, 2], [2, 1], true),
        ([0, !0], [1, !0], false),
        ([0b110, top], [top | 1, 0b011], true),
    ];
    for (a, b, collide) in cases {
        for kind in [Body::fixed(), Body::kinematic(), Body::dynamic()] {
            let mut lab = Lab::listening(Vec2::ZERO);
            let mover = lab.dynamic(Vec2::ZERO, vec2(120.0, 0.0), BALL.layer(a[0]).mask(a[1]));
            let target = lab.body(vec2(40.0, 0.0), Vec2::ZERO, kind, BOX.layer(b[0]).mask(b[1]));
            assert_eq!(lab.news(60).is_empty(), !collide, "{a:?} and {b:?}");
            assert_eq!(lab.at(mover).x < lab.at(target).x, collide, "{a:?} and {b:?}");
            assert_eq!(lab.velocity(mover) == vec2(120.0, 0.0), !collide, "{a:?} and {b:?}");
        }
    }
}

#[test]
fn a_sensor_consults_its_own_mask_alone() {
    let (a, b) = (BALL.layer(1).mask(2).sensor(), BALL.layer(2).mask(0));
    for b in [b, b.sensor()] {
        let mut lab = Lab::listening(Vec2::ZERO);
        let a = lab.dynamic(Vec2::ZERO, vec2(120.0, 0.0), a);
        let b = lab.dynamic(vec2(40.0, 0.0), Vec2::ZERO, b);
        let news = lab.news(20);
        assert!(matches!(news[..], [it] if it.began && it.sensor && it.pair() == (a, b)));
        assert!(lab.touch(a, b).is_some() && lab.contacts(b).is_empty());
        assert_eq!(lab.headlines(40), [(false, (a, b))]);
        assert_eq!((lab.velocity(a), lab.velocity(b)), (vec2(120.0, 0.0), Vec2::ZERO));
    }
}

#[test]
fn two_sensors_in_each_others_masks_are_each_told() {
    let mut lab = Lab::listening(Vec2::ZERO);
    let [a, b] = [0.0, 10.0].map(|x| lab.fixed(vec2(x, 0.0), BOX.sensor()));
    let mut news = lab.headlines(10);
    news.sort();
    assert_eq!(news, [(true, (a, b)), (true, (b, a))]);
    assert_eq!((lab.contacts(a).len(), lab.contacts(b).len()), (1, 1));
}

#[test]
fn every_kind_of_sensor_notices_every_kind_of_body_and_pushes_none() {
    let kinds = [None, Some(Body::fixed()), Some(Body::kinematic()), Some(Body::dynamic())];
    for (of_sensor, of_solid) in kinds.into_iter().flat_map(|a| kinds.map(|b| (a, b))) {
        let mut lab = Lab::listening(Vec2::ZERO);
        let sensor = lab.world().spawn((Position(Vec2::ZERO), BOX.sensor()));
        let solid = lab.world().spawn((Position(vec2(12.0, 0.0)), BALL));
        for (entity, kind) in [(sensor, of_sensor), (solid, of_solid)] {
            kind.map(|kind| lab.world().insert(entity, kind));
        }
        // Long enough for the dynamic ones to fall asleep.
        assert_eq!(lab.headlines(120), [(true, (sensor, solid))], "{of_sensor:?} {of_solid:?}");
        let contact = lab.touch(sensor, solid).unwrap();
        assert_eq!((contact.normal, contact.impulse), (Vec2::NEG_X, 0.0));
        assert!((4.0..=8.0).contains(&contact.point.x), "{contact:?}");
        assert_eq!((lab.at(sensor), lab.at(solid)), (Vec2::ZERO, vec2(12.0, 0.0)));
    }
}

#[test]
fn a_sensor_is_told_in_the_tick_of_entry_and_by_shape_not_bounds() {
    let mut lab = Lab::listening(Vec2::ZERO);
    let zone = lab.fixed(Vec2::ZERO, BALL.sensor());
    lab.fixed(Vec2::splat(12.0), BALL.mask(0));
    // 10.5 px to go, at 1 px a tick.
    let ball = lab.dynamic(vec2(-26.5, 0.0), vec2(60.0, 0.0), BALL);
    assert_eq!(lab.headlines(10), []);
    assert_eq!(lab.headlines(1), [(true, (zone, ball))]);
    // It is clear from 42.5 px on, so in all of tick 44.
    assert_eq!(lab.headlines(31), []);
    assert_eq!(lab.headlines(2), [(false, (zone, ball))]);
}

#[test]
fn a_sensor_behind_a_wall_is_not_told_of_a_bullet_that_the_wall_stops() {
    for restitution in [0.0, 1.0] {
        let mut lab = Lab::listening(Vec2::ZERO);
        lab.fixed(vec2(30.5, 0.0), Collider::rect(vec2(1.0, 100.0)).restitution(1.0));
        lab.fixed(vec2(50.0, 0.0), BOX.sensor());
        lab.dynamic(Vec2::ZERO, vec2(6000.0, 0.0), Collider::circle(2.0).restitution(restitution));
        let news = lab.news(3);
        assert!(!news.is_empty() && news.iter().all(|it| !it.sensor), "{news:?}");
    }
}

#[test]
fn a_sensor_is_told_of_a_bullet_that_enters_and_bounces_out_within_a_tick() {
    let mut lab = Lab::listening(Vec2::ZERO);
    lab.fixed(vec2(52.5, 0.0), Collider::rect(vec2(1.0, 400.0)).restitution(1.0));
    let zone = lab.fixed(vec2(42.0, 0.0), BOX.sensor());
    // The straight line from where it starts to where it ends goes through this one.
    lab.fixed(Vec2::ZERO, Collider::circle(4.0).sensor());
    let bullet = Collider::circle(2.0).restitution(1.0);
    let bullet = lab.dynamic(vec2(0.0, -50.0), vec2(6000.0, 6000.0), bullet);
    let told = lab.news(4).into_iter().filter(|it| it.sensor).map(|it| (it.began, it.pair()));
    assert_eq!(Vec::from_iter(told), [(true, (zone, bullet)), (false, (zone, bullet))]);
}

#[test]
fn a_body_that_is_put_elsewhere_does_not_trip_what_lies_between() {
    let mut lab = Lab::listening(Vec2::ZERO);
    lab.fixed(vec2(100.0, 0.0), BOX.sensor());
    let goal = lab.fixed(vec2(200.0, 0.0), BOX.sensor());
    let ball = lab.dynamic(Vec2::ZERO, Vec2::ZERO, BALL);
    lab.run(2);
    lab.edit::<Position>(ball).x = 200.0;
    assert_eq!(lab.headlines(2), [(true, (goal, ball))]);
}

#[test]
fn a_dynamic_sensor_falls_through_the_floor_and_senses_it() {
    let mut lab = Lab::listening(vec2(0.0, 600.0));
    let floor = lab.floor();
    let probe = lab.dynamic(vec2(0.0, -20.0), Vec2::ZERO, BALL.sensor());
    assert_eq!(lab.headlines(60), [(true, (probe, floor)), (false, (probe, floor))]);
    assert_near(lab.at(probe).y, 280.0, 1.26);
}

#[test]
fn one_sensor_lists_a_thousand_bodies() {
    let mut lab = Lab::weightless();
    let zone = lab.fixed(Vec2::ZERO, Collider::circle(2000.0).sensor());
    for n in 0..1000 {
        lab.dynamic(vec2((n % 40) as f32, (n / 40) as f32) * 20.0, Vec2::ZERO, BALL);
    }
    for _ in 0..2 {
        lab.run(40);
        assert_eq!(lab.contacts(zone).len(), 1000);
    }
    assert_eq!(lab.faults(), [""; 0]);
}

#[test]
fn a_swarm_that_ignores_itself_is_no_crowd() {
    let mut lab = Lab::new();
    lab.floor();
    let spark = Collider::circle(2.0).layer(2).mask(1);
    let sparks = Vec::from_iter((0..1000).map(|_| lab.dynamic(vec2(0.0, -9.0), Vec2::ZERO, spark)));
    lab.run(20);
    sparks.into_iter().for_each(|spark| assert_close(lab.at(spark), vec2(0.0, -2.0), 0.01));
    assert_eq!(lab.faults(), [""; 0]);
}

#[test]
fn a_horde_whose_sensors_look_only_for_the_player_is_no_crowd() {
    let mut lab = Lab::weightless();
    let player = lab.dynamic(vec2(-150.0, 0.0), Vec2::ZERO, BALL);
    // Enough other masks that the last are searched together.
    let others = (0..12).map(|n| Collider::circle(20.0).sensor().layer(0).mask(1 | 8 << n));
    let others = Vec::from_iter(others.map(|sensor| lab.fixed(vec2(-150.0, 0.0), sensor)));
    let sights = Vec::from_iter((0..1000).map(|n| {
        let at = vec2((n % 32) as f32, (n / 32) as f32) * 20.0;
        let enemy = lab.dynamic(at, Vec2::ZERO, BALL.layer(2));
        (at, lab.part(enemy, Vec2::ZERO, Collider::circle(200.0).sensor().layer(4).mask(1)))
    }));
    // Awake, and then asleep.
    for ticks in [1, 60] {
        lab.run(ticks);
        for &(at, sight) in &sights {
            let sees = at.distance(lab.at(player)) < 200.0 + BALL.size().x / 2.0;
            assert_eq!(lab.contacts(sight).len(), usize::from(sees), "{at}");
        }
        assert!(others.iter().all(|&sensor| lab.contacts(sensor).len() == 1));
    }
    assert!(lab.asleep(player));
    assert_eq!(lab.faults(), [""; 0]);
}
