//! Asset ids: a fixed hash of the normalised name.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::hash::mix;
use crate::value::ASSET;

/// Stands for an asset's name. It is the same in every run and on every platform.
///
/// ```
/// # use engine_core::AssetId;
/// assert_eq!(AssetId::of("./art\\hero.png"), AssetId::of("art//hero.png"));
/// assert_ne!(AssetId::of("art/Hero.png"), AssetId::of("art/hero.png"));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AssetId(u64);

impl AssetId {
    /// As [`Entity::SERDE_NAME`](crate::Entity::SERDE_NAME).
    #[doc(hidden)]
    pub const SERDE_NAME: &str = ASSET;

    /// The id of a name. This loads nothing; [`AssetTable::id`](crate::AssetTable::id) does.
    pub const fn of(name: &str) -> Self {
        // FNV-1a, and then a finaliser so that any few of the bits make a good hash.
        let mut hash: u64 = 0xCBF2_9CE4_8422_2325;
        let mut bytes = Normalised::new(name);
        while let Some(byte) = bytes.next_byte() {
            hash = (hash ^ byte as u64).wrapping_mul(0x0100_0000_01B3);
        }
        Self(mix(hash))
    }

    /// The id as a well-mixed number.
    #[inline]
    pub const fn to_bits(self) -> u64 {
        self.0
    }

    /// The inverse of [`AssetId::to_bits`].
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }
}

impl Serialize for AssetId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_newtype_struct(ASSET, &self.0)
    }
}

/// A readable format may give the name in place of the number.
impl<'de> Deserialize<'de> for AssetId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(ASSET, IdVisitor)
    }
}

struct IdVisitor;

impl<'de> de::Visitor<'de> for IdVisitor {
    type Value = AssetId;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the name of an asset")
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, inside: D) -> Result<AssetId, D::Error> {
        if inside.is_human_readable() {
            inside.deserialize_any(self)
        } else {
            inside.deserialize_u64(self)
        }
    }

    fn visit_u64<E>(self, bits: u64) -> Result<AssetId, E> {
        Ok(AssetId(bits))
    }

    fn visit_str<E>(self, name: &str) -> Result<AssetId, E> {
        Ok(AssetId::of(name))
    }
}

impl fmt::Debug for AssetId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "AssetId({:016x})", self.0)
    }
}

/// The bytes of a name with `\` as `/`, and without `./` steps or doubled slashes. Those of `://`
/// and of a leading `//` stay. An HTTP URL is left as it is, since all of it may matter.
pub(super) struct Normalised<'a> {
    bytes: &'a [u8],
    at: usize,
    is_url: bool,
}

impl<'a> Normalised<'a> {
    pub(super) const fn new(name: &'a str) -> Self {
        let bytes = name.as_bytes();
        let is_url = matches!(
            bytes,
            [b'h', b't', b't', b'p', b':', ..] | [b'h', b't', b't', b'p', b's', b':', ..]
        );
        Self { bytes, at: 0, is_url }
    }

    const fn is_slash(&self, at: usize) -> bool {
        at < self.bytes.len() && matches!(self.bytes[at], b'/' | b'\\')
    }

    const fn next_byte(&mut self) -> Option<u8> {
        while self.at < self.bytes.len() {
            let at = self.at;
            let starts_step = at == 0 || self.is_slash(at - 1);
            self.at += 1;
            if self.is_url {
                return Some(self.bytes[at]);
            } else if !self.is_slash(at) {
                if !(starts_step && self.bytes[at] == b'.' && self.is_slash(at + 1)) {
                    return Some(self.bytes[at]);
                }
                self.at += 1;
            } else if !starts_step || at < 2 || self.bytes[at - 2] == b':' {
                return Some(b'/');
            }
        }
        None
    }
}

impl Iterator for Normalised<'_> {
    type Item = u8;

    fn next(&mut self) -> Option<u8> {
        self.next_byte()
    }
}
