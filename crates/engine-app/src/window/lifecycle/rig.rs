//! A phone for tests: a real ticker and a real painter, each on its thread, with a scripted surface
//! and a clock that the test moves. The test stands for the window's thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use engine_core::{Frame, Game, GameLoop, UVec2, Vec2, uvec2};
use parking_lot::Mutex;

use super::Event::{self, Exiting, Resumed};
use super::{Lifecycle, Orders, Platform};
use crate::Error;
use crate::live::{Answer, Link, Painter, Side, Surface, Ticker, Viewport};
use crate::run::Run;
use crate::session::Session;

pub(super) const UPRIGHT: UVec2 = uvec2(1170, 2532);
pub(super) const SIDEWAYS: UVec2 = uvec2(2532, 1170);
/// For a machine that is very busy.
const LONG: Duration = Duration::from_secs(120);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Did {
    Make,
    Configure(UVec2),
    Draw,
    Rest,
    Drop,
}

/// What has been done with the GPU. Frames in a row count as one.
#[derive(Clone, Default)]
struct Log(Arc<Mutex<Vec<Did>>>);

impl Log {
    fn add(&self, did: Did) {
        let mut log = self.0.lock();
        if did != Did::Draw || log.last() != Some(&did) {
            log.push(did);
        }
    }

    fn take(&self) -> Vec<Did> {
        std::mem::take(&mut self.0.lock())
    }

    fn make(&self) -> Native {
        self.add(Did::Make);
        Native(self.clone())
    }
}

/// The system's surface.
pub(super) struct Native(Log);

impl Drop for Native {
    fn drop(&mut self) {
        self.0.add(Did::Drop);
    }
}

#[derive(Clone, Default)]
pub(super) struct Gpu {
    log: Log,
    /// As on iOS.
    pub(super) keeps_surface: bool,
    pub(super) is_surface_lost: Arc<AtomicBool>,
    pub(super) has_ordered: Arc<AtomicBool>,
    /// Holding it hangs the GPU.
    pub(super) hang: Arc<Mutex<()>>,
}

struct Glass {
    native: Option<Native>,
    orders: Arc<Orders<Native>>,
    gpu: Gpu,
}

impl Surface for Glass {
    type Image = ();

    fn max_side(&self) -> u32 {
        4096
    }

    fn configure(&mut self, size: UVec2) -> Result<(), String> {
        self.gpu.log.add(Did::Configure(size));
        Ok(())
    }

    fn recreate(&mut self) -> Result<(), String> {
        self.native = None;
        let wake = || {
            self.gpu.has_ordered.store(true, Ordering::SeqCst);
            true
        };
        self.native = Some(self.orders.place(wake).ok_or("refused")?);
        Ok(())
    }

    /// It is slow, so that a lifecycle which did not wait for it would be found out.
    fn release(&mut self) -> bool {
        drop(self.gpu.hang.lock());
        thread::sleep(Duration::from_millis(30));
        self.gpu.log.add(Did::Rest);
        self.native.take_if(|_| !self.gpu.keeps_surface);
        !self.gpu.keeps_surface
    }

    fn device_loss(&self) -> Option<&str> {
        None
    }

    fn replace_device(&mut self) -> Result<(), String> {
        Err("no device is lost here".into())
    }

    fn acquire(&mut self) -> Result<Answer<()>, Error> {
        assert!(self.native.is_some(), "it draws without a surface");
        let is_lost = self.gpu.is_surface_lost.swap(false, Ordering::SeqCst);
        Ok(if is_lost { Answer::Lost } else { Answer::Fine(()) })
    }

    fn show(&mut self, (): (), _: Vec2, _: &Frame, _: f32) -> Result<(), Error> {
        self.gpu.log.add(Did::Draw);
        Ok(())
    }
}

/// A ticker on a clock that the test moves.
struct Clocked {
    ticker: Ticker,
    now: Instant,
}

/// The window's side.
pub(super) struct Screen {
    run: Option<Run>,
    pub(super) physical: UVec2,
    pub(super) gpu: Gpu,
    orders: Arc<Orders<Native>>,
    live: Option<(Arc<Link>, Arc<Mutex<Clocked>>)>,
    threads: Vec<JoinHandle<()>>,
    pub(super) has_finished: Arc<AtomicBool>,
}

impl Screen {
    fn viewport(&self) -> Viewport {
        Viewport { physical: self.physical, scale: 3.0 }
    }
}

