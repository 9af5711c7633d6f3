//! From a file to the document: its container, its version, its extensions and its lists.

use gltf::json::Root;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::buffers::Chunk;
use super::{AGAIN, Source};
use crate::origin::label;
use crate::{Error, ErrorKind, File};

/// Of the JSON. Each takes some tens of bytes once it is parsed.
const MAX_VALUES: usize = 1 << 23;

const SUPPORTED: &[&str] = &[
    "EXT_texture_webp",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];

/// What exporters call the option that brings an extension in.
const OPTIONS: &[(&str, &str)] = &[
    ("draco", "Draco compression"),
    ("meshopt", "meshopt compression"),
    ("basisu", "KTX2 textures"),
    ("lights", "punctual lights"),
    ("gpu_instancing", "GPU instances"),
];

/// Gives the document, and a GLB's own buffer.
pub(super) fn parse(file: &File) -> Result<(Root, Chunk<'_>), Error> {
    let (text, chunk) = if super::is_binary(file.bytes()) {
        let gltf::Glb { json, bin, .. } = container(file)?;
        (json, bin)
    } else {
        (file.text()?.as_bytes().into(), None)
    };
    if text.iter().filter(|byte| matches!(byte, b',' | b'[' | b'{')).count() > MAX_VALUES {
        let why = format_args!("its JSON has more than {MAX_VALUES} values. Split the model.");
        return Err(file.error(ErrorKind::TooLarge, None, why));
    }
    // Some writers pad the chunk with zeroes, where it should have spaces.
    let text = &text[..text.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
    let mut json: Value = serde_json::from_slice(text).map_err(|error| {
        let kind = if error.is_eof() { ErrorKind::Truncated } else { ErrorKind::Damaged };
        file.error(kind, None, format_args!("its JSON is broken: {error}. {AGAIN}"))
    })?;
    check_demands(file, &json)?;
    mend(file, &mut json);

    let scene = json.get("scene").map(|scene| item(file, "scene", scene.clone())).transpose()?;
    let json = &mut json;
    let root = Root {
        accessors: list(file, json, "accessors")?,
        animations: list(file, json, "animations")?,
        buffers: list(file, json, "buffers")?,
        buffer_views: list(file, json, "bufferViews")?,
        extensions_used: list(file, json, "extensionsUsed")?,
        images: list(file, json, "images")?,
        materials: list(file, json, "materials")?,
        meshes: list(file, json, "meshes")?,
        nodes: list(file, json, "nodes")?,
        samplers: list(file, json, "samplers")?,
        scene,
        scenes: list(file, json, "scenes")?,
        skins: list(file, json, "skins")?,
        textures: list(file, json, "textures")?,
        ..Root::default()
    };
    Ok((root, chunk))
}

fn container(file: &File) -> Result<gltf::Glb<'_>, Error> {
    let (bytes, refuse) = (file.bytes(), |kind, why: String| Err(file.error(kind, None, why)));
    let word =
        |at: usize| bytes.as_chunks().0.get(at).map(|&word| u32::from_le_bytes(word) as usize);
    match (word(1), word(2)) {
        (Some(version), _) if version != 2 => refuse(ErrorKind::Unsupported, old(&version)),
        // The crate subtracts the header from the length without a check.
        (_, Some(length @ ..20)) => {
            refuse(ErrorKind::Damaged, format!("it gives its length as {length} bytes. {AGAIN}"))
        }
        (_, Some(length)) if length <= bytes.len() => gltf::Glb::from_slice(&bytes[..length])
            .or_else(|error| {
                refuse(ErrorKind::Damaged, format!("its GLB is broken: {error}. {AGAIN}"))
            }),
        _ => refuse(
            ErrorKind::Truncated,
            format!("the GLB is truncated: it stops after {} bytes. Copy it again.", bytes.len()),
        ),
    }
}

fn old(version: &dyn std::fmt::Display) -> String {
    format!("it is glTF {version}, and only 2.0 can be loaded. Export it as that.")
}

