//! Copies the world's bodies into flat arrays for a step, and the results back.

use engine_core::{Entity, Faults, Position, Vec2, Velocity, World, vec2};
use wide::f32x4;

use crate::broad::Proxy;
use crate::geometry::RoundBox;
use crate::limits::{self, OutOfRange};
use crate::{Body, Collider};

/// Even at rest a dynamic body looks this far around it for contacts, in pixels.
const MARGIN: f32 = 0.25;

/// What the narrow phase needs of a body.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(16))]
pub(crate) struct Solid {
    pub(crate) shape: RoundBox,
    /// Where it would go in this tick if nothing stopped it.
    pub(crate) travel: Vec2,
    /// How far it may stray from that path when it hits something.
    pub(crate) reach: f32,
    /// The part of `reach` that is worth contacts with dynamic bodies. Those give way, and a fast
    /// crowd would otherwise have a contact between any two of its members.
    pub(crate) near_reach: f32,
    /// Zero for a fixed body.
    pub(crate) inverse_mass: f32,
    pub(crate) friction: f32,
    pub(crate) restitution: f32,
}

/// Every body that takes part in the step, numbered in the order of their entities.
#[derive(Default)]
pub(crate) struct Bodies {
    pub(crate) entities: Vec<Entity>,
    pub(crate) solids: Vec<Solid>,
    /// The velocity, then the distance moved so far in this step: `[vx, vy, dx, dy]`. One more
    /// than there are bodies; the last never moves, and fills the solver's spare lanes.
    pub(crate) motions: Vec<f32x4>,
    /// The numbers of the dynamic bodies.
    pub(crate) dynamic: Vec<u32>,
    pub(crate) dynamic_proxies: Vec<Proxy>,
    pub(crate) fixed_proxies: Vec<Proxy>,
    without_velocity: Vec<Entity>,
}

impl Bodies {
    /// Reads the world. A body with a bad value is reported and left out.
    pub(crate) fn load(&mut self, world: &World, gravity: Vec2, dt: f32, faults: &mut Faults) {
        self.entities.clear();
        self.solids.clear();
        self.motions.clear();
        self.dynamic.clear();
        self.dynamic_proxies.clear();
        self.fixed_proxies.clear();
        self.without_velocity.clear();

        type Parts<'a> = (Option<&'a Body>, Option<&'a Collider>, Option<&'a Velocity>);
        world.read::<(Entity, &Position, Parts)>().for_each(|(entity, position, parts)| {
            let (body, collider, velocity) = parts;
            let body = body.copied().unwrap_or(Body::fixed());
            if !body.is_dynamic() && collider.is_none() {
                return;
            }
            let start = velocity.filter(|_| body.is_dynamic()).map_or(Vec2::ZERO, |v| v.0);
            if let Err(error) = check(position.0, start, &body, collider) {
                return leave_out(entity, &error, faults);
            }
            let number = self.entities.len() as u32;
            let mut solid = Solid::default();
            if let Some(collider) = collider {
                solid.shape = collider.placed(position.0, 0.0);
                (solid.friction, solid.restitution) = (collider.friction, collider.restitution);
                if body.is_dynamic() {
                    solid.inverse_mass = 1.0 / body.mass.unwrap_or_else(|| collider.area());
                    solid.travel = (start + gravity * dt) * dt;
                    let distance = solid.travel.length();
                    solid.near_reach = MARGIN + distance.min(collider.size().min_element() * 0.5);
                    let rebounds = collider.restitution > 0.0;
                    solid.reach = if rebounds { MARGIN + distance } else { solid.near_reach };
                    self.dynamic_proxies.push(proxy(number, &solid));
                } else {
                    self.fixed_proxies.push(proxy(number, &solid));
                }
            }
            if body.is_dynamic() {
                self.dynamic.push(number);
                if velocity.is_none() {
                    self.without_velocity.push(entity);
                }
            }
            self.entities.push(entity);
            self.solids.push(solid);
            self.motions.push(f32x4::from_array([start.x, start.y, 0.0, 0.0]));
        });
        self.motions.push(f32x4::ZERO);

        let bodies = world.read::<Entity>().with::<Body>().without::<Position>();
        let colliders = world.read::<Entity>().with::<Collider>().without::<Position>();
        for entity in bodies.into_iter().chain(colliders) {
            leave_out(entity, &"it has no `Position`.", faults);
        }
    }

    /// Writes the new positions and velocities.
    pub(crate) fn store(&self, world: &mut World) {
        for &entity in &self.without_velocity {
            world.insert(entity, Velocity::default());
        }
        let mut dynamic = self.dynamic.iter().map(|&number| number as usize).peekable();
        let bodies = world.query::<(Entity, &mut Position, &mut Velocity)>().with::<Body>();
        bodies.for_each(|(entity, position, velocity)| {
            if let Some(number) = dynamic.next_if(|&number| self.entities[number] == entity) {
                // Processors disagree on which zero `max` returns. Adding zero makes it positive.
                let [vx, vy, dx, dy] = (self.motions[number] + f32x4::ZERO).to_array();
                velocity.0 = vec2(limits::SPEED.clamp(vx), limits::SPEED.clamp(vy));
                position.0 += vec2(dx, dy);
            }
        });
    }
}

/// The bounds of the shape along its path, and within its reach of where it starts.
#[inline]
fn proxy(body: u32, solid: &Solid) -> Proxy {
    let Solid { shape, travel, reach, .. } = *solid;
    let min = shape.min - shape.radius + travel.min(Vec2::splat(-reach));
    let max = shape.max + shape.radius + travel.max(Vec2::splat(reach));
    Proxy { min, max, body }
}

/// The world checks components as they enter, but not what is written through `&mut`.
#[inline]
fn check(
    position: Vec2,
    velocity: Vec2,
    body: &Body,
    collider: Option<&Collider>,
) -> Result<(), OutOfRange> {
    limits::COORDINATE.check_pair(["its position's x", "its position's y"], position)?;
    limits::SPEED.check_pair(["its velocity's x", "its velocity's y"], velocity)?;
    body.check()?;
    collider.map_or(Ok(()), Collider::check)
}

#[cold]
fn leave_out(entity: Entity, reason: &dyn std::fmt::Display, faults: &mut Faults) {
    faults.report(format_args!(
        "physics is leaving out entity {entity}: {reason} Correct that, and it will rejoin."
    ));
}
