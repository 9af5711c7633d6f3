//! A scene that is entered and left over and over, with its files loaded and drawn each time.

use std::fs;

use engine_assets::Assets;
use engine_core::*;
use engine_render_wgpu::{RenderStats, Renderer, Target, connect};

use crate::HEAP;
use crate::folder::Folder;
use crate::program::program;

const SIDE: u32 = 64;
/// Each room has files of its own names, so that what is not freed adds up.
const ROOMS: u32 = 1000;
/// The visits after which every buffer has grown to the scene.
const WARM_UP: u32 = 20;
/// What the heap may differ by: five bytes for each visit would be more.
const SLACK: usize = 4096;

const ATLAS: &str = r#"{
    "frames": { "bat": { "frame": { "x": 0, "y": 0, "w": 8, "h": 8 } } },
    "meta": { "image": "bat.png" }
}"#;

fn white_png(side: u32) -> Vec<u8> {
    let mut file = Vec::new();
    let encoder = png::Encoder::new(&mut file, side, side);
    encoder.write_header().unwrap().write_image_data(&vec![255; (side * side) as usize]).unwrap();
    file
}

fn write_room(folder: &Folder, room: u32, [sky, sheet]: &[Vec<u8>; 2]) {
    let folder = folder.0.join(room.to_string());
    fs::create_dir(&folder).unwrap();
    for (name, file) in [("sky.png", sky), ("bat.png", sheet), ("tiles.png", sheet)] {
        fs::write(folder.join(name), file).unwrap();
    }
    fs::write(folder.join("bat.json"), ATLAS).unwrap();
    let map = format!(
        r#"<map version="1.10" orientation="orthogonal" width="40" height="1" tilewidth="1" tileheight="1">
            <tileset firstgid="1" name="tiles" tilewidth="1" tileheight="1" tilecount="256" columns="16">
                <image source="tiles.png" width="16" height="16"/>
            </tileset>
            <layer name="ground" width="40" height="1"><data encoding="csv">{}</data></layer>
        </map>"#,
        ["1"; 40].join(",")
    );
    fs::write(folder.join("cave.tmx"), map).unwrap();
}

#[derive(Clone)]
struct Room(u32);

/// From the hall to the next room when its files are there, and straight back. The files are held
/// by `scope`, which is released with the room only if it has that scene's name.
fn cave(scope: &'static str) -> Game {
    let files = |world: &World| {
        let room = world.resource::<Room>().0;
        ["sky.png", "bat.json", "cave.tmx"].map(|name| format!("{room}/{name}"))
    };
    let hall = Scene::new("hall").system(Phase::Update, move |world, ctx| {
        ctx.assets.hold(scope, files(world));
        if ctx.assets.progress(scope).is_finished() {
            ctx.scenes.replace("room");
        }
    });
    let room = Scene::new("room").on_enter(move |world, ctx| {
        let [sky, bat, map] = files(world).map(|name| ctx.assets.id(&name));
        let bat = ctx.assets.get::<Atlas>(bat).unwrap().sprite("bat").unwrap();
        world.spawn((Position(Vec2::ZERO), Map::new(map)));
        world.spawn((Position(vec2(20.0, 20.0)), Sprite::new(sky)));
        world.spawn((Position(vec2(40.0, 40.0)), bat));
    });
    let room = room.system(Phase::Update, |_, ctx| ctx.scenes.replace("hall"));
    let room = room.on_exit(|world, _| world.resource_mut::<Room>().0 += 1);
    Game::new("Cave").screen_size(SIDE, SIDE).resource(Room(0)).scene(hall).scene(room)
}

/// What is in use. Apart from `stats`, none of it is counted by our code.
#[derive(Debug)]
struct Usage {
    heap: usize,
    /// wgpu's buffers, textures, views and bind groups, and the bytes of the first two.
    gpu: [isize; 6],
    stats: RenderStats,
}

struct Player {
    game_loop: GameLoop,
    frames: [Frame; 3],
    device: wgpu::Device,
    queue: wgpu::Queue,
    renderer: Renderer,
    target: wgpu::TextureView,
}

