//! Working memory that the world keeps for its systems, and that is no part of its state.

use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use parking_lot::Mutex;

use crate::World;

/// The values of one type that are not out on loan.
type Shelf<S> = Arc<Mutex<Vec<Box<S>>>>;

/// Working memory from [`World::lend_scratch`], which goes back to the world when this is dropped.
pub struct ScratchLoan<S> {
    /// Taken only by `drop`.
    value: Option<Box<S>>,
    shelf: Shelf<S>,
}

impl World {
    /// Lends out working memory, such as the buffers of a broad phase, which starts as its default.
    /// Scratch is never copied or hashed, so no result may depend on what was left in it.
    pub fn with_scratch<S: Default + Send + 'static, R>(
        &mut self,
        work: impl FnOnce(&mut Self, &mut S) -> R,
    ) -> R {
        let kept = self.scratch.get_mut().slot::<S>().take();
        let mut scratch = kept.unwrap_or_else(|| Box::new(S::default()));
        let result = work(self, crate::type_map::cast_mut(&mut *scratch));
        *self.scratch.get_mut().slot::<S>() = Some(scratch);
        result
    }

    /// Like [`World::with_scratch`], but the world is only read, and is free while the loan lasts.
    /// Loans that are out together each have a value of their own, and none is `with_scratch`'s.
    /// It comes back as it was left, even by a panic.
    ///
    /// ```
    /// # use engine_core::*;
    /// #[derive(Default)]
    /// struct Doomed(Vec<Entity>);
    ///
    /// # let mut world = World::new();
    /// let mut doomed = world.lend_scratch::<Doomed>();
    /// doomed.0.extend(world.read::<Entity>().with::<Velocity>());
    /// doomed.0.drain(..).for_each(|entity| _ = world.despawn(entity));
    /// ```
    pub fn lend_scratch<S: Default + Send + 'static>(&self) -> ScratchLoan<S> {
        let shelf = Arc::clone(self.scratch.lock().get_or_default::<Shelf<S>>());
        let kept = shelf.lock().pop();
        ScratchLoan { value: Some(kept.unwrap_or_default()), shelf }
    }
}

impl<S> Deref for ScratchLoan<S> {
    type Target = S;

    #[inline]
    fn deref(&self) -> &S {
        self.value.as_ref().expect("a loan has its value until it is dropped")
    }
}

impl<S> DerefMut for ScratchLoan<S> {
    #[inline]
    fn deref_mut(&mut self) -> &mut S {
        self.value.as_mut().expect("a loan has its value until it is dropped")
    }
}

impl<S> Drop for ScratchLoan<S> {
    fn drop(&mut self) {
        self.shelf.lock().extend(self.value.take());
    }
}

impl<S> fmt::Debug for ScratchLoan<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ScratchLoan").finish_non_exhaustive()
    }
}
