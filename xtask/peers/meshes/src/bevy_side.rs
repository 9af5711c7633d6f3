//! Bevy, with only its PBR features, and with each of its ways to cull and to draw.

use std::f32::consts::PI;

use bevy::camera::visibility::NoCpuCulling;
use bevy::camera::{Exposure, RenderTarget};
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::light::cluster::{ClusterConfig, GlobalClusterSettings};
use bevy::light::{CascadeShadowConfigBuilder, ShadowFilteringMethod};
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use bevy::render::view::NoIndirectDrawing;
use drawing::Run;
use drawing::bevy_side::{Moving, play, start};

use crate::scene::{self, AMBIENT, COLOR, DT, EYE, FOV, ROUGHNESS, SUN, SUNLIGHT, TURN};
use crate::{BEVY_DIRECT, BEVY_GPU_CULLING};

#[derive(Component)]
struct Velocity(Vec3);

fn step(_: If<Res<Moving>>, mut cubes: Query<(&mut Transform, &Velocity)>) {
    let turn = Quat::from_rotation_y(TURN);
    cubes.iter_mut().for_each(|(mut transform, velocity)| {
        transform.translation += velocity.0 * DT;
        transform.rotate(turn);
    });
}

pub(crate) fn run(scene: scene::Scene, way: &str) -> Run {
    let (mut app, target) = start(DefaultPlugins.build(), TextureFormat::Rgba8UnormSrgb);
    app.add_systems(Update, step);
    let (world, exposure) = (app.world_mut(), Exposure::default().exposure());
    // Its matt surfaces give back 45% of ambient light.
    world
        .insert_resource(GlobalAmbientLight { brightness: AMBIENT / 0.45 / exposure, ..default() });
    // There is no point light to sort into clusters.
    world.resource_mut::<GlobalClusterSettings>().gpu_clustering = None;
    // Nothing stands still, so looking for what does is a waste.
    world.insert_resource(bevy::transform::systems::StaticTransformOptimizations::Disabled);
    world.spawn((
        DirectionalLight {
            illuminance: SUNLIGHT * PI / exposure,
            shadow_maps_enabled: scene.rich,
            ..default()
        },
        CascadeShadowConfigBuilder {
            num_cascades: 1,
            maximum_distance: scene::SHADOW_DISTANCE,
            ..default()
        }
        .build(),
        Transform::default().looking_to(Vec3::from(SUN), Vec3::Y),
    ));
    let mut camera = world.spawn((
        (Camera3d::default(), Camera { clear_color: Color::BLACK.into(), ..default() }),
        RenderTarget::Image(target.clone().into()),
        Projection::Perspective(PerspectiveProjection { fov: FOV, ..default() }),
        Transform::from_translation(EYE.into()).looking_at(Vec3::ZERO, Vec3::Y),
        if scene.rich { Msaa::Sample4 } else { Msaa::Off },
        // The cheapest of each. Its one read of the shadow map is a quarter of ours.
        (
            Tonemapping::None,
            DebandDither::Disabled,
            ClusterConfig::None,
            ShadowFilteringMethod::Hardware2x2,
        ),
    ));
    if way == BEVY_DIRECT {
        camera.insert(NoIndirectDrawing);
    }

    let base_color = Color::srgb_u8(COLOR[0], COLOR[1], COLOR[2]);
    let material = world.add_asset::<StandardMaterial>(StandardMaterial {
        base_color,
        perceptual_roughness: ROUGHNESS,
        ..default()
    });
    let mesh = world.add_asset::<Mesh>(Cuboid::from_length(scene.side));
    for (position, velocity, rotation) in scene.cubes() {
        let at = Transform::from_translation(position.to_array().into());
        let at = at.with_rotation(Quat::from_array(rotation.to_array()));
        let look = (Mesh3d(mesh.clone()), MeshMaterial3d(material.clone()));
        let mut cube = world.spawn((at, Velocity(velocity.to_array().into()), look));
        if way == BEVY_GPU_CULLING {
            cube.insert(NoCpuCulling);
        }
    }
    // Its shaders are assets, which take some frames to load.
    (0..6).for_each(|_| app.update());
    play(app, target, scene.frames)
}
