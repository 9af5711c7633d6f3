//! Any serde value as 32-bit words.

use engine_core::{AssetId, Entity};
use serde::ser::{self, Serialize, Serializer};

use super::{MAX_DEPTH, Rounding};
use crate::NetError;

type Result<T = ()> = std::result::Result<T, NetError>;

/// What the ids in a value become on the wire.
pub(crate) trait Targets {
    fn entity(&self, entity: Entity) -> Entity;
    fn asset(&self, id: AssetId) -> Option<&str>;
}

pub(crate) struct Writer<'a> {
    words: &'a mut Vec<u32>,
    targets: &'a dyn Targets,
    rounding: &'a Rounding,
    step: f32,
    depth: u32,
}

impl<'a> Writer<'a> {
    #[inline]
    pub(crate) fn new(
        words: &'a mut Vec<u32>,
        rounding: &'a Rounding,
        targets: &'a dyn Targets,
    ) -> Self {
        Self { words, targets, rounding, step: rounding.step, depth: 0 }
    }

    #[inline]
    fn word(&mut self, word: u32) -> Result {
        self.words.push(word);
        Ok(())
    }

    #[inline]
    fn rounded(&mut self, value: f64) -> Result {
        let steps = value / f64::from(self.step);
        self.word((steps + 0.5_f64.copysign(steps)) as i32 as u32)
    }

    fn take_bits(&mut self) -> u64 {
        let mut pop = || u64::from(self.words.pop().unwrap_or_default());
        pop() << 32 | pop()
    }

    #[inline]
    fn inside(&mut self, value: &(impl Serialize + ?Sized)) -> Result {
        if self.depth == MAX_DEPTH {
            return Err(ser::Error::custom(format_args!("it is nested over {MAX_DEPTH} deep")));
        }
        self.depth += 1;
        value.serialize(&mut *self)?;
        self.depth -= 1;
        Ok(())
    }

    /// With a first word that is filled in as the parts come.
    #[inline]
    fn headed(&mut self) -> Result<Parts<'_, 'a>> {
        self.words.push(0);
        Ok(Parts { head: self.words.len() - 1, count: 0, writer: self })
    }
}

macro_rules! narrow {
    ($($method:ident $type:ty),*) => {$(
        #[inline]
        fn $method(self, value: $type) -> Result {
            self.word(value as u32)
        }
    )*};
}

impl<'w, 'a> Serializer for &'w mut Writer<'a> {
    type Ok = ();
    type Error = NetError;
    type SerializeSeq = Parts<'w, 'a>;
    type SerializeMap = Parts<'w, 'a>;
    type SerializeStruct = Parts<'w, 'a>;
    type SerializeStructVariant = Parts<'w, 'a>;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;

    narrow!(serialize_bool bool, serialize_char char, serialize_i8 i8, serialize_i16 i16);
    narrow!(serialize_i32 i32, serialize_u8 u8, serialize_u16 u16, serialize_u32 u32);

    fn serialize_i64(self, value: i64) -> Result {
        self.serialize_u64(value as u64)
    }

    fn serialize_u64(self, value: u64) -> Result {
        self.word(value as u32).and(self.word((value >> 32) as u32))
    }

    fn serialize_i128(self, value: i128) -> Result {
        self.serialize_u128(value as u128)
    }

    fn serialize_u128(self, value: u128) -> Result {
        self.serialize_u64(value as u64).and(self.serialize_u64((value >> 64) as u64))
    }

    #[inline]
    fn serialize_f32(self, value: f32) -> Result {
        if self.step == 0.0 { self.word(value.to_bits()) } else { self.rounded(value.into()) }
    }

    fn serialize_f64(self, value: f64) -> Result {
        if self.step == 0.0 { self.serialize_u64(value.to_bits()) } else { self.rounded(value) }
    }

