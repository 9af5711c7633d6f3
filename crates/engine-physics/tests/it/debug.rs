//! Debug drawing, judged by what it puts in a frame.

use engine_core::*;
use engine_physics::*;

fn game() -> Game {
    let toggle = |_: &mut World, ctx: &mut Ctx| {
        if ctx.input.pressed(Key::F3) {
            PhysicsDebug::toggle(ctx);
        }
    };
    Game::new("Debug").screen_size(800, 600).plugin(Physics::default()).system(Phase::Input, toggle)
}

fn start(game: Game, build: impl FnOnce(&mut World)) -> GameLoop {
    let mut game_loop = GameLoop::new(game).unwrap();
    build(game_loop.simulation_mut().world_mut());
    game_loop
}

fn shapes(game_loop: &mut GameLoop) -> Vec<(Vec2, Shape)> {
    let mut frame = Frame::default();
    game_loop.present(&mut frame);
    assert_eq!(game_loop.take_faults().len(), 0);
    let shape = |drawing: Drawing| match drawing.what {
        Drawable::Shape(shape) => (drawing.at, shape),
        other => panic!("{other:?} is not a shape"),
    };
    frame.canvas.into_iter().map(shape).collect()
}

fn lines(game_loop: &mut GameLoop) -> Vec<(Vec2, Vec2)> {
    let ends = |(at, shape): (Vec2, Shape)| match shape.geometry {
        Geometry::Line { from, to } => Some((at + from, at + to)),
        _ => None,
    };
    shapes(game_loop).into_iter().filter_map(ends).collect()
}

/// A ball of radius 10 on a floor whose top is at y = 500.
fn ball_on_floor(world: &mut World) {
    world.spawn((Position(vec2(400.0, 510.0)), Collider::rect(vec2(600.0, 20.0))));
    world.spawn((Position(vec2(300.0, 490.0)), Body::dynamic(), Collider::circle(10.0)));
}

#[test]
fn each_kind_of_collider_has_a_colour_of_its_own_and_sleep_changes_it() {
    let mut game_loop = start(game().plugin(PhysicsDebug::shown()), |world| {
        ball_on_floor(world);
        world.spawn((Position(vec2(50.0, 50.0)), Collider::circle(10.0).sensor()));
        let lift = world.spawn((Position(vec2(100.0, 50.0)), Body::kinematic()));
        world.spawn_child(
            lift,
            (Position(Vec2::ZERO), Collider::circle(10.0).offset(vec2(5.0, 0.0))),
        );
        world.spawn((Position(vec2(5000.0, 50.0)), Collider::circle(10.0)));
    });
    let before = shapes(&mut game_loop);
    let places: Vec<_> = before.iter().map(|(at, _)| at.to_array()).collect();
    assert_eq!(places, [[400.0, 510.0], [300.0, 490.0], [50.0, 50.0], [105.0, 50.0]]);
    assert_eq!(before[0].1.geometry, Shape::rect(vec2(600.0, 20.0)).geometry);
    assert_eq!(before[1].1.geometry, Shape::circle(10.0).geometry);

    game_loop.simulation_mut().run(300);
    let asleep = shapes(&mut game_loop).swap_remove(1);
    let colors: Vec<_> =
        before.iter().chain([&asleep]).map(|it| it.1.stroke.unwrap().color).collect();
    assert!((1..5).all(|n| !colors[..n].contains(&colors[n])), "{colors:?}");
}

#[test]
fn a_contact_is_drawn_from_its_point_along_its_normal() {
    let mut game_loop = start(game().plugin(PhysicsDebug::shown()), ball_on_floor);
    game_loop.simulation_mut().run(5);
    let [(from, to)] = lines(&mut game_loop)[..] else { panic!("there is one contact") };
    assert!(from.distance(vec2(300.0, 500.0)) < 0.2, "{from}");
    assert_eq!((to - from).normalize(), Vec2::NEG_Y);
}

#[test]
fn of_a_huge_grid_only_the_open_edges_near_the_view_are_drawn() {
    let rows = (0..4096).map(|row| if row < 20 { "" } else { "4096#" });
    let ground = Terrain::tiles(TileGrid::from_rows(Vec2::splat(16.0), rows).unwrap());
    let mut game_loop = start(game().plugin(PhysicsDebug::shown()), |world| {
        world.spawn((Position(vec2(-30_000.0, 0.0)), ground));
    });
    let lines = lines(&mut game_loop);
    assert!((800 / 16..80).contains(&lines.len()), "{}", lines.len());
    assert!(lines.iter().all(|&(from, to)| from.y == 320.0 && to == from + vec2(16.0, 0.0)));
    assert!(lines[0].0.x <= 0.0 && lines[lines.len() - 1].1.x >= 800.0);
}

#[test]
fn a_huge_wall_is_drawn_where_its_edge_is_and_an_invalid_one_not_at_all() {
    let mut game_loop = start(game().plugin(PhysicsDebug::shown()), |world| {
        world.spawn((Position(vec2(0.0, 510.0)), Collider::rect(vec2(1e10, 20.0))));
        let broken = world.spawn((Position(Vec2::ZERO), Collider::circle(1.0)));
        *world.get_mut(broken).unwrap() = Collider::circle(f32::NAN);
    });
    let [(at, wall)] = &shapes(&mut game_loop)[..] else { panic!("one collider is valid") };
    let Geometry::Rect { size, .. } = wall.geometry else { panic!("{wall:?}") };
    assert!(at.y == 510.0 && size.y == 20.0 && (800.0..1600.0).contains(&size.x), "{at} {size}");
}

#[test]
fn it_toggles_while_the_game_runs_and_leaves_the_hash_alone() {
    let mut plain = start(game(), ball_on_floor);
    let mut drawn = start(game().plugin(PhysicsDebug::hidden()), ball_on_floor);
    for is_shown in [false, true, false, true] {
        assert_eq!(shapes(&mut drawn).is_empty(), !is_shown);
        for event in [InputEvent::KeyDown(Key::F3), InputEvent::KeyUp(Key::F3)] {
            drawn.handle().input(event);
        }
        for game_loop in [&mut plain, &mut drawn] {
            game_loop.start();
            game_loop.advance(std::time::Duration::from_millis(50));
        }
        assert_eq!(drawn.simulation().state_hash(), plain.simulation().state_hash());
    }
}
