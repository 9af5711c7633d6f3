//! Chooses a file's loader: the game's own by name, and else ours by content, but for shaders.

use std::any::{Any, type_name};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use engine_core::{Asset, Shader};

use crate::decode::{decode, media};
use crate::error::Cause;
use crate::origin::fold;
use crate::{Error, ErrorKind, File, ImageFormat, ImageInfo};

pub(crate) type Loader = Arc<dyn Fn(&File) -> Result<Asset, Error> + Send + Sync>;

/// A game's own loaders, each with the folded ending of the names that it takes.
#[derive(Clone, Default)]
pub(crate) struct Loaders(pub(crate) Vec<(String, Loader)>);

impl Loaders {
    /// The one with the longest ending, and of those the last.
    fn of(&self, name: &str) -> Option<&Loader> {
        let name = folded_path(name);
        let takes = |ending: &str| {
            let is_whole = |rest: &str| rest.is_empty() || rest.ends_with('/');
            name.strip_suffix(ending).is_some_and(|rest| ending.starts_with('.') || is_whole(rest))
        };
        let takers = self.0.iter().filter(|(ending, _)| takes(ending));
        takers.max_by_key(|(ending, _)| ending.len()).map(|(_, loader)| loader)
    }
}

/// Without a URL's query or fragment.
fn folded_path(name: &str) -> String {
    let is_url = crate::origin::is_url(name);
    fold(name.split(|it| is_url && matches!(it, '?' | '#')).next().unwrap_or(name))
}

/// `key` is the colour that is made transparent in an image.
pub(crate) fn load(file: &File, key: Option<[u8; 3]>) -> Result<(Asset, Option<ImageInfo>), Error> {
    if let Some(loader) = file.job.loaders.of(file.name())
        && !file.is_claimed.swap(true, Relaxed)
    {
        let asset = loader(file);
        file.is_claimed.store(false, Relaxed);
        return Ok((asset?, None));
    }
    // By name, since a shader with a mistake in it has to reach the renderer, which says where.
    if folded_path(file.name()).ends_with(".wgsl") {
        return Ok((Asset::new(Shader::new(file.text()?)), None));
    }
    #[cfg(feature = "gltf")]
    if crate::gltf::is_binary(file.bytes()) || folded_path(file.name()).ends_with(".gltf") {
        return Ok((Asset::new(crate::gltf::load(file)?), None));
    }
    if let Some(asset) = media(file.bytes()) {
        return Ok((asset.map_err(|cause| file.fail(cause))?, None));
    }
    let foreign = match ImageFormat::of(file.bytes()) {
        Ok(_) => {
            let (image, info) = decode(file.bytes(), key).map_err(|cause| file.fail(cause))?;
            return Ok((Asset::new(image), Some(info)));
        }
        Err(Cause::Unsupported(what)) => what,
        Err(cause) => return Err(file.fail(cause)),
    };
    // Text that goes wrong part of the way is still told by its start, and its loader says where.
    let text = &file.decoded().0;
    if let Some(asset) = from_text(file, text) {
        return Ok((asset?, None));
    }
    Err(unknown(file, text, foreign))
}

/// One entry for each format.
fn from_text(file: &File, text: &str) -> Option<Result<Asset, Error>> {
    #[cfg(feature = "gltf")]
    if crate::gltf::recognises(text) {
        return Some(crate::gltf::load(file).map(Asset::new));
    }
    #[cfg(feature = "ldtk")]
    if crate::ldtk::recognises(text) {
        return Some(crate::ldtk::load(file).map(Asset::new));
    }
    #[cfg(feature = "atlases")]
    if crate::atlas::recognises(text) {
        return Some(crate::atlas::load(file).map(Asset::new));
    }
    #[cfg(feature = "tiled")]
    if crate::tiled::recognises(text) {
        return Some(crate::tiled::load(file).map(Asset::new));
    }
    #[cfg(feature = "prefabs")]
    if text.contains("prefabs") && text.contains(['(', '{']) && !text.trim_start().starts_with('<')
    {
        return Some(pack(file));
    }
    _ = (file, text);
    None
}

#[cfg(feature = "prefabs")]
pub(crate) fn pack(file: &File) -> Result<Asset, Error> {
    let name = crate::origin::label(file.name());
    let pack = crate::prefabs::parse(&name, file.bytes()).map_err(|cause| file.fail(cause))?;
    Ok(Asset::new(crate::prefabs::confined(pack, file)))
}

