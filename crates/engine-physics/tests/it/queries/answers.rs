//! What each kind of query gives, in scenes small enough to work out by hand.

use std::f32::consts::{FRAC_PI_4, SQRT_2};

use engine_core::{Offset, Position, Rect, Rotation, Vec2, World, ivec2, uvec2, vec2};
use engine_physics::{Body, Character, Collider, Space, Terrain, Tile, TileGrid};

use super::{found, hit, put, square};
use crate::{assert_close, assert_near};

#[test]
fn an_endless_ray_hits_a_wall_a_million_pixels_away_or_misses_at_once() {
    let mut world = World::new();
    assert_eq!(Space::of(&world).ray(Vec2::ZERO, Vec2::X).first(), Ok(None));
    let wall = put(&mut world, 1_000_008.0, 0.0, square(16.0));
    let space = Space::of(&world);
    let hit = hit(space.ray(Vec2::ZERO, Vec2::X));
    assert_eq!((hit.entity, hit.body, hit.distance), (wall, wall, 1e6));
    assert_eq!((hit.point, hit.normal), (vec2(1e6, 0.0), Vec2::NEG_X));
    assert_eq!(space.ray(Vec2::ZERO, Vec2::NEG_X).first(), Ok(None));
    assert!(space.ray(Vec2::ZERO, Vec2::ZERO).first().is_err());
}

#[test]
fn a_cast_ends_at_its_limit_or_its_target_whichever_is_nearer() {
    let mut world = World::new();
    let wall = put(&mut world, 110.0, 0.0, square(20.0));
    let space = Space::of(&world);
    let (ray, start) = (space.ray(Vec2::ZERO, Vec2::X), space.point(Vec2::ZERO));
    assert_eq!(found(ray.within(100.0)), [wall]);
    assert_eq!(found(ray.within(99.999)), []);
    assert_eq!(found(start.to(vec2(100.0, 0.0))), [wall]);
    assert_eq!(found(start.to(vec2(99.0, 0.0)).within(500.0)), []);
    assert_eq!(found(start.to(vec2(500.0, 0.0)).within(99.0)), []);
    assert_eq!(found(start.to(Vec2::ZERO).within(500.0)), []);
    assert_eq!(found(space.point(vec2(110.0, 0.0)).to(vec2(110.0, 0.0))), [wall]);
}

#[test]
fn a_cast_circle_rounds_a_corner_and_a_cast_box_does_not() {
    let mut world = World::new();
    put(&mut world, 110.0, 13.0, square(20.0));
    let space = Space::of(&world);
    // The corner is 3 below the path of a circle of radius 5, and so is met 4 ahead of its centre.
    let round = hit(space.circle(Vec2::ZERO, 5.0).along(Vec2::X));
    assert_eq!((round.distance, round.point), (96.0, vec2(100.0, 3.0)));
    assert_close(round.normal, vec2(-0.8, -0.6), 1e-6);
    let flat = hit(space.rect(Rect::centered(Vec2::ZERO, vec2(10.0, 10.0))).along(Vec2::X));
    assert_eq!((flat.distance, flat.point, flat.normal), (95.0, vec2(100.0, 4.0), Vec2::NEG_X));
}

#[test]
fn a_start_inside_is_a_hit_at_once_and_a_start_on_the_outline_only_if_it_goes_in() {
    let mut world = World::new();
    let block = put(&mut world, 0.0, 0.0, square(20.0));
    let space = Space::of(&world);
    let inside = hit(space.ray(vec2(1.0, -7.0), Vec2::X));
    assert_eq!((inside.distance, inside.point, inside.normal), (0.0, vec2(1.0, -7.0), Vec2::NEG_Y));
    let resting = space.circle(vec2(0.0, -15.0), 5.0);
    assert_eq!(found(resting), [block]);
    assert_eq!(hit(resting.along(Vec2::Y)).distance, 0.0);
    assert_eq!(found(resting.along(Vec2::X)), []);
    assert_eq!(found(resting.along(Vec2::NEG_Y)), []);
}

#[test]
fn hits_come_nearest_first_and_ties_by_slot() {
    let mut world = World::new();
    let [far, twin, near, other_twin] =
        [90.0, 50.0, 20.0, 50.0].map(|x| put(&mut world, x, 0.0, Collider::circle(5.0)));
    let space = Space::of(&world);
    assert_eq!(found(space.ray(Vec2::ZERO, Vec2::X)), [near, twin, other_twin, far]);
    assert_eq!(found(space.circle(vec2(50.0, 0.0), 100.0)), [far, twin, near, other_twin]);
    let nearest = hit(space.nearest(vec2(50.0, 12.0)));
    assert_eq!((nearest.entity, nearest.distance), (twin, 7.0));
    assert_eq!((nearest.point, nearest.normal), (vec2(50.0, 5.0), Vec2::Y));
    assert_eq!(found(space.nearest(vec2(50.0, 12.0)).within(6.0)), []);
}

#[test]
fn a_query_consults_its_own_mask_alone_and_passes_sensors_unless_it_asks() {
    let mut world = World::new();
    let sensor = put(&mut world, 20.0, 0.0, square(4.0).sensor());
    let aloof = put(&mut world, 40.0, 0.0, square(4.0).layer(2).mask(0));
    let plain = put(&mut world, 60.0, 0.0, square(4.0));
    let space = Space::of(&world);
    let ray = space.ray(Vec2::ZERO, Vec2::X);
    assert_eq!(found(ray), [aloof, plain]);
    assert_eq!(found(ray.mask(2)), [aloof]);
    assert_eq!(found(ray.mask(1).with_sensors()), [sensor, plain]);
    assert_eq!(found(ray.only_sensors()), [sensor]);
    assert_eq!(found(ray.mask(0)), []);
}

