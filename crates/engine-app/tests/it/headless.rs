//! Runs with no window and no GPU.

use std::sync::Arc;
use std::thread;

use engine_app::App;
use engine_core::*;

use crate::program::{outcome, program, scatter, summary};

#[test]
fn it_runs_exactly_the_ticks_asked_for_and_presents_nothing() {
    let game = program(|args| {
        App::new(scatter().present(|_, _| panic!("a frame was presented"))).args(args).run()
    });
    for ticks in [0, 1, 1000] {
        let outcome = game.run(&format!("--headless --ticks {ticks}"));
        assert_eq!(outcome.last_line(), summary(scatter(), ticks));
        assert_eq!(outcome.err, "");
    }
}

#[test]
fn a_game_that_stops_itself_ends_the_run_there() {
    let game = program(|args| {
        let game = scatter().system(Phase::Late, |_, ctx| {
            if ctx.time.tick() == 17 {
                ctx.stop();
            }
        });
        App::new(game).args(args).run()
    });
    for arguments in ["--headless", "--headless --ticks 100"] {
        assert!(game.run(arguments).last_line().starts_with("tick=17 hash="));
    }
}

#[test]
fn the_bot_plays_only_when_asked() {
    let game = program(|args| {
        let game = scatter().bot(|_, bot| bot.hold_if(Key::Escape, bot.time.tick() == 4));
        let game = game.system(Phase::Input, |_, ctx| {
            if ctx.input.pressed(Key::Escape) {
                ctx.stop();
            }
        });
        App::new(game).args(args).run()
    });
    assert!(game.run("--headless --ticks 9 --bot").last_line().starts_with("tick=5 "));
    assert!(game.run("--headless --ticks 9").last_line().starts_with("tick=9 "));
}

/// Answers only when waited for, as a very slow disk would seem to.
struct Slow(Vec<AssetId>);

impl AssetSource for Slow {
    fn request(&mut self, id: AssetId, _: &str) {
        self.0.push(id);
    }

    fn next(&mut self, wait: bool) -> Option<(AssetId, Result<Asset, String>)> {
        let image = Arc::new(Image::from_rgba(1, 1, vec![255; 4]).unwrap());
        self.0.pop_if(|_| wait).map(|id| (id, Ok(Asset::shared(image))))
    }
}

#[test]
fn an_asset_arrives_in_the_tick_after_it_is_asked_for() {
    let game = program(|args| {
        let game = Game::new("Patient").system(Phase::Update, |_, ctx| {
            if ctx.time.tick() >= 3 {
                let id = ctx.assets.id("slow.png");
                if ctx.assets.state(id) != AssetState::Loading {
                    ctx.stop();
                }
            }
        });
        App::new(game).assets(Slow(Vec::new())).args(args).run()
    });
    assert!(game.run("--headless --ticks 100").last_line().starts_with("tick=4 "));
}

#[cfg(feature = "assets")]
#[test]
fn a_missing_file_is_reported_and_the_game_goes_on() {
    let game = program(|args| {
        App::new(scatter().on_start(|_, ctx| _ = ctx.assets.id("absent.png"))).args(args).run()
    });
    let outcome = game.run("--headless --ticks 5");
    assert_eq!(outcome.last_line(), summary(scatter(), 5));
    assert_eq!(outcome.err.lines().filter(|line| line.contains("absent.png")).count(), 1);
}

#[test]
fn faults_and_logs_go_to_standard_error_once() {
    let game = program(|args| {
        let game = scatter().on_start(|_, _| tracing::info!("mines laid"));
        let game = game.system(Phase::Update, |_, ctx| {
            if ctx.time.tick() >= 2 {
                tracing::warn!(target: "mines", left = 3, "running low");
                ctx.faults.report("the map has no exit");
            }
        });
        App::new(game).args(args).run()
    });
    let with_level = |level| outcome(game.command("--headless --ticks 9").env("ENGINE_LOG", level));
    let fault = "error at tick 2: the map has no exit\n";
    assert_eq!(with_level("").err, format!("warn from mines: running low left=3\n{fault}"));
    assert_eq!(with_level("off").err, fault);
    assert!(with_level("info").err.contains("mines laid"));
    with_level("loud").assert_refused(&["ENGINE_LOG", "loud", "debug"]);
}

#[test]
fn a_panic_in_a_system_ends_the_run_with_its_message() {
    let game = program(|args| {
        App::new(scatter().system(Phase::Late, |_, _| panic!("out of cheese"))).args(args).run()
    });
    let outcome = game.run("--headless --ticks 5");
    assert!(outcome.status == Some(101) && outcome.err.contains("out of cheese"), "{outcome:#?}");
}

#[test]
fn another_thread_steps_and_resumes_a_paused_run() {
    let game = program(|args| {
        let app = App::new(scatter()).setup(|game_loop| {
            game_loop.pause();
            let handle = game_loop.handle();
            thread::spawn(move || {
                for tick in 1..=3 {
                    handle.step();
                    while handle.status().tick < tick {
                        thread::yield_now();
                    }
                    println!("stepped to {}", handle.status().tick);
                }
                handle.resume();
            });
        });
        app.args(args).run()
    });
    let outcome = game.run("--headless --ticks 50");
    assert!(outcome.out.contains("stepped to 1\nstepped to 2\nstepped to 3\n"), "{outcome:#?}");
    assert_eq!(outcome.last_line(), summary(scatter(), 50));
}

#[cfg(feature = "assets")]
#[test]
fn the_warning_of_a_load_from_before_the_run_is_shown_once() {
    let game = program(|args| {
        let assets = engine_assets::Assets::new().with_bytes("a.odd", &b"?"[..]);
        let assets = assets.with_loader(".odd", |file| {
            file.warn(None, "it is odd.");
            file.warn(None, "the log drops only a line that repeats the last.");
            Ok(())
        });
        let _held = assets.load::<()>("a.odd").wait()?;
        let game = Game::new("Early").system(Phase::Update, |_, ctx| match ctx.time.tick() % 3 {
            0 => ctx.assets.release("level"),
            _ => ctx.assets.hold("level", ["a.odd"]),
        });
        App::new(game).assets(assets).args(args).run()
    });
    assert_eq!(game.run("--headless --ticks 9").err.matches("it is odd.").count(), 1);
}
