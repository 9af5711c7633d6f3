//! The character controller: a pure function of settings, state, input and geometry.
//!
//! `walk` takes a step, with `probe`, `slide` and `escape`, through the private traits of `solids`.
//! `planar`, `pieces` and `bodies` are its face in 2D, and `spatial` and `blocks` in 3D.

mod blocks;
mod bodies;
mod error;
mod escape;
mod pieces;
mod planar;
mod platformer;
mod predicted;
mod probe;
mod slide;
mod solids;
mod spatial;
mod state;
mod system;
mod top_down;
mod touching;
mod walk;

pub use self::blocks::Block;
pub use self::error::CharacterError;
pub use self::pieces::Barrier;
pub use self::planar::Character;
pub use self::platformer::Platformer;
pub use self::predicted::predict_character;
pub use self::spatial::Character3;
pub use self::system::step_character;
pub(crate) use self::system::{register, run};
pub use self::top_down::TopDown;
pub use self::touching::{Touching, Touching3};
