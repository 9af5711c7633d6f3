//! The Rapier seam. The tests in `both` run in each dimension, in the plane of x and y.

#[cfg(feature = "rapier3d")]
mod three;
#[cfg(feature = "rapier2d")]
mod two;
