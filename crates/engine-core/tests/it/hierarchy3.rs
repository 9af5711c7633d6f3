use std::f32::consts::FRAC_PI_2;

use engine_core::*;

#[track_caller]
fn assert_pose(world: &World, entity: Entity, expected: Offset3) {
    let found = world.view().pose3(entity);
    let is_turned_alike = found.rotation.dot(expected.rotation).abs() > 1.0 - 1e-6;
    let is_close = found.position.abs_diff_eq(expected.position, 1e-4)
        && found.scale.abs_diff_eq(expected.scale, 1e-5);
    assert!(is_close && is_turned_alike, "{found:?} is not {expected:?}");
}

#[test]
fn a_grandchild_is_moved_turned_and_stretched_by_both_of_its_ancestors() {
    let (mut world, quarter) = (World::new(), Quat::from_rotation_y(FRAC_PI_2));
    let root = world.spawn((Position3(Vec3::X * 10.0), Rotation3(quarter), Scale3::uniform(2.0)));
    let arm = world.spawn_child(root, (Position3(Vec3::X), Rotation3(quarter)));
    let hand = world.spawn_child(arm, (Offset3::at(Vec3::X).scale(Vec3::splat(0.5)),));
    assert_pose(&world, hand, Offset3::at(vec3(8.0, 0.0, -2.0)).rotation(quarter * quarter));
    world.get_mut::<Position3>(root).unwrap().y = 5.0;
    world.place_children();
    assert_eq!(world.get::<Position3>(hand).unwrap().y, 5.0);
    assert!(!world.has::<Position>(hand) && !world.has::<Offset>(hand));
}

#[test]
fn under_a_mirror_a_child_turns_the_other_way() {
    let mut world = World::new();
    let mirror = Scale3(vec3(-1.0, 1.0, 1.0));
    let root = world.spawn((Position3::default(), mirror));
    let turn = Quat::from_axis_angle(vec3(0.6, 0.8, 0.0), 0.7);
    let arm = world.spawn_child(root, (Offset3::default().rotation(turn),));
    let tip = world.spawn_child(arm, (Offset3::at(vec3(1.0, 2.0, 3.0)),));
    assert!(
        world
            .get::<Position3>(tip)
            .unwrap()
            .abs_diff_eq(turn * vec3(1.0, 2.0, 3.0) * mirror.0, 1e-5)
    );
}

#[test]
fn changing_parents_leaves_a_child_where_it_is() {
    let mut world = World::new();
    let parent = (
        Position3(vec3(1.0, 2.0, 3.0)),
        Rotation3(Quat::from_rotation_z(1.0)),
        Scale3(vec3(2.0, -2.0, 2.0)),
    );
    let parent = world.spawn(parent);
    let pose = Offset3::at(vec3(-4.0, 0.5, 9.0)).rotation(Quat::from_rotation_x(0.4));
    let child = world.spawn((Position3(pose.position), Rotation3(pose.rotation)));
    world.set_parent(child, parent).unwrap();
    world.place_children();
    assert_pose(&world, child, pose);
    world.get_mut::<Position3>(parent).unwrap().x += 1.0;
    assert!(world.detach(child) && !world.has::<Offset3>(child));
    assert_pose(&world, child, Offset3 { position: pose.position + Vec3::X, ..pose });
}

#[test]
fn a_pose_that_is_not_one_is_refused() {
    let mut world = World::new();
    let errors = [
        world.try_spawn((Position3(Vec3::NAN),)),
        world.try_spawn((Rotation3(Quat::from_xyzw(0.0, 0.0, 0.0, 0.0)),)),
        world.try_spawn((Offset3::default().scale(Vec3::INFINITY),)),
    ];
    for (error, words) in
        errors.into_iter().zip(["position is [NaN", "quaternion is 0", "scale is [inf"])
    {
        assert!(error.as_ref().unwrap_err().to_string().contains(words), "{error:?}");
    }
}
