//! A bench for the synthesiser: choose a preset, shape it, and copy the line that makes it.

mod panel;
mod patch;

use engine_audio::*;
use engine_core::*;
use engine_hud::{Hud, Theme, Viewport};
use serde::{Deserialize, Serialize};

use crate::patch::{DIALS, Patch};

/// A slider that has rested for so many ticks is heard.
const REST: u64 = 8;

#[derive(Clone, Default, Serialize, Deserialize)]
struct Bench {
    patch: Patch,
    /// The tick at which the sound starts, or last did.
    plays_at: u64,
    has_music: bool,
}

fn main() -> Result<(), engine_app::Error> {
    engine_app::App::new(game()).run()
}

fn game() -> Game {
    let theme = Theme::default().accent(Color::hex(0x5ce1a6)).text_size(16.0);
    Game::new("Synth")
        .screen_size(1100, 680)
        .background(Color::hex(0x0d1020))
        .asset("tune", tune())
        .register::<Bench>("synth.bench")
        .resource(Bench { plays_at: 1, ..Bench::default() })
        .plugin(Hud::new(Viewport::contain(vec2(1100.0, 680.0)), panel::declare).theme(theme))
        .system(Phase::Input, obey)
        .system(Phase::Update, sound)
}

fn tune() -> Tune {
    let bass = "D2 - . D2 . . D3 . | Bb1 - . Bb1 . . F2 . |
                F2 - . F2 . . A2 . | C2  - . C2  . . E2 .";
    let chords = "D3+F3+A3 - - - - - - - | D3+F3+Bb3 - - - - - - - |
                  C3+F3+A3 - - - - - - - | C3+E3+G3  - - - - - - -";
    let melody = "A4 . D5 . F5 - E5 D5 | F5 - . D5 . . Bb4 . |
                  A4 . C5 . F5 - G5 A5 | G5 - . E5 . . C5  .";
    Tune::new(112.0)
        .track(Synth::kick(), "x . . . . . x . | . . x . . . . .")
        .track(Synth::snare().volume(0.6), ". . . . x . . .")
        .track(Synth::hat().pan(0.4), "x . x . x . x x")
        .track(Synth::bass(), bass)
        .track(Synth::pad().volume(0.6), chords)
        .track(Synth::pluck().echo(0.4, 0.3).pan(-0.3), melody)
}

fn obey(world: &mut World, ctx: &mut Ctx) {
    let (bench, now) = (world.resource_mut::<Bench>(), ctx.time.tick());
    for Message { name, value, .. } in ctx.messages {
        let index = value.as_int().unwrap_or(0) as usize;
        bench.plays_at = match name.as_str() {
            "music" => {
                bench.has_music = value.as_bool() == Some(true);
                continue;
            }
            "play" => now,
            "preset" => {
                bench.patch = Patch::of(index);
                now
            }
            "wave" => {
                bench.patch.wave = Some(index);
                now
            }
            name => {
                let Some(dial) = DIALS.iter().position(|dial| dial.name == name) else { continue };
                bench.patch.turn(dial, value.as_float().unwrap_or(0.0) as f32);
                now + REST
            }
        };
    }
}

fn sound(world: &mut World, ctx: &mut Ctx) {
    let bench = world.resource::<Bench>();
    if bench.plays_at == ctx.time.tick() {
        ctx.play(Play::new(bench.patch.build().0).key("bench"));
    }
    let music = if bench.has_music { Music::new("tune").volume(0.6) } else { Music::stop() };
    ctx.music(music.fade(0.5));
}

#[cfg(test)]
mod tests {
    use engine_hud::HudHarness;

    use super::*;

    #[test]
    fn a_click_on_a_preset_and_one_on_a_slider_change_the_line() {
        let mut test = HudHarness::new(game());
        test.click("laser");
        assert_eq!(test.text("line"), "Synth::laser()");
        let slider = test.rect("drive");
        test.input(InputEvent::MouseMove(vec2(slider.max.x - 2.0, slider.center().y)));
        test.press(MouseButton::Left);
        test.click("Noise");
        assert_eq!(test.text("line"), "Synth::laser().wave(Wave::Noise).drive(1.0)");
    }

    #[test]
    fn what_is_heard_is_the_preset_and_then_the_tune() {
        let (mut test, mut mixer) = (Harness::new(game()), Mixer::offline(48_000));
        mixer.record(&mut test, 30);
        let heard = mixer.record(test.dispatch(Message::new("preset").with(1)), 30);
        let coin = Synth::coin().render().unwrap();
        assert!((heard.peak() - coin.peak()).abs() < 1e-6);
        assert_eq!(mixer.record(&mut test, 10).peak(), 0.0);
        assert!(mixer.record(test.dispatch(Message::new("music").with(true)), 60).peak() > 0.1);
    }

    #[test]
    fn every_preset_is_valid_with_all_its_sliders_at_either_end() {
        for (preset, end) in (0..Synth::presets().count()).flat_map(|it| [(it, 0.0), (it, 1.0)]) {
            let mut patch = Patch::of(preset);
            (0..DIALS.len()).for_each(|dial| patch.turn(dial, end));
            assert_eq!(patch.build().0.check(), Ok(()));
        }
    }
}
