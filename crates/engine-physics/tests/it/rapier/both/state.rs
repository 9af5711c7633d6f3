//! Snapshots, saves and the hash.

use engine_core::{Ctx, Harness, Load, Phase, Record, Value};

use super::*;

/// Chains, heaps that go to sleep and a sensor on rough ground, with spawns, despawns and kicks.
fn yard() -> Game {
    game().seed(3).on_start(build).system(Phase::Update, meddle)
}

fn build(world: &mut World, _: &mut Ctx) {
    let [mesh, field] = sheets();
    world.spawn((Position(xy(-20.0, 0.0)), mesh));
    world.spawn((Position(xy(20.0, 0.0)), field));
    world.spawn((Position(xy(0.0, 1.0)), ball(3.0).sensor()));
    for n in 0..6 {
        let at = xy(25.0 + 3.0 * (n / 2) as f32, 0.5 + (n % 2) as f32);
        world.spawn((Position(at), RigidBody::dynamic(), block(1.0, 1.0)));
    }
    // The last chain is out of the rain, and soon sleeps.
    for (x, damping) in [(-4.0, 0.0), (2.0, 0.0), (-30.0, 4.0)] {
        let body = RigidBody::dynamic().damping(damping).gravity_scale(1.0 + damping);
        let mut last = world.spawn((Position(xy(x, 4.0)), RigidBody::fixed()));
        for n in 1..7 {
            let link = world.spawn((Position(xy(x + n as f32 * 0.8, 4.0)), body));
            let joint = hinge(last, link).anchors(xy(0.4, 0.0), xy(-0.4, 0.0)).limits(-1.2, 1.2);
            world.insert_all(link, (block(0.7, 0.3), joint));
            last = link;
        }
    }
}

fn meddle(world: &mut World, ctx: &mut Ctx) {
    let tick = ctx.time.tick();
    if tick.is_multiple_of(7) {
        let shapes =
            [ball(0.4), RigidCollider::capsule(0.2, 0.6), RigidCollider::convex(corners())];
        let shape = ctx.rng.pick(&shapes).unwrap().clone();
        let (at, speed) = (xy(ctx.rng.range(-5.0..5.0), 7.0), xy(0.0, ctx.rng.range(-60.0..0.0)));
        let body =
            if tick.is_multiple_of(2) { RigidBody::dynamic().ccd() } else { RigidBody::dynamic() };
        world.spawn((Position(at), Velocity(speed), body, shape));
    }
    let loose = world.read::<(Entity, &RigidBody)>().without::<Joint>().into_iter();
    let loose: Vec<_> = loose.filter(|(_, body)| body.is_dynamic()).map(|(it, _)| it).collect();
    let &picked = ctx.rng.pick(&loose).unwrap();
    match tick % 45 {
        11 | 30 => _ = world.despawn(picked),
        20 => world.get_mut::<RigidBody>(picked).unwrap().apply_impulse(xy(1.0, 2.0)),
        40 => world.get_mut::<Position>(picked).unwrap().y += 3.0,
        _ => {}
    }
}

fn cache(record: &mut Record) -> &mut Value {
    let name = format!("{NAME}.cache");
    &mut record.resources.iter_mut().find(|(it, _)| it.as_str() == name).unwrap().1
}

#[test]
fn a_restored_snapshot_and_a_loaded_save_run_on_to_the_same_hash_from_many_points() {
    let mut lab = Lab::of(yard());
    let (mut points, mut sleepers) = (Vec::new(), 0);
    for _ in 0..24 {
        points.push((lab.0.snapshot(), lab.0.record().unwrap()));
        lab.run(17);
        sleepers += lab.world().read::<&RigidBody>().iter().filter(|it| it.is_asleep()).count();
    }
    assert!(sleepers > 50, "{sleepers}");
    assert_eq!(lab.faults(), [""; 0]);
    let (end, hash) = (lab.0.time().tick(), lab.0.state_hash());
    for (snapshot, record) in points {
        lab.0.restore(&snapshot);
        let mut loaded = Lab::of(yard());
        loaded.0.load(&record, &Load::strict()).unwrap();
        for (lab, how) in [(&mut lab, "restored"), (&mut loaded, "loaded")] {
            lab.run(end - snapshot.tick());
            assert_eq!(lab.0.state_hash(), hash, "{how} at tick {}", snapshot.tick());
        }
    }
}

#[test]
fn the_check_of_saves_passes() {
    Harness::new(yard()).check_saves(120).unwrap();
}

#[test]
fn a_cache_that_is_damaged_missing_or_of_another_version_is_dropped_and_the_game_goes_on() {
    let mut lab = Lab::of(yard());
    lab.run(100);
    let (sound, hash) = (lab.0.record().unwrap(), lab.0.state_hash());
    lab.run(3);
    let places =
        |lab: &mut Lab| lab.world().read::<&Position>().iter().copied().collect::<Vec<_>>();
    let expected = places(&mut lab);

    fn bytes(record: &mut Record) -> &mut Vec<u8> {
        let Some(Value::Bytes(bytes)) = cache(record).get_mut("bytes") else { panic!("no bytes") };
        bytes
    }
    type Harm = (fn(&mut Record), usize);
    let harms: [Harm; 6] = [
        (|record| _ = cache(record).set("version", "0.1.0+1"), 0),
        (|record| record.remove_type(&format!("{NAME}.cache")), 0),
        (|record| bytes(record)[900] ^= 1, 1),
        (|record| bytes(record).truncate(500), 1),
        (|record| _ = cache(record).remove("checksum"), 1),
        (|record| *cache(record) = Value::Bool(true), 1),
    ];
    let mut ends = Vec::new();
    for (harm, faults) in harms {
        let (mut record, mut lab) = (sound.clone(), Lab::of(yard()));
        harm(&mut record);
        lab.0.load(&record, &Load::strict()).unwrap();
        assert_eq!(lab.0.state_hash(), hash);
        lab.run(3);
        places(&mut lab).iter().zip(&expected).for_each(|(a, b)| assert_close(a.0, b.0, 0.1));
        lab.run(60);
        assert_eq!(lab.faults().iter().filter(|it| it.contains("damaged")).count(), faults);
        ends.push(lab.0.state_hash());
    }
    assert!(ends.iter().all(|end| *end == ends[0]));
}

#[test]
fn components_are_read_with_defaults_and_checked() {
    let read = |json| serde_json::from_str::<RigidCollider>(json).unwrap();
    let capsule = read(r#"{"outline": {"Capsule": {"radius": 1, "length": 2}}, "layer": 4}"#);
    assert_eq!(capsule, RigidCollider::capsule(1.0, 2.0).layer(4));
    assert!(refusal(read(r#"{"outline": {"Convex": {"points": []}}}"#)).contains("0 points"));
    assert_eq!(serde_json::from_str::<RigidBody>("{}").unwrap(), RigidBody::dynamic());
}
