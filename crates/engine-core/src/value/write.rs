//! From a Rust type to a [`Value`].

use std::collections::BTreeSet;

use serde::Serialize;
use serde::ser::{self, Serializer};

use super::{ASSET, ENTITY, Name, PathStep, SOME, Value, ValueError};
use crate::assets::is_secret;
use crate::{AssetId, AssetTable, Entity};

type Written = Result<Value, ValueError>;
type Done = Result<(), ValueError>;
type Literal = &'static str;

pub(crate) struct Writer<'a> {
    /// With it, an asset is written as its name.
    table: Option<&'a AssetTable>,
    depth: usize,
    /// Whether it is a prefab's presentation that is being written.
    pub(crate) is_presenting: bool,
    /// The assets that were written as names, outside presentation.
    pub(crate) assets: BTreeSet<u64>,
    /// The ids of those that the table does not have.
    pub(crate) nameless_assets: BTreeSet<u64>,
    /// Every entity id that was written, for the caller to drain.
    pub(crate) entities: Vec<Entity>,
}

impl<'a> Writer<'a> {
    /// `depth` is how deep in another value what is written will lie.
    pub(crate) fn new(table: Option<&'a AssetTable>, depth: usize) -> Self {
        let (assets, nameless_assets, entities) = Default::default();
        Self { table, depth, is_presenting: false, assets, nameless_assets, entities }
    }

    fn nested<T: Serialize + ?Sized>(&mut self, levels: usize, thing: &T) -> Written {
        self.has_room(levels)?;
        self.depth += levels;
        let written = thing.serialize(&mut *self);
        self.depth -= levels;
        written
    }

    fn asset(&mut self, bits: u64) -> Value {
        let (id, Some(table)) = (AssetId::from_bits(bits), self.table) else { return bits.into() };
        let shown = || table.shown_name(id).filter(|_| self.is_presenting);
        let Some(name) = table.shared_name(id).or_else(shown).filter(|name| !is_secret(name))
        else {
            self.nameless_assets.insert(bits);
            return bits.into();
        };
        if !self.is_presenting {
            self.assets.insert(bits);
        }
        name.clone().into()
    }

    fn has_room(&self, levels: usize) -> Done {
        if self.depth + levels <= Value::MAX_DEPTH { Ok(()) } else { Err(too_deep()) }
    }

    fn open<'w, T>(
        &'w mut self,
        variant: Option<Literal>,
        length: usize,
    ) -> Result<Open<'w, 'a, T>, ValueError> {
        let levels = 1 + usize::from(variant.is_some());
        self.has_room(levels)?;
        Ok(Open { writer: self, variant, levels, items: Vec::with_capacity(length) })
    }
}

#[cold]
pub(super) fn too_deep() -> ValueError {
    let most = Value::MAX_DEPTH;
    ValueError::new(format_args!("it is nested over {most} deep. Keep long chains in a list."))
}

fn tagged(tag: Literal, value: Value) -> Value {
    Value::Map(vec![(tag.into(), value)])
}

macro_rules! scalars {
    ($($method:ident $type:ty => $Variant:ident),*) => {$(
        #[inline]
        fn $method(self, value: $type) -> Written {
            Ok(Value::$Variant(value.into()))
        }
    )*};
}

impl<'w, 'a> Serializer for &'w mut Writer<'a> {
    type Ok = Value;
    type Error = ValueError;
    type SerializeSeq = Open<'w, 'a, Value>;
    type SerializeTuple = Open<'w, 'a, Value>;
    type SerializeTupleStruct = Open<'w, 'a, Value>;
    type SerializeTupleVariant = Open<'w, 'a, Value>;
    type SerializeMap = Open<'w, 'a, (Value, Value)>;
    type SerializeStruct = Open<'w, 'a, (Name, Value)>;
    type SerializeStructVariant = Open<'w, 'a, (Name, Value)>;

    scalars!(serialize_i8 i8 => Int, serialize_i16 i16 => Int, serialize_i32 i32 => Int);
    scalars!(serialize_u8 u8 => Int, serialize_u16 u16 => Int, serialize_u32 u32 => Int);
    scalars!(serialize_i64 i64 => Int, serialize_u64 u64 => Int, serialize_bool bool => Bool);
    scalars!(serialize_f32 f32 => Single, serialize_f64 f64 => Float);
    scalars!(serialize_bytes & [u8] => Bytes);

