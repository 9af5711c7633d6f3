//! Changes to the world that wait until a system is done.

use std::any::{Any, TypeId};
use std::collections::VecDeque;
use std::fmt;

use crate::type_map::{TypeMap, cast_mut};
use crate::{Bundle, Component, Entity, World, WorldError};

type Outcome = Result<(), WorldError>;

/// The commands of one type, kept unboxed so that queueing allocates nothing once it is warm.
trait Queue: Any + Send {
    fn run_next(&mut self, world: &mut World) -> Outcome;
}

impl<F: FnOnce(&mut World) -> Outcome + Send + 'static> Queue for VecDeque<F> {
    fn run_next(&mut self, world: &mut World) -> Outcome {
        self.pop_front().map_or(Ok(()), |command| command(world))
    }
}

/// Changes to make once the system returns, in the order queued. Use them inside a query.
///
/// One aimed at a despawned entity does nothing. One that the world refuses is a
/// [`Fault`](crate::Fault).
///
/// ```
/// # use engine_core::*;
/// fn cull(world: &mut World, ctx: &mut Ctx) {
///     for (entity, position) in world.query::<(Entity, &Position)>() {
///         if position.y > 1000.0 {
///             ctx.commands.despawn(entity);
///         }
///     }
/// }
/// ```
#[derive(Default)]
pub struct Commands {
    queues: TypeMap<Box<dyn Queue>>,
    order: VecDeque<u32>,
    /// What a new queue has room for.
    room: usize,
}

impl Commands {
    pub(crate) fn with_room(room: usize) -> Self {
        Self { queues: TypeMap::default(), order: VecDeque::with_capacity(2 * room), room }
    }

    pub(crate) fn push<F: FnOnce(&mut World) -> Outcome + Send + 'static>(&mut self, command: F) {
        let make = || Box::new(VecDeque::<F>::with_capacity(self.room)) as Box<dyn Queue>;
        let index = self.queues.index_or_insert(TypeId::of::<F>(), make);
        cast_mut::<VecDeque<F>>(&mut *self.queues.values_mut()[index]).push_back(command);
        self.order.push_back(index as u32);
    }

    /// Queues [`World::spawn`].
    pub fn spawn(&mut self, components: impl Bundle) {
        self.push(|world| world.try_spawn(components).map(drop));
    }

    /// Queues [`World::despawn`].
    pub fn despawn(&mut self, entity: Entity) {
        self.run(move |world| _ = world.despawn(entity));
    }

    /// Queues [`World::insert`].
    pub fn insert(&mut self, entity: Entity, component: impl Component) {
        self.insert_all(entity, (component,));
    }

    /// Queues [`World::insert_all`].
    pub fn insert_all(&mut self, entity: Entity, components: impl Bundle) {
        self.push(move |world| unless_stale(world.try_insert_all(entity, components)));
    }

    /// Queues [`World::spawn_child`].
    pub fn spawn_child(&mut self, parent: Entity, components: impl Bundle) {
        self.push(move |world| unless_stale(world.try_spawn_child(parent, components).map(drop)));
    }

    /// Queues [`World::set_parent`].
    pub fn set_parent(&mut self, child: Entity, parent: Entity) {
        self.push(move |world| unless_stale(world.set_parent(child, parent)));
    }

    /// Queues [`World::detach`].
    pub fn detach(&mut self, child: Entity) {
        self.run(move |world| _ = world.detach(child));
    }

    /// Queues [`World::teleport`].
    pub fn teleport(&mut self, entity: Entity, to: crate::Vec2) {
        self.run(move |world| _ = world.teleport(entity, to));
    }

    /// Queues [`World::teleport3`].
    pub fn teleport3(&mut self, entity: Entity, to: crate::Vec3) {
        self.run(move |world| _ = world.teleport3(entity, to));
    }

    /// Queues [`World::disable`].
    pub fn disable(&mut self, entity: Entity) {
        self.run(move |world| _ = world.disable(entity));
    }

    /// Queues [`World::enable`].
    pub fn enable(&mut self, entity: Entity) {
        self.run(move |world| _ = world.enable(entity));
    }

    /// Queues [`World::remove`].
    pub fn remove<T: Component>(&mut self, entity: Entity) {
        self.run(move |world| drop(world.remove::<T>(entity)));
    }

    /// Queues a change to a component, if the entity has one by then.
    pub fn modify<T: Component>(
        &mut self,
        entity: Entity,
        change: impl FnOnce(&mut T) + Send + 'static,
    ) {
        self.run(move |world| _ = world.get_mut(entity).map(change));
    }

    /// Queues anything else, such as a spawn whose id is needed.
    pub fn run(&mut self, command: impl FnOnce(&mut World) + Send + 'static) {
        self.push(|world| {
            command(world);
            Ok(())
        });
    }

    /// Makes the changes now, and returns the errors of those that the world refused.
    pub fn apply(&mut self, world: &mut World) -> Vec<WorldError> {
        let mut refusals = Vec::new();
        while let Some(index) = self.order.pop_front() {
            refusals.extend(self.queues.values_mut()[index as usize].run_next(world).err());
        }
        refusals
    }
}

fn unless_stale(outcome: Outcome) -> Outcome {
    if let Err(WorldError::Stale(_)) = outcome { Ok(()) } else { outcome }
}

impl fmt::Debug for Commands {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Commands").field("queued", &self.order.len()).finish()
    }
}
