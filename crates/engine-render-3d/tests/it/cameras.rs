use std::f32::consts::FRAC_PI_2;

use engine_core::*;
use wgpu::TextureFormat;

use crate::stage::*;

#[test]
#[ignore = "needs a GPU"]
fn perspective_shrinks_by_distance_and_an_orthographic_lens_does_not() {
    let mut stage = Stage::new();
    stage.wall(vec3(2.0, 2.0, -6.0), 4.0, Material3::unlit(RED));
    assert_eq!(stage.picture().bounds(RED), Some([32, 0, 64, 32]));
    // Sixteen metres away, 32 m fill the picture.
    let camera = stage.camera;
    stage.world().insert(camera, Camera3::perspective(FRAC_PI_2));
    assert_eq!(stage.picture().bounds(RED), Some([32, 24, 40, 32]));
    for (near, far, is_seen) in [(15.9, 16.1, true), (16.1, 20.0, false), (1.0, 15.9, false)] {
        stage.world().insert(camera, Camera3::perspective(FRAC_PI_2).range(near, far));
        assert_eq!(stage.picture().bounds(RED).is_some(), is_seen);
    }
}

#[test]
#[ignore = "needs a GPU"]
fn what_lies_on_a_pointers_ray_is_drawn_under_the_pointer() {
    let corner = Rect { min: vec2(0.25, -0.25), max: vec2(1.25, 0.5) };
    for lens in [Camera3::perspective(0.8), Camera3::orthographic(6.0)] {
        let (mut stage, eye) = (Stage::new(), vec3(1e4, 4.0, -3.0));
        let camera = stage.camera;
        stage.world().insert_all(
            camera,
            (Position3(eye), Rotation3::looking(vec3(1.0, -0.5, 2.0)), lens.viewport(corner)),
        );
        let ray = View3::of(stage.world(), Vec2::splat(64.0)).ray(vec2(40.0, 20.0));
        stage.world().spawn((Position3(ray.at(7.0)), Model::sphere(0.4), Material3::unlit(RED)));
        let [left, top, right, bottom] = stage.picture().bounds(RED).unwrap();
        assert!((left + right).abs_diff(80) <= 1 && (top + bottom).abs_diff(40) <= 1);
    }
}

#[test]
#[ignore = "needs a GPU"]
fn a_child_is_drawn_between_ticks_with_its_parent_and_jumps_when_that_is_teleported() {
    let mut stage = Stage::of(Game::new("Slide").system(Phase::Update, |world, ctx| {
        let (parent, at) =
            world.query::<(Entity, &mut Position3)>().with::<Velocity3>().first().unwrap();
        at.x += 2.0;
        if ctx.time.tick() == 2 {
            world.teleport3(parent, vec3(-3.0, 0.0, 0.0));
        }
    }));
    let parent = stage.world().spawn((Position3::default(), Velocity3::default()));
    stage.world().spawn_child(
        parent,
        (Offset3::at(Vec3::Y), Model::cuboid(Vec3::ONE), Material3::unlit(RED)),
    );
    stage.game_loop.step();
    for (alpha, left) in [(0.0, 28), (0.5, 36), (1.0, 44)] {
        assert_eq!(stage.picture_at(alpha).bounds(RED), Some([left, 20, left + 8, 28]));
    }
    stage.game_loop.step();
    assert_eq!(stage.picture_at(0.5).bounds(RED), Some([4, 20, 12, 28]));
}

#[test]
#[ignore = "needs a GPU"]
fn a_camera_that_rides_a_body_never_lags_it() {
    let mut stage = Stage::of(Game::new("Ride").system(Phase::Update, |world, _| {
        let (at, turn) =
            world.query::<(&mut Position3, &mut Rotation3)>().with::<Model>().first().unwrap();
        (at.x, turn.0) = (at.x + 3.0, Quat::IDENTITY);
    }));
    let body = stage.world().spawn((
        Position3::default(),
        Rotation3::default(),
        Model::cuboid(Vec3::ONE),
        Material3::unlit(RED),
    ));
    let camera = stage.camera;
    stage.world().set_parent(camera, body).unwrap();
    stage.game_loop.step();
    for alpha in [0.0, 0.3, 1.0] {
        assert_eq!(stage.picture_at(alpha).bounds(RED), Some([28, 28, 36, 36]));
    }
}

