//! Values kept by type, outside the simulation's state.

use std::any::{Any, TypeId};
use std::fmt;

use crate::type_map::{TypeMap, cast_mut};

/// One value of each type. It is never hashed, copied or saved.
///
/// Present systems keep their state in one: see [`Present::store`](crate::Present::store).
#[derive(Default)]
pub struct Store {
    values: TypeMap<Option<Box<dyn Any + Send>>>,
}

impl Store {
    /// The value of type `T`, if there is one.
    pub fn get<T: Send + 'static>(&self) -> Option<&T> {
        self.values.get(TypeId::of::<T>())?.as_ref()?.downcast_ref()
    }

    /// The value of type `T`, which starts as its default.
    pub fn get_or_default<T: Default + Send + 'static>(&mut self) -> &mut T {
        cast_mut(&mut **self.slot::<T>().get_or_insert_with(|| Box::new(T::default())))
    }

    /// Calls `work` with the value of type `T`, which starts as its default.
    pub fn with<T: Default + Send + 'static, R>(&mut self, work: impl FnOnce(&mut T) -> R) -> R {
        work(self.get_or_default())
    }

    /// Sets the value of type `T`.
    pub fn insert<T: Send + 'static>(&mut self, value: T) {
        match self.slot::<T>() {
            Some(old) => *cast_mut(&mut **old) = value,
            empty => *empty = Some(Box::new(value)),
        }
    }

    pub(crate) fn slot<T: 'static>(&mut self) -> &mut Option<Box<dyn Any + Send>> {
        self.values.get_or_insert(TypeId::of::<T>(), || None)
    }
}

impl fmt::Debug for Store {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Store").finish_non_exhaustive()
    }
}
