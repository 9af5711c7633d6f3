//! What takes a process of its own: its environment, its peak of memory, and a rival for the cache.

use std::env;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Barrier};

use engine_assets::{Assets, ErrorKind, Remote};
use engine_core::Image;

use super::failures::{gzip, gzipped};
use super::server::{Reply, Server};
use super::{Machine, picture};

/// Set in a child, to the URL that it is to load.
const URL: &str = "ENGINE_TEST_URL";

/// Runs the calling test again, with a home folder inside the machine's.
fn again(machine: &Machine, url: &str) -> Command {
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(["--exact", std::thread::current().name().unwrap()]).stdout(Stdio::piped());
    command.env(URL, url).env("HOME", &machine.folder).env_remove("XDG_CACHE_HOME");
    command.current_dir(&machine.folder);
    command
}

#[track_caller]
fn succeeds(child: Child) {
    let output = child.wait_with_output().unwrap();
    let said = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && said.contains("1 passed"), "{said}");
}

#[test]
fn two_processes_that_replace_evict_and_clear_one_cache_always_load_the_right_file() {
    const ROOM: u64 = 3 * 8192;
    if let Ok(url) = env::var(URL) {
        let remote = Remote::new().retries(0).cache_folder("cache").cache_bytes(ROOM);
        let assets = Assets::in_folder(".").with_remote(remote);
        assets.load::<Image>(&format!("{url}/start")).wait().unwrap();
        for turn in 0..300 {
            let width = 1 + turn * turn % 7;
            assets.clear_memory();
            let loaded = assets.load::<Image>(&format!("{url}/{width}")).wait();
            assert_eq!(loaded.unwrap().width(), width);
            if turn % 50 == 25 {
                assets.clear_disk().unwrap();
            }
        }
        return;
    }
    let (server, machine) = (Server::http(), Machine::new("two-processes"));
    let (start, served) = (Arc::new(Barrier::new(2)), AtomicU32::new(0));
    server.answer(move |request| {
        let Ok(width) = request.target[1..].parse() else {
            start.wait();
            return Reply::ok(picture(1));
        };
        // Every body is new, by what follows the picture, and half of the copies are called good.
        let serial = served.fetch_add(1, Ordering::Relaxed);
        match request.header("If-None-Match") {
            Some(_) if serial % 2 == 0 => Reply::status(304),
            _ => Reply::ok([picture(width), serial.to_le_bytes().into()].concat())
                .header("ETag", &format!("\"{serial}\"")),
        }
    });
    let rivals = [(); 2].map(|()| again(&machine, &server.url("")).spawn().unwrap());
    rivals.into_iter().for_each(succeeds);
    let requests = server.requests();
    assert!(
        requests.len() == 602 && requests.iter().any(|it| it.header("If-None-Match").is_some())
    );
    let files = machine.cached_files();
    assert!(files.len() as u64 * 4096 <= ROOM, "{files:?}");
    assert!(files.iter().all(|file| file.extension().unwrap() != "draft"), "{files:?}");
}

#[test]
fn a_gzip_bomb_is_refused_before_it_is_unpacked() {
    if let Ok(url) = env::var(URL) {
        let assets =
            Assets::in_folder(".").with_remote(Remote::new().cache_bytes(0).max_bytes(3 << 20));
        assert_eq!(assets.load::<Image>(&url).wait().unwrap_err().kind(), ErrorKind::TooLarge);
        if cfg!(target_os = "linux") {
            let status = std::fs::read_to_string("/proc/self/status").unwrap();
            let peak = status.split_whitespace().skip_while(|it| *it != "VmHWM:").nth(1).unwrap();
            assert!(peak.parse::<u32>().unwrap() < 100 << 10, "the peak was {peak} KiB");
        }
        return;
    }
    // 512 members of 1 MiB each, in half a megabyte.
    let bomb = gzip(&vec![0; 1 << 20]).repeat(512);
    assert!(bomb.len() < 1 << 20);
    let server = Server::giving(gzipped(bomb));
    succeeds(again(&Machine::new("bomb"), &server.url("/a")).spawn().unwrap());
}

/// Windows does not take its cache folder from the environment.
#[test]
#[cfg(unix)]
fn by_default_copies_go_to_a_private_folder_in_the_platforms_cache_and_loopback_skips_proxies() {
    use std::os::unix::fs::PermissionsExt;
    if let Ok(url) = env::var(URL) {
        return assert_eq!(Assets::in_folder(".").load::<Image>(&url).wait().unwrap().width(), 5);
    }
    let (server, proxy) = (Server::giving(Reply::ok(picture(5))), Server::http());
    let machine = Machine::new("defaults");
    let mut child = again(&machine, &server.url("/a"));
    child.env("ALL_PROXY", proxy.url("")).env_remove("NO_PROXY").env_remove("no_proxy");
    succeeds(child.spawn().unwrap());
    assert!(proxy.requests().is_empty());

    let caches = if cfg!(target_os = "macos") { "Library/Caches" } else { ".cache" };
    let folder = machine.folder.join(caches).join("engine-assets");
    let folder = folder.join(env::current_exe().unwrap().file_stem().unwrap());
    assert_eq!(folder.metadata().unwrap().permissions().mode() & 0o777, 0o700);
    assert_eq!(machine.offline().with(|it| it.cache_folder(folder)).width(&server.url("/a")), 5);
}
