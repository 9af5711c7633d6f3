//! The host, as a player or a script meets it: in a process of its own.

#[cfg(feature = "render-2d")]
mod capture;
#[cfg(all(feature = "render-2d", target_os = "linux"))]
mod desktop;
mod flags;
mod headless;
mod program;
#[cfg(all(feature = "render-2d", target_os = "linux"))]
mod window;