impl Platform for Screen {
    fn launch(&mut self) -> Option<Arc<Link>> {
        let run = self.run.take().expect("it is launched twice");
        let link = Link::new(run.game_loop.handle(), self.viewport());
        let (orders, gpu) = (Arc::clone(&self.orders), self.gpu.clone());
        let glass = Glass { native: Some(gpu.log.make()), orders, gpu };
        let painter = Painter::new(glass, Arc::clone(&link));
        let ticker = Ticker::new(run, Arc::clone(&link), None);
        let clocked = Arc::new(Mutex::new(Clocked { ticker, now: Instant::now() }));
        self.live = Some((Arc::clone(&link), Arc::clone(&clocked)));

        let (its_link, has_finished) = (Arc::clone(&link), Arc::clone(&self.has_finished));
        self.threads.push(thread::spawn(|| painter.run().unwrap()));
        self.threads.push(thread::spawn(move || {
            while !clocked.lock().ticker.is_finished() {
                thread::sleep(Duration::from_millis(5));
                let Clocked { ticker, now } = &mut *clocked.lock();
                ticker.turn(*now);
            }
            thread::sleep(Duration::from_millis(30));
            has_finished.store(true, Ordering::SeqCst);
            its_link.note_rest(Side::Ticker, u64::MAX);
        }));
        Some(link)
    }

    fn come_back(&mut self) {
        self.live.as_ref().unwrap().0.set_viewport(self.viewport());
    }
}

pub(super) struct Phone {
    pub(super) lifecycle: Lifecycle<Native>,
    pub(super) screen: Screen,
}

impl Phone {
    pub(super) fn with(run: Run) -> Self {
        let orders = Arc::new(Orders::new());
        let lifecycle = Lifecycle { patience: LONG, ..Lifecycle::new(Arc::clone(&orders)) };
        let (gpu, threads, has_finished) = Default::default();
        let (run, physical) = (Some(run), UPRIGHT);
        let screen = Screen { run, physical, gpu, orders, live: None, threads, has_finished };
        Self { lifecycle, screen }
    }

    pub(super) fn new(game: Game) -> Self {
        let mut game_loop = GameLoop::new(game).unwrap();
        game_loop.start();
        Self::with(Run::new(Session::default(), game_loop, Default::default()))
    }

    /// Once it has drawn its first frame.
    pub(super) fn launched(mut self) -> Self {
        self.send(&[Resumed]);
        assert_eq!(self.until_drawn(), [Did::Make, Did::Configure(UPRIGHT), Did::Draw]);
        self
    }

    pub(super) fn send(&mut self, events: &[Event]) {
        events.iter().for_each(|&event| self.lifecycle.handle(event, &mut self.screen));
    }

    pub(super) fn link(&self) -> &Link {
        &self.screen.live.as_ref().unwrap().0
    }

    pub(super) fn run<T>(&self, work: impl FnOnce(&mut Run) -> T) -> T {
        work(self.screen.live.as_ref().unwrap().1.lock().ticker.run_mut())
    }

    pub(super) fn hash(&self) -> u64 {
        self.run(|run| run.game_loop.simulation().state_hash())
    }

    /// Returns the ticks so far.
    pub(super) fn pass(&self, time: Duration) -> u64 {
        let Clocked { ticker, now } = &mut *self.screen.live.as_ref().unwrap().1.lock();
        ticker.turn(*now);
        *now += time;
        ticker.turn(*now);
        self.link().handle.status().tick
    }

    /// What has been done since the last look, but for the frames of before then.
    pub(super) fn done(&self) -> Vec<Did> {
        self.screen.gpu.log.take().into_iter().skip_while(|&did| did == Did::Draw).collect()
    }

    /// Serves the painter's orders until it has drawn.
    pub(super) fn until_drawn(&self) -> Vec<Did> {
        let log = &self.screen.gpu.log;
        wait_until("a frame is drawn", || {
            self.screen.orders.serve(|| log.make());
            log.0.lock().last() == Some(&Did::Draw)
        });
        log.take()
    }

    /// Gives a painter that would not rest the time to show it.
    pub(super) fn idle(&self) -> Vec<Did> {
        thread::sleep(Duration::from_millis(60));
        self.screen.orders.serve(|| self.screen.gpu.log.make());
        self.screen.gpu.log.take()
    }
}

impl Drop for Phone {
    fn drop(&mut self) {
        if !thread::panicking() {
            self.send(&[Exiting]);
            self.screen.threads.drain(..).for_each(|thread| thread.join().unwrap());
        }
    }
}

pub(super) fn wait_until(what: &str, done: impl Fn() -> bool) {
    let start = Instant::now();
    while !done() {
        assert!(start.elapsed() < LONG, "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(2));
    }
}
