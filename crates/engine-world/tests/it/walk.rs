//! A small game of chunks of 100, each with a coin, and a store to keep them in.

use std::collections::{BTreeMap, VecDeque};

use engine_core::*;
use engine_world::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Coin(pub(crate) u32);

/// Each event of streaming, as "+", "-" or "!".
#[derive(Clone, Default, Serialize, Deserialize)]
struct Log(Vec<(char, Chunk)>);

pub(crate) fn coins() -> Streaming {
    Streaming::flat(100.0).generate(|world, _, site| {
        world.spawn((Position(site.random_point()), Coin(site.rng.range(0..1000)), Streamed));
    })
}

pub(crate) fn game(streaming: Streaming) -> Game {
    let note = |world: &mut World, ctx: &mut Ctx| {
        let Log(log) = world.resource_mut();
        log.extend(ctx.events.read().iter().map(|&ChunkUnloaded(it)| ('-', it)));
        log.extend(ctx.events.read().iter().map(|&ChunkLoaded(it)| ('+', it)));
        log.extend(ctx.events.read().iter().map(|&ChunkFailed(it)| ('!', it)));
    };
    let steer = |world: &mut World, ctx: &mut Ctx| {
        for to in ctx.messages.iter().filter(|it| it.name == "go") {
            world.query::<&mut Position>().with::<Observer>().first().unwrap().0 =
                to.value.to().unwrap();
        }
    };
    Game::new("Coins")
        .register::<Coin>("coin")
        .register::<Log>("log")
        .resource(Log::default())
        .on_start(|world, _| _ = world.spawn((Position(middle(0)), Observer::new(10.0))))
        .system(Phase::Input, steer)
        .plugin(streaming)
        .system(Phase::Late, note)
}

/// Of a chunk along the x axis.
pub(crate) fn middle(x: i32) -> Vec2 {
    vec2(x as f32 * 100.0 + 50.0, 50.0)
}

/// The game and its host. The store keeps JSON, whose memory is not counted.
pub(crate) struct Walk {
    pub(crate) simulation: Simulation,
    pub(crate) files: BTreeMap<Chunk, String>,
    /// The ticks that a request takes.
    pub(crate) delay: u64,
    pub(crate) is_broken: bool,
    pub(crate) reads: u32,
    /// Each tick's input, if it is `Some`.
    pub(crate) tape: Option<Vec<TickInput>>,
    waiting: VecDeque<(u64, ChunkRequest)>,
    queue: InputQueue,
    input: TickInput,
    now: u64,
}

impl Walk {
    pub(crate) fn new(game: Game) -> Self {
        let (files, delay, is_broken, reads, tape, waiting, queue, input, now) = Default::default();
        Self {
            simulation: Simulation::new(game).unwrap(),
            files,
            delay,
            is_broken,
            reads,
            tape,
            waiting,
            queue,
            input,
            now,
        }
    }

    pub(crate) fn go(&mut self, to: Vec2, ticks: u32) -> &mut Self {
        self.queue.dispatch(Message::new("go").with(Value::of(&to).unwrap())).unwrap();
        self.run(ticks)
    }

    pub(crate) fn run(&mut self, ticks: u32) -> &mut Self {
        for _ in 0..ticks {
            self.queue.take(ScreenView::new(vec2(800.0, 600.0)), 60, &mut self.input);
            self.simulation.tick(&self.input);
            self.tape.iter_mut().for_each(|tape| tape.push(self.input.clone()));
            self.now += 1;
            self.waiting.extend(self.simulation.drain_outbox().map(|it| (self.now, it)));
            while let Some((_, request)) =
                self.waiting.pop_front_if(|it| it.0 + self.delay <= self.now)
            {
                let answer = self.serve(&request);
                self.queue.dispatch(answer).unwrap();
            }
        }
        self
    }

    fn serve(&mut self, request: &ChunkRequest) -> Message {
        self.reads += u32::from(request.contents().is_none());
        if self.is_broken {
            request.failed("the disk is on fire")
        } else if let Some(contents) = request.contents() {
            let write =
                || _ = self.files.insert(request.chunk(), serde_json::to_string(contents).unwrap());
            allocation_counter::opt_out(write);
            request.done()
        } else {
            request.found(
                self.files
                    .get(&request.chunk())
                    .map(|it| serde_json::from_str(it).unwrap())
                    .as_ref(),
            )
        }
    }

    pub(crate) fn world(&mut self) -> &mut World {
        self.simulation.world_mut()
    }

    pub(crate) fn chunks(&self) -> &Chunks {
        self.simulation.world().resource()
    }

    pub(crate) fn coins(&self) -> Vec<u32> {
        self.simulation.world().read::<&Coin>().into_iter().map(|it| it.0).collect()
    }

    #[track_caller]
    pub(crate) fn mark(&mut self, number: u32) -> &mut Self {
        self.world().query::<&mut Coin>().first().unwrap().0 = number;
        self
    }

    pub(crate) fn news(&mut self) -> Vec<(char, Chunk)> {
        std::mem::take(&mut self.world().resource_mut::<Log>().0)
    }

    pub(crate) fn faults(&mut self) -> String {
        self.simulation.take_faults().iter().map(|it| format!("{it}\n")).collect()
    }
}
