use engine_core::*;

use crate::stage::*;

const PLAIN: Material3 = Material3::unlit(Color::WHITE);

fn texture(width: u32, texels: &[[u8; 4]]) -> Texture {
    Texture::from_rgba(width, texels.len() as u32 / width, texels.concat()).unwrap()
}

#[test]
#[ignore = "needs a GPU"]
fn a_map_is_upright_and_repeats_mirrors_or_clamps() {
    let quarters = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255; 4]].concat();
    let (mut stage, id) = Stage::with(Image::from_rgba(2, 2, quarters).unwrap());
    let wall = stage.wall(Vec3::ZERO, 8.0, PLAIN);
    for (wrap, beyond) in
        [(Wrap::Repeat, [RED, GREEN]), (Wrap::Mirror, [GREEN, RED]), (Wrap::Clamp, [GREEN, GREEN])]
    {
        let map = TextureMap::new(id).filter(Filter::Nearest).wrap(wrap);
        stage.world().insert(wall, PLAIN.color_map(map).tiling(vec2(2.0, 1.0)));
        let picture = stage.picture();
        for (at, color) in [
            ([2, 2], RED),
            ([30, 2], GREEN),
            ([2, 60], BLUE),
            ([34, 2], beyond[0]),
            ([60, 2], beyond[1]),
        ] {
            picture.expect(at, color, 0);
        }
    }
}

#[test]
#[ignore = "needs a GPU"]
fn mipmaps_average_light_and_a_map_too_large_for_the_device_is_halved() {
    let stripe =
        |x: u32, every: u32| if (x / every).is_multiple_of(2) { [255; 4] } else { [0, 0, 0, 255] };
    for (width, every) in [(512, 1), (8192, 4)] {
        let (mut stage, id) =
            Stage::with(texture(width, &Vec::from_iter((0..width * 2).map(|x| stripe(x, every)))));
        let wall = stage.wall(Vec3::ZERO, 7.3, PLAIN.color_map(id));
        let picture = stage.picture();
        (8..56).for_each(|x| picture.expect([x, 32], grey(0.5), 2));

        let mut raw = TextureMap::new(id);
        (raw.sampling.minify, raw.sampling.mipmaps) = (Filter::Nearest, None);
        stage.world().insert(wall, PLAIN.color_map(raw));
        let picture = stage.picture();
        assert!((8..56).all(|x| [0, 255].contains(&picture.at(x, 32).r)));
    }
}

#[test]
#[ignore = "needs a GPU"]
fn alpha_is_ignored_cut_at_or_blended_in_linear_light() {
    let (mut stage, id) =
        Stage::with(texture(3, &[[255, 0, 0, 0], [255, 0, 0, 102], [255, 0, 0, 255]]));
    stage.wall(Vec3::NEG_Z, 8.0, Material3::unlit(BLUE));
    let wall = stage.wall(Vec3::ZERO, 6.0, PLAIN);
    let mapped = PLAIN.color_map(TextureMap::new(id).filter(Filter::Nearest));
    let mix = |red: f32| Color::rgb(shown(red), 0, shown(1.0 - red));
    for (alpha, tint, expected) in [
        (AlphaMode::Opaque, 1.0, [RED; 3]),
        (AlphaMode::Mask(0.39), 1.0, [BLUE, RED, RED]),
        (AlphaMode::Mask(0.41), 1.0, [BLUE, BLUE, RED]),
        (AlphaMode::Mask(1.1), 1.0, [BLUE; 3]),
        (AlphaMode::Blend, 1.0, [BLUE, mix(0.4), RED]),
        (AlphaMode::Blend, 0.6, [BLUE, mix(0.24), mix(0.6)]),
        (AlphaMode::Opaque, 0.6, [mix(0.6); 3]),
        (AlphaMode::Mask(0.5), 0.2, [BLUE, BLUE, mix(0.2)]),
    ] {
        stage.world().insert(wall, mapped.alpha(alpha));
        stage.world().get_mut::<Model>(wall).unwrap().tint = Color::WHITE.opacity(tint);
        let picture = stage.picture();
        [16, 32, 48]
            .into_iter()
            .zip(expected)
            .for_each(|(x, color)| picture.expect([x, 32], color, 2));
    }
}

#[test]
#[ignore = "needs a GPU"]
fn a_clear_texel_leaves_no_dark_fringe() {
    let texels = vec![255, 255, 255, 255, 0, 0, 0, 0];
    let straight = Stage::with(Texture::from_rgba(2, 1, texels.clone()).unwrap());
    for (mut stage, id) in [straight, Stage::with(Image::from_rgba(2, 1, texels).unwrap())] {
        stage.wall(Vec3::NEG_Z, 8.0, PLAIN);
        stage.wall(Vec3::ZERO, 8.0, PLAIN.color_map(id).alpha(AlphaMode::Blend));
        let picture = stage.picture();
        (0..64).for_each(|x| picture.expect([x, 32], Color::WHITE, 1));
    }
}

