//! Rooms, over a link that joins threads.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use engine_core::*;
use engine_net::*;

use crate::game::*;
use crate::real_time::*;

pub(crate) struct Hosted {
    pub(crate) link: Link,
    pub(crate) clients: Vec<GameLoop>,
}

impl Hosted {
    pub(crate) fn start(rooms: Rooms) -> (Self, Host) {
        let link = Link::new(Conditions::default(), 0);
        let host = rooms.start(link.server()).unwrap();
        (Self { link, clients: Vec::new() }, host)
    }

    pub(crate) fn join(&mut self, room: &str, name: &str, token: &str) -> Status {
        let client = Client::new(self.link.client_in(room)).name(name).token(token);
        self.clients.push(started(game().connect(client)));
        outcome(&mut self.clients)
    }

    #[track_caller]
    pub(crate) fn until(&mut self, what: &str, mut holds: impl FnMut(&[GameLoop]) -> bool) {
        play_until(&mut self.clients, what, |clients| holds(clients));
    }

    /// Waits until this client has had another second of states.
    fn assert_goes_on(&mut self, client: usize) {
        let end = session(&self.clients[client]).shown_tick + 30.0;
        self.until("the match went on", |clients| session(&clients[client]).shown_tick > end);
        assert_eq!(session(&self.clients[client]).status, Status::Playing);
    }
}

/// Its server does something else when a player fires.
pub(crate) fn on_fire(act: impl Fn(&mut Ctx) + Clone + Send + Sync + 'static) -> Rooms {
    Rooms::new(move |_| {
        let act = act.clone();
        game().system(Phase::Late, move |_, ctx| {
            if ctx.players.iter().any(|it| it.pressed("fire")) {
                act(ctx);
            }
        })
    })
}

/// Hangs until the flag is lowered.
pub(crate) fn hanging() -> (Rooms, Arc<AtomicBool>) {
    let flag = Arc::new(AtomicBool::new(true));
    let is_stuck = Arc::clone(&flag);
    let hang = move |_: &mut Ctx| {
        (0..12_000)
            .take_while(|_| is_stuck.load(Relaxed))
            .for_each(|_| thread::sleep(Duration::from_millis(10)));
    };
    (on_fire(hang).hang_time(Duration::from_secs(2)), flag)
}

fn request(host: &Host, request: &str) -> String {
    let (mut stream, mut answer) =
        (TcpStream::connect(host.metrics_address().unwrap()).unwrap(), String::new());
    stream.write_all(request.as_bytes()).unwrap();
    stream.read_to_string(&mut answer).unwrap();
    answer
}

fn get(host: &Host, path: &str) -> String {
    request(host, &format!("GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n"))
}

fn figure(host: &Host, name: &str) -> Option<f64> {
    host.metrics().lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' ')?.parse().ok())
}

#[test]
fn rooms_are_apart_and_come_and_go_with_their_players() {
    let (mut test, host) = Hosted::start(Rooms::new(|_| game()).max_rooms(2));
    for room in ["", "main", "b"] {
        assert_eq!(test.join(room, "Ada", ""), Status::Playing);
    }
    let avatars = |clients: &[GameLoop]| {
        Vec::from_iter(clients.iter().map(|it| world(it).read::<&Avatar>().count()))
    };
    test.until("each saw its own room", |clients| avatars(clients) == [2, 2, 1]);
    assert_eq!(test.join("c", "Ada", ""), Status::Ended(Reason::Full));
    assert!(matches!(test.join("../c", "Ada", ""), Status::Ended(Reason::Refused(_))));

    test.clients.truncate(2);
    test.until("the empty room ended", |_| figure(&host, "game_rooms") == Some(1.0));
    assert_eq!(test.join("c", "Ada", ""), Status::Playing);
    test.until("all were counted", |_| figure(&host, "game_process_joins_total") == Some(4.0));
    assert_eq!(figure(&host, "game_turned_away_total"), Some(2.0));
}

