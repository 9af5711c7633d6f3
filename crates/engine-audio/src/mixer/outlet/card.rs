//! The sound card, and the two threads that serve it: one keeps it open, and one decodes.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{BufferSize, Device, ErrorKind, FromSample, SampleFormat, SizedSample, StreamConfig};
use kira::backend::Renderer;
use parking_lot::Mutex;

use super::Outlet;
use super::tracks::Tracks;
use crate::mixer::console::{Console, Hearing};
use crate::mixer::worker::{Job, Worker};

/// The frames that the card is asked to take at a time: 11 ms at 48 kHz.
const PERIOD: u32 = 512;
/// How often streams are topped up.
const TOP_UP: Duration = Duration::from_millis(50);
/// How often a missing device is looked for.
const RETRY: Duration = Duration::from_secs(1);
/// How long the device stays open after a suspension begins, for the sound to fade out.
const LINGER: Duration = Duration::from_millis(100);

pub(in crate::mixer) struct Card {
    tracks: Tracks,
    /// Until the threads are started.
    unstarted: Option<(Keeper, Receiver<Job>)>,
    hearing: Arc<Mutex<Hearing>>,
    jobs: Sender<Job>,
    news: Sender<News>,
}

enum News {
    Failed(cpal::Error),
    Suspended(bool),
    Closed,
}

impl Card {
    pub(in crate::mixer) fn new(console: &Console) -> Self {
        let (tracks, renderer) = Tracks::new(48_000, console);
        let ((jobs, inbox), (news, heard)) = (mpsc::channel(), mpsc::channel());
        let hearing = Arc::new(Mutex::new(Hearing::Soon));
        let keeper = Keeper {
            renderer: Arc::new(Mutex::new(renderer)),
            hearing: Arc::clone(&hearing),
            news: news.clone(),
            heard,
            is_suspended: false,
        };
        Self { tracks, unstarted: Some((keeper, inbox)), hearing, jobs, news }
    }

    /// Starts the threads, the first time. Opening a device can take long, so nothing waits for it.
    fn open(&mut self) {
        let Some((keeper, inbox)) = self.unstarted.take() else { return };
        let named = |name: &str| thread::Builder::new().name(name.into());
        let decoder = named("sound decoder").spawn(move || decode(&inbox));
        if let Err(cause) = decoder.and_then(|_| named("sound card").spawn(|| keeper.run())) {
            *self.hearing.lock() = Hearing::Off;
            tracing::warn!("there is no sound: a thread could not be started ({cause}).");
        }
    }
}

impl Outlet for Card {
    fn poll(&mut self) -> Hearing {
        *self.hearing.lock()
    }

    fn work(&mut self, console: &mut Console) -> bool {
        if console.has_sound() {
            self.open();
        }
        // It fails only if the thread could not be started, which has been said.
        console.bank.jobs.drain(..).for_each(|job| _ = self.jobs.send(job));
        false
    }

    fn publish(&mut self, console: &Console, is_held: bool) {
        self.tracks.publish(console, is_held);
    }

    /// The stream is closed and not merely paused, since a phone may take the device away meanwhile.
    fn set_suspended(&mut self, is_suspended: bool) {
        _ = self.news.send(News::Suspended(is_suspended));
    }
}

impl Drop for Card {
    fn drop(&mut self) {
        _ = self.news.send(News::Closed);
    }
}

fn decode(inbox: &Receiver<Job>) {
    let mut worker = Worker::default();
    loop {
        let job = match worker.step() {
            true => inbox.recv_timeout(Duration::ZERO),
            false if worker.is_streaming() => inbox.recv_timeout(TOP_UP),
            false => inbox.recv().map_err(RecvTimeoutError::from),
        };
        match job {
            Ok(job) => worker.add(job),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return,
        }
    }
}

struct Keeper {
    /// Locked here only while there is no stream, so the card's thread never finds it taken.
    renderer: Arc<Mutex<Renderer>>,
    hearing: Arc<Mutex<Hearing>>,
    news: Sender<News>,
    heard: Receiver<News>,
    is_suspended: bool,
}

/// The mixer has been dropped.
struct Closed;

