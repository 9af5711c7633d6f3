//! Finds the values of one name in a record, be they components, resources or events.

use std::fmt;

use engine_core::{Entity, Name, Record, Value};

pub(super) type Outcome = Result<(), Box<dyn std::error::Error>>;
type Entry = (Name, Value);

/// Where a value is, as it reads after the value's name.
#[derive(Clone, Copy)]
pub(super) enum Place {
    Entity(Entity),
    Resources,
    Events,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Entity(entity) => write!(f, "of entity {entity}"),
            Self::Resources => f.write_str("among the resources"),
            Self::Events => f.write_str("among the events"),
        }
    }
}

/// The lists in which a name may appear once: the resources, and each entity's components.
pub(super) fn holders(record: &mut Record) -> impl Iterator<Item = (Place, &mut Vec<Entry>)> {
    let entities = record.entities.iter_mut().map(|it| (Place::Entity(it.id), &mut it.components));
    [(Place::Resources, &mut record.resources)].into_iter().chain(entities)
}

pub(super) fn has(entries: &[Entry], name: &str) -> bool {
    entries.iter().any(|(other, _)| other == name)
}

/// A unit struct counts as one with no fields.
pub(super) fn fields(value: &Value) -> Result<&[Entry], &'static str> {
    match value {
        Value::None => Ok(&[]),
        _ => value.as_map().ok_or("it has no named fields. Use `convert` or `edit`."),
    }
}

/// A value whose edit fails is dropped, so that later steps do not list it again.
pub(super) fn edit_each(
    record: &mut Record,
    name: &str,
    problems: &mut Vec<String>,
    edit: impl Fn(&mut Value) -> Outcome,
) {
    let mut edited = |place: Place, value: &mut Value| {
        edit(value).map_err(|error| problems.push(format!("{name:?} {place}: {error}"))).is_ok()
    };
    for (place, values) in holders(record) {
        values.retain_mut(|(other, value)| *other != name || edited(place, value));
    }
    record.events.retain_mut(|event| event.name != name || edited(Place::Events, &mut event.value));
}
