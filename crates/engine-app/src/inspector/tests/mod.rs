//! The inspector in a loop with no window, driven by keys and clicks.

mod files;
mod panels;
mod timeline;

use std::path::PathBuf;
use std::time::Duration;
use std::{env, fs, process};

use engine_core::*;

use super::Inspector;
use super::controls::Command;
use crate::command_line::Flags;
use crate::run::Run;
use crate::session::{Session, Span};

/// Every key that the game has seen go down or come up, and the tick.
#[derive(Clone, Default)]
struct Heard(Vec<(u64, &'static str)>);

/// Sent to the host by every tick.
struct Beep;

/// Its state depends on every input, on random numbers, and on a resource that has no name.
fn game() -> Game {
    Game::new("Stroll")
        .bindings(Bindings::new().action("hop", Key::Space))
        .resource(0_u64)
        .resource(Heard::default())
        .on_start(|world, _| _ = world.spawn((Position::default(),)))
        .system_named(Phase::Update, "stroll", |world, ctx| {
            let hops = world.resource_mut::<u64>();
            *hops += u64::from(ctx.input.pressed("hop"));
            let pace = ctx.input.axis(Key::Left, Key::Right) + *hops as f32;
            let step = vec2(pace, ctx.rng.range(0.0..1.0)) + ctx.input.mouse();
            world.query::<&mut Position>().into_iter().take(1).for_each(|at| at.0 += step);
            ctx.outbox.send(Beep);
            ctx.count("strolled", 1);
        })
        .bot(|_, bot| bot.hold_if("hop", bot.time.tick() % 20 < 10))
}

/// Each keyframe holds 400 kB in a list.
fn heavy() -> Game {
    game().register::<Vec<u32>>("ballast").resource(vec![0_u32; 100_000])
}

fn listening() -> Game {
    game().system(Phase::Late, |world, ctx| {
        let (input, Heard(heard)) = (ctx.input, world.resource_mut());
        let edges = [
            (input.pressed(Key::Left), "left down"),
            (input.released(Key::Left), "left up"),
            (input.pressed(Key::Right), "right down"),
            (input.released(Key::Right), "right up"),
            (input.pressed("hop"), "hop down"),
            (input.released("hop"), "hop up"),
            (input.pressed(Key::F7), "F7"),
            (input.pressed(Key::F12), "F12"),
            (input.pressed(MouseButton::Left), "click"),
        ];
        heard.extend(edges.iter().filter(|it| it.0).map(|it| (ctx.time.tick(), it.1)));
    })
}

struct Bench {
    run: Run,
    frame: Frame,
}

impl Bench {
    fn new(game: Game, flags: &str) -> Self {
        Self::with(game, flags, Inspector::new())
    }

    /// As `App::run` starts a game for a window. Give it `--data` if it stores anything.
    fn with(game: Game, flags: &str, inspector: Inspector) -> Self {
        let flags = Flags::parse(flags.split_whitespace().collect()).unwrap();
        let (session, game) = Session::open(&flags, game).unwrap();
        let mut run = Run::new(session, GameLoop::new(game).unwrap(), Default::default());
        run.inspect(inspector, &flags).unwrap();
        if flags.bot {
            run.game_loop.enable_bot();
        }
        run.game_loop.start();
        // Storage with no thread answers at the same tick on every run.
        run.session.start(&Flags { headless: true, ..flags }, &mut run.game_loop).unwrap();
        Self { run, frame: Frame::default() }
    }

    /// Lets the time of one tick pass, and fills a frame.
    fn turn(&mut self) {
        self.run.advance(self.run.game_loop.until_next_tick());
        self.run.game_loop.present(&mut self.frame);
    }

    #[track_caller]
    fn play_to(&mut self, tick: u64) {
        for _ in 0..tick - self.tick() + 2 {
            if self.tick() < tick {
                self.turn();
            }
        }
        assert_eq!(self.tick(), tick);
    }

    /// Plays with input that varies, and gives the hash of each tick from the present one on.
    fn romp_to(&mut self, tick: u64) -> Vec<u64> {
        let mut hashes = vec![self.hash()];
        for tick in self.tick() + 1..=tick {
            let key = [Key::Left, Key::Right, Key::Space][tick as usize % 3];
            self.send(if tick % 7 < 3 { InputEvent::KeyDown(key) } else { InputEvent::KeyUp(key) });
            self.send(InputEvent::MouseMove(vec2(tick as f32 % 17.0, 300.0)));
            self.play_to(tick);
            hashes.push(self.hash());
        }
        hashes
    }

    fn send(&self, event: InputEvent) {
        self.run.game_loop.handle().input(event);
    }

    /// No time passes.
    fn press(&mut self, key: Key) {
        self.send(InputEvent::KeyDown(key));
        self.send(InputEvent::KeyUp(key));
        self.settle();
    }

    fn settle(&mut self) {
        for _ in 0..3 {
            self.run.advance(Duration::ZERO);
            self.run.game_loop.present(&mut self.frame);
        }
    }

    fn ask(&mut self, command: Command) {
        self.run.inspector.as_ref().unwrap().controls.lock().ask(command);
        self.settle();
    }

    fn seek(&mut self, tick: u64) {
        self.ask(Command::Seek(tick));
    }

    /// Goes back to a tick, and has the game play on from it.
    fn rewind(&mut self, tick: u64) {
        self.seek(tick);
        assert_eq!(self.tick(), tick);
        self.ask(Command::Toggle);
    }

    fn simulation(&self) -> &Simulation {
        self.run.game_loop.simulation()
    }

    fn tick(&self) -> u64 {
        self.simulation().time().tick()
    }

    fn hash(&self) -> u64 {
        self.simulation().state_hash()
    }

    fn span(&self) -> Span {
        self.run.session.span(self.simulation())
    }

    fn heard_after(&self, tick: u64) -> Vec<&'static str> {
        let Heard(heard) = self.simulation().world().resource();
        heard.iter().filter(|it| it.0 > tick).map(|it| it.1).collect()
    }

    fn finish(self) {
        self.run.finish(false).unwrap();
    }
}

struct Folder(PathBuf);

impl Folder {
    fn new(test: &str) -> Self {
        let path = env::temp_dir().join(format!("inspector-{test}-{}", process::id()));
        fs::create_dir_all(&path).unwrap();
        Self(path)
    }

    fn flag(&self, flag: &str, name: &str) -> String {
        format!("{flag} {} ", self.0.join(name).display())
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        _ = fs::remove_dir_all(&self.0);
    }
}
