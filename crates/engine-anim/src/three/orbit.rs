//! Cameras that circle a point, or follow an entity.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use engine_core::{Bounds3, Ctx, Entity, Input, Lens, MouseButton, Offset3, Position3, Quat, Ray3};
use engine_core::{Camera3, Reserve, Rotation3, Teleported, Vec2, Vec3, View3, World, math, vec3};
use serde::{Deserialize, Serialize};

use crate::ticks::amount;

/// Radians for each pixel that a pointer is dragged.
const TURN_PER_PIXEL: f32 = 0.006;
/// The factor of the distance for each notch of the wheel.
const ZOOM_PER_NOTCH: f32 = 0.87;

/// Keeps a `Camera3` looking at a point or an entity, from a distance and two angles. It sets the
/// camera's `Position3` and `Rotation3`, and gives it those if it has none.
///
/// All of it is simulation state, so a pointer's ray and a walk "away from the camera" replay.
///
/// ```
/// # use engine_anim::*;
/// # use engine_core::*;
/// fn spawn_camera(world: &mut World, hero: Entity) {
///     world.spawn((Camera3::default(), Orbit::following(hero, 6.0).offset(Vec3::Y).smoothing(0.1)));
/// }
///
/// fn look_around(world: &mut World, ctx: &mut Ctx) {
///     world.query::<&mut Orbit>().for_each(|orbit| orbit.steer(ctx.input));
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[must_use]
pub struct Orbit {
    /// The point that it looks at. With a target, this moves there.
    pub center: Vec3,
    /// Anything with a `Position3`. The camera jumps when that is teleported, and stays if it is
    /// despawned.
    pub target: Option<Entity>,
    /// From the target to the point that is followed, along the world's axes.
    pub offset: Vec3,
    /// The seconds of real time in which the centre closes half of its distance to that point.
    pub smoothing: f32,
    /// The seconds in which it swings half of the way to behind the target, whose front is +z as a
    /// glTF model's is. With none it keeps its yaw.
    pub trail: Option<f32>,
    /// Radians about y. At 0 the camera is on the +z side.
    pub yaw: f32,
    /// Radians above the level: 0.35 at first.
    pub pitch: f32,
    /// The least and the most that [`turn`](Self::turn) leaves the pitch at.
    pub pitch_limits: [f32; 2],
    /// Metres from the centre.
    pub distance: f32,
    /// The least and the most that [`zoom`](Self::zoom) leaves the distance at.
    pub distance_limits: [f32; 2],
    /// How far along its [`ray`](Self::ray) the camera has room, for a game that keeps it out of
    /// walls. It is never further than this.
    pub clearance: Option<f32>,
    /// What the height of an orthographic lens has yet to be multiplied by.
    zoomed: f32,
    placed: bool,
}

impl Orbit {
    /// Looks at a point, from so many metres.
    pub const fn around(center: Vec3, distance: f32) -> Self {
        Self {
            center,
            target: None,
            offset: Vec3::ZERO,
            smoothing: 0.0,
            trail: None,
            yaw: 0.0,
            pitch: 0.35,
            pitch_limits: [-1.5, 1.5],
            distance,
            distance_limits: [0.01, 100_000.0],
            clearance: None,
            zoomed: 1.0,
            placed: false,
        }
    }

    /// Looks at an entity.
    pub const fn following(target: Entity, distance: f32) -> Self {
        Self { target: Some(target), ..Self::around(Vec3::ZERO, distance) }
    }

    /// Sets [`yaw`](Self#structfield.yaw) and [`pitch`](Self#structfield.pitch).
    pub const fn angles(self, yaw: f32, pitch: f32) -> Self {
        Self { yaw, pitch, ..self }
    }

    /// Sets [`offset`](Self#structfield.offset).
    pub const fn offset(self, offset: Vec3) -> Self {
        Self { offset, ..self }
    }

