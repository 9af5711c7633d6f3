//! An open window, with the threads that tick and draw its game.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use engine_core::{GameLoop, Leave, TextEntry};
use winit::dpi::{LogicalPosition, LogicalSize};
use winit::event::{Ime, Touch, TouchPhase, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoopProxy};
use winit::window::Window;

use super::devices::Devices;
use super::open::{self, Wish};
#[cfg(feature = "gamepads")]
use super::pads;
use super::phone::{self, IS_PHONE};
use super::surface::{SurfaceOrders, WindowSurface};
use super::typing::Entry;
use super::{GRACE, Notice};
use crate::live::{Link, Painter, Side, Ticker};
use crate::run::Run;
use crate::{Error, Fullscreen};

/// How long the system gets to resize the window after a change of scale.
const SETTLE: Duration = Duration::from_millis(500);

pub(super) struct Launch {
    pub(super) run: Run,
    pub(super) ticks: Option<u64>,
    pub(super) is_summed_up: bool,
    pub(super) wish: Wish,
    pub(super) proxy: EventLoopProxy<Notice>,
    pub(super) orders: Arc<SurfaceOrders>,
}

pub(super) struct Play {
    window: Arc<Window>,
    instance: wgpu::Instance,
    orders: Arc<SurfaceOrders>,
    pub(super) link: Arc<Link>,
    pub(super) devices: Devices,
    #[cfg(feature = "gamepads")]
    pads: pads::Driver,
    started: Instant,
    text_entry: TextEntry,
    pub(super) threads: Vec<(Side, JoinHandle<()>)>,
    /// When to check the window's size.
    pub(super) measure_at: Option<Instant>,
    /// Once closing, when to stop waiting for the threads.
    pub(super) give_up_at: Option<Instant>,
}

impl Launch {
    pub(super) fn start(self, event_loop: &ActiveEventLoop) -> Result<Play, Error> {
        let Self { run, ticks, is_summed_up, wish, proxy, orders } = self;
        let window = Arc::new(open::window(event_loop, run.game_loop.simulation(), wish)?);
        let display = Box::new(event_loop.owned_display_handle());
        let instance = wgpu::Instance::new(
            wgpu::InstanceDescriptor::new_with_display_handle_from_env(display),
        );
        let surface =
            WindowSurface::new(&instance, Arc::clone(&window), proxy.clone(), Arc::clone(&orders))?;
        window.set_visible(true);
        phone::show(&window);

        let link = Link::new(run.game_loop.handle(), open::viewport(&window));
        link.set_refresh(open::refresh(event_loop));
        phone::measure_safe_area(&window, &link);
        let painter = Painter::new(surface, Arc::clone(&link));
        let started = Instant::now();
        #[cfg(feature = "gamepads")]
        let pads = {
            let settings = run.game_loop.simulation().attached().copied().unwrap_or_default();
            pads::Driver::start(settings, link.handle.clone(), started)
        };
        let ticker = Ticker::new(run, Arc::clone(&link), ticks);
        let requests = proxy.clone();
        let simulate = move || {
            let mut entry = Entry::default();
            let run = ticker.run(&mut |game_loop| pass_on(game_loop, &mut entry, &requests));
            run.finish(is_summed_up)
        };
        let render = spawn(Side::Painter, &link, proxy.clone(), Box::new(|| painter.run()))?;
        let simulation =
            spawn(Side::Ticker, &link, proxy, Box::new(simulate)).inspect_err(|_| link.close())?;
        Ok(Play {
            window,
            instance,
            orders,
            devices: Devices::new(Arc::clone(&link)),
            link,
            #[cfg(feature = "gamepads")]
            pads,
            started,
            threads: vec![(Side::Painter, render), (Side::Ticker, simulation)],
            text_entry: TextEntry::Off,
            measure_at: None,
            give_up_at: None,
        })
    }
}

/// Hands the window's thread the requests that are for it.
fn pass_on(game_loop: &mut GameLoop, entry: &mut Entry, proxy: &EventLoopProxy<Notice>) {
    let send = |notice| _ = proxy.send_event(notice);
    game_loop.drain_outbox().map(Notice::Fullscreen).for_each(send);
    game_loop.drain_outbox().map(|Leave| Notice::Leave).for_each(send);
    #[cfg(feature = "gamepads")]
    game_loop.drain_outbox().map(Notice::Gamepads).for_each(send);
    entry.follow(game_loop, |request| send(Notice::TextEntry(request)));
}

