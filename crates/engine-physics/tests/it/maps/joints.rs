//! Nothing catches where two of a map's shapes meet.

use super::*;
use crate::assert_near;

/// Floors whose top is at y = 0 from x = 0 to 1,600, made in every way.
fn floors() -> Vec<(&'static str, Tilemap)> {
    let mut tiles = Tilemap::new();
    let block = block(&mut tiles);
    let notched = [[0., 0.], [16., 0.], [16., 16.], [12., 16.], [8., 5.], [4., 16.], [0., 16.]];
    let notched = tile(&mut tiles, [polygon(&notched)]);
    let halves = tile(&mut tiles, [rect([0.0, 0.0, 8.0, 16.0]), rect([8.0, 0.0, 8.0, 5.0])]);
    let mut plank = rect([0.0, 8.0, 16.0, 4.0]);
    plank.class = "one_way".into();
    let mut planks = row("ground", [tile(&mut tiles, [plank]); 100]);
    planks.offset.y = -8.0;
    let mut boxes = MapLayer::new("solid", CELL);
    boxes.objects.extend((0..40_u8).map(|n| {
        rect([f32::from(n) * 40.0, 0.0, 40.0 + f32::from(n % 2) * 7.0, 9.0 + f32::from(n % 3)])
    }));
    let of = |kinds: &[MapTile]| row("ground", kinds.iter().copied().cycle().take(100));
    let floors = [
        ("blocks", vec![of(&[block])]),
        ("two layers", vec![of(&[block, MapTile::EMPTY]), of(&[MapTile::EMPTY, block])]),
        ("concave tiles", vec![of(&[notched])]),
        ("two shapes a tile", vec![of(&[halves, halves.flip_x(true)])]),
        ("blocks and concave tiles", vec![of(&[block, notched, halves])]),
        ("planks", vec![planks]),
        ("objects", vec![boxes]),
    ];
    floors.map(|(name, layers)| (name, level(tiles.clone(), layers))).into()
}

#[test]
fn a_box_and_a_circle_slide_over_every_joint() {
    for (name, tilemap) in floors() {
        for collider in [Collider::rect(CELL), Collider::circle(8.0)] {
            for (start, speed) in [(20.0, 120.0), (1500.0, -120.0)] {
                let mut lab = Lab::on(tilemap.clone());
                let body = lab.dynamic(vec2(start, -8.0), vec2(speed, 0.0), collider);
                for _ in 0..600 {
                    lab.run(1);
                    let at = lab.at(body);
                    assert!((at.y + 8.0).abs() <= 0.01, "{name}: {collider:?} at {at}");
                    let level = |contact: &Contact| contact.normal.x.abs() < 1e-4;
                    assert!(lab.contacts(body).iter().all(level), "{name}: {collider:?} at {at}");
                }
                assert_near(lab.at(body).x, start + speed * 10.0, 0.1);
            }
        }
    }
}

#[test]
fn a_character_that_cannot_step_walks_over_every_joint() {
    for (name, tilemap) in floors() {
        for collider in [Collider::rect(CELL), Collider::circle(8.0)] {
            let (mut lab, character) =
                (Lab::on(tilemap.clone()), Character::default().step_height(0.0));
            let walker = lab.0.world_mut().spawn((Position(vec2(20.0, -9.0)), collider, character));
            for tick in 0..600 {
                lab.0.world_mut().insert(walker, Velocity(vec2(120.0, 60.0)));
                lab.run(1);
                let character = lab.0.world().get::<Character>(walker).unwrap();
                let is_smooth = character.is_grounded() && character.wall().is_none();
                assert!(tick < 2 || is_smooth, "{name}: {collider:?} at {}", lab.at(walker));
            }
            crate::assert_close(lab.at(walker), vec2(1220.0, -8.0), 0.2);
        }
    }
}

#[test]
fn a_ball_slides_along_an_isometric_wall_across_chunks() {
    for (size, along) in [(uvec2(100, 2), vec2(2.0, 1.0)), (uvec2(2, 100), vec2(-2.0, 1.0))] {
        let (mut tiles, mut layer) = (Tilemap::new(), MapLayer::new("solid", vec2(32.0, 16.0)));
        let wall = tile(&mut tiles, []);
        layer.projection = Projection::Isometric;
        layer.fill_tiles(IVec2::ZERO, size, |_| wall);
        let (mut lab, along) = (Lab::on(level(tiles, [layer])), along.normalize());
        let start = along * 20.0 + vec2(along.y * along.x.signum(), -along.x.abs()) * 6.0;
        let ball = lab.dynamic(start, Vec2::ZERO, Collider::circle(6.0));
        lab.run(180);
        // Three seconds of gravity's share along the wall.
        crate::assert_close(lab.velocity(ball), along * along.y * 600.0 * 3.0, 1.0);
    }
}

#[test]
fn a_body_that_has_sunk_into_a_joint_is_pushed_straight_up() {
    for (name, tilemap) in
        floors().into_iter().filter(|it| ["concave tiles", "objects"].contains(&it.0))
    {
        // In the middle of a chunk, and where two meet.
        for joint in [80.0, 512.0] {
            let mut lab = Lab::on(tilemap.clone());
            let at = vec2(joint - 7.5, -8.0 + 2.0);
            let body = lab.dynamic(at, vec2(30.0, 0.0), Collider::rect(CELL));
            lab.run(60);
            assert!(
                lab.at(body).distance(vec2(at.x + 30.0, -8.0)) < 0.3,
                "{name}: {}",
                lab.at(body)
            );
        }
    }
}
