//! The display's side: it keeps a surface fit to draw on, and draws the newest frame.

use std::sync::Arc;
use std::time::Duration;

use engine_core::{Frame, UVec2, Vec2};

use super::link::{Filled, Link, Side};
use crate::clock::Instant;
use crate::{Error, FrameRate};

/// After this many tries in a row, some five seconds of them, a lost surface is not coming back.
const MAX_LOSSES: u32 = 300;
/// The most devices that are replaced in a row. A shader that hangs the GPU would lose them all.
const MAX_NEW_DEVICES: u32 = 5;
/// A device that has drawn this many frames, about a minute's, ends the row.
const PROVEN_FRAMES: u64 = 3600;
/// How long the frame rate is averaged over.
const MEASURE: Duration = Duration::from_millis(500);

/// What a surface says when asked for an image to draw on.
pub(crate) enum Answer<Image> {
    Fine(Image),
    /// Usable, but it would do better if configured again.
    Suboptimal(Image),
    /// None for now: a timeout, or a window that is covered.
    Skip,
    Outdated,
    Lost,
}

/// A window's pixels.
pub(crate) trait Surface {
    type Image;

    /// The longest side that it can have.
    fn max_side(&self) -> u32;
    /// Sets its size, or says why it could not.
    fn configure(&mut self, size: UVec2) -> Result<(), String>;
    /// Replaces a lost surface with one that has yet to be configured.
    fn recreate(&mut self) -> Result<(), String>;
    /// Stops all use of the GPU, for a suspension. Says whether that has cost the surface, which is
    /// then recreated before it is next drawn on.
    fn release(&mut self) -> bool {
        false
    }
    /// Why the device that draws on it is lost, if it is.
    fn device_loss(&self) -> Option<&str>;
    /// Replaces a lost device and its renderer, on a surface that has just been recreated.
    fn replace_device(&mut self) -> Result<(), String>;
    /// May wait for the display. It fails if the whole GPU has.
    fn acquire(&mut self) -> Result<Answer<Self::Image>, Error>;
    /// Draws and shows a screen of `logical` pixels.
    fn show(
        &mut self,
        image: Self::Image,
        logical: Vec2,
        frame: &Frame,
        alpha: f32,
    ) -> Result<(), Error>;
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    /// And the surface with it.
    DeviceLost,
    Lost,
    Unconfigured,
    Configured(UVec2),
}

pub(crate) struct Painter<S> {
    surface: S,
    link: Arc<Link>,
    filled: Filled,
    state: State,
    losses: u32,
    /// The devices that have been lost in a row, and `frames` when the last was.
    lost_devices: (u32, u64),
    /// Some surfaces always answer that they are suboptimal, so only the first time is heeded.
    suboptimal: bool,
    frames: u64,
    /// When the present measurement of the frame rate began, and `frames` then.
    measuring: Option<(Instant, u64)>,
    /// The window's count, as far as it has been acted on.
    suspensions: u64,
}

impl<S: Surface> Painter<S> {
    pub(crate) fn new(surface: S, link: Arc<Link>) -> Self {
        Self {
            surface,
            link,
            filled: Filled::default(),
            state: State::Unconfigured,
            losses: 0,
            lost_devices: (0, 0),
            suboptimal: false,
            frames: 0,
            measuring: None,
            suspensions: 0,
        }
    }

    /// Draws until the window closes.
    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn run(mut self) -> Result<(), Error> {
        let mut due = Instant::now();
        loop {
            let window = self.link.window();
            self.follow_suspensions(window.suspensions);
            if window.closing {
                return Ok(());
            } else if window.is_hidden() {
                self.measuring = None;
                self.link.painter.wait(None);
            } else if Instant::now() < due {
                self.link.painter.wait(Some(due));
            } else {
                self.turn()?;
                // This paces a display that does not, such as a virtual one. It runs a shade fast
                // and keeps a refresh in hand, so that it never holds back one that does.
                let late = Instant::now().checked_sub(window.refresh).unwrap_or(due);
                due = (due + window.refresh.mul_f32(0.995)).max(late);
            }
        }
    }

