//! Stores many new entities, 64 slots at a time.
//!
//! Values are written first, and their bits are set after each word. So an iterator that panics
//! leaks at most 63 tuples, and leaves no entity half made.

#![allow(unsafe_code)]

use super::pages::Data;
use super::route::Destination;
use super::{Columns, Entities, Entity, PAGE};
use crate::WorldError;

/// A world that is open for new entities. Only this crate can make one, so only it can call
/// [`Sealed::store_batch`](super::Sealed::store_batch).
#[expect(missing_debug_implementations, reason = "no other crate can name it")]
pub struct Batch<'a> {
    pub(crate) entities: &'a mut Entities,
    pub(crate) columns: &'a mut Columns,
    pub(crate) capacity: Option<usize>,
    /// Gains the new ids.
    pub(crate) ids: &'a mut Vec<Entity>,
}

impl Batch<'_> {
    /// Gives each tuple the lowest vacant slot, until one is refused.
    ///
    /// # Safety
    /// `finders` are [`Columns::index`] for each type of `B`. `write` is given a page of each of
    /// those columns and a place in them, and initialises that place in all.
    #[inline]
    pub(super) unsafe fn fill<B: 'static>(
        self,
        bundles: impl Iterator<Item = B>,
        finders: &[fn(&mut Columns) -> usize],
        check: impl Fn(&Destination, &B) -> Result<(), WorldError>,
        write: impl Fn(&[Data; 16], usize, B),
    ) -> Result<(), WorldError> {
        let (mut bundles, capacity) = (bundles.fuse(), self.capacity.unwrap_or(usize::MAX));
        let mut to = self.columns.destination::<B>(finders);
        while let Some(mut bundle) = bundles.next() {
            let room = capacity.saturating_sub(self.entities.len());
            if room == 0 {
                return Err(WorldError::Full { capacity });
            }
            let (word, vacant) = self.entities.lowest_vacancies(room);
            to.prepare(finders.len(), word * 64);
            let (pages, has_checks, mut left) = (to.pages(), to.may_have_checks(), vacant);
            let outcome = loop {
                if has_checks && let Err(error) = check(&to, &bundle) {
                    break Err(error);
                }
                write(&pages, word * 64 % PAGE + left.trailing_zeros() as usize, bundle);
                left &= left - 1;
                match (left != 0).then(|| bundles.next()).flatten() {
                    Some(next) => bundle = next,
                    None => break Ok(()),
                }
            };
            if left != vacant {
                // SAFETY: `write` has filled these slots in each column.
                unsafe { to.mark_present(finders.len(), word, vacant ^ left) };
                self.entities.allocate_word(word, vacant ^ left, self.ids);
            }
            outcome?;
        }
        Ok(())
    }
}
