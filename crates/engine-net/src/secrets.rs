//! Numbers that nobody can guess.

use crate::wire::Secret;

#[cfg(not(target_family = "wasm"))]
pub(crate) fn for_player() -> Result<Secret, String> {
    let word = || getrandom::u32().map_err(|error| format!("it has no random numbers ({error})."));
    Ok([word()?, word()?, word()?, word()?])
}

/// A server in a page can be reached only from that page.
#[cfg(target_family = "wasm")]
pub(crate) fn for_player() -> Result<Secret, String> {
    static NEXT: std::sync::atomic::AtomicU32 = std::sync::atomic::AtomicU32::new(0);
    Ok([NEXT.fetch_add(1, std::sync::atomic::Ordering::Relaxed); 4])
}

/// A client that has no source of them makes no claim.
pub(crate) fn for_claim() -> Option<Secret> {
    cfg_select! {
        not(target_family = "wasm") => for_player().ok(),
        any(feature = "websocket", feature = "webtransport") => {
            Some([(); 4].map(|()| crate::sockets::random_word()))
        }
        _ => None,
    }
}
