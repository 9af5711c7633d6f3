//! The behaviour of `engine-core`, through its public interface.

mod allocations;
mod assets;
mod bad_input;
mod clocks;
mod counters;
mod determinism;
mod determinism_check;
mod game_loop;
mod harness;
mod hierarchy;
mod input;
mod lifecycle;
mod model;
mod pool;
mod present;
mod random;
mod records;
mod scenes;
mod schedule;
mod subtrees;
mod support;
mod tape;
mod values;
mod world;
