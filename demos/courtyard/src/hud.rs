//! What the 2D renderer draws over the yard.

use engine_core::*;
use engine_hud::*;

use crate::crates::Tally;

pub(crate) fn show(world: &World, ui: &mut Ui) {
    let Tally { home, all, seconds } = *world.resource();
    ui.panel().anchor(Anchor::TopLeft).margin(16.0).width(300.0).with(|ui| {
        ui.label(format_args!("Crates on the mosaic: {home} of {all}"));
        ui.bar(home as f32 / all as f32, Color::hex(0xe8b84a));
    });
    ui.button("Start again").sends("reset").shortcut(Key::R).anchor(Anchor::TopRight).margin(16.0);
    if home == all {
        ui.panel().anchor(Anchor::Top).margin(16.0).with(|ui| {
            ui.heading(format_args!("Tidy in {seconds:.1} s"));
        });
    }
    if ui.present.last_device() == Device::Touch {
        ui.stick(TouchStick::fixed("move")).anchor(Anchor::BottomLeft).margin(24.0);
        ui.button("Jump")
            .holds("jump")
            .size(110.0, 110.0)
            .radius(55.0)
            .anchor(Anchor::BottomRight)
            .margin(48.0);
    } else {
        ui.panel().anchor(Anchor::Bottom).margin(12.0).with(|ui| {
            ui.label("WASD: run    Space: jump    Drag: look    Click: walk there").text_size(16.0);
        });
    }
}
