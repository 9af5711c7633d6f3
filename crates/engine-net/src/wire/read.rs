//! Words, which anyone may have written, as a serde value.

use engine_core::{AssetId, Entity};
use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, IntoDeserializer, Visitor};

use super::{MAX_DEPTH, Rounding};
use crate::NetError;

type Result<T> = std::result::Result<T, NetError>;

/// What the ids on the wire become in a value.
pub(crate) trait Sources {
    fn entity(&mut self, entity: Entity) -> Entity;
    fn asset(&mut self, name: &str) -> AssetId;
}

pub(crate) struct Reader<'a> {
    words: &'a [u32],
    sources: &'a mut dyn Sources,
    rounding: &'a Rounding,
    step: f32,
    depth: u32,
    /// The entries that lists may still have. One of `()` takes no words.
    entries: usize,
}

#[cold]
fn flaw<T>(what: &str) -> Result<T> {
    Err(NetError::new(what))
}

impl<'a> Reader<'a> {
    pub(crate) fn read<T: DeserializeOwned>(
        words: &'a [u32],
        rounding: &'a Rounding,
        sources: &'a mut dyn Sources,
    ) -> Result<T> {
        let (step, entries) = (rounding.step, words.len() + 1024);
        let mut reader = Self { words, sources, rounding, step, depth: 0, entries };
        let value = T::deserialize(&mut reader)?;
        if reader.words.is_empty() { Ok(value) } else { flaw("a value is too long for its type") }
    }

    fn word(&mut self) -> Result<u32> {
        self.words.split_off_first().map_or_else(|| flaw("a value is cut short"), |&it| Ok(it))
    }

    fn wide(&mut self) -> Result<u64> {
        Ok(u64::from(self.word()?) | u64::from(self.word()?) << 32)
    }

    fn rounded(&mut self) -> Result<f64> {
        Ok(f64::from(self.word()? as i32) * f64::from(self.step))
    }

    fn bytes(&mut self) -> Result<Vec<u8>> {
        let length = self.word()? as usize;
        let Some(words) = self.words.split_off(..length.div_ceil(4)) else {
            return flaw("a text is cut short");
        };
        Ok(words.iter().flat_map(|word| word.to_le_bytes()).take(length).collect())
    }

    fn text(&mut self) -> Result<String> {
        String::from_utf8(self.bytes()?).or_else(|_| flaw("a text is not UTF-8"))
    }

    fn inside<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_DEPTH {
            return flaw("a value is nested too deep");
        }
        self.depth += 1;
        let value = read(self)?;
        self.depth -= 1;
        Ok(value)
    }

    fn parts(&mut self, count: usize) -> Parts<'_, 'a> {
        Parts { reader: self, next: 0, count, names: &[], missing: 0 }
    }

    fn counted(&mut self) -> Result<Parts<'_, 'a>> {
        let count = self.word()? as usize;
        let Some(left) = self.entries.checked_sub(count) else { return flaw("a list is too long") };
        self.entries = left;
        Ok(self.parts(count))
    }
}

macro_rules! narrow {
    ($($method:ident $visit:ident $type:ty),*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            visitor.$visit(self.word()? as $type)
        }
    )*};
}

macro_rules! unknowable {
    ($($method:ident),*) => {$(
        fn $method<V: Visitor<'de>>(self, _: V) -> Result<V::Value> {
            flaw(super::shape::UNKNOWABLE)
        }
    )*};
}

