//! The description of a game: its settings, its first state and all of its code.

use std::any::{TypeId, type_name, type_name_of_val};
use std::fmt;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Code, PresentSystem, System};
use crate::assets::Given;
use crate::prefab::Library;
use crate::run::Connection;
use crate::type_map::TypeMap;
use crate::value::suggest;
use crate::world::Resources;
use crate::{
    Bot, Color, Component, Ctx, Filter, GameError, Identity, Intercept, Name, Phase, PrefabPack,
    Present, Scene, Screen, Vec2, World, uvec2,
};

/// A bundle of systems, resources and names that a game adds in one line.
///
/// ```
/// # use engine_core::*;
/// #[derive(Clone)]
/// struct Wind(Vec2);
///
/// impl Plugin for Wind {
///     fn build(&self, game: Game) -> Game {
///         game.resource(self.clone()).system(Phase::Physics, blow)
///     }
/// }
///
/// fn blow(world: &mut World, ctx: &mut Ctx) {
///     let push = world.resource::<Wind>().0 * ctx.time.dt();
///     world.query::<&mut Velocity>().for_each(|velocity| velocity.0 += push);
/// }
///
/// let game = Game::new("Kites").plugin(Wind(vec2(30.0, 0.0)));
/// ```
pub trait Plugin: Send + Sync + 'static {
    /// Adds the plugin's parts.
    fn build(&self, game: Game) -> Game;

    /// Runs once when the game is swapped out or dropped. Plugins go in the reverse of the order
    /// in which they finished building, so one still has those that it added.
    fn teardown(&self, _world: &mut World) {}
}

/// All that makes a game. Hand it to a host, a [`GameLoop`](crate::GameLoop) or a
/// [`Simulation`](crate::Simulation), which also reports any setting that is wrong.
///
/// ```
/// # use engine_core::*;
/// #[derive(Clone, serde::Serialize, serde::Deserialize)]
/// struct Score(u32);
///
/// fn count(world: &mut World, _: &mut Ctx) {
///     world.resource_mut::<Score>().0 += 1;
/// }
///
/// let game = Game::new("Counter")
///     .tick_rate(30)
///     .register::<Score>("counter.score")
///     .resource(Score(0))
///     .system(Phase::Update, count);
/// ```
#[must_use = "each method returns the game with that change"]
pub struct Game {
    pub(crate) code: Code,
    pub(crate) world: World,
    pub(crate) connection: Connection,
    plugin_types: Vec<TypeId>,
    error: Option<GameError>,
}

impl Game {
    /// The most ticks a second.
    pub const MAX_TICK_RATE: u32 = 10_000;

    /// An empty game: 60 ticks a second, seed 0, an 800×600 screen. The name titles its window.
    pub fn new(name: impl Into<String>) -> Self {
        let code = Code {
            identity: Identity::new(name.into()),
            headless: None,
            attached: TypeMap::default(),
            background: Color::BLACK,
            filter: Filter::default(),
            starts: Vec::new(),
            suspends: Vec::new(),
            systems: Vec::new(),
            presents: Vec::new(),
            debug_views: Vec::new(),
            is_networked: false,
            interceptors: Vec::new(),
            scenes: Vec::new(),
            first_scene: None,
            registry: Arc::default(),
            first_resources: Resources::default(),
            plugins: Vec::new(),
            bot: None,
            bindings: Arc::default(),
            packs: Vec::new(),
            assets: Given::default(),
        };
        let connection = Connection::default();
        Self { code, world: World::new(), connection, plugin_types: Vec::new(), error: None }
    }

    /// Sets the version, which starts at 1. Raise it when old saves need migrating, or when old
    /// replays no longer play the same.
    pub fn version(mut self, version: u32) -> Self {
        self.code.identity.version = version;
        self
    }

    /// Counts data that the game plays by, such as a level, as its content. A replay that was made
    /// with other content then says so by this name, instead of diverging.
    pub fn content(mut self, name: impl Into<Name>, data: &(impl Serialize + ?Sized)) -> Self {
        self.code.identity.add_content(name.into(), data);
        self
    }

    /// Sets whether prefabs are spawned without their presentation section. Unless this is called,
    /// a [`Simulation`](crate::Simulation) is headless and a [`GameLoop`](crate::GameLoop) is not.
    pub fn headless(mut self, headless: bool) -> Self {
        self.code.headless = Some(headless);
        self
    }

