//! The cost of one frame of a HUD of 500 nodes, and of 5,000: declaring, layout and painting.

use criterion::Criterion;
use engine_core::*;
use engine_hud::*;

#[derive(Clone, Copy)]
enum Change {
    Nothing,
    OneLabel,
    /// Every node is a new one, so nothing that was laid out or measured is kept.
    Everything,
}

#[derive(Default)]
struct Frames(u32);

/// Panels of 50 nodes: the panel, a heading, and 12 rows of a name, a bar and a button.
fn declare(ui: &mut Ui, nodes: u32, change: Change) {
    let frames = ui.present.store.get_or_default::<Frames>();
    frames.0 += 1;
    let (score, edition) = match change {
        Change::Nothing => (0, 0),
        Change::OneLabel => (10_u32.pow(frames.0 % 2), 0),
        Change::Everything => (0, frames.0),
    };
    for squad in 0..nodes / 50 {
        ui.panel().key((squad, edition)).offset(squad as f32 * 10.0, 0.0).with(|ui| {
            ui.heading(format_args!("Score {}", if squad == 0 { score } else { squad }));
            for unit in 0..12 {
                ui.row().with(|ui| {
                    ui.label(format_args!("Unit {unit}"));
                    ui.bar(unit as f32 / 12.0, Color::WHITE);
                    ui.button("Heal").sends_with("heal", unit);
                });
            }
        });
    }
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    for nodes in [500, 5000] {
        for (name, change, laid_out) in [
            ("unchanged", Change::Nothing, 0..=0),
            ("one_label", Change::OneLabel, 1..=3),
            ("afresh", Change::Everything, nodes + 1..=nodes + 1),
        ] {
            let viewport = Viewport::contain(vec2(1920.0, 1080.0));
            let hud = Hud::new(viewport, move |_, ui| declare(ui, nodes, change));
            let mut harness = HudHarness::new(Game::new("Squads").plugin(hud));
            let name = format!("hud_{nodes}_{name}");
            criterion.bench_function(&name, |bencher| bencher.iter(|| _ = harness.run(1)));

            let before = harness.laid_out();
            harness.run(1);
            assert!(laid_out.contains(&((harness.laid_out() - before) as u32)));
            assert_eq!(harness.game_loop().take_faults(), []);
        }
    }
    criterion.final_summary();
}