#[test]
#[ignore = "needs a GPU"]
fn the_nearer_of_two_glasses_is_on_top_whichever_was_spawned_first() {
    for flip in [1.0, -1.0] {
        let mut stage = Stage::new();
        stage.wall(Vec3::Z * flip, 4.0, Material3::unlit(RED.opacity(0.6)));
        stage.wall(Vec3::Z * -flip, 4.0, Material3::unlit(BLUE.opacity(0.6)));
        stage.wall(vec3(2.0, 0.0, 3.0), 2.0, Material3::unlit(GREEN));
        let (picture, [near, far]) = (stage.picture(), [0.6, 0.24].map(shown));
        picture.expect(
            [24, 32],
            if flip > 0.0 { Color::rgb(near, 0, far) } else { Color::rgb(far, 0, near) },
            2,
        );
        picture.expect([44, 32], GREEN, 0);
    }
}

#[test]
#[ignore = "needs a GPU"]
fn a_normal_map_leans_the_surface_right_and_up_with_or_without_tangents_and_in_a_mirror() {
    // (0.48, 0.64, 0.6).
    let leaning = texture(1, &[[189, 209, 204, 255]]);
    let plane = Mesh::plane(Vec2::splat(8.0)).unwrap();
    let given = Mesh::builder(plane.positions().to_vec())
        .normals(plane.normals().to_vec())
        .uvs(plane.uvs().to_vec());
    let given = given
        .indices(plane.indices().to_vec())
        .tangents([vec4(1.0, 0.0, 0.0, 1.0); 4])
        .build()
        .unwrap();
    for (mesh, mirror) in [(&plane, 1.0), (&given, 1.0), (&plane, -1.0), (&given, -1.0)] {
        let game = Game::new("Bumps").asset("map", leaning.clone()).asset("mesh", mesh.clone());
        let mut stage = Stage::of(game.on_start(move |world, ctx| {
            let material = Material3::default().roughness(1.0).normal_map(ctx.assets.id("map"));
            let scale = Scale3(vec3(mirror, 1.0, 1.0));
            world.spawn((
                Position3::default(),
                UPRIGHT,
                scale,
                Model::new(ctx.assets.id("mesh")),
                material,
            ));
            for (way, color) in [(Vec3::X * mirror, RED), (Vec3::Y, GREEN), (Vec3::Z, BLUE)] {
                world.spawn((Light::directional(-way).color(color),));
            }
        }));
        let [r, g, b] = [0.48, 0.64, 0.6].map(|cosine| shown(cosine * 0.975));
        stage.picture().expect([32, 32], Color::rgb(r, g, b), 2);
    }
}

#[test]
#[ignore = "needs a GPU"]
fn emissive_occlusion_and_metal_maps_are_read_from_their_channels() {
    let (mut stage, id) = Stage::with(texture(1, &[[51, 255, 0, 255]]));
    let wall = stage.wall(Vec3::ZERO, 8.0, Material3::new(Color::BLACK).emissive_map(id));
    stage.picture().expect([32, 32], Color::rgb(51, 255, 0), 1);
    stage.world().insert_resource(DARK.ambient(Color::WHITE, Color::WHITE, 1.0));
    stage.world().insert(wall, Material3::default().occlusion_map(id));
    stage.picture().expect([32, 32], grey(0.2), 1);
    // The map makes it rough and no metal. As a rough metal it would give back only a quarter.
    stage.world().insert_resource(DARK);
    stage.world().spawn((Light::directional(Vec3::NEG_Z),));
    stage.world().insert(wall, Material3::default().metallic_roughness_map(id));
    stage.picture().expect([32, 32], grey(0.97), 1);
}

#[test]
#[ignore = "needs a GPU"]
fn a_back_is_drawn_only_if_double_sided_and_is_then_lit_as_a_front() {
    let mut stage = Stage::of(Game::new("Backs").background(BLUE));
    stage.world().spawn((Light::directional(Vec3::NEG_Z),));
    let wall = stage.wall(Vec3::ZERO, 8.0, PLAIN);
    for (scale, double_sided, expected) in [
        (vec3(-1.0, 1.0, 1.0), false, grey(0.97)),
        (vec3(1.0, -1.0, 1.0), false, BLUE),
        (vec3(1.0, -1.0, 1.0), true, grey(0.97)),
        (vec3(-1.0, -1.0, 1.0), false, BLUE),
        (vec3(-1.0, -1.0, 1.0), true, grey(0.97)),
    ] {
        stage.world().insert_all(
            wall,
            (Scale3(scale), Material3::default().roughness(1.0).double_sided(double_sided)),
        );
        stage.picture().expect([32, 32], expected, 1);
    }
}
