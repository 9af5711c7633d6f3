//! Sheets whose frames lie in rows and columns.

use super::{Atlas, AtlasFrame};
use crate::{Image, Name, Region, UVec2, Vec2};

/// How the frames of a sheet are laid out, for [`Atlas::grid`]. They are counted from 0, along
/// each row from the top left.
///
/// ```
/// # use engine_core::*;
/// let sheet = GridSheet::new(uvec2(16, 16), 10).columns(4).margin(1).spacing(2);
/// let atlas = Atlas::grid("tiles.png", sheet);
/// assert_eq!(atlas.frames()[9].region, Region::new(19, 37, 16, 16));
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct GridSheet {
    frame_size: UVec2,
    count: u32,
    columns: u32,
    margin: u32,
    spacing: u32,
    pivot: Option<Vec2>,
}

impl GridSheet {
    /// So many frames of a size in texels, in one row with no gaps.
    pub const fn new(frame_size: UVec2, count: u32) -> Self {
        Self { frame_size, count, columns: count, margin: 0, spacing: 0, pivot: None }
    }

    /// How many frames there are to a row.
    pub const fn columns(self, columns: u32) -> Self {
        Self { columns, ..self }
    }

    /// The texels above the first row and left of the first column.
    pub const fn margin(self, margin: u32) -> Self {
        Self { margin, ..self }
    }

    /// The texels between one frame and the next, both ways.
    pub const fn spacing(self, spacing: u32) -> Self {
        Self { spacing, ..self }
    }

    /// The [`pivot`](AtlasFrame::pivot) of every frame.
    pub const fn pivot(self, pivot: Vec2) -> Self {
        Self { pivot: Some(pivot), ..self }
    }

    /// Where a column or a row starts, if it ends within the largest image.
    fn start(&self, place: u32, side: u32) -> Option<u16> {
        let step = side.saturating_add(self.spacing);
        let start = place.saturating_mul(step).saturating_add(self.margin);
        (start.saturating_add(side) <= Image::MAX_SIDE).then_some(start as u16)
    }

    fn region(&self, index: u32) -> Option<Region> {
        let size = self.frame_size;
        let x = self.start(index % self.columns, size.x)?;
        let y = self.start(index / self.columns, size.y)?;
        Some(Region::new(x, y, size.x as u16, size.y as u16))
    }
}

impl Atlas {
    /// The atlas of a sheet with evenly laid frames. They are named by number: `"0"`, `"1"` and on.
    ///
    /// # Panics
    /// If the size, the count or the columns are zero, or the frames pass [`Image::MAX_SIDE`].
    #[track_caller]
    pub fn grid(image: impl Into<Name>, sheet: GridSheet) -> Self {
        Self::grid_of(image.into(), sheet)
    }

    #[track_caller]
    fn grid_of(name: Name, sheet: GridSheet) -> Self {
        assert!(
            sheet.frame_size.min_element().min(sheet.count).min(sheet.columns) > 0,
            "grid sheet {name:?}: its frame size, count or columns are 0. Make each at least 1."
        );
        let mut atlas = Self::default();
        let image = atlas.add_image(name.clone());
        for index in 0..sheet.count {
            let Some(region) = sheet.region(index) else {
                panic!(
                    "grid sheet {name:?}: frame {index} reaches past {} texels, which no image \
                     does. Check the count and the columns.",
                    Image::MAX_SIDE
                );
            };
            let mut frame = AtlasFrame::new(index.to_string(), image, region);
            frame.pivot = sheet.pivot;
            if let Err(error) = atlas.add_frame(frame) {
                panic!("grid sheet {name:?}: {error}");
            }
        }
        atlas
    }
}
