//! What the host prints: results on standard output, and faults and logs on standard error.

use std::fmt::{self, Display, Write as _};
#[cfg(not(target_family = "wasm"))]
use std::io::{self, Write as _};
use std::mem;
use std::sync::LazyLock;

use engine_core::{GameLoop, Simulation};
use parking_lot::Mutex;
use tracing::field::Field;
use tracing::level_filters::LevelFilter;
use tracing::{Event, Level, Metadata, Subscriber, span};

use crate::Error;

const VARIABLE: &str = "ENGINE_LOG";

/// These warn of things that a player can do nothing about, on systems that work.
const PLATFORM_CRATES: &[&str] = &["wgpu", "naga", "winit", "calloop"];

/// Unlike `println!`, this does not panic when the reader has gone, as after `| head`.
pub(crate) fn print(line: impl Display) {
    #[cfg(target_family = "wasm")]
    web_sys::console::log_1(&line.to_string().into());
    #[cfg(not(target_family = "wasm"))]
    let _ = writeln!(io::stdout(), "{line}");
}

#[cfg(not(target_family = "wasm"))]
fn complain(_: Level, line: &str) {
    // In one write, so that two threads' lines do not mix.
    _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}

#[cfg(target_family = "wasm")]
fn complain(level: Level, line: &str) {
    match level {
        Level::ERROR => web_sys::console::error_1(&line.into()),
        Level::WARN => web_sys::console::warn_1(&line.into()),
        _ => web_sys::console::log_1(&line.into()),
    }
}

/// Tells the player something on standard error, whatever the level of the logs.
#[cfg(feature = "save")]
pub(crate) fn note(line: impl Display) {
    complain(Level::INFO, &format!("note: {line}"));
}

pub(crate) fn summary(simulation: &Simulation) -> String {
    format!("tick={} hash={:016x}", simulation.time().tick(), simulation.state_hash())
}

pub(crate) fn show_faults(game_loop: &mut GameLoop) {
    for fault in game_loop.take_faults() {
        complain(Level::ERROR, &format!("error at tick {}: {fault}", fault.tick()));
    }
}

/// Sends libraries' logs to standard error, unless the program has a subscriber of its own.
pub(crate) fn show_logs() -> Result<(), Error> {
    if let Err(text) = &*CHOSEN {
        return Err(Error::new(format_args!(
            "{VARIABLE} cannot be {text:?}. Set it to off, error, warn, info, debug or trace."
        )));
    }
    _ = tracing::subscriber::set_global_default(Logger);
    #[cfg(feature = "render-2d")]
    if log::set_logger(&Logger).is_ok() {
        let name = Logger::most_detail("").to_string();
        log::set_max_level(name.parse().unwrap_or(log::LevelFilter::Warn));
    }
    Ok(())
}

/// The level that the user asked for, or the text that names none.
static CHOSEN: LazyLock<Result<Option<LevelFilter>, String>> = LazyLock::new(|| {
    #[cfg(target_family = "wasm")]
    let text = crate::browser::query::variable(VARIABLE).unwrap_or_default();
    #[cfg(not(target_family = "wasm"))]
    let text = std::env::var_os(VARIABLE).unwrap_or_default().to_string_lossy().into_owned();
    if text.is_empty() { Ok(None) } else { text.parse().map(Some).map_err(|_| text) }
});

struct Logger;

impl Logger {
    fn most_detail(target: &str) -> LevelFilter {
        match *CHOSEN {
            // In more detail it logs whole requests, with their queries and passwords.
            Ok(Some(chosen)) if target.starts_with("ureq") => chosen.min(LevelFilter::INFO),
            Ok(Some(chosen)) => chosen,
            // It logs an error for each back end that it tries in vain. Real failures are returned.
            _ if target.starts_with("wgpu_hal") => LevelFilter::OFF,
            // What it has to say of a broken sound comes back as a fault, with the file's name.
            _ if target.starts_with("symphonia") => LevelFilter::OFF,
            // It warns of each connection that ends.
            _ if target.starts_with("web_transport") => LevelFilter::ERROR,
            _ if PLATFORM_CRATES.iter().any(|name| target.starts_with(name)) => LevelFilter::ERROR,
            _ => LevelFilter::WARN,
        }
    }

    /// A line that only repeats the last is left out, since a loop would say it 60 times a second.
    fn write(level: Level, target: &str, text: impl Display) {
        static LAST: Mutex<String> = Mutex::new(String::new());
        let line = format!("{} from {target}: {text}", level.as_str().to_lowercase());
        let mut last = LAST.lock();
        if mem::replace(&mut *last, line) != *last {
            complain(level, &last);
        }
    }
}

impl Subscriber for Logger {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.is_event() && *metadata.level() <= Self::most_detail(metadata.target())
    }

    fn event(&self, event: &Event<'_>) {
        let mut text = String::new();
        event.record(&mut |field: &Field, value: &dyn fmt::Debug| {
            _ = match field.name() {
                "message" => write!(text, "{value:?} "),
                name => write!(text, "{name}={value:?} "),
            };
        });
        Self::write(*event.metadata().level(), event.metadata().target(), text.trim_end());
    }

    // `enabled` turns every span away, so there are none to keep track of.
    fn new_span(&self, _: &span::Attributes<'_>) -> span::Id {
        span::Id::from_u64(1)
    }
    fn record(&self, _: &span::Id, _: &span::Record<'_>) {}
    fn record_follows_from(&self, _: &span::Id, _: &span::Id) {}
    fn enter(&self, _: &span::Id) {}
    fn exit(&self, _: &span::Id) {}
}

/// wgpu logs through `log`.
#[cfg(feature = "render-2d")]
impl log::Log for Logger {
    fn enabled(&self, metadata: &log::Metadata<'_>) -> bool {
        level_of(metadata) <= Self::most_detail(metadata.target())
    }

    fn log(&self, record: &log::Record<'_>) {
        if log::Log::enabled(self, record.metadata()) {
            Self::write(level_of(record.metadata()), record.target(), record.args());
        }
    }

    fn flush(&self) {}
}

#[cfg(feature = "render-2d")]
fn level_of(metadata: &log::Metadata<'_>) -> Level {
    metadata.level().as_str().parse().unwrap_or(Level::ERROR)
}
