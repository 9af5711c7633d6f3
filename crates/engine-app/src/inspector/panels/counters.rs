//! The tab of counters: the renderer's, and then the game's own.

use engine_hud::Ui;

use super::list::List;
use super::look::{Bytes, Count, FAINT, TEXT, line, rest};
use crate::gpu::Stats;

pub(super) fn show(ui: &mut Ui, stats: Option<Stats>, room: usize) {
    let count = |number: u32| Some(Count(number.into()).to_string());
    let mut all = Vec::new();
    #[cfg(feature = "render-3d")]
    if let Some(stats) = stats.and_then(|stats| stats.scene) {
        all.extend([
            ("The 3D scene", None),
            ("Draw calls", count(stats.draw_calls)),
            ("Draw calls for shadows", count(stats.shadow_draw_calls)),
            ("Parts in view", count(stats.instances)),
            ("Triangles", Some(Count(stats.triangles.into()).to_string())),
            ("Meshes", count(stats.meshes)),
            ("Textures", count(stats.textures)),
            ("Memory", Some(Bytes(stats.held_bytes).to_string())),
        ]);
    }
    if let Some(Stats { flat: stats, .. }) = stats {
        all.extend([
            ("Last frame, with these panels", None),
            ("Draw calls", count(stats.draw_calls)),
            ("Passes of effects", count(stats.effect_passes)),
            ("Quads", count(stats.quads)),
            ("Tiles", count(stats.tiles)),
            ("Uploaded", Some(Bytes(stats.uploaded_bytes).to_string())),
            ("Held on the GPU", None),
            ("Images", count(stats.images)),
            ("Pages", count(stats.pages)),
            ("Map chunks", count(stats.chunks)),
            ("Memory", Some(Bytes(stats.held_bytes).to_string())),
        ]);
    }
    all.push(("Counters", None));
    let counters = ui.present.counters.iter();
    all.extend(counters.map(|(name, value)| (name, Some(Count(value.into()).to_string()))));
    List::new(all.len(), room).show(ui, |ui, rows| {
        for (name, value) in &all[rows] {
            line(ui).with(|ui| match value {
                Some(value) => {
                    ui.deck().width(4.0);
                    rest(ui, name, TEXT);
                    ui.label(value);
                }
                None => rest(ui, name, FAINT),
            });
        }
    });
}
