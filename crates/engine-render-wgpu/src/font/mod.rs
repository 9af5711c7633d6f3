//! The default font, Noto Sans: the places of glyphs along a line, and their outlines. Lengths are
//! in ems.
//!
//! The shader finds each pixel's coverage from the outline itself. So there are no bitmaps to
//! cache, and text is sharp at any size, angle and display scale.

mod kerning;
mod outline;

use ttf_parser::{Face, GlyphId};

use crate::layer::Record;
use kerning::Kerning;

/// From one baseline to the next.
pub(crate) const LINE_HEIGHT: f32 = 1.25;
/// From one tab stop to the next.
const TAB_WIDTH: f32 = 2.0;

pub(crate) struct Font {
    face: Face<'static>,
    kerning: Kerning,
    /// Ems for each of the font's own units.
    unit: f32,
    /// By glyph id, once it has been drawn.
    outlines: Vec<Option<Outline>>,
    frame: u64,
}

struct Outline {
    records: Vec<Record>,
    /// The last frame that drew it, and where that frame has its records.
    used: Option<(u64, usize)>,
}

#[derive(Clone, Copy)]
pub(crate) struct Glyph(GlyphId);

impl Glyph {
    /// Whether it is the box that stands for characters that the font lacks.
    pub(crate) fn is_missing(self) -> bool {
        self.0 == GlyphId(0)
    }
}

/// How far along a line the text has come.
#[derive(Default)]
pub(crate) struct Pen {
    x: f32,
    last: Option<GlyphId>,
}

impl Default for Font {
    fn default() -> Self {
        let face = Face::parse(notosans::REGULAR_TTF, 0).expect("the built-in font is valid");
        let outlines = (0..face.number_of_glyphs()).map(|_| None).collect();
        let (kerning, unit) = (Kerning::new(&face), 1.0 / f32::from(face.units_per_em()));
        Self { face, kerning, unit, outlines, frame: 0 }
    }
}

impl Font {
    /// Forgets where the outlines were put.
    pub(crate) fn start_frame(&mut self) {
        self.frame += 1;
    }

    /// From the top of a line to its baseline. Capitals and digits, 0.714 tall, are in its middle.
    pub(crate) fn baseline(&self) -> f32 {
        (LINE_HEIGHT + 0.714) * 0.5
    }

    pub(crate) fn width(&self, line: &str) -> f32 {
        let mut pen = Pen::default();
        line.chars().for_each(|character| _ = self.advance(&mut pen, character));
        pen.x
    }

    /// Moves past a character, and gives its glyph and where that starts. Controls have none.
    pub(crate) fn advance(&self, pen: &mut Pen, character: char) -> Option<(Glyph, f32)> {
        if character == '\t' {
            *pen = Pen { x: ((pen.x / TAB_WIDTH).floor() + 1.0) * TAB_WIDTH, last: None };
        }
        if character.is_control() {
            return None;
        }
        let id = self.face.glyph_index(character).unwrap_or_default();
        let kerning = pen.last.map_or(0, |last| self.kerning.between(last, id));
        let x = pen.x + f32::from(kerning) * self.unit;
        let advance = f32::from(self.face.glyph_hor_advance(id).unwrap_or(0)) * self.unit;
        *pen = Pen { x: x + advance, last: Some(id) };
        Some((Glyph(id), x))
    }

    /// Where a glyph's outline is among this frame's records, which get it at its first use.
    /// A blank glyph has none.
    pub(crate) fn records(&mut self, Glyph(id): Glyph, records: &mut Vec<Record>) -> Option<usize> {
        let outline = self.outlines.get_mut(usize::from(id.0))?.get_or_insert_with(|| Outline {
            records: outline::records(&self.face, id, self.unit),
            used: None,
        });
        if outline.records.is_empty() {
            return None;
        }
        if outline.used.is_none_or(|(frame, _)| frame != self.frame) {
            outline.used = Some((self.frame, records.len()));
            records.extend_from_slice(&outline.records);
        }
        outline.used.map(|(_, first)| first)
    }
}
