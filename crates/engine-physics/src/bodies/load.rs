//! Reads the world: what moves goes into flat arrays, and of the rest only a fingerprint is taken.

use engine_core::{Entity, Faults, Position, Query, Rect, Vec2, World};
use wide::f32x4;

use super::ordinary::{Ordinary, Run};
use super::parts::Parts;
use super::source::{Pose, Role, Source, Terms, leave_out};
use super::{Bodies, Dynamic, Solid, Still};
use crate::geometry::lesser;
use crate::limits;
use crate::{Body, Character, Collider, Terrain};

/// A solid on a child, which waits for its body to be loaded.
pub(super) struct Waiting {
    number: u32,
    owner: Entity,
    role: Role,
    bounds: Rect,
}

impl Bodies {
    /// Brings colliders on children to where their parents now are.
    pub(crate) fn place_parts(world: &mut World) {
        if Parts::exist(world) {
            world.place_children();
        }
    }

    /// A body with a bad value is reported and left out.
    pub(crate) fn load(&mut self, world: &World, gravity: Vec2, dt: f32, faults: &mut Faults) {
        self.clear();
        self.parts.find(world);
        // Looking for a terrain and a character on every entity would take a tenth of this loop.
        let mut unusual = std::mem::take(&mut self.unusual);
        unusual.clear();
        unusual.extend(
            world.read::<(Entity, &Position)>().with::<Terrain>().into_iter().map(|it| it.0),
        );
        unusual.extend(
            world.read::<(Entity, &Position)>().with::<Character>().into_iter().map(|it| it.0),
        );
        unusual.extend(self.parts.list.iter().map(|part| part.entity));
        unusual.sort_unstable_by(|a, b| b.cmp(a));
        unusual.dedup();
        let (sources, mut next) = (world.read::<Terms>(), unusual.pop());
        let mut run = Run::new(gravity, dt);
        let all = world.read::<(Pose, (Option<&Body>, Option<&Collider>))>();
        // `for_each` would wrap the closure in one that is not inlined.
        all.into_iter().fold(
            (),
            #[inline(always)]
            |(), (pose, (body, collider))| {
                let source = Source::new((pose, (body, collider, None, None)));
                let entity = source.entity;
                if next == Some(entity) {
                    next = unusual.pop();
                } else if let Some(ordinary) = Ordinary::of(&source)
                    && self.parts.area_of(entity) == 0.0
                {
                    return run.push(ordinary, self);
                } else if source.is_still(source.role()) {
                    return self.note_still(&source, source.role(), entity);
                }
                run.finish(self);
                self.add_any(&sources, entity, gravity, dt, faults);
            },
        );
        run.finish(self);
        self.unusual = unusual;
        self.attach_parts();
        self.least_slop =
            self.dynamic.iter().fold(f32::MAX, |least, body| lesser(least, body.slop));
        self.active = self.solids.len();
        let mut sample = self.solids.iter().rev().step_by(self.active / 16 + 1);
        self.is_mostly_round = sample.all(|solid| solid.shape.is_circle());
        self.motions.push(f32x4::ZERO);
        self.accelerations.push(Vec2::ZERO);

        let lost = || world.read::<Entity>().without::<Position>();
        let outlines = lost().with::<Collider>().into_iter().chain(lost().with::<Terrain>());
        for entity in lost().with::<Body>().into_iter().chain(outlines) {
            leave_out(entity, &"it has no `Position`.", faults);
        }
    }

    #[inline(always)]
    fn note_still(&mut self, source: &Source, role: Role, owner: Entity) {
        let still = || Still { entity: source.entity, print: source.print(role, owner) };
        if role == Role::Sleeping {
            self.sleeping.push(still());
        } else if source.has_outline() {
            self.fixed.push(still());
        }
    }

    #[inline(never)]
    fn add_any(
        &mut self,
        sources: &Query<Terms>,
        entity: Entity,
        gravity: Vec2,
        dt: f32,
        faults: &mut Faults,
    ) {
        let Some(source) = sources.get(entity).map(Source::new) else { return };
        let (role, owner) = self.parts.get(entity).unwrap_or((source.role(), entity));
        // A sleeping body that is a sensor goes on sensing.
        if source.is_still(role) || role == Role::Sleeping && owner == entity {
            self.note_still(&source, role, owner);
        }
        if !source.is_still(role) && source.is_valid(role, faults) {
            self.add(&source, (role, owner), gravity, dt, faults);
        }
    }

