use engine_core::*;

use crate::stage::*;

const MATT: Material3 = Material3::new(Color::WHITE).roughness(1.0);
const MIDDLE: [u32; 2] = [32, 32];
/// What `MATT` gives back of light that falls straight on it: 96% scattered, and 4% mirrored into a
/// highlight that spreads it to a quarter.
const ANSWER: f32 = 0.97;

#[test]
#[ignore = "needs a GPU"]
fn directional_light_falls_off_by_the_cosine_and_lights_add_up() {
    let mut stage = Stage::new();
    stage.wall(Vec3::ZERO, 8.0, MATT);
    stage.picture().expect(MIDDLE, Color::BLACK, 0);
    let light = stage.world().spawn((Light::directional(Vec3::NEG_Z).intensity(0.4),));
    stage.picture().expect(MIDDLE, grey(0.4 * ANSWER), 1);
    stage.world().insert(light, Rotation3(Quat::from_rotation_y(60f32.to_radians())));
    stage.picture().expect(MIDDLE, grey(0.2 * ANSWER), 1);
    stage.world().spawn((Light::directional(Vec3::NEG_Z).intensity(0.5).color(RED),));
    stage.world().spawn((Light::directional(Vec3::Z),));
    stage.picture().expect(MIDDLE, Color { r: shown(0.7 * ANSWER), ..grey(0.2 * ANSWER) }, 1);
}

#[test]
#[ignore = "needs a GPU"]
fn a_point_light_falls_off_by_the_square_and_ends_at_its_range() {
    let mut stage = Stage::new();
    stage.wall(Vec3::ZERO, 8.0, MATT);
    let lamp = stage.world().spawn((Light::point(100.0).intensity(2.0),));
    for distance in [2.0, 4.0] {
        stage.world().insert(lamp, Position3(Vec3::Z * distance));
        stage.picture().expect(MIDDLE, grey(2.0 * ANSWER / (distance * distance)), 2);
    }
    stage.world().insert(lamp, Light::point(5.0).intensity(50.0));
    let picture = stage.picture();
    assert!(
        picture.at(32 + 21, 32).r > 10 && picture.at(32 + 24, 32).r == 0,
        "it reaches 3 m aside"
    );
    // Far more than can shine at once, and all of them further away.
    for place in 0..100 {
        stage.world().spawn((Position3(Vec3::Z * -(20.0 + place as f32)), Light::point(1.0)));
    }
    assert!(stage.picture().pixels == picture.pixels);
}

#[test]
#[ignore = "needs a GPU"]
fn ambient_light_is_of_the_half_of_the_world_that_a_surface_faces() {
    let mut stage = Stage::new();
    stage.world().insert_resource(DARK.ambient(RED, BLUE, 0.5));
    stage.world().spawn((Position3::default(), Model::sphere(4.0), MATT));
    let picture = stage.picture();
    // Three metres up, the normal's y is 0.75.
    picture.expect([32, 8], Color::rgb(shown(0.4375), 0, shown(0.0625)), 3);
    picture.expect([32, 55], Color::rgb(shown(0.0625), 0, shown(0.4375)), 3);
}

#[test]
#[ignore = "needs a GPU"]
fn a_smooth_metal_has_a_small_highlight_of_its_own_colour_and_a_plastic_a_white_one() {
    let mut stage = Stage::new();
    stage.world().spawn((Light::directional(Vec3::NEG_Z).intensity(0.05),));
    let smooth = Material3::new(RED).roughness(0.4);
    let ball = stage.world().spawn((
        Position3(vec3(0.0625, -0.0625, 0.0)),
        Model::sphere(4.0),
        smooth.metallic(1.0),
    ));
    // At its peak GGX gives 1 / (4 × roughness⁴) of what is mirrored.
    let (picture, peak) = (stage.picture(), 0.05 / (4.0 * 0.4f32.powi(4)));
    picture.expect(MIDDLE, Color::rgb(shown(peak), 0, 0), 3);
    assert!(picture.at(54, 32).r < 10);
    stage.world().insert(ball, smooth);
    stage.picture().expect(MIDDLE, Color { r: shown(0.048 + peak * 0.04), ..grey(peak * 0.04) }, 2);
}

#[test]
#[ignore = "needs a GPU"]
fn the_sun_casts_a_shadow_where_geometry_says_even_from_out_of_view_and_no_acne() {
    let mut stage = Stage::new();
    stage.world().insert_resource(DARK.shadow_distance(15.0));
    stage.wall(Vec3::ZERO, 8.0, MATT);
    stage.world().spawn((Light::sun(vec3(1.0, -1.0, -1.0)),));
    let lit = grey(ANSWER / 3f32.sqrt());
    let bare = stage.picture();
    (0..64 * 64).for_each(|it| bare.expect([it % 64, it / 64], lit, 1));

    for height in [6.0, 5000.0] {
        let caster = stage.wall(vec3(1.0 - height, 1.0 + height, height), 2.0, MATT);
        let picture = stage.picture();
        assert_eq!(picture.bounds(Color::BLACK), Some([32, 16, 48, 32]), "from {height} m");
        assert_eq!((picture.stats.shadow_draw_calls, picture.stats.instances), (1, 1));
        stage.world().get_mut::<Model>(caster).unwrap().casts_shadow = false;
        assert_eq!(stage.picture().bounds(Color::BLACK), None);
    }
}

