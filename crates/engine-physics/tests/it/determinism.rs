//! The same bits from the same start, whatever happened in between.

use std::env;
use std::process::Command;

use engine_core::{Entity, Position, Rng, Simulation, Vec2, Velocity, vec2};
use engine_physics::{Body, Collider, Contacts, Gravity};

use crate::scenes::Scene;

fn scenes() -> [Scene; 3] {
    let mut lively = Scene::mixed(300);
    lively.restitution = 0.5;
    [Scene::pile(200), Scene::gas(200), lively]
}

fn started(scene: &Scene) -> Simulation {
    let mut simulation = scene.simulation();
    simulation.run(60);
    simulation
}

/// Every process on every platform has to arrive at these. Unlike the state hash, the digest
/// tells the two zeros apart, and does not change when core gains state.
#[test]
fn positions_velocities_and_contacts_have_their_pinned_bits() {
    let digest = |scene: Scene| {
        let mut simulation = scene.simulation();
        simulation.run(300);
        let world = simulation.world();
        let bodies = world.read::<(&Position, &Velocity)>().into_iter();
        let contacts = world.resource::<Contacts>().iter();
        let contacts = contacts.map(|(_, contact)| [contact.normal, Vec2::X * contact.impulse]);
        let numbers = bodies.map(|(at, velocity)| [at.0, velocity.0]).chain(contacts).flatten();
        let fnv = |hash: u64, x: f32| (hash ^ u64::from(x.to_bits())).wrapping_mul(0x100_0000_01B3);
        numbers.flat_map(|pair| pair.to_array()).fold(0, fnv)
    };
    let pinned: [u64; 3] = [0xca68a5aef33ce823, 0xb0ff0935a0002c36, 0x88a445e5a17758fa];
    assert_eq!(scenes().map(digest), pinned);
}

/// A process has its own addresses and its own keys for hash maps, so the test starts itself anew.
#[test]
fn a_pile_has_one_contact_order_and_one_hash_in_twenty_fresh_processes() {
    const IS_CHILD: &str = "PILE_CHILD";
    const NAME: &str =
        "determinism::a_pile_has_one_contact_order_and_one_hash_in_twenty_fresh_processes";
    let mut simulation = Scene::pile(200).simulation();
    simulation.run(120);
    let contacts = simulation.world().resource::<Contacts>().iter();
    let order = Vec::from_iter(contacts.map(|(entity, contact)| (entity, contact.other)));
    assert!(order.len() > 200);
    let outcome = format!("{order:?} {:016x}", simulation.state_hash());
    if env::var_os(IS_CHILD).is_some() {
        return println!("{outcome}");
    }
    for _ in 0..20 {
        let mut child = Command::new(env::current_exe().unwrap());
        let output = child.args(["--exact", NAME, "--nocapture"]).env(IS_CHILD, "1").output();
        let printed = String::from_utf8(output.unwrap().stdout).unwrap();
        assert!(printed.contains(&outcome), "{printed} does not say {outcome}");
    }
}

#[test]
fn a_rollback_arrives_where_an_undisturbed_run_does() {
    for scene in scenes() {
        let (mut straight, mut rewound) = (started(&scene), started(&scene));
        for _ in 0..10 {
            let snapshot = rewound.snapshot();
            let world = rewound.world_mut();
            let victim = world.read::<Entity>().with::<Velocity>().first().unwrap();
            world.despawn(victim);
            world.spawn((Position(vec2(90.0, -40.0)), Body::dynamic(), Collider::circle(70.0)));
            rewound.run(7);
            rewound.restore(&snapshot);
            rewound.run(10);
            straight.run(10);
            assert_eq!(rewound.state_hash(), straight.state_hash());
        }
    }
}

#[test]
fn a_snapshot_runs_on_alike_in_a_simulation_with_fresh_buffers() {
    for scene in scenes() {
        let (mut first, mut second) = (started(&scene), scene.simulation());
        second.restore(&first.snapshot());
        first.run(60);
        second.run(60);
        assert_eq!(first.state_hash(), second.state_hash());
    }
}

