//! Puts into words how a value differs between two runs.

use std::any::Any;

use crate::value::Writer;
use crate::world::Part;
use crate::{Entity, Name, Value, World};

/// The longest that a value is in a message, in characters.
const MAX_SHOWN: usize = 60;

/// The first entity and field in which a component or resource differs, with both values.
pub(super) fn detail(part: &Part, first: &World, second: &World) -> Option<String> {
    let (Part::Component(name) | Part::Resource(name)) = part else { return None };
    let named = first.registry.by_name(name)?;
    let contrast = |values: [Option<&dyn Any>; 2]| {
        let write = |value| (named.write)(value, &mut Writer::new(None, 0)).ok();
        match values {
            [Some(one), Some(other)] => contrast(&write(one)?, &write(other)?, ""),
            [Some(_), None] => Some("it was there, and then missing".into()),
            [None, Some(_)] => Some("it was missing, and then there".into()),
            [None, None] => None,
        }
    };
    if let Part::Resource(_) = part {
        return contrast([first, second].map(|world| world.resources.get(named.id)));
    }
    first.read::<Entity>().including_disabled().into_iter().find_map(|entity| {
        let contrast = contrast([first, second].map(|world| (named.get)(world, entity.slot())))?;
        Some(format!("on entity {entity}, {contrast}"))
    })
}

fn contrast(one: &Value, other: &Value, path: &str) -> Option<String> {
    let inside = |one, other, step: String| contrast(one, other, &format!("{path}{step}"));
    match (one, other) {
        (Value::List(one), Value::List(other)) if one.len() == other.len() => {
            let mut pairs = one.iter().zip(other).enumerate();
            pairs.find_map(|(index, (one, other))| inside(one, other, format!("[{index}]")))
        }
        (Value::Map(one), Value::Map(other)) if keys(one).eq(keys(other)) => {
            let mut pairs = one.iter().zip(other);
            pairs.find_map(|((key, one), (_, other))| inside(one, other, format!(".{key}")))
        }
        _ if one == other => None,
        _ => {
            let place = match path.trim_start_matches('.') {
                "" => "it".to_owned(),
                path => format!("`{path}`"),
            };
            let (one, other) = (shown(one), shown(other));
            // Two NaNs are not equal, but they hash alike.
            (one != other).then(|| format!("{place} was {one}, and then {other}"))
        }
    }
}

fn keys(entries: &[(Name, Value)]) -> impl Iterator<Item = &str> {
    entries.iter().map(|(key, _)| key.as_str())
}

fn shown(value: &Value) -> String {
    let text = match value {
        Value::Bool(value) => value.to_string(),
        Value::Int(value) => value.to_string(),
        Value::Float(value) => format!("{value:?}"),
        Value::Single(value) => format!("{value:?}"),
        Value::Text(text) => format!("{text:?}"),
        Value::List(values) => format!("a list of {}", values.len()),
        other => format!("{other:?}"),
    };
    match text.char_indices().nth(MAX_SHOWN) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text,
    }
}
