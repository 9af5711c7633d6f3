//! A glyph's outline in the form that `glyph.wgsl` integrates.
//!
//! After the three records that every shape has comes one for each horizontal band of the glyph:
//! where the curves that cross the band start and end, counted from the glyph's first record. Each
//! curve is a quadratic in two records, and never turns back in x or in y.

use engine_core::{Vec2, vec2};
use ttf_parser::{Face, GlyphId, OutlineBuilder};

use crate::layer::Record;

/// A pixel visits only the curves of the bands that it touches. `glyph.wgsl` has the number too.
const BANDS: usize = 8;

/// Nothing for a blank glyph.
pub(super) fn records(face: &Face, glyph: GlyphId, unit: f32) -> Vec<Record> {
    let mut path = Path { scale: vec2(unit, -unit), at: Vec2::ZERO, curves: Vec::new() };
    if face.outline_glyph(glyph, &mut path).is_none() || path.curves.is_empty() {
        return Vec::new();
    }
    let points = path.curves.as_flattened().iter();
    let (min, max) = points.fold((Vec2::MAX, Vec2::MIN), |(a, b), &p| (a.min(p), b.max(p)));

    let mut records = vec![[0.0; 4]; 3 + BANDS];
    (records[0], records[1]) = ([min.x, min.y, max.x, max.y], [1.0, 0.0, 0.0, 0.0]);
    records[2] = [min.y, (max.y - min.y) / BANDS as f32, 0.0, 0.0];
    for band in 0..BANDS {
        let [top, height, ..] = records[2];
        // Wider than the shader's rounding.
        let [top, bottom] = [-1e-3, 1.0 + 1e-3].map(|edge| top + (band as f32 + edge) * height);
        let start = records.len();
        for [a, b, c] in &path.curves {
            if a.y.min(c.y) < bottom && a.y.max(c.y) > top {
                records.extend([[a.x, a.y, c.x, c.y], [b.x, b.y, 0.0, 0.0]]);
            }
        }
        records[3 + band] = [start as f32, records.len() as f32, 0.0, 0.0];
    }
    records
}

struct Path {
    /// From the font's units, with y up, to ems with y down.
    scale: Vec2,
    at: Vec2,
    curves: Vec<[Vec2; 3]>,
}

impl Path {
    /// Cuts the curve where it turns back along an axis.
    fn curve(&mut self, control: Vec2, end: Vec2) {
        let start = std::mem::replace(&mut self.at, end);
        let turns = (start - control) / (start - 2.0 * control + end);
        let [x, y] = turns.to_array().map(|t| if t > 0.0 && t < 1.0 { t } else { 1.0 });
        // The curve's blossom: its points where s = t, and between them the control of that part.
        let blossom = |s: f32, t: f32| start.lerp(control, s).lerp(control.lerp(end, s), t);
        for cut in [0.0, x.min(y), x.max(y), 1.0].windows(2) {
            let (from, to) = (blossom(cut[0], cut[0]), blossom(cut[1], cut[1]));
            // A level curve encloses no area in an integral over y.
            if from.y != to.y {
                let control = blossom(cut[0], cut[1]).clamp(from.min(to), from.max(to));
                self.curves.push([from, control, to]);
            }
        }
    }
}

impl OutlineBuilder for Path {
    fn move_to(&mut self, x: f32, y: f32) {
        self.at = vec2(x, y) * self.scale;
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let end = vec2(x, y) * self.scale;
        self.curve(self.at.midpoint(end), end);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.curve(vec2(x1, y1) * self.scale, vec2(x, y) * self.scale);
    }

    /// As two quadratics that share the cubic's end tangents and its middle.
    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        let end = vec2(x, y) * self.scale;
        let first = self.at.lerp(vec2(x1, y1) * self.scale, 0.75);
        let second = end.lerp(vec2(x2, y2) * self.scale, 0.75);
        self.curve(first, first.midpoint(second));
        self.curve(second, end);
    }

    /// The parser has already drawn the line back to the start.
    fn close(&mut self) {}
}
