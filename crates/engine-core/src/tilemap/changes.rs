//! The cells that a game has changed, which lie over the asset's.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::cells::{chunk_of, key, place_in_chunk};
use crate::hash::mix;
use crate::{AssetId, IVec2, MapTile, Name};

/// What one cell has in place of the asset's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Change {
    pub(super) layer: Name,
    pub(super) cell: IVec2,
    pub(super) tile: Option<MapTile>,
    pub(super) value: Option<u32>,
}

type Order<'a> = (&'a str, (i32, i32), usize);

fn order(layer: &str, cell: IVec2) -> Order<'_> {
    (layer, key(chunk_of(cell)), place_in_chunk(cell))
}

impl Change {
    fn order(&self) -> Order<'_> {
        order(&self.layer, self.cell)
    }

    /// Its term in a digest, which is a sum so that a write can bring it up to date.
    pub(super) fn print(&self) -> u64 {
        let wide = |number: Option<u32>| number.map_or(u64::MAX, u64::from);
        let [x, y] = self.cell.as_uvec2().to_array().map(u64::from);
        let parts = [x << 32 | y, wide(self.tile.map(|tile| tile.0)), wide(self.value)];
        parts.into_iter().fold(AssetId::of(&self.layer).to_bits(), |sum, part| mix(sum ^ part))
    }
}

/// The changes to one level.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Changed {
    pub(super) asset: AssetId,
    pub(super) level: Option<Name>,
    pub(super) cells: Changes,
}

/// Sorted by layer, chunk and cell. Snapshots share the list until it is written.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Changes {
    list: Option<Arc<Vec<Change>>>,
    pub(super) print: u64,
}

impl Changes {
    pub(super) const NONE: &Self = &Self { list: None, print: 0 };

    pub(super) fn all(&self) -> &[Change] {
        self.list.as_deref().map_or(&[], |list| list)
    }

    /// Sets what is given, and leaves the cell's other part as it is.
    pub(super) fn set(
        &mut self,
        layer: &str,
        cell: IVec2,
        tile: Option<MapTile>,
        value: Option<u32>,
    ) {
        let list = Arc::make_mut(self.list.get_or_insert_default());
        let place = list.partition_point(|change| change.order() < order(layer, cell));
        if list.get(place).is_some_and(|change| change.order() == order(layer, cell)) {
            self.print = self.print.wrapping_sub(list[place].print());
        } else {
            let known = list[place.saturating_sub(1)..].iter().take(2).find(|it| it.layer == layer);
            let layer = known.map_or_else(|| Name::new(layer), |it| it.layer.clone());
            list.insert(place, Change { layer, cell, tile: None, value: None });
        }
        let change = &mut list[place];
        (change.tile, change.value) = (tile.or(change.tile), value.or(change.value));
        self.print = self.print.wrapping_add(change.print());
    }

    pub(super) fn of_layer(&self, layer: &str) -> &[Change] {
        let all = self.all();
        let rest = &all[all.partition_point(|change| *change.layer < *layer)..];
        &rest[..rest.partition_point(|change| change.layer == layer)]
    }
}

/// Those of one layer's changes that are in a chunk.
pub(super) fn in_chunk(changes: &[Change], chunk: IVec2) -> &[Change] {
    let rest = &changes[changes.partition_point(|it| key(chunk_of(it.cell)) < key(chunk))..];
    &rest[..rest.partition_point(|it| chunk_of(it.cell) == chunk)]
}

/// The one of a layer's changes that is in a cell.
pub(super) fn in_cell(changes: &[Change], cell: IVec2) -> Option<&Change> {
    let place = changes.partition_point(|it| order("", it.cell) < order("", cell));
    changes.get(place).filter(|change| change.cell == cell)
}

impl Serialize for Changes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.all().serialize(serializer)
    }
}

/// They may be written in any order, and the last for a cell wins.
impl<'de> Deserialize<'de> for Changes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (mut list, mut changes) = (Vec::<Change>::deserialize(deserializer)?, Self::default());
        crate::sort::sort_by(&mut list, |a, b| a.order().cmp(&b.order()));
        list.iter().for_each(|it| changes.set(&it.layer, it.cell, it.tile, it.value));
        Ok(changes)
    }
}
