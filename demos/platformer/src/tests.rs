//! The rules, each tried at its own place in the level.

use engine_assets::Assets;
use engine_core::*;

use crate::level::Journey;
use crate::things::Thing;
use crate::{assets, game};

/// The fox is 18 pixels tall, and starts on top of the fifteenth row of tiles.
const START: Vec2 = vec2(72.0, 14.0 * 16.0 - 9.0);

fn play(assets: Assets) -> Harness {
    let mut test = Harness::new(game(&assets).unwrap());
    test.assets(assets).run(10);
    test
}

fn journey(test: &Harness) -> &Journey {
    test.world().resource()
}

fn fox(test: &Harness) -> Vec2 {
    test.world().get::<Position>(journey(test).fox).unwrap().0
}

/// Puts the fox beside the first object of a class, which it returns.
fn visit(test: &mut Harness, class: &str, offset: Vec2) -> Entity {
    let objects = test.world().read::<(Entity, &MapObject, &Position)>();
    let (entity, _, &Position(at)) = objects.iter().find(|it| it.1.class == class).unwrap();
    let fox = journey(test).fox;
    test.world_mut().teleport(fox, at + offset);
    entity
}

#[test]
fn the_bot_gets_home_unhurt_and_saves_along_the_way_lose_nothing() {
    let mut test = play(assets());
    test.enable_bot();
    while !journey(&test).is_home {
        test.run(29).check_saves(1).unwrap();
        assert!(journey(&test).comeback.is_none(), "it was hurt at {}", fox(&test));
        assert!(journey(&test).seconds < 60.0, "it is stuck at {}", fox(&test));
    }
    let left = test.world().read::<&Thing>().iter().filter(|&&thing| thing == Thing::Coin).count();
    assert_eq!((journey(&test).coins + left, journey(&test).all_coins), (30, 30));
}

#[test]
fn a_jump_is_as_high_as_the_tuning_file_says() {
    let tuning = include_str!("../assets/tuning.ron").replace("height: 56", "height: 80");
    let mut test = play(assets().with_bytes("tuning.ron", tuning.into_bytes()));
    test.hold(Key::Space);
    let top = (0..40).map(|_| fox(test.run(1)).y).fold(START.y, f32::min);
    assert!((START.y - top - 80.0).abs() < 0.5, "{top}");
}

#[test]
fn a_snail_is_beaten_from_above() {
    let mut test = play(assets());
    let snail = visit(&mut test, "snail", vec2(4.0, -30.0));
    test.run(20);
    assert!(!test.world().contains(snail) && journey(&test).comeback.is_none());
}

#[test]
fn a_snail_met_head_on_sends_the_fox_back_to_the_start() {
    let mut test = play(assets());
    let snail = visit(&mut test, "snail", vec2(20.0, -4.0));
    test.run(90);
    assert!(test.world().contains(snail) && fox(&test).distance(START) < 0.1, "{}", fox(&test));
}

#[test]
fn after_the_lantern_the_fox_comes_back_there() {
    let mut test = play(assets());
    visit(&mut test, "lantern", Vec2::ZERO);
    let lantern = fox(test.run(5)).x;
    visit(&mut test, "hazard", Vec2::ZERO);
    assert_eq!(fox(test.run(60)).x, lantern);
}

#[test]
fn a_platform_carries_the_fox_over_the_water() {
    let mut test = play(assets());
    let platform = visit(&mut test, "platform", vec2(0.0, -13.0));
    test.run(170);
    let deck = test.world().get::<Position>(platform).unwrap().0;
    assert!((deck.x - (74.5 * 16.0 + 144.0)).abs() < 1.0, "{deck}");
    assert!(fox(&test).distance(deck - vec2(0.0, 13.0)) < 1.0, "{}", fox(&test));
}

#[test]
fn a_plank_is_jumped_through_stood_on_and_dropped_through() {
    let mut test = play(assets());
    let entity = journey(&test).fox;
    test.world_mut().teleport(entity, vec2(46.5 * 16.0, START.y));
    test.run(2).hold(Key::Space).run(60);
    assert_eq!(fox(&test).y.round(), START.y - 32.0);
    test.press(Key::Down).run(30);
    assert_eq!(fox(&test).y.round(), START.y);
}

#[test]
fn starting_over_puts_the_coins_back_and_leaves_nothing_behind() {
    let mut test = play(assets());
    let entities = test.world().len();
    test.hold(Key::Right).run(100);
    assert_eq!(journey(&test).coins, 3);
    test.release(Key::Right).press(Key::R).run(10);
    assert_eq!((journey(&test).coins, test.world().len()), (0, entities));
    assert!(fox(&test).distance(START) < 0.1);
}

#[test]
fn the_fox_cannot_walk_off_the_end_of_the_level() {
    let mut test = play(assets());
    test.hold(Key::Left).run(120);
    assert_eq!(fox(&test).round(), vec2(5.0, START.y));
}

#[test]
fn the_loading_bar_is_as_long_as_the_share_that_has_arrived() {
    // With no source only the image that is made in code arrives: one of six, on 120 pixels.
    let dot = Image::from_rgba(1, 1, vec![255; 4]).unwrap();
    let game = game(&assets()).unwrap().asset("art/platform.png", dot);
    let mut game_loop = GameLoop::new(game).unwrap();
    let mut frame = Frame::default();
    game_loop.step();
    game_loop.present(&mut frame);
    let Drawable::Shape(bar) = &frame.canvas[1].what else { panic!("{:?}", frame.canvas) };
    assert_eq!(bar.geometry, Shape::rect(vec2(20.0, 4.0)).geometry);
}
