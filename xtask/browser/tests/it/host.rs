//! The browser's host: back ends, the canvas, a hidden tab, a lost GPU, and what it tells the player.

use std::time::Duration;

use browser_tests::{Backend, Page, Picture, Visit, json};

/// The probe's marks: the game's bottom right corner, and two corners of the HUD.
const CORNER: u32 = 0xff00ff;
const HUD_TOP_LEFT: u32 = 0x00ffff;
const HUD_BOTTOM_RIGHT: u32 = 0xffff00;
const SWATCH: [f32; 2] = [90.0, 80.0];

fn probe() -> Visit {
    Visit::probe("host").size([240, 180])
}

#[track_caller]
fn plain_picture(page: &Page) -> Picture {
    page.until_picture("the probe is drawn", |it| (it.at(SWATCH) == 0xc08040).then(|| it.clone()))
}

/// Switches on the effects, which leave no colour.
#[track_caller]
fn grey_picture(page: &Page) -> Picture {
    page.press("KeyE");
    page.until_picture("the effects are drawn", |picture| {
        let [_, red, _, blue] = picture.at(SWATCH).to_be_bytes();
        (red.abs_diff(blue) <= 1 && red > 100).then(|| picture.clone())
    })
}

#[track_caller]
fn until_box(page: &Page, color: u32, min: [f32; 2], max: [f32; 2]) -> Picture {
    page.until_picture(&format!("{color:06x} covers {min:?} to {max:?}"), |picture| {
        let found = picture.find(color, 0)?;
        ((found.min, found.max) == (min, max)).then(|| picture.clone())
    })
}

#[test]
#[ignore = "needs a browser"]
fn both_back_ends_draw_the_colours_that_were_asked_for() {
    let [webgl2, webgpu] = Backend::BOTH.map(|backend| {
        let page = probe().backend(backend).open();
        let picture = plain_picture(&page);
        page.assert_backend(backend);
        let expected = [
            ([200.0, 20.0], 0x203040),
            ([30.0, 70.0], 0xc81e1e),
            ([50.0, 70.0], 0x1ec81e),
            ([30.0, 90.0], 0x1e1ec8),
            ([50.0, 90.0], 0x404040),
            // Half white over black, blended in sRGB. In linear light it would be 0xbc.
            ([140.0, 80.0], 0x808080),
        ];
        for (place, color) in expected {
            let found = picture.at(place);
            assert_eq!(found, color, "{found:06x} for {color:06x} at {place:?} on {backend:?}");
        }
        [picture, grey_picture(&page)]
    });
    assert_eq!(webgl2[0].difference(&webgpu[0], 1), None);
    assert_eq!(webgl2[1].difference(&webgpu[1], 2), None, "with post effects");
}

/// A WebGPU with no adapter is what every test on WebGL2 gets.
#[test]
#[ignore = "needs a browser"]
fn webgl2_stands_in_for_a_webgpu_that_is_missing_or_refuses_or_is_not_wanted() {
    let first = probe().backend(Backend::WebGpu).hold_clock().open();
    first.assert_backend(Backend::WebGpu);
    let refuse = "GPUAdapter.prototype.requestDevice = async () => { throw Error('no device') }";
    for visit in [
        probe().script("delete Navigator.prototype.gpu"),
        probe().script(refuse),
        probe().flags("WGPU_BACKEND=gl"),
    ] {
        let page = first.second_tab(visit);
        plain_picture(&page);
        page.assert_backend(Backend::WebGl2);
    }
}

#[test]
#[ignore = "needs a browser"]
fn a_browser_with_neither_back_end_is_told_so() {
    let page = probe().chromium_flag("--disable-webgl2").allow_error("neither").blank();
    page.go();
    page.until_state("failed");
    let message = page.text("#game-message").unwrap();
    assert!(message.contains("neither WebGPU nor WebGL2"), "{message}");
    page.until("the loading indicator goes", || page.text("#game-loading").is_none().then_some(()));
}

#[test]
#[ignore = "needs a browser"]
fn the_canvas_follows_its_container_and_the_pixel_ratio() {
    for backend in Backend::BOTH {
        let page = probe().backend(backend).open();
        let pixels = || page.eval("[game.width, game.height]");
        until_box(&page, CORNER, [220.0, 160.0], [240.0, 180.0]);

        // The window stays as it is.
        page.eval(
            "game.parentElement.style = 'left: 10px; top: 20px; width: 200px; height: 150px'",
        );
        until_box(&page, CORNER, [190.0, 150.0], [210.0, 170.0]);
        page.until("it has the container's pixels", || {
            (pixels() == json!([200, 150])).then_some(())
        });

        page.resize([240, 180], 2.0);
        page.until("it has twice as many", || (pixels() == json!([400, 300])).then_some(()));
        // Stretched pixels would blur its edges. The HUD's mark covers a quarter of it.
        let picture = until_box(&page, CORNER, [190.0, 150.0], [210.0, 170.0]);
        assert_eq!(picture.find(CORNER, 0).unwrap().count, 40 * 40 - 20 * 20);
    }
}

