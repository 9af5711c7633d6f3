//! The plain data on which the other crates agree: where things are, and what they look like.

mod atlas;
mod camera;
mod color;
mod effects;
mod image;
mod lerp;
mod material;
mod media;
mod phrase;
mod pose;
mod pose3;
mod rect;
mod shape;
mod sprite;
mod text;
mod view;

use std::fmt::Display;

pub use atlas::{Atlas, AtlasError, AtlasFrame, Clip, ClipDirection, GridSheet, Slice, SliceKey};
pub use camera::{Camera, Screen, ViewLayers};
pub use color::Color;
pub use effects::{Bloom, Effects, Grade, PostPass, Shader, Vignette};
pub use image::{Image, ImageError};
pub use lerp::Lerp;
pub use material::{Blend, Material};
pub use media::{Font, FontFormat, Sound, SoundFormat};
pub use phrase::Phrase;
pub use pose::{Offset, OnScreen, Position, Rotation, Scale, Teleported, Velocity};
pub use pose3::{Offset3, Position3, Rotation3, Scale3, Velocity3};
pub use rect::{Rect, Region};
pub use shape::{Geometry, Shape, Stroke};
pub use sprite::{Filter, Sprite, Trim};
pub use text::{Align, Text};
pub(crate) use view::cameras;
pub use view::{PixelGrid, ScreenView, ScreenViews};

use crate::world::{Named, cast};
use crate::{Vec2, Vec3, World};

/// Names these components, and has them checked as they enter.
pub(crate) fn declare(world: &mut World) {
    world.register::<Position>("engine.position");
    world.register::<Velocity>("engine.velocity");
    world.register::<Rotation>("engine.rotation");
    world.register::<Scale>("engine.scale");
    world.register::<Offset>("engine.offset");
    world.register::<OnScreen>("engine.on_screen");
    world.register::<Teleported>("engine.teleported");
    world.add_name(Named {
        hash: |camera, hasher| cast::<Camera>(camera).hash(hasher),
        ..Named::of::<Camera>("engine.camera".into())
    });
    world.add_name(Named {
        hash: |sprite, hasher| cast::<Sprite>(sprite).hash(hasher),
        ..Named::of::<Sprite>("engine.sprite".into())
    });
    world.add_name(Named {
        hash: |shape, hasher| cast::<Shape>(shape).hash(hasher),
        ..Named::of::<Shape>("engine.shape".into())
    });
    world.register::<Material>("engine.material");
    world.register::<ViewLayers>("engine.view_layers");
    world.add_name(Named {
        hash: |text, hasher| cast::<Text>(text).hash(hasher),
        ..Named::of::<Text>("engine.text".into())
    });
    world.register::<Effects>("engine.effects");
    world.register::<crate::Lease>("engine.lease");
    world.simulation_only::<Position>();
    world.simulation_only::<Velocity>();
    world.simulation_only::<Rotation>();
    world.simulation_only::<Scale>();
    world.simulation_only::<Offset>();
    world.simulation_only::<Teleported>();
    world.simulation_only::<Camera>();
    world.simulation_only::<crate::Lease>();
    world.validate::<Position>(|position| finite_pair("the position", position.0));
    world.validate::<Velocity>(|velocity| finite_pair("the velocity", velocity.0));
    world.validate::<Rotation>(|rotation| finite("the angle", rotation.0));
    world.validate::<Scale>(|scale| finite_pair("the scale", scale.0));
    world.validate::<Offset>(|offset| {
        finite_pair("the position", offset.position)?;
        finite("the rotation", offset.rotation)?;
        finite_pair("the scale", offset.scale)
    });
    world.validate(Camera::check);
    world.validate(Sprite::check);
    world.validate(Shape::check);
    world.validate(Material::check);
    world.validate(Text::check);
    declare_pose3(world);
    #[cfg(feature = "3d")]
    crate::three::declare(world);
}

/// These need no feature, so that a server without one moves a 3D world as its clients do.
fn declare_pose3(world: &mut World) {
    world.register::<Position3>("engine.position3");
    world.register::<Velocity3>("engine.velocity3");
    world.register::<Rotation3>("engine.rotation3");
    world.register::<Scale3>("engine.scale3");
    world.register::<Offset3>("engine.offset3");
    world.simulation_only::<Position3>();
    world.simulation_only::<Velocity3>();
    world.simulation_only::<Rotation3>();
    world.simulation_only::<Scale3>();
    world.simulation_only::<Offset3>();
    world.validate::<Position3>(|position| finite_triple("the position", position.0));
    world.validate::<Velocity3>(|velocity| finite_triple("the velocity", velocity.0));
    world.validate::<Rotation3>(|rotation| pose3::unit(rotation.0));
    world.validate::<Scale3>(|scale| finite_triple("the scale", scale.0));
    world.validate(Offset3::check);
}

/// The colour of what a file gives none.
pub(crate) const fn white() -> Color {
    Color::WHITE
}

/// The usual anchor.
const fn middle() -> Vec2 {
    Vec2::splat(0.5)
}

pub(crate) type Checked = Result<(), String>;

#[cold]
pub(crate) fn refuse(what: &str, value: &dyn Display, wanted: &str) -> Checked {
    Err(format!("{what} is {value}, and must be {wanted}."))
}

#[inline]
pub(crate) fn finite(what: &str, value: f32) -> Checked {
    if value.is_finite() { Ok(()) } else { refuse(what, &value, "finite") }
}

#[inline]
fn finite_pair(what: &str, value: Vec2) -> Checked {
    if value.is_finite() { Ok(()) } else { refuse(what, &value, "finite") }
}

#[inline]
fn finite_triple(what: &str, value: Vec3) -> Checked {
    if value.is_finite() { Ok(()) } else { refuse(what, &value, "finite") }
}

#[inline]
pub(crate) fn length(what: &str, value: f32) -> Checked {
    let valid = (0.0..=f32::MAX).contains(&value);
    if valid { Ok(()) } else { refuse(what, &value, "finite and not negative") }
}

#[inline]
pub(crate) fn positive(what: &str, value: f32) -> Checked {
    let valid = value > 0.0 && value.is_finite();
    if valid { Ok(()) } else { refuse(what, &value, "finite and above zero") }
}

pub(crate) fn check_viewport(Rect { min, max }: Rect) -> Checked {
    if (min.cmpge(Vec2::NEG_ONE) & min.cmple(max) & max.cmple(Vec2::splat(2.0))).all() {
        return Ok(());
    }
    let wanted = "a top left and a bottom right in fractions of the screen, from -1 to 2";
    refuse("the viewport", &format_args!("{min} to {max}"), wanted)
}

#[inline]
fn extent(size: Vec2) -> Checked {
    length("the width", size.x)?;
    length("the height", size.y)
}
