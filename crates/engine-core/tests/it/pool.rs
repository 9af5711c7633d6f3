use allocation_counter::measure;
use engine_core::*;

use crate::support::*;

fn lend(pool: &mut Pool<u32>) -> Lease {
    pool.acquire(|| 0).unwrap().0
}

#[test]
fn at_its_cap_a_pool_refuses_and_makes_nothing() {
    let mut pool = Pool::new("shots", 3);
    pool.prewarm(100, || 0);
    let leases = [(); 3].map(|()| lend(&mut pool));
    assert!(pool.acquire(|| panic!("it made a fourth")).is_none());
    pool.release(leases[1]).unwrap();
    assert!(pool.acquire(|| panic!("it made a fourth")).is_some());
    let PoolCounts { in_use, idle, prewarmed, refused, .. } = pool.counts();
    assert_eq!((pool.cap(), in_use, idle, prewarmed, refused), (3, 3, 0, 3, 1));
    assert!(Pool::new("none", 0).acquire(|| 0).is_none());
}

#[test]
fn only_what_prewarming_did_not_cover_counts_as_created() {
    let mut pool = Pool::new("shots", 10);
    pool.prewarm(2, || 0);
    pool.prewarm(2, || panic!("it holds two already"));
    for round in 1..=3 {
        for lease in [(); 5].map(|()| lend(&mut pool)) {
            pool.release(lease).unwrap();
        }
        let PoolCounts { in_use, idle, peak, prewarmed, created, reused, .. } = pool.counts();
        assert_eq!((in_use, idle, peak, prewarmed, created), (0, 5, 5, 2, 3));
        assert_eq!(reused, 5 * round - 3);
    }
}

#[test]
fn a_second_release_is_refused_even_when_the_object_is_out_again() {
    let mut pool = Pool::new("shots", 1);
    let old = lend(&mut pool);
    *pool.release(old).unwrap() = 7;
    says(pool.release(old).unwrap_err(), &["\"shots\"", "released before"]);

    let new = lend(&mut pool);
    let counts = pool.counts();
    assert_eq!(pool.release(old), Err(PoolError::Stale("shots".into())));
    assert_eq!((pool.get(old), pool.get(new), pool.counts()), (None, Some(&7), counts));
    assert!(pool.get_mut(old).is_none() && pool.acquire(|| 0).is_none());
}

#[test]
fn a_lease_opens_no_other_pool() {
    let (mut shots, mut sparks) = (Pool::new("shots", 1), Pool::new("sparks", 1));
    let (shot, _) = (lend(&mut shots), lend(&mut sparks));
    says(sparks.release(shot).unwrap_err(), &["\"sparks\"", "another pool's"]);
    assert_eq!((sparks.get(shot), sparks.counts().in_use), (None, 1));
}

#[test]
fn any_run_of_loans_agrees_with_a_list_of_them() {
    for seed in 0..20 {
        let (mut rng, mut pool) = (Rng::new(seed), Pool::new("shots", 8));
        let (mut out, mut ever, mut made, mut peak) = (Vec::new(), Vec::new(), 0, 0);
        for step in 0..500 {
            match rng.pick(&ever[ever.len().saturating_sub(16)..]).filter(|_| rng.chance(0.6)) {
                Some(&lease) => {
                    let at = out.iter().position(|&(other, _)| other == lease);
                    assert_eq!(pool.release(lease).ok().copied(), at.map(|at| out.remove(at).1));
                }
                None if out.len() == 8 => assert!(pool.acquire(|| 0).is_none()),
                None => {
                    let (lease, object) = pool.acquire(|| (made += 1, 0).1).unwrap();
                    *object = step;
                    out.push((lease, step));
                    ever.push(lease);
                }
            }
            peak = out.len().max(peak);
            let counts = pool.counts();
            assert_eq!((counts.in_use, counts.created, counts.peak), (out.len(), made, peak));
            assert_eq!(
                (counts.idle, counts.reused),
                (made - out.len(), (ever.len() - made) as u64)
            );
            assert!(
                pool.iter()
                    .map(|(lease, &step)| out.contains(&(lease, step)))
                    .eq(vec![true; out.len()])
            );
        }
    }
}

#[test]
fn a_warm_pool_and_its_snapshot_allocate_nothing() {
    let mut pool = Pool::new("shots", 100);
    pool.prewarm(100, || 0);
    let mut copy = pool.clone();
    let cycle = || {
        let leases = [(); 100].map(|()| lend(&mut pool));
        copy.clone_from(&pool);
        leases.into_iter().for_each(|lease| assert!(copy.release(lease).is_ok()));
        pool.clone_from(&copy);
    };
    assert_eq!(measure(cycle).count_total, 0);
    assert_eq!(pool.counts().reused, 100);
}
