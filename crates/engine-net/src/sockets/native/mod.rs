//! Sockets outside a browser. Each connection is a task on threads of this module's own.

#![expect(clippy::disallowed_types, clippy::disallowed_methods, reason = "sockets keep real time")]

mod dial;
mod gate;
mod hub;
mod listen;
#[cfg(feature = "webtransport")]
mod quic;
mod tls;
#[cfg(feature = "websocket")]
mod websocket;

use std::sync::LazyLock;
use std::thread;

use tokio::runtime::{Builder, Runtime};

pub(super) use self::dial::Line;
pub use self::listen::{Listen, Listener};
use crate::NetError;

fn runtime() -> Result<&'static Runtime, NetError> {
    static RUNTIME: LazyLock<std::io::Result<Runtime>> = LazyLock::new(|| {
        let threads =
            thread::available_parallelism().map_or(1, |cores| (cores.get() / 2).clamp(1, 8));
        Builder::new_multi_thread()
            .worker_threads(threads)
            .thread_name("sockets")
            .enable_all()
            .build()
    });
    RUNTIME
        .as_ref()
        .map_err(|error| NetError::new(format_args!("cannot start the network's threads: {error}")))
}
