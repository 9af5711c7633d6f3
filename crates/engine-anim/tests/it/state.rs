//! Snapshots, saves, prefabs and memory.

use engine_anim::*;
use engine_core::*;

use crate::stage::{ATLAS, sheet};

const PACK: &str = r##"{"version": 1, "prefabs": {
    "hero": {
        "components": {
            "engine.position": [0, 0],
            "engine.animation": {"atlas": "hero.json", "clip": "run", "speed": 0.7},
            "engine.tweens": {
                "shift": {"from": [0, 0], "to": [90, 0], "seconds": 1, "yoyo": true, "looping": true},
                "rotation": {"from": 0, "to": 1, "seconds": 0.4, "delay": 0.1, "ease": "BackOut"}
            }
        },
        "children": {"camera": {"components": {
            "engine.position": [0, 0],
            "engine.camera": {},
            "engine.follow": {
                "target": "..", "dead_zone": [20, 20], "smoothing": 0.1,
                "bounds": {"Rect": {"min": [-400, -900], "max": [900, 900]}}
            }
        }}}
    },
    "spark": {
        "components": {
            "engine.animation": {"atlas": "hero.json", "clip": "burst", "real": true},
            "engine.tweens": {"tint": {"from": "#fff", "to": "#f00", "seconds": 0.25, "looping": true}}
        },
        "presentation": {"engine.sprite": {"image": "hero.json", "z": 2}}
    },
    "wheel": {"components": {"engine.animation": {"atlas": "hero.json", "clip": "spin"}}}
}}"##;

/// In tick 30 it sends an event of every kind.
fn game() -> Game {
    let clips = [
        Clip::new("run", 0..4).direction(ClipDirection::PingPong),
        Clip::new("burst", 4..9).repeat(1),
        Clip::new("spin", [9]).duration_ms(1000.0 / 60.0),
    ];
    let tree = PackNode::value(1, serde_json::from_str(PACK).unwrap());
    let game = Game::new("Stored").plugin(Anim::default()).asset("hero.json", sheet(10, clips));
    game.prefabs(PrefabPack::from_tree("cast.json", tree)).on_start(|world, _| {
        for name in ["hero", "spark", "wheel"] {
            world.spawn_prefab(name, ());
        }
    })
}

#[test]
fn every_tick_goes_the_same_way_from_a_snapshot_and_from_a_save() {
    for headless in [true, false] {
        let game = game().headless(headless).system(Phase::Update, |_, ctx| {
            ctx.time.set_scale([1.0, 0.3, 0.0, 2.5][ctx.time.tick() as usize / 20 % 4]);
        });
        Harness::new(game).check_saves(200).unwrap();
    }
}

#[test]
fn prefabs_play_the_same_whether_or_not_their_sprites_are_left_out() {
    let [mut headless, mut drawn] = [true, false].map(|it| Harness::new(game().headless(it)));
    let hash = |test: &mut Harness| test.run(30).simulation().state_hash();
    assert_eq!(hash(&mut headless), hash(&mut drawn));
    assert_eq!([&headless, &drawn].map(|it| it.world().read::<&Sprite>().count()), [2, 3]);
    let spark = drawn.world().read::<&Sprite>().into_iter().find(|it| it.z == 2.0).unwrap();
    assert_eq!((spark.frame.unwrap().x, spark.tint), (80, Color::hex(0xff0000)));
    // The hero has gone 45 px, and drags the camera by the edge of its dead zone.
    assert_eq!(ScreenView::of(drawn.world(), vec2(800.0, 600.0)).center, vec2(35.0, 0.0));
}

#[test]
fn an_animation_cannot_be_presentation_since_its_events_are_state() {
    let pack = PrefabPack::new("a").prefab("torch", Prefab::new().present(Animation::of(ATLAS)));
    let error = game().prefabs(pack).check().unwrap_err();
    assert!(error.to_string().contains("engine.animation"), "{error}");
}

/// It is [`game`] after 30 ticks, as the first release stored it.
#[test]
fn a_stored_world_opens_and_goes_on_as_one_that_was_never_stored() {
    let value: Value = postcard::from_bytes(include_bytes!("../fixtures/world-1.bin")).unwrap();
    let text = serde_json::to_string(&value).unwrap();
    for event in ["clip_finished", "clip_looped", "tween_finished", "camera_moved"] {
        assert!(text.contains(&format!("engine.{event}")), "{event}");
    }
    let [mut loaded, mut played] = [game(), game()].map(|game| Simulation::new(game).unwrap());
    loaded.load(&Record::from_value(value).unwrap(), &Load::strict()).unwrap();
    played.run(30);
    for _ in 0..100 {
        assert_eq!(loaded.state_hash(), played.state_hash());
        [&mut loaded, &mut played].into_iter().for_each(|it| it.run(1));
    }
}

#[test]
fn a_steady_tick_and_frame_allocate_nothing_even_with_a_misspelt_clip() {
    let game = game().system(Phase::Update, |world, ctx| {
        let clip = ["run", "burst", "3", "rnu"][ctx.time.tick() as usize / 40 % 4];
        world.query::<&mut Animation>().for_each(|it| _ = it.play(clip));
    });
    let (mut game_loop, mut frame) = (GameLoop::new(game).unwrap(), Frame::default());
    let mut play = || {
        for _ in 0..500 {
            game_loop.step();
            game_loop.present(&mut frame);
        }
    };
    assert!(allocation_counter::measure(&mut play).count_total > 0);
    assert_eq!(allocation_counter::measure(play).count_total, 0);
}
