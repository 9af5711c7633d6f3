use engine_core::*;
use serde::{Deserialize, Serialize};

use crate::support::*;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Hunter {
    prey: Entity,
    hunger: Timer,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Tally(u64);

#[derive(Clone, Serialize, Deserialize)]
struct Caught(Entity);

/// Reads what a later system sent a tick ago, so events are in flight at every save.
fn count(world: &mut World, ctx: &mut Ctx) {
    let slots = ctx.events.read::<Caught>().iter().map(|it| it.0).chain(ctx.removed::<Hunter>());
    world.resource_mut::<Tally>().0 += slots.map(|it| 1 + u64::from(it.index())).sum::<u64>();
}

fn breed(world: &mut World, ctx: &mut Ctx) {
    let sprite = Sprite::new(ctx.assets.id("prey.png"));
    let prey = world.spawn((Position(ctx.rng.direction()), sprite));
    let hunger = Timer::once(ctx.rng.range(0.02..0.2));
    let hunter = world.spawn((Position(Vec2::ZERO), Rotation(1.0), Hunter { prey, hunger }));
    let shadow = world.spawn_child(hunter, (Offset::at(Vec2::Y),));
    if ctx.rng.chance(0.3) {
        world.disable(shadow);
        ctx.time.set_scale(ctx.rng.range(0.5..2.0));
    }
    ctx.systems.set_enabled("breed", ctx.time.tick() < 70);
}

fn hunt(world: &mut World, ctx: &mut Ctx) {
    for (entity, hunter) in world.query::<(Entity, &mut Hunter)>() {
        if hunter.hunger.tick(ctx.time) {
            ctx.events.send(Caught(hunter.prey));
            ctx.commands.despawn(hunter.prey);
            ctx.commands.despawn(entity);
        }
    }
}

fn named(game: Game) -> Game {
    game.register::<Hunter>("hunter").register::<Tally>("tally").register::<Caught>("caught")
}

fn rules(game: Game) -> Game {
    let game = game.track::<Hunter>().resource(Tally(0)).system(Phase::Input, count);
    game.system(Phase::Update, breed).system(Phase::Late, hunt)
}

fn played(ticks: u64) -> Simulation {
    let mut simulation = simulate(rules(named(game())));
    simulation.run(ticks);
    simulation
}

fn problems(simulation: &mut Simulation, record: &Record, options: Load) -> Vec<String> {
    let hash = simulation.state_hash();
    let error = simulation.load(record, &options).unwrap_err();
    assert_eq!(simulation.state_hash(), hash);
    error.problems().iter().map(ToString::to_string).collect()
}

#[test]
fn a_game_loaded_from_any_tick_goes_on_to_the_same_hash() {
    let end = played(100);
    assert!(end.world().resource::<Tally>().0 > 100);
    for tick in 0..90 {
        let midway = played(tick);
        let record = Record::from_value(midway.record().unwrap().into_value()).unwrap();
        // Another seed, another history, and the names in another order.
        let game = game().seed(9).register::<Caught>("caught").register::<Tally>("tally");
        let mut other = simulate(rules(named(game)));
        other.run(7);
        assert_eq!(other.load(&record, &Load::strict()).unwrap().notes(), []);
        assert_eq!(other.state_hash(), midway.state_hash());
        other.run(100 - tick);
        assert_eq!(other.state_hash(), end.state_hash(), "from tick {tick}");
    }
}

#[test]
fn a_change_made_just_before_saving_is_still_heard_of() {
    let (mut first, mut second) = (played(5), played(0));
    first.world_mut().clear();
    second.load(&first.record().unwrap(), &Load::strict()).unwrap();
    let before = first.world().resource::<Tally>().0;
    first.run(1);
    second.run(1);
    assert!(first.world().resource::<Tally>().0 > before);
    assert_eq!(first.state_hash(), second.state_hash());
}

#[test]
fn events_and_switches_find_their_systems_in_a_game_that_has_gained_some() {
    for tick in [30, 75] {
        let game = named(game()).system(Phase::Input, |_, _| {}).system(Phase::Late, |_, _| {});
        let mut grown = simulate(rules(game));
        grown.load(&played(tick).record().unwrap(), &Load::strict()).unwrap();
        grown.run(100 - tick);
        assert_eq!(grown.world().state_hash(), played(100).world().state_hash());
    }
}

#[test]
fn all_errors_are_listed_and_the_old_world_is_untouched() {
    let mut record = played(6).record().unwrap();
    record.entities.iter_mut().for_each(|entity| entity.set("huntre", 1));
    let hunter = record.entities.iter_mut().find_map(|it| it.get_mut("hunter")).unwrap();
    hunter.get_mut("hunger").unwrap().set("seconds", "soon");
    record.entities[0].set("engine.position", vec![f32::NAN.into(), 0.into()]);
    record.resources[0].1 = (-1).into();
    record.events.push(EventRecord::new("caught", true));

    let found = problems(&mut played(20), &record, Load::strict());
    assert_eq!(found.len(), 5, "{found:#?}");
    let others = format!("and {} more", record.entities.len() - 1);
    let expected: [&[&str]; 5] = [
        &["component \"huntre\"", &others, "Did you mean \"hunter\"?"],
        &["\"engine.position\" of entity", "NaN"],
        &["\"hunter\" of entity", "hunger.seconds", "\"soon\"", "a number"],
        &["resource \"tally\"", "-1"],
        &["event \"caught\"", "an entity's id"],
    ];
    for parts in expected {
        assert!(found.iter().any(|it| parts.iter().all(|part| it.contains(part))), "{found:#?}");
    }
    assert_eq!(problems(&mut played(20), &record, Load::lenient()).len(), 4);
}

#[test]
fn what_is_unknown_is_refused_when_strict_and_reported_when_lenient() {
    let source = played(6);
    let mut record = source.record().unwrap();
    record.entities[0].set("mana", 3);
    record.entities.iter_mut().find_map(|it| it.get_mut("hunter")).unwrap().set("pray", 1);

    let mut simulation = played(0);
    let refused = problems(&mut simulation, &record, Load::strict());
    let loaded = simulation.load(&record, &Load::lenient()).unwrap();
    assert_eq!(loaded.notes().iter().map(ToString::to_string).collect::<Vec<_>>(), refused);
    assert_eq!(loaded.notes()[0].name(), Some("mana"));
    says(&refused[1], &["no field \"pray\"", "Did you mean \"prey\"?"]);
    assert_eq!(simulation.state_hash(), source.state_hash());
}

#[test]
fn a_broken_structure_is_refused() {
    let mut source = simulate(game());
    let top = source.world_mut().spawn(());
    let child = source.world_mut().spawn_child(top, ());
    let far = Entity::from_bits(1 << 32 | 4_000_000).unwrap();
    type Breakage<'a> = &'a dyn Fn(&mut Record);
    let breakages: [(Breakage, &str); 7] = [
        (&|it| it.entities[1].children.push(top), "cycle"),
        (&|it| it.entities[0].children.push(child), "twice"),
        (&|it| it.entities[0].children.push(far), "not in the record"),
        (&|it| it.entities.push(it.entities[1].clone()), "same slot"),
        (&|it| it.entities[0].id = far, "beyond the end"),
        (&|it| it.entities[0].scene = Some("lost".into()), "not on the stack"),
        (&|it| it.entities[0].components = vec![("engine.rotation".into(), 1.into()); 2], "twice"),
    ];
    for (breakage, reason) in breakages {
        let mut record = source.record().unwrap();
        breakage(&mut record);
        says(&problems(&mut played(3), &record, Load::lenient())[0], &[reason]);
    }
    let record = source.record().unwrap();
    says(&problems(&mut simulate(game().capacity(1)), &record, Load::strict())[0], &["full"]);
}

#[test]
fn state_that_a_record_leaves_out_is_reported() {
    #[derive(Clone)]
    struct Secret;
    let game = game().resource(Secret).system(Phase::Update, |_, ctx| ctx.events.send(Secret));
    let mut simulation = simulate(game);
    let gone = simulation.world_mut().spawn((7_u8,));
    simulation.world_mut().despawn(gone);
    simulation.world_mut().spawn_disabled((Secret,));
    simulation.run(1);
    let record = simulation.record().unwrap();
    assert_eq!(record.left_out().len(), 3);
    for (line, kind) in record.left_out().iter().zip(["component", "event", "resource"]) {
        says(line, &[kind, "`Secret`", "Game::register"]);
    }
    assert_eq!(played(9).record().unwrap().left_out(), [""; 0]);
}

#[test]
fn what_would_not_load_is_not_recorded() {
    #[derive(Clone, Serialize, Deserialize)]
    struct Lossy {
        #[serde(skip_serializing)]
        #[expect(unused, reason = "only serde reads it")]
        needed: u8,
    }
    let mut simulation = simulate(game().register::<Lossy>("lossy").resource(Lossy { needed: 1 }));
    let entity = simulation.world_mut().spawn((Position(Vec2::ZERO),));
    simulation.world_mut().get_mut::<Position>(entity).unwrap().x = f32::NAN;
    says(simulation.record().unwrap_err(), &["engine.position", "NaN", "lossy", "\"needed\""]);
}

#[test]
fn a_new_resource_starts_at_its_first_value_and_a_removed_one_stays_away() {
    let newer = || game().register::<Tally>("tally").resource(Tally(5)).resource("no name");
    let mut simulation = simulate(newer());
    simulation.world_mut().insert_resource(Tally(99));
    simulation.load(&simulate(game()).record().unwrap(), &Load::strict()).unwrap();
    assert_eq!(simulation.world_mut().remove_resource(), Some(Tally(5)));
    assert_eq!(simulation.world().get_resource(), Some(&"no name"));

    let mut other = simulate(newer());
    other.load(&simulation.record().unwrap(), &Load::strict()).unwrap();
    assert_eq!(other.world().get_resource::<Tally>(), None);
}

#[test]
fn a_world_can_be_loaded_disabled_and_enabled_later() {
    let (source, mut simulation) = (played(12), played(0));
    let loaded = simulation.load(&source.record().unwrap(), &Load::strict().disabled()).unwrap();
    assert!(simulation.world().read::<Entity>().is_empty());
    loaded.roots().iter().for_each(|&root| _ = simulation.world_mut().enable(root));
    assert_eq!(simulation.state_hash(), source.state_hash());
}

#[test]
fn entities_that_a_migration_adds_and_removes_leave_old_ids_stale() {
    let mut source = simulate(game());
    let parent = source.world_mut().spawn((Rotation(1.0),));
    let child = source.world_mut().spawn_child(parent, ());
    let mut record = source.record().unwrap();
    record.remove_entities(|entity| entity.get("engine.rotation").is_some());
    record.add_entity().set("engine.rotation", 2);

    source.load(&record, &Load::strict()).unwrap();
    let world = source.world_mut();
    assert_eq!((world.len(), world.read::<&Rotation>().first()), (1, Some(&Rotation(2.0))));
    assert_eq!([world.spawn(()), world.spawn(())].map(Entity::index), [0, 1]);
    assert!(!world.contains(parent) && !world.contains(child));
}

#[test]
fn another_tick_rate_is_noted_and_the_games_own_is_kept() {
    let mut simulation = simulate(game().tick_rate(30));
    let loaded = simulation.load(&simulate(game()).record().unwrap(), &Load::strict()).unwrap();
    says(&loaded.notes()[0], &["100 ticks a second", "30"]);
    assert_eq!(simulation.time().tick_rate(), 30);
}

#[test]
fn a_system_that_was_renamed_keeps_its_switch_and_its_events() {
    let counting = |name: &'static str| {
        let hear = |world: &mut World, ctx: &mut Ctx| {
            world.resource_mut::<Tally>().0 += ctx.events.read::<u8>().len() as u64;
        };
        let game = named(game()).register::<u8>("ping").resource(Tally(0));
        let game = game.system_named(Phase::Input, name, |_, ctx| ctx.events.send(1_u8));
        simulate(game.system_named(Phase::Late, "hear", hear))
    };
    let (mut old, mut new) = (counting("before"), counting("after"));
    old.run(5);
    old.systems_mut().set_enabled("before", false);
    let loaded = new.load(&old.record().unwrap(), &Load::strict()).unwrap();
    says(&loaded.notes()[0], &["\"before\"", "\"after\" is off"]);
    new.run(3);
    assert_eq!(new.world().resource::<Tally>(), &Tally(5));
}
