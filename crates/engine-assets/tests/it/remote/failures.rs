//! Servers that are slow, broken or hostile.

use std::io::Write;
use std::time::{Duration, Instant};

use engine_assets::ErrorKind;
use engine_core::Image;
use flate2::Compression;
use flate2::write::GzEncoder;

use super::server::{Pace, Reply, Server};
use super::{Machine, picture};
use crate::assert_says;

const BRIEFLY: Duration = Duration::from_millis(200);

pub(super) fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub(super) fn gzipped(body: impl Into<Vec<u8>>) -> Reply {
    Reply::ok(body).header("Content-Encoding", "gzip")
}

#[test]
fn each_bad_answer_is_named_is_retried_only_if_it_may_pass_and_leaves_no_copy() {
    use ErrorKind::*;
    let page = "\n<!DOCTYPE html><title>Sign in</title>";
    let (png, packed) = (picture(5), gzip(&picture(5)));
    let cases = [
        (Reply::status(404), NotFound, 1, "404 Not Found"),
        (Reply::status(410), NotFound, 1, "410 Gone"),
        (Reply::status(403), Unreadable, 1, "403 Forbidden"),
        (Reply::status(400), Network, 1, "400 Bad Request"),
        (Reply::status(206), Network, 1, "206 Partial Content"),
        (Reply::status(304), Network, 1, "304 Not Modified"),
        (Reply::status(302), Network, 1, "302 Found"),
        (Reply::status(500), Network, 2, "after 2 attempts, the server answered 500"),
        (Reply::status(429), Network, 2, "429 Too Many Requests"),
        (Reply::status(503).header("Retry-After", "3600"), Network, 1, "503"),
        (Reply::status(7), Network, 1, "not valid HTTP"),
        (Reply::ok("").pace(Pace::HangsUp), Network, 2, "hung up"),
        (Reply::ok(&*png).pace(Pace::CutAt(40)), Truncated, 2, "cut off after 40 bytes"),
        (Reply::ok(&png[..45]).pace(Pace::Unmeasured), Truncated, 1, "stops after 45 bytes"),
        (Reply::ok(""), Truncated, 1, "empty"),
        (Reply::ok(page).header("Content-Type", "image/png"), Unsupported, 1, "an HTML page"),
        (Reply::ok(&*png).header("Content-Encoding", "br"), Unsupported, 1, "Content-Encoding"),
        (gzipped(&*png), Damaged, 2, "gzip"),
        (gzipped(&packed[..packed.len() - 9]), Truncated, 2, "cut off"),
        (Reply::redirect("/a.png"), Network, 11, "redirects more than 10 times"),
        (Reply::redirect("file:///a.png"), Network, 1, "not a web address"),
    ];
    let machine = Machine::new("bad-answers").with(|it| it.retries(1));
    for (reply, kind, requests, words) in cases {
        let server = Server::giving(reply);
        let error = machine.error(&server.url("/a.png"));
        assert_says(&error, &[&server.url("/a.png"), words]);
        assert_eq!((error.kind(), server.requests().len()), (kind, requests), "{error}");
        assert!(machine.cached_files().is_empty(), "{error}");
    }
}

#[test]
fn failures_that_pass_are_outlasted_and_a_pause_that_is_asked_for_is_kept() {
    let server = Server::http();
    let busy = Reply::status(503).header("Retry-After", "1");
    server.give_in_turn([busy, Reply::ok(picture(9)).pace(Pace::CutAt(30)), Reply::ok(picture(5))]);
    let start = Instant::now();
    assert_eq!(Machine::new("outlast").with(|it| it.retries(2)).width(&server.url("/a")), 5);
    // The server's second, and then twice our first pause.
    assert!(start.elapsed() >= Duration::from_millis(1500));
}

#[test]
fn a_load_that_failed_can_be_asked_for_again() {
    let server = Server::http();
    let spoilt = Reply::ok(&picture(5)[..45]).header("Cache-Control", "max-age=9999");
    server.give_in_turn([Reply::status(500), spoilt, Reply::ok(picture(5))]);
    let assets = Machine::new("again").assets();
    let load = || assets.load::<Image>(&server.url("/a")).wait().map(|it| it.width());
    let results = [load(), load(), load()].map(|it| it.map_err(|error| error.kind()));
    assert_eq!(results, [Err(ErrorKind::Network), Err(ErrorKind::Truncated), Ok(5)]);
}

#[test]
fn a_server_that_falls_silent_times_out() {
    let machine = Machine::new("silent").with(|it| it.timeout(BRIEFLY));
    for reply in [
        Reply::ok(picture(5)).pace(Pace::Mute),
        Reply::ok(picture(5)).pace(Pace::StallsAt(30)),
        gzipped(gzip(&picture(5))).pace(Pace::StallsAt(30)),
    ] {
        let server = Server::giving(reply);
        let error = machine.error(&server.url("/a.png"));
        assert_eq!(error.kind(), ErrorKind::Network);
        assert_says(&error, &["timed out", "Remote::timeout"]);
    }
}

