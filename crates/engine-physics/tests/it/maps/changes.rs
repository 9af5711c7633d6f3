//! Terrain follows a map's changes, reloads, rollbacks and saves.

use std::sync::mpsc::{Receiver, channel};

use super::*;

/// A block, a slope, a post and a ball, and ice.
fn kinds(tiles: &mut Tilemap) -> [MapTile; 6] {
    let ice = block(tiles);
    tiles.def_mut(ice).unwrap().properties.set("friction", 0.1);
    [
        block(tiles),
        tile(tiles, [polygon(&[[0.0, 16.0], [16.0, 0.0], [16.0, 16.0]])]),
        tile(tiles, [rect([0.0, 0.0, 5.0, 16.0])]),
        tile(tiles, [boxed(ObjectShape::Ellipse, [0.0, 0.0, 16.0, 16.0])]),
        ice,
        MapTile::EMPTY,
    ]
}

fn bridge(length: usize) -> Tilemap {
    let mut tiles = Tilemap::new();
    let kinds = kinds(&mut tiles);
    level(tiles, [row("ground", [kinds[0], kinds[0], kinds[2]].into_iter().cycle().take(length))])
}

#[test]
fn a_sleeping_crate_falls_when_the_tile_under_it_breaks() {
    let mut lab = Lab::on(bridge(9));
    let body = lab.dynamic(vec2(24.0, -4.0), Vec2::ZERO, Collider::rect(Vec2::splat(8.0)));
    lab.run(120);
    assert!(lab.0.world().get::<Body>(body).unwrap().is_asleep());
    let (ground, before) = (lab.ray(vec2(8.0, -9.0), Vec2::Y).unwrap().entity, lab.0.snapshot());
    lab.map().clear("ground", ivec2(1, 0));
    lab.run(30);
    assert!(lab.at(body).y > 50.0);
    assert_eq!(lab.ray(vec2(8.0, -9.0), Vec2::Y).unwrap().entity, ground);
    lab.0.restore(&before);
    lab.run(30);
    assert_eq!(lab.at(body).y.round(), -4.0);
}

#[test]
fn after_any_changes_it_is_as_if_the_map_had_been_drawn_so() {
    let (mut tiles, mut rng) = (Tilemap::new(), Rng::new(4));
    let (kinds, mut drawn) = (kinds(&mut tiles), MapLayer::new("ground", CELL));
    let pick = |rng: &mut Rng| kinds[rng.range(0..6_u32) as usize].flip_x(rng.range(0..2) == 0);
    drawn.fill_tiles(ivec2(28, 0), uvec2(8, 3), |_| pick(&mut rng));
    let first = drawn.clone();
    let mut lab = Lab::on(level(tiles.clone(), [drawn.clone()]));
    for round in 0..60 {
        for _ in 0..rng.range(1..5) {
            let (cell, tile) = (ivec2(rng.range(28..36), rng.range(-2..3)), pick(&mut rng));
            drawn.set_tile(cell, tile);
            lab.map().set_tile("ground", cell, tile);
        }
        if round % 20 == 19 {
            drawn = first.clone();
            lab.map().revert();
        }
        lab.run(1);
        let fresh = Lab::on(level(tiles.clone(), [drawn.clone()]));
        // A hit's entity may differ, but shards that were welded differ in nothing.
        let shards = |lab: &Lab| {
            Vec::from_iter(lab.terrains().into_iter().filter(|it| it.grid().is_none()).cloned())
        };
        let (old, new) = (shards(&lab), shards(&fresh));
        assert!(old.len() == new.len() && old.iter().all(|it| new.contains(it)), "round {round}");
        for _ in 0..300 {
            let point = vec2(rng.range(440.0..590.0), rng.range(-40.0..56.0));
            assert_eq!(lab.is_solid(point), fresh.is_solid(point), "round {round}: {point}");
        }
    }
    assert_eq!(lab.faults(), [""; 0]);
}

fn digging() -> Game {
    game(bridge(40), |map| map).system(Phase::Update, |world, ctx| {
        let tick = ctx.time.tick() as i32;
        if tick % 5 == 0 {
            world.query::<&mut Map>().for_each(|map| map.clear("ground", ivec2(tick / 5, 0)));
            let at = Position(vec2(tick as f32 * 4.0, -9.0));
            world.spawn((at, Body::dynamic(), Collider::circle(3.0)));
        }
    })
}

