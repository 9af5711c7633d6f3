use engine_ai::Neighbors;
use engine_core::*;
use proptest::prelude::*;

fn any_length() -> impl Strategy<Value = f32> {
    let odd = prop::sample::select(vec![0.0, -3.0, 1e-9, 1e9, f32::MAX, f32::INFINITY, f32::NAN]);
    prop_oneof![6 => 0.5..80.0_f32, 1 => odd]
}

fn any_point() -> impl Strategy<Value = Vec2> {
    let lattice = (-9..9, -9..9).prop_map(|(x, y)| ivec2(x, y).as_vec2() * 10.0);
    let near = (-100.0..100.0_f32, -100.0..100.0_f32).prop_map(Vec2::from);
    let far = (any_length(), any_length()).prop_map(|it| Vec2::from(it) * -1000.0);
    prop_oneof![3 => lattice, 6 => near, 1 => far]
}

proptest! {
    #[test]
    fn what_is_within_a_radius_is_what_brute_force_finds(
        crowds in prop::collection::vec(prop::collection::vec(any_point(), 0..150), 2),
        cell in any_length(),
        searches in prop::collection::vec((any_point(), prop_oneof![any_length(), Just(10.0)]), 12),
    ) {
        let mut neighbours = Neighbors::default();
        prop_assert_eq!(neighbours.within(Vec2::ZERO, 5.0).count(), 0);
        for crowd in crowds {
            neighbours.rebuild(cell, crowd.iter().copied());
            for &(center, radius) in &searches {
                let mut found = Vec::from_iter(neighbours.within(center, radius));
                found.sort_by_key(|it| it.0);
                let is_near = |at: Vec2| at.is_finite() && center.is_finite() && radius >= 0.0 && at.distance_squared(center) <= radius * radius;
                prop_assert_eq!(found, Vec::from_iter(crowd.iter().copied().enumerate().filter(|it| is_near(it.1))));
            }
        }
    }
}
