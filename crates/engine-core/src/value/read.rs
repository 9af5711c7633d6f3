//! From a [`Value`] to a Rust type.

use serde::de::value::{SeqDeserializer, U64Deserializer};
use serde::de::{
    self, DeserializeOwned, DeserializeSeed, Deserializer, Error as _, IntoDeserializer, Visitor,
};

use super::shapes::{axes, float, mismatch, only_keys, stray_key, variant, wrapped};
use super::write::too_deep;
use super::{ASSET, ENTITY, Name, PathStep, Value, ValueError};
use crate::Entity;

type Read<T> = Result<T, ValueError>;
type Literals = &'static [&'static str];

/// Says which entity an id or a name stands for, or why none.
pub(crate) type Resolver<'a> = &'a mut dyn FnMut(&Value) -> Result<Entity, String>;

/// How values are read, and what reading them has come across.
#[derive(Default)]
pub(crate) struct Reading<'a> {
    /// Without one, ids stay as they are.
    pub(crate) resolver: Option<Resolver<'a>>,
    /// Fields that were passed over.
    pub(crate) unknown_fields: Vec<ValueError>,
    /// The names that stood for assets, with repeats.
    pub(crate) assets: Vec<Name>,
    /// The addresses of the keys that a pack wrote as `Name(..)`, sorted. No map has such a key.
    pub(crate) type_names: Vec<usize>,
    /// Whether `"NaN"`, `"inf"` and `"-inf"` are only text.
    pub(crate) refuses_spelled_floats: bool,
    /// Options and newtypes count too, since a type can recur through those alone.
    depth: usize,
    is_at_key: bool,
}

impl<'a> Reading<'a> {
    /// The most unknown fields that are kept, since finding a suggestion for each takes time.
    const MAX_UNKNOWN: usize = 32;

    pub(crate) fn resolving(resolver: Resolver<'a>) -> Self {
        Self { resolver: Some(resolver), ..Self::default() }
    }

    pub(crate) fn read<T: DeserializeOwned>(&mut self, value: &Value) -> Read<T> {
        T::deserialize(Reader { value, reading: self })
    }

    /// Reads a part, and puts the step to it, if any, in front of whatever is found there. This is
    /// compiled for every type that a game names, so all that it can leaves to `enter` and `leave`.
    #[inline]
    fn part<T>(
        &mut self,
        step: Step<'_>,
        value: &Value,
        read: impl FnOnce(Reader<'_, 'a>) -> Read<T>,
    ) -> Read<T> {
        let before = self.enter()?;
        let mut outcome = read(Reader { value, reading: self });
        self.leave(step, before, outcome.as_mut().err());
        outcome
    }

    #[inline(never)]
    fn enter(&mut self) -> Read<usize> {
        if self.depth >= 4 * Value::MAX_DEPTH {
            return Err(too_deep());
        }
        self.depth += 1;
        Ok(self.unknown_fields.len())
    }

    #[inline(never)]
    fn leave(&mut self, step: Step<'_>, before: usize, error: Option<&mut ValueError>) {
        self.depth -= 1;
        for found in self.unknown_fields[before..].iter_mut().chain(error) {
            match step {
                Step::Key(key) => found.enclose(PathStep::Key(key.clone())),
                Step::Index(index) => found.enclose(PathStep::Index(index)),
                Step::Inside => {}
            }
        }
    }

    /// The entries of a struct, of which it notes those that are not among its `fields`.
    #[inline(never)]
    fn fields<'v>(&mut self, value: &'v Value, fields: Literals) -> Read<&'v [(Name, Value)]> {
        let Some(entries) = value.as_map().or(value.is_empty().then_some(&[])) else {
            return Err(mismatch(value, &&*format!("a map of the fields {}", fields.join(", "))));
        };
        for (place, (key, _)) in entries.iter().enumerate() {
            let is_known = fields.get(place) == Some(&key.as_str()) || fields.contains(&&**key);
            if !is_known && self.unknown_fields.len() < Self::MAX_UNKNOWN {
                self.unknown_fields.push(stray_key(key, fields));
            }
        }
        Ok(entries)
    }
}

#[derive(Clone, Copy)]
enum Step<'k> {
    Key(&'k Name),
    Index(usize),
    /// Into an option or a newtype.
    Inside,
}

struct Reader<'r, 'a> {
    value: &'r Value,
    reading: &'r mut Reading<'a>,
}

impl Reader<'_, '_> {
    fn entity(self) -> Read<U64Deserializer<ValueError>> {
        let entity = match (&mut self.reading.resolver, self.value) {
            (Some(resolve), value) => resolve(value).map_err(ValueError::new)?,
            (None, Value::Entity(entity)) => *entity,
            (None, _) => return Err(ValueError::new("an entity's id belongs here.")),
        };
        Ok(entity.to_bits().into_deserializer())
    }

