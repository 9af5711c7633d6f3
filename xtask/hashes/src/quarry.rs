//! A map of every kind of shape, whose objects spawn balls that break the tiles that they rest on.

use engine_core::*;
use engine_physics::*;

use crate::digest::Digest;

const CELL: Vec2 = Vec2::splat(16.0);

pub(crate) fn hash() -> u64 {
    let (mut simulation, mut digest) = (Simulation::new(game()).unwrap(), Digest::new());
    digest.play_to(&mut simulation, 3000);
    assert_ne!(simulation.world().read::<&Map>().first().unwrap().revision(), 0, "nothing broke");
    digest.0
}

pub(crate) fn game() -> Game {
    let ball = Prefab::new().with(Body::dynamic()).with(Collider::circle(1.0)).with(FitToObject);
    Game::new("Quarry")
        .plugin(Maps::default())
        .plugin(Physics::default())
        .prefabs(PrefabPack::new("quarry").prefab("ball", ball))
        .asset("quarry", quarry())
        .on_start(|world, ctx| _ = world.spawn((Map::new(ctx.assets.id("quarry")),)))
        .system(Phase::Update, dig)
}

fn quarry() -> Tilemap {
    let (mut tilemap, mut rng) = (Tilemap::new(), Rng::new(12));
    let tiles = tilemap.add_sheet("rocks.png", uvec2(16, 16), uvec2(4, 1));
    let corners = |points: &[[f32; 2]]| points.iter().map(|&at| Vec2::from(at) - 8.0).collect();
    let shapes = [
        ObjectShape::Rect,
        ObjectShape::Ellipse,
        ObjectShape::Polygon(corners(&[[0.4, 15.7], [16.0, 0.3], [15.2, 16.0]])),
        ObjectShape::Polygon(corners(&[[0., 0.], [11., 3.], [5., 6.], [16., 13.], [0., 16.]])),
    ];
    for (&tile, shape) in tiles.iter().zip(shapes) {
        let mut shape = MapObject::new("", shape);
        shape.place(Vec2::ZERO, Vec2::ZERO, CELL, 0.0);
        tilemap.def_mut(tile).unwrap().shapes.push(shape);
    }
    let mut rocks = MapLayer::new("rocks", CELL);
    rocks.fill_tiles(ivec2(-10, 8), uvec2(20, 8), |_| {
        let tile = tiles[rng.range(0..4_u32) as usize];
        tile.flip_x(rng.chance(0.5)).flip_diagonal(rng.chance(0.5))
    });
    let mut things = MapLayer::new("solid", CELL);
    for n in 0..16 {
        let mut object = MapObject::new(if n < 12 { "ball" } else { "" }, ObjectShape::Capsule);
        let at = vec2(rng.range(-140.0..140.0), n as f32 * 7.0);
        object.place(at, Vec2::Y, vec2(20.0, rng.range(6.0..12.0)), rng.range(-1.0..1.0));
        object.id = n.to_string().into();
        object.properties.set("next", MapObject::reference(((n + 1) % 12).to_string()));
        things.objects.push(object);
    }
    let mut level = MapLevel::new("pit", CELL * 20.0);
    level.layers = vec![rocks, things];
    tilemap.add_level(level);
    tilemap
}

fn dig(world: &mut World, ctx: &mut Ctx) {
    let entity = world.read::<Entity>().with::<Map>().first().unwrap();
    let Some(rocks) = world.map(entity, ctx.assets).and_then(|map| map.layer("rocks")) else {
        return;
    };
    let balls = world.read::<&Position>().with::<Body>().into_iter();
    let under = balls.map(|at| rocks.at(at.0 + vec2(0.0, 8.0))).filter(|it| !it.is_empty());
    let broken: Vec<_> = under.map(|it| it.cell).filter(|_| ctx.rng.chance(0.01)).collect();
    let map = world.get_mut::<Map>(entity).unwrap();
    broken.into_iter().for_each(|cell| map.clear("rocks", cell));
    if ctx.time.tick().is_multiple_of(400) {
        map.respawn();
    }
}
