//! Seeing, hearing and remembering.

mod memory;
mod system;

use std::f32::consts::TAU;

use engine_core::{Entity, Vec2, math};
use serde::{Deserialize, Serialize};

pub use self::memory::{Awareness, Forgotten, Heard, Lost, Memory, Spotted};
pub(crate) use self::system::{register, sense};
use crate::check;

/// Has its entity see what is [`Noticeable`] in a cone around its `Rotation`, unless a
/// [wall](crate::Ai::walls) is between them, and hear each [`Disturbance`]. What it knows is in its
/// [`Awareness`], which it is given.
///
/// ```
/// # use engine_ai::*;
/// # use engine_core::*;
/// fn post(world: &mut World, _: &mut Ctx) {
///     world.spawn((Position(Vec2::ZERO), Rotation(0.0), Senses::new(200.0, 1.5)));
///     world.spawn((Position(vec2(150.0, 40.0)), Noticeable::default()));
/// }
///
/// let mut test = Harness::new(Game::new("Watch").plugin(Ai::default()).on_start(post));
/// let guard = test.run(4).world().read::<&Awareness>().first().unwrap();
/// assert_eq!(guard.foremost().unwrap().at, vec2(150.0, 40.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
#[must_use]
pub struct Senses {
    /// How far it sees.
    pub range: f32,
    /// The whole angle of its cone, in radians. A full turn sees all round.
    pub field_of_view: f32,
    /// Within this it sees all round. It is 0.
    pub near: f32,
    /// A sound carries so many times its radius to this listener. It is 1, and 0 is deaf.
    pub hearing: f32,
    /// And so many times that through a wall. It is 0.5, and at most 1.
    pub through_walls: f32,
    /// The seconds in which what it no longer senses fades away. It is 5.
    pub memory: f32,
    /// It looks once in so many ticks, and sensers take turns. It is 4. It hears in every tick.
    pub every: u32,
    /// The layers that it sees and hears. It is all of them.
    pub mask: u32,
    /// The most that it keeps in mind. The nearest are seen, and the faintest forgotten. It is 8.
    pub capacity: u32,
}

macro_rules! setters {
    ($($field:ident: $type:ty),*) => {$(
        #[doc = concat!("Sets [`", stringify!($field), "`](Self#structfield.", stringify!($field), ").")]
        pub const fn $field(self, $field: $type) -> Self {
            Self { $field, ..self }
        }
    )*};
}

impl Senses {
    /// The most for [`capacity`](Self#structfield.capacity).
    pub const MAX_CAPACITY: u32 = 256;

    /// The rest is as each field says.
    pub const fn new(range: f32, field_of_view: f32) -> Self {
        Self {
            range,
            field_of_view,
            near: 0.0,
            hearing: 1.0,
            through_walls: 0.5,
            memory: 5.0,
            every: 4,
            mask: u32::MAX,
            capacity: 8,
        }
    }

    setters!(near: f32, hearing: f32, through_walls: f32, memory: f32);
    setters!(every: u32, mask: u32, capacity: u32);

    /// Whether what is at `offset` is in the cone of one with this heading, walls aside.
    pub fn covers(&self, heading: f32, offset: Vec2) -> bool {
        self.cone(heading)(offset)
    }

    fn cone(&self, heading: f32) -> impl Fn(Vec2) -> bool + use<> {
        let Self { range, field_of_view, near, .. } = *self;
        let (facing, least) = (Vec2::from_angle(heading), math::cos(field_of_view / 2.0));
        move |offset| {
            let distance = offset.length();
            let is_ahead = field_of_view >= TAU || offset.dot(facing) >= least * distance;
            distance <= near || (distance <= range && is_ahead)
        }
    }

    fn check(&self) -> Result<(), String> {
        check::amounts([
            ("range", self.range),
            ("field of view", self.field_of_view),
            ("near range", self.near),
            ("hearing", self.hearing),
            ("share that is heard through walls", self.through_walls),
            ("memory", self.memory),
        ])?;
        let (capacity, most) = (self.capacity, Self::MAX_CAPACITY);
        if self.every == 0 {
            Err("it cannot look every 0 ticks. Give 1 or more.".into())
        } else if !(1..=most).contains(&capacity) {
            Err(format!("the capacity is {capacity}, and must be from 1 to {most}."))
        } else {
            Ok(())
        }
    }
}

impl Default for Senses {
    fn default() -> Self {
        Self::new(200.0, TAU / 4.0)
    }
}

/// Can be seen, at its `Position`, by [`Senses`] whose mask has one of these layers. The default is
/// the first. With none it is hidden.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Noticeable(pub u32);

impl Default for Noticeable {
    fn default() -> Self {
        Self(1)
    }
}

/// An event for the game to send: a sound that [`Senses`] may hear. It is not played.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[must_use = "send it as an event"]
pub struct Disturbance {
    /// Where it was.
    pub at: Vec2,
    /// How far it carries.
    pub radius: f32,
    /// Who made it. They do not hear it themselves.
    pub source: Option<Entity>,
    /// It is heard by those whose mask has one of these. It is the first.
    pub layers: u32,
}

impl Disturbance {
    /// One that nobody made, such as a thrown stone's.
    pub const fn new(at: Vec2, radius: f32) -> Self {
        Self { at, radius, source: None, layers: 1 }
    }

    /// Sets [`source`](Self::source).
    pub const fn by(self, source: Entity) -> Self {
        Self { source: Some(source), ..self }
    }

    setters!(layers: u32);
}
