use engine_core::*;

use super::*;

fn mesh(gltf: &Gltf) -> Mesh {
    Mesh::clone(&gltf.load().unwrap().parts()[0].mesh)
}

#[test]
fn binary_embedded_and_separate_files_give_the_same_mesh_whatever_they_are_called() {
    let gltf = Gltf::new();
    let assets = gltf
        .assets()
        .with_bytes("download", gltf.binary())
        .with_bytes(
            "inline.gltf",
            [b"\xEF\xBB\xBF", &gltf.text(Some(data_uri(&gltf.bytes)))[..]].concat(),
        )
        .with_bytes("boats/it.json", gltf.text(Some("data/main%20sail.bin".into())))
        .with_bytes("boats/data/main sail.bin", gltf.bytes.clone());
    for name in ["it.glb", "download", "inline.gltf", "boats/it.json"] {
        let model = assets.load::<ModelAsset>(name).wait().unwrap();
        let mesh = &model.parts()[0].mesh;
        assert_eq!(
            (mesh.positions(), mesh.indices()),
            (&[Vec3::ZERO, Vec3::X, Vec3::Y][..], &[0, 1, 2][..])
        );
        assert_eq!((mesh.normals(), model.warnings().len()), (&[Vec3::Z; 3][..], 0));
    }
}

