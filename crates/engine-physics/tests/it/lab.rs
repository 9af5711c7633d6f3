//! More ways to fill a [`Lab`], to change it between ticks and to hear its events.

use engine_core::{
    Component, Ctx, Entity, Game, Offset, Phase, Position, Rng, Vec2, Velocity, World, ivec2, math,
    uvec2,
};
use engine_physics::{
    Body, Collider, Contact, ContactBegan, ContactEnded, Physics, Terrain, Tile, TileGrid,
};

use crate::Lab;

pub(crate) const BALL: Collider = Collider::circle(8.0);
pub(crate) const BOX: Collider = Collider::rect(Vec2::splat(16.0));

/// A begin or an end, as one system heard it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct News {
    pub(crate) reader: Phase,
    pub(crate) tick: u64,
    pub(crate) began: bool,
    pub(crate) sensor: bool,
    /// Of a begin.
    pub(crate) time: f32,
    pub(crate) entity: Entity,
    /// The side of `entity`.
    pub(crate) contact: Contact,
}

impl News {
    /// A sensor and what it senses, or two solids in the order of their ids.
    pub(crate) fn pair(&self) -> (Entity, Entity) {
        let (a, b) = (self.entity, self.contact.other);
        if self.sensor { (a, b) } else { (a.min(b), a.max(b)) }
    }
}

/// Adds a system to the phase `reader` that passes on what it hears, by way of the outbox.
pub(crate) fn listen(game: Game, reader: Phase) -> Game {
    game.system(reader, move |_: &mut World, ctx: &mut Ctx| {
        let tick = ctx.time.tick();
        let begins = ctx.events.read::<ContactBegan>().iter();
        let ends = ctx.events.read::<ContactEnded>().iter();
        let begins =
            begins.map(|it| (true, it.time, it.sensor, it.entity, it.of(it.entity).unwrap()));
        let ends = ends.map(|it| (false, 0.0, it.sensor, it.entity, it.of(it.entity).unwrap()));
        for (began, time, sensor, entity, contact) in begins.chain(ends) {
            ctx.outbox.send(News { reader, tick, began, sensor, time, entity, contact });
        }
    })
}

impl Lab {
    pub(crate) fn with(physics: Physics) -> Self {
        Self::of(Game::new("Lab").plugin(physics))
    }

    /// One whose events [`Lab::news`] gives.
    pub(crate) fn listening(gravity: Vec2) -> Self {
        Self::of(listen(Game::new("Lab").plugin(Physics::default().gravity(gravity)), Phase::Late))
    }

    pub(crate) fn world(&mut self) -> &mut World {
        self.0.world_mut()
    }

    pub(crate) fn body(&mut self, at: Vec2, velocity: Vec2, body: Body, shape: Collider) -> Entity {
        self.world().spawn((Position(at), Velocity(velocity), body, shape))
    }

    pub(crate) fn kinematic(&mut self, at: Vec2, velocity: Vec2, shape: Collider) -> Entity {
        self.body(at, velocity, Body::kinematic(), shape)
    }

    pub(crate) fn terrain(&mut self, at: Vec2, terrain: Terrain) -> Entity {
        self.world().spawn((Position(at), terrain))
    }

    pub(crate) fn part(&mut self, parent: Entity, offset: Vec2, shape: impl Component) -> Entity {
        self.world().spawn_child(parent, (Offset::at(offset), shape))
    }

    /// 16 px boxes with friction, from the bottom up, that stand on `foot`.
    pub(crate) fn stack(&mut self, foot: Vec2, count: u8) -> Vec<Entity> {
        let at = |level| foot - Vec2::Y * (8.0 + 16.0 * f32::from(level));
        (0..count).map(|level| self.dynamic(at(level), Vec2::ZERO, BOX.friction(0.5))).collect()
    }

    /// Writes through `&mut`, so that nothing is checked or noticed.
    pub(crate) fn edit<T: Component>(&mut self, entity: Entity) -> &mut T {
        self.world().get_mut(entity).unwrap()
    }

