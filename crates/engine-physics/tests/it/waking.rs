//! Whatever is done to a sleeping stack, it goes on as one that never slept.

use engine_core::{Entity, Offset, Position, Rotation, Vec2, Velocity, vec2};
use engine_physics::{Body, Collider, Gravity, Physics, Terrain};

use crate::lab::{BALL, BOX, clear_tile, tiles};
use crate::{Lab, assert_close};

const SHELF: Collider = Collider::rect(vec2(48.0, 16.0)).friction(0.5);

/// Three boxes on a support whose top is at y = 0.
struct Tower {
    lab: Lab,
    support: Entity,
    boxes: Vec<Entity>,
}

type Support = fn(&mut Lab) -> Entity;
type Change = fn(&mut Tower);

const FIXED: Support = |lab| lab.fixed(vec2(0.0, 8.0), SHELF);
const KINEMATIC: Support = |lab| lab.kinematic(vec2(0.0, 8.0), Vec2::ZERO, SHELF);
const TILES: Support = |lab| lab.terrain(vec2(-48.0, 0.0), tiles(32.0, 3, 1, |_, _| true));
const CHILD: Support = |lab| {
    let parent = lab.world().spawn((Position(vec2(100.0, 8.0)), Body::kinematic()));
    lab.part(parent, vec2(-100.0, 0.0), SHELF)
};

