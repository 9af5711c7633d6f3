//! A prefab as it was resolved, for tools.

use super::decode::Decoded;
use super::library::{Content, Node};
use super::pack::asset_table;
use crate::value::{Reading, Writer};
use crate::{Entity, Name, Value, World};

impl World {
    /// What a prefab spawns, with all that it inherits and every default filled in: a list of its
    /// entities, each before its children. Each is a map of `path`, `disabled`, `components`,
    /// `presentation` and `unchecked`, which has what a [lenient](crate::PrefabPack::lenient)
    /// pack passed over.
    ///
    /// ```
    /// # use engine_core::*;
    /// let pack = PrefabPack::new("signs").prefab("sign", Prefab::new().set("engine.text", "z", 2));
    /// let simulation = Simulation::new(Game::new("Signs").prefabs(pack))?;
    /// let sign = simulation.world().describe_prefab("sign").unwrap();
    /// let components = sign.as_list().unwrap()[0].get("components").unwrap();
    /// assert_eq!(components.get("engine.text").unwrap().get("color"), Some(&"#ffffff".into()));
    /// # Ok::<(), GameError>(())
    /// ```
    pub fn describe_prefab(&self, name: &str) -> Option<Value> {
        let library = &self.registry.prefabs;
        let entities = library.plan(name)?.entities.iter();
        Some(Value::List(entities.map(|it| entity(&it.path, &library.nodes[it.node])).collect()))
    }
}

fn entity(path: &Name, node: &Node) -> Value {
    let [mut components, mut presentation, mut unchecked] = [const { Vec::new() }; 3];
    for slot in &node.slots {
        let (section, value) = match &slot.content {
            Content::Ready(decoded) if slot.presented => (&mut presentation, in_full(decoded)),
            Content::Ready(decoded) => (&mut components, in_full(decoded)),
            Content::Unchecked(value) => (&mut unchecked, Some(value.clone())),
            Content::LeftOut | Content::Broken => continue,
        };
        section.extend(value.or(slot.content.value().cloned()).map(|it| (slot.name.clone(), it)));
    }
    Value::Map(vec![
        ("path".into(), path.clone().into()),
        ("disabled".into(), node.disabled.into()),
        ("components".into(), Value::Map(components)),
        ("presentation".into(), Value::Map(presentation)),
        ("unchecked".into(), Value::Map(unchecked)),
    ])
}

/// Read and written again, with each path standing in as the entity whose slot is its number.
fn in_full(decoded: &Decoded) -> Option<Value> {
    let mut slots = 0..;
    let mut resolver = |_: &Value| Ok(Entity::new(slots.next().unwrap_or(0), 1));
    let boxed =
        (decoded.named.read)(&decoded.value, &mut Reading::resolving(&mut resolver)).ok()?;
    let assets = asset_table(&decoded.assets);
    let mut value = (decoded.named.write)(&*boxed, &mut Writer::new(Some(&assets), 0)).ok()?;
    show_paths(&mut value, &decoded.links);
    Some(value)
}

fn show_paths(value: &mut Value, paths: &[Name]) {
    match value {
        Value::Entity(entity) => {
            *value = paths.get(entity.slot()).map_or(Value::None, |it| it.clone().into())
        }
        Value::List(items) => items.iter_mut().for_each(|item| show_paths(item, paths)),
        Value::Map(entries) => entries.iter_mut().for_each(|(_, part)| show_paths(part, paths)),
        _ => {}
    }
}
