//! The same work on plain `Vec`s, with no ids to check: what no library can beat by much.

use std::hint::black_box;

use engine_core::Rng;

use crate::jobs::{Job, Work};
use crate::scene::*;

type Columns = (Vec<Pos>, Vec<Vel>, Vec<Health>, Vec<Look>);

fn copy(to: &mut Columns, from: &Columns) {
    to.0.clone_from(&from.0);
    to.1.clone_from(&from.1);
    to.2.clone_from(&from.2);
    to.3.clone_from(&from.3);
}

/// The cost of a job, unless it is a whole frame.
pub(crate) fn run(job: Job) -> Option<f64> {
    let share = if let Work::Iterate(share) = job.work { share } else { 1.0 };
    let count = (job.entities as f32 * share) as usize;
    let mut columns: Columns = (0..count).map(row).collect();
    Some(match job.work {
        Work::Iterate(_) | Work::Fragmented => job.time(&mut columns, |(pos, vel, ..)| {
            pos.iter_mut().zip(vel).for_each(|(pos, vel)| integrate(pos, vel));
        }),
        Work::Spawn => job.time(&mut columns, |columns| {
            copy(columns, &Columns::default());
            columns.extend((0..count).map(row));
        }),
        Work::AddRemove => job.time(&mut vec![Some(Tag(0)); count], |tags| {
            tags.fill(None);
            black_box(tags).fill(Some(Tag(0)));
        }),
        Work::Random => {
            let mut order: Vec<usize> = (0..count).collect();
            Rng::new(1).shuffle(&mut order);
            job.time(&mut columns.0, |pos| {
                _ = black_box(order.iter().map(|&at| &pos[at]).fold(0, add))
            })
        }
        Work::Snapshot => job.time(&mut (columns, Columns::default()), |(live, saved)| {
            copy(saved, live);
            copy(live, black_box(saved));
        }),
        Work::Frame => return None,
    })
}
