//! What a running game keeps of its description.

use std::any::{Any, TypeId};
use std::sync::Arc;

use super::{DebugView, PresentSystem, SceneCode, System};
use crate::assets::Given;
use crate::run::Interceptor;
use crate::type_map::TypeMap;
use crate::world::{Registry, Resources};
use crate::{Bot, Color, Filter, Identity, Phase, Plugin, PrefabPack, World};

type BotSystem = Box<dyn Fn(&World, &mut Bot) + Send + Sync>;

/// The part of a game that never changes.
pub(crate) struct Code {
    pub(crate) identity: Identity,
    /// `None` leaves it to what runs the game.
    pub(crate) headless: Option<bool>,
    pub(super) attached: TypeMap<Box<dyn Any + Send + Sync>>,
    pub(crate) background: Color,
    pub(crate) filter: Filter,
    pub(crate) starts: Vec<System>,
    pub(crate) suspends: Vec<System>,
    /// In the order of running.
    pub(crate) systems: Vec<(Phase, System)>,
    pub(crate) presents: Vec<PresentSystem>,
    pub(super) debug_views: Vec<(&'static str, DebugView)>,
    pub(super) is_networked: bool,
    pub(crate) interceptors: Vec<Interceptor>,
    pub(crate) scenes: Vec<SceneCode>,
    pub(crate) first_scene: Option<&'static str>,
    /// As it was when the game started.
    pub(crate) registry: Arc<Registry>,
    /// The named ones among those given to [`Game::resource`].
    pub(crate) first_resources: Resources,
    pub(crate) plugins: Vec<Box<dyn Plugin>>,
    pub(crate) bot: Option<BotSystem>,
    pub(crate) bindings: Arc<crate::Bindings>,
    pub(crate) packs: Vec<PrefabPack>,
    pub(crate) assets: Given,
}

impl Code {
    /// The game has a scene of this name.
    pub(crate) fn scene(&self, name: &str) -> &SceneCode {
        let scene = self.scenes.iter().find(|scene| scene.when_covered.name == name);
        scene.expect("only the game's own scenes reach the stack")
    }

    pub(crate) fn scene_names(&self) -> impl Iterator<Item = &'static str> {
        self.scenes.iter().map(|scene| scene.when_covered.name)
    }

    pub(super) fn add_system(&mut self, phase: Phase, system: System) {
        let place = self.systems.partition_point(|&(other, _)| other <= phase);
        self.systems.insert(place, (phase, system));
    }

    pub(crate) fn attached<T: 'static>(&self) -> Option<&T> {
        self.attached.get(TypeId::of::<T>())?.downcast_ref()
    }
}
