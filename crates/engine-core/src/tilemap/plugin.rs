//! The plugin that spawns the objects of maps, and reports what is wrong with a [`Map`].

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::spawn::spawn_objects;
use crate::value::{quoted, suggest};
use crate::{AssetState, Ctx, Entity, Faults, Game, Map, MapObject, MapView, Name, Phase};
use crate::{Plugin, Tilemap, Value, Vec2, World};

/// The plugin that spawns an entity for each object of a [`Map`], from the prefab that is named as
/// the object's class. It does so once, in `Phase::Input` of the first tick that has the asset.
///
/// ```
/// # use engine_core::*;
/// let mut things = MapLayer::new("things", vec2(16.0, 16.0));
/// things.objects.push(MapObject::new("coin", ObjectShape::Point));
/// let (mut tilemap, mut level) = (Tilemap::new(), MapLevel::new("bank", vec2(64.0, 64.0)));
/// level.layers.push(things);
/// tilemap.add_level(level);
///
/// let game = Game::new("Heist")
///     .plugin(Maps::default())
///     .asset("bank", tilemap)
///     .prefabs(PrefabPack::new("loot").prefab("coin", Prefab::new().with(Shape::circle(4.0))))
///     .on_start(|world, ctx| {
///         world.spawn((Position(vec2(100.0, 0.0)), Map::new(ctx.assets.id("bank"))));
///     });
/// let mut harness = Harness::new(game);
/// let coin = harness.run(1).world().read::<&Position>().with::<Shape>().first();
/// assert_eq!(coin, Some(&Position(vec2(100.0, 0.0))));
/// ```
#[derive(Clone, Debug, Default)]
#[must_use = "add it to a game with `Game::plugin`"]
pub struct Maps {
    plain: Vec<Name>,
}

/// An event: a map's objects have been spawned, as its entity's children.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MapSpawned {
    /// The entity that has the [`Map`].
    pub map: Entity,
}

/// On a prefab's root, has its `Sprite`, `Shape` and collider take the size of the object that
/// spawns it. Physics removes it when it has sized the collider.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FitToObject;

impl Maps {
    /// The name of its system, by which `Systems` can switch it off.
    pub const SYSTEM: &str = "engine.maps";

    /// Says that these classes are meant to have no prefab, so that they are not reported.
    pub fn plain(mut self, classes: impl IntoIterator<Item: Into<Name>>) -> Self {
        self.plain.extend(classes.into_iter().map(Into::into));
        self
    }
}

impl Plugin for Maps {
    fn build(&self, game: Game) -> Game {
        let plain = self.plain.clone();
        game.register::<MapObject>("engine.map_object")
            .register::<MapSpawned>("engine.map_spawned")
            .register::<FitToObject>("engine.fit_to_object")
            .simulation_only::<MapObject>()
            .simulation_only::<FitToObject>()
            .validate(MapObject::check)
            .system_named(Phase::Input, Self::SYSTEM, move |world, ctx| run(world, ctx, &plain))
    }
}

fn run(world: &mut World, ctx: &mut Ctx, plain: &[Name]) {
    let mut due = Vec::new();
    for (entity, map) in world.read::<(Entity, &Map)>() {
        let label = || quoted(&ctx.assets.label(map.asset));
        match (world.map(entity, ctx.assets), ctx.assets.get::<Tilemap>(map.asset)) {
            (Some(view), _) => {
                check_changes(view, &label, ctx.faults);
                if !map.is_spawned() {
                    check_marks(view, &label, ctx.faults);
                    let pose = world.view().pose(entity);
                    if pose.rotation != 0.0 || pose.scale != Vec2::ONE {
                        ctx.faults.report(format_args!(
                            "map {} cannot be turned or scaled. Take `Rotation` and `Scale` off \
                             its entity, and zoom the camera.",
                            label()
                        ));
                    }
                    due.push(entity);
                }
            }
            (None, Some(tilemap)) => {
                let level = map.level.as_deref().unwrap_or_default();
                let hint = suggest(level, tilemap.levels().iter().map(|it| it.name.as_str()));
                let (label, level) = (label(), quoted(level));
                ctx.faults.report(format_args!("map {label} has no level {level}. {hint}"));
            }
            _ if matches!(ctx.assets.state(map.asset), AssetState::Ready { .. }) => {
                ctx.faults.report(format_args!(
                    "the asset {} is no map. Give `Map` a Tiled map, an LDtk project or a `Tilemap`.",
                    label()
                ));
            }
            _ => {}
        }
    }
    for map in due {
        if spawn_objects(world, ctx, map, plain).is_some() {
            ctx.events.send(MapSpawned { map });
        }
    }
}

/// Reports changes that reach no layer, or perhaps not the one that was meant.
fn check_changes(view: MapView<'_>, label: &dyn Fn() -> String, faults: &mut Faults) {
    let names = || view.level.layers.iter().map(|layer| layer.name.as_str());
    let mut rest = view.map.changes().all();
    while let Some(first) = rest.first() {
        let layer = first.layer.as_str();
        rest = &rest[view.map.changes().of_layer(layer).len()..];
        let why = match names().filter(|&name| name == layer).count() {
            0 => format!("it has no such layer. {}", suggest(layer, names())),
            1 => continue,
            count => {
                format!("{count} layers have that name, and only the first changes. Rename one.")
            }
        };
        let (label, layer) = (label(), quoted(layer));
        faults
            .report(format_args!("map {label} was given a cell for the layer {layer}, but {why}"));
    }
}

/// Reports a name that is to be solid, and that nothing in any level has.
fn check_marks(view: MapView<'_>, label: &dyn Fn() -> String, faults: &mut Faults) {
    let given = view.map.solid.iter().chain(&view.map.one_way);
    let given: Vec<_> = given.filter(|name| name.parse::<u32>().is_err()).collect();
    if given.is_empty() {
        return;
    }
    let known = names_in(view.tilemap);
    for name in given.into_iter().filter(|name| !known.contains(name.as_str())) {
        let (label, hint) = (label(), suggest(name, known.iter().copied()));
        faults.report(format_args!(
            "map {label} has no layer, class, tag or IntGrid value {} to make solid. {hint}",
            quoted(name)
        ));
    }
}

/// All that [`Map::solid`] can name.
fn names_in<'a>(tilemap: &'a Tilemap) -> BTreeSet<&'a str> {
    let mut known = BTreeSet::new();
    let mut note = |name: &'a Name, more: &'a [Name], properties: &'a Value| {
        let keys = properties.as_map().unwrap_or_default().iter().map(|entry| &entry.0);
        for name in more.iter().chain(keys).chain([name]).filter(|name| !name.is_empty()) {
            known.insert(name.as_str());
        }
    };
    let layers = || tilemap.levels().iter().flat_map(|level| &level.layers);
    let shapes = tilemap.tiles().iter().flat_map(|def| &def.shapes);
    for object in layers().flat_map(|layer| &layer.objects).chain(shapes) {
        note(&object.class, &object.tags, &object.properties);
    }
    tilemap.tiles().iter().for_each(|def| note(&def.class, &def.tags, &def.properties));
    for layer in layers() {
        note(&layer.name, &layer.groups, &layer.properties);
        let values = layer.legend.iter().flat_map(|def| [&def.name, &def.group]);
        values.chain([&layer.class]).for_each(|name| note(name, &[], &Value::None));
    }
    known
}
