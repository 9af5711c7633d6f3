//! WebSocket. Each packet is a binary message.

use std::net::SocketAddr;
use std::sync::Arc;

use futures_util::{SinkExt, StreamExt};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{sleep, timeout};
use tokio_rustls::{TlsAcceptor, TlsConnector};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::handshake::server::{ErrorResponse, Request, Response};
use tokio_tungstenite::tungstenite::http::StatusCode;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;

use super::dial::Outcome;
use super::gate::{Gate, HANDSHAKE};
use super::hub::{Hub, LINGER};
use crate::MAX_PACKET;
use crate::sockets::address::Address;

/// The first byte of a TLS connection.
const TLS_HANDSHAKE: u8 = 22;

pub(super) trait Stream: AsyncRead + AsyncWrite + Unpin + Send {}
impl<T: AsyncRead + AsyncWrite + Unpin + Send> Stream for T {}

type Socket = WebSocketStream<Box<dyn Stream>>;

fn settings() -> Option<WebSocketConfig> {
    let sizes = WebSocketConfig::default()
        .max_message_size(Some(MAX_PACKET))
        .max_frame_size(Some(MAX_PACKET));
    Some(
        sizes
            .read_buffer_size(4 * MAX_PACKET)
            .write_buffer_size(0)
            .max_write_buffer_size(16 * MAX_PACKET),
    )
}

/// Left alone, the kernel would queue megabytes for a slow client, who would fall minutes behind.
fn keep_fresh(stream: &TcpStream) -> std::io::Result<()> {
    let socket = socket2::SockRef::from(stream);
    // Sandboxes may refuse either, and the connection works without.
    #[cfg(any(target_os = "linux", target_os = "android"))]
    let _ = socket.set_tcp_notsent_lowat(4 * MAX_PACKET as u32);
    #[cfg(not(any(target_os = "linux", target_os = "android")))]
    let _ = socket.set_send_buffer_size(32 * MAX_PACKET);
    stream.set_nodelay(true)
}

pub(super) async fn listen(listener: TcpListener, tls: rustls::ServerConfig, gate: Arc<Gate>) {
    let tls = TlsAcceptor::from(Arc::new(tls));
    loop {
        let Ok((stream, from)) = listener.accept().await else {
            // Most likely there are no file handles left.
            sleep(LINGER).await;
            continue;
        };
        let (Some(ticket), tls) = (gate.ticket(from.ip()), tls.clone()) else { continue };
        tokio::spawn(async move {
            match timeout(HANDSHAKE, accept(stream, tls, &ticket.0)).await {
                Ok(Ok((socket, room))) => carry(socket, &ticket.0.hub, &room).await,
                Ok(Err(error)) => {
                    tracing::debug!("a WebSocket client was lost: {:?}", error.to_string())
                }
                Err(_) => {}
            }
        });
    }
}

async fn accept(stream: TcpStream, tls: TlsAcceptor, gate: &Gate) -> Outcome<(Socket, String)> {
    keep_fresh(&stream)?;
    let mut first = [0];
    stream.peek(&mut first).await?;
    // A browser cannot be told to trust a development server's certificate for this.
    let stream: Box<dyn Stream> = match first != [TLS_HANDSHAKE] && gate.is_development {
        true => Box::new(stream),
        false => Box::new(tls.accept(stream).await?),
    };
    let mut room = String::new();
    let judge = |request: &Request, response: Response| {
        room = request.uri().path().trim_start_matches('/').into();
        if gate.allows(request.headers().get("origin").map(|it| it.as_bytes())) {
            return Ok(response);
        }
        let mut refusal = ErrorResponse::new(None);
        *refusal.status_mut() = StatusCode::FORBIDDEN;
        Err(refusal)
    };
    let socket = tokio_tungstenite::accept_hdr_async_with_config(stream, judge, settings()).await?;
    Ok((socket, room))
}

pub(super) async fn connect(
    address: &Address,
    to: &[SocketAddr],
    tls: rustls::ClientConfig,
) -> Outcome<Socket> {
    let stream = TcpStream::connect(to).await?;
    keep_fresh(&stream)?;
    let stream =
        TlsConnector::from(Arc::new(tls)).connect(address.host.clone().try_into()?, stream).await?;
    let stream: Box<dyn Stream> = Box::new(stream);
    Ok(tokio_tungstenite::client_async_with_config(address.url("wss"), stream, settings()).await?.0)
}

pub(super) async fn carry(socket: Socket, hub: &Arc<Hub>, room: &str) {
    let ((mut plug, mut packets), (mut sink, mut source)) = (hub.open(room), socket.split());
    let read = async {
        while let Some(message) = source.next().await {
            match message {
                Ok(Message::Binary(packet)) if plug.deliver(Some(&packet)) => {}
                Ok(Message::Ping(_) | Message::Pong(_)) if plug.deliver(None) => {}
                Ok(_) => break,
                Err(error) => return plug.cause = error.to_string(),
            }
        }
    };
    let write = async {
        while let Some(packet) = packets.next().await {
            // One that takes nothing for so long would keep its place after the game has closed it.
            if !matches!(timeout(HANDSHAKE, sink.send(Message::binary(packet))).await, Ok(Ok(()))) {
                return;
            }
        }
        // Reading goes on, or unread bytes would reset the connection and lose the last ones sent.
        _ = timeout(LINGER, sink.close()).await;
        sleep(LINGER).await;
    };
    tokio::select! { () = read => {}, () = write => {} }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn the_kernel_queues_little_for_a_reader_who_has_stopped() {
        let _runtime = super::super::runtime().unwrap().enter();
        let queued = |is_kept_fresh: bool| {
            let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
            // What the reader's own kernel holds has crossed the network, and is not in question.
            socket2::SockRef::from(&listener).set_recv_buffer_size(4096).unwrap();
            let stream = std::net::TcpStream::connect(listener.local_addr().unwrap()).unwrap();
            stream.set_nonblocking(true).unwrap();
            let stream = TcpStream::from_std(stream).unwrap();
            is_kept_fresh.then(|| keep_fresh(&stream)).transpose().unwrap();
            let socket = socket2::SockRef::from(&stream);
            (0..10_000).map_while(|_| socket.send(&[0; MAX_PACKET]).ok()).sum::<usize>()
        };
        let (fresh, usual) = (queued(true), queued(false));
        assert!(fresh < 24 * MAX_PACKET && usual > 2 * fresh, "{fresh} against {usual}");
    }
}