    /// Tries to draw one frame.
    pub(crate) fn turn(&mut self) -> Result<(), Error> {
        let window = self.link.window();
        self.follow_suspensions(window.suspensions);
        if window.suspended {
            return Ok(());
        }
        let drawn = self.draw();
        let Some(cause) = self.surface.device_loss().filter(|_| self.state != State::DeviceLost)
        else {
            return drawn;
        };
        // Whatever else went wrong in this turn followed from that.
        let (before, frames_then) = self.lost_devices;
        let count = if self.frames - frames_then < PROVEN_FRAMES { before + 1 } else { 1 };
        if count > MAX_NEW_DEVICES {
            let what = format_args!("the device was lost {count} times in a row ({cause})");
            return Err(crate::gpu::failed(what));
        }
        tracing::warn!(
            "the GPU's device is lost ({cause}). Making new one {count} of {MAX_NEW_DEVICES}."
        );
        (self.state, self.lost_devices) = (State::DeviceLost, (count, self.frames));
        Ok(())
    }

    fn follow_suspensions(&mut self, suspensions: u64) {
        if suspensions == self.suspensions {
            return;
        }
        if self.surface.release() && self.state != State::DeviceLost {
            self.state = State::Lost;
        }
        (self.suspensions, self.losses, self.measuring) = (suspensions, 0, None);
        self.link.note_rest(Side::Painter, suspensions);
    }

    fn draw(&mut self) -> Result<(), Error> {
        if self.filled.at.is_none() {
            self.link.take_newest(&mut self.filled);
        }
        let viewport = self.link.viewport();
        let size = viewport.surface(self.surface.max_side());
        let Some(size) = size.filter(|_| self.filled.at.is_some()) else { return Ok(()) };
        if let Err(cause) = self.prepare(size) {
            return self.lose(&cause);
        }
        let (image, suboptimal) = match self.surface.acquire()? {
            Answer::Fine(image) => (image, false),
            Answer::Suboptimal(image) => (image, true),
            Answer::Skip => return Ok(()),
            Answer::Outdated => {
                self.state = State::Unconfigured;
                return Ok(());
            }
            Answer::Lost => return self.lose("the system took it away"),
        };
        if suboptimal && !self.suboptimal {
            self.state = State::Unconfigured;
        }
        (self.losses, self.suboptimal) = (0, suboptimal);

        // Only now, after any wait for the display, so that what is shown is as new as it can be.
        self.link.take_newest(&mut self.filled);
        let Filled { frame, at } = &self.filled;
        // In a browser the frame was filled for this very refresh, and the clock would only add jitter.
        let at = at.filter(|_| !cfg!(target_family = "wasm"));
        let alpha = frame.alpha_after(at.map_or(Duration::ZERO, |at| at.elapsed()));
        self.link.handle.set_views(frame.views(alpha, viewport.logical()).on_display(size));
        self.surface.show(image, viewport.logical(), frame, alpha)?;
        self.count_frame(Instant::now());
        Ok(())
    }

    fn prepare(&mut self, size: UVec2) -> Result<(), String> {
        if matches!(self.state, State::Lost | State::DeviceLost) {
            self.surface.recreate()?;
        }
        if self.state == State::DeviceLost {
            self.surface.replace_device()?;
            self.state = State::Unconfigured;
        }
        if self.state != State::Configured(size) {
            self.surface.configure(size)?;
            self.state = State::Configured(size);
        }
        Ok(())
    }

    fn lose(&mut self, cause: &str) -> Result<(), Error> {
        tracing::info!("the window's surface is lost: {cause}");
        if self.state != State::DeviceLost {
            self.state = State::Lost;
        }
        self.losses += 1;
        if self.losses < MAX_LOSSES {
            return Ok(());
        }
        Err(crate::gpu::failed(format_args!("the window's surface cannot be restored: {cause}")))
    }

    fn count_frame(&mut self, now: Instant) {
        self.frames += 1;
        let (since, frames_then) = *self.measuring.get_or_insert((now, self.frames));
        let mut rate = self.link.frame_rate.lock();
        let mut per_second = rate.map(|rate| rate.per_second);
        if now - since >= MEASURE {
            per_second = Some((self.frames - frames_then) as f32 / (now - since).as_secs_f32());
            self.measuring = Some((now, self.frames));
        }
        *rate = per_second.map(|per_second| FrameRate { per_second, frames: self.frames });
    }
}