    /// Keeps a value with the game's code, in place of any other of its type. It never changes,
    /// and is neither copied nor saved: this is how a plugin keeps its functions and settings.
    pub fn attach<T: Send + Sync + 'static>(mut self, value: T) -> Self {
        *self.code.attached.get_or_insert(TypeId::of::<T>(), || Box::new(())) = Box::new(value);
        self
    }

    /// What was given to [`Game::attach`].
    pub fn attached<T: 'static>(&self) -> Option<&T> {
        self.code.attached()
    }

    /// Sets the ticks a second.
    pub fn tick_rate(mut self, tick_rate: u32) -> Self {
        self.code.identity.tick_rate = tick_rate;
        self
    }

    /// Sets the seed of [`Ctx::rng`].
    pub fn seed(mut self, seed: u64) -> Self {
        self.code.identity.seed = seed;
        self
    }

    /// Sets the size of the screen at the start, in logical pixels.
    pub fn screen_size(mut self, width: u32, height: u32) -> Self {
        self.code.identity.screen = uvec2(width, height);
        self
    }

    /// Fixes the most entities in the world, and takes working [memory](World::room) up front.
    pub fn capacity(mut self, capacity: usize) -> Self {
        let refusal = self.world.fix_capacity(capacity).err();
        self.error = self.error.or(refusal.map(GameError::World));
        self
    }

    /// Sets the colour behind everything. A present system can change it for a frame.
    pub fn background(mut self, color: Color) -> Self {
        self.code.background = color;
        self
    }

    /// Sets the filter of sprites that have none of their own.
    pub fn filter(mut self, filter: Filter) -> Self {
        self.code.filter = filter;
        self
    }

    /// Names a type, so that it is hashed and saved. See [`World::register`].
    #[track_caller]
    pub fn register<T>(mut self, name: &'static str) -> Self
    where
        T: Component + Serialize + DeserializeOwned,
    {
        self.world.register::<T>(name);
        self
    }

    /// Has a component checked as it enters the world. See [`World::validate`].
    pub fn validate<T: Component>(mut self, check: fn(&T) -> Result<(), String>) -> Self {
        self.world.validate(check);
        self
    }

    /// Says that systems act on a component, so that a prefab which has it as
    /// [presentation](crate::Prefab::present) is refused, and cannot play differently headless.
    ///
    /// ```
    /// # use engine_core::*;
    /// let pack = PrefabPack::new("signs").prefab("sign", Prefab::new().present(Text::new("Exit")));
    /// assert!(Game::new("Reader").simulation_only::<Text>().prefabs(pack).check().is_err());
    /// ```
    pub fn simulation_only<T: Component>(mut self) -> Self {
        self.world.simulation_only::<T>();
        self
    }

    /// Adds a resource, in place of any other of its type.
    pub fn resource(mut self, resource: impl Component) -> Self {
        self.world.insert_resource(resource);
        self
    }

    /// Adds a resource's default, unless the game has one of its type. It is for a plugin that
    /// leaves the first value to the game.
    pub fn default_resource<T: Component + Default>(self) -> Self {
        if self.world.get_resource::<T>().is_some() { self } else { self.resource(T::default()) }
    }

    /// Adds a pack of prefabs. All packs are checked together when the game starts, so neither
    /// their order nor that of [`Game::register`] matters.
    pub fn prefabs(mut self, pack: PrefabPack) -> Self {
        self.code.packs.push(pack);
        self
    }

    /// Adds a plugin. A second one of the same type is an error.
    pub fn plugin<P: Plugin>(mut self, plugin: P) -> Self {
        if self.has_plugin::<P>() {
            self.error.get_or_insert(GameError::DuplicatePlugin(type_name::<P>()));
            return self;
        }
        self.plugin_types.push(TypeId::of::<P>());
        let mut game = plugin.build(self);
        game.code.plugins.push(Box::new(plugin));
        game
    }

    /// Adds a system that runs once, before the first tick.
    pub fn on_start<F>(mut self, system: F) -> Self
    where
        F: Fn(&mut World, &mut Ctx<'_>) + Send + Sync + 'static,
    {
        let name = type_name_of_val(&system);
        self.code.starts.push(System { name, scene: None, run: Box::new(system) });
        self
    }

    /// Adds a system that runs every tick. It has the name of its function.
    pub fn system<F>(self, phase: Phase, system: F) -> Self
    where
        F: Fn(&mut World, &mut Ctx<'_>) + Send + Sync + 'static,
    {
        self.system_named(phase, type_name_of_val(&system), system)
    }

    /// Adds a system under a name of its own, by which [`Systems`](crate::Systems) can switch it.
    pub fn system_named<F>(mut self, phase: Phase, name: &'static str, system: F) -> Self
    where
        F: Fn(&mut World, &mut Ctx<'_>) + Send + Sync + 'static,
    {
        self.code.add_system(phase, System { name, scene: None, run: Box::new(system) });
        self
    }

    /// Adds a system that runs once a frame, reads the world and draws. Headless runs skip it.
    pub fn present<F>(mut self, system: F) -> Self
    where
        F: Fn(&World, &mut Present<'_>) + Send + Sync + 'static,
    {
        self.code.presents.push(PresentSystem::of(system));
        self
    }

    /// Adds a function that sees each device event before the game does, and may consume it. The
    /// last one added goes first, as the last drawn is on top. Bots and replays go past them.
    pub fn intercept<F>(mut self, interceptor: F) -> Self
    where
        F: Fn(&World, &mut Intercept<'_>) + Send + Sync + 'static,
    {
        self.code.interceptors.push(Box::new(interceptor));
        self
    }

    /// Adds a scene. Its systems take their place among the game's, in the order added. The game
    /// starts in the first scene, after its start systems have run.
    pub fn scene(mut self, scene: Scene) -> Self {
        let name = scene.name();
        if self.code.scene_names().any(|other| other == name) {
            return self.refuse(format_args!("two scenes are named {name:?}. Rename one of them."));
        }
        scene.systems.into_iter().for_each(|(phase, system)| self.code.add_system(phase, system));
        self.code.presents.extend(scene.presents);
        self.code.scenes.push(scene.code);
        self.code.first_scene.get_or_insert(name);
        self
    }

    /// Starts in this scene instead of the first.
    pub fn start_in(mut self, scene: &'static str) -> Self {
        self.code.first_scene = Some(scene);
        self
    }

    /// Lets systems learn which entities gained or lost a `T`: see [`Ctx::added`]. Up to 64 types
    /// can be tracked. A game that tracks none pays nothing for it.
    pub fn track<T: Component>(mut self) -> Self {
        if self.world.track::<T>() {
            return self;
        }
        let (name, most) = (type_name::<T>(), World::MAX_TRACKED);
        self.refuse(format_args!("`{name}` cannot be tracked: {most} types are. Track fewer."))
    }

    /// Sets the scripted player, which acts before each tick once a host enables it.
    pub fn bot(mut self, bot: impl Fn(&World, &mut Bot) + Send + Sync + 'static) -> Self {
        self.code.bot = Some(Box::new(bot));
        self
    }

    /// The name that it was given.
    pub fn name(&self) -> &str {
        &self.code.identity.name
    }

    /// What tells this game, and a run of it, from others. Prefab packs count only if they have no
    /// mistakes.
    pub fn identity(&self) -> Identity {
        let mut identity = self.code.identity.clone();
        if let Ok(library) = Library::check(&self.code.packs, &self.world, true) {
            library.add_to(&mut identity);
        }
        identity
    }

    /// The size of the screen at the start.
    pub fn initial_screen_size(&self) -> Vec2 {
        self.code.identity.screen.as_vec2()
    }

    /// Whether it has a scripted player.
    pub fn has_bot(&self) -> bool {
        self.code.bot.is_some()
    }

    /// Whether a plugin of this type has been added.
    pub fn has_plugin<P: Plugin>(&self) -> bool {
        self.plugin_types.contains(&TypeId::of::<P>())
    }

    /// Refuses the game, for a plugin whose settings are wrong. Name the cause and the fix.
    pub fn refuse(mut self, reason: impl fmt::Display) -> Self {
        self.error.get_or_insert_with(|| GameError::Refused(reason.to_string()));
        self
    }

    /// The first thing that is wrong with the settings, or else all that is wrong with the prefabs.
    /// Their presentation is checked only after `headless(false)`.
    pub fn check(&self) -> Result<(), GameError> {
        self.library().map(drop)
    }

    /// Checks the game, and gives its world the prefabs.
    pub(crate) fn prepare(&mut self) -> Result<(), GameError> {
        let library = self.library()?;
        library.add_to(&mut self.code.identity);
        Arc::make_mut(&mut self.world.registry).prefabs = Arc::new(library);
        Ok(())
    }

    fn library(&self) -> Result<Library, GameError> {
        self.check_settings()?;
        let headless = self.code.headless.unwrap_or(true);
        Library::check(&self.code.packs, &self.world, headless).map_err(GameError::Prefabs)
    }

    fn check_settings(&self) -> Result<(), GameError> {
        let Identity { tick_rate, screen, .. } = self.code.identity;
        if !(1..=Self::MAX_TICK_RATE).contains(&tick_rate) {
            return Err(GameError::TickRate(tick_rate));
        }
        if screen.min_element() == 0 || screen.max_element() > Screen::MAX_SIDE {
            return Err(GameError::ScreenSize(screen));
        }
        if let Some(name) = self.code.first_scene
            && !self.code.scene_names().any(|known| known == name)
        {
            let hint = suggest(name, self.code.scene_names());
            return Err(GameError::Refused(format!(
                "there is no scene {name:?} to start in. {hint}"
            )));
        }
        self.error.clone().map_or(Ok(()), Err)
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Game").field("name", &self.name()).finish_non_exhaustive()
    }
}
