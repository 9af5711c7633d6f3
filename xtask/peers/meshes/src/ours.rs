//! Our side, through the API that a game uses.

use drawing::{Gpu, HEIGHT, Run, WIDTH};
use engine_core::*;
use engine_render_3d::{Renderer, Target, connect};

use crate::scene::{Scene, *};

fn game(scene: Scene) -> Game {
    let spawn = move |world: &mut World, _: &mut Ctx| {
        let material =
            Material3::new(Color::rgb(COLOR[0], COLOR[1], COLOR[2])).roughness(ROUGHNESS);
        for (position, velocity, rotation) in scene.cubes() {
            let cube = Model::cuboid(Vec3::splat(scene.side));
            world.spawn((
                Position3(position),
                Velocity3(velocity),
                Rotation3(rotation),
                cube,
                material,
            ));
        }
        let light = if scene.rich { Light::sun } else { Light::directional };
        world.spawn((light(SUN.into()).intensity(SUNLIGHT),));
        let eye = Vec3::from(EYE);
        world.spawn((Position3(eye), Rotation3::looking(-eye), Camera3::perspective(FOV)));
    };
    let step = |world: &mut World, _: &mut Ctx| {
        let turn = Quat::from_rotation_y(TURN);
        world.query::<(&mut Position3, &mut Rotation3, &Velocity3)>().for_each(
            |(at, rotation, speed)| {
                (at.0, rotation.0) = (at.0 + speed.0 * DT, turn * rotation.0);
            },
        );
    };
    let environment = Environment::new()
        .ambient(Color::WHITE, Color::WHITE, AMBIENT)
        .tone_mapping(ToneMapping::None)
        .msaa(scene.rich)
        .shadow_distance(SHADOW_DISTANCE);
    Game::new("Cubes")
        .screen_size(WIDTH, HEIGHT)
        .resource(environment)
        .on_start(spawn)
        .system(Phase::Update, step)
}

pub(crate) fn run(scene: Scene) -> Run {
    let gpu @ Gpu { device, queue, view } = &Gpu::new(None);
    let target = Target::new(view, view.texture().format(), uvec2(WIDTH, HEIGHT));
    let mut game_loop = GameLoop::new(game(scene)).expect("a valid game");
    connect(&mut game_loop);
    let mut renderer = Renderer::new(device);
    gpu.play(game_loop, scene.frames, |encoder, frame| {
        let stats = renderer.render(device, queue, encoder, &target, frame, 1.0);
        assert_eq!(stats.instances as usize, scene.count, "every cube is in view");
        stats.draw_calls + stats.shadow_draw_calls
    })
}
