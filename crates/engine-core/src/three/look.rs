//! The component that gives an entity a form in a 3D world.

use serde::{Deserialize, Serialize};

use crate::plain::{Checked, length, white};
use crate::{AssetId, Color, Vec2, Vec3};

/// What a [`Model`] shows. Each primitive is centred on the entity, with its axis along y.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are metres, and their names say the rest")]
pub enum Form {
    /// A [`ModelAsset`](crate::ModelAsset), such as a glTF file, or a [`Mesh`](crate::Mesh).
    Asset(AssetId),
    /// A box of this full size.
    Cuboid { size: Vec3 },
    /// A ball.
    Sphere { radius: f32 },
    /// With both ends closed.
    Cylinder { radius: f32, height: f32 },
    /// With its tip up.
    Cone { radius: f32, height: f32 },
    /// Two half balls, with `length` between their centres.
    Capsule { radius: f32, length: f32 },
    /// A level rectangle that faces up, of this size along x and z.
    Plane { size: Vec2 },
}

/// Draws a primitive, a mesh or a glTF file at its entity's `Position3`, `Rotation3` and `Scale3`.
///
/// A [`Material3`](crate::Material3) beside it replaces the materials of all of its parts.
///
/// ```
/// # use engine_core::*;
/// fn furnish(world: &mut World, ctx: &mut Ctx) {
///     world.spawn((Position3(Vec3::ZERO), Model::plane(vec2(20.0, 20.0))));
///     world.spawn((Position3(Vec3::Y), Model::sphere(1.0).tint(Color::hex(0xd04030))));
///     world.spawn((Position3(Vec3::X * 3.0), Model::new(ctx.assets.id("fox.glb"))));
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[must_use]
pub struct Model {
    /// What it shows.
    pub form: Form,
    /// Multiplies the colour of its materials. With an alpha below 255 it is blended.
    #[serde(default = "white")]
    pub tint: Color,
    /// Whether its parts cast shadows, unless they are blended. They do by default.
    #[serde(default = "yes")]
    pub casts_shadow: bool,
}

const fn yes() -> bool {
    true
}

impl Model {
    /// Shows an asset: a glTF file, or a [`Mesh`](crate::Mesh) that the game has made.
    pub const fn new(asset: AssetId) -> Self {
        Self::of(Form::Asset(asset))
    }

    /// A box of this full size.
    pub const fn cuboid(size: Vec3) -> Self {
        Self::of(Form::Cuboid { size })
    }

    /// A ball.
    pub const fn sphere(radius: f32) -> Self {
        Self::of(Form::Sphere { radius })
    }

    /// An upright cylinder.
    pub const fn cylinder(radius: f32, height: f32) -> Self {
        Self::of(Form::Cylinder { radius, height })
    }

    /// A cone with its tip up.
    pub const fn cone(radius: f32, height: f32) -> Self {
        Self::of(Form::Cone { radius, height })
    }

    /// An upright capsule, with `length` between the centres of its ends.
    pub const fn capsule(radius: f32, length: f32) -> Self {
        Self::of(Form::Capsule { radius, length })
    }

    /// A level rectangle that faces up, of this size along x and z.
    pub const fn plane(size: Vec2) -> Self {
        Self::of(Form::Plane { size })
    }

    const fn of(form: Form) -> Self {
        Self { form, tint: Color::WHITE, casts_shadow: true }
    }

    /// Sets [`tint`](Self#structfield.tint).
    pub const fn tint(self, tint: Color) -> Self {
        Self { tint, ..self }
    }

    /// Sets [`casts_shadow`](Self#structfield.casts_shadow).
    pub const fn casts_shadow(self, casts_shadow: bool) -> Self {
        Self { casts_shadow, ..self }
    }

    /// What is wrong with it. The world refuses such a one, but not a write through `&mut`.
    #[inline]
    #[doc(hidden)]
    pub fn check(&self) -> Checked {
        match self.form {
            Form::Asset(_) => Ok(()),
            Form::Cuboid { size } => {
                size.to_array().iter().try_for_each(|&it| length("a side", it))
            }
            Form::Plane { size } => size.to_array().iter().try_for_each(|&it| length("a side", it)),
            Form::Sphere { radius } => length("the radius", radius),
            Form::Cylinder { radius, height } | Form::Cone { radius, height } => {
                length("the radius", radius).and(length("the height", height))
            }
            Form::Capsule { radius, length: between } => {
                length("the radius", radius).and(length("the length", between))
            }
        }
    }
}
