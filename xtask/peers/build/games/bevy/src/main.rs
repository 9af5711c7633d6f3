//! A window with one moving sprite, in Bevy.

use bevy::prelude::*;

fn main() {
    App::new()
        .add_plugins(DefaultPlugins)
        .add_systems(Startup, start)
        .add_systems(Update, sway)
        .run();
}

fn start(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn(Camera2d);
    commands.spawn(Sprite::from_image(assets.load("sprite.png")));
}

fn sway(time: Res<Time>, mut sprite: Single<&mut Transform, With<Sprite>>) {
    sprite.translation.x = 200.0 * time.elapsed_secs().sin();
}
