//! Puts a camera's instances in the order of their draw calls.
//!
//! Within a batch, those that only the sun sees come first and those that only the camera sees
//! last. So each of the two passes has one stretch of one buffer, and nothing is uploaded twice.

use std::ops::Range;

use bytemuck::Zeroable;

use super::{Call, Instance, MAX_INSTANCES};

#[derive(Clone, Copy)]
#[expect(clippy::enum_variant_names, reason = "they read on from the type's name")]
pub(super) enum Seen {
    BySun,
    ByBoth,
    ByCamera,
}

#[derive(Default)]
pub(super) struct Sorter {
    /// Each with its bin.
    solid: Vec<(u32, Instance)>,
    /// Each with its group.
    blended: Vec<(u32, Instance)>,
    /// How far each of those is, and its place there.
    depths: Vec<(f32, u32)>,
    /// Three for each group, which is a batch or its mirror image.
    bins: Vec<u32>,
    /// Of all cameras so far. It is never shortened, which spares filling it twice.
    sorted: Vec<Instance>,
    used: usize,
}

fn call(group: u32, instances: Range<u32>) -> Call {
    Call { batch: group / 2, mirrored: group % 2 == 1, instances }
}

impl Sorter {
    pub(super) fn clear(&mut self) {
        self.used = 0;
    }

    pub(super) fn sorted(&self) -> &[Instance] {
        &self.sorted[..self.used]
    }

    pub(super) fn start(&mut self, batches: usize) {
        self.solid.clear();
        self.blended.clear();
        self.depths.clear();
        self.bins.clear();
        self.bins.resize(batches * 6, 0);
    }

    #[inline(always)]
    fn total(&self) -> usize {
        self.used + self.solid.len() + self.blended.len()
    }

    #[inline(always)]
    pub(super) fn add(&mut self, batch: u32, mirrored: bool, seen: Seen, instance: Instance) {
        if self.total() < MAX_INSTANCES {
            let bin = (batch * 2 + u32::from(mirrored)) * 3 + seen as u32;
            self.bins[bin as usize] += 1;
            self.solid.push((bin, instance));
        }
    }

    pub(super) fn add_blended(
        &mut self,
        batch: u32,
        mirrored: bool,
        depth: f32,
        instance: Instance,
    ) {
        if self.total() < MAX_INSTANCES {
            self.depths.push((depth, self.blended.len() as u32));
            self.blended.push((batch * 2 + u32::from(mirrored), instance));
        }
    }

    /// Adds the calls of the shadow pass, of what is solid and of what is blended, and says where.
    pub(super) fn finish(&mut self, calls: &mut Vec<Call>) -> [Range<usize>; 3] {
        let total = self.total();
        self.sorted.resize(self.sorted.len().max(total), Instance::zeroed());
        let first = self.used as u32;
        // Each count becomes its bin's start, and then by the filling its end.
        let mut next = first;
        self.bins.iter_mut().for_each(|bin| next += std::mem::replace(bin, next));
        for (bin, instance) in &self.solid {
            let place = &mut self.bins[*bin as usize];
            self.sorted[*place as usize] = *instance;
            *place += 1;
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

        self.depths.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        for (place, &(_, index)) in (next..).zip(&self.depths) {
            let (group, instance) = self.blended[index as usize];
            self.sorted[place as usize] = instance;
            let fresh = call(group, place..place + 1);
            match calls[solid.end..].last_mut() {
                Some(last) if (last.batch, last.mirrored) == (fresh.batch, fresh.mirrored) => {
                    last.instances.end += 1;
                }
                _ => calls.push(fresh),
            }
        }
        self.used = total;
        let blended = solid.end..calls.len();
        [shadows, solid, blended]
    }
}
