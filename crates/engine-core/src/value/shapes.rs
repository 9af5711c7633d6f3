//! Which of serde's shapes a [`Value`] can be read as.

use serde::de::{self, Error as _};

use super::{Name, PathStep, SOME, Value, ValueError};

/// The inside of a `Some` that had to be spelled out.
pub(super) fn wrapped(value: &Value) -> Option<&Value> {
    if let [(key, inside)] = value.as_map()? { (key == SOME).then_some(inside) } else { None }
}

pub(crate) const AXES: &[&str] = &["x", "y", "z", "w"];

/// The numbers of a vector, if it was written as a map of its axes.
pub(super) fn axes(
    name: &str,
    length: usize,
    value: &Value,
) -> Option<Result<Vec<Value>, ValueError>> {
    let axes = AXES.get(..length).filter(|_| name.contains("Vec"))?;
    if let Some((key, _)) = value.as_map()?.iter().find(|(key, _)| !axes.contains(&key.as_str())) {
        return Some(Err(stray_key(key, axes)));
    }
    let number = |&axis| value.get(axis).cloned().ok_or_else(|| ValueError::missing_field(axis));
    Some(axes.iter().map(number).collect())
}

/// Refuses a map whose key is RON's `Name(..)`, which is the name of a type around the map.
pub(super) fn only_keys(entries: &[(Name, Value)], type_names: &[usize]) -> Result<(), ValueError> {
    let is_name = |key: &Name| type_names.binary_search(&key.as_ptr().addr()).is_ok();
    entries.iter().find(|(key, _)| is_name(key)).map_or(Ok(()), |(key, _)| Err(stray_key(key, &[])))
}

pub(super) fn stray_key(key: &Name, known: &'static [&'static str]) -> ValueError {
    ValueError::unknown_field(key, known).inside(PathStep::Key(key.clone()))
}

/// A number, or with `spelled` also the text that JSON needs for one that is not finite.
pub(super) fn float(value: &Value, spelled: bool) -> Option<f64> {
    match value.as_str().filter(|_| spelled) {
        Some("NaN") => Some(f64::NAN),
        Some("inf") => Some(f64::INFINITY),
        Some("-inf") => Some(f64::NEG_INFINITY),
        _ => value.as_float(),
    }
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
