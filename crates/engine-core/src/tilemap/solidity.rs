//! What the artist and the game have marked as solid. Physics makes terrain of it, and the spawner
//! leaves it alone.

use crate::{LayerView, Map, MapObject, Name, TileDef, Value};

/// How a part of a map is marked, by a property, a class or [`Map::solid`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Solidity {
    /// It stops nothing, whatever its shapes.
    Passable,
    /// It stops what comes down on it.
    OneWay,
    /// It stops everything.
    Solid,
}

const SOLID: [&str; 6] = ["solid", "solids", "collides", "collision", "collisions", "collider"];
const ONE_WAY: [&str; 4] = ["one_way", "oneway", "one-way", "one way"];

fn is_among(words: &[&str], name: &str) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(name))
}

impl Map {
    /// Properties count first, and then names. `usual` are names that may be one of the usual words.
    fn mark(&self, properties: &Value, usual: &[&[Name]], others: &[&[Name]]) -> Option<Solidity> {
        let flag = |words: &[&str]| {
            let mut entries = properties.as_map()?.iter().filter(|it| is_among(words, &it.0));
            entries.find_map(|(_, value)| value.as_bool())
        };
        let is = |words: &[&str], given: &[Name]| {
            let names = || usual.iter().chain(others).flat_map(|names| *names);
            let is_set = |name: &Name| properties.get(name) == Some(&Value::Bool(true));
            usual.iter().flat_map(|names| *names).any(|name| is_among(words, name))
                || given.iter().any(|it| is_set(it) || names().any(|name| name == it))
        };
        match (flag(&ONE_WAY), flag(&SOLID)) {
            (Some(true), _) => Some(Solidity::OneWay),
            (_, Some(false)) => Some(Solidity::Passable),
            (None, _) if is(&ONE_WAY, &self.one_way) => Some(Solidity::OneWay),
            (_, Some(true)) => Some(Solidity::Solid),
            _ => is(&SOLID, &self.solid).then_some(Solidity::Solid),
        }
    }

    /// How a tile is marked, if at all.
    pub fn solidity_of_tile(&self, def: &TileDef) -> Option<Solidity> {
        self.mark(&def.properties, &[std::slice::from_ref(&def.class), &def.tags], &[])
    }

    /// How an object or a tile's shape is marked, if at all.
    pub fn solidity_of_object(&self, object: &MapObject) -> Option<Solidity> {
        self.mark(&object.properties, &[std::slice::from_ref(&object.class), &object.tags], &[])
    }
}

impl LayerView<'_> {
    /// How the whole layer is marked, if at all. The usual words do not count in the name of an
    /// IntGrid layer, whose values may be ladders or water as well as walls.
    pub fn solidity(&self) -> Option<Solidity> {
        let (data, map) = (self.data, self.view.map);
        let [name, class] = [&data.name, &data.class].map(std::slice::from_ref);
        match data.legend.is_empty() {
            true => map.mark(&data.properties, &[name, class, &data.groups], &[]),
            false => map.mark(&data.properties, &[class], &[name, &data.groups]),
        }
    }

    /// How an IntGrid value is marked, if at all.
    pub fn solidity_of_value(&self, value: u32) -> Option<Solidity> {
        let def = self.data.legend.iter().find(|def| def.value == value);
        let names = def.map(|def| [def.name.clone(), def.group.clone()]).unwrap_or_default();
        self.view.map.mark(&Value::None, &[&names], &[&[value.to_string().into()]])
    }
}
