//! The host, as a player or a script meets it: in a process of its own.

#[cfg(feature = "render-2d")]
mod capture;
#[cfg(all(feature = "render-2d", target_os = "linux"))]
mod desktop;
mod flags;
#[cfg(any(feature = "render-2d", feature = "save"))]
mod folder;
mod headless;
#[cfg(feature = "save")]
mod keeping;
mod program;
#[cfg(feature = "save")]
mod replays;
#[cfg(feature = "save")]
mod resume;
#[cfg(feature = "save")]
mod walker;
#[cfg(all(feature = "render-2d", target_os = "linux"))]
mod window;
