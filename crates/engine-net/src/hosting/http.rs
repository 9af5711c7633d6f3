//! `/metrics` and `/health`, one request to a connection.

use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use super::host::Shared;
use super::metrics;

/// The most requests at once, in the whole process, and how long one may take to come and to go.
const MAX_REQUESTS: usize = 16;
const PATIENCE: Duration = Duration::from_secs(2);

pub(super) fn answer_all(listener: &TcpListener, shared: &Arc<Shared>) {
    static OPEN: AtomicUsize = AtomicUsize::new(0);
    for stream in listener.incoming().map_while(Result::ok).take(MAX_REQUESTS) {
        let shared = Arc::clone(shared);
        let answer = move || {
            _ = answer(stream, &shared);
            OPEN.fetch_sub(1, Relaxed);
        };
        if OPEN.fetch_add(1, Relaxed) >= MAX_REQUESTS
            || thread::Builder::new().spawn(answer).is_err()
        {
            OPEN.fetch_sub(1, Relaxed);
        }
    }
}

fn answer(mut stream: TcpStream, shared: &Shared) -> io::Result<()> {
    stream.set_nonblocking(false)?;
    stream.set_read_timeout(Some(PATIENCE))?;
    stream.set_write_timeout(Some(PATIENCE))?;
    let (mut bytes, mut length, start) = ([0; 8192], 0, Instant::now());
    let (status, body) = loop {
        let read = stream.read(&mut bytes[length..])?;
        length += read;
        let mut headers = [httparse::EMPTY_HEADER; 64];
        let mut request = httparse::Request::new(&mut headers);
        match request.parse(&bytes[..length]) {
            Ok(state) if state.is_partial() && read > 0 && start.elapsed() < PATIENCE => {}
            Ok(state) if state.is_complete() => {
                break page(
                    request.method,
                    request.path.and_then(|it| it.split('?').next()),
                    shared,
                );
            }
            _ => break ("400 Bad Request", String::new()),
        }
    };
    let kind =
        "Content-Type: text/plain; version=0.0.4; charset=utf-8\r\nX-Content-Type-Options: nosniff";
    let head = format!(
        "HTTP/1.1 {status}\r\n{kind}\r\nContent-Length: {}\r\nConnection: close",
        body.len()
    );
    stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes())
}

fn page(method: Option<&str>, path: Option<&str>, shared: &Shared) -> (&'static str, String) {
    match (method, path) {
        (Some("GET"), Some("/metrics")) => ("200 OK", metrics::text(shared)),
        (Some("GET"), Some("/health")) => match shared.hung_room() {
            Some(room) => ("503 Service Unavailable", format!("room {} is stuck\n", room.name)),
            None => ("200 OK", "healthy\n".into()),
        },
        _ => ("404 Not Found", "There are GET /metrics and GET /health.\n".into()),
    }
}
