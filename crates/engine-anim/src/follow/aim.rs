//! The simulation's half: where the camera is.

use engine_core::{
    Camera, CameraPose, Ctx, Entity, Offset, Position, Rotation, Teleported, Vec2, World,
};

use super::bounds::confine;
use super::{CameraMoved, Follow};

/// Scratch.
#[derive(Default)]
struct Cameras(Vec<(Entity, Follow)>);

pub(crate) fn aim(world: &mut World, ctx: &mut Ctx) {
    world.with_scratch(|world, Cameras(cameras)| {
        let all = world.read::<(Entity, &Follow)>().into_iter();
        cameras.extend(all.map(|(entity, &follow)| (entity, follow)));
        for (entity, follow) in cameras.drain(..) {
            if let Err(why) = aim_one(world, ctx, entity, follow) {
                ctx.faults.report(format_args!("the `Follow` of {entity:?} does nothing: {why}"));
            }
        }
    });
}

fn aim_one(world: &mut World, ctx: &mut Ctx, entity: Entity, follow: Follow) -> Result<(), String> {
    follow.check()?;
    let Some((&camera, &Position(from))) = world.read::<(&Camera, &Position)>().get(entity) else {
        return Err("it has no `Camera`, or no `Position`. Give it both.".into());
    };
    if follow.target == entity {
        return Err("it is its own target. Spawn the camera as an entity of its own.".into());
    }
    // A camera is a child so that a prefab can name its target, and not to be placed by that.
    world.remove::<Offset>(entity);

    let target = target_of(&follow, world);
    let cuts = target.is_some()
        && (!follow.placed
            || world.has::<Teleported>(follow.target)
            || ctx.added::<Teleported>().any(|jumped| jumped == follow.target));
    let dragged = target.map_or(from, |target| follow.drag((!cuts).then_some(from), target));
    let mut pose = CameraPose::new(camera, dragged);
    pose.rotation = world.get::<Rotation>(entity).map_or(0.0, |rotation| rotation.0);
    let area = follow.bounds.and_then(|it| it.area(world, ctx.assets, target.unwrap_or(from)));
    let to = confine(pose, ctx.screen.size(), area);
    if !to.is_finite() {
        return Err(format!("the camera would be at {to}. Keep its `Position` finite."));
    }

    if cuts {
        world.insert_all(entity, (Follow { placed: true, ..follow }, Teleported));
    }
    world.get_mut::<Position>(entity).into_iter().for_each(|at| at.0 = to);
    if follow.smoothing > 0.0 {
        let by = (!world.has::<Teleported>(entity)).then_some(to - from);
        let (zoom, smoothing) = (camera.zoom, follow.smoothing);
        ctx.events.send(CameraMoved { camera: entity, by, zoom, smoothing });
    }
    Ok(())
}

/// Where the target is, if it is anywhere. Whatever draws it reports a position that is not finite.
pub(super) fn target_of(follow: &Follow, world: &World) -> Option<Vec2> {
    world.get::<Position>(follow.target).map(|at| at.0).filter(|at| at.is_finite())
}
