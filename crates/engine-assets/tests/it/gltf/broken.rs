use engine_assets::ErrorKind;

use super::*;
use crate::assert_says;

#[test]
fn each_mistake_is_named() {
    let sound = Gltf::rich();
    for (list, place, value, words) in [
        ("asset", "/version", json!("1.0"), "it is glTF 1.0"),
        (
            "extensionsRequired",
            "",
            json!(["KHR_draco_mesh_compression"]),
            "requires the extension KHR_draco_mesh_compression",
        ),
        ("buffers", "", json!([{"byteLength": 9, "uri": "gone.bin"}]), "it refers to \"gone.bin\""),
        (
            "buffers",
            "",
            json!([{"byteLength": 9, "uri": "data:;base64,!!"}]),
            "buffer 0: its base64 is broken",
        ),
        ("buffers", "", json!([{"byteLength": 99999}]), "buffer 0: it should have 99999 bytes"),
        (
            "buffers",
            "",
            json!([{"byteLength": 9, "uri": "../../secret.bin"}]),
            "outside the game's assets",
        ),
        ("scene", "", json!(4), "scene 4 is out of range: there are 1"),
        ("nodes", "/0/mesh", json!(3), "node 0 \"sail\": mesh 3 is out of range"),
        (
            "nodes",
            "/1",
            json!({"name": "tip", "children": [2]}),
            "cycle: node 2 \"root\" → node 1 \"tip\" → node 2 \"root\"",
        ),
        ("nodes", "/2/children", json!([2]), "cycle: node 2 \"root\" → node 2 \"root\""),
        (
            "nodes",
            "/0",
            json!({"children": [1]}),
            "node 1 \"tip\": it is a child of node 0 and of node 2",
        ),
        ("nodes", "/1", json!({"scale": [1, 1]}), "`nodes[1].scale`: invalid length 2"),
        ("nodes", "/1", json!({"translation": [1e39, 0, 0]}), "node 1: the position is [inf"),
        (
            "meshes",
            "/0/primitives/0/attributes/POSITION",
            json!(70),
            "POSITION: accessor 70 is out of range",
        ),
        ("meshes", "/0/primitives/0/material", json!(1), "material 1 is out of range"),
        (
            "bufferViews",
            "/1/byteOffset",
            json!(13),
            "triangle 0 has the index 128, which is out of range: there are 3",
        ),
        (
            "accessors",
            "/0/count",
            json!(4),
            "accessor 0: it reaches byte 48, but buffer view 0 has 36",
        ),
        ("accessors", "/0/count", json!(u64::MAX), "vertices, and the limit is 4194304"),
        ("accessors", "/1/count", json!(u64::MAX), "over 134217728 numbers"),
        ("accessors", "/0/type", json!("VEC2"), "it is a Vec2, where 3 numbers are needed"),
        ("bufferViews", "/0/byteOffset", json!(u64::MAX), "buffer view 0: it reaches byte"),
        ("skins", "/0/joints", json!([2]), "joint 1 is out of range: there are 1"),
        ("skins", "/0/joints/1", json!(8), "skin 0: node 8 is out of range"),
        ("animations", "/0/channels/0/sampler", json!(1), "channel 0: sampler 1 is out of range"),
        ("animations", "/0/samplers/0/output", json!(0), "9 numbers for 2 keys"),
        ("textures", "/0/source", json!(5), "texture 0: image 5 is out of range"),
        ("textures", "/0", json!({}), "texture 0 has no PNG, JPEG or WebP image"),
        ("images", "/0/bufferView", json!(0), "image 0: it is not an image"),
    ] {
        let mut gltf = sound.clone();
        *gltf.json[list].pointer_mut(place).unwrap() = value;
        assert_says(&gltf.load().unwrap_err(), &["\"it.glb\"", words]);
    }
}

#[test]
fn a_file_that_is_cut_short_anywhere_says_so() {
    let (gltf, assets) = (Gltf::rich(), || Assets::in_folder("unused"));
    for (name, whole) in
        [("it.glb", gltf.binary()), ("it.gltf", gltf.text(Some(data_uri(&gltf.bytes))))]
    {
        for length in (4..whole.len()).step_by(7) {
            let error = assets()
                .with_bytes(name, whole[..length].to_vec())
                .load::<ModelAsset>(name)
                .wait()
                .unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Truncated, "{error}");
        }
    }
}

#[test]
fn no_value_in_any_place_makes_the_loader_panic() {
    fn places(json: &Value, at: String, all: &mut Vec<String>) {
        match json {
            Value::Array(items) => items
                .iter()
                .enumerate()
                .for_each(|(key, it)| places(it, format!("{at}/{key}"), all)),
            Value::Object(fields) => {
                fields.iter().for_each(|(key, it)| places(it, format!("{at}/{key}"), all))
            }
            _ => {}
        }
        all.extend((!at.is_empty()).then_some(at));
    }
    let (sound, mut all) = (Gltf::rich(), Vec::new());
    places(&sound.json, String::new(), &mut all);
    assert!(all.len() > 100);
    let values = json!([
        0,
        1,
        2,
        -1,
        0.5,
        4_294_967_295u32,
        u64::MAX,
        3e38,
        null,
        "",
        "MAT2",
        [],
        {},
        [0],
        [[]]
    ]);
    for (place, value) in
        all.iter().flat_map(|place| values.as_array().unwrap().iter().map(move |it| (place, it)))
    {
        let mut gltf = sound.clone();
        *gltf.json.pointer_mut(place).unwrap() = value.clone();
        match gltf.load() {
            Ok(model) => {
                let posture = engine_core::Posture::new([engine_core::ClipTime::new(0, 0.5, 1.0)]);
                model.bounds(engine_core::Skeleton::default().pose(&model, &posture));
            }
            Err(error) => {
                assert!(!error.to_string().contains("panick"), "{place} = {value}: {error}")
            }
        }
    }
}

#[test]
fn a_chain_of_fifty_thousand_nodes_needs_no_stack() {
    let mut gltf = Gltf::new();
    gltf.json["nodes"] = Value::from_iter(
        (1..50_000).map(|next| json!({"children": [next]})).chain([json!({"mesh": 0})]),
    );
    assert_eq!(gltf.load().unwrap().parts()[0].node, 49_999);
    gltf.json["nodes"][49_999]["children"] = json!([0]);
    assert_says(&gltf.load().unwrap_err(), &["it is in a cycle", "…"]);
}
