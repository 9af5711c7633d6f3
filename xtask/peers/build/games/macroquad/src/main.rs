//! A window with one moving sprite, in macroquad.

use macroquad::prelude::*;

#[macroquad::main("Sprite")]
async fn main() {
    let sprite = load_texture("assets/sprite.png").await.expect("the sprite loads");
    loop {
        clear_background(BLACK);
        let x = screen_width() / 2.0 + 200.0 * get_time().sin() as f32;
        draw_texture(&sprite, x, screen_height() / 2.0, WHITE);
        next_frame().await;
    }
}
