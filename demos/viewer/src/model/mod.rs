//! A glTF model: framed, lit from over the shoulder, and playing.

mod facts;

use engine_anim::{Anim3, Animation3, Orbit};
use engine_app::Error;
use engine_assets::{Assets, Loaded};
use engine_core::*;
pub(crate) use facts::describe;

use crate::window::{self, BACKDROPS};

const HELP: &str =
    "Drag: turn    Wheel: zoom    F: fit    Left, Right: clip    Space: pause    B: backdrop";
/// The room that is left around a model, as a factor.
const MARGIN: f32 = 1.1;
/// How many moments of a clip are looked at, to find the room that it takes.
const MOMENTS: u16 = 32;

#[derive(Clone)]
struct Stage {
    model: AssetId,
    caption: String,
    backdrop: usize,
    /// Until the user turns or zooms it, the model follows the size of the window.
    fit: bool,
    /// The clip that was last measured, and the room that it takes.
    measured: Option<(String, Bounds3)>,
}

/// A game would go on with a placeholder, but here an image that does not load is the answer.
pub(crate) fn textures(assets: &Assets, model: &ModelAsset) -> Result<Vec<Loaded<Texture>>, Error> {
    let loads = Vec::from_iter(model.images().iter().map(|name| assets.load::<Texture>(name)));
    Ok(loads.into_iter().map(|load| load.wait()).collect::<Result<_, _>>()?)
}

pub(crate) fn show(
    name: &str,
    file: &Loaded<Asset>,
    model: &ModelAsset,
    clip: String,
    angles: Option<&str>,
    is_picture: bool,
) -> Result<Game, Error> {
    if !clip.is_empty() && model.find_clip(&clip).is_none() {
        return Err(crate::no_such("clip", &clip, model.clips().iter().map(ModelClip::name)));
    }
    let [yaw, pitch] =
        angles.map_or_else(|| Ok(best_angles(model)), parse_angles)?.map(f32::to_radians);
    let caption = window::caption(file, "");
    let stage = Stage { model: AssetId::of(name), caption, backdrop: 0, fit: true, measured: None };
    let name = name.to_owned();
    let begin = move |world: &mut World, ctx: &mut Ctx| {
        let model = ctx.assets.id(&name);
        world.spawn((Position3::default(), Animation3::new(model, Name::new(&clip)).fade(0.0)));
        let orbit = Orbit::default().angles(yaw, pitch).distance_limits(0.0, f32::MAX);
        let camera = world.spawn((Position3::default(), Camera3::perspective(0.6), orbit));
        world.spawn_child(camera, (Light::directional(vec3(0.45, -0.55, -0.7)).intensity(0.75),));
    };
    let game = window::game(file)
        .resource(stage)
        .on_start(begin)
        .system(Phase::Update, steer)
        .system(Phase::Update, frame)
        .plugin(Anim3::default());
    Ok(if is_picture { game } else { game.screen_size(1024, 768).present(annotate) })
}

fn parse_angles(text: &str) -> Result<[f32; 2], Error> {
    let degrees = |it: &str| it.trim().parse::<f32>().ok().filter(|it| it.is_finite());
    let both = text.split_once(',').and_then(|(yaw, pitch)| Some([degrees(yaw)?, degrees(pitch)?]));
    both.ok_or_else(|| {
        Error::new(format_args!("--angles is {text:?}. Give two numbers, such as 30,20."))
    })
}

/// A board is seen square on, from the side that most of it faces, and anything else from a corner.
fn best_angles(model: &ModelAsset) -> [f32; 2] {
    let size = model.bounds(model.rest()).unwrap_or_default().size();
    if size.z >= (0.2 * size.x).max(0.3 * size.x.min(size.y)) {
        return [30.0, 20.0];
    }
    let facing = model.parts().iter().map(|part| {
        let mean = part.mesh.normals().iter().sum::<Vec3>() / part.mesh.normals().len() as f32;
        model.rest()[part.node].transform_vector3(mean).normalize_or_zero().z * mean.length()
    });
    [if facing.sum::<f32>() < -0.5 { 180.0 } else { 0.0 }, 0.0]
}

