//! The work of each case. A run builds a fresh world, and ends with a digest of what it computed.

use std::hint::black_box;

use engine_core::Rng;
use harness::{Sample, wall_time};

use crate::contenders::Ecs;
use crate::scene::row;

#[derive(Clone, Copy)]
pub(crate) enum Work {
    /// With this share of the entities matching.
    Iterate(f32),
    Fragmented,
    Spawn,
    AddRemove,
    Random,
    Snapshot,
    Frame,
}

#[derive(Clone, Copy)]
pub(crate) struct Job {
    pub(crate) work: Work,
    pub(crate) entities: usize,
    pub(crate) repeats: u32,
}

impl Job {
    /// The microseconds of one repeat, after a tenth as many to warm up.
    pub(crate) fn time<S>(self, state: &mut S, mut work: impl FnMut(&mut S)) -> f64 {
        let mut repeat = |count: u32| (0..count).for_each(|_| work(black_box(&mut *state)));
        repeat(self.repeats.div_ceil(10));
        wall_time(|| repeat(self.repeats)).as_secs_f64() * 1e6 / f64::from(self.repeats)
    }

    pub(crate) fn run<E: Ecs>(self) -> Sample {
        self.run_with(E::look_up)
    }

    pub(crate) fn run_with<E: Ecs>(self, look_up: impl Fn(&mut E, &[E::Id]) -> u32) -> Sample {
        let (mut ecs, mut ids, mut rng, mut sum) = (E::new(), Vec::new(), Rng::new(1), 0u32);
        ecs.spawn((0..self.entities).map(row), &mut ids);
        let cost = match self.work {
            Work::Iterate(share) => {
                ids.iter().filter(|_| !rng.chance(share)).for_each(|&id| ecs.remove_velocity(id));
                self.time(&mut ecs, E::integrate)
            }
            Work::Fragmented => {
                let marks = [
                    E::mark::<0>,
                    E::mark::<1>,
                    E::mark::<2>,
                    E::mark::<3>,
                    E::mark::<4>,
                    E::mark::<5>,
                ];
                for &id in &ids {
                    marks.iter().filter(|_| rng.chance(0.5)).for_each(|mark| mark(&mut ecs, id));
                }
                self.time(&mut ecs, E::integrate)
            }
            Work::Spawn => self.time(&mut ecs, |ecs| {
                ecs.despawn(&ids);
                ids.clear();
                ecs.spawn((0..self.entities).map(row), &mut ids);
            }),
            Work::AddRemove => {
                ecs.tag(&ids);
                self.time(&mut ecs, |ecs| {
                    ecs.untag(&ids);
                    black_box(&mut *ecs).tag(&ids);
                })
            }
            Work::Random => {
                rng.shuffle(&mut ids);
                self.time(&mut ecs, |ecs| sum = sum.wrapping_add(look_up(ecs, &ids)))
            }
            Work::Snapshot => {
                let cost = self.time(&mut ecs, |ecs| {
                    ecs.snapshot();
                    black_box(ecs).restore();
                });
                let before = (ecs.digest(), ecs.look_up(&ids));
                ecs.integrate();
                ecs.restore();
                assert_eq!((ecs.digest(), ecs.look_up(&ids)), before, "a restore lost something");
                cost
            }
            Work::Frame => {
                let mut game = Game::new(ids, &mut rng);
                self.time(&mut ecs, |ecs| sum = sum.wrapping_add(game.frame(ecs)))
            }
        };
        Sample::new(cost).quality("digest", sum.wrapping_add(ecs.digest()).into())
    }
}

/// The ids in a random order, from which each frame takes stretches.
struct Game<Id> {
    ids: Vec<Id>,
    fresh: Vec<Id>,
    frames: usize,
}

impl<Id: Copy> Game<Id> {
    fn new(mut ids: Vec<Id>, rng: &mut Rng) -> Self {
        rng.shuffle(&mut ids);
        Self { ids, fresh: Vec::new(), frames: 0 }
    }

    fn frame<E: Ecs<Id = Id>>(&mut self, ecs: &mut E) -> u32 {
        self.frames += 1;
        let total = self.ids.len();
        let stretch = |parts: usize, turn: usize| {
            turn % parts * (total / parts)..(turn % parts + 1) * (total / parts)
        };
        ecs.integrate();
        let sum = ecs.other_queries();

        let doomed = stretch(50, self.frames);
        ecs.despawn(&self.ids[doomed.clone()]);
        self.fresh.clear();
        ecs.spawn(doomed.clone().map(row), &mut self.fresh);
        self.ids[doomed].copy_from_slice(&self.fresh);

        // A fortieth gain the tag and a fortieth lose it, ten frames after they gained it.
        ecs.tag(&self.ids[stretch(40, self.frames + 10)]);
        ecs.untag(&self.ids[stretch(40, self.frames)]);
        let found = ecs.look_up(&self.ids[stretch(5, self.frames)]);
        ecs.snapshot();
        sum.wrapping_add(found)
    }
}
