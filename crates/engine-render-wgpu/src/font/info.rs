//! What a font file holds, or why it cannot be drawn with.

use std::fmt;

use engine_core::Font;
use ttf_parser::name_id;

use super::charmap::Charmap;
use super::face::Face;

/// A font as the renderer reads it, for a tool that checks or lists fonts. Lengths are in ems.
///
/// ```
/// # use engine_core::{Font, FontFormat};
/// # use engine_render_wgpu::FontInfo;
/// let error = FontInfo::of(&Font::new(FontFormat::Ttf, &b"wOF2"[..])).unwrap_err();
/// assert!(error.to_string().contains("Convert it to TTF or OTF"));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FontInfo {
    /// Such as "Noto Sans Bold". Empty if the font gives none.
    pub name: String,
    /// How many fonts the file has. [`Font::face`] chooses among them.
    pub faces: u32,
    /// All that it can draw, in order.
    pub characters: Vec<char>,
    /// The height of its capitals, which are put in the middle of each line.
    pub capitals: f32,
    /// The [`line_height`](engine_core::Text::line_height) that its designer asks for.
    pub line_height: f32,
    /// Whether it has axes, such as weight. It is drawn with each at its default.
    pub is_variable: bool,
    /// Whether its letters are made of squares. They are then put on whole pixels.
    pub is_pixel_art: bool,
}

impl FontInfo {
    /// Reads a font. It fails for exactly those that text would not be drawn in.
    pub fn of(font: &Font) -> Result<Self, FontError> {
        let face = Face::of(font)?;
        let parsed = face.parsed();
        let glyphs = Charmap::new(&parsed, face.charmap);
        let names = parsed.names().into_iter().filter(|it| it.name_id == name_id::FULL_NAME);
        // Unicode has no characters to draw between its first four planes and its private ones.
        let all = (' '..'\u{40000}').chain('\u{F0000}'..=char::MAX);
        let [ascent, descent, gap] =
            [parsed.ascender(), parsed.descender(), parsed.line_gap()].map(f32::from);
        Ok(Self {
            name: names.filter_map(|name| name.to_string()).next().unwrap_or_default(),
            faces: ttf_parser::fonts_in_collection(font.bytes()).unwrap_or(1),
            characters: all.filter(|&it| glyphs.glyph(it).is_some()).collect(),
            capitals: face.capitals,
            line_height: (ascent - descent + gap) * face.unit,
            is_variable: parsed.is_variable(),
            is_pixel_art: face.is_pixel_art,
        })
    }
}

/// Why text cannot be drawn in a font.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FontError {
    /// It does not start as a font does.
    NotAFont,
    /// It is compressed for the web.
    Woff,
    /// It ends before its headers say.
    Truncated {
        /// Of the file, in bytes.
        length: usize,
    },
    /// A table that every font needs cannot be read.
    Damaged {
        /// Its tag.
        table: &'static str,
    },
    /// The file has fewer fonts than [`Font::face`] counted on.
    NoSuchFace {
        /// The one asked for.
        index: u32,
        /// How many there are.
        count: u32,
    },
    /// Its glyphs are only bitmaps.
    Bitmaps,
    /// Its glyphs are only coloured pictures.
    ColorGlyphs,
    /// No character has an outline that can be read.
    NoOutlines,
}

impl fmt::Display for FontError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const AGAIN: &str = "Copy or export it again.";
        match *self {
            Self::NotAFont => f.write_str("it is not a TTF, OTF or TTC file. Convert it to one."),
            Self::Woff => f.write_str("it is a WOFF font. Convert it to TTF or OTF."),
            Self::Truncated { length } => {
                write!(f, "it is truncated: it stops after {length} bytes. {AGAIN}")
            }
            Self::Damaged { table } => {
                write!(f, "its `{table}` table is missing or damaged. {AGAIN}")
            }
            Self::NoSuchFace { index, count } => {
                write!(f, "it has no face {index}. Choose one below {count} with `Font::face`.")
            }
            Self::Bitmaps => f.write_str(
                "it has only bitmaps, and text is drawn from outlines. Use its TTF or OTF \
                 version, or trace it into one.",
            ),
            Self::ColorGlyphs => f.write_str(
                "it has only coloured pictures, and text is drawn from outlines in one colour. \
                 Use its black and white version, or draw the pictures as sprites.",
            ),
            Self::NoOutlines => {
                write!(f, "none of its characters has an outline that can be read. {AGAIN}")
            }
        }
    }
}

impl std::error::Error for FontError {}
