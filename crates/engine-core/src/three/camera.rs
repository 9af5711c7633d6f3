//! The cameras of a 3D world, and the way between their pictures and that world.

use std::f32::consts::FRAC_PI_3;

use serde::{Deserialize, Serialize};

use crate::plain::{Checked, check_viewport, finite, positive, refuse};
use crate::{Ctx, Entity, Position3, Present, Quat, Ray3, Rect, Rotation3, Vec2, Vec3, World};
use crate::{math, vec2, vec3};

/// How a [`Camera3`] projects.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Lens {
    /// What is further is smaller.
    Perspective {
        /// The angle from the bottom of the picture to its top, in radians.
        fov: f32,
    },
    /// Sizes do not depend on distance.
    Orthographic {
        /// The metres from the bottom of the picture to its top.
        height: f32,
    },
}

/// Shows the world from its entity's [`Position3`], along the -z of its [`Rotation3`].
///
/// With no such entity the origin is seen from (0, 3, 8). Several are drawn by their `order` and
/// then by slot. Of those that have the same viewport, order and mask, only the first is.
///
/// ```
/// # use engine_core::*;
/// let eye = vec3(6.0, 4.0, 6.0);
/// World::new().spawn((Position3(eye), Rotation3::looking(-eye), Camera3::default()));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
#[must_use]
pub struct Camera3 {
    /// By default, a perspective of 60°.
    pub lens: Lens,
    /// Nothing nearer than this many metres is drawn: 0.1 under perspective. An orthographic camera
    /// starts with -1,000, so it also shows what is behind it, and its distance does not matter.
    pub near: f32,
    /// Nor anything further: 1,000.
    pub far: f32,
    /// As [`Camera::viewport`](crate::Camera#structfield.viewport). With an empty one it is off.
    pub viewport: Rect,
    /// Higher is in front.
    pub order: i32,
    /// It shows what has any of these bits among its [`ViewLayers`](crate::ViewLayers).
    pub mask: u32,
    /// Whether the cameras behind it show through, in place of the sky: for a held weapon.
    pub overlay: bool,
}

impl Camera3 {
    /// The most that are drawn at once: those in the lowest slots.
    pub const MAX: usize = 4;

    /// With this angle from the bottom of the picture to its top, in radians.
    pub const fn perspective(fov: f32) -> Self {
        let viewport = Rect { min: Vec2::ZERO, max: Vec2::ONE };
        let lens = Lens::Perspective { fov };
        Self { lens, near: 0.1, far: 1000.0, viewport, order: 0, mask: u32::MAX, overlay: false }
    }

    /// With so many metres from the bottom of the picture to its top.
    pub const fn orthographic(height: f32) -> Self {
        Self { lens: Lens::Orthographic { height }, near: -1000.0, ..Self::perspective(0.0) }
    }

    /// Sets [`near`](Self#structfield.near) and [`far`](Self#structfield.far).
    pub const fn range(self, near: f32, far: f32) -> Self {
        Self { near, far, ..self }
    }

    /// Sets [`viewport`](Self#structfield.viewport).
    pub const fn viewport(self, viewport: Rect) -> Self {
        Self { viewport, ..self }
    }

    /// Sets [`order`](Self#structfield.order).
    pub const fn order(self, order: i32) -> Self {
        Self { order, ..self }
    }

    /// Sets [`mask`](Self#structfield.mask).
    pub const fn mask(self, mask: u32) -> Self {
        Self { mask, ..self }
    }

    /// Sets [`overlay`](Self#structfield.overlay).
    pub const fn overlay(self, overlay: bool) -> Self {
        Self { overlay, ..self }
    }

    /// What is wrong with it. The world refuses such a one, but not a write through `&mut`.
    #[doc(hidden)]
    pub fn check(&self) -> Checked {
        match self.lens {
            Lens::Perspective { fov: 0.001..=3.1 } => positive("the near distance", self.near)?,
            Lens::Perspective { fov } => {
                return refuse("the field of view", &fov, "from 0.001 to 3.1 radians");
            }
            Lens::Orthographic { height } => positive("the height", height)?,
        }
        finite("the near distance", self.near)?;
        if !(self.far > self.near && self.far.is_finite()) {
            return refuse("the far distance", &self.far, "finite and beyond the near one");
        }
        check_viewport(self.viewport)
    }
}

impl Default for Camera3 {
    fn default() -> Self {
        Self::perspective(FRAC_PI_3)
    }
}

/// What a [`Camera3`] shows at one moment, to go between the screen and the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct View3 {
    /// The entity that has the camera, if there is one.
    pub entity: Option<Entity>,
    /// How it projects.
    pub camera: Camera3,
    /// Where it is.
    pub position: Vec3,
    /// How it is turned.
    pub rotation: Quat,
    /// The size of the screen, in logical pixels.
    pub screen: Vec2,
}

impl View3 {
    /// That of the world's first camera.
    pub fn of(world: &World, screen: Vec2) -> Self {
        Self::all(world, screen).next().unwrap_or_else(|| Self::standard(screen))
    }

