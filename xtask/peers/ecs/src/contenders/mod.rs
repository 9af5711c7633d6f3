//! The same operations on each library, through its fastest interface.

mod bevy;
mod hecs;
mod ours;
mod sparsey;

pub(crate) use self::bevy::{Bevy, SparseTag};
pub(crate) use self::hecs::Hecs;
pub(crate) use self::ours::Ours;
pub(crate) use self::sparsey::Sparsey;
use crate::scene::Row;

pub(crate) trait Ecs {
    type Id: Copy;

    fn new() -> Self;
    /// Appends the new ids to `ids`.
    fn spawn(&mut self, rows: impl ExactSizeIterator<Item = Row>, ids: &mut Vec<Self::Id>);
    /// Peers take the newest first, which spares them from moving a row into each gap.
    fn despawn(&mut self, ids: &[Self::Id]);
    fn mark<const N: u8>(&mut self, id: Self::Id);
    fn remove_velocity(&mut self, id: Self::Id);
    fn tag(&mut self, ids: &[Self::Id]);
    fn untag(&mut self, ids: &[Self::Id]);
    fn integrate(&mut self);
    /// Slows the tagged, heals, fades, and sums the positions of the untagged.
    fn other_queries(&mut self) -> u32;
    /// Sums the positions.
    fn look_up(&mut self, ids: &[Self::Id]) -> u32;
    /// Copies out every id and component, into memory that is reused.
    fn snapshot(&mut self);
    /// A peer need only manage this for untagged entities, none spawned or despawned since.
    fn restore(&mut self);
    fn digest(&mut self) -> u32;
}
