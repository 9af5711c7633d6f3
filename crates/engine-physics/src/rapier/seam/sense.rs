//! Finds what touches after a step: solids from Rapier's manifolds, and sensors by asking.

use engine_core::{Entity, View};

use super::body::RigidBody;
use super::cache::Sets;
use super::collider::RigidCollider;
use super::contacts::Touch;
use super::gauge::Gauge;
use super::parts::Placed;
use super::rapier::prelude::{ColliderHandle, ContactPair, Pose};
use super::space::Scene;
use super::{Vector, vector_out};

/// `slop` is the widest gap that counts as touching.
pub(super) fn solids(sets: &Sets, slop: f32, touches: &mut Vec<Touch>) {
    touches.extend(sets.narrow_phase.contact_pairs().filter_map(|pair| touch(sets, pair, slop)));
}

fn touch(sets: &Sets, pair: &ContactPair, slop: f32) -> Option<Touch> {
    if !pair.has_any_active_contact() {
        return None;
    }
    let handles = [pair.collider1, pair.collider2];
    let is_awake = |&handle: &ColliderHandle| {
        let body = sets.colliders[handle].parent().map(|body| &sets.bodies[body]);
        body.is_some_and(|body| body.is_dynamic() && !body.is_sleeping())
    };

    // Rapier also lists points that are about to touch. They count if they had to push.
    let (mut count, mut points, mut strongest) = (0.0, Vector::ZERO, (-1.0, Vector::ZERO));
    for manifold in pair.solver_manifolds() {
        let frame = *sets.colliders[pair.collider1].position();
        let frame = manifold.subshape_pos1().map_or(frame, |inner| frame * *inner);
        for point in manifold.points.iter().filter(|it| it.dist <= slop || it.data.impulse > 0.0) {
            (count, points) = (count + 1.0, points + vector_out(frame * point.local_p1));
            if point.data.impulse > strongest.0 {
                strongest = (point.data.impulse, -vector_out(manifold.data.normal));
            }
        }
    }
    let impulse = if handles.iter().any(is_awake) { pair.total_impulse_magnitude() } else { 0.0 };
    let [entity, other] = handles.map(|handle| sets.owner(handle));
    let (point, normal) = (points / count, strongest.1);
    let touch = Touch { entity, other, point, normal, impulse, sensor: false };
    let is_sound = count > 0.0 && point.is_finite() && normal.is_finite() && impulse.is_finite();
    is_sound.then(|| if entity < other { touch } else { touch.flipped() })
}

/// The colliders of the bullets, and where each is as a step begins.
pub(super) fn bullets(view: View, sets: &Sets) -> Vec<(Entity, Pose)> {
    let mut bullets = Vec::new();
    for (entity, _) in view.read::<(Entity, &RigidBody)>().into_iter().filter(|(_, it)| it.ccd) {
        let Some(link) = sets.body_links.get(&entity) else { continue };
        let body = &sets.bodies[link.handle];
        bullets.extend(body.colliders().iter().filter_map(|&handle| {
            let local = sets.colliders[handle].position_wrt_parent()?;
            Some((sets.owner(handle), *body.position() * *local))
        }));
    }
    bullets
}

pub(super) fn sensors(
    view: View,
    sets: &Sets,
    bullets: &[(Entity, Pose)],
    touches: &mut Vec<Touch>,
) {
    let scene = Scene::new(view, sets);
    let mut tell = |sensor: &Placed, other: &Placed, point, normal| {
        let (entity, other) = (sensor.entity, other.entity);
        touches.push(Touch { entity, other, point, normal, impulse: 0.0, sensor: true });
    };

    let colliders = view.read::<(Entity, &RigidCollider)>().into_iter();
    for sensor in colliders.filter(|(_, it)| it.sensor).filter_map(|(it, _)| scene.stepped(it)) {
        let (gauge, bounds) = (Gauge::new(sensor.shape, sensor.pose, None), sensor.bounds());
        let near = sets.tree().intersect_aabb(&bounds).filter_map(|leaf| scene.leaf(leaf));
        for other in near.filter(|other| senses(&sensor, other)) {
            if let Some(hit) = gauge.hit(&other, 0.0) {
                tell(&sensor, &other, hit.point, hit.normal);
            }
        }
    }

    // What a bullet has passed right through. Of two touches of one pair, the list keeps the first.
    for &(bullet, start) in bullets {
        let Some(bullet) = scene.stepped(bullet) else { continue };
        let path = bullet.pose.translation - start.translation;
        let Some(way) = path.try_normalize() else { continue };
        let (gauge, reach) = (Gauge::new(bullet.shape, start, Some(way)), path.length());
        let near = sets.tree().leaves(|node| gauge.may_reach(&node.aabb(), reach));
        let near = near.filter_map(|leaf| scene.leaf(leaf));
        for other in near.filter(|other| senses(other, &bullet) || senses(&bullet, other)) {
            let Some(hit) = gauge.hit(&other, reach).filter(|hit| hit.distance > 0.0) else {
                continue;
            };
            if senses(&other, &bullet) {
                tell(&other, &bullet, hit.point, -hit.normal);
            }
            if senses(&bullet, &other) {
                tell(&bullet, &other, hit.point, hit.normal);
            }
        }
    }
}

fn senses(sensor: &Placed, other: &Placed) -> bool {
    let RigidCollider { sensor: is_sensor, mask, .. } = *sensor.collider;
    is_sensor && mask & other.collider.layer != 0 && !sensor.shares_body_with(other)
}
