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
