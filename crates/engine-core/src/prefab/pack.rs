//! Prefabs and packs as they are written, before any name is looked up.

use std::any::{TypeId, type_name};
use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use super::error::At;
use crate::value::Writer;
use crate::{AssetId, AssetTable, Component, Name, PackNode, PrefabError, Value, ValueError};

/// How a prefab refers to a component.
#[derive(Clone, Debug)]
pub(super) enum Key {
    Name(Name),
    Type(TypeId, &'static str),
}

impl Key {
    fn of<T: 'static>() -> Self {
        Self::Type(TypeId::of::<T>(), type_name::<T>())
    }
}

type Encode = dyn Fn(&mut Writer<'_>) -> Result<Value, ValueError> + Send + Sync;

pub(super) type AssetCheck = dyn Fn(&str) -> Result<(), String> + Send + Sync;

#[derive(Clone)]
pub(super) enum Data {
    /// These merge into what is inherited.
    Fields(PackNode),
    /// This replaces it.
    Whole(Arc<Encode>),
}

#[derive(Clone)]
pub(super) struct Part {
    pub(super) at: At,
    pub(super) key: Key,
    /// Whether it is in the presentation section. `None` leaves it where it is.
    pub(super) presented: Option<bool>,
    pub(super) data: Data,
}

/// The plan of an entity and its children, for a [`PrefabPack`]. Its components must be
/// [named](crate::Game::register) by the time that the game starts.
///
/// ```
/// # use engine_core::*;
/// let lamp = Prefab::new()
///     .with(Position(vec2(40.0, 40.0)))
///     .present(Shape::circle(4.0))
///     .child("glow", Prefab::new().present(Shape::circle(30.0).z(-1.0)).disabled(true));
/// let red_lamp = Prefab::extending("lamp").set("engine.shape", "fill", "#ff0000");
/// let pack = PrefabPack::new("lamps").prefab("lamp", lamp).prefab("red lamp", red_lamp);
/// # Game::new("Lamps").headless(false).prefabs(pack).check()?;
/// # Ok::<(), GameError>(())
/// ```
#[derive(Clone, Default)]
#[must_use = "add it to a pack with `PrefabPack::prefab`"]
pub struct Prefab {
    pub(super) extends: Option<(At, Name)>,
    pub(super) parts: Vec<Part>,
    pub(super) removed: Vec<(At, Key)>,
    pub(super) children: Vec<Titled>,
    pub(super) removed_children: Vec<(At, Name)>,
    pub(super) disabled: Option<bool>,
}

/// A prefab under its name in a pack, or among the children of another.
#[derive(Clone)]
pub(super) struct Titled {
    pub(super) at: At,
    pub(super) name: Name,
    pub(super) prefab: Prefab,
}

impl Prefab {
    /// One with nothing in it. As a child, it changes the inherited child of its name, if any.
    pub fn new() -> Self {
        Self::default()
    }

    /// One that starts as another, from any of the game's packs.
    #[track_caller]
    pub fn extending(base: impl Into<Name>) -> Self {
        Self { extends: Some((At::caller(), base.into())), ..Self::default() }
    }

    /// Adds a component, in place of any that is inherited.
    #[track_caller]
    pub fn with(self, component: impl Component + Serialize) -> Self {
        self.whole(component, false)
    }

    /// Adds a component to the presentation section, which a headless world leaves out and the
    /// state hash ignores. No system may act on such a component.
    #[track_caller]
    pub fn present(self, component: impl Component + Serialize) -> Self {
        self.whole(component, true)
    }

    #[track_caller]
    fn whole<T: Component + Serialize>(mut self, component: T, presented: bool) -> Self {
        let data = Data::Whole(Arc::new(move |writer| component.serialize(writer)));
        let (at, key) = (At::caller(), Key::of::<T>());
        self.parts.push(Part { at, key, presented: Some(presented), data });
        self
    }

    /// Sets one field of a component, by their names, and keeps the others. An `Entity` field
    /// takes a path from this entity, such as `"turret/gun"` or `".."`.
    #[track_caller]
    pub fn set(mut self, component: &str, field: &str, value: impl Into<Value>) -> Self {
        let at = At::caller();
        let entry = (at.line, Name::new(field), PackNode::value(at.line, value.into()));
        // Those in a row go in together, since a component may need several before it is whole.
        if let Some(Part { key: Key::Name(last), data: Data::Fields(fields), .. }) =
            self.parts.last_mut()
            && last == component
        {
            fields.set(entry);
            return self;
        }
        let data = Data::Fields(PackNode::map(at.line, vec![entry]));
        self.parts.push(Part { at, key: Key::Name(Name::new(component)), presented: None, data });
        self
    }

    /// Leaves out a component that is inherited.
    #[track_caller]
    pub fn remove<T: Component>(mut self) -> Self {
        self.removed.push((At::caller(), Key::of::<T>()));
        self
    }

    /// Adds a child, or changes the inherited one of this name. One that
    /// [extends](Prefab::extending) a prefab replaces it instead.
    #[track_caller]
    pub fn child(mut self, name: impl Into<Name>, prefab: Self) -> Self {
        self.children.push(Titled { at: At::caller(), name: name.into(), prefab });
        self
    }

    /// Leaves out a child that is inherited.
    #[track_caller]
    pub fn remove_child(mut self, name: impl Into<Name>) -> Self {
        self.removed_children.push((At::caller(), name.into()));
        self
    }

    /// Sets whether it starts [disabled](crate::World::disable).
    pub fn disabled(self, disabled: bool) -> Self {
        Self { disabled: Some(disabled), ..self }
    }
}

impl fmt::Debug for Prefab {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let extends = self.extends.as_ref().map(|(_, base)| base);
        f.debug_struct("Prefab").field("extends", &extends).finish_non_exhaustive()
    }
}