impl Player {
    fn new(game: Game, folder: &Folder) -> Self {
        let mut game_loop = GameLoop::new(game).unwrap();
        game_loop.set_asset_source(Assets::in_folder(&folder.0));
        game_loop.wait_for_assets(true);
        connect(&mut game_loop);
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
        let (device, queue) =
            pollster::block_on(adapter.request_device(&Default::default())).unwrap();
        let texture = device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba8Unorm,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
            texture_binding_view_dimension: None,
        });
        let (renderer, target) = (Renderer::new(&device), texture.create_view(&Default::default()));
        Self { game_loop, frames: Default::default(), device, queue, renderer, target }
    }

    /// Ticks and draws until the game is in a scene.
    fn play_to(&mut self, scene: &str) -> Usage {
        let Self { game_loop, frames, device, queue, renderer, target } = self;
        for _ in 0..10 {
            game_loop.step();
            frames.rotate_left(1);
            game_loop.present(&mut frames[0]);
            let mut encoder = device.create_command_encoder(&Default::default());
            let target = Target::new(target, target.texture().format(), UVec2::splat(SIDE));
            let stats = renderer.render(device, queue, &mut encoder, &target, &frames[0], 1.0);
            queue.submit([encoder.finish()]);
            device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
            assert_eq!(game_loop.take_faults(), []);
            if game_loop.simulation().scenes().current() == Some(scene) {
                let hal = device.get_internal_counters().hal;
                let objects = [hal.buffers, hal.textures, hal.texture_views, hal.bind_groups];
                let [a, b, c, d] = objects.map(|counter| counter.read());
                let gpu = [a, b, c, d, hal.buffer_memory.read(), hal.texture_memory.read()];
                return Usage { heap: HEAP.current_usage(), gpu, stats };
            }
        }
        panic!("the game never came to the {scene}");
    }

    /// What is in use in the next room, and after it.
    fn visit(&mut self) -> [Usage; 2] {
        let [inside, after] = ["room", "hall"].map(|scene| self.play_to(scene));
        assert_eq!((inside.stats.quads, inside.stats.tiles, inside.stats.chunks), (2, 40, 2));
        [inside, after]
    }
}

/// The first visit after the warm-up, and the last.
fn soak(scope: &'static str, visits: u32) -> [[Usage; 2]; 2] {
    let folder = Folder::new("release");
    // Sixty-four skies fill a page of the atlas.
    let images = [256, 16].map(white_png);
    (0..WARM_UP + visits).for_each(|room| write_room(&folder, room, &images));
    let mut player = Player::new(cave(scope), &folder);
    (1..WARM_UP).for_each(|_| _ = player.visit());
    let first = player.visit();
    (1..visits).for_each(|_| _ = player.visit());
    let usage = [first, player.visit()];
    println!("{usage:?}");
    usage
}

#[test]
#[ignore = "needs a GPU"]
fn a_scene_that_is_loaded_and_released_a_thousand_times_leaves_memory_and_the_gpu_level() {
    let alone = program(|_| {
        let [[inside, first], [_, last]] = soak("room", ROOMS);
        assert_eq!((inside.stats.images, last.stats.images, last.stats.chunks), (3, 0, 0));
        assert!(inside.gpu[0] > first.gpu[0], "wgpu counts the buffers of the chunks");
        assert_eq!((last.gpu, last.stats), (first.gpu, first.stats));
        assert!(last.heap <= first.heap + SLACK, "{} grew to {}", first.heap, last.heap);
        Ok(())
    });
    println!("{}", alone.run("").last_line());
}

#[test]
#[ignore = "needs a GPU"]
fn the_same_scene_grows_when_its_scope_is_never_released() {
    let alone = program(|_| {
        let [[_, first], [_, last]] = soak("for good", 64);
        assert_eq!(last.stats.images - first.stats.images, 3 * 64);
        assert!(last.gpu[5] > first.gpu[5], "{:?} became {:?}", first.gpu, last.gpu);
        assert!(last.heap > first.heap + 64 * SLACK, "{} grew to {}", first.heap, last.heap);
        Ok(())
    });
    println!("{}", alone.run("").last_line());
}
