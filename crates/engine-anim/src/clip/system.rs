//! The system that advances every animation, and shows its frame.

use engine_core::{AssetId, AtlasFrame, Ctx, Entity, Sprite, Trim, World};

use super::library::{Library, Source};
use super::timeline::Timeline;
use super::{Animation, ClipFinished, ClipLooped};
use crate::ticks;

pub(crate) fn play(world: &mut World, ctx: &mut Ctx) {
    give_sprites(world);
    world.with_scratch(|world, library: &mut Library| {
        let rate = ctx.time.tick_rate();
        let steps = [false, true].map(|real| ticks::step(ctx.time, real) as f64);
        let (mut missing_atlases, mut missing_clips) = (0, 0);
        library.refresh(ctx.assets, rate);

        // Nothing may depend on the sprite, which a headless world may lack.
        let animations = world.query::<(Entity, &mut Animation, Option<&mut Sprite>)>();
        animations.for_each(|(entity, animation, sprite)| {
            if animation.then_despawn && animation.done {
                return ctx.commands.despawn(entity);
            }
            let Some(sheet) = library.sheet(animation.atlas, ctx.assets, rate, ctx.faults) else {
                // It waits where it is. If nothing has asked for the atlas, that is in vain.
                missing_atlases += i64::from(ctx.assets.name(animation.atlas).is_none());
                return;
            };
            let found = sheet.find(&animation.clip, &mut animation.hint, ctx.assets, ctx.faults);
            missing_clips += i64::from(found.is_none());
            let step = steps[usize::from(animation.real)];
            let frame = advance(entity, animation, sheet.timeline(found), step, ctx);
            let shown = match &sheet.source {
                Source::Atlas(atlas) => Some(&atlas.frames()[frame as usize]),
                Source::Missing => None,
            };
            missing_atlases += i64::from(shown.is_none());
            animation.shown = shown.map(|_| frame);
            if let Some(sprite) = sprite {
                show(shown, animation, sprite);
            }
        });

        for (counter, count) in
            [("anim.missing_atlas", missing_atlases), ("anim.missing_clip", missing_clips)]
        {
            if count > 0 {
                ctx.count(counter, count);
            }
        }
    });
}

/// Scratch.
#[derive(Default)]
struct Bare(Vec<(Entity, AssetId)>);

fn give_sprites(world: &mut World) {
    world.with_scratch(|world, Bare(bare)| {
        let lacking = world.read::<(Entity, &Animation)>().without::<Sprite>().into_iter();
        let lacking = lacking.filter(|&(entity, _)| !world.has_presentation(entity));
        bare.extend(lacking.map(|(entity, animation)| (entity, animation.atlas)));
        for (entity, atlas) in bare.drain(..) {
            world.insert(entity, Sprite::new(atlas));
        }
    });
}

/// Gives the frame of the atlas to show. `step` is what the tick covers of the animation's clock.
#[inline]
fn advance(
    entity: Entity,
    animation: &mut Animation,
    timeline: &Timeline,
    step: f64,
    ctx: &mut Ctx,
) -> u32 {
    let mut place = animation.place();
    let step = ticks::nearest(step * f64::from(animation.speed));
    if let Err(error) = animation.check() {
        ctx.faults.report(format_args!("the `Animation` of {entity:?} stands still: {error}"));
    } else if step > 0 && animation.is_playing() {
        let looping = animation.looping.or(animation.then_despawn.then_some(false));
        let passed = timeline.advance(&mut place, step, looping);
        if passed.loops > 0 {
            let clip = animation.clip.clone();
            ctx.events.send(ClipLooped { entity, clip, times: passed.loops });
        }
        if passed.finished {
            animation.done = true;
            ctx.events.send(ClipFinished { entity, clip: animation.clip.clone() });
        }
    }
    let frame = timeline.settle(&mut place);
    animation.set_place(place);
    frame
}

/// With no frame, the asset itself is drawn: the placeholder if it failed, or all of an image.
#[inline]
fn show(frame: Option<&AtlasFrame>, animation: &Animation, sprite: &mut Sprite) {
    match frame {
        Some(frame) => frame.show(sprite),
        None => {
            (sprite.image, sprite.frame) = (animation.atlas, None);
            (sprite.trim, sprite.rotated, sprite.density) = (Trim::NONE, false, 1.0);
        }
    }
}
