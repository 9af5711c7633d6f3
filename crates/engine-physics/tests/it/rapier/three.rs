//! What `both` needs of 3D, and what only 3D has.

#[allow(clippy::duplicate_mod, reason = "one source, compiled for each dimension")]
#[path = "both/mod.rs"]
mod both;

use both::{Lab, assert_close, assert_near, refusal};
use engine_core::{
    Entity, Game, Position3 as Position, Quat, Rotation3 as Rotation, Vec3 as Vector,
    Velocity3 as Velocity, math, vec2, vec3,
};
use engine_physics::rapier3d::{self as seam, Joint, Rapier, RigidBody, RigidCollider, RigidSpace};

const NAME: &str = "engine.rapier3d";
/// A ball's moment of inertia over `m r²`.
const ROUND_INERTIA: f32 = 0.4;

fn xy(x: f32, y: f32) -> Vector {
    vec3(x, y, 0.0)
}

fn ball(radius: f32) -> RigidCollider {
    RigidCollider::sphere(radius)
}

fn block(width: f32, height: f32) -> RigidCollider {
    RigidCollider::cuboid(vec3(width, height, width))
}

/// A surface at y = 0 with no inside, 40 wide.
fn sheets() -> [RigidCollider; 2] {
    let points = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
    let points = points.map(|(x, z)| vec3(x, 0.0, z) * 20.0);
    let mesh = RigidCollider::mesh(points, [[0, 2, 1], [1, 1, 2], [0, 2, 3]]);
    [mesh, RigidCollider::heightfield(vec2(40.0, 40.0), 4, [0.0; 24])]
}

/// The corners of a cube of side 1, and its centre.
fn corners() -> Vec<Vector> {
    let corner = |n: u8| Vector::from([1, 2, 4].map(|bit| if n & bit == 0 { -0.5 } else { 0.5 }));
    (0..8).map(corner).chain([Vector::ZERO]).collect()
}

fn hinge(first: Entity, second: Entity) -> Joint {
    Joint::revolute(first, second, Vector::Z)
}

fn turn(angle: f32) -> Quat {
    Quat::from_rotation_z(angle)
}

fn about_z(amount: f32) -> Vector {
    Vector::Z * amount
}

fn angle_of(turn: Quat) -> f32 {
    let x = turn * Vector::X;
    math::atan2(x.y, x.x)
}

fn z_of(amount: Vector) -> f32 {
    amount.z
}

fn attach(lab: &mut Lab, parent: Entity, at: Vector, collider: RigidCollider) -> Entity {
    lab.world().spawn_child(parent, (collider.offset(at),))
}

#[test]
fn by_default_gravity_is_the_earths() {
    let mut lab = Lab::of(Game::new("Earth").plugin(Rapier::default()));
    let stone = lab.dynamic(Vector::ZERO, ball(0.1));
    lab.run(60);
    assert_close(lab.velocity(stone), xy(0.0, -9.81), 1e-3);
}

#[test]
fn a_heightfield_has_its_columns_along_x_and_its_rows_along_z() {
    let mut lab = Lab::new();
    // The plane y = column + 10 × row, with cells 2 wide and 6 deep.
    let heights = [0.0, 1.0, 2.0, 10.0, 11.0, 12.0];
    lab.wall(Vector::ZERO, RigidCollider::heightfield(vec2(4.0, 6.0), 3, heights));
    let space = RigidSpace::of(lab.world());
    for (x, z) in [(-1.5, -2.0), (1.0, 2.5), (0.4, 0.1)] {
        let hit = space.ray(vec3(x, 50.0, z), Vector::NEG_Y).first().unwrap().unwrap();
        assert_near(hit.point.y, (x + 2.0) / 2.0 + 10.0 * (z + 3.0) / 6.0, 1e-3);
    }
}

