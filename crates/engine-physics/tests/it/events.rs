//! Each contact begins once and ends once, for every system that asks.

use std::collections::BTreeSet;

use engine_core::{Ctx, Entity, Game, Phase, Position, Rng, Vec2, Velocity, World, vec2};
use engine_physics::{Body, Collider, ContactBegan, Physics};

use crate::lab::{BALL, BOX, News, any_shape, ensure, for_seeds, listen};
use crate::{Lab, assert_close, assert_near};

const DOWN: Vec2 = vec2(0.0, 600.0);

/// With a reader before the step and one after it.
fn two_readers(game: Game) -> Lab {
    let game = listen(game, Phase::Input).plugin(Physics::default().gravity(Vec2::ZERO));
    Lab::of(listen(game, Phase::Late))
}

#[track_caller]
fn assert_each_reader_hears_one_begin_and_one_end(lab: &mut Lab, pair: (Entity, Entity)) {
    let news = lab.news(30);
    for reader in [Phase::Input, Phase::Late] {
        let heard = news.iter().filter(|it| it.reader == reader).map(|it| (it.began, it.pair()));
        assert_eq!(Vec::from_iter(heard), [(true, pair), (false, pair)], "{reader:?}");
    }
}

#[test]
fn a_body_that_is_despawned_in_the_tick_it_enters_a_sensor_begins_and_ends() {
    fn collect(_: &mut World, ctx: &mut Ctx) {
        ctx.events.read::<ContactBegan>().iter().for_each(|it| ctx.commands.despawn(it.other));
    }
    let mut lab = two_readers(Game::new("Coin").system(Phase::Late, collect));
    let zone = lab.fixed(Vec2::ZERO, BOX.sensor());
    let coin = lab.dynamic(vec2(-30.0, 0.0), vec2(120.0, 0.0), BALL);
    assert_each_reader_hears_one_begin_and_one_end(&mut lab, (zone, coin));
    assert!(!lab.world().contains(coin));
}

#[test]
fn a_body_that_goes_right_through_a_sensor_in_one_tick_begins_and_ends() {
    for speed in [3000.0, 1e6, 1e9] {
        let mut lab = two_readers(Game::new("Wire"));
        let wire = lab.fixed(Vec2::ZERO, Collider::rect(vec2(1.0, 100.0)).sensor());
        let bullet = lab.dynamic(vec2(-20.0, 0.0), vec2(speed, 0.0), Collider::circle(2.0));
        assert_each_reader_hears_one_begin_and_one_end(&mut lab, (wire, bullet));
    }
}

#[test]
fn a_bounce_begins_and_ends() {
    let mut lab = two_readers(Game::new("Bounce"));
    let floor = lab.floor();
    let ball = lab.dynamic(vec2(0.0, -50.0), vec2(0.0, 600.0), BALL.restitution(1.0));
    assert_each_reader_hears_one_begin_and_one_end(&mut lab, (floor, ball));
}

#[test]
fn a_begin_tells_each_side_where_which_way_and_how_hard() {
    let game = Game::new("Hit").plugin(Physics::default().gravity(Vec2::ZERO));
    let mut lab = Lab::of(game.system(Phase::Late, |_, ctx| {
        ctx.events.read::<ContactBegan>().iter().for_each(|event| ctx.outbox.send(*event));
    }));
    let (body, shape) = (Body::dynamic().mass(3.0), BALL.restitution(1.0));
    let cue = lab.body(vec2(-100.0, 0.0), vec2(600.0, 0.0), body, shape);
    let target = lab.body(vec2(0.0, 9.6), Vec2::ZERO, body, shape);
    let bystander = lab.fixed(vec2(0.0, -500.0), BOX);
    let events = lab.mail::<ContactBegan>(20);
    let [event] = &events[..] else { panic!("{events:?}") };
    // They touch along (12.8, 9.6), a 3-4-5 triangle, and the target takes 0.8 of the speed.
    for (me, other, normal) in [(cue, target, vec2(-0.8, -0.6)), (target, cue, vec2(0.8, 0.6))] {
        let contact = event.of(me).unwrap();
        assert_eq!(contact.other, other);
        assert_close(contact.normal, normal, 0.001);
        assert_close(contact.point, vec2(-6.4, 4.8), 0.05);
        assert_near(contact.impulse, 3.0 * 480.0, 1.5);
    }
    let own = event.of(event.entity).unwrap();
    assert_eq!((own.other, own.point), (event.other, event.point));
    assert_eq!((own.normal, own.impulse), (event.normal, event.impulse));
    assert!(!event.sensor && event.of(bystander).is_none());
}