/// The broad phase remembers the pairs of a calm scene, but not within its first eight steps.
#[test]
fn a_calm_scene_runs_alike_whether_or_not_its_pairs_are_remembered() {
    let (scene, mut rng) = (Scene::mixed(600), Rng::new(7));
    let mut steady = scene.simulation();
    // The mover takes its slot, and so comes before the bodies that it meets.
    let first = steady.world().read::<Entity>().with::<Velocity>().first().unwrap();
    steady.world_mut().despawn(first);
    let mover = (Position(vec2(40.0, -12.0)), Body::kinematic(), Collider::circle(5.0));
    let mover = steady.world_mut().spawn(mover);
    let ghost = Collider::circle(6.0).layer(2).mask(1);
    let world = steady.world_mut();
    let ghosts = [0.0, 3.0]
        .map(|x| world.spawn((Position(vec2(300.0 + x, -400.0)), Body::dynamic(), ghost)));
    steady.run(400);
    steady.world_mut().insert(mover, Velocity(vec2(3.0, 0.0)));
    let bodies = Vec::from_iter(steady.world().read::<Entity>().with::<Body>());
    let (tiles, bodies) = (&bodies[..100], &bodies[first.index() as usize + 1..]);
    for round in 0..100 {
        let world = steady.world_mut();
        let victim = *rng.pick(bodies).unwrap();
        match round % 20 {
            0 => _ = world.despawn(victim),
            3 | 13 => _ = world.despawn(tiles[round | 1]),
            5 | 15 => {
                ghosts.iter().for_each(|&it| _ = world.insert(it, Velocity(vec2(0.0, -90.0))))
            }
            10 => world.get_mut(victim).into_iter().for_each(|at: &mut Position| at.y -= 1.0),
            _ => _ = world.insert(victim, Velocity(rng.direction() * 200.0)),
        }
        let mut fresh = scene.simulation();
        fresh.restore(&steady.snapshot());
        steady.run(6);
        fresh.run(6);
        assert_eq!(fresh.state_hash(), steady.state_hash(), "in round {round}");
    }
}

#[test]
fn contacts_that_were_saved_and_loaded_give_the_same_future() {
    let scene = Scene::pile(200);
    let (mut kept, mut loaded, mut lost) = (started(&scene), started(&scene), started(&scene));
    let saved = serde_json::to_string(kept.world().resource::<Contacts>()).unwrap();
    let contacts: Contacts = serde_json::from_str(&saved).unwrap();
    let (_, contact) = contacts.iter().last().unwrap();
    assert!(contacts.of(contact.other).eq(kept.world().resource::<Contacts>().of(contact.other)));

    loaded.world_mut().insert_resource(contacts);
    lost.world_mut().insert_resource(Contacts::default());
    assert_ne!(lost.state_hash(), kept.state_hash());
    let hashes = [&mut kept, &mut loaded, &mut lost].map(|simulation| {
        simulation.run(30);
        simulation.state_hash()
    });
    assert!(hashes[0] == hashes[1] && hashes[0] != hashes[2], "{hashes:x?}");
}

#[test]
fn gravity_mass_and_surface_are_in_the_hash() {
    let mut simulation = Scene::stack(1).simulation();
    let world = simulation.world_mut();
    let block = world.read::<Entity>().with::<Velocity>().first().unwrap();
    let mut hashes = vec![world.state_hash()];
    world.insert_resource(Gravity(Vec2::X));
    hashes.push(world.state_hash());
    world.insert(block, Body::dynamic().mass(3.0));
    hashes.push(world.state_hash());
    world.insert(block, Collider::rect(Vec2::splat(16.0)).friction(0.6));
    hashes.push(world.state_hash());
    assert!(hashes.windows(2).all(|pair| pair[0] != pair[1]), "{hashes:x?}");
}

/// Bodies elsewhere move every contact to another lane and batch, and change every grid.
#[test]
fn a_scene_is_not_changed_by_bodies_that_it_never_touches() {
    let states = |scene: &Scene, strangers: usize| {
        let mut scene = scene.clone();
        let mut far = scene.dynamic[0];
        for n in 0..strangers {
            far.size = Vec2::splat(3.0 + n as f32 * 9.0);
            far.at = vec2(-5000.0 - 3.0 * n as f32, 0.0);
            scene.dynamic.insert(0, far);
        }
        let simulation = started(&scene);
        let bodies = simulation.world().read::<(&Position, &Velocity)>().into_iter();
        bodies.skip(strangers).map(|(at, velocity)| (*at, *velocity)).collect::<Vec<_>>()
    };
    for scene in scenes() {
        let alone = states(&scene, 0);
        assert!((2..8).all(|strangers| states(&scene, strangers) == alone));
    }
}

/// A damping of -0 does nothing, but takes a body off the short way of loading.
#[test]
fn the_short_way_of_loading_a_body_gives_what_the_long_way_does() {
    let motions = |simulation: &Simulation| {
        let all = simulation.world().read::<(&Position, &Velocity)>().into_iter();
        all.map(|(at, velocity)| (at.0, velocity.0)).collect::<Vec<_>>()
    };
    for (scene, share) in scenes().iter().zip([1.0, 0.5, 0.02]) {
        let (mut short, mut long, mut rng) = (scene.simulation(), scene.simulation(), Rng::new(1));
        let bodies = long.world_mut().query::<&mut Body>().into_iter();
        bodies.filter(|_| rng.chance(share)).for_each(|body| *body = body.damping(-0.0));
        short.run(90);
        long.run(90);
        assert_eq!(motions(&long), motions(&short));
    }
}