impl<'de> Deserializer<'de> for &mut Reader<'_> {
    type Error = NetError;

    // The visitors check the ranges of the smaller types.
    narrow!(deserialize_i8 visit_i32 i32, deserialize_i16 visit_i32 i32);
    narrow!(deserialize_u8 visit_u32 u32, deserialize_u16 visit_u32 u32);
    narrow!(deserialize_i32 visit_i32 i32, deserialize_u32 visit_u32 u32);
    unknowable!(deserialize_any, deserialize_ignored_any, deserialize_identifier);

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_bool(self.word()? != 0)
    }

    fn deserialize_char<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        char::from_u32(self.word()?).map_or_else(|| flaw("no letter"), |it| visitor.visit_char(it))
    }

    fn deserialize_i64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_i64(self.wide()? as i64)
    }

    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_u64(self.wide()?)
    }

    fn deserialize_i128<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_i128(i128::from(self.wide()?) | i128::from(self.wide()?) << 64)
    }

    fn deserialize_u128<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_u128(u128::from(self.wide()?) | u128::from(self.wide()?) << 64)
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let value =
            if self.step == 0.0 { f32::from_bits(self.word()?) } else { self.rounded()? as f32 };
        visitor.visit_f32(value)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let value = if self.step == 0.0 { f64::from_bits(self.wide()?) } else { self.rounded()? };
        visitor.visit_f64(value)
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_string(visitor)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_string(self.text()?)
    }

    fn deserialize_bytes<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_byte_buf(visitor)
    }

    fn deserialize_byte_buf<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_byte_buf(self.bytes()?)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if self.word()? == 0 {
            visitor.visit_none()
        } else {
            self.inside(|it| visitor.visit_some(it))
        }
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V>(self, name: &'static str, visitor: V) -> Result<V::Value>
    where
        V: Visitor<'de>,
    {
        if name == Entity::SERDE_NAME {
            let entity = Entity::from_bits(self.wide()?).map(|it| self.sources.entity(it));
            visitor.visit_u64(entity.unwrap_or(Entity::NOWHERE).to_bits())
        } else if name == AssetId::SERDE_NAME {
            let name = self.text()?;
            let is_named = !name.is_empty();
            visitor.visit_u64(if is_named {
                self.sources.asset(&name).to_bits()
            } else {
                self.wide()?
            })
        } else {
            self.inside(|it| visitor.visit_newtype_struct(it))
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_seq(self.counted()?)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_map(self.counted()?)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, count: usize, visitor: V) -> Result<V::Value> {
        visitor.visit_seq(self.parts(count))
    }

    fn deserialize_tuple_struct<V>(self, _: &str, count: usize, visitor: V) -> Result<V::Value>
    where
        V: Visitor<'de>,
    {
        self.deserialize_tuple(count, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        let missing = self.word()?;
        let fields = Parts { names, missing, ..self.parts(names.len()) };
        if missing == 0 { visitor.visit_seq(fields) } else { visitor.visit_map(fields) }
    }

    fn deserialize_enum<V>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value>
    where
        V: Visitor<'de>,
    {
        visitor.visit_enum(self)
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

/// Of a list, a map or, with names, a struct.
struct Parts<'r, 'a> {
    reader: &'r mut Reader<'a>,
    next: usize,
    count: usize,
    names: &'static [&'static str],
    missing: u32,
}

impl Parts<'_, '_> {
    fn value<'de, S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        let around = self.reader.step;
        if let Some(name) = self.names.get(self.next) {
            self.reader.step = self.reader.rounding.of_field(name, around);
        }
        let value = self.reader.inside(|it| seed.deserialize(it))?;
        (self.reader.step, self.next) = (around, self.next + 1);
        Ok(value)
    }
}

impl<'de> de::SeqAccess<'de> for Parts<'_, '_> {
    type Error = NetError;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        (self.next < self.count).then(|| self.value(seed)).transpose()
    }
}

impl<'de> de::MapAccess<'de> for Parts<'_, '_> {
    type Error = NetError;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        while self.next < 32 && self.missing >> self.next & 1 == 1 {
            self.next += 1;
        }
        match self.names.get(self.next) {
            Some(&name) => seed.deserialize(name.into_deserializer()).map(Some),
            None if self.next < self.count => {
                self.reader.inside(|it| seed.deserialize(it)).map(Some)
            }
            None => Ok(None),
        }
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        self.value(seed)
    }
}

impl<'de> de::EnumAccess<'de> for &mut Reader<'_> {
    type Error = NetError;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self)> {
        Ok((seed.deserialize(IntoDeserializer::<NetError>::into_deserializer(self.word()?))?, self))
    }
}

impl<'de> de::VariantAccess<'de> for &mut Reader<'_> {
    type Error = NetError;

    fn unit_variant(self) -> Result<()> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        self.inside(|it| seed.deserialize(it))
    }

    fn tuple_variant<V: Visitor<'de>>(self, count: usize, visitor: V) -> Result<V::Value> {
        self.deserialize_tuple(count, visitor)
    }

    fn struct_variant<V>(self, names: &'static [&'static str], visitor: V) -> Result<V::Value>
    where
        V: Visitor<'de>,
    {
        self.deserialize_struct("", names, visitor)
    }
}
