//! Casts and overlaps.

use engine_core::Rng;

use super::*;

#[test]
fn rays_and_casts_hit_where_the_geometry_says_before_and_after_a_step() {
    let mut lab = Lab::new();
    let diamond = lab.wall(xy(10.0, 0.0), block(2.0, 2.0));
    lab.world().insert(diamond, Rotation(turn(std::f32::consts::FRAC_PI_4)));
    let corner = 10.0 - 2.0_f32.sqrt();
    let (pea, plank) = (ball(0.5), block(4.0, 0.2));
    for _ in 0..2 {
        let space = RigidSpace::of(lab.world());
        let hit = space.ray(xy(0.0, 0.5), xy(7.0, 0.0)).first().unwrap().unwrap();
        assert_eq!((hit.entity, hit.body), (diamond, diamond));
        assert_near(hit.distance, corner + 0.5, 1e-4);
        assert_close(hit.point, xy(corner + 0.5, 0.5), 1e-4);
        assert_close(hit.normal, xy(-1.0, 1.0).normalize(), 1e-4);

        let cast = space.shape(Vector::ZERO, &pea).along(Vector::X);
        let hit = cast.first().unwrap().unwrap();
        assert_near(hit.distance, corner - 0.5, 1e-2);
        assert_close(hit.point, xy(corner, 0.0), 1e-2);
        assert_close(hit.normal, -Vector::X, 1e-2);
        assert_eq!(cast.within(8.0).first(), Ok(None));
        assert_eq!(cast.to(xy(8.0, 0.0)).first(), Ok(None));

        let plank = space.shape(xy(7.0, 0.0), &plank);
        assert_eq!(plank.first().unwrap().unwrap().distance, 0.0);
        assert_eq!(plank.rotation(turn(1.5)).first(), Ok(None));
        assert_near(space.nearest(Vector::ZERO).first().unwrap().unwrap().distance, corner, 1e-4);
        assert_eq!(space.ray(xy(10.0, 0.0), Vector::Y).first().unwrap().unwrap().distance, 0.0);
        assert!(space.point(xy(9.0, 0.0)).first().unwrap().is_some());
        assert!(space.point(xy(9.0, 0.9)).first().unwrap().is_none());
        drop(space);
        lab.run(1);
    }
}

#[test]
fn sheets_are_found_by_rays_casts_and_overlaps_from_both_sides() {
    for (sheet, side) in sheets().into_iter().flat_map(|it| [(it.clone(), 1.0), (it, -1.0)]) {
        let mut lab = Lab::new();
        lab.wall(Vector::ZERO, sheet);
        let (space, lid) = (RigidSpace::of(lab.world()), block(1.0, 1.0));
        let (from, way) = (xy(3.0, 4.0 * side), xy(0.0, -side));
        let hit = space.ray(from, way).first().unwrap().unwrap();
        assert_near(hit.distance, 4.0, 1e-4);
        assert_close(hit.normal, -way, 1e-4);
        assert_near(
            space.shape(from, &lid).along(way).first().unwrap().unwrap().distance,
            3.5,
            1e-2,
        );
        assert_near(space.nearest(from).first().unwrap().unwrap().distance, 4.0, 1e-3);
        assert!(space.shape(from + way * 3.6, &lid).first().unwrap().is_some());
        assert!(space.shape(from + way * 3.4, &lid).first().unwrap().is_none());
    }
}

#[test]
fn masks_sensors_and_the_ignored_body_filter_what_is_found() {
    let mut lab = Lab::weightless();
    let tank = lab.dynamic(Vector::ZERO, ball(1.0));
    let gun = attach(&mut lab, tank, xy(2.0, 0.0), ball(0.5));
    let zone = lab.wall(xy(4.0, 0.0), ball(0.5).sensor());
    let glass = lab.wall(xy(6.0, 0.0), ball(0.5).layer(2).mask(0));
    lab.run(1);
    let space = RigidSpace::of(lab.world());
    let found = |probe: RigidProbe| probe.all().unwrap().map(|hit| hit.entity).collect::<Vec<_>>();
    let ray = space.ray(Vector::ZERO, Vector::X);
    assert_eq!(found(ray), [tank, gun, glass]);
    assert_eq!(found(ray.mask(2)), [glass]);
    assert_eq!(found(ray.ignoring(tank).with_sensors()), [zone, glass]);
    assert_eq!(found(ray.only_sensors()), [zone]);
    assert_eq!(ray.all().unwrap().nth(1).unwrap().body, tank);
}

