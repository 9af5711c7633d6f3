//! Builds a value from JSON, within the limits of the binary form.

use std::collections::BTreeSet;
use std::fmt::{self, Write};

use engine_core::{Entity, Name, Value};
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::{BYTES, ENTITY, FLOAT, FLOAT_NAN, SINGLE, SINGLE_NAN, looks_marked};
use crate::coding::{Budget, Flaw};

/// Enough significant digits to tell any `f32` from the others.
const SINGLE_DIGITS: usize = 9;

/// The one value that `text` holds.
pub(crate) fn read(text: &str) -> Result<Value, Flaw> {
    let (keys, digits) = Default::default();
    let mut reader = Reader { budget: Budget::new(), keys, digits, past_limit: None };
    let mut json = serde_json::Deserializer::from_str(text);
    let value = Node { reader: &mut reader, depth: 0 }.deserialize(&mut json);
    let value = value.and_then(|value| json.end().map(|()| value));
    value.map_err(|error| reader.past_limit.unwrap_or_else(|| error.into()))
}

impl From<serde_json::Error> for Flaw {
    fn from(error: serde_json::Error) -> Self {
        let (why, line, column) = (error.to_string(), error.line(), error.column());
        match why.len() {
            _ if error.is_eof() => Self::Unfinished(line),
            ..=300 => Self::Misspelt(why),
            // serde_json quotes an unexpected text in full.
            _ => Self::Misspelt(format!("an unexpected text at line {line} column {column}")),
        }
    }
}

struct Reader {
    budget: Budget,
    /// So that a key takes memory once, however many maps have it.
    keys: BTreeSet<Name>,
    digits: String,
    /// Carries the flaw past serde_json, whose errors hold only text.
    past_limit: Option<Flaw>,
}

impl Reader {
    fn count<E: de::Error>(&mut self, values: usize, depth: usize) -> Result<(), E> {
        self.budget.open(values, depth).map_err(|flaw| {
            self.past_limit = Some(flaw);
            E::custom("past a limit")
        })
    }

    /// A plain number is an `f32`, unless it is too precise, too large or too small to be one.
    ///
    /// `float as f32` would round a second time, which turns 7.038531e-26 into its neighbour. An
    /// `f64` gives back any 15 digits that it was parsed from, so those are parsed again.
    fn number(&mut self, float: f64) -> Value {
        self.digits.clear();
        let single = write!(self.digits, "{float:e}").ok().and_then(|()| {
            let mantissa = self.digits.bytes().take_while(|&byte| byte != b'e');
            let is_short = mantissa.filter(u8::is_ascii_digit).count() <= SINGLE_DIGITS;
            self.digits.parse::<f32>().ok().filter(|_| is_short)
        });
        let single =
            single.filter(|single| single.is_finite() && (*single == 0.0) == (float == 0.0));
        single.map_or(Value::Float(float), Value::Single)
    }
}

struct Node<'a> {
    reader: &'a mut Reader,
    depth: usize,
}

impl Node<'_> {
    fn inner(&mut self) -> Node<'_> {
        Node { reader: self.reader, depth: self.depth + 1 }
    }
}

impl<'de> DeserializeSeed<'de> for Node<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<Value, D::Error> {
        json.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Node<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::None)
    }

    fn visit_bool<E>(self, bool: bool) -> Result<Value, E> {
        Ok(Value::Bool(bool))
    }

    fn visit_i64<E>(self, int: i64) -> Result<Value, E> {
        Ok(Value::Int(int.into()))
    }

    fn visit_u64<E>(self, int: u64) -> Result<Value, E> {
        Ok(Value::Int(int.into()))
    }

    fn visit_f64<E>(self, float: f64) -> Result<Value, E> {
        Ok(self.reader.number(float))
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(Value::Text(Name::new(text)))
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Value, A::Error> {
        self.reader.count(0, self.depth)?;
        let mut items = Vec::new();
        while let Some(item) = list.next_element_seed(self.inner())? {
            self.reader.count(1, self.depth)?;
            items.push(item);
        }
        items.shrink_to_fit();
        Ok(Value::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Value, A::Error> {
        let mut entries = Vec::new();
        while let Some(key) = map.next_key_seed(Keys(&mut self.reader.keys))? {
            match key {
                Key::Plain(key) => {
                    self.reader.count(1, self.depth)?;
                    entries.push((key, map.next_value_seed(self.inner())?));
                }
                Key::Marker(marker) => {
                    let value = map.next_value_seed(marker)?;
                    if entries.is_empty() && map.next_key::<de::IgnoredAny>()?.is_none() {
                        return Ok(value);
                    }
                    let why = format_args!("\"{}\" must be its object's only key", marker.key);
                    return Err(de::Error::custom(why));
                }
            }
        }
        self.reader.count(0, self.depth)?;
        entries.shrink_to_fit();
        Ok(Value::Map(entries))
    }
}

enum Key {
    Plain(Name),
    Marker(Marker),
}

struct Keys<'a>(&'a mut BTreeSet<Name>);

impl<'de> DeserializeSeed<'de> for Keys<'_> {
    type Value = Key;

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<Key, D::Error> {
        json.deserialize_str(self)
    }
}

