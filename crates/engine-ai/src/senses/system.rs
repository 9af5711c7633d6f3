//! The system that senses.

use engine_core::{Ctx, Entity, Game, Position, Rotation, Vec2, Velocity, World};

use super::{Awareness, Disturbance, Forgotten, Heard, Lost, Memory, Noticeable, Senses, Spotted};
use crate::walls::{IsClear, Walls};
use crate::{Neighbors, check};

pub(crate) fn register(game: Game) -> Game {
    game.register::<Senses>("engine.senses")
        .validate(Senses::check)
        .simulation_only::<Senses>()
        .register::<Noticeable>("engine.noticeable")
        .simulation_only::<Noticeable>()
        .register::<Awareness>("engine.awareness")
        .simulation_only::<Awareness>()
        .register::<Disturbance>("engine.disturbance")
        .register::<Spotted>("engine.spotted")
        .register::<Lost>("engine.lost")
        .register::<Heard>("engine.heard")
        .register::<Forgotten>("engine.forgotten")
}

#[derive(Default)]
struct Scratch {
    /// The sensers that are sound, and of them those whose turn it is to look.
    listeners: Vec<(Entity, Vec2, Senses)>,
    lookers: Vec<(Entity, Vec2, Senses)>,
    targets: Vec<(Entity, Vec2, u32)>,
    neighbours: Neighbors,
    /// One looker's: the bits of a squared distance, which sort as it does, and a target's number.
    candidates: Vec<(u32, u32)>,
    seen: Vec<Memory>,
}

pub(crate) fn sense(world: &mut World, ctx: &mut Ctx, walls: &Walls) {
    if world.read::<&Senses>().is_empty() {
        return;
    }
    equip(world, ctx);
    world.with_scratch(|world, scratch: &mut Scratch| {
        scratch.muster(world, ctx);
        // So that a tick allocates only if there is far more news than there has been.
        let room = 4 * scratch.listeners.len();
        ctx.events.reserve::<Spotted>(room);
        ctx.events.reserve::<Lost>(room);
        ctx.events.reserve::<Heard>(room);
        ctx.events.reserve::<Forgotten>(room);
        // A sound that was made just before a freeze is still heard.
        let sounds = ctx.events.read::<Disturbance>();
        if !(scratch.lookers.is_empty() && sounds.is_empty()) {
            walls.survey(world, |world, is_clear| {
                scratch.look(world, ctx, is_clear);
                scratch.listen(world, ctx, sounds, is_clear);
            });
        }
    });
}

/// Each newcomer gets the turn with the fewest lookers, so that each tick has as many as the next.
fn equip(world: &mut World, ctx: &mut Ctx) {
    let newcomers = world.read::<(Entity, &Senses)>().without::<Awareness>();
    if newcomers.iter().next().is_none() {
        return;
    }
    let mut looks = [0_u32; 128];
    let book = |looks: &mut [u32], wait: u32, senses: &Senses| {
        looks
            .iter_mut()
            .skip(wait as usize)
            .step_by(senses.every.max(1) as usize)
            .for_each(|it| *it += 1);
    };
    world
        .read::<(&Awareness, &Senses)>()
        .for_each(|(it, senses)| book(&mut looks, it.wait, senses));
    for (entity, senses) in newcomers {
        let wait = (0..senses.every).zip(looks).min_by_key(|it| it.1).map_or(0, |it| it.0);
        book(&mut looks, wait, senses);
        let memories = Vec::with_capacity(2 * senses.capacity.min(8) as usize);
        ctx.commands.insert(entity, Awareness { wait, memories });
    }
    ctx.commands.apply(world);
}

