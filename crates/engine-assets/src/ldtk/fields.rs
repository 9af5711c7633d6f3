//! The fields of levels and entities, as properties.

use engine_core::{MapObject, Name, Value, Vec2};

use super::{Project, both};
use crate::Error;
use crate::json::Node;

/// The cells that a point counts.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    pub(super) origin: Vec2,
    pub(super) cell: f32,
}

pub(super) fn read(project: &Project, owner: Node, grid: Grid) -> Result<Value, Error> {
    let mut properties = Vec::new();
    for field in owner.list("fieldInstances")? {
        let kind: &str = field.need("__type")?;
        let value = match (field.get("__value"), kind.strip_prefix("Array<")) {
            (None, _) => Value::None,
            (Some(list), Some(inner)) => {
                let kind = inner.trim_end_matches('>');
                let items = list.items()?.map(|item| value(project, kind, item, grid));
                Value::List(items.collect::<Result<_, _>>()?)
            }
            (Some(one), None) => value(project, kind, one, grid)?,
        };
        properties.push((field.need("__identifier")?, value));
    }
    Ok(if properties.is_empty() { Value::None } else { Value::Map(properties) })
}

fn value(project: &Project, kind: &str, node: Node, grid: Grid) -> Result<Value, Error> {
    Ok(match kind {
        _ if node.is_null() => Value::None,
        "Int" => node.to::<i64>()?.into(),
        "Float" => node.to::<f64>()?.into(),
        "Bool" => node.to::<bool>()?.into(),
        // It may be a note for the artist, so one that is no asset is kept as written.
        "FilePath" => project.file.resolve(node.to()?).map_or_else(|_| node.value(), Value::from),
        "Point" => {
            let middle = grid.origin + (both(node, "cx", "cy")? + 0.5) * grid.cell;
            Value::List(vec![middle.x.into(), middle.y.into()])
        }
        "EntityRef" => MapObject::reference(node.need::<Name>("entityIid")?),
        // The keys are a sprite's, so that it reads as one.
        "Tile" => project.picture(node)?.map_or(Value::None, |picture| {
            let frame = Value::of(&picture.region).unwrap_or_default();
            Value::Map(vec![("image".into(), picture.image.into()), ("frame".into(), frame)])
        }),
        // Text, colours and enums.
        _ => node.value(),
    })
}
