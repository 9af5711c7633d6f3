//! Prefab packs that belong to a scope, and the progress of images that only a drawn game has.

use engine_core::*;

use crate::asset_scopes::{Disk, drawn, obedient, order};
use crate::support::*;

const BOTH: [&str; 2] = ["rock.png", "sky.png"];
const NONE: [&str; 0] = [];

/// The simulation has the image of a boulder, and only presentation that of a cloud.
fn pack(cloud: &str) -> PrefabPack {
    let mut pack = PrefabPack::new("things");
    let boulder = Prefab::new().with(Sprite::new(pack.asset("rock.png")));
    let cloud = Prefab::new().present(Sprite::new(pack.asset(cloud)));
    pack.prefab("boulder", boulder).prefab("cloud", Prefab::new().child("puff", cloud))
}

/// Its pack belongs to "speed", which is also a file that shows nothing.
fn scoped() -> Game {
    obedient().prefabs(pack("sky.png").scope("speed"))
}

fn spawn(game_loop: &mut GameLoop, prefab: &str) {
    game_loop.simulation_mut().world_mut().spawn_prefab(prefab, ());
    game_loop.advance(ms(10));
}

/// A new, drawn game that has loaded a save of this one.
fn resumed(game_loop: &GameLoop) -> GameLoop {
    let record = Record::from_value(game_loop.simulation().record().unwrap().into_value()).unwrap();
    let mut fresh = Disk::stocked().serve(scoped());
    assert!(fresh.simulation_mut().load(&record, &Load::strict()).unwrap().notes().is_empty());
    fresh
}

#[test]
fn a_packs_assets_come_and_go_with_its_scope_through_saves_and_snapshots() {
    let mut game_loop = Disk::stocked().serve(scoped());
    assert_eq!(drawn(&mut game_loop), NONE);
    order(&mut game_loop, "hold", "speed");
    assert_eq!(drawn(&mut game_loop), BOTH);
    spawn(&mut game_loop, "boulder");
    spawn(&mut game_loop, "cloud");

    let (snapshot, mut fresh) = (game_loop.simulation().snapshot(), resumed(&game_loop));
    order(&mut game_loop, "release", "speed");
    assert_eq!(drawn(&mut game_loop), NONE);
    assert_eq!(drawn(&mut resumed(&game_loop)), NONE);
    game_loop.simulation_mut().restore(&snapshot);
    for game_loop in [&mut game_loop, &mut fresh] {
        assert_eq!(drawn(game_loop), BOTH);
        assert_eq!(game_loop.simulation().assets().progress("speed"), Progress::new(3, 0, 3));
        order(game_loop, "release", "speed");
        assert_eq!((drawn(game_loop), game_loop.take_faults()), (vec![], vec![]));
    }
}

#[test]
fn a_scene_holds_the_packs_of_its_name_and_the_first_does_so_from_the_start() {
    let game = scoped().scene(Scene::new("speed")).scene(Scene::new("menu")).start_in("speed");
    let game = game.on_start(|world, _| _ = world.spawn_prefab("cloud", ()));
    let mut game_loop = Disk::stocked().serve(game.system(Phase::Update, |_, ctx| {
        ctx.scenes.replace(if ctx.time.tick() % 2 == 1 { "menu" } else { "speed" });
    }));
    for expected in [&BOTH[..], &NONE, &BOTH, &NONE] {
        assert_eq!(drawn(&mut game_loop), expected);
        game_loop.advance(ms(10));
    }
}

#[test]
fn progress_waits_for_presentation_and_counts_the_same_headless_and_drawn() {
    let run = |cloud, headless, wait| {
        let game =
            game().prefabs(pack(cloud).scope("level")).system(Phase::Update, |world, ctx| {
                ctx.assets.hold("level", NONE);
                note(world, ctx.assets.progress("level"));
            });
        let disk = Disk::stocked();
        disk.files().slow = vec!["sky.png"];
        let mut game_loop = disk.serve(game.headless(headless));
        game_loop.wait_for_assets(wait);
        game_loop.advance(ms(30));
        assert_eq!(disk.files().asked.iter().any(|it| it == cloud), !headless);
        notes::<Progress>(game_loop.simulation())
    };
    let counts = |ready: [usize; 3]| ready.map(|ready| Progress::new(ready, 0, 2));
    // The hill shows the sky.
    for cloud in ["sky.png", "hill"] {
        assert_eq!(run(cloud, false, false), counts([0, 1, 1]));
    }
    for cloud in ["sky.png", "hill", "gone.png"] {
        assert_eq!([true, false].map(|it| run(cloud, it, true)), [counts([0, 2, 2]); 2]);
    }
}

