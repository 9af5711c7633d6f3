//! The tab of times: a graph of each stage, and a line for each system.

use engine_core::{Color, Drawing, Instance, Rect, Shape, Vec2, vec2};
use engine_hud::{Canvas, HudView, Size, Ui};

use super::list::List;
use super::look::{AMBER, BLUE, Count, FAINT, GREEN, TEXT, VIOLET, WELL, figure, line, rest};
use super::values::short_name;
use crate::inspector::meter::{Graph, Meter, Reading, Rounds, Row, SAMPLES};

/// The lines that the graphs take the place of.
const GRAPH_ROWS: usize = 9;

pub(super) fn show(ui: &mut Ui, meter: &Meter, is_running: bool, room: usize) {
    let pairs = [
        [("Frame", &meter.frames, AMBER), ("Draw", &meter.draws, VIOLET)],
        [("Tick", &meter.ticks.whole, BLUE), ("Present", &meter.presents.whole, GREEN)],
    ];
    for pair in pairs {
        ui.row()
            .with(|ui| pair.into_iter().for_each(|(name, it, color)| graph(ui, name, it, color)));
    }
    line(ui).color(FAINT).with(|ui| {
        let stats = meter.stats.map(|stats| stats.flat).unwrap_or_default();
        let (calls, quads) = (Count(stats.draw_calls.into()), Count(stats.quads.into()));
        ui.label(format_args!("{calls} draw calls · {quads} quads"));
        ui.spacer();
        if !meter.frames.is_empty() {
            ui.label(format_args!("{:.0} fps", 1000.0 / meter.frames.reading.mean));
        }
    });

    // In a pause, the tick that was stepped is of more use than a mean.
    let ticks = section("Systems", &meter.ticks, BLUE, !is_running);
    let all =
        Vec::from_iter(ticks.chain(section("Present systems", &meter.presents, GREEN, false)));
    List::new(all.len(), room.saturating_sub(GRAPH_ROWS)).show(ui, |ui, rows| {
        all[rows].iter().for_each(|entry| entry.show(ui));
    });
}

fn graph(ui: &mut Ui, name: &str, graph: &Graph, color: Color) {
    let mut samples = [0.0; SAMPLES];
    samples.iter_mut().zip(graph.samples()).for_each(|(place, time)| *place = time);
    let peak = samples.into_iter().fold(0.0, f32::max);
    let cell = ui.column().size(Size::Fill, 60.0).gap(0.0).padding_xy(6.0, 3.0).fill(WELL);
    cell.radius(5.0).stretch().with(|ui| {
        ui.row().with(|ui| {
            ui.label(name).color(color);
            ui.spacer();
            match graph.is_empty() {
                true => _ = ui.label("–").color(FAINT),
                false => _ = ui.label(format_args!("{:.2} ms", graph.reading.mean)),
            }
        });
        let (top, view) = (ceiling(peak), ui.view());
        ui.deck()
            .height(Size::Fill)
            .paint(move |canvas| bars(canvas, view, &samples, top, color))
            .with(|ui| {
                if !graph.is_empty() {
                    ui.label(format_args!("peak {peak:.2}")).text_size(10.0).color(FAINT);
                }
            });
    });
}

/// A power of two with room above the peak, so that a graph's scale seldom changes.
fn ceiling(peak: f32) -> f32 {
    (peak * 1.5).max(0.01).log2().ceil().exp2()
}

/// The newest is at the right.
fn bars(canvas: &mut Canvas<'_, '_>, view: HudView, samples: &[f32], top: f32, color: Color) {
    let (corner, size) = (view.to_screen(canvas.rect().max), canvas.rect().size() * view.scale());
    let step = size.x / SAMPLES as f32;
    let bars = samples.iter().enumerate().filter(|(_, time)| **time > 0.0).map(|(age, time)| {
        let height = (time / top * size.y).max(1.0);
        Instance::new(-vec2((age as f32 + 0.5) * step, height / 2.0)).scale(vec2(step, height))
    });
    let look = Drawing::new(Shape::rect(Vec2::ONE).fill(color), corner);
    canvas.present.add_instances(look.overlay(), bars);
}

enum Entry {
    Heading { title: &'static str, shows_last: bool },
    System { name: &'static str, time: f32, peak: f32, share: f32, color: Color },
}

/// Leaves out the systems that have not run lately, such as those of another scene.
fn section<'a>(
    title: &'static str,
    rounds: &'a Rounds,
    color: Color,
    shows_last: bool,
) -> impl Iterator<Item = Entry> + 'a {
    let time = move |reading: Reading| if shows_last { reading.last } else { reading.mean };
    let whole = time(rounds.whole.reading).max(f32::MIN_POSITIVE);
    let rows = rounds.rows.iter().filter(|row| row.reading.peak + row.reading.last > 0.0);
    let systems = rows.map(move |&Row { name, reading, .. }| Entry::System {
        name,
        time: time(reading),
        peak: reading.peak.max(reading.last),
        share: (time(reading) / whole).min(1.0),
        color,
    });
    [Entry::Heading { title, shows_last }].into_iter().chain(systems)
}

impl Entry {
    fn show(&self, ui: &mut Ui) {
        match *self {
            Self::Heading { title, shows_last } => line(ui).with(|ui| {
                rest(ui, title, FAINT);
                figure(ui, if shows_last { "last ms" } else { "ms" }, 44.0, FAINT);
                figure(ui, "peak", 40.0, FAINT);
            }),
            Self::System { name, time, peak, share, color } => {
                let bar = move |canvas: &mut Canvas<'_, '_>| {
                    let Rect { min, max } = canvas.rect();
                    let max = vec2(min.x + (max.x - min.x) * share, max.y - 1.0);
                    canvas.fill(Rect { min: min + Vec2::Y, max }, 3.0, color.opacity(0.25));
                };
                line(ui).paint(bar).with(|ui| {
                    rest(ui, label(name), TEXT);
                    figure(ui, format_args!("{time:.3}"), 44.0, TEXT);
                    figure(ui, format_args!("{peak:.2}"), 40.0, FAINT);
                });
            }
        }
    }
}

/// The engine's modules mean nothing to a game's author, but its crates do.
fn label(name: &str) -> String {
    match name.trim_start_matches('<').split_once("::") {
        _ if name.contains(std::any::type_name::<crate::Inspector>()) => "inspector".into(),
        Some((krate, _)) if krate.starts_with("engine_") => {
            format!("{krate}::{}", short_name(name, 1))
        }
        _ => short_name(name, 2).into(),
    }
}
