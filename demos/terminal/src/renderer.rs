//! Draws circles and rectangles as coloured text. Like the engine's own renderers it has two
//! halves: a present system that fills a layer of the frame, and a function that draws that layer.

use engine_core::*;

#[derive(Default)]
struct Layer(Vec<Blot>);

struct Blot {
    /// A tick ago and now.
    at: [Vec2; 2],
    half: Vec2,
    is_round: bool,
    color: Color,
}

pub(crate) fn connect(game_loop: &mut GameLoop) {
    game_loop.add_renderer(|world, present| {
        let (before, Layer(blots)) = (present.previous.of::<Position>(), present.frame.layer_mut());
        blots.clear();
        for (entity, at, shape) in world.read::<(Entity, &Position, &Shape)>() {
            let (half, is_round) = match shape.geometry {
                Geometry::Ellipse { radii } => (radii, true),
                Geometry::Rect { size, .. } => (size / 2.0, false),
                _ => continue,
            };
            let at = [before.get(entity).unwrap_or(at).0, at.0];
            blots.extend(shape.fill.map(|color| Blot { at, half, is_round, color }));
        }
    });
}

/// Each character is two pixels, one above the other.
pub(crate) fn draw(frame: &Frame, alpha: f32, screen: Vec2, [columns, lines]: [u16; 2]) -> String {
    let (view, blots) =
        (frame.view(alpha, screen), frame.layer::<Layer>().map_or(&[][..], |it| &it.0));
    let pixel = |x: u16, y: u16| {
        let share = (vec2(x.into(), y.into()) + 0.5) / vec2(columns.into(), 2.0 * f32::from(lines));
        let point = view.to_world(share * screen);
        let covers = |blot: &&Blot| {
            let off = (point - blot.at[0].lerp(blot.at[1], alpha)) / blot.half;
            1.0 >= if blot.is_round { off.length() } else { off.abs().max_element() }
        };
        let Color { r, g, b, .. } =
            blots.iter().rfind(covers).map_or(frame.background, |it| it.color);
        format!("2;{r};{g};{b}")
    };
    let cell = |x, y| format!("\x1b[38;{};48;{}m▀", pixel(x, 2 * y), pixel(x, 2 * y + 1));
    (0..lines).map(|y| String::from_iter((0..columns).map(|x| cell(x, y))) + "\x1b[0m\n").collect()
}
