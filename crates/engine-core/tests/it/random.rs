use engine_core::*;

use crate::support::*;

#[test]
fn seed_zero_gives_the_published_stream_of_splitmix64() {
    let mut rng = Rng::new(0);
    assert_eq!([rng.bits(), rng.bits()], [0xE220_A839_7B1D_CDAF, 0x6E78_9E6A_A1B9_65F4]);
}

#[test]
fn a_fork_depends_on_seed_and_label_alone() {
    let mut parent = Rng::new(1);
    let first = parent.fork("loot").bits();
    parent.bits();
    assert_eq!(parent.fork("loot").bits(), first);
    let others = [parent.fork("loop"), Rng::new(2).fork("loot"), parent.fork("loot").fork("loot")];
    assert!(others.into_iter().all(|mut other| other.bits() != first));
}

#[test]
fn ranges_are_even_and_keep_their_bounds() {
    let (mut rng, mut counts) = (Rng::new(3), [0; 6]);
    for _ in 0..60_000 {
        counts[(rng.range(-3..3) + 3) as usize] += 1;
        assert!((1.0..1.000_000_2).contains(&rng.range(1.0..1.000_000_2f32)));
    }
    // The standard deviation of each count is 91.
    assert!(counts.iter().all(|count| (9_600..10_400).contains(count)), "{counts:?}");
    assert_ne!(rng.range(i64::MIN..=i64::MAX), rng.range(i64::MIN..=i64::MAX));
    says(panic_of(|| rng.range(5..5)), &["5..5", "empty"]);
}

#[test]
fn a_shuffle_reaches_every_order() {
    let mut rng = Rng::new(4);
    let orders = std::collections::BTreeSet::from_iter((0..200).map(|_| {
        let mut items = [1, 2, 3];
        rng.shuffle(&mut items);
        items
    }));
    assert_eq!(orders.len(), 6);
    assert_eq!(rng.pick::<u8>(&[]), None);
}
