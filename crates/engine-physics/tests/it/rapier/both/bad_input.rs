//! What is refused, and what is survived.

use engine_core::Rng;

use super::*;

#[track_caller]
fn assert_finite(lab: &mut Lab) {
    let motions = lab.world().read::<(&Position, &Velocity, &Rotation, &AngularVelocity)>();
    for (at, velocity, turn, spin) in motions {
        let finite = at.is_finite() && velocity.is_finite() && turn.is_finite();
        assert!(finite && spin.0.is_finite(), "{at:?} {velocity:?} {turn:?} {spin:?}");
    }
}

#[test]
fn bad_bodies_colliders_and_joints_are_refused_with_the_cause() {
    let it = World::new().spawn(());
    for bad in [f32::NAN, f32::INFINITY, -1.0, 0.0] {
        assert!(refusal(RigidBody::dynamic().mass(bad)).contains("the mass is"));
        assert!(refusal(ball(bad)).contains("the radius is"));
        assert!(refusal(block(1.0, bad)).contains("must be from 0.001"));
        assert!(refusal(RigidCollider::capsule(bad, 1.0)).contains("the radius is"));
        assert!(refusal(ball(1.0).density(bad)).contains("the density is"));
        assert!(refusal(Joint::rope(it, it, bad)).contains("the length is"));
        assert!(refusal(Joint::spring(it, it, 1.0, bad, 0.0)).contains("the stiffness is"));
    }
    assert!(refusal(ball(1.0).offset(Vector::NAN)).contains("the offset is NaN"));
    assert!(refusal(AngularVelocity(about_z(f32::NAN))).contains("angular velocity"));
    assert!(refusal(hinge(it, it).limits(1.0, -1.0)).contains("the upper limit"));
    assert!(refusal(hinge(it, it).motor(1.0, -1.0)).contains("the most force"));
    assert!(refusal(Joint::prismatic(it, it, Vector::ZERO)).contains("axis"));
    assert!(refusal(Joint::fixed(it, it).limits(0.0, 1.0)).contains("no limits"));
    assert!(refusal(Joint::rope(it, it, 1.0).motor(1.0, 1.0)).contains("driven"));

    let line: Vec<_> = (0..9).map(|n| xy(n as f32, 2.0 * n as f32)).collect();
    assert!(refusal(RigidCollider::convex(line)).contains("next to nothing"));
    assert!(refusal(RigidCollider::convex([Vector::ONE; 5])).contains("next to nothing"));
    assert!(refusal(RigidCollider::convex([Vector::NAN; 5])).contains("coordinate is NaN"));
    assert!(refusal(RigidCollider::convex([Vector::ONE; 5000])).contains("5000 points"));
}

#[test]
fn a_bad_plugin_is_refused() {
    let plugin = Rapier::default();
    for plugin in [plugin.gravity(Vector::NAN), plugin.length_unit(0.0), plugin.substeps(0)] {
        let error = Game::new("Bad").plugin(plugin).check().unwrap_err();
        assert!(error.to_string().contains("`Rapier` was refused"));
    }
}

#[test]
fn a_nan_written_into_a_body_leaves_it_out_until_it_is_mended_and_does_not_spread() {
    let spoilers: [fn(&mut World, Entity); 5] = [
        |world, it| world.get_mut::<Position>(it).unwrap().x = f32::NAN,
        |world, it| world.get_mut::<Velocity>(it).unwrap().x = f32::INFINITY,
        |world, it| world.get_mut::<Rotation>(it).unwrap().0 = turn(f32::NAN),
        |world, it| *world.get_mut::<RigidBody>(it).unwrap() = RigidBody::dynamic().mass(f32::NAN),
        |world, it| *world.get_mut::<RigidCollider>(it).unwrap() = ball(f32::NAN),
    ];
    for spoil in spoilers {
        let mut lab = Lab::new();
        lab.floor();
        let [bad, good] = [0.5, 1.5].map(|y| lab.dynamic(xy(0.0, y), block(1.0, 1.0)));
        lab.run(5);
        spoil(lab.world(), bad);
        lab.run(60);
        assert_close(lab.at(good), xy(0.0, 0.5), 0.02);
        let faults = lab.faults();
        assert!(
            !faults.is_empty() && faults.iter().all(|it| it.contains(&format!("entity {bad}")))
        );

        lab.world()
            .insert_all(bad, (Position(xy(0.0, 2.0)), Velocity::default(), Rotation::default()));
        lab.world().insert_all(bad, (RigidBody::dynamic(), block(1.0, 1.0)));
        lab.run(60);
        assert_near(lab.at(bad).y, 1.5, 0.02);
    }
}

