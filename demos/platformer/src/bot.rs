//! A player who holds Right, waits for platforms, and jumps at walls, enemies and the map's cues.

use engine_core::*;
use engine_physics::Character;

use crate::level::Journey;
use crate::things::{Patrol, Thing};

pub(crate) fn go_home(world: &World, bot: &mut Bot) {
    let Some((fox, at, velocity)) = world.read::<(&Character, &Position, &Velocity)>().first()
    else {
        return;
    };
    let (mut run, mut jump) = (!world.resource::<Journey>().is_home, fox.wall().is_some());

    for (object, cue) in world.read::<(&MapObject, &Position)>().iter() {
        jump |= object.class == "jump" && Rect::centered(cue.0, object.size).contains(at.0);
    }
    for (entity, patrol, other) in world.read::<(Entity, &Patrol, &Position)>().iter() {
        let (ahead, way) = (other.0 - at.0, patrol.way.value());
        if world.has::<Thing>(entity) {
            jump |= (0.0..30.0).contains(&ahead.x) && ahead.y.abs() < 20.0;
        } else if fox.ground().is_some_and(|ground| ground.other == entity) {
            run &= ahead.x > 0.0 || way > 0.9;
        } else {
            // It steps aboard only while the platform is at the near end of its way.
            let to_berth = ahead.x - patrol.dx * way;
            run &= way < 0.02 || !(28.0..44.0).contains(&to_berth);
        }
    }
    bot.hold_if(Key::Right, run);
    bot.hold_if(Key::Space, if fox.is_grounded() { jump } else { velocity.y < 0.0 });
}
