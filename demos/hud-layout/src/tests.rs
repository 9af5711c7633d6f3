//! With no renderer a character is half its size wide, so these rectangles are sums.

use engine_core::InputEvent::{Text, TouchMove, TouchStart};
use engine_hud::HudHarness;

use super::*;

fn on_screen(width: f32, height: f32) -> HudHarness {
    let mut test = HudHarness::new(game());
    test.resize(vec2(width, height));
    test
}

/// Each is a name, then a left, top, width and height.
#[track_caller]
fn check(test: &mut HudHarness, expected: &[(&str, [u16; 4])]) {
    for &(name, numbers) in expected {
        let [x, y, width, height] = numbers.map(f32::from);
        assert_eq!(
            test.rect(name),
            Rect { min: vec2(x, y), max: vec2(x + width, y + height) },
            "{name}"
        );
    }
    assert_eq!(test.game_loop().take_faults().len(), 0);
}

/// The margin is 12, gaps are 8, and a panel's padding is 14. Skills are 4 × 52 + 3 × 4 + 28 wide,
/// which leaves (776 - 248 - 16) / 2 on either side.
#[test]
fn at_800_by_600_a_unit_is_a_pixel() {
    check(
        &mut on_screen(800.0, 600.0),
        &[
            ("hero", [12, 12, 280, 92]),
            ("portrait", [26, 26, 64, 64]),
            ("health", [98, 54, 180, 16]),
            ("mana", [98, 74, 180, 16]),
            ("map", [664, 12, 124, 124]),
            ("bag", [568, 144, 220, 300]),
            ("chat", [12, 472, 256, 116]),
            ("Say something", [20, 553, 240, 27]),
            ("skills", [276, 508, 248, 80]),
            ("shield", [458, 522, 52, 52]),
            ("open bag", [688, 540, 48, 48]),
            ("pause", [740, 540, 48, 48]),
        ],
    );
}

/// It is 960 by 540 units. The chat has reached its greatest width, and the bag is short of its own.
#[test]
fn at_1920_by_1080_all_is_twice_the_size() {
    check(
        &mut on_screen(1920.0, 1080.0),
        &[
            ("hero", [24, 24, 560, 184]),
            ("health", [196, 108, 360, 32]),
            ("map", [1648, 24, 248, 248]),
            ("bag", [1456, 288, 440, 520]),
            ("chat", [24, 824, 600, 232]),
            ("skills", [712, 896, 496, 160]),
            ("pause", [1800, 960, 96, 96]),
        ],
    );
}

/// From the bottom up: the skills, a row as tall as the stick (2 × 40 × 1.45), and the chat.
#[test]
fn at_390_by_844_it_stacks_for_thumbs() {
    let mut test = on_screen(390.0, 844.0);
    assert!(!test.shows("bag"));
    check(
        &mut test,
        &[
            ("hero", [12, 12, 266, 92]),
            ("health", [98, 54, 166, 16]),
            ("map", [286, 12, 92, 92]),
            ("chat", [12, 504, 366, 116]),
            ("walk", [20, 628, 116, 116]),
            ("Run", [298, 650, 72, 72]),
            ("skills", [12, 752, 248, 80]),
            ("pause", [330, 784, 48, 48]),
        ],
    );
    test.game_loop().handle().set_monitor(Monitor::new(3.0).safe_area(Insets {
        top: 47.0,
        bottom: 34.0,
        ..Insets::default()
    }));
    test.run(1);
    check(&mut test, &[("hero", [12, 59, 266, 92]), ("skills", [12, 718, 248, 80])]);
}

#[test]
fn one_thumb_walks_while_another_runs() {
    let mut test = on_screen(390.0, 844.0);
    let (stick, run) = (test.rect("walk").center(), test.rect("Run").center());
    test.input(TouchStart { id: 1, at: stick });
    test.input(TouchStart { id: 2, at: run });
    test.input(TouchMove { id: 1, at: stick + vec2(80.0, 0.0) });
    test.run(59);
    assert!(test.world().resource::<Tale>().at.abs_diff_eq(vec2(90.0, 0.0), 0.01));
}

#[test]
fn the_options_rename_the_hero_and_rebind_a_skill() {
    let mut test = on_screen(800.0, 600.0);
    test.press(Key::Escape);
    test.click("Your name");
    test.input(Text("na".into()));
    test.click("flame");
    test.press(Key::Q);
    test.press(Key::Escape);
    assert_eq!(test.text("name"), "Wrenna");
    test.press(Key::Q);
    assert!(test.shows("Q") && test.shows("A flame leaps from your hand."));
}

#[test]
fn a_walk_lays_out_nothing_but_the_numbers_that_change() {
    let mut test = on_screen(800.0, 600.0);
    test.input(InputEvent::KeyDown(Key::D));
    let before = test.laid_out();
    // Mana goes from 33 to 34 in this time.
    test.run(50);
    assert_eq!(test.laid_out() - before, 1);
}
