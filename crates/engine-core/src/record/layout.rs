//! A record as one [`Value`], which is what files store. Keys are only ever added.

use serde::Serialize;

use super::{EntityRecord, EventRecord, Record};
use crate::value::{quoted, suggest};
use crate::{Name, PathStep, Value, ValueError};

type Entries = Vec<(Name, Value)>;

impl Record {
    /// The record as one value. Empty parts are left out.
    pub fn into_value(self) -> Value {
        let Self {
            entities,
            resources,
            events,
            assets,
            outside,
            run,
            left_out: _,
            lost_references: _,
        } = self;
        let events = events.into_iter().map(|EventRecord { name, value, sender, scene }| {
            let entries = [("name", name.into()), ("sender", sender.into()), ("value", value)];
            map(entries.into_iter().chain(scene.map(|scene| ("scene", scene.into()))))
        });
        sparse([
            ("resources", Value::Map(resources)),
            ("entities", Value::List(entities.into_iter().map(entity_value).collect())),
            ("events", Value::List(events.collect())),
            ("assets", plain(&assets.states)),
            ("scopes", plain(&assets.holds)),
            ("images", plain(&assets.images)),
            ("outside", plain(&outside)),
            ("run", plain(&run)),
        ])
    }

    /// The inverse of [`Record::into_value`]. It checks the shape; loading checks the meaning.
    pub fn from_value(value: Value) -> Result<Self, ValueError> {
        let mut record = Self::default();
        let keys =
            ["resources", "entities", "events", "assets", "scopes", "images", "outside", "run"];
        fields(value, &keys, |key, value| {
            match key {
                "resources" => record.resources = entries(value)?,
                "entities" => record.entities = list(value, entity_record)?,
                "events" => record.events = list(value, event_record)?,
                "assets" => record.assets.states = value.to_exactly()?,
                "scopes" => record.assets.holds = value.to_exactly()?,
                "images" => record.assets.images = value.to_exactly()?,
                "outside" => record.outside = value.to_exactly()?,
                _ => record.run = value.to_exactly()?,
            }
            Ok(())
        })?;
        Ok(record)
    }
}

fn entity_value(EntityRecord { id, components, children, disabled, scene }: EntityRecord) -> Value {
    sparse([
        ("id", id.into()),
        ("scene", scene.map_or(Value::None, Value::Text)),
        ("disabled", if disabled { true.into() } else { Value::None }),
        ("children", Value::List(children.into_iter().map(Value::Entity).collect())),
        ("components", Value::Map(components)),
    ])
}

fn entity_record(value: Value) -> Result<EntityRecord, ValueError> {
    let (mut id, mut scene, mut disabled) = (None, None, false);
    let (mut children, mut components) = (Vec::new(), Vec::new());
    fields(value, &["id", "components", "children", "scene", "disabled"], |key, value| {
        match key {
            "id" => id = Some(value.to()?),
            "components" => components = entries(value)?,
            "children" => children = value.to()?,
            "scene" => scene = value.to()?,
            _ => disabled = value.to()?,
        }
        Ok(())
    })?;
    Ok(EntityRecord { id: required("id", id)?, components, children, disabled, scene })
}

fn event_record(value: Value) -> Result<EventRecord, ValueError> {
    let (mut name, mut sender, mut scene, mut event) = (None, None, None, Value::None);
    fields(value, &["name", "sender", "value", "scene"], |key, value| {
        match key {
            "name" => name = Some(value.to()?),
            "sender" => sender = Some(value.to()?),
            "scene" => scene = value.to()?,
            _ => event = value,
        }
        Ok(())
    })?;
    let (name, sender) = (required("name", name)?, required("sender", sender)?);
    Ok(EventRecord { name, value: event, sender, scene })
}

fn map(entries: impl IntoIterator<Item = (&'static str, Value)>) -> Value {
    Value::Map(entries.into_iter().map(|(key, value)| (key.into(), value)).collect())
}

fn sparse<const N: usize>(entries: [(&'static str, Value); N]) -> Value {
    let mut kept = Vec::with_capacity(entries.iter().filter(|(_, it)| !it.is_empty()).count());
    kept.extend(entries.into_iter().filter(|(_, it)| !it.is_empty()).map(|(k, it)| (k.into(), it)));
    Value::Map(kept)
}

fn plain(part: &impl Serialize) -> Value {
    Value::of(part).expect("the engine's own parts are shallow, and always serialise")
}

fn required<T>(key: &'static str, found: Option<T>) -> Result<T, ValueError> {
    found.ok_or_else(|| serde::de::Error::missing_field(key))
}

fn entries(value: Value) -> Result<Entries, ValueError> {
    if let Value::Map(entries) = value {
        Ok(entries)
    } else {
        Err(ValueError::new("a map belongs here."))
    }
}

fn list<T>(value: Value, read: fn(Value) -> Result<T, ValueError>) -> Result<Vec<T>, ValueError> {
    let Value::List(values) = value else { return Err(ValueError::new("a list belongs here.")) };
    if values.len() > Record::MAX_ENTITIES {
        let (found, most) = (values.len(), Record::MAX_ENTITIES);
        return Err(ValueError::new(format_args!("there are {found}, and {most} is the limit.")));
    }
    let read = |(index, value)| read(value).map_err(|error| error.inside(PathStep::Index(index)));
    values.into_iter().enumerate().map(read).collect()
}

/// Hands each entry of a map to `read`. All of its keys must be among `keys`, once.
fn fields(
    value: Value,
    keys: &[&'static str],
    mut read: impl FnMut(&'static str, Value) -> Result<(), ValueError>,
) -> Result<(), ValueError> {
    let mut seen = 0_u32;
    for (key, value) in entries(value)? {
        let outcome = match keys.iter().position(|known| key == known) {
            Some(place) if seen >> place & 1 == 0 => {
                seen |= 1 << place;
                read(keys[place], value)
            }
            Some(_) => Err(ValueError::new("it is given twice. Keep one.")),
            None => {
                let hint = suggest(&key, keys.iter().copied());
                Err(ValueError::new(format_args!("there is no field {}. {hint}", quoted(&key))))
            }
        };
        outcome.map_err(|error| error.inside(PathStep::Key(key)))?;
    }
    Ok(())
}
