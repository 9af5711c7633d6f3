//! Waves of chasers.

use engine_ai::*;
use engine_core::*;
use engine_physics::*;
use serde::{Deserialize, Serialize};

use crate::arena::{MIDDLE, PILLAR, PILLARS, neon};
use crate::ship::{self, dart};

pub(crate) const PINK: Color = Color::hex(0xff4d8d);

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Run {
    pub(crate) wave: u32,
    pub(crate) score: u32,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Enemy;

/// Warns of an enemy, which comes when the timer ends.
#[derive(Clone, Serialize, Deserialize)]
struct Gate(Timer);

pub(crate) fn add(game: Game, play: Scene) -> (Game, Scene) {
    let mut grid = CostGrid::new(60, 30, 20.0).expect("it is small");
    for at in PILLARS {
        // Costly ground around a pillar keeps enemies off its corners.
        grid.fill(Rect::centered(at, PILLAR + 40.0), 8);
        grid.fill(Rect::centered(at, PILLAR), CostGrid::WALL);
    }
    let game = game
        .plugin(Ai::default())
        .register::<Run>("crossfire.run")
        .register::<Enemy>("crossfire.enemy")
        .register::<Gate>("crossfire.gate")
        .resource(Run::default())
        .resource(grid)
        .resource(FlowField::default());
    let play = play.on_enter(|world, _| world.insert_resource(Run::default()));
    (game, play.system(Phase::Update, send_waves).system(Phase::Update, lead))
}

fn send_waves(world: &mut World, ctx: &mut Ctx) {
    if world.read::<&Enemy>().is_empty() && world.read::<&Gate>().is_empty() {
        world.resource_mut::<Run>().wave += 1;
        for turn in 0..3 + 4 * world.resource::<Run>().wave {
            let way = ctx.rng.direction();
            let at = MIDDLE + way / way.abs().max_element() * (MIDDLE - 40.0);
            let gate = Gate(Timer::once(1.2 + 0.1 * turn as f32));
            world.spawn((gate, Position(at), Shape::circle(10.0).stroke(1.5, PINK)));
        }
    }

    let speed = 140.0 + 12.0 * world.resource::<Run>().wave as f32;
    for (entity, gate, &at) in world.query::<(Entity, &mut Gate, &Position)>() {
        if gate.0.tick(ctx.time) {
            ctx.commands.despawn(entity);
            ctx.commands.spawn((
                Enemy,
                at,
                Body::dynamic(),
                Collider::circle(12.0),
                Steering::new(speed, 6.0).acceleration(800.0),
                FollowFlow::default(),
                neon(dart(12.0), PINK),
            ));
        }
    }
}

fn lead(world: &mut World, ctx: &mut Ctx) {
    let Some(ship) = ship::place(world) else { return };
    world.with_resource(|world, field: &mut FlowField| {
        let grid = world.resource::<CostGrid>();
        if let Err(error) = field.update(grid, grid.nearest_open(ship), 500) {
            ctx.faults.report(error);
        }
    });
}
