//! State by stable names, apart from any Rust type: what a save holds.

mod capture;
mod edit;
mod graft;
mod layout;
mod load;
mod options;
mod problems;
mod save_id;
mod schedule;
mod stage;

pub use options::{Load, LoadReport};
pub use problems::{Problem, RecordError};
pub use save_id::SaveId;
use serde::{Deserialize, Serialize};

use crate::assets::StoredAssets;
use crate::input::Held;
use crate::{Entity, Name, Rng, Time, Value, Vec2};

/// A whole simulation, or one subtree of its world, as plain data that a file can hold and a
/// migration can change. See [`Simulation::record`](crate::Simulation::record) and
/// [`World::extract`](crate::World::extract).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Record {
    /// Of a whole world, in the order of their slots. Of a subtree, its root first.
    pub entities: Vec<EntityRecord>,
    /// By name. A subtree has none.
    pub resources: Vec<(Name, Value)>,
    /// Those that some system has yet to see. A subtree has none.
    pub events: Vec<EventRecord>,
    assets: StoredAssets,
    /// The entities outside a subtree to which it refers, and their save ids.
    outside: Vec<(Entity, Name)>,
    run: Option<Run>,
    left_out: Vec<String>,
    /// How many of those, at the front, are about references.
    lost_references: usize,
}

/// One entity of a [`Record`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct EntityRecord {
    /// Its id when it was recorded, by which the rest of the record refers to it.
    pub id: Entity,
    /// By name.
    pub components: Vec<(Name, Value)>,
    /// In order.
    pub children: Vec<Entity>,
    /// Whether it was disabled itself, rather than through an ancestor.
    pub disabled: bool,
    /// The scene that it leaves with. A child has its parent's, whatever this says.
    pub scene: Option<Name>,
}

/// One event of a [`Record`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct EventRecord {
    /// The name of its type.
    pub name: Name,
    /// The event.
    pub value: Value,
    /// The place of its sender among the run's systems.
    sender: u32,
    /// The scene that alone has yet to see it.
    scene: Option<Name>,
}

/// What a whole simulation has besides entities, resources and events.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Run {
    time: Time,
    rng: Rng,
    screen: Vec2,
    /// The stack, from the bottom.
    scenes: Vec<Name>,
    /// Those that did not run in the last tick, and so have events of their own.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    idle: Vec<Name>,
    /// Each one's name, and whether it is on.
    systems: Vec<(Name, bool)>,
    /// The resources that the game starts with, and no longer had.
    removed: Vec<Name>,
    /// The generation of every slot, which also says which are vacant.
    slots: Vec<u32>,
    /// The buttons and pointers that were down.
    #[serde(default, skip_serializing_if = "Held::is_empty")]
    held: Held,
}

impl Record {
    /// The most entities in a record, and the most slots that its world may have used.
    pub const MAX_ENTITIES: usize = 1 << 22;

    /// The last tick that had run, or `None` for a subtree.
    pub fn tick(&self) -> Option<u64> {
        Some(self.run.as_ref()?.time.tick())
    }

    /// Whether it is of a subtree, and not of a whole simulation.
    pub fn is_subtree(&self) -> bool {
        self.run.is_none()
    }

    /// A sentence for each thing that was there when the record was made and is not in it, such as
    /// a component whose type has no name. This list is not stored.
    pub fn left_out(&self) -> &[String] {
        &self.left_out
    }

    /// Those of [`Record::left_out`] that are about a type with no name, and not about a reference to
    /// an entity outside a subtree.
    pub fn unnamed(&self) -> &[String] {
        &self.left_out[self.lost_references..]
    }
}
