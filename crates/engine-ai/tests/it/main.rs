//! The behaviour of `engine-ai`, through its public interface.

mod behaviours;
mod flocks;
mod grid;
mod mazes;
mod neighbours;
mod paths;
mod senses;
mod state;
mod steering;
