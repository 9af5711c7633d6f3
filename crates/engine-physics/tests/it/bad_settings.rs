//! Nonsense in forces, offsets, parts, sensors and kinematic bodies is named, and harms nothing.

use engine_core::{Entity, Offset, Position, Rng, Rotation, Vec2, Velocity, vec2};
use engine_physics::{Body, Collider, Contacts, Terrain};

use crate::lab::{BALL, BOX, any_shape, chain, ensure, for_seeds, tiles};
use crate::{Lab, assert_close};

const NAN: Vec2 = vec2(f32::NAN, 0.0);

#[test]
fn a_bad_setting_is_refused_and_the_world_is_as_it_was() {
    let (body, mut pushed, mut kicked) = (Body::dynamic(), Body::dynamic(), Body::dynamic());
    pushed.apply_force(NAN);
    kicked.apply_impulse(Vec2::INFINITY);
    let cases = [
        (body.damping(-1.0), BALL, "the damping is -1.0, and must be from 0.0 to"),
        (body.damping(f32::NAN), BALL, "the damping is NaN"),
        (body.gravity_scale(f32::INFINITY), BALL, "the gravity scale is inf"),
        (body.gravity_scale(f32::NAN), BALL, "the gravity scale is NaN"),
        (pushed, BALL, "the force's x is NaN"),
        (kicked, BALL, "the impulse's x is inf"),
        (body, BALL.offset(NAN), "the offset's x is NaN"),
        (body, BALL.offset(vec2(0.0, 1e30)), "the offset's y is 1e30"),
        (body, Collider::circle(0.0).sensor(), "the radius is 0.0"),
    ];
    let mut lab = Lab::new();
    let before = lab.0.state_hash();
    for (body, collider, expected) in cases {
        let error = lab.world().try_spawn((Position::default(), body, collider)).unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
    }
    assert_eq!(lab.0.state_hash(), before);
}

#[test]
fn a_bad_value_in_any_kind_of_body_is_reported_once_and_does_not_spread() {
    type Spoil = fn(&mut Lab, Entity, Entity);
    let cases: [(&str, Spoil); 9] = [
        ("force", |lab, body, _| lab.edit::<Body>(body).apply_force(NAN)),
        ("impulse", |lab, body, _| lab.edit::<Body>(body).apply_impulse(NAN)),
        ("damping", |lab, body, _| *lab.edit(body) = lab.edit::<Body>(body).damping(f32::NAN)),
        ("velocity", |lab, body, _| lab.edit::<Velocity>(body).0 = NAN),
        ("position", |lab, body, _| lab.edit::<Position>(body).0 = NAN),
        ("offset", |lab, body, _| *lab.edit(body) = BOX.offset(NAN)),
        ("rotation", |lab, body, _| lab.edit::<Rotation>(body).0 = f32::NAN),
        ("width", |lab, _, part| *lab.edit(part) = Collider::rect(NAN)),
        ("position", |lab, _, part| lab.edit::<Offset>(part).position = NAN),
    ];
    for (what, spoil) in cases {
        for (kind, ticks) in [(Body::dynamic(), 3), (Body::dynamic(), 90), (Body::kinematic(), 90)]
        {
            // Only a dynamic body takes a push, or has damping.
            if kind.is_kinematic() && matches!(what, "force" | "impulse" | "damping") {
                continue;
            }
            let mut lab = Lab::new();
            lab.floor();
            lab.fixed(Vec2::ZERO, Collider::circle(100.0).sensor());
            let body = lab.body(vec2(0.0, -8.0), Vec2::ZERO, kind, BOX);
            lab.world().insert(body, Rotation(0.0));
            let part = lab.part(body, vec2(-16.0, 0.0), BOX);
            let others = [vec2(0.0, -16.0), vec2(16.0, 0.0)].map(|foot| lab.stack(foot, 1)[0]);
            lab.run(ticks);
            spoil(&mut lab, body, part);
            lab.run(40);

            let faults = lab.faults();
            let named = |fault: &String| fault.contains(what) && fault.contains("NaN");
            assert!(faults.iter().any(named) && faults.len() <= 2, "{what}: {faults:?}");
            assert_close(lab.at(others[1]), vec2(16.0, -8.0), 0.05);
            assert!(lab.at(others[0]).is_finite() && lab.velocity(others[0]).is_finite(), "{what}");
            for (_, contact) in lab.world().resource::<Contacts>().iter() {
                assert!((contact.point + contact.normal * contact.impulse).is_finite(), "{what}");
            }
        }
    }
}

#[test]
fn one_bad_push_does_not_cripple_a_body_for_good() {
    let mut lab = Lab::weightless();
    let ball = lab.dynamic(Vec2::ZERO, vec2(60.0, 0.0), BALL);
    lab.edit::<Body>(ball).apply_force(NAN);
    lab.edit::<Body>(ball).apply_impulse(NAN);
    lab.run(60);
    assert!(lab.faults()[0].contains("NaN"));
    assert_close(lab.at(ball), vec2(60.0, 0.0), 1.01);
}

#[test]
fn terrain_on_a_dynamic_body_or_beside_a_collider_is_reported() {
    for with_collider in [false, true] {
        let mut lab = Lab::new();
        let entity = lab.terrain(Vec2::ZERO, Terrain::segment(Vec2::ZERO, Vec2::X));
        match with_collider {
            true => lab.world().insert(entity, BALL),
            false => lab.world().insert(entity, Body::dynamic()),
        };
        lab.run(3);
        let faults = lab.faults();
        assert!(faults.len() == 1 && faults[0].contains("`Terrain`"), "{faults:?}");
    }
}

