//! The host, as a player or a script meets it: in a process of its own.

#[cfg(feature = "render-2d")]
mod capture;
#[cfg(all(feature = "render-2d", target_os = "linux"))]
mod desktop;
mod flags;
#[cfg(any(feature = "audio", feature = "render-2d", feature = "save"))]
mod folder;
mod headless;
#[cfg(feature = "inspector")]
mod inspector;
#[cfg(feature = "save")]
mod keeping;
#[cfg(all(feature = "render-2d", target_os = "linux"))]
mod lost_gpu;
mod network;
mod program;
#[cfg(feature = "render-2d")]
mod release;
#[cfg(feature = "render-3d")]
mod renderers;
#[cfg(feature = "save")]
mod replays;
#[cfg(feature = "save")]
mod resume;
#[cfg(all(feature = "render-2d", feature = "reload", target_os = "linux"))]
mod shaders;
#[cfg(feature = "audio")]
mod sound;
#[cfg(all(feature = "render-2d", feature = "save", target_os = "linux"))]
mod suspension;
#[cfg(all(feature = "render-2d", target_os = "linux"))]
mod typing;
#[cfg(feature = "save")]
mod walker;
#[cfg(all(feature = "render-2d", target_os = "linux"))]
mod window;

/// Counts the heap of all threads, so a test that reads it runs in a process of its own.
#[global_allocator]
static HEAP: peak_alloc::PeakAlloc = peak_alloc::PeakAlloc;
