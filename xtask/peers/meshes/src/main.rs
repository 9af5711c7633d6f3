//! Suite `meshes`: 10,000 lit cubes that move and turn, all in view at 1280×720.

#[cfg(feature = "bevy")]
mod bevy_side;
mod ours;
mod scene;

use std::cell::RefCell;
use std::process::ExitCode;

use drawing::{difference, hand_in};
use harness::{Case, OURS, Sample, Suite};
use scene::{PLAIN, RICH, Scene, TENFOLD};

/// As it comes; with culling left to the GPU; and with no indirect drawing. The best one counts.
const BEVY: &str = "bevy";
const BEVY_GPU_CULLING: &str = "bevy_gpu_culling";
const BEVY_DIRECT: &str = "bevy_direct";

/// A name, the scene, whether the whole frame is timed, the ratio that it must reach, and a note.
const ROWS: [(&str, Scene, bool, Option<f64>, &str); 5] = [
    ("meshes_cpu", PLAIN, false, Some(3.0), "Tick, pack, cull, upload and submit."),
    ("meshes_cpu_rich", RICH, false, None, "With the sun's shadows, and four samples a pixel."),
    ("meshes_frame", PLAIN, true, Some(1.0), "Until the GPU has finished."),
    ("meshes_frame_rich", RICH, true, Some(1.0), "The same, with shadows and samples."),
    ("meshes_cpu_10x", TENFOLD, false, None, "As meshes_cpu, with 100,000."),
];

fn main() -> ExitCode {
    if let Some((contender, scene)) = drawing::job(&scene::ALL, |scene| scene.name) {
        hand_in(match contender.as_str() {
            #[cfg(feature = "bevy")]
            way if way != OURS => bevy_side::run(scene, way),
            _ => ours::run(scene),
        });
        return ExitCode::SUCCESS;
    }
    let suite = Suite::from_args(&[("--alone", "Leave out Bevy, which is slow to build")]);
    if !suite.flag("--alone") && !cfg!(feature = "bevy") {
        eprintln!("error: this build has no Bevy. Run `cargo xtask bench meshes`, or add --alone.");
        return ExitCode::FAILURE;
    }
    let peers: &[_] =
        if suite.flag("--alone") { &[] } else { &[BEVY, BEVY_GPU_CULLING, BEVY_DIRECT] };
    for (name, scene, is_whole, must, note) in ROWS.into_iter().filter(|row| suite.wants(row.0)) {
        let picture = &RefCell::new(Vec::new());
        let contender = |name: &'static str| {
            move || {
                let report = drawing::measure(name, scene.name);
                let sample = Sample::new(if is_whole { report.frame_ms } else { report.cpu_ms });
                let sample = sample.quality("peak_mb", report.peak_mb);
                if name != OURS {
                    return sample
                        .quality("pixel_error", difference(&report.pixels, &picture.borrow()));
                }
                picture.replace(report.pixels);
                sample.quality("draw_calls", report.draw_calls)
            }
        };
        // Ours comes first, so that there is always a picture to compare a peer's with.
        let case = Case::new(name, "ms").note(note).ours(contender(OURS));
        let case = peers.iter().fold(case, |case, peer| case.peer(peer, contender(peer)));
        let case = must.filter(|_| !peers.is_empty()).into_iter().fold(case, Case::must);
        let outcome = suite.run(if scene == TENFOLD { case.runs(3) } else { case });

        // The two light a little differently, but far less so than a shift of two pixels shows.
        let shifted = difference(&picture.borrow(), &picture.borrow()[8..]);
        suite.check(shifted > 3.0, format!("{name}: our picture has no detail"));
        for peer in peers {
            let error = outcome.quality(peer, "pixel_error").unwrap_or(f64::INFINITY);
            suite.check(
                error < shifted / 3.0,
                format!("{name}: our picture is {error:.2} levels from {peer}'s"),
            );
        }
        let (calls, passes) =
            (outcome.quality(OURS, "draw_calls"), if scene.rich { 2.0 } else { 1.0 });
        suite.check(
            calls == Some(passes),
            format!("{name}: we took {calls:?} draw calls, not one a pass"),
        );
    }
    suite.finish()
}
