//! What `both` needs of 2D, and what only 2D has.

#[path = "both/mod.rs"]
mod both;

use both::{Lab, assert_near, refusal};
use engine_core::{
    Entity, Game, Offset, Position, Prefab, PrefabPack, Rotation, Scale, Vec2 as Vector, Velocity,
    vec2 as xy,
};
use engine_physics::Physics;
use engine_physics::rapier2d::{self as seam, Joint, Rapier, RigidBody, RigidCollider};

const NAME: &str = "engine.rapier2d";
/// A disc's moment of inertia over `m r²`.
const ROUND_INERTIA: f32 = 0.5;

fn ball(radius: f32) -> RigidCollider {
    RigidCollider::circle(radius)
}

fn block(width: f32, height: f32) -> RigidCollider {
    RigidCollider::rect(xy(width, height))
}

/// A surface at y = 0 with no inside, 40 wide.
fn sheets() -> [RigidCollider; 2] {
    let line = RigidCollider::polyline([xy(-20.0, 0.0), xy(0.3, 0.0), xy(0.3, 0.0), xy(20.0, 0.0)]);
    [line, RigidCollider::heightfield(40.0, [0.0; 6])]
}

/// The corners of a square of side 1, and its centre.
fn corners() -> Vec<Vector> {
    vec![xy(0.5, 0.5), xy(-0.5, -0.5), Vector::ZERO, xy(-0.5, 0.5), xy(0.5, -0.5)]
}

fn hinge(first: Entity, second: Entity) -> Joint {
    Joint::revolute(first, second)
}

fn turn(angle: f32) -> f32 {
    angle
}

fn about_z(amount: f32) -> f32 {
    amount
}

fn angle_of(turn: f32) -> f32 {
    turn
}

fn z_of(amount: f32) -> f32 {
    amount
}

fn attach(lab: &mut Lab, parent: Entity, at: Vector, collider: RigidCollider) -> Entity {
    lab.world().spawn_child(parent, (Offset::at(at), collider))
}

fn in_pixels() -> Lab {
    Lab::of(Game::new("Pixels").plugin(Rapier::default()).plugin(Physics::default()))
}

#[test]
fn by_default_a_box_falls_down_the_screen_and_sleeps_on_a_heightfield() {
    let mut lab = in_pixels();
    // The middle third is a plateau 40 above the position.
    lab.wall(xy(0.0, 300.0), RigidCollider::heightfield(600.0, [0.0, 40.0, 40.0, 90.0]));
    let lid = lab.dynamic(Vector::ZERO, block(30.0, 20.0));
    lab.run(30);
    assert_near(lab.velocity(lid).y, 300.0, 0.01);
    lab.run(150);
    assert_near(lab.at(lid).y, 250.0, 0.3);
    assert!(lab.body(lid).is_asleep());
}

#[test]
fn the_two_kinds_of_physics_share_a_game_and_its_glob_imports_without_touching() {
    use engine_physics::rapier2d::*;
    use engine_physics::*;
    let _: Option<(Contacts, RigidContacts, Gravity, RigidGravity, Contact, RigidContact)> = None;

    let mut lab = in_pixels();
    lab.world().spawn((Position(xy(0.0, 110.0)), Collider::rect(xy(400.0, 20.0))));
    lab.wall(xy(0.0, 210.0), block(400.0, 20.0));
    let ours = lab.world().spawn((Position(Vector::ZERO), Body::dynamic(), Collider::circle(8.0)));
    let theirs = lab.dynamic(Vector::ZERO, ball(8.0));
    lab.run(120);
    assert_near(lab.at(ours).y, 92.0, 0.5);
    assert_near(lab.at(theirs).y, 192.0, 0.5);
}

#[test]
fn a_collider_on_a_child_of_a_mirrored_and_turned_parent_is_where_the_child_is_drawn() {
    let mut lab = Lab::weightless();
    let parent = lab.spawn(xy(5.0, 5.0), RigidBody::fixed(), ball(0.1));
    lab.world().insert_all(parent, (Rotation(0.7), Scale(xy(-2.0, 1.0))));
    let arm = lab.world().spawn_child(parent, (Offset::at(xy(3.0, 0.0)).rotation(0.4),));
    let hand = attach(&mut lab, arm, xy(1.0, 2.0), ball(0.01));
    lab.run(1);
    let drawn = lab.at(hand);
    let hit = seam::RigidSpace::of(lab.world()).point(drawn).first().unwrap().unwrap();
    assert_eq!((hit.entity, hit.body), (hand, parent));
}

#[test]
fn a_dynamic_child_is_let_go_by_its_parent() {
    let mut lab = Lab::new();
    let tree = lab.world().spawn((Position(xy(0.0, 9.0)),));
    let apple = lab.world().spawn_child(tree, (Offset::default(), RigidBody::dynamic(), ball(0.1)));
    lab.run(60);
    assert_near(lab.at(apple).y, 4.0, 0.05);
}

#[test]
fn each_copy_of_a_prefab_gets_a_joint_between_its_own_bodies() {
    let bob = Prefab::new()
        .with(Offset::at(xy(0.0, 60.0)))
        .set("engine.rapier2d.body", "damping", 0.5)
        .with(ball(5.0))
        .set("engine.rapier2d.joint", "kind", "Revolute")
        .set("engine.rapier2d.joint", "first", "..")
        .set("engine.rapier2d.joint", "second", ".")
        .set("engine.rapier2d.joint", "second_anchor", engine_core::Value::of(&[0, -60]).unwrap());
    let pack = PrefabPack::new("clocks");
    let pack = pack.prefab("clock", Prefab::new().with(RigidBody::fixed()).child("bob", bob));
    let mut lab = Lab::of(Game::new("Clocks").plugin(Rapier::default()).prefabs(pack));
    let clocks = [0.0, 500.0].map(|x| lab.world().spawn_prefab("clock", (Position(xy(x, 0.0)),)));
    lab.run(60);
    for clock in clocks {
        let bob = lab.world().children(clock).next().unwrap();
        assert!(lab.at(bob).distance(lab.at(clock) + xy(0.0, 60.0)) < 0.1);
    }
    assert_eq!(lab.faults(), [""; 0]);
}

#[test]
fn lines_and_heightfields_with_nothing_to_them_are_refused() {
    assert!(refusal(RigidCollider::polyline([Vector::ONE])).contains("1 points"));
    assert!(refusal(RigidCollider::polyline([Vector::ONE; 3])).contains("one place"));
    assert!(refusal(RigidCollider::heightfield(10.0, [1.0])).contains("1 heights"));
    assert!(refusal(RigidCollider::heightfield(0.0, [1.0; 2])).contains("width"));
    assert!(refusal(RigidCollider::heightfield(9.0, [1.0, f32::NAN])).contains("a height is NaN"));
}
