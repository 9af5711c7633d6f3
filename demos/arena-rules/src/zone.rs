//! The zone, which drives the fighters together and then begins again.

use engine_core::*;
use engine_net::Avatar;
use engine_world::{Ring, Zone, ZonePhase, ZoneStage};

use crate::weapons::Hit;

/// It takes in the corners.
pub(crate) const START: Ring = Ring { center: Vec2::ZERO, radius: 1350.0 };
const PHASES: [ZonePhase; 4] = [
    ZonePhase::new(10.0, 12.0, 800.0).damage(1.0),
    ZonePhase::new(10.0, 10.0, 480.0).damage(1.0),
    ZonePhase::new(8.0, 8.0, 260.0).damage(2.0),
    ZonePhase::new(12.0, 0.0, 260.0).damage(2.0),
];

pub(crate) fn close_in(world: &mut World, ctx: &mut Ctx) {
    if world.get_resource::<Zone>().is_none_or(|zone| zone.now().stage == ZoneStage::Closed) {
        // Near the middle of the room that there is, so that the last ring is on the floor.
        let choose = |room: Ring| room.center.lerp(room.random_point(ctx.rng), 0.55);
        world.insert_resource(Zone::placed_by(START, PHASES, choose).expect("the rings shrink"));
    }
    let zone = world.resource_mut::<Zone>();
    zone.tick(ctx.time);
    let state = zone.now();
    world.insert_resource(state);

    // Health is whole numbers, so it is taken once a second.
    if ctx.time.tick().is_multiple_of(ctx.time.tick_rate().into()) {
        for (victim, &Avatar(by), at) in world.read::<(Entity, &Avatar, &Position)>() {
            if let damage @ 1.. = state.damage(at.0, 1.0) as u8 {
                ctx.events.send(Hit { victim, by, damage });
            }
        }
    }
}
