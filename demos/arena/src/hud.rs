//! The scoreboard, the network graph, and how the connection stands.

use std::cmp::Reverse;
use std::collections::VecDeque;

use arena_rules::{Guns, Score};
use engine_core::*;
use engine_hud::{Anchor, Hud, Size, Ui, Viewport};
use engine_net::{Net, Session, Status};
use engine_world::{ZoneStage, ZoneState};

use crate::look::{NIGHT, STORM, color_of};

const DIM: Color = Color::hex(0x8f9bc8);
const BYTES: Color = Color::hex(0x4a7dff);
const DELAY: Color = Color::hex(0x6dffa8);
const CORRECTED: Color = Color::hex(0xff5c6c);
/// The ticks in the graph.
const WIDTH: usize = 120;

pub(crate) fn plugin() -> impl Plugin {
    Hud::new(Viewport::contain(vec2(1100.0, 640.0)), declare)
}

fn declare(world: &World, ui: &mut Ui) {
    scoreboard(world, ui);
    if let Some(zone) = world.get_resource::<ZoneState>() {
        let doing = match zone.stage {
            _ if zone.next == zone.ring => "The zone opens in",
            ZoneStage::Waiting => "The zone moves in",
            _ => "The zone stops in",
        };
        let label = ui.label(format_args!("{doing} {} s", zone.remaining.ceil()));
        label.anchor(Anchor::Top).margin(14.0).color(STORM.lerp(Color::WHITE, 0.5));
    }
    let rail = Net::my_avatar(world).and_then(|me| world.get::<Guns>(me)).map_or(0, |it| it.rail);
    ui.column().anchor(Anchor::Bottom).margin(12.0).gap(6.0).align(Anchor::Center).with(|ui| {
        ui.bar(1.0 - f32::from(rail) / f32::from(Guns::RAIL_TICKS), Color::WHITE.opacity(0.8))
            .size(140.0, 5.0);
        ui.label("WASD moves. Click fires. Right click or Space is the rail.")
            .color(DIM)
            .text_size(13.0);
    });
    let Some(session) = world.get_resource::<Session>() else { return };
    graph(session, ui);
    let notice = match &session.status {
        Status::Playing => return,
        Status::Ended(reason) => reason.to_string(),
        Status::Rejoining => "The connection was lost. Trying again…".into(),
        _ => "Joining…".into(),
    };
    ui.modal().with(|ui| _ = ui.label(notice).name("notice").text_size(22.0).max_width(720.0));
}

fn scoreboard(world: &World, ui: &mut Ui) {
    let mut scores = Vec::from_iter(world.read::<&Score>());
    scores.sort_by_key(|it| (Reverse(it.kills), it.deaths, it.player));
    let me = Net::me(world);
    let board =
        ui.column().anchor(Anchor::TopRight).margin(12.0).padding(10.0).width(210.0).gap(1.0);
    board.fill(NIGHT.opacity(0.75)).text_size(15.0).stretch().with(|ui| {
        let mut row = |name: &str, color: Color, numbers: [&dyn std::fmt::Display; 2]| {
            ui.row().gap(0.0).with(|ui| {
                ui.label(name).color(color).width(Size::Fill);
                for number in numbers {
                    ui.label(number).color(color).width(44.0).align(Anchor::Right);
                }
            });
        };
        row("", DIM, [&"Won", &"Lost"]);
        for (_, it) in
            scores.iter().enumerate().filter(|(place, it)| *place < 8 || Some(it.player) == me)
        {
            let color = if Some(it.player) == me { Color::WHITE } else { color_of(it.player) };
            row(
                &it.name,
                color.opacity(if it.is_connected { 1.0 } else { 0.4 }),
                [&it.kills, &it.deaths],
            );
        }
    });
}

/// The session as each of the last frames with a tick found it.
#[derive(Default)]
struct Past(VecDeque<(u64, Session)>);

fn graph(session: &Session, ui: &mut Ui) {
    let time = ui.present.time;
    let Past(past) = ui.present.store.get_or_default();
    if past.back().is_none_or(|last| last.0 != time.tick()) {
        past.push_back((time.tick(), session.clone()));
        past.drain(..past.len().saturating_sub(WIDTH + 1));
    }
    let bytes = |from: &Session, to: &Session| {
        to.traffic.bytes_received.saturating_sub(from.traffic.bytes_received) as f32
    };
    let columns = past.iter().zip(past.iter().skip(1)).map(|((then, old), (now, new))| {
        (bytes(old, new) / (now - then) as f32, new.delay, new.corrections > old.corrections)
    });
    let columns = Vec::from_iter(columns);
    let rate = columns.iter().map(|it| it.0).sum::<f32>() / columns.len().max(1) as f32
        * time.tick_rate() as f32;

    let panel = ui.column().anchor(Anchor::BottomLeft).margin(12.0).padding(10.0).gap(4.0);
    panel.fill(NIGHT.opacity(0.75)).text_size(13.0).with(|ui| {
        let (traffic, Session { delay, corrections, .. }) = (session.traffic, session);
        ui.label(format_args!(
            "{} ms round trip, {:.0}% lost",
            traffic.round_trip.as_millis(),
            traffic.loss * 100.0
        ));
        ui.deck().size(2.0 * WIDTH as f32, 48.0).paint(move |canvas| {
            let (area, most) = (canvas.rect(), columns.iter().map(|it| it.0).fold(200.0, f32::max));
            for (back, &(bytes, delay, is_corrected)) in columns.iter().rev().enumerate() {
                let foot = vec2(area.max.x - 2.0 * back as f32 - 1.0, area.max.y);
                let (height, color) =
                    if is_corrected { (48.0, CORRECTED) } else { (34.0 * bytes / most, BYTES) };
                canvas.draw(
                    Shape::rect(vec2(1.5, height)).fill(color),
                    foot - vec2(0.0, height / 2.0),
                );
                let level = (30.0 + 4.0 * delay).clamp(1.0, 47.0);
                canvas.draw(Shape::rect(vec2(2.0, 1.5)).fill(DELAY), foot - vec2(0.0, level));
            }
        });
        ui.row().gap(10.0).with(|ui| {
            ui.label(format_args!("{:.1} kB/s", rate / 1000.0))
                .color(BYTES.lerp(Color::WHITE, 0.3));
            ui.label(format_args!("delay {:.1}", delay.max(0.0))).color(DELAY);
            ui.label(format_args!("{corrections} corrected")).color(CORRECTED);
        });
    });
}
