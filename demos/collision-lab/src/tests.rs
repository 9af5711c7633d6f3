use super::*;

fn drag(test: &mut Harness, from: Vec2, to: Vec2) {
    test.point_at(from).hold(MouseButton::Left).run(1);
    test.point_at(to).run(60);
}

#[test]
fn a_dragged_ball_pushes_the_box_in_its_way() {
    let mut test = Harness::new(game());
    let under = |at| Space::of(test.world()).point(at).first().unwrap().unwrap().entity;
    let (ball, block) = (under(vec2(600.0, 380.0)), under(vec2(740.0, 400.0)));
    drag(&mut test, vec2(600.0, 380.0), vec2(690.0, 380.0));
    assert!(position(test.world(), ball).distance(vec2(690.0, 380.0)) < 0.5);
    // The ball's radius, and half of the box.
    assert!(position(test.world(), block).x > 690.0 + 40.0 + 45.0 - 0.5);
    test.check_saves(10).unwrap();
}

#[test]
fn the_ray_follows_its_handle_and_meets_the_ramp() {
    let mut test = Harness::new(game());
    drag(&mut test, vec2(250.0, 170.0), vec2(250.0, 140.0));
    let world = test.world();
    let (at, &ray) = world.read::<(&Position, &Question)>().first().unwrap();
    let hits = ask(world, &Space::of(world), at.0, ray).unwrap();
    // The ramp rises 120 in 170 from (330, 250).
    let expected = vec2(330.0 + 110.0 * 170.0 / 120.0, 140.0);
    assert!(hits[0].point.distance(expected) < 0.01, "{hits:?}");
}
