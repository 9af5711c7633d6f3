//! Bevy, with only its 2D sprite features.

use bevy::asset::RenderAssetUsages;
use bevy::camera::RenderTarget;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy::winit::WinitPlugin;
use drawing::bevy_side::{Moving, play, start};
use drawing::{HEIGHT, Run, WIDTH};

use crate::scene::{DT, SIDE, SPIN, Scene, next_z};

/// Bevy takes these values for linear light, and so blends them as the others do.
const FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;

#[derive(Component)]
struct Velocity(Vec2);

fn step(scene: Scene, mut sprites: Query<(&mut Transform, &Velocity)>) {
    let turn = Quat::from_rotation_z(-SPIN * DT);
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
    let (mut app, target) = start(DefaultPlugins.build().disable::<WinitPlugin>(), FORMAT);
    app.add_systems(Update, move |_: If<Res<Moving>>, all: Query<(&mut Transform, &Velocity)>| {
        step(scene, all)
    });
    let camera = Camera { clear_color: Color::BLACK.into(), ..default() };
    let into = RenderTarget::Image(target.clone().into());
    app.world_mut().spawn((Camera2d, camera, into, Msaa::Off, Tonemapping::None));
    // Its shaders are assets, which take some frames to load.
    (0..10).for_each(|_| app.update());
    spawn(app.world_mut(), scene);
    play(app, target, scene.frames)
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