impl Visitor<'_> for Keys<'_> {
    type Value = Key;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a key")
    }

    fn visit_str<E>(self, key: &str) -> Result<Key, E> {
        if let Some(&marker) = MARKERS.iter().find(|marker| marker.key == key) {
            return Ok(Key::Marker(marker));
        }
        let key = if looks_marked(key) { &key[1..] } else { key };
        let name = self.0.get(key).cloned().unwrap_or_else(|| {
            let name = Name::new(key);
            self.0.insert(name.clone());
            name
        });
        Ok(Key::Plain(name))
    }
}

/// Reads what follows a marker.
#[derive(Clone, Copy)]
struct Marker {
    key: &'static str,
    expects: &'static str,
    parse: fn(&str) -> Option<Value>,
}

const A_FLOAT: &str = "a number, \"NaN\", \"inf\", \"-inf\" or \"0x\" and the bits";
const MARKERS: [Marker; 4] = [
    Marker { key: ENTITY, expects: "a slot and an odd generation, such as \"3v1\"", parse: entity },
    Marker { key: BYTES, expects: "two hexadecimal digits for each byte", parse: bytes },
    Marker { key: SINGLE, expects: A_FLOAT, parse: single },
    Marker { key: FLOAT, expects: A_FLOAT, parse: float },
];

fn entity(text: &str) -> Option<Value> {
    let (index, generation) = text.split_once('v')?;
    let (index, generation): (u32, u32) = (index.parse().ok()?, generation.parse().ok()?);
    Entity::from_bits(u64::from(generation) << 32 | u64::from(index)).map(Value::Entity)
}

fn bytes(text: &str) -> Option<Value> {
    let (pairs, []) = text.as_bytes().as_chunks() else { return None };
    let digit = |byte: u8| char::from(byte).to_digit(16);
    let bytes = pairs.iter().map(|&[high, low]| Some((digit(high)? << 4 | digit(low)?) as u8));
    bytes.collect::<Option<_>>().map(Value::Bytes)
}

fn single(text: &str) -> Option<Value> {
    Some(Value::Single(match text.strip_prefix("0x") {
        Some(bits) => f32::from_bits(u32::from_str_radix(bits, 16).ok()?),
        None if text == "NaN" => f32::from_bits(SINGLE_NAN),
        None => text.parse().ok()?,
    }))
}

fn float(text: &str) -> Option<Value> {
    Some(Value::Float(match text.strip_prefix("0x") {
        Some(bits) => f64::from_bits(u64::from_str_radix(bits, 16).ok()?),
        None if text == "NaN" => f64::from_bits(FLOAT_NAN),
        None => text.parse().ok()?,
    }))
}

impl Marker {
    fn number<E: de::Error>(self, number: impl fmt::LowerExp) -> Result<Value, E> {
        let is_float = matches!(self.key, SINGLE | FLOAT);
        let value = (self.parse)(&format!("{number:e}")).filter(|_| is_float);
        value.ok_or_else(|| E::invalid_type(de::Unexpected::Other("number"), &self))
    }
}

impl<'de> DeserializeSeed<'de> for Marker {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<Value, D::Error> {
        json.deserialize_any(self)
    }
}

impl Visitor<'_> for Marker {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} after \"{}\"", self.expects, self.key)
    }

    fn visit_i64<E: de::Error>(self, int: i64) -> Result<Value, E> {
        self.number(int)
    }

    fn visit_u64<E: de::Error>(self, int: u64) -> Result<Value, E> {
        self.number(int)
    }

    fn visit_f64<E: de::Error>(self, float: f64) -> Result<Value, E> {
        self.number(float)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Value, E> {
        (self.parse)(text).ok_or_else(|| {
            E::invalid_value(de::Unexpected::Other(&format!("\"{text:.64}\"")), &self)
        })
    }
}
