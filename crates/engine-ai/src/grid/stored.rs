//! A grid as it is saved and hashed: its rows, each as bytes.

use engine_core::{Value, Vec2};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::CostGrid;

#[derive(Serialize, Deserialize)]
#[serde(rename = "CostGrid")]
struct Stored<R> {
    cell_size: f32,
    origin: Vec2,
    rows: R,
}

struct Rows<'a>(&'a CostGrid);

struct Row<'a>(&'a [u8]);

impl Serialize for Row<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.0)
    }
}

impl Serialize for Rows<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let rows = self.0.costs().chunks(self.0.stride()).skip(1).take(self.0.size.y as usize);
        serializer.collect_seq(rows.map(|row| Row(&row[1..row.len() - 1])))
    }
}

impl Serialize for CostGrid {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { cell_size, origin, .. } = *self;
        Stored { cell_size, origin, rows: Rows(self) }.serialize(serializer)
    }
}

/// Bytes, or the list of numbers that a text format makes of them.
struct OwnedRow(Vec<u8>);

impl<'de> Deserialize<'de> for OwnedRow {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if !deserializer.is_human_readable() {
            return Vec::deserialize(deserializer).map(Self);
        }
        match Value::deserialize(deserializer)? {
            Value::Bytes(bytes) => Ok(Self(bytes.to_vec())),
            numbers => numbers.to().map(Self).map_err(D::Error::custom),
        }
    }
}

impl<'de> Deserialize<'de> for CostGrid {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Stored::<Vec<OwnedRow>> { cell_size, origin, rows } =
            Stored::deserialize(deserializer)?;
        let width = rows.first().map_or(0, |row| row.0.len());
        if let Some(odd) = rows.iter().position(|row| row.0.len() != width) {
            return Err(D::Error::custom(format_args!(
                "row {odd} of a grid has {} cells, and the first has {width}. Give each as many.",
                rows[odd].0.len()
            )));
        }
        let [width, height] = [width, rows.len()].map(|it| u32::try_from(it).unwrap_or(u32::MAX));
        Self::from_fn(width, height, cell_size, |cell| rows[cell.y as usize].0[cell.x as usize])
            .and_then(|grid| grid.at(origin))
            .map_err(D::Error::custom)
    }
}
