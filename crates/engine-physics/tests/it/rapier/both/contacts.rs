//! Masks, sensors, the list of contacts and the events.

use engine_core::Phase;

use super::*;

/// What one system has read.
#[derive(Clone, Default)]
pub(super) struct Heard<const READER: u8> {
    pub(super) began: Vec<RigidContactBegan>,
    pub(super) ended: Vec<RigidContactEnded>,
}

pub(super) fn listen<const READER: u8>(game: Game, phase: Phase) -> Game {
    game.resource(Heard::<READER>::default()).system(phase, |world, ctx| {
        let heard = world.resource_mut::<Heard<READER>>();
        heard.began.extend(ctx.events.read::<RigidContactBegan>());
        heard.ended.extend(ctx.events.read::<RigidContactEnded>());
    })
}

fn listening() -> Lab {
    Lab::of(listen::<0>(game(), Phase::Late))
}

impl Lab {
    pub(super) fn heard(&self) -> &Heard<0> {
        self.0.world().resource()
    }

    /// How many contacts have begun, and how many ended.
    pub(super) fn tally(&self) -> (usize, usize) {
        (self.heard().began.len(), self.heard().ended.len())
    }
}

#[test]
fn every_reader_hears_a_bounce_begin_and_end_once_with_its_point_normal_and_impulse() {
    let mut lab = Lab::of(listen::<1>(listen::<0>(game(), Phase::Late), Phase::Update));
    lab.world().insert_resource(RigidGravity(Vector::ZERO));
    let floor = lab.floor();
    let rubber =
        lab.spawn(xy(3.0, 1.0), RigidBody::dynamic().mass(2.0), ball(0.5).restitution(0.5));
    lab.throw(rubber, xy(0.0, -4.0));
    lab.run(30);
    assert_eq!(lab.tally(), (1, 1));
    let began = lab.heard().began[0];
    let contact = began.of(rubber).unwrap();
    assert_eq!((contact.other, began.sensor), (floor, false));
    assert_close(contact.point, xy(3.0, 0.0), 0.05);
    assert_close(contact.normal, Vector::Y, 1e-4);
    assert_close(began.of(floor).unwrap().normal, -Vector::Y, 1e-4);
    assert_near(contact.impulse, 2.0 * 4.0 * 1.5, 0.1);
    let early = lab.world().resource::<Heard<1>>();
    assert_eq!((&early.began[..], early.ended.len()), (&[began][..], 1));
}

#[test]
fn a_resting_contact_bears_the_weight_lasts_through_sleep_and_ends_with_a_despawn() {
    let mut lab = listening();
    let floor = lab.floor();
    let lid = lab.spawn(xy(0.0, 0.5), RigidBody::dynamic().mass(6.0), block(1.0, 1.0));
    lab.run(20);
    assert_near(lab.contacts().between(lid, floor).unwrap().impulse, 6.0 * 10.0 / 60.0, 0.02);
    lab.run(100);
    assert!(lab.body(lid).is_asleep());
    assert_eq!(lab.tally(), (1, 0));
    for (side, other) in [(lid, floor), (floor, lid)] {
        let contacts: Vec<_> = lab.contacts().of(side).map(|it| (it.other, it.impulse)).collect();
        assert_eq!(contacts, [(other, 0.0)]);
    }
    lab.world().despawn(lid);
    lab.run(2);
    assert_eq!((lab.tally(), lab.contacts().iter().len()), ((1, 1), 0));
    assert_eq!(lab.heard().ended[0].of(floor).unwrap().other, lid);
}

#[test]
fn solids_collide_only_when_each_mask_holds_the_others_layer() {
    for (floor_mask, ball_mask, lands) in [(4, 2, true), (4, 5, false), (3, 2, false)] {
        let mut lab = Lab::new();
        lab.wall(xy(0.0, -1.0), block(9.0, 2.0).layer(2).mask(floor_mask));
        let body = lab.dynamic(xy(0.0, 1.0), ball(0.5).layer(4).mask(ball_mask));
        lab.run(60);
        assert_eq!(lab.at(body).y > 0.0, lands);
    }
}

#[test]
fn a_sensor_consults_its_own_mask_alone_and_stops_nothing() {
    let mut lab = listening();
    let gate = lab.wall(xy(0.0, -2.0), block(9.0, 1.0).sensor().mask(2));
    let noticed = lab.dynamic(xy(-2.0, 0.0), ball(0.2).layer(2).mask(0));
    lab.dynamic(xy(2.0, 0.0), ball(0.2));
    lab.run(38);
    assert_eq!(lab.contacts().of(gate).map(|it| it.other).collect::<Vec<_>>(), [noticed]);
    assert_eq!(lab.contacts().of(noticed).count(), 0);
    lab.run(22);
    assert_near(lab.at(noticed).y, -5.0, 0.05);
    assert_eq!(lab.tally(), (1, 1));
    let began = lab.heard().began[0];
    assert_eq!((began.entity, began.other, began.sensor), (gate, noticed, true));
    assert_eq!(began.of(noticed), None);
}

#[test]
fn a_sensor_notices_fixed_and_sleeping_things_and_sensors_but_not_its_own_body() {
    for ground in sheets() {
        let mut lab = Lab::new();
        let ground = lab.wall(Vector::ZERO, ground);
        let sleeper = lab.dynamic(xy(0.0, 0.5), block(1.0, 1.0));
        let zone = lab.wall(xy(1.0, 1.0), ball(0.1).sensor().mask(0));
        lab.run(90);
        let owner = lab.spawn(xy(-1.5, 1.0), RigidBody::kinematic(), ball(0.1));
        let eye = attach(&mut lab, owner, xy(1.0, 0.0), ball(2.0).sensor());
        lab.run(1);
        let seen: Vec<_> = lab.contacts().of(eye).map(|it| it.other).collect();
        assert_eq!(seen, [ground, sleeper, zone]);
        assert!(lab.body(sleeper).is_asleep());
    }
}

#[test]
fn a_bullet_trips_a_sensor_that_it_crosses_within_one_step() {
    let mut lab = listening();
    let wire = lab.wall(xy(0.0, 7.3), block(9.0, 0.05).sensor());
    let bullet = lab.spawn(Vector::ZERO, RigidBody::dynamic().ccd(), ball(0.05));
    lab.throw(bullet, xy(0.0, 300.0));
    lab.run(5);
    assert_eq!(lab.tally(), (1, 1));
    assert_close(lab.heard().began[0].of(wire).unwrap().point, xy(0.0, 7.275), 0.01);
}
