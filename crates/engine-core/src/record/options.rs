//! How a record is to be loaded, and what came of it.

use crate::{Entity, Problem};

/// How to load a [`Record`](crate::Record). The default is [`Load::strict`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Load {
    pub(super) lenient: bool,
    pub(super) allows_absent: bool,
    pub(super) disabled: bool,
    pub(super) parent: Option<Entity>,
    pub(super) replaced: Option<Entity>,
}

impl Load {
    /// Refuses what would be lost: a component, resource, event or field that the game does not
    /// know, and a [`SaveId`](crate::SaveId) that is missing or taken.
    pub fn strict() -> Self {
        Self::default()
    }

    /// Passes over those, and lists them in [`LoadReport::notes`]. What is broken is still refused.
    pub fn lenient() -> Self {
        Self { lenient: true, ..Self::default() }
    }

    /// Has a reference to a [`SaveId`](crate::SaveId) that no entity has go stale, with a note,
    /// though the load is otherwise strict.
    pub fn allowing_absent(self) -> Self {
        Self { allows_absent: true, ..self }
    }

    /// Leaves the [roots](LoadReport::roots) disabled, for the caller to enable.
    pub fn disabled(self) -> Self {
        Self { disabled: true, ..self }
    }

    /// Makes a subtree the last child of `parent`. Its root keeps its
    /// [`Offset`](crate::Offset) if it has one and the parent has a position, and otherwise its place in the world.
    pub fn under(self, parent: Entity) -> Self {
        Self { parent: Some(parent), ..self }
    }

    /// Despawns `root` and its descendants once the subtree is known to load, and gives it their
    /// scene and their place in the tree. Ids of the old entities go stale, so find the new ones by
    /// [`World::by_save_id`](crate::World::by_save_id).
    pub fn replacing(self, root: Entity) -> Self {
        Self { replaced: Some(root), ..self }
    }
}

/// A [`Record`](crate::Record) has been loaded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LoadReport {
    pub(super) roots: Vec<Entity>,
    pub(super) notes: Vec<Problem>,
}

impl LoadReport {
    /// The roots that were extracted. Of a whole world, the entities that have no parent and were recorded
    /// enabled: those to enable after [`Load::disabled`].
    pub fn roots(&self) -> &[Entity] {
        &self.roots
    }

    /// The first of the [roots](LoadReport::roots). A subtree always has one.
    pub fn root(&self) -> Option<Entity> {
        self.roots.first().copied()
    }

    /// What was passed over, or had to be changed to fit the game as it now is.
    pub fn notes(&self) -> &[Problem] {
        &self.notes
    }
}
