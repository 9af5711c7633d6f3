//! A game whose "code" its arguments change, and a folder to run it in.

use std::{fs, process};

use engine_app::{App, Args, Error};
use engine_core::*;
use engine_save::{Autosave, Document, Migrations, Slot};

use crate::folder::Folder;
use crate::program::{Outcome, Program};

/// It walks while Right is held, which its bot does for 10 ticks in each 20. It prints each release
/// of that key, and the last tick's place when it is torn down.
///
/// | Argument | The game |
/// |---|---|
/// | `--stride N`, `--stride-from T` | walks N a tick, from tick T on |
/// | `--name S`, `--version N`, `--map S` | has that name, version or content |
/// | `--autosave` | comes back as it was left |
/// | `--pet`, `--rate N` | has one more named resource, or that tick rate |
/// | `--bad-migration` | is version 2, and panics on a pet of version 1 |
/// | `--launches` | counts its starts in a document |
/// | `--overtaken-by F` | has F copied to `a` as it starts, as if by another run |
/// | `--panic-at T`, `--die-at T` | panics, or ends as if killed; tick 0 is its start |
/// | `--escape-at T`, `--f5-at T`, `--f9-at T` | has a bot that leaves, saves or loads then |
pub(crate) fn walker(mut args: Args) -> Result<(), Error> {
    let mut tick = |name| args.value::<u64>(name);
    let (panic_at, die_at) = (tick("--panic-at")?, tick("--die-at")?);
    let keys = [tick("--escape-at")?, tick("--f5-at")?, tick("--f9-at")?];
    let (stride, from) = (tick("--stride")?.unwrap_or(1), tick("--stride-from")?.unwrap_or(0));
    let mishap = move |_: &mut World, ctx: &mut Ctx| {
        assert_ne!(Some(ctx.time.tick()), panic_at, "out of cheese");
        if Some(ctx.time.tick()) == die_at {
            process::exit(9);
        }
    };
    let mut game = Game::new(args.value("--name")?.unwrap_or(String::from("Walker")))
        .version(args.value("--version")?.unwrap_or(1))
        .content("map", &args.value::<String>("--map")?)
        .screen_size(64, 48)
        .plugin(Report)
        .on_start(|world, ctx| _ = world.spawn((Position(vec2(0.0, ctx.rng.range(0.0..9.0))),)))
        .on_start(mishap)
        .system(Phase::Update, move |world, ctx| {
            let stride = if ctx.time.tick() < from { 1.0 } else { stride as f32 };
            let step = stride * ctx.input.axis(Key::Left, Key::Right);
            world.query::<&mut Position>().for_each(|at| at.x += step);
        })
        .system(Phase::Update, obey_keys)
        .system(Phase::Late, mishap)
        .bot(move |_, bot| {
            bot.hold_if(Key::Right, bot.time.tick() % 20 < 10);
            for (key, at) in [Key::Escape, Key::F5, Key::F9].into_iter().zip(keys) {
                // Held, so that it is not pressed again when a load takes the clock back.
                if at == Some(bot.time.tick() + 1) {
                    bot.hold_if(key, true);
                }
            }
        });
    if args.flag("--pet") {
        game = game.register::<u8>("pet").resource(3u8);
    }
    if let Some(rate) = args.value("--rate")? {
        game = game.tick_rate(rate);
    }
    if args.flag("--bad-migration") {
        game = game.version(2).plugin(Migrations::to(2).convert("pet", |pet: u8| 1 / (pet - 3)));
    }
    if args.flag("--launches") {
        game = game.on_start(|_, ctx| LAUNCHES.read(ctx)).system(Phase::Update, count_launch);
    }
    if let Some(rival) = args.value::<String>("--overtaken-by")? {
        game = game.on_start(move |_, _| _ = fs::copy(&rival, "a").unwrap());
    }
    let autosaves = args.flag("--autosave");
    let game = if autosaves { game.plugin(Autosave::new(Slot::new("auto"))) } else { game };
    App::new(game).args(args).run()
}

const LAUNCHES: Document<u32> = Document::new("launches");

fn count_launch(_: &mut World, ctx: &mut Ctx) {
    let Some(found) = LAUNCHES.arrived(ctx) else { return };
    let launch = found.unwrap().value.unwrap_or(0) + 1;
    eprintln!("launch {launch} at tick {}", ctx.time.tick());
    LAUNCHES.write(ctx, &launch);
}

fn obey_keys(_: &mut World, ctx: &mut Ctx) {
    const QUICK: Slot = Slot::new("quick");
    ctx.input.pressed(Key::F5).then(|| QUICK.save(ctx));
    ctx.input.pressed(Key::F9).then(|| QUICK.load(ctx));
    ctx.input.held(Key::Escape).then(|| ctx.stop());
    ctx.input.released(Key::Right).then(|| println!("released at {}", ctx.time.tick()));
}

struct Report;

impl Plugin for Report {
    fn build(&self, game: Game) -> Game {
        game
    }

    fn teardown(&self, world: &mut World) {
        world.read::<&Position>().for_each(|at| eprintln!("walked {}.", at.x));
    }
}

pub(crate) struct Bench {
    pub(crate) game: Program,
    pub(crate) folder: Folder,
}

impl Bench {
    pub(crate) fn run(&self, arguments: &str) -> Outcome {
        self.folder.run(&self.game, &format!("--headless {arguments}"), &[])
    }

    /// The last line of a run that succeeds.
    #[track_caller]
    pub(crate) fn summary(&self, arguments: &str) -> String {
        self.run(arguments).last_line().to_owned()
    }

    pub(crate) fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.folder.0.join(name)).unwrap()
    }

    pub(crate) fn write(&self, name: &str, bytes: &[u8]) {
        fs::write(self.folder.0.join(name), bytes).unwrap();
    }
}

/// A macro, since the closure has to be written in the test whose name it carries.
macro_rules! on_bench {
    () => {{
        let game = crate::program::program(|args| crate::walker::walker(args));
        let folder = crate::folder::Folder::new(&game.test.replace("::", "-"));
        crate::walker::Bench { game, folder }
    }};
}
pub(crate) use on_bench;

impl Outcome {
    #[track_caller]
    pub(crate) fn assert_notes(&self, words: &str) {
        assert!(self.err.contains(words), "{words:?} in {self:#?}");
    }

    /// Checks for the walker's panic, and gives the replay that it names.
    #[track_caller]
    pub(crate) fn replay_of_panic(&self) -> &str {
        assert!(self.status == Some(101) && self.err.contains("out of cheese"), "{self:#?}");
        self.err.lines().find_map(|line| line.split_once("--replay ")).expect(&self.err).1
    }
}