    fn float(&self) -> Option<f64> {
        float(self.value, !self.reading.refuses_spelled_floats)
    }

    /// A float counts while it can hold every whole number.
    fn whole(&self) -> Option<i128> {
        let exact = |float: &f64| float.fract() == 0.0 && float.abs() <= (1u64 << 53) as f64;
        match *self.value {
            Value::Int(int) => Some(int),
            Value::Text(ref key) if self.reading.is_at_key => key.parse().ok(),
            _ => self.value.as_float().filter(exact).map(|float| float as i128),
        }
    }

    fn integer<'de, V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        match self.whole().map(|int| (u64::try_from(int), i64::try_from(int))) {
            Some((Ok(int), _)) => visitor.visit_u64(int),
            Some((_, Ok(int))) => visitor.visit_i64(int),
            _ => Err(mismatch(self.value, &visitor)),
        }
    }

    fn list<'de, V: Visitor<'de>>(self, values: &[Value], visitor: V) -> Read<V::Value> {
        let mut items = Items { values, next: 0, reading: self.reading };
        let list = visitor.visit_seq(&mut items)?;
        items.end().map(|()| list)
    }

    fn map<'de, V: Visitor<'de>>(self, entries: &[(Name, Value)], visitor: V) -> Read<V::Value> {
        visitor.visit_map(Entries { entries, next: 0, reading: self.reading })
    }
}

macro_rules! integers {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
            self.integer(visitor)
        }
    )*};
}

macro_rules! texts {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
            match self.value {
                Value::Text(text) => visitor.visit_str(text),
                _ => Err(mismatch(self.value, &visitor)),
            }
        }
    )*};
}