#[test]
fn a_spherical_joint_lets_a_bob_circle_as_a_conical_pendulum() {
    let mut lab = Lab::new();
    // At 0.6 out and 0.8 down, gravity gives the inward pull when v² / r = g × 0.6 / 0.8.
    let pivot = lab.pin(Vector::ZERO);
    let bob = lab.dynamic(xy(0.6, -0.8), ball(0.02));
    lab.world().insert(bob, Velocity(vec3(0.0, 0.0, (0.6_f32 * 7.5).sqrt())));
    lab.join(Joint::spherical(pivot, bob).anchors(Vector::ZERO, xy(-0.6, 0.8)));
    let mut furthest = 0.0_f32;
    for _ in 0..100 {
        lab.run(1);
        assert_near(lab.at(bob).y, -0.8, 0.03);
        furthest = furthest.min(lab.at(bob).z);
    }
    assert_near(furthest, -0.6, 0.03);
}

#[test]
fn a_spherical_joint_stops_at_its_limits_about_every_axis() {
    for axis in Vector::AXES {
        let mut lab = Lab::weightless();
        let (socket, head) = (lab.pin(Vector::ZERO), lab.dynamic(Vector::ZERO, ball(1.0)));
        lab.join(Joint::spherical(socket, head).limits(-0.4, 0.4));
        lab.world().insert(head, seam::AngularVelocity(axis));
        lab.run(60);
        assert_close(lab.world().get::<Rotation>(head).unwrap().to_scaled_axis(), axis * 0.4, 0.02);
    }
}

#[test]
fn bad_meshes_heightfields_and_poses_are_refused() {
    let points = [Vector::X, Vector::Y, Vector::Z];
    assert!(refusal(RigidCollider::mesh(points, [[0, 1, 3]])).contains("triangle 0 is [0, 1, 3]"));
    assert!(refusal(RigidCollider::mesh(points, [[0, 1, 1]])).contains("no triangle"));
    assert!(refusal(RigidCollider::mesh(points, [])).contains("0 triangles"));
    for (columns, count) in [(0, 4), (1, 4), (3, 7), (4, 4)] {
        let field = RigidCollider::heightfield(vec2(1.0, 1.0), columns, vec![0.0; count]);
        assert!(refusal(field).contains("whole rows"));
    }
    let square = [xy(0.0, 0.0), xy(1.0, 0.0), xy(0.0, 1.0), xy(1.0, 1.0)];
    assert!(refusal(RigidCollider::convex(square)).contains("next to nothing"));
    assert!(refusal(Position(Vector::NAN)).contains("finite"));
    assert!(refusal(Velocity(Vector::INFINITY)).contains("finite"));
    assert!(refusal(Rotation(Quat::from_array([0.0; 4]))).contains("quaternion"));
    assert!(refusal(RigidBody::dynamic().mass(0.0)).contains("mass"));
}

#[test]
fn a_childs_offset_places_its_collider_and_lets_go_of_a_body_of_its_own() {
    use engine_core::{Harness, Offset3};
    let mut harness = Harness::new(Game::new("Cart").plugin(Rapier::default()));
    let world = harness.world_mut();
    let cart =
        world.spawn((Position(Vector::ZERO), Velocity(Vector::X * 6.0), RigidBody::kinematic()));
    let mast = world.spawn_child(cart, (Offset3::at(Vector::Y * 5.0), ball(1.0)));
    let apple =
        world.spawn_child(cart, (Position(Vector::Z * 9.0), RigidBody::dynamic(), ball(0.1)));
    let world = harness.run(60).world();
    let hit =
        RigidSpace::of(world).ray(vec3(6.0, 20.0, 0.0), Vector::NEG_Y).first().unwrap().unwrap();
    assert!(hit.entity == mast && (hit.point.y - 6.0).abs() < 0.01, "{hit:?}");
    assert!(world.get::<Position>(apple).unwrap().y < -4.0 && !world.has::<Offset3>(apple));
}
