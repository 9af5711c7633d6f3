use engine_core::InputEvent::*;
use engine_core::*;
use engine_hud::*;

use crate::stage::*;

fn pausable(ui: &mut Ui, is_paused: u32) {
    ui.button("Pause").sends("pause").shortcut(Key::Escape);
    ui.shortcut(Key::M, "map");
    if is_paused == 1 {
        ui.dialog().with(|ui| {
            ui.button("Resume").sends("resume").shortcut(Key::Escape).shortcut(PadButton::East);
            ui.button("Quit").sends("quit");
        });
    }
}

#[test]
fn with_no_modal_node_arrows_and_space_are_the_games_even_after_a_click() {
    let mut stage = stage(pausable);
    stage.click("Pause");
    for key in [Key::Down, Key::Space, Key::Enter, Key::Tab] {
        stage.input(KeyDown(key));
        assert!(stage.seen().pressed(key));
    }
    stage.input(PadDown(PadButton::South));
    assert!(stage.seen().pressed(PadButton::South));
    assert_eq!(stage.sent(), ["pause"]);
}

#[test]
fn a_shortcut_is_kept_from_the_game_and_only_those_in_a_modal_node_work() {
    let mut stage = stage(pausable);
    stage.input(KeyDown(Key::M));
    assert!(!stage.seen().held(Key::M));
    stage.input(KeyUp(Key::M));
    stage.press(Key::Escape);
    stage.act(1);
    for button in [Key::M.into(), Key::Escape.into(), Button::Pad(PadButton::East)] {
        stage.press(button);
    }
    stage.input(KeyDown(Key::W));
    assert!(!stage.seen().held(Key::W));
    assert_eq!(stage.sent(), ["map", "pause", "resume", "resume"]);
}

#[test]
fn a_key_held_when_a_menu_opens_does_nothing_there_and_is_released_in_the_game() {
    let mut stage = stage(pausable);
    let keys = [Key::Down, Key::Space];
    keys.into_iter().for_each(|key| _ = stage.input(KeyDown(key)));
    stage.act(1);
    keys.into_iter().for_each(|key| _ = stage.input(KeyRepeat(key)));
    stage.run(60);
    for key in keys {
        stage.input(KeyUp(key));
        assert!(stage.seen().released(key) && !stage.seen().held(key));
    }
    assert!(stage.is_focused("Resume") && stage.sent().is_empty());
}

#[test]
fn the_key_that_closes_a_menu_does_not_reach_the_game() {
    let mut stage = stage(pausable);
    stage.act(1);
    stage.input(KeyDown(Key::Space));
    stage.act(0);
    for event in [KeyRepeat(Key::Space), KeyUp(Key::Space)] {
        stage.input(event);
        assert!(!stage.seen().held(Key::Space) && !stage.seen().released(Key::Space));
    }
    assert_eq!(stage.sent(), ["resume"]);
}

#[test]
fn a_stick_rests_for_the_game_while_a_menu_is_open_and_comes_back_as_it_is() {
    let mut stage = stage(pausable);
    let axis = engine_core::PadAxis::LeftY;
    stage.input(PadAxis(axis, 1.0));
    assert_eq!(stage.seen().pad_axis(axis), 1.0);
    stage.act(1);
    stage.input(PadAxis(axis, 0.75));
    assert_eq!(stage.seen().pad_axis(axis), 0.0);
    assert!(stage.is_focused("Resume"), "it was pushed before the menu opened");
    stage.act(0);
    stage.run(1);
    assert_eq!(stage.seen().pad_axis(axis), 0.75);
}

fn field_and_global(ui: &mut Ui, act: u32) {
    ui.on_keys(|event| {
        ear("global")(event);
        if event.kind == EventKind::Press(Key::G.into()) {
            event.stop();
        }
    });
    if act == 0 {
        ui.label("field")
            .on(|event| match event.kind {
                EventKind::Down { .. } => event.focus(),
                EventKind::Press(Button::Key(Key::F)) | EventKind::Text(_) => event.stop(),
                _ => {}
            })
            .on(ear("field"));
    }
}

#[test]
fn keys_go_to_the_focused_node_then_to_global_handlers_then_to_the_game() {
    let mut stage = stage(field_and_global);
    stage.click("field");
    stage.heard();
    for (key, heard) in [
        (Key::F, &["field Press"][..]),
        (Key::G, &["field Press", "global Press"]),
        (Key::H, &["field Press", "global Press"]),
    ] {
        stage.input(KeyDown(key));
        assert_eq!(stage.heard(), heard);
        assert_eq!(stage.seen().held(key), key == Key::H);
    }
    stage.input(InputEvent::Text("f".into()));
    stage.input(KeyRepeat(Key::F));
    stage.input(KeyUp(Key::G));
    assert_eq!(stage.heard(), ["field Text", "field Repeat", "global Repeat", "global Release"]);

    stage.act(1);
    stage.input(KeyUp(Key::F));
    assert_eq!(stage.heard(), ["field Release", "field Blur"]);
}

#[test]
fn escape_or_a_press_elsewhere_ends_a_focus_outside_a_modal_node() {
    let mut stage = stage(field_and_global);
    stage.click("field");
    assert!(stage.is_focused("field"));
    stage.input(KeyDown(Key::Escape));
    assert!(!stage.is_focused("field") && !stage.seen().held(Key::Escape));
    stage.click("field");
    stage.down_at(400.0, 400.0);
    assert!(!stage.is_focused("field"));
}

#[test]
fn a_message_says_whose_pad_sent_it() {
    let mut stage = stage(pausable);
    stage.act(1);
    let handle = stage.game_loop().handle();
    handle.input_at(PlayerId(1), PadDown(PadButton::South), Default::default());
    stage.run(1);
    assert_eq!(stage.messages(), [Message::new("resume").sent_by(PlayerId(1))]);
}

#[test]
fn a_menu_can_rebind_an_action_to_a_key_that_it_would_use_itself() {
    let menu = Hud::new(Viewport::pixels(), |_, ui| {
        let key = ui.present.bindings().get("dash").buttons()[0];
        ui.dialog().with(|ui| {
            if ui.button(key).name("dash").clicked() {
                ui.present.outbox.send(Rebind::listen("dash"));
            }
            ui.button("Back");
        });
    });
    let mut stage = Stage::of(game().bindings(Bindings::new().action("dash", Key::X)).plugin(menu));
    stage.press(Key::Enter);
    stage.press(Key::Down);
    assert!(stage.text("dash").contains("Down"), "{}", stage.text("dash"));
    assert!(stage.is_focused("dash"));
}
