//! The loading screen, and the words over the level. The screen is in the camera's pixels.

use engine_core::*;

use crate::VIEW;
use crate::level::Journey;

pub(crate) fn show_progress(_: &World, present: &mut Present) {
    let progress = present.assets.progress("meadow");
    let (middle, width) = (VIEW / 2.0, 120.0 * progress.fraction());
    present.draw_on_screen(Shape::rect(vec2(124.0, 8.0)).fill(Color::hex(0x5f3a42)), middle);
    let bar = Shape::rect(vec2(width, 4.0)).fill(Color::hex(0xffa94d));
    present.draw_on_screen(bar, middle + vec2(width / 2.0 - 60.0, 0.0));
    let words = if progress.failed == 0 { "LOADING" } else { "A FILE DID NOT LOAD. SEE THE LOG." };
    write(present, words, middle - vec2(0.0, 14.0));
}

pub(crate) fn show_status(world: &World, present: &mut Present) {
    let Journey { coins, all_coins, seconds, is_home, ref banner, .. } = *world.resource();
    let things = present.assets.load::<Atlas>("art/things.json");
    if let Some(coin) = things.map(|atlas| atlas.frames()[0].sprite()) {
        present.draw_on_screen(coin, vec2(11.0, 11.0));
    }
    write(present, &format!("{coins:02}/{all_coins}"), vec2(35.0, 11.0));
    write(
        present,
        &format!("{}:{:02}", seconds as u32 / 60, seconds as u32 % 60),
        vec2(301.0, 11.0),
    );
    if is_home {
        write(present, "HOME AT LAST!\nR PLAYS AGAIN", vec2(160.0, 148.0));
    }
    write(present, &banner.0, vec2(160.0, banner.1.value()));
}

/// Centres lines in a font whose grid holds ASCII from the space to the underscore.
fn write(present: &mut Present, words: &str, at: Vec2) {
    let font = present.assets.id("font");
    let Some(font) = present.assets.share::<Atlas>(font) else { return };
    for (row, line) in words.lines().enumerate() {
        for (column, letter) in line.bytes().enumerate() {
            let cell = vec2(column as f32 - (line.len() - 1) as f32 / 2.0, row as f32);
            let glyph = font.frames()[usize::from(letter - b' ')].sprite();
            present.draw_on_screen(glyph, at + cell * vec2(6.0, 11.0));
        }
    }
}
