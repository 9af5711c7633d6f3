//! A corner of the screen that shows the streaming at work.

use engine_core::*;
use engine_world::{Chunks, Observer};

use crate::{Walker, land};

const SCALE: f32 = 1.0 / 22.0;
const PANEL: Color = Color::rgba(10, 14, 24, 200);

pub(crate) fn draw(world: &World, present: &mut Present) {
    let Some((at, observer, walker)) = world.read::<(&Position, &Observer, &Walker)>().first()
    else {
        return;
    };
    let (chunks, screen) = (world.resource::<Chunks>(), present.screen.size());
    let middle = vec2(screen.x - 102.0, 100.0);
    present.draw_on_screen(
        Shape::rounded_rect(vec2(180.0, 246.0), 8.0).fill(PANEL),
        middle + vec2(0.0, 35.0),
    );
    for chunk in chunks.loaded() {
        let square = Shape::rect(Vec2::splat(land::CHUNK * SCALE - 2.0)).fill(Color::hex(0x4f8f66));
        let offset = (chunks.grid().rect(chunk).center() - at.0) * SCALE;
        if offset.abs().max_element() < 80.0 {
            present.draw_on_screen(square.z(1.0), middle + offset);
        }
    }
    for (radius, opacity) in [(observer.load, 0.9), (observer.unload, 0.4)] {
        let ring = Shape::circle(radius * SCALE).stroke(1.5, Color::WHITE.opacity(opacity));
        present.draw_on_screen(ring.z(2.0), middle);
    }
    present.draw_on_screen(Shape::circle(3.0).fill(Color::hex(0xff5a4a)).z(2.0), middle);

    let (here, loaded) = (chunks.grid().chunk_at(at.0), chunks.loaded().count());
    let figures = Text::new(format_args!(
        "Chunk {}, {}\n{loaded} loaded, {} parked\n{} berries",
        here.x,
        here.y,
        chunks.parked(),
        walker.berries
    ));
    present.draw_on_screen(figures.size(15.0).z(1.0), middle + vec2(0.0, 116.0));
    let foot = vec2(screen.x / 2.0, screen.y - 26.0);
    present.draw_on_screen(Shape::rounded_rect(vec2(390.0, 28.0), 8.0).fill(PANEL), foot);
    present.draw_on_screen(
        Text::new("WASD walks, Shift runs, Space leaves a lantern.").size(15.0).z(1.0),
        foot,
    );
}
