//! What outlasts the game: the score table, whose first row is the best, and the settings.

use std::sync::Arc;

use engine_anim::Comfort;
use engine_core::*;
use engine_save::{Document, Score, ScoreTable, Storage};
use serde::{Deserialize, Serialize};

use crate::run::Run;

const SCORES: ScoreTable = ScoreTable::new("scores").keep(5);
const SETTINGS: Document<Settings> = Document::new("settings");

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Records {
    /// Each is named for the modifiers of its run. They are shared, so a snapshot copies none.
    pub(crate) scores: Arc<[Score]>,
    /// That of the last run, from 0.
    pub(crate) place: Option<usize>,
    /// They will be lost with this run of the program, as when a browser refuses to keep anything.
    pub(crate) are_fleeting: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    pub(crate) music: f32,
    pub(crate) effects: f32,
    pub(crate) shake: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { music: 0.6, effects: 0.8, shake: true }
    }
}

pub(crate) fn read(_: &mut World, ctx: &mut Ctx) {
    SCORES.read(ctx);
    SETTINGS.read(ctx);
}

pub(crate) fn submit(world: &mut World, ctx: &mut Ctx) {
    let run = Run::of(world);
    let names: Vec<&str> = run.mods.iter().map(|card| card.card().0).collect();
    SCORES.submit(ctx, Score::new(names.join(" · "), run.score));
    world.resource_mut::<Records>().place = None;
}

pub(crate) fn keep(world: &mut World, ctx: &mut Ctx) {
    let records = world.resource_mut::<Records>();
    records.are_fleeting |= Storage::fallback(ctx).is_some();
    if let Some(Ok(found)) = SCORES.arrived(ctx) {
        (records.scores, records.place) = (found.value.scores.into(), found.value.place);
    }
    let settings = world.resource_mut::<Settings>();
    if let Some(Ok(found)) = SETTINGS.arrived(ctx) {
        *settings = found.value.unwrap_or_default();
    }
    let before = *settings;
    for message in ctx.messages {
        let level = message.value.as_float().map(|level| level.clamp(0.0, 1.0) as f32);
        match message.name.as_str() {
            "music" => settings.music = level.unwrap_or(settings.music),
            "effects" => settings.effects = level.unwrap_or(settings.effects),
            "shake" => settings.shake = message.value.as_bool().unwrap_or(settings.shake),
            _ => {}
        }
    }
    if *settings != before {
        SETTINGS.write(ctx, settings);
    }
}

pub(crate) fn apply_comfort(world: &World, present: &mut Present) {
    let amount = f32::from(world.resource::<Settings>().shake);
    present.store.insert(Comfort::default().shake(amount).flash(amount));
}
