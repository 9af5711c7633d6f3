//! Colliders and terrain from a prefab file.

use engine_core::*;
use engine_physics::*;

/// The top of each is at y = 10 where x = 8.
const PACK: &str = r###"{"version": 1, "prefabs": {
    "segment": {"components": {"engine.terrain": {
        "outline": {"Segment": {"from": [0, 10], "to": [16, 10]}}, "layer": 4, "mask": 2
    }}},
    "slope": {"components": {"engine.terrain": {
        "outline": {"Slope": {"from": [0, 14], "to": [16, 6]}}, "layer": 4, "friction": 1
    }}},
    "chain": {"components": {"engine.terrain": {
        "outline": {"Chain": {"points": [[0, 0], [4, 10], [16, 10]]}}, "layer": 4, "one_way": true
    }}},
    "curve": {"components": {"engine.terrain": {
        "outline": {"Curve": {"points": [[0, 9.5], [16, 10.5]], "depth": 20}}, "layer": 4
    }}},
    "tiles": {"components": {"engine.terrain": {
        "outline": {"Tiles": {
            "tile_size": [16, 20],
            "rows": ["a.", "2#"],
            "legend": {"a": {"Slope": {"left": 0, "right": 1}}}
        }},
        "layer": 4
    }}},
    "box": {"components": {"engine.collider": {
        "outline": {"Rect": {"size": [16, 8]}}, "offset": [8, 14], "layer": 4, "mask": 3
    }}},
    "ball": {"components": {"engine.collider": {
        "outline": {"Circle": {"radius": 5}}, "offset": [8, 15], "layer": 4
    }}}
}}"###;

#[test]
fn each_kind_is_spawned_from_a_file_with_its_outline_and_its_layers() {
    for name in ["segment", "slope", "chain", "curve", "tiles", "box", "ball"] {
        let tree = PackNode::value(1, serde_json::from_str(PACK).unwrap());
        let game = Game::new("Plans").plugin(Physics::default());
        let mut simulation =
            Simulation::new(game.prefabs(PrefabPack::from_tree("level.json", tree))).unwrap();
        let world = simulation.world_mut();
        let spawned = world.spawn_prefab(name, (Position(vec2(100.0, 0.0)),));
        let space = Space::of(world);
        let ray = space.ray(vec2(108.0, -50.0), Vec2::Y);
        let hit = ray.mask(4).first().unwrap().expect(name);
        assert_eq!((hit.entity, ray.mask(!4).first()), (spawned, Ok(None)));
        crate::assert_near(hit.distance, 60.0, 0.001);
        if name == "box" {
            let written = Collider::rect(vec2(16.0, 8.0)).offset(vec2(8.0, 14.0)).layer(4).mask(3);
            assert_eq!(world.get(spawned), Some(&written));
        }
    }
}
