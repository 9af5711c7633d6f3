//! Makes a client's world show the server's, a little in the past.

use std::collections::VecDeque;

use engine_core::{Ctx, World};

use super::clock::Delay;
use super::predict::Predictor;
use super::replica::{Ids, Lookup, Replica, drop_doubles};
use super::timeline::{Timeline, Timelines};
use crate::{Net, Session};

/// The longest delay, in seconds.
const MAX_DELAY: f64 = 0.3;
/// With more messages waiting for their moment, the oldest do not wait.
const MAX_WAITING: usize = 1024;

/// A resource of a client's.
#[derive(Clone, Default)]
pub(super) struct Mirror {
    pub(super) timelines: Timelines,
    /// The newest tick that a packet has told of.
    pub(super) newest: u64,
    pub(super) delay: Delay,
    /// Messages: the tick, the kind and the words.
    pub(super) inbox: VecDeque<(u64, usize, Vec<u32>)>,
}

impl Mirror {
    /// For a new connection, over which the server knows nothing of the old.
    pub(super) fn start_again(world: &mut World, tick: u64) {
        world.with_resource(|world, ids: &mut Ids| {
            world.with_resource(|world, predictor: &mut Predictor| predictor.clear(world, ids));
            world.with_resource(|world, mirror: &mut Self| {
                let all = std::mem::take(&mut mirror.timelines.by_slot).into_values();
                all.filter_map(|it| it.shown).for_each(|it| it.despawn(world, ids));
                (mirror.newest, mirror.delay) = (tick, Delay::default());
                mirror.delay.shown = tick as f64;
                mirror.inbox.iter_mut().for_each(|message| message.0 = 0);
            });
        });
    }

    fn show(&mut self, world: &mut World, ctx: &mut Ctx, net: &Net, ids: &mut Ids) {
        let rate = f64::from(ctx.time.tick_rate());
        let overrun = f64::from(net.max_extrapolation) * rate;
        self.delay.step(self.newest as f64, MAX_DELAY * rate, overrun);
        let (shown, me) = (self.delay.shown, Net::me(world));
        let session = world.resource_mut::<Session>();
        (session.shown_tick, session.delay) = (shown, (self.newest as f64 - shown) as f32);

        // All come and go first, so that references find them.
        for (&slot, Timeline { samples, shown: replica }) in &mut self.timelines.by_slot {
            let led =
                samples.newest().and_then(|it| it.tag).filter(|tag| Predictor::leads(tag, me, net));
            let tag = samples.at(shown, overrun).and_then(|it| it.sample.tag).filter(|tag| {
                !Predictor::leads(tag, me, net)
                    && led.is_none_or(|it| it.generation != tag.generation)
            });
            let is_over = |it: &mut Replica| {
                !it.is_alive(world) || tag.is_none_or(|tag| tag.generation != it.tag.generation)
            };
            replica.take_if(is_over).into_iter().for_each(|it| it.despawn(world, ids));
            if let Some(tag) = tag.filter(|_| replica.is_none()) {
                *replica = Replica::spawn(world, ctx, ids, slot, tag);
            }
        }
        world.with_resource(|world, it: &mut Predictor| {
            it.reconcile((world, ctx, net), ids, &self.timelines)
        });
        for Timeline { samples, shown: replica } in self.timelines.by_slot.values_mut() {
            if let Some((replica, moment)) = replica.as_mut().zip(samples.at(shown, overrun)) {
                replica.follow((world, ctx, net), ids, moment, |_| None);
            }
        }
        self.timelines.tidy(shown, self.newest);
    }

    fn deliver(&mut self, ctx: &mut Ctx, net: &Net, ids: &mut Ids) {
        while let Some((tick, ..)) = self.inbox.front()
            && (*tick as f64 <= self.delay.shown || self.inbox.len() > MAX_WAITING)
            && let Some((_, number, words)) = self.inbox.pop_front()
        {
            let (kind, mut lookup) =
                (&net.messages[number], Lookup { ids, assets: ctx.assets, has_seen_entity: false });
            if let Err(error) = (kind.raise_words)(&mut ctx.events, &words, &mut lookup) {
                ctx.faults.report(format_args!(
                    "the server's message {:?} was refused: {error}",
                    kind.name
                ));
            }
        }
    }
}

/// The first of a client's systems.
pub(crate) fn show(world: &mut World, ctx: &mut Ctx, net: &Net) {
    drop_doubles(world);
    world.with_resource(|world, mirror: &mut Mirror| {
        world.with_resource(|world, ids: &mut Ids| {
            mirror.show(world, ctx, net, ids);
            mirror.deliver(ctx, net, ids);
        });
    });
}