    /// Sets [`smoothing`](Self#structfield.smoothing).
    pub const fn smoothing(self, smoothing: f32) -> Self {
        Self { smoothing, ..self }
    }

    /// Sets [`trail`](Self#structfield.trail).
    pub const fn trail(self, trail: f32) -> Self {
        Self { trail: Some(trail), ..self }
    }

    /// Sets [`pitch_limits`](Self#structfield.pitch_limits).
    pub const fn pitch_limits(self, least: f32, most: f32) -> Self {
        Self { pitch_limits: [least, most], ..self }
    }

    /// Sets [`distance_limits`](Self#structfield.distance_limits).
    pub const fn distance_limits(self, least: f32, most: f32) -> Self {
        Self { distance_limits: [least, most], ..self }
    }

    /// Turns the view by so many radians: x to the right, and y down.
    pub fn turn(&mut self, by: Vec2) {
        self.yaw = wrapped(self.yaw - by.x);
        self.pitch = between(self.pitch + by.y, self.pitch_limits);
    }

    /// Multiplies the distance. So that an orthographic camera zooms too, its height follows.
    pub fn zoom(&mut self, factor: f32) {
        let distance = between(self.distance * factor, self.distance_limits);
        self.rescale(distance / self.distance);
        self.distance = distance;
    }

    fn rescale(&mut self, factor: f32) {
        if factor > 0.0 && (self.zoomed * factor).is_normal() {
            self.zoomed *= factor;
        }
    }

    /// The usual controls: a drag, with a finger or either button, turns it, and the wheel or a pinch
    /// zooms.
    pub fn steer(&mut self, input: &Input) {
        let dragged = match input.drags() {
            _ if input.held(MouseButton::Right) => input.mouse_delta(),
            [drag] if input.pointers().len() < 2 => drag.delta_on_screen,
            _ => Vec2::ZERO,
        };
        self.turn(dragged * TURN_PER_PIXEL);
        let spread = input.pinch().map_or(1.0, |pinch| pinch.scale);
        self.zoom(math::powf(ZOOM_PER_NOTCH, input.wheel().y) / spread);
    }

    /// Looks at the middle of a box, from just far enough to show all of it at its present angles.
    /// The view gives the lens and the shape of the picture. An orthographic lens is zoomed instead.
    pub fn frame(&mut self, bounds: Bounds3, view: &View3) {
        let (back, half) = (self.rotation().conjugate(), bounds.size() * 0.5);
        let slopes = view.half_size_at(1.0);
        let corners = (0..8).map(|corner: u8| {
            let sign = |bit: u8| if corner & bit == 0 { -1.0 } else { 1.0 };
            let seen = back * (half * vec3(sign(1), sign(2), sign(4)));
            (seen.z, (seen.truncate().abs() / slopes).max_element())
        });
        let most = |most: f32, it: f32| if it > most { it } else { most };
        self.center = bounds.center();
        if let Lens::Orthographic { .. } = view.camera.lens {
            self.zoomed = 1.0;
            self.rescale(corners.map(|(_, aside)| aside).fold(0.0, most));
        } else {
            self.distance =
                corners.map(|(nearer, aside)| nearer + aside + view.camera.near).fold(0.0, most);
        }
    }

    /// The level direction that a stick means on the screen: pushed up, away from the camera.
    pub fn along_ground(&self, stick: Vec2) -> Vec3 {
        Quat::from_rotation_y(self.yaw) * vec3(stick.x, 0.0, stick.y)
    }

    /// From the centre to the camera.
    pub fn ray(&self) -> Ray3 {
        Ray3 { origin: self.center, direction: self.rotation() * Vec3::Z }
    }

    /// Has the camera jump to where it is due, and not be seen moving there.
    pub fn cut(&mut self) {
        self.placed = false;
    }

    fn rotation(&self) -> Quat {
        Quat::from_rotation_y(self.yaw) * Quat::from_rotation_x(-self.pitch)
    }

