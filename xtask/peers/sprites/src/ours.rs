//! Our side, through the API that a game uses.

use drawing::{Gpu, HEIGHT, Run, WIDTH};
use engine_core::*;
use engine_render_wgpu::{Renderer, Target, connect};

use crate::scene::{SIDE, SPIN, Scene, next_z};

fn image_id(number: usize) -> AssetId {
    AssetId::of(&format!("disc{number}"))
}

fn game(scene: Scene) -> Game {
    let spawn = move |world: &mut World, _: &mut Ctx| {
        for start in scene.sprites() {
            let [r, g, b, a] = start.tint;
            let sprite =
                Sprite::new(image_id(start.image)).tint(Color::rgba(r, g, b, a)).z(start.z);
            let entity = world.spawn((Position(start.position), Velocity(start.velocity), sprite));
            if scene.mixed {
                world.insert(entity, Rotation(start.rotation));
            }
        }
    };
    let load = move |_: &World, present: &mut Present| {
        if present.images.iter().next().is_none() {
            for (number, pixels) in scene.images().into_iter().enumerate() {
                let image = Image::from_rgba(SIDE, SIDE, pixels).expect("a whole image");
                present.images.insert(image_id(number), image);
            }
        }
    };
    let step = move |world: &mut World, ctx: &mut Ctx| {
        let dt = ctx.time.dt();
        world.query::<(&mut Position, &Velocity)>().for_each(|(at, speed)| at.0 += speed.0 * dt);
        world.query::<&mut Rotation>().for_each(|rotation| rotation.0 += SPIN * dt);
        if scene.restless {
            world.query::<&mut Sprite>().for_each(|sprite| sprite.z = next_z(sprite.z));
        }
    };
    let game = Game::new("Sprites").screen_size(WIDTH, HEIGHT);
    game.on_start(spawn).system(Phase::Update, step).present(load)
}

pub(crate) fn run(scene: Scene, backends: Option<wgpu::Backends>) -> Run {
    let gpu @ Gpu { device, queue, view } = &Gpu::new(backends);
    let target = Target::new(view, view.texture().format(), uvec2(WIDTH, HEIGHT));
    let mut game_loop = GameLoop::new(game(scene)).expect("a valid game");
    connect(&mut game_loop);
    let mut renderer = Renderer::new(device);
    gpu.play(game_loop, scene.frames, |encoder, frame| {
        renderer.render(device, queue, encoder, &target, frame, 1.0).draw_calls
    })
}
