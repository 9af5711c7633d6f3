use super::*;

#[test]
fn a_minute_of_play_loses_no_body_and_the_winds_keep_them_in_the_air() {
    let mut test = Harness::new(game());
    test.enable_bot().run(3600);
    let bodies: Vec<_> = test.world().read::<&Position>().with::<Body>().into_iter().collect();
    // The paddle, the first 40, and 5 for each of the bot's 15 clicks.
    assert_eq!(bodies.len(), 1 + 40 + 5 * 15);
    assert!(bodies.iter().all(|at| Rect { min: Vec2::ZERO, max: FIELD }.contains(at.0)));
    assert!(bodies.iter().filter(|at| at.y < 400.0).count() > 10);
    test.check_saves(30).unwrap();
}

#[test]
fn a_bumper_flashes_and_throws_a_ball_back_faster_than_it_came() {
    let mut test = Harness::new(game());
    let world = test.world_mut();
    let others: Vec<_> = world.read::<Entity>().with::<Body>().into_iter().collect();
    others.into_iter().for_each(|body| _ = world.despawn(body));
    let (body, ball) = (Body::dynamic().gravity_scale(0.0), Collider::circle(8.0).restitution(1.0));
    let ball = world.spawn((Position(vec2(280.0, 280.0)), Velocity(vec2(0.0, 100.0)), body, ball));

    test.run_until(60, |world| !world.read::<&Flash>().is_empty());
    let velocity = test.world().get::<Velocity>(ball).unwrap();
    assert!(velocity.distance(vec2(0.0, -260.0)) < 1.0, "{velocity:?}");
}
