//! The behaviour of `engine-core`, through its public interface.

mod allocations;
mod assets;
mod bad_input;
mod clocks;
mod counters;
mod determinism;
mod game_loop;
mod input;
mod model;
mod pool;
mod present;
mod random;
mod schedule;
mod support;
mod tape;
mod world;
