//! Every picture here is drawn on each back end, within WebGL2's limits, and they have to agree.

mod bad_input;
mod counts;
mod gallery;
mod gpu;
mod images;
mod motion;
mod order;
mod packing;
mod pixel_perfect;
mod sampling;
mod shapes;
mod sprites;
mod stage;
mod targets;
mod text;
