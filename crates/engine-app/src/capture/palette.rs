//! Picks a GIF frame's colours.
//!
//! A frame holds only the pixels that changed, so a background that came back slightly off would
//! leave a trail behind every sprite. General quantisers average; this one stands each group of
//! colours for its commonest member, which keeps flat areas exact.

use std::collections::BTreeMap;

pub(super) type Rgb = [u8; 3];

pub(super) const TRANSPARENT: u8 = 0;
const MAX_COLORS: usize = 255;

/// Colours, each with its count of pixels, that will share one entry.
struct Group {
    colors: Vec<(Rgb, u64)>,
    /// What sharing costs: the squared distance of each pixel from `commonest`, summed.
    error: u64,
    commonest: Rgb,
}

impl Group {
    fn new(colors: Vec<(Rgb, u64)>) -> Self {
        let commonest = colors.iter().max_by_key(|(_, count)| count).map_or([0; 3], |it| it.0);
        let distance = |color: Rgb| -> u64 {
            color.iter().zip(commonest).map(|(a, b)| u64::from(a.abs_diff(b)).pow(2)).sum()
        };
        let error = colors.iter().map(|&(color, count)| count * distance(color)).sum();
        Self { colors, error, commonest }
    }

    /// Cuts across the middle of the channel that varies most. It needs two colours or more.
    fn split(self) -> [Self; 2] {
        let ranges = [0, 1, 2].map(|channel| {
            let values = self.colors.iter().map(|(color, _)| color[channel]);
            let (low, high) = values.fold((255, 0), |(low, high), it| (it.min(low), it.max(high)));
            (high - low, channel, low.midpoint(high))
        });
        let (_, channel, middle) = ranges[0].max(ranges[1]).max(ranges[2]);
        let (low, high) = self.colors.into_iter().partition(|(color, _)| color[channel] <= middle);
        [Self::new(low), Self::new(high)]
    }
}

/// A palette, and each pixel's place in it. `None` is transparent. Up to 255 colours stay exact.
pub(super) fn index(pixels: &[Option<Rgb>]) -> (Vec<Rgb>, Vec<u8>) {
    let runs = || pixels.chunk_by(|a, b| a == b);
    let mut counts = BTreeMap::new();
    for run in runs() {
        if let Some(color) = run[0] {
            *counts.entry(color).or_insert(0) += run.len() as u64;
        }
    }

    let mut groups = vec![Group::new(counts.into_iter().collect())];
    while groups.len() < MAX_COLORS {
        let worst = (0..groups.len()).max_by_key(|&index| groups[index].error);
        let Some(worst) = worst.filter(|&index| groups[index].error > 0) else { break };
        let halves = groups.swap_remove(worst).split();
        groups.extend(halves);
    }

    let (mut palette, mut places) = (vec![[0; 3]], BTreeMap::new());
    for (group, place) in groups.iter().zip(TRANSPARENT + 1..=u8::MAX) {
        palette.push(group.commonest);
        places.extend(group.colors.iter().map(|&(color, _)| (color, place)));
    }
    let mut indices = Vec::with_capacity(pixels.len());
    for run in runs() {
        let place = run[0].map_or(TRANSPARENT, |color| places[&color]);
        indices.resize(indices.len() + run.len(), place);
    }
    (palette, indices)
}
