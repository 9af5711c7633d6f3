//! Shows a file as the engine loads it: the tool for "why does my file look wrong?".

mod atlas;
mod font;
mod image;
mod json;
mod map;
mod model;
mod prefabs;
mod shader;
mod sound;
mod window;

use std::iter;
use std::path::{Path, PathBuf};

use engine_app::{App, Args, Error};
use engine_assets::{Assets, Loaded, embed};
use engine_core::{
    Asset, Atlas, Font, Game, Image, ModelAsset, PrefabPack, Shader, Sound, Tilemap,
};

const USAGE: &str = "\
viewer [FILE or URL] [--json] [--frame NAME] [--level NAME] [--objects] [--values A,B,...]
viewer MODEL [--json] [--clip NAME] [--angles YAW,PITCH]
viewer PACK... [--json]

Shows an image, an atlas, a Tiled or LDtk map, a glTF model, a sound, a font, a shader, prefabs,
or else a sample.
--json prints what was loaded, and needs no GPU. --screenshot draws it at 1:1 on black.
--frame chooses one frame of an atlas, and --level a level of a map.
--objects adds the tiles of a map's objects to a screenshot.
--clip chooses a model's clip, and --angles the degrees that it is seen from.
--values gives a shader up to eight numbers.";

fn main() -> Result<(), Error> {
    let mut args = Args::from_env();
    if args.flag("--help") {
        return App::new(Game::new("Viewer")).usage(USAGE).args(["--help"]).run();
    }
    let as_json = args.flag("--json");
    let with_objects = args.flag("--objects");
    let is_picture = args.clone().value::<String>("--screenshot")?.is_some();
    let (frame, level) = (args.value::<String>("--frame")?, args.value::<String>("--level")?);
    let values = args.value::<String>("--values")?;
    let (clip, angles) = (args.value::<String>("--clip")?, args.value::<String>("--angles")?);
    let path = args.positional().map(PathBuf::from);
    let (path, level) = match path.as_deref().and_then(map::project_of_level) {
        Some((project, its_level)) => (Some(project), level.or(Some(its_level))),
        None => (path, level),
    };
    let (mut assets, name) = match &path {
        Some(path) => open(path)?,
        None => (embed!("lake.png"), "lake.png".to_owned()),
    };
    // The game asks for the same name, and is given this same load.
    let file = assets.load_any(&name).wait()?;
    if as_json {
        // No host will run to log them.
        file.warnings().iter().for_each(|warning| eprintln!("Warning: {warning}"));
    }
    let (atlas, tilemap) = (file.get::<Atlas>(), file.get::<Tilemap>());
    if frame.is_some() && atlas.is_none() || level.is_some() && tilemap.is_none() {
        return Err(Error::new("--frame is for an atlas, and --level for a map. Leave it out."));
    }
    if values.is_some() && file.get::<Shader>().is_none() {
        return Err(Error::new("--values is for a shader. Leave it out."));
    }
    if (clip.is_some() || angles.is_some()) && file.get::<ModelAsset>().is_none() {
        return Err(Error::new("--clip and --angles are for a model. Leave them out."));
    }
    let (frame, level) = (frame.as_deref(), level.as_deref());

    let game = if let Some(image) = file.get::<Image>() {
        if as_json {
            return json::print(image::describe(&file, image), args);
        }
        image::show(&name, &file, image, is_picture)
    } else if let Some(atlas) = atlas {
        if as_json {
            return json::print(atlas::describe(&file, atlas), args);
        }
        atlas::show(&name, &file, atlas, frame, is_picture)?
    } else if let Some(tilemap) = tilemap {
        if as_json {
            return json::print(map::describe(&file, tilemap), args);
        }
        map::show(&name, &file, tilemap, level, is_picture, with_objects)?
    } else if let Some(model) = file.get::<ModelAsset>() {
        let textures = model::textures(&assets, model)?;
        if as_json {
            return json::print(model::describe(&file, model, &textures), args);
        }
        let (clip, angles) = (clip.unwrap_or_default(), angles.as_deref());
        model::show(&name, &file, model, clip, angles, is_picture)?.attach(textures)
    } else if let Some(shader) = file.get::<Shader>() {
        let trial = shader::Trial::new(&name, shader, values.as_deref())?;
        if as_json {
            let fields = serde_json::json!({"function": trial.function()});
            return json::print(json::of_file(&file, "shader", fields), args);
        }
        trial.show(&file, is_picture)
    } else if let Some(font) = file.get::<Font>() {
        let info = font::read(&file, font)?;
        if as_json {
            return json::print(font::describe(&file, font, &info), args);
        }
        font::show(&name, &file, info, is_picture)
    } else if let Some(sound) = file.get::<Sound>() {
        let info = sound::decode(&file, sound)?;
        if as_json {
            return json::print(sound::describe(&file, sound, &info), args);
        }
        sound::show(&name, &file, sound, info, is_picture)
    } else if let Some((path, _)) = path.zip(file.get::<PrefabPack>()) {
        let paths = iter::once(path).chain(iter::from_fn(|| args.positional().map(Into::into)));
        let packs = prefabs::Packs::open(&paths.collect::<Vec<_>>())?;
        if as_json {
            return json::print(packs.describe(), args);
        }
        let game;
        (game, assets) = packs.show(is_picture);
        game
    } else if as_json {
        return json::print(json::of_file(&file, &kind(&file), serde_json::json!({})), args);
    } else {
        let (name, kind) = (file.label(), kind(&file));
        return Err(Error::new(format_args!("{name:?} loads as a {kind}, which has no picture.")));
    };
    App::new(game).assets(assets).usage(USAGE).args(args).run()
}

/// The name of its type, in lower case.
fn kind(file: &Loaded<Asset>) -> String {
    file.type_name().rsplit("::").next().unwrap_or_default().to_lowercase()
}

/// Makes the file's own folder the assets folder, which its references may leave.
fn open(path: &Path) -> Result<(Assets, String), Error> {
    if let Some(url) = path.to_str().filter(|path| path.contains("://")) {
        return Ok((Assets::new(), url.to_owned()));
    }
    let refuse = |why| Error::new(format_args!("cannot open {path:?}: {why}"));
    let name = path.file_name().ok_or_else(|| refuse("it names no file. Give a file's path."))?;
    let name = name.to_str().filter(|name| !name.contains('\\'));
    let name = name.ok_or_else(|| refuse("an asset's name is UTF-8 with no `\\`. Rename it."))?;
    Ok((Assets::in_folder(path.with_file_name("")).unconfined(), name.to_owned()))
}

/// The error for a `--frame` or a `--level` that the file lacks.
fn no_such<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a str>) -> Error {
    let known: Vec<_> = known.take(21).collect();
    let more = if known.len() > 20 { " and more, which --json lists" } else { "" };
    let known = &known[..known.len().min(20)];
    Error::new(format_args!("there is no {what} {name:?}. The file has {known:?}{more}."))
}
