//! From a height function to the few points that follow it closely.

use std::fmt::Display;

use engine_core::{Vec2, vec2};

use super::TerrainError;
use crate::limits;

/// The function is probed this many times a pixel.
const PROBES: f32 = 8.0;
/// How far the surface may be above or below a probe, in pixels.
const TOLERANCE: f64 = 0.05;
/// Each step of the search for a tip halves its range, and an `f32` runs out of bits by then.
const TIP_STEPS: usize = 24;

#[derive(Clone, Copy)]
struct Probe {
    x: f32,
    height: f32,
    /// Whether it must be one of the points.
    is_kept: bool,
}

type Height<'a> = &'a mut dyn FnMut(f32) -> f32;

/// Points from left to right, with y down.
pub(super) fn sample(width: f32, peaks: &[f32], height: Height) -> Result<Vec<Vec2>, TerrainError> {
    limits::CURVE_WIDTH.check("the width", width).map_err(refuse)?;
    if let Some(x) = peaks.iter().find(|x| !(0.0..=width).contains(*x)) {
        return Err(refuse(format_args!(
            "a peak is at x = {x:?}, and must be from 0 to the width, {width:?}."
        )));
    }
    let even = (0..(width * PROBES).ceil() as u32).map(|n| n as f32 / PROBES).chain([width]);
    let mut probes = even.map(|x| probe(x, height)).collect::<Result<Vec<_>, _>>()?;
    for n in 1..probes.len() - 1 {
        let around = [probes[n - 1], probes[n], probes[n + 1]];
        let [rise, fall] = [0, 2].map(|side| around[1].height - around[side].height);
        let turns = rise != 0.0 && rise * fall >= 0.0;
        if turns && f64::from(rise.abs().max(fall.abs())) > TOLERANCE {
            probes.push(find_tip(around, rise.signum(), height)?);
        }
    }
    for &x in peaks {
        probes.push(Probe { is_kept: true, ..probe(x, height)? });
    }
    probes.sort_by(|a, b| a.x.total_cmp(&b.x).then(b.is_kept.cmp(&a.is_kept)));
    probes.dedup_by_key(|probe| probe.x);
    let higher = |a: usize, b: usize| if probes[b].height > probes[a].height { b } else { a };
    let highest = (0..probes.len()).fold(0, higher);
    probes[highest].is_kept = true;
    Ok(thin(&probes))
}

fn refuse(cause: impl Display) -> TerrainError {
    TerrainError::new("the curve", cause)
}

fn probe(x: f32, height: Height) -> Result<Probe, TerrainError> {
    let height = height(x);
    let checked = limits::OFFSET.check("the height", height);
    checked.map_err(|error| refuse(format_args!("at x = {x:?} {error}")))?;
    Ok(Probe { x, height, is_kept: false })
}

/// Closes in on the top of a peak, or with a `sign` of -1 the bottom of a dip, from three probes
/// whose middle one is nearest to it.
fn find_tip(around: [Probe; 3], sign: f32, height: Height) -> Result<Probe, TerrainError> {
    let [mut left, mut best, mut right] = around;
    for _ in 0..TIP_STEPS {
        let before = probe(left.x.midpoint(best.x), height)?;
        let after = probe(best.x.midpoint(right.x), height)?;
        let gain = |probe: Probe| (probe.height - best.height) * sign;
        [left, best, right] = if gain(before) > gain(after).max(0.0) {
            [left, before, best]
        } else if gain(after) > 0.0 {
            [best, after, right]
        } else {
            [before, best, after]
        };
    }
    Ok(best)
}

/// Makes each edge as long as it can be while it passes every probe within the tolerance. Each
/// probe narrows the range of slopes that an edge from the last point may have.
fn thin(probes: &[Probe]) -> Vec<Vec2> {
    let point = |probe: Probe| vec2(probe.x, 0.0 - probe.height);
    let slope = |from: Probe, to: Probe, lift: f64| {
        (f64::from(to.height) + lift - f64::from(from.height))
            / (f64::from(to.x) - f64::from(from.x))
    };
    let (mut start, mut slopes) = (probes[0], f64::MIN..=f64::MAX);
    let mut points = vec![point(start)];
    for pair in probes[1..].windows(2) {
        let [here, next] = [pair[0], pair[1]];
        let [least, most] = [-TOLERANCE, TOLERANCE].map(|lift| slope(start, here, lift));
        slopes = least.max(*slopes.start())..=most.min(*slopes.end());
        if here.is_kept || !slopes.contains(&slope(start, next, 0.0)) {
            (start, slopes) = (here, f64::MIN..=f64::MAX);
            points.push(point(here));
        }
    }
    points.extend(probes.last().copied().map(point));
    points
}
