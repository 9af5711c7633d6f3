//! A character among the rest of a game: bodies, sensors, masks, clocks and mistakes.

use super::*;

#[test]
fn it_is_stopped_only_by_fixed_and_kinematic_solids_that_the_masks_allow() {
    let wall = Collider::rect(vec2(10.0, 100.0));
    type Dress = fn(&mut World, Entity);
    let plain: Dress = |_, _| {};
    let cases: [(Collider, Dress, bool); 8] = [
        (wall, plain, true),
        (wall, |world, it| _ = world.insert(it, Body::kinematic()), true),
        (wall.layer(2).mask(4), plain, true),
        (wall.layer(8), plain, false),
        (wall.mask(1), plain, false),
        (wall.sensor(), plain, false),
        (wall, |world, it| _ = world.insert(it, Body::dynamic()), false),
        (wall, |world, it| _ = world.insert(it, Character::default()), false),
    ];
    for (index, (collider, dress, stops)) in cases.into_iter().enumerate() {
        let mut stage = Stage::new(FEET, BOX.layer(4).mask(3));
        let other = stage.world().spawn((Position(vec2(31.0, 0.0)), collider));
        dress(stage.world(), other);
        stage.go(vec2(100.0, 0.0));
        assert_eq!(stage.feet().x.round(), if stops { 20.0 } else { 100.0 }, "case {index}");
    }
}

#[test]
fn its_collider_may_be_offset_and_its_own_children_do_not_stop_it() {
    let mut stage = Stage::new(Vec2::ZERO, BOX.offset(vec2(0.0, -6.0))).with(Platformer::default());
    let hero = stage.hero;
    stage.world().spawn_child(hero, (Offset::at(vec2(0.0, -3.0)), CIRCLE));
    stage.floor();
    stage.run(60);
    assert_close(stage.get::<Position>().0, vec2(0.0, 100.0), 0.001);
}

#[test]
fn it_trips_a_sensor_that_it_crosses_in_one_tick() {
    for manual in [false, true] {
        let mut stage = Stage::new(FEET, BOX).with(Character::default().manual(manual));
        let beam = stage
            .world()
            .spawn((Position(vec2(50.0, 0.0)), Collider::rect(vec2(1.0, 40.0)).sensor()));
        stage.edit::<Velocity>().x = 6000.0;
        if manual {
            let (space, hero) = (Space::of(stage.world()), stage.hero);
            (0..2).for_each(|_| step_character(stage.world(), hero, &space, DT / 2.0).unwrap());
        }
        for senses in [true, false] {
            stage.run(1);
            let hero = stage.hero;
            let mut sensed = stage.simulation.world().resource::<Contacts>().of(beam);
            assert_eq!(sensed.any(|contact| contact.other == hero), senses);
        }
        assert_near(stage.feet().x, if manual { 100.0 } else { 200.0 }, 0.001);
    }
}

#[test]
fn it_pushes_a_dynamic_box_and_may_stand_on_one() {
    let hero = Character::default().solid_bodies(true);
    let mut stage = Stage::new(vec2(0.0, 100.0), BOX).with(Platformer::default()).with(hero);
    stage.floor();
    let outline = Collider::rect(Vec2::splat(20.0)).friction(1.0);
    let load = stage.world().spawn((Position(vec2(40.0, 90.0)), Body::dynamic(), outline));
    stage.motor().run(0.5);
    stage.run(120);
    let at = stage.world().get::<Position>(load).unwrap().0;
    assert!(stage.feet().x > 150.0);
    assert_close(at, stage.feet() + vec2(16.0, -10.0), 0.5);

    stage.motor().run(0.0);
    stage.run(60);
    let at = stage.world().get::<Position>(load).unwrap().0;
    stage.edit::<Position>().0 = at - vec2(0.0, 60.0);
    stage.run(120);
    assert_eq!(stage.character().ground().unwrap().other, load);
    assert_close(stage.feet(), vec2(at.x, 80.0), 0.5);
}

#[test]
fn steps_by_hand_give_the_bits_that_the_plugin_does() {
    let [mut automatic, mut by_hand] = [false, true].map(|manual| {
        let hero = Character::default().manual(manual);
        let mut stage = Stage::new(vec2(8.0, 0.0), CIRCLE).with(hero).with(Platformer::default());
        stage.tiles(Vec2::ZERO, &[r"...../#\...#", "12#"]);
        stage.motor().run(0.9);
        stage
    });
    automatic.run(90);
    let (space, hero) = (Space::of(by_hand.world()), by_hand.hero);
    (0..90).for_each(|_| step_character(by_hand.world(), hero, &space, DT).unwrap());
    assert_close(automatic.feet(), vec2(170.0, 16.0), 0.001);
    assert_eq!(
        (by_hand.feet(), by_hand.character().ground()),
        (automatic.feet(), automatic.character().ground())
    );
}

