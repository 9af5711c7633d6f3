//! Saves, prefabs and memory.

use engine_ai::*;
use engine_core::*;

const PACK: &str = r#"{"version": 1, "prefabs": {
    "hare": {
        "components": {
            "engine.position": [0, 0],
            "engine.steering": {"speed": 90, "turn_rate": 1, "target": {"Point": [0, 50]}}
        },
        "children": {"hound": {"components": {
            "engine.position": [200, 0],
            "engine.steering": {"speed": 120, "turn_rate": 2, "acceleration": 300, "target": {"Entity": ".."}}
        }}}
    },
    "stray": {"components": {"engine.position": [9, 9], "engine.steering": {"speed": 5, "turn_rate": 0}}}
}}"#;

fn game() -> Game {
    let tree = PackNode::value(1, serde_json::from_str(PACK).unwrap());
    let game = crate::steering::game().prefabs(PrefabPack::from_tree("hunt.json", tree));
    game.on_start(|world, _| _ = ["hare", "stray"].map(|name| world.spawn_prefab(name, ())))
}

#[test]
fn every_tick_goes_the_same_way_from_a_snapshot_and_from_a_save() {
    let mut test = Harness::new(game());
    test.check_saves(100).unwrap();
    assert_eq!(test.world().read::<(&Steering, &Rotation, &Velocity)>().count(), 3);
}

/// It is [`game`] after 30 ticks, as the first release stored it.
#[test]
fn a_stored_world_opens_and_goes_on_as_one_that_was_never_stored() {
    let [mut loaded, mut played] = [game(), game()].map(|game| Simulation::new(game).unwrap());
    played.run(30);
    let value = postcard::from_bytes(include_bytes!("../fixtures/world-1.bin")).unwrap();
    loaded.load(&Record::from_value(value).unwrap(), &Load::strict()).unwrap();
    [&mut loaded, &mut played].into_iter().for_each(|it| it.run(100));
    assert_eq!(loaded.state_hash(), played.state_hash());
}

#[test]
fn a_steady_tick_allocates_nothing() {
    let mut simulation = Simulation::new(game()).unwrap();
    assert!(allocation_counter::measure(|| simulation.run(2)).count_total > 0);
    assert_eq!(allocation_counter::measure(|| simulation.run(200)).count_total, 0);
}

const TOWN: &str = r#"{"version": 1, "prefabs": {
    "walker": {"components": {
        "engine.position": [15, 15],
        "engine.steering": {"speed": 40, "turn_rate": 6, "acceleration": 300},
        "engine.follow_flow": {}, "engine.flock": {"radius": 20}, "engine.wander": {"drift": 1, "weight": 0.3},
        "engine.avoid": {"radius": 2, "reach": 9}, "engine.noticeable": 1, "engine.obstacle": 1, "engine.urge": [0, 0.1],
        "engine.senses": {"range": 60, "memory": 0.5},
        "engine.seek": {"weight": 0.1}, "engine.flee": {"target": {"Point": [50, 50]}, "range": 9},
        "engine.arrive": {"slowing": 5}, "engine.pursue": {"lead": 1}, "engine.evade": {"range": 1},
        "engine.follow_path": {"points": [[15, 90], [90, 15]], "is_looping": true, "weight": 0.2}
    }}
}}"#;

/// Every component, with a field that is always being rebuilt.
fn town() -> Game {
    let pack =
        PrefabPack::from_tree("town.json", PackNode::value(1, serde_json::from_str(TOWN).unwrap()));
    let grid = CostGrid::from_fn(12, 12, 10.0, |cell| (cell.x * cell.y + 3) as u8 % 7).unwrap();
    let lead = |world: &mut World, ctx: &mut Ctx| {
        let grid = world.resource::<CostGrid>().clone();
        let goal = grid.nearest_open(Vec2::splat((ctx.time.tick() % 120) as f32));
        world.resource_mut::<FlowField>().update(&grid, goal, 13).unwrap();
        ctx.events.send(Disturbance::new(goal.unwrap(), 50.0));
    };
    let game = crate::steering::game().prefabs(pack).resource(grid).resource(FlowField::default());
    game.on_start(|world, _| _ = [(); 8].map(|()| world.spawn_prefab("walker", ())))
        .system(Phase::Late, lead)
}

#[test]
fn a_crowd_with_every_behaviour_survives_snapshots_and_saves_in_the_middle_of_a_search() {
    Harness::new(town()).check_saves(150).unwrap();
}

/// It is [`town`] after 45 ticks, as the first release stored it.
#[test]
fn a_stored_crowd_goes_on_as_one_that_was_never_stored() {
    let [mut loaded, mut played] = [town(), town()].map(|game| Simulation::new(game).unwrap());
    played.run(45);
    let value = postcard::from_bytes(include_bytes!("../fixtures/town-1.bin")).unwrap();
    loaded.load(&Record::from_value(value).unwrap(), &Load::strict()).unwrap();
    [&mut loaded, &mut played].into_iter().for_each(|it| it.run(100));
    assert_eq!(loaded.state_hash(), played.state_hash());
}

#[test]
fn a_steady_tick_of_a_crowd_allocates_nothing() {
    let mut simulation = Simulation::new(town()).unwrap();
    simulation.run(1200);
    assert_eq!(allocation_counter::measure(|| simulation.run(240)).count_total, 0);
}
