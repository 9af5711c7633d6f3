//! Weightless collisions of any masses and speeds keep their momentum, and gain no energy.

use engine_core::{Entity, Rng, Vec2, Velocity, vec2};
use engine_physics::{Body, Collider};

use crate::Lab;
use crate::lab::{any_scale, any_shape, ensure, for_seeds};

/// Momentum, the sum of its terms' sizes, and twice the energy.
fn totals(lab: &Lab, bodies: &[(Entity, f32)]) -> (Vec2, f32, f32) {
    let term = |&(body, mass): &(Entity, f32)| (lab.velocity(body), mass);
    bodies.iter().map(term).fold((Vec2::ZERO, 0.0, 0.0), |sum, (velocity, mass)| {
        let speed = velocity.length();
        (sum.0 + velocity * mass, sum.1 + speed * mass, sum.2 + speed * speed * mass)
    })
}

/// For 20 ticks, which is too few for a slow and heavy body to lose its share by falling asleep.
fn check_totals(lab: &mut Lab, bodies: &[(Entity, f32)]) -> Result<(), String> {
    let (before, size, energy) = totals(lab, bodies);
    let start = Vec::from_iter(bodies.iter().map(|body| lab.velocity(body.0)));
    for tick in 1..=20 {
        lab.run(1);
        let (now, size_now, energy_now) = totals(lab, bodies);
        let error = now.distance(before) / size.max(size_now);
        ensure!(error < 1e-4, "in tick {tick} the momentum {before} has become {now}");
        ensure!(energy_now < energy * 1.01, "in tick {tick}, {energy} of energy is {energy_now}");
    }
    ensure!(bodies.iter().map(|body| lab.velocity(body.0)).ne(start), "nothing collided");
    Ok(())
}

#[test]
fn a_head_on_collision_ends_as_the_textbook_says() {
    for_seeds(400, |rng| {
        let (mut lab, asleep) = (Lab::weightless(), rng.chance(0.3));
        let restitution = *rng.pick(&[0.0, 0.3, 0.8, 1.0]).unwrap();
        let [m1, m2] = [(); 2].map(|()| any_scale(rng, 1e-2, 1e4));
        let [first, second] = [(); 2].map(|()| any_shape(rng, 4.0).restitution(restitution));
        let target = lab.body(Vec2::ZERO, Vec2::ZERO, Body::dynamic().mass(m2), second);
        let u1 = any_scale(rng, 200.0, 1e6);
        let u2 = if asleep { 0.0 } else { u1 * rng.range(-1.0..0.5) };
        if asleep {
            lab.lull(&[target]);
        }
        lab.edit::<Velocity>(target).x = u2;
        let from = vec2(-rng.range(9.0_f32..20.0), 0.0);
        let bullet = lab.body(from, vec2(u1, 0.0), Body::dynamic().mass(m1), first);
        lab.run(12);
        let shared = (m1 * u1 + m2 * u2) / (m1 + m2);
        for (body, before) in [(bullet, u1), (target, u2)] {
            let expected = vec2(shared + restitution * (shared - before), 0.0);
            let actual = lab.velocity(body);
            ensure!(
                actual.distance(expected) < 1e-3 * u1,
                "{m1} at {u1} and {m2} at {u2}, e {restitution}: {actual} is not {expected}"
            );
        }
        Ok(())
    });
}

/// A lattice of 16 bodies that are 20 px apart, a third of them with parts if `compounds`.
fn cluster(lab: &mut Lab, rng: &mut Rng, compounds: bool) -> Vec<(Entity, f32)> {
    let spread = *rng.pick(&[1.0, 10.0, 1e3, 1e6]).unwrap();
    let place = |n| {
        let (at, mass) = (vec2((n % 4) as f32, (n / 4) as f32) * 20.0, any_scale(rng, 1.0, spread));
        let parts = compounds && n % 3 == 0;
        let shape = any_shape(rng, if parts { 4.0 } else { 9.0 });
        let shape =
            shape.friction(rng.unit()).restitution(rng.range(-0.5_f32..1.5).clamp(0.0, 1.0));
        let body = lab.body(at - 30.0, Vec2::ZERO, Body::dynamic().mass(mass), shape);
        if parts {
            _ = [vec2(5.0, 5.0), vec2(-5.0, 2.0)].map(|offset| lab.part(body, offset, shape));
        }
        (body, mass)
    };
    (0..16).map(place).collect()
}

#[test]
fn an_implosion_keeps_its_momentum_at_any_speed() {
    for_seeds(150, |rng| {
        let (mut lab, compounds) = (Lab::weightless(), rng.chance(0.5));
        let (bodies, speed) = (cluster(&mut lab, rng, compounds), any_scale(rng, 100.0, 1e5));
        for &(body, _) in &bodies {
            lab.edit::<Velocity>(body).0 = (rng.direction() * 0.3 - lab.at(body) / 40.0) * speed;
        }
        check_totals(&mut lab, &bodies).map_err(|error| format!("at {speed} px/s, {error}"))
    });
}

#[test]
fn a_shot_into_sleepers_keeps_its_momentum_at_any_speed() {
    for_seeds(150, |rng| {
        let (mut lab, compounds) = (Lab::weightless(), rng.chance(0.5));
        let mut bodies = cluster(&mut lab, rng, compounds);
        lab.lull(&Vec::from_iter(bodies.iter().map(|body| body.0)));
        let (speed, mass) = (any_scale(rng, 400.0, 1e5), any_scale(rng, 0.1, 1e4));
        let (way, shot) = (rng.direction(), Collider::circle(9.0).restitution(rng.unit()));
        let from = way * -70.0 + way.perp() * 10.0;
        bodies.push((lab.body(from, way * speed, Body::dynamic().mass(mass), shot), mass));
        check_totals(&mut lab, &bodies).map_err(|error| format!("at {speed} px/s, {error}"))
    });
}
