//! The walls, the camera and the look.

use engine_core::*;
use engine_physics::*;

pub(crate) const SIZE: Vec2 = vec2(1200.0, 600.0);
pub(crate) const MIDDLE: Vec2 = vec2(600.0, 300.0);
pub(crate) const PILLAR: Vec2 = vec2(40.0, 120.0);
pub(crate) const PILLARS: [Vec2; 4] =
    [vec2(300.0, 180.0), vec2(900.0, 180.0), vec2(300.0, 420.0), vec2(900.0, 420.0)];

pub(crate) fn add(game: Game) -> Game {
    game.plugin(Physics::default().gravity(Vec2::ZERO))
        .resource(Effects::new().bloom(Bloom::new(2.0)).vignette(Vignette::new(0.4)))
        .on_start(build)
}

fn build(world: &mut World, _: &mut Ctx) {
    let blue = Color::hex(0x4663d8);
    world.spawn((Position(MIDDLE - vec2(0.0, 24.0)), Camera::fit(vec2(1280.0, 720.0))));
    world.spawn((Position(MIDDLE), Shape::rect(SIZE).stroke(3.0, blue)));
    let corners = [Vec2::ZERO, SIZE * Vec2::X, SIZE, SIZE * Vec2::Y, Vec2::ZERO];
    world.spawn((Position::default(), Terrain::chain(corners).expect("they are apart")));
    for at in PILLARS {
        world.spawn((Position(at), Collider::rect(PILLAR), neon(Shape::rect(PILLAR), blue)));
    }
}

pub(crate) fn neon(shape: Shape, color: Color) -> Shape {
    shape.fill(color.opacity(0.15)).stroke(2.5, color)
}