#[test]
fn a_room_that_nobody_has_entered_gives_way() {
    let (mut test, host) = Hosted::start(Rooms::new(|_| game()).max_rooms(1));
    let mut squatter = test.link.client_in("squat");
    squatter.dial();
    play_until(&mut [], "it had started", |_| figure(&host, "game_rooms") == Some(1.0));
    assert_eq!(test.join("b", "Ada", ""), Status::Playing);
}

#[test]
fn a_panic_in_one_room_spares_the_others() {
    let (mut test, host) = Hosted::start(on_fire(|_| panic!("a bug in the game")));
    assert_eq!(
        [test.join("a", "Ada", ""), test.join("b", "Bo", "")],
        [Status::Playing, Status::Playing]
    );
    hold(&test.clients[0], Key::Space, true);
    test.until("it panicked", |_| figure(&host, "game_room_panics_total") == Some(1.0));
    test.assert_goes_on(1);
    assert!(host.is_healthy() && figure(&host, "game_joins_total{room=\"b\"}") == Some(1.0));
}

#[test]
fn a_room_that_hangs_fails_the_health_check_and_holds_up_no_other() {
    let (rooms, is_stuck) = hanging();
    let (mut test, host) = Hosted::start(rooms.metrics(0));
    assert!(host.metrics_address().unwrap().ip().is_loopback());
    assert_eq!(
        [test.join("a", "Ada", ""), test.join("b", "Bo", "")],
        [Status::Playing, Status::Playing]
    );
    assert!(get(&host, "/health").starts_with("HTTP/1.1 200"));
    hold(&test.clients[0], Key::Space, true);
    test.until("it was unhealthy", |_| !host.is_healthy());
    let answer = get(&host, "/health");
    assert!(
        answer.starts_with("HTTP/1.1 503") && answer.ends_with("room a is stuck\n"),
        "{answer}"
    );
    test.assert_goes_on(1);

    is_stuck.store(false, Relaxed);
    test.until("the lost time was counted", |_| {
        figure(&host, "game_starved_seconds_total{room=\"a\"}") > Some(1.9)
    });
    assert!(host.is_healthy());
}

