//! A game and how to host it.

use std::ffi::OsString;
use std::fmt;

use engine_core::{AssetSource, Frame, Game, GameLoop};

use crate::command_line::{self, Flags};
use crate::run::Run;
use crate::session::Session;
use crate::sound::Sound;
use crate::{Args, Error, console};

/// How long `--wav` runs without `--ticks`.
const WAV_SECONDS: u64 = 5;

type Setup = Box<dyn FnOnce(&mut GameLoop)>;

/// Runs a [`Game`]: in a window, or as the standard flags say.
///
/// | Flag | Meaning |
/// |---|---|
/// | `--headless` | No window: tick at full speed, then print `tick=N hash=HEX` |
/// | `--ticks N` | Stop after N ticks |
/// | `--seed S`, `--size WxH` | The seed of the random numbers; the logical size of the screen |
/// | `--screenshot F.png`, `--gif F.gif` | Run headless, and draw the last frame or the whole run |
/// | `--wav F.wav`, `--mute` | Run headless and write the sound; play none |
/// | `--bot` | Let the game's scripted player play |
/// | `--inspect` | Open the inspector at the start, with the `inspector` feature |
/// | `--record F`, `--replay F` | Write a replay of the run, or play one |
/// | `--resume F` | Record, and at the next start fast-forward to where the run ended |
/// | `--save F`, `--load F` | Save the game at the end of the run, or start from a save |
/// | `--data DIR` | Keep the game's stored documents in this folder |
///
/// ```
/// # use engine_app::App;
/// # use engine_core::Game;
/// App::new(Game::new("Idle")).args(["--headless", "--ticks", "60"]).run()?;
/// # Ok::<(), engine_app::Error>(())
/// ```
#[must_use = "nothing happens until `run` is called"]
pub struct App {
    game: Game,
    args: Option<Args>,
    usage: String,
    fullscreen: bool,
    has_fresh_seed: bool,
    setups: Vec<Setup>,
    #[cfg(feature = "inspector")]
    inspector: crate::Inspector,
}

impl App {
    /// Whether a menu should offer to quit. A page has nowhere to go, and on iOS it looks like a
    /// crash. It differs by platform, so only presentation may read it.
    pub const CAN_QUIT: bool = !cfg!(any(target_family = "wasm", target_os = "ios"));

    /// A host for `game`. With the `assets` feature it loads from the `assets/` folder of the crate
    /// that calls this.
    #[track_caller]
    pub fn new(game: Game) -> Self {
        #[cfg(target_family = "wasm")]
        crate::browser::page::catch_panics();
        let setups = vec![
            #[cfg(feature = "assets")]
            load_from(engine_assets::Assets::new()),
        ];
        Self {
            game,
            args: None,
            usage: String::new(),
            fullscreen: false,
            has_fresh_seed: false,
            setups,
            #[cfg(feature = "inspector")]
            inspector: crate::Inspector::new(),
        }
    }

    /// Loads assets from this source instead.
    pub fn assets(mut self, source: impl AssetSource + 'static) -> Self {
        self.setups.push(load_from(source));
        self
    }

    /// Reads the flags from `args`, without the program's name, instead of from the command line.
    /// A game with arguments of its own takes them out of an [`Args`], and passes the rest here.
    pub fn args(self, args: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        Self { args: Some(args.into_iter().collect()), ..self }
    }

    /// Sets the text that `--help` prints above the standard flags.
    pub fn usage(self, usage: impl Into<String>) -> Self {
        Self { usage: usage.into(), ..self }
    }

    /// Sets whether the window starts in fullscreen. See [`Fullscreen`](crate::Fullscreen).
    pub fn fullscreen(self, fullscreen: bool) -> Self {
        Self { fullscreen, ..self }
    }

    /// Gives each run in a window or a page another seed, so that no two deal the same cards. A
    /// recording holds it. `--seed`, a headless run, a connected game and one that is swapped in
    /// keep to their own. A save goes on with the numbers that it had, but chunks that were stored
    /// without one would not fit the next run's terrain.
    pub fn fresh_seed(self) -> Self {
        Self { has_fresh_seed: true, ..self }
    }

    /// Changes the inspector's settings. A game has the inspector without this.
    #[cfg(feature = "inspector")]
    pub fn inspector(self, inspector: crate::Inspector) -> Self {
        Self { inspector, ..self }
    }

    /// Sets how gamepads are read at the start.
    pub fn gamepads(self, settings: crate::Gamepads) -> Self {
        Self { game: self.game.attach(settings), ..self }
    }

    /// Calls `setup` with the loop, after the start systems and before the first tick. A tool
    /// takes the loop's handle here, to pause, step or swap the game from another thread.
    ///
    /// ```
    /// # use engine_app::App;
    /// # use engine_core::Game;
    /// let app = App::new(Game::new("Remote")).setup(|game_loop| {
    ///     let handle = game_loop.handle();
    ///     std::thread::spawn(move || handle.stop());
    /// });
    /// app.args(["--headless"]).run()?;
    /// # Ok::<(), engine_app::Error>(())
    /// ```
    pub fn setup(mut self, setup: impl FnOnce(&mut GameLoop) + 'static) -> Self {
        self.setups.push(Box::new(setup));
        self
    }

