//! From what a prefab says of a component, over what it inherits, to a value of its type.

use std::any::Any;
use std::cell::RefCell;
use std::collections::BTreeMap;

use super::pack::asset_table;
use crate::assets::stray;
use crate::sort::sort;
use crate::value::{AXES, Misfit, Reading, Writer, quoted};
use crate::world::{Boxed, Named, short_name};
use crate::{AssetId, Entity, Name, PackNode, PathStep, Value, ValueError, World};

/// A component that is ready to be cloned into a world.
pub(super) struct Decoded {
    pub(super) named: Named,
    /// As it was written, with what it inherits.
    pub(super) value: Value,
    /// Its `Entity` fields lead nowhere.
    pub(super) boxed: Box<dyn Boxed>,
    /// The paths that those fields give, in the order that they are read.
    pub(super) links: Vec<Name>,
    pub(super) assets: Vec<Name>,
}

impl Decoded {
    pub(super) fn as_any(&self) -> &dyn Any {
        &*self.boxed
    }

    pub(super) fn for_presentation(self) -> Outcome {
        let reason = "presentation cannot refer to an entity. Move it to \"components\".";
        match self.links.first() {
            Some(link) => Err(vec![self.blame_link(link, reason)]),
            None => Ok(self),
        }
    }

    /// The error of the field that names this asset. `why` ends a sentence about it.
    pub(super) fn blame_asset(&self, name: &str, why: &str) -> ValueError {
        let path = find(&self.value, &mut |part| part.as_str() == Some(name));
        let error = ValueError::new(format_args!("the asset {} {why}", quoted(name)));
        path.into_iter().flatten().fold(error, ValueError::inside)
    }

    /// The error of the field that gives this path.
    pub(super) fn blame_link(&self, link: &str, reason: &str) -> ValueError {
        let mut resolver = |value: &Value| match value.as_str() {
            Some(path) if path == link => Err(reason.to_owned()),
            _ => Ok(Entity::NOWHERE),
        };
        let outcome = (self.named.read)(&self.value, &mut Reading::resolving(&mut resolver));
        outcome.err().unwrap_or_else(|| ValueError::new(reason))
    }
}

type Outcome = Result<Decoded, Vec<ValueError>>;

pub(super) struct Decoder<'a> {
    pub(super) world: &'a World,
    pub(super) named: &'a Named,
    /// Whether an `Entity` field may hold an id, as it can at a spawn.
    pub(super) takes_ids: bool,
}

/// The most times that one component is read again, to find a further mistake or a struct's name.
const RETRIES: usize = 32;
/// A name that is a struct's in this many places is one wherever it lies as deep, so that the values
/// of a large map do not take a retry each.
const PRECEDENTS: usize = 4;

