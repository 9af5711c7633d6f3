//! The pairs that a step finds, against trying every pair.

use std::collections::BTreeSet;

use engine_core::{Entity, Rng, Vec2, vec2};
use engine_physics::{Body, Collider};

use crate::Lab;
use crate::lab::{any_scale, ensure, for_seeds};

#[derive(Clone, Copy, Debug)]
struct Sample {
    at: Vec2,
    half: Vec2,
    radius: f32,
    layer: u32,
    mask: u32,
    sensor: bool,
}

impl Sample {
    fn any(rng: &mut Rng, extent: Vec2) -> Self {
        let largest = if rng.chance(0.05) { 2000.0 } else { 30.0 };
        let [x, y] = [(); 2].map(|()| any_scale(rng, 0.2, largest));
        let (half, radius) = if rng.chance(0.5) { (vec2(x, y), 0.0) } else { (Vec2::ZERO, x) };
        let at = extent * vec2(rng.range(-1.0..1.0), rng.range(-1.0..1.0));
        let [layer, mask] = [(); 2].map(|()| rng.range(0..8));
        Self { at, half, radius, layer, mask, sensor: rng.chance(0.2) }
    }

    /// Half of them have their entity far away, and an offset that leads back.
    fn spawn(&self, lab: &mut Lab, rng: &mut Rng, body: Body, velocity: Vec2) -> Entity {
        let round = self.radius > 0.0;
        let shape =
            if round { Collider::circle(self.radius) } else { Collider::rect(self.half * 2.0) };
        let offset = if rng.chance(0.5) { rng.direction() * 200.0 } else { Vec2::ZERO };
        let shape = shape.layer(self.layer).mask(self.mask).offset(offset);
        lab.body(self.at - offset, velocity, body, if self.sensor { shape.sensor() } else { shape })
    }

    /// The distance to `other` when this one has moved `by`: negative in an overlap.
    fn gap(&self, by: Vec2, other: &Self) -> f32 {
        let beyond = (self.at + by - other.at).abs() - self.half - other.half;
        let between_cores = beyond.max(Vec2::ZERO).length() + beyond.max_element().min(0.0);
        between_cores - self.radius - other.radius
    }

    /// The least gap along a motion. The gap is convex in time, so a ternary search finds it.
    fn least_gap(&self, motion: Vec2, other: &Self) -> f32 {
        let (mut early, mut late) = (0.0, 1.0);
        for _ in 0..36 {
            let (a, b) = (early + (late - early) / 3.0, late - (late - early) / 3.0);
            let nearer_at_a = self.gap(motion * a, other) < self.gap(motion * b, other);
            (early, late) = if nearer_at_a { (early, b) } else { (a, late) };
        }
        self.gap(motion * early, other)
    }
}

fn told(lab: &Lab, entity: Entity) -> Result<BTreeSet<Entity>, String> {
    let contacts = lab.contacts(entity);
    let others = BTreeSet::from_iter(contacts.iter().map(|contact| contact.other));
    ensure!(others.len() == contacts.len(), "one is listed twice: {contacts:?}");
    Ok(others)
}

#[test]
fn contacts_are_the_overlaps_that_masks_and_kinds_allow() {
    for_seeds(60, |rng| {
        let mut lab = Lab::weightless();
        let extent = vec2(any_scale(rng, 200.0, 3000.0), any_scale(rng, 200.0, 3000.0));
        let mut all: Vec<(Sample, Entity, Body)> = Vec::new();
        for _ in 0..rng.range(0..150) {
            let sleeper = Sample::any(rng, extent);
            if all.iter().all(|other| sleeper.gap(Vec2::ZERO, &other.0) > 1.0) {
                let entity = sleeper.spawn(&mut lab, rng, Body::dynamic(), Vec2::ZERO);
                all.push((sleeper, entity, Body::dynamic()));
            }
        }
        lab.lull(&Vec::from_iter(all.iter().map(|it| it.1)));
        for _ in 0..rng.range(2..250) {
            let body = *rng.pick(&[Body::fixed(), Body::kinematic(), Body::dynamic()]).unwrap();
            let sample = Sample::any(rng, extent);
            all.push((sample, sample.spawn(&mut lab, rng, body, Vec2::ZERO), body));
        }
        let before = Vec::from_iter(all.iter().map(|it| lab.at(it.1)));
        lab.run(1);
        let moved = Vec::from_iter(all.iter().zip(before).map(|(it, at)| lab.at(it.1) - at));
        for (&(a, entity, body), &a_moved) in all.iter().zip(&moved) {
            let others = told(&lab, entity)?;
            for (&(b, other, its_body), &b_moved) in all.iter().zip(&moved) {
                let collide = !b.sensor
                    && b.mask & a.layer != 0
                    && (body.is_dynamic() || its_body.is_dynamic());
                let allowed = entity != other && a.mask & b.layer != 0 && (a.sensor || collide);
                // Overlaps are pushed apart during the step, which can make and break others.
                let (gap, play) = (a.gap(Vec2::ZERO, &b), a_moved.length() + b_moved.length());
                if others.contains(&other) {
                    ensure!(allowed && gap < 0.51 + play, "{a:?} is told of {b:?}, {gap} px away");
                } else {
                    // As at a joint between tiles, a wall's face can hide the wall behind it.
                    let is_wall =
                        |it: Entity| all.iter().any(|one| one.1 == it && !one.2.is_dynamic());
                    let walled = |it| lab.contacts(it).iter().any(|contact| is_wall(contact.other));
                    let hidden = || {
                        !a.sensor
                            && (is_wall(other) && walled(entity)
                                || is_wall(entity) && walled(other))
                    };
                    let slack = if a.sensor { play } else { 0.0 };
                    ensure!(
                        !allowed || gap > -0.01 - slack || hidden(),
                        "{a:?} misses {b:?}, by {gap} px"
                    );
                }
            }
        }
        Ok(())
    });
}

#[test]
fn a_sensor_notices_what_its_path_meets_and_nothing_else() {
    for_seeds(40, |rng| {
        let (mut lab, mut all, mut met) = (Lab::weightless(), Vec::new(), 0);
        let extent = Vec2::splat(any_scale(rng, 100.0, 800.0));
        for _ in 0..120 {
            let mut sample = Sample::any(rng, extent);
            // Solids ignore each other, so every path is straight.
            sample.mask *= u32::from(sample.sensor);
            let body = *rng.pick(&[Body::fixed(), Body::kinematic(), Body::dynamic()]).unwrap();
            let speed = if body == Body::fixed() { 0.0 } else { any_scale(rng, 10.0, 1e5) };
            let velocity = rng.direction() * speed;
            all.push((sample, sample.spawn(&mut lab, rng, body, velocity), velocity / 60.0));
        }
        lab.run(1);
        for &(a, entity, motion) in all.iter().filter(|it| it.0.sensor) {
            let others = told(&lab, entity)?;
            for &(b, other, its_motion) in all.iter().filter(|it| it.1 != entity) {
                let (gap, wanted) = (a.least_gap(motion - its_motion, &b), a.mask & b.layer != 0);
                let right = if others.contains(&other) {
                    wanted && gap < 0.05
                } else {
                    !wanted || gap > -0.05
                };
                ensure!(right, "{a:?} by {motion} and {b:?} by {its_motion} come within {gap} px");
            }
            met += others.len();
        }
        ensure!(met > 0, "nothing met");
        Ok(())
    });
}
