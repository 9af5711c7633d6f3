//! A client's own entity for one of the server's, and the ids that go between the two.

use std::collections::BTreeMap;

use engine_core::{AssetId, AssetTable, Ctx, Entity, Teleported, World};

use super::timeline::Moment;
use crate::plugin::{Kind, Launched};
use crate::wire::row::{self, Tag};
use crate::wire::{Sources, Targets};
use crate::{Avatar, Net, Owner, Replicated};

/// The most assets that a server can have a client load.
const MAX_ASSETS: usize = 4096;

/// Marks an entity that a client has made for one of the server's.
#[derive(Clone)]
struct Mirrored;

/// Despawns what a client's own systems have spawned to be replicated, as from a map. The server
/// sends its own.
pub(super) fn drop_doubles(world: &mut World) {
    let double = |world: &World| {
        let all = world.read::<Entity>().including_disabled().with::<Replicated>();
        all.without::<Mirrored>().without::<Launched>().first()
    };
    while let Some(entity) = double(world) {
        world.despawn(entity);
    }
}

/// A resource of a client's.
#[derive(Clone, Default)]
pub(crate) struct Ids {
    local: BTreeMap<Entity, Entity>,
    server: BTreeMap<Entity, Entity>,
    /// What the start systems spawned and is not replicated, which has one id on both sides. Sorted.
    fixtures: Vec<Entity>,
    /// Goes up when an entity comes.
    version: u64,
    assets: usize,
}

impl Ids {
    pub(super) fn of_level(world: &World) -> Self {
        Self {
            fixtures: world.read::<Entity>().including_disabled().into_iter().collect(),
            ..Self::default()
        }
    }

    fn fixture(&self, entity: Entity) -> Entity {
        if self.fixtures.binary_search(&entity).is_ok() { entity } else { Entity::NOWHERE }
    }

    pub(super) fn tie(&mut self, server: Entity, local: Entity) {
        self.local.insert(server, local).map(|old| self.server.remove(&old));
        self.server.insert(local, server);
        self.version += 1;
    }

    fn untie(&mut self, local: Entity) {
        self.server.remove(&local).map(|server| self.local.remove(&server));
    }
}

impl Targets for Ids {
    fn entity(&self, entity: Entity) -> Entity {
        self.server.get(&entity).copied().unwrap_or_else(|| self.fixture(entity))
    }

    /// A server loads nothing that a client names.
    fn asset(&self, _: AssetId) -> Option<&str> {
        None
    }
}

pub(super) struct Lookup<'a> {
    pub(super) ids: &'a mut Ids,
    pub(super) assets: &'a mut AssetTable,
    pub(super) has_seen_entity: bool,
}

impl Sources for Lookup<'_> {
    fn entity(&mut self, entity: Entity) -> Entity {
        self.has_seen_entity = true;
        self.ids.local.get(&entity).copied().unwrap_or_else(|| self.ids.fixture(entity))
    }

    fn asset(&mut self, name: &str) -> AssetId {
        let id = AssetId::of(name);
        if self.assets.name(id).is_none() && self.ids.assets < MAX_ASSETS {
            self.assets.admit(name);
            self.ids.assets += usize::from(self.assets.name(id).is_some());
        }
        id
    }
}

#[derive(Clone)]
pub(super) struct Replica {
    pub(super) local: Entity,
    /// The row that it was last given.
    pub(super) tag: Tag,
    row: Vec<u32>,
    is_blended: bool,
    /// The version of the ids that its references were looked up in, if it has any.
    references: Option<u64>,
}

impl Replica {
    pub(super) fn of(local: Entity, tag: Tag) -> Self {
        Self { local, tag, row: Vec::new(), is_blended: false, references: None }
    }

    /// It has no components until it is [given](Replica::follow) some.
    pub(super) fn spawn(
        world: &mut World,
        ctx: &mut Ctx,
        ids: &mut Ids,
        slot: u32,
        tag: Tag,
    ) -> Option<Self> {
        let Some(server) = tag.entity(slot) else {
            return (slot == 0).then(|| Self::of(Entity::NOWHERE, tag));
        };
        let local = world
            .try_spawn((Replicated::near(), Mirrored))
            .map_err(|it| ctx.faults.report(it))
            .ok()?;
        ids.tie(server, local);
        Some(Self::of(local, tag))
    }

    /// Resources stay as they are.
    pub(super) fn despawn(&self, world: &mut World, ids: &mut Ids) {
        world.despawn(self.local);
        ids.untie(self.local);
    }

    pub(super) fn is_alive(&self, world: &World) -> bool {
        self.local == Entity::NOWHERE || world.contains(self.local)
    }

    /// Gives it what has changed in a row. `choose` can have a kind always written, or never.
    pub(super) fn follow(
        &mut self,
        (world, ctx, net): (&mut World, &mut Ctx, &Net),
        ids: &mut Ids,
        Moment { sample, blend }: Moment,
        choose: impl Fn(&Kind) -> Option<bool>,
    ) {
        let Some(tag) = sample.tag else { return };
        if self.row.is_empty() || tag != self.tag {
            self.retag(world, tag);
        }
        let is_owners = tag.owner.is_some() && tag.owner == Net::me(world);
        let is_stale = self.references.is_some_and(|version| version != ids.version);
        let (was_blended, version) = (std::mem::take(&mut self.is_blended), ids.version);
        let mut lookup = Lookup { ids, assets: ctx.assets, has_seen_entity: false };
        let (mut new, mut old) =
            (row::parts(&sample.row).skip(1).peekable(), row::parts(&self.row).skip(1).peekable());
        for (number, kind) in (1..).zip(&net.kinds) {
            let [new, old] =
                [&mut new, &mut old].map(|it| it.next_if(|part| part.0 == number).map(|it| it.1));
            let ends = blend.filter(|_| kind.is_blended).and_then(|(from, to, amount)| {
                Some((row::part(from, number)?, row::part(to, number)?, amount))
                    .filter(|it| it.0 != it.1)
            });
            // Resources outlast a connection, so the first row has to remove those that it lacks.
            let has_changed = new != old
                || (kind.is_resource && self.row.is_empty())
                || (new.is_some()
                    && (is_stale || ends.is_some() || (kind.is_blended && was_blended)));
            if !choose(kind).unwrap_or(has_changed)
                || kind.is_resource != (self.local == Entity::NOWHERE)
            {
                continue;
            }
            let Some(words) = new else {
                (kind.remove)(world, self.local);
                continue;
            };
            self.is_blended |= ends.is_some();
            let words = ends.map_or((words, None), |(from, to, amount)| (from, Some((to, amount))));
            if let Err(error) = kind.apply((world, self.local), words, is_owners, &mut lookup) {
                ctx.faults.report(format_args!(
                    "a `{}` from the server was refused: {error}",
                    kind.type_name
                ));
            }
        }
        drop((new, old));
        if lookup.has_seen_entity || is_stale {
            self.references = lookup.has_seen_entity.then_some(version);
        }
        self.row.clone_from(&sample.row);
    }

    fn retag(&mut self, world: &mut World, tag: Tag) {
        world.remove::<Avatar>(self.local);
        world.remove::<Owner>(self.local);
        match tag.owner {
            Some(player) if tag.is_avatar => world.insert(self.local, Avatar(player)),
            Some(player) => world.insert(self.local, Owner(player)),
            None => false,
        };
        if !self.row.is_empty() && self.tag.jumps != tag.jumps {
            world.insert(self.local, Teleported);
        }
        self.tag = tag;
    }
}
