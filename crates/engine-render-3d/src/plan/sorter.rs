//! Puts instances in the order of their draw calls.
//!
//! Within a batch, those that only the sun sees come first and those that only the camera sees
//! last. So each of the two passes has one stretch of one buffer, and nothing is uploaded twice.
//! Neighbors mostly belong together, so it is runs of them that are sorted, and the instances are
//! moved only once: to the GPU.

use std::ops::Range;

use super::{Call, Instance, MAX_INSTANCES};

#[derive(Clone, Copy)]
#[expect(clippy::enum_variant_names, reason = "they read on from the type's name")]
pub(super) enum Seen {
    BySun,
    ByBoth,
    ByCamera,
}

struct Run {
    /// Places in [`Sorter::instances`].
    from: Range<u32>,
    /// Its bin, until `finish` has made that its place in the sorted order.
    to: u32,
}

#[derive(Default)]
pub(super) struct Sorter {
    /// Of all cameras so far, as they came.
    instances: Vec<Instance>,
    runs: Vec<Run>,
    /// The first of this camera's instances, and of its runs.
    first: (u32, usize),
    /// How far each blended instance is, its place, and its group.
    blended: Vec<(f32, u32, u32)>,
    /// Three for each group, which is a batch or its mirror image.
    bins: Vec<u32>,
}

fn call(group: u32, instances: Range<u32>) -> Call {
    Call { batch: group / 2, mirrored: group % 2 == 1, instances }
}

impl Sorter {
    pub(super) fn clear(&mut self) {
        self.instances.clear();
        self.runs.clear();
    }

    pub(super) fn len(&self) -> usize {
        self.instances.len()
    }

    /// Stretches of instances, each with its place in the sorted order. Together they fill it.
    pub(super) fn runs(&self) -> impl Iterator<Item = (usize, &[Instance])> {
        let stretch = |from: &Range<u32>| &self.instances[from.start as usize..from.end as usize];
        self.runs.iter().map(move |run| (run.to as usize, stretch(&run.from)))
    }

    pub(super) fn start(&mut self, batches: usize) {
        self.first = (self.len() as u32, self.runs.len());
        self.blended.clear();
        self.bins.clear();
        self.bins.resize(batches * 6, 0);
    }

    #[inline(always)]
    fn push(&mut self, instance: Instance) -> Option<u32> {
        let place = self.len();
        (place < MAX_INSTANCES).then(|| self.instances.push(instance))?;
        Some(place as u32)
    }

    #[inline(always)]
    pub(super) fn add(&mut self, batch: u32, mirrored: bool, seen: Seen, instance: Instance) {
        let Some(place) = self.push(instance) else { return };
        let bin = (batch * 2 + u32::from(mirrored)) * 3 + seen as u32;
        match self.runs.last_mut() {
            Some(run) if run.to == bin && run.from.end == place && place > self.first.0 => {
                run.from.end += 1
            }
            _ => self.runs.push(Run { from: place..place + 1, to: bin }),
        }
    }

    pub(super) fn add_blended(
        &mut self,
        batch: u32,
        mirrored: bool,
        depth: f32,
        instance: Instance,
    ) {
        let place = self.push(instance);
        self.blended.extend(place.map(|place| (depth, place, batch * 2 + u32::from(mirrored))));
    }

    /// Adds the calls of the shadow pass, of what is solid and of what is blended, and says where.
    pub(super) fn finish(&mut self, calls: &mut Vec<Call>) -> [Range<usize>; 3] {
        let (first, runs) = (self.first.0, &mut self.runs[self.first.1..]);
        runs.iter().for_each(|run| self.bins[run.to as usize] += run.from.len() as u32);
        // Each count becomes its bin's start, and then by the filling its end.
        let mut next = first;
        self.bins.iter_mut().for_each(|bin| next += std::mem::replace(bin, next));
        for run in runs {
            let place = &mut self.bins[run.to as usize];
            run.to = *place;
            *place += run.from.len() as u32;
        }
        let [shadows, solid] = [0, 1].map(|pass| {
            let (from, mut start) = (calls.len(), first);
            for (group, &[sun, both, camera]) in (0..).zip(self.bins.as_chunks().0) {
                let stretch = if pass == 0 { start..both } else { sun..camera };
                calls.extend((!stretch.is_empty()).then(|| call(group, stretch)));
                start = camera;
            }
            from..calls.len()
        });

        self.blended.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        for (to, &(_, from, group)) in (next..).zip(&self.blended) {
            self.runs.push(Run { from: from..from + 1, to });
            let fresh = call(group, to..to + 1);
            match calls[solid.end..].last_mut() {
                Some(last) if (last.batch, last.mirrored) == (fresh.batch, fresh.mirrored) => {
                    last.instances.end += 1;
                }
                _ => calls.push(fresh),
            }
        }
        let blended = solid.end..calls.len();
        [shadows, solid, blended]
    }
}