fn steer(world: &mut World, ctx: &mut Ctx) {
    let input = ctx.input;
    if input.pressed(Key::Escape) {
        ctx.stop();
    }
    let is_moved = world.query::<&mut Orbit>().first().is_some_and(|orbit| {
        let before = *orbit;
        orbit.steer(input);
        *orbit != before
    });
    let stage = world.resource_mut::<Stage>();
    stage.backdrop = (stage.backdrop + usize::from(input.pressed(Key::B))) % BACKDROPS.len();
    stage.fit = stage.fit && !is_moved || input.pressed(Key::F);
    if input.pressed(Key::Space) {
        ctx.time.set_scale(1.0 - ctx.time.scale());
    }

    let Some(model) = ctx.assets.get::<ModelAsset>(stage.model) else { return };
    let step = isize::from(input.pressed(Key::Right)) - isize::from(input.pressed(Key::Left));
    if let Some(animation) = world.query::<&mut Animation3>().first()
        && let found = model.find_clip(animation.clip())
        // A reload may have taken its clip away.
        && (step != 0 || found.is_none())
        && let Some(index) = found.or(model.find_clip(""))
    {
        // The default is one more, if it plays all at once.
        let count = model.clips().len().max(model.find_clip("").map_or(0, |it| it as usize + 1));
        let next = (index as isize + step).rem_euclid(count as isize) as usize;
        animation.play(Name::new(model.clips().get(next).map_or("", ModelClip::name)));
    }
}

fn frame(world: &mut World, ctx: &mut Ctx) {
    let Some(clip) = world.read::<&Animation3>().first().map(|it| it.clip().to_owned()) else {
        return;
    };
    let mut view = ctx.view3(world);
    let stage = world.resource_mut::<Stage>();
    let Some(model) = ctx.assets.get::<ModelAsset>(stage.model) else { return };
    stage.measured.take_if(|(measured, _)| *measured != clip || ctx.assets.reloaded(stage.model));
    let bounds = stage.measured.get_or_insert_with(|| (clip.clone(), room(model, &clip))).1;
    let (fit, span) = (stage.fit, bounds.size().length());
    let Some((camera, orbit)) = world.query::<(&mut Camera3, &mut Orbit)>().first() else { return };
    if fit {
        view.camera.near = 0.0;
        orbit.frame(Bounds3::centered(bounds.center(), bounds.size() * MARGIN), &view);
    }
    // Files come in metres, centimetres and worse.
    *camera = camera.range((orbit.distance * 0.01).max(span * 1e-4), orbit.distance + span * 2.0);
}

/// Around all that a model does in a clip.
fn room(model: &ModelAsset, clip: &str) -> Bounds3 {
    let clip = model.find_clip(clip).and_then(|index| Some((index, model.clip(index)?.seconds())));
    let mut skeleton = Skeleton::default();
    let boxes = (0..=MOMENTS).filter_map(|moment| {
        let share = f32::from(moment) / f32::from(MOMENTS);
        let posture =
            Posture::new(clip.map(|(index, whole)| ClipTime::new(index, whole * share, 1.0)));
        model.bounds(skeleton.pose(model, &posture))
    });
    let all = boxes.reduce(Bounds3::union).filter(|it| it.size().length().is_normal());
    all.unwrap_or(Bounds3::centered(Vec3::ZERO, Vec3::ONE))
}

fn annotate(world: &World, present: &mut Present) {
    let stage = world.resource::<Stage>();
    present.frame.background = BACKDROPS[stage.backdrop];
    let model = present.assets.get::<ModelAsset>(stage.model);
    let clip = model.zip(world.read::<&Animation3>().first());
    let clip = clip.and_then(|(model, it)| model.clip(model.find_clip(it.clip())?));
    let playing = clip.map_or(String::new(), |clip| match clip.name() {
        "" => format!("    all clips, {:.2} s", clip.seconds()),
        name => format!("    clip {name:?}, {:.2} s", clip.seconds()),
    });
    let parts = model.into_iter().flat_map(ModelAsset::parts);
    let triangles: usize = parts.map(|part| part.mesh.indices().len() / 3).sum();
    window::draw_caption(
        present,
        &format!("{}{triangles} triangles{playing}", stage.caption),
        HELP,
    );
}
