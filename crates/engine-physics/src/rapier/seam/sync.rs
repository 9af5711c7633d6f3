//! Tells Rapier what the game has changed since the last step.

use std::collections::{BTreeSet, btree_map};
use std::mem;

use engine_core::{Entity, Faults, View, math};

use super::body::{Kind, Push, RigidBody};
use super::cache::{BodyLink, ColliderLink, JointLink, Sets};
use super::collider::RigidCollider;
use super::joint::Joint;
use super::limits::{self, Flaw};
use super::motion::Motion;
use super::parts::Part;
use super::plugin::Rapier;
use super::rapier::parry::shape::{Ball, Cuboid, Shape, SharedShape};
use super::rapier::prelude::{
    CoefficientCombineRule, Collider, ColliderBuilder, Group, InteractionGroups,
    InteractionTestMode, MassProperties, MultibodyJointSet, Pose, RigidBodyActivation,
    RigidBodyBuilder, RigidBodyType, SoftBodySet,
};
use super::{Vector, crowd, dimension, find, rapier, vector_in, vector_out};

type Wanted<'w> = (Entity, &'w RigidBody, Motion);

pub(super) fn sync(view: View, sets: &mut Sets, plugin: &Rapier, dt: f32, faults: &mut Faults) {
    let mut parts = Vec::with_capacity(sets.collider_links.len());
    for (entity, collider) in view.read::<(Entity, &RigidCollider)>() {
        match Part::of(view, Some(sets), entity, collider) {
            Ok(part) => parts.push(part),
            Err(flaw) => faults.report(left_out("RigidCollider", entity, flaw)),
        }
    }
    let held = crowd::held_back(view, sets, &parts, plugin.length_unit);
    if !held.is_empty() {
        faults.report(
            "Rapier is holding back some bodies until there is room: dozens overlap in one place. \
             Spawn them further apart, or if they are tiny, lower `Rapier::length_unit`.",
        );
    }

    let mut bodies = Vec::with_capacity(sets.body_links.len());
    for (entity, body) in view.read::<(Entity, &RigidBody)>() {
        match body.check().map_err(Flaw::from).and_then(|()| Motion::of(view, entity, body)) {
            Ok(motion) if !held.contains(&entity) => bodies.push((entity, body, motion)),
            Ok(_) => {}
            Err(flaw) => faults.report(left_out("RigidBody", entity, flaw)),
        }
    }
    let mut reweigh = BTreeSet::new();
    sets.sync_bodies(&bodies, plugin.sleeping, &mut reweigh);
    parts.retain(|part| match part.fit.body {
        Some(body) => sets.body_links.contains_key(&body),
        None => !held.contains(&part.placed.entity),
    });
    sets.sync_colliders(&parts, &mut reweigh);
    reweigh.into_iter().for_each(|body| sets.weigh(body, &parts, plugin.length_unit));
    sets.sync_joints(view, faults);
    bodies.iter().for_each(|&(entity, body, _)| sets.push(entity, body, dt));
}

fn left_out(what: &str, entity: Entity, flaw: Flaw) -> impl std::fmt::Display {
    std::fmt::from_fn(move |f| {
        write!(f, "Rapier is leaving out the `{what}` of entity {entity}: {flaw}")
    })
}

impl Sets {
    fn sync_bodies(&mut self, wanted: &[Wanted], sleeping: bool, reweigh: &mut BTreeSet<Entity>) {
        let Self { islands, bodies, colliders, joints, body_links, .. } = self;
        // The seam makes none of these.
        let (mut multibodies, mut soft) = (MultibodyJointSet::new(), SoftBodySet::new());
        body_links.retain(|&entity, link| {
            let now = find(wanted, entity, |body| body.0);
            let stays = !link.broken && now.is_some_and(|now| now.1.kind == link.settings.kind);
            if !stays {
                // Its colliders and joints go with it. Those still wanted are made anew.
                let (multibodies, soft) = (&mut multibodies, &mut soft);
                bodies.remove(link.handle, islands, colliders, joints, multibodies, soft, true);
            }
            stays
        });

        for &(entity, body, motion) in wanted {
            let settings = RigidBody { sleeps: body.sleeps && sleeping, ..body.settings() };
            let entry = body_links.entry(entity);
            let is_new = matches!(entry, btree_map::Entry::Vacant(_));
            let link = entry.or_insert_with(|| {
                let handle = bodies.insert(RigidBodyBuilder::new(match body.kind {
                    Kind::Fixed => RigidBodyType::Fixed,
                    Kind::Kinematic => RigidBodyType::KinematicVelocityBased,
                    Kind::Dynamic => RigidBodyType::Dynamic,
                }));
                BodyLink { handle, settings, motion, rotation: Default::default(), broken: false }
            });
            let is_woken = body.is_dynamic() && !body.asleep && bodies[link.handle].is_sleeping();
            if !is_new && !is_woken && link.settings == settings && link.motion == motion {
                continue;
            }

            // Taking it to change marks it as changed, which costs the step some work.
            let target = &mut bodies[link.handle];
            if is_new || mem::replace(&mut link.settings, settings) != settings {
                configure(target, &settings);
                reweigh.insert(entity);
            }
            if is_new || link.motion.place != motion.place {
                target.set_position(motion.place.pose(), true);
                link.rotation = *target.rotation();
            }
            target.set_linvel(vector_in(motion.velocity), true);
            target.set_angvel(dimension::angular_in(motion.spin.0), true);
            if body.kind != Kind::Fixed {
                target.wake_up(true);
            }
            link.motion = motion;
        }
    }

