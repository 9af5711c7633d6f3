//! The program itself, on loopback.

#![cfg(unix)]

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use engine_core::GameLoop;
use engine_net::{Client, Dialer, Reason, Session, Status};

fn server() -> Command {
    let mut server = Command::new(env!("CARGO_BIN_EXE_arena-server"));
    server.env_remove("AGONES_SDK_HTTP_PORT");
    server
}

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// Plays until its status is another.
fn next_status(client: &mut GameLoop) -> Status {
    let status =
        |client: &GameLoop| client.simulation().world().resource::<Session>().status.clone();
    let (before, start, mut last) = (status(client), Instant::now(), Instant::now());
    while status(client) == before && start.elapsed() < Duration::from_secs(60) {
        std::thread::sleep(Duration::from_millis(5));
        let now = Instant::now();
        client.advance(now - std::mem::replace(&mut last, now));
    }
    status(client)
}

#[test]
fn it_admits_by_the_tokens_that_it_issues_and_drains_on_sigterm() {
    let key = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&key, [9; 32]).unwrap();
    let token = server()
        .arg("--token-key")
        .arg(key.path())
        .args(["--issue", "Ada"])
        .output()
        .unwrap()
        .stdout;
    let flags = ["--port", "0", "--metrics", "127.0.0.1:0", "--drain", "1", "--token-key"];
    let mut running =
        Running(server().args(flags).arg(key.path()).stdout(Stdio::piped()).spawn().unwrap());
    let mut lines = BufReader::new(running.0.stdout.take().unwrap()).lines();
    let address = lines.next().unwrap().unwrap().replace("address: ", "");
    let join = |token: &str| {
        let client = Client::new(Dialer::new(&address).unwrap()).token(token);
        let mut client = GameLoop::new(arena_rules::game().connect(client)).unwrap();
        client.start();
        client
    };
    assert!(matches!(next_status(&mut join("")), Status::Ended(Reason::Refused(_))));
    let mut client = join(str::from_utf8(&token).unwrap().trim());
    assert_eq!(next_status(&mut client), Status::Playing);

    let kill = format!("kill -TERM {}", running.0.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    assert_eq!(next_status(&mut client), Status::Ended(Reason::Closed));
    assert!(running.0.wait().unwrap().success());
}

#[test]
fn it_does_not_go_public_without_a_certificate_and_tokens() {
    for flags in [
        &["--listen", "127.0.0.1:0"][..],
        &["--listen", "127.0.0.1:0", "--cert", "a", "--key", "b"],
    ] {
        let output = server().args(flags).output().unwrap();
        assert!(
            !output.status.success()
                && String::from_utf8_lossy(&output.stderr).contains("needs all of")
        );
    }
}
