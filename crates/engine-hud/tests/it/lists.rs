use engine_core::InputEvent::{TouchCancel, TouchEnd, TouchMove, TouchStart, Wheel};
use engine_core::*;
use engine_hud::*;

use crate::stage::*;

/// 1,000 units of rows in a list 200 tall, from y = 100. Its bar runs from x = 286 to 300.
fn rows(ui: &mut Ui, _: u32) {
    ui.list().size(300.0, 200.0).offset(0.0, 100.0).gap(0.0).with(|ui| {
        for row in 0..20 {
            ui.button(row).height(50.0).sends_with("pick", row);
        }
    });
}

/// Rows are 30 apart in a list 300 tall. An act leaves that many.
fn many(ui: &mut Ui, act: u32) {
    let count = if act == 0 { 100_000 } else { act as usize };
    ui.list().name("list").size(300.0, 300.0).gap(5.0).rows(count, 25.0, |ui, index| {
        ui.label(index).size(Size::Fill, Size::Fill).sends_with("pick", index as u32);
    });
}

fn scrolled(stage: &mut Stage) -> f32 {
    100.0 - stage.rect("0").min.y
}

/// A finger goes up the list by so much a frame, and stays down. Returns where.
fn swipe(stage: &mut Stage, step: f32, frames: u8) -> Vec2 {
    let at = |frame: u8| vec2(100.0, 290.0 - step * f32::from(frame));
    stage.input(TouchStart { id: 1, at: at(0) });
    (1..=frames).for_each(|frame| _ = stage.input(TouchMove { id: 1, at: at(frame) }));
    at(frames)
}

#[test]
fn the_wheel_scrolls_three_text_sizes_a_notch_within_the_ends_and_costs_no_layout() {
    let mut stage = stage(rows);
    let laid_out = stage.laid_out();
    assert_eq!(stage.rect("1"), rect(0.0, 150.0, 286.0, 50.0));
    stage.move_to(100.0, 200.0);
    for (notches, position) in [(-2.0, 120.0), (0.5, 90.0), (9.0, 0.0), (-1e9, 800.0)] {
        stage.input(Wheel(vec2(0.0, notches)));
        assert_eq!((scrolled(&mut stage), stage.seen().wheel()), (position, Vec2::ZERO));
    }
    assert_eq!(stage.laid_out(), laid_out);
}

#[test]
fn a_clipped_row_is_neither_drawn_nor_hit() {
    let mut stage = stage(rows);
    let texts = stage.frame().canvas.iter().filter_map(|drawing| match &drawing.what {
        Drawable::Text(text) => Some((text.content.parse::<u32>().unwrap(), drawing.clip)),
        _ => None,
    });
    assert!(texts.clone().count() >= 4);
    assert!(texts.clone().all(|it| it.0 <= 4 && it.1 == Some(rect(0.0, 100.0, 300.0, 200.0))));
    stage.click("5");
    assert!(stage.sent().is_empty() && stage.pointer_events() > 0);
}

#[test]
fn a_drag_from_a_button_scrolls_and_does_not_click_but_a_tremble_does() {
    let mut stage = stage(rows);
    let at = swipe(&mut stage, 10.0, 3);
    stage.run(20);
    stage.input(TouchEnd { id: 1, at });
    stage.run(20);
    assert_eq!((scrolled(&mut stage), stage.sent()), (30.0, vec![]), "it had come to rest");

    let at = swipe(&mut stage, 2.0, 3);
    stage.input(TouchEnd { id: 1, at });
    assert_eq!(scrolled(&mut stage), 30.0);
    assert_eq!(stage.messages(), [Message::new("pick").with(4)]);
}

#[test]
fn a_flick_glides_as_far_as_its_speed_goes_in_a_third_of_a_second() {
    let mut stage = stage(rows);
    let at = swipe(&mut stage, 10.0, 15);
    stage.input(TouchEnd { id: 1, at });
    stage.run(120);
    let end = scrolled(&mut stage);
    // It rests at 8 units a second, of the 600 that it had.
    assert!((end - (150.0 + 592.0 * 0.325)).abs() < 1.0, "{end}");
    stage.run(5);
    assert_eq!(scrolled(&mut stage), end);
}

#[test]
fn a_touch_stops_a_glide_and_clicks_nothing_and_a_cancelled_drag_starts_none() {
    let mut stage = stage(rows);
    let at = swipe(&mut stage, 10.0, 15);
    stage.input(TouchCancel { id: 1 });
    stage.run(10);
    assert_eq!(scrolled(&mut stage), 150.0);

    swipe(&mut stage, 10.0, 15);
    stage.input(TouchEnd { id: 1, at });
    stage.run(5);
    stage.input(TouchStart { id: 1, at });
    let caught = scrolled(&mut stage);
    stage.input(TouchEnd { id: 1, at });
    stage.run(10);
    assert!(caught > 330.0, "{caught}");
    assert_eq!((scrolled(&mut stage), stage.sent()), (caught, vec![]));
}

