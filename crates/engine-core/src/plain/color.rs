//! Colours, as art tools give them.

use std::fmt;

use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// An sRGB colour whose alpha is not premultiplied. A file has it as `"#rrggbb"` or `"#rrggbbaa"`.
///
/// ```
/// # use engine_core::Color;
/// assert_eq!(Color::hex(0xff8000).opacity(0.5), Color::rgba(255, 128, 0, 128));
/// assert_eq!(Color::hsv(120.0, 1.0, 1.0), Color::rgb(0, 255, 0));
/// assert_eq!(Color::BLACK.lerp(Color::WHITE, 0.2), Color::rgb(51, 51, 51));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Color {
    /// Red.
    pub r: u8,
    /// Green.
    pub g: u8,
    /// Blue.
    pub b: u8,
    /// Alpha: 0 is clear and 255 is opaque.
    pub a: u8,
}

impl Color {
    /// As a tint, it changes nothing.
    pub const WHITE: Self = Self::hex(0xffffff);
    /// Opaque black.
    pub const BLACK: Self = Self::hex(0);
    /// Wholly transparent.
    pub const CLEAR: Self = Self::rgba(0, 0, 0, 0);

    /// An opaque colour.
    pub const fn rgb(r: u8, g: u8, b: u8) -> Self {
        Self { r, g, b, a: 255 }
    }

    /// A colour with alpha.
    pub const fn rgba(r: u8, g: u8, b: u8, a: u8) -> Self {
        Self { r, g, b, a }
    }

    /// An opaque colour written `0xRRGGBB`.
    ///
    /// # Panics
    /// If it has more than six digits.
    #[track_caller]
    pub const fn hex(rgb: u32) -> Self {
        let [extra, r, g, b] = rgb.to_be_bytes();
        assert!(extra == 0, "`Color::hex` takes 0xRRGGBB. Add alpha with `opacity`.");
        Self::rgb(r, g, b)
    }

    /// An opaque colour from a hue in degrees, and a saturation and value from 0 to 1.
    pub fn hsv(hue: f32, saturation: f32, value: f32) -> Self {
        // A channel is full within 60° of its own hue, and falls to its least over the next 60°.
        let channel = |own_hue: f32| {
            let away = ((hue - own_hue + 180.0).rem_euclid(360.0) - 180.0).abs();
            byte(value * (1.0 - saturation * (away / 60.0 - 1.0).clamp(0.0, 1.0)))
        };
        Self::rgb(channel(0.0), channel(120.0), channel(240.0))
    }

    /// The same colour with an alpha from 0 to 1.
    #[must_use]
    pub fn opacity(self, opacity: f32) -> Self {
        Self { a: byte(opacity), ..self }
    }

    /// The colour that lies `amount` of the way to `other`.
    #[must_use]
    pub fn lerp(self, other: Self, amount: f32) -> Self {
        let mix = |from: u8, to: u8| {
            byte((f32::from(from) + (f32::from(to) - f32::from(from)) * amount) / 255.0)
        };
        let (r, g, b) = (mix(self.r, other.r), mix(self.g, other.g), mix(self.b, other.b));
        Self { r, g, b, a: mix(self.a, other.a) }
    }
}

#[cfg(feature = "3d")]
impl Color {
    /// Its red, green and blue as amounts of light, and its alpha, each from 0 to 1.
    pub fn to_linear(self) -> crate::Vec4 {
        let [r, g, b, a] = [self.r, self.g, self.b, self.a].map(|it| f32::from(it) / 255.0);
        let light = |value: f32| match value {
            ..=0.04045 => value / 12.92,
            _ => crate::math::powf((value + 0.055) / 1.055, 2.4),
        };
        crate::Vec4::new(light(r), light(g), light(b), a)
    }

    /// The nearest colour to such amounts.
    pub fn from_linear(linear: crate::Vec4) -> Self {
        let value = |light: f32| match light {
            ..=0.003_130_8 => byte(light * 12.92),
            _ => byte(1.055 * crate::math::powf(light, 1.0 / 2.4) - 0.055),
        };
        Self::rgba(value(linear.x), value(linear.y), value(linear.z), byte(linear.w))
    }
}

fn byte(fraction: f32) -> u8 {
    (fraction * 255.0 + 0.5) as u8
}

/// A colour in a binary format.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Color")]
struct Channels {
    r: u8,
    g: u8,
    b: u8,
    a: u8,
}

impl Serialize for Color {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { r, g, b, a } = *self;
        let rgba = u32::from_be_bytes([r, g, b, a]);
        if !serializer.is_human_readable() {
            Channels { r, g, b, a }.serialize(serializer)
        } else if a == u8::MAX {
            serializer.collect_str(&format_args!("#{:06x}", rgba >> 8))
        } else {
            serializer.collect_str(&format_args!("#{rgba:08x}"))
        }
    }
}

impl<'de> Deserialize<'de> for Color {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_str(Readable)
        } else {
            Channels::deserialize(deserializer).map(|Channels { r, g, b, a }| Self { r, g, b, a })
        }
    }
}

/// Takes only text, since `[1, 1, 1]` is white to some tools and all but black to others.
struct Readable;

impl Visitor<'_> for Readable {
    type Value = Color;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a colour, as \"#rrggbb\" or \"#rrggbbaa\"")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Color, E> {
        from_hex(text).ok_or_else(|| E::invalid_value(de::Unexpected::Str(text), &self))
    }
}

/// CSS's forms: one or two digits a channel, with or without alpha.
fn from_hex(text: &str) -> Option<Color> {
    let digits = text.trim().strip_prefix('#')?.as_bytes();
    let width = match digits.len() {
        3 | 4 => 1,
        6 | 8 => 2,
        _ => return None,
    };
    let mut channels = [u8::MAX; 4];
    for (channel, digits) in channels.iter_mut().zip(digits.chunks(width)) {
        let digit = |at: usize| char::from(digits[at]).to_digit(16);
        *channel = (digit(0)? * 16 + digit(width - 1)?) as u8;
    }
    let [r, g, b, a] = channels;
    Some(Color { r, g, b, a })
}