/// Before the types are looked at, since another version or an extension may change those.
fn check_demands(file: &File, json: &Value) -> Result<(), Error> {
    let refuse = |why: String| Err(file.error(ErrorKind::Unsupported, None, why));
    let version = match &json["asset"]["version"] {
        Value::String(version) => label(version),
        Value::Number(version) => version.to_string(),
        _ => return refuse("it has no `asset.version`, so it is no glTF. Export it again.".into()),
    };
    if version.split('.').next() != Some("2") {
        return refuse(old(&version));
    } else if let Some(least) = json["asset"]["minVersion"].as_str().filter(|&it| it != "2.0") {
        return refuse(old(&label(least)));
    }
    let required = json["extensionsRequired"].as_array().into_iter().flatten();
    match required.filter_map(Value::as_str).find(|name| !SUPPORTED.contains(name)) {
        Some(name) => refuse(format!(
            "it requires the extension {}, which cannot be loaded. Export it without {}.",
            label(name),
            OPTIONS.iter().find(|(word, _)| name.contains(word)).map_or("that", |it| it.1)
        )),
        None => Ok(()),
    }
}

/// Fills in, or takes out, what the specification allows and the crate's types do not.
fn mend(file: &File, json: &mut Value) {
    fn items<'a>(json: &'a mut Value, key: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
        let list = json.get_mut(key).and_then(Value::as_array_mut);
        list.into_iter().flatten().filter(|item| item.is_object())
    }
    // Extras may be of any type, and `3.0` is as much an integer as `3`.
    fn simplify(json: &mut Value) {
        match json {
            Value::Object(members) => {
                members.remove("extras");
                members.values_mut().for_each(simplify);
            }
            Value::Array(items) => items.iter_mut().for_each(simplify),
            Value::Number(number) if number.is_f64() => {
                let is_whole = |it: &f64| it.fract() == 0.0 && it.abs() <= u32::MAX.into();
                if let Some(whole) = number.as_f64().filter(is_whole) {
                    *number = (whole as i64).into();
                }
            }
            _ => {}
        }
    }
    simplify(json);
    for scene in items(json, "scenes").filter(|scene| scene["nodes"].is_null()) {
        scene["nodes"] = json!([]);
    }
    for texture in items(json, "textures") {
        let sources = [&texture["source"], &texture["extensions"]["EXT_texture_webp"]["source"]];
        let source = sources.into_iter().find(|source| !source.is_null()).cloned();
        texture["source"] = source.unwrap_or(json!(super::images::NO_IMAGE));
    }
    // Some exporters write -1 for a map whose UVs they did not find.
    fn first_uvs(json: &mut Value) {
        for (key, value) in json.as_object_mut().into_iter().flatten() {
            if key == "texCoord" && *value == -1 {
                *value = json!(0);
            }
            first_uvs(value);
        }
    }
    items(json, "materials").for_each(first_uvs);
    for animation in items(json, "animations") {
        let Some(channels) = animation.get_mut("channels").and_then(Value::as_array_mut) else {
            continue;
        };
        if channels.extract_if(.., |channel| channel["target"]["node"].is_null()).count() > 0 {
            file.warn(None, "an animation moves something that is no node, and that is ignored.");
        }
    }
}

/// One by one, so that an error can say which.
fn list<T: DeserializeOwned>(file: &File, json: &mut Value, key: &str) -> Result<Vec<T>, Error> {
    let items: Option<Vec<Value>> = item(file, key, json[key].take())?;
    let items = items.into_iter().flatten().enumerate();
    items.map(|(index, json)| item(file, &format!("{key}[{index}]"), json)).collect()
}

fn item<T: DeserializeOwned>(file: &File, at: &str, json: Value) -> Result<T, Error> {
    serde_path_to_error::deserialize(json).map_err(|error| {
        let (field, why) = (label(&error.path().to_string()), label(&error.inner().to_string()));
        let at = if field == "." { at.to_owned() } else { format!("{at}.{field}") };
        file.error(ErrorKind::Damaged, None, format_args!("`{at}`: {why}. {AGAIN}"))
    })
}

pub(super) fn warn_of_what_is_ignored(source: &Source) {
    for name in source.root.extensions_used.iter().filter(|it| !SUPPORTED.contains(&it.as_str())) {
        source.warn(format_args!("its extension {} is ignored.", label(name)));
    }
    if source.root.scenes.len() > 1 {
        source.warn("it has several scenes, and only its default one is shown.");
    }
}
