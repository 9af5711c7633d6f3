//! glTF files that are written here, field by field, from the specification.

mod broken;
mod geometry;
mod materials;

use base64::Engine;
use engine_assets::{Assets, Error, Loaded};
use engine_core::ModelAsset;
use serde_json::{Value, json};

/// A document and its one buffer. It starts as one triangle with no indices and no normals.
#[derive(Clone)]
struct Gltf {
    json: Value,
    bytes: Vec<u8>,
}

fn floats(numbers: &[f32]) -> Vec<u8> {
    numbers.iter().flat_map(|it| it.to_le_bytes()).collect()
}

fn data_uri(bytes: &[u8]) -> String {
    format!(
        "data:application/octet-stream;base64,{}",
        base64::engine::general_purpose::STANDARD.encode(bytes)
    )
}

impl Gltf {
    fn new() -> Self {
        let json = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"name": "sail", "mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "accessors": [], "bufferViews": [],
        });
        let mut gltf = Self { json, bytes: Vec::new() };
        gltf.floats("VEC3", 3, &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0]);
        gltf
    }

    fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len()});
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    fn accessor(&mut self, shape: &str, component: u32, count: usize, bytes: &[u8]) -> usize {
        let view = self.view(bytes);
        self.push(
            "accessors",
            json!({"bufferView": view, "componentType": component, "type": shape, "count": count}),
        )
    }

    fn floats(&mut self, shape: &str, count: usize, numbers: &[f32]) -> usize {
        self.accessor(shape, 5126, count, &floats(numbers))
    }

    fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    /// With a skin of two joints, a clip, indices, and a material with an image inside the file.
    fn rich() -> Self {
        let mut gltf = Self::new();
        gltf.primitive()["indices"] = gltf.accessor("SCALAR", 5121, 3, &[0, 1, 2]).into();
        gltf.primitive()["attributes"]["JOINTS_0"] =
            gltf.accessor("VEC4", 5121, 3, &[0, 0, 0, 0, 0, 1, 0, 0, 1, 9, 0, 0]).into();
        let weights =
            gltf.floats("VEC4", 3, &[1.0, 0.0, 0.0, 0.0, 1.0, 3.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0]);
        gltf.primitive()["attributes"]["WEIGHTS_0"] = weights.into();
        gltf.primitive()["material"] = 0.into();
        let (input, output) = (
            gltf.floats("SCALAR", 2, &[0.0, 2.0]),
            gltf.floats("VEC3", 2, &[0.0, 0.0, 0.0, 0.0, 8.0, 0.0]),
        );
        let image = gltf.view(&crate::encode_png(1, 1, &[10, 20, 30, 0], None));
        let json = &mut gltf.json;
        // The child comes before its parent.
        json["nodes"] = json!([{"name": "sail", "mesh": 0, "skin": 0}, {"name": "tip"}, {"name": "root", "children": [1]}]);
        json["skins"] = json!([{"joints": [2, 1]}]);
        let channel = json!({"sampler": 0, "target": {"node": 1, "path": "translation"}});
        json["animations"] =
            json!([{"channels": [channel], "samplers": [{"input": input, "output": output}]}]);
        json["materials"] = json!([{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]);
        json["textures"] = json!([{"source": 0}]);
        json["images"] = json!([{"bufferView": image, "mimeType": "image/png"}]);
        gltf
    }

    fn text(&self, uri: Option<String>) -> Vec<u8> {
        let mut json = self.json.clone();
        if json["buffers"].is_null() {
            json["buffers"] = json!([{"byteLength": self.bytes.len(), "uri": uri}]);
        }
        json.to_string().into_bytes()
    }

    fn binary(&self) -> Vec<u8> {
        let mut text = self.text(None);
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let header = [
            *b"glTF",
            word(2),
            word(28 + text.len() + self.bytes.len()),
            word(text.len()),
            *b"JSON",
        ];
        [header.as_flattened(), &text, &word(self.bytes.len()), b"BIN\0", &self.bytes].concat()
    }

    fn assets(&self) -> Assets {
        Assets::in_folder("unused").with_bytes("it.glb", self.binary())
    }

    fn load(&self) -> Result<Loaded<ModelAsset>, Error> {
        self.assets().load("it.glb").wait()
    }
}
