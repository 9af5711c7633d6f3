//! Who may see what: one list of candidates for each cell that has a player in it.

#![expect(clippy::disallowed_types, reason = "the maps are only looked up in")]

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use engine_core::{PlayerId, Vec3};

use super::scene::Scene;
use crate::plugin::Reach;

type Cell = [i32; 3];

/// A slot, twice, and 1 if it is near enough to come into view. So a list of them sorts by slot.
pub(super) type Candidate = u32;

/// Where a client looks from, which stays while it has no avatar.
#[derive(Clone, Copy, Default)]
pub(super) struct Viewpoint {
    cell: Option<Cell>,
    list: usize,
}

#[derive(Default)]
pub(super) struct Interest {
    lists: Vec<Vec<Candidate>>,
    /// The cell of each list that is in use.
    cells: Vec<Option<Cell>>,
    numbers: Cells<usize>,
    /// For each cell that is seen, the first of its links.
    seen: Cells<u32>,
    /// A list, 1 if the cell is within its reach, and the next link.
    links: Vec<(u32, u32, u32)>,
    /// By player, and then by slot.
    owned: Vec<(PlayerId, u32)>,
    avatars: Vec<(PlayerId, u32, Vec3)>,
    merged: Vec<Candidate>,
}

impl Interest {
    pub(super) fn find<'a>(
        &mut self,
        scene: &mut Scene,
        grid: Option<(f32, i32)>,
        viewers: impl Iterator<Item = (PlayerId, &'a mut Viewpoint)>,
    ) {
        // Far from the ends of the type, so that a neighbour's number is in it too.
        let cell_of = |place: Vec3, side: f32| {
            (place / side).to_array().map(|it| it.floor().clamp(-1e9, 1e9) as i32)
        };
        self.find_owned(scene);
        self.cells.clear();
        self.numbers.clear();
        for (player, viewpoint) in viewers {
            let first = self.avatars.partition_point(|it| it.0 < player);
            let avatar = self.avatars.get(first).filter(|it| it.0 == player);
            viewpoint.cell =
                avatar.zip(grid).map(|(it, grid)| cell_of(it.2, grid.0)).or(viewpoint.cell);
            viewpoint.list = *self.numbers.entry(key(viewpoint.cell)).or_insert_with(|| {
                self.cells.push(viewpoint.cell);
                self.cells.len() - 1
            });
        }
        self.lists.resize_with(self.lists.len().max(self.cells.len()), Vec::new);
        self.lists.iter_mut().for_each(Vec::clear);
        let is_flat = scene.members.iter().all(|it| it.place.is_none_or(|place| place.z == 0.0));
        self.link_cells(grid.map_or(0, |it| it.1), is_flat);

        let lists = &mut self.lists[..self.cells.len()];
        for member in scene.members.iter().filter(|it| it.reach != Reach::Owner) {
            let is_wanted = &mut scene.briefs[member.slot as usize].is_wanted;
            let Some((place, (side, _))) =
                member.place.zip(grid).filter(|_| member.reach == Reach::Near)
            else {
                lists.iter_mut().for_each(|list| list.push(member.slot << 1 | 1));
                *is_wanted |= !lists.is_empty();
                continue;
            };
            let mut next = self.seen.get(&key(Some(cell_of(place, side)))).copied();
            while let Some(&(list, is_near, after)) =
                next.and_then(|it| self.links.get(it as usize))
            {
                lists[list as usize].push(member.slot << 1 | is_near);
                (*is_wanted, next) = (true, Some(after));
            }
        }
    }

    fn find_owned(&mut self, scene: &mut Scene) {
        self.owned.clear();
        self.avatars.clear();
        for member in &scene.members {
            let brief = &mut scene.briefs[member.slot as usize];
            let Some(owner) = brief.owner else { continue };
            brief.is_wanted = true;
            self.owned.push((owner, member.slot));
            self.avatars.extend(
                member.place.filter(|_| brief.is_avatar).map(|it| (owner, member.slot, it)),
            );
        }
        self.owned.sort_unstable();
        self.avatars.sort_unstable_by_key(|it| (it.0, it.1));
    }

    fn link_cells(&mut self, reach: i32, is_flat: bool) {
        self.seen.clear();
        self.links.clear();
        let around = -reach - 1..=reach + 1;
        for (list, &cell) in (0..).zip(&self.cells) {
            let Some([x, y, z]) = cell else { continue };
            for dz in around.clone().filter(|dz| !is_flat || z + dz == 0) {
                for (dx, dy) in around.clone().flat_map(|dx| around.clone().map(move |dy| (dx, dy)))
                {
                    let is_near = dx.abs().max(dy.abs()).max(dz.abs()) <= reach;
                    let cell = key(Some([x + dx, y + dy, z + dz]));
                    let next = self.seen.insert(cell, self.links.len() as u32).unwrap_or(u32::MAX);
                    self.links.push((list, is_near.into(), next));
                }
            }
        }
    }

    /// Those of its cell, and all that the player owns.
    pub(super) fn candidates(&mut self, player: PlayerId, viewpoint: Viewpoint) -> &[Candidate] {
        let list = &self.lists[viewpoint.list];
        let owned = &self.owned[self.owned.partition_point(|it| it.0 < player)..];
        let owned = owned.iter().take_while(|it| it.0 == player).map(|it| it.1 << 1 | 1);
        let mut missing = owned.filter(|it| list.binary_search(it).is_err()).peekable();
        if missing.peek().is_none() {
            return list;
        }
        self.merged.clear();
        let mut rest = &list[..];
        for own in missing {
            let (before, after) = rest.split_at(rest.partition_point(|it| it >> 1 < own >> 1));
            self.merged.extend(before.iter().chain([&own]));
            rest = after.strip_prefix(&[own - 1]).unwrap_or(after);
        }
        self.merged.extend(rest);
        &self.merged
    }
}

type Cells<T> = HashMap<u128, T, BuildHasherDefault<CellHasher>>;

fn key(cell: Option<Cell>) -> u128 {
    cell.map_or(0, |cell| cell.iter().fold(1, |key, &it| key << 32 | u128::from(it as u32)))
}

/// The keys are few, and the server chooses them.
#[derive(Default)]
struct CellHasher(u64);

impl Hasher for CellHasher {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u128(byte.into()));
    }

    fn write_u128(&mut self, key: u128) {
        let mixed = u128::from(self.0 ^ key as u64 ^ 0x243F_6A88_85A3_08D3)
            * u128::from((key >> 64) as u64 ^ 0x9E37_79B9_7F4A_7C15);
        self.0 = (mixed >> 64) as u64 ^ mixed as u64;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
