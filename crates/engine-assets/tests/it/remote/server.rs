//! An HTTP server on loopback that answers, or misbehaves, as a test says.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use parking_lot::Mutex;
use rustls::{ServerConfig, ServerConnection, StreamOwned};

/// How long a connection may idle, so that no thread lives on.
const IDLE: Duration = Duration::from_secs(30);

#[derive(Clone, Debug)]
pub(super) struct Request {
    /// The path and the query.
    pub(super) target: String,
    headers: Vec<(String, String)>,
}

impl Request {
    pub(super) fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|it| it.0.eq_ignore_ascii_case(name)).map(|it| it.1.as_str())
    }
}

#[derive(Clone)]
pub(super) struct Reply {
    head: String,
    body: Vec<u8>,
    pace: Pace,
}

#[derive(Clone, Copy)]
pub(super) enum Pace {
    Whole,
    /// With no `Content-Length`: the body ends when the connection does.
    Unmeasured,
    /// Hangs up after this many bytes of the body.
    CutAt(usize),
    /// Falls silent after this many.
    StallsAt(usize),
    /// Pauses before each byte.
    Drips(Duration),
    HangsUp,
    Mute,
}

impl Reply {
    pub(super) fn status(status: u16) -> Self {
        Self { head: format!("HTTP/1.1 {status} Test\r\n"), body: Vec::new(), pace: Pace::Whole }
    }

    pub(super) fn ok(body: impl Into<Vec<u8>>) -> Self {
        Self { body: body.into(), ..Self::status(200) }
    }

    pub(super) fn redirect(to: &str) -> Self {
        Self::status(302).header("Location", to)
    }

    pub(super) fn header(self, name: &str, value: &str) -> Self {
        Self { head: format!("{}{name}: {value}\r\n", self.head), ..self }
    }

    pub(super) fn pace(self, pace: Pace) -> Self {
        Self { pace, ..self }
    }

    /// Gives whether the connection can take another request.
    fn send(&self, stream: &mut (impl Read + Write)) -> io::Result<bool> {
        match self.pace {
            Pace::HangsUp | Pace::Mute => {}
            Pace::Unmeasured => write!(stream, "{}Connection: close\r\n\r\n", self.head)?,
            _ => write!(stream, "{}Content-Length: {}\r\n\r\n", self.head, self.body.len())?,
        }
        match self.pace {
            Pace::HangsUp | Pace::Mute => {}
            Pace::Whole | Pace::Unmeasured => stream.write_all(&self.body)?,
            Pace::CutAt(end) | Pace::StallsAt(end) => stream.write_all(&self.body[..end])?,
            Pace::Drips(pause) => self.body.chunks(1).try_for_each(|byte| {
                thread::sleep(pause);
                stream.write_all(byte)
            })?,
        }
        stream.flush()?;
        if matches!(self.pace, Pace::Mute | Pace::StallsAt(_)) {
            io::copy(stream, &mut io::sink())?;
        }
        Ok(matches!(self.pace, Pace::Whole))
    }
}

type Script = Arc<dyn Fn(&Request) -> Reply + Send + Sync>;

pub(super) struct Server {
    address: SocketAddr,
    scheme: &'static str,
    shared: Arc<Shared>,
    listener: Option<JoinHandle<()>>,
}

struct Shared {
    script: Mutex<Script>,
    requests: Mutex<Vec<Request>>,
    closed: AtomicBool,
}

impl Server {
    /// It answers 404 until it is told otherwise.
    pub(super) fn http() -> Self {
        Self::start(None)
    }

    /// With a new certificate for `host`, which is given back in PEM.
    pub(super) fn https(host: &str) -> (Self, String) {
        let made = rcgen::generate_simple_self_signed([host.to_owned()]).unwrap();
        let key = made.signing_key.serialize_der().try_into().unwrap();
        #[allow(deprecated, reason = "it is the one that the loader builds")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let config = ServerConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()
            .and_then(|it| {
                it.with_no_client_auth().with_single_cert(vec![made.cert.der().clone()], key)
            });
        (Self::start(Some(Arc::new(config.unwrap()))), made.cert.pem())
    }

    pub(super) fn giving(reply: Reply) -> Self {
        let server = Self::http();
        server.give(reply);
        server
    }

    fn start(tls: Option<Arc<ServerConfig>>) -> Self {
        let socket = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = socket.local_addr().unwrap();
        let scheme = if tls.is_some() { "https" } else { "http" };
        let shared = Arc::new(Shared {
            script: Mutex::new(Arc::new(|_| Reply::status(404))),
            requests: Mutex::default(),
            closed: AtomicBool::new(false),
        });
        let theirs = shared.clone();
        let listener = thread::spawn(move || {
            let is_open = |_: &TcpStream| !theirs.closed.load(Ordering::SeqCst);
            for stream in socket.incoming().flatten().take_while(is_open) {
                let (shared, tls) = (theirs.clone(), tls.clone());
                _ = (stream.set_read_timeout(Some(IDLE)), stream.set_nodelay(true));
                thread::spawn(move || match tls.map(|it| ServerConnection::new(it).unwrap()) {
                    Some(tls) => shared.serve(StreamOwned::new(tls, stream)),
                    None => shared.serve(stream),
                });
            }
        });
        Self { address, scheme, shared, listener: Some(listener) }
    }

    pub(super) fn answer(&self, script: impl Fn(&Request) -> Reply + Send + Sync + 'static) {
        *self.shared.script.lock() = Arc::new(script);
    }

    pub(super) fn give(&self, reply: Reply) {
        self.answer(move |_| reply.clone());
    }

    /// Gives these replies, one a request, and then 404.
    pub(super) fn give_in_turn(&self, replies: impl Into<Vec<Reply>>) {
        let replies = Mutex::new(replies.into().into_iter());
        self.answer(move |_| replies.lock().next().unwrap_or(Reply::status(404)));
    }

    /// Gives the reply that is listed for a request's target, or else 404.
    pub(super) fn route<const N: usize>(&self, routes: [(&str, Reply); N]) {
        let routes = routes.map(|(target, reply)| (target.to_owned(), reply));
        self.answer(move |request| {
            let route = routes.iter().find(|route| route.0 == request.target);
            route.map_or(Reply::status(404), |route| route.1.clone())
        });
    }

    pub(super) fn url(&self, target: &str) -> String {
        format!("{}://{}{target}", self.scheme, self.address)
    }

    /// Those since the last call.
    pub(super) fn requests(&self) -> Vec<Request> {
        std::mem::take(&mut self.shared.requests.lock())
    }

    /// The targets of [`Self::requests`].
    pub(super) fn targets(&self) -> Vec<String> {
        self.requests().into_iter().map(|request| request.target).collect()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.shared.closed.store(true, Ordering::SeqCst);
        if let (Ok(_wake), Some(listener)) =
            (TcpStream::connect(self.address), self.listener.take())
        {
            _ = listener.join();
        }
    }
}

impl Shared {
    fn serve(&self, stream: impl Read + Write) -> Option<()> {
        let mut stream = BufReader::new(stream);
        loop {
            let mut lines = (&mut stream).lines().map_while(Result::ok);
            let target = lines.next()?.split(' ').nth(1)?.to_owned();
            let header = |line: String| line.split_once(": ").map(|(a, b)| (a.into(), b.into()));
            let request = Request { target, headers: lines.map_while(header).collect() };
            self.requests.lock().push(request.clone());
            let script = self.script.lock().clone();
            script(&request).send(stream.get_mut()).ok()?.then_some(())?;
        }
    }
}
