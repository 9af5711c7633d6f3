//! Tests of saves, replays and the store through their public API.

mod replays;
