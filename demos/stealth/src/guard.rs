//! A guard walks a round, runs at what it sees, and searches where it last sensed something.

use engine_ai::*;
use engine_core::*;
use serde::{Deserialize, Serialize};

use crate::{level, look};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Guard {
    round: Vec<Vec2>,
    /// Where its path leads.
    heading_for: Vec2,
}

pub(crate) fn post_all(world: &mut World) {
    while let Some(old) = world.read::<Entity>().with::<Guard>().first() {
        world.despawn(old);
    }
    for round in level::ROUNDS {
        let round = Vec::from_iter(round.bytes().map(level::find));
        let senses = Senses::new(210.0, 1.3).near(30.0).memory(6.0);
        let guard =
            world.spawn((Position(round[0]), senses, Steering::new(0.0, 4.0), look::guard()));
        world.insert_all(guard, (FollowPath::new([]), Guard { heading_for: round[0], round }));
    }
}

pub(crate) fn decide(world: &mut World, _: &mut Ctx) {
    let mut finder = world.lend_scratch::<PathFinder>();
    let (guards, rest) = world
        .query::<(&mut Guard, &Position, &Awareness, &mut Steering, &mut FollowPath, &mut Rotation)>()
        .with_rest();
    let grid = rest.resource::<CostGrid>();
    for (guard, at, awareness, steering, path, heading) in guards {
        let clue = awareness.foremost();
        steering.speed = clue.map_or(60.0, |it| if it.is_seen { 150.0 } else { 105.0 });
        if clue.is_none() && path.is_finished() && guard.heading_for == guard.round[0] {
            guard.round.rotate_left(1);
        }
        // What has gone round a corner is looked for a little further on.
        let goal = clue.map_or(guard.round[0], |it| grid.slide(it.at, it.velocity * 0.3));
        if goal != guard.heading_for
            && let Ok(found) = finder.find(grid, at.0, goal)
        {
            (*path, guard.heading_for) =
                (FollowPath::new(found.smoothed(grid, 12.0)).reach(12.0), goal);
        } else if path.is_finished() && clue.is_some() {
            // It stands, and looks about.
            path.points.clear();
            heading.0 += 0.04;
        }
    }
}
