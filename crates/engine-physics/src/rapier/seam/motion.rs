//! A body's pose and velocities: read from its components, and written back after the step.

use engine_core::{Component, Entity, Faults, View, World};
use serde::{Deserialize, Serialize};

use super::body::{AngularVelocity, Kind, Push, RigidBody};
use super::cache::Sets;
use super::dimension::{self, Position, Rotation, Velocity};
use super::limits::{self, Flaw};
use super::rapier::math::Pose;
use super::{Turn, Vector, pose_in, vector_out};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Place {
    position: Vector,
    rotation: Turn,
}

impl Place {
    pub(super) fn of(view: View, entity: Entity) -> Result<Self, Flaw<'static>> {
        let position = view.get::<Position>(entity).ok_or(Flaw::NoPosition)?.0;
        let rotation = view.get::<Rotation>(entity).map_or(dimension::NO_TURN, |turn| turn.0);
        limits::vector(limits::COORDINATE, "a coordinate of the position", position)?;
        dimension::check_turn(rotation)?;
        Ok(Self { position, rotation })
    }

    pub(super) fn pose(self) -> Pose {
        pose_in(self.position, self.rotation)
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Motion {
    pub(super) place: Place,
    pub(super) velocity: Vector,
    pub(super) spin: AngularVelocity,
}

impl Motion {
    pub(super) fn of(view: View, entity: Entity, body: &RigidBody) -> Result<Self, Flaw<'static>> {
        let place = Place::of(view, entity)?;
        let (mut velocity, mut spin) = Default::default();
        if body.kind != Kind::Fixed {
            velocity = view.get::<Velocity>(entity).map_or(Vector::ZERO, |velocity| velocity.0);
            spin = view.get::<AngularVelocity>(entity).copied().unwrap_or_default();
        }
        limits::vector(limits::SPEED, "the velocity", velocity)?;
        spin.check()?;
        Ok(Self { place, velocity, spin })
    }
}

/// Writes what the step did to the components, and spends their impulses.
pub(super) fn store(world: &mut World, sets: &mut Sets, faults: &mut Faults) {
    for (&entity, link) in &mut sets.body_links {
        let (stepped, seen) = (&sets.bodies[link.handle], &mut link.motion);
        let Some(body) = world.get_mut::<RigidBody>(entity) else { continue };
        body.impulse = Push::default();
        let was_asleep = body.asleep;
        body.asleep = body.is_dynamic() && stepped.is_sleeping();
        if body.kind == Kind::Fixed || was_asleep && body.asleep {
            continue;
        }

        let (velocity, spin) = (stepped.linvel(), dimension::angular_out(stepped.angvel()));
        let sound = stepped.is_enabled() && stepped.vels().is_finite();
        if sound {
            let most = limits::SPEED.1;
            seen.velocity = vector_out(velocity).clamp(Vector::splat(-most), Vector::splat(most));
            seen.spin.0 = dimension::clamp_angular(spin, most);
            seen.place.position = vector_out(stepped.translation());
            // A rotation that has not changed keeps the bits that the game gave it.
            if link.rotation != *stepped.rotation() {
                seen.place.rotation = dimension::turn_out(*stepped.rotation());
            }
            link.rotation = *stepped.rotation();
        } else {
            faults.report(format_args!(
                "Rapier stopped entity {entity}, whose motion overflowed. Give it, and what it \
                 touches or is joined to, less extreme masses, sizes and forces."
            ));
            (seen.velocity, seen.spin, link.broken) = (Vector::ZERO, Default::default(), true);
        }
        write(world, entity, Position(seen.place.position));
        write(world, entity, Rotation(seen.place.rotation));
        write(world, entity, Velocity(seen.velocity));
        write(world, entity, seen.spin);
    }
}

fn write<T: Component>(world: &mut World, entity: Entity, value: T) {
    match world.get_mut(entity) {
        Some(old) => *old = value,
        None => _ = world.insert(entity, value),
    }
}