#[test]
fn a_glancing_bullet_is_reported_where_it_struck_and_so_is_the_end() {
    let mut lab = Lab::listening(Vec2::ZERO);
    lab.floor();
    lab.dynamic(vec2(0.0, -38.0), vec2(6000.0, 3000.0), BALL.restitution(1.0));
    let news = lab.news(3);
    assert_eq!(news.len(), 2);
    for it in news {
        assert_close(it.contact.point, vec2(60.0, 0.0), 0.05);
        assert_eq!(it.contact.normal.abs(), Vec2::Y);
    }
}

#[test]
fn a_box_on_a_ledge_touches_it_where_they_both_are() {
    let mut lab = Lab::new();
    let ledge = lab.fixed(vec2(-100.0, 16.0), Collider::rect(vec2(200.0, 16.0)));
    let block = lab.dynamic(vec2(5.0, 0.0), Vec2::ZERO, BOX);
    lab.run(10);
    let point = lab.touch(block, ledge).unwrap().point;
    assert!((-3.0..=0.0).contains(&point.x) && (point.y - 8.0).abs() < 0.01, "{point}");
}

#[test]
fn resting_falling_asleep_and_waking_are_no_news() {
    let mut lab = Lab::listening(DOWN);
    lab.floor();
    lab.fixed(vec2(0.0, -40.0), Collider::circle(4.0).sensor());
    let stack = lab.stack(Vec2::ZERO, 5);
    assert_eq!(lab.news(1).len(), 6);
    for &block in &stack {
        assert_eq!((lab.news(120), lab.asleep(block)), (vec![], true));
        lab.edit::<Body>(block).wake();
    }
}

#[test]
fn a_contact_ends_once_however_it_is_taken_away() {
    type Undo = fn(&mut Lab, Entity);
    let ways: [(&str, Undo); 7] = [
        ("despawned", |lab, it| _ = lab.world().despawn(it)),
        ("disabled", |lab, it| _ = lab.world().disable(it)),
        ("stripped", |lab, it| _ = lab.world().remove::<Collider>(it)),
        ("moved", |lab, it| lab.edit::<Position>(it).x = 500.0),
        ("spoiled", |lab, it| lab.edit::<Position>(it).x = f32::NAN),
        ("masked", |lab, it| *lab.edit(it) = lab.edit::<Collider>(it).mask(0).layer(0)),
        ("shrunk", |lab, it| *lab.edit(it) = Collider::circle(0.01).offset(vec2(99.0, 0.0))),
    ];
    for (way, undo) in ways {
        for case in 0..8 {
            let [sensor, asleep, of_body] = [1, 2, 4].map(|bit| case & bit != 0);
            let mut lab = Lab::listening(if sensor { Vec2::ZERO } else { DOWN });
            let (y, shape) = if sensor { (12.0, BOX.sensor()) } else { (16.0, BOX) };
            let base = lab.fixed(vec2(0.0, y), shape);
            let block = lab.dynamic(Vec2::ZERO, Vec2::ZERO, BOX);
            assert_eq!(lab.headlines(if asleep { 120 } else { 3 }), [(true, (base, block))]);
            assert_eq!(lab.asleep(block), asleep);
            undo(&mut lab, if of_body { block } else { base });
            assert_eq!(lab.headlines(1), [(false, (base, block))], "{way}, case {case}");
            assert_eq!(lab.headlines(3), [], "{way}, case {case}");
        }
    }
}

#[test]
fn a_slots_next_tenant_has_a_contact_of_its_own() {
    let mut lab = Lab::listening(DOWN);
    let floor = lab.floor();
    let old = lab.stack(Vec2::ZERO, 1)[0];
    lab.news(120);
    lab.world().despawn(old);
    let new = lab.stack(Vec2::ZERO, 1)[0];
    assert_eq!(old.index(), new.index());
    assert_eq!(lab.headlines(5), [(true, (floor, new)), (false, (floor, old))]);
}

