//! A `Value` in few bytes. docs/formats.md gives the layout.
//!
//! A short text, and the keys of a map, are spelled out the first time and numbered after that.
//! Every value still takes a byte of its own, and only short texts can be repeated, so what a file
//! holds is never more than a fixed multiple of its size.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use engine_core::{Entity, Name, Value};
use serde::{Deserialize, Serialize};

use super::{Budget, Flaw, MAX_BYTES};

/// The most bytes in a text that gets a number.
const SHORT: usize = 64;
/// Every whole number up to this size is an `f32`.
const WHOLE: i64 = 1 << 24;

// A value begins with one varint, its head: a kind in the low three bits, under a number.
const OTHER: u64 = 0;
const INT: u64 = 1;
const WHOLE_SINGLE: u64 = 2;
const KNOWN_TEXT: u64 = 3;
const LIST: u64 = 4;
const KNOWN_SHAPE: u64 = 5;
const ENTITY: u64 = 6;
const BYTES: u64 = 7;

// The numbers of the kind `OTHER`.
const NONE: u64 = 0;
const FALSE: u64 = 1;
const TRUE: u64 = 2;
const SINGLE: u64 = 3;
const FLOAT: u64 = 4;
const WIDE_INT: u64 = 5;
const NEW_TEXT: u64 = 6;
const NEW_SHAPE: u64 = 7;

/// Appends `value` to `out`, unless [`read`] would refuse it.
pub(crate) fn write(value: &Value, out: &mut Vec<u8>) -> Result<(), Flaw> {
    let (texts, shapes) = Default::default();
    Writer { out, texts, shapes, budget: Budget::new() }.value(value, 0)
}

/// The one value that `bytes` hold.
pub(crate) fn read(bytes: &[u8]) -> Result<Value, Flaw> {
    let mut reader = Reader {
        input: bytes,
        texts: Vec::new(),
        shapes: Vec::new(),
        budget: Budget::new(),
        unclaimed: bytes.len(),
    };
    let value = reader.value(0)?;
    match reader.input {
        [] => Ok(value),
        _ => Err(Flaw::damaged("it goes on after its last value")),
    }
}

fn zigzag(number: i64) -> u64 {
    (number << 1 ^ number >> 63) as u64
}

fn unzigzag(number: u64) -> i64 {
    (number >> 1) as i64 ^ -((number & 1) as i64)
}

fn is_short(text: &str) -> bool {
    text.len() <= SHORT
}

/// A map, compared by its keys alone.
struct Shape<'a>(&'a [(Name, Value)]);

impl Shape<'_> {
    fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(key, _)| &**key)
    }
}

impl Ord for Shape<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.len().cmp(&other.0.len()).then_with(|| self.keys().cmp(other.keys()))
    }
}

impl PartialOrd for Shape<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Shape<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Shape<'_> {}

struct Writer<'a> {
    out: &'a mut Vec<u8>,
    texts: BTreeMap<&'a str, u64>,
    shapes: BTreeMap<Shape<'a>, u64>,
    budget: Budget,
}

impl<'a> Writer<'a> {
    fn value(&mut self, value: &'a Value, depth: usize) -> Result<(), Flaw> {
        match value {
            Value::None => self.head(OTHER, NONE),
            Value::Bool(false) => self.head(OTHER, FALSE),
            Value::Bool(true) => self.head(OTHER, TRUE),
            Value::Int(int) if (-1 << 60..1 << 60).contains(int) => {
                self.head(INT, zigzag(*int as i64));
            }
            Value::Int(int) => self.other(WIDE_INT, super::in_range(*int)?),
            Value::Float(float) => self.other(FLOAT, float),
            Value::Single(single) => match (*single as i64).clamp(-WHOLE, WHOLE) {
                whole if (whole as f32).to_bits() == single.to_bits() => {
                    self.head(WHOLE_SINGLE, zigzag(whole));
                }
                _ => self.other(SINGLE, single),
            },
            Value::Text(text) => self.text(text)?,
            Value::Bytes(bytes) => {
                self.head(BYTES, bytes.len() as u64);
                self.append(bytes)?;
            }
            Value::Entity(entity) => {
                self.head(ENTITY, entity.index().into());
                self.put(entity.generation());
            }
            Value::List(items) => {
                self.budget.open(items.len(), depth)?;
                self.head(LIST, items.len() as u64);
                items.iter().try_for_each(|item| self.value(item, depth + 1))?;
            }
            Value::Map(entries) => {
                self.budget.open(entries.len(), depth)?;
                self.shape(Shape(entries))?;
                entries.iter().try_for_each(|(_, value)| self.value(value, depth + 1))?;
            }
        }
        Ok(())
    }

    fn text(&mut self, text: &'a str) -> Result<(), Flaw> {
        if let Some(&number) = self.texts.get(text) {
            self.head(KNOWN_TEXT, number);
            return Ok(());
        }
        if is_short(text) {
            self.texts.insert(text, self.texts.len() as u64);
        }
        self.other(NEW_TEXT, text.len() as u64);
        self.append(text.as_bytes())
    }

    fn shape(&mut self, shape: Shape<'a>) -> Result<(), Flaw> {
        if let Some(&number) = self.shapes.get(&shape) {
            self.head(KNOWN_SHAPE, number);
            return Ok(());
        }
        self.other(NEW_SHAPE, shape.0.len() as u64);
        shape.0.iter().try_for_each(|(key, _)| self.text(key))?;
        if shape.keys().all(is_short) {
            self.shapes.insert(shape, self.shapes.len() as u64);
        }
        Ok(())
    }

    fn head(&mut self, kind: u64, number: u64) {
        self.put(number << 3 | kind);
    }

