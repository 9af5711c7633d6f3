//! One pack for a server and its clients.

use engine_core::*;
use serde::{Deserialize, Serialize};

use crate::assets::Source;
use crate::prefabs::{HEALTHY, Health, game_with, map};
use crate::support::*;

/// Only a drawn game names it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Glow(u8);

fn lamps() -> Game {
    let mut pack = PrefabPack::new("lamps");
    let flame = Prefab::new().present(Sprite::new(pack.asset("flame.png")));
    let lamp = Prefab::new().with(HEALTHY).present(Glow(3)).child("flame", flame);
    let dark = Prefab::extending("lamp").remove::<Glow>().present(HEALTHY);
    let light = |world: &mut World, ctx: &mut Ctx| {
        let name = ["lamp", "dark"][ctx.time.tick() as usize % 2];
        world.spawn_prefab(name, (Position(ctx.rng.direction()),));
    };
    let pack = pack.prefab("lamp", lamp).prefab("dark", dark);
    game_with(pack).track::<Sprite>().track::<Health>().system(Phase::Update, light)
}

fn server() -> Simulation {
    simulate(lamps())
}

fn client() -> Simulation {
    simulate(lamps().register::<Glow>("test.glow").headless(false))
}

/// Its glows and sprites.
fn looks(simulation: &Simulation) -> (usize, usize) {
    assert_eq!(simulation.assets().name(AssetId::of("flame.png")), None);
    let world = simulation.world();
    (world.read::<&Glow>().count(), world.read::<&Sprite>().count())
}

fn loading(game: Game) -> GameLoop {
    let mut game_loop = running(game);
    game_loop.set_asset_source(Source::default());
    game_loop.wait_for_assets(true);
    game_loop
}

fn can_draw(game_loop: &mut GameLoop, image: &str) -> bool {
    let mut frame = Frame::default();
    game_loop.present(&mut frame);
    frame.images.get(AssetId::of(image)).is_some()
}

#[test]
fn a_drawn_recording_replays_headless_though_a_system_asks_for_an_image_of_the_presentation() {
    struct Inputs(Vec<TickInput>);
    impl Tape for Inputs {
        fn before_tick(&mut self, _: &Simulation, input: &TickInput) {
            self.0.push(input.clone());
        }
    }
    let game = || {
        lamps().register::<Glow>("test.glow").system(Phase::Late, |world, ctx| {
            if ctx.time.tick() >= 3 {
                let id = ctx.assets.id("flame.png");
                note(world, ctx.assets.size(id));
            }
        })
    };
    let (mut drawn, mut inputs) = (loading(game()), Inputs(Vec::new()));
    assert!(can_draw(&mut drawn, "flame.png"));
    drawn.advance_with(ms(40), &mut inputs);
    let mut headless = simulate(game());
    inputs.0.iter().for_each(|input| headless.tick(input));
    for simulation in [drawn.simulation(), &headless] {
        assert_eq!(notes::<Option<Vec2>>(simulation), [None, Some(vec2(2.0, 1.0))]);
    }
}

#[test]
fn images_that_a_spawn_gave_the_presentation_are_saved_and_drawn_and_no_system_sees_them() {
    #[derive(Clone, Serialize, Deserialize)]
    #[serde(tag = "kind")]
    enum Skin {
        Fur { picture: AssetId },
    }
    let game = || {
        let mut pack = PrefabPack::new("pets");
        let picture = pack.asset("cat.png");
        let pet = Prefab::new().present(Sprite::new(picture)).present(Skin::Fur { picture });
        game_with(pack.prefab("pet", pet)).register::<Skin>("test.skin")
    };
    let mut first = loading(game().on_start(|world, _| {
        let fields = map([
            ("engine.sprite", map([("image", "dog.png".into())])),
            ("test.skin", map([("picture", "spots.png".into())])),
        ]);
        world.spawn_prefab(Spawn::of("pet").fields(fields), ());
    }));
    let check = |game_loop: &mut GameLoop| {
        for image in ["cat.png", "dog.png", "spots.png"] {
            assert!(can_draw(game_loop, image), "{image}");
            assert_eq!(game_loop.simulation().assets().name(AssetId::of(image)), None);
        }
    };
    check(&mut first);
    let records = |simulation: &Simulation| {
        let pet = simulation.world().read::<Entity>().first().unwrap();
        [
            simulation.record().unwrap(),
            simulation.world().extract(pet, simulation.assets()).unwrap(),
        ]
    };
    for record in records(first.simulation()) {
        let mut server = simulate(game());
        server.load(&record, &Load::strict()).unwrap();
        assert_eq!(server.assets().loading().count(), 0);
        for record in records(&server).into_iter().chain([record]) {
            let mut second = loading(game());
            second.simulation_mut().load(&record, &Load::strict()).unwrap();
            check(&mut second);
        }
    }
}