#[test]
fn a_solid_that_becomes_a_sensor_ends_one_contact_and_begins_another() {
    let mut lab = Lab::listening(DOWN);
    let trapdoor = lab.fixed(vec2(0.0, 16.0), BOX);
    lab.dynamic(Vec2::ZERO, Vec2::ZERO, BOX);
    lab.news(120);
    *lab.edit(trapdoor) = BOX.sensor();
    let mut news = Vec::from_iter(lab.news(60).iter().map(|it| (it.sensor, it.began)));
    news.sort();
    assert_eq!(news, [(false, false), (true, false), (true, true)]);
}

#[test]
fn a_freeze_is_no_news() {
    let game = listen(Game::new("Freeze").plugin(Physics::default()), Phase::Late);
    let mut lab = Lab::of(game.system(Phase::Late, |_, ctx| {
        ctx.time.set_scale(if ctx.time.tick() < 20 { 0.0 } else { 1.0 });
    }));
    lab.floor();
    lab.fixed(vec2(0.0, -12.0), Collider::circle(2.0).sensor());
    lab.stack(Vec2::ZERO, 1);
    assert_eq!(lab.news(1).len(), 2);
    assert_eq!(lab.news(40), []);
}

fn meddle(lab: &mut Lab, rng: &mut Rng, all: &mut Vec<Entity>) {
    let at = vec2(rng.range(-60.0..60.0), rng.range(-90.0..-10.0));
    let shape = any_shape(rng, 7.0).friction(1.0).restitution(rng.unit() * 0.6);
    let it = *rng.pick(all).unwrap();
    match rng.range(0..12) {
        0 => _ = lab.world().despawn(it),
        1 => _ = lab.world().disable(it),
        2 => _ = lab.world().enable(it),
        3 => _ = lab.world().insert(it, Position(at)),
        4 => _ = lab.world().insert(it, Velocity(rng.direction() * 2000.0)),
        5 => _ = lab.world().insert(it, shape.layer(rng.range(1..4)).mask(rng.range(1..4))),
        6 => all.push(lab.fixed(at * vec2(1.0, 0.3), shape.sensor())),
        7 => all.push(lab.kinematic(at, rng.direction() * 40.0, shape)),
        _ => all.push(lab.dynamic(at, Vec2::ZERO, shape)),
    }
}

#[test]
fn begins_and_ends_alternate_and_add_up_to_the_contacts() {
    for_seeds(12, |rng| {
        let mut lab = Lab::listening(DOWN);
        let floor = lab.fixed(vec2(0.0, 50.0), Collider::rect(vec2(1e4, 100.0)).friction(1.0));
        let mut all = lab.stack(Vec2::ZERO, 3);
        let (mut open, mut ends) = (BTreeSet::new(), 0);
        for tick in 0..900 {
            // With pauses in which to fall asleep.
            if tick % 300 < 120 && rng.chance(0.3) {
                meddle(&mut lab, rng, &mut all);
            }
            let mut news = lab.news(1);
            news.sort_by_key(|it| it.began);
            for it @ News { began, sensor, contact, .. } in news {
                let key = (sensor, it.pair());
                let in_turn = if began { open.insert(key) } else { open.remove(&key) };
                ensure!(in_turn, "out of turn: {it:?}");
                ensure!(contact.normal.is_normalized() && contact.point.is_finite(), "{it:?}");
                ensure!(contact.impulse >= 0.0, "{it:?}");
                ends += usize::from(!began);
            }
            let sides = |&(sensor, (a, b))| [(a, b), if sensor { (a, b) } else { (b, a) }];
            let told = BTreeSet::from_iter(open.iter().flat_map(sides));
            let of = |&it: &Entity| lab.contacts(it).into_iter().map(move |c| (it, c.other));
            let listed = BTreeSet::from_iter(all.iter().chain([&floor]).flat_map(of));
            ensure!(told == listed, "in tick {tick}: {:?}", told.symmetric_difference(&listed));
        }
        ensure!(ends > 50, "only {ends} contacts ended");
        Ok(())
    });
}
