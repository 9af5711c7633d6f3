//! The behaviour of `engine-core`, through its public interface.

mod actions;
mod allocations;
mod asset_scopes;
mod assets;
mod atlas;
mod bad_input;
mod batches;
mod cameras;
mod clocks;
mod commands;
mod counters;
mod determinism;
mod determinism_check;
mod game_loop;
mod gestures;
mod harness;
mod hierarchy;
mod hierarchy3;
mod input;
mod lifecycle;
mod map_objects;
#[cfg(feature = "3d")]
mod meshes;
mod model;
mod pack_scopes;
mod pool;
#[cfg(feature = "3d")]
mod postures;
mod prefab_mistakes;
mod prefab_presentation;
mod prefabs;
mod present;
mod random;
mod rebinding;
mod records;
mod routing;
mod scenes;
mod schedule;
mod subtrees;
mod support;
mod suspension;
mod tape;
mod text;
mod tilemaps;
mod values;
mod world;