    fn serialize_str(self, text: &str) -> Result {
        self.serialize_bytes(text.as_bytes())
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Result {
        let pack = |four: &[u8]| four.iter().rfold(0, |word, &byte| word << 8 | u32::from(byte));
        self.words.push(bytes.len() as u32);
        self.words.extend(bytes.chunks(4).map(pack));
        Ok(())
    }

    fn serialize_none(self) -> Result {
        self.word(0)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result {
        self.word(1).and(self.inside(value))
    }

    fn serialize_unit(self) -> Result {
        Ok(())
    }

    fn serialize_unit_struct(self, _: &'static str) -> Result {
        Ok(())
    }

    fn serialize_unit_variant(self, _: &'static str, variant: u32, _: &'static str) -> Result {
        self.word(variant)
    }

    #[inline]
    fn serialize_newtype_struct<T>(self, name: &'static str, value: &T) -> Result
    where
        T: Serialize + ?Sized,
    {
        self.inside(value)?;
        if name == Entity::SERDE_NAME {
            let entity = Entity::from_bits(self.take_bits()).map(|it| self.targets.entity(it));
            return self.serialize_u64(entity.unwrap_or(Entity::NOWHERE).to_bits());
        } else if name == AssetId::SERDE_NAME {
            let id = AssetId::from_bits(self.take_bits());
            return match self.targets.asset(id).filter(|name| !name.is_empty()) {
                Some(name) => self.serialize_str(name),
                None => self.word(0).and(self.serialize_u64(id.to_bits())),
            };
        }
        Ok(())
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        variant: u32,
        _: &'static str,
        value: &T,
    ) -> Result {
        self.word(variant).and(self.inside(value))
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Parts<'w, 'a>> {
        self.headed()
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Parts<'w, 'a>> {
        self.headed()
    }

    #[inline]
    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Parts<'w, 'a>> {
        self.headed()
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        variant: u32,
        _: &'static str,
        _: usize,
    ) -> Result<Parts<'w, 'a>> {
        self.word(variant).and(self.headed())
    }

    #[inline]
    fn serialize_tuple(self, _: usize) -> Result<Self> {
        Ok(self)
    }

    #[inline]
    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Result<Self> {
        Ok(self)
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        variant: u32,
        _: &'static str,
        _: usize,
    ) -> Result<Self> {
        self.word(variant).and(Ok(self))
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

macro_rules! tuples {
    ($($Trait:ident $method:ident),*) => {$(
        impl ser::$Trait for &mut Writer<'_> {
            type Ok = ();
            type Error = NetError;

            #[inline]
            fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Result {
                self.inside(value)
            }

            #[inline]
            fn end(self) -> Result {
                Ok(())
            }
        }
    )*};
}

tuples!(SerializeTuple serialize_element, SerializeTupleStruct serialize_field);
tuples!(SerializeTupleVariant serialize_field);

/// The head of a list or a map counts its entries. That of a struct has a bit for each field that
/// is left out.
pub(crate) struct Parts<'w, 'a> {
    writer: &'w mut Writer<'a>,
    head: usize,
    count: u32,
}

impl ser::SerializeSeq for Parts<'_, '_> {
    type Ok = ();
    type Error = NetError;

    fn serialize_element<T: Serialize + ?Sized>(&mut self, value: &T) -> Result {
        self.writer.words[self.head] += 1;
        self.writer.inside(value)
    }

    fn end(self) -> Result {
        Ok(())
    }
}

impl ser::SerializeMap for Parts<'_, '_> {
    type Ok = ();
    type Error = NetError;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result {
        ser::SerializeSeq::serialize_element(self, key)
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result {
        self.writer.inside(value)
    }

    fn end(self) -> Result {
        Ok(())
    }
}

macro_rules! structs {
    ($($Trait:ident),*) => {$(
        impl ser::$Trait for Parts<'_, '_> {
            type Ok = ();
            type Error = NetError;

            #[inline]
            fn serialize_field<T>(&mut self, name: &'static str, value: &T) -> Result
            where
                T: Serialize + ?Sized,
            {
                let around = self.writer.step;
                self.writer.step = self.writer.rounding.of_field(name, around);
                self.writer.inside(value)?;
                (self.writer.step, self.count) = (around, self.count + 1);
                Ok(())
            }

            fn skip_field(&mut self, name: &'static str) -> Result {
                let late = || format!("it leaves out `{name}`, which is not in its first 32 fields");
                let bit = 1_u32.checked_shl(self.count).ok_or_else(|| NetError::new(late()))?;
                self.writer.words[self.head] |= bit;
                self.count += 1;
                Ok(())
            }

            #[inline]
            fn end(self) -> Result {
                Ok(())
            }
        }
    )*};
}

structs!(SerializeStruct, SerializeStructVariant);
