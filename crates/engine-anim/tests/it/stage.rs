//! One animated entity, and a log of what became of it.

use engine_anim::*;
use engine_core::*;

pub(crate) const ATLAS: AssetId = AssetId::of("hero.json");
/// Six ticks.
pub(crate) const TENTH: f32 = 100.0;
/// One tick.
pub(crate) const FLASH: f32 = 1000.0 / 60.0;

/// Frame n is 10 n texels from the left.
pub(crate) fn sheet(frames: u32, clips: impl IntoIterator<Item = Clip>) -> Atlas {
    let atlas = Atlas::grid("hero.png", GridSheet::new(uvec2(10, 10), frames));
    clips.into_iter().fold(atlas, Atlas::with_clip)
}

/// The events, by the ticks in which they were sent.
#[derive(Clone, Default)]
pub(crate) struct Log {
    pub(crate) finished: Vec<(u64, Name)>,
    pub(crate) looped: Vec<(u64, u32)>,
    pub(crate) tweened: Vec<(u64, Tweened)>,
}

/// The scale of game time, from the tick after the next.
#[derive(Clone)]
struct Pace(f32);

pub(crate) fn game() -> Game {
    let game = Game::new("Stage").plugin(Anim::default());
    game.resource(Log::default()).resource(Pace(1.0)).system(Phase::Late, |world, ctx| {
        ctx.time.set_scale(world.resource::<Pace>().0);
        let (log, tick, events) = (world.resource_mut::<Log>(), ctx.time.tick(), &ctx.events);
        log.finished.extend(events.read::<ClipFinished>().iter().map(|it| (tick, it.clip.clone())));
        log.looped.extend(events.read::<ClipLooped>().iter().map(|it| (tick, it.times)));
        log.tweened.extend(events.read::<TweenFinished>().iter().map(|it| (tick, it.what)));
    })
}

pub(crate) struct Stage {
    pub(crate) game_loop: GameLoop,
    pub(crate) entity: Entity,
}

impl Stage {
    pub(crate) fn of(game: Game, components: impl Bundle) -> Self {
        let mut game_loop = GameLoop::new(game).unwrap();
        let entity = game_loop.simulation_mut().world_mut().spawn(components);
        Self { game_loop, entity }
    }

    pub(crate) fn with_atlas(game: Game, atlas: Atlas, animation: Animation) -> Self {
        let game = game.asset("hero.json", atlas).on_start(|_, ctx| _ = ctx.assets.id("hero.json"));
        Self::of(game, (animation,))
    }

    /// Plays the first of some clips over twelve frames.
    pub(crate) fn playing(clips: impl IntoIterator<Item = Clip>) -> Self {
        let atlas = sheet(12, clips);
        let animation = Animation::new(ATLAS, atlas.clips()[0].name.clone());
        Self::with_atlas(game(), atlas, animation)
    }

    pub(crate) fn run(&mut self, ticks: u64) -> &mut Self {
        (0..ticks).for_each(|_| self.game_loop.step());
        self
    }

    /// What `look` sees after each of so many ticks.
    pub(crate) fn watch<T>(&mut self, ticks: u64, look: impl Fn(&Self) -> T) -> Vec<T> {
        (0..ticks).map(|_| look(self.run(1))).collect()
    }

    /// The frames that the sprite shows.
    pub(crate) fn frames(&mut self, ticks: u64) -> Vec<u16> {
        self.watch(ticks, |stage| stage.get::<Sprite>().frame.unwrap().x / 10)
    }

    /// Each frame that it shows, with the ticks for which it does.
    pub(crate) fn spans(&mut self, ticks: u64) -> Vec<(u16, usize)> {
        self.frames(ticks).chunk_by(u16::eq).map(|span| (span[0], span.len())).collect()
    }

    pub(crate) fn set_scale(&mut self, scale: f32) {
        self.world_mut().insert_resource(Pace(scale));
    }

    pub(crate) fn world(&self) -> &World {
        self.game_loop.simulation().world()
    }

    pub(crate) fn world_mut(&mut self) -> &mut World {
        self.game_loop.simulation_mut().world_mut()
    }

    pub(crate) fn get<T: Component>(&self) -> &T {
        self.world().get(self.entity).unwrap()
    }

    pub(crate) fn edit<T: Component>(&mut self) -> &mut T {
        let entity = self.entity;
        self.world_mut().get_mut(entity).unwrap()
    }

    pub(crate) fn animation(&mut self) -> &mut Animation {
        self.edit()
    }

    pub(crate) fn log(&self) -> &Log {
        self.world().resource()
    }

    pub(crate) fn finishes(&self) -> Vec<u64> {
        self.log().finished.iter().map(|it| it.0).collect()
    }

    pub(crate) fn counter(&self, name: &str) -> Option<i64> {
        self.game_loop.simulation().counters().get(name)
    }

    pub(crate) fn faults(&mut self) -> Vec<String> {
        self.game_loop.take_faults().iter().map(Fault::to_string).collect()
    }

    #[track_caller]
    pub(crate) fn assert_one_fault(&mut self, words: &[&str]) {
        let faults = self.faults();
        assert!(faults.len() == 1 && words.iter().all(|it| faults[0].contains(it)), "{faults:?}");
    }
}
