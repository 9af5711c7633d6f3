//! Runs a client's own entities ahead of the server, and again where the server disagrees.

use std::collections::VecDeque;
use std::mem;

use engine_core::{Ctx, Entity, Input, PlayerId, Teleported, Vec3, World};

use super::replica::{Ids, Replica};
use super::timeline::{Moment, Sample, Timelines};
use crate::plugin::{Existing, Launched, Turn, place_of, put};
use crate::wire::row::{self, Tag};
use crate::wire::{Intent, Targets, Verbatim};
use crate::{Net, Session};

/// The most ticks that are kept, and so that are run again.
const HISTORY: usize = 128;
/// The seconds over which a correction is shown.
const FADE: f32 = 0.25;
/// The seconds for which a spawn waits to be confirmed, once the server is past its tick.
const UNCONFIRMED: f32 = 0.2;

/// An entity that is predicted.
#[derive(Clone)]
struct Led {
    replica: Replica,
    /// Its id at the server, once that has told of it.
    server: Option<Entity>,
    /// The tick of the newest state from there, and the tick that it has been stepped to.
    confirmed: u64,
    tick: u64,
    /// Its predicted parts after each step.
    history: VecDeque<(u64, Vec<u32>)>,
    /// Set while it may be on its way out: its server's state, or its spawning step, keeps it.
    is_doubted: bool,
    /// Where it was before this tick's correction.
    before: Option<Vec3>,
    /// What is added to its place for show, the ticks until that is nothing, and its true place.
    offset: (Vec3, u32),
    exact: Option<Vec3>,
}

impl Led {
    fn new(replica: Replica, tick: u64) -> Self {
        let (history, offset) = (VecDeque::new(), (Vec3::ZERO, 0));
        Self {
            replica,
            server: None,
            confirmed: 0,
            tick,
            history,
            is_doubted: false,
            before: None,
            offset,
            exact: None,
        }
    }

    fn key(&self) -> Option<Launched> {
        self.replica.tag.launched
    }

    fn remember(&mut self, world: &World, ctx: &Ctx, net: &Net) {
        let spare = (self.history.len() == HISTORY).then(|| self.history.pop_front()).flatten();
        let (mut words, targets) =
            (spare.unwrap_or_default().1, AsServer(world.resource(), Verbatim(Some(ctx.assets))));
        words.clear();
        for (number, kind) in (1..).zip(&net.kinds).filter(|it| it.1.is_predicted) {
            // The server reports what cannot be written.
            _ = kind.capture((world, self.replica.local), (number, true), &targets, &mut words);
        }
        self.history.push_back((self.tick, words));
    }

    fn agrees_with(&self, sample: &Sample, net: &Net) -> bool {
        let theirs =
            row::parts(&sample.row).filter(|it| it.0 > 0 && net.kinds[it.0 - 1].is_predicted);
        let ours = self.history.iter().rfind(|it| it.0 == sample.tick);
        ours.is_some_and(|ours| row::parts(&ours.1).eq(theirs))
    }

    /// Shows it between where it was thought to be and where it is.
    fn smooth(&mut self, world: &mut World) {
        let (offset, ticks) = &mut self.offset;
        *offset *= ticks.saturating_sub(1) as f32 / (*ticks).max(1) as f32;
        *ticks = ticks.saturating_sub(1);
        self.exact = place_of(world.view(), self.replica.local).filter(|_| *ticks > 0);
        self.exact.into_iter().for_each(|exact| put(world, self.replica.local, exact + *offset));
    }
}

/// Writes ids as the server does.
struct AsServer<'a>(&'a Ids, Verbatim<'a>);

impl Targets for AsServer<'_> {
    fn entity(&self, entity: Entity) -> Entity {
        self.0.entity(entity)
    }

    fn asset(&self, id: engine_core::AssetId) -> Option<&str> {
        self.1.asset(id)
    }
}

