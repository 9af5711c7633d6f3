//! What a character touched, as a game reads it.

use engine_core::{Entity, Vec2, Vec3};

use super::state::Touch;

/// A surface that a [`Character`](crate::Character) touched in its last step.
///
/// ```
/// # use engine_core::*;
/// # use engine_physics::*;
/// fn crumble(world: &mut World, ctx: &mut Ctx) {
///     for character in world.read::<&Character>() {
///         if let Some(ground) = character.ground() {
///             ctx.commands.despawn(ground.other);
///         }
///     }
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Touching {
    /// The entity with the collider or the terrain, or [that of the barrier](crate::Barrier::entity).
    pub other: Entity,
    /// A unit vector out of the surface.
    pub normal: Vec2,
    /// How fast the surface was moving. For a dynamic body, it is that of what carries or rams it.
    pub velocity: Vec2,
    /// Whether it is a one-way platform.
    pub one_way: bool,
}

impl Touching {
    pub(super) fn new(Touch { other, normal, velocity, one_way }: Touch<Vec2, Entity>) -> Self {
        Self { other, normal, velocity, one_way }
    }
}

/// A surface that a [`Character3`](crate::Character3) touched in its last step.
///
/// ```
/// # use engine_physics::*;
/// fn is_burning(hero: &Character3, is_lava: &[bool]) -> bool {
///     hero.ground().is_some_and(|ground| is_lava[ground.other])
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Touching3 {
    /// The index of its [`Block`](crate::Block).
    pub other: usize,
    /// A unit vector out of the surface.
    pub normal: Vec3,
    /// How fast the surface was moving.
    pub velocity: Vec3,
    /// Whether it is a one-way platform.
    pub one_way: bool,
}

impl Touching3 {
    pub(super) fn new(Touch { other, normal, velocity, one_way }: Touch<Vec3, usize>) -> Self {
        Self { other, normal, velocity, one_way }
    }
}
