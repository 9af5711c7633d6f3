//! Plays a game in the page: a turn of the ticker and one of the painter in each animation frame.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use engine_core::{Insets, LoopState};
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use wasm_bindgen_futures::spawn_local;
use web_sys::{Event, HtmlCanvasElement, HtmlElement};

use super::canvas::Canvas;
use super::dom::{self, Listener};
use super::input::Devices;
use super::page;
use super::surface::{Backend, CanvasSurface};
use crate::allocations::uncounted;
use crate::clock::Instant;
use crate::command_line::Flags;
use crate::live::{Link, Painter, Ticker, Viewport};
use crate::{App, Error, Fullscreen, gpu};

/// The most losses in a row, each within [`PROVEN`] of the last. A shader that hangs the GPU would
/// go on for ever.
const MAX_LOSSES: u32 = 5;
const PROVEN: Duration = Duration::from_secs(60);

thread_local! {
    static HOST: RefCell<Option<Host>> = const { RefCell::new(None) };
    static IS_TAKEN: Cell<bool> = const { Cell::new(false) };
    static ON_FRAME: Closure<dyn FnMut(f64)> = Closure::new(on_frame);
}

/// Returns at once. The game starts when its GPU and its stored data are there.
pub(crate) fn run(app: App, flags: Flags) -> Result<(), Error> {
    if IS_TAKEN.replace(true) {
        return Err(Error::new(
            "cannot run a second game: a page gets only one. To change games, use \
             `LoopHandle::swap`.",
        ));
    }
    let canvas = Canvas::find(flags.size.unwrap_or(app.identity().screen).as_vec2())?;
    page::set_state("loading");
    spawn_local(async {
        match Host::start(app, flags, canvas).await {
            Ok(host) => {
                HOST.set(Some(host));
                ask_for_frame();
            }
            Err(error) => page::show_error(&error),
        }
    });
    Ok(())
}

fn ask_for_frame() {
    ON_FRAME.with(|it| _ = dom::window().request_animation_frame(it.as_ref().unchecked_ref()));
}

fn on_frame(time: f64) {
    if with_host(|host| host.frame(time)) {
        ask_for_frame();
    }
}

/// Ends the game if it is over afterwards. Says whether it goes on.
fn with_host(work: impl FnOnce(&mut Host) -> Result<(), Error>) -> bool {
    // It is taken out, so that an event which the work itself sets off finds none.
    let Some(mut host) = HOST.take().filter(|_| !page::has_panicked()) else { return false };
    let outcome = work(&mut host);
    if outcome.is_err() || host.ticker.is_finished() {
        host.end(outcome);
        return false;
    }
    HOST.set(Some(host));
    true
}

struct Host {
    canvas: Canvas,
    link: Arc<Link>,
    ticker: Ticker,
    /// And whether its GPU is lost. There is none while another is waited for.
    painter: Option<(Painter<CanvasSurface>, Rc<Cell<bool>>)>,
    backend: Backend,
    /// The losses in a row, and when the last was.
    losses: (u32, Instant),
    devices: Devices,
    measures: Option<(Viewport, Insets)>,
    /// From `pagehide` to `pageshow`. Safari may leave a page without ever calling it hidden.
    is_left: bool,
    is_suspended: Option<bool>,
    /// The moment that the page's time stamps count from.
    origin: Instant,
    is_summed_up: bool,
    stop_button: Option<HtmlElement>,
    _listeners: Vec<Listener>,
}

impl Host {
    async fn start(app: App, mut flags: Flags, canvas: Canvas) -> Result<Self, Error> {
        // Unless this is prevented, a browser does not restore the context.
        let mut listeners =
            vec![Listener::new(&canvas.element, "webglcontextlost", |it: Event| {
                it.prevent_default();
                with_host(Host::lose_gpu);
            })];
        let surface = CanvasSurface::first(&canvas.element).await?;
        _ = canvas.element.set_attribute("data-backend", surface.backend.name());
        #[cfg(feature = "save")]
        crate::session::open_browser_store(&flags, &app.identity().name).await;

        let is_fullscreen = app.is_fullscreen();
        let mut run = app.start(&mut flags)?;
        crate::gpu::connect(&mut run.game_loop);
        let link = Link::new(run.game_loop.handle(), canvas.measure().0);
        // A frame is filled just before it is drawn, so every one is worth filling.
        link.set_refresh(Duration::ZERO);
        let mut devices = Devices::attach(&canvas.element, Arc::clone(&link), &run.game_loop);
        if is_fullscreen {
            devices.set_fullscreen(Fullscreen::On);
        }

        let (window, document) = (dom::window(), dom::document());
        let follow =
            |is_left: Option<bool>| move |_: Event| _ = with_host(|host| host.follow_page(is_left));
        listeners.extend([
            Listener::new(&document, "visibilitychange", follow(None)),
            Listener::new(&window, "pagehide", follow(Some(true))),
            Listener::new(&window, "pageshow", follow(Some(false))),
        ]);
        let stop_button = flags.files.record.as_ref().and_then(|_| page::stop_button());
        listeners.extend(stop_button.iter().map(|button| {
            let link = Arc::clone(&link);
            Listener::new(button, "click", move |_: Event| link.close())
        }));

        let since_origin = window.performance().map_or(0.0, |it| it.now()) / 1000.0;
        let now = Instant::now();
        let mut host = Self {
            canvas,
            ticker: Ticker::new(run, Arc::clone(&link), flags.ticks),
            link,
            painter: None,
            backend: surface.backend,
            losses: (0, now),
            devices,
            measures: None,
            is_left: false,
            is_suspended: None,
            origin: now.checked_sub(Duration::from_secs_f64(since_origin)).unwrap_or(now),
            is_summed_up: flags.ticks.is_some() || flags.files.record.is_some(),
            stop_button,
            _listeners: listeners,
        };
        host.paint_on(surface);
        Ok(host)
    }