#[test]
fn the_bar_is_dragged_from_where_it_is_held_and_a_press_beside_it_jumps() {
    // The thumb is a fifth of 200 long, so its 160 units of travel are the list's 800.
    let mut stage = stage(rows);
    stage.down_at(293.0, 110.0);
    assert_eq!(scrolled(&mut stage), 0.0);
    stage.move_to(500.0, 150.0);
    stage.up();
    stage.run(10);
    assert_eq!(scrolled(&mut stage), 200.0);
    stage.down_at(293.0, 240.0);
    assert_eq!(scrolled(&mut stage), 600.0);
}

#[test]
fn the_focus_and_the_page_keys_scroll_it() {
    let mut stage = stage(|ui, act| {
        ui.modal().padding(0.0).deck().align(Anchor::TopLeft).with(|ui| rows(ui, act))
    });
    (0..5).for_each(|_| _ = stage.press(Key::Down));
    assert!(stage.is_focused("5"));
    assert_eq!(scrolled(&mut stage), 100.0);
    stage.press(Key::PageDown);
    assert_eq!(scrolled(&mut stage), 280.0);
}

#[test]
fn arrows_scroll_a_list_of_text_that_has_the_focus_and_leave_it_at_its_end() {
    let mut stage = stage(|ui, _| {
        ui.modal().with(|ui| {
            ui.list().height(100.0).clickable().with(|ui| _ = ui.label("Credits").height(200.0));
            ui.button("Back");
        });
    });
    let top = stage.rect("Credits").min.y;
    for (distance, has_left) in [(60.0, false), (100.0, false), (100.0, true)] {
        stage.press(PadButton::Down);
        assert_eq!(top - stage.rect("Credits").min.y, distance);
        assert_eq!(stage.is_focused("Back"), has_left);
    }
}

#[test]
fn of_a_hundred_thousand_rows_only_those_in_view_are_declared() {
    let mut stage = stage(many);
    stage.run(1);
    assert!(stage.shows("11") && !stage.shows("12"));
    stage.down_at(293.0, 5.0);
    stage.move_to(293.0, 900.0);
    stage.up();
    assert_eq!(stage.rect("99999"), rect(0.0, 275.0, 286.0, 25.0));
    assert!(!stage.shows("0") && !stage.shows("99986"));

    stage.move_to(100.0, 100.0);
    stage.input(Wheel(vec2(0.0, 1.0 / 480.0)));
    assert_eq!(stage.rect("99999").min.y, 275.125, "finer than an f32 is this far down");
    stage.click("99995");
    assert_eq!(stage.messages(), [Message::new("pick").with(99_995)]);

    stage.act(15);
    assert_eq!(stage.rect("14").max.y, 300.0);
    stage.act(2);
    assert_eq!(stage.rect("0").min.y, 0.0);
}

#[test]
fn arrows_walk_through_rows_that_were_not_declared_and_the_wheel_leaves_the_focus_be() {
    let mut stage = stage(|ui, act| ui.modal().with(|ui| many(ui, act)));
    (0..40).for_each(|_| _ = stage.press(Key::Down));
    assert!(stage.is_focused("40"));
    let list = stage.rect("list");
    assert_eq!(stage.rect("40").max.y, list.max.y);
    stage.move_to(400.0, 300.0);
    stage.input(Wheel(vec2(0.0, -100.0)));
    stage.run(3);
    assert_eq!(stage.rect("240").max.y, list.max.y);
    assert!(stage.is_focused("40"));
}

#[test]
fn a_list_goes_where_it_is_told_from_its_first_frame() {
    let mut stage = stage(|ui, act| {
        let to = [f64::INFINITY, 250.0, f64::NAN][act as usize];
        let list = ui.list().key("log").size(300.0, 200.0).gap(0.0).scroll_to(to);
        list.rows(1_000_000_000, 25.0, |ui, index| _ = ui.label(index));
    });
    assert_eq!(stage.rect("999999999").max.y, 200.0);
    stage.act(1);
    assert_eq!(stage.rect("10").min.y, 0.0);
    stage.act(2);
    assert_eq!(stage.rect("0").min.y, 0.0);
}

#[test]
fn scrolling_through_rows_allocates_nothing_once_warm() {
    let mut stage = stage(many);
    stage.move_to(100.0, 100.0);
    let mut turn = || (0..20).for_each(|_| _ = stage.input(Wheel(vec2(0.0, -3.3))));
    turn();
    assert_eq!(allocation_counter::measure(turn).count_total, 0);
}

#[test]
fn arrows_go_through_a_list_to_its_end_and_never_to_a_row_that_it_hides() {
    let mut stage = stage(|ui, _| {
        ui.modal().gap(0.0).with(|ui| {
            ui.button("First").size(100.0, 40.0);
            ui.button("Second").size(100.0, 40.0).margin(10.0);
            ui.list().size(114.0, 100.0).gap(20.0).with(|ui| {
                (0..4).for_each(|row| _ = ui.button(row).height(40.0));
            });
            ui.button("Last").size(100.0, 40.0);
        });
    });
    // In the second round, rows 0 and 1 are scrolled up to where the first two buttons are.
    for name in ["Second", "0", "1", "2", "3", "Last", "First", "Second", "2"] {
        stage.press(Key::Down);
        assert!(stage.is_focused(name), "{name}");
    }
}
