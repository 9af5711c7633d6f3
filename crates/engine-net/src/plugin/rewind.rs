//! Lag compensation: the world as a player saw it.

use std::collections::VecDeque;

use engine_core::{Entity, PlayerId, Teleported, Vec3, World};
use serde::{Deserialize, Serialize};

use super::{Net, Players, owner_of, place_of, put};

/// Has the server keep an entity's recent `Position` or `Position3`, for [`Net::as_seen_by`]. A
/// teleport ends its past.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Rewound {
    /// From the end of the last tick backwards.
    trail: VecDeque<Vec3>,
}

impl Rewound {
    fn at(&self, ticks_ago: f32) -> Option<Vec3> {
        let last = self.trail.len().checked_sub(1)?;
        let back = (ticks_ago - 1.0).clamp(0.0, last as f32);
        let (newer, older) = (self.trail[back as usize], self.trail[last.min(back as usize + 1)]);
        Some(newer + (older - newer) * back.fract())
    }
}

/// Scratch.
#[derive(Default)]
struct Places(Vec<(Entity, Vec3)>);

pub(super) fn remember(world: &mut World, most_ticks: f32) {
    let (trails, rest) = world.query::<(Entity, &mut Rewound)>().with_rest();
    for (entity, Rewound { trail }) in trails {
        if let Some(place) = place_of(rest, entity) {
            trail.push_front(place);
        }
        trail.truncate(most_ticks.round() as usize);
    }
}

pub(super) fn forget_teleported(world: &mut World, _: &mut engine_core::Ctx) {
    world.query::<&mut Rewound>().with::<Teleported>().for_each(|it| it.trail.clear());
}

impl Net {
    /// Runs a hit test with each [`Rewound`] entity, but for the player's own, where that player saw
    /// it when they gave this tick's input. It goes back no further than [`Net::max_rewind`]. On a
    /// client, and alone, nothing has to move.
    ///
    /// ```
    /// # use engine_core::*;
    /// # use engine_net::*;
    /// /// Who was under the player's mouse, on that player's screen.
    /// fn pointed_at(world: &mut World, input: &Input) -> Option<Entity> {
    ///     Net::as_seen_by(world, input.player(), |world| {
    ///         let mut targets = world.read::<(Entity, &Position)>().with::<Rewound>().into_iter();
    ///         targets.find(|(_, at)| at.distance(input.mouse()) < 12.0).map(|(target, _)| target)
    ///     })
    /// }
    /// ```
    pub fn as_seen_by<R>(world: &mut World, player: PlayerId, test: impl FnOnce(&World) -> R) -> R {
        let lag = world.get_resource().and_then(|it: &Players| Some(it.get(player)?.lag));
        let Some(lag) = lag.filter(|&lag| lag > 0.0) else { return test(world) };
        let mut moved = world.lend_scratch::<Places>();
        let all = world.read::<(Entity, &Rewound)>().into_iter();
        let others = all.filter(|it| owner_of(world, it.0).0 != Some(player));
        moved.0.clear();
        moved.0.extend(others.filter_map(|(entity, past)| Some((entity, past.at(lag)?))));
        let mut exchange = |world: &mut World| {
            for (entity, place) in &mut moved.0 {
                let old = place_of(world.view(), *entity).unwrap_or(*place);
                put(world, *entity, std::mem::replace(place, old));
            }
        };
        exchange(world);
        let outcome = test(world);
        exchange(world);
        outcome
    }
}
