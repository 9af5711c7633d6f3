//! The rooms' figures, in Prometheus's text format.

use std::fmt::Write;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::host::Shared;
use super::room::Report;
use crate::Traffic;

/// A name, a meaning, and how to read it.
type Figure<T> = (&'static str, &'static str, fn(&T) -> f64);

const COUNTERS: [Figure<Report>; 9] = [
    ("starved_total", "How often a room fell behind and dropped time.", |it| it.starved.0 as f64),
    ("starved_seconds_total", "The time that it dropped.", |it| it.starved.1.as_secs_f64()),
    ("joins_total", "New players.", |it| it.counts.joins as f64),
    ("refusals_total", "Clients that were not let in.", |it| it.counts.refusals as f64),
    ("broken_total", "Players who broke a limit or the protocol.", |it| it.counts.broken as f64),
    ("sent_bytes_total", "Without what the transport adds.", |it| it.counts.bytes_sent as f64),
    ("received_bytes_total", "Without what the transport adds.", |it| {
        it.counts.bytes_received as f64
    }),
    ("dropped_packets_total", "Packets over a client's rate.", |it| {
        it.counts.packets_dropped as f64
    }),
    ("late_inputs_total", "Inputs that came after their tick.", |it| it.counts.late_inputs as f64),
];

const OF_PLAYERS: &[Figure<Traffic>] = &[
    ("round_trip_seconds", "A player's smoothed round trip.", |it| it.round_trip.as_secs_f64()),
    ("loss_ratio", "The recent share of the packets to a player that were lost.", |it| {
        it.loss.into()
    }),
];

/// Each counter, summed over rooms. A room's own are lost with it, and may never be scraped.
#[derive(Clone, Default)]
pub(super) struct Totals([f64; COUNTERS.len()]);

impl Totals {
    pub(super) fn add(&mut self, report: &Report) {
        self.0.iter_mut().zip(COUNTERS).for_each(|(total, (.., read))| *total += read(report));
    }
}

#[derive(Default)]
struct Page(String);

impl Page {
    fn head(&mut self, name: &str, kind: &str, meaning: &str) {
        _ = writeln!(self.0, "# HELP game_{name} {meaning}\n# TYPE game_{name} {kind}");
    }

    fn line(&mut self, name: &str, labels: &[(&str, &str)], value: f64) {
        let escape =
            |text: &str| text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n");
        let labels =
            Vec::from_iter(labels.iter().map(|(key, text)| format!("{key}=\"{}\"", escape(text))));
        let labels =
            if labels.is_empty() { String::new() } else { format!("{{{}}}", labels.join(",")) };
        _ = writeln!(self.0, "game_{name}{labels} {value}");
    }
}

pub(super) fn text(shared: &Shared) -> String {
    // Under one lock, so that a room which ends meanwhile is counted once.
    let switch = shared.switch.lock();
    let rooms = Vec::from_iter(switch.rooms.values().map(|it| Arc::clone(&it.room)));
    let (mut totals, turned_away, is_draining) =
        (switch.past.clone(), switch.turned_away(), switch.is_draining);
    drop(switch);
    let reports = Vec::from_iter(
        rooms.iter().map(|room| (("room", &*room.name), room.report.lock().clone())),
    );
    let mut page = Page::default();
    for (name, kind, meaning, value) in [
        ("rooms", "gauge", "Rooms that are running.", rooms.len() as f64),
        (
            "room_panics_total",
            "counter",
            "Rooms that have panicked.",
            shared.panics.load(Relaxed) as f64,
        ),
        ("draining", "gauge", "1 once no new player is let in.", u8::from(is_draining).into()),
        ("turned_away_total", "counter", "Connections that reached no room.", turned_away as f64),
    ] {
        page.head(name, kind, meaning);
        page.line(name, &[], value);
    }
    page.head(
        "tick_seconds",
        "summary",
        "The time that a tick takes, with its packets. Quantiles are of the last 1024.",
    );
    for (room, report) in &reports {
        let mut times = Vec::from(report.tick_times.clone());
        times.sort_unstable();
        for (quantile, hundredths) in [("0.5", 50), ("0.95", 95), ("0.99", 99), ("1", 100)] {
            let time = times.get((times.len() * hundredths).div_ceil(100).wrapping_sub(1));
            page.line(
                "tick_seconds",
                &[*room, ("quantile", quantile)],
                time.map_or(f64::NAN, |it| it.as_secs_f64()),
            );
        }
        page.line("tick_seconds_sum", &[*room], report.tick_time.as_secs_f64());
        page.line("tick_seconds_count", &[*room], report.ticks as f64);
    }
    page.head("players", "gauge", "Players, with those whose place is kept.");
    for (room, report) in &reports {
        page.line("players", &[*room], report.guests.len() as f64);
        totals.add(report);
    }
    for ((name, meaning, read), total) in COUNTERS.into_iter().zip(totals.0) {
        page.head(name, "counter", meaning);
        reports.iter().for_each(|(room, report)| page.line(name, &[*room], read(report)));
        let name = format!("process_{name}");
        page.head(&name, "counter", &format!("{meaning} Of all rooms, past ones too."));
        page.line(&name, &[], total);
    }
    for (name, meaning, read) in OF_PLAYERS {
        page.head(name, "gauge", meaning);
        for (room, report) in &reports {
            for (id, called, traffic) in &report.guests {
                let labels = [*room, ("player", &id.0.to_string()), ("name", called)];
                traffic.iter().for_each(|traffic| page.line(name, &labels, read(traffic)));
            }
        }
    }
    page.0
}
