//! The wire format, which `docs/wire-format.md` specifies. A value becomes words, an entity a row
//! of them, and a row the bits by which it differs from one that the other side has.

mod bits;
mod input;
mod parcel;
mod read;
pub(crate) mod row;
mod shape;
mod write;

use engine_core::{AssetId, AssetTable, Entity};

pub(crate) use bits::{BitReader, BitWriter};
pub(crate) use input::Intent;
pub(crate) use parcel::{Hello, Manifest, Parcel, Secret};
pub(crate) use read::{Reader, Sources};
pub(crate) use shape::shape_of;
pub(crate) use write::{Targets, Writer};

/// The first byte of every packet. It goes up with any change to the format.
pub(crate) const PROTOCOL: u8 = 1;

/// The deepest that a value nests.
const MAX_DEPTH: u32 = 32;

/// How the floats of a value are rounded. A step of 0 leaves them exact.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rounding {
    pub(crate) step: f32,
    /// For the fields of these names, at any depth.
    pub(crate) fields: Vec<(&'static str, f32)>,
}

impl Rounding {
    pub(crate) const EXACT: &'static Self = &Self { step: 0.0, fields: Vec::new() };

    #[inline]
    fn of_field(&self, name: &str, around: f32) -> f32 {
        self.fields.iter().find(|it| it.0 == name).map_or(around, |it| it.1)
    }
}

/// The server's side, whose ids are those of the wire.
pub(crate) struct Verbatim<'a>(pub(crate) Option<&'a AssetTable>);

impl Targets for Verbatim<'_> {
    fn entity(&self, entity: Entity) -> Entity {
        entity
    }

    fn asset(&self, id: AssetId) -> Option<&str> {
        // A URL may hold a secret, and the other side would not load it.
        self.0?.name(id).filter(|name| !name.contains(':'))
    }
}

impl Sources for Verbatim<'_> {
    fn entity(&mut self, entity: Entity) -> Entity {
        entity
    }

    fn asset(&mut self, name: &str) -> AssetId {
        AssetId::of(name)
    }
}

/// The count that has these low 16 bits, and is nearest to one that is known.
pub(crate) fn widen(low: u16, near: u64) -> u64 {
    near.saturating_add_signed(i64::from(low.wrapping_sub(near as u16) as i16))
}

#[cfg(test)]
mod tests;
