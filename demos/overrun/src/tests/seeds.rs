//! Whole runs by the bot: what they allocate, and what their replays come to.

use std::collections::BTreeSet;
use std::hint::black_box;
use std::mem::discriminant;
use std::process::Command;
use std::sync::atomic::{AtomicU64, Ordering};
use std::{env, thread};

use engine_app::CountingAllocator;
use engine_core::*;
use engine_hud::HudHarness;
use engine_save::{DocumentStore, Playback, Recorder, Replay, Storage};

use crate::chasers::Chaser;
use crate::records::Records;
use crate::run::{CARD_TICKS, RUN_TICKS, Run, Stage, TICK_RATE};

const SEEDS: u64 = 20;
/// Of play, after the title screen. `docs/overrun.md` states it.
const WARM_UP_TICKS: u32 = 5 * TICK_RATE;
/// Tells a child process which seed is its own.
const SEED: &str = "OVERRUN_TEST_SEED";

/// Each seed has a process to itself, so that nothing is warm from another.
#[test]
fn twenty_first_runs_allocate_nothing_once_warm_and_replay_to_their_hashes() {
    if let Ok(seed) = env::var(SEED) {
        let (replay, hash) = play(seed.parse().unwrap());
        assert_eq!(replay.play(crate::game()).unwrap().state_hash(), hash, "not presented");
        assert_eq!(watch(&replay), hash, "presented");
        return eprintln!("hash={hash}");
    }
    let (test, next) = (thread::current().name().unwrap().to_owned(), AtomicU64::new(1));
    let work = || {
        let seeds = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        Vec::from_iter(seeds.take_while(|&seed| seed <= SEEDS).map(|seed| in_a_child(&test, seed)))
    };
    let hashes: BTreeSet<String> = thread::scope(|scope| {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let workers = Vec::from_iter((0..cores).map(|_| scope.spawn(work)));
        workers.into_iter().flat_map(|worker| worker.join().unwrap()).collect()
    });
    assert_eq!(hashes.len() as u64, SEEDS, "two seeds came to one hash");
}

fn in_a_child(test: &str, seed: u64) -> String {
    let mut command = Command::new(env::current_exe().unwrap());
    command.args([test, "--exact", "--nocapture"]).env(SEED, seed.to_string());
    let output = command.output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    let hash = said.lines().find(|line| line.starts_with("hash="));
    let hash = hash.filter(|_| output.status.success());
    hash.unwrap_or_else(|| panic!("with {SEED}={seed}: {said}")).to_owned()
}

fn allocations(work: impl FnOnce()) -> u64 {
    let before = CountingAllocator::count();
    work();
    CountingAllocator::count() - before
}

fn presented(game: Game) -> (GameLoop, Frame) {
    let mut game_loop = GameLoop::new(game).unwrap();
    engine_render_wgpu::connect(&mut game_loop);
    game_loop.start();
    (game_loop, Frame::default())
}

struct Recording(Recorder<Vec<u8>>);

impl Tape for Recording {
    fn before_tick(&mut self, simulation: &Simulation, input: &TickInput) {
        self.0.before_tick(simulation, input).unwrap();
    }

    fn after_tick(&mut self, simulation: &mut Simulation) {
        self.0.after_tick(simulation).unwrap();
    }
}

/// From the title to a second into the result screen. Returns the recording and the last hash.
fn play(seed: u64) -> (Replay, u64) {
    let (mut game_loop, mut frame) = presented(crate::game().seed(seed));
    game_loop.enable_bot();
    let mut storage = Storage::new(DocumentStore::in_memory());
    storage.start(&mut game_loop);
    let recorder = Recorder::new(Vec::with_capacity(1 << 20), game_loop.simulation().identity());
    let mut tape = Recording(recorder.unwrap().hash_every(TICK_RATE));

    let (mut screens, mut cold, mut has_score) = (Vec::new(), [0; 2], false);
    let run = loop {
        let in_tick = allocations(|| {
            assert_eq!(game_loop.advance_with(game_loop.until_next_tick(), &mut tape).ticks, 1);
            storage.serve(&mut game_loop);
        });
        let in_frame = allocations(|| game_loop.present(&mut frame));

        let (world, time) = (game_loop.simulation().world(), game_loop.simulation().time());
        let run = Run::of(world);
        assert!(time.tick() < 2 * u64::from(RUN_TICKS), "the run does not end: {run:?}");
        assert!(world.read::<&Chaser>().count() <= 60, "{run:?}");
        assert!(world.len() <= crate::CAPACITY / 2, "the world is over half full: {run:?}");

        let is_over = matches!(run.stage, Stage::Over { .. });
        let screen = discriminant(&run.stage);
        let first_shown = screens.iter().find(|it: &&(_, u64)| it.0 == screen).map(|it| it.1);
        screens.extend(first_shown.is_none().then_some((screen, time.tick())));
        let is_new_screen = first_shown.is_none_or(|tick| time.tick() == tick + 1);
        let had_score = has_score;
        has_score = world.resource::<Records>().place.is_some();
        let is_scoring = is_over && (first_shown.is_none() || has_score != had_score);
        if run.ticks <= WARM_UP_TICKS {
            cold = [cold[0] + in_tick, cold[1] + in_frame];
        } else {
            assert!(in_tick == 0 || is_scoring, "tick {} allocated: {run:?}", time.tick());
            assert!(in_frame == 0 || is_new_screen, "frame {} allocated: {run:?}", time.tick());
        }
        if is_over && run.age(time) >= 1.0 {
            break run;
        }
    };
    assert!(cold[0] > 0 && cold[1] > 0, "the allocator is not counting");
    assert!(run.kills > 0 && run.ticks > CARD_TICKS, "{run:?}");
    assert_eq!(run.mods.iter().count() as u32, (run.ticks - 1) / CARD_TICKS, "{run:?}");
    let records: &Records = game_loop.simulation().world().resource();
    assert_eq!(Vec::from_iter(records.scores.iter().map(|it| it.points)), [i64::from(run.score)]);
    let faults = game_loop.take_faults();
    assert!(faults.is_empty(), "{faults:?}");

    let file = tape.0.finish(game_loop.simulation()).unwrap();
    (Replay::from_bytes(&file).unwrap(), game_loop.simulation().state_hash())
}

struct Recorded<'a>(&'a TickInput);

impl Tape for Recorded<'_> {
    fn cue(&mut self) -> Cue<'_> {
        Cue::Replay(self.0)
    }
}

/// Plays it with a frame after every tick. Returns the last hash.
fn watch(replay: &Replay) -> u64 {
    let mut playback = Playback::new(replay);
    let (mut game_loop, mut frame) = presented(playback.prepare(crate::game()).unwrap());
    while let Some(input) = playback.next(game_loop.simulation_mut()).unwrap() {
        game_loop.advance_with(game_loop.until_next_tick(), &mut Recorded(input));
        game_loop.present(&mut frame);
    }
    assert!(frame.tick == replay.ticks() && !frame.canvas.is_empty());
    game_loop.simulation().state_hash()
}

#[test]
fn the_figure_on_screen_moves_at_the_start_and_then_counts_each_allocation() {
    fn figure(test: &mut HudHarness) -> u64 {
        test.text("allocations").strip_prefix("allocations this frame: ").unwrap().parse().unwrap()
    }
    let mut test = HudHarness::new(crate::game());
    test.run(1);
    assert!(figure(&mut test) > 0);
    test.run(60);
    for count in [0, 7, 0, 1] {
        (0..count).for_each(|number| drop(black_box(Box::new(number))));
        test.run(1);
        assert_eq!(figure(&mut test), count);
    }
}
