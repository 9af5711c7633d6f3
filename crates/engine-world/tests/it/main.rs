//! The behaviour of `engine-world`, through its public interface.

mod chunks;
mod noise;
mod stores;
mod streaming;
mod walk;
mod zone;
