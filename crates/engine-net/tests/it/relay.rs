//! A bad network between one UDP client and its server, on loopback.

use std::collections::BTreeMap;
use std::net::{SocketAddr, UdpSocket};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use engine_core::Rng;

/// It takes 75 ms each way, loses 5% and holds back 5%. It stops when it is dropped.
#[derive(Default)]
pub(crate) struct Relay {
    pub(crate) seen: AtomicU64,
    pub(crate) lost: AtomicU64,
    pub(crate) reordered: AtomicU64,
}

impl Relay {
    /// With its port.
    pub(crate) fn to(server: SocketAddr, seed: u64) -> (Arc<Self>, u16) {
        let (relay, socket) = (Arc::<Self>::default(), UdpSocket::bind("127.0.0.1:0").unwrap());
        let (counts, port) = (Arc::downgrade(&relay), socket.local_addr().unwrap().port());
        socket.set_read_timeout(Some(Duration::from_millis(1))).unwrap();
        thread::spawn(move || {
            let (mut rng, mut client, mut bytes) = (Rng::new(seed), None, [0; 2048]);
            let (mut queue, mut latest) = (BTreeMap::new(), [0; 2]);
            while let Some(counts) = counts.upgrade() {
                if let Ok((length, from)) = socket.recv_from(&mut bytes) {
                    let to = if from == server { client.unwrap() } else { server };
                    client = if from == server { client } else { Some(from) };
                    let number = counts.seen.fetch_add(1, Relaxed);
                    let delay = Duration::from_millis(if rng.chance(0.05) { 115 } else { 75 });
                    match rng.chance(0.05) {
                        true => _ = counts.lost.fetch_add(1, Relaxed),
                        false => {
                            _ = queue.insert(
                                (Instant::now() + delay, number),
                                (to, bytes[..length].to_vec()),
                            )
                        }
                    }
                }
                while let Some(entry) =
                    queue.first_entry().filter(|it| it.key().0 <= Instant::now())
                {
                    let ((_, number), (to, bytes)) = entry.remove_entry();
                    let latest = &mut latest[usize::from(to == server)];
                    counts.reordered.fetch_add((number < *latest).into(), Relaxed);
                    *latest = number.max(*latest);
                    _ = socket.send_to(&bytes, to);
                }
            }
        });
        (relay, port)
    }
}