#[test]
fn a_slow_server_is_waited_for_until_the_deadline() {
    // Of 60 bytes or more, so it takes at least 600 ms.
    let server = Server::giving(Reply::ok(picture(5)).pace(Pace::Drips(Duration::from_millis(10))));
    let machine = Machine::new("slow").with(|it| it.retries(u32::MAX));
    let error = machine.with(|it| it.deadline(BRIEFLY)).error(&server.url("/a.png"));
    assert_says(&error, &["passed its deadline"]);
    let patient = machine.with(|it| it.timeout(Duration::MAX).deadline(Duration::MAX));
    assert_eq!(patient.width(&server.url("/a.png")), 5);
}

#[test]
fn the_size_limit_holds_to_the_byte_however_the_body_is_sent() {
    let (png, machine) = (picture(5), Machine::new("limit"));
    let plain = Reply::ok(&*png);
    for reply in [plain.clone(), plain.clone().pace(Pace::Unmeasured), gzipped(gzip(&png))] {
        let server = Server::giving(reply);
        let limit = |bytes: usize| machine.with(|it| it.max_bytes(bytes as u64));
        assert_eq!(limit(png.len()).width(&server.url("/a")), 5);
        assert_eq!(limit(png.len() - 1).error(&server.url("/a")).kind(), ErrorKind::TooLarge);
    }
    // The length alone is enough: this body never comes.
    let server = Server::giving(plain.pace(Pace::StallsAt(0)));
    let error = machine.with(|it| it.max_bytes(10)).error(&server.url("/b"));
    assert_says(&error, &["limit of 10 bytes", "Remote::max_bytes"]);
}

#[test]
fn every_kind_of_redirect_is_followed_ten_deep() {
    let server = Server::http();
    server.answer(|request| match request.target[1..].parse::<usize>().unwrap() {
        0 => Reply::ok(picture(5)),
        left => Reply::status([301, 302, 303, 307, 308][left % 5])
            .header("Location", &(left - 1).to_string()),
    });
    let machine = Machine::new("redirects");
    assert_eq!(machine.width(&server.url("/10")), 5);
    assert_says(&machine.error(&server.url("/11")), &["more than 10 times"]);
}

#[test]
fn tls_needs_a_trusted_certificate_for_the_right_host() {
    let (server, root) = Server::https("127.0.0.1");
    let (impostor, its_root) = Server::https("other.test");
    let machine = Machine::new("tls").with(|it| it.retries(3));
    let trusting = machine.with(|it| it.trust(its_root).trust(root));
    for (machine, server) in [(&machine, &server), (&trusting, &impostor)] {
        server.give(Reply::ok(picture(5)));
        let error = machine.error(&server.url("/a"));
        assert_says(&error, &[": the server's certificate is refused", "Remote::trust"]);
        assert!(server.requests().is_empty());
    }
    let error = machine.with(|it| it.trust("not PEM")).error(&server.url("/a"));
    assert_says(&error, &["holds no certificate"]);
    assert_eq!(trusting.width(&server.url("/a")), 5);
}

#[test]
fn a_redirect_may_lead_to_https_but_never_away_from_it() {
    let (plain, (secure, root)) = (Server::http(), Server::https("127.0.0.1"));
    let machine = Machine::new("downgrade").with(|it| it.trust(root));
    let to = |server: &Server, target| Reply::redirect(&server.url(target));
    let file = || ("/file", Reply::ok(picture(5)));
    plain.route([file(), ("/up", to(&secure, "/file")), ("/up-down", to(&secure, "/down"))]);
    secure.route([file(), ("/down", to(&plain, "/file"))]);
    assert_eq!(machine.width(&plain.url("/up")), 5);
    for url in [secure.url("/down"), plain.url("/up-down")] {
        assert_says(&machine.error(&url), &["from HTTPS to HTTP"]);
    }
    assert_eq!(plain.targets(), ["/up", "/up-down"]);
}

#[test]
fn what_is_no_web_address_is_refused_as_a_name() {
    let machine = Machine::new("names");
    std::fs::write(machine.folder.join("a.png"), picture(5)).unwrap();
    let server = Server::giving(Reply::ok(picture(5)));
    for url in [
        format!("file://{}", machine.folder.join("a.png").display()),
        server.url("/a.png").replace("http", "ftp"),
        server.url("x/a.png"),
        server.url(&"/a".repeat(5000)),
        "http://".into(),
    ] {
        assert_eq!(machine.error(&url).kind(), ErrorKind::BadName, "{url}");
    }
    assert!(server.requests().is_empty());
}
