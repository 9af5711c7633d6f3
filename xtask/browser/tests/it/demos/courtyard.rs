//! The 3D renderer, a glTF file and Rapier, on both of a browser's back ends.

use browser_tests::{Backend, Patch, Picture, Visit};

use super::{RECORD, replay_natively};

/// The pixels below the sky whose red, green and blue pass a test, if there are enough of them.
fn patch(picture: &Picture, is_it: fn([f32; 3]) -> bool) -> Option<Patch> {
    let channels = |color: u32| [16, 8, 0].map(|shift| (color >> shift & 255) as f32);
    picture.select(|[_, y], color| y > 90.0 && is_it(channels(color))).filter(|it| it.count > 15)
}

fn play(backend: Backend) {
    let page = Visit::game("courtyard")
        .flags(RECORD)
        .backend(backend)
        .size([400, 225])
        .hold_clock()
        .open();
    page.assert_backend(backend);
    // The keeper's coat is a texture inside the model, on a skin.
    let coat = |picture: &Picture| patch(picture, |[r, g, _]| r > 120.0 && r > 2.3 * g);
    let mosaic = |picture: &Picture| patch(picture, |[r, g, b]| b > 110.0 && g > 1.9 * r);
    let keeper = page.until("the keeper is drawn", || {
        page.step(1);
        coat(&page.picture())
    });
    assert!((keeper.center[0] - 200.0).abs() < 6.0, "the keeper is at {keeper:?}");
    let far = mosaic(&page.picture()).expect("the mosaic is drawn");
    // Only the sky's light reaches the ground on his left.
    let shade = page.picture().select(|[x, y], color| {
        (150.0..190.0).contains(&x)
            && y > keeper.max[1]
            && color >> 16 < 110
            && color & 255 > (color >> 16) + 15
    });
    assert!(shade.is_some_and(|it| it.count > 20), "he casts no shadow");

    // Left, to behind the nearest crate, and then on with it to the mosaic.
    for (key, frames) in [("KeyA", 2), ("KeyW", 12)] {
        page.key_down(key);
        page.step_by(frames, 100.0);
        page.key_up(key);
    }
    page.press("Space");
    page.step_by(3, 100.0);
    let near = mosaic(&page.picture()).expect("the mosaic is drawn");
    assert!(
        near.count > far.count * 3 / 2,
        "the camera has not followed: {far:?}, and then {near:?}"
    );

    let end = replay_natively(&page, "courtyard");
    assert_eq!(end["courtyard.tally"]["home"], 1, "{}", end["courtyard.tally"]);
}

#[test]
#[ignore = "needs a browser"]
fn on_webgl2_the_keeper_pushes_a_crate_home_and_the_run_replays_natively() {
    play(Backend::WebGl2);
}

#[test]
#[ignore = "needs a browser"]
fn on_webgpu_too() {
    play(Backend::WebGpu);
}
