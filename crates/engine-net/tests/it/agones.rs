//! Against a stand-in for the sidecar, written from Agones's account of its REST API.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use engine_core::*;
use engine_net::*;
use parking_lot::Mutex;

use crate::game::*;
use crate::hosting::{Hosted, hanging};

/// A request changes no state. The test does that later, as Agones does.
#[derive(Default)]
struct Sidecar {
    posts: Mutex<Vec<String>>,
    state: Mutex<&'static str>,
    watchers: Mutex<Vec<TcpStream>>,
    /// So many requests are refused first, as by one that is still starting.
    refusals: Mutex<u32>,
}

impl Sidecar {
    fn start(refusals: u32) -> (Arc<Self>, Agones) {
        let sidecar = Arc::new(Self {
            state: "Scheduled".into(),
            refusals: refusals.into(),
            ..Self::default()
        });
        let (listener, own) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::clone(&sidecar));
        let port = listener.local_addr().unwrap().port();
        thread::spawn(move || {
            listener.incoming().take(10_000).flatten().for_each(|it| own.answer(it))
        });
        (sidecar, Agones::on_port(port).health_period(Duration::from_millis(50)))
    }

    fn answer(&self, mut stream: TcpStream) {
        let mut reader = BufReader::new(&stream);
        let head = Vec::from_iter(
            (&mut reader).lines().map_while(Result::ok).take_while(|line| !line.is_empty()),
        );
        let Some(line) = head.first() else { return };
        if let Some(path) = line.strip_prefix("POST /").and_then(|it| it.strip_suffix(" HTTP/1.1"))
        {
            let mut body = [0; 2];
            reader.read_exact(&mut body).unwrap();
            assert!(
                &body == b"{}"
                    && head
                        .iter()
                        .any(|it| it.eq_ignore_ascii_case("content-type: application/json"))
            );
            let mut refusals = self.refusals.lock();
            let status = if *refusals > 0 { "503 Service Unavailable" } else { "200 OK" };
            self.posts.lock().extend((*refusals == 0).then(|| path.to_owned()));
            *refusals = refusals.saturating_sub(1);
            _ = write!(
                stream,
                "HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: 2\r\n\r\n{{}}"
            );
        } else {
            assert_eq!(line, "GET /watch/gameserver HTTP/1.1");
            _ = stream.write_all(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n");
            self.watchers.lock().push(stream);
            let state = *self.state.lock();
            self.set(state);
        }
    }

    /// Each line goes in two chunks, and after one that is no update.
    fn set(&self, state: &'static str) {
        let mut current = self.state.lock();
        *current = state;
        let status = format!(
            r#""status":{{"state":"{state}","ports":[{{"name":"game","port":7777}}]}}}}}}"#
        );
        for part in [
            "{\"error\":{\"code\":14}}\n",
            r#"{"result":{"object_meta":{"name":"a"},"#,
            &(status + "\n"),
        ] {
            self.watchers
                .lock()
                .iter_mut()
                .for_each(|it| _ = write!(it, "{:x}\r\n{part}\r\n", part.len()));
        }
    }

    fn count(&self, path: &str) -> usize {
        self.posts.lock().iter().filter(|it| *it == path).count()
    }
}

fn run(agones: Agones, rooms: Rooms) -> (Hosted, JoinHandle<Result<(), NetError>>) {
    let (test, host) = Hosted::start(rooms);
    (test, thread::spawn(move || agones.run(host)))
}

#[test]
fn it_is_ready_once_then_healthy_and_shuts_down_after_its_match() {
    let (sidecar, agones) = Sidecar::start(3);
    let (mut test, running) = run(agones, Rooms::new(|_| game()));
    test.until("it was ready", |_| sidecar.count("ready") == 1 && sidecar.count("health") >= 3);
    sidecar.set("Ready");
    // The watch is taken up again when it breaks off.
    test.until("it watched", |_| sidecar.watchers.lock().pop().is_some());
    sidecar.set("Allocated");
    assert_eq!(test.join("", "Ada", ""), Status::Playing);
    let pings = sidecar.count("health");
    test.until("the match had gone on", |_| sidecar.count("health") > pings + 20);
    assert_eq!(sidecar.count("shutdown"), 0);

    test.clients.clear();
    test.until("it asked to shut down", |_| sidecar.count("shutdown") == 1);
    sidecar.set("Shutdown");
    assert_eq!((running.join().unwrap(), sidecar.count("ready")), (Ok(()), 1));
}

#[test]
fn it_shuts_down_if_it_is_allocated_and_nobody_comes_but_waits_while_it_is_only_ready() {
    let (sidecar, agones) = Sidecar::start(0);
    let (mut test, running) =
        run(agones.first_player_time(Duration::from_millis(50)), Rooms::new(|_| game()));
    sidecar.set("Ready");
    test.until("it had waited", |_| sidecar.count("health") > 10);
    assert_eq!(sidecar.count("shutdown"), 0);
    sidecar.set("Allocated");
    test.until("it asked to shut down", |_| sidecar.count("shutdown") == 1);
    sidecar.set("Shutdown");
    assert_eq!(running.join().unwrap(), Ok(()));
}

#[test]
fn a_room_that_hangs_stops_the_pings_and_a_shutdown_from_outside_drains() {
    let ((sidecar, agones), (rooms, is_stuck)) = (Sidecar::start(0), hanging());
    let (mut test, running) = run(agones, rooms.drain_time(Duration::ZERO));
    assert_eq!(
        [test.join("a", "Ada", ""), test.join("b", "Bo", "")],
        [Status::Playing, Status::Playing]
    );
    hold(&test.clients[0], Key::Space, true);
    // For a second by the other room's clock, which is twenty periods.
    let mut last = (0, 0.0);
    test.until("the pings stopped", |clients| {
        let now = (sidecar.count("health"), session(&clients[1]).shown_tick);
        last = if now.0 == last.0 { last } else { now };
        now.0 > 0 && now.1 > last.1 + 30.0
    });
    sidecar.set("Shutdown");
    test.until("the player was told", |it| session(&it[1]).status == Status::Ended(Reason::Closed));
    assert_eq!((running.join().unwrap(), sidecar.count("shutdown")), (Ok(()), 0));
    is_stuck.store(false, std::sync::atomic::Ordering::Relaxed);
}