#[test]
#[ignore = "needs a GPU"]
fn a_mask_cuts_the_shadow_too() {
    let (mut stage, half) =
        Stage::with(Texture::from_rgba(2, 1, vec![0, 0, 0, 255, 0, 0, 0, 0]).unwrap());
    stage.wall(Vec3::ZERO, 8.0, MATT);
    stage.world().spawn((Light::sun(vec3(1.0, 0.0, -1.0)),));
    let map = TextureMap::new(half).filter(Filter::Nearest);
    stage.wall(vec3(-8.0, 0.0, 8.0), 4.0, MATT.color_map(map).alpha(AlphaMode::Mask(0.5)));
    assert_eq!(stage.picture().bounds(Color::BLACK), Some([16, 16, 32, 48]));
}

#[test]
#[ignore = "needs a GPU"]
fn fog_grows_evenly_from_its_start_to_its_end() {
    let mut stage = Stage::new();
    stage.world().insert_resource(DARK.fog(BLUE, 10.0, 30.0));
    for (x, depth) in [(-3.0, 5.0), (0.0, 15.0), (3.0, 40.0)] {
        stage.wall(vec3(x, 0.0, 10.0 - depth), 1.0, Material3::unlit(RED));
    }
    let picture = stage.picture();
    picture.expect([8, 32], RED, 0);
    picture.expect(MIDDLE, Color::rgb(shown(0.75), 0, shown(0.25)), 1);
    picture.expect([56, 32], BLUE, 0);
}

#[test]
#[ignore = "needs a GPU"]
fn the_sky_turns_with_the_camera_and_lies_behind_everything() {
    let mut stage = Stage::new();
    stage.world().insert_resource(DARK.sky(BLUE, GREEN, RED));
    stage.wall(vec3(-30.0, 0.0, -980.0), 20.0, Material3::unlit(Color::WHITE));
    let camera = stage.camera;
    for (way, color) in [(Vec3::Y, BLUE), (Vec3::NEG_Y, RED), (Vec3::NEG_Z, GREEN)] {
        stage.world().insert_all(camera, (Camera3::perspective(0.1), Rotation3::looking(way)));
        stage.picture().expect(MIDDLE, color, 2);
    }
    let picture = stage.picture();
    assert!(picture.at(60, 0).b > 20 && picture.at(60, 0).r == 0 && picture.at(60, 63).r > 20);
    picture.expect([12, 32], Color::WHITE, 0);
}

#[test]
#[ignore = "needs a GPU"]
fn tone_mapping_keeps_middle_grey_and_tells_bright_lights_apart() {
    let mut stage = Stage::new();
    for (x, strength) in [(-3.0, 0.09), (0.0, 0.75), (3.0, 2.0)] {
        stage.wall(Vec3::X * x, 1.0, Material3::new(Color::BLACK).emissive(Color::WHITE, strength));
    }
    for mapping in [ToneMapping::None, ToneMapping::Soft, ToneMapping::Filmic] {
        stage.world().insert_resource(DARK.exposure(2.0).tone_mapping(mapping));
        let picture = stage.picture();
        picture.expect([8, 32], grey(0.18), 1);
        let (bright, brighter) = (picture.at(32, 32).r, picture.at(56, 32).r);
        assert!(
            bright > 220 && (bright < brighter && brighter < 255) == (mapping != ToneMapping::None)
        );
    }
}

#[test]
#[ignore = "needs a GPU"]
fn an_isometric_camera_shows_all_of_its_ground_and_its_shadows_from_any_distance() {
    let (mut stage, way) = (Stage::new(), vec3(0.6, -0.5, -0.6).normalize());
    stage.world().insert_resource(DARK.ambient(BLUE, BLUE, 1.0));
    stage.world().spawn((Light::sun(vec3(0.3, -1.0, 0.1)),));
    stage.world().spawn((Position3::default(), Model::plane(Vec2::splat(500.0)), MATT));
    // It shades all of the ground, from high out of view.
    let roof = stage.world().spawn((Position3(Vec3::Y * 200.0), Model::plane(Vec2::splat(400.0))));
    let camera = stage.camera;
    for distance in [1.0, 30.0, 300.0] {
        stage.world().insert_all(
            camera,
            (Position3(way * -distance), Rotation3::looking(way), Camera3::orthographic(40.0)),
        );
        stage.world().get_mut::<Model>(roof).unwrap().casts_shadow = true;
        assert!(
            stage.picture().pixels.iter().all(|it| it.r == 0 && it.b > 250),
            "from {distance} m"
        );
        stage.world().get_mut::<Model>(roof).unwrap().casts_shadow = false;
        assert!(stage.picture().pixels.iter().all(|it| it.r > 200), "from {distance} m");
    }
}
