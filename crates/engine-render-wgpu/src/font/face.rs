//! One font of one file: its glyphs and their widths.
//!
//! A parsed font borrows its file, so it cannot be kept beside it. It is parsed again, which reads
//! only headers, for each character or pair that is not remembered.

use std::sync::Arc;

use engine_core::Font;
use ttf_parser::{FaceParsingError, GlyphId, RawFace, Tag};

use super::charmap::Charmap;
use super::info::FontError;
use super::kerning::Kerning;
use super::outline::Path;

/// How many characters, and how many pairs of glyphs, are remembered. Each has one place.
const CHARACTERS: usize = 1024;
const PAIRS: usize = 4096;
/// The height of capitals in a font that has none.
const USUAL_CAPITALS: f32 = 0.7;

#[derive(Clone)]
pub(super) enum File {
    BuiltIn,
    Loaded(Arc<[u8]>),
}

impl AsRef<[u8]> for File {
    fn as_ref(&self) -> &[u8] {
        match self {
            Self::BuiltIn => notosans::REGULAR_TTF,
            Self::Loaded(bytes) => bytes,
        }
    }
}

pub(super) struct Face {
    pub(super) file: File,
    /// Its place in a collection.
    pub(super) index: u32,
    /// Ems for each of the font's own units.
    pub(super) unit: f32,
    /// The height of its capitals.
    pub(super) capitals: f32,
    /// Whether its letters are made of squares, which are sharp only on whole pixels.
    pub(super) is_pixel_art: bool,
    /// See [`Charmap::choose`].
    pub(super) charmap: u16,
    kerning: Kerning,
    /// A character, its glyph and its advance.
    characters: Vec<(char, u16, u16)>,
    pairs: Vec<(u32, i16)>,
    /// Made when it is first needed. It holds nothing if the font cannot be shaped with.
    #[cfg(feature = "shaping")]
    pub(super) shaper: Option<Option<Box<super::shaping::Shaper>>>,
}

impl Face {
    pub(super) fn built_in() -> Self {
        Self::new(File::BuiltIn, 0).expect("the built-in font is valid")
    }

    pub(super) fn of(font: &Font) -> Result<Self, FontError> {
        Self::new(File::Loaded(font.bytes().clone()), font.face_index())
    }

    fn new(file: File, index: u32) -> Result<Self, FontError> {
        let parsed = parse(file.as_ref(), index)?;
        let (unit, mut path) = (1.0 / f32::from(parsed.units_per_em()), Path::default());
        let charmap = Charmap::choose(&parsed).ok_or(FontError::Damaged { table: "cmap" })?;
        let glyphs = Charmap::new(&parsed, charmap);
        let mut trace = |character| {
            let id = glyphs.glyph(character)?;
            path.trace(&parsed, id, unit);
            let top = path.curves.iter().map(|[a, _, c]| -a.y.min(c.y)).reduce(f32::max)?;
            Some((top, path.curves.iter().all(|[a, _, c]| a.x == c.x)))
        };
        // Every script starts below this, and a font has some outline among its first characters.
        let characters = ('!'..'\u{21000}').filter(|&it| glyphs.listed(it).is_some());
        if characters.take(512).find_map(&mut trace).is_none() {
            return Err(why_no_outlines(parsed.raw_face()));
        }
        let stated = parsed.tables().os2.and_then(|it| it.capital_height());
        let capitals = trace('H').map(|it| it.0).or(stated.map(|it| f32::from(it) * unit));
        let is_pixel_art = ['0', 'O', 'S'].into_iter().all(|it| trace(it).is_some_and(|it| it.1));
        Ok(Self {
            unit,
            capitals: capitals.filter(|it| (0.1..2.0).contains(it)).unwrap_or(USUAL_CAPITALS),
            is_pixel_art,
            charmap,
            kerning: Kerning::new(&parsed),
            characters: vec![('\0', 0, 0); CHARACTERS],
            pairs: vec![(0, 0); PAIRS],
            #[cfg(feature = "shaping")]
            shaper: None,
            file,
            index,
        })
    }

    pub(super) fn parsed(&self) -> ttf_parser::Face<'_> {
        ttf_parser::Face::parse(self.file.as_ref(), self.index).expect("it has been parsed before")
    }

    /// A character's glyph and advance. Glyph 0 is the box for what the font lacks.
    #[inline]
    pub(super) fn glyph(&mut self, character: char) -> (u16, f32) {
        let place = character as usize % CHARACTERS;
        if self.characters[place].0 != character {
            self.characters[place] = self.look_up(character);
        }
        let (_, id, advance) = self.characters[place];
        (id, f32::from(advance) * self.unit)
    }

    #[cold]
    fn look_up(&self, character: char) -> (char, u16, u16) {
        let parsed = self.parsed();
        let id = Charmap::new(&parsed, self.charmap).glyph(character).unwrap_or_default();
        (character, id.0, parsed.tables().hmtx.and_then(|it| it.advance(id)).unwrap_or(0))
    }

    #[inline]
    pub(super) fn kerning(&mut self, left: u16, right: u16) -> f32 {
        let pair = u32::from(left) << 16 | u32::from(right);
        let place = (pair.wrapping_mul(0x9E37_79B1) >> 16) as usize % PAIRS;
        if self.pairs[place].0 != pair {
            self.pairs[place] = (pair, self.look_up_pair(left, right));
        }
        f32::from(self.pairs[place].1) * self.unit
    }

    #[cold]
    fn look_up_pair(&self, left: u16, right: u16) -> i16 {
        self.kerning.between(&self.parsed(), GlyphId(left), GlyphId(right))
    }
}

fn parse(bytes: &[u8], index: u32) -> Result<ttf_parser::Face<'_>, FontError> {
    let raw = RawFace::parse(bytes, index).map_err(|error| match error {
        _ if bytes.starts_with(b"wOF") => FontError::Woff,
        FaceParsingError::UnknownMagic => FontError::NotAFont,
        FaceParsingError::FaceIndexOutOfBounds => FontError::NoSuchFace {
            index,
            count: ttf_parser::fonts_in_collection(bytes).unwrap_or(1),
        },
        _ => FontError::Truncated { length: bytes.len() },
    })?;
    let mut ends = raw.table_records.into_iter().map(|it| it.offset as u64 + it.length as u64);
    if ends.any(|end| end > bytes.len() as u64) {
        return Err(FontError::Truncated { length: bytes.len() });
    }
    let damaged = |table| FontError::Damaged { table };
    let parsed = ttf_parser::Face::parse(bytes, index).map_err(|error| match error {
        FaceParsingError::NoHheaTable => damaged("hhea"),
        FaceParsingError::NoMaxpTable => damaged("maxp"),
        _ if has(&raw, &[b"bhed"]) => FontError::Bitmaps,
        _ => damaged("head"),
    })?;
    if parsed.tables().hmtx.is_some() { Ok(parsed) } else { Err(damaged("hmtx")) }
}

fn has(raw: &RawFace, tables: &[&[u8; 4]]) -> bool {
    tables.iter().any(|name| raw.table(Tag::from_bytes(name)).is_some())
}

pub(super) fn has_colours(raw: &RawFace) -> bool {
    has(raw, &[b"CBDT", b"COLR", b"sbix", b"SVG "])
}

fn why_no_outlines(raw: &RawFace) -> FontError {
    if has_colours(raw) {
        FontError::ColorGlyphs
    } else if has(raw, &[b"EBDT", b"bdat"]) {
        FontError::Bitmaps
    } else {
        FontError::NoOutlines
    }
}
