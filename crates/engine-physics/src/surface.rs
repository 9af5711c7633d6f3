//! How a collider or a terrain meets others: what it is made of, and what it notices.

use crate::limits::{self, OutOfRange};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Surface {
    pub(crate) friction: f32,
    pub(crate) restitution: f32,
    pub(crate) layer: u32,
    pub(crate) mask: u32,
    pub(crate) sensor: bool,
    pub(crate) one_way: bool,
}

impl Surface {
    pub(crate) const PLAIN: Self = Self {
        friction: 0.0,
        restitution: 0.0,
        layer: 1,
        mask: u32::MAX,
        sensor: false,
        one_way: false,
    };

    #[inline]
    pub(crate) fn check(&self) -> Result<(), OutOfRange> {
        limits::FRICTION.check("the friction", self.friction)?;
        limits::RESTITUTION.check("the restitution", self.restitution)
    }
}

/// For `#[serde(default = "..")]`.
pub(crate) fn default_layer() -> u32 {
    Surface::PLAIN.layer
}

pub(crate) fn default_mask() -> u32 {
    Surface::PLAIN.mask
}

/// The builder methods of a type that has the fields of a [`Surface`] among its own.
macro_rules! surface_builders {
    () => {
        /// Sets the coefficient of friction, which is otherwise 0. A contact uses the average of
        /// its two sides'.
        pub const fn friction(mut self, friction: f32) -> Self {
            self.friction = friction;
            self
        }

        /// Sets the share of its speed that an impact gives back, from 0, the default, to 1. A
        /// contact uses the lower of its two sides', so a wall needs restitution too.
        pub const fn restitution(mut self, restitution: f32) -> Self {
            self.restitution = restitution;
            self
        }

        /// Sets the layers that it is on, a bit for each. The default is 1.
        pub const fn layer(mut self, layer: u32) -> Self {
            self.layer = layer;
            self
        }

        /// Sets the layers that it meets, which are otherwise all. Two solids collide only if each
        /// one's mask holds the other's layer. A sensor consults its own mask alone.
        pub const fn mask(mut self, mask: u32) -> Self {
            self.mask = mask;
            self
        }

        /// Makes it stop nothing, and notice all in its mask that overlaps it or passes through.
        pub const fn sensor(mut self) -> Self {
            self.sensor = true;
            self
        }

        /// Makes it solid only to what comes down on its top. A dynamic body is never one-way.
        pub const fn one_way(mut self) -> Self {
            self.one_way = true;
            self
        }

        /// Whether it was made a [sensor](Self::sensor).
        pub const fn is_sensor(&self) -> bool {
            self.sensor
        }

        #[inline]
        pub(crate) fn surface(&self) -> $crate::surface::Surface {
            let Self { friction, restitution, layer, mask, sensor, one_way, .. } = *self;
            $crate::surface::Surface { friction, restitution, layer, mask, sensor, one_way }
        }
    };
}

pub(crate) use surface_builders;
