//! One HUD under each kind of viewport. Resize the window, and watch what keeps its shape.
use engine_core::*;
use engine_hud::*;

const DESIGN: Vec2 = vec2(640.0, 360.0);
const FITS: [(&str, Key, Viewport); 3] = [
    ("Contain", Key::Digit1, Viewport::contain(DESIGN)),
    ("Cover", Key::Digit2, Viewport::cover(DESIGN)),
    ("Stretch", Key::Digit3, Viewport::stretch(DESIGN)),
];
/// What a phone on its side would report.
const NOTCH: Insets = Insets { left: 60.0, top: 0.0, right: 20.0, bottom: 30.0 };

const BLUE: Color = Color::hex(0x4da3ff);
const GREEN: Color = Color::hex(0x5ce1a6);
const AMBER: Color = Color::hex(0xffb340);

#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
struct Choices {
    fit: usize,
    has_notch: bool,
    /// In logical pixels.
    pointer: Vec2,
}

fn main() -> Result<(), engine_app::Error> {
    engine_app::App::new(game()).run()
}

fn game() -> Game {
    Game::new("HUD viewports")
        .screen_size(1040, 720)
        .background(Color::hex(0x3a1820))
        .register::<Choices>("hud-viewport.choices")
        .resource(Choices { has_notch: true, pointer: vec2(300.0, 230.0), ..Choices::default() })
        .system(Phase::Input, choose)
        .plugin(Hud::new(FITS[0].2, hud).theme(Theme::default().text_size(14.0).padding(10.0)))
}

fn choose(world: &mut World, ctx: &mut Ctx) {
    let choices = world.resource_mut::<Choices>();
    if let Some(finger) = ctx.input.pointers().first() {
        choices.pointer = finger.on_screen;
    } else if ctx.input.mouse_moved() {
        choices.pointer = ctx.input.mouse_on_screen();
    }
    for message in ctx.messages {
        match message.name.as_str() {
            "fit" => choices.fit = message.value.as_int().unwrap_or(0) as usize,
            "notch" => choices.has_notch = message.value.as_bool() == Some(true),
            _ => {}
        }
    }
}

fn hud(world: &World, ui: &mut Ui) {
    let choices = world.resource::<Choices>();
    if choices.has_notch {
        ui.present.monitor.safe_area = NOTCH;
    }
    ui.set_viewport(FITS[choices.fit % FITS.len()].2);

    ui.deck().size(Size::Fill, Size::Fill).fill(Color::hex(0x0d1020));
    let design = ui.deck().name("design").within(Area::Design).size(Size::Fill, Size::Fill);
    design.fill(Color::hex(0x161d36)).border(1.0, BLUE).paint(test_card).with(|ui| {
        for anchor in [Anchor::Top, Anchor::Left, Anchor::Right, Anchor::Bottom] {
            tag(ui, "Design", BLUE).anchor(anchor);
        }
    });
    ui.deck().name("safe").size(Size::Fill, Size::Fill).border(1.0, GREEN).with(|ui| {
        for anchor in [Anchor::TopLeft, Anchor::TopRight, Anchor::BottomLeft, Anchor::BottomRight] {
            tag(ui, "Safe area", GREEN).anchor(anchor);
        }
    });
    controls(ui, choices);

    let (on_screen, at) = (choices.pointer, ui.view().to_hud(choices.pointer));
    ui.deck().size(12.0, 12.0).radius(6.0).border(2.0, AMBER).anchor(Anchor::Center).at(at);
    let words = format_args!("{on_screen:.0} px is {at:.0}");
    ui.label(words)
        .name("pointer")
        .color(AMBER)
        .fill(Color::BLACK)
        .padding_xy(4.0, 0.0)
        .anchor(Anchor::Bottom)
        .at(at)
        .offset(0.0, -8.0);
}

fn controls(ui: &mut Ui, choices: &Choices) {
    ui.panel().anchor(Anchor::Center).stretch().with(|ui| {
        ui.row().with(|ui| {
            for (fit, (name, key, _)) in FITS.into_iter().enumerate() {
                let chosen = Style::new().fill(Color::hex(0x2f6fc0));
                let style = if fit == choices.fit { chosen } else { Style::new() };
                ui.button(name).style(style).sends_with("fit", fit as u32).shortcut(key);
            }
        });
        ui.toggle("Notch", choices.has_notch).sends("notch").shortcut(Key::N);
        let scale = ui.view().scale();
        ui.label(format_args!("Scale {:.2} × {:.2}", scale.x, scale.y)).align(Anchor::Center);
    });
}

#[track_caller]
fn tag<'a, 'p>(ui: &'a mut Ui<'_, 'p>, text: &str, color: Color) -> Node<'a, 'p> {
    ui.label(text).padding_xy(6.0, 2.0).fill(color).color(Color::BLACK)
}

/// Squares and a circle, which show cropping and stretching.
fn test_card(canvas: &mut Canvas) {
    for cell in (0..16 * 9).map(|n| ivec2(n % 16, n / 16)) {
        if (cell.x + cell.y) % 2 == 0 {
            let min = cell.as_vec2() * 40.0;
            canvas.fill(Rect { min, max: min + 40.0 }, 0.0, BLUE.opacity(0.06));
        }
    }
    canvas.draw(Shape::circle(150.0).stroke(2.0, BLUE), DESIGN / 2.0);
}

#[test]
fn each_fit_places_the_design_and_converts_the_pointer() {
    let rect = |x, y, right, bottom| Rect { min: vec2(x, y), max: vec2(right, bottom) };
    let mut test = HudHarness::new(game());
    // The notch leaves 1280 by 1080, which is 2 by 3 designs.
    test.resize(vec2(1360.0, 1110.0));
    test.input(InputEvent::MouseMove(vec2(260.0, 300.0)));
    assert_eq!(test.rect("safe"), rect(60.0, 0.0, 1340.0, 1080.0));
    assert_eq!(test.rect("design"), rect(60.0, 180.0, 1340.0, 900.0));
    assert_eq!(test.text("pointer"), "[260, 300] px is [100, 60]");

    test.press(Key::Digit3);
    assert_eq!(test.rect("design"), test.rect("safe"));
    assert_eq!(test.text("pointer"), "[260, 300] px is [100, 100]");

    test.press(Key::Digit2);
    test.resize(vec2(1360.0, 1080.0));
    assert_eq!(test.rect("design"), rect(-280.0, 0.0, 1640.0, 1080.0));
    assert_eq!(test.text("pointer"), "[260, 300] px is [180, 100]");

    test.click("Notch");
    assert_eq!(test.rect("safe").size().round(), vec2(1360.0, 1080.0));
}