#[test]
#[ignore = "needs a browser"]
fn the_hud_keeps_to_the_safe_area_and_the_game_fills_the_screen() {
    let page = probe().phone().size([200, 320]).safe_area([47, 0, 34, 0]).open();
    until_box(&page, HUD_TOP_LEFT, [0.0, 47.0], [10.0, 57.0]);
    until_box(&page, HUD_BOTTOM_RIGHT, [190.0, 276.0], [200.0, 286.0]);
    until_box(&page, CORNER, [180.0, 300.0], [200.0, 320.0]);

    page.resize([320, 200], 1.0);
    page.set_safe_area([0, 30, 21, 47]);
    until_box(&page, HUD_TOP_LEFT, [47.0, 0.0], [57.0, 10.0]);
    until_box(&page, HUD_BOTTOM_RIGHT, [280.0, 169.0], [290.0, 179.0]);
}

#[test]
#[ignore = "needs a browser"]
fn a_hidden_tab_loses_no_state_and_runs_no_burst_of_ticks() {
    let visit = || probe().flags("--seed=3 --ticks=12").hold_clock();
    let tick = |page: &Page| page.eval("tick").as_u64().unwrap();
    let play_until = |page: &Page, last| {
        page.until(&format!("tick {last} has run"), || {
            let before = tick(page);
            page.step(1);
            assert!(tick(page) <= before + 1, "a frame ran ticks {before} to {}", tick(page));
            (tick(page) == last).then_some(())
        });
    };
    let begin = |page: &Page| {
        // A tick and a half, so that rounding never moves a tick to the next frame.
        page.step_by(1, 25.0);
        play_until(page, 4);
    };
    let turn = |page: &Page| {
        page.resize([180, 240], 1.0);
        page.until_true("innerWidth == 180");
    };

    let undisturbed = visit().open();
    begin(&undisturbed);
    play_until(&undisturbed, 8);
    turn(&undisturbed);
    play_until(&undisturbed, 12);

    let page = undisturbed.second_tab(visit());
    begin(&page);
    // The loop would catch up on a gap this short.
    page.hide();
    page.until_state("suspended");
    page.skip_time(Duration::from_millis(200));
    page.show();
    play_until(&page, 8);

    page.hide();
    page.eval("dispatchEvent(new PageTransitionEvent('pagehide', { persisted: true }))");
    page.skip_time(Duration::from_secs(60));
    page.resize([180, 240], 1.0);
    assert_eq!((page.state().as_str(), tick(&page)), ("suspended", 8));
    page.eval("dispatchEvent(new PageTransitionEvent('pageshow', { persisted: true }))");
    page.show();
    page.until_true("innerWidth == 180");
    play_until(&page, 12);

    assert_eq!(page.until_line("hash="), undisturbed.until_line("hash="));
    until_box(&page, CORNER, [160.0, 220.0], [180.0, 240.0]);
    assert!(!page.console().concat().contains("fell"), "{:?}", page.console());
}

/// The picture is the same again, its image and glyphs included, and it is live.
#[track_caller]
fn assert_recovers(page: &Page, before: &Picture) {
    page.until_line("taken the GPU away");
    page.until_state("running");
    page.until_picture("the picture is back", |picture| (picture == before).then_some(()));
    grey_picture(page);
    page.press("KeyE");
    page.until_picture("the effects are gone", |picture| (picture == before).then_some(()));
}

#[test]
#[ignore = "needs a browser"]
fn a_lost_webgl_context_is_waited_for_and_drawn_on_again() {
    let page = probe().open();
    let before = plain_picture(&page);
    page.eval("loser = game.getContext('webgl2').getExtension('WEBGL_lose_context')");
    page.eval("loser.loseContext()");
    page.until_state("suspended");
    let tick = page.eval("tick");
    page.step(5);
    assert_eq!(page.eval("tick"), tick, "the game went on unseen");
    page.eval("loser.restoreContext()");
    assert_recovers(&page, &before);
}