#[test]
#[ignore = "needs a GPU"]
fn each_camera_draws_its_own_layers_in_its_own_viewport() {
    for msaa in [false, true] {
        let mut stage = Stage::of(Game::new("Split").background(BLUE));
        stage.world().insert_resource(DARK.msaa(msaa));
        stage.wall(Vec3::Z, 20.0, Material3::unlit(RED));
        let secret = stage.wall(Vec3::ZERO, 4.0, Material3::unlit(GREEN));
        stage.world().insert(secret, ViewLayers(2));
        let inset =
            Camera3::orthographic(8.0).viewport(Rect { min: vec2(0.5, 0.0), max: vec2(1.0, 0.5) });
        stage.world().spawn((Position3(Vec3::Z * 5.0), inset.mask(2).order(1)));
        let picture = stage.picture();
        assert_eq!(
            [RED, BLUE, GREEN].map(|it| picture.bounds(it).unwrap()),
            [[0, 0, 64, 64], [32, 0, 64, 32], [40, 8, 56, 24]]
        );
    }
}

#[test]
#[ignore = "needs a GPU"]
fn a_shake_moves_the_picture_by_its_pixels() {
    let mut stage = Stage::of(
        Game::new("Shake").present(|_, present| present.frame.shake = [vec2(12.0, 5.0); 2]),
    );
    stage.wall(vec3(-5.0, 0.0, 0.0), 1.0, Material3::unlit(RED));
    assert_eq!(stage.picture().bounds(RED), Some([0, 33, 8, 41]));
}

#[test]
#[ignore = "needs a GPU"]
fn an_unlit_colour_and_the_background_are_exact_in_every_format() {
    let (paint, background) = (Color::hex(0x0280fd), Color::hex(0x7f1001));
    let mut stage = Stage::of(Game::new("Exact").background(background));
    stage.world().insert_resource(Environment::new().exposure(3.0));
    stage.wall(Vec3::ZERO, 4.0, Material3::unlit(paint));
    stage.game_loop.present(&mut stage.frame);
    for gpu in gpus().iter_mut() {
        for format in [TextureFormat::Rgba8Unorm, TextureFormat::Rgba8UnormSrgb] {
            let picture = gpu.draw(&stage.frame, 1.0, format);
            picture.expect([32, 32], paint, 1);
            picture.expect([2, 2], background, 1);
            gpu.draw(&Frame::default(), 1.0, format).expect([32, 32], Color::BLACK, 0);
        }
    }
}

#[test]
#[ignore = "needs a GPU"]
fn msaa_mixes_a_half_covered_pixel_in_linear_light() {
    let mut stage = Stage::new();
    stage.wall(Vec3::X / 16.0, 4.0, Material3::unlit(Color::WHITE));
    assert!([0, 255].contains(&stage.picture().at(16, 32).r));
    stage.world().insert_resource(DARK.msaa(true));
    stage.picture().expect([16, 32], grey(0.5), 2);
}

#[test]
#[ignore = "needs a GPU"]
fn an_overlay_is_drawn_over_the_world_however_near_that_is() {
    let mut stage = Stage::new();
    stage.world().insert_resource(DARK.sky(BLUE, BLUE, BLUE));
    stage.wall(Vec3::Z * 5.0, 4.0, Material3::unlit(RED));
    let gun = stage.wall(Vec3::ZERO, 1.0, Material3::unlit(GREEN));
    stage.world().insert(gun, ViewLayers(2));
    stage
        .world()
        .spawn((Position3(Vec3::Z), Camera3::orthographic(8.0).mask(2).order(1).overlay(true)));
    let picture = stage.picture();
    assert_eq!(
        [RED, GREEN].map(|it| picture.bounds(it).unwrap()),
        [[16, 16, 48, 48], [28, 28, 36, 36]]
    );
}
