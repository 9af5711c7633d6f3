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
    assert_eq!((pool.capacity(), in_use, idle, prewarmed, refused), (3, 3, 0, 3, 1));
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

/// Cap 4, with one of three objects prewarmed and the middle one idle.
fn used() -> (Pool<u32>, [Lease; 3]) {
    let mut pool = Pool::new("shots", 4);
    pool.prewarm(1, || 0);
    let leases = [(); 3].map(|()| lend(&mut pool));
    pool.release(leases[1]).unwrap();
    (pool, leases)
}

#[test]
fn a_saved_pool_honours_its_leases_and_goes_on_alike() {
    let (mut pool, leases) = used();
    let mut loaded: Pool<u32> = Value::of(&pool).unwrap().to().unwrap();
    assert_eq!(leases.map(|lease| loaded.get(lease).is_some()), [true, false, true]);
    for _ in 0..3 {
        assert_eq!(loaded.acquire(|| 9), pool.acquire(|| 9));
        assert_eq!(loaded.counts(), pool.counts());
    }
}

#[test]
fn a_saved_pool_whose_parts_disagree_is_refused() {
    let flaws = [
        ("cap", 2, "more objects than its cap"),
        ("loans", 2, "a loan that it never made"),
        ("loans", u64::MAX, "more loans than"),
        ("peak", 1, "its peak"),
        ("peak", 4, "its peak"),
        ("prewarmed", 4, "prewarmed objects"),
    ];
    for (key, number, words) in flaws {
        let mut saved = Value::of(&used().0).unwrap();
        let holder = if key == "cap" { &mut saved } else { saved.get_mut("history").unwrap() };
        holder.set(key, Value::Int(number.into()));
        says(saved.to::<Pool<u32>>().unwrap_err(), &["\"shots\" is corrupt", words]);
    }
}

#[test]
fn a_pool_with_any_counts_is_refused_or_keeps_to_its_cap() {
    let (mut rng, mut accepted) = (Rng::new(1), 0);
    for _ in 0..2000 {
        let mut saved = Value::of(&used().0).unwrap();
        for key in ["prewarmed", "peak", "loans", "refused"] {
            let number = *rng.pick(&[0, 1, 2, 3, 4, u32::MAX.into(), u64::MAX]).unwrap();
            saved.get_mut("history").unwrap().set(key, Value::Int(number.into()));
        }
        let Ok(mut pool) = saved.to::<Pool<u32>>() else { continue };
        assert_eq!((0..9).filter(|_| pool.acquire(|| 0).is_some()).count(), 2);
        let PoolCounts { in_use, peak, prewarmed, created, .. } = pool.counts();
        assert_eq!((in_use, peak, prewarmed + created), (4, 4, 4));
        accepted += 1;
    }
    assert!(accepted > 0);
}

/// Each tick takes back the oldest of four entities, and lends one out.
fn cycle(world: &mut World, ctx: &mut Ctx) {
    world.with_resource(|world, pool: &mut Pool<Entity>| {
        let oldest = world
            .read::<(&Position, &Lease)>()
            .into_iter()
            .find(|(at, _)| at.x + 4.0 <= ctx.time.tick() as f32);
        if let Some((_, &lease)) = oldest {
            world.disable(*pool.release(lease).unwrap());
        }
        let (lease, &mut entity) = pool.acquire(|| world.spawn_disabled(())).unwrap();
        world.insert_all(entity, (Position(Vec2::X * ctx.time.tick() as f32), lease));
        world.enable(entity);
    });
}

#[test]
fn a_pool_of_entities_survives_rollbacks_and_saves_and_spawns_no_more_than_it_needs() {
    let game =
        game().register::<Pool<Entity>>("test.pool").resource(Pool::<Entity>::new("shots", 6));
    let mut test = Harness::new(game.system(Phase::Update, cycle));
    test.world_mut().with_resource(|world, pool: &mut Pool<Entity>| {
        pool.prewarm(5, || world.spawn_disabled((Position::default(),)));
    });
    test.check_saves(50).unwrap();
    let world = test.world();
    assert_eq!((world.len(), world.read::<&Position>().count()), (5, 4));
    let PoolCounts { in_use, idle, created, reused, .. } =
        world.resource::<Pool<Entity>>().counts();
    assert_eq!((in_use, idle, created, reused), (4, 1, 0, 50));
}
