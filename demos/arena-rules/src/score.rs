//! The scoreboard: an entity for each player, which everyone sees from anywhere.

use engine_core::*;
use engine_net::{Joined, Players, Replicated};
use serde::{Deserialize, Serialize};

/// A row of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs)]
pub struct Score {
    pub player: PlayerId,
    pub name: Name,
    pub kills: u32,
    pub deaths: u32,
    pub is_connected: bool,
}

impl Score {
    pub(crate) fn count(world: &mut World, killer: PlayerId, victim: PlayerId) {
        for score in world.query::<&mut Self>() {
            score.kills += u32::from(score.player == killer && killer != victim);
            score.deaths += u32::from(score.player == victim);
        }
    }
}

pub(crate) fn follow_players(world: &mut World, ctx: &mut Ctx) {
    let (scores, rest) = world.query::<(Entity, &mut Score)>().with_rest();
    let players = rest.resource::<Players>();
    for (row, score) in scores {
        match players.get(score.player) {
            Some(player) => score.is_connected = player.is_connected,
            None => ctx.commands.despawn(row),
        }
    }
    for player in ctx.events.read().iter().filter_map(|&Joined(id)| players.get(id)) {
        let score = Score {
            player: player.id,
            name: player.name.clone(),
            kills: 0,
            deaths: 0,
            is_connected: true,
        };
        ctx.commands.spawn((Replicated::everywhere(), score));
    }
}
