//! WebTransport. Each packet is a datagram, and no stream is used.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::sync::Arc;
use std::time::Duration;

use tokio::time::{sleep, timeout};
use web_transport_quinn::http::StatusCode;
use web_transport_quinn::quinn::crypto::rustls::{QuicClientConfig, QuicServerConfig};
use web_transport_quinn::quinn::{self, Endpoint, Incoming, TransportConfig};
use web_transport_quinn::{ALPN, Request, Session};

use super::dial::Outcome;
use super::gate::{Gate, HANDSHAKE};
use super::hub::{Hub, LINGER};
use crate::MAX_PACKET;
use crate::sockets::address::Address;

fn settings() -> Arc<TransportConfig> {
    let mut settings = TransportConfig::default();
    // The oldest make way. With quinn's 1 MiB, a congested path would be sent states that are half a
    // minute old.
    settings.datagram_send_buffer_size(8 * MAX_PACKET);
    settings.datagram_receive_buffer_size(Some(64 * MAX_PACKET));
    // HTTP/3 needs a few streams, and no more can be made to hold memory.
    settings.max_concurrent_bidi_streams(2_u8.into()).max_concurrent_uni_streams(8_u8.into());
    settings.stream_receive_window(16_384_u16.into()).receive_window(65_535_u16.into());
    settings
        .max_idle_timeout(Duration::from_secs(60).try_into().ok())
        .initial_rtt(Duration::from_millis(150));
    Arc::new(settings)
}

/// Needs the runtime to have been entered.
pub(super) fn endpoint(socket: UdpSocket, mut tls: rustls::ServerConfig) -> Outcome<Endpoint> {
    tls.alpn_protocols = vec![ALPN.into()];
    let mut server = quinn::ServerConfig::with_crypto(Arc::new(QuicServerConfig::try_from(tls)?));
    server.transport_config(settings()).max_incoming(1024);
    // All connections share it, so at the default size a short stall would lose every room's inputs.
    _ = socket2::SockRef::from(&socket).set_recv_buffer_size(4 << 20);
    Ok(Endpoint::new(Default::default(), Some(server), socket, Arc::new(quinn::TokioRuntime))?)
}

pub(super) async fn listen(endpoint: Endpoint, gate: Arc<Gate>) {
    while let Some(incoming) = endpoint.accept().await {
        // Otherwise a forged address could use up another's share of the connections.
        if !incoming.remote_address_validated() && !gate.is_development {
            _ = incoming.retry();
        } else if let Some(ticket) = gate.ticket(incoming.remote_address().ip()) {
            tokio::spawn(async move {
                match timeout(HANDSHAKE, accept(incoming, &ticket.0)).await {
                    Ok(Ok((session, room))) => carry(session, &ticket.0.hub, &room).await,
                    Ok(Err(error)) => {
                        tracing::debug!("a WebTransport client was lost: {:?}", error.to_string())
                    }
                    Err(_) => {}
                }
            });
        } else {
            incoming.refuse();
        }
    }
}

async fn accept(incoming: Incoming, gate: &Gate) -> Outcome<(Session, String)> {
    let request = Request::accept(incoming.await?).await?;
    if !gate.allows(request.headers.get("origin").map(|it| it.as_bytes())) {
        request.reject(StatusCode::FORBIDDEN).await?;
        return Err("its origin is not allowed".into());
    }
    let room = request.url.path().trim_start_matches('/').to_owned();
    Ok((request.ok().await?, room))
}

pub(super) async fn connect(
    address: &Address,
    to: SocketAddr,
    mut tls: rustls::ClientConfig,
) -> Outcome<Session> {
    tls.alpn_protocols = vec![ALPN.into()];
    let mut client = quinn::ClientConfig::new(Arc::new(QuicClientConfig::try_from(tls)?));
    client.transport_config(settings());
    let from = match to.ip() {
        own if own.is_loopback() => own,
        std::net::IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
        std::net::IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
    };
    let connection =
        Endpoint::client((from, 0).into())?.connect_with(client, to, &address.host)?.await?;
    Ok(Session::connect(connection, url::Url::parse(&address.url("https"))?).await?)
}

pub(super) async fn carry(session: Session, hub: &Arc<Hub>, room: &str) {
    let (mut plug, mut packets) = hub.open(room);
    let read = async {
        loop {
            match session.read_datagram().await {
                Ok(packet) if plug.deliver(Some(&packet)) => {}
                Ok(_) => break,
                Err(error) => break plug.cause = error.to_string(),
            }
        }
    };
    let write = async {
        while let Some(packet) = packets.next().await {
            // A tick's burst would overflow the queue before quinn had a turn at emptying it.
            if session.datagram_send_buffer_space() < 2 * MAX_PACKET {
                sleep(Duration::from_millis(1)).await;
            }
            _ = session.send_datagram(packet.into());
        }
        // Closing drops the datagrams that are queued.
        sleep(LINGER).await;
    };
    tokio::select! { () = read => {}, () = write => {} }
    session.close(0, b"");
    _ = timeout(LINGER, session.closed()).await;
}