/// Formats that a feature brings: whether it is on, its name, words that give a file away, and
/// what that file is.
const OPTIONAL: &[(bool, &str, &[&str], &str)] = &[
    (cfg!(feature = "gltf"), "gltf", &["glTF\u{2}", "\"bufferViews\""], "a glTF model"),
    (cfg!(feature = "ldtk"), "ldtk", &["\"__header__\"", "\"jsonVersion\""], "an LDtk project"),
    (cfg!(feature = "tiled"), "tiled", &["<map", "<tileset", "\"tilewidth\""], "a Tiled file"),
    (cfg!(feature = "atlases"), "atlases", &["\"frames\""], "an atlas"),
    (cfg!(feature = "prefabs"), "prefabs", &["\"prefabs\"", "prefabs:"], "a prefab pack"),
];

/// Why no loader took a file. `foreign` is what its first bytes say that it is.
fn unknown(file: &File, text: &str, foreign: Option<&'static str>) -> Error {
    let off = OPTIONAL.iter().filter(|(is_on, ..)| !is_on);
    let mut off = off.filter(|(_, _, words, _)| words.iter().any(|word| text.contains(word)));
    let has_ending = |all: &[&str]| all.iter().any(|it| folded_path(file.name()).ends_with(it));
    let why = match (off.next(), foreign, text.trim_start().chars().next()) {
        (Some((_, feature, _, what)), ..) => {
            &format!("it looks like {what}. Turn on the feature `{feature}` of engine-assets.")
        }
        _ if has_ending(&[".ttf", ".otf", ".ttc"]) => {
            "it is named as a font, but is no TTF, OTF or TTC file. Copy or export it again."
        }
        _ if has_ending(&[".wav", ".ogg", ".oga", ".flac", ".mp3"]) => &format!(
            "it is named as a sound, but is {}. Copy or export it again.",
            foreign.unwrap_or("no WAV, Ogg, FLAC or MP3 file")
        ),
        _ if has_ending(&[".glb"]) => {
            "it is named as a binary glTF, but does not start as one. Copy or export it again."
        }
        _ if has_ending(&[".blend", ".dae", ".fbx", ".obj", ".stl", ".usdz", ".vox"]) => {
            "it is named as a model in a format that cannot be loaded. Export it as glTF 2.0."
        }
        _ if has_ending(&[".bdf", ".fnt", ".fon", ".pcf", ".pcf.gz"]) => {
            "it is named as a bitmap font, and text is drawn from outlines. Use its TTF or OTF \
             version, or trace it into one."
        }
        (_, Some(_), _) => return file.fail(Cause::Unsupported(foreign)),
        _ if text.trim_start().starts_with("```") => {
            "it starts with a Markdown fence. Remove that, and the one at its end."
        }
        (.., Some(first @ ('{' | '[' | '('))) => {
            // What would have told its format may lie past the place where it is broken.
            let flaw = file.text().err();
            #[cfg(any(feature = "atlases", feature = "ldtk", feature = "tiled"))]
            let flaw =
                flaw.or_else(|| crate::json::Json::parse(file).err().filter(|_| first != '('));
            #[cfg(feature = "atlases")]
            let flaw = flaw.or_else(|| {
                crate::atlas::foreign::refuse(crate::json::Json::parse(file).ok()?.root()).err()
            });
            if let Some(flaw) = flaw {
                return flaw;
            }
            &format!(
                "it is {}, but no atlas, map or prefab pack. If it holds a type of the game's own, \
                 name that with `Assets::with_data`.",
                if first == '(' { "RON" } else { "JSON" }
            )
        }
        _ => {
            "it is not an image, a sound, a font, an atlas or a map in a known format. Export it \
             as PNG or another of those, or add a loader with `Assets::with_loader`."
        }
    };
    file.error(ErrorKind::Unsupported, None, why)
}

pub(crate) fn wrong_type<T: Any>(asset: &Asset) -> Cause {
    let [found, wanted] = [asset.type_name(), type_name::<T>()].map(|name| match name {
        _ if name.contains(['<', '(', '[']) => name,
        _ => name.rsplit(':').next().unwrap_or(name),
    });
    let why = format_args!(
        "it loads as `{found}`, not as `{wanted}`. Check the name, or add a loader for it with \
         `Assets::with_loader`."
    );
    Cause::said(ErrorKind::WrongType, why)
}
