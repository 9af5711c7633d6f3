//! Where components live: a paged column and a presence bitset for each type, indexed by slot.

mod batch;
mod bits;
mod bundle;
mod column;
mod columns;
mod entities;
mod pages;
mod route;
mod slabs;

pub(crate) use batch::Batch;
pub(crate) use bits::{Bitset, PAGE, WORDS, Words, for_each_slot, has};
pub use bundle::Bundle;
pub(crate) use bundle::{Sealed, Target};
pub(crate) use column::Check;
pub(crate) use columns::Columns;
pub use entities::Entity;
pub(crate) use entities::{Entities, Purpose};
pub(crate) use pages::{Page, Pages};

/// What a component, a resource or an event must be. Every such type is one, with no declaration.
///
/// It must not have interior mutability (`Mutex`, atomics), or a snapshot could not hold it still.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a component, a resource or an event",
    note = "it must be `Clone + Send + Sync + 'static`; most often `#[derive(Clone)]` is missing"
)]
pub trait Component: Clone + Send + Sync + 'static {}

#[diagnostic::do_not_recommend]
impl<T: Clone + Send + Sync + 'static> Component for T {}