    fn pursue(&mut self, target: Offset3, seconds: f32) {
        let share = |half_life: f32| match self.placed && half_life > 0.0 {
            true => 1.0 - math::powf(0.5, seconds / half_life),
            false => 1.0,
        };
        let (closing, swing) = (share(self.smoothing), self.trail.map_or(0.0, share));
        self.center = self.center.lerp(target.position + self.offset, closing);
        let front = target.rotation * Vec3::Z;
        if swing > 0.0 && front.x.abs() + front.z.abs() > 1e-3 {
            let behind = math::atan2(-front.x, -front.z);
            self.yaw = wrapped(self.yaw + wrapped(behind - self.yaw) * swing);
        }
    }

    pub(super) fn check(&self) -> Result<(), String> {
        let Self { center, offset, yaw, pitch, .. } = self;
        if !(center.is_finite() && offset.is_finite() && yaw.is_finite() && pitch.is_finite()) {
            return Err(format!(
                "the centre {center}, the offset {offset} and the angles {yaw} and {pitch} must be finite."
            ));
        }
        let ([low, high], [near, far]) = (self.pitch_limits, self.distance_limits);
        if ![-FRAC_PI_2, low, high, FRAC_PI_2].is_sorted() {
            return Err(format!(
                "the pitch's limits are {low} and {high}, and must rise within ±π/2."
            ));
        } else if ![0.0, near, far].is_sorted() {
            return Err(format!(
                "the distance's limits are {near} and {far}, and must rise from 0."
            ));
        }
        amount("the distance", self.distance)?;
        amount("the clearance", self.clearance.unwrap_or(0.0))?;
        amount("the smoothing", self.smoothing).and(amount("the trail", self.trail.unwrap_or(0.0)))
    }
}

impl Default for Orbit {
    fn default() -> Self {
        Self::around(Vec3::ZERO, 10.0)
    }
}

fn wrapped(radians: f32) -> f32 {
    if radians.abs() <= PI { radians } else { (radians + PI).rem_euclid(TAU) - PI }
}

/// A clamp that does not panic on limits that are wrong.
fn between(value: f32, [least, most]: [f32; 2]) -> f32 {
    if value < least {
        least
    } else if value > most {
        most
    } else {
        value
    }
}

/// Scratch.
#[derive(Default)]
struct Cameras(Vec<(Entity, Orbit)>);

pub(super) fn aim(world: &mut World, ctx: &mut Ctx) {
    world.with_scratch(|world, Cameras(cameras)| {
        cameras.reserve_for(Camera3::MAX);
        cameras
            .extend(world.read::<(Entity, &Orbit)>().into_iter().map(|(it, &orbit)| (it, orbit)));
        if cameras.iter().any(|(_, it)| it.target.is_some_and(|it| world.has::<Offset3>(it))) {
            world.place_children();
        }
        for (entity, mut orbit) in cameras.drain(..) {
            if let Some(target) = orbit.target.filter(|&target| world.has::<Position3>(target)) {
                orbit.placed &= !ctx.added::<Teleported>().any(|jumped| jumped == target);
                orbit.pursue(world.view().pose3(target), ctx.time.real_dt());
            }
            let zoomed = std::mem::replace(&mut orbit.zoomed, 1.0);
            if let Some(Camera3 { lens: Lens::Orthographic { height }, .. }) = world.get_mut(entity)
            {
                *height *= zoomed;
            }
            let is_cut = !std::mem::replace(&mut orbit.placed, true);
            let distance =
                orbit.clearance.filter(|&it| it < orbit.distance).unwrap_or(orbit.distance);
            let pose = (orbit, Position3(orbit.ray().at(distance)), Rotation3(orbit.rotation()));
            if let Err(error) = world.try_insert_all(entity, pose) {
                ctx.faults.report(format_args!("the camera {entity:?} stands still: {error}"));
                continue;
            }
            // Its parent would put it back.
            world.remove::<Offset3>(entity);
            if is_cut {
                world.insert(entity, Teleported);
            }
        }
    });
}