#[test]
fn ten_thousand_of_anything_on_one_point_get_bounded_work() {
    type Add = fn(&mut Lab, Entity);
    let kinds: [(&str, Add); 5] = [
        ("sensors", |lab, _| _ = lab.dynamic(Vec2::ZERO, Vec2::ZERO, BALL.sensor())),
        ("fixed sensors", |lab, _| _ = lab.fixed(Vec2::ZERO, BALL.sensor())),
        ("kinematic bodies", |lab, _| _ = lab.kinematic(Vec2::ZERO, Vec2::X, BALL)),
        ("parts", |lab, ball| _ = lab.part(ball, Vec2::ZERO, BALL)),
        ("bullets", |lab, ball| {
            let way = Rng::new(lab.world().len() as u64).direction();
            lab.dynamic(lab.at(ball), way * 1e6, BALL.restitution(1.0));
        }),
    ];
    for (kind, add) in kinds {
        let mut lab = Lab::new();
        lab.terrain(vec2(-32.0, 4.0), tiles(16.0, 4, 1, |_, _| true));
        let ball = lab.dynamic(Vec2::ZERO, Vec2::ZERO, BALL);
        (0..10_000).for_each(|_| add(&mut lab, ball));
        lab.run(1);
        // Each with each would be 10⁸.
        assert!(lab.world().resource::<Contacts>().iter().count() < 4_000_000, "{kind}");
        assert!(lab.world().read::<&Position>().into_iter().all(|at| at.is_finite()), "{kind}");
    }
}

#[test]
fn a_body_a_billion_pixels_away_changes_nothing_here() {
    let run = |stranger: bool| {
        let mut lab = Lab::new();
        lab.terrain(vec2(-32.0, 0.0), tiles(16.0, 4, 1, |_, _| true));
        let top = lab.stack(vec2(0.0, -20.0), 3)[2];
        if stranger {
            let far = Vec2::splat(1e9);
            lab.dynamic(far, vec2(1e9, 0.0), BALL);
            lab.kinematic(-far, vec2(0.0, 1e9), BALL.sensor());
            lab.terrain(far, tiles(16.0, 4, 4, |_, _| true));
            lab.dynamic(far, Vec2::ZERO, BOX);
        }
        lab.run(120);
        (lab.at(top), lab.asleep(top), lab.faults())
    };
    assert_eq!(run(true), run(false));
}

#[test]
fn no_mixture_of_extreme_but_valid_settings_makes_a_nan() {
    for_seeds(300, |rng| {
        let signed = |rng: &mut Rng, sizes: &[f32]| {
            Vec2::from([(); 2].map(|()| rng.pick(sizes).unwrap() * rng.pick(&[-1.0, 1.0]).unwrap()))
        };
        let mut lab = Lab::listening(signed(rng, &[0.0, 600.0, 1e9]));
        let ground =
            [tiles(16.0, 30, 30, |x, y| x % 3 != y % 2), chain(&[-Vec2::ONE, Vec2::X, Vec2::Y])];
        for ground in ground {
            let ground = lab.terrain(signed(rng, &[0.0, 100.0, 1e9]), ground);
            lab.world().insert_all(ground, (Body::kinematic(), Velocity(signed(rng, &[0.0, 1e9]))));
        }
        for _ in 0..12 {
            let reach = *rng.pick(&[1e-3, 8.0, 8.0, 4e9]).unwrap();
            let shape = any_shape(rng, reach).offset(signed(rng, &[0.0, 0.0, 1e10]));
            let shape = shape.friction(rng.unit().round() * 1e3).restitution(rng.unit().round());
            let shape = *rng.pick(&[shape, shape, shape.sensor(), shape.one_way()]).unwrap();
            let kinds = [Body::dynamic().mass(1e-9), Body::dynamic().mass(1e21), Body::dynamic()];
            let body = *kinds.get(rng.range(0..4_usize)).unwrap_or(&Body::kinematic());
            let body = body.damping(*rng.pick(&[0.0, 1e-30, 1e6]).unwrap());
            let mut body = body.gravity_scale(signed(rng, &[0.0, 1.0, 1e3]).x);
            body.apply_force(signed(rng, &[0.0, 0.0, 1e28]));
            body.apply_impulse(signed(rng, &[0.0, 0.0, 1e28]));
            let (at, velocity) = (signed(rng, &[0.0, 5.0, 1e12]), signed(rng, &[0.0, 100.0, 1e9]));
            let body = lab.body(at, velocity, body, shape);
            lab.world().insert(body, Rotation(signed(rng, &[0.0, 1.0, 1e30]).x));
            if rng.chance(0.3) {
                lab.part(body, signed(rng, &[0.0, 5.0, 1e9]), shape);
            }
        }
        for it in lab.news(6).iter().map(|news| news.contact) {
            let finite = it.point.is_finite() && it.normal.is_finite() && it.impulse.is_finite();
            ensure!(finite, "{it:?}");
        }
        for (at, velocity) in lab.world().read::<(&Position, &Velocity)>() {
            ensure!(at.is_finite() && velocity.is_finite(), "{at:?} {velocity:?}");
        }
        Ok(())
    });
}
