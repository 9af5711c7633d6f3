//! The layers of the workspace, and what each may not reach.

use super::graph::Edges;
use crate::workspace::{Kind, Package, RENDERER_3D};

pub(super) const CORE: &str = "engine-core";
const HOST: &str = "engine-app";
const RENDERER_PREFIX: &str = "engine-render-";

// Families of crates: `wgpu` stands for `wgpu-types` too.
const GPU: &str = "wgpu naga ash vulkano glow glium glutin gl gl_generator khronos-egl metal \
    objc2-metal d3d12 gfx gpu-allocator miniquad macroquad";
const WINDOW: &str = "winit tao raw-window-handle sdl2 sdl3 glfw minifb softbuffer x11 x11rb xcb \
    wayland smithay objc2-app-kit objc2-ui-kit cocoa android-activity web-sys gilrs";
const AUDIO: &str = "kira cpal rodio oddio alsa oboe coreaudio jack libpulse pipewire symphonia";
const NETWORK: &str = "ureq reqwest hyper h2 h3 curl attohttpc minreq quinn web-transport \
    wtransport tungstenite websocket socket2 mio tokio async-std async-io async-net smol rustls \
    native-tls laminar renet";
const RANDOMNESS: &str = "getrandom";

#[derive(Clone, Copy)]
pub(super) enum Layer {
    Core,
    Renderer,
    /// Any other library between core and the host, so a new one starts under the strictest rules.
    Simulation,
    Game {
        window: bool,
        is_3d: bool,
    },
}

impl Layer {
    /// `None` for the host and the tools, which may use anything.
    pub(super) fn of(package: &Package) -> Option<Self> {
        match (&package.kind, package.name.as_str()) {
            (Kind::Tool, _) | (Kind::Library, HOST) => None,
            (Kind::Library, CORE) => Some(Self::Core),
            (Kind::Library, name) if name.starts_with(RENDERER_PREFIX) => Some(Self::Renderer),
            (Kind::Library, _) => Some(Self::Simulation),
            (Kind::Demo(demo), _) => Some(Self::Game { window: demo.window, is_3d: demo.is_3d() }),
        }
    }

    /// Why a package of this layer may not reach the crate `name`, if it may not.
    pub(super) fn objection(self, name: &str, is_ours: bool, edges: Edges) -> Option<&'static str> {
        let is = |families: &str| families.split(' ').any(|family| belongs(name, family));
        Some(match self {
            Self::Core if is_ours => "core may use no crate of ours",
            Self::Core if is(GPU) => "core may use no GPU crate",
            Self::Core if is(WINDOW) => "core may use no window crate",
            Self::Core if is(AUDIO) => "core may use no audio crate",
            Self::Core if is(NETWORK) => "core may use no network crate",
            // Property tests draw their seeds from the system.
            Self::Core if is(RANDOMNESS) && edges == Edges::Shipped => {
                "core may take no randomness from the system"
            }
            Self::Renderer | Self::Simulation if is_ours && name != CORE => {
                "siblings may meet only through core"
            }
            Self::Renderer if is("winit") => "a renderer knows no window",
            Self::Simulation | Self::Game { window: false, .. } if is("wgpu winit") => {
                "a simulation has to build without wgpu and winit"
            }
            Self::Game { is_3d: false, .. } if name == RENDERER_3D => {
                "a 2D game may not get the 3D renderer (a 3D one lists it in `shows`)"
            }
            _ => return None,
        })
    }
}

fn belongs(name: &str, family: &str) -> bool {
    name.strip_prefix(family).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
}