impl Scratch {
    fn muster(&mut self, world: &mut World, ctx: &mut Ctx) {
        let dt = ctx.time.dt();
        self.listeners.clear();
        self.lookers.clear();
        for (entity, &senses, at, awareness) in
            world.query::<(Entity, &Senses, &Position, &mut Awareness)>()
        {
            if let Err(reason) = senses.check() {
                ctx.faults.report(format_args!("{entity} senses nothing: {reason}"));
                continue;
            }
            self.listeners.push((entity, at.0, senses));
            if dt > 0.0 {
                awareness.fade(entity, dt / senses.memory.abs(), &mut ctx.events);
                self.lookers.extend((awareness.wait == 0).then_some((entity, at.0, senses)));
                awareness.wait = awareness.wait.wrapping_sub(1).min(senses.every - 1);
            }
        }
    }

    fn look(&mut self, world: &mut World, ctx: &mut Ctx, is_clear: IsClear) {
        let Self { lookers, targets, neighbours, candidates, seen, .. } = self;
        let Some(&(.., usual)) = lookers.first() else { return };
        let all = world.read::<(Entity, &Position, &Noticeable)>().into_iter();
        targets.clear();
        targets.extend(all.map(|(entity, at, layers)| (entity, at.0, layers.0)));
        neighbours.rebuild(usual.range / 2.0, targets.iter().map(|it| it.1));
        for &(looker, eye, senses) in &*lookers {
            let covers = senses.cone(world.get::<Rotation>(looker).map_or(0.0, |it| it.0));
            let around = neighbours.within(eye, senses.range.max(senses.near) * 1.0001);
            let in_cone = around.filter(|&(number, at)| {
                let (target, _, layers) = targets[number];
                layers & senses.mask != 0 && target != looker && covers(at - eye)
            });
            candidates.clear();
            candidates
                .extend(in_cone.map(|it| (eye.distance_squared(it.1).to_bits(), it.0 as u32)));
            candidates.sort_unstable();
            let in_sight =
                candidates.iter().map(|it| targets[it.1 as usize]).filter(|it| is_clear(eye, it.1));
            seen.clear();
            seen.extend(in_sight.take(senses.capacity as usize).map(|(target, at, _)| {
                let velocity = world.get::<Velocity>(target).map_or(Vec2::ZERO, |it| it.0);
                Memory { target: Some(target), at, velocity, is_seen: true, strength: 1.0 }
            }));
            if let Some(awareness) = world.get_mut::<Awareness>(looker) {
                awareness.look(looker, seen, &mut ctx.events);
                awareness.keep(looker, senses.capacity as usize, &mut ctx.events);
            }
        }
    }

    fn listen(
        &mut self,
        world: &mut World,
        ctx: &mut Ctx,
        sounds: &[Disturbance],
        is_clear: IsClear,
    ) {
        let Self { listeners, neighbours, .. } = self;
        let Some(first) = sounds.first() else { return };
        let keenest = listeners.iter().map(|it| it.2.hearing).fold(0.0, f32::max);
        neighbours.rebuild(first.radius, listeners.iter().map(|it| it.1));
        for &Disturbance { at, radius, source, layers } in sounds {
            if !at.is_finite() || check::amounts([("radius", radius)]).is_err() {
                ctx.faults.report(format_args!(
                    "a disturbance at {at} with a radius of {radius} is not heard. Give a finite \
                     point, and a radius from 0 to 1e9."
                ));
                continue;
            }
            for (number, ear) in neighbours.within(at, radius * keenest * 1.0001) {
                let (by, _, senses) = listeners[number];
                let (distance, reach) = (ear.distance(at), radius * senses.hearing);
                let is_heard = (layers & senses.mask != 0 && source != Some(by) && reach > 0.0)
                    && distance <= reach
                    && (distance <= reach * senses.through_walls || is_clear(ear, at));
                if let Some(awareness) = world.get_mut::<Awareness>(by).filter(|_| is_heard) {
                    ctx.events.send(Heard { by, source, at });
                    awareness.hear(source, at);
                    awareness.keep(by, senses.capacity as usize, &mut ctx.events);
                }
            }
        }
    }
}
