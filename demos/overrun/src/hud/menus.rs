//! The title, pause and result screens.

use engine_core::*;
use engine_hud::{Anchor, Size, Ui};

use super::DIM;
use crate::look;
use crate::records::{Records, Settings};
use crate::run::{Run, TICK_RATE};

const WIDTH: f32 = 300.0;

pub(super) fn title(world: &World, ui: &mut Ui) {
    let (records, is_tall) = (world.resource::<Records>(), ui.view().is_portrait());
    let help = match ui.present.last_device() {
        Device::Touch => "Drag to steer. Tap to dash.",
        Device::Pad => "The left stick steers. South dashes.",
        // Most likely a phone, whose first touch will be on Play.
        _ if is_tall => "Drag or WASD to steer. Tap or Space to dash.",
        _ => "WASD or arrows steer. Space dashes.",
    };
    ui.modal().fill(look::SPACE.opacity(0.2)).gap(10.0).with(|ui| {
        let size = if is_tall { 62.0 } else { 104.0 };
        ui.deck().size(size * 5.6, size * 1.15).paint(move |canvas| {
            let (at, word) = (canvas.rect().center(), Text::new("OVERRUN").size(size));
            for (shift, color) in [(0.035, look::HOUND), (-0.035, look::SHIP), (0.0, Color::WHITE)]
            {
                canvas.draw(word.clone().color(color), at + vec2(shift * size, 0.0));
            }
        });
        ui.label("Last sixty seconds. They cannot corner.").color(look::SHIP).text_size(19.0);
        ui.column().width(WIDTH - 60.0).margin(14.0).stretch().with(|ui| {
            ui.button("Play").sends("start").shortcut(PadButton::Start);
            if engine_app::App::CAN_QUIT {
                ui.button("Quit").sends("quit").shortcut(Key::Back);
            }
        });
        ui.label(help).color(DIM).text_size(16.0);
        if let Some(best) = records.scores.first() {
            ui.label(format_args!("Best {}", best.points)).name("best").color(look::NEEDLE);
        }
        if records.are_fleeting {
            ui.label("Scores cannot be saved here.").color(look::HARM).text_size(16.0);
        }
    });
}

pub(super) fn pause(world: &World, ui: &mut Ui) {
    let settings = world.resource::<Settings>();
    ui.dialog().width(WIDTH + 40.0).with(|ui| {
        ui.heading("Paused");
        let resume = ui.button("Resume").sends("resume").shortcut(Key::Escape).shortcut(Key::P);
        resume.shortcut(Key::Back).shortcut(PadButton::Start).shortcut(PadButton::East);
        ui.slider("Music", settings.music, 0.0..=1.0).step(0.1).sends("music");
        ui.slider("Effects", settings.effects, 0.0..=1.0).step(0.1).sends("effects");
        ui.toggle("Shake and flash", settings.shake).sends("shake");
        ui.button("Start again").sends("start");
        ui.button("Title").sends("title");
    });
}

pub(super) fn result(world: &World, ui: &mut Ui, survived: bool) {
    let (run, records) = (Run::of(world), world.resource::<Records>());
    // First, a moment to see how it ended.
    let age = run.age(&ui.present.time) - 1.1;
    if age < 0.0 {
        return;
    }
    ui.dialog().width(WIDTH + 70.0).gap(6.0).fade_in(0.25).with(|ui| {
        let (verdict, color) =
            if survived { ("You lasted", look::SHARD) } else { ("Overrun", look::HOUND) };
        ui.heading(verdict).color(color);
        let counted = run.score as f32 * (age / 0.7).min(1.0);
        ui.label(counted as u32).text_size(54.0).align(Anchor::Center);
        let (seconds, kills) = (run.ticks / TICK_RATE, run.kills);
        let best = if records.place == Some(0) { " · a new best" } else { "" };
        ui.label(format_args!("{seconds} s · {kills} kills{best}"))
            .color(DIM)
            .text_size(16.0)
            .align(Anchor::Center);
        table(ui, records);
        ui.button("Play again").sends("start").shortcut(Key::R).shortcut(PadButton::Start);
        let title = ui.button("Title").sends("title").shortcut(Key::Escape);
        title.shortcut(Key::Back).shortcut(PadButton::East);
    });
}

fn table(ui: &mut Ui, records: &Records) {
    ui.column().padding_xy(0.0, 10.0).gap(3.0).stretch().text_size(16.0).with(|ui| {
        for (place, score) in records.scores.iter().enumerate() {
            let color = if records.place == Some(place) { look::NEEDLE } else { DIM };
            ui.row().color(color).with(|ui| {
                ui.label(place + 1).width(14.0);
                ui.label(if score.name.is_empty() { "—" } else { &score.name }).width(Size::Fill);
                ui.label(score.points);
            });
        }
    });
}
