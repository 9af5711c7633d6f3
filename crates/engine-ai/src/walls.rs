//! How the game's geometry reaches the systems.

use std::sync::Arc;

use engine_core::{Vec2, World};

use crate::CostGrid;

/// Whether the line between two points meets no wall.
pub(crate) type IsClear<'a> = &'a dyn Fn(Vec2, Vec2) -> bool;

type Visit<'a> = &'a mut dyn FnMut(&mut World, IsClear);
type Survey = dyn Fn(&mut World, Visit) + Send + Sync;

#[derive(Clone)]
pub(crate) struct Walls(Arc<Survey>);

impl Walls {
    pub(crate) fn new<C: Fn(Vec2, Vec2) -> bool>(
        survey: impl Fn(&World) -> C + Send + Sync + 'static,
    ) -> Self {
        Self(Arc::new(move |world, visit| {
            let is_clear = survey(world);
            visit(world, &is_clear);
        }))
    }

    /// Those of the world's [`CostGrid`], or none.
    pub(crate) fn of_grid() -> Self {
        Self::new(|world| {
            let grid = world.get_resource::<CostGrid>().cloned();
            move |from, to| grid.as_ref().is_none_or(|grid| grid.is_clear(from, to))
        })
    }

    pub(crate) fn survey(&self, world: &mut World, mut visit: impl FnMut(&mut World, IsClear)) {
        self.0(world, &mut visit);
    }
}