#[test]
fn a_push_that_is_not_finite_is_dropped_and_costs_its_body_one_step() {
    for push in [RigidBody::apply_force, RigidBody::apply_impulse] {
        let mut lab = Lab::new();
        let stone = lab.dynamic(Vector::ZERO, ball(0.1));
        push(lab.body(stone), Vector::NAN);
        lab.run(61);
        assert_close(lab.velocity(stone), xy(0.0, -10.0), 1e-3);
        assert!(lab.faults()[0].contains("is NaN"));
    }
}

#[test]
fn a_joint_to_itself_to_the_dead_or_to_no_body_is_a_fault_and_holds_nothing() {
    let mut lab = Lab::new();
    let (bob, hook) = (lab.dynamic(Vector::ZERO, ball(0.1)), lab.pin(Vector::ZERO));
    let bare = lab.world().spawn(());
    for other in [bob, bare, hook] {
        lab.join(Joint::fixed(other, bob));
    }
    lab.run(60);
    lab.world().despawn(hook);
    lab.run(60);
    assert_near(lab.at(bob).y, -5.0, 0.05);
    let faults = lab.faults();
    assert_eq!(faults.len(), 3);
    for (fault, cause) in faults.iter().zip(["itself", "has no `RigidBody`", "is gone"]) {
        assert!(fault.contains(cause), "{fault}");
    }
}

#[test]
fn ten_thousand_bodies_on_one_point_are_let_in_as_there_is_room() {
    for by_moving in [false, true] {
        let mut lab = Lab::weightless();
        let place = |n: u32| xy((n % 100) as f32, (n / 100) as f32) * 2.0 * f32::from(by_moving);
        (0..10_000).for_each(|n| _ = lab.dynamic(place(n), ball(0.5)));
        lab.run(u64::from(by_moving));
        lab.world().query::<&mut Position>().for_each(|at| at.0 = xy(0.5, 0.5));
        lab.run(1);
        assert_eq!(lab.contacts().iter().len(), 64 * 63 / 2);
        lab.run(30);
        let moved =
            lab.world().read::<&Position>().iter().filter(|at| at.0 != xy(0.5, 0.5)).count();
        assert!(moved > 64 && lab.contacts().iter().len() < 50_000, "{moved}");
        assert_finite(&mut lab);
        assert!(lab.faults()[0].contains("holding back"));
    }
}

#[test]
fn only_so_many_sensors_are_let_in_on_one_point() {
    let mut lab = Lab::new();
    (0..1000).for_each(|_| _ = lab.wall(Vector::ZERO, ball(1.0).sensor()));
    lab.run(2);
    assert_eq!(lab.contacts().iter().len(), 256 * 255);
}

#[test]
fn a_collider_with_no_position_or_too_far_below_its_body_is_a_fault() {
    let mut lab = Lab::new();
    lab.world().spawn((ball(1.0),));
    let root = lab.pin(Vector::ZERO);
    let last = (0..65).fold(root, |parent, _| attach(&mut lab, parent, Vector::X, ball(0.1)));
    lab.run(1);
    let [nowhere, deep] = &lab.faults()[..] else { panic!("there should be two faults") };
    assert!(nowhere.contains("it has no `Position"), "{nowhere}");
    assert!(deep.contains(&format!("entity {last}: it is over 64")), "{deep}");
}

#[test]
fn hundreds_of_bullets_that_do_not_collide_may_leave_one_muzzle_together() {
    let mut lab = Lab::new();
    (0..500).for_each(|_| _ = lab.dynamic(Vector::ZERO, ball(0.1).layer(2).mask(1)));
    lab.run(1);
    assert!(lab.world().read::<&Position>().iter().all(|at| at.y < 0.0));
    assert_eq!(lab.faults(), [""; 0]);
}

#[test]
fn a_body_a_billion_away_disturbs_nothing_and_one_much_further_is_a_fault() {
    let mut lab = Lab::new();
    lab.floor();
    let near = lab.dynamic(xy(0.0, 2.0), ball(0.5));
    let far = [(); 2].map(|()| lab.dynamic(Vector::splat(1e9), block(1.0, 1.0)));
    lab.run(90);
    assert_near(lab.at(near).y, 0.5, 0.01);
    assert_finite(&mut lab);
    assert_eq!(lab.faults(), [""; 0]);
    lab.world().insert(far[0], Position(Vector::splat(1e30)));
    lab.run(1);
    assert!(lab.faults()[0].contains("position is 1e30"));
}

