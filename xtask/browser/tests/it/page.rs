//! The page that `engine-ship` writes: how it loads a game, and what it says when it cannot.

use std::fs;

use browser_tests::{Page, Picture, Visit, folder, json};

/// Holds back the second half of the module until `sendTheRest()`, and gives the length that a host
/// would if it compressed the module to a tenth.
const HALF_AT_FIRST: &str = "
    const realFetch = fetch;
    window.fetch = async (url, options) => {
        const response = await realFetch(url, options);
        if (!String(url).endsWith('.wasm')) return response;
        const bytes = new Uint8Array(await response.arrayBuffer());
        const half = Math.ceil(bytes.length / 2);
        const start = (stream) => {
            stream.enqueue(bytes.slice(0, half));
            window.sendTheRest = () => { stream.enqueue(bytes.slice(half)); stream.close(); };
            window.hangUp = () => stream.error(new TypeError('the line is dead'));
        };
        const headers = { 'Content-Length': String(Math.floor(bytes.length / 10)) };
        return new Response(new ReadableStream({ start }), { headers });
    };";

fn probe() -> Visit {
    Visit::probe("host")
}

fn read(name: &str) -> Vec<u8> {
    fs::read(folder().join("probe").join(name)).unwrap()
}

fn index() -> String {
    String::from_utf8(read("index.html")).unwrap()
}

/// The file that the page gives as `data-script` or `data-module`.
fn name_of(part: &str) -> String {
    let index = index();
    let (_, rest) = index.split_once(&format!("data-{part}=\"./")).unwrap();
    rest.split('"').next().unwrap().to_owned()
}

#[track_caller]
fn assert_says(page: &Page, text: &str) {
    page.until_state("failed");
    let message = page.text("#game-message").unwrap();
    assert!(message.contains(text), "{message}");
    assert_eq!(page.text("#game-loading"), None);
}

#[test]
#[ignore = "needs a browser"]
fn progress_is_the_share_of_the_module_that_has_come_whatever_the_host_says() {
    let page = probe().script(HALF_AT_FIRST).allow_error("the line is dead").blank();
    page.go();
    page.until_true("document.querySelector('#game-loading output').textContent == '50%'");
    assert_eq!(page.eval("Math.round(document.querySelector('progress').value * 100)"), 50);
    page.eval("hangUp()");
    assert_says(&page, "could not be downloaded");

    page.go();
    page.until_true("window.sendTheRest");
    page.eval("sendTheRest()");
    page.until_started();
    assert_eq!(page.text("#game-loading"), None);
}

#[test]
#[ignore = "needs a browser"]
fn it_fills_an_iframe_from_a_host_that_does_not_know_the_type_of_a_module() {
    let (page, module) = (probe().phone().blank(), name_of("module"));
    page.server().answer("module.bin", 200, read(&module));
    page.server().answer("index.html", 200, index().replace(&module, "module.bin"));
    let frame = "<iframe src='index.html?--mode=host' width=200 height=120></iframe>";
    page.server().answer("outer.html", 200, frame);
    page.go_to("outer.html");
    page.until_true("frames[0].document.querySelector('#game')?.dataset.state == 'running'");
    let sizes = "const inner = frames[0].document, game = inner.querySelector('#game');
        [game.clientWidth, game.clientHeight, inner.body.scrollWidth, inner.body.scrollHeight]";
    assert_eq!(page.eval(sizes), json!([200, 120, 200, 120]));
}

#[test]
#[ignore = "needs a browser"]
fn a_download_that_fails_is_told_from_a_browser_that_is_too_old() {
    let page = probe().allow_error("").blank();
    let (module, script) = (name_of("module"), name_of("script"));
    let whole = read(&module);
    let unknown_version = [b"\0asm\x09", &whole[5..]].concat();
    for (status, body, message) in [
        (404, &b"<b>gone</b>"[..], "game_bg.wasm: HTTP status 404"),
        (200, b"<b>a host's front page</b>", "could not be downloaded"),
        (200, &whole[..100], "100 bytes instead of"),
        (200, &unknown_version, "too old"),
    ] {
        page.server().answer(&module, status, body);
        page.go();
        assert_says(&page, message);
    }

    page.server().answer(&module, 200, whole);
    let throws = "export default () => { throw Error('<b>text</b>') }";
    for (status, body, message) in [(500, "", "could not be downloaded"), (200, throws, "<b>text")]
    {
        page.server().answer(&script, status, body);
        page.go();
        assert_says(&page, message);
    }
}

#[test]
#[ignore = "needs a browser"]
fn a_main_that_returns_without_a_game_is_not_shown_as_starting() {
    let page = probe().flags("--help").blank();
    page.go();
    page.until_true("document.querySelector('output')?.textContent.includes('has ended')");
}

#[test]
#[ignore = "needs a browser"]
fn an_error_or_a_panic_before_there_is_an_app_keeps_its_words() {
    let page = probe().allow_error("mode").allow_error("RuntimeError: unreachable").blank();
    for (query, words) in [("--mode", "--mode needs a value"), ("--mode=odd", "no mode \"odd\"")] {
        page.go_to(&format!("index.html?{query}"));
        assert_says(&page, words);
    }
}

#[test]
#[ignore = "needs a browser"]
fn a_browser_that_cannot_run_it_is_told_why_and_downloads_nothing() {
    let page = probe().blank();
    let file = format!("file://{}", folder().join("probe/index.html").display());
    page.call("Page.navigate", json!({ "url": file }));
    page.until_true("location.protocol == 'file:'");
    assert_says(&page, "Put its folder on a web server");

    for (script, message) in [
        ("WebAssembly.validate = () => false", "too old"),
        ("delete window.WebAssembly", "needs WebAssembly"),
    ] {
        page.add_script(script);
        page.go();
        assert_says(&page, message);
    }

    page.call("Emulation.setScriptExecutionDisabled", json!({ "value": true }));
    page.go();
    assert!(page.text("noscript p").is_some_and(|text| text.contains("needs JavaScript")));
    assert_eq!(page.text("#game-loading"), None);
    assert!(page.picture().select(|_, color| Picture::distance(color, 0xffffff) < 64).is_some());
    assert!(page.server().requests().iter().all(|name| name == "index.html"));
}
