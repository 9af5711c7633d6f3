//! Bevy on one thread, drawing to a texture as ours does.

use std::sync::mpsc;

use bevy::app::PluginGroupBuilder;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::error_handler::RenderErrorHandler;
use bevy::render::gpu_readback::{Readback, ReadbackComplete};
use bevy::render::render_resource::{PollType, TextureFormat, TextureUsages};
use bevy::render::renderer::RenderDevice;
use bevy::window::ExitCondition;
use harness::{thread_cpu_time, wall_time};

use crate::{HEIGHT, Run, WARM_UP, WIDTH};

/// Present while things move.
#[derive(Resource)]
pub struct Moving;

/// An app with no window, and the image for its camera.
pub fn start(plugins: PluginGroupBuilder, format: TextureFormat) -> (App, Handle<Image>) {
    let mut app = App::new();
    let exit_condition = ExitCondition::DontExit;
    let windowless = WindowPlugin { primary_window: None, exit_condition, ..default() };
    let render = RenderPlugin { synchronous_pipeline_compilation: true, ..default() };
    app.add_plugins(plugins.set(windowless).set(render));
    // Left to itself it stops drawing, and says so only to a log that it does not have.
    app.insert_resource(RenderErrorHandler(|error, _, _| panic!("{}", error.description)));
    app.finish();
    app.cleanup();
    let mut target = Image::new_target_texture(WIDTH, HEIGHT, format, None);
    target.texture_descriptor.usage |= TextureUsages::COPY_SRC;
    let target = app.world_mut().add_asset(target);
    (app, target)
}

/// Times so many frames, and reads the last one back.
pub fn play(mut app: App, target: Handle<Image>, frames: usize) -> Run {
    let device = app.world().resource::<RenderDevice>().clone();
    let wait = || _ = device.poll(PollType::wait_indefinitely()).expect("the device was lost");
    let mut run = Run::default();
    app.insert_resource(Moving);
    for _ in 0..WARM_UP + frames {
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