/// A magnitude from 10^low to 10^high.
fn wild(rng: &mut Rng, low: f32, high: f32) -> f32 {
    engine_core::math::powf(10.0, rng.range(low..high))
}

fn wild_vector(rng: &mut Rng, low: f32, high: f32) -> Vector {
    let size = if rng.chance(0.2) { 0.0 } else { wild(rng, low, high) };
    Vector::from(Vector::ZERO.to_array().map(|_| rng.range(-size..=size)))
}

fn wild_shape(rng: &mut Rng) -> RigidCollider {
    let (a, b) = (wild(rng, -3.0, 6.0), wild(rng, -3.0, 6.0));
    let shape = match rng.range(0..6) {
        0 => ball(a),
        1 => block(a, b),
        2 => RigidCollider::capsule(a, b),
        3 => rng.pick(&sheets()).unwrap().clone(),
        _ => {
            // On a coarse grid, so that points repeat and line up.
            let (stretch, count) = (wild_vector(rng, -2.0, 4.0), rng.range(4..40));
            let point = |_| wild_vector(rng, 0.0, 1.0).round() * stretch;
            RigidCollider::convex((0..count).map(point).collect::<Vec<_>>())
        }
    };
    let shape = shape.density(wild(rng, -6.0, 6.0)).offset(wild_vector(rng, -3.0, 3.0));
    if rng.chance(0.1) { shape.sensor() } else { shape.restitution(rng.unit()) }
}

#[test]
fn any_mix_of_values_within_the_limits_stays_finite() {
    let mut overflows = 0;
    for seed in 0..40 {
        let (mut lab, rng, mut bodies) = (Lab::new(), &mut Rng::new(seed), Vec::new());
        for _ in 0..25 {
            let kinds = [RigidBody::fixed(), RigidBody::kinematic(), RigidBody::dynamic().ccd()];
            let weighed = RigidBody::dynamic().mass(wild(rng, -9.0, 21.0));
            let kinds = [weighed, RigidBody::dynamic(), *rng.pick(&kinds).unwrap()];
            let (at, velocity) = (wild_vector(rng, -3.0, 9.0), wild_vector(rng, -3.0, 9.0));
            let body = (Position(at), Velocity(velocity), *rng.pick(&kinds).unwrap());
            bodies.push(lab.world().spawn(body));
            let [a, b] = [(); 2].map(|()| *rng.pick(&bodies).unwrap());
            _ = lab.world().try_insert(bodies[bodies.len() - 1], wild_shape(rng));
            _ = lab.world().try_spawn_child(a, (wild_shape(rng),));
            let (length, strength) = (wild(rng, -3.0, 6.0), wild(rng, -9.0, 28.0));
            let joints = [
                Joint::fixed(a, b),
                hinge(a, b).motor(length, strength).limits(0.0, 1.0),
                Joint::prismatic(a, b, Vector::ONE).servo(length, 5.0, strength),
                Joint::rope(a, b, length),
                Joint::spring(a, b, length, strength, 0.0),
            ];
            if rng.chance(0.4) {
                lab.join(
                    rng.pick(&joints).unwrap().anchors(wild_vector(rng, -3.0, 6.0), Vector::ZERO),
                );
            }
            lab.body(b).apply_impulse_at(wild_vector(rng, -3.0, 20.0), wild_vector(rng, -3.0, 6.0));
            lab.run(2);
            assert_finite(&mut lab);

            let (space, shape) = (RigidSpace::of(lab.world()), wild_shape(rng));
            for probe in [space.nearest(at), space.shape(at, &shape)] {
                for probe in [probe, probe.along(velocity)] {
                    let is_finite = |it: RigidHit| (it.point + it.normal * it.distance).is_finite();
                    assert!(probe.all().into_iter().flatten().all(is_finite));
                }
            }
        }
        overflows += lab.faults().iter().filter(|it| it.contains("overflowed")).count();
    }
    // In 2D these limits leave too much room to overflow by chance.
    assert!(
        overflows > 0 || NAME.ends_with("2d"),
        "no case was wild enough to reach the last guard"
    );
}