    pub(crate) fn asleep(&self, entity: Entity) -> bool {
        self.0.world().get::<Body>(entity).unwrap().is_asleep()
    }

    /// Runs until they all sleep, for at most 20 seconds.
    #[track_caller]
    pub(crate) fn lull(&mut self, bodies: &[Entity]) {
        for _ in 0..1200 {
            if bodies.iter().all(|&body| self.asleep(body)) {
                return;
            }
            self.run(1);
        }
        let awake = Vec::from_iter(bodies.iter().filter(|&&body| !self.asleep(body)));
        panic!("{} are awake, the first at {} px/s", awake.len(), self.velocity(*awake[0]));
    }

    /// The side of `entity`, if it is told of `other`.
    pub(crate) fn touch(&self, entity: Entity, other: Entity) -> Option<Contact> {
        self.contacts(entity).into_iter().find(|contact| contact.other == other)
    }

    /// Runs, and gives what was sent to the outbox meanwhile.
    pub(crate) fn mail<T: Send + 'static>(&mut self, ticks: u64) -> Vec<T> {
        let mut mail = Vec::new();
        for _ in 0..ticks {
            self.run(1);
            mail.extend(self.0.drain_outbox());
        }
        mail
    }

    /// Runs, and gives what was heard meanwhile.
    pub(crate) fn news(&mut self, ticks: u64) -> Vec<News> {
        self.mail(ticks)
    }

    /// Like [`Lab::news`]: whether each event is a begin, and its pair.
    pub(crate) fn headlines(&mut self, ticks: u64) -> Vec<(bool, (Entity, Entity))> {
        self.news(ticks).iter().map(|news| (news.began, news.pair())).collect()
    }
}

/// A grid of square tiles, of which those are solid that `solid` picks by column and row.
pub(crate) fn tiles(
    side: f32,
    columns: u32,
    rows: u32,
    solid: impl Fn(u32, u32) -> bool,
) -> Terrain {
    let mut grid = TileGrid::new(Vec2::splat(side), uvec2(columns, rows)).unwrap();
    let cells = (0..rows).flat_map(|y| (0..columns).map(move |x| uvec2(x, y)));
    for cell in cells.filter(|cell| solid(cell.x, cell.y)) {
        grid.set(cell.as_ivec2(), Tile::Solid).unwrap();
    }
    Terrain::tiles(grid)
}

pub(crate) fn clear_tile(terrain: &mut Terrain, column: i32, row: i32) {
    terrain.grid_mut().unwrap().set(ivec2(column, row), Tile::Empty).unwrap();
}

pub(crate) fn chain(points: &[Vec2]) -> Terrain {
    Terrain::chain(points.iter().copied()).unwrap()
}

/// A number from `low` to `high`, with each power of ten as likely as any other.
pub(crate) fn any_scale(rng: &mut Rng, low: f32, high: f32) -> f32 {
    (low * math::exp(rng.unit() * math::ln(high / low))).min(high)
}

/// A circle of this radius, or a box that is nowhere further than that from its centre lines.
pub(crate) fn any_shape(rng: &mut Rng, reach: f32) -> Collider {
    let size = Vec2::new(rng.range(1.0..2.0), rng.range(1.0..2.0)) * reach;
    if rng.chance(0.5) { Collider::circle(reach) } else { Collider::rect(size) }
}

/// Tries every seed before it fails, since how many do says much about why.
#[track_caller]
pub(crate) fn for_seeds(count: u64, check: impl Fn(&mut Rng) -> Result<(), String>) {
    let failure = |seed| Some(format!("seed {seed}: {}", check(&mut Rng::new(seed)).err()?));
    let failures = Vec::from_iter((0..count).filter_map(failure));
    let first = failures[..failures.len().min(6)].join("\n");
    assert!(failures.is_empty(), "{} of {count} seeds fail:\n{first}", failures.len());
}

/// `assert!` for the check of [`for_seeds`].
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err(format!($($message)+));
        }
    };
}

pub(crate) use ensure;
