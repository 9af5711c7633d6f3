//! How the viewer shows a thing: alone in a screenshot, or in a window, to zoom and drag.

use engine_assets::Loaded;
use engine_core::*;

const CAPTION_HEIGHT: f32 = 56.0;
/// The longer side of a screenshot of what no image could hold.
const SCALED_DOWN: f32 = 4096.0;
pub(crate) const BACKDROPS: [Color; 3] = [Color::hex(0x5c6070), Color::BLACK, Color::WHITE];
const HELP: &str = "Wheel: zoom    Drag: move    1: actual size    F: fit    B: backdrop";

#[derive(Clone)]
struct Viewer {
    size: Vec2,
    caption: String,
    backdrop: usize,
    /// Until the user zooms or drags, the image follows the size of the window.
    fit: bool,
}

/// An empty game to show a file in.
pub(crate) fn game(file: &Loaded<Asset>) -> Game {
    Game::new(format!("Viewer: {}", file.label())).filter(Filter::Nearest)
}

pub(crate) fn caption(file: &Loaded<Asset>, facts: &str) -> String {
    match file.warnings().len() {
        0 => format!("{}    {facts}", file.label()),
        count => format!("{}    {facts}    warnings: {count}, in the terminal", file.label()),
    }
}

/// Makes a screenshot of a game that draws something of this size, centred on the origin.
pub(crate) fn picture(game: Game, size: Vec2) -> Game {
    let fits = size.max_element() <= Screen::MAX_SIDE as f32;
    let zoom = if fits { 1.0 } else { SCALED_DOWN / size.max_element() };
    let screen = (size * zoom).ceil().max(Vec2::ONE);
    let camera = (Position((screen / zoom - size) / 2.0), Camera::default().zoom(zoom));
    let game = game.screen_size(screen.x as u32, screen.y as u32).background(Color::BLACK);
    game.on_start(move |world, _| _ = world.spawn(camera))
}

/// Puts the window around a game that draws something of this size, centred on the origin.
pub(crate) fn around(game: Game, size: Vec2, caption: String) -> Game {
    game.screen_size(1024, 768)
        .background(Color::hex(0x1b1d26))
        .resource(Viewer { size, caption, backdrop: 0, fit: true })
        .on_start(|world, _| _ = world.spawn((Position(Vec2::ZERO), Camera::default())))
        .system(Phase::Update, steer)
        .present(annotate)
}

fn steer(world: &mut World, ctx: &mut Ctx) {
    let (input, screen) = (ctx.input, ctx.screen);
    if input.pressed(Key::Escape) {
        ctx.stop();
    }
    let (notches, actual) = (input.wheel().y, input.pressed(Key::Digit1));
    let drag: Vec2 = input.pointer_events().iter().map(|event| event.delta).sum();
    let viewer = world.resource_mut::<Viewer>();
    viewer.backdrop = (viewer.backdrop + usize::from(input.pressed(Key::B))) % BACKDROPS.len();
    viewer.fit &= notches == 0.0 && drag == Vec2::ZERO && !actual;
    viewer.fit |= input.pressed(Key::F);
    let (size, fit) = (viewer.size, viewer.fit);

    let (at, camera) = world.query::<(&mut Position, &mut Camera)>().first().unwrap();
    if fit {
        let room = (screen.size() - vec2(0.0, CAPTION_HEIGHT) - 32.0).max(Vec2::ONE);
        let zoom = (room / size).min_element();
        // Whole multiples keep every texel the same size.
        camera.zoom = if zoom > 1.0 { zoom.floor() } else { zoom };
        at.0 = vec2(0.0, CAPTION_HEIGHT / 2.0) / camera.zoom;
    } else {
        let turned = (camera.zoom * math::powf(1.25, notches)).clamp(0.01, 1024.0);
        let zoom = if actual { 1.0 } else { turned };
        // The point under the mouse stays there.
        let mouse = input.mouse_on_screen() - screen.center();
        at.0 += mouse / camera.zoom - mouse / zoom - drag / zoom;
        at.0 = at.0.clamp(-size / 2.0, size / 2.0);
        camera.zoom = zoom;
    }
    let filter = if camera.zoom < 1.0 { Filter::Linear } else { Filter::Nearest };
    world.query::<&mut Sprite>().for_each(|sprite| sprite.filter = Some(filter));
}

fn annotate(world: &World, present: &mut Present) {
    let (viewer, screen) = (world.resource::<Viewer>(), present.screen.size());
    present.draw(Shape::rect(viewer.size).fill(BACKDROPS[viewer.backdrop]).z(f32::MIN), Vec2::ZERO);

    let zoom = 100.0 * ScreenView::of(world, screen).zoom;
    draw_caption(present, &format!("{}    {zoom:.0}%", viewer.caption), HELP);
}

pub(crate) fn draw_caption(present: &mut Present, caption: &str, help: &str) {
    let screen = present.screen.size();
    let bar = Shape::rect(vec2(screen.x, CAPTION_HEIGHT)).fill(Color::hex(0x101118));
    let middle = vec2(screen.x / 2.0, screen.y - CAPTION_HEIGHT / 2.0);
    let caption = Text::new(caption.to_owned()).size(17.0);
    let help = Text::new(help.to_owned()).size(14.0).color(Color::hex(0x9aa0b8));
    present.draw_on_screen(bar, middle);
    present.draw_on_screen(caption, middle - vec2(0.0, 11.0));
    present.draw_on_screen(help, middle + vec2(0.0, 12.0));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zooming_holds_the_point_under_the_mouse_and_dragging_carries_it_along() {
        let file = engine_assets::embed!("lake.png").load_any("lake.png").wait().unwrap();
        let game = crate::image::show("lake.png", &file, file.get().unwrap(), false);
        let mut viewer = GameLoop::new(game).unwrap();
        viewer.start();
        let mut view_after = |events: &[InputEvent]| {
            events.iter().for_each(|event| viewer.handle().input(event.clone()));
            viewer.advance(viewer.until_next_tick());
            ScreenView::of(viewer.simulation().world(), vec2(1024.0, 768.0))
        };
        let (from, to) = (vec2(700.0, 300.0), vec2(640.0, 330.0));
        let fitted = view_after(&[InputEvent::MouseMove(from)]);
        assert_eq!(fitted.zoom, 2.0, "480×320 fits twice into 1024×768");
        let point = fitted.to_world(from);

        let zoomed = view_after(&[InputEvent::Wheel(vec2(0.0, 2.0))]);
        assert_eq!(zoomed.zoom, 2.0 * 1.25 * 1.25);
        assert!(zoomed.to_screen(point).abs_diff_eq(from, 0.01));
        let drag = [InputEvent::MouseDown(MouseButton::Left), InputEvent::MouseMove(to)];
        assert!(view_after(&drag).to_screen(point).abs_diff_eq(to, 0.01));

        assert_eq!(view_after(&[InputEvent::KeyDown(Key::Digit1)]).zoom, 1.0);
        assert_eq!(view_after(&[InputEvent::KeyDown(Key::F)]), fitted);
    }
}
