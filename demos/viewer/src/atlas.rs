//! An atlas: one frame, or a sheet of its clips and frames.

use engine_anim::{Anim, Animation};
use engine_app::Error;
use engine_assets::Loaded;
use engine_core::*;
use serde_json::{Value as Json, json};

use crate::{json, no_such, window};

pub(crate) fn describe(file: &Loaded<Asset>, atlas: &Atlas) -> Json {
    let name_of = |frame: &u32| &atlas.frames()[*frame as usize].name;
    let frame = |frame: &AtlasFrame| {
        let Trim { left, top, right, bottom } = frame.trim;
        json!({
            "name": frame.name,
            "image": json::image(frame.image, atlas.images()),
            "region": json::region(frame.region),
            "rotated": frame.rotated,
            "trim": [left, top, right, bottom],
            "size": frame.size().to_array(),
            "density": json::number(frame.density),
            "pivot": frame.pivot.map(json::pair),
            "nine_patch": frame.nine_patch.map(json::rect),
            "milliseconds": frame.duration_ms.map(json::number),
        })
    };
    let clip = |clip: &Clip| {
        json!({
            "name": clip.name,
            "frames": Vec::from_iter(clip.frames.iter().map(name_of)),
            "milliseconds": Json::from_iter(clip.durations_ms.iter().copied().map(json::number)),
            "direction": format!("{:?}", clip.direction),
            "repeat": clip.repeat,
            "data": clip.data,
        })
    };
    let key = |key: &SliceKey| {
        json!({
            "frame": name_of(&key.frame),
            "bounds": json::rect(key.bounds),
            "nine_patch": key.nine_patch.map(json::rect),
            "pivot": key.pivot.map(json::pair),
        })
    };
    let slice = |slice: &Slice| {
        let keys = Json::from_iter(slice.keys.iter().map(key));
        json!({ "name": slice.name, "keys": keys, "data": slice.data })
    };
    let fields = json!({
        "images": atlas.images(),
        "frames": Json::from_iter(atlas.frames().iter().map(frame)),
        "clips": Json::from_iter(atlas.clips().iter().map(clip)),
        "slices": Json::from_iter(atlas.slices().iter().map(slice)),
    });
    json::of_file(file, "atlas", fields)
}

/// What a cell of the sheet shows, and its label.
#[derive(Clone)]
struct Cell {
    name: Name,
    is_clip: bool,
}

pub(crate) fn show(
    name: &str,
    file: &Loaded<Asset>,
    atlas: &Atlas,
    only: Option<&str>,
    is_picture: bool,
) -> Result<Game, Error> {
    let names = || atlas.frames().iter().map(|frame| frame.name.as_str());
    let frames = match only {
        Some(only) => vec![atlas.frame(only).ok_or_else(|| no_such("frame", only, names()))?],
        None => atlas.frames().iter().collect(),
    };
    let clips = if only.is_some() || is_picture { &[] } else { atlas.clips() };
    let clips =
        clips.iter().map(|clip| (&clip.name, &atlas.frames()[clip.frames[0] as usize], true));
    let cells = clips.chain(frames.iter().map(|&frame| (&frame.name, frame, false)));
    let cells: Vec<_> = cells
        .map(|(name, frame, is_clip)| (Cell { name: name.clone(), is_clip }, frame.sprite()))
        .collect();

    let largest = frames.iter().fold(UVec2::ONE, |most, frame| most.max(frame.size())).as_vec2();
    let gap = if only.is_some() { 0.0 } else { (largest.max_element() / 4.0).ceil() };
    let pitch = largest + gap;
    let columns = (cells.len() as f32 * pitch.y / pitch.x * 1.4).sqrt().ceil() as usize;
    let columns = columns.clamp(1, cells.len().max(1));
    let size = vec2(columns as f32, cells.len().div_ceil(columns).max(1) as f32) * pitch;

    let name = name.to_owned();
    let game = window::game(file).plugin(Anim::default()).on_start(move |world, ctx| {
        let atlas = ctx.assets.id(&name);
        for (place, (cell, sprite)) in cells.iter().enumerate() {
            let corner = vec2((place % columns) as f32, (place / columns) as f32) * pitch;
            let at = Position(corner + (gap / 2.0).floor() - size / 2.0);
            let entity = world.spawn((at, *sprite, cell.clone()));
            if cell.is_clip {
                world.insert(entity, Animation::new(atlas, cell.name.clone()).looping());
            }
        }
        at_one_to_one(world, ctx);
    });
    let game = game.system(Phase::Late, at_one_to_one);
    if is_picture {
        return Ok(window::picture(game, size));
    }
    let facts = format!("{} frames, {} clips", atlas.frames().len(), atlas.clips().len());
    let game = window::around(game, size, window::caption(file, &facts));
    Ok(game.present(move |world, present| label(world, present, largest)))
}

/// Every frame hangs from its top left corner, whatever its pivot and scale.
fn at_one_to_one(world: &mut World, _: &mut Ctx) {
    world
        .query::<&mut Sprite>()
        .for_each(|sprite| *sprite = sprite.anchor(Vec2::ZERO).density(1.0));
}

/// Names each cell, as far as there is room.
fn label(world: &World, present: &mut Present, cell_size: Vec2) {
    let view = ScreenView::of(world, present.screen.size());
    let room = (cell_size.x * view.zoom / 5.5) as usize;
    for (at, cell) in world.read::<(&Position, &Cell)>() {
        if room >= 3 && view.bounds().contains(at.0 + cell_size / 2.0) {
            // The end of a name is what tells frames apart.
            let skipped = cell.name.chars().count().saturating_sub(room);
            let color = if cell.is_clip { Color::hex(0xffd75e) } else { Color::hex(0xc8cce0) };
            let text = Text::new(String::from_iter(cell.name.chars().skip(skipped)));
            let under = view.to_screen(at.0 + cell_size * vec2(0.5, 1.0));
            present
                .draw_on_screen(text.size(12.0).color(color).anchor(vec2(0.5, 0.0)).z(-1.0), under);
        }
    }
}
