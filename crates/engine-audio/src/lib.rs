//! Sound effects, music and a small synthesiser. Systems ask for sound through the outbox, so it is
//! no part of the state, and a tick that is run again is silent.
//!
//! ```
//! use engine_audio::*;
//! use engine_core::*;
//!
//! fn fire(_: &mut World, ctx: &mut Ctx) {
//!     ctx.music("theme.ogg");
//!     for at in ctx.input.taps() {
//!         ctx.play(Play::new("zap").volume(0.5).at(at));
//!     }
//! }
//!
//! let game = Game::new("Zap").asset("zap", Synth::laser()).system(Phase::Update, fire);
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | play effects and music | [`Sounds`], [`Play`], [`Music`] |
//! | set volumes, mute or pause | [`Bus`] |
//! | hear from elsewhere, or with more voices | [`SoundListener`], [`Audio`] |
//! | ask for a tap while a browser holds sound back | [`Audio::is_locked`] |
//! | make sounds with no files | [`Synth`], [`Tune`] |
//! | check a file | [`SoundInfo`] |
//! | test what is heard, or write a host | `Mixer`, with the feature `mixer` |

#![cfg_attr(docsrs, feature(doc_cfg))]
#![warn(missing_debug_implementations)]

#[cfg_attr(
    not(any(feature = "wav", feature = "ogg", feature = "flac", feature = "mp3")),
    path = "no_decode.rs"
)]
mod decode;
mod error;
mod info;
#[cfg(feature = "mixer")]
mod mixer;
mod plugin;
mod request;
mod slices;
mod synth;
mod waveform;

pub use error::SoundError;
pub use info::SoundInfo;
#[cfg(feature = "mixer")]
pub use mixer::Mixer;
pub use plugin::Audio;
pub use request::{Bus, Music, Play, SoundListener, SoundSource, Sounds};
pub use synth::{Synth, Tune, Wave};
pub use waveform::Waveform;

/// Runs the examples of the manual.
#[cfg(all(doctest, feature = "mixer"))]
#[doc = include_str!("../../../docs/audio.md")]
struct Manual;