#[test]
fn a_child_is_hit_as_part_of_its_body_and_is_ignored_with_it() {
    let mut world = World::new();
    let tank = world.spawn((Position(Vec2::ZERO), Body::dynamic(), square(10.0)));
    let ahead = Offset::at(vec2(10.0, 0.0));
    let turret = world.spawn_child(tank, (ahead,));
    let barrel = world.spawn_child(turret, (ahead, square(4.0)));
    let shell = world.spawn_child(barrel, (ahead, Body::dynamic(), square(4.0)));
    let space = Space::of(&world);
    let ray = space.ray(vec2(-50.0, 0.0), Vec2::X);
    let bodies: Vec<_> = ray.all().unwrap().map(|hit| (hit.entity, hit.body)).collect();
    assert_eq!(bodies, [(tank, tank), (barrel, tank), (shell, shell)]);
    assert_eq!(found(ray.ignoring(tank)), [shell]);
    assert_eq!(found(ray.ignoring(turret)), [tank, shell]);
    assert_eq!(found(ray.ignoring(shell)), [tank, barrel]);
}

#[test]
fn a_rotated_box_is_found_as_its_bounds_unless_it_is_a_character() {
    let mut world = World::new();
    let turned = world.spawn((Position(vec2(100.0, 0.0)), Rotation(FRAC_PI_4), square(20.0)));
    let corner = hit(Space::of(&world).ray(vec2(0.0, 13.0), Vec2::X));
    assert_near(corner.distance, 100.0 - 10.0 * SQRT_2, 1e-4);
    world.insert(turned, Character::default());
    assert_eq!(hit(Space::of(&world).ray(Vec2::ZERO, Vec2::X)).distance, 90.0);
}

#[test]
fn a_one_way_piece_stops_only_what_comes_down_on_it() {
    for is_terrain in [false, true] {
        let mut world = World::new();
        let ledge = world.spawn((Position(vec2(0.0, 104.0)),));
        match is_terrain {
            true => {
                world.insert(ledge, Terrain::segment(vec2(-50.0, -4.0), vec2(50.0, -4.0)).one_way())
            }
            false => world.insert(ledge, Collider::rect(vec2(100.0, 8.0)).one_way()),
        };
        let space = Space::of(&world);
        let feet = |x: f32, y: f32| {
            space.rect(Rect { min: vec2(x - 4.0, y - 16.0), max: vec2(x + 4.0, y) })
        };
        let landing = hit(space.ray(Vec2::ZERO, Vec2::Y));
        assert_eq!((landing.distance, landing.normal), (100.0, Vec2::NEG_Y));
        assert_eq!(hit(feet(0.0, 90.0).along(Vec2::Y)).distance, 10.0);
        assert_eq!(hit(feet(0.0, 100.1).along(Vec2::Y)).distance, 0.0, "resting, a little sunk");
        assert_eq!(found(feet(0.0, 102.0).along(Vec2::Y)), [], "already past the top");
        assert_eq!(found(feet(0.0, 200.0).along(Vec2::NEG_Y)), [], "from below");
        assert_eq!(found(feet(-90.0, 104.0).along(Vec2::X)), [], "from the side");
        assert_eq!(found(feet(-90.0, 99.0).along(vec2(10.0, 1.0))), [], "down, into its end");
        assert_eq!(found(feet(0.0, 102.0)), [ledge], "an overlap has no direction");
    }
}

#[test]
fn a_grid_is_one_hit_with_no_gaps_or_false_normals_at_its_joints() {
    let mut world = World::new();
    let grid = TileGrid::from_rows(Vec2::splat(16.0), ["####", "####"]).unwrap();
    let floor = world.spawn((Position(vec2(0.0, 100.0)), Terrain::tiles(grid)));
    let space = Space::of(&world);
    let down_a_joint = space.ray(vec2(32.0, 0.0), Vec2::Y);
    assert_eq!((found(down_a_joint), hit(down_a_joint).distance), (vec![floor], 100.0));
    assert_eq!(found(space.circle(vec2(8.0, 96.0), 4.0).along(Vec2::X)), []);
    let sunk = space.rect(Rect { min: vec2(31.0, 90.0), max: vec2(40.0, 118.0) });
    assert_eq!([hit(sunk).normal, hit(sunk.along(Vec2::X)).normal], [Vec2::NEG_Y; 2]);
}

#[test]
fn a_lone_tile_is_found_across_a_vast_grid_and_lost_when_it_is_cleared() {
    let (mut world, cell) = (World::new(), ivec2(3000, 4000));
    let mut grid = TileGrid::new(Vec2::ONE, uvec2(4096, 4096)).unwrap();
    grid.set(cell, Tile::Solid).unwrap();
    let level = world.spawn((Position(Vec2::ZERO), Terrain::tiles(grid)));
    let before = Space::of(&world);
    world.get_mut::<Terrain>(level).unwrap().grid_mut().unwrap().set(cell, Tile::Empty).unwrap();
    assert_eq!(hit(before.nearest(Vec2::ZERO)).distance, 5000.0);
    assert_eq!(hit(before.ray(vec2(0.0, 4000.5), Vec2::X)).distance, 3000.0);
    assert_eq!(found(Space::of(&world).nearest(Vec2::ZERO)), []);
}
