//! `--screenshot` and `--gif`.

use std::fs::{self, File};
use std::io::BufReader;

use engine_app::App;
use engine_core::*;

use crate::folder::Folder;
use crate::program::{program, scatter};

type Rgb = [u8; 3];

const BACKGROUND: Rgb = [10, 20, 30];
const SQUARE: Rgb = [250, 130, 40];

/// A square of 8 pixels, whose top left is at (`tick`, 4).
fn slider() -> Game {
    let color = |[r, g, b]: Rgb| Color::rgb(r, g, b);
    let square = Shape::rect(Vec2::splat(8.0)).fill(color(SQUARE));
    Game::new("Slider")
        .screen_size(100, 16)
        .background(color(BACKGROUND))
        .on_start(move |world, _| _ = world.spawn((Position(vec2(4.0, 8.0)), square.clone())))
        .system(Phase::Update, |world, _| world.query::<&mut Position>().for_each(|at| at.x += 1.0))
}

fn slider_at(tick: usize, width: usize, height: usize) -> Vec<Rgb> {
    let inside = |x, y| (tick..tick + 8).contains(&x) && (4..12).contains(&y);
    let color = |index| if inside(index % width, index / width) { SQUARE } else { BACKGROUND };
    (0..width * height).map(color).collect()
}

impl Folder {
    pub(crate) fn png(&self, name: &str) -> (usize, Vec<Rgb>) {
        let file = BufReader::new(File::open(self.0.join(name)).unwrap());
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        (reader.next_frame(&mut bytes).unwrap().width as usize, bytes.as_chunks().0.to_vec())
    }

    /// What a viewer shows after each frame, and for how many hundredths of a second.
    fn gif(&self, name: &str) -> Vec<(Vec<Rgb>, u16)> {
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let mut decoder = options.read_info(File::open(self.0.join(name)).unwrap()).unwrap();
        let width = usize::from(decoder.width());
        let (mut shown, mut frames) = (vec![[0; 3]; width * usize::from(decoder.height())], vec![]);
        while let Some(frame) = decoder.read_next_frame().unwrap() {
            let [left, top, span] = [frame.left, frame.top, frame.width].map(usize::from);
            for (index, &[r, g, b, alpha]) in frame.buffer.as_chunks().0.iter().enumerate() {
                if alpha > 0 {
                    shown[(top + index / span) * width + left + index % span] = [r, g, b];
                }
            }
            frames.push((shown.clone(), frame.delay));
        }
        frames
    }
}

#[test]
#[ignore = "needs a GPU"]
fn a_screenshot_shows_the_last_tick_at_any_size() {
    let game = program(|args| App::new(slider()).args(args).run());
    let folder = Folder::new("screenshot");
    let cases = [("--ticks 30", 30, 100, 16), ("", 1, 33, 17), ("--ticks 0", 0, 1, 1)];
    for (ticks, tick, width, height) in cases {
        let arguments = format!("{ticks} --screenshot a.png --size {width}x{height}");
        assert!(
            folder.run(&game, &arguments, &[]).last_line().starts_with(&format!("tick={tick} "))
        );
        assert!(folder.png("a.png") == (width, slider_at(tick, width, height)), "{arguments}");
    }
    assert_eq!(folder.names(), ["a.png"]);
}

#[cfg(feature = "assets")]
#[test]
#[ignore = "needs a GPU and fonts-dejavu-core"]
fn the_first_picture_has_a_font_that_only_a_present_system_asks_for() {
    let game = program(|args| {
        let game = Game::new("Sign").screen_size(100, 1).present(|_, present| {
            let font = present.assets.id("DejaVuSansMono.ttf");
            let width = present.measure(&Text::new("i").size(2048.0).font(font)).x;
            // Each of its glyphs is 1,233 units wide, and its em is 2,048.
            present.draw(Shape::rect(vec2(width - 1200.0, 2.0) * 2.0), Vec2::ZERO);
        });
        let fonts = engine_assets::Assets::in_folder("/usr/share/fonts/truetype/dejavu");
        App::new(game).assets(fonts).args(args).run()
    });
    let folder = Folder::new("font");
    folder.run(&game, "--screenshot a.png", &[]).last_line();
    assert_eq!(folder.png("a.png").1.iter().filter(|&&it| it == [255; 3]).count(), 33);
}

