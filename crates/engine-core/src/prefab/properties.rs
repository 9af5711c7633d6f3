//! From the flat properties that an editor gives an object to the fields of a prefab's root.

use super::decode::merge;
use super::library::{Library, Node};
use crate::value::{Writer, quoted};
use crate::{Name, Value, World};

impl Library {
    pub(crate) fn has(&self, prefab: &str) -> bool {
        self.plan(prefab).is_some()
    }

    /// Whether any entity of a prefab has one of these components, in either section.
    pub(crate) fn has_any(&self, prefab: &str, components: &[&str]) -> bool {
        let entities = self.plan(prefab).map_or(&[][..], |plan| &plan.entities);
        let has = |node: &Node| components.iter().any(|name| node.slot_place(name).is_ok());
        entities.iter().any(|entity| has(&self.nodes[entity.node]))
    }
}

impl World {
    /// What one property sets, as entries for [`Spawn::fields`](crate::Spawn::fields). A key with
    /// dots is a component's name and a path into it. One without is sought, in any case, among the
    /// fields and the last words of the names of the game's own components on the root.
    pub(crate) fn fields_of_property(
        &self,
        prefab: &str,
        key: &str,
        value: &Value,
    ) -> Result<Vec<(Name, Value)>, String> {
        let library = &*self.registry.prefabs;
        let Some(plan) = library.plan(prefab) else { return Ok(Vec::new()) };
        let root = &library.nodes[plan.entities[0].node];
        let Some((namespace, _)) = key.split_once('.') else {
            return Ok(by_field(root, key, value));
        };
        let is_component =
            |name: &str| root.slot_place(name).is_ok() || self.registry.by_name(name).is_some();
        let ends = key.match_indices('.').map(|(end, _)| end).chain([key.len()]);
        let Some(end) = ends.rev().take(Value::MAX_DEPTH).find(|&end| is_component(&key[..end]))
        else {
            let is_ours = |name: &str| name.split('.').next() == Some(namespace);
            return match self.registry.public_names().any(is_ours) {
                false => Ok(Vec::new()),
                true => {
                    let component = key.match_indices('.').nth(1).map_or(key, |it| &key[..it.0]);
                    let hint = self.registry.suggest(component);
                    Err(format!("there is no component {}. {hint}", quoted(component)))
                }
            };
        };
        let steps = key[end..].rsplit('.').filter(|step| !step.is_empty());
        let wrap = |inside, step| Value::Map(vec![(Name::new(step), inside)]);
        Ok(vec![(Name::new(&key[..end]), steps.fold(value.clone(), wrap))])
    }

    /// Joins entries for the same component, so that a new one can be given field by field.
    pub(crate) fn join_fields(entries: &[(Name, Value)]) -> Value {
        entries.iter().fold(Value::Map(Vec::new()), |all, entry| {
            merge(&all, Value::Map(vec![entry.clone()]), &mut Vec::new(), &|_, _| false)
        })
    }
}

fn by_field(root: &Node, key: &str, value: &Value) -> Vec<(Name, Value)> {
    let own = root.decoded().filter(|decoded| !decoded.named.name.starts_with("engine."));
    let entries = own.filter_map(|decoded| {
        let name = decoded.named.name.clone();
        // The prefab's own text leaves out the fields that have their defaults.
        let whole = (decoded.named.write)(decoded.as_any(), &mut Writer::new(None, 0)).ok()?;
        let fields = whole.as_map().unwrap_or_default();
        match fields.iter().find(|(field, _)| field.eq_ignore_ascii_case(key)) {
            Some((field, _)) => Some((name, Value::Map(vec![(field.clone(), value.clone())]))),
            None => {
                let is_named = name.rsplit('.').next()?.eq_ignore_ascii_case(key);
                // `ladder = true` on a marker, or on a struct, says nothing of its fields.
                let fits = value.as_map().is_some() || fields.is_empty() && whole != Value::None;
                (is_named && fits).then(|| (name, value.clone()))
            }
        }
    });
    entries.collect()
}
