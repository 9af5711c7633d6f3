//! Works out the terrains of a level: all of them, or those of the chunks that have changed.

use std::collections::{BTreeMap, BTreeSet};

use engine_core::{Entity, IVec2, MapView, Vec2, World, ivec2};
use serde::{Deserialize, Serialize};

use super::kinds::{Kinds, Ledger};
use super::lattice::{CHUNK, Lattice, Patch, is_near};
use crate::surface::Surface;
use crate::terrain::{Shard, digest};
use crate::{Terrain, Tile, TileGrid};

/// A grid counts as this many shards.
const GRID_COST: usize = 500;

/// Tells a map's terrains apart, so that each keeps its entity when it is made anew.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Key {
    source: Source,
    /// A digest.
    surface: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Source {
    Objects,
    /// The grid that starts at this chunk, for the layers like this one.
    Grid {
        layer: u32,
        chunk: [i32; 2],
    },
    /// The shapes in this chunk that the grid cannot hold.
    Shapes {
        layer: u32,
        chunk: [i32; 2],
    },
}

/// For each terrain, its place from the level's origin, or `None` if it is to go.
pub(super) type Made = BTreeMap<Key, Option<(Vec2, Terrain)>>;

pub(super) struct Build<'a> {
    world: &'a World,
    view: MapView<'a>,
    /// The terrains to build on, which are none in a build of everything.
    old: &'a BTreeMap<Key, Entity>,
    made: Made,
    ledger: Ledger,
}

fn print(it: Surface) -> u64 {
    digest((it.friction, it.restitution, it.layer, it.mask, it.sensor))
}

impl<'a> Build<'a> {
    /// With what was wrong.
    pub(super) fn everything(world: &World, view: MapView<'_>) -> (Made, Vec<String>) {
        let none = BTreeMap::new();
        let mut build = Build::new(world, view, &none);
        for mut lattice in Lattice::all(view) {
            lattice.chunks().into_iter().for_each(|chunk| build.chunk(&mut lattice, chunk));
        }
        build.objects();
        (build.made, build.ledger.problems)
    }

    pub(super) fn chunks(
        world: &'a World,
        view: MapView<'a>,
        old: &'a BTreeMap<Key, Entity>,
        changed: &[[i32; 2]],
    ) -> (Made, Vec<String>) {
        let mut build = Self::new(world, view, old);
        for mut lattice in Lattice::all(view) {
            // Shards know what is in the next chunk, so they are welded again too.
            let steps = (-1..=1).flat_map(|y| (-1..=1).map(move |x| ivec2(x, y)));
            let next = changed
                .iter()
                .flat_map(|&it| steps.clone().map(move |step| step.saturating_add(it.into())));
            let layer = lattice.number();
            let has_shards =
                |&chunk: &[i32; 2]| build.had(Source::Shapes { layer, chunk }).next().is_some();
            let all: BTreeSet<_> = next
                .map(|it| it.to_array())
                .filter(has_shards)
                .chain(changed.iter().copied())
                .collect();
            all.into_iter().for_each(|chunk| build.chunk(&mut lattice, chunk.into()));
        }
        (build.made, build.ledger.problems)
    }

    fn new(world: &'a World, view: MapView<'a>, old: &'a BTreeMap<Key, Entity>) -> Self {
        Self { world, view, old, made: Made::new(), ledger: Ledger::default() }
    }

