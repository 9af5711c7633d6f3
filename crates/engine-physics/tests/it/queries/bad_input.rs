//! Bad values are refused or left out, and strange worlds are answered in bounded time.

use engine_core::{Entity, Offset, Position, Rect, Rotation, Vec2, Velocity, World, vec2};
use engine_physics::{Collider, Probe, Space};

use super::{found, hit, put, square};

#[test]
fn a_bad_query_is_refused_with_its_cause() {
    let space = Space::of(&World::new());
    let (nan, origin) = (f32::NAN, space.point(Vec2::ZERO));
    let cases: [(Probe, &str); 11] = [
        (origin.along(Vec2::ZERO), "its direction is (0.0, 0.0)"),
        (origin.along(vec2(1.0, nan)), "its direction is (1.0, NaN)"),
        (origin.along(Vec2::INFINITY), "its direction is (inf, inf)"),
        (origin.to(vec2(nan, 0.0)), "its target's x is NaN"),
        (origin.within(-1.0), "`within` is -1.0"),
        (origin.along(Vec2::X).within(nan), "`within` is NaN"),
        (space.ray(vec2(0.0, nan), Vec2::X), "its y is NaN"),
        (space.nearest(vec2(1e30, 0.0)), "its x is 1e30"),
        (space.circle(Vec2::ZERO, -2.0), "its radius is -2.0"),
        (space.circle(Vec2::ZERO, nan), "its radius is NaN"),
        (space.rect(Rect::centered(Vec2::ZERO, vec2(4.0, -4.0))), "its height is -4.0"),
    ];
    for (probe, cause) in cases {
        let error = probe.first().unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
        assert_eq!(probe.all().unwrap_err().to_string(), error);
    }
}

#[test]
fn a_direction_may_have_any_length() {
    let mut world = World::new();
    put(&mut world, 50.0, 0.0, square(10.0));
    let space = Space::of(&world);
    for way in [vec2(1e-44, 0.0), vec2(1e-20, -0.0), vec2(1.0, 1e-40), vec2(f32::MAX, 0.0)] {
        assert_eq!(hit(space.ray(Vec2::ZERO, way)).distance, 45.0, "{way}");
    }
}

#[test]
fn a_view_that_hides_what_a_space_reads_is_refused() {
    let mut world = World::new();
    let wall = world.spawn((Position(Vec2::ZERO), Velocity(Vec2::ZERO), square(10.0)));
    let error = Space::seen_by(world.query::<&mut Position>().with_rest().1).unwrap_err();
    assert!(error.to_string().contains("reads `Position`"), "{error}");
    let error = Space::seen_by(world.query::<&mut Collider>().with_rest().1).unwrap_err();
    assert!(error.to_string().contains("reads `Collider`"), "{error}");
    let space = Space::seen_by(world.query::<&mut Velocity>().with_rest().1).unwrap();
    assert_eq!(found(space.point(Vec2::ZERO)), [wall]);
}

#[test]
fn what_has_a_bad_value_is_left_out_until_it_is_corrected() {
    let mut world = World::new();
    let all = [10.0, 20.0, 30.0, 40.0].map(|x| put(&mut world, x, 0.0, square(4.0)));
    let child = world.spawn_child(all[0], (Offset::at(vec2(90.0, 0.0)), square(4.0)));
    world.insert(all[2], Rotation(0.0));
    let sound = world.clone();
    let everything = |world: &World| found(Space::of(world).nearest(Vec2::ZERO));
    assert_eq!(everything(&world), [all[0], all[1], all[2], all[3], child]);

    world.get_mut::<Position>(all[0]).unwrap().x = f32::NAN;
    *world.get_mut(all[1]).unwrap() = Collider::circle(-1.0);
    world.get_mut::<Rotation>(all[2]).unwrap().0 = f32::INFINITY;
    assert_eq!(everything(&world), [all[3]]);
    world.clone_from(&sound);
    assert_eq!(everything(&world).len(), 5);
}

#[test]
fn ten_thousand_bodies_on_one_point_are_all_found_in_order() {
    let mut world = World::new();
    let crowd: Vec<_> = (0..10_000).map(|_| put(&mut world, 50.0, 0.0, square(10.0))).collect();
    let space = Space::of(&world);
    assert_eq!(found(space.ray(Vec2::ZERO, Vec2::X)), crowd);
    assert_eq!(hit(space.nearest(Vec2::ZERO)).entity, crowd[0]);
    assert_eq!(hit(space.point(vec2(50.0, 0.0)).ignoring(crowd[0])).entity, crowd[1]);
}

#[test]
fn a_far_body_and_a_huge_wall_cost_near_answers_no_accuracy() {
    let mut world = World::new();
    let far = put(&mut world, 1e9, 0.0, Collider::circle(128.0));
    let floor = put(&mut world, 0.0, 108.0, Collider::rect(vec2(1e10, 16.0)));
    let near = put(&mut world, 0.0, -50.0, square(0.5));
    let space = Space::of(&world);
    let first = |way| Some(hit(space.ray(Vec2::ZERO, way))).map(|it| (it.entity, it.distance));
    assert_eq!(first(Vec2::X), Some((far, 1e9 - 128.0)));
    assert_eq!(first(Vec2::Y), Some((floor, 100.0)));
    assert_eq!(first(Vec2::NEG_Y), Some((near, 49.75)));
    assert_eq!(found(space.ray(vec2(-1e12, -50.0), Vec2::X)), [near, far]);
}

/// Cutting such a row in the middle takes off a few at a time, which would make a deep tree.
#[test]
fn bodies_whose_spacing_doubles_are_all_found() {
    let (mut world, mut x) = (World::new(), 1e12);
    while x > 1e-40 {
        (0..5).for_each(|_| _ = put(&mut world, x, 0.0, square(1.0)));
        x /= 2.0;
    }
    let space = Space::of(&world);
    assert_eq!(found(space.nearest(Vec2::ZERO)).len(), world.len());
    assert_eq!(found(space.ray(vec2(-5.0, 0.0), Vec2::X)).len(), world.len());
}

#[test]
fn a_chain_of_ten_thousand_children_follows_its_root() {
    let mut world = World::new();
    let root = world.spawn((Position(Vec2::ZERO),));
    let link = |parent: Entity, _| world.spawn_child(parent, (Offset::at(Vec2::X), square(0.5)));
    let tip = (0..10_000).fold(root, link);
    world.teleport(root, vec2(0.0, 7.0));
    let space = Space::of(&world);
    assert_eq!(found(space.point(vec2(10_000.0, 7.0))), [tip]);
    assert_eq!(found(space.nearest(Vec2::ZERO).ignoring(root)), []);
}
