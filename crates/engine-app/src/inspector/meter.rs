//! Times ticks, frames and each system in them.

use std::sync::Arc;
use std::time::Duration;

use engine_core::{Frame, Lap};
use parking_lot::Mutex;

use crate::clock::Instant;

/// The samples in a graph.
pub(super) const SAMPLES: usize = 120;
/// A mean and a peak stand for this many samples, so that they can be read.
const WINDOW: u32 = 30;

/// A time in milliseconds, which is measured again and again.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Reading {
    pub(super) last: f32,
    pub(super) mean: f32,
    pub(super) peak: f32,
    /// Of the window that is being filled.
    sum: f32,
    most: f32,
    count: u32,
    has_filled_one: bool,
}

impl Reading {
    fn add(&mut self, time: f32) {
        (self.last, self.sum, self.most) = (time, self.sum + time, self.most.max(time));
        self.count += 1;
        if self.count == WINDOW || !self.has_filled_one {
            (self.mean, self.peak) = (self.sum / self.count as f32, self.most);
        }
        if self.count == WINDOW {
            (self.sum, self.most, self.count, self.has_filled_one) = (0.0, 0.0, 0, true);
        }
    }
}

#[derive(Clone)]
pub(super) struct Graph {
    pub(super) reading: Reading,
    ring: [f32; SAMPLES],
    count: usize,
}

impl Default for Graph {
    fn default() -> Self {
        Self { reading: Reading::default(), ring: [0.0; SAMPLES], count: 0 }
    }
}

impl Graph {
    fn add(&mut self, time: Duration) {
        self.reading.add(milliseconds(time));
        self.ring[self.count % SAMPLES] = milliseconds(time);
        self.count += 1;
    }

    pub(super) fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// The newest first.
    pub(super) fn samples(&self) -> impl Iterator<Item = f32> + '_ {
        (0..self.count).rev().take(SAMPLES).map(|number| self.ring[number % SAMPLES])
    }
}

/// All the systems of one name.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub(super) name: &'static str,
    pub(super) reading: Reading,
    so_far: Duration,
}

/// Ticks, or the filling of frames.
#[derive(Clone)]
pub(super) struct Rounds {
    pub(super) whole: Graph,
    /// In the order in which they first ran.
    pub(super) rows: Vec<Row>,
    /// Where the next system's row most likely is.
    next: usize,
}

impl Default for Rounds {
    fn default() -> Self {
        Self { whole: Graph::default(), rows: Vec::with_capacity(256), next: 0 }
    }
}

impl Rounds {
    fn add(&mut self, name: &'static str, time: Duration) {
        let mut places = (self.next..self.rows.len()).chain(0..self.next);
        let place = places.find(|&place| self.rows[place].name == name).unwrap_or_else(|| {
            self.rows.push(Row { name, reading: Reading::default(), so_far: Duration::ZERO });
            self.rows.len() - 1
        });
        self.rows[place].so_far += time;
        self.next = place + 1;
    }

    fn end(&mut self, time: Duration) {
        self.whole.add(time);
        self.next = 0;
        for row in &mut self.rows {
            row.reading.add(milliseconds(std::mem::take(&mut row.so_far)));
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct Meter {
    pub(super) ticks: Rounds,
    pub(super) presents: Rounds,
    /// From the start of one drawing to that of the next.
    pub(super) frames: Graph,
    /// The processor's share of drawing.
    pub(super) draws: Graph,
    pub(super) stats: Option<crate::gpu::Stats>,
    /// When the round began, and its last lap.
    round: Option<(Instant, Instant)>,
    last_draw: Option<Instant>,
}

impl Meter {
    pub(super) fn lap(&mut self, lap: Lap, now: Instant) {
        let (began, last) = self.round.unwrap_or((now, now));
        self.round = Some((began, now));
        match lap {
            Lap::TickBegan | Lap::FrameBegan => self.round = Some((now, now)),
            Lap::Ran(name) => self.ticks.add(name, now - last),
            Lap::Presented(name) => self.presents.add(name, now - last),
            Lap::TickEnded => self.ticks.end(now - began),
            Lap::FrameEnded => self.presents.end(now - began),
            _ => {}
        }
    }
}

/// A layer that leads from a frame back to the meter, for whichever thread draws it.
#[derive(Default)]
pub(super) struct Lead(pub(super) Option<Arc<Mutex<Meter>>>);

/// Called when a frame has been drawn, from the moment `began`.
pub(crate) fn note_drawn(frame: &Frame, stats: crate::gpu::Stats, began: Instant) {
    let Some(Lead(Some(meter))) = frame.layer() else { return };
    let (time, mut meter) = (began.elapsed(), meter.lock());
    meter.draws.add(time);
    meter.stats = Some(stats);
    if let Some(last) = meter.last_draw.replace(began) {
        meter.frames.add(began - last);
    }
}

fn milliseconds(time: Duration) -> f32 {
    time.as_secs_f32() * 1000.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_system_is_charged_the_time_since_the_lap_before_it() {
        let (mut meter, start) = (Meter::default(), Instant::now());
        for tick in 0..u64::from(WINDOW) {
            let slow = if tick == 7 { 60 } else { 0 };
            let laps = [
                (Lap::TickBegan, 0),
                (Lap::Ran("steer"), 1),
                (Lap::Ran("collide"), 5 + slow),
                (Lap::Ran("steer"), 7 + slow),
                (Lap::TickEnded, 8 + slow),
            ];
            for (lap, at) in laps {
                meter.lap(lap, start + Duration::from_millis(100 * tick + at));
            }
        }
        let round = |it: Reading| [it.last, it.mean, it.peak].map(f32::round);
        let rows = meter.ticks.rows.iter().map(|row| (row.name, round(row.reading)));
        assert_eq!(Vec::from_iter(rows), [("steer", [3.0; 3]), ("collide", [4.0, 6.0, 64.0])]);
        assert_eq!(round(meter.ticks.whole.reading), [8.0, 10.0, 68.0]);
        assert_eq!(meter.ticks.whole.samples().position(|it| it > 60.0), Some(29 - 7));
        assert!(meter.presents.whole.is_empty());
    }
}
