//! Reads the state of the game off a picture of it, 600 pixels high.

/// Gives the row of pixels at a height.
pub(crate) struct Picture<F>(pub(crate) F);

/// The court and its border are dark, and all that is in play is bright.
fn is_bright(pixel: &[u8; 3]) -> bool {
    pixel.iter().any(|&channel| channel > 150)
}

impl<F: Fn(i16) -> Vec<[u8; 3]>> Picture<F> {
    /// The middle of what is bright in a row, if that is about `width` wide.
    fn middle(&self, y: i16, width: usize) -> Option<usize> {
        let row = self.0(y);
        let (left, right) = (row.iter().position(is_bright)?, row.iter().rposition(is_bright)? + 1);
        ((right - left).abs_diff(width) <= 6).then_some((left + right) / 2)
    }

    /// Whether the paddle is at `x`, with the ball waiting on it.
    pub(crate) fn is_ready_at(&self, x: usize) -> bool {
        let places = [self.middle(560, 112), self.middle(540, 16)];
        places.iter().all(|place| place.is_some_and(|place| place.abs_diff(x) <= 1))
    }

    /// There are 6 rows of 11 at the start. The ball may pass for one.
    pub(crate) fn bricks(&self) -> usize {
        let in_row = |row: i16| {
            let pixels = self.0(100 + 28 * row);
            (0..11).filter(|column| is_bright(&pixels[60 + 68 * column])).count()
        };
        (0..6).map(in_row).sum()
    }

    pub(crate) fn lives(&self) -> usize {
        let row = self.0(42);
        [760, 732, 704].into_iter().filter(|&x| is_bright(&row[x])).count()
    }
}
