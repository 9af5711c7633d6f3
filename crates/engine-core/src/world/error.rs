//! Why the world refused a change.

use std::fmt;

use crate::value::quoted;
use crate::{Entity, Name};

/// A change that the world refused. The world is as it was.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WorldError {
    /// A fixed capacity was zero, or above [`World::MAX_CAPACITY`](crate::World::MAX_CAPACITY).
    Capacity(usize),
    /// A world of fixed capacity already holds that many entities.
    Full {
        /// The most entities that it can hold.
        capacity: usize,
    },
    /// The entity has been despawned.
    Stale(Entity),
    /// An entity was to become its own ancestor.
    Cycle {
        /// The entity that was to move.
        child: Entity,
        /// Itself, or one of its descendants.
        parent: Entity,
    },
    /// A component failed the check given to [`World::validate`](crate::World::validate).
    Invalid {
        /// The name of its Rust type.
        component: &'static str,
        /// What is wrong with it.
        reason: String,
    },
    /// There is no such prefab, or the fields given to its spawn do not fit it.
    Prefab {
        /// The name that was asked for.
        prefab: Name,
        /// What is wrong.
        reason: String,
    },
}

impl fmt::Display for WorldError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Capacity(capacity) => write!(
                f,
                "a world cannot have a capacity of {capacity}. Give it 1 to {}, or none, so that it grows.",
                crate::World::MAX_CAPACITY
            ),
            Self::Full { capacity } => write!(
                f,
                "the world is full at its fixed capacity of {capacity}. Despawn an entity, or raise the capacity."
            ),
            Self::Stale(entity) => {
                write!(
                    f,
                    "entity {entity} has been despawned. Check `contains` before using an old id."
                )
            }
            Self::Cycle { child, parent } => write!(
                f,
                "entity {child} cannot be a child of {parent}: it would be its own ancestor. Detach one from the other first."
            ),
            Self::Prefab { prefab, reason } => write!(f, "prefab {}: {reason}", quoted(prefab)),
            Self::Invalid { component, reason } => {
                write!(f, "`{}` was refused: {reason}", short_name(component))
            }
        }
    }
}

impl std::error::Error for WorldError {}

/// A type's name without its module.
pub(crate) fn short_name(path: &str) -> &str {
    let outer = path.find('<').map_or(path, |at| &path[..at]);
    outer.rfind("::").map_or(path, |at| &path[at + 2..])
}