/// However `work` ends, the window's thread hears of it.
fn spawn(
    side: Side,
    link: &Arc<Link>,
    proxy: EventLoopProxy<Notice>,
    work: Box<dyn FnOnce() -> Result<(), Error> + Send>,
) -> Result<JoinHandle<()>, Error> {
    let name = if side == Side::Ticker { "simulation" } else { "render" };
    let link = Arc::clone(link);
    // As large as a main thread's, where the same systems run when headless.
    let builder = thread::Builder::new().name(name.into()).stack_size(8 << 20);
    let run = move || {
        let outcome = panic::catch_unwind(AssertUnwindSafe(work));
        link.note_rest(side, u64::MAX);
        _ = proxy.send_event(Notice::Ended(side, outcome));
    };
    builder.spawn(run).map_err(|cause| {
        Error::new(format_args!("cannot start the {name} thread: {cause}. Close other programs."))
    })
}

impl Play {
    /// Events are still handled until the threads end, since a driver may be waiting on one.
    pub(super) fn close(&mut self) {
        self.link.close();
        self.orders.close();
        self.give_up_at.get_or_insert_with(|| Instant::now() + GRACE);
    }

    pub(super) fn window_event(&mut self, event_loop: &ActiveEventLoop, event: &WindowEvent) {
        self.devices.window_event(event, self.started.elapsed());
        #[cfg(feature = "gamepads")]
        if let WindowEvent::Focused(has_focus) = *event {
            self.pads.set_focus(has_focus);
        }
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.close(),
            WindowEvent::Resized(_) | WindowEvent::ScaleFactorChanged { .. } if IS_PHONE => {
                self.measure();
            }
            // A tiled or fullscreen window keeps its pixels at a new scale, and no event says so.
            WindowEvent::ScaleFactorChanged { .. } => {
                self.measure_at = Some(Instant::now() + SETTLE);
            }
            WindowEvent::Focused(true) => {
                // A display may have been plugged in meanwhile.
                self.link.set_refresh(open::refresh(event_loop));
                self.recall_keyboard();
            }
            WindowEvent::Touch(Touch { phase: TouchPhase::Ended, .. }) => self.recall_keyboard(),
            // Wayland forgets where the caret is whenever the focus comes back.
            WindowEvent::Ime(Ime::Enabled) if open::is_wayland(event_loop) => {
                self.set_text_entry(self.text_entry);
            }
            _ => {}
        }
    }

    /// Does what the game or the painter has asked for.
    pub(super) fn serve(&mut self, notice: &Notice) {
        match *notice {
            // The window may be gone already.
            _ if self.give_up_at.is_some() => self.orders.close(),
            Notice::Fullscreen(request) => self.set_fullscreen(request),
            Notice::TextEntry(request) => self.set_text_entry(request),
            #[cfg(feature = "gamepads")]
            Notice::Gamepads(settings) => self.pads.configure(settings),
            Notice::Leave => phone::leave(),
            Notice::NewSurface => {
                self.orders.serve(|| self.instance.create_surface(Arc::clone(&self.window)));
            }
            Notice::Ended(..) => {}
        }
    }

    /// Asks the system for the window's size, scale and safe area.
    pub(super) fn measure(&self) {
        self.link.set_viewport(open::viewport(&self.window));
        phone::measure_safe_area(&self.window, &self.link);
    }

    pub(super) fn come_back(&self) {
        phone::show(&self.window);
        self.measure();
        self.recall_keyboard();
    }

    /// The player or the system may have put a phone's keyboard away, and nothing says so.
    fn recall_keyboard(&self) {
        if IS_PHONE && self.devices.is_typing() {
            self.window.set_ime_allowed(true);
        }
    }

    fn set_text_entry(&mut self, request: TextEntry) {
        self.text_entry = request;
        let caret = if let TextEntry::On { caret, .. } = request { Some(caret) } else { None };
        if self.devices.set_typing(caret.is_some(), self.started.elapsed()) {
            self.window.set_ime_allowed(caret.is_some());
        }
        if let Some(caret) = caret.filter(|it| it.min.is_finite() && it.max.is_finite()) {
            let (at, size) = (caret.min, (caret.max - caret.min).abs());
            // X11 ignores the size, and opens the method's window below the point that it is given.
            let is_x11 = cfg!(target_os = "linux") && !open::is_wayland(&self.window);
            let at = LogicalPosition::new(at.x, if is_x11 { caret.max.y } else { at.y });
            self.window.set_ime_cursor_area(at, LogicalSize::new(size.x, size.y));
        }
    }

    fn set_fullscreen(&self, request: Fullscreen) {
        let on = match request {
            _ if IS_PHONE => return,
            Fullscreen::On => true,
            Fullscreen::Off => false,
            Fullscreen::Toggle => self.window.fullscreen().is_none(),
        };
        self.window.set_fullscreen(open::fullscreen(on));
    }
}