#[test]
fn digging_is_the_same_after_a_rollback_and_after_a_save() {
    Harness::new(digging()).check_determinism(40).unwrap();
    Harness::new(digging()).check_saves(40).unwrap();
}

#[test]
fn a_save_gets_the_terrain_of_the_map_as_it_is_now_and_keeps_its_holes() {
    let mut lab = Lab::on(bridge(2));
    lab.map().clear("ground", IVec2::ZERO);
    lab.run(1);
    let mut later = Lab::of(game(bridge(4), |map| map));
    later.0.load(&lab.0.record().unwrap(), &Load::strict()).unwrap();
    later.run(1);
    assert_eq!([8.0, 24.0, 56.0].map(|x| later.top(x)), [None, Some(0.0), Some(0.0)]);
}

/// Answers with each map that it is sent.
struct Editor(Receiver<Tilemap>);

impl AssetSource for Editor {
    fn request(&mut self, _: AssetId, _: &str) {}

    fn next(&mut self, _: bool) -> Option<(AssetId, Result<Asset, String>)> {
        self.0.try_recv().ok().map(|map| (AssetId::of("level"), Ok(Asset::new(map))))
    }
}

#[test]
fn a_reloaded_map_has_new_ground_and_the_same_entities() {
    let drawn = |tile_at| {
        let (mut tiles, mut layer) = (Tilemap::new(), MapLayer::new("ground", CELL));
        layer.set_tile(ivec2(tile_at, 0), block(&mut tiles));
        layer.objects.push(MapObject::new("", ObjectShape::Point));
        level(tiles, [layer])
    };
    let game = Game::new("Edited").plugin(Physics::default()).plugin(Maps::default());
    let game = game.on_start(|world, ctx| _ = world.spawn((Map::new(ctx.assets.id("level")),)));
    let ((save, saved), mut harness) = (channel(), Harness::new(game));
    harness.assets(Editor(saved));
    let mut look = |tile_at| {
        save.send(drawn(tile_at)).unwrap();
        let world = harness.run(3).world();
        let solid =
            [8.0, 24.0].map(|x| Space::of(world).point(vec2(x, 8.0)).first().unwrap().is_some());
        (solid, Vec::from_iter(world.read::<Entity>()))
    };
    let (before, after) = (look(0), look(1));
    assert_eq!((before.0, after.0, before.1.len()), ([true, false], [false, true], 3));
    assert_eq!(before.1, after.1);
}

#[test]
fn terrain_moves_with_its_map_and_goes_with_it() {
    let mut lab = Lab::on(bridge(3));
    let map = lab.0.world().read::<Entity>().with::<Map>().first().unwrap();
    lab.0.world_mut().teleport(map, vec2(0.0, 50.0));
    lab.run(1);
    assert_eq!([8.0, 34.0].map(|x| lab.top(x)), [Some(50.0); 2]);
    lab.0.world_mut().remove::<Map>(map);
    lab.run(1);
    assert_eq!(lab.0.world().len(), 1);
}

#[test]
fn a_steady_tick_on_a_changed_map_allocates_nothing() {
    let mut lab = Lab::marked(bridge(90), |map| map.solid("ground"));
    lab.map().clear("ground", ivec2(4, 0));
    lab.dynamic(vec2(34.0, -4.0), Vec2::ZERO, Collider::circle(4.0));
    lab.run(120);
    assert_eq!(allocation_counter::measure(|| lab.run(100)).count_total, 0);
}

#[test]
fn a_damaged_mosaic_is_refused() {
    let lab = Lab::on(bridge(3));
    let mosaic = lab.terrains().into_iter().find(|it| it.grid().is_none()).unwrap();
    let stored = serde_json::to_value(mosaic).unwrap();
    assert_eq!(&serde_json::from_value::<Terrain>(stored.clone()).unwrap(), mosaic);
    let damages =
        [("/0/count", 9.into()), ("/0/points/1/0", (-5).into()), ("", serde_json::json!([]))];
    for (place, damage) in damages {
        let mut stored = stored.clone();
        *stored.pointer_mut(&format!("/outline/Mosaic{place}")).unwrap() = damage;
        assert!(
            serde_json::from_value::<Terrain>(stored).unwrap_err().to_string().contains("convex")
        );
    }
}
