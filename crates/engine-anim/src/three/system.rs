//! The system that advances every model's clips, and sets its posture.

use engine_core::{
    AssetState, ClipTime, Ctx, Entity, Form, Model, ModelAsset, Posture, Reserve, World,
};

use super::animation::{Animation3, Playing};
use crate::ticks::{self, TICK};
use crate::{ClipFinished, ClipLooped};

pub(super) fn play(world: &mut World, ctx: &mut Ctx) {
    equip(world);
    world
        .query::<(&Animation3, &mut Model)>()
        .for_each(|(it, model)| model.form = Form::Asset(it.model));
    let rate = ctx.time.tick_rate();
    for (entity, animation, posture) in world.query::<(Entity, &mut Animation3, &mut Posture)>() {
        let Some(model) = ctx.assets.get::<ModelAsset>(animation.model) else {
            // It waits where it is. A file that has failed has been reported.
            if matches!(ctx.assets.state(animation.model), AssetState::Ready { .. }) {
                let name = ctx.assets.label(animation.model);
                ctx.faults
                    .report(format_args!("an `Animation3` plays {name:?}, which is no model."));
            }
            continue;
        };
        if let Err(error) = animation.check() {
            ctx.faults.report(format_args!("the `Animation3` of {entity:?} stands still: {error}"));
            continue;
        }
        let step = ticks::step(ctx.time, animation.real);
        let fade = ticks::whole(animation.fade.into(), rate) * TICK;
        animation.fade_by(if fade == 0 { 1.0 } else { (step as f64 / fade as f64) as f32 });

        let mut current = animation.current();
        let time = current.advance(model, step, rate);
        let clip = || current.clip.clone();
        if time.is_none() && !current.clip.is_empty() {
            let known = Vec::from_iter(model.clips().iter().take(20).map(|clip| clip.name()));
            let (name, clip) = (ctx.assets.label(animation.model), current.clip.as_str());
            ctx.faults
                .report(format_args!("model {name:?} has no clip {clip:?}. It has {known:?}."));
        } else if current.done && !animation.done {
            ctx.events.send(ClipFinished { entity, clip: clip() });
        } else if current.round != animation.round {
            let times = current.round.wrapping_sub(animation.round);
            ctx.events.send(ClipLooped { entity, clip: clip(), times });
        }
        Playing { elapsed: animation.elapsed, round: animation.round, done: animation.done, .. } =
            current;
        let earlier = animation.fading.iter_mut().flatten();
        *posture = Posture::new(
            time.into_iter().chain(earlier.filter_map(|it| it.advance(model, step, rate))),
        );
    }
}

impl Playing {
    /// Moves on by what the tick covers. There is no time if the model lacks the clip.
    fn advance(&mut self, model: &ModelAsset, step: u64, rate: u32) -> Option<ClipTime> {
        let index = model.find_clip(&self.clip)?;
        let whole = model.clip(index)?.seconds();
        let per_second = f64::from(rate) * TICK as f64;
        let length = ticks::nearest(f64::from(whole) * per_second).max(1);
        let step = ticks::nearest(step as f64 * f64::from(self.speed));
        let elapsed = self.elapsed.saturating_add(step);
        // An `f32` of seconds may be a shade over a whole number of ticks.
        self.done = self.once && elapsed.saturating_add(length >> 22) >= length;
        if self.done {
            self.elapsed = length;
        } else if whole > 0.0 {
            self.round = self.round.wrapping_add((elapsed / length) as u32);
            self.elapsed = elapsed % length;
        }
        let seconds = if self.done { whole } else { (self.elapsed as f64 / per_second) as f32 };
        let mut time = ClipTime::new(index, seconds, self.weight);
        time.round = self.round;
        Some(time)
    }
}

/// Scratch.
#[derive(Default)]
struct Bare(Vec<Entity>);

fn equip(world: &mut World) {
    world.with_scratch(|world, Bare(bare)| {
        bare.reserve_for(world.room());
        bare.extend(world.read::<Entity>().with::<Animation3>().without::<Posture>());
        for entity in bare.drain(..) {
            world.insert(entity, Posture::default());
            let lacks = !world.has::<Model>(entity) && !world.has_presentation(entity);
            if let Some(animation) = world.get::<Animation3>(entity).filter(|_| lacks) {
                world.insert(entity, Model::new(animation.model));
            }
        }
    });
}