impl Decoder<'_> {
    pub(super) fn fields(&self, base: Option<&Value>, fields: &PackNode) -> Outcome {
        let (mut value, mut outcome) = (Value::None, Err(Vec::new()));
        try_readings(fields, self.named.type_name, &mut |written, addresses| {
            value = base.map_or_else(|| written.clone(), |base| self.merge(base, written.clone()));
            outcome = self.attempt(value.clone(), addresses);
            outcome.as_ref().err().cloned().unwrap_or_default()
        });
        outcome.map_err(|errors| self.find_more(value, errors))
    }

    pub(super) fn whole(&self, value: Value) -> Outcome {
        self.attempt(value.clone(), Vec::new()).map_err(|errors| self.find_more(value, errors))
    }

    pub(super) fn merge(&self, base: &Value, over: Value) -> Value {
        merge(base, over, &mut Vec::new(), &|path, _| self.is_enum(path))
    }

    /// Asks the type, by giving it a variant that it cannot have there.
    fn is_enum(&self, path: &[Name]) -> bool {
        let wrap = |inside, key: &Name| Value::Map(vec![(key.clone(), inside)]);
        let probe = path.iter().rfold(Value::from("\0"), wrap);
        let outcome = (self.named.read)(&probe, &mut Reading::default());
        outcome.is_err_and(|error| error.misfit() == Misfit::Variant)
    }

    fn attempt(&self, value: Value, type_names: Vec<usize>) -> Outcome {
        let mut links = Vec::new();
        let mut resolver = |value: &Value| match value {
            Value::Text(path) => {
                links.push(path.clone());
                Ok(Entity::NOWHERE)
            }
            Value::Entity(entity) if self.takes_ids => Ok(*entity),
            _ => Err("an entity belongs here. Give its path, such as \"gun\" or \"..\".".into()),
        };
        let mut reading = Reading::resolving(&mut resolver);
        (reading.type_names, reading.refuses_spelled_floats) = (type_names, true);
        let outcome = (self.named.read)(&value, &mut reading);
        let Reading { unknown_fields: mut errors, assets, .. } = reading;
        let boxed = match outcome {
            Ok(boxed) => boxed,
            Err(error) => return Err([errors, vec![error]].concat()),
        };
        let mut decoded = Decoded { named: self.named.clone(), value, boxed, links, assets };
        errors.extend(self.settle_assets(&mut decoded));
        let check = || (self.named.check)(self.world, decoded.as_any()).err().map(ValueError::new);
        errors.extend(not_finite(&decoded.value).or_else(check));
        if errors.is_empty() { Ok(decoded) } else { Err(errors) }
    }

    /// Completes the list of a component's assets, and gives the first that cannot be loaded.
    fn settle_assets(&self, decoded: &mut Decoded) -> Option<ValueError> {
        let table = asset_table(&decoded.assets);
        let mut writer = Writer::new(Some(&table), 0);
        _ = (self.named.write)(decoded.as_any(), &mut writer);
        let is_nameless =
            |id: Option<u64>| id.is_some_and(|id| writer.nameless_assets.contains(&id));
        // The reader does not see the names in what serde buffers, such as a tagged enum. An id
        // that is not written at all is a default, which may stand for no asset.
        let by_number = find(&decoded.value, &mut |part| match part {
            Value::Text(name) if is_nameless(Some(AssetId::of(name).to_bits())) => {
                decoded.assets.push(name.clone());
                false
            }
            Value::Int(bits) => !self.takes_ids && is_nameless((*bits).try_into().ok()),
            _ => false,
        });
        if let Some((name, why)) = decoded.assets.iter().find_map(|it| Some((it, stray(it)?))) {
            return Some(decoded.blame_asset(name, why));
        }
        let reason = "this asset has no name, so it cannot be loaded. Give the name, or in code \
                      take the id from `PrefabPack::asset`.";
        Some(by_number?.into_iter().fold(ValueError::new(reason), ValueError::inside))
    }

    /// Reading stops at a field that does not fit, so it is tried again without that one.
    fn find_more(&self, mut value: Value, mut errors: Vec<ValueError>) -> Vec<ValueError> {
        for _ in 0..RETRIES {
            let Some(PathStep::Key(key)) = errors.last().and_then(|error| error.path().first())
            else {
                break;
            };
            if value.remove(key).is_none() || value.is_empty() {
                break;
            }
            let more =
                self.attempt(value.clone(), Vec::new()).err().unwrap_or_default().into_iter();
            let more: Vec<_> =
                more.filter(|it| !it.path().is_empty() && !errors.contains(it)).collect();
            errors.extend(more);
        }
        // A field that is misspelt is also missing, which need not be said.
        let misspelt = errors.iter().filter(|error| error.misfit() == Misfit::Field);
        let maps: Vec<_> =
            misspelt.filter_map(|it| Some(it.path().split_last()?.1.to_vec())).collect();
        errors.retain(|it| {
            it.misfit() != Misfit::Missing || !maps.iter().any(|map| map == it.path())
        });
        errors
    }
}

/// RON writes a variant and a struct alike, as `Name(..)`, and only the type tells which. Each is
/// taken as a variant until the type objects to it. `attempt` is given a value and the addresses of
/// those names, and returns the errors. Its last call is the one that counts.
pub(super) fn try_readings(
    fields: &PackNode,
    type_name: &'static str,
    attempt: &mut dyn FnMut(&Value, Vec<usize>) -> Vec<ValueError>,
) {
    let keys = |path: &[PathStep], name: &Name| -> Vec<Name> {
        let key = |step: &_| if let PathStep::Key(key) = step { Some(key.clone()) } else { None };
        path.iter().filter_map(key).chain([name.clone()]).collect()
    };
    let own_name = Name::from(short_name(type_name));
    let mut structs: Vec<Vec<Name>> = Vec::new();
    loop {
        let (kept, addresses) = (RefCell::new(Vec::new()), RefCell::new(Vec::new()));
        let written = fields.to_value(&mut Vec::new(), &|path, name| {
            let place = keys(path, name);
            let alike = structs.iter().filter(|it| it.len() == place.len());
            let precedents = alike.filter(|it| it.last() == Some(name)).count();
            let keep = precedents < PRECEDENTS && !structs.contains(&place);
            addresses.borrow_mut().push(name.as_ptr().addr());
            kept.borrow_mut().extend(keep.then_some(place));
            keep
        });
        let mut addresses = addresses.into_inner();
        sort(&mut addresses);
        let objection = attempt(&written, addresses).iter().find_map(|error| {
            let place = match (error.misfit(), error.path().split_last()) {
                (Misfit::Field, Some((PathStep::Key(key), path))) => keys(path, key),
                (Misfit::Variant, None) => vec![own_name.clone()],
                (Misfit::Variant, _) => return None,
                _ => keys(error.path(), only_key(part(&written, error.path())?)?),
            };
            kept.borrow().contains(&place).then_some(place)
        });
        match objection {
            Some(place) if structs.len() < RETRIES => structs.push(place),
            _ => return,
        }
    }
}