    fn had(&self, source: Source) -> impl Iterator<Item = Key> + use<'a> {
        let all = Key { source, surface: 0 }..=Key { source, surface: u64::MAX };
        self.old.range(all).map(|(&key, _)| key)
    }

    fn chunk(&mut self, lattice: &mut Lattice<'_>, chunk: IVec2) {
        if self.ledger.is_spent() {
            return;
        } else if !is_near(chunk) {
            let name = &lattice.data().name;
            let why =
                format!("the cells of {name:?} that are over 2²⁴ from its origin do not collide.");
            return self.ledger.note(why);
        }
        let (layer, (first, _)) = (lattice.number(), lattice.grid_of(chunk));
        let shapes = Source::Shapes { layer, chunk: chunk.into() };
        let grid = Source::Grid { layer, chunk: first.into() };
        self.made.extend(self.had(shapes).map(|key| (key, None)));
        let is_there = |key: &Key| self.world.has::<Terrain>(self.old[key]);
        let mut emptied: BTreeSet<Key> = self.had(grid).filter(is_there).collect();
        for (surface, patch) in lattice.patches(chunk, &mut self.ledger) {
            let surface = self.ledger.surfaces[surface];
            let key = Key { source: grid, surface: print(surface) };
            if patch.tiles.iter().any(|&tile| tile != Tile::Empty) {
                emptied.remove(&key);
                self.write(lattice, chunk, (key, surface), &patch);
            }
            let corner = lattice.data().from_grid((chunk * CHUNK).as_vec2());
            self.weld((shapes, surface), corner, &patch.shards, patch.around);
        }
        for key in emptied {
            self.write(lattice, chunk, (key, Surface::PLAIN), &Patch::new());
        }
    }

    /// Puts a chunk's tiles in their grid.
    fn write(
        &mut self,
        lattice: &Lattice<'_>,
        chunk: IVec2,
        (key, surface): (Key, Surface),
        patch: &Patch,
    ) {
        let (data, (first, size)) = (lattice.data(), lattice.grid_of(chunk));
        let refuse = |error| format!("not all of the layer {:?} collides: {error}", data.name);
        if !self.made.contains_key(&key) {
            let size = (size * CHUNK).as_uvec2();
            let old = self.old.get(&key).and_then(|&entity| self.world.get::<Terrain>(entity));
            let terrain = match old.filter(|old| old.grid().is_some_and(|it| it.size() == size)) {
                Some(old) => old.clone(),
                None if !self.ledger.spend(GRID_COST) => return,
                None => match TileGrid::new(data.cell_size, size) {
                    Ok(grid) => Terrain::tiles(grid).with_surface(surface),
                    Err(error) => return self.ledger.note(refuse(error)),
                },
            };
            self.made.insert(key, Some((data.from_grid((first * CHUNK).as_vec2()), terrain)));
        }
        let grid = self.made.get_mut(&key).and_then(|it| it.as_mut()?.1.grid_mut());
        let corner = (chunk - first) * CHUNK;
        let rows = (corner.y..).zip(patch.tiles.chunks(CHUNK as usize));
        let write = |grid: &mut TileGrid| {
            rows.map(|(y, row)| grid.set_row(ivec2(corner.x, y), row)).fold(Ok(()), Result::and)
        };
        if let Some(Err(error)) = grid.map(write) {
            self.ledger.note(refuse(error));
        }
    }

    fn weld(
        &mut self,
        (source, surface): (Source, Surface),
        at: Vec2,
        shards: &[Shard],
        around: Vec<Shard>,
    ) {
        if !shards.is_empty() && !self.ledger.is_spent() {
            let terrain = Terrain::mosaic(shards, around).map(|it| (at, it.with_surface(surface)));
            if terrain.is_none() {
                let why = "some shapes do not collide: they reach past 10¹⁰ px. Use smaller cells.";
                self.ledger.note(why.into());
            }
            self.made.insert(Key { source, surface: print(surface) }, terrain);
        }
    }

    fn objects(&mut self) {
        let prefabs: BTreeSet<&str> = self.world.prefabs().collect();
        let mut by_surface = BTreeMap::<usize, Vec<Shard>>::new();
        for kinds in self.view.layers().filter_map(Kinds::of) {
            let objects = kinds.layer.data.objects.iter();
            for object in objects.filter(|object| !prefabs.contains(&*object.class)) {
                for part in kinds.parts_of_object(object, &mut self.ledger) {
                    by_surface.entry(part.surface).or_default().extend(part.shards);
                }
                if self.ledger.is_spent() {
                    return;
                }
            }
        }
        for (surface, shards) in by_surface {
            let surface = self.ledger.surfaces[surface];
            self.weld((Source::Objects, surface), Vec2::ZERO, &shards, Vec::new());
        }
    }
}
