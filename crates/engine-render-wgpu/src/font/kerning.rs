//! The space that a font adds or removes between two glyphs.

use ttf_parser::gpos::{PairAdjustment, PositioningSubtable};
use ttf_parser::{Face, GlyphId, Tag};

/// The pair tables of the font's `kern` feature.
pub(super) struct Kerning(Vec<PairAdjustment<'static>>);

impl Kerning {
    pub(super) fn new(face: &Face<'static>) -> Self {
        let tables = face.tables().gpos.and_then(|gpos| {
            let feature = gpos.features.find(Tag::from_bytes(b"kern"))?;
            let lookups = feature.lookup_indices.into_iter().filter_map(|i| gpos.lookups.get(i));
            let tables = lookups.flat_map(|lookup| lookup.subtables.into_iter());
            let pairs = tables.filter_map(|table| match table {
                PositioningSubtable::Pair(pairs) => Some(pairs),
                _ => None,
            });
            Some(pairs.collect())
        });
        Self(tables.unwrap_or_default())
    }

    /// In the font's units. The first table that has the pair decides.
    pub(super) fn between(&self, left: GlyphId, right: GlyphId) -> i16 {
        let found = self.0.iter().find_map(|table| {
            let index = table.coverage().get(left)?;
            match table {
                PairAdjustment::Format1 { sets, .. } => sets.get(index)?.get(right),
                PairAdjustment::Format2 { classes, matrix, .. } => {
                    matrix.get((classes.0.get(left), classes.1.get(right)))
                }
            }
        });
        found.map_or(0, |(first, _)| first.x_advance)
    }
}
