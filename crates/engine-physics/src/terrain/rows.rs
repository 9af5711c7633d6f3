//! A tile grid as rows of text, which is how code, prefab files and saves all write one.

use std::collections::BTreeMap;
use std::fmt::Display;

use engine_core::{Vec2, uvec2};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::grid::MAX_SIDE;
use super::{TerrainError, Tile, TileGrid};

const SYMBOLS: [(char, Tile); 6] = [
    ('.', Tile::Empty),
    (' ', Tile::Empty),
    ('#', Tile::Solid),
    ('-', Tile::OneWay),
    ('/', Tile::Slope { left: 0.0, right: 1.0 }),
    ('\\', Tile::Slope { left: 1.0, right: 0.0 }),
];

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename = "Tiles")]
pub(super) struct Rows {
    tile_size: Vec2,
    rows: Vec<String>,
    #[serde(default)]
    legend: BTreeMap<char, Tile>,
}

impl TileGrid {
    /// A grid from a line of text for each row, from the top. It is as wide as the longest.
    ///
    /// | Character | Tile |
    /// |---|---|
    /// | `.` or a space | empty |
    /// | `#` | solid |
    /// | `-` | one-way |
    /// | `/`, `\` | a slope from corner to corner |
    ///
    /// A number repeats the character after it: `3#` is `###`.
    pub fn from_rows(
        tile_size: Vec2,
        rows: impl IntoIterator<Item: AsRef<str>>,
    ) -> Result<Self, TerrainError> {
        Self::from_rows_with(tile_size, rows, [])
    }

    /// Like [`TileGrid::from_rows`], with more characters, or other meanings for the usual ones.
    ///
    /// ```
    /// # use engine_core::*;
    /// # use engine_physics::*;
    /// let legend = [
    ///     ('a', Tile::Slope { left: 0.0, right: 0.5 }),
    ///     ('b', Tile::Slope { left: 0.5, right: 1.0 }),
    /// ];
    /// let hill = TileGrid::from_rows_with(Vec2::splat(16.0), ["..ab##", "######"], legend)?;
    /// # Ok::<(), TerrainError>(())
    /// ```
    pub fn from_rows_with(
        tile_size: Vec2,
        rows: impl IntoIterator<Item: AsRef<str>>,
        legend: impl IntoIterator<Item = (char, Tile)>,
    ) -> Result<Self, TerrainError> {
        let rows: Vec<_> = rows.into_iter().take(MAX_SIDE as usize + 1).collect();
        let rows: Vec<&str> = rows.iter().map(AsRef::as_ref).collect();
        parse(tile_size, &rows, &SYMBOLS.into_iter().chain(legend).collect())
    }
}

fn refuse(cause: impl Display) -> TerrainError {
    TerrainError::new("the tile grid", cause)
}

fn parse(
    tile_size: Vec2,
    rows: &[&str],
    legend: &BTreeMap<char, Tile>,
) -> Result<TileGrid, TerrainError> {
    for (symbol, tile) in legend {
        if symbol.is_ascii_digit() {
            return Err(refuse(format_args!(
                "the legend has {symbol:?}, but digits are counts. Use a letter."
            )));
        }
        tile.check()
            .map_err(|error| refuse(format_args!("in the legend's {symbol:?}, {error}")))?;
    }
    let width =
        |row: &&str| runs(row).fold(0, |width: u32, (count, _)| width.saturating_add(count));
    let size = uvec2(rows.iter().map(width).max().unwrap_or(0), rows.len() as u32);
    let mut grid = TileGrid::new(tile_size, size)?;
    for (y, row) in (0..).zip(rows) {
        if row.ends_with(|last: char| last.is_ascii_digit()) {
            return Err(refuse(format_args!(
                "row {y} ends in a count. Put the character to repeat after it."
            )));
        }
        let mut x = 0;
        for (count, symbol) in runs(row) {
            let Some(&tile) = legend.get(&symbol) else {
                return Err(refuse(format_args!(
                    "row {y} has {symbol:?} in column {x}. Use one of . # - / \\ or add it to the legend."
                )));
            };
            if tile != Tile::Empty && count > 0 {
                grid.fill(y, x..x + count, tile).map_err(refuse)?;
            }
            x += count;
        }
    }
    Ok(grid)
}

/// Each character that is not a digit, and how many times it stands.
fn runs(row: &str) -> impl Iterator<Item = (u32, char)> {
    let mut count = None::<u32>;
    row.chars().filter_map(move |symbol| match symbol.to_digit(10) {
        Some(digit) => {
            count = Some(count.unwrap_or(0).saturating_mul(10).saturating_add(digit));
            None
        }
        None => Some((count.take().unwrap_or(1), symbol)),
    })
}

impl Rows {
    /// The same for any two grids with the same tiles, however they came by them.
    pub(super) fn of(grid: &TileGrid) -> Self {
        let is_unusual = |tile: &Tile| SYMBOLS.iter().all(|usual| usual.1 != *tile);
        let mut unusual: Vec<Tile> = grid.kinds().filter(is_unusual).collect();
        unusual.sort_by_key(|tile| tile.key());
        let legend: BTreeMap<char, Tile> = ('a'..='z').chain('Ā'..).zip(unusual).collect();
        let all = SYMBOLS.into_iter().rev().chain(legend.clone());
        let symbols: BTreeMap<u64, char> = all.map(|(symbol, tile)| (tile.key(), symbol)).collect();
        let row = |y| {
            let mut text = String::new();
            grid.runs(y, |tile, count| {
                let symbol = symbols[&tile.key()];
                if count > 2 {
                    text += &count.to_string();
                }
                text.extend(std::iter::repeat_n(symbol, if count == 2 { 2 } else { 1 }));
            });
            text
        };
        Self { tile_size: grid.tile_size(), rows: (0..grid.size().y).map(row).collect(), legend }
    }
}

impl Serialize for TileGrid {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.stored().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for TileGrid {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Rows { tile_size, rows, legend } = Rows::deserialize(deserializer)?;
        Self::from_rows_with(tile_size, rows, legend).map_err(de::Error::custom)
    }
}
