//! 3D bodies, with meshes and joints, simulated by [Rapier](https://rapier.rs). It needs the feature
//! `rapier3d`.
//!
//! Add the [`Rapier`] plugin, and give an entity a [`RigidBody`] and a [`RigidCollider`] beside its
//! `Position3`. Units are metres and seconds, y is up, and the axes are right-handed.
//!
//! ```
//! use engine_core::*;
//! use engine_physics::rapier3d::*;
//!
//! let mut simulation = Simulation::new(Game::new("Drop").plugin(Rapier::default()))?;
//! let world = simulation.world_mut();
//! let floor = RigidCollider::cuboid(vec3(20.0, 1.0, 20.0));
//! let floor = world.spawn((Position3(vec3(0.0, -0.5, 0.0)), floor));
//! let ball = (Position3(vec3(0.0, 3.0, 0.0)), RigidBody::dynamic(), RigidCollider::sphere(0.5));
//! let ball = world.spawn(ball);
//!
//! simulation.run(120);
//! let world = simulation.world();
//! assert!((world.get::<Position3>(ball).unwrap().y - 0.5).abs() < 0.01);
//! assert!(world.resource::<RigidContacts>().between(ball, floor).is_some());
//! # Ok::<(), GameError>(())
//! ```

/// The name under which a type or a system of this dimension is known.
macro_rules! named {
    ($($part:literal)?) => {
        concat!("engine.rapier3d" $(, ".", $part)?)
    };
}

/// The hidden first lines of an example that both dimensions share.
macro_rules! example {
    () => {
        "```\n# use engine_core::*;\n# use engine_physics::rapier3d::*;\n\
         # let (here, down) = (Vec3::ZERO, Vec3::NEG_Y);"
    };
}

mod dimension;
mod outline;
#[allow(clippy::duplicate_mod, reason = "one source, compiled for each dimension")]
#[path = "../seam/mod.rs"]
mod seam;

pub use seam::public::*;
