use engine_core::*;
use engine_hud::*;

use crate::stage::*;

fn values(stage: &mut Stage) -> Vec<f64> {
    stage.messages().iter().map(|message| message.value.as_float().unwrap()).collect()
}

#[test]
fn a_toggle_asks_for_the_other_value() {
    let mut stage = stage(|ui, act| {
        ui.dialog().with(|ui| {
            ui.toggle("Shake", act == 1).sends("shake");
            ui.toggle("Mute", false).sends_with("mute", 3);
        });
    });
    stage.click("Shake");
    stage.act(1);
    stage.press(Key::Enter);
    stage.click("Mute");
    let [on, off] = [true, false].map(|is_on| Message::new("shake").with(is_on));
    let third = Message::new("mute").with(vec![Value::from(3), true.into()]);
    assert_eq!(stage.messages(), [on, off, third]);
}

/// Its knob is 24 wide within a padding of 10, and so goes from 22 to 222.
fn volume(ui: &mut Ui, step: u32) {
    ui.slider("", 50.0, 0.0..=100.0).width(244.0).step(step as f32).sends("volume");
}

#[test]
fn a_slider_follows_a_drag_beyond_its_edges() {
    let mut stage = stage(volume);
    stage.down_at(72.0, 20.0);
    stage.move_to(172.0, 500.0);
    stage.move_to(700.0, 500.0);
    stage.move_to(-50.0, 20.0);
    stage.up();
    stage.move_to(100.0, 20.0);
    assert_eq!(values(&mut stage), [25.0, 75.0, 100.0, 0.0]);
}

#[test]
fn a_slider_stops_at_its_steps_and_at_its_end() {
    let mut stage = stage(volume);
    stage.act(30);
    stage.down_at(72.0, 20.0);
    stage.move_to(200.0, 20.0);
    stage.move_to(222.0, 20.0);
    assert_eq!(values(&mut stage), [30.0, 90.0, 100.0]);
}

#[test]
fn left_and_right_move_a_slider_and_a_press_on_its_text_does_not() {
    let mut stage = stage(|ui, _| {
        ui.dialog().with(|ui| {
            ui.slider("Music volume", 50.0, 0.0..=100.0).sends("volume");
            ui.button("Back");
        });
    });
    let text = stage.rect("volume").min + 20.0;
    stage.down_at(text.x, text.y);
    stage.up();
    [Key::Right, Key::Left, Key::Enter, Key::Down].into_iter().for_each(|key| _ = stage.press(key));
    assert_eq!(values(&mut stage), [55.0, 45.0]);
    assert!(stage.is_focused("Back"));
}

#[test]
fn a_hud_keeps_state_of_its_own_while_the_loop_is_paused_and_until_its_node_goes() {
    let mut stage = stage(|ui, act| {
        if act == 0 {
            let mut button = ui.button("More");
            let clicked = button.clicked();
            let count = button.state::<u32>();
            *count += u32::from(clicked);
            let count = *count;
            ui.label(count).name("count");
        }
        if let Some(zoom) =
            ui.slider("", 0.0, 0.0..=8.0).name("zoom").anchor(Anchor::Center).changed()
        {
            ui.present.store.insert(zoom);
        }
    });
    stage.game_loop().pause();
    ["More", "More", "zoom"].into_iter().for_each(|name| _ = stage.click(name));
    assert_eq!(stage.text("count"), "2");
    assert_eq!(stage.game_loop().store().get(), Some(&4.0_f32));
    stage.act(1);
    stage.act(0);
    assert_eq!(stage.text("count"), "0");
}
