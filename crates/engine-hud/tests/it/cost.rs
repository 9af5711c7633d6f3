use engine_core::*;
use engine_hud::*;

use crate::stage::*;

fn table(ui: &mut Ui, score: u32) {
    ui.panel().offset(score as f32, 0.0).with(|ui| {
        for row in 0..50 {
            ui.row().with(|ui| {
                ui.label(if row == 7 { score } else { 12345 });
                ui.bar(score as f32 / 100.0, Color::hsv(score as f32, 1.0, 1.0));
                ui.button("Heal");
            });
        }
    });
}

fn laid_out_by(stage: &mut Stage, change: impl FnOnce(&mut Stage)) -> i64 {
    let before = stage.laid_out();
    change(stage);
    stage.laid_out() - before
}

#[test]
fn an_unchanged_hud_costs_no_layout_even_under_the_mouse() {
    let mut stage = stage(table);
    assert_eq!(stage.laid_out(), 2 + 50 * 4);
    stage.click("Heal");
    stage.down_at(30.0, 30.0);
    stage.run(30);
    assert_eq!(stage.laid_out(), 2 + 50 * 4);
}

#[test]
fn a_changed_number_lays_out_only_what_its_size_touches() {
    let mut stage = stage(table);
    assert_eq!(laid_out_by(&mut stage, |stage| stage.act(1)), 1, "as wide as it was");
    assert_eq!(laid_out_by(&mut stage, |stage| stage.act(10)), 3, "it, its row and the panel");
}

fn busy(_: &World, ui: &mut Ui) {
    let tick = ui.present.time.tick();
    ui.label(format_args!("This line is too long to be kept inline, and counts {tick}")).wrap();
    ui.label(tick * tick).paint(move |canvas| canvas.draw(Shape::circle(tick as f32), Vec2::ZERO));
    if tick % 20 < 15 {
        ui.dialog().with(|ui| {
            ui.slider("Volume", 0.5, 0.0..=1.0).sends("volume");
            ui.toggle("Shake", tick.is_multiple_of(2)).sends("shake");
            (0..tick % 5).for_each(|row| _ = ui.button(row).key(row).sends_with("pick", row));
        });
    }
}

#[test]
fn no_frame_allocates_while_texts_change_menus_open_and_the_player_clicks() {
    let game =
        Game::new("Busy").screen_size(800, 600).plugin(Hud::new(Viewport::contain(SMALL), busy));
    let mut harness = HudHarness::new(game);
    let mut play = || {
        for _ in 0..20 {
            [Key::Right, Key::Down, Key::Enter].into_iter().for_each(|key| _ = harness.press(key));
            harness.input(InputEvent::MouseMove(SMALL / 2.0));
            harness.press(MouseButton::Left);
        }
    };
    play();
    assert_eq!(allocation_counter::measure(play).count_total, 0);
}
