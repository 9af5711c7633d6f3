//! The game, played without a window.

use std::f32::consts::{PI, TAU};

use super::*;
use crate::doll::Head;

/// The widest gap in any hinge, and the furthest that any is bent past its limits.
fn strain(world: &World) -> (f32, f32) {
    let mut worst = (0.0_f32, 0.0_f32);
    for joint in world.read::<&Joint>().without::<Hand>() {
        let stored = Value::of(joint).unwrap();
        let poses = joint.bodies().map(|body| world.view().pose(body));
        let [first, second] = [("first_anchor", poses[0]), ("second_anchor", poses[1])]
            .map(|(key, pose)| Offset::at(stored.get(key).unwrap().to().unwrap()).placed_by(pose));
        worst.0 = worst.0.max(first.position.distance(second.position));
        if let Some([min, max]) = stored.get("limits").unwrap().to::<Option<[f32; 2]>>().unwrap() {
            let off_middle = second.rotation - first.rotation - (min + max) / 2.0;
            let off_middle = (off_middle + PI).rem_euclid(TAU) - PI;
            worst.1 = worst.1.max(off_middle.abs() - (max - min) / 2.0);
        }
    }
    worst
}

#[test]
fn the_joints_hold_and_keep_their_limits_while_the_bot_throws_the_dolls() {
    let mut play = Harness::new(game());
    play.enable_bot();
    let (mut held, mut fastest, mut strains) = (0, 0.0_f32, Vec::new());
    for _ in 0..900 {
        let world = play.run(1).world();
        strains.push(strain(world));
        held += world.read::<&Hand>().count();
        let heads = world.read::<&Velocity>().with::<Head>().into_iter();
        fastest = heads.fold(fastest, |fastest, velocity| fastest.max(velocity.x.abs()));
    }
    // A limb that hits a wall is stopped there at once, and the rest of the doll only a tick later.
    for (tick, moment) in strains.windows(3).enumerate() {
        let is_whole = moment.iter().any(|&(gap, bend)| gap < 3.0 && bend < 0.2);
        assert!(is_whole && moment[0].0 < 30.0, "at tick {tick}: {moment:?}");
    }
    assert!(held > 300 && fastest > 1000.0, "held for {held} ticks, thrown at {fastest}");
}

#[test]
fn a_game_goes_on_alike_from_a_save_in_the_middle_of_a_throw() {
    Harness::new(game()).enable_bot().run(110).check_saves(40).unwrap();
}
