//! Where a server is. The form is narrower than a URL's, so that every parser reads it alike.

use std::net::{IpAddr, Ipv6Addr};

use crate::NetError;
use crate::transport::is_room;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Address {
    /// An IPv6 address is without its brackets.
    pub(super) host: String,
    pub(super) port: u16,
    room: String,
    /// The SHA-256 of the one certificate to trust.
    pub(super) pin: Option<[u8; 32]>,
    /// Which to try.
    pub(super) webtransport: bool,
    pub(super) websocket: bool,
}

impl Address {
    pub(super) fn parse(text: &str) -> Result<Self, NetError> {
        let refuse =
            |why: &str| NetError::new(format_args!("{text:?} is no server's address: {why}."));
        let (scheme, rest) = text.trim().split_once("://").unwrap_or_default();
        let webtransport = scheme == "https" && cfg!(feature = "webtransport");
        let websocket = cfg!(feature = "websocket");
        if !["https", "wss"].contains(&scheme) {
            return Err(refuse("it must begin with https:// or wss://"));
        } else if !webtransport && !websocket {
            return Err(refuse("this program lacks engine-net's feature `websocket`"));
        }
        let (rest, pin) = rest.split_once('#').map_or((rest, None), |it| (it.0, Some(it.1)));
        let pin = pin.map(|pin| hash(pin).ok_or_else(|| refuse("64 hex digits must follow the #")));
        let (authority, room) = rest.split_once('/').unwrap_or((rest, ""));
        if !is_room(room) {
            return Err(refuse("a room's name has up to 64 letters, digits, - and _"));
        }
        let (host, port) = match authority.rsplit_once(':').filter(|_| !authority.ends_with(']')) {
            Some((host, port)) => (host, port.parse().ok().filter(|&port| port > 0)),
            None => (authority, Some(443)),
        };
        let port = port.ok_or_else(|| refuse("its port must be from 1 to 65535"))?;
        let is_plain = |it: char| it.is_ascii_alphanumeric() || matches!(it, '.' | '-');
        let host = match host.strip_prefix('[').and_then(|it| it.strip_suffix(']')) {
            Some(inside) if inside.parse::<Ipv6Addr>().is_ok() => inside,
            _ if !host.is_empty() && host.chars().all(is_plain) => host,
            _ => return Err(refuse("its host must be a name in ASCII, or an IP address")),
        };
        Ok(Self {
            host: host.into(),
            port,
            room: room.into(),
            pin: pin.transpose()?,
            webtransport,
            websocket,
        })
    }

    pub(super) fn url(&self, scheme: &str) -> String {
        let Self { host, port, room, .. } = self;
        let [open, close] = if host.contains(':') { ["[", "]"] } else { ["", ""] };
        format!("{scheme}://{open}{host}{close}:{port}/{room}")
    }
}

pub(super) fn is_loopback(host: &str) -> bool {
    let bare = host.trim_start_matches('[').trim_end_matches(']');
    host == "localhost" || bare.parse().is_ok_and(|address: IpAddr| address.is_loopback())
}

fn hash(hex: &str) -> Option<[u8; 32]> {
    let digits: Vec<u8> =
        hex.chars().map(|it| Some(it.to_digit(16)? as u8)).collect::<Option<_>>()?;
    let (pairs, []) = digits.as_chunks() else { return None };
    Vec::from_iter(pairs.iter().map(|[high, low]| high << 4 | low)).try_into().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_has_defaults_and_each_mistake_is_named() {
        let url =
            |text| Address::parse(text).map(|it| it.url("https")).map_err(|it| it.to_string());
        assert_eq!(url("https://a.test").unwrap(), "https://a.test:443/");
        assert_eq!(url(" https://[::1]:7/room-2\n").unwrap(), "https://[::1]:7/room-2");
        let pinned = Address::parse(&format!("https://127.0.0.1/#{}", "0aF1".repeat(16))).unwrap();
        assert_eq!(pinned.pin.unwrap()[..3], [0x0A, 0xF1, 0x0A]);
        for (text, words) in [
            ("a.test:7", "must begin"),
            ("ws://a.test", "must begin"),
            ("https://a.test:0", "its port"),
            ("https://a.test:70000", "its port"),
            ("https://me@a.test", "its host"),
            ("https://:7", "its host"),
            ("https://a.test/a/../b", "a room's name"),
            ("https://a.test/a?b", "a room's name"),
            ("https://a.test/#abc", "64 hex digits"),
        ] {
            assert!(url(text).unwrap_err().contains(words), "{text}");
        }
    }
}
