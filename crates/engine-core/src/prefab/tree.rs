//! What a parser hands over: a file's values, each with its line.

use serde::de::DeserializeOwned;

use super::decode::{not_finite, try_readings};
use crate::sort::sort_by;
use crate::value::{Misfit, Reading};
use crate::{Name, PathStep, Value, ValueError};

/// A value in a pack's file, with the line that it starts on. Only a parser needs this: it builds
/// the tree of a file, and gives that to [`PrefabPack::from_tree`](crate::PrefabPack::from_tree).
///
/// ```
/// # use engine_core::*;
/// // Line 1: `prefabs:`. Line 2: `marker: {}`.
/// let prefabs = PackNode::map(1, vec![(2, "marker".into(), PackNode::map(2, vec![]))]);
/// let file = PackNode::map(1, vec![(1, "prefabs".into(), prefabs)]);
/// Game::new("Markers").prefabs(PrefabPack::from_tree("markers.yaml", file)).check()?;
/// # Ok::<(), GameError>(())
/// ```
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct PackNode {
    pub(super) line: u32,
    pub(super) kind: Kind,
}

/// The line of a key, the key, and its value.
pub(super) type Entry = (u32, Name, PackNode);

#[derive(Clone, Debug)]
pub(super) enum Kind {
    Plain(Value),
    List(Vec<PackNode>),
    /// Sorted by key, so that the order in the file changes nothing.
    Map(Vec<Entry>),
    Named(Name, Box<PackNode>),
}

impl PackNode {
    /// A value that is all on one line, such as a number or text.
    pub fn value(line: u32, value: Value) -> Self {
        match value {
            Value::List(items) => {
                Self::list(line, items.into_iter().map(|item| Self::value(line, item)).collect())
            }
            Value::Map(entries) => {
                let entry = |(key, value)| (line, key, Self::value(line, value));
                Self::map(line, entries.into_iter().map(entry).collect())
            }
            plain => Self { line, kind: Kind::Plain(plain) },
        }
    }

    /// A list.
    pub fn list(line: u32, items: Vec<Self>) -> Self {
        Self { line, kind: Kind::List(items) }
    }

    /// A map or a struct. Each entry is the line of its key, the key and the value. Leave in a key
    /// that is repeated, so that it is reported.
    pub fn map(line: u32, mut entries: Vec<(u32, Name, Self)>) -> Self {
        sort_by(&mut entries, |a, b| a.1.cmp(&b.1));
        Self { line, kind: Kind::Map(entries) }
    }

    /// `name(inside)`: a variant where the type is an enum, and elsewhere just `inside`.
    pub fn named(line: u32, name: &str, inside: Self) -> Self {
        // A copy of its own, since a reader tells it from a key by its address.
        Self { line, kind: Kind::Named(Name::new(name), Box::new(inside)) }
    }

    /// Reads it as a `T`, by the rules for a component's fields. An error comes with its line, and
    /// so does each field that `T` does not have, which is given to `passed_over`.
    pub fn read<T: DeserializeOwned>(
        &self,
        passed_over: &mut dyn FnMut(u32, ValueError),
    ) -> Result<T, (u32, ValueError)> {
        let (mut outcome, mut unknown) = (Err(ValueError::new("")), Vec::new());
        try_readings(self, std::any::type_name::<T>(), &mut |value, addresses| {
            let mut reading = Reading::default();
            (reading.type_names, reading.refuses_spelled_floats) = (addresses, true);
            outcome = reading.read(value).and_then(|it| not_finite(value).map_or(Ok(it), Err));
            unknown = reading.unknown_fields;
            unknown.iter().chain(outcome.as_ref().err()).cloned().collect()
        });
        let line = |error: &ValueError| self.line_of(error.path()).unwrap_or(self.line);
        let error = match outcome {
            Ok(read) => {
                unknown.into_iter().for_each(|field| passed_over(line(&field), field));
                return Ok(read);
            }
            Err(error) => error,
        };
        // A field that is missing has most likely been misspelt.
        let is_beside = |field: &ValueError| {
            error.misfit() == Misfit::Missing
                && field.path().split_last().is_some_and(|(_, map)| map == error.path())
        };
        let error = unknown.into_iter().find(is_beside).unwrap_or(error);
        Err((line(&error), error))
    }

