//! One run of one contender. Each has a process of its own, since the peers own their main loops.

use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs};

use crate::{HEIGHT, WARM_UP, WIDTH};

/// Tells a child which contender and scene it is.
const JOB: &str = "DRAWING_JOB";

/// What a contender hands in.
#[derive(Default)]
pub struct Run {
    /// The engine's own CPU time, and the time of the whole frame.
    pub frames: Vec<(Duration, Duration)>,
    /// Of the last frame, if they are known.
    pub draw_calls: Option<u32>,
    /// The last frame, as RGBA from the top.
    pub pixels: Vec<u8>,
}

/// The medians of a run.
pub struct Report {
    /// The engine's own time.
    pub cpu_ms: f64,
    /// Until the GPU has finished.
    pub frame_ms: f64,
    /// NaN where it is not known, as is the next.
    pub draw_calls: f64,
    /// Of the whole process, a software rasteriser included.
    pub peak_mb: f64,
    /// The last frame.
    pub pixels: Vec<u8>,
}

/// The contender and the scene, if this process is a child.
pub fn job<S: Copy>(scenes: &[S], name_of: fn(&S) -> &str) -> Option<(String, S)> {
    let job = env::var(JOB).ok()?;
    let (contender, name) = job.split_once(' ')?;
    Some((contender.into(), *scenes.iter().find(|scene| name_of(scene) == name)?))
}

/// Ends a child's output with its pixels and four figures.
pub fn hand_in(run: Run) {
    let median = |pick: fn(&(Duration, Duration)) -> Duration| {
        let mut times: Vec<_> = run.frames[WARM_UP..].iter().map(pick).collect();
        times.sort();
        times[times.len() / 2].as_secs_f64() * 1e3
    };
    let draw_calls = run.draw_calls.map_or(f64::NAN, f64::from);
    let figures = [median(|it| it.0), median(|it| it.1), draw_calls, peak_mb().unwrap_or(f64::NAN)];
    let bytes = [&run.pixels, figures.map(f64::to_le_bytes).as_flattened()].concat();
    let mut output = std::io::stdout();
    output.write_all(&bytes).and_then(|()| output.flush()).expect("the parent has gone");
}

fn peak_mb() -> Option<f64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes = status.split_once("VmHWM:")?.1.split_whitespace().next()?;
    Some(kilobytes.parse::<f64>().ok()? / 1024.0)
}

/// Has a child make one run.
pub fn measure(contender: &str, scene: &str) -> Report {
    let output = Command::new(env::current_exe().expect("the suite's own path"))
        .env(JOB, format!("{contender} {scene}"))
        .stderr(Stdio::inherit())
        .output()
        .expect("the suite could not start itself");
    let picture = (WIDTH * HEIGHT * 4) as usize;
    let start = output.stdout.len().checked_sub(picture + 32).filter(|_| output.status.success());
    let start = start.unwrap_or_else(|| panic!("{contender} failed on the {scene} scene"));
    let (pixels, figures) = output.stdout[start..].split_at(picture);
    let [cpu_ms, frame_ms, draw_calls, peak_mb] =
        std::array::from_fn(|index| f64::from_le_bytes(figures.as_chunks().0[index]));
    Report { cpu_ms, frame_ms, draw_calls, peak_mb, pixels: pixels.to_vec() }
}

/// The mean difference of red, green and blue, in levels of 255.
pub fn difference(a: &[u8], b: &[u8]) -> f64 {
    let pixels = a.as_chunks::<4>().0.iter().zip(b.as_chunks::<4>().0);
    let count = pixels.len() * 3;
    let levels = pixels.flat_map(|(a, b)| (0..3).map(|channel| a[channel].abs_diff(b[channel])));
    levels.map(f64::from).sum::<f64>() / count as f64
}
