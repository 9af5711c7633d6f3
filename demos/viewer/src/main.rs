//! Shows a file as the engine loads it: the tool for "why does my file look wrong?".

mod prefabs;
mod window;

use std::io::{self, Write};
use std::iter;
use std::path::{Path, PathBuf};

use engine_app::{App, Args, Error};
use engine_assets::{Assets, ErrorKind, Loaded, embed};
use engine_core::*;

const USAGE: &str = "\
viewer [FILE] [--json]
viewer PACK... [--json]

Shows a PNG, JPEG, WebP, GIF, BMP or QOI file, the prefabs of RON or JSON packs, or else a sample.
--json prints what was loaded, and needs no GPU. --screenshot draws it at 1:1 on black.";

fn main() -> Result<(), Error> {
    let mut args = Args::from_env();
    if args.flag("--help") {
        return App::new(Game::new("Viewer")).usage(USAGE).args(["--help"]).run();
    }
    let json = args.flag("--json");
    let is_picture = args.clone().value::<String>("--screenshot")?.is_some();
    let path = args.positional().map(PathBuf::from);
    let (assets, name) = match &path {
        Some(path) => open(path)?,
        None => (embed!("lake.png"), "lake.png".to_owned()),
    };
    // The game asks for the same name, and is given this same load.
    let file = match (assets.load::<Image>(&name).wait(), path) {
        (Err(error), Some(path))
            if error.kind() != ErrorKind::NotFound && is_pack(&assets, &name) =>
        {
            let paths = iter::once(path).chain(iter::from_fn(|| args.positional().map(Into::into)));
            let packs = prefabs::Packs::open(&paths.collect::<Vec<_>>())?;
            if json {
                return print_json(packs.describe(), args);
            }
            let (game, assets) = packs.show(is_picture);
            return App::new(game).assets(assets).usage(USAGE).args(args).run();
        }
        (file, _) => file?,
    };
    if json {
        return print_json(describe(&name, &file), args);
    }
    let game = if is_picture { one_to_one(name, &file) } else { window::image(name, &file) };
    App::new(game).assets(assets).usage(USAGE).args(args).run()
}

/// Whether a file that is no image reads as a pack, or is named as if it should.
fn is_pack(assets: &Assets, name: &str) -> bool {
    let name_says = |extension| name.to_lowercase().contains(extension);
    name_says(".ron") || name_says(".json") || assets.load_prefabs(name).is_ok()
}

/// Makes the file's own folder the assets folder.
fn open(path: &Path) -> Result<(Assets, String), Error> {
    let refuse = |why| Error::new(format_args!("cannot open {path:?}: {why}"));
    if path.to_string_lossy().contains("://") {
        return Err(refuse("it is a URL. Download the file, and give its path."));
    }
    let name = path.file_name().ok_or_else(|| refuse("it names no file. Give a file's path."))?;
    let name = name.to_str().filter(|name| !name.contains('\\'));
    let name = name.ok_or_else(|| refuse("an asset's name is UTF-8 with no `\\`. Rename it."))?;
    Ok((Assets::in_folder(path.with_file_name("")), name.to_owned()))
}

fn one_to_one(name: String, image: &Image) -> Game {
    let game = Game::new("Viewer").screen_size(image.width(), image.height());
    game.background(Color::BLACK).on_start(move |world, ctx| {
        world.spawn((Position(Vec2::ZERO), Sprite::new(ctx.assets.id(&name)).anchor(Vec2::ZERO)));
    })
}

fn describe(name: &str, file: &Loaded<Image>) -> serde_json::Value {
    let info = file.image_info().expect("an image was loaded");
    let alphas = || file.pixels().iter().skip(3).step_by(4);
    serde_json::json!({
        "kind": "image",
        "name": name,
        "path": file.path().map(Path::to_string_lossy),
        "format": info.format.to_string(),
        "width": file.width(),
        "height": file.height(),
        "orientation": info.orientation,
        "animated": info.animated,
        "opaque": alphas().all(|&alpha| alpha == 255),
        "invisible": alphas().all(|&alpha| alpha == 0),
    })
}

fn print_json(json: serde_json::Value, rest: Args) -> Result<(), Error> {
    if let Some(extra) = rest.into_iter().next() {
        return Err(Error::new(format_args!(
            "--json takes one image, or packs. Leave out {extra:?}."
        )));
    }
    match writeln!(io::stdout(), "{json:#}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(format_args!("cannot write to standard output: {error}.")))
        }
        _ => Ok(()),
    }
}
