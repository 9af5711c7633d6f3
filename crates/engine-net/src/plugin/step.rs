//! One tick of one entity, which a client can run ahead of the server.

use std::fmt;
use std::sync::Arc;

use engine_core::{Bundle, Ctx, Entity, Input, PlayerId, Rng, World};

use super::{Avatar, Launched, Net, Owner, Replicated, Role};
use crate::wire::Intent;

pub(crate) type StepFn = Arc<dyn Fn(&mut World, &mut Step) + Send + Sync>;

/// What a client has of a spawn already, when a step is run again.
pub(crate) enum Existing {
    /// The server has told of it, so it stays as it is.
    Confirmed(Entity),
    Guessed(Entity),
}

/// What a [predicted step](Net::predict) is handed besides the world.
#[non_exhaustive]
pub struct Step<'a, 'c> {
    /// The entity to move.
    pub entity: Entity,
    /// Its owner.
    pub player: PlayerId,
    /// Its owner's actions, axes and sticks, and their [`mouse`](Input::mouse). It has no keys or
    /// pointers, since those are not sent.
    pub input: &'a Input,
    /// The server's number for this tick.
    pub tick: u64,
    /// In seconds. On a client it is always a whole tick.
    pub dt: f32,
    /// Random numbers that follow from the game's seed, the player, the tick and the entity.
    pub rng: Rng,
    /// The tick's context, for sounds and events. There is none when a client runs a step again.
    pub ctx: Option<&'a mut Ctx<'c>>,
    /// Whether this is the server's run, or that of a game that plays alone. Only that may change
    /// other entities.
    pub is_authority: bool,
    next: Launched,
    existing: &'a dyn Fn(Launched) -> Option<Existing>,
    spawned: &'a mut Vec<(Launched, Entity)>,
}

impl Step<'_, '_> {
    /// Spawns a projectile or the like, which is [`Replicated`] and this player's. Their client shows
    /// it at once, and takes it back unless the server spawns it too. Its own step is
    /// [`Net::predict_spawns`]. There is none if the world is full or a component is invalid.
    pub fn spawn(&mut self, world: &mut World, components: impl Bundle) -> Option<Entity> {
        let key = self.next;
        self.next.ordinal += 1;
        let entity = match (self.existing)(key) {
            Some(Existing::Confirmed(entity)) => return Some(entity),
            Some(Existing::Guessed(entity)) if world.contains(entity) => {
                world.try_insert_all(entity, components).map(|()| entity)
            }
            _ => world.try_spawn(components),
        };
        let report = |error| self.ctx.iter_mut().for_each(|ctx| ctx.faults.report(&error));
        let entity = entity.map_err(report).ok()?;
        let replicated = world.get::<Replicated>(entity).copied().unwrap_or_default();
        world.insert_all(entity, (replicated, Owner(self.player), key));
        self.spawned.push((key, entity));
        Some(entity)
    }
}

impl fmt::Debug for Step<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Step");
        fields.field("entity", &self.entity).field("tick", &self.tick).finish_non_exhaustive()
    }
}

/// A step that is about to be taken.
pub(crate) struct Turn<'a> {
    pub(crate) entity: Entity,
    pub(crate) player: PlayerId,
    /// `None` for an avatar.
    pub(crate) launched: Option<Launched>,
    pub(crate) input: &'a Input,
    pub(crate) tick: u64,
    pub(crate) is_rerun: bool,
    pub(crate) existing: &'a dyn Fn(Launched) -> Option<Existing>,
    pub(crate) spawned: &'a mut Vec<(Launched, Entity)>,
}

impl Turn<'_> {
    pub(crate) fn take(self, world: &mut World, ctx: &mut Ctx, net: &Net) {
        let Self { entity, player, launched, input, tick, is_rerun, existing, spawned } = self;
        let step = if launched.is_some() { &net.projectile_step } else { &net.avatar_step };
        let Some(step) = step.as_ref().filter(|_| world.contains(entity)) else { return };
        let is_authority = *world.resource::<Role>() != Role::Client;
        let source = Launched::as_source(launched);
        step(
            world,
            &mut Step {
                entity,
                player,
                input,
                tick,
                dt: if is_authority { ctx.time.dt() } else { ctx.time.real_dt() },
                rng: ctx.rng.fork(("engine.net", player, tick, source)),
                ctx: (!is_rerun).then_some(ctx),
                is_authority,
                next: Launched { tick: tick as u32, source, ordinal: 0 },
                existing,
                spawned,
            },
        );
    }
}

/// Scratch.
#[derive(Default)]
struct Turns {
    due: Vec<(Entity, PlayerId, Option<Launched>)>,
    spawned: Vec<(Launched, Entity)>,
    intent: Intent,
    input: Input,
}

/// On the server, or alone. What was spawned goes first, so that none moves in its first tick.
pub(super) fn take_all(world: &mut World, ctx: &mut Ctx, net: &Net) {
    world.with_scratch(|world, Turns { due, spawned, intent, input }| {
        let launched = world.read::<(Entity, &Owner, &Launched)>().into_iter();
        due.clear();
        due.extend(launched.map(|(entity, owner, key)| (entity, owner.0, Some(*key))));
        let first = due.len();
        due.extend(world.read::<(Entity, &Avatar)>().into_iter().map(|it| (it.0, it.1.0, None)));
        due[first..].sort_unstable_by_key(|it| (it.1, it.0));
        due.dedup_by(|next, last| {
            let is_second = (next.1, next.2, last.2) == (last.1, None, None);
            if is_second {
                ctx.faults.report(format_args!(
                    "player {} has a second `Avatar`, which is not moved. Give it an `Owner` instead.",
                    next.1.0
                ));
            }
            is_second
        });
        let (players, tick) = (ctx.players, ctx.time.tick());
        for &(entity, player, launched) in due.iter() {
            if world.contains(entity) && !world.has::<Replicated>(entity) {
                ctx.faults.report(
                    "an `Avatar` is not `Replicated`, so its player cannot see or move it. Give it \
                     `Replicated::near()`, or `Replicated::owner_only()` for a spectator.",
                );
            }
            let found = players.binary_search_by_key(&player, Input::player).ok();
            let input = match found.map(|place| &players[place]) {
                Some(remote) if player != PlayerId(0) => remote,
                // As a server would get it, so that a game plays the same alone.
                local => {
                    intent.clear();
                    local.into_iter().for_each(|local| intent.set(local, ctx.bindings(), 0.0));
                    intent.give(player, ctx.bindings(), input);
                    &*input
                }
            };
            spawned.clear();
            let (is_rerun, existing) = (false, &|_| None);
            Turn { entity, player, launched, input, tick, is_rerun, existing, spawned }.take(world, ctx, net);
        }
    });
}