    fn other(&mut self, number: u64, content: impl Serialize) {
        self.head(OTHER, number);
        self.put(content);
    }

    fn put(&mut self, number: impl Serialize) {
        let mut room = [0; 19];
        let bytes = postcard::to_slice(&number, &mut room).expect("the widest varint has 19 bytes");
        self.out.extend_from_slice(bytes);
    }

    fn append(&mut self, bytes: &[u8]) -> Result<(), Flaw> {
        if self.out.len() + bytes.len() > MAX_BYTES {
            return Err(Flaw::TooManyBytes);
        }
        self.out.extend_from_slice(bytes);
        Ok(())
    }
}

struct Reader<'a> {
    input: &'a [u8],
    texts: Vec<Name>,
    shapes: Vec<Box<[Name]>>,
    budget: Budget,
    /// The bytes that no list or map has yet promised to a value. Nested lists cannot each claim
    /// the whole file, so it is safe to allocate what they ask for.
    unclaimed: usize,
}

impl<'a> Reader<'a> {
    fn value(&mut self, depth: usize) -> Result<Value, Flaw> {
        Ok(match self.head()? {
            (OTHER, NONE) => Value::None,
            (OTHER, FALSE) => Value::Bool(false),
            (OTHER, TRUE) => Value::Bool(true),
            (OTHER, SINGLE) => Value::Single(self.take()?),
            (OTHER, FLOAT) => Value::Float(self.take()?),
            (OTHER, WIDE_INT) => Value::Int(super::in_range(self.take()?)?),
            (INT, number) => Value::Int(unzigzag(number).into()),
            (WHOLE_SINGLE, number) if unzigzag(number).abs() <= WHOLE => {
                Value::Single(unzigzag(number) as f32)
            }
            (BYTES, length) => Value::Bytes(self.bytes(length)?.to_vec()),
            (ENTITY, index) => Value::Entity(self.entity(index)?),
            (LIST, length) => {
                let length = self.claim(length, depth)?;
                let mut items = Vec::with_capacity(length);
                for _ in 0..length {
                    items.push(self.value(depth + 1)?);
                }
                Value::List(items)
            }
            (OTHER, NEW_SHAPE) => {
                let entries = self.new_shape(depth)?;
                self.fill(entries, depth)?
            }
            (KNOWN_SHAPE, number) => {
                let length = known(&self.shapes, number)?.len();
                self.claim(length as u64, depth)?;
                let keys = self.shapes[number as usize].iter();
                self.fill(keys.map(|key| (key.clone(), Value::None)).collect(), depth)?
            }
            head => Value::Text(self.text(head)?),
        })
    }

    fn text(&mut self, head: (u64, u64)) -> Result<Name, Flaw> {
        match head {
            (KNOWN_TEXT, number) => known(&self.texts, number).cloned(),
            (OTHER, NEW_TEXT) => {
                let length = self.take()?;
                let text = str::from_utf8(self.bytes(length)?);
                let text = Name::new(text.map_err(|_| Flaw::damaged("a text is not UTF-8"))?);
                if is_short(&text) {
                    self.texts.push(text.clone());
                }
                Ok(text)
            }
            _ => Err(Flaw::damaged("a value or a key is of no known kind")),
        }
    }

    fn new_shape(&mut self, depth: usize) -> Result<Vec<(Name, Value)>, Flaw> {
        let length = self.take()?;
        let length = self.claim(length, depth)?;
        let mut entries = Vec::with_capacity(length);
        for _ in 0..length {
            let head = self.head()?;
            entries.push((self.text(head)?, Value::None));
        }
        if Shape(&entries).keys().all(is_short) {
            self.shapes.push(entries.iter().map(|(key, _)| key.clone()).collect());
        }
        Ok(entries)
    }

    fn fill(&mut self, mut entries: Vec<(Name, Value)>, depth: usize) -> Result<Value, Flaw> {
        for (_, value) in &mut entries {
            *value = self.value(depth + 1)?;
        }
        Ok(Value::Map(entries))
    }

    fn entity(&mut self, index: u64) -> Result<Entity, Flaw> {
        let generation = u64::from(self.take::<u32>()?);
        let entity = Entity::from_bits(generation << 32 | index).filter(|_| index >> 32 == 0);
        entity.ok_or_else(|| Flaw::damaged(format_args!("{index}v{generation} is no entity id")))
    }

    /// Accounts for a list or a map, before its memory is taken.
    fn claim(&mut self, length: u64, depth: usize) -> Result<usize, Flaw> {
        let length = usize::try_from(length).ok().filter(|&length| length <= self.unclaimed);
        let length = length.ok_or_else(|| Flaw::damaged("it counts more values than it has"))?;
        self.unclaimed -= length;
        self.budget.open(length, depth).map(|()| length)
    }

    fn head(&mut self) -> Result<(u64, u64), Flaw> {
        self.take::<u64>().map(|head| (head & 7, head >> 3))
    }

    fn take<T: Deserialize<'a>>(&mut self) -> Result<T, Flaw> {
        let (number, rest) = postcard::take_from_bytes(self.input)
            .map_err(|_| Flaw::damaged("a number is cut short or too long"))?;
        self.input = rest;
        Ok(number)
    }

    fn bytes(&mut self, length: u64) -> Result<&'a [u8], Flaw> {
        let bytes = usize::try_from(length).ok().and_then(|end| self.input.split_off(..end));
        bytes.ok_or_else(|| Flaw::damaged("it counts more bytes than it has"))
    }
}

fn known<T>(table: &[T], number: u64) -> Result<&T, Flaw> {
    let entry = usize::try_from(number).ok().and_then(|number| table.get(number));
    entry.ok_or_else(|| Flaw::damaged("it refers to a name that it has not spelled out"))
}
