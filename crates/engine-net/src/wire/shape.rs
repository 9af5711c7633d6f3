//! A hash of a type's layout, by which two programs find that they disagree on it.
//!
//! The type is made to read made-up data, and what it asks for is noted. Each pass takes other
//! variants of its enums. A type that refuses the data is known as far as it got.

use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, IntoDeserializer, Visitor};

use crate::NetError;

type Result<T> = std::result::Result<T, NetError>;

pub(super) const UNKNOWABLE: &str = "it can only be read from a format that describes itself. \
    Take `untagged`, `tag` and `flatten` out of its serde attributes";

/// Below this, options and lists are empty, which ends a recursive type.
const DEPTH: u32 = 6;
const MAX_PASSES: usize = 64;
const MAX_STEPS: u32 = 10_000;

pub(crate) fn shape_of<T: DeserializeOwned>() -> Result<u64> {
    let mut tracer = Tracer { hash: 0, pass: 0, passes: 1, depth: 0, steps: 0 };
    while tracer.pass < tracer.passes.min(MAX_PASSES) {
        (tracer.depth, tracer.steps) = (0, 0);
        if let Err(error) = T::deserialize(&mut tracer)
            && error.to_string() == UNKNOWABLE
        {
            return Err(error);
        }
        tracer.pass += 1;
    }
    Ok(tracer.hash)
}

struct Tracer {
    hash: u64,
    pass: usize,
    /// The most variants in one enum.
    passes: usize,
    depth: u32,
    steps: u32,
}

impl Tracer {
    /// By FNV-1a.
    fn note(&mut self, text: &str) {
        for byte in text.bytes().chain([0xFF]) {
            self.hash = (self.hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01B3);
        }
    }

    fn inside<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        (self.depth, self.steps) = (self.depth + 1, self.steps + 1);
        if self.depth > super::MAX_DEPTH || self.steps > MAX_STEPS {
            return Err(NetError::new("it has no end"));
        }
        let value = read(self)?;
        self.depth -= 1;
        Ok(value)
    }

    fn one_if_shallow(&mut self, kind: &str) -> Parts<'_> {
        self.note(kind);
        Parts { left: usize::from(self.depth < DEPTH), tracer: self }
    }
}

macro_rules! leaves {
    ($($method:ident $visit:ident $($value:expr)?;)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            self.note(stringify!($visit));
            visitor.$visit($($value)?)
        }
    )*};
}

impl<'de> Deserializer<'de> for &mut Tracer {
    type Error = NetError;

    leaves! {
        deserialize_bool visit_bool true; deserialize_char visit_char 'a';
        deserialize_i8 visit_i8 1; deserialize_i16 visit_i16 1; deserialize_i32 visit_i32 1;
        deserialize_u8 visit_u8 1; deserialize_u16 visit_u16 1; deserialize_u32 visit_u32 1;
        deserialize_i64 visit_i64 1; deserialize_i128 visit_i128 1; deserialize_u128 visit_u128 1;
        // It is an entity's id too.
        deserialize_u64 visit_u64 1 << 32;
        deserialize_f32 visit_f32 1.0; deserialize_f64 visit_f64 1.0;
        deserialize_str visit_str "a"; deserialize_string visit_str "a";
        deserialize_bytes visit_bytes &[]; deserialize_byte_buf visit_bytes &[];
        deserialize_unit visit_unit;
    }

    serde::forward_to_deserialize_any!(identifier ignored_any);

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value> {
        Err(NetError::new(UNKNOWABLE))
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        self.deserialize_unit(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.one_if_shallow("option").left {
            0 => visitor.visit_none(),
            _ => self.inside(|it| visitor.visit_some(it)),
        }
    }

    fn deserialize_newtype_struct<V>(self, name: &'static str, visitor: V) -> Result<V::Value>
    where
        V: Visitor<'de>,
    {
        if [engine_core::Entity::SERDE_NAME, engine_core::AssetId::SERDE_NAME].contains(&name) {
            self.note(name);
        }
        self.inside(|it| visitor.visit_newtype_struct(it))
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_seq(self.one_if_shallow("list"))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_map(self.one_if_shallow("map"))
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, left: usize, visitor: V) -> Result<V::Value> {
        visitor.visit_seq(Parts { tracer: self, left })
    }

    fn deserialize_tuple_struct<V>(self, _: &str, count: usize, visitor: V) -> Result<V::Value>
    where
        V: Visitor<'de>,
    {
        self.deserialize_tuple(count, visitor)
    }

    fn deserialize_struct<V>(self, _: &str, names: &[&str], visitor: V) -> Result<V::Value>
    where
        V: Visitor<'de>,
    {
        names.iter().for_each(|name| self.note(name));
        self.deserialize_tuple(names.len(), visitor)
    }

    fn deserialize_enum<V>(self, _: &str, variants: &[&str], visitor: V) -> Result<V::Value>
    where
        V: Visitor<'de>,
    {
        variants.iter().for_each(|name| self.note(name));
        self.passes = self.passes.max(variants.len());
        visitor.visit_enum(Parts { left: self.pass % variants.len().max(1), tracer: self })
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

/// So many entries, or the variant of that number.
struct Parts<'t> {
    tracer: &'t mut Tracer,
    left: usize,
}

impl<'de> de::SeqAccess<'de> for Parts<'_> {
    type Error = NetError;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let Some(left) = self.left.checked_sub(1) else { return Ok(None) };
        self.left = left;
        self.tracer.inside(|it| seed.deserialize(it)).map(Some)
    }
}

impl<'de> de::MapAccess<'de> for Parts<'_> {
    type Error = NetError;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        de::SeqAccess::next_element_seed(self, seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        self.tracer.inside(|it| seed.deserialize(it))
    }
}

impl<'de> de::EnumAccess<'de> for Parts<'_> {
    type Error = NetError;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self)> {
        let variant = IntoDeserializer::<NetError>::into_deserializer(self.left as u32);
        Ok((seed.deserialize(variant)?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Parts<'_> {
    type Error = NetError;

    fn unit_variant(self) -> Result<()> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        self.tracer.inside(|it| seed.deserialize(it))
    }

    fn tuple_variant<V: Visitor<'de>>(self, count: usize, visitor: V) -> Result<V::Value> {
        self.tracer.deserialize_tuple(count, visitor)
    }

    fn struct_variant<V>(self, names: &'static [&'static str], visitor: V) -> Result<V::Value>
    where
        V: Visitor<'de>,
    {
        self.tracer.deserialize_struct("", names, visitor)
    }
}