    fn sync_colliders(&mut self, parts: &[Part], reweigh: &mut BTreeSet<Entity>) {
        let Self { islands, bodies, colliders, body_links, collider_links, owners, .. } = self;
        let mut soft = SoftBodySet::new();
        collider_links.retain(|&entity, link| {
            let is_alike =
                |part: &Part| (part.fit.body, part.fit.look) == (link.fit.body, link.fit.look);
            let stays = find(parts, entity, |part| part.placed.entity).is_some_and(is_alike)
                && colliders.get(link.handle).is_some_and(Collider::is_enabled);
            if !stays {
                colliders.remove(link.handle, islands, bodies, &mut soft, true);
                reweigh.extend(link.fit.body);
            }
            stays
        });

        for part @ &Part { placed, fit, .. } in parts {
            match collider_links.get_mut(&placed.entity) {
                Some(link) if link.fit == fit => continue,
                Some(link) => {
                    link.fit = fit;
                    match fit.body {
                        Some(_) => colliders[link.handle].set_position_wrt_parent(fit.pose),
                        None => colliders[link.handle].set_position(fit.pose),
                    }
                }
                None => {
                    let handle = match fit.body.map(|body| body_links[&body].handle) {
                        Some(body) => colliders.insert_with_parent(build(part), body, bodies),
                        None => colliders.insert(build(part)),
                    };
                    let index = handle.into_raw_parts().0 as usize;
                    owners.resize(owners.len().max(index + 1), placed.entity);
                    owners[index] = placed.entity;
                    collider_links.insert(placed.entity, ColliderLink { handle, fit });
                }
            }
            reweigh.extend(fit.body);
        }
    }

    /// Gives a body the mass of its solid colliders. To Rapier they weigh nothing themselves, since
    /// it has no way to scale their sum.
    fn weigh(&mut self, entity: Entity, parts: &[Part], unit: f32) {
        let Some(link) = self.body_links.get(&entity).filter(|it| it.settings.is_dynamic()) else {
            return;
        };
        let owners = self.bodies[link.handle].colliders().iter().map(|&handle| self.owner(handle));
        let solids = owners.filter_map(|owner| find(parts, owner, |part| part.placed.entity));
        let solids: Vec<_> = solids.filter(|part| !part.placed.collider.sensor).collect();

        // Weighed at a mass of 1 and then scaled, so that the sum of the moments cannot overflow.
        let own: f32 = solids.iter().map(|part| bulk(part).mass()).sum();
        let mut spread = solids.iter().fold(MassProperties::default(), |sum, part| {
            let mut share = bulk(part);
            share.set_mass(share.mass() / own, true);
            sum + share.transform_by(&part.fit.pose)
        });
        if solids.is_empty() {
            spread = Ball::new(unit / 2.0).mass_properties(1.0);
        }
        let own = if solids.is_empty() { 1.0 } else { limits::MASS.clamp(own) };
        spread.set_mass(link.settings.mass.unwrap_or(own), true);

        let body = &mut self.bodies[link.handle];
        body.set_additional_mass_properties(spread, true);
        body.recompute_mass_properties_from_colliders(&self.colliders);
        // Rapier holds a body to an eighth of a turn in a step, lest a corner pass through a wall.
        let is_round = |part: &&Part| {
            part.placed.shape.as_ball().is_some() && part.fit.pose.translation.length() == 0.0
        };
        body.set_allow_fast_rotation(solids.iter().all(is_round));
    }