#[test]
#[ignore = "needs a browser"]
fn a_gpu_that_is_lost_again_and_again_is_given_up_only_if_that_happens_in_view() {
    let page = probe().allow_error("6 times in a row").open();
    page.eval("loser = game.getContext('webgl2').getExtension('WEBGL_lose_context')");
    let lose = || {
        page.eval(
            "new Promise((done) => {
                game.addEventListener('webglcontextlost', () => setTimeout(done), { once: true });
                loser.loseContext();
            })",
        );
    };
    let restore = || {
        page.eval("loser.restoreContext()");
        page.until_state("running");
    };
    for _ in 0..6 {
        page.hide();
        lose();
        page.show();
        restore();
    }
    for _ in 0..4 {
        lose();
        restore();
    }
    lose();
    page.until_state("failed");
    assert!(page.text("#game-message").unwrap().contains("lost 6 times in a row"));
}

#[test]
#[ignore = "needs a browser"]
fn both_back_ends_outlive_a_crash_of_the_browsers_gpu_process() {
    for backend in Backend::BOTH {
        let page = probe().backend(backend).open();
        let before = plain_picture(&page);
        page.call("Browser.crashGpuProcess", json!({}));
        assert_recovers(&page, &before);
        page.assert_backend(backend);
    }
}

#[test]
#[ignore = "needs a browser"]
fn the_loading_indicator_shows_until_the_game_runs() {
    let page = probe().blank();
    page.server().hold(".wasm");
    page.go();
    let is_asked_for = || page.server().requests().iter().any(|name| name.contains(".wasm"));
    page.until("the module is asked for", || is_asked_for().then_some(()));
    assert!(page.text("#game-loading").is_some());
    let is_bright = |_, color| Picture::distance(color, 0xffffff) < 64;
    assert!(page.picture().select(is_bright).is_some(), "it has no words");

    page.server().release(".wasm");
    page.until_started();
    plain_picture(&page);
    assert_eq!((page.text("#game-loading"), page.text("#game-message")), (None, None));
    assert!(page.server().requests().iter().all(|name| !name.starts_with('/')));
}

#[test]
#[ignore = "needs a browser"]
fn a_panic_and_a_bad_flag_are_shown_as_text_and_never_as_html() {
    let assert_shown = |page: &Page, text: &str| {
        page.until_state("failed");
        let message = page.text("#game-message").unwrap();
        assert!(message.contains(text), "{message}");
        let made = "[document.querySelectorAll('img, b').length, 'ran' in window]";
        assert_eq!(page.eval(made), json!([0, false]));
    };
    // A panic ends in a trap, which the browser reports too.
    let page = probe().allow_error("<b>").allow_error("RuntimeError: unreachable").open();
    plain_picture(&page);
    page.press("KeyP");
    assert_shown(&page, "<img src=x onerror='window.ran = 1'> & </div><b>bold</b>");
    assert_eq!(page.picture().find(CORNER, 0), None, "the message is not in front");

    page.go_to("index.html?--mode=host&--seed=%3Cb%3Eseven%3C/b%3E");
    assert_shown(&page, "<b>seven</b>");
}

#[test]
#[ignore = "needs a browser"]
fn tab_leaves_the_game_only_while_escape_is_held() {
    let page = probe().open();
    page.eval(
        "document.body.append(Object.assign(document.createElement('input'), { id: 'next' }))",
    );
    page.press("Escape");
    page.press("Tab");
    assert_eq!(page.eval("document.activeElement.id"), "game");
    page.key_down("Escape");
    page.press("Tab");
    assert_eq!(page.eval("document.activeElement.id"), "next");
}

#[test]
#[ignore = "needs a browser"]
fn a_crash_that_is_no_panic_is_shown_and_a_fault_of_the_pages_own_is_not() {
    let page = probe().allow_error("RangeError").open();
    page.eval(
        "new Promise((done) => {
            addEventListener('error', () => setTimeout(done), { once: true });
            setTimeout(() => { throw new RangeError('of the page') });
        })",
    );
    assert_eq!((page.state().as_str(), page.text("#game-message")), ("running", None));
    page.eval(
        "void (WebGL2RenderingContext.prototype.flush = () => { throw new RangeError('no room') })",
    );
    page.until_state("failed");
    assert!(page.text("#game-message").unwrap().contains("no room"));
}

#[test]
#[ignore = "needs a browser"]
fn a_webgl_context_that_is_lost_as_the_game_starts_is_waited_for() {
    let lose_the_first = "const { getContext } = HTMLCanvasElement.prototype;
        HTMLCanvasElement.prototype.getContext = function (...args) {
            const context = getContext.apply(this, args);
            if (context && !window.loser) {
                window.loser = context.getExtension('WEBGL_lose_context');
                this.addEventListener('webglcontextlost', () => setTimeout(() => loser.restoreContext()));
                loser.loseContext();
            }
            return context;
        };";
    let page = probe().script(lose_the_first).open();
    assert_eq!(page.eval("'loser' in window"), true);
    plain_picture(&page);
}
