use engine_core::InputEvent::{KeyDown, KeyUp, PadConnected, PadDown};
use engine_core::*;
use engine_hud::*;

use crate::stage::*;

/// ```text
/// a b c
/// d e f      "e" is disabled
/// wide
/// ```
fn grid(ui: &mut Ui, _: u32) {
    ui.dialog().with(|ui| {
        for row in [["a", "b", "c"], ["d", "e", "f"]] {
            ui.row().with(|ui| {
                for name in row {
                    ui.button(name).width(Size::Fill).disabled(name == "e").sends(name);
                }
            });
        }
        ui.button("wide");
    });
}

#[track_caller]
fn walk<B: Into<Button> + Copy>(stage: &mut Stage, steps: &[(B, &str)]) {
    for (number, &(button, name)) in steps.iter().enumerate() {
        stage.press(button);
        assert!(stage.is_focused(name), "step {number} should reach {name}");
    }
}

#[test]
fn arrows_go_to_the_nearest_node_that_way_and_wrap_at_the_edge() {
    use Key::*;
    let steps =
        [(Down, "d"), (Right, "f"), (Right, "d"), (Down, "wide"), (Right, "wide"), (Down, "b")];
    walk(&mut stage(grid), &steps);
}

#[test]
fn wasd_moves_the_focus_as_the_arrows_do() {
    use Key::*;
    walk(&mut stage(grid), &[(D, "b"), (A, "a"), (S, "d"), (W, "a")]);
}

#[test]
fn tab_goes_in_the_order_declared_and_shift_goes_back() {
    let mut stage = stage(grid);
    walk(&mut stage, &["b", "c", "d", "f", "wide", "a"].map(|name| (Key::Tab, name)));
    stage.input(KeyDown(Key::ShiftLeft));
    walk(&mut stage, &["wide", "f", "d"].map(|name| (Key::Tab, name)));
}

#[test]
fn a_pad_moves_the_focus_by_its_cross_and_its_stick_and_clicks() {
    let mut stage = stage(grid);
    stage.press(PadButton::Right);
    // A stick that wavers about the threshold makes one step.
    for value in [0.3, 0.7, 0.5, 0.7, 0.0] {
        stage.input(InputEvent::PadAxis(PadAxis::LeftX, value));
    }
    stage.input(InputEvent::PadAxis(PadAxis::LeftY, 1.0));
    stage.press(PadButton::South);
    assert_eq!(stage.sent(), ["f"]);
}

fn list(ui: &mut Ui, _: u32) {
    ui.modal().with(|ui| {
        ui.column().name("list").height(100.0).gap(0.0).clip().with(|ui| {
            (0..6).for_each(|number| _ = ui.button(number).height(50.0));
        });
    });
}

#[test]
fn a_held_arrow_repeats_after_a_pause_and_stops_at_the_end_which_scrolls_into_view() {
    let mut stage = stage(list);
    // The first repeat is due after 24 frames, and the next 5.4 later.
    stage.input(KeyDown(Key::Down));
    stage.run(21);
    assert!(stage.is_focused("1"));
    stage.run(4);
    assert!(stage.is_focused("2"));
    stage.input(KeyUp(Key::Down));
    stage.run(30);
    assert!(stage.is_focused("2"));

    stage.input(KeyDown(Key::Down));
    stage.run(100);
    assert!(stage.is_focused("5"));
    assert_eq!(stage.rect("5").max, stage.rect("list").max);
}

#[test]
fn a_pad_that_is_unplugged_stops_repeating() {
    let mut stage = stage(list);
    stage.input(PadDown(PadButton::Down));
    stage.input(PadConnected(false));
    stage.run(60);
    assert!(stage.is_focused("1"));
}

#[test]
fn the_focus_starts_on_the_default_and_returns_when_a_second_dialog_closes() {
    let mut stage = stage(|ui, act| {
        ui.dialog().with(|ui| {
            ui.button("Load");
            ui.button("Play").default_focus();
            ui.button("Quit");
        });
        if act == 1 {
            ui.dialog().with(|ui| _ = ui.button("Sure?"));
        }
    });
    assert!(stage.is_focused("Play"));
    stage.click("Quit");
    stage.act(1);
    walk(&mut stage, &[(Key::Tab, "Sure?"), (Key::Up, "Sure?")]);
    stage.act(0);
    assert!(stage.is_focused("Quit"));
}

#[test]
fn a_node_keeps_its_focus_when_a_sibling_comes_and_a_keyed_one_when_its_list_changes() {
    let mut stage = stage(|ui, act| {
        ui.dialog().with(|ui| {
            if act == 1 {
                ui.button("Continue");
            }
            ui.button("New");
            for name in if act == 2 { &["z", "y", "x"][..] } else { &["x", "y"] } {
                ui.button(name).key(name);
            }
        });
    });
    stage.act(1);
    assert!(stage.is_focused("New"));
    stage.press(Key::Down);
    stage.act(2);
    assert!(stage.is_focused("x"));
}

#[test]
fn sounds_are_asked_for_when_the_focus_moves_and_on_a_click() {
    let hud = Hud::new(Viewport::pixels(), |_, ui| grid(ui, 0));
    let hud = hud.sounds(|sound, present| present.store.get_or_default::<Vec<_>>().push(sound));
    let mut stage = Stage::of(game().plugin(hud));
    stage.press(Key::Right);
    let disabled = stage.rect("e").center();
    stage.input(InputEvent::MouseMove(disabled)).press(MouseButton::Left).click("c");
    let sounds = stage.game_loop().store().get::<Vec<HudSound>>().unwrap();
    assert_eq!(sounds[..], [HudSound::Focus, HudSound::Focus, HudSound::Click]);
}