    fn sync_joints(&mut self, view: View, faults: &mut Faults) {
        let mut wanted = Vec::with_capacity(self.joint_links.len());
        for (entity, joint) in view.read::<(Entity, &Joint)>() {
            let [first, second] = joint.bodies();
            if let Err(flaw) = joint.check() {
                faults.report(left_out("Joint", entity, flaw));
            } else if first == second {
                let flaw = Flaw::Said("it joins a body to itself. Name two different ones.");
                faults.report(left_out("Joint", entity, flaw));
            } else if let (Some(first), Some(second)) =
                (self.body_links.get(&first), self.body_links.get(&second))
            {
                wanted.push((entity, joint, first.handle, second.handle));
            } else if let Some(lost) =
                [first, second].iter().find(|it| !view.has::<RigidBody>(**it))
            {
                let why = if view.contains(*lost) { "has no `RigidBody`" } else { "is gone" };
                faults.report(format_args!(
                    "Rapier is leaving out the `Joint` of entity {entity}: entity {lost} {why}. \
                     Remove a joint together with its bodies."
                ));
            }
        }

        let Self { joints, joint_links, .. } = self;
        joint_links.retain(|&entity, link| {
            let is_alike = |now: &Joint| now.bodies() == link.joint.bodies();
            let stays = joints.contains(link.handle)
                && find(&wanted, entity, |joint| joint.0).is_some_and(|now| is_alike(now.1));
            if !stays {
                joints.remove(link.handle, true);
            }
            stays
        });
        for (entity, &joint, first, second) in wanted {
            let link = joint_links.entry(entity).or_insert_with(|| JointLink {
                handle: joints.insert(first, second, joint.build(), true),
                joint,
            });
            if mem::replace(&mut link.joint, joint) != joint
                && let Some(changed) = joints.get_mut(link.handle, true)
            {
                changed.data = joint.build();
            }
        }
    }

    /// Sets what acts on a body in this step.
    fn push(&mut self, entity: Entity, body: &RigidBody, dt: f32) {
        let handle = self.body_links[&entity].handle;
        let now = &self.bodies[handle];
        // Rapier divides a velocity by `1 + damping × dt`, which with this rate is the exponential.
        let rate = |damping: f32| match damping * dt {
            loss if loss < 1e-3 => damping,
            loss => (math::exp(loss.min(40.0)) - 1.0) / dt,
        };
        let damping = (rate(body.damping), rate(body.angular_damping));
        let is_pushed = body.force != Push::default() || body.impulse != Push::default();
        let no_torque = super::rapier::math::AngVector::default();
        let was_pushed = now.user_force().length() != 0.0 || now.user_torque() != no_torque;
        let is_damped_alike = damping == (now.linear_damping(), now.angular_damping());
        if !body.is_dynamic() || !is_pushed && !was_pushed && is_damped_alike {
            return;
        }

        let target = &mut self.bodies[handle];
        target.set_linear_damping(damping.0);
        target.set_angular_damping(damping.1);
        target.reset_forces(false);
        target.reset_torques(false);
        // A huge push on a tiny mass would overflow.
        let (centre, most) = (vector_out(target.center_of_mass()), target.mass() * limits::SPEED.1);
        let [force, impulse] = [body.force, body.impulse].map(|push| {
            let linear = push.linear.clamp(Vector::splat(-most), Vector::splat(most));
            let angular = dimension::clamp_angular(push.about(centre), most * 1e6);
            (vector_in(linear), dimension::angular_in(angular))
        });
        target.add_force(force.0, true);
        target.add_torque(force.1, true);
        target.apply_impulse(impulse.0, true);
        target.apply_torque_impulse(impulse.1, true);
    }
}

fn configure(target: &mut rapier::dynamics::RigidBody, settings: &RigidBody) {
    target.set_gravity_scale(settings.gravity_scale, true);
    target.lock_rotations(!settings.rotates, true);
    target.enable_ccd(settings.ccd);
    *target.activation_mut() = match settings.sleeps {
        true => RigidBodyActivation::active(),
        false => RigidBodyActivation::cannot_sleep(),
    };
}

fn build(Part { placed, fit, .. }: &Part) -> ColliderBuilder {
    let collider = placed.collider;
    let shape = collider.form.shared();
    // Rapier's sensors need both masks to agree, so `sense` does their work.
    let [layer, mask] = [collider.layer, collider.mask]
        .map(|bits| if collider.sensor { Group::NONE } else { Group::from_bits_retain(bits) });
    ColliderBuilder::new(shape.unwrap_or_else(|| SharedShape(placed.shape.clone_dyn().into())))
        .position(fit.pose)
        .density(0.0)
        .friction(collider.friction)
        .restitution(collider.restitution)
        .restitution_combine_rule(CoefficientCombineRule::Min)
        .collision_groups(InteractionGroups::new(layer, mask, InteractionTestMode::And))
        .sensor(collider.sensor)
}

/// The mass of a collider, in its own frame. A shape with no inside counts as its bounds.
fn bulk(part: &Part) -> MassProperties {
    let (shape, density) = (part.placed.shape, part.placed.collider.density);
    if shape.is_convex() {
        return shape.mass_properties(density);
    }
    let bounds = shape.compute_local_aabb();
    let thinnest = bounds.half_extents().max_element() * 0.01;
    let half = bounds.half_extents().max(rapier::math::Vector::splat(thinnest));
    Cuboid::new(half)
        .mass_properties(density)
        .transform_by(&Pose::from_translation(bounds.center()))
}
