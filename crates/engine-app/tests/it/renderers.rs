//! One game under either renderer, under both, and under none.

use engine_app::App;
use engine_core::*;
use engine_physics::{Body, Collider, Physics};

use crate::folder::Folder;

const TICKS: u64 = 90;
const SIDE: u32 = 64;
const BALL: Color = Color::hex(0xff0000);

/// Balls that fall and bounce, each with a look for either renderer. No system knows which is used.
fn game() -> Game {
    let build = |world: &mut World, ctx: &mut Ctx| {
        world.spawn((Position(vec2(32.0, 70.0)), Body::fixed(), Collider::rect(vec2(500.0, 20.0))));
        world.spawn((Position3(vec3(32.0, -32.0, 50.0)), Camera3::orthographic(64.0)));
        for x in [16.0, 32.0, 48.0] {
            let at = Position(vec2(x, ctx.rng.range(5.0..30.0)));
            let ball = world.spawn((
                at,
                Body::dynamic(),
                Collider::circle(6.0),
                Shape::circle(6.0).fill(BALL),
            ));
            world.insert_all(
                ball,
                (Position3::default(), Model::sphere(6.0), Material3::unlit(BALL)),
            );
        }
    };
    let lift = |world: &mut World, _: &mut Ctx| {
        world
            .query::<(&mut Position3, &Position)>()
            .for_each(|(solid, flat)| solid.0 = vec3(flat.x, -flat.y, 0.0));
    };
    Game::new("Either")
        .screen_size(SIDE, SIDE)
        .plugin(Physics::default())
        .on_start(build)
        .system(Phase::Late, lift)
}

#[test]
#[ignore = "needs a GPU"]
fn one_simulation_has_the_same_hashes_under_the_2d_renderer_the_3d_one_and_none() {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let (device, queue) = &pollster::block_on(adapter.request_device(&Default::default())).unwrap();
    let (size, format) = (UVec2::splat(SIDE), wgpu::TextureFormat::Rgba8Unorm);
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        size: wgpu::Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: 1 },
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
        dimension: wgpu::TextureDimension::D2,
        format,
        label: None,
        mip_level_count: 1,
        sample_count: 1,
        view_formats: &[],
        texture_binding_view_dimension: None,
    });
    let view = &texture.create_view(&Default::default());
    let play = |connect: fn(&mut GameLoop),
                draw: &mut dyn FnMut(&mut wgpu::CommandEncoder, &Frame) -> u32| {
        let (mut game_loop, mut frame) = (GameLoop::new(game()).unwrap(), Frame::default());
        connect(&mut game_loop);
        Vec::from_iter((0..TICKS).map(|_| {
            game_loop.step();
            game_loop.present(&mut frame);
            let mut encoder = device.create_command_encoder(&Default::default());
            assert_eq!(draw(&mut encoder, &frame), 3, "it draws each ball");
            queue.submit([encoder.finish()]);
            game_loop.simulation().state_hash()
        }))
    };

    let (mut renderer, target) = (
        engine_render_wgpu::Renderer::new(device),
        engine_render_wgpu::Target::new(view, format, size),
    );
    let flat = play(engine_render_wgpu::connect, &mut |encoder, frame| {
        renderer.render(device, queue, encoder, &target, frame, 0.5).quads
    });
    let (mut renderer, target) = (
        engine_render_3d::Renderer::new(device),
        engine_render_3d::Target::new(view, format, size),
    );
    let solid = play(engine_render_3d::connect, &mut |encoder, frame| {
        renderer.render(device, queue, encoder, &target, frame, 0.5).instances
    });
    let mut simulation = Simulation::new(game()).unwrap();
    let headless = Vec::from_iter((0..TICKS).map(|_| {
        simulation.run(1);
        simulation.state_hash()
    }));
    assert!(flat == headless && solid == headless && headless[0] != headless[1]);
}

#[test]
#[ignore = "needs a GPU"]
fn the_host_draws_all_that_is_2d_over_the_3d_scene() {
    let game = Game::new("Over").screen_size(SIDE, SIDE).background(Color::rgb(0, 0, 200));
    let game = game.on_start(|world, _| {
        _ = world.spawn((Position3::default(), Model::sphere(2.0), Material3::unlit(BALL)))
    });
    let veil = Shape::rect(vec2(32.0, 64.0)).fill(Color::rgba(0, 255, 0, 128));
    let game =
        game.present(move |_, present| present.draw_on_screen(veil.clone(), vec2(48.0, 32.0)));
    let folder = Folder::new("over-3d");
    App::new(game).args(["--screenshot".into(), folder.0.join("it.png")]).run().unwrap();
    let row = &folder.png("it.png").1[32 * 64..];
    for (x, expected) in
        [(2, [0, 0, 200]), (28, [255, 0, 0]), (36, [127, 128, 0]), (62, [0, 128, 100])]
    {
        assert!(
            row[x].iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 1),
            "{x} is {:?}",
            row[x]
        );
    }
}
