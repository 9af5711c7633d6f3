//! WebTransport and WebSocket, on loopback.

use std::fs;
use std::io::{Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream, UdpSocket};
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use engine_core::*;
use engine_net::*;

use crate::game::*;
use crate::real_time::*;
use crate::relay::Relay;

fn client(dialer: Dialer) -> GameLoop {
    started(game().connect(Client::new(dialer)))
}

fn dial(address: &str) -> Dialer {
    Dialer::new(address).unwrap()
}

/// The server is the first.
fn serve(listen: Listen) -> (Vec<GameLoop>, SocketAddr, String) {
    let listener = listen.open().unwrap();
    let (at, address) = (listener.local_address(), listener.address(""));
    (vec![started(game().connect(Server::new(listener)))], at, address)
}

fn at_port(address: &str, at: SocketAddr, port: u16) -> String {
    address.replace(&at.to_string(), &format!("127.0.0.1:{port}"))
}

fn rest_and_converge(loops: &mut [GameLoop]) {
    loops[1..].iter_mut().for_each(|it| edit(it).insert_resource(Resting));
    let (mut calm, mut last) = (0, (0, 0));
    play_until(loops, "all was still for two seconds", |loops| {
        let (server, world) = (loops[0].simulation(), world(&loops[0]));
        let is_moving = world.read::<&Velocity>().into_iter().any(|it| it.0 != Vec2::ZERO);
        let now = (server.time().tick(), loops[1..].iter().map(|it| session(it).rewinds).sum());
        calm = if is_moving || now.1 != last.1 { 0 } else { calm + now.0 - last.0 };
        last = now;
        calm > 2 * u64::from(server.time().tick_rate())
    });
    assert_converged(&loops[0], &loops[1..]);
}

#[test]
fn two_clients_converge_over_real_quic_through_a_lossy_relay() {
    // So that 3,000 ticks take 20 seconds.
    let fast = || game().tick_rate(150);
    let listener = Listen::development(0).open().unwrap();
    let (at, address) = (listener.local_address(), listener.address(""));
    let relays = [1, 2].map(|seed| Relay::to(at, seed));
    let mut loops = vec![started(fast().connect(Server::new(listener)))];
    for (_, port) in &relays {
        let dialer = dial(&at_port(&address, at, *port)).without_fallback();
        loops.push_mut(started(fast().connect(Client::new(dialer)))).enable_bot();
        assert_eq!(outcome(&mut loops), Status::Playing);
    }
    let end = loops[0].simulation().time().tick() + 3000;
    play_until(&mut loops, "3,000 ticks had run", |loops| {
        loops[0].simulation().time().tick() >= end
    });
    rest_and_converge(&mut loops);

    assert!(world(&loops[0]).read::<&Gun>().into_iter().all(|gun| gun.0 > 30));
    for ((relay, _), client) in relays.iter().zip(&loops[1..]) {
        let [seen, lost, reordered] =
            [&relay.seen, &relay.lost, &relay.reordered].map(|it| it.load(Relaxed));
        assert!(
            seen > 2000 && lost > seen / 40 && reordered > seen / 40,
            "{seen} {lost} {reordered}"
        );
        assert!(session(client).traffic.round_trip >= Duration::from_millis(140));
    }
}

#[test]
fn clients_of_both_kinds_share_a_match_and_one_that_is_dropped_is_missed_at_once() {
    let (mut loops, _, address) = serve(Listen::development(0));
    for dialer in [dial(&address).without_fallback(), dial(&address.replace("https", "wss"))] {
        loops.push_mut(client(dialer)).enable_bot();
        assert_eq!(outcome(&mut loops), Status::Playing);
    }
    play_until(&mut loops, "both had fired", |it| {
        world(&it[0]).read::<&Gun>().into_iter().filter(|it| it.0 > 0).count() == 2
    });
    rest_and_converge(&mut loops);

    loops.truncate(1);
    let limit = loops[0].simulation().time().tick() + 200;
    play_until(&mut loops, "both had left", |it| {
        world(&it[0]).resource::<Players>().all().is_empty()
    });
    assert!(loops[0].simulation().time().tick() < limit, "they timed out");
}

#[test]
fn where_udp_goes_nowhere_a_client_falls_back_to_websocket() {
    let (mut loops, at, address) = serve(Listen::development(0));
    let (tcp, _deaf) = std::iter::repeat_with(|| {
        let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
        UdpSocket::bind(tcp.local_addr().unwrap()).map(|udp| (tcp, udp))
    })
    .take(16)
    .find_map(Result::ok)
    .unwrap();
    loops.push(client(dial(&at_port(&address, at, tcp.local_addr().unwrap().port()))));
    std::thread::spawn(move || {
        let ends = [tcp.accept().unwrap().0, TcpStream::connect(at).unwrap()];
        std::thread::scope(|scope| {
            for [mut from, mut to] in [[&ends[0], &ends[1]], [&ends[1], &ends[0]]] {
                scope.spawn(move || std::io::copy(&mut from, &mut to));
            }
        });
    });
    assert_eq!(outcome(&mut loops), Status::Playing);
}

