//! The assets that prefab packs name, and the scopes that own them.

use std::sync::Arc;

use super::table::Names;
use crate::{AssetId, AssetTable, Name};

/// Starts the name of the asset that stands for the presentation of a scope's packs. A headless
/// game does not know what that names, so it counts as one asset, which the loop brings.
const STAND_IN: &str = "engine.presentation/";

pub(super) fn is_stand_in(name: &str) -> bool {
    name.starts_with(STAND_IN)
}

/// What the packs of one scope name, or those that have none.
pub(crate) struct PackAssets {
    scope: Option<Name>,
    named: Vec<Name>,
    stand_in: Option<Name>,
    shown: Vec<Name>,
}

impl PackAssets {
    /// `shown` is `None` if they have no presentation, on which headless and drawn games agree.
    pub(crate) fn new(scope: Option<Name>, named: Vec<Name>, shown: Option<Vec<Name>>) -> Self {
        let name = |scope: &Name| format!("{STAND_IN}{:016x}", AssetId::of(scope).to_bits()).into();
        let stand_in = scope.as_ref().filter(|_| shown.is_some()).map(name);
        Self { scope, named, stand_in, shown: shown.unwrap_or_default() }
    }
}

/// What the presentation of a held scope's packs names.
#[derive(Clone)]
pub(super) struct Showing {
    pub(super) scope: Name,
    pub(super) stand_in: AssetId,
    pub(super) names: Names,
}

impl AssetTable {
    /// Asks for what the game's packs name, but for those of scopes that are not held. What earlier
    /// packs named stays as long as it would have, since entities may still show it.
    pub(crate) fn take_packs(&mut self, packs: &Arc<Vec<PackAssets>>) {
        self.packs = Some(packs.clone());
        for PackAssets { scope, named, shown, .. } in packs.iter() {
            match scope {
                Some(scope) if self.holds_of(scope).is_empty() => {}
                Some(scope) => self.hold_packs(scope),
                None => {
                    named.iter().for_each(|name| self.enter(AssetId::of(name), name).kept = true);
                    shown.iter().for_each(|name| _ = self.shown.add(name));
                }
            }
        }
        self.touch();
    }

    pub(crate) fn hold_packs(&mut self, scope: &str) {
        let Some(packs) = self.packs.clone() else { return };
        let Some(pack) = packs.iter().find(|it| it.scope.as_deref() == Some(scope)) else { return };
        pack.named.iter().chain(&pack.stand_in).for_each(|name| self.hold_one(scope, name));
        let Some(stand_in) = pack.stand_in.as_deref().map(AssetId::of) else { return };
        let at = self.showing.iter().position(|it| it.scope == scope).unwrap_or_else(|| {
            self.showing.push(Showing {
                scope: Name::new(scope),
                stand_in,
                names: Names::default(),
            });
            self.touch();
            self.showing.len() - 1
        });
        for name in &pack.shown {
            if self.showing[at].names.add(name) {
                self.touch();
            }
        }
    }

    /// Has an asset loaded for drawing alone, for good unless a scope has it already. The
    /// simulation never hears of it.
    pub(crate) fn show(&mut self, name: &str) {
        if self.shown_name(AssetId::of(name)).is_none() {
            self.shown.add(name);
            self.touch();
        }
    }

    pub(crate) fn shown_name(&self, id: AssetId) -> Option<&Name> {
        self.shown.get(id).or_else(|| self.scoped_name(id))
    }

    pub(super) fn scoped_name(&self, id: AssetId) -> Option<&Name> {
        self.showing.iter().find_map(|it| it.names.get(id))
    }

    /// The assets that an id stands in for, if any.
    pub(super) fn behind(&self, id: AssetId) -> impl Iterator<Item = AssetId> {
        let showing = self.showing.iter().filter(move |it| it.stand_in == id);
        showing.flat_map(|it| &it.names.0).map(|it| it.0)
    }
}
