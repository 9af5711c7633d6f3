//! Bevy, with only its 2D sprite features. It runs on one thread and draws to a texture, as ours.

use std::sync::mpsc;

use bevy::asset::RenderAssetUsages;
use bevy::camera::RenderTarget;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::gpu_readback::{Readback, ReadbackComplete};
use bevy::render::render_resource::{
    Extent3d, PollType, TextureDimension, TextureFormat, TextureUsages,
};
use bevy::render::renderer::RenderDevice;
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use harness::{thread_cpu_time, wall_time};

use crate::run::Run;
use crate::scene::{DT, HEIGHT, SIDE, SPIN, Scene, WARM_UP, WIDTH, next_z};

/// Bevy takes these values for linear light, and so blends them as the others do.
const FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;

#[derive(Component)]
struct Velocity(Vec2);

/// Present while the sprites move.
#[derive(Resource)]
struct Moving(Scene);

fn step(moving: If<Res<Moving>>, mut sprites: Query<(&mut Transform, &Velocity)>) {
    let (scene, turn) = (moving.0.0, Quat::from_rotation_z(-SPIN * DT));
    for (mut transform, velocity) in &mut sprites {
        transform.translation += velocity.0.extend(0.0) * DT;
        if scene.mixed {
            transform.rotate(turn);
        }
        if scene.restless {
            transform.translation.z = next_z(transform.translation.z);
        }
    }
}

pub(crate) fn run(scene: Scene) -> Run {
    let mut app = App::new();
    let exit_condition = ExitCondition::DontExit;
    let windowless = WindowPlugin { primary_window: None, exit_condition, ..default() };
    let render = RenderPlugin { synchronous_pipeline_compilation: true, ..default() };
    app.add_plugins(DefaultPlugins.build().disable::<WinitPlugin>().set(windowless).set(render))
        .add_systems(Update, step);
    app.finish();
    app.cleanup();
    let device = app.world().resource::<RenderDevice>().clone();
    let wait = || _ = device.poll(PollType::wait_indefinitely()).expect("the device was lost");

    let mut target = Image::new_target_texture(WIDTH, HEIGHT, FORMAT, None);
    target.texture_descriptor.usage |= TextureUsages::COPY_SRC;
    let target = app.world_mut().add_asset(target);
    let camera = Camera { clear_color: Color::BLACK.into(), ..default() };
    let into = RenderTarget::Image(target.clone().into());
    app.world_mut().spawn((Camera2d, camera, into, Msaa::Off, Tonemapping::None));
    // Its shaders are assets, which take some frames to load.
    (0..10).for_each(|_| app.update());
    spawn(app.world_mut(), scene);

    let mut run = Run::default();
    app.insert_resource(Moving(scene));
    for _ in 0..WARM_UP + scene.frames {
        let mut cpu = Default::default();
        let whole = wall_time(|| {
            cpu = thread_cpu_time(|| app.update());
            wait();
        });
        run.frames.push((cpu, whole));
    }
    app.world_mut().remove_resource::<Moving>();

    let (sender, pictures) = mpsc::channel();
    let hand_over = move |done: On<ReadbackComplete>| _ = sender.send(done.data.clone());
    app.world_mut().spawn(Readback::texture(target)).observe(hand_over);
    let picture = (0..10).find_map(|_| {
        app.update();
        wait();
        pictures.try_recv().ok()
    });
    Run { pixels: picture.expect("Bevy did not read its picture back"), ..run }
}

/// Bevy's y is up, and its origin is the middle.
fn spawn(world: &mut World, scene: Scene) {
    // An atlas is its way to batch several images.
    let images = scene.images();
    let size = Extent3d { width: SIDE, height: SIDE * images.len() as u32, ..default() };
    let usage = RenderAssetUsages::default();
    let atlas = Image::new(size, TextureDimension::D2, images.concat(), FORMAT, usage);
    let atlas = world.add_asset(atlas);
    for (index, start) in scene.sprites().into_iter().enumerate() {
        let (side, top) = (SIDE as f32, (start.image as u32 * SIDE) as f32);
        let rect = Some(Rect::new(0.0, top, side, top + side));
        let color = LinearRgba::from_u8_array(start.tint).into();
        let (x, y) =
            (start.position.x - WIDTH as f32 / 2.0, HEIGHT as f32 / 2.0 - start.position.y);
        // It promises no order among equal depths.
        let z = if scene.mixed { start.z } else { index as f32 / scene.count as f32 };
        world.spawn((
            Sprite { image: atlas.clone(), rect, color, ..default() },
            Transform::from_xyz(x, y, z).with_rotation(Quat::from_rotation_z(-start.rotation)),
            Velocity(Vec2::new(start.velocity.x, -start.velocity.y)),
        ));
    }
}
