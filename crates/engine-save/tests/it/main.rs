//! Tests of saves, replays and the store through their public API.

mod aside;
mod bindings;
mod keep;
mod processes;
mod replays;
mod saves;
mod storage;
mod store;
