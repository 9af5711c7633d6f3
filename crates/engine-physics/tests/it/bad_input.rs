//! Values that make no sense are named, and harm nothing.

use engine_core::{
    Entity, Game, Position, Prefab, PrefabPack, Rng, Simulation, Vec2, Velocity, World, vec2,
};
use engine_physics::{Body, Collider, Contacts, Gravity, Physics};

use crate::scenes::Scene;
use crate::{Lab, assert_close};

const BALL: Collider = Collider::circle(4.0);

#[test]
fn a_bad_collider_or_mass_is_refused_and_the_world_is_as_it_was() {
    let dynamic = Body::dynamic();
    let cases = [
        (dynamic, Collider::circle(-4.0), "the radius is -4.0, and must be from 0.001 to"),
        (dynamic, Collider::circle(0.0), "the radius is 0.0"),
        (dynamic, Collider::circle(f32::NAN), "the radius is NaN"),
        (dynamic, Collider::rect(vec2(f32::INFINITY, 1.0)), "the width is inf"),
        (dynamic, Collider::rect(vec2(1.0, -1.0)), "the height is -1.0"),
        (dynamic, BALL.friction(-0.5), "the friction is -0.5"),
        (dynamic, BALL.restitution(1.5), "the restitution is 1.5, and must be from 0.0 to 1.0"),
        (dynamic.mass(0.0), BALL, "`Body` was refused: the mass is 0.0"),
        (dynamic.mass(-1.0), BALL, "the mass is -1.0"),
        (dynamic.mass(f32::INFINITY), BALL, "the mass is inf"),
    ];
    let mut lab = Lab::new();
    let (before, world) = (lab.0.state_hash(), lab.0.world_mut());
    for (body, collider, expected) in cases {
        let error = world.try_spawn((Position::default(), body, collider)).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
    assert_eq!(lab.0.state_hash(), before);
}

#[test]
fn a_bad_value_written_in_place_is_reported_once_and_does_not_spread() {
    type Spoil = fn(&mut World, Entity);
    let cases: [(Spoil, &str); 7] = [
        (|w, e| w.get_mut::<Position>(e).unwrap().x = f32::NAN, "its position's x is NaN"),
        (|w, e| w.get_mut::<Position>(e).unwrap().y = 1e30, "its position's y is 1e30"),
        (|w, e| w.get_mut::<Velocity>(e).unwrap().y = f32::NAN, "its velocity's y is NaN"),
        (|w, e| w.get_mut::<Velocity>(e).unwrap().x = f32::INFINITY, "its velocity's x is inf"),
        (|w, e| *w.get_mut(e).unwrap() = Collider::circle(-1.0), "the radius is -1.0"),
        (|w, e| *w.get_mut(e).unwrap() = Body::dynamic().mass(f32::NAN), "the mass is NaN"),
        (|w, e| _ = w.remove::<Position>(e), "it has no `Position`"),
    ];
    for (spoil, expected) in cases {
        let [mut spoiled, mut without] = [(); 2].map(|()| Lab(Scene::pile(100).simulation()));
        spoiled.run(40);
        without.run(40);
        let bodies: Vec<_> = without.0.world().read::<Entity>().with::<Velocity>().iter().collect();
        spoil(spoiled.0.world_mut(), bodies[20]);
        without.0.world_mut().despawn(bodies[20]);
        spoiled.run(40);
        without.run(40);

        let faults = spoiled.faults();
        assert_eq!(faults.len(), 1, "{faults:?}");
        assert!(faults[0].contains(&format!("entity {}: {expected}", bodies[20])), "{faults:?}");
        for &body in bodies.iter().filter(|&&body| body != bodies[20]) {
            assert_eq!(spoiled.at(body), without.at(body));
        }
    }
}

#[test]
fn a_body_that_was_left_out_rejoins_when_it_is_put_right() {
    let mut lab = Lab::new();
    let ball = lab.dynamic(Vec2::ZERO, Vec2::ZERO, BALL);
    lab.0.world_mut().get_mut::<Velocity>(ball).unwrap().x = f32::NAN;
    lab.run(6);
    assert_eq!(lab.at(ball), Vec2::ZERO);
    lab.0.world_mut().get_mut::<Velocity>(ball).unwrap().x = 0.0;
    lab.run(6);
    assert_close(lab.velocity(ball), vec2(0.0, 60.0), 0.001);
}

#[test]
fn bad_gravity_refuses_a_game_and_is_ignored_in_a_running_one() {
    let game = Game::new("Bad").plugin(Physics::default().gravity(vec2(0.0, f32::NAN)));
    let error = Simulation::new(game).err().unwrap().to_string();
    assert!(error.contains("the gravity's y is NaN"), "{error}");

    let mut lab = Lab::new();
    let ball = lab.dynamic(Vec2::ZERO, vec2(60.0, 0.0), BALL);
    lab.0.world_mut().resource_mut::<Gravity>().0.x = f32::INFINITY;
    lab.run(1);
    assert!(lab.faults()[0].contains("the gravity's x is inf"));
    assert_close(lab.at(ball), vec2(1.0, 0.0), 0.001);
}

#[test]
fn damaged_contacts_are_not_loaded() {
    let touch = |a: u64, force: &str| {
        let [a, b] = [a, 9].map(|index| 1 << 32 | index);
        format!(
            r#"{{"a":{a},"b":{b},"point":[0,0],"normal":[0,1],"impulse":1,"force":[{force},0]}}"#
        )
    };
    let load = |touches: [String; 2]| {
        // By way of doubles, since whether the parser refuses 1e99 as an `f32` depends on a feature.
        let text = format!(r#"{{"awake":[{}],"asleep":[],"sensed":[]}}"#, touches.join(","));
        let tree = serde_json::from_str(&text).unwrap();
        serde_json::from_value::<Contacts>(tree)
    };
    assert_eq!(load([touch(1, "1"), touch(2, "1")]).unwrap().iter().count(), 2);
    for damaged in [[touch(2, "1"), touch(1, "1")], [touch(1, "1"), touch(2, "1e99")]] {
        assert!(load(damaged).unwrap_err().to_string().contains("the data is damaged"));
    }
}

#[test]
fn a_loaded_force_that_is_absurd_but_finite_moves_nothing_out_of_range() {
    let mut lab = Lab::new();
    lab.floor();
    let stack = lab.stack(Vec2::ZERO, 3);
    lab.run(10);
    let mut tree = serde_json::to_value(lab.world().resource::<Contacts>()).unwrap();
    tree["awake"][1]["force"] = serde_json::json!([1e37, -1e37]);
    lab.world().insert_resource(serde_json::from_value::<Contacts>(tree.clone()).unwrap());
    lab.run(3);
    assert!(stack.iter().all(|&body| lab.at(body).length() < 1e8));
    assert_eq!(lab.faults(), [""; 0]);

    tree["awake"][1]["normal"] = serde_json::json!([1e20, 0.0]);
    assert!(serde_json::from_value::<Contacts>(tree).is_err());
}

#[test]
fn no_mixture_of_extreme_but_valid_values_makes_a_nan() {
    for seed in 0..300 {
        let mut rng = Rng::new(seed);
        let signed = |rng: &mut Rng, sizes: &[f32]| {
            Vec2::from([(); 2].map(|()| rng.pick(sizes).unwrap() * rng.pick(&[-1.0, 1.0]).unwrap()))
        };
        let physics = Physics::default().gravity(signed(&mut rng, &[0.0, 600.0, 1e9]));
        let (rate, scale) =
            *rng.pick(&[(60, 1.0), (1, engine_core::Time::MAX_SCALE), (10_000, 0.0001)]).unwrap();
        let game = Game::new("Extremes").tick_rate(rate).plugin(physics);
        let mut lab = Lab::of(game.on_start(move |_, ctx| ctx.time.set_scale(scale)));
        for _ in 0..20 {
            let size = signed(&mut rng, &[1e-3, 8.0, 1e10]).abs();
            let shape =
                if rng.chance(0.5) { Collider::rect(size) } else { Collider::circle(size.x) };
            let shape =
                shape.friction(*rng.pick(&[0.0, 1e3]).unwrap()).restitution(rng.unit().round());
            let at = signed(&mut rng, &[0.0, 1e-30, 5.0, 1e12]);
            let body = lab.dynamic(at, signed(&mut rng, &[0.0, 1e-30, 100.0, 1e9]), shape);
            let kinds = [Body::fixed(), Body::dynamic().mass(1e-9), Body::dynamic().mass(1e21)];
            lab.0
                .world_mut()
                .insert(body, *kinds.get(rng.range(0..5_usize)).unwrap_or(&Body::dynamic()));
        }
        lab.run(10);
        for (at, velocity) in lab.0.world().read::<(&Position, &Velocity)>() {
            assert!(at.is_finite() && velocity.is_finite(), "seed {seed}: {at:?} {velocity:?}");
        }
    }
}

#[test]
fn a_body_or_a_collider_is_refused_as_presentation() {
    let ghost = Prefab::new().present(Body::dynamic()).present(Collider::rect(Vec2::ONE));
    let pack = PrefabPack::new("ghosts").prefab("ghost", ghost);
    let error = Game::new("Ghosts").prefabs(pack).plugin(Physics::default()).check().unwrap_err();
    assert_eq!(error.to_string().matches("it is no presentation").count(), 2, "{error}");
}
