//! A space is right about the world as it is at that moment, whenever that is, and costs no memory.

use std::f32::consts::FRAC_PI_2;
use std::time::Duration;

use engine_core::*;
use engine_physics::{Body, Collider, Physics, Space, Terrain};

use super::{found, hit, put, square};
use crate::assert_close;
use crate::scenes::Scene;

fn ahead(world: &World) -> Option<f32> {
    Space::of(world).ray(Vec2::ZERO, Vec2::X).first().unwrap().map(|hit| hit.distance)
}

/// Changes the world in each way, and asks after each.
fn meddle(world: &mut World, ctx: &mut Ctx) {
    assert_eq!(ahead(world), None);
    let body = world.spawn((Position(vec2(50.0, 0.0)), Body::dynamic(), square(10.0)));
    assert_eq!(ahead(world), Some(45.0));
    world.get_mut::<Position>(body).unwrap().x = 5_000.0;
    assert_eq!(ahead(world), Some(4_995.0));
    world.disable(body);
    assert_eq!(ahead(world), None);
    world.enable(body);
    *world.get_mut(body).unwrap() = square(30.0);
    assert_eq!(ahead(world), Some(4_985.0));
    world.remove::<Collider>(body);
    assert_eq!(ahead(world), None);
    world.insert(body, Terrain::segment(vec2(1.0, -5.0), vec2(1.0, 5.0)));
    assert_eq!(ahead(world), None, "a dynamic body cannot have terrain");
    world.remove::<Body>(body);
    assert_eq!(ahead(world), Some(5_001.0));
    world.despawn(body);
    let heir = put(world, 20.0, 0.0, square(10.0));
    assert_eq!(heir.index(), body.index());
    assert_eq!(found(Space::of(world).nearest(Vec2::ZERO)), [heir]);
    world.despawn(heir);
    world.resource_mut::<Vec<f32>>().push(ctx.time.dt());
}

#[test]
fn it_sees_changes_made_earlier_in_the_tick_before_the_first_step_and_in_a_freeze() {
    let game = Game::new("Meddling").plugin(Physics::default()).resource(Vec::<f32>::new());
    let game =
        game.system(Phase::Update, meddle).system(Phase::Late, |_, ctx| ctx.time.set_scale(0.0));
    let mut simulation = Simulation::new(game).unwrap();
    simulation.run(2);
    assert_eq!(*simulation.world().resource::<Vec<f32>>(), [1.0 / 60.0, 0.0]);
}

#[test]
fn a_child_is_where_its_parent_has_just_moved_it() {
    let mut world = World::new();
    let ship = world.spawn((Position(Vec2::ZERO), Body::kinematic()));
    let arm = world.spawn_child(ship, (Offset::at(vec2(10.0, 0.0)),));
    let claw = world.spawn_child(arm, (Offset::at(vec2(5.0, 0.0)), Collider::circle(1.0)));
    assert_eq!(ahead(&world), Some(14.0));

    world.insert_all(ship, (Position(vec2(100.0, 0.0)), Rotation(FRAC_PI_2), Scale::uniform(2.0)));
    let before = hit(Space::of(&world).nearest(vec2(100.0, 0.0)));
    assert_eq!((before.entity, before.body), (claw, ship));
    assert_close(before.point, vec2(100.0, 29.0), 1e-4);

    world.place_children();
    world.detach(claw);
    assert_eq!(hit(Space::of(&world).nearest(vec2(100.0, 0.0))).point, before.point);
}

#[test]
fn spaces_that_are_alive_together_each_keep_their_own_moment() {
    let mut world = World::new();
    let wall = put(&mut world, 50.0, 0.0, square(10.0));
    let early = Space::of(&world);
    world.teleport(wall, vec2(80.0, 0.0));
    let late = Space::of(&world);
    world.despawn(wall);
    let distances = [&early, &late].map(|space| hit(space.ray(Vec2::ZERO, Vec2::X)).distance);
    assert_eq!((distances, ahead(&world)), ([45.0, 75.0], None));
    drop((early, late));
    assert_eq!(ahead(&world), None);
}

#[test]
fn a_game_that_steers_by_queries_rolls_back_and_reloads_to_the_same_hash() {
    let start = |world: &mut World, ctx: &mut Ctx| {
        for n in 0..60 {
            let at = Position(vec2((n % 8) as f32, (n / 8) as f32) * 20.0);
            world.spawn((at, Velocity(ctx.rng.direction()), Body::dynamic(), square(8.0)));
        }
    };
    let flee = |world: &mut World, _: &mut Ctx| {
        let (bodies, rest) = world.query::<(Entity, &Position, &mut Velocity)>().with_rest();
        let space = Space::seen_by(rest).unwrap();
        for (body, at, velocity) in bodies {
            velocity.0 += hit(space.nearest(at.0).ignoring(body)).normal;
        }
    };
    let game = Game::new("Shy").plugin(Physics::default()).on_start(start);
    let mut harness = Harness::new(game.system(Phase::Update, flee));
    harness.check_determinism(60).unwrap();
    harness.check_saves(10).unwrap();
}

#[test]
fn a_present_system_can_ask_too() {
    let game = Game::new("Sight").on_start(|world, _| _ = put(world, 50.0, 0.0, square(10.0)));
    let mut game_loop = GameLoop::new(game).unwrap();
    game_loop.add_renderer(|world, present| *present.frame.layer_mut() = ahead(world));
    let mut frame = Frame::default();
    game_loop.advance(Duration::from_millis(20));
    game_loop.present(&mut frame);
    assert_eq!(frame.layer::<Option<f32>>(), Some(&Some(45.0)));
}

#[test]
fn steady_queries_in_a_changing_world_allocate_nothing() {
    let (mut simulation, mut rng) = (Scene::gas(500).simulation(), Rng::new(1));
    let world = simulation.world_mut();
    let parent = world.read::<Entity>().with::<Velocity>().first().unwrap();
    world.spawn_child(parent, (Offset::default(), square(2.0).sensor()));
    world.spawn((Position(Vec2::ZERO), Terrain::segment(Vec2::ZERO, Vec2::ONE)));
    let mut bullet = put(world, 0.0, 0.0, square(2.0));
    let mut run = |ticks| {
        let mut asked = 0;
        for _ in 0..ticks {
            simulation.run(1);
            let world = simulation.world_mut();
            world.despawn(bullet);
            bullet = put(world, rng.range(0.0..300.0), 100.0, square(2.0));
            let ask = || {
                let (space, second) = (Space::of(world), Space::of(world));
                let hits = space.ray(vec2(150.0, -150.0), rng.direction()).all().unwrap();
                for near in hits.flat_map(|hit| space.circle(hit.point, 20.0).all().unwrap()) {
                    assert_eq!(hit(second.nearest(near.point)).distance.round(), 0.0);
                }
            };
            asked += allocation_counter::measure(ask).count_total;
        }
        asked
    };
    assert!(run(5) > 0);
    assert_eq!(run(300), 0);
}

#[test]
fn a_system_that_writes_velocities_can_ask_about_a_kinematic_body_with_no_fault() {
    let game = Game::new("Lift").system(Phase::Update, |world, _| {
        let (_, rest) = world.query::<&mut Velocity>().with_rest();
        assert!(Space::seen_by(rest).unwrap().point(Vec2::ZERO).first().unwrap().is_some());
    });
    let mut test = Harness::new(game);
    let lift = (Position::default(), Velocity(Vec2::Y), Body::kinematic(), Collider::circle(4.0));
    test.world_mut().spawn(lift);
    test.run(1);
}