#[test]
fn rays_agree_with_arithmetic_on_balls_that_are_spawned_moved_resized_and_removed_in_the_tick() {
    let (mut lab, mut rng, mut hits) = (Lab::weightless(), Rng::new(7), 0);
    let mut balls: Vec<(Entity, f32)> = Vec::new();
    let place = |rng: &mut Rng| xy(rng.range(-30.0..30.0), rng.range(-30.0..30.0));
    for _ in 0..40 {
        lab.run(1);
        for body in [RigidBody::dynamic(), RigidBody::fixed(), RigidBody::kinematic()] {
            let radius = rng.range(0.3..2.0);
            balls.push((lab.spawn(place(&mut rng), body, ball(radius)), radius));
            lab.throw(balls[balls.len() - 1].0, place(&mut rng));
        }
        let [moved, resized, gone] = [(); 3].map(|()| rng.range(0..balls.len()));
        lab.world().insert(balls[moved].0, Position(place(&mut rng)));
        lab.world().insert(balls[resized].0, ball(2.5));
        balls[resized].1 = 2.5;
        let gone = balls.swap_remove(gone).0;
        _ = if rng.chance(0.5) { lab.world().despawn(gone) } else { lab.world().disable(gone) };

        let space = RigidSpace::of(lab.0.world());
        for _ in 0..30 {
            let (from, way) = (place(&mut rng), place(&mut rng).normalize());
            let entries = balls.iter().filter_map(|&(ball, radius)| {
                let along = (lab.at(ball) - from).dot(way);
                let inside = radius * radius - (from + way * along).distance_squared(lab.at(ball));
                (along + inside.sqrt() >= 0.0).then(|| (along - inside.sqrt()).max(0.0))
            });
            let (nearest, ray) = (entries.clone().reduce(f32::min), space.ray(from, way));
            assert_eq!(ray.all().unwrap().count(), entries.count());
            let found = ray.first().unwrap().map(|hit| hit.distance);
            assert_near(found.unwrap_or(-1.0), nearest.unwrap_or(-1.0), 2e-3);
            hits += u32::from(found.is_some());
        }
    }
    assert!(hits > 300, "{hits}");
}

#[test]
fn a_view_serves_unless_it_hides_what_places_the_colliders() {
    let mut lab = Lab::new();
    let body = lab.dynamic(Vector::ZERO, ball(1.0));
    let (_, rest) = lab.world().query::<(&mut RigidBody, &mut Velocity)>().with_rest();
    let hit = RigidSpace::seen_by(rest).unwrap().point(Vector::ZERO).first().unwrap();
    assert_eq!(hit.unwrap().entity, body);
    let (_, rest) = lab.world().query::<&mut Position>().with_rest();
    assert!(RigidSpace::seen_by(rest).unwrap_err().to_string().contains("Position"));
}

#[test]
fn a_warm_space_its_rays_and_its_round_probes_allocate_nothing() {
    let mut lab = Lab::new();
    lab.floor();
    let pile: Vec<_> =
        (0..50).map(|n| lab.dynamic(xy(n as f32 * 1.5, 0.5), block(1.0, 1.0))).collect();
    lab.run(2);
    lab.world().insert(pile[3], Position(xy(4.5, 0.7)));
    let ask = || {
        let (space, pea, from) = (RigidSpace::of(lab.0.world()), ball(0.2), xy(-5.0, 0.5));
        assert_eq!(space.ray(from, Vector::X).all().unwrap().count(), 50);
        assert!(space.shape(from, &pea).along(Vector::X).first().unwrap().is_some());
        assert_eq!(space.shape(xy(0.6, 0.1), &pea).all().unwrap().count(), 2);
    };
    ask();
    assert_eq!(allocation_counter::measure(ask).count_total, 0);
}

#[test]
fn a_bad_query_is_an_error_that_names_the_cause() {
    let mut lab = Lab::new();
    let (space, flat) = (RigidSpace::of(lab.world()), ball(0.0));
    for (probe, cause) in [
        (space.ray(Vector::ZERO, Vector::ZERO), "direction"),
        (space.ray(Vector::ZERO, Vector::NAN), "direction"),
        (space.point(Vector::NAN), "position is NaN"),
        (space.point(Vector::ZERO).to(Vector::INFINITY), "target"),
        (space.point(Vector::ZERO).within(-1.0), "within"),
        (space.shape(Vector::ZERO, &flat), "radius"),
    ] {
        assert!(probe.first().unwrap_err().to_string().contains(cause), "{cause}");
    }
}
