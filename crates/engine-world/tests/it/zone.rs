use engine_core::{Rng, *};
use engine_world::*;
use proptest::prelude::*;

const START: Ring = Ring { center: vec2(100.0, -50.0), radius: 1000.0 };
const PHASES: [ZonePhase; 2] =
    [ZonePhase::new(2.0, 4.0, 600.0).damage(1.0), ZonePhase::new(1.0, 3.0, 0.0).damage(5.0)];

proptest! {
    #[test]
    fn each_ring_is_inside_every_earlier_one(seed: u64, plans in prop::collection::vec((0..3, 0..3, 0.0..=1.0_f32), 0..6)) {
        let mut radius = START.radius;
        let phases = plans.into_iter().map(|(wait, close, share)| {
            radius *= share;
            ZonePhase::new(wait as f32, close as f32, radius)
        });
        let (zone, mut last) = (Zone::new(START, phases, &mut Rng::new(seed)).unwrap(), START);
        for tenths in 0..250 {
            let ZoneState { ring, next, .. } = zone.at(tenths as f32 / 10.0);
            prop_assert!(last.distance(ring.center) + ring.radius < 1e-3 && ring.distance(next.center) + next.radius < 1e-3);
            last = ring;
        }
        prop_assert_eq!(last.radius, radius);
    }
}

#[test]
fn stages_change_on_the_very_tick_at_any_rate_and_by_game_time() {
    for (rate, scale) in [(60, 1.0), (30, 1.0), (50, 1.0), (25, 1.0), (144, 0.5)] {
        let tick = move |world: &mut World, ctx: &mut Ctx| {
            if world.resource_mut::<Zone>().tick(ctx.time) {
                let stage = world.resource::<Zone>().now().stage;
                world
                    .resource_mut::<Vec<_>>()
                    .push((ctx.time.game_ticks() / f64::from(rate), stage));
            }
        };
        let game = Game::new("Storm")
            .tick_rate(rate)
            .resource(Zone::new(START, PHASES, &mut Rng::new(0)).unwrap());
        let game = game
            .resource(Vec::<(f64, ZoneStage)>::new())
            .on_start(move |_, ctx| ctx.time.set_scale(scale));
        let mut test = Harness::new(game.system(Phase::Update, tick));
        let changes = test.run(3000).world().resource::<Vec<(f64, ZoneStage)>>();
        use ZoneStage::*;
        assert_eq!(
            changes[..],
            [(2.0, Closing), (6.0, Waiting), (7.0, Closing), (10.0, Closed)],
            "{rate}"
        );
    }
}

#[test]
fn only_what_is_outside_is_harmed_and_at_the_end_that_is_everywhere() {
    let zone = Zone::placed_by(START, PHASES, |room| room.center + Vec2::X * room.radius).unwrap();
    let half = zone.at(4.0);
    assert_eq!(
        (half.ring, half.remaining),
        (Ring { center: vec2(300.0, -50.0), radius: 800.0 }, 2.0)
    );
    let (edge, out) = (vec2(-500.0, -50.0), vec2(-530.0, -50.0));
    assert_eq!(
        [edge, out].map(|at| (half.contains(at), half.distance(at), half.damage(at, 0.5))),
        [(true, 0.0, 0.0), (false, 30.0, 0.5)]
    );
    let end = zone.at(f32::INFINITY);
    assert_eq!((end.phase, end.damage(end.ring.center, 2.0), zone.duration()), (2, 10.0, 10.0));
    assert_eq!(zone.at(f32::NAN), zone.at(-1.0));
}

#[test]
fn a_zone_that_grows_or_strays_is_refused() {
    let words = |start, phase| {
        Zone::new(start, [PHASES[0], phase], &mut Rng::new(0)).unwrap_err().to_string()
    };
    assert!(
        words(START, ZonePhase::new(1.0, 1.0, 601.0))
            .contains("phase 1 of a zone grows from a radius of 600 to 601")
    );
    assert!(words(START, ZonePhase::new(-1.0, 1.0, 5.0)).contains("a wait of -1"));
    assert!(words(START, ZonePhase::new(1.0, 1.0, f32::NAN)).contains("a radius of NaN"));
    assert!(words(Ring { radius: f32::INFINITY, ..START }, PHASES[1]).contains("to start from"));
    let astray = Zone::placed_by(START, PHASES, |room| room.center + room.radius);
    assert!(matches!(astray, Err(ZoneError::Outside { phase: 0, .. })));
}
