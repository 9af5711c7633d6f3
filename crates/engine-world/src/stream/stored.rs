//! A chunk's entities, in a form that any format can carry.
//!
//! What JSON or a message could not hold is spelt as a map with one key that begins with `$`.

use std::fmt::Write;
use std::sync::Arc;

use engine_core::{Entity, Record, Value};
use serde::{Deserialize, Serialize};

const FORMAT: u32 = 1;

/// The entities of a chunk that has left. Any serde format can hold it. A clone shares them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredChunk {
    format: u32,
    /// The game's.
    pub(super) version: u32,
    /// When it left, which tells it from the chunk's other states.
    pub(super) tick: u64,
    record: Arc<Value>,
}

impl StoredChunk {
    pub(super) fn new(record: Record, version: u32, tick: u64) -> Self {
        let mut record = record.into_value();
        spell_out(&mut record);
        Self { format: FORMAT, version, tick, record: Arc::new(record) }
    }

    pub(super) fn open(&self, version: u32) -> Result<Record, String> {
        let Self { format, version: own, .. } = *self;
        if format != FORMAT {
            return Err(format!(
                "it has format {format}, and this engine reads {FORMAT}. Update the game."
            ));
        } else if own > version {
            return Err(format!(
                "version {own} of the game stored it, and this is {version}. Update the game."
            ));
        }
        let mut record = Value::clone(&self.record);
        read_in(&mut record)
            .ok_or("it is damaged: a value that begins with `$` cannot be read.")?;
        Record::from_value(record).map_err(|error| error.to_string())
    }
}

fn parts(value: &mut Value) -> impl Iterator<Item = &mut Value> {
    let (list, map) = match value {
        Value::List(list) => (&mut list[..], &mut [][..]),
        Value::Map(map) => (&mut [][..], &mut map[..]),
        _ => Default::default(),
    };
    list.iter_mut().chain(map.iter_mut().map(|it| &mut it.1))
}

fn spell_out(value: &mut Value) {
    parts(value).for_each(spell_out);
    let hex =
        |mut text: String, byte: &u8| write!(text, "{byte:02x}").map_or(String::new(), |()| text);
    let (key, inside): (_, Value) = match &*value {
        Value::Entity(entity) => ("$entity", entity.to_bits().to_string().into()),
        Value::Bytes(bytes) => ("$bytes", bytes.iter().fold(String::new(), hex).into()),
        Value::Int(int) if int.unsigned_abs() > 1 << 53 => ("$int", int.to_string().into()),
        Value::Map(map) if matches!(&map[..], [(key, _)] if key.starts_with('$')) => {
            ("$map", std::mem::take(value))
        }
        other => match other.as_float() {
            Some(float) if !float.is_finite() => ("$float", float.to_string().into()),
            _ => return,
        },
    };
    *value = Value::Map(vec![(key.into(), inside)]);
}

fn read_in(value: &mut Value) -> Option<()> {
    if let Value::Map(map) = value
        && let [(key, inside)] = &mut map[..]
        && let Some(kind) = key.strip_prefix('$')
    {
        *value = match (kind, inside.as_str()) {
            ("entity", Some(text)) => Value::Entity(Entity::from_bits(text.parse().ok()?)?),
            ("int", Some(text)) => Value::Int(text.parse().ok()?),
            ("float", Some(text)) => Value::Float(text.parse().ok()?),
            ("bytes", Some(text)) => {
                let byte = |at| u8::from_str_radix(text.get(at..at + 2)?, 16).ok();
                Value::Bytes((0..text.len()).step_by(2).map(byte).collect::<Option<_>>()?)
            }
            ("map", None) => std::mem::take(inside),
            _ => return None,
        };
    }
    parts(value).try_for_each(read_in)
}