#[test]
fn a_frozen_step_changes_nothing_and_a_press_during_it_is_kept() {
    let mut stage = Stage::new(vec2(0.0, 100.0), BOX).with(Platformer::default());
    stage.floor();
    stage.motor().run(1.0);
    stage.run(5);
    stage.motor().jump(true);
    stage.motor().jump(false);
    let (space, hero, hash) = (Space::of(stage.world()), stage.hero, stage.simulation.state_hash());
    step_character(stage.world(), hero, &space, 0.0).unwrap();
    assert_eq!(stage.simulation.state_hash(), hash);
    drop(space);
    stage.run(1);
    assert!(stage.motor().jumped());

    let freeze = |_: &mut World, ctx: &mut Ctx| ctx.time.set_scale(0.0);
    let mut simulation = Simulation::new(replay::game().system(Phase::Late, freeze)).unwrap();
    let poses = |simulation: &Simulation| {
        let heroes = simulation.world().read::<(&Position, &Velocity)>().with::<Character>();
        Vec::from_iter(heroes.into_iter().map(|(at, velocity)| (*at, *velocity)))
    };
    simulation.run(1);
    let before = poses(&simulation);
    simulation.run(30);
    assert_eq!((poses(&simulation), before.len()), (before, 3));
}

#[test]
fn a_teleport_ends_the_drift_from_a_platform() {
    let mut stage = Stage::new(vec2(0.0, 100.0), BOX).with(Platformer::default());
    stage.mover(vec2(0.0, 104.0), vec2(4.0, 0.0), Collider::rect(vec2(64.0, 8.0)));
    stage.run(1);
    stage.motor().jump(true);
    stage.run(2);
    let (space, hero) = (Space::of(stage.world()), stage.hero);
    stage.world().teleport(hero, vec2(-500.0, 0.0));
    step_character(stage.world(), hero, &space, DT).unwrap();
    assert_eq!(stage.feet().x, -500.0);
}

