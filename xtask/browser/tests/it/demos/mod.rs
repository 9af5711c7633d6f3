//! The demos, played as a visitor plays them and judged by their pixels.

mod arena;
mod courtyard;
mod overrun;
mod painter;
mod platformer;

use std::fs;

use browser_tests::{Page, Value, native};

/// The flag that [`replay_natively`] needs.
const RECORD: &str = "--record=run.replay";

/// Ends the run, and has the desktop build play its replay to the same tick and hash. Returns the
/// resources that it ends with.
#[track_caller]
fn replay_natively(page: &Page, demo: &str) -> Value {
    let middle = "(({ x, y, width, height }) => [x + width / 2, y + height / 2])";
    let at = page.eval(&format!("{middle}(window['game-replay'].getBoundingClientRect())"));
    page.click([0, 1].map(|axis| at[axis].as_f64().unwrap() as f32));
    page.step(1);
    let played = page.until_line("hash=");

    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("run.replay"), page.download("run.replay")).unwrap();
    let mut replay = native(demo);
    replay.args(["--headless", "--replay=run.replay", "--save=end.json"]).current_dir(&folder);
    let output = replay.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert_eq!(String::from_utf8_lossy(&output.stdout).trim_end(), played);

    let save = fs::read(folder.path().join("end.json")).unwrap();
    serde_json::from_slice::<Value>(&save).unwrap()["record"]["resources"].take()
}
