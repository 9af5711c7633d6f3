//! The copies on disk.

use std::fs;
use std::time::Duration;

use engine_assets::{ErrorKind, Source};
use engine_core::Image;

use super::server::{Pace, Reply, Server};
use super::{Machine, picture};
use crate::assert_says;

const DATE: &str = "Wed, 21 Oct 2015 07:28:00 GMT";

#[test]
fn a_download_tells_its_source_its_size_and_where_its_copy_is() {
    let server = Server::giving(Reply::ok(picture(5)).header("Content-Type", "text/html"));
    let loaded = Machine::new("tells").load(&server.url("/a.png")).unwrap();
    assert_eq!((loaded.source(), loaded.width(), loaded.height()), (Source::Url, 5, 1));
    assert_eq!(fs::read(loaded.path().unwrap()).unwrap(), picture(5));
    assert!(loaded.warnings().is_empty());
}

#[test]
fn requests_at_one_time_share_one_download() {
    let server = Server::giving(Reply::ok(picture(5)).pace(Pace::Drips(Duration::from_millis(1))));
    let (assets, url) = (Machine::new("shared").assets(), server.url("/a"));
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| assert_eq!(assets.load::<Image>(&url).wait().unwrap().width(), 5));
        }
    });
    assert_eq!(server.requests().len(), 1);
}

#[test]
fn a_copy_is_revalidated_by_its_etag_or_else_its_date_and_replaced_when_it_changes() {
    for (validator, condition, old, new) in [
        ("ETag", "If-None-Match", "W/\"1\"", "\"2\""),
        ("Last-Modified", "If-Modified-Since", DATE, "Thu, 22 Oct 2015 07:28:00 GMT"),
    ] {
        let (server, machine) = (Server::http(), Machine::new(validator));
        let version = |width, value| Reply::ok(picture(width)).header(validator, value);
        let same = || Reply::status(304);
        server.give_in_turn([version(5, old), same(), version(6, new), same()]);
        assert_eq!([(); 4].map(|()| machine.width(&server.url("/a"))), [5, 5, 6, 6]);
        let requests = server.requests();
        let asked: Vec<_> = requests.iter().map(|request| request.header(condition)).collect();
        assert_eq!(asked, [None, Some(old), Some(old), Some(new)]);
        assert_eq!(machine.cached_files().len(), 2, "one record and one body");
    }
}

#[test]
fn a_validator_is_not_sent_where_a_redirect_newly_leads() {
    let (server, machine) = (Server::http(), Machine::new("moved"));
    let version = |width| Reply::ok(picture(width)).header("Last-Modified", DATE);
    let (first, second) = (Reply::redirect("/v1"), Reply::redirect("/v2"));
    server.give_in_turn([first.clone(), version(5), first, Reply::status(304), second, version(6)]);
    assert_eq!([(); 3].map(|()| machine.width(&server.url("/latest"))), [5, 5, 6]);
    let asked = server.requests().into_iter().map(|it| it.header("If-Modified-Since").is_some());
    assert_eq!(Vec::from_iter(asked), [false, false, false, true, false, false]);
}

#[test]
fn cache_control_decides_whether_a_copy_is_kept_and_whether_the_server_is_asked() {
    let machine = Machine::new("control");
    for (control, age, requests, is_kept) in [
        ("public, Max-Age=3600", "0", 1, true),
        ("max-age=3600", "3600", 2, true),
        ("max-age=3600, no-cache", "0", 2, true),
        ("max-age=soon", "0", 2, true),
        ("no-store", "0", 2, false),
    ] {
        let reply = Reply::ok(picture(5)).header("Cache-Control", control).header("Age", age);
        let server = Server::giving(reply);
        let url = server.url(&format!("/{control}/{age}"));
        let kept = [(); 2].map(|()| machine.load(&url).unwrap().path().is_some());
        assert_eq!((server.requests().len(), kept), (requests, [is_kept; 2]), "{control}");
        assert_eq!(machine.offline().load(&url).is_ok(), is_kept);
    }
}