#[test]
fn metrics_are_in_prometheuss_format_and_a_name_stays_text() {
    let (mut test, host) = Hosted::start(Rooms::new(|_| game()).metrics(0));
    assert_eq!(test.join("", "a\\\"} 1 <b>", ""), Status::Playing);
    test.assert_goes_on(0);
    // One that says nothing holds up no other.
    let _silent = TcpStream::connect(host.metrics_address().unwrap()).unwrap();
    let answer = get(&host, "/metrics");
    let (head, page) = answer.split_once("\r\n\r\n").unwrap();
    assert!(
        head.contains("text/plain") && head.contains(&format!("Content-Length: {}\r", page.len()))
    );
    assert!(
        page.contains(r#"game_loss_ratio{room="main",player="1",name="a\\\"} 1 <b>"} 0"#),
        "{page}"
    );
    for line in page.lines().filter(|line| !line.starts_with('#')) {
        let name = line
            .split([' ', '{'])
            .next()
            .unwrap()
            .trim_end_matches("_sum")
            .trim_end_matches("_count");
        assert!(
            page.contains(&format!("# TYPE {name} "))
                && line.rsplit(' ').next().unwrap().parse::<f64>().is_ok()
        );
    }
    let quantile = |it| {
        figure(&host, &format!("game_tick_seconds{{room=\"main\",quantile=\"{it}\"}}")).unwrap()
    };
    assert!(0.0 < quantile("0.5") && quantile("0.5") <= quantile("1"));
    assert!(figure(&host, "game_sent_bytes_total{room=\"main\"}") > Some(300.0));
    assert!(
        get(&host, "/else").starts_with("HTTP/1.1 404")
            && request(&host, "\0\r\n\r\n").starts_with("HTTP/1.1 400")
    );

    let taken = Rooms::new(|_| game())
        .metrics_at(host.metrics_address().unwrap())
        .start(test.link.server());
    assert!(taken.unwrap_err().to_string().contains("cannot serve metrics"));
}

#[test]
fn a_draining_host_lets_matches_finish_and_nobody_in() {
    let (mut test, host) =
        Hosted::start(Rooms::new(|_| game()).drain_time(Duration::from_secs(600)));
    assert_eq!(test.join("a", "Ada", ""), Status::Playing);
    host.drain();
    test.assert_goes_on(0);
    assert_eq!(
        ["a", "b"].map(|room| test.join(room, "Bo", "")),
        [(); 2].map(|()| Status::Ended(Reason::Closed))
    );
    assert!(!host.has_ended());
    test.clients.clear();
    test.until("it ended", |_| host.has_ended());
}

#[test]
fn players_are_told_when_the_drain_time_is_up_or_their_game_stops() {
    let (mut test, host) =
        Hosted::start(on_fire(|ctx| ctx.stop()).drain_time(Duration::from_millis(100)));
    assert_eq!(
        [test.join("a", "Ada", ""), test.join("b", "Bo", "")],
        [Status::Playing, Status::Playing]
    );
    hold(&test.clients[0], Key::Space, true);
    test.until("the first was told", |it| session(&it[0]).status == Status::Ended(Reason::Closed));
    test.assert_goes_on(1);
    host.drain();
    test.until("the second was", |it| {
        session(&it[1]).status == Status::Ended(Reason::Closed) && host.has_ended()
    });
}

#[test]
fn a_game_that_cannot_run_is_refused_before_anyone_comes() {
    let error =
        Rooms::new(|_| rules()).start(Link::new(Conditions::default(), 0).server()).unwrap_err();
    assert!(error.to_string().contains("needs the plugin `Net`"));
}

const KEY: &[u8] = b"0123456789abcdef0123456789abcdef";

#[test]
fn a_token_admits_one_connection_to_its_own_room_under_its_own_name() {
    let (tokens, minute) = (Tokens::new(KEY).unwrap(), Duration::from_secs(600));
    let (mut test, host) = Hosted::start(Rooms::new(|_| game()).tokens(Tokens::new(KEY).unwrap()));
    let good = tokens.issue("Ada", "a", minute).unwrap();
    let forged = Tokens::new(&[1; 32]).unwrap().issue("Ada", "a", minute).unwrap();
    let elsewhere = tokens.clone().audience("another").issue("Ada", "a", minute).unwrap();
    let expired = tokens.issue("Ada", "a", Duration::ZERO).unwrap();
    let refused = |why: &str| Status::Ended(Reason::Refused(why.into()));
    assert_eq!(test.join("a", "Eve", ""), refused("it needs a valid token."));
    assert_eq!(test.join("a", "Eve", &forged), refused("it needs a valid token."));
    assert_eq!(test.join("a", "Eve", &expired), refused("the token has expired."));
    assert_eq!(test.join("a", "Eve", &elsewhere), refused("the token is for another match."));
    assert_eq!(test.join("b", "Eve", &good), refused("the token is for another match."));
    assert_eq!(test.join("a", "Eve", &good), Status::Playing);
    assert_eq!(test.join("a", "Eve", &good), refused("the token has been used."));
    test.until("she was listed", |_| host.metrics().contains("name=\"Ada\""));
    assert!(Tokens::new(&KEY[1..]).is_err() && tokens.issue("Ada", "a", minute * 1000).is_err());
}

#[test]
fn a_token_from_another_library_is_read_and_no_change_to_one_passes() {
    // Signed by Python's hmac module. It expired in 2001, which is told only of a sound one.
    let token = include_str!("../fixtures/token-1.txt").trim();
    let tokens = Tokens::new(KEY).unwrap();
    assert_eq!(tokens.redeem(token, "a"), Err("the token has expired.".into()));
    let mut rng = Rng::new(0);
    for at in (0..token.len()).cycle().take(5000) {
        let mut bytes = token.as_bytes().to_vec();
        bytes[at] ^= rng.range(1..128_u8);
        bytes.truncate(if rng.chance(0.1) { at } else { token.len() });
        assert_eq!(
            tokens.redeem(str::from_utf8(&bytes).unwrap(), "a"),
            Err("it needs a valid token.".into())
        );
    }
}
