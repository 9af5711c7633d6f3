use super::*;

#[test]
fn the_horde_gets_round_the_walls_and_through_none() {
    let mut test = Harness::new(game(400));
    test.enable_bot().run(70);
    let walled = vec2(1060.0 - 170.0, 360.0);
    assert!(!test.world().resource::<CostGrid>().is_open(walled), "the bot drew no wall");
    for _ in 0..1000 {
        let world = test.run(1).world();
        let grid = world.resource::<CostGrid>();
        assert!(world.read::<&Position>().with::<Flock>().into_iter().all(|at| grid.is_open(at.0)));
    }
    let (world, lure) = (test.world(), test.world().resource::<Lure>().0);
    let near = world.read::<&Position>().into_iter().filter(|at| at.distance(lure) < 150.0);
    assert_eq!(near.count(), 400);
}

#[test]
fn it_goes_the_same_way_from_any_snapshot_or_save() {
    Harness::new(game(50)).enable_bot().check_saves(80).unwrap();
}
