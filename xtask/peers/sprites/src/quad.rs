//! macroquad, with its largest draw calls and its own atlas. Like ours it draws to a texture, so
//! that no window system is timed.

use drawing::{HEIGHT, Run, WARM_UP, WIDTH};
use harness::{thread_cpu_time, wall_time};
use macroquad::prelude::*;

use crate::scene::{DT, SIDE, SPIN, Scene, Start, next_z};

/// macroquad owns the main loop, so the run is handed on and not returned.
pub(crate) fn run(scene: Scene, finish: impl FnOnce(Run) + 'static) {
    let config = macroquad::conf::Conf {
        miniquad_conf: Conf { sample_count: 1, ..Default::default() },
        // Its indices have 16 bits.
        draw_call_vertex_capacity: 64_000,
        draw_call_index_capacity: 96_000,
        ..Default::default()
    };
    macroquad::Window::from_config(config, async move { finish(frames(scene).await) });
}

async fn frames(scene: Scene) -> Run {
    let load = |pixels: &Vec<u8>| Texture2D::from_rgba8(SIDE as u16, SIDE as u16, pixels);
    let textures: Vec<_> = scene.images().iter().map(load).collect();
    if scene.mixed {
        build_textures_atlas();
        // Its atlas starts with nearest filtering, whatever the configuration says.
        set_default_filter_mode(FilterMode::Linear);
    }
    let no_multisampling = RenderTargetParams { sample_count: 0, depth: false };
    let target = render_target_ex(WIDTH, HEIGHT, no_multisampling);
    let mut camera = Camera2D::from_display_rect(Rect::new(0.0, 0.0, WIDTH as f32, HEIGHT as f32));
    camera.render_target = Some(target.clone());

    let mut sprites = scene.sprites();
    // It has no z. While depths stay as they are, a game can sort once and pay nothing after.
    if !scene.restless {
        sprites.sort_by(|a, b| a.z.total_cmp(&b.z));
    }
    let (mut run, mut order) = (Run::default(), Vec::new());
    for _ in 0..WARM_UP + scene.frames {
        let mut cpu = Default::default();
        let whole = wall_time(|| {
            set_camera(&camera);
            clear_background(BLACK);
            cpu = thread_cpu_time(|| step_and_draw(scene, &mut sprites, &textures, &mut order));
            // A change of camera flushes.
            set_default_camera();
            // SAFETY: this thread has the GL context, and the call takes no arguments.
            unsafe { miniquad::gl::glFinish() };
        });
        run.frames.push((cpu, whole));
        next_frame().await;
    }
    let bottom_up = target.texture.get_texture_data().bytes;
    run.pixels = bottom_up.rchunks(WIDTH as usize * 4).flatten().copied().collect();
    run
}

fn step_and_draw(
    scene: Scene,
    sprites: &mut [Start],
    textures: &[Texture2D],
    order: &mut Vec<u64>,
) {
    let half = SIDE as f32 / 2.0;
    let step = |sprite: &mut Start| {
        sprite.position += sprite.velocity * DT;
        sprite.rotation += SPIN * DT;
    };
    let draw = |sprite: &Start| {
        let params = DrawTextureParams { rotation: sprite.rotation, ..Default::default() };
        let at = sprite.position - half;
        draw_texture_ex(&textures[sprite.image], at.x, at.y, sprite.tint.into(), params);
    };
    if scene.restless {
        order.clear();
        for (index, sprite) in sprites.iter_mut().enumerate() {
            step(sprite);
            sprite.z = next_z(sprite.z);
            order.push(u64::from(sprite.z.to_bits()) << 32 | index as u64);
        }
        order.sort_unstable();
        order.iter().for_each(|&key| draw(&sprites[key as u32 as usize]));
    } else if scene.mixed {
        for sprite in sprites {
            step(sprite);
            draw(sprite);
        }
    } else {
        for Start { position, velocity, .. } in sprites {
            *position += *velocity * DT;
            draw_texture(&textures[0], position.x - half, position.y - half, WHITE);
        }
    }
}
