//! The benchmark's scenes at a small size. The bounds on overlap and sag are what Box2D and Rapier
//! reach on the same scenes.

use engine_core::vec2;
use engine_physics::Body;

use crate::Lab;
use crate::scenes::{Quality, Scene};

#[track_caller]
fn after_ten_seconds(scene: &Scene) -> Quality {
    let mut simulation = scene.simulation();
    simulation.run(600);
    assert_eq!(simulation.take_faults(), []);
    let quality = scene.judge_world(simulation.world());
    assert_eq!(quality.escaped, 0, "{quality}");
    quality
}

#[test]
fn a_pile_comes_to_rest_with_little_overlap_however_bouncy() {
    for restitution in [0.0, 0.5, 0.8] {
        let mut scene = Scene::pile(1000);
        scene.restitution = restitution;
        let quality = after_ten_seconds(&scene);
        assert!(quality.mean_overlap < 3.6 && quality.worst_overlap < 20.0, "{quality}");
        assert!(quality.mean_speed < 0.5, "{restitution}: {quality}");
    }
}

#[test]
fn an_elastic_pile_gains_no_energy() {
    let mut scene = Scene::pile(1000);
    scene.restitution = 1.0;
    // Falling all the way from the mean height of 100 px would give 346 px/s.
    let quality = after_ten_seconds(&scene);
    assert!(quality.mean_speed < 200.0, "{quality}");
}

#[test]
fn a_gas_keeps_its_energy() {
    let quality = after_ten_seconds(&Scene::gas(1000));
    assert!((quality.energy - 100.0).abs() < 1.0, "{quality}");
    // Collisions spread equal speeds into Rayleigh's distribution, whose mean is √π / 2 of theirs.
    assert!((quality.mean_speed - 88.6).abs() < 2.0, "{quality}");
}

#[test]
fn a_mixture_comes_to_rest_among_tiles() {
    let quality = after_ten_seconds(&Scene::mixed(500));
    assert!(quality.mean_speed < 0.5 && quality.mean_overlap < 3.6, "{quality}");
}

#[test]
fn a_stack_of_twenty_stands_and_sags_little() {
    let quality = after_ten_seconds(&Scene::stack(20));
    assert!(quality.sag < 3.25 && quality.mean_speed < 0.01, "{quality}");
}

#[test]
fn a_stack_that_is_dropped_is_not_thrown_back_up() {
    for (count, top_mass) in [(2, 1.0), (5, 1.0), (10, 1.0), (2, 10.0)] {
        let mut lab = Lab::new();
        lab.floor();
        let top = lab.stack(vec2(0.0, -300.0), count)[usize::from(count) - 1];
        lab.world().insert(top, Body::dynamic().mass(256.0 * top_mass));
        let mut rebound = 0.0;
        for _ in 0..120 {
            lab.run(1);
            rebound = f32::max(rebound, -lab.velocity(top).y);
        }
        // It lands at 600 px/s. A third of that would take it a ninth of the way back.
        assert!(rebound < 20.0 * f32::from(count).max(top_mass), "{count}: {rebound} px/s");
    }
}
