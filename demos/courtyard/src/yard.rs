//! The walls, steps, trees and lamps.

use engine_core::*;
use engine_physics::Block;
use engine_physics::rapier3d::RigidCollider;

pub(crate) const MASONRY: &str = "masonry";
/// The radius of the mosaic, which lies at the origin.
pub(crate) const MOSAIC: f32 = 2.6;

const HAZE: Color = Color::hex(0xe6e2d4);
pub(crate) const AFTERNOON: Environment = Environment::new()
    .ambient(Color::hex(0xb8d0ff), Color::hex(0xb89c78), 0.55)
    .sky(Color::hex(0x3a7bd0), HAZE, HAZE)
    .fog(HAZE, 35.0, 190.0)
    .shadow_distance(32.0);

/// By the middle of its base, and its size.
const fn block([x, y, z]: [f32; 3], size: [f32; 3]) -> Block {
    Block::new(vec3(x, y + size[1] / 2.0, z), Vec3::from_array(size))
}

const FLOOR: Block = block([0.0, -1.0, 0.0], [200.0, 1.0, 200.0]);
const STONES: [Block; 18] = [
    // The walls, and a tower at each corner.
    block([0.0, 0.0, -12.5], [24.0, 3.0, 1.0]),
    block([0.0, 0.0, 12.5], [24.0, 3.0, 1.0]),
    block([-12.5, 0.0, 0.0], [1.0, 3.0, 24.0]),
    block([12.5, 0.0, 0.0], [1.0, 3.0, 24.0]),
    block([-13.0, 0.0, -13.0], [3.0, 5.5, 3.0]),
    block([13.0, 0.0, -13.0], [3.0, 5.5, 3.0]),
    block([-13.0, 0.0, 13.0], [3.0, 5.5, 3.0]),
    block([13.0, 0.0, 13.0], [3.0, 5.5, 3.0]),
    // Steps up to a terrace, with a pergola on it.
    block([0.0, 0.0, -8.25], [5.0, 0.25, 0.5]),
    block([0.0, 0.0, -8.75], [5.0, 0.5, 0.5]),
    block([0.0, 0.0, -10.5], [12.0, 0.75, 3.0]),
    block([-4.5, 0.75, -9.5], [0.5, 2.75, 0.5]),
    block([4.5, 0.75, -9.5], [0.5, 2.75, 0.5]),
    block([0.0, 3.5, -9.5], [10.5, 0.5, 0.75]),
    // Boxes to jump up.
    block([10.5, 0.0, 3.0], [1.5, 0.75, 1.5]),
    block([11.0, 0.0, 0.5], [2.0, 1.5, 2.0]),
    block([-10.5, 0.0, 2.0], [1.5, 1.0, 3.0]),
    block([-11.0, 0.0, -2.0], [2.0, 1.5, 2.0]),
];

/// What the character controller and the camera bump into.
pub(crate) fn blocks() -> impl Iterator<Item = Block> {
    STONES.into_iter().chain([FLOOR])
}

/// All of the stones as one mesh, whose bricks are the same size everywhere.
pub(crate) fn masonry() -> Mesh {
    let cube = Mesh::cuboid(Vec3::ONE).expect("its size is finite");
    let corners = || {
        let unit = || cube.positions().iter().zip(cube.normals());
        STONES
            .iter()
            .flat_map(move |it| unit().map(|(&at, &normal)| (it.center + at * it.size, normal)))
    };
    let uv = |(at, normal): (Vec3, Vec3)| match normal.y {
        0.0 => vec2(at.x + at.z, -at.y) / 2.0,
        _ => vec2(at.x, at.z) / 2.0,
    };
    let firsts = (0..).step_by(cube.positions().len()).take(STONES.len());
    let indices =
        firsts.flat_map(|first: u32| cube.indices().iter().map(move |index| first + index));
    let mesh = Mesh::builder(corners().map(|it| it.0)).normals(corners().map(|it| it.1));
    mesh.uvs(corners().map(uv)).indices(indices).build().expect("each corner has all that it needs")
}

pub(crate) fn build(world: &mut World, ctx: &mut Ctx) {
    world.spawn((Light::sun(vec3(-0.75, -0.7, -0.3)).color(Color::hex(0xfff0d8)).intensity(1.15),));
    for block in blocks() {
        world.spawn((Position3(block.center), RigidCollider::cuboid(block.size)));
    }
    let stone = Material3::default()
        .roughness(0.9)
        .color_map(TextureMap::new(ctx.assets.id("stone.png")).anisotropy(4))
        .normal_map(ctx.assets.id("stone-normals.png"));
    world.spawn((
        Position3::default(),
        Model::new(ctx.assets.id(MASONRY)).tint(Color::hex(0xf0d2a8)),
        stone,
    ));
    let paving = Model::plane(Vec2::splat(25.0)).tint(Color::hex(0xc4beb4));
    world.spawn((Position3::default(), paving, stone.tiling(vec2(9.0, 7.0))));
    let meadow = Model::plane(Vec2::splat(400.0)).tint(Color::hex(0x6f9a48));
    world.spawn((Position3(Vec3::Y * -0.02), meadow));

    for (ring, color) in [0xe8b84a, 0x2a7f96, 0xe8e0cc, 0x2a7f96].into_iter().enumerate() {
        let (radius, height) = (MOSAIC - [0.0, 0.15, 1.3, 1.45][ring], 0.01 + 0.005 * ring as f32);
        let disc = Model::cylinder(radius, height).tint(Color::hex(color)).casts_shadow(false);
        world.spawn((Position3::default(), disc, Material3::default().roughness(0.4)));
    }
    for tower in &STONES[4..8] {
        let roof = Model::cone(2.5, 2.6).tint(Color::hex(0xb8503a));
        let roof = world.spawn((Position3(tower.center + Vec3::Y * 4.05), roof));
        let brass = Material3::new(Color::hex(0xffcc55)).metallic(1.0).roughness(0.35);
        world.spawn_child(roof, (Offset3::at(Vec3::Y * 1.4), Model::sphere(0.25), brass));
    }
    for x in [-3.2, 3.2] {
        let post = Model::cylinder(0.05, 1.5).tint(Color::hex(0x2c2c34));
        let post = world.spawn((Position3(vec3(x, 1.5, -11.0)), post));
        let glass = Material3::new(Color::BLACK).emissive(Color::hex(0xffe8b0), 4.0);
        let light = Light::point(5.0).color(Color::hex(0xffc878)).intensity(0.9);
        world.spawn_child(post, (Offset3::at(Vec3::Y * 0.9), Model::sphere(0.2), glass, light));
    }
    plant_trees(world, ctx.rng);
}

/// All of them together take two draw calls.
fn plant_trees(world: &mut World, rng: &mut Rng) {
    for _ in 0..160 {
        let (at, size) = (rng.direction() * rng.range(22.0..70.0), rng.range(0.9..1.7));
        let trunk = Model::cylinder(0.3, 3.0).tint(Color::hex(0x6a4a30));
        let tree =
            world.spawn((Position3(vec3(at.x, size * 1.5, at.y)), Scale3::uniform(size), trunk));
        let green = Color::hsv(rng.range(95.0..145.0), 0.55, rng.range(0.38..0.58));
        for (height, radius) in [(2.0, 2.0), (3.8, 1.4)] {
            world.spawn_child(
                tree,
                (Offset3::at(Vec3::Y * height), Model::cone(radius, radius * 2.0).tint(green)),
            );
        }
    }
}