/// A resource of a client's.
#[derive(Clone, Default)]
pub(super) struct Predictor {
    leds: Vec<Led>,
    /// Those of the ticks up to `tick`, with no gap.
    pub(super) intents: VecDeque<Intent>,
    tick: u64,
    input: Input,
    spawned: Vec<(Launched, Entity)>,
}

impl Predictor {
    pub(super) fn leads(tag: &Tag, me: Option<PlayerId>, net: &Net) -> bool {
        let is_stepped = tag.launched.is_some() || tag.is_avatar;
        is_stepped && net.avatar_step.is_some() && me.is_some() && tag.owner == me
    }

    pub(super) fn clear(&mut self, world: &mut World, ids: &mut Ids) {
        self.leds.drain(..).for_each(|led| led.replica.despawn(world, ids));
        self.intents.clear();
    }

    /// Begins a tick, and gives its input to be filled in.
    pub(super) fn begin(&mut self, tick: u64) -> &mut Intent {
        if mem::replace(&mut self.tick, tick) + 1 != tick {
            // The clock has jumped, so all starts again from the server's newest state.
            self.intents.clear();
            self.leds
                .iter_mut()
                .for_each(|led| (led.confirmed, led.history) = (0, VecDeque::new()));
        }
        let spare = (self.intents.len() == HISTORY).then(|| self.intents.pop_front()).flatten();
        self.intents.push_back_mut(spare.unwrap_or_default())
    }

    /// Takes the server's newest states, and goes back to those that differ from the prediction.
    pub(super) fn reconcile(
        &mut self,
        (world, ctx, net): (&mut World, &mut Ctx, &Net),
        ids: &mut Ids,
        timelines: &Timelines,
    ) {
        for led in &mut self.leds {
            led.exact.take().into_iter().for_each(|exact| put(world, led.replica.local, exact));
            led.is_doubted = led.server.is_some();
        }
        let me = Net::me(world);
        for (&slot, timeline) in &timelines.by_slot {
            if let Some(sample) = timeline.samples.newest()
                && let Some(tag) = sample.tag.filter(|tag| Self::leads(tag, me, net))
                && let Some(server) = tag.entity(slot)
            {
                self.confirm((world, ctx, net), ids, (slot, server), (sample, tag));
            }
        }
        let avatar = self.leds.iter().find(|led| led.key().is_none() && !led.is_doubted);
        let heard = avatar.map_or(self.tick, |led| led.confirmed) as u32;
        let patience = (UNCONFIRMED * ctx.time.tick_rate() as f32) as i32 + 1;
        self.leds.retain(|led| {
            let is_stale = |key: Launched| heard.wrapping_sub(key.tick) as i32 > patience;
            let is_over =
                if led.server.is_some() { led.is_doubted } else { led.key().is_some_and(is_stale) };
            is_over.then(|| led.replica.despawn(world, ids)).is_none()
        });
    }

    fn confirm(
        &mut self,
        (world, ctx, net): (&mut World, &mut Ctx, &Net),
        ids: &mut Ids,
        (slot, server): (u32, Entity),
        (sample, tag): (&Sample, Tag),
    ) {
        let is_it = |led: &Led| led.server.map_or(led.key() == tag.launched, |it| it == server);
        let place = self.leds.iter().position(is_it).unwrap_or_else(|| {
            let unspawned = Replica::of(Entity::NOWHERE, tag);
            self.leds.push(Led::new(unspawned, 0));
            self.leds.len() - 1
        });
        let led = &mut self.leds[place];
        led.is_doubted = false;
        if led.server.replace(server).is_none() && world.contains(led.replica.local) {
            ids.tie(server, led.replica.local);
        }
        let is_news = mem::replace(&mut led.confirmed, sample.tick) < sample.tick;
        let must_rewind = is_news && !led.agrees_with(sample, net);
        if must_rewind {
            led.before = place_of(world.view(), led.replica.local);
            if !world.contains(led.replica.local) {
                led.replica.despawn(world, ids);
                let Some(replica) = Replica::spawn(world, ctx, ids, slot, tag) else { return };
                led.replica = replica;
            }
            led.tick = sample.tick;
            led.history.clear();
        }
        if world.contains(led.replica.local) {
            let moment = Moment { sample, blend: None };
            led.replica.follow((world, ctx, net), ids, moment, |it| {
                it.is_predicted.then_some(must_rewind)
            });
        }
        if must_rewind {
            world.resource_mut::<Session>().rewinds += 1;
            let source = Launched::as_source(tag.launched);
            let is_undone = |key: Launched| {
                key.source == source && key.tick.wrapping_sub(sample.tick as u32) as i32 > 0
            };
            let guesses = self.leds.iter_mut().filter(|led| led.server.is_none());
            guesses.for_each(|led| led.is_doubted |= led.key().is_some_and(is_undone));
        }
    }