    fn add(
        &mut self,
        source: &Source,
        (role, owner): (Role, Entity),
        gravity: Vec2,
        dt: f32,
        faults: &mut Faults,
    ) {
        let number = self.solids.len() as u32;
        let outline = source.solid(owner);
        let (mut solid, mut bounds) = outline.unwrap_or_default();
        let (mut velocity, mut acceleration) = (Vec2::ZERO, Vec2::ZERO);
        solid.body = number;
        if owner != source.entity {
            self.waiting.push(Waiting { number, owner, role, bounds });
        } else {
            match (role, source.body) {
                (Role::Dynamic, Some(body)) => {
                    let own = source.collider.filter(|it| !it.sensor).map_or(0.0, Collider::area);
                    let area = own + self.parts.area_of(owner);
                    let inverse_mass =
                        1.0 / body.mass.unwrap_or(if area > 0.0 { area } else { 1.0 });
                    let pushed = body.force != Vec2::ZERO || body.impulse != Vec2::ZERO;
                    if let Err(error) = body.check_push() {
                        faults.report(format_args!(
                            "physics has dropped a push on entity {owner}: {error}"
                        ));
                    }
                    if body.damping != 0.0 {
                        self.damped.push((number, body.damping));
                    }
                    let start = source.velocity.unwrap_or_default();
                    (velocity, acceleration) = launch(body, start, gravity, inverse_mass);
                    self.all_fall_alike &= acceleration == gravity;
                    solid.set_moving(number, (velocity + acceleration * dt) * dt, inverse_mass);
                    let slop = if own > 0.0 { solid.slop() } else { f32::INFINITY };
                    let used = pushed || body.idle != 0.0;
                    self.dynamic.push(Dynamic::new(number, slop, solid.travel, used));
                    if source.velocity.is_none() {
                        self.without_velocity.push(owner);
                    }
                }
                (Role::Kinematic, _) => {
                    velocity = source.velocity.unwrap_or_default();
                    solid.set_moving(number, velocity * dt, 0.0);
                    self.kinematic.push(number);
                }
                (Role::Arrived, _) => {
                    velocity = limits::SPEED.clamp_pair(source.moved() / dt);
                    solid.set_moving(number, source.moved(), 0.0);
                    rewind(&mut solid, &mut bounds);
                }
                _ => {}
            }
            if outline.is_some() {
                self.file(number, &solid, bounds);
            }
        }
        self.solids.push(solid);
        self.entities.push(source.entity);
        self.motions.push(f32x4::from_array([velocity.x, velocity.y, 0.0, 0.0]));
        self.accelerations.push(acceleration);
    }

    #[inline]
    fn file(&mut self, number: u32, solid: &Solid, bounds: Rect) {
        if solid.sensor {
            self.sensors.push((number, bounds));
        } else if solid.is_dynamic() {
            self.dynamic_proxies.push(solid.proxy(number, bounds));
        } else {
            self.mover_proxies.push(solid.proxy(number, bounds));
        }
    }

    fn attach_parts(&mut self) {
        let waiting = std::mem::take(&mut self.waiting);
        for &Waiting { number, owner, role, mut bounds } in &waiting {
            let mut solid = self.solids[number as usize];
            if !matches!(role, Role::Fixed | Role::Sleeping) {
                // A body that was left out takes its parts with it.
                let Ok(body) = self.entities.binary_search(&owner) else { continue };
                let Solid { travel, inverse_mass, .. } = self.solids[body];
                solid.set_moving(body as u32, travel, inverse_mass);
            }
            if role == Role::Arrived {
                rewind(&mut solid, &mut bounds);
            }
            if role == Role::Dynamic && !solid.sensor {
                let place = self.dynamic.partition_point(|body| body.number < solid.body);
                let Dynamic { number: body, slop, travel, used, .. } = self.dynamic[place];
                self.dynamic[place] = Dynamic::new(body, slop.min(solid.slop()), travel, used);
                self.attached.push([solid.body, number]);
            }
            self.file(number, &solid, bounds);
            self.solids[number as usize] = solid;
        }
        self.attached.sort_unstable();
        self.waiting = waiting;
    }
}

/// The velocity that a body starts the step with, and its acceleration throughout.
fn launch(body: &Body, velocity: Vec2, gravity: Vec2, inverse_mass: f32) -> (Vec2, Vec2) {
    let is_sound = body.check_push().is_ok();
    let [force, impulse] = if is_sound { [body.force, body.impulse] } else { [Vec2::ZERO; 2] };
    let acceleration = gravity * body.gravity_scale + force * inverse_mass;
    let velocity = velocity + impulse * inverse_mass;
    (limits::SPEED.clamp_pair(velocity), limits::ACCELERATION.clamp_pair(acceleration))
}

/// Takes a solid that has made its move back to where it began.
fn rewind(solid: &mut Solid, bounds: &mut Rect) {
    solid.shape = solid.shape.moved(-solid.travel);
    *bounds = Rect { min: bounds.min - solid.travel, max: bounds.max - solid.travel };
}
