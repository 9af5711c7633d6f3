//! Which of serde's shapes a [`Value`] can be read as.

use serde::de::{self, Error as _};

use super::{Name, SOME, Value, ValueError};

/// The inside of a `Some` that had to be spelled out.
pub(super) fn wrapped(value: &Value) -> Option<&Value> {
    if let [(key, inside)] = value.as_map()? { (key == SOME).then_some(inside) } else { None }
}

/// The numbers of a vector that was written as a map of its axes.
pub(super) fn axes(name: &str, length: usize, value: &Value) -> Option<Vec<Value>> {
    let is_vector = value.as_map()?.len() == length && name.contains("Vec");
    let axes = ["x", "y", "z", "w"].get(..length).filter(|_| is_vector)?;
    axes.iter().map(|axis| value.get(axis).cloned()).collect()
}

/// A variant's name and its fields.
pub(super) fn variant<'v>(
    value: &'v Value,
    variants: &[&str],
) -> Result<(&'v Name, &'v Value), ValueError> {
    match (value, value.as_map()) {
        (Value::Text(name), _) => Ok((name, &Value::None)),
        (_, Some([(name, fields)])) => Ok((name, fields)),
        _ => Err(mismatch(value, &&*format!("one of {}", variants.join(", ")))),
    }
}

#[cold]
pub(super) fn mismatch(value: &Value, wanted: &dyn de::Expected) -> ValueError {
    let found = match value {
        Value::None => de::Unexpected::Unit,
        Value::Bool(value) => de::Unexpected::Bool(*value),
        Value::Int(int) if *int < 0 => de::Unexpected::Signed(*int as i64),
        Value::Int(int) => de::Unexpected::Unsigned(*int as u64),
        Value::Float(float) => de::Unexpected::Float(*float),
        Value::Single(float) => de::Unexpected::Float((*float).into()),
        Value::Text(text) => de::Unexpected::Str(text),
        Value::Bytes(_) | Value::List(_) => de::Unexpected::Seq,
        Value::Map(_) => de::Unexpected::Map,
        Value::Entity(_) => de::Unexpected::NewtypeStruct,
    };
    ValueError::invalid_type(found, wanted)
}
