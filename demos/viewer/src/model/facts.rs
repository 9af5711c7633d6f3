//! What `--json` prints of a model.

use engine_assets::Loaded;
use engine_core::*;
use serde_json::{Value as Json, json};

use crate::json::{self, number};

pub(crate) fn describe(
    file: &Loaded<Asset>,
    model: &ModelAsset,
    textures: &[Loaded<Texture>],
) -> Json {
    let node = |node: &ModelNode| {
        json!({
            "name": node.name.as_str(),
            "parent": node.parent,
            "position": node.rest.position.to_array().map(number),
            "rotation": node.rest.rotation.to_array().map(number),
            "scale": node.rest.scale.to_array().map(number),
        })
    };
    let part = |part: &ModelPart| {
        json!({
            "node": part.node,
            "vertices": part.mesh.positions().len(),
            "triangles": part.mesh.indices().len() / 3,
            "bounds": bounds(part.mesh.bounds()),
            "vertex_colors": !part.mesh.colors().is_empty(),
            "joints": part.skin.map(|skin| model.skin(skin).len()),
            "material": material(&part.material, model),
        })
    };
    let clip = |clip: &ModelClip| json!({"name": clip.name(), "seconds": number(clip.seconds()), "tracks": clip.tracks().len()});
    let image = |(name, it): (&Name, &Loaded<Texture>)| json!({"name": name.as_str(), "width": it.width(), "height": it.height()});
    let fields = json!({
        "bounds": model.bounds(model.rest()).map(bounds),
        "nodes": Json::from_iter(model.nodes().iter().map(node)),
        "parts": Json::from_iter(model.parts().iter().map(part)),
        "clips": Json::from_iter(model.clips().iter().map(clip)),
        "images": Json::from_iter(model.images().iter().zip(textures).map(image)),
    });
    json::of_file(file, "model", fields)
}

fn bounds(Bounds3 { min, max }: Bounds3) -> Json {
    json!({"min": min.to_array().map(number), "max": max.to_array().map(number)})
}

/// As it is stored, with names in place of the ids of its images.
fn material(material: &Material3, model: &ModelAsset) -> Json {
    let text = serde_json::to_string(material).unwrap_or_default();
    let mut fields: Json = serde_json::from_str(&text).unwrap_or_default();
    for field in fields.as_object_mut().into_iter().flat_map(|fields| fields.values_mut()) {
        if let Some(id) = field["image"].as_u64() {
            field["image"] = json::image(AssetId::from_bits(id), model.images());
        }
    }
    fields
}
