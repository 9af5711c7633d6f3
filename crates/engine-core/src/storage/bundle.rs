//! Tuples of components that enter the world together or not at all.

#![allow(unsafe_code)]

use std::any::{TypeId, type_name};
use std::mem::needs_drop;

use super::{Batch, Columns, Component, Entity};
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

    /// Makes an entity of each, until one is refused.
    fn store_batch(bundles: impl Iterator<Item = Self>, batch: Batch) -> Result<(), WorldError>;
}

/// A living entity, or else a new one for which there is room. Only this crate can make one, so
/// only it can call [`Sealed::store`].
#[derive(Debug)]
pub struct Target(pub(crate) Option<Entity>);

#[cold]
pub(super) fn refusal<T>(reason: String) -> WorldError {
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

            #[inline]
            #[allow(unused_variables, reason = "the empty tuple")]
            fn store_batch(
                bundles: impl Iterator<Item = Self>,
                batch: Batch,
            ) -> Result<(), WorldError> {
                let finders: &[fn(&mut Columns) -> usize] = &[$(Columns::index::<$T>),*];
                // Of a type that comes twice the last is kept, and the first must not leak.
                let is_replaced = |index: usize| {
                    let types: &[TypeId] = &[$(TypeId::of::<$T>()),*];
                    types[index + 1..].contains(&types[index])
                };
                // SAFETY: each is checked and written at its own place in the tuple.
                unsafe {
                    batch.fill(
                        bundles,
                        finders,
                        |to, it| {
                            $(to.check($index, &it.$index).map_err(refusal::<$T>)?;)*
                            Ok(())
                        },
                        |pages, place, it| {$(
                            if !(needs_drop::<$T>() && is_replaced($index)) {
                                pages[$index].at::<$T>(place).write(it.$index);
                            }
                        )*},
                    )
                }
            }
        }
    };
}

for_each_tuple!(bundle);