impl Keeper {
    #[expect(
        clippy::disallowed_methods,
        clippy::disallowed_types,
        reason = "no game sees this clock"
    )]
    fn run(mut self) -> Result<(), Closed> {
        quiet_alsa();
        let (mut was_open, mut has_warned) = (false, false);
        loop {
            while self.is_suspended {
                *self.hearing.lock() = Hearing::Soon;
                self.wait(Duration::MAX)?;
            }
            let cause = match self.connect() {
                Ok(_stream) => {
                    (*self.hearing.lock(), was_open) = (Hearing::On, true);
                    let opened = std::time::Instant::now();
                    let Some(cause) = self.play()? else { continue };
                    // Windows and Android end the stream when headphones are plugged in. A device
                    // that is really gone is noticed when it cannot be opened.
                    if opened.elapsed() > RETRY {
                        continue;
                    }
                    cause
                }
                Err(cause) => cause,
            };
            *self.hearing.lock() = Hearing::Off;
            // That is how some systems say that another device has become the default.
            let has_moved = was_open && cause.kind() == ErrorKind::StreamInvalidated;
            if !has_moved && !std::mem::replace(&mut has_warned, true) {
                match was_open {
                    true => tracing::warn!(
                        "the sound device was lost ({cause}). Sound comes back when it does."
                    ),
                    false => tracing::warn!(
                        "there is no sound: no sound device could be opened ({cause}). Sound \
                         starts when one is connected."
                    ),
                }
            }
            // ALSA's words pile up until the handler is replaced.
            quiet_alsa();
            self.wait(RETRY)?;
        }
    }

    /// Waits until the stream is to be closed: for a suspension, or else because it has failed.
    fn play(&mut self) -> Result<Option<cpal::Error>, Closed> {
        loop {
            match self.wait(if self.is_suspended { LINGER } else { Duration::MAX })? {
                Some(News::Suspended(_)) => {}
                Some(News::Failed(cause)) if !self.is_suspended => return Ok(Some(cause)),
                _ => return Ok(None),
            }
        }
    }

    fn wait(&mut self, longest: Duration) -> Result<Option<News>, Closed> {
        let news = self.heard.recv_timeout(longest).ok();
        match news {
            Some(News::Closed) => return Err(Closed),
            Some(News::Suspended(is_suspended)) => self.is_suspended = is_suspended,
            _ => {}
        }
        Ok(news)
    }

    fn connect(&self) -> Result<cpal::Stream, cpal::Error> {
        let device = cpal::default_host().default_output_device();
        let device = device.ok_or(ErrorKind::DeviceNotAvailable)?;
        let offered = device.default_output_config()?;
        self.renderer.lock().on_change_sample_rate(offered.sample_rate());
        let build = |buffer_size| {
            let config = StreamConfig { buffer_size, ..offered.config() };
            match offered.sample_format() {
                SampleFormat::I16 => self.build::<i16>(&device, config),
                SampleFormat::U16 => self.build::<u16>(&device, config),
                SampleFormat::I24 => self.build::<cpal::I24>(&device, config),
                SampleFormat::I32 => self.build::<i32>(&device, config),
                SampleFormat::U24 => self.build::<cpal::U24>(&device, config),
                SampleFormat::U32 => self.build::<u32>(&device, config),
                SampleFormat::F64 => self.build::<f64>(&device, config),
                _ => self.build::<f32>(&device, config),
            }
        };
        let stream = build(BufferSize::Fixed(PERIOD)).or_else(|_| build(BufferSize::Default))?;
        stream.play()?;
        Ok(stream)
    }

    fn build<T: SizedSample + FromSample<f32>>(
        &self,
        device: &Device,
        config: StreamConfig,
    ) -> Result<cpal::Stream, cpal::Error> {
        let (renderer, channels) = (Arc::clone(&self.renderer), config.channels);
        let mut mix = vec![0.0; PERIOD as usize * usize::from(channels)];
        let mut is_first = true;
        let fill = move |out: &mut [T], _: &_| {
            if std::mem::take(&mut is_first) {
                quiet_alsa();
            }
            let Some(mut renderer) = renderer.try_lock() else { return out.fill(T::EQUILIBRIUM) };
            for block in out.chunks_mut(mix.len()) {
                renderer.on_start_processing();
                renderer.process(&mut mix[..block.len()], channels);
                for (out, sample) in block.iter_mut().zip(&mix) {
                    // As 24 bits, 1 would wrap round to -1.
                    *out = T::from_sample(sample.min(1.0 - f32::EPSILON));
                }
            }
        };
        // A stream that has failed says so over and over, until it is dropped.
        let mut news = Some(self.news.clone());
        let fail = move |error: cpal::Error| {
            use ErrorKind::{DeviceChanged, RealtimeDenied, Xrun};
            if !matches!(error.kind(), Xrun | DeviceChanged | RealtimeDenied) {
                _ = news.take().map(|news| news.send(News::Failed(error)));
            }
        };
        device.build_output_stream(config, fill, fail, None)
    }
}

/// Keeps ALSA from printing on this thread. It has many lines to say about a missing card.
fn quiet_alsa() {
    #[cfg(target_os = "linux")]
    drop(alsa::Output::local_error_handler());
}
