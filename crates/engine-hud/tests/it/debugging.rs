use engine_core::*;
use engine_hud::*;

use crate::stage::*;

fn map(_: &World, ui: &mut Ui) {
    ui.deck().name("map").size(100.0, 50.0).anchor(Anchor::BottomRight).margin(10.0);
}

/// At twice the design's size, so the node is at (580, 480) and measures 200 by 100.
fn debugged() -> Stage {
    let hud = Hud::new(Viewport::contain(vec2(400.0, 300.0)), map);
    Stage::of(game().plugin(hud).plugin(HudDebug::on_key(Key::F2)))
}

fn drawn(stage: &mut Stage, set: fn(&mut HudDebug)) -> Vec<(Drawable, Vec2)> {
    let mut view = HudDebug::default();
    set(&mut view);
    stage.game_loop().store().insert(view);
    stage.run(1);
    stage.frame().canvas.iter().map(|it| (it.what.clone(), it.at)).collect()
}

fn geometry((what, at): &(Drawable, Vec2)) -> (Geometry, Vec2) {
    let Drawable::Shape(shape) = what else { panic!("{what:?} is no shape") };
    (shape.geometry.clone(), *at)
}

#[test]
fn frames_anchors_and_labels_are_drawn_where_the_node_is() {
    let stage = &mut debugged();
    let frames = drawn(stage, |view| view.frames = true);
    let within_the_line = Shape::rect(vec2(199.0, 99.0)).geometry;
    assert_eq!(
        frames.iter().map(geometry).collect::<Vec<_>>(),
        [(within_the_line, vec2(680.0, 530.0))]
    );

    let anchors = drawn(stage, |view| view.anchors = true);
    let to_the_corner = Shape::line(Vec2::ZERO, vec2(20.0, 20.0)).geometry;
    assert_eq!(geometry(&anchors[0]), (to_the_corner, vec2(780.0, 580.0)));

    let labels = drawn(stage, |view| view.labels = true);
    assert!(matches!(&labels[1].0, Drawable::Text(text) if text.content == "map"));
    assert_eq!(labels[1].1, vec2(580.0 + 12.0, 480.0 + 7.5));
}

#[test]
fn its_key_turns_it_on_and_off_and_the_mouse_shows_a_nodes_size_and_line() {
    let mut stage = debugged();
    stage.move_to(600.0, 500.0);
    stage.input(InputEvent::KeyDown(Key::F2));
    assert!(!stage.seen().held(Key::F2));
    let last = &stage.frame().canvas.last().unwrap().what;
    assert!(matches!(last, Drawable::Text(it) if it.content == "100.0 × 50.0  debugging.rs:7"));
    assert_eq!(allocation_counter::measure(|| _ = stage.run(5)).count_total, 0);
    stage.input(InputEvent::KeyUp(Key::F2));
    stage.press(Key::F2);
    assert!(stage.frame().canvas.is_empty());
}

#[test]
fn a_tools_hud_is_left_out() {
    let mut stage = Stage::of(game());
    Hud::new(Viewport::pixels(), map).attach(stage.game_loop()).unwrap();
    assert_eq!(drawn(&mut stage, |view| *view = HudDebug::ALL), []);
    assert!(stage.shows("map"));
}