#[test]
fn a_certificate_that_is_not_the_pinned_one_or_is_not_trusted_is_refused() {
    let (mut loops, _, address) = serve(Listen::development(0));
    let (bare, _) = address.split_once('#').unwrap();
    for (address, words) in [
        (format!("{bare}#{}", "0".repeat(64)), "not the one in the address"),
        (bare.into(), "UnknownIssuer"),
    ] {
        for dialer in [dial(&address).without_fallback(), dial(&address.replace("https", "wss"))] {
            loops.push(client(dialer));
            let status = outcome(&mut loops);
            assert!(
                matches!(&status, Status::Ended(Reason::Unreachable(why)) if why.contains(words)),
                "{status:?}"
            );
        }
    }
}

fn upgrade(at: SocketAddr, origin: &str) -> (TcpStream, String) {
    let mut stream = TcpStream::connect(at).unwrap();
    stream.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
    let headers = "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==";
    _ = stream.write_all(
        format!("GET / HTTP/1.1\r\nHost: localhost\r\n{headers}\r\nOrigin: {origin}\r\n\r\n")
            .as_bytes(),
    );
    let mut answer = [0; 512];
    let length = stream.read(&mut answer).unwrap_or(0);
    (stream, String::from_utf8_lossy(&answer[..length.min(12)]).into())
}

#[test]
fn a_public_server_takes_certificates_from_files_and_nothing_in_the_clear() {
    let folder = tempfile::tempdir().unwrap();
    let [chain, key, other] =
        ["chain.pem", "key.pem", "other.pem"].map(|name| folder.path().join(name));
    let [ours, theirs] =
        [(); 2].map(|()| rcgen::generate_simple_self_signed(["127.0.0.1".into()]).unwrap());
    fs::write(&chain, ours.cert.pem()).unwrap();
    fs::write(&key, ours.signing_key.serialize_pem()).unwrap();
    fs::write(&other, theirs.signing_key.serialize_pem()).unwrap();
    let anywhere = "127.0.0.1:0".parse().unwrap();

    let (mut loops, at, address) = serve(Listen::public(anywhere, &chain, &key));
    assert_eq!(address, format!("https://{at}/"));
    for dialer in [dial(&address).without_fallback(), dial(&address.replace("https", "wss"))] {
        loops.push(client(dialer.trust_only(ours.cert.pem().as_bytes()).unwrap()));
        assert_eq!(outcome(&mut loops), Status::Playing);
    }
    assert!(!upgrade(at, "https://a.test").1.starts_with("HTTP"));

    for (listen, words) in [
        (
            Listen::public(anywhere, folder.path().join("none.pem"), &key),
            "none.pem\" as a certificate",
        ),
        (Listen::public(anywhere, &key, &key), "it has none"),
        (Listen::public(anywhere, &chain, &chain), "chain.pem\" as a private key"),
        (Listen::public(anywhere, &chain, &other), "other.pem\" as the key of"),
        (Listen::public(at, &chain, &key), "cannot listen on"),
        (Listen::development(0).origins(["https://a.test/"]), "is no origin"),
        (Listen::development(0).origins([" https://a.test"]), "is no origin"),
        (Listen::development(0).origins(["https://a.test:443"]), "is no origin"),
    ] {
        let error = listen.open().unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn origins_connections_and_the_size_of_a_message_are_limited() {
    let listener =
        Listen::development(0).origins(["https://a.test"]).max_connections(9, 1).open().unwrap();
    let at = listener.local_address();
    let until_answered = |origin| {
        let mut answer = None;
        play_until(&mut [], "a connection was free", |_| {
            !answer.insert(upgrade(at, origin)).1.is_empty()
        });
        answer.unwrap()
    };
    assert_eq!(until_answered("https://b.test").1, "HTTP/1.1 403");
    let (mut stream, answer) = until_answered("https://a.test");
    assert_eq!((answer.as_str(), upgrade(at, "https://a.test").1.as_str()), ("HTTP/1.1 101", ""));

    // The head of a binary frame of 1,025 bytes.
    stream.write_all(&[0x82, 0xFE, 4, 1, 0, 0, 0, 0]).unwrap();
    assert!(stream.read_to_end(&mut Vec::new()).is_ok());
    assert_eq!(until_answered("https://a.test").1, "HTTP/1.1 101");
}

#[test]
fn a_whole_ticks_burst_gets_through_the_short_queue_of_quic() {
    let mut listener = Listen::development(0).open().unwrap();
    let mut dialer = dial(&listener.address("")).without_fallback();
    dialer.dial();
    let mut peer = None;
    play_until(&mut [], "it had connected", |_| {
        peer = listener.receive();
        peer.is_some()
    });
    let Some(TransportEvent::Opened(peer, _)) = peer else { panic!("{peer:?}") };
    let mut arrived = [0; 200];
    let has_one_whole = (0..200).any(|burst| {
        (0..24).for_each(|_| listener.send(peer, &[burst; MAX_PACKET]));
        std::thread::sleep(Duration::from_millis(30));
        while let Some(event) = dialer.receive() {
            if let TransportEvent::Packet(_, packet) = event {
                arrived[usize::from(packet[0])] += 1;
            }
        }
        arrived.contains(&24)
    });
    assert!(has_one_whole, "{arrived:?}");
}