    /// Those that are drawn, from back to front. A camera that is off or invalid has none.
    pub fn all(world: &World, screen: Vec2) -> impl Iterator<Item = Self> + use<> {
        let cameras = world.read::<(Entity, &Camera3, &Position3)>();
        let views = cameras.iter().map(|(entity, &camera, at)| {
            let rotation = world.view().pose3(entity).rotation.normalize();
            Self { entity: Some(entity), camera, position: at.0, rotation, screen }
        });
        let usable = views.filter(|view| {
            let is_placed = view.position.is_finite() && view.rotation.is_finite();
            is_placed && view.camera.check().is_ok() && view.viewport().size().min_element() > 0.0
        });
        let mut views = [None::<Self>; Camera3::MAX];
        let place = |it: &Camera3| (it.viewport, it.order, it.mask);
        for view in usable {
            let is_its = |it: &&mut Option<Self>| {
                it.is_none_or(|it| place(&it.camera) == place(&view.camera))
            };
            views.iter_mut().find(is_its).map(|slot| slot.get_or_insert(view));
        }
        views.sort_unstable_by_key(|it| {
            it.map(|it| (it.camera.order, it.entity.map(Entity::index)))
        });
        views[0] = views[0]
            .or_else(|| world.read::<&Camera3>().is_empty().then(|| Self::standard(screen)));
        views.into_iter().flatten()
    }

    /// That of the camera in front at a point of the screen, overlays apart, or else of the first.
    pub fn under(world: &World, screen: Vec2, on_screen: Vec2) -> Self {
        let there = Self::all(world, screen).filter(|it| it.viewport().contains(on_screen));
        there.filter(|it| !it.camera.overlay).last().unwrap_or_else(|| Self::of(world, screen))
    }

    fn standard(screen: Vec2) -> Self {
        let position = vec3(0.0, 3.0, 8.0);
        let rotation = Rotation3::looking(-position).0;
        Self { entity: None, camera: Camera3::default(), position, rotation, screen }
    }

    /// The view that lies `amount` of the way from `before` to this one.
    #[must_use]
    pub fn blend_from(self, before: Self, amount: f32) -> Self {
        // Counted back from the newer one, which an amount of 1 then gives exactly.
        let back = 1.0 - amount;
        let mix = |from: f32, to: f32| to + (from - to) * back;
        let lens = match (before.camera.lens, self.camera.lens) {
            (Lens::Perspective { fov: from }, Lens::Perspective { fov }) => {
                Lens::Perspective { fov: mix(from, fov) }
            }
            (Lens::Orthographic { height: from }, Lens::Orthographic { height }) => {
                Lens::Orthographic { height: mix(from, height) }
            }
            (_, lens) => lens,
        };
        Self {
            camera: Camera3 { lens, ..self.camera },
            position: self.position + (before.position - self.position) * back,
            rotation: self.rotation.lerp(before.rotation, back),
            ..self
        }
    }

    /// The part of the screen that it fills, in logical pixels.
    pub fn viewport(&self) -> Rect {
        let Rect { min, max } = self.camera.viewport;
        Rect { min: min * self.screen, max: max * self.screen }
    }

    /// Half of the width and height that it shows, so many metres ahead.
    pub fn half_size_at(&self, depth: f32) -> Vec2 {
        let size = self.viewport().size();
        let half = match self.camera.lens {
            Lens::Perspective { fov } => math::tan(fov * 0.5) * depth,
            Lens::Orthographic { height } => height * 0.5,
        };
        vec2(half * size.x / size.y, half)
    }

    fn start(&self) -> f32 {
        if self.camera.near < 0.0 { self.camera.near } else { 0.0 }
    }

    /// The ray through a point of the screen, from the camera's own plane, or from its near plane
    /// if that is behind it.
    pub fn ray(&self, on_screen: Vec2) -> Ray3 {
        let viewport = self.viewport();
        let across = (on_screen - viewport.min) / viewport.size() * 2.0 - 1.0;
        let at = |depth: f32| (across * vec2(1.0, -1.0) * self.half_size_at(depth)).extend(-depth);
        let direction = self.rotation * (at(1.0) - at(0.0)).normalize();
        Ray3 { origin: self.position + self.rotation * at(self.start()), direction }
    }

    /// Where a point is on the screen, or past its edge. One behind the camera is nowhere.
    pub fn to_screen(&self, point: Vec3) -> Option<Vec2> {
        let seen = self.rotation.conjugate() * (point - self.position);
        let across = vec2(seen.x, -seen.y) / self.half_size_at(-seen.z);
        let viewport = self.viewport();
        (-seen.z > self.start()).then(|| viewport.min + (across + 1.0) * 0.5 * viewport.size())
    }
}

impl Ctx<'_> {
    /// What the world's first [`Camera3`] shows.
    ///
    /// ```
    /// # use engine_core::*;
    /// fn plant(world: &mut World, ctx: &mut Ctx) {
    ///     let ray = ctx.view3(world).ray(ctx.input.mouse_on_screen());
    ///     if let Some(at) = ray.on_ground(0.0) && ctx.input.pressed(MouseButton::Left) {
    ///         world.spawn((Position3(at), Model::cone(0.5, 2.0)));
    ///     }
    /// }
    /// ```
    pub fn view3(&self, world: &World) -> View3 {
        View3::of(world, self.screen.size())
    }
}

impl Present<'_> {
    /// What the first [`Camera3`] shows in this frame, between the last two ticks.
    pub fn view3(&self, world: &World) -> View3 {
        let now = View3::of(world, self.screen.size());
        now.blend_from(self.previous.view3(now), self.frame.alpha)
    }
}

impl crate::Previous {
    /// The same camera's view a tick ago, or this one if it has just been spawned or teleported.
    pub fn view3(&self, now: View3) -> View3 {
        View3::all(self.world(), now.screen).find(|it| it.entity == now.entity).unwrap_or(now)
    }
}