#[test]
fn bad_fields_for_the_presentation_are_a_fault_and_stop_no_spawn() {
    let game = |headless| {
        let sign = Prefab::new().with(HEALTHY).present(Text::new("Exit"));
        game_with(PrefabPack::new("signs").prefab("sign", sign)).headless(headless).on_start(
            |world, _| {
                let fields = map([
                    ("engine.text", map([("size", (-3).into())])),
                    ("test.health", map([("now", 1.into())])),
                ]);
                world.spawn_prefab(Spawn::of("sign").fields(fields), ());
            },
        )
    };
    let (server, mut client) = (simulate(game(true)), simulate(game(false)));
    assert_eq!(server.state_hash(), client.state_hash());
    let sign = client.world().read::<(&Text, &Health)>().first();
    assert_eq!(sign, Some((&Text::new("Exit"), &Health { now: 1, most: 10 })));
    says(&client.take_faults()[0], &["\"sign\"", "engine.text", "font size is -3"]);
}

#[test]
fn what_the_simulation_acts_on_is_no_presentation_whether_drawn_or_not() {
    let new = Prefab::new;
    for prefab in [
        new().present(Position::default()),
        new().present(Offset::default()),
        new().present(Velocity::default()),
        new().present(Camera::default()),
        new().present(SaveId::new("hero")),
        new().present(HEALTHY),
        new().present(Glow(1)),
    ] {
        for headless in [true, false] {
            let game = game_with(PrefabPack::new("test").prefab("bad", prefab.clone()));
            let game = game.simulation_only::<Health>().simulation_only::<Glow>();
            says(
                game.headless(headless).check().unwrap_err(),
                &["no presentation", "\"components\""],
            );
        }
    }
}

#[test]
fn a_headless_world_leaves_out_the_presentation_and_has_the_same_hash() {
    let (mut server, mut client) = (server(), client());
    assert_eq!(server.identity(), client.identity());
    for _ in 0..4 {
        server.run(1);
        client.run(1);
        assert_eq!(server.state_hash(), client.state_hash());
    }
    assert_eq!((looks(&server), looks(&client)), ((0, 0), (2, 4)));
}

#[test]
fn a_loop_is_drawn_and_so_needs_the_names_of_the_presentation() {
    says(GameLoop::new(lamps()).unwrap_err(), &["Glow", "Game::register"]);
    says(running(game()).swap(lamps()).unwrap_err(), &["Glow"]);

    let mut game_loop = running(game());
    game_loop.swap(lamps().register::<Glow>("test.glow")).unwrap();
    game_loop.set_asset_source(Source::default());
    game_loop.wait_for_assets(true);
    game_loop.step();
    assert!(can_draw(&mut game_loop, "flame.png"));
    assert_eq!(looks(game_loop.simulation()), (0, 1));
}

#[test]
fn a_save_keeps_its_hash_and_gets_its_presentation_back_wherever_it_has_been() {
    let (mut first, mut second, mut third) = (client(), server(), client());
    first.run(4);
    second.load(&first.record().unwrap(), &Load::strict()).unwrap();
    first.run(2);
    second.run(2);
    third.load(&second.record().unwrap(), &Load::strict()).unwrap();
    assert_eq!(looks(&third), (3, 6));
    assert_eq!([second.state_hash(), third.state_hash()], [first.state_hash(); 2]);
    assert_eq!(third.record().unwrap().entities, first.record().unwrap().entities);
}

#[test]
fn a_subtree_from_a_server_is_drawn_and_what_a_client_removed_stays_removed() {
    let (mut server, mut client) = (server(), client());
    let lamp = server.world_mut().spawn_prefab("lamp", ());
    let subtree = server.world().extract(lamp, server.assets()).unwrap();
    let lamp = client.load(&subtree, &Load::strict()).unwrap().roots()[0];
    assert_eq!(client.world_mut().remove(lamp), Some(Glow(3)));

    client.load(&client.record().unwrap(), &Load::strict()).unwrap();
    assert_eq!(looks(&client), (0, 1));
}

#[test]
fn a_headless_save_of_a_prefab_that_is_gone_loads_with_a_note() {
    let mut server = server();
    let lamp = server.world_mut().spawn_prefab("lamp", ());
    let subtree = server.world().extract(lamp, server.assets()).unwrap();
    let mut other = simulate(game_with(PrefabPack::new("none")).headless(false));
    let loaded = other.load(&subtree, &Load::strict()).unwrap();
    says(&loaded.notes()[0], &["no presentation", "\"lamp\""]);
}

#[test]
fn a_save_cannot_ask_for_a_file_outside_the_assets() {
    let names = ["../key.png", "a/../../key.png", "/etc/key", "C:\\key", "\\\\pc\\key", "x://key"];
    for name in names {
        let start = move |world: &mut World, ctx: &mut Ctx| {
            world.spawn((Sprite::new(ctx.assets.id(name)),));
            world.spawn((Sprite::new(ctx.assets.id("art/../own.png")),));
        };
        let source = simulate(game().on_start(start));
        let root = source.world().read::<Entity>().first().unwrap();
        let subtree = source.world().extract(root, source.assets());
        for (record, own) in [(source.record(), 1), (subtree, 0)] {
            let mut target = simulate(game());
            let loaded = target.load(&record.unwrap(), &Load::strict()).unwrap();
            says(&loaded.notes()[0], &["key", "not loaded"]);
            let asked: Vec<_> = target.assets().loading().map(|(_, name)| name).collect();
            assert_eq!(asked, ["art/../own.png"][..own]);
        }
    }
}