#[test]
fn a_spawn_outside_the_scope_gets_its_own_assets_for_good() {
    for (prefab, image) in [("boulder", "rock.png"), ("cloud", "sky.png")] {
        let mut game_loop = Disk::stocked().serve(scoped());
        spawn(&mut game_loop, prefab);
        assert_eq!(drawn(&mut game_loop), [image]);
        order(&mut game_loop, "hold", "speed");
        for mut game_loop in [resumed(&game_loop), game_loop] {
            order(&mut game_loop, "release", "speed");
            assert_eq!(drawn(&mut game_loop), [image]);
        }

        let mut server = Disk::stocked().serve(scoped().headless(true));
        spawn(&mut server, prefab);
        assert_eq!(drawn(&mut resumed(&server)), [image]);
    }
}

#[test]
fn a_reloaded_pack_stays_in_its_scope_with_what_its_entities_still_show() {
    for is_held in [false, true] {
        let disk = Disk::stocked();
        let mut game_loop = disk.serve(obedient().prefabs(pack("rock.png").scope("speed")));
        order(&mut game_loop, if is_held { "hold" } else { "release" }, "speed");
        let mut newer = PrefabPack::new("things");
        let cloud = Prefab::new().present(Sprite::new(newer.asset("sky.png")));
        disk.put("things", Asset::new(newer.prefab("cloud", cloud)));
        disk.notice("things");
        game_loop.advance(ms(20));
        assert_eq!(drawn(&mut game_loop), if is_held { &BOTH[..] } else { &NONE });

        order(&mut game_loop, "release", "speed");
        assert_eq!(drawn(&mut game_loop), NONE);
        order(&mut game_loop, "hold", "speed");
        assert_eq!(drawn(&mut game_loop), ["sky.png"]);
    }
}

#[test]
fn a_present_system_waits_for_every_image_and_learns_of_those_that_failed() {
    #[derive(Default)]
    struct Bars([Progress; 2]);

    let grid = |image: &'static str| Atlas::grid(image, GridSheet::new(uvec2(1, 1), 1));
    let game = game().asset("grid", grid("sky.png")).asset("torn", grid("gone.png"));
    let game = game.prefabs(pack("lost.png").scope("level")).present(|_, present| {
        present.assets.hold("own", ["grid", "torn"]);
        present.frame.layer_mut::<Bars>().0 =
            ["level", "own"].map(|it| present.assets.progress(it));
    });
    let disk = Disk::stocked();
    disk.put("map", Asset::new(()).with_images(["gone.png"]));
    disk.files().slow = vec!["sky.png"];
    let mut game_loop =
        disk.serve(game.on_start(|_, ctx| ctx.assets.hold("level", ["grid", "map"])));
    let mut bars = || {
        let mut frame = Frame::default();
        for _ in 0..2 {
            game_loop.advance(ms(10));
            game_loop.present(&mut frame);
        }
        assert_eq!(game_loop.simulation().assets().progress("level"), Progress::new(4, 0, 4));
        frame.layer::<Bars>().unwrap().0
    };
    assert_eq!(bars(), [Progress::new(1, 2, 4), Progress::new(0, 1, 2)]);
    disk.files().slow.clear();
    assert_eq!(bars(), [Progress::new(2, 2, 4), Progress::new(1, 1, 2)]);
}

#[test]
fn a_game_that_waits_for_a_scoped_pack_replays_and_resumes_to_the_same_hashes() {
    let loading = Scene::new("loading").system(Phase::Update, |_, ctx| {
        ctx.assets.hold("speed", NONE);
        if ctx.assets.progress("speed").is_finished() {
            ctx.scenes.replace("speed");
        }
    });
    let level = Scene::new("speed").on_enter(|world, _| _ = world.spawn_prefab("cloud", ()));
    let level = level.system(Phase::Update, |_, ctx| ctx.scenes.replace("loading"));
    let mut test = Harness::new(scoped().headless(false).scene(loading).scene(level));
    test.assets(Disk::stocked()).check_determinism(10).unwrap();
    test.check_saves(10).unwrap();
}
