use engine_core::*;
use engine_net::*;

use crate::game::*;

/// For each shot, how far the mouse was from the target: as the shooter saw it, and as it is.
#[derive(Clone, Default)]
struct Misses(Vec<[f32; 2]>);

fn misses(round_trip: u64, max_rewind: f32) -> Vec<[f32; 2]> {
    let judge = |world: &mut World, ctx: &mut Ctx| {
        for input in ctx.players.iter().filter(|it| it.pressed("fire")) {
            let miss = |world: &World| {
                world.read::<&Position>().with::<Note>().first().unwrap().distance(input.mouse())
            };
            let (before, seen) = (miss(world), Net::as_seen_by(world, input.player(), miss));
            assert_eq!(miss(world), before);
            world.resource_mut::<Misses>().0.push([seen, before]);
        }
    };
    let aim = |world: &World, bot: &mut Bot| {
        world.read::<&Position>().with::<Note>().for_each(|at| bot.point_at(at.0));
        bot.hold_if("fire", bot.time.tick().is_multiple_of(10));
    };
    let range = || {
        rules()
            .resource(Misses::default())
            .system(Phase::Update, judge)
            .bot(aim)
            .plugin(net().max_rewind(max_rewind))
    };
    let mut test = start(range, Conditions::round_trip_ms(round_trip).jitter_ms(20), 0, 1);
    let target = (Position::default(), Velocity(vec2(300.0, 0.0)));
    edit(&mut test.server).spawn((
        Replicated::near(),
        note("target"),
        target.0,
        target.1,
        Drifts,
        Rewound::default(),
    ));
    test.run(90);
    test.clients[0].enable_bot();
    test.run(205);
    let misses = world(&test.server).resource::<Misses>().0.clone();
    assert!(misses.len() >= 19);
    misses
}

#[test]
fn a_shot_at_what_the_player_saw_hits_though_the_target_has_moved_on() {
    // It goes 10 px a tick, and the lag is sent in sixteenths of one.
    for [seen, real] in misses(150, 0.5) {
        assert!(seen < 0.5 && real > 55.0, "{seen} {real}");
    }
}

#[test]
fn the_rewind_is_capped() {
    // Six ticks are kept, and the newest of them is where it is.
    for [seen, real] in misses(600, 0.2) {
        assert!((real - seen - 50.0).abs() < 0.1 && seen > 100.0, "{seen} {real}");
    }
}