    fn predict(&mut self, world: &mut World, ctx: &mut Ctx, net: &Net, me: PlayerId) {
        let last = self.tick - 1;
        // A step that is run again may send a spawn of its own back as well.
        while let Some(place) = self.leds.iter().position(|led| led.tick < last && !led.is_doubted)
        {
            let led = &mut self.leds[place];
            led.tick = led.tick.max(last.saturating_sub(HISTORY as u64));
            while self.leds[place].tick < last {
                self.step(place, (world, ctx, net), me);
            }
        }
        self.leds.retain(|led| led.is_doubted.then(|| world.despawn(led.replica.local)).is_none());
        let fade = (FADE * ctx.time.tick_rate() as f32) as u32 + 1;
        for led in &mut self.leds {
            let now = place_of(world.view(), led.replica.local);
            if let Some((before, now)) = led.before.take().zip(now).filter(|it| it.0 != it.1) {
                world.resource_mut::<Session>().corrections += 1;
                let is_sudden = world.has::<Teleported>(led.replica.local);
                led.offset =
                    if is_sudden { (Vec3::ZERO, 0) } else { (led.offset.0 + before - now, fade) };
            }
        }
        // In the server's order.
        for is_avatar in [false, true] {
            for place in 0..self.leds.len() {
                if self.leds[place].tick == last && self.leds[place].key().is_none() == is_avatar {
                    self.step(place, (world, ctx, net), me);
                }
            }
        }
        self.leds.iter_mut().for_each(|led| led.smooth(world));
    }

    fn step(
        &mut self,
        place: usize,
        (world, ctx, net): (&mut World, &mut Ctx, &Net),
        player: PlayerId,
    ) {
        let Self { leds, intents, input, spawned, .. } = self;
        leds[place].tick += 1;
        let (entity, launched, tick) =
            (leds[place].replica.local, leds[place].key(), leds[place].tick);
        let intent = intents.iter().rev().nth((self.tick - tick) as usize);
        intent.unwrap_or(&Intent::default()).give(player, ctx.bindings(), input);
        let existing = &|key| {
            let led = leds.iter().find(|led| led.key() == Some(key))?;
            let make = if led.server.is_some() { Existing::Confirmed } else { Existing::Guessed };
            Some(make(led.replica.local))
        };
        let is_rerun = tick < self.tick;
        Turn { entity, player, launched, input, tick, is_rerun, existing, spawned }
            .take(world, ctx, net);
        leds[place].remember(world, ctx, net);

        for (key, entity) in spawned.drain(..) {
            let tag = Tag { owner: Some(player), launched: Some(key), ..Tag::default() };
            let mut led = Led::new(Replica::of(entity, tag), tick);
            led.remember(world, ctx, net);
            match leds.iter_mut().find(|old| old.key() == Some(key)) {
                Some(old) => *old = Led { offset: old.offset, ..led },
                None => leds.push(led),
            }
        }
    }
}

/// A client's part of `Phase::Update`.
pub(crate) fn predict(world: &mut World, ctx: &mut Ctx, net: &Net) {
    let session = world.resource::<Session>();
    if let Some(me) = session.player.filter(|_| session.status == crate::Status::Playing) {
        world.with_resource(|world, predictor: &mut Predictor| {
            predictor.predict(world, ctx, net, me)
        });
    }
}