#[test]
fn a_revalidation_makes_a_copy_fresh_again() {
    let (server, machine) = (Server::http(), Machine::new("renewed"));
    let renewal = Reply::status(304).header("Cache-Control", "max-age=3600");
    server.give_in_turn([Reply::ok(picture(5)).header("ETag", "\"1\""), renewal]);
    assert_eq!([(); 3].map(|()| machine.width(&server.url("/a"))), [5; 3]);
    assert_eq!(server.requests().len(), 2);
}

#[test]
fn when_the_server_fails_the_copy_is_used_with_a_warning_and_no_retry() {
    let (server, machine) = (Server::http(), Machine::new("fallback").with(|it| it.retries(5)));
    for (reply, why) in [
        (Reply::ok("").pace(Pace::HangsUp), "hung up"),
        (Reply::status(503), "503"),
        (Reply::ok(picture(6)).pace(Pace::CutAt(30)), "cut off"),
        (Reply::ok("<html>Sign in to the hotel's network"), "an HTML page"),
    ] {
        server.give_in_turn([Reply::ok(picture(5)), reply]);
        machine.width(&server.url("/a"));
        let loaded = machine.load(&server.url("/a")).unwrap();
        assert_eq!((loaded.width(), server.requests().len()), (5, 2));
        assert_says(&loaded.warnings()[0], &["the cached copy is used", why]);
        assert_eq!(machine.offline().width(&server.url("/a")), 5);
    }
}

#[test]
fn a_dead_network_costs_one_time_out_and_not_one_for_each_copy() {
    let (server, machine) = (Server::giving(Reply::ok(picture(5))), Machine::new("dead"));
    let urls = ["/a", "/b", "/c"].map(|target| server.url(target));
    urls.iter().for_each(|url| _ = machine.width(url));
    server.give(Reply::ok("").pace(Pace::Mute));
    let assets = machine.with(|it| it.timeout(Duration::from_millis(300))).assets();
    for url in &urls {
        assert_says(&assets.load::<Image>(url).wait().unwrap().warnings()[0], &["timed out"]);
    }
    assert_eq!(server.targets().iter().filter(|target| *target != "/a").count(), 2);
}

#[test]
fn offline_asks_no_server() {
    let (server, machine) = (Server::giving(Reply::ok(picture(5))), Machine::new("offline"));
    machine.width(&server.url("/a"));
    assert_eq!(machine.offline().width(&server.url("/a")), 5);
    assert_says(&machine.offline().error(&server.url("/b")), &["no cached copy"]);
    assert_eq!(server.targets(), ["/a"]);
}

#[test]
fn a_file_that_the_server_withdraws_loses_its_copy() {
    let (server, machine) = (Server::http(), Machine::new("withdrawn"));
    for (status, kind) in [(404, ErrorKind::NotFound), (401, ErrorKind::Unreadable)] {
        server.give_in_turn([Reply::ok(picture(5)), Reply::status(status)]);
        machine.width(&server.url("/a"));
        assert_eq!(machine.error(&server.url("/a")).kind(), kind);
        assert!(machine.cached_files().is_empty());
    }
}

#[test]
fn a_copy_with_any_byte_changed_or_missing_is_never_used_and_is_mended() {
    let reply =
        Reply::ok(picture(5)).header("ETag", "\"1\"").header("Cache-Control", "max-age=999");
    let (server, machine) = (Server::giving(reply), Machine::new("damaged"));
    let url = server.url("/a");
    machine.width(&url);
    for file in machine.cached_files() {
        let sound = fs::read(&file).unwrap();
        for at in 0..sound.len() {
            let mut flipped = sound.clone();
            flipped[at] ^= 1;
            for damaged in [&flipped, &sound[..at]] {
                fs::write(&file, damaged).unwrap();
                assert_says(&machine.offline().error(&url), &["no cached copy"]);
            }
        }
        assert_eq!(machine.width(&url), 5);
        assert_eq!(machine.offline().width(&url), 5);
    }
    let requests = server.requests();
    assert!(requests.len() == 3 && requests.iter().all(|it| it.header("If-None-Match").is_none()));
}

