//! The host in a browser. One thread does everything, in the page's animation frames and events.

#[cfg(feature = "render-2d")]
mod canvas;
#[cfg(feature = "render-2d")]
pub(crate) mod dom;
#[cfg(feature = "render-2d")]
mod host;
#[cfg(feature = "render-2d")]
mod input;
#[expect(unreachable_pub, reason = "JavaScript reaches it")]
pub(crate) mod loader;
pub(crate) mod page;
pub(crate) mod query;
#[cfg(feature = "render-2d")]
mod surface;

#[cfg(feature = "render-2d")]
pub(crate) use host::run;
