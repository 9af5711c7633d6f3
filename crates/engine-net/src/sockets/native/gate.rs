//! Which connections a listener takes.

use std::collections::BTreeMap;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use parking_lot::Mutex;

use super::hub::Hub;
use crate::sockets::address::is_loopback;

/// How long a connection has for all of its handshakes.
pub(super) const HANDSHAKE: Duration = Duration::from_secs(5);

pub(super) struct Gate {
    pub(super) hub: Arc<Hub>,
    pub(super) is_development: bool,
    pub(super) origins: Option<Vec<String>>,
    /// In all, and from one address.
    pub(super) most: (usize, usize),
    pub(super) open: Mutex<(usize, BTreeMap<IpAddr, usize>)>,
}

/// A connection's place among those that are allowed.
pub(super) struct Ticket(pub(super) Arc<Gate>, IpAddr);

impl Gate {
    pub(super) fn ticket(self: &Arc<Self>, from: IpAddr) -> Option<Ticket> {
        let from = match from.to_canonical() {
            // One subscriber has all of the low half.
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            address => address,
        };
        let (total, each) = &mut *self.open.lock();
        if *total >= self.most.0 || each.get(&from).copied().unwrap_or(0) >= self.most.1 {
            self.hub.refusals.fetch_add(1, Relaxed);
            return None;
        }
        *total += 1;
        *each.entry(from).or_default() += 1;
        Some(Ticket(Arc::clone(self), from))
    }

    /// Only a browser sends an origin, and it is only for a page that the header cannot be made up.
    pub(super) fn allows(&self, origin: Option<&[u8]>) -> bool {
        let Some(origin) = origin.map(String::from_utf8_lossy) else { return true };
        let is_allowed = match &self.origins {
            Some(allowed) => allowed.iter().any(|it| it.eq_ignore_ascii_case(&origin)),
            None if self.is_development => {
                origin.split_once("://").is_some_and(|(_, authority)| {
                    let with_port =
                        authority.rsplit_once(':').filter(|it| it.1.parse::<u16>().is_ok());
                    is_loopback(with_port.map_or(authority, |it| it.0))
                })
            }
            None => true,
        };
        self.hub.refusals.fetch_add(u64::from(!is_allowed), Relaxed);
        is_allowed
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        let (total, each) = &mut *self.0.open.lock();
        *total -= 1;
        each.entry(self.1).and_modify(|count| *count -= 1);
        each.extract_if(self.1..=self.1, |_, count| *count == 0).for_each(drop);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn gate(is_development: bool, origins: Option<Vec<String>>) -> Arc<Gate> {
        Arc::new(Gate {
            hub: Arc::default(),
            is_development,
            origins,
            most: (3, 2),
            open: Mutex::default(),
        })
    }

    #[test]
    fn connections_are_counted_in_all_and_by_subscriber() {
        let gate = gate(false, None);
        let ticket = |address: &str| gate.ticket(address.parse().unwrap());
        let mut held = vec![ticket("2001:db8::1"), ticket("2001:db8::2")];
        assert!(ticket("2001:db8::3").is_none());
        held.push(ticket("192.0.2.1"));
        assert!(held.iter().all(Option::is_some) && ticket("192.0.2.2").is_none());
        assert_eq!(gate.hub.refusals.load(Relaxed), 2);
        held.clear();
        assert_eq!(*gate.open.lock(), (0, BTreeMap::new()));
    }

    #[test]
    fn a_development_server_takes_only_pages_from_this_machine() {
        let origins = [
            "http://localhost:80",
            "http://[::1]",
            "https://a.test",
            "http://localhost.a.test",
            "null",
        ];
        let allowed = |gate: Arc<Gate>| origins.map(|it| gate.allows(Some(it.as_bytes())));
        assert_eq!(allowed(gate(true, None)), [true, true, false, false, false]);
        assert_eq!(
            allowed(gate(true, Some(vec!["https://A.test".into()]))),
            [false, false, true, false, false]
        );
        assert_eq!(allowed(gate(false, None)), [true; 5]);
    }
}
