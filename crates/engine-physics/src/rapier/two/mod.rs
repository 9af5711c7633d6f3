//! 2D bodies that rotate, with polygons and joints, simulated by [Rapier](https://rapier.rs).
//! It needs the feature `rapier2d`.
//!
//! Add the [`Rapier`] plugin, and give an entity a [`RigidBody`] and a [`RigidCollider`] beside its
//! `Position`. Units are pixels and seconds, y is down, and angles are radians, clockwise. These
//! bodies and those of [`Physics`](crate::Physics) pass through each other.
//!
//! ```
//! use engine_core::*;
//! use engine_physics::rapier2d::*;
//!
//! let mut simulation = Simulation::new(Game::new("Sign").plugin(Rapier::default()))?;
//! let world = simulation.world_mut();
//! let nail = world.spawn((Position(Vec2::ZERO), RigidBody::fixed()));
//! let plank = RigidCollider::rect(vec2(100.0, 10.0));
//! let plank = world.spawn((Position(vec2(50.0, 0.0)), RigidBody::dynamic(), plank));
//! let hinge = Joint::revolute(nail, plank).anchors(Vec2::ZERO, vec2(-50.0, 0.0));
//! world.spawn((hinge.limits(0.0, 0.5),));
//!
//! simulation.run(120);
//! assert!((simulation.world().get::<Rotation>(plank).unwrap().0 - 0.5).abs() < 0.01);
//! # Ok::<(), GameError>(())
//! ```

/// The name under which a type or a system of this dimension is known.
macro_rules! named {
    ($($part:literal)?) => {
        concat!("engine.rapier2d" $(, ".", $part)?)
    };
}

/// The hidden first lines of an example that both dimensions share.
macro_rules! example {
    () => {
        "```\n# use engine_core::*;\n# use engine_physics::rapier2d::*;\n\
         # let (here, down) = (Vec2::ZERO, Vec2::Y);"
    };
}

mod dimension;
mod outline;
#[path = "../seam/mod.rs"]
mod seam;

pub use seam::public::*;