#[test]
fn a_full_cache_drops_the_copy_that_was_used_longest_ago() {
    // A small copy is two blocks of 4 KiB, so three fit.
    let machine = Machine::new("bounded").with(|it| it.cache_bytes(3 * 8192));
    let server = Server::giving(Reply::ok(picture(5)));
    let [a, b, c, d, huge] = ["/a", "/b", "/c", "/d", "/huge"].map(|target| server.url(target));
    assert_eq!([&a, &b, &c].map(|url| machine.width(url)), [5; 3]);
    machine.offline().width(&a);
    machine.width(&d);
    server.give(Reply::ok([picture(7), vec![0; 3 * 8192]].concat()));
    assert_eq!(machine.load(&huge).unwrap().path(), None);
    let kept = [a, b, c, d, huge].map(|url| machine.offline().load(&url).is_ok());
    assert_eq!(kept, [true, false, true, true, false]);
}

#[test]
fn what_a_crashed_writer_left_is_not_read_and_makes_way() {
    let machine = Machine::new("crashed").with(|it| it.cache_bytes(2 * 8192));
    let server = Server::giving(Reply::ok(picture(5)));
    let body = machine.load(&server.url("/a")).unwrap().path().unwrap().to_owned();
    let draft = body.with_extension("77-0.draft");
    fs::write(&draft, picture(6)).unwrap();
    assert_eq!(machine.offline().width(&server.url("/a")), 5);
    machine.width(&server.url("/b"));
    assert!(!draft.exists());
}

#[test]
fn without_a_cache_or_with_one_that_cannot_be_written_a_file_still_loads() {
    let (server, machine) = (Server::giving(Reply::ok(picture(5))), Machine::new("no-cache"));
    let loaded = machine.with(|it| it.cache_bytes(0)).load(&server.url("/a")).unwrap();
    assert!(loaded.path().is_none() && !machine.folder.join("cache").exists());
    fs::write(machine.folder.join("cache"), "in the way").unwrap();
    let loaded = machine.load(&server.url("/a")).unwrap();
    assert_eq!((loaded.width(), loaded.path()), (5, None));
    assert_says(&loaded.warnings()[0], &["no copy could be kept"]);
}

#[test]
fn clearing_memory_and_clearing_disk_each_leave_the_other() {
    let server = Server::giving(Reply::ok(picture(5)).header("Cache-Control", "max-age=3600"));
    let machine = Machine::new("clear");
    let assets = machine.assets();
    let mut held = Vec::new();
    let mut downloads = || {
        held.push(assets.load::<Image>(&server.url("/a")).wait().unwrap());
        server.requests().len()
    };
    assets.clear_disk().unwrap();
    assert_eq!(downloads(), 1);
    assets.clear_memory();
    assert_eq!(downloads(), 0);

    let bystander = machine.folder.join("cache/notes.record");
    fs::write(&bystander, "not ours").unwrap();
    assets.clear_disk().unwrap();
    assert_eq!((machine.cached_files(), downloads()), (vec![bystander], 0));
    assets.clear_memory();
    assert_eq!(downloads(), 1);
}

#[test]
fn no_part_of_a_url_or_of_an_answer_becomes_a_path() {
    let named = "attachment; filename=\"../escaped.png\"";
    let reply = Reply::ok(picture(5)).header("Content-Disposition", named).header("ETag", "../x");
    let (server, machine) = (Server::giving(reply), Machine::new("paths"));
    let long = format!("/{}.png", "n".repeat(400));
    let targets =
        ["/../../x.png", "/..%2f..%2fy.png", "/a?b=/../../z", "/CON", "/con", "/é {1}|%00", &long];
    targets.iter().for_each(|target| _ = machine.width(&server.url(target)));
    assert_eq!(fs::read_dir(&machine.folder).unwrap().count(), 1);
    assert_eq!(machine.cached_files().len(), 2 * targets.len());
    for file in machine.cached_files() {
        let name = file.file_name().unwrap().to_str().unwrap().replace(".record", "");
        assert!(name.chars().all(|it| it.is_ascii_hexdigit() || it == '.'), "{name}");
    }
}
