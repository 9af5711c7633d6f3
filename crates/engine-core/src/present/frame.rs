//! What crosses from the simulation to the renderers.

use std::any::{Any, TypeId};
use std::fmt;
use std::time::Duration;

use crate::type_map::{TypeMap, cast_mut};
use crate::{CameraTrack, Color, Drawing, Filter, Images, Instance};
use crate::{Reserve, ScreenView, ScreenViews, Vec2};

/// All that is needed to draw one moment of a game, and the moment a tick before it.
///
/// A frame owns its data, so another thread can draw it, and it is refilled in the memory that it
/// has. Each renderer keeps its own data in a layer, which its present system clears and fills.
pub struct Frame {
    /// The last tick that ran.
    pub tick: u64,
    /// The colour behind everything.
    pub background: Color,
    /// The filter of sprites that have none of their own.
    pub filter: Filter,
    /// What is done to the world's picture: the [`Effects`](crate::Effects) resource, until a
    /// present system changes it.
    pub effects: crate::Effects,
    /// The images that sprites can show.
    pub images: Images,
    /// What present systems drew, in order.
    pub canvas: Vec<Drawing>,
    /// Likewise, in the 3D world.
    #[cfg(feature = "3d")]
    pub canvas3: Vec<crate::Drawing3>,
    /// How far the world's picture is moved, a tick ago and now, in logical pixels. It starts each
    /// frame at zero. Pointers do not feel it, nor does a [`steady`](crate::Camera::steady) camera.
    pub shake: [Vec2; 2],
    pub(crate) instances: Vec<Instance>,
    pub(crate) cameras: Vec<CameraTrack>,
    pub(crate) alpha: f32,
    pub(crate) tick_rate: u32,
    layers: TypeMap<Box<dyn Any + Send + Sync>>,
}

impl Default for Frame {
    fn default() -> Self {
        Self {
            tick: 0,
            background: Color::BLACK,
            filter: Filter::default(),
            effects: crate::Effects::new(),
            images: Images::default(),
            canvas: Vec::new(),
            #[cfg(feature = "3d")]
            canvas3: Vec::new(),
            instances: Vec::new(),
            cameras: Vec::new(),
            shake: [Vec2::ZERO; 2],
            alpha: 1.0,
            tick_rate: 0,
            layers: TypeMap::default(),
        }
    }
}

impl Frame {
    /// How many instances a frame keeps for each entity of the world's [room](crate::World::room).
    #[doc(hidden)]
    pub const INSTANCES_PER_ENTITY: usize = 8;

    /// Drops what present systems drew.
    pub(crate) fn clear(&mut self, room: usize) {
        self.canvas.clear();
        self.canvas.reserve_for(room);
        #[cfg(feature = "3d")]
        self.canvas3.clear();
        self.instances.clear();
        self.instances.reserve_for(room * Self::INSTANCES_PER_ENTITY);
    }

    /// The layer of type `L`, if a present system has made one.
    pub fn layer<L: 'static>(&self) -> Option<&L> {
        self.layers.get(TypeId::of::<L>())?.downcast_ref()
    }

    /// The layer of type `L`, as it was when this frame was last filled.
    pub fn layer_mut<L: Default + Send + Sync + 'static>(&mut self) -> &mut L {
        cast_mut(&mut **self.layers.get_or_insert(TypeId::of::<L>(), || Box::new(L::default())))
    }

    /// How far to blend from the previous poses (0) to the current ones (1), when the frame is
    /// drawn this long after it was filled.
    pub fn alpha_after(&self, delay: Duration) -> f32 {
        (self.alpha + delay.as_secs_f32() * self.tick_rate as f32).min(1.0)
    }

    /// The instances of a drawing of the [`canvas`](Self#structfield.canvas), if it is their look
    /// and so is not drawn itself.
    pub fn instances(&self, look: &Drawing) -> Option<&[Instance]> {
        self.instances.get(look.instances.clone()?)
    }

    /// The cameras that it is drawn through, from back to front.
    pub fn cameras(&self) -> &[CameraTrack] {
        &self.cameras
    }

    /// Those cameras, to have this frame drawn through other poses. Pointers are placed through
    /// them too. Systems and bots go on seeing the world's cameras.
    ///
    /// ```
    /// # use engine_core::*;
    /// fn lean(_: &World, present: &mut Present) {
    ///     for camera in present.frame.cameras_mut() {
    ///         camera.poses.iter_mut().for_each(|pose| pose.rotation += 0.1);
    ///     }
    /// }
    /// ```
    pub fn cameras_mut(&mut self) -> &mut [CameraTrack] {
        &mut self.cameras
    }

    /// What the first camera shows at `alpha`, on a screen of `size` logical pixels.
    pub fn view(&self, alpha: f32, size: Vec2) -> ScreenView {
        self.cameras.first().map_or(ScreenView::new(size), |camera| camera.view(alpha, size))
    }

    /// What each of the cameras shows.
    pub fn views(&self, alpha: f32, size: Vec2) -> ScreenViews {
        ScreenViews::new(size, &mut self.cameras.iter().map(|camera| camera.view(alpha, size)))
    }
}

impl fmt::Debug for Frame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Frame").field("tick", &self.tick).finish_non_exhaustive()
    }
}