    /// Sets a key of a map.
    pub(super) fn set(&mut self, entry: Entry) {
        if let Kind::Map(entries) = &mut self.kind {
            entries.retain(|old| old.1 != entry.1);
            entries.insert(entries.partition_point(|old| old.1 < entry.1), entry);
        }
    }

    pub(super) fn unnamed(self) -> Self {
        if let Kind::Named(_, inside) = self.kind { *inside } else { self }
    }

    /// The line of the first value that lies inside more than `levels` others.
    pub(super) fn deeper_than(&self, levels: usize) -> Option<u32> {
        let deeper = |part: &Self| part.deeper_than(levels - 1);
        match &self.kind {
            Kind::Plain(_) => None,
            _ if levels == 0 => Some(self.line),
            Kind::List(items) => items.iter().find_map(deeper),
            Kind::Map(entries) => entries.iter().find_map(|entry| deeper(&entry.2)),
            Kind::Named(_, inside) => deeper(inside),
        }
    }

    /// A name becomes the one key of a map, or is dropped if `keep` says so of it and its path.
    pub(super) fn to_value(
        &self,
        path: &mut Vec<PathStep>,
        keep: &dyn Fn(&[PathStep], &Name) -> bool,
    ) -> Value {
        let part = |path: &mut Vec<PathStep>, step, part: &Self| {
            path.push(step);
            let value = part.to_value(path, keep);
            path.pop();
            value
        };
        let entry = |path: &mut _, key: &Name, value| {
            (key.clone(), part(path, PathStep::Key(key.clone()), value))
        };
        match &self.kind {
            Kind::Plain(value) => value.clone(),
            Kind::List(items) => {
                let items = items.iter().enumerate();
                Value::List(items.map(|(at, item)| part(path, PathStep::Index(at), item)).collect())
            }
            Kind::Map(entries) => {
                Value::Map(entries.iter().map(|(_, key, value)| entry(path, key, value)).collect())
            }
            Kind::Named(name, inside) if keep(path, name) => {
                Value::Map(vec![entry(path, name, inside)])
            }
            Kind::Named(_, inside) => inside.to_value(path, keep),
        }
    }

    /// The line at the end of a path, or as far along it as this tree goes.
    pub(super) fn line_of(&self, path: &[PathStep]) -> Option<u32> {
        let (step, rest) = path.split_first()?;
        let (line, part) = match (&self.kind, step) {
            (Kind::List(items), &PathStep::Index(at)) => items.get(at).map(|it| (it.line, it))?,
            (Kind::Map(entries), PathStep::Key(key)) => {
                entries.iter().find(|entry| entry.1 == *key).map(|entry| (entry.0, &entry.2))?
            }
            (Kind::Named(name, inside), PathStep::Key(key)) if name == key => {
                (self.line, &**inside)
            }
            (Kind::Named(_, inside), _) => return inside.line_of(path),
            _ => return None,
        };
        part.line_of(rest).or(Some(line))
    }

    /// What it is, for a message.
    pub(super) fn describe(&self) -> &'static str {
        match &self.kind {
            Kind::Plain(Value::None) => "nothing",
            Kind::Plain(Value::Bool(_)) => "true or false",
            Kind::Plain(Value::Text(_)) => "text",
            Kind::Plain(Value::Int(_) | Value::Float(_) | Value::Single(_)) => "a number",
            Kind::Plain(_) | Kind::List(_) => "a list",
            Kind::Map(_) => "a map",
            Kind::Named(..) => "a variant",
        }
    }
}
