//! Opens the window, and asks the system about it.

use std::fmt::Display;
use std::time::Duration;

use engine_core::{Screen, Simulation, UVec2, Vec2, uvec2};
use winit::dpi::LogicalSize;
use winit::error::EventLoopError;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::monitor::MonitorHandle;
use winit::raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use winit::window::{Fullscreen, Window};

use super::Notice;
use super::phone::{self, IS_IOS, IS_PHONE};
use crate::Error;
use crate::live::Viewport;

pub(super) fn event_loop() -> Result<EventLoop<Notice>, Error> {
    let mut builder = EventLoop::with_user_event();
    // So that a test, which never has the main thread, can open a window.
    #[cfg(target_os = "linux")]
    winit::platform::x11::EventLoopBuilderExtX11::with_any_thread(&mut builder, true);
    #[cfg(windows)]
    winit::platform::windows::EventLoopBuilderExtWindows::with_any_thread(&mut builder, true);
    #[cfg(target_os = "android")]
    winit::platform::android::EventLoopBuilderExtAndroid::with_android_app(
        &mut builder,
        crate::android::app()?.clone(),
    );
    #[cfg(target_os = "ios")]
    super::scene::declare_delegate();
    builder.build().map_err(|cause| match cause {
        EventLoopError::RecreationAttempt => Error::new(
            "cannot open a second window: a program gets only one. To change games, use \
             `LoopHandle::swap`.",
        ),
        cause => no_window(cause),
    })
}

/// How the window should start.
pub(super) struct Wish {
    pub(super) fullscreen: bool,
    /// The size that the player chose, which stands even if no display has room.
    pub(super) size: Option<UVec2>,
}

/// It is hidden until there is a GPU to draw it.
pub(super) fn window(
    event_loop: &ActiveEventLoop,
    simulation: &Simulation,
    wish: Wish,
) -> Result<Window, Error> {
    if IS_PHONE {
        return event_loop.create_window(phone::attributes()).map_err(no_window);
    }
    let wanted = wish.size.map_or(simulation.screen().size(), |size| size.as_vec2());
    let share_that_fits = |monitor: MonitorHandle| {
        // X11 counts a window's physical pixels in 16 bits, so even an exact size has a limit.
        let (size, limit) = (monitor.size(), UVec2::splat(Screen::MAX_SIDE));
        let room = if wish.size.is_some() { limit } else { uvec2(size.width, size.height) };
        (Viewport { physical: room, scale: monitor.scale_factor() }.logical() / wanted)
            .min_element()
    };
    // Where there is no display to ask about, winit makes up one of a single pixel.
    let monitors = event_loop.available_monitors().filter(|monitor| monitor.size().width > 1);
    let share = monitors.map(share_that_fits).reduce(f32::max).map_or(1.0, |it| it.min(1.0));
    // Wayland rounds a display's scale up to a whole number, so a window that fits would be shrunk.
    let share = if is_wayland(event_loop) { 1.0 } else { share };
    let size = (wanted * share).max(Vec2::ONE);
    let attributes = Window::default_attributes()
        .with_title(simulation.name().replace('\0', ""))
        .with_inner_size(LogicalSize::new(size.x, size.y))
        .with_fullscreen(fullscreen(wish.fullscreen))
        .with_visible(false);
    event_loop.create_window(attributes).map_err(no_window)
}

pub(super) fn fullscreen(on: bool) -> Option<Fullscreen> {
    on.then_some(Fullscreen::Borderless(None))
}

pub(super) fn viewport(window: &Window) -> Viewport {
    // On iOS the inner size leaves out the margins of the safe area, which are drawn too.
    let size = if IS_IOS { window.outer_size() } else { window.inner_size() };
    Viewport { physical: uvec2(size.width, size.height), scale: window.scale_factor() }
}

/// Of the fastest display, so that the window is not held back on whichever one it is moved to.
pub(super) fn refresh(event_loop: &ActiveEventLoop) -> Duration {
    let rates = event_loop.available_monitors().filter_map(|it| it.refresh_rate_millihertz());
    Duration::from_secs(1000) / rates.fold(60_000, u32::max)
}

fn no_window(cause: impl Display) -> Error {
    let check = if cfg!(target_os = "linux") { "Check that DISPLAY names a desktop. " } else { "" };
    Error::new(format_args!(
        "cannot open a window: {}.\n{check}To run without one, pass --headless --ticks N, or \
         --screenshot F.png.",
        plain(cause)
    ))
}

pub(super) fn display_failed(cause: EventLoopError) -> Error {
    Error::new(format_args!("the display failed: {}. Start the game again.", plain(cause)))
}

/// winit starts a system's error with its own source path: "os error at FILE:LINE: CAUSE".
fn plain(cause: impl Display) -> String {
    let cause = cause.to_string();
    let parts = cause.strip_prefix("os error at ").and_then(|rest| rest.split_once(": "));
    parts.map_or(&*cause, |(_, cause)| cause).trim_end_matches('.').to_owned()
}

/// A build with the feature `wayland` still runs on X11.
pub(super) fn is_wayland(on: &impl HasDisplayHandle) -> bool {
    on.display_handle().is_ok_and(|it| matches!(it.as_raw(), RawDisplayHandle::Wayland(_)))
}