/// The change has to move the top box, and to leave a stack on a floor of its own asleep.
#[track_caller]
fn check(support: Support, changes: &[(&str, Change)]) {
    let mut failures = Vec::new();
    for (name, change) in changes {
        let [slept, awake] = [true, false].map(|sleeping| {
            let mut lab = Lab::with(Physics::default().sleeping(sleeping));
            let (support, boxes) = (support(&mut lab), lab.stack(Vec2::ZERO, 3));
            lab.fixed(vec2(2000.0, 8.0), SHELF);
            let far = lab.stack(vec2(2000.0, 0.0), 3);
            lab.run(120);
            assert!(boxes.iter().chain(&far).all(|&it| lab.asleep(it) == sleeping));
            let (top, mut tower) = (boxes[2], Tower { lab, support, boxes });
            change(&mut tower);
            for _ in 0..20 {
                tower.lab.run(1);
                assert_eq!(tower.lab.asleep(far[0]), sleeping, "{name}: the far stack");
            }
            tower.lab.at(top) - vec2(0.0, -40.0)
        });
        assert!(awake.length() > 1.0, "{name}: this changes nothing");
        if slept.distance(awake) > 0.25 {
            failures.push(format!("{name}: the top moved by {slept}, and awake by {awake}"));
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn a_sleeper_wakes_when_it_is_changed() {
    let changes: [(_, Change); 9] = [
        ("moved", |t| t.lab.edit::<Position>(t.boxes[2]).x = 100.0),
        ("lifted", |t| t.lab.edit::<Position>(t.boxes[2]).y -= 500.0),
        ("given a velocity", |t| t.lab.edit::<Velocity>(t.boxes[2]).x = 50.0),
        ("given a force", |t| t.lab.edit::<Body>(t.boxes[2]).apply_force(vec2(1e6, 0.0))),
        ("given an impulse", |t| t.lab.edit::<Body>(t.boxes[2]).apply_impulse(vec2(2e4, 0.0))),
        ("shrunk", |t| *t.lab.edit(t.boxes[2]) = Collider::circle(2.0)),
        ("offset", |t| *t.lab.edit(t.boxes[2]) = BOX.friction(0.5).offset(vec2(0.0, -9.0))),
        ("turned", |t| _ = t.lab.world().insert(t.boxes[2], Rotation(0.7))),
        ("made buoyant", |t| {
            let body = t.lab.edit::<Body>(t.boxes[2]);
            *body = body.gravity_scale(-1.0);
        }),
    ];
    check(FIXED, &changes);
}

#[test]
fn a_sleeper_wakes_when_the_sleeper_under_it_is_changed() {
    let changes: [(_, Change); 11] = [
        ("despawned", |t| _ = t.lab.world().despawn(t.boxes[0])),
        ("disabled", |t| _ = t.lab.world().disable(t.boxes[0])),
        ("moved", |t| t.lab.edit::<Position>(t.boxes[0]).x = 100.0),
        ("spoiled", |t| t.lab.edit::<Position>(t.boxes[0]).x = f32::NAN),
        ("launched", |t| t.lab.edit::<Velocity>(t.boxes[0]).y = -600.0),
        ("masked", |t| *t.lab.edit(t.boxes[0]) = BOX.friction(0.5).mask(0)),
        ("made a sensor", |t| *t.lab.edit(t.boxes[0]) = BOX.friction(0.5).sensor()),
        ("stripped", |t| _ = t.lab.world().remove::<Collider>(t.boxes[0])),
        ("given a part", |t| _ = t.lab.part(t.boxes[0], vec2(0.0, 4.0), BOX)),
        ("made a lift", |t| {
            t.lab.world().insert_all(t.boxes[0], (Body::kinematic(), Velocity(vec2(0.0, -60.0))));
        }),
        ("replaced by a smaller one", |t| {
            t.lab.world().despawn(t.boxes[0]);
            t.lab.dynamic(vec2(0.0, -2.0), Vec2::ZERO, Collider::rect(Vec2::splat(4.0)));
        }),
    ];
    check(FIXED, &changes);
}

#[test]
fn a_sleeper_wakes_when_its_support_goes() {
    let changes: [(_, Change); 9] = [
        ("despawned", |t| _ = t.lab.world().despawn(t.support)),
        ("disabled", |t| _ = t.lab.world().disable(t.support)),
        ("lowered", |t| t.lab.edit::<Position>(t.support).y += 3.0),
        ("raised", |t| t.lab.edit::<Position>(t.support).y -= 3.0),
        ("moved away", |t| t.lab.edit::<Position>(t.support).x += 100.0),
        ("masked", |t| *t.lab.edit(t.support) = SHELF.mask(2)),
        ("made a sensor", |t| *t.lab.edit(t.support) = SHELF.sensor()),
        ("stripped", |t| _ = t.lab.world().remove::<Collider>(t.support)),
        ("made dynamic", |t| *t.lab.edit(t.support) = Body::dynamic()),
    ];
    check(FIXED, &changes);
    check(KINEMATIC, &changes);
}

#[test]
fn a_sleeper_wakes_when_its_lift_starts() {
    let changes: [(_, Change); 3] = [
        ("up", |t| t.lab.edit::<Velocity>(t.support).y = -60.0),
        ("down", |t| t.lab.edit::<Velocity>(t.support).y = 60.0),
        ("sideways", |t| t.lab.edit::<Velocity>(t.support).x = 30.0),
    ];
    check(KINEMATIC, &changes);
}

#[test]
fn a_sleeper_wakes_when_the_parent_of_its_support_changes() {
    fn parent(tower: &mut Tower) -> Entity {
        tower.lab.world().parent(tower.support).unwrap()
    }
    let changes: [(_, Change); 4] = [
        ("offset", |t| t.lab.edit::<Offset>(t.support).position.y = 5.0),
        ("moved", |t| {
            let parent = parent(t);
            t.lab.edit::<Position>(parent).y += 5.0;
        }),
        ("started", |t| {
            let parent = parent(t);
            t.lab.world().insert(parent, Velocity(vec2(30.0, 0.0)));
        }),
        ("disabled", |t| {
            let parent = parent(t);
            t.lab.world().disable(parent);
        }),
    ];
    check(CHILD, &changes);
}

#[test]
fn a_sleeper_wakes_when_its_terrain_changes() {
    let changes: [(_, Change); 5] = [
        ("a tile cleared", |t| clear_tile(t.lab.edit(t.support), 1, 0)),
        ("moved", |t| t.lab.edit::<Position>(t.support).y += 3.0),
        ("despawned", |t| _ = t.lab.world().despawn(t.support)),
        ("masked", |t| *t.lab.edit(t.support) = t.lab.edit::<Terrain>(t.support).clone().mask(0)),
        ("replaced", |t| {
            *t.lab.edit(t.support) = Terrain::segment(vec2(0.0, 4.0), vec2(96.0, 4.0))
        }),
    ];
    check(TILES, &changes);
}

#[test]
fn a_sleeper_wakes_when_something_comes_into_it() {
    const BESIDE: Vec2 = vec2(-12.0, -41.0);
    let changes: [(_, Change); 8] = [
        ("a ball", |t| _ = t.lab.dynamic(vec2(-30.0, -43.0), vec2(300.0, 0.0), BALL)),
        ("a bullet", |t| {
            _ = t.lab.dynamic(vec2(-90.0, -40.0), vec2(9e3, 0.0), Collider::circle(1.0))
        }),
        ("a pusher", |t| _ = t.lab.kinematic(vec2(-20.0, -41.0), vec2(60.0, 0.0), BOX)),
        ("a dynamic body", |t| _ = t.lab.dynamic(BESIDE, Vec2::ZERO, BOX)),
        ("a fixed body", |t| _ = t.lab.fixed(BESIDE, BOX)),
        ("a still kinematic body", |t| _ = t.lab.kinematic(BESIDE, Vec2::ZERO, BOX)),
        ("a terrain", |t| _ = t.lab.terrain(BESIDE - 8.0, tiles(16.0, 1, 1, |_, _| true))),
        ("a fixed body that was elsewhere", |t| {
            let block = t.lab.fixed(vec2(-500.0, 0.0), BOX);
            t.lab.run(2);
            t.lab.edit::<Position>(block).0 = BESIDE;
        }),
    ];
    check(FIXED, &changes);
}

#[test]
fn a_change_of_gravity_wakes_everything() {
    for (before, after) in [(vec2(0.0, 600.0), vec2(0.0, -600.0)), (Vec2::ZERO, vec2(0.0, -60.0))] {
        let mut lab = Lab::with(Physics::default().gravity(before));
        lab.floor();
        let block = lab.stack(Vec2::ZERO, 1)[0];
        lab.lull(&[block]);
        lab.world().resource_mut::<Gravity>().0 = after;
        lab.run(30);
        assert_close(lab.velocity(block), after * 0.5, 1.0);
    }
}

#[test]
fn a_sleeper_on_a_slope_wakes_when_the_friction_goes() {
    let mut lab = Lab::new();
    let slope = Terrain::segment(vec2(-400.0, -300.0), vec2(400.0, 300.0));
    let ground = lab.terrain(Vec2::ZERO, slope.clone().friction(2.0));
    let ball = lab.dynamic(vec2(0.0, -10.0), Vec2::ZERO, BALL);
    lab.lull(&[ball]);
    *lab.edit(ground) = slope;
    lab.run(30);
    assert_close(lab.velocity(ball), vec2(0.8, 0.6) * 360.0 * 0.5, 1.0);
}

#[test]
fn a_sleeper_that_was_disabled_while_its_support_went_falls_when_it_is_back() {
    let mut lab = Lab::new();
    let (support, block) = (FIXED(&mut lab), lab.stack(Vec2::ZERO, 1)[0]);
    lab.lull(&[block]);
    lab.world().disable(block);
    lab.run(2);
    lab.world().despawn(support);
    lab.run(2);
    lab.world().enable(block);
    lab.run(6);
    assert_close(lab.velocity(block), vec2(0.0, 60.0), 0.01);
}

#[test]
fn a_copy_of_a_sleepers_body_does_not_hang_in_the_air() {
    let mut lab = Lab::new();
    let (_, block) = (FIXED(&mut lab), lab.stack(Vec2::ZERO, 1)[0]);
    lab.lull(&[block]);
    let body = *lab.edit::<Body>(block);
    let copy = lab.body(vec2(500.0, 0.0), Vec2::ZERO, body, BOX);
    lab.run(6);
    assert_close(lab.velocity(copy), vec2(0.0, 60.0), 0.01);
}