impl<'de> Deserializer<'de> for Reader<'_, '_> {
    type Error = ValueError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        match self.value {
            Value::None => visitor.visit_unit(),
            Value::Bool(value) => visitor.visit_bool(*value),
            Value::Int(_) => self.integer(visitor),
            Value::Float(float) => visitor.visit_f64(*float),
            Value::Single(float) => visitor.visit_f32(*float),
            Value::Text(text) => visitor.visit_str(text),
            Value::Bytes(bytes) => visitor.visit_bytes(bytes),
            Value::List(values) => self.list(values, visitor),
            Value::Map(entries) => self.map(entries, visitor),
            Value::Entity(_) => visitor.visit_newtype_struct(self.entity()?),
        }
    }

    integers!(deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64);
    integers!(deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64);
    texts!(deserialize_char deserialize_str deserialize_string deserialize_identifier);
    serde::forward_to_deserialize_any!(bytes byte_buf);

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        match self.value {
            Value::Bool(value) => visitor.visit_bool(*value),
            _ => Err(mismatch(self.value, &visitor)),
        }
    }

    fn deserialize_i128<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        match self.value.as_str().and_then(|text| text.parse().ok()) {
            Some(int) => visitor.visit_i128(int),
            None => self.integer(visitor),
        }
    }

    fn deserialize_u128<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        match self.value.as_str().and_then(|text| text.parse().ok()) {
            Some(int) => visitor.visit_u128(int),
            None => self.integer(visitor),
        }
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        if let Value::Single(float) = *self.value {
            return visitor.visit_f32(float);
        }
        match self.float() {
            Some(float) if (float as f32).is_finite() == float.is_finite() => {
                visitor.visit_f32(float as f32)
            }
            Some(_) => Err(mismatch(self.value, &"a number within ±3.4e38")),
            None => Err(mismatch(self.value, &visitor)),
        }
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        match self.float() {
            Some(float) => visitor.visit_f64(float),
            None => Err(mismatch(self.value, &visitor)),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        if matches!(self.value, Value::None) {
            return visitor.visit_none();
        }
        let inside = wrapped(self.value).unwrap_or(self.value);
        self.reading.part(Step::Inside, inside, |inside| visitor.visit_some(inside))
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        if self.value.is_empty() {
            visitor.visit_unit()
        } else {
            Err(mismatch(self.value, &"nothing"))
        }
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Read<V::Value> {
        self.deserialize_unit(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &str, visitor: V) -> Read<V::Value> {
        if name == ENTITY {
            return visitor.visit_newtype_struct(self.entity()?);
        }
        if let (ASSET, Value::Text(name)) = (name, self.value) {
            self.reading.assets.push(name.clone());
        }
        self.reading.part(Step::Inside, self.value, |inside| visitor.visit_newtype_struct(inside))
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        match self.value {
            Value::List(values) => self.list(values, visitor),
            Value::Bytes(bytes) => {
                SeqDeserializer::new(bytes.iter().copied()).deserialize_any(visitor)
            }
            _ => Err(mismatch(self.value, &"a list")),
        }
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Read<V::Value> {
        match self.value {
            Value::List(_) | Value::Bytes(_) => self.deserialize_seq(visitor),
            _ => Err(mismatch(self.value, &&*format!("a list of {length}"))),
        }
    }

    fn deserialize_tuple_struct<V>(self, name: &str, length: usize, visitor: V) -> Read<V::Value>
    where
        V: Visitor<'de>,
    {
        match axes(name, length, self.value) {
            Some(values) => self.list(&values?, visitor),
            None => self.deserialize_tuple(length, visitor),
        }
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        match self.value {
            Value::Map(entries) => {
                only_keys(entries, &self.reading.type_names)?;
                self.map(entries, visitor)
            }
            Value::List(values) => {
                visitor.visit_map(Items { values, next: 0, reading: self.reading })
            }
            _ => Err(mismatch(self.value, &"a map")),
        }
    }

    fn deserialize_struct<V>(self, _: &str, fields: Literals, visitor: V) -> Read<V::Value>
    where
        V: Visitor<'de>,
    {
        let entries = self.reading.fields(self.value, fields)?;
        self.map(entries, visitor)
    }

    fn deserialize_enum<V>(self, _: &str, variants: Literals, visitor: V) -> Read<V::Value>
    where
        V: Visitor<'de>,
    {
        let (name, fields) = variant(self.value, variants)?;
        visitor.visit_enum(Variant { name, fields, reading: self.reading })
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        visitor.visit_unit()
    }
}

/// A list, or a map that is a list of pairs.
struct Items<'r, 'a> {
    values: &'r [Value],
    next: usize,
    reading: &'r mut Reading<'a>,
}

impl Items<'_, '_> {
    #[inline(never)]
    fn end(&self) -> Read<()> {
        let (found, wanted) = (self.values.len(), self.next);
        if wanted < found {
            return Err(ValueError::invalid_length(found, &&*format!("one of {wanted}")));
        }
        Ok(())
    }

    fn half<'de, S: DeserializeSeed<'de>>(&mut self, half: usize, seed: S) -> Read<S::Value> {
        let pair = self.values.get(self.next).and_then(Value::as_list).filter(|it| it.len() == 2);
        let Some(pair) = pair else {
            let error = ValueError::new("a list of a key and its value belongs here.");
            return Err(error.inside(PathStep::Index(self.next)));
        };
        self.reading.part(Step::Index(self.next), &pair[half], |part| seed.deserialize(part))
    }
}

impl<'de> de::SeqAccess<'de> for Items<'_, '_> {
    type Error = ValueError;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<Option<S::Value>> {
        let Some(value) = self.values.get(self.next) else { return Ok(None) };
        self.next += 1;
        self.reading
            .part(Step::Index(self.next - 1), value, |part| seed.deserialize(part))
            .map(Some)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.values.len() - self.next)
    }
}

impl<'de> de::MapAccess<'de> for Items<'_, '_> {
    type Error = ValueError;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<Option<S::Value>> {
        (self.next < self.values.len()).then(|| self.half(0, seed)).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<S::Value> {
        let value = self.half(1, seed);
        self.next += 1;
        value
    }
}

struct Entries<'r, 'a> {
    entries: &'r [(Name, Value)],
    next: usize,
    reading: &'r mut Reading<'a>,
}

impl<'de> de::MapAccess<'de> for Entries<'_, '_> {
    type Error = ValueError;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<Option<S::Value>> {
        let Some((key, _)) = self.entries.get(self.next) else { return Ok(None) };
        let text = Value::Text(key.clone());
        self.reading.is_at_key = true;
        self.reading.part(Step::Key(key), &text, |part| seed.deserialize(part)).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<S::Value> {
        let (key, value) = &self.entries[self.next];
        self.reading.is_at_key = false;
        self.next += 1;
        self.reading.part(Step::Key(key), value, |part| seed.deserialize(part))
    }
}

struct Variant<'r, 'a> {
    name: &'r Name,
    fields: &'r Value,
    reading: &'r mut Reading<'a>,
}

impl<'de> de::EnumAccess<'de> for Variant<'_, '_> {
    type Error = ValueError;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Read<(S::Value, Self)> {
        Ok((seed.deserialize(self.name.as_str().into_deserializer())?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'_, '_> {
    type Error = ValueError;

    fn unit_variant(self) -> Read<()> {
        self.newtype_variant()
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Read<S::Value> {
        self.reading.part(Step::Key(self.name), self.fields, |part| seed.deserialize(part))
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Read<V::Value> {
        self.reading
            .part(Step::Key(self.name), self.fields, |part| part.deserialize_tuple(length, visitor))
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: Literals, visitor: V) -> Read<V::Value> {
        let Self { name, fields: value, reading } = self;
        reading.part(Step::Key(name), value, |part| part.deserialize_struct("", fields, visitor))
    }
}