/// Prefabs by name, for [`Game::prefabs`](crate::Game::prefabs). Write one in code, or read one
/// from a RON or JSON file with `engine-assets`.
///
/// ```
/// # use engine_core::*;
/// let mut pack = PrefabPack::new("things");
/// let ball = Prefab::new().with(Velocity(vec2(0.0, 9.0))).present(Sprite::new(pack.asset("ball.png")));
///
/// let game = Game::new("Drop").prefabs(pack.prefab("ball", ball)).on_start(|world, ctx| {
///     world.spawn_prefab("ball", (Position(ctx.screen.center()),));
/// });
/// assert_eq!(Simulation::new(game)?.world().read::<(&Position, &Velocity)>().count(), 1);
/// # Ok::<(), GameError>(())
/// ```
#[derive(Clone)]
#[must_use = "add it to a game with `Game::prefabs`"]
pub struct PrefabPack {
    pub(super) name: Name,
    pub(super) prefabs: Vec<Titled>,
    pub(super) assets: Vec<Name>,
    pub(super) lenient: bool,
    pub(super) scope: Option<Name>,
    pub(super) asset_check: Option<Arc<AssetCheck>>,
    /// Those of its file's layout, which are listed with the rest when the game starts.
    pub(super) mistakes: PrefabError,
}

impl PrefabPack {
    /// Takes what a pack of the same name holds, and keeps the settings that the game gave it.
    pub(crate) fn update(&mut self, newer: &Self) {
        if self.name == newer.name {
            *self = Self { lenient: self.lenient, scope: self.scope.take(), ..newer.clone() };
        }
    }

    /// The newest version of the file format.
    pub const VERSION: u32 = 1;
    /// The deepest that a file's values nest, and that a prefab's children do.
    pub const MAX_DEPTH: usize = 64;
    /// The most entities that one prefab expands to.
    pub const MAX_ENTITIES: usize = 10_000;
    /// The most prefabs in all of a game's packs.
    pub const MAX_PREFABS: usize = 20_000;

    /// An empty pack. Its hash is in the game's [`Identity`](crate::Identity) under this name.
    pub fn new(name: impl Into<Name>) -> Self {
        let (prefabs, assets, scope, asset_check, mistakes) = Default::default();
        Self { name: name.into(), prefabs, assets, lenient: false, scope, asset_check, mistakes }
    }

    /// Adds a prefab. Its name must be that of no other in the game.
    #[track_caller]
    pub fn prefab(mut self, name: impl Into<Name>, prefab: Prefab) -> Self {
        self.prefabs.push(Titled { at: At::caller(), name: name.into(), prefab });
        self
    }

    /// The id of an asset for a component to hold. It is loaded when the game starts, or with the
    /// pack's [scope](Self::scope).
    pub fn asset(&mut self, name: &str) -> AssetId {
        self.assets.push(Name::new(name));
        AssetId::of(name)
    }

    /// Has a scope own the assets that the pack's prefabs name. They are loaded when the scope is
    /// [held](AssetTable::hold) or the scene of its name is entered, and freed with it. A spawn at
    /// any other time asks for its own as [`AssetTable::id`] does.
    ///
    /// ```
    /// # use engine_core::*;
    /// let mut pack = PrefabPack::new("cave things").scope("cave");
    /// let bat = Prefab::new().with(Sprite::new(pack.asset("bat.png")));
    /// let game = Game::new("Cave").prefabs(pack.prefab("bat", bat)).on_start(|_, ctx| {
    ///     ctx.assets.hold("cave", ["cave.tmx"]);
    ///     assert_eq!(ctx.assets.progress("cave").total, 2);
    /// });
    /// Simulation::new(game)?;
    /// # Ok::<(), GameError>(())
    /// ```
    pub fn scope(self, scope: impl Into<Name>) -> Self {
        Self { scope: Some(scope.into()), ..self }
    }

    /// Makes a mistake of each asset that the pack names and `check` refuses, with the reason that
    /// it gives. This is for the loader of a pack from a server. What is inherited is not checked.
    ///
    /// ```
    /// # use engine_core::*;
    /// let mut pack = PrefabPack::new("guest").check_assets(|_| Err("name no files.".into()));
    /// let spy = Prefab::new().with(Sprite::new(pack.asset("ending.png")));
    /// assert!(Game::new("Host").prefabs(pack.prefab("spy", spy)).check().is_err());
    /// ```
    pub fn check_assets(
        self,
        check: impl Fn(&str) -> Result<(), String> + Send + Sync + 'static,
    ) -> Self {
        Self { asset_check: Some(Arc::new(check)), ..self }
    }

    /// Passes over components that the game has not named, unless they start with `engine.`.
    /// This is for a tool that opens the packs of any game.
    pub fn lenient(self) -> Self {
        Self { lenient: true, ..self }
    }
}

pub(super) fn asset_table<'a>(names: impl IntoIterator<Item = &'a Name>) -> AssetTable {
    let mut table = AssetTable::default();
    names.into_iter().for_each(|name| _ = table.id(name));
    table
}

impl fmt::Debug for PrefabPack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let prefabs: Vec<_> = self.prefabs.iter().map(|prefab| &prefab.name).collect();
        f.debug_struct("PrefabPack").field("name", &self.name).field("prefabs", &prefabs).finish()
    }
}
