//! A target that moves by a script, and frames drawn through a camera that follows it.

use std::time::Duration;

use engine_anim::*;
use engine_core::*;

pub(crate) const SCREEN: Vec2 = vec2(800.0, 600.0);

/// The layer of the smallest renderer: where the target was a tick ago, and is now.
#[derive(Default)]
struct Drawn([Vec2; 2]);

/// Marks the entity that the script moves.
#[derive(Clone)]
pub(crate) struct Hero;

pub(crate) fn hero(world: &World) -> Entity {
    world.read::<Entity>().with::<Hero>().first().unwrap()
}

/// A system that moves the hero by a distance that depends on the tick.
pub(crate) fn walk(step: fn(u64) -> Vec2) -> impl Fn(&mut World, &mut Ctx) {
    move |world, ctx| {
        world.query::<&mut Position>().with::<Hero>().for_each(|at| at.0 += step(ctx.time.tick()));
    }
}

pub(crate) fn walking(step: fn(u64) -> Vec2) -> Game {
    Game::new("Viewing").plugin(Anim::default()).system(Phase::Update, walk(step))
}

pub(crate) struct Viewing {
    pub(crate) game_loop: GameLoop,
    pub(crate) frame: Frame,
    pub(crate) hero: Entity,
    pub(crate) camera: Entity,
}

/// One frame, as a display shows it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shot {
    pub(crate) view: ScreenView,
    pub(crate) target: Vec2,
}

impl Viewing {
    /// The hero starts at the origin, and the camera far from it.
    pub(crate) fn new(
        game: Game,
        camera: Camera,
        follow: impl Fn(&mut World, Entity) -> Follow,
    ) -> Self {
        let mut game_loop = GameLoop::new(game).unwrap();
        let world = game_loop.simulation_mut().world_mut();
        let hero = world.spawn((Position::default(), Hero));
        let follow = follow(world, hero);
        let camera = world.spawn((Position(vec2(-7000.0, 9000.0)), camera, follow));
        game_loop.add_renderer(move |world, present| {
            let Some(now) = world.get::<Position>(follow.target) else { return };
            let before = present.previous.of::<Position>().get(follow.target).unwrap_or(now);
            present.frame.layer_mut::<Drawn>().0 = [before.0, now.0];
        });
        game_loop.start();
        Self { game_loop, frame: Frame::default(), hero, camera }
    }

    pub(crate) fn of(game: Game, settings: impl Fn(Follow) -> Follow) -> Self {
        Self::new(game, Camera::default(), |_, hero| settings(Follow::new(hero)))
    }

    pub(crate) fn shoot_after(&mut self, elapsed: Duration) -> Shot {
        self.game_loop.advance(elapsed);
        self.game_loop.present(&mut self.frame);
        assert_eq!(self.game_loop.take_faults(), []);
        self.shot(self.frame.alpha_after(Duration::ZERO))
    }

    pub(crate) fn shot(&self, alpha: f32) -> Shot {
        let [before, now] = self.frame.layer::<Drawn>().unwrap().0;
        let view = self.frame.view(alpha, self.game_loop.simulation().screen().size());
        Shot { view, target: now + (before - now) * (1.0 - alpha) }
    }

    pub(crate) fn film(&mut self, per_second: u32, frames: u32) -> Vec<Shot> {
        (0..frames).map(|_| self.shoot_after(Duration::from_secs(1) / per_second)).collect()
    }

    /// Draws each of so many ticks, and gives the last.
    pub(crate) fn run(&mut self, ticks: u32) -> Shot {
        (0..ticks).for_each(|_| _ = self.shoot_after(self.game_loop.until_next_tick()));
        self.shot(1.0)
    }

    pub(crate) fn world_mut(&mut self) -> &mut World {
        self.game_loop.simulation_mut().world_mut()
    }

    pub(crate) fn edit<T: Component>(&mut self) -> &mut T {
        let camera = self.camera;
        self.world_mut().get_mut(camera).unwrap()
    }

    /// Where systems see the camera.
    pub(crate) fn position(&self) -> Vec2 {
        self.game_loop.simulation().world().get::<Position>(self.camera).unwrap().0
    }
}
