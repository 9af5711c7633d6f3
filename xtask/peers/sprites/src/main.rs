//! Suite `sprites`: 100,000 moving, blended 16 px sprites at 1280×720, without multisampling.

#[cfg(feature = "bevy")]
mod bevy_side;
mod ours;
mod quad;
mod scene;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::env;
use std::process::{Command, ExitCode};

use drawing::{difference, hand_in};
use harness::{Case, OURS, Sample, Suite};
use scene::{MIXED, PLAIN, RESTLESS, Scene, TENFOLD};

const MACROQUAD: &str = "macroquad";
const BEVY: &str = "bevy";
/// Ours through the driver that macroquad uses, and not through wgpu's first choice.
const OURS_ON_GL: &str = "ours_on_gl";

struct Row {
    name: &'static str,
    scene: Scene,
    whole_frame: bool,
    must: Option<f64>,
    note: &'static str,
}

const CPU: Row = Row {
    name: "cpu",
    scene: PLAIN,
    whole_frame: false,
    must: Some(3.0),
    note: "Ours: tick, pack, upload and submit. macroquad: move and draw, before its flush.",
};

const ROWS: [Row; 5] = [
    CPU,
    Row {
        name: "cpu_mixed",
        scene: MIXED,
        note: "8 images, random z, rotation and tint. macroquad's list is sorted once, untimed.",
        ..CPU
    },
    Row {
        name: "cpu_resort",
        scene: RESTLESS,
        must: None,
        note: "As cpu_mixed, but every z changes in every frame, so both sides sort.",
        ..CPU
    },
    Row {
        name: "frame",
        whole_frame: true,
        must: Some(0.9),
        note: "Until the GPU has finished. Without a real one this mostly times the rasteriser.",
        ..CPU
    },
    Row { name: "cpu_10x", scene: TENFOLD, must: None, note: "As cpu, with 1,000,000.", ..CPU },
];

fn main() -> ExitCode {
    if let Some((contender, scene)) = drawing::job(&scene::ALL, |scene| scene.name) {
        match contender.as_str() {
            MACROQUAD => quad::run(scene, hand_in),
            #[cfg(feature = "bevy")]
            BEVY => hand_in(bevy_side::run(scene)),
            OURS_ON_GL => hand_in(ours::run(scene, Some(wgpu::Backends::GL))),
            _ => hand_in(ours::run(scene, None)),
        }
        return ExitCode::SUCCESS;
    }
    let suite = Suite::from_args(&[("--bevy", "Measure Bevy too, which is slow to build")]);
    if suite.flag("--bevy") && !cfg!(feature = "bevy") {
        eprintln!("error: this build has no Bevy. Run `cargo xtask bench sprites --bevy`.");
        return ExitCode::FAILURE;
    }
    if cfg!(target_os = "linux") && env::var_os("DISPLAY").is_none_or(|name| name.is_empty()) {
        return on_virtual_display();
    }
    for row in ROWS.iter().filter(|row| suite.wants(row.name)) {
        compare(&suite, row);
    }
    suite.finish()
}

fn compare(suite: &Suite, row: &Row) {
    let pictures = &RefCell::new(BTreeMap::new());
    let contender = |name: &'static str| {
        move || {
            let report = drawing::measure(name, row.scene.name);
            let cost = if row.whole_frame { report.frame_ms } else { report.cpu_ms };
            let mut figures = vec![("draw_calls", report.draw_calls), ("peak_mb", report.peak_mb)];
            let mut pictures = pictures.borrow_mut();
            if let Some(ours) = pictures.get(OURS).filter(|_| name != OURS) {
                figures.push(("pixel_error", difference(&report.pixels, Vec::as_slice(ours))));
            }
            pictures.insert(name, report.pixels);
            figures.retain(|(_, value)| value.is_finite());
            figures
                .iter()
                .fold(Sample::new(cost), |sample, &(key, value)| sample.quality(key, value))
        }
    };
    let mut case = Case::new(row.name, "ms").note(row.note);
    let peers: &[_] = if suite.flag("--bevy") { &[MACROQUAD, BEVY] } else { &[MACROQUAD] };
    // Ours comes first, so that there is always a picture to compare a peer's with.
    case = peers
        .iter()
        .fold(case.ours(contender(OURS)), |case, name| case.peer(name, contender(name)));
    if row.whole_frame && cfg!(target_os = "linux") {
        case = case.reference(OURS_ON_GL, contender(OURS_ON_GL));
    }
    if let Some(must) = row.must {
        case = case.must(must);
    }
    if row.scene == TENFOLD {
        case = case.runs(3);
    }
    let outcome = suite.run(case);

    let name = row.name;
    for peer in peers {
        let error = outcome.quality(peer, "pixel_error").unwrap_or(f64::INFINITY);
        suite.check(error < 1.5, format!("{name}: our picture is {error:.2} levels from {peer}'s"));
    }
    // Shifted by a pixel, a picture of sprites is far from itself, and a blank one is not.
    let ours = &pictures.borrow()[OURS];
    suite.check(difference(ours, &ours[4..]) > 3.0, format!("{name}: our picture has no detail"));
    let calls = outcome.quality(OURS, "draw_calls");
    suite.check(calls == Some(1.0), format!("{name}: we took {calls:?} draw calls, not one"));
}

/// macroquad cannot start without a window.
fn on_virtual_display() -> ExitCode {
    let mut xvfb = Command::new("xvfb-run");
    xvfb.args(["--auto-servernum", "--server-args=-screen 0 1280x720x24 -noreset"]);
    match xvfb.args(env::current_exe()).args(env::args_os().skip(1)).status() {
        Ok(status) if status.success() => return ExitCode::SUCCESS,
        Ok(_) => {}
        Err(error) => {
            eprintln!("error: no display, and xvfb-run did not start: {error}. Install xvfb.")
        }
    }
    ExitCode::FAILURE
}
