//! Counts what the physics asks of the allocator.

use crate::scenes::Scene;

/// The calls, and the bytes that they asked for.
fn asked_during(work: impl FnOnce()) -> (u64, u64) {
    let asked = allocation_counter::measure(work);
    (asked.count_total, asked.bytes_total)
}

#[test]
fn a_steady_tick_allocates_nothing() {
    for (scene, warm_up) in
        [(Scene::pile(500), 120), (Scene::gas(500), 2), (Scene::mixed(500), 120)]
    {
        let mut simulation = scene.simulation();
        assert!(asked_during(|| simulation.run(warm_up)).0 > 0);
        assert_eq!(asked_during(|| simulation.run(600)), (0, 0));
    }
}

#[test]
fn a_snapshot_into_old_memory_and_its_restoring_allocate_nothing() {
    let mut simulation = Scene::pile(200).simulation();
    simulation.run(300);
    let mut snapshot = simulation.snapshot();
    let rewind = || {
        simulation.snapshot_into(&mut snapshot);
        simulation.run(3);
        simulation.restore(&snapshot);
    };
    assert_eq!(asked_during(rewind), (0, 0));
}

#[test]
fn memory_follows_the_number_of_bodies_and_not_their_spread() {
    let bytes = |count, spread: f32| {
        let mut scene = Scene::gas(count);
        scene.dynamic.iter_mut().for_each(|thing| thing.at *= spread);
        let mut simulation = scene.simulation();
        asked_during(|| simulation.run(20)).1
    };
    // A power of two, so that buffers which double are as full at both sizes.
    let small = bytes(500, 1.0);
    assert!(bytes(8000, 1.0) < 17 * small);
    assert!(bytes(500, 1e6) < 2 * small);
}