    /// Runs the game until it stops or its window is closed. A program can open a window only
    /// once, and on macOS only from its main thread. In a browser this returns at once, and the
    /// game plays on in the page, which also shows any error.
    ///
    /// # Panics
    /// If one of the game's systems does. The window is closed first, and the replay that reproduces
    /// the panic is written out and its path printed.
    pub fn run(self) -> Result<(), Error> {
        let outcome = self.obey_flags();
        #[cfg(target_family = "wasm")]
        outcome.as_ref().err().into_iter().for_each(crate::browser::page::show_error);
        outcome
    }

    /// Sends the engine's logs to standard error, as [`App::run`] does, for a program that runs no
    /// `App`, such as a server. It does nothing if the program has a `tracing` subscriber of its own.
    ///
    /// # Errors
    /// If `ENGINE_LOG` names no level.
    pub fn show_logs() -> Result<(), Error> {
        console::show_logs()
    }

    fn obey_flags(mut self) -> Result<(), Error> {
        let mut args = self.args.take().unwrap_or_else(Args::from_env);
        if args.flag("--help") | args.flag("-h") {
            console::print(command_line::help(self.game.name(), &self.usage));
            return Ok(());
        }
        let mut flags = Flags::parse(args)?;
        console::show_logs()?;
        #[cfg(all(target_family = "wasm", feature = "render-2d"))]
        if !flags.headless {
            return crate::browser::run(self, flags);
        }

        let fullscreen = self.is_fullscreen();
        let mut run = self.start(&mut flags)?;
        if flags.draws() {
            return draw(run, &flags, fullscreen);
        }
        if flags.ticks.is_none() && flags.files.replay.is_none() {
            tracing::warn!("without --ticks, this runs until the game stops itself.");
        }
        let mut frame = Frame::default();
        crate::headless::run(&mut run, flags.ticks.unwrap_or(u64::MAX), &mut |game_loop| {
            // Present systems play sounds too.
            if flags.wav.is_some() {
                game_loop.present(&mut frame);
            }
            Ok(())
        })?;
        run.finish(true)
    }

    #[cfg(all(target_family = "wasm", feature = "render-2d"))]
    pub(crate) fn identity(&self) -> engine_core::Identity {
        self.game.identity()
    }

    pub(crate) fn is_fullscreen(&self) -> bool {
        self.fullscreen
    }

    /// Brings the game to just before its first tick.
    pub(crate) fn start(self, flags: &mut Flags) -> Result<Run, Error> {
        let Self { mut game, setups, has_fresh_seed, .. } = self;
        if has_fresh_seed && !flags.headless && !game.is_connected() {
            game = game.seed(any_seed());
        }
        let sound = Sound::open(flags)?;
        // It comes first, so that it sees a start system panic.
        let (session, game) = Session::open(flags, flags.apply(game)?)?;
        let mut run = Run::new(session, GameLoop::new(game)?, sound);
        #[cfg(feature = "inspector")]
        run.inspect(self.inspector, flags)?;
        let Run { session, game_loop, .. } = &mut run;
        if flags.bot {
            game_loop.enable_bot();
        }
        game_loop.wait_for_assets(flags.headless);
        game_loop.start();
        setups.into_iter().for_each(|setup| setup(game_loop));
        if !flags.headless && flags.files.is_unrecorded() {
            game_loop.watch_assets();
        }
        let started = session.start(flags, game_loop);
        console::show_faults(game_loop);
        started?;

        if flags.wav.is_some() && flags.files.replay.is_none() {
            let tick_rate = game_loop.simulation().time().tick_rate();
            flags.ticks.get_or_insert(WAV_SECONDS * u64::from(tick_rate));
        }
        Ok(run)
    }
}

fn any_seed() -> u64 {
    #[cfg(target_family = "wasm")]
    return js_sys::Math::random().to_bits();
    #[cfg(not(target_family = "wasm"))]
    std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ())
}

fn load_from(source: impl AssetSource + 'static) -> Setup {
    Box::new(|game_loop| game_loop.set_asset_source(source))
}

#[cfg(all(feature = "render-2d", not(target_family = "wasm")))]
fn draw(mut run: Run, flags: &Flags, fullscreen: bool) -> Result<(), Error> {
    crate::gpu::quiet_mesa();
    crate::gpu::connect(&mut run.game_loop);
    if flags.headless {
        crate::capture::run(run, flags)
    } else {
        crate::window::run(run, flags, fullscreen)
    }
}

#[cfg(any(not(feature = "render-2d"), target_family = "wasm"))]
fn draw(_: Run, _: &Flags, _fullscreen: bool) -> Result<(), Error> {
    Err(Error::new(
        "this program cannot draw: it was built without engine-app's `render-2d` feature. Run it \
         with --headless and no --screenshot or --gif, or build it with that feature.",
    ))
}

impl fmt::Debug for App {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("App").field("game", &self.game).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fresh_seed_is_for_a_window_with_no_seed_flag() {
        let data = std::env::temp_dir().join(format!("engine-app-seed-{}", std::process::id()));
        let seed = |more: &[&str]| {
            let folder = ["--data", data.to_str().unwrap()];
            let folder = if cfg!(feature = "save") { &folder[..] } else { &[] };
            let mut flags =
                Flags::parse([&["--mute"], folder, more].concat().iter().collect()).unwrap();
            let run = App::new(Game::new("Dice").seed(5)).fresh_seed().start(&mut flags).unwrap();
            run.game_loop.simulation().identity().seed
        };
        assert_ne!(seed(&[]), seed(&[]));
        assert_eq!([seed(&["--headless"]), seed(&["--seed", "9"])], [5, 9]);
        _ = std::fs::remove_dir_all(&data);
    }
}
