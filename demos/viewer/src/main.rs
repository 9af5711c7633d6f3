//! Shows a file as the engine loads it: the tool for "why does my image look wrong?".

mod window;

use std::io::{self, Write};
use std::path::Path;

use engine_app::{App, Args, Error};
use engine_assets::{Assets, ImageFile, embed};
use engine_core::*;

const USAGE: &str = "\
viewer [FILE] [--json]

Shows a PNG, JPEG, WebP, GIF, BMP or QOI file, or else a sample.
--json prints what was loaded, and needs no GPU. --screenshot draws it at 1:1 on black.";

fn main() -> Result<(), Error> {
    let mut args = Args::from_env();
    if args.flag("--help") {
        return App::new(Game::new("Viewer")).usage(USAGE).args(["--help"]).run();
    }
    let json = args.flag("--json");
    let (assets, name) = match args.positional() {
        Some(path) => open(path.as_ref())?,
        None => (embed!("lake.png"), "lake.png".to_owned()),
    };
    // The game asks for the same name, and is given this same load.
    let file = assets.load_image(&name).map_err(Error::new)?;
    if json {
        return print_json(&name, &file, args);
    }
    let game = match args.clone().value::<String>("--screenshot")? {
        Some(_) => one_to_one(name, &file.image),
        None => window::game(name, &file),
    };
    App::new(game).assets(assets).usage(USAGE).args(args).run()
}

/// Makes the file's own folder the assets folder.
fn open(path: &Path) -> Result<(Assets, String), Error> {
    let refuse = |why| Error::new(format_args!("cannot open {path:?}: {why}"));
    if path.to_string_lossy().contains("://") {
        return Err(refuse("it is a URL. Download the file, and give its path."));
    }
    let name = path.file_name().ok_or_else(|| refuse("it names no file. Give an image's path."))?;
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

fn print_json(name: &str, file: &ImageFile, rest: Args) -> Result<(), Error> {
    if let Some(extra) = rest.into_iter().next() {
        return Err(Error::new(format_args!("--json takes one file. Leave out {extra:?}.")));
    }
    let alphas = || file.image.pixels().iter().skip(3).step_by(4);
    let json = serde_json::json!({
        "kind": "image",
        "name": name,
        "path": file.path.as_deref().map(Path::to_string_lossy),
        "format": file.format.to_string(),
        "width": file.image.width(),
        "height": file.image.height(),
        "orientation": file.orientation,
        "animated": file.animated,
        "opaque": alphas().all(|&alpha| alpha == 255),
        "invisible": alphas().all(|&alpha| alpha == 0),
    });
    match writeln!(io::stdout(), "{json:#}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(format_args!("cannot write to standard output: {error}.")))
        }
        _ => Ok(()),
    }
}
