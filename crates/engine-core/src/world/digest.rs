//! The hash of a world, part by part, and the state that escapes it for want of a name.

use std::any::TypeId;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::hierarchy::Links;
use super::registry::Named;
use super::short_name;
use super::switches::{InScene, Off};
use crate::hash::StateHasher;
use crate::{Entity, Name, World};

/// A part of the state that is hashed by itself, so that a difference can be traced to it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) enum Part {
    Entities,
    Structure,
    Component(Name),
    Resource(Name),
    Event(Name),
    Time,
    Rng,
    Screen,
    Systems,
    Scenes,
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Entities => f.write_str("the set of entities"),
            Self::Structure => f.write_str("the entities' parents, scenes or disabling"),
            Self::Component(name) => write!(f, "the component {name:?}"),
            Self::Resource(name) => write!(f, "the resource {name:?}"),
            Self::Event(name) => write!(f, "the event {name:?}"),
            Self::Time => f.write_str("the clocks"),
            Self::Rng => f.write_str("the random numbers"),
            Self::Screen => f.write_str("the screen's size"),
            Self::Systems => f.write_str("the systems' switches"),
            Self::Scenes => f.write_str("the scene stack"),
        }
    }
}

/// State that is neither hashed nor saved, because its type has no name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Unnamed {
    /// "component", "resource" or "event".
    pub(crate) kind: &'static str,
    pub(crate) type_name: &'static str,
}

impl fmt::Display for Unnamed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (kind, name) = (self.kind, short_name(self.type_name));
        write!(
            f,
            "the {kind} `{name}` has no name, so it is neither saved nor hashed. \
             Name it with `Game::register`."
        )
    }
}

/// Marks an entity whose prefab has a presentation section. A headless world has the mark without
/// the components, so on this entity those are neither hashed nor tracked.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Presented {
    /// Which part of which prefab it was made from.
    pub(crate) origin: Name,
    pub(crate) components: Arc<[Name]>,
    /// Whether the entity lacks some of them for being headless. A drawn game that loads it adds them.
    pub(crate) left_out: bool,
}

impl Presented {
    pub(crate) const NAME: &str = "engine.presented";

    /// Only the origin is hashed: a headless game need not have named the components.
    pub(super) fn named() -> Named {
        Named {
            hash: |mark, hasher| hasher.add(&mark.downcast_ref::<Self>().map(|mark| &mark.origin)),
            is_internal: true,
            ..Named::of::<Self>(Self::NAME.into())
        }
    }
}

/// Whether it is a private column of the tree, the scenes or disabling.
pub(super) fn is_structure(id: TypeId) -> bool {
    [TypeId::of::<Links>(), TypeId::of::<Off>(), TypeId::of::<InScene>()].contains(&id)
}

impl World {
    /// Whether an entity's prefab has a presentation section. The answer is the same headless, where
    /// the entity lacks those components, so a system can tell that one may be missing on purpose.
    #[doc(hidden)]
    pub fn has_presentation(&self, entity: Entity) -> bool {
        self.has::<Presented>(entity)
    }

    /// A hash of the entities and of every named component and resource. It is the same on every
    /// platform. It detects divergence, and is no defence against someone who wants a collision.
    pub fn state_hash(&self) -> u64 {
        let mut hasher = StateHasher::default();
        self.hash_parts(&mut |part, hash| hasher.add(&(part, hash)));
        hasher.finish()
    }

    /// Visits the parts that are there, in an order that depends on their names alone.
    pub(crate) fn hash_parts(&self, visit: &mut dyn FnMut(Part, u64)) {
        visit(Part::Entities, StateHasher::of(self.entities.generations()));
        visit(Part::Structure, self.structure_hash());
        let marks = self.read::<&Presented>().including_disabled();
        for named in &self.registry.names {
            let mut hasher = None;
            (named.each)(self, &mut |entity, value| {
                if !marks.get(entity).is_some_and(|mark| mark.components.contains(&named.name)) {
                    let hasher: &mut StateHasher = hasher.get_or_insert_default();
                    hasher.add(&entity.index());
                    (named.hash)(value, hasher);
                }
            });
            if let Some(hasher) = hasher {
                visit(Part::Component(named.name.clone()), hasher.finish());
            }
            if let Some(resource) = self.resources.get(named.id) {
                let mut hasher = StateHasher::default();
                (named.hash)(resource, &mut hasher);
                visit(Part::Resource(named.name.clone()), hasher.finish());
            }
        }
    }

    fn structure_hash(&self) -> u64 {
        let mut hasher = StateHasher::default();
        for (entity, links) in self.read::<(Entity, &Links)>().including_disabled() {
            hasher.add(&(0, entity, links.parent, links.next));
        }
        for (entity, off) in self.read::<(Entity, &Off)>().including_disabled() {
            hasher.add(&(1, entity, off.itself));
        }
        for (entity, scene) in self.read::<(Entity, &InScene)>().including_disabled() {
            hasher.add(&(2, entity, scene.0));
        }
        hasher.finish()
    }

    /// The unnamed components that one of `entities` has, or else any entity.
    pub(crate) fn unnamed_components(&self, entities: Option<&[Entity]>) -> Vec<Unnamed> {
        let columns = self.columns.iter().filter(|&(id, _, pages)| {
            let is_used = || match entities {
                Some(entities) => entities.iter().any(|entity| pages.has(entity.slot())),
                None => (0..pages.len()).any(|number| pages.page(number).summary != 0),
            };
            !is_structure(id) && self.registry.by_type(id).is_none() && is_used()
        });
        columns.map(|(_, type_name, _)| Unnamed { kind: "component", type_name }).collect()
    }

    pub(crate) fn unnamed_resources(&self) -> impl Iterator<Item = Unnamed> {
        let unnamed = self.resources.types().filter(|&(id, _)| self.registry.by_type(id).is_none());
        unnamed.map(|(_, type_name)| Unnamed { kind: "resource", type_name })
    }
}
