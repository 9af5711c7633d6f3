//! The heart of the engine: a world of entities, the systems that change it, and the loop that
//! runs them. It touches no window, GPU, file, socket, thread or clock, so the same seed and the
//! same input give the same game everywhere.
//!
//! ```
//! use engine_core::*;
//!
//! fn launch(world: &mut World, _: &mut Ctx) {
//!     world.spawn((Position(vec2(0.0, 0.0)), Velocity(vec2(60.0, 0.0))));
//! }
//!
//! fn fly(world: &mut World, ctx: &mut Ctx) {
//!     let dt = ctx.time.dt();
//!     world.query::<(&mut Position, &Velocity)>().for_each(|(at, speed)| at.0 += speed.0 * dt);
//! }
//!
//! let game = Game::new("Flight").on_start(launch).system(Phase::Update, fly);
//! let mut simulation = Simulation::new(game)?;
//! simulation.run(60);
//! assert_eq!(simulation.world().read::<&Position>().first().unwrap().x, 60.0);
//! # Ok::<(), GameError>(())
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | describe a game | [`Game`], [`Plugin`], [`Phase`] |
//! | write a system | [`World`], [`Query`], [`Ctx`], [`Input`], [`Timer`], [`Rng`], [`math`] |
//! | name what a player does | [`Bindings`], [`Rebind`], [`TextEntry`] |
//! | structure it | [`Scene`], [`World::spawn_child`], [`World::disable`], [`Game::track`] |
//! | save or load it | [`Simulation::record`], [`World::extract`], [`Record`], [`Value`] |
//! | spawn from a plan | [`Prefab`], [`PrefabPack`], [`Spawn`] |
//! | build levels | [`Map`], [`Maps`], [`MapView`], [`Tilemap`] |
//! | show something | [`Sprite`], [`Shape`], [`Text`], [`Camera`], [`Present`] |
//! | show it in 3D, with the `3d` feature | [`Position3`], `Model`, `Material3`, `Camera3`, `Light`, `Mesh` |
//! | test or debug it | [`Harness`], [`Counters`] |
//! | rewind or serve it | [`Simulation`], [`Snapshot`], [`InputQueue`] |
//! | write a host or a renderer | [`GameLoop`], [`LoopHandle`], [`Tape`], [`Network`], [`Frame`], [`AssetSource`] |

#![cfg_attr(docsrs, feature(doc_cfg))]
#![warn(missing_debug_implementations)]

#[macro_use]
mod tuples;

mod assets;
mod hash;
mod input;
pub mod math;
mod plain;
mod pool;
mod prefab;
mod present;
mod query;
mod record;
mod reserve;
mod rng;
mod run;
mod schedule;
mod sort;
mod storage;
mod store;
#[cfg(feature = "3d")]
mod three;
mod tilemap;
mod time;
mod type_map;
mod value;
mod world;

pub use assets::{Asset, AssetId, AssetSource, AssetState, AssetTable, Progress};
#[cfg(feature = "3d")]
pub use glam::{Affine3, Mat3, Mat4, Vec4, vec4};
pub use glam::{IVec2, IVec3, Quat, UVec2, Vec2, Vec3, ivec2, ivec3, uvec2, vec2, vec3};
pub use input::{
    ActionState, Binding, Bindings, Bot, Button, Device, Drag, Input, InputError, InputEvent,
    InputQueue, IntoButtons, Key, Message, MouseButton, PadAxis, PadButton, Pinch, PlayerId,
    Pointer, PointerAction, PointerEvent, PointerId, Pressable, Rebind, SavedBindings, Stick,
    Swipe, TextEntry, TickInput,
};
pub use plain::{
    Align, Atlas, AtlasError, AtlasFrame, Blend, Bloom, Camera, Clip, ClipDirection, Color,
    Effects, Filter, Font, FontFormat, Geometry, Grade, GridSheet, Image, ImageError, Lerp,
    Material, Offset, Offset3, OnScreen, Phrase, PixelGrid, Position, Position3, PostPass, Rect,
    Region, Rotation, Rotation3, Scale, Scale3, Screen, ScreenView, ScreenViews, Shader, Shape,
    Slice, SliceKey, Sound, SoundFormat, Sprite, Stroke, Teleported, Text, Trim, Velocity,
    Velocity3, ViewLayers, Vignette,
};
pub use pool::{Lease, Pool, PoolCounts, PoolError};
pub use prefab::{PackNode, Prefab, PrefabError, PrefabMistake, PrefabPack, Spawn};
pub use present::{
    CameraPose, CameraTrack, DrawSpace, Drawable, Drawing, Frame, ImageEntry, Images, Insets,
    Instance, Monitor, Present, Previous, Typesetter,
};
pub use query::{Iter, Query, ReadOnly, Terms, View, With, Without};
pub use record::{
    EntityRecord, EventRecord, Load, LoadReport, Problem, Record, RecordError, SaveId,
};
pub use reserve::Reserve;
pub use rng::{RandomRange, Rng};
pub use run::{
    Advance, Cue, DeterminismError, GameLoop, Harness, Intercept, Lap, Leave, LoopHandle,
    LoopState, LoopStatus, Network, Relay, Service, Simulation, Snapshot, Subscription, Tape,
};
pub use schedule::{
    Commands, Counters, Ctx, DebugView, EventLog, Events, Fault, Faults, Game, GameError, Identity,
    Outbox, Phase, Plugin, Scene, Scenes, Systems,
};
pub use storage::{Bundle, Component, Entity};
pub use store::Store;
#[cfg(feature = "3d")]
pub use three::{
    AlphaMode, Bounds3, Camera3, ClipTime, Drawing3, Environment, Fog, Form, Interpolation, Lens,
    Light, LightKind, Material3, Mesh, MeshBuilder, Meshes, Model, ModelAsset, ModelClip,
    ModelError, ModelNode, ModelPart, Posture, Property, Ray3, Sampling, Skeleton, Sky, Texture,
    TextureMap, ToneMapping, Track, View3, Wrap,
};
pub use tilemap::{
    FitToObject, LayerView, Map, MapCell, MapImage, MapLayer, MapLevel, MapObject, MapSpawned,
    MapTile, MapView, Maps, ObjectShape, Projection, Solidity, Stamp, TileDef, TileQuad, Tilemap,
    ValueDef,
};
pub use time::{Time, Timer, TimerError};
#[doc(hidden)]
pub use value::edit_distance;
pub use value::{Name, PathStep, Value, ValueError};
pub use world::{Peek, SceneVisit, ScratchLoan, World, WorldError};

/// Runs the examples of the manual.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/determinism.md")]
#[doc = include_str!("../../../docs/testing.md")]
struct Manual;
