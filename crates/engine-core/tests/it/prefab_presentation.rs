//! One pack for a server and its clients.

use engine_core::*;
use serde::{Deserialize, Serialize};

use crate::prefabs::{HEALTHY, Health, game_with};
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

/// Its glows and sprites, and whether it has asked for the image.
fn looks(simulation: &Simulation) -> (usize, usize, bool) {
    let (world, image) = (simulation.world(), simulation.assets().name(AssetId::of("flame.png")));
    (world.read::<&Glow>().count(), world.read::<&Sprite>().count(), image.is_some())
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
    assert_eq!((looks(&server), looks(&client)), ((0, 0, false), (2, 4, true)));
}

#[test]
fn a_loop_is_drawn_and_so_needs_the_names_of_the_presentation() {
    says(GameLoop::new(lamps()).unwrap_err(), &["Glow", "Game::register"]);
    says(running(game()).swap(lamps()).unwrap_err(), &["Glow"]);

    let mut game_loop = running(game());
    game_loop.swap(lamps().register::<Glow>("test.glow")).unwrap();
    game_loop.step();
    assert_eq!(looks(game_loop.simulation()), (0, 1, true));
}

#[test]
fn a_save_keeps_its_hash_and_gets_its_presentation_back_wherever_it_has_been() {
    let (mut first, mut second, mut third) = (client(), server(), client());
    first.run(4);
    second.load(&first.record().unwrap(), &Load::strict()).unwrap();
    first.run(2);
    second.run(2);
    third.load(&second.record().unwrap(), &Load::strict()).unwrap();
    assert_eq!(looks(&third), (3, 6, true));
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
    assert_eq!(looks(&client), (0, 1, true));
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
