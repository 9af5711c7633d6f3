//! Tuples of components that enter the world together or not at all.

#![allow(unsafe_code)]

use std::any::type_name;

use super::{Columns, Component, Entity};
use crate::{World, WorldError};

/// A tuple of up to 16 components. A tuple of one needs its comma: `(Position(at),)`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tuple of components",
    note = "a single component is written `(component,)`, and each must be `Clone + Send + Sync`"
)]
pub trait Bundle: Sealed + Send + 'static {}

/// Public only because [`Bundle`] is; no other crate can name it.
pub trait Sealed: Sized {
    /// Checks every component, and only then stores them.
    fn store(self, world: &mut World, target: Target) -> Result<Entity, WorldError>;
}

/// A living entity, or else a new one for which there is room. Only this crate can make one, so
/// only it can call [`Sealed::store`].
#[derive(Debug)]
pub struct Target(pub(crate) Option<Entity>);

#[cold]
fn refusal<T>(reason: String) -> WorldError {
    WorldError::Invalid { component: type_name::<T>(), reason }
}

macro_rules! bundle {
    ($($T:ident $index:tt),*) => {
        impl<$($T: Component),*> Bundle for ($($T,)*) {}

        impl<$($T: Component),*> Sealed for ($($T,)*) {
            #[inline]
            fn store(self, world: &mut World, target: Target) -> Result<Entity, WorldError> {
                let finders: &[fn(&mut Columns) -> usize] = &[$(Columns::index::<$T>),*];
                let mut to = world.columns.destination::<Self>(finders);
                if to.may_have_checks() {
                    // SAFETY: each is at its own place in the tuple.
                    $(unsafe { to.check($index, &self.$index) }.map_err(refusal::<$T>)?;)*
                }
                let entity = target.0.unwrap_or_else(|| world.entities.allocate());
                to.prepare(finders.len(), entity.slot());
                // SAFETY: likewise, and the slot has just been prepared.
                $(unsafe { to.put($index, entity.slot(), self.$index) };)*
                Ok(entity)
            }
        }
    };
}

for_each_tuple!(bundle);
