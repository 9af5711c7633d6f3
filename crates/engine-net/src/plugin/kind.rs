//! A replicated type, with the type itself hidden behind functions.

use std::any::{TypeId, type_name};
use std::sync::Arc;

use engine_core::{Component, Entity, Name, World};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Sent;
use crate::NetError;
use crate::wire::{Reader, Rounding, Sources, Targets, Writer, row, shape_of};

/// Another value's words, and how far to go towards it.
pub(crate) type Blending<'a> = Option<(&'a [u32], f32)>;

type Apply = dyn Fn(&mut World, Entity, Incoming) -> Result<(), NetError> + Send + Sync;

struct Incoming<'a> {
    words: &'a [u32],
    towards: Blending<'a>,
    rounding: &'a Rounding,
    sources: &'a mut dyn Sources,
}

impl Incoming<'_> {
    fn read<T: DeserializeOwned>(self, lerp: Option<fn(&T, &T, f32) -> T>) -> Result<T, NetError> {
        let value = Reader::read(self.words, self.rounding, self.sources)?;
        let Some((lerp, (next, amount))) = lerp.zip(self.towards) else { return Ok(value) };
        Ok(lerp(&value, &Reader::read(next, self.rounding, self.sources)?, amount))
    }
}

#[derive(Clone)]
pub(crate) struct Kind {
    pub(super) id: TypeId,
    pub(crate) type_name: &'static str,
    pub(crate) is_resource: bool,
    pub(crate) is_predicted: bool,
    pub(crate) is_owner_only: bool,
    pub(crate) is_blended: bool,
    rounding: Rounding,
    name: fn(&World) -> Option<&Name>,
    shape: fn() -> Result<u64, NetError>,
    /// `None` if the entity has none. A resource's functions ignore the entity.
    write: fn(&World, Entity, &mut Writer) -> Option<Result<(), NetError>>,
    apply: Arc<Apply>,
    pub(crate) remove: fn(&mut World, Entity),
}

impl Kind {
    pub(super) fn component<T: Component + Serialize + DeserializeOwned>(how: Sent<T>) -> Self {
        let Sent { rounding, lerp, is_predicted, is_owner_only } = how;
        Self {
            id: TypeId::of::<T>(),
            type_name: type_name::<T>(),
            is_resource: false,
            is_predicted,
            is_owner_only,
            is_blended: lerp.is_some(),
            rounding,
            name: World::name_of::<T>,
            shape: shape_of::<T>,
            write: |world, entity, writer| Some(world.get::<T>(entity)?.serialize(writer)),
            apply: Arc::new(move |world, entity, incoming| {
                world.try_insert(entity, incoming.read(lerp)?).map_err(NetError::new)
            }),
            remove: |world, entity| _ = world.remove::<T>(entity),
        }
    }

    pub(super) fn resource<T: Component + Serialize + DeserializeOwned>(how: Sent<T>) -> Self {
        let lerp = how.lerp;
        Self {
            is_resource: true,
            write: |world, _, writer| Some(world.get_resource::<T>()?.serialize(writer)),
            apply: Arc::new(move |world, _, incoming| {
                incoming.read(lerp).map(|value| world.insert_resource(value))
            }),
            remove: |world, _| _ = world.remove_resource::<T>(),
            ..Self::component(how)
        }
    }

    /// As the end of a sentence about the type.
    pub(super) fn flaw(&self) -> Option<&'static str> {
        let mut steps = self.rounding.fields.iter().map(|it| it.1).chain([self.rounding.step]);
        if !steps.all(|step| step.is_finite() && step >= 0.0) {
            return Some("is rounded to a step that is negative or not finite. Give a small one.");
        }
        let is_owned = self.is_predicted || self.is_owner_only;
        (self.is_resource && is_owned)
            .then_some("is a resource, which has no owner. Make it a component of an avatar.")
    }

    pub(super) fn describe(&self, world: &World) -> Result<(Name, u64), String> {
        let refusal = |why: &dyn ToString| {
            format!("`{}` cannot be replicated: {}.", self.type_name, why.to_string())
        };
        let nameless = || refusal(&"it has no name. Give it one with `Game::register`");
        let name = (self.name)(world).ok_or_else(nameless)?;
        let shape = (self.shape)().map_err(|error| refusal(&error))?;
        let flags = [self.is_resource, self.is_predicted, self.is_owner_only, self.is_blended];
        Ok((name.clone(), super::digest((shape, flags, self.rounding.step, &self.rounding.fields))))
    }

    pub(super) fn is_linear(&self) -> bool {
        self.is_blended && self.rounding.step > 0.0
    }

    fn rounding(&self, is_owners: bool) -> &Rounding {
        if is_owners && self.is_predicted { Rounding::EXACT } else { &self.rounding }
    }

    /// Adds its part to an entity's row, as the owner gets it or as others do.
    #[inline]
    pub(crate) fn capture(
        &self,
        (world, entity): (&World, Entity),
        (number, is_owners): (usize, bool),
        targets: &dyn Targets,
        row: &mut Vec<u32>,
    ) -> Result<(), NetError> {
        let start = row.len();
        row.push(0);
        let outcome =
            (self.write)(world, entity, &mut Writer::new(row, self.rounding(is_owners), targets));
        if let Some(Ok(())) = outcome {
            row[start] = row::head(number, row.len() - start - 1);
        } else {
            row.truncate(start);
        }
        outcome.unwrap_or(Ok(()))
    }

    pub(crate) fn apply(
        &self,
        (world, entity): (&mut World, Entity),
        (words, towards): (&[u32], Blending),
        is_owners: bool,
        sources: &mut dyn Sources,
    ) -> Result<(), NetError> {
        let rounding = self.rounding(is_owners);
        (self.apply)(world, entity, Incoming { words, towards, rounding, sources })
    }
}
