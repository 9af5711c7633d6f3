//! Tests of what is drawn, on Vulkan and on OpenGL, within WebGL2's limits.

mod cameras;
mod lighting;
mod materials;
mod models;
mod stage;
