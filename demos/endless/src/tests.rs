use engine_save::{DocumentStore, Storage};

use super::*;

struct Run(GameLoop, Storage);

impl Run {
    fn on(store: &DocumentStore) -> Self {
        let (mut game_loop, mut storage) =
            (GameLoop::new(game().headless(true)).unwrap(), Storage::new(store.clone()));
        storage.start(&mut game_loop);
        Self(game_loop, storage)
    }

    fn stay_at(&mut self, place: Vec2, ticks: u32) -> &mut World {
        let world = self.0.simulation_mut().world_mut();
        world.query::<&mut Position>().with::<Walker>().for_each(|at| at.0 = place);
        for _ in 0..ticks {
            self.0.step();
            self.1.serve(&mut self.0);
        }
        assert_eq!(self.0.take_faults(), []);
        self.0.simulation_mut().world_mut()
    }
}

fn berries(world: &World) -> Vec<[u32; 2]> {
    let all =
        world.read::<&Position>().with::<Berry>().into_iter().filter(|at| at.length() < 700.0);
    let mut places = Vec::from_iter(all.map(|at| at.to_array().map(f32::to_bits)));
    places.sort_unstable();
    places
}

#[test]
fn what_was_picked_is_still_gone_after_a_long_walk_and_a_crash() {
    let store = DocumentStore::in_memory();
    let mut run = Run::on(&store);
    let world = run.stay_at(Vec2::ZERO, 30);
    let (picked, _) = world
        .read::<(Entity, &Position)>()
        .with::<Berry>()
        .into_iter()
        .find(|it| it.1.length() < 700.0)
        .unwrap();
    world.despawn(picked);
    let left = berries(world);
    assert!(left.len() > 5);

    // Long enough for the hold to end, and for an autosave after that.
    assert_eq!(run.stay_at(vec2(0.0, 9000.0), 185 * 60).resource::<Chunks>().parked(), 0);
    assert!(store.keys().unwrap().iter().any(|key| key.starts_with("land -1,")));
    drop(run);
    assert_eq!(berries(Run::on(&store).stay_at(Vec2::ZERO, 30)), left);
}
