//! The screens, worked by keys, a pad and a thumb.

use engine_core::InputEvent::*;
use engine_core::*;
use engine_hud::HudHarness;
use engine_save::{DocumentStore, Storage};

use crate::chasers::{self, Chaser, Kind};
use crate::run::{CARD_TICKS, RUN_TICKS, Run, Stage};
use crate::ship::Ship;

const PHONE: Vec2 = vec2(390.0, 844.0);

fn stage(test: &HudHarness) -> Stage {
    Run::of(test.world()).stage
}

/// Moves the run's clock to a tick before `ticks`, and waits for the screen that follows.
fn skip_to(test: &mut HudHarness, ticks: u32) {
    test.game_loop().simulation_mut().world_mut().resource_mut::<Run>().ticks = ticks - 1;
    test.run(2);
}

fn tap(test: &mut HudHarness, at: Vec2) {
    test.input(TouchStart { id: 1, at });
    test.input(TouchEnd { id: 1, at });
}

/// It has to be wholly on the phone's screen, and large enough for a thumb.
#[track_caller]
fn tap_on(test: &mut HudHarness, name: &str) {
    let rect = test.rect(name);
    assert!(rect.min.cmpge(Vec2::ZERO).all() && rect.max.cmple(PHONE).all(), "{name}: {rect:?}");
    assert!(rect.size().min_element() >= 36.0, "{name}: {rect:?}");
    tap(test, rect.center());
}

#[test]
fn one_thumb_plays_from_the_title_to_the_result() {
    let mut test = HudHarness::new(crate::game());
    test.resize(PHONE);
    tap_on(&mut test, "Play");

    let at = vec2(200.0, 600.0);
    test.input(TouchStart { id: 1, at });
    test.input(TouchMove { id: 1, at: at + vec2(0.0, 70.0) });
    test.run(20);
    test.input(TouchEnd { id: 1, at: at + vec2(0.0, 70.0) });
    test.run(15);
    let rest = Ship::position(test.world());
    assert!(rest.x == 0.0 && rest.y > 60.0, "{rest}");
    tap(&mut test, at);
    test.run(9);
    assert!(Ship::position(test.world()).y > rest.y + 140.0);

    skip_to(&mut test, CARD_TICKS);
    tap_on(&mut test, "second card");
    assert!(matches!(stage(&test), Stage::Choosing(_)), "a tap meant for the dash chose a card");
    test.run(30);
    tap_on(&mut test, "second card");
    tap_on(&mut test, "pause");
    assert_eq!(stage(&test), Stage::Paused);
    tap_on(&mut test, "Resume");

    skip_to(&mut test, RUN_TICKS);
    test.run(90);
    tap_on(&mut test, "Play again");
    assert_eq!((stage(&test), Run::of(test.world()).score), (Stage::Playing, 0));
}

#[test]
fn keys_or_a_pad_alone_work_every_screen() {
    use PadButton::{Down, Right, South, Start};
    let keys = [Key::Enter, Key::Right, Key::Down, Key::Escape].map(Button::from);
    for [accept, right, down, pause] in [keys, [South, Right, Down, Start].map(Button::from)] {
        let mut test = HudHarness::new(crate::game());
        test.press(accept);
        assert_eq!(Ship::of(test.world()).dash, 0.0, "the press that started the run dashed too");
        test.press(right);
        assert!(Ship::position(test.world()).x > 0.0);

        skip_to(&mut test, CARD_TICKS);
        let Stage::Choosing([_, second]) = stage(&test) else { panic!("no cards") };
        test.run(30);
        test.press(right).press(accept);
        assert!(Run::of(test.world()).mods.has(second));

        test.press(pause).press(down).press(right);
        let music = test.world().resource::<crate::records::Settings>().music;
        assert!(stage(&test) == Stage::Paused && (music - 0.7).abs() < 1e-6, "{music}");
        test.press(pause);
        assert_eq!(stage(&test), Stage::Playing);
    }
}

#[test]
fn the_back_button_pauses_and_resumes() {
    let mut test = HudHarness::new(crate::game());
    test.click("Play");
    test.press(Key::Back);
    assert_eq!(stage(&test), Stage::Paused);
    test.press(Key::Back);
    assert_eq!(stage(&test), Stage::Playing);
}

#[test]
fn losing_the_focus_pauses() {
    let mut test = HudHarness::new(crate::game());
    test.click("Play");
    test.input(FocusLost);
    assert!(test.shows("Paused"));
}

#[test]
fn the_best_score_is_there_at_the_next_start() {
    let store = DocumentStore::in_memory();
    let mut titles = Vec::new();
    for kills in [700, 200, 0] {
        let (mut test, mut storage) = (HudHarness::new(crate::game()), Storage::new(store.clone()));
        storage.start(test.game_loop());
        test.run(1);
        titles.push(test.shows("best").then(|| test.text("best").to_owned()));
        test.click("Play");
        let run = test.game_loop().simulation_mut().world_mut().resource_mut::<Run>();
        (run.ticks, run.score) = (RUN_TICKS - 1, kills);
        test.run(1);
        storage.serve(test.game_loop());
        storage.finish(test.game_loop()).unwrap();
    }
    // With 1,000 for each of four points of hull.
    let best = Some("Best 4700".to_owned());
    assert_eq!(titles, [None, best.clone(), best]);
}

#[test]
fn the_mouse_dashes_by_its_right_button_and_wasd_chooses_a_card() {
    let mut test = HudHarness::new(crate::game());
    test.click("Play");
    test.press(MouseButton::Right);
    assert!(Ship::of(test.world()).dash > 0.0);

    skip_to(&mut test, CARD_TICKS);
    test.run(30);
    test.press(Key::D);
    assert!(test.is_focused("second card"));
}

#[test]
fn sparks_and_shake_move_on_through_a_hit_stop() {
    let mut test = HudHarness::new(crate::game());
    test.click("Play");
    test.run(35);
    let (world, at) = (test.game_loop().simulation_mut().world_mut(), vec2(350.0, 0.0));
    let brute = chasers::spawn(world, Kind::Brute, at);
    world.get_mut::<Chaser>(brute).unwrap().wound(100, Vec2::X);

    // In each frozen frame: the shake, and how far the kill's sparks have gone in all.
    let mut frozen = Vec::new();
    for _ in 0..10 {
        test.run(1);
        if test.game_loop().simulation().time().dt() == 0.0 {
            let frame = test.frame();
            let looks = frame.canvas.iter().filter_map(|look| frame.instances(look));
            let sparks = looks.flatten().filter(|it| it.motion != Vec2::ZERO);
            let ways = sparks.map(|it| it.at.distance(at)).filter(|&way| way < 100.0);
            frozen.push((frame.shake[1], ways.sum::<f32>()));
        }
    }
    assert_eq!(frozen.len(), 4);
    assert!(frozen.windows(2).all(|it| it[0].0 != it[1].0 && it[0].1 < it[1].1), "{frozen:?}");
}
