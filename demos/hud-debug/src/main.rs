//! A HUD under its debug view. Point at a node for its size and its line, and F2 hides it all.
use engine_core::*;
use engine_hud::*;

/// The game has no use for these, so they are in the store and not in the world.
struct Spacing {
    margin: f32,
    gap: f32,
}

fn main() -> Result<(), engine_app::Error> {
    engine_app::App::new(game()).run()
}

fn game() -> Game {
    Game::new("HUD debugging")
        .screen_size(960, 540)
        .background(Color::hex(0x0d1020))
        .plugin(Hud::new(Viewport::contain(vec2(800.0, 540.0)).portrait(vec2(480.0, 720.0)), hud))
        .plugin(HudDebug::on_key(Key::F2))
}

fn hud(_: &World, ui: &mut Ui) {
    if ui.present.store.get::<Spacing>().is_none() {
        ui.present.store.insert(Spacing { margin: 24.0, gap: 16.0 });
        ui.present.store.insert(HudDebug::ALL);
    }
    let Some(&Spacing { mut margin, mut gap }) = ui.present.store.get() else { return };

    ui.panel().name("vitals").anchor(Anchor::TopLeft).margin(margin).width(220.0).gap(gap).with(
        |ui| {
            ui.bar(0.8, Color::hex(0xff5470)).name("health").height(24.0);
            ui.bar(0.45, Color::hex(0x4da3ff)).name("mana").height(24.0);
        },
    );
    ui.panel().name("score").anchor(Anchor::TopRight).margin(margin).with(|ui| {
        ui.heading("12,400");
    });
    let tray = ui.panel().name("tray").anchor(Anchor::Bottom).margin(margin);
    tray.row().width(Size::Percent(80.0)).gap(gap).with(|ui| {
        ui.button("90").name("fixed").size(90.0, 60.0);
        ui.button("Fill").name("one share").size(Size::Fill, 60.0);
        ui.button("Share(2)").name("two shares").size(Size::Share(2.0), 60.0);
    });

    let mut view = *ui.present.store.get_or_default::<HudDebug>();
    let controls = ui.panel().name("controls").anchor(Anchor::Center).offset(0.0, -10.0);
    controls.width(300.0).gap(0.0).stretch().with(|ui| {
        view.frames ^= ui.toggle("Frames", view.frames).clicked();
        view.anchors ^= ui.toggle("Anchors", view.anchors).clicked();
        view.labels ^= ui.toggle("Labels", view.labels).clicked();
        margin = ui.slider("Margin", margin, 0.0..=48.0).step(1.0).changed().unwrap_or(margin);
        gap = ui.slider("Gap", gap, 0.0..=48.0).step(1.0).changed().unwrap_or(gap);
    });
    ui.present.store.insert(view);
    ui.present.store.insert(Spacing { margin, gap });
}

#[test]
fn its_controls_change_the_view_and_the_layout() {
    let mut test = HudHarness::new(game());
    let is_labelled = |test: &HudHarness| {
        let mut drawn = test.frame().canvas.iter();
        drawn.any(|it| matches!(&it.what, Drawable::Text(text) if text.content == "tray"))
    };
    assert!(is_labelled(&test));
    test.click("Labels");
    assert!(!is_labelled(&test));

    assert_eq!(test.rect("vitals").min, vec2(24.0, 24.0));
    let slider = test.rect("Margin");
    test.input(InputEvent::MouseMove(vec2(slider.max.x - 1.0, slider.center().y)));
    test.press(MouseButton::Left);
    assert_eq!(test.rect("vitals").min, vec2(48.0, 48.0));
}
