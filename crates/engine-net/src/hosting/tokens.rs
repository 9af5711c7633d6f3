//! Join tokens: JSON Web Tokens under HS256, so that a matchmaker in any language can make them.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use parking_lot::Mutex;
use ring::hmac;
use serde::{Deserialize, Serialize};

use crate::NetError;

const MAX_BYTES: usize = 2048;
/// A token is remembered until it expires, so none may last longer than this.
const MAX_LIFE: Duration = Duration::from_secs(86_400);

/// When a token expires, and its signature.
type Used = (u64, Vec<u8>);

#[derive(Deserialize)]
struct Header {
    alg: String,
}

#[derive(Serialize, Deserialize)]
struct Claims {
    name: String,
    room: String,
    exp: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    aud: Option<String>,
    /// Makes two tokens differ that are otherwise alike.
    #[serde(default)]
    jti: String,
}

/// Makes and redeems join tokens, under a key that the matchmaker and the servers share. A token
/// lets one client into one room, once. That client can then come back without it.
///
/// ```
/// # use engine_net::*;
/// # use std::time::Duration;
/// let tokens = Tokens::new(&[7; 32])?;
/// let token = tokens.issue("Ada", "lobby", Duration::from_secs(60))?;
/// assert_eq!(tokens.redeem(&token, "lobby").as_deref(), Ok("Ada"));
/// assert!(tokens.redeem(&token, "lobby").is_err());
/// # Ok::<(), NetError>(())
/// ```
#[derive(Clone)]
pub struct Tokens {
    key: hmac::Key,
    audience: Option<String>,
    /// Clones share it.
    used: Arc<Mutex<BTreeSet<Used>>>,
}

impl Tokens {
    /// The key is 32 or more random bytes, which no client may have.
    pub fn new(key: &[u8]) -> Result<Self, NetError> {
        if key.len() < 32 {
            let length = key.len();
            return Err(NetError::new(format_args!(
                "a key of {length} bytes could be guessed. Give 32 or more."
            )));
        }
        Ok(Self {
            key: hmac::Key::new(hmac::HMAC_SHA256, key),
            audience: None,
            used: Arc::default(),
        })
    }

    /// Names the one server that its tokens are for. Without this, each process that has the key
    /// takes a token once.
    #[must_use]
    pub fn audience(self, server: impl Into<String>) -> Self {
        Self { audience: Some(server.into()), ..self }
    }

    /// One that can be redeemed for so long, which is a day at most.
    pub fn issue(&self, name: &str, room: &str, life: Duration) -> Result<String, NetError> {
        if life > MAX_LIFE {
            return Err(NetError::new(format_args!(
                "a token cannot last {life:?}. Give a day at most."
            )));
        }
        let jti = format!("{:016x}", getrandom::u64().map_err(NetError::new)?);
        let (exp, aud) = (now() + life.as_secs(), self.audience.clone());
        let claims = Claims { name: name.into(), room: room.into(), exp, aud, jti };
        let claims = BASE64.encode(serde_json::to_vec(&claims).map_err(NetError::new)?);
        let signed = format!("{}.{claims}", BASE64.encode(r#"{"alg":"HS256","typ":"JWT"}"#));
        Ok(format!("{signed}.{}", BASE64.encode(hmac::sign(&self.key, signed.as_bytes()))))
    }

    /// Uses a token up, and gives its player's name or, as [`Server::admit`](crate::Server::admit)
    /// wants it, the reason to tell them.
    pub fn redeem(&self, token: &str, room: &str) -> Result<String, String> {
        let (claims, signature) = self.verify(token).ok_or("it needs a valid token.")?;
        let (now, mut used) = (now(), self.used.lock());
        while used.first().is_some_and(|it| it.0 <= now) {
            used.pop_first();
        }
        Err(match () {
            () if claims.exp <= now => "the token has expired.",
            () if claims.exp > now + MAX_LIFE.as_secs() + 600 => "the token lasts more than a day.",
            () if claims.room != room || claims.aud != self.audience => {
                "the token is for another match."
            }
            () if !used.insert((claims.exp, signature)) => "the token has been used.",
            () => return Ok(claims.name),
        }
        .into())
    }

    /// Nothing is parsed before the signature has been checked.
    fn verify(&self, token: &str) -> Option<(Claims, Vec<u8>)> {
        let (signed, signature) = token.rsplit_once('.').filter(|_| token.len() <= MAX_BYTES)?;
        let signature = BASE64.decode(signature).ok()?;
        hmac::verify(&self.key, signed.as_bytes(), &signature).ok()?;
        let (header, claims) = signed.split_once('.')?;
        let header: Header = serde_json::from_slice(&BASE64.decode(header).ok()?).ok()?;
        let claims = serde_json::from_slice(&BASE64.decode(claims).ok()?).ok()?;
        (header.alg == "HS256").then_some((claims, signature))
    }
}

impl fmt::Debug for Tokens {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tokens").field("audience", &self.audience).finish_non_exhaustive()
    }
}

fn now() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs()
}