/// The first NaN or infinity.
pub(super) fn not_finite(value: &Value) -> Option<ValueError> {
    let mut number = 0.0;
    let path = find(value, &mut |part| {
        number = part.as_float().unwrap_or(0.0);
        !number.is_finite()
    })?;
    let error = ValueError::new(format_args!("found {number}, where a finite number belongs."));
    Some(path.into_iter().fold(error, ValueError::inside))
}

/// Maps merge key by key, axes go into a vector however that was written, and all else is replaced.
/// So is one variant by another, though both are
/// maps: `is_enum` is asked, with the path and the new key, where that may be the case.
pub(super) fn merge(
    base: &Value,
    over: Value,
    path: &mut Vec<Name>,
    is_enum: &dyn Fn(&[Name], &str) -> bool,
) -> Value {
    if let (Some(old), Some(new)) = (only_key(base), only_key(&over))
        && old != new
        && is_enum(path, new)
    {
        return over;
    }
    match (base, over) {
        (Value::Map(old), Value::Map(new)) => {
            let mut entries = BTreeMap::new();
            old.iter().for_each(|(key, value)| _ = entries.insert(key.clone(), value.clone()));
            for (key, value) in new {
                path.push(key.clone());
                let old = entries.entry(key).or_default();
                *old = merge(old, value, path, is_enum);
                path.pop();
            }
            Value::Map(entries.into_iter().collect())
        }
        (Value::List(old), Value::Map(new)) if are_axes(old, &new) => {
            let axes = AXES.iter().zip(old).map(|(&axis, number)| (axis.into(), number.clone()));
            merge(&Value::Map(axes.collect()), Value::Map(new), path, is_enum)
        }
        (_, over) => over,
    }
}

/// Whether a list may be a vector, of which a map gives some axes.
fn are_axes(list: &[Value], entries: &[(Name, Value)]) -> bool {
    let Some(axes @ [_, _, ..]) = AXES.get(..list.len()) else { return false };
    list.iter().all(|item| item.as_float().is_some())
        && entries.iter().all(|(key, _)| axes.contains(&key.as_str()))
}

fn only_key(value: &Value) -> Option<&Name> {
    if let [(key, _)] = value.as_map()? { Some(key) } else { None }
}

fn part<'v>(value: &'v Value, path: &[PathStep]) -> Option<&'v Value> {
    path.iter().try_fold(value, |value, step| match step {
        PathStep::Key(key) => value.get(key),
        PathStep::Index(at) => value.as_list()?.get(*at),
    })
}

/// The way to the first part that is wanted, from the inside out.
fn find(value: &Value, wanted: &mut dyn FnMut(&Value) -> bool) -> Option<Vec<PathStep>> {
    let (mut path, step) = match value {
        Value::List(items) => (0..)
            .zip(items)
            .find_map(|(at, item)| Some((find(item, wanted)?, PathStep::Index(at))))?,
        Value::Map(entries) => entries
            .iter()
            .find_map(|(key, part)| Some((find(part, wanted)?, PathStep::Key(key.clone()))))?,
        plain => return wanted(plain).then(Vec::new),
    };
    path.push(step);
    Some(path)
}

/// Roughly how much memory a value and its decoded form take, in values.
pub(super) fn weight(value: &Value) -> usize {
    1 + match value {
        Value::Text(text) => text.len() / 32,
        Value::Bytes(bytes) => bytes.len() / 16,
        Value::List(items) => items.iter().map(weight).sum(),
        Value::Map(entries) => {
            entries.iter().map(|(key, it)| 1 + key.len() / 32 + weight(it)).sum()
        }
        _ => 0,
    }
}
