//! Tests of saves, replays and the store through their public API.

mod processes;
mod replays;
mod saves;
mod storage;
mod store;