#[test]
fn interleaved_and_quantised_attributes_are_picked_apart() {
    let mut gltf = Gltf::new();
    gltf.json["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
    // Three shorts of position and two bytes of UV, and then three bytes of colour. The last is not padded.
    let vertices = [[1, 0, 2, 0, 253, 255, 0, 255, 255, 0, 51, 77]; 3].concat();
    let view = gltf.view(&vertices[..35]);
    gltf.json["bufferViews"][view]["byteStride"] = 12.into();
    for (name, offset, shape, component) in [
        ("POSITION", 0, "VEC3", 5122),
        ("TEXCOORD_0", 6, "VEC2", 5121),
        ("COLOR_0", 8, "VEC3", 5121),
    ] {
        let accessor = json!({"bufferView": view, "byteOffset": offset, "type": shape, "componentType": component, "count": 3, "normalized": offset > 0});
        gltf.primitive()["attributes"][name] = gltf.push("accessors", accessor).into();
    }
    let mesh = mesh(&gltf);
    assert_eq!(
        (mesh.positions()[2], mesh.uvs()[2], mesh.colors()[2]),
        (vec3(1.0, 2.0, -3.0), Vec2::Y, vec4(1.0, 0.0, 0.2, 1.0))
    );
}

#[test]
fn a_sparse_accessor_replaces_some_elements_of_its_view_or_of_zeroes() {
    let mut gltf = Gltf::new();
    let (places, values) = (gltf.view(&[9, 9, 2, 0]), gltf.view(&floats(&[5.0, 6.0, 7.0])));
    let indices = json!({"bufferView": places, "byteOffset": 2, "componentType": 5123});
    gltf.json["accessors"][0]["sparse"] =
        json!({"count": 1, "indices": indices, "values": {"bufferView": values}});
    assert_eq!(mesh(&gltf).positions(), [Vec3::ZERO, Vec3::X, vec3(5.0, 6.0, 7.0)]);
    gltf.json["accessors"][0]["bufferView"] = json!(null);
    assert_eq!(mesh(&gltf).positions(), [Vec3::ZERO, Vec3::ZERO, vec3(5.0, 6.0, 7.0)]);
    gltf.json["accessors"][0]["sparse"]["indices"]["byteOffset"] = 0.into();
    crate::assert_says(
        &gltf.load().unwrap_err(),
        &["accessor 0", "sparse index 2313 is out of range: there are 3"],
    );
}

#[test]
fn strips_and_fans_become_triangles_that_all_face_one_way_and_lines_are_a_warning() {
    for (mode, corners) in [
        (5, [0.0, 1.0, 0.0, 0.0, 1.0, 1.0, 1.0, 0.0]),
        (6, [0.0, 0.0, 1.0, 0.0, 1.0, 1.0, 0.0, 1.0]),
    ] {
        let mut gltf = Gltf::new();
        let positions = Vec::from_iter(corners.chunks(2).flat_map(|it| [it[0], it[1], 0.0]));
        *gltf.primitive() =
            json!({"mode": mode, "attributes": {"POSITION": gltf.floats("VEC3", 4, &positions)}});
        assert_eq!(mesh(&gltf).normals(), [Vec3::Z; 6]);
        gltf.primitive()["mode"] = 1.into();
        crate::assert_says(
            &gltf.load().unwrap().warnings()[0],
            &["mesh 0, primitive 0 is points or lines"],
        );
    }
}

#[test]
fn nodes_compose_from_matrices_and_parts_share_their_mesh_and_only_the_default_scene_shows() {
    let mut gltf = Gltf::new();
    let mirror = [-2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 10, 0, 0, 1];
    gltf.json["nodes"] = json!([{"mesh": 0}, {"mesh": 0, "translation": [1, 0, 0]}, {"matrix": mirror, "children": [1]}, {"mesh": 0}]);
    (gltf.json["scenes"], gltf.json["scene"]) = (json!([{}, {"nodes": [2, 3]}]), 1.into());
    let model = gltf.load().unwrap();
    let [first, second] = model.parts() else { panic!("{model:?}") };
    assert!(std::sync::Arc::ptr_eq(&first.mesh, &second.mesh));
    assert_eq!(
        model.part_bounds(first, model.rest()),
        Bounds3 { min: vec3(6.0, 0.0, 0.0), max: vec3(8.0, 2.0, 0.0) }
    );
}

#[test]
fn a_skin_and_its_clip_keep_their_nodes_when_those_are_reordered() {
    let model = Gltf::rich().load().unwrap();
    let part = &model.parts()[0];
    assert_eq!(
        (part.mesh.weights()[1], part.mesh.joints()[2]),
        (vec4(0.25, 0.75, 0.0, 0.0), [1, 0, 0, 0])
    );
    let names =
        model.skin(part.skin.unwrap()).iter().map(|&(node, _)| model.nodes()[node].name.as_str());
    assert_eq!(Vec::from_iter(names), ["root", "tip"]);
    let halfway = Posture::new([ClipTime::new(model.find_clip("0").unwrap(), 1.0, 1.0)]);
    assert_eq!(model.bounds(Skeleton::default().pose(&model, &halfway)).unwrap().max.y, 5.0);
}

#[test]
fn each_interpolation_is_read_and_clips_of_one_name_are_told_apart() {
    let mut gltf = Gltf::rich();
    let (mut clip, spline) =
        (gltf.json["animations"][0].take(), gltf.floats("VEC3", 6, &[0.0; 18]));
    clip["name"] = "wave".into();
    let with = |interpolation: &str| {
        let mut clip = clip.clone();
        clip["samplers"][0]["interpolation"] = interpolation.into();
        clip
    };
    gltf.json["animations"] = json!([with("STEP"), with("LINEAR"), with("CUBICSPLINE")]);
    gltf.json["animations"][2]["samplers"][0]["output"] = spline.into();
    let model = gltf.load().unwrap();
    let read =
        Vec::from_iter(model.clips().iter().map(|it| (it.name(), it.tracks()[0].interpolation())));
    assert_eq!(
        read,
        [
            ("wave", Interpolation::Step),
            ("wave.1", Interpolation::Linear),
            ("wave.2", Interpolation::Cubic)
        ]
    );
}

#[test]
fn primitives_that_share_a_pool_of_vertices_each_take_only_their_own() {
    let mut gltf = Gltf::new();
    let pool = gltf.floats("VEC3", 30_000, &Vec::from_iter((0..90_000).map(|it| it as f32)));
    let primitives = Vec::from_iter((0..2000u16).map(|place| {
        let indices = [2, 0, 1].map(|it| (place * 3 + it).to_le_bytes()).concat();
        json!({"attributes": {"POSITION": pool, "NORMAL": pool}, "indices": gltf.accessor("SCALAR", 5123, 3, &indices)})
    }));
    gltf.json["meshes"][0]["primitives"] = primitives.into();
    let model = gltf.load().unwrap();
    let mesh = &model.parts()[10].mesh;
    assert_eq!(
        (mesh.indices(), mesh.bounds().min.x, mesh.bounds().max.z),
        (&[2, 0, 1][..], 90.0, 98.0)
    );
}

#[test]
fn a_matrix_that_flattens_an_axis_keeps_its_rotation() {
    let mut gltf = Gltf::new();
    gltf.json["nodes"][0]["matrix"] = json!([1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1]);
    let model = gltf.load().unwrap();
    assert!(model.bounds(model.rest()).unwrap().max.abs_diff_eq(vec3(1.0, 0.0, 1.0), 1e-6));
}

#[test]
fn extras_may_be_of_any_type_and_an_integer_may_have_a_point() {
    let mut gltf = Gltf::new();
    gltf.json["nodes"][0]["extras"] = "a note".into();
    gltf.json["accessors"][0]["extras"] = json!([1]);
    gltf.json["accessors"][0]["count"] = 3.0.into();
    let assets = Assets::new().with_bytes("it.glb", gltf.binary());
    let model = assets.load::<ModelAsset>("it.glb").wait().unwrap();
    assert_eq!(model.parts()[0].mesh.positions().len(), 3);
}
