//! What is only there to be seen: the land behind the road, and the score before it.

use engine_anim::Animation;
use engine_core::*;
use serde::{Deserialize, Serialize};

use crate::{ART, Run, Stage, VIEW};

/// From the back: a frame as wide as the view, and its share of the road's speed.
const LAND: [(&str, f32); 5] =
    [("sky", 0.0), ("clouds", 0.03), ("peaks", 0.08), ("hills", 0.2), ("pines", 0.45)];

/// One of three copies of a frame, which take turns to go to the front of the row.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Scenery {
    copy: f32,
    speed: f32,
}

pub(crate) fn spawn_scenery(world: &mut World, ctx: &mut Ctx) {
    let art = ctx.assets.id(ART);
    for (frame, speed) in LAND {
        for copy in [0.0, 1.0, 2.0] {
            let (sprite, look) = (Sprite::new(art).z(speed - 1000.0), Animation::new(art, frame));
            world.spawn((Position(VIEW.center()), Scenery { copy, speed }, sprite, look));
        }
    }
}

pub(crate) fn scroll(world: &mut World, ctx: &mut Ctx) {
    let (distance, width) = (world.resource::<Run>().distance, VIEW.size().x);
    for (entity, at, scenery) in world.query::<(Entity, &mut Position, &Scenery)>() {
        let along =
            ((scenery.copy + 0.5) * width - scenery.speed * distance).rem_euclid(3.0 * width);
        let x = distance + along - width;
        if (x - at.x).abs() > width / 2.0 {
            ctx.commands.insert(entity, Teleported);
        }
        at.0.x = x;
    }
}

pub(crate) fn show_status(world: &World, present: &mut Present) {
    let Some(art) = present.assets.share::<Atlas>(AssetId::of(ART)) else { return };
    let mut show = |frame: &str, x, y| {
        art.sprite(frame).inspect(|&sprite| present.draw_on_screen(sprite, vec2(x, y)));
    };
    let run = world.resource::<Run>();
    let digits = art.clip("digit").map_or(&[][..], |clip| &clip.frames);
    for (number, right) in [(run.score(), 34.5), (run.best.max(run.score()), 310.5)] {
        for place in 0..5 {
            let Some(&frame) = digits.get((number / 10_u32.pow(place) % 10) as usize) else {
                continue;
            };
            show(&art.frames()[frame as usize].name, right - 6.0 * place as f32, 10.5);
        }
    }
    show("best", 267.5, 10.5);
    match run.stage {
        Stage::Ready => _ = (show("title", 160.0, 44.0), show("help", 160.0, 82.5)),
        Stage::Running => {}
        Stage::Over(pause) => {
            show(if run.score() > run.best { "record" } else { "over" }, 160.0, 52.0);
            if pause.is_finished() {
                show("again", 160.0, 78.5);
            }
        }
    }
}
