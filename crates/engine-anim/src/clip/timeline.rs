//! A clip in whole ticks, and how a place in it advances.

use engine_core::{Clip, ClipDirection};

use crate::ticks::{self, TICK};

/// How far a clip has come.
///
/// A tick shows the frame in which its last instant lies. So a frame of six ticks shows for six,
/// and what is shown changes only when time passes.
#[derive(Clone, Copy)]
pub(super) struct Place {
    /// How often it has gone round.
    pub(super) round: u32,
    pub(super) frame: u32,
    /// How long that frame has shown, in fixed point.
    pub(super) elapsed: u64,
}

/// What happened on the way from one place to the next.
#[derive(Default)]
pub(super) struct Passed {
    pub(super) loops: u32,
    pub(super) finished: bool,
}

/// A frame's turn. Its times are in fixed point, from the start of a round.
struct Turn {
    frame: u32,
    start: u64,
    end: u64,
}

pub(super) struct Timeline {
    /// A round. For a ping-pong that is there and back, and one more turn follows it: the first
    /// frame again, on which an even number of passes ends.
    turns: Vec<Turn>,
    period: u64,
    /// Where it ends if it does not loop: in which round, and after which turn.
    last: (u32, usize),
    loops: bool,
}

impl Timeline {
    pub(super) fn new(clip: &Clip, rate: u32) -> Self {
        use ClipDirection::{PingPong, PingPongReverse, Reverse};
        let count = clip.frames.len();
        let mut order: Vec<usize> = (0..count).collect();
        if matches!(clip.direction, Reverse | PingPongReverse) {
            order.reverse();
        }
        let bounces = count > 1 && matches!(clip.direction, PingPong | PingPongReverse);
        if bounces {
            order.extend_from_within(1..count - 1);
            order[count..].reverse();
        }
        let ends = whole_ticks(order.iter().map(|&at| clip.durations_ms[at]), rate);
        let mut turns: Vec<Turn> = Vec::with_capacity(order.len() + 1);
        let mut period = 0;
        for (at, end) in order.into_iter().zip(ends) {
            turns.push(Turn { frame: clip.frames[at], start: period, end: end * TICK });
            period = end * TICK;
        }
        let last = if bounces {
            turns.push(Turn { frame: turns[0].frame, start: period, end: period + turns[0].end });
            let passes = clip.repeat.unwrap_or(2);
            ((passes - 1) / 2, if passes % 2 == 1 { count - 1 } else { turns.len() - 1 })
        } else {
            (clip.repeat.unwrap_or(1) - 1, count - 1)
        };
        Self { turns, period, last, loops: clip.repeat.is_none() }
    }

    /// Brings a place within this timeline, which may not be the one that it was reached in, and
    /// gives the frame of the atlas that is there.
    #[inline]
    pub(super) fn settle(&self, place: &mut Place) -> u32 {
        place.frame = place.frame.min(self.turns.len() as u32 - 1);
        self.turns[place.frame as usize].frame
    }

    /// Lets `step` pass, which is above zero, at a cost that does not depend on its size.
    #[inline]
    pub(super) fn advance(&self, place: &mut Place, step: u64, looping: Option<bool>) -> Passed {
        self.settle(place);
        let turn = &self.turns[place.frame as usize];
        let length = turn.end - turn.start;
        let elapsed = place.elapsed.min(length).saturating_add(step);
        if elapsed < length {
            place.elapsed = elapsed;
            return Passed::default();
        }
        self.go_to(place, turn.start.saturating_add(elapsed), looping.unwrap_or(self.loops))
    }

    fn go_to(&self, place: &mut Place, mut time: u64, looping: bool) -> Passed {
        let (last_round, last_turn) = self.last;
        let rounds_left =
            if looping { u64::MAX } else { last_round.saturating_sub(place.round).into() };
        let rounds = if time > self.period { rounds_left.min((time - 1) / self.period) } else { 0 };
        time -= rounds * self.period;
        let end = self.turns[last_turn].end;
        let finished = !looping && rounds == rounds_left && time >= end;
        let time = if finished { end } else { time };

        let loops = u32::try_from(rounds).unwrap_or(u32::MAX);
        let frame = self.turns.partition_point(|turn| turn.end < time);
        let elapsed = time - self.turns[frame].start;
        *place = Place { round: place.round.saturating_add(loops), frame: frame as u32, elapsed };
        Passed { loops, finished }
    }
}

/// The tick at which each frame ends. It is the running total that is rounded, so errors do not add
/// up. A frame that would get no tick takes one from its neighbours, while they have any to spare.
fn whole_ticks(milliseconds: impl Iterator<Item = f32>, rate: u32) -> Vec<u64> {
    let mut total = 0.0;
    let mut ends: Vec<u64> = milliseconds
        .map(|duration| {
            total += f64::from(duration);
            ticks::whole(total / 1000.0, rate)
        })
        .collect();
    let count = ends.len() as u64;
    let length = ends.last().map_or(0, |&end| end.max(count));
    let mut previous = 0;
    for (end, frames_after) in ends.iter_mut().zip((0..count).rev()) {
        *end = (*end).clamp(previous + 1, length - frames_after);
        previous = *end;
    }
    ends
}
