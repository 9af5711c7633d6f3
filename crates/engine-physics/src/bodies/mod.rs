//! The world's bodies as flat arrays for a step, and the results written back.

mod load;
mod ordinary;
mod parts;
mod print;
mod solid;
mod source;
mod stills;

use std::hint::black_box;

use engine_core::{Entity, Position, Rect, Vec2, Velocity, World, impl_reserve, vec2};
pub(crate) use parts::owner_of;
pub(crate) use solid::{MARGIN, Solid};
pub(crate) use source::{Role, Source, Terms};
pub(crate) use stills::{Still, Stills};
use wide::f32x4;

use crate::broad::Proxy;
use crate::{Body, limits};

/// About so many solids stay in the cache from one stage to the next.
const CACHED: usize = 1 << 14;

/// A dynamic body that is awake.
#[derive(Clone, Copy)]
pub(crate) struct Dynamic {
    pub(crate) number: u32,
    /// The least of its solids'.
    pub(crate) slop: f32,
    pub(crate) travel: Vec2,
    /// Whether its `Body` holds a push or an idle time.
    used: bool,
    /// Whether it [outruns](Solid::outruns) that slop.
    pub(crate) is_fast: bool,
}

impl Dynamic {
    #[inline(always)]
    fn new(number: u32, slop: f32, travel: Vec2, used: bool) -> Self {
        Self { number, slop, travel, used, is_fast: Solid::outruns(travel, slop) }
    }
}

/// What moves or senses, numbered in the order of the entities. After those come the fixed solids
/// that they may touch.
#[derive(Default)]
pub(crate) struct Bodies {
    pub(crate) entities: Vec<Entity>,
    pub(crate) solids: Vec<Solid>,
    /// The number of the first fixed solid.
    pub(crate) active: usize,
    /// The velocity, then the distance moved so far in this step: `[vx, vy, dx, dy]`. The one
    /// numbered `active` never moves. It serves all fixed solids, and the solver's spare lanes.
    pub(crate) motions: Vec<f32x4>,
    pub(crate) accelerations: Vec<Vec2>,
    /// Whether gravity is the acceleration of every dynamic body.
    pub(crate) all_fall_alike: bool,
    /// Whether a sample of the solids has only circles. No result depends on it.
    pub(crate) is_mostly_round: bool,
    /// Of all dynamic bodies.
    pub(crate) least_slop: f32,

    pub(crate) dynamic: Vec<Dynamic>,
    /// The numbers of those that have damping, with that.
    pub(crate) damped: Vec<(u32, f32)>,
    kinematic: Vec<u32>,
    pub(crate) dynamic_proxies: Vec<Proxy>,
    /// Those of kinematic bodies and characters that are on the move.
    pub(crate) mover_proxies: Vec<Proxy>,
    /// With the bounds that they start with.
    pub(crate) sensors: Vec<(u32, Rect)>,
    /// A dynamic body and a solid on one of its children, in order.
    pub(crate) attached: Vec<[u32; 2]>,

    pub(crate) fixed: Vec<Still>,
    pub(crate) sleeping: Vec<Still>,

    parts: parts::Parts,
    unusual: Vec<Entity>,
    waiting: Vec<load::Waiting>,
    without_velocity: Vec<Entity>,
}

impl_reserve!(Bodies {
    entities * 2, solids * 2, motions, accelerations, dynamic, damped, kinematic, dynamic_proxies,
    mover_proxies, sensors, attached, fixed, sleeping, parts, unusual, waiting, without_velocity;
    active, all_fall_alike, is_mostly_round, least_slop
});

impl Bodies {
    fn clear(&mut self) {
        self.entities.clear();
        self.solids.clear();
        self.motions.clear();
        self.accelerations.clear();
        self.all_fall_alike = true;
        self.dynamic.clear();
        self.damped.clear();
        self.kinematic.clear();
        self.dynamic_proxies.clear();
        self.mover_proxies.clear();
        self.sensors.clear();
        self.attached.clear();
        self.fixed.clear();
        self.sleeping.clear();
        self.waiting.clear();
        self.without_velocity.clear();
    }

    #[inline]
    pub(crate) fn pair(&self, a: u32, b: u32) -> (Entity, Entity) {
        (self.entities[a as usize], self.entities[b as usize])
    }

    /// In a crowd too large for the cache, reads some solids that will soon be needed. A loop this
    /// short has many more misses under way than the one that uses them.
    #[inline]
    pub(crate) fn warm_up(&self, numbers: impl Iterator<Item = u32>) {
        if self.active > CACHED {
            black_box(numbers.fold(0, |all, number| all | self.solids[number as usize].body));
        }
    }

    /// A motion's velocity, and how far it has moved.
    #[inline]
    pub(crate) fn motion(&self, body: u32) -> (Vec2, Vec2) {
        let [vx, vy, dx, dy] = self.motions[body as usize].to_array();
        (vec2(vx, vy), vec2(dx, dy))
    }

    pub(crate) fn set_motion(&mut self, body: u32, velocity: Vec2, moved: Vec2) {
        self.motions[body as usize] = f32x4::from_array([velocity.x, velocity.y, moved.x, moved.y]);
    }

    /// The numbers of a dynamic body's solids.
    pub(crate) fn solids_of(&self, body: u32) -> impl Iterator<Item = u32> {
        let own = &self.solids[body as usize];
        let own = (own.slop() > 0.0 && !own.sensor).then_some(body);
        let from = &self.attached[self.attached.partition_point(|pair| pair[0] < body)..];
        own.into_iter()
            .chain(from.iter().take_while(move |pair| pair[0] == body).map(|pair| pair[1]))
    }

    /// Writes the new positions and velocities. A body is idle while `is_idle` holds of its motion.
    pub(crate) fn store(&self, world: &mut World, dt: f32, is_idle: impl Fn(Vec2, Vec2) -> bool) {
        for &entity in &self.without_velocity {
            world.insert(entity, Velocity::default());
        }
        // They are in the order of the query, and a walk is faster than a look-up for each.
        let mut rest = &self.dynamic[..];
        let all = world.query::<(Entity, &mut Position, &mut Velocity, &mut Body)>();
        all.into_iter().fold(
            (),
            #[inline(always)]
            |(), (entity, position, velocity, body)| {
                let is_next = |next: &&Dynamic| self.entities[next.number as usize] == entity;
                let Some(&Dynamic { number, used, .. }) = rest.first().filter(is_next) else {
                    return;
                };
                rest = &rest[1..];
                // Processors disagree on which zero `max` returns. Adding zero makes it positive.
                let [vx, vy, dx, dy] = (self.motions[number as usize] + f32x4::ZERO).to_array();
                velocity.0 = limits::SPEED.clamp_pair(vec2(vx, vy));
                position.0 += vec2(dx, dy);
                let idle = is_idle(velocity.0, vec2(dx, dy));
                if idle || used {
                    (body.force, body.impulse) = (Vec2::ZERO, Vec2::ZERO);
                    body.idle = if idle && body.sleeps { body.idle + dt } else { 0.0 };
                }
            },
        );
        debug_assert!(rest.is_empty(), "a body has changed since it was loaded");
        let mut bodies = world.query::<(&mut Position, &Velocity, &Body)>();
        for &number in &self.kinematic {
            if let Some((position, ..)) = bodies.get_mut(self.entities[number as usize]) {
                position.0 += self.solids[number as usize].travel;
            }
        }
    }
}