    fn serialize_i128(self, value: i128) -> Written {
        let fits = (i64::MIN.into()..=u64::MAX.into()).contains(&value);
        Ok(if fits { Value::Int(value) } else { value.to_string().into() })
    }
    fn serialize_u128(self, value: u128) -> Written {
        Ok(u64::try_from(value).map_or_else(|_| value.to_string().into(), Value::from))
    }
    fn serialize_char(self, value: char) -> Written {
        self.serialize_str(value.encode_utf8(&mut [0; 4]))
    }
    fn serialize_str(self, value: &str) -> Written {
        Ok(value.into())
    }
    fn serialize_none(self) -> Written {
        Ok(Value::None)
    }
    fn serialize_some<T: Serialize + ?Sized>(self, thing: &T) -> Written {
        let value = self.nested(1, thing)?;
        let is_ambiguous = matches!(value, Value::None) || super::shapes::wrapped(&value).is_some();
        Ok(if is_ambiguous { tagged(SOME, value) } else { value })
    }
    fn serialize_unit(self) -> Written {
        Ok(Value::None)
    }
    fn serialize_unit_struct(self, _: Literal) -> Written {
        Ok(Value::None)
    }
    fn serialize_unit_variant(self, _: Literal, _: u32, variant: Literal) -> Written {
        Ok(Value::Text(variant.into()))
    }
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: Literal, thing: &T) -> Written {
        let value = thing.serialize(&mut *self)?;
        let Value::Int(bits) = value else { return Ok(value) };
        if name == ENTITY
            && let Some(entity) = Entity::from_bits(bits as u64)
        {
            self.entities.push(entity);
            return Ok(entity.into());
        }
        Ok(if name == ASSET { self.asset(bits as u64) } else { value })
    }
    fn serialize_newtype_variant<T>(self, _: Literal, _: u32, tag: Literal, thing: &T) -> Written
    where
        T: Serialize + ?Sized,
    {
        Ok(tagged(tag, self.nested(1, thing)?))
    }
    fn serialize_seq(self, length: Option<usize>) -> Result<Self::SerializeSeq, ValueError> {
        self.open(None, length.unwrap_or(0))
    }
    fn serialize_tuple(self, length: usize) -> Result<Self::SerializeSeq, ValueError> {
        self.open(None, length)
    }
    fn serialize_tuple_struct(
        self,
        _: Literal,
        length: usize,
    ) -> Result<Self::SerializeSeq, ValueError> {
        self.open(None, length)
    }
    fn serialize_tuple_variant(
        self,
        _: Literal,
        _: u32,
        variant: Literal,
        length: usize,
    ) -> Result<Self::SerializeSeq, ValueError> {
        self.open(Some(variant), length)
    }
    fn serialize_map(self, length: Option<usize>) -> Result<Self::SerializeMap, ValueError> {
        self.open(None, length.unwrap_or(0))
    }
    fn serialize_struct(
        self,
        _: Literal,
        length: usize,
    ) -> Result<Self::SerializeStruct, ValueError> {
        self.open(None, length)
    }
    fn serialize_struct_variant(
        self,
        _: Literal,
        _: u32,
        variant: Literal,
        length: usize,
    ) -> Result<Self::SerializeStruct, ValueError> {
        self.open(Some(variant), length)
    }
}

/// A list or map that is being written.
pub(crate) struct Open<'w, 'a, T> {
    writer: &'w mut Writer<'a>,
    variant: Option<Literal>,
    levels: usize,
    items: Vec<T>,
}

impl<T> Open<'_, '_, T> {
    fn close(self, make: fn(Vec<T>) -> Value) -> Written {
        let value = make(self.items);
        Ok(match self.variant {
            Some(variant) => tagged(variant, value),
            None => value,
        })
    }
}

macro_rules! lists {
    ($($Trait:ident $method:ident),*) => {$(
        impl ser::$Trait for Open<'_, '_, Value> {
            type Ok = Value;
            type Error = ValueError;
            fn $method<T: Serialize + ?Sized>(&mut self, thing: &T) -> Done {
                let written = self.writer.nested(self.levels, thing);
                let index = self.items.len();
                self.items.push(written.map_err(|error| error.inside(PathStep::Index(index)))?);
                Ok(())
            }
            fn end(self) -> Written {
                self.close(Value::List)
            }
        }
    )*};
}

lists!(SerializeSeq serialize_element, SerializeTuple serialize_element);
lists!(SerializeTupleStruct serialize_field, SerializeTupleVariant serialize_field);

macro_rules! structs {
    ($($Trait:ident),*) => {$(
        impl ser::$Trait for Open<'_, '_, (Name, Value)> {
            type Ok = Value;
            type Error = ValueError;
            fn serialize_field<T: Serialize + ?Sized>(&mut self, key: Literal, thing: &T) -> Done {
                let written = self.writer.nested(self.levels, thing);
                let value = written.map_err(|error| error.inside(PathStep::Key(key.into())))?;
                self.items.push((key.into(), value));
                Ok(())
            }
            fn end(self) -> Written {
                self.close(Value::Map)
            }
        }
    )*};
}

structs!(SerializeStruct, SerializeStructVariant);

impl ser::SerializeMap for Open<'_, '_, (Value, Value)> {
    type Ok = Value;
    type Error = ValueError;

    // Two levels each, since the map may turn out to be a list of pairs.
    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Done {
        self.items.push((self.writer.nested(2, key)?, Value::None));
        Ok(())
    }
    fn serialize_value<T: Serialize + ?Sized>(&mut self, thing: &T) -> Done {
        let (_, value) = self.items.last_mut().expect("serde gives a key before its value");
        *value = self.writer.nested(2, thing)?;
        Ok(())
    }
    fn end(self) -> Written {
        self.close(|pairs| {
            if pairs.iter().any(|(key, _)| key.as_str().is_none()) {
                let pairs = pairs.into_iter().map(|(key, value)| Value::List(vec![key, value]));
                return Value::List(pairs.collect());
            }
            let entry =
                |(key, value)| if let Value::Text(key) = key { Some((key, value)) } else { None };
            Value::Map(pairs.into_iter().filter_map(entry).collect())
        })
    }
}