    fn paint_on(&mut self, surface: CanvasSurface) {
        let is_lost = Rc::clone(&surface.is_lost);
        self.painter = Some((Painter::new(surface, Arc::clone(&self.link)), is_lost));
    }

    /// `time` is when the display's refresh began, which is steadier than when this is called.
    fn frame(&mut self, time: f64) -> Result<(), Error> {
        uncounted(|| {
            let measures = self.canvas.measure();
            if self.measures.replace(measures) != Some(measures) {
                self.link.set_viewport(measures.0);
                self.link.set_safe_area(measures.1);
            }
            self.devices.before_frame();
            self.suspend_if_unseen();
        });
        self.ticker.turn(self.origin + Duration::from_secs_f64(time.max(0.0) / 1000.0));
        uncounted(|| {
            self.devices.serve(&mut self.ticker.run_mut().game_loop);
            let Some((painter, is_lost)) = &mut self.painter else { return Ok(()) };
            painter.turn()?;
            if is_lost.get() { self.lose_gpu() } else { Ok(()) }
        })
    }

    /// A hidden page gets no more frames, so the ticker has its turn to save and fall silent here.
    fn follow_page(&mut self, is_left: Option<bool>) -> Result<(), Error> {
        self.is_left = is_left.unwrap_or(self.is_left);
        if self.suspend_if_unseen() {
            self.ticker.turn(Instant::now());
        }
        Ok(())
    }

    fn suspend_if_unseen(&mut self) -> bool {
        let is_unseen = self.is_left || dom::document().hidden() || self.painter.is_none();
        if self.is_suspended.replace(is_unseen) != Some(is_unseen) {
            self.link.set_suspended(is_unseen);
            page::set_state(if is_unseen { "suspended" } else { "running" });
        }
        is_unseen
    }

    /// The game waits for a new one, since nobody can play what they cannot see.
    fn lose_gpu(&mut self) -> Result<(), Error> {
        if self.painter.take().is_none() {
            return Ok(());
        }
        let (before, then) = self.losses;
        // A phone may take it each time that the player looks at another app.
        let is_in_a_row = then.elapsed() < PROVEN && !dom::document().hidden();
        let count = if is_in_a_row { before + 1 } else { 1 };
        if count > MAX_LOSSES {
            return Err(gpu::failed(format_args!("it was lost {count} times in a row")));
        }
        self.losses = (count, Instant::now());
        tracing::warn!("the browser has taken the GPU away. The game waits for a new one.");
        spawn_local(regain_gpu(self.canvas.element.clone(), self.backend));
        self.follow_page(None)
    }

    /// What the game has stored is written even if the GPU is what failed.
    fn end(self, outcome: Result<(), Error>) {
        let Self { mut ticker, is_summed_up, stop_button, .. } = self;
        stop_button.iter().for_each(|button| button.remove());
        // After `--ticks` the last picture stays, uncovered.
        let has_stopped = ticker.run_mut().game_loop.state() == LoopState::Stopped;
        match outcome.and(ticker.into_run().finish(is_summed_up)) {
            Err(error) => page::show_error(&error),
            Ok(()) => {
                page::set_state("stopped");
                if has_stopped {
                    page::tell("The game has ended", "", "Play again");
                }
            }
        }
    }
}

async fn regain_gpu(canvas: HtmlCanvasElement, backend: Backend) {
    let surface = CanvasSurface::wait_for(&canvas, backend).await;
    with_host(|host| surface.map(|surface| host.paint_on(surface)));
}