#[test]
#[ignore = "needs a GPU"]
fn a_picture_that_is_read_back_in_bands_has_every_row_in_its_place() {
    let game = program(|args| {
        let game = Game::new("Ruler").screen_size(2048, 1100).present(|_, present| {
            for y in 0..1100_u16 {
                let [high, low] = y.to_be_bytes();
                let line = Shape::rect(vec2(8.0, 1.0)).fill(Color::rgb(high, low, 0));
                present.draw(line, vec2(2044.0, f32::from(y) + 0.5));
            }
        });
        App::new(game).args(args).run()
    });
    let folder = Folder::new("bands");
    folder.run(&game, "--screenshot a.png", &[]).last_line();
    let (width, pixels) = folder.png("a.png");
    let marks = pixels.chunks(width).map(|row| u16::from_be_bytes([row[2044][0], row[2044][1]]));
    assert_eq!(Vec::from_iter(marks), Vec::from_iter(0..1100));
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs a GPU"]
fn headless_screenshot_and_gif_runs_print_the_same_hash_on_gl_and_vulkan() {
    use crate::program::summary;

    let game = program(|args| App::new(scatter()).args(args).run());
    let (folder, expected) = (Folder::new("hash"), summary(scatter().seed(5), 40));
    assert_eq!(game.run("--headless --seed 5 --ticks 40").last_line(), expected);
    for backend in ["gl", "vulkan"] {
        for picture in ["--screenshot a.png", "--gif a.gif"] {
            let variables = [("WGPU_BACKEND", backend), ("ENGINE_LOG", "info")];
            let outcome = folder.run(&game, &format!("--seed 5 --ticks 40 {picture}"), &variables);
            assert_eq!(outcome.last_line(), expected);
            assert!(outcome.err.contains(&format!(" on {backend}\n")), "{}", outcome.err);
        }
    }
}

#[test]
#[ignore = "needs a GPU"]
fn a_gif_shows_every_second_tick_exactly_and_lasts_as_long_as_the_run() {
    let game = program(|args| App::new(slider()).args(args).run());
    let folder = Folder::new("gif");
    folder.run(&game, "--gif a.gif --ticks 60", &[]).last_line();
    let frames = folder.gif("a.gif");
    assert_eq!((frames.len(), frames.iter().map(|frame| frame.1).sum()), (30, 100));
    for (index, (pixels, delay)) in frames.iter().enumerate() {
        assert!(*pixels == slider_at(1 + 2 * index, 100, 16), "frame {index}");
        assert!((3..=4).contains(delay));
    }

    // The square has gone by tick 101, and the rest of the 5 seconds is one frame.
    folder.run(&game, "--gif a.gif", &[]).last_line();
    let frames = folder.gif("a.gif");
    assert_eq!((frames.len(), frames.iter().map(|frame| frame.1).sum()), (51, 500));

    folder.run(&game, "--gif a.gif --ticks 0", &[]).last_line();
    assert!(folder.gif("a.gif") == [(slider_at(0, 100, 16), 2)]);
}

/// Squares of 2 pixels in random colours, new in each frame, over the top left 48×48.
fn confetti() -> Game {
    Game::new("Confetti").screen_size(64, 48).background(Color::rgb(10, 20, 30)).present(
        |_, present| {
            for index in 0..24 * 24 {
                let color =
                    Color::hsv(present.rng.range(0.0..1.0), 0.8, present.rng.range(0.3..1.0));
                let at = uvec2(index % 24, index / 24).as_vec2() * 2.0 + 1.0;
                present.draw(Shape::rect(Vec2::splat(2.0)).fill(color), at);
            }
        },
    )
}

#[test]
#[ignore = "needs a GPU"]
fn a_gif_of_too_many_colours_stays_close_and_keeps_its_background_exact() {
    let game = program(|args| App::new(confetti()).args(args).run());
    let folder = Folder::new("colours");
    folder.run(&game, "--gif a.gif --screenshot a.png --ticks 1", &[]).last_line();
    let (exact, shown) = (folder.png("a.png").1, folder.gif("a.gif").remove(0).0);
    assert!(std::collections::BTreeSet::from_iter(&exact).len() > 256);
    for (exact, shown) in exact.iter().zip(&shown) {
        // An even grid of 6×6×6 colours would be within 26.
        let allowed = if *exact == BACKGROUND { 0 } else { 26 };
        assert!(
            exact.iter().zip(shown).all(|(a, b)| a.abs_diff(*b) <= allowed),
            "{exact:?} {shown:?}"
        );
    }
}

#[test]
#[ignore = "needs a GPU"]
fn a_long_gif_takes_no_more_memory_than_a_short_one() {
    let game = program(|args| {
        App::new(confetti()).args(args).run()?;
        println!("{}", crate::HEAP.peak_usage());
        Ok(())
    });
    let folder = Folder::new("long");
    let [(short_peak, short_file), (long_peak, long_file)] = [40, 800].map(|ticks| {
        let outcome = folder.run(&game, &format!("--gif a.gif --ticks {ticks}"), &[]);
        let peak: u64 = outcome.last_line().parse().unwrap();
        (peak, fs::metadata(folder.0.join("a.gif")).unwrap().len())
    });
    let slack = 64 << 10;
    assert!(long_file > short_file + 8 * slack, "too little was written to tell: {long_file}");
    assert!(long_peak < short_peak + slack, "{short_peak} bytes grew to {long_peak}");
}

#[test]
fn a_picture_that_cannot_be_written_is_refused_before_the_run() {
    let game = program(|args| {
        App::new(scatter().system(Phase::Late, |_, _| panic!("a tick ran"))).args(args).run()
    });
    let folder = Folder::new("unwritable");
    fs::create_dir(folder.0.join("taken.gif")).unwrap();
    folder.run(&game, "--screenshot absent/a.png", &[]).assert_refused(&["absent/a.png", "folder"]);
    folder.run(&game, "--screenshot a.png --gif taken.gif", &[]).assert_refused(&["is a folder"]);
    assert_eq!(folder.names(), ["taken.gif"]);
}

#[test]
fn no_usable_gpu_gives_advice_and_leaves_an_older_picture_alone() {
    let game = program(|args| App::new(scatter()).args(args).run());
    let folder = Folder::new("no-gpu");
    fs::write(folder.0.join("a.png"), "older").unwrap();
    let no_driver = [("WGPU_BACKEND", "vulkan"), ("VK_DRIVER_FILES", "absent.json")];
    for variables in [&no_driver[..], &[("WGPU_ADAPTER_NAME", "abacus")]] {
        let outcome = folder.run(&game, "--screenshot a.png", variables);
        outcome.assert_refused(&["no usable GPU", variables[0].0, "graphics driver", "--headless"]);
        folder.run(&game, "--headless --ticks 1", variables).last_line();
    }
    assert_eq!(folder.names(), ["a.png"]);
    assert_eq!(fs::read(folder.0.join("a.png")).unwrap(), b"older");
}

#[cfg(feature = "save")]
#[test]
#[ignore = "needs a GPU"]
fn a_replay_is_drawn_to_its_end_without_ticks() {
    let game = program(|args| App::new(slider()).args(args).run());
    let folder = Folder::new("replay");
    let recorded = folder.run(&game, "--headless --ticks 400 --record r", &[]);
    assert_eq!(folder.run(&game, "--replay r --gif a.gif", &[]).last_line(), recorded.last_line());
    let hundredths: u16 = folder.gif("a.gif").iter().map(|(_, delay)| delay).sum();
    assert_eq!(hundredths, 667);
}
