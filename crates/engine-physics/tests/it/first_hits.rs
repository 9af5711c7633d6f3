//! A fast body hits what is first in its way, and nothing behind that.

use engine_core::{Entity, Position, Vec2, Velocity, vec2};
use engine_physics::{Body, Collider, Terrain};

use crate::Lab;
use crate::lab::{any_scale, ensure, for_seeds};

const BULLET: Collider = Collider::circle(2.0);

#[test]
fn a_bullet_does_not_hit_what_is_behind_a_wall_or_a_shield() {
    for_seeds(600, |rng| {
        let (mut lab, bounce) = (Lab::listening(Vec2::ZERO), rng.unit().round());
        let mut ids = [(); 3].map(|()| lab.world().spawn((Velocity(Vec2::ZERO),)));
        rng.shuffle(&mut ids);
        let [bullet, screen, enemy] = ids;

        let (kind, slab) = (rng.range(0..3), Collider::rect(vec2(2.0, 400.0)).restitution(bounce));
        let line = Terrain::segment(vec2(-1.0, -200.0), vec2(-1.0, 200.0)).restitution(bounce);
        lab.world().insert(screen, Position(Vec2::ZERO));
        match kind {
            0 => lab.world().insert_all(screen, (slab,)),
            1 => lab.world().insert_all(screen, (line,)),
            _ => lab.world().insert_all(screen, (slab, Body::dynamic().mass(1e9))),
        };
        let shape = *rng.pick(&[Collider::circle(10.0), Collider::rect(vec2(20.0, 20.0))]).unwrap();
        let body = *rng.pick(&[Body::fixed(), Body::dynamic()]).unwrap();
        let at = vec2(14.0, rng.range(-20.0..20.0) * rng.unit().round());
        lab.world().insert_all(enemy, (Position(at), body, shape.restitution(bounce)));
        let way = Vec2::from_angle(rng.range(-0.9..0.9) * rng.unit().round());
        let velocity = way * any_scale(rng, 1e3, 3e4);
        let shot = (Position(-way * rng.range(10.0..110.0)), Velocity(velocity), Body::dynamic());
        lab.world().insert_all(bullet, shot);
        lab.world().insert(bullet, BULLET.restitution(bounce));

        let hit = begins(&mut lab, 10);
        ensure!(hit == [ordered(bullet, screen)], "kind {kind}, {velocity}: {hit:?} of {ids:?}");
        let expected = velocity * vec2(-bounce, 1.0);
        let left = lab.velocity(bullet);
        ensure!(left.distance(expected) < 1.0, "kind {kind}: {left}, not {expected}");
        ensure!(lab.at(enemy) == at, "the enemy was moved to {}", lab.at(enemy));
        Ok(())
    });
}

#[test]
fn a_ball_breaks_only_the_nearer_of_two_bricks() {
    for_seeds(200, |rng| {
        let mut lab = Lab::listening(Vec2::ZERO);
        let brick = Collider::rect(vec2(32.0, 4.0)).restitution(1.0);
        let mut rows = [0.0, -4.0];
        rng.shuffle(&mut rows);
        let bricks = rows.map(|y| lab.fixed(vec2(0.0, y), brick));
        let way = Vec2::from_angle(rng.range(-0.5..0.5)).rotate(Vec2::NEG_Y);
        let (from, speed) = (-way * rng.range(10.0..60.0), rng.range(1e3..4e3));
        let ball = lab.dynamic(from, way * speed, Collider::circle(4.0).restitution(1.0));
        let (hit, nearer) = (begins(&mut lab, 6), bricks[usize::from(rows[1] == 0.0)]);
        ensure!(hit == [ordered(ball, nearer)], "at {speed} px/s: {hit:?}");
        Ok(())
    });
}

#[test]
fn a_sensor_bullet_is_told_of_a_row_in_the_order_that_it_passes() {
    let mut lab = Lab::listening(Vec2::ZERO);
    let row = [42.0, 12.0, 27.0].map(|x| lab.fixed(vec2(x + 2.0, 0.0), BULLET));
    lab.dynamic(Vec2::ZERO, vec2(3000.0, 0.0), BULLET.sensor());
    let news = lab.news(1);
    assert_eq!(Vec::from_iter(news.iter().map(|it| it.contact.other)), [row[1], row[2], row[0]]);
    for (hit, gap) in news.iter().zip([10.0, 25.0, 40.0]) {
        crate::assert_near(hit.time, gap / 50.0, 1e-4);
    }
}

fn begins(lab: &mut Lab, ticks: u64) -> Vec<(Entity, Entity)> {
    lab.news(ticks).iter().filter(|news| news.began).map(|news| news.pair()).collect()
}

fn ordered(a: Entity, b: Entity) -> (Entity, Entity) {
    (a.min(b), a.max(b))
}