#[test]
fn bad_settings_are_refused_where_they_enter() {
    let mut stage = Stage::new(Vec2::ZERO, BOX);
    let world = stage.world();
    let (hero, motor) = (Character::default(), Platformer::default());
    for (result, message) in [
        (world.try_spawn((hero.step_height(-1.0),)), "the step height is -1.0"),
        (world.try_spawn((hero.max_slope(45.0),)), "the steepest slope, in radians, is 45.0"),
        (world.try_spawn((hero.snap(f32::NAN),)), "the snap is NaN"),
        (world.try_spawn((hero.corner_nudge(-1.0),)), "the corner nudge is -1.0"),
        (world.try_spawn((motor.jump_time(0.0),)), "the jump time is 0.0"),
        (world.try_spawn((motor.jump_height(-3.0),)), "the jump height is -3.0"),
        (world.try_spawn((motor.short_jump(2.0),)), "the short jump is 2.0"),
        (world.try_spawn((TopDown::default().speed(f32::INFINITY),)), "the speed is inf"),
        (world.try_spawn((Character3::new(Vec3::ZERO),)), "the size is 0.0"),
    ] {
        let error = result.unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_mistake_in_one_character_is_reported_and_stops_only_that_one() {
    type Spoiler = fn(&mut World, Entity);
    let cases: [(Spoiler, &str); 6] = [
        (|world, it| _ = world.remove::<Character>(it), "Give it a `Character`"),
        (|world, it| _ = world.remove::<Collider>(it), "it needs a `Collider`"),
        (
            |world, it| _ = world.insert(it, TopDown::default()),
            "both a `Platformer` and a `TopDown`",
        ),
        (|world, it| _ = world.insert(it, Body::dynamic().gravity_scale(0.0)), "a dynamic `Body`"),
        (|world, it| world.get_mut::<Velocity>(it).unwrap().y = f32::NAN, "its velocity is NaN"),
        (
            |world, it| *world.get_mut(it).unwrap() = Platformer::default().speed(-1.0),
            "the speed is -1.0",
        ),
    ];
    for (spoil, message) in cases {
        let mut stage = Stage::new(FEET, BOX).with(Platformer::default());
        stage.floor();
        let parts = (Position(vec2(50.0, 0.0)), BOX, Character::default(), Platformer::default());
        let (other, hero) = (stage.world().spawn(parts), stage.hero);
        spoil(stage.world(), hero);
        stage.simulation.run(60);
        let faults = stage.simulation.take_faults();
        assert!(faults.iter().any(|fault| fault.to_string().contains(message)), "{faults:?}");
        assert_eq!(stage.feet(), FEET);
        assert!(stage.world().get::<Character>(other).unwrap().is_grounded());
    }
}

#[test]
fn input_that_is_not_finite_does_not_spread() {
    for (bad, speed) in [(f32::NAN, 0.0), (f32::INFINITY, 100.0), (f32::MIN, -100.0)] {
        let mut runner = Stage::new(vec2(0.0, 100.0), BOX).with(Platformer::default().speed(100.0));
        let mut walker = Stage::new(vec2(0.0, 100.0), BOX).with(TopDown::default().speed(100.0));
        runner.motor().run(bad);
        walker.edit::<TopDown>().run(vec2(bad, 0.0));
        for mut stage in [runner, walker] {
            stage.floor();
            stage.run(30);
            assert_close(stage.velocity(), vec2(speed, 0.0), 0.001);
        }
    }
}

#[test]
fn the_extremes_of_every_range_give_a_finite_result() {
    let sizes =
        [Collider::circle(1e-3), Collider::rect(vec2(1e10, 1e-3)), Collider::circle(1e10), BOX];
    let (floor, mut rng) = (Collider::rect(Vec2::splat(1e10)), Rng::new(5));
    let tiles =
        Terrain::tiles(TileGrid::from_rows(Vec2::splat(16.0), [r"#/\-#", "#####"]).unwrap());
    for _ in 0..2000 {
        let mut pick = |values: [f32; 3]| *rng.pick(&values).unwrap();
        let mut vector = |far: f32| vec2(pick([-far, 20.0, far]), pick([-far, 0.0, far]));
        let (mut at, mut velocity) = (vector(1e12), vector(1e9));
        let level = [
            Barrier::collider(vector(5e9), &floor).velocity(vector(1e9)),
            Barrier::terrain(Vec2::ZERO, &tiles),
        ];
        let mut hero =
            Character::default().step_height(pick([0.0, 4.0, 1e10])).snap(pick([0.0, 4.0, 1e10]));
        let mut motor = Platformer::default()
            .jump_height(pick([1e-3, 9.0, 1e10]))
            .jump_time(pick([1e-3, 1.0, 1e3]));
        let (dt, outline) = (pick([1e-30, DT, 1e6]), rng.pick(&sizes).unwrap());
        motor.jump(true);
        // Each step checks what the last one left.
        for _ in 0..4 {
            motor.drive(&mut hero, &mut velocity, dt).unwrap();
            hero.step_among(&mut at, &mut velocity, outline, &level, dt).unwrap();
        }
        assert!(at.is_finite() && velocity.is_finite());
    }
}

#[test]
fn a_prefab_needs_only_the_settings_that_it_changes() {
    let hero =
        Prefab::new().with(Character::default()).set("engine.platformer", "jump_height", 30.0_f32);
    let game = Game::new("Plan").plugin(Physics::default());
    let mut simulation =
        Simulation::new(game.prefabs(PrefabPack::new("all").prefab("hero", hero))).unwrap();
    let hero = simulation.world_mut().spawn_prefab("hero", (Position::default(),));
    assert_eq!(simulation.world().get(hero), Some(&Character::default()));
    assert_eq!(simulation.world().get(hero), Some(&Platformer::default().jump_height(30.0)));

    let character: Character = serde_json::from_str(r#"{"step_height": 8}"#).unwrap();
    assert_eq!(character, Character::default().step_height(8.0));
    assert_eq!(serde_json::from_str::<TopDown>("{}").unwrap(), TopDown::default());
}

#[test]
fn a_steady_tick_allocates_nothing() {
    let mut simulation = Simulation::new(replay::game()).unwrap();
    simulation.run(600);
    assert_eq!(allocation_counter::measure(|| simulation.run(1200)).count_total, 0);
}

#[test]
fn an_obstacle_is_known_by_the_entity_that_it_is_given() {
    let (mut world, slab) = (World::new(), Collider::rect(vec2(100.0, 20.0)));
    let [_, named] = [(); 2].map(|()| world.spawn((Position::default(),)));
    let floor = Barrier::collider(vec2(0.0, 20.0), &slab);
    let [unknown, known] = [floor, floor.entity(named)].map(|floor| {
        let (mut hero, mut at, mut velocity) = (Character::default(), Vec2::ZERO, vec2(0.0, 600.0));
        hero.step_among(&mut at, &mut velocity, &BOX, &[floor], DT).unwrap();
        hero.ground().unwrap().other
    });
    assert_eq!((world.contains(unknown), known), (false, named));
}
