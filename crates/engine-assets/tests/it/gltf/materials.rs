use engine_core::*;

use super::*;

#[test]
fn a_material_keeps_its_numbers_and_its_sampler() {
    let mut gltf = Gltf::rich();
    gltf.json["materials"][0] = json!({
        "pbrMetallicRoughness": {"baseColorFactor": [0.2158, 1, 0, 0.2], "metallicFactor": 0.25, "baseColorTexture": {"index": 0}},
        "normalTexture": {"index": 0, "scale": 2}, "occlusionTexture": {"index": 0, "texCoord": 1},
        "emissiveFactor": [1, 0, 0], "alphaMode": "MASK", "doubleSided": true,
        "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 5}, "KHR_materials_unlit": {}},
    });
    gltf.json["textures"][0]["sampler"] = 0.into();
    gltf.json["samplers"] =
        json!([{"magFilter": 9728, "minFilter": 9729, "wrapS": 33071, "wrapT": 33648}]);
    let model = gltf.load().unwrap();
    let mut map = TextureMap::new(AssetId::of("it.glb#texture=0")).filter(Filter::Nearest);
    (map.sampling.wrap, map.sampling.mipmaps) = ([Wrap::Clamp, Wrap::Mirror], None);
    let mut expected = Material3::unlit(Color::rgba(128, 255, 0, 51))
        .metallic(0.25)
        .roughness(1.0)
        .color_map(map)
        .normal_map(map);
    expected =
        expected.emissive(Color::hex(0xff0000), 5.0).alpha(AlphaMode::Mask(0.5)).double_sided(true);
    expected.normal_scale = 2.0;
    assert_eq!(model.parts()[0].material, expected);
    crate::assert_says(&model.warnings()[0], &["material 0 has its occlusion map on other UVs"]);
}

#[test]
fn a_texture_transform_is_applied_to_the_set_that_it_names() {
    let mut gltf = Gltf::rich();
    gltf.primitive()["attributes"]["TEXCOORD_1"] =
        gltf.floats("VEC2", 3, &[0.0, 0.0, 1.0, 0.0, 0.0, 1.0]).into();
    let transform = json!({"offset": [0, 1], "rotation": std::f32::consts::FRAC_PI_2, "scale": [0.5, 0.5], "texCoord": 1});
    gltf.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] =
        json!({"KHR_texture_transform": transform});
    let model = gltf.load().unwrap();
    // The extension's own example: the lower left quarter, turned by 90°.
    for (found, expected) in
        model.parts()[0].mesh.uvs().iter().zip([vec2(0.0, 1.0), vec2(0.0, 0.5), vec2(0.5, 1.0)])
    {
        assert!(found.abs_diff_eq(expected, 1e-6), "{found}");
    }
}

#[test]
fn an_image_inside_or_beside_the_file_keeps_the_colour_of_its_clear_texels() {
    let (mut gltf, png) = (Gltf::rich(), crate::encode_png(1, 1, &[10, 20, 30, 0], None));
    for (image, name) in [
        (gltf.json["images"][0].clone(), "it.glb#texture=0"),
        (json!({"uri": data_uri(&png)}), "it.glb#texture=0"),
        (json!({"uri": "art/old%20sail.png"}), "art/old sail.png#texture"),
    ] {
        gltf.json["images"][0] = image;
        let assets = gltf.assets().with_bytes("art/old sail.png", png.clone());
        assert_eq!(assets.load::<ModelAsset>("it.glb").wait().unwrap().images(), [Name::new(name)]);
        assert_eq!(assets.load::<Texture>(name).wait().unwrap().pixels(), [10, 20, 30, 0]);
    }
}

#[test]
fn a_headless_game_loads_no_pixels_and_a_drawn_one_gets_them_with_the_model() {
    for headless in [true, false] {
        let game =
            Game::new("Sail").headless(headless).on_start(|_, ctx| _ = ctx.assets.id("it.glb"));
        let mut game_loop = GameLoop::new(game).unwrap();
        game_loop.set_asset_source(Gltf::rich().assets());
        game_loop.wait_for_assets(true);
        game_loop.step();
        assert!(game_loop.simulation().assets().get::<ModelAsset>(AssetId::of("it.glb")).is_some());
        assert_eq!(
            game_loop.assets().get::<Texture>(AssetId::of("it.glb#texture=0")).is_none(),
            headless
        );
    }
}

#[test]
fn a_missing_texture_is_an_error_that_names_it_and_a_server_can_do_without() {
    let mut gltf = Gltf::rich();
    gltf.json["images"][0] = json!({"uri": "canvas.png"});
    let model = gltf.load().unwrap();
    crate::assert_says(&model.warnings()[0], &["it.glb", "canvas.png"]);
    let error = gltf.assets().load::<Texture>(&model.images()[0]).wait().unwrap_err();
    assert_eq!((error.kind(), error.name()), (engine_assets::ErrorKind::NotFound, "canvas.png"));
}

#[test]
fn a_normal_map_has_its_transform_and_a_map_that_is_left_out_takes_its_factor_along() {
    let mut gltf = Gltf::rich();
    gltf.primitive()["attributes"]["TEXCOORD_0"] = gltf.floats("VEC2", 3, &[1.0; 6]).into();
    let tiled = json!({"index": 0, "texCoord": -1, "extensions": {"KHR_texture_transform": {"scale": [16, 8]}}});
    gltf.json["materials"][0] = json!({"normalTexture": tiled});
    assert_eq!(gltf.load().unwrap().parts()[0].mesh.uvs()[0], vec2(16.0, 8.0));
    let pbr = json!({"baseColorTexture": tiled, "metallicRoughnessTexture": {"index": 0}});
    gltf.json["materials"][0] = json!({"pbrMetallicRoughness": pbr, "emissiveTexture": {"index": 0}, "emissiveFactor": [1, 1, 1]});
    let model = gltf.load().unwrap();
    let Material3 { emissive, metallic, .. } = model.parts()[0].material;
    assert_eq!((emissive, metallic, model.warnings().len()), (Color::BLACK, 0.0, 2));
}

#[test]
fn an_image_inside_a_model_that_is_held_needs_no_second_read_of_the_file() {
    let folder = crate::scratch("gltf-once");
    crate::write(&folder, "it.glb", Gltf::rich().binary());
    let assets = Assets::in_folder(&folder);
    let model = assets.load::<ModelAsset>("it.glb").wait().unwrap();
    std::fs::remove_file(folder.join("it.glb")).unwrap();
    assert_eq!(
        assets.load::<Texture>(&model.images()[0]).wait().unwrap().pixels(),
        [10, 20, 30, 0]
    );
}

#[test]
fn images_are_limited_by_their_headers_before_any_is_decoded() {
    let mut gltf = Gltf::rich();
    let header =
        [&b"qoif"[..], &8192u32.to_be_bytes(), &8192u32.to_be_bytes(), &[4, 0], &[0; 16]].concat();
    let (view, primitive) = (gltf.view(&header), gltf.primitive().clone());
    gltf.json["images"] = json!(vec![json!({"bufferView": view}); 9]);
    gltf.json["textures"] = (0..9).map(|it| json!({"source": it})).collect();
    gltf.json["materials"] = (0..9).map(|it| json!({"normalTexture": {"index": it}})).collect();
    gltf.json["meshes"][0]["primitives"] =
        (0..9).map(|it| json!({"attributes": primitive["attributes"], "material": it})).collect();
    crate::assert_says(&gltf.load().unwrap_err(), &["texture 8", "over 536870912 texels"]);
}
