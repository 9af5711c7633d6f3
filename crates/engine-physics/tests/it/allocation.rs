//! Counts what the physics asks of the allocator.

// An allocator cannot be written without `unsafe`.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use crate::scenes::Scene;

thread_local! {
    /// The calls that this thread has made, and the bytes that they asked for.
    static ASKED: Cell<(usize, usize)> = const { Cell::new((0, 0)) };
}

struct Counting;

// SAFETY: every call is passed on unchanged to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ASKED.set((ASKED.get().0 + 1, ASKED.get().1 + layout.size()));
        // SAFETY: the caller's promises are the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's promises are the same.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn asked_during(work: impl FnOnce()) -> (usize, usize) {
    ASKED.set((0, 0));
    work();
    ASKED.get()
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
