//! Loads the usual kind of dynamic body, a run at a time.
//!
//! It gives what [`Bodies::add`] would. One short loop for each array lets the processor work on
//! several bodies at once, where one long loop would wait for each square root.

use engine_core::{Entity, Vec2};
use wide::f32x4;

use super::source::{Role, Source};
use super::{Bodies, Dynamic, Solid};
use crate::limits::{FRICTION, LENGTH, Limit, MASS, RESTITUTION, SPEED, within};
use crate::{Body, Collider};

/// Few enough that their solids stay in the nearest cache.
const RUN: usize = 64;

/// A dynamic body that is awake, valid, solid, neither turned nor offset, and moved by gravity alone.
#[derive(Clone, Copy)]
pub(super) struct Ordinary<'a> {
    entity: Entity,
    position: Vec2,
    velocity: Vec2,
    body: &'a Body,
    collider: &'a Collider,
}

impl<'a> Ordinary<'a> {
    /// It may pass over a body near a limit, which is then loaded the long way.
    #[inline(always)]
    pub(super) fn of(source: &Source<'a>) -> Option<Self> {
        // It suits a side, and twice a radius.
        const SIZE: Limit = Limit(2.0 * LENGTH.0, LENGTH.1);
        let (body, collider, velocity) = (source.body?, source.collider?, source.velocity?);
        if source.role() != Role::Dynamic || collider.sensor || source.terrain.is_some() {
            return None;
        }
        let (at, size) = (source.position, collider.size());
        let pair = |it: Vec2| u64::from(it.x.to_bits()) | u64::from(it.y.to_bits()) << 32;
        let extras = pair(body.force) | pair(body.impulse) | pair(collider.offset);
        let scale = body.gravity_scale.to_bits() ^ 1_f32.to_bits();
        let extras = extras | u64::from(scale | body.damping.to_bits() | source.rotation.to_bits());
        let surface = [size.x, size.y, collider.friction, collider.restitution];
        let is_usual = within([SPEED; 4], [at.x, at.y, velocity.x, velocity.y])
            & within([SIZE, SIZE, FRICTION, RESTITUTION], surface);
        let is_weighable = body.mass.is_none_or(|mass| MASS.check("the mass", mass).is_ok());
        let found = Self { entity: source.entity, position: at, velocity, body, collider };
        (is_usual.all() && extras == 0 && is_weighable).then_some(found)
    }
}

/// Those that have been read, and wait to be loaded.
pub(super) struct Run<'a> {
    waiting: [Ordinary<'a>; RUN],
    len: usize,
    gravity: Vec2,
    dt: f32,
}

impl<'a> Run<'a> {
    pub(super) fn new(gravity: Vec2, dt: f32) -> Self {
        let blank = Ordinary {
            entity: Entity::NOWHERE,
            position: Vec2::ZERO,
            velocity: Vec2::ZERO,
            body: &const { Body::fixed() },
            collider: &const { Collider::circle(0.0) },
        };
        Self { waiting: [blank; RUN], len: 0, gravity, dt }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, body: Ordinary<'a>, bodies: &mut Bodies) {
        self.waiting[self.len % RUN] = body;
        self.len += 1;
        if self.len == RUN {
            self.load(bodies);
        }
    }

    /// To be called before any other body is loaded, as they are numbered in order.
    #[inline(always)]
    pub(super) fn finish(&mut self, bodies: &mut Bodies) {
        if self.len > 0 {
            self.load(bodies);
        }
    }

    #[inline(never)]
    fn load(&mut self, bodies: &mut Bodies) {
        let (run, first) = (&self.waiting[..std::mem::take(&mut self.len)], bodies.solids.len());
        let (gravity, dt) = (self.gravity, self.dt);
        bodies.solids.extend(run.iter().enumerate().map(|(n, it)| {
            let Ordinary { entity, position, velocity, body, collider } = *it;
            let shape = collider.placed(position, 0.0);
            let mut solid = Solid::new(shape, collider.surface(), false, entity);
            solid.inverse_mass = 1.0 / body.mass.unwrap_or(collider.area());
            (solid.body, solid.travel) = ((first + n) as u32, (velocity + gravity * dt) * dt);
            solid.one_way = false;
            solid
        }));
        let (solids, known) = (&mut bodies.solids[first..], bodies.dynamic.len());
        bodies.dynamic.extend(solids.iter().zip(run).map(|(solid, it)| {
            Dynamic::new(solid.body, solid.slop(), solid.travel, it.body.idle != 0.0)
        }));
        for (solid, it) in solids.iter_mut().zip(&bodies.dynamic[known..]) {
            solid.reach = Solid::reach_for(it.travel, it.slop);
        }
        bodies.dynamic_proxies.extend(solids.iter().map(|it| it.proxy(it.body, it.shape.bounds())));
        bodies.entities.extend(run.iter().map(|it| it.entity));
        bodies
            .motions
            .extend(run.iter().map(|it| f32x4::from([it.velocity.x, it.velocity.y, 0.0, 0.0])));
        bodies.accelerations.resize(bodies.solids.len(), gravity);
    }
}
